//! The "Your data" menu of a phone, which can't drop a file or paste with a shortcut.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::requests::{DataRequest, use_request_dispatcher};
use crate::state::workspace::dataset_options::DatasetOption;
use crate::ui::browser::{focus_element, wait_for_element};
use crate::ui::controls::Dialog;
use crate::ui::saved::use_tab;

/// The x cell of an empty table.
const FIRST_CELL_SELECTOR: &str = "tr.new[data-row='0'] input";

#[derive(PartialEq, Properties)]
pub struct ChoicesProps {
    pub on_paste: Callback<()>,
}

#[component]
pub fn OwnDataChoices(props: &ChoicesProps) -> Html {
    let tab = use_tab();
    let start_typing = move |_| {
        tab.open_option(DatasetOption::Blank);
        wait_for_element(FIRST_CELL_SELECTOR, |cell| focus_element(Some(cell)));
    };
    // Clicks synchronously, since a file picker opens only during a user gesture.
    let open_file_picker = |_| {
        if let Ok(Some(input)) = gloo::utils::document().query_selector(".open-file input") {
            input.unchecked_into::<HtmlElement>().click();
        }
    };
    html! {
        <>
            <button type="button" onclick={start_typing}>{"Type it in"}</button>
            <button type="button" onclick={props.on_paste.reform(|_| ())}>{"Paste it"}</button>
            <button type="button" onclick={open_file_picker}>{"Open a file"}</button>
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub on_close: Callback<()>,
}

#[component]
pub fn PasteDialog(DialogProps { on_close }: &DialogProps) -> Html {
    let (field, dispatcher) = (use_node_ref(), use_request_dispatcher());
    let (field_ref, close) = (field.clone(), on_close.clone());
    let open_text = move |_| match field_ref.cast::<HtmlTextAreaElement>() {
        Some(field) if !field.value().trim().is_empty() => {
            dispatcher.0.emit(DataRequest::open_text(&field.value()));
            close.emit(());
        }
        _ => focus_element(field_ref.cast()),
    };
    html! {
        <Dialog title="Paste your data" class="narrow" {on_close}>
            <div class="stack">
                <label class="labelled">
                    <span>{"Cells from a spreadsheet, or a line for each point"}</span>
                    <textarea ref={field} rows="6" autofocus=true autocapitalize="off" spellcheck="false" placeholder={"x, y\n1, 2.5\n2, 4.1"} />
                </label>
                <button type="button" class="primary" onclick={open_text}>{"Use this data"}</button>
            </div>
        </Dialog>
    }
}
