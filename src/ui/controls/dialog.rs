//! A modal dialog, which is open for as long as it is rendered.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use crate::ui::browser::{focus_element, get_focused_element};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    #[prop_or_default]
    pub class: &'static str,
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Dialog(props: &Props) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| {
        let previous_focus = get_focused_element();
        let dialog = dialog.cast::<HtmlDialogElement>();
        let _ = dialog.as_ref().map(HtmlDialogElement::show_modal);
        move || {
            // Nothing outside an open dialog can take the focus.
            dialog.inspect(HtmlDialogElement::close);
            focus_element(previous_focus);
        }
    });
    html! {
        <dialog ref={dialog} class={classes!("dialog", props.class)} aria-label={&props.title} onclose={props.on_close.reform(|_| ())}>
            <div class="dialog-head">
                <h2>{&props.title}</h2>
                <button type="button" class="icon" aria-label="Close" onclick={props.on_close.reform(|_| ())}>{"×"}</button>
            </div>
            {props.children.clone()}
        </dialog>
    }
}
