//! The "Data set" select, and the Data menu beside it.

use yew::prelude::*;

use super::controls::{OpenFileButton, SwapButton};
use super::own_data::{OwnDataChoices, PasteDialog};
use crate::core::data::MAX_COLUMNS;
use crate::state::document::{Dataset, DocumentId};
use crate::state::workspace::dataset_options::DatasetOptions;
use crate::ui::controls::{Menu, Select};
use crate::ui::lazy::lazy;
use crate::ui::notices::use_notifier;
use crate::ui::saved::{DocumentListDialog, use_saved_items, use_tab};

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Together with `dataset`, triggers a re-render when other data is opened.
    pub document_id: DocumentId,
    pub dataset: Dataset,
    /// View-specific items of the Data menu.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn DataPicker(props: &Props) -> Html {
    let (tab, _, notifier) = (use_tab(), use_saved_items(), use_notifier());
    let shows_documents = use_state(|| false);
    let set_dialog_open = |is_on: bool| {
        let shows_documents = shows_documents.setter();
        Callback::from(move |()| shows_documents.set(is_on))
    };
    let shows_paste = use_state(|| false);
    let set_paste_open = |is_on: bool| {
        let shows_paste = shows_paste.setter();
        Callback::from(move |()| shows_paste.set(is_on))
    };
    let Some(DatasetOptions { options, selected_index: selected }) =
        DatasetOptions::from_workspace(&tab.workspace())
    else {
        return Html::default();
    };
    let labels: Vec<String> = options.iter().map(|(label, _)| label.clone()).collect();
    let on_select = Callback::from(move |index: usize| {
        // Any current notice refers to the data that is being replaced.
        notifier.dismiss();
        tab.open_option(options[index].1);
    });
    html! {
        <>
            <Select name="Data set" options={labels} {selected} {on_select} />
            <OpenFileButton />
            <div class="your-data">
                <Menu name="Your data" class="choices">{lazy!(tools: <OwnDataChoices on_paste={set_paste_open(true)} />)}</Menu>
            </div>
            <Menu name="Data" class="choices">
                {props.children.clone()}
                if props.dataset.preset.is_none() && (1..=MAX_COLUMNS).contains(&props.dataset.table.row_count()) {
                    <SwapButton />
                }
                <button type="button" onclick={set_dialog_open(true).reform(|_| ())}>{"My work"}</button>
            </Menu>
            if *shows_paste {
                {lazy!(tools: <PasteDialog on_close={set_paste_open(false)} />)}
            }
            if *shows_documents {
                {lazy!(tools: <DocumentListDialog on_close={set_dialog_open(false)} />)}
            }
        </>
    }
}
