//! The row count caption: "6 points · 1 row of totals left out · How it was read".

use mse_deferred::deferred;
use yew::prelude::*;

use super::requests::{DataRequest, use_request_dispatcher};
use crate::core::data::Table;
use crate::core::numeric::Shared;
use crate::core::text::format_count;
use crate::state::display::{Computed, FormattedValue};
use crate::state::document::{DatasetEdit, FilteredRows};
use crate::state::session::ImportEvent;
use crate::state::table::{
    ExcludedItem, ExclusionGroup, GroupSummary, format_count_suffix, is_from_file,
};
use crate::ui::browser::{find_element, focus_element};
use crate::ui::controls::render_value;
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub table: Shared<Table>,
    /// Indices of the columns in which a row must have a number.
    pub columns: Vec<usize>,
    /// The number of scored rows. `test_count` is the number of hold-out rows.
    pub used_count: usize,
    #[prop_or_default]
    pub test_count: usize,
    #[prop_or_default]
    pub groups: GroupSummary,
    #[prop_or_default]
    pub filtered_rows: FilteredRows,
    /// Further items, after the count.
    #[prop_or_default]
    pub children: Html,
    /// Such as "point".
    pub noun: &'static str,
    /// Whether an exercise has locked the data.
    #[prop_or_default]
    pub is_locked: bool,
}

#[component]
pub fn RowCount(props: &Props) -> Html {
    let (root, dispatcher, used_count) =
        (use_node_ref(), use_request_dispatcher(), props.used_count);
    let (editor, root_ref) = (props.editor.clone(), root.clone());
    let on_restore = Callback::from(move |edit: DatasetEdit| {
        // The focused button is about to be removed, possibly with its list.
        focus_element(find_element(&root_ref, "[tabindex='-1']"));
        editor.apply(edit);
    });
    let on_restore = (!props.is_locked).then_some(&on_restore);
    let omissions = props.groups.list_exclusions(
        &props.table,
        &props.columns,
        used_count + props.test_count,
        &props.filtered_rows,
    );
    let readout =
        FormattedValue::with_formatter("", Computed::Ready(used_count as f64), "", &|_| {
            format_count(used_count)
        });
    html! {
        <div class="row-count" ref={root}>
            <span tabindex="-1">
                {render_value(&readout.with_id(Some("point-count".into())))}
                {format!(" {}", props.groups.extend_suffix(format_count_suffix(used_count, props.test_count, props.noun)))}
            </span>
            {props.children.clone()}
            {omissions.iter().map(|omission| render_omission(omission, on_restore)).collect::<Html>()}
            if is_from_file(&props.table) && !props.is_locked {
                <span>
                    <button type="button" class="link" onclick={dispatcher.0.reform(|_| DataRequest::Import(ImportEvent::ShowReport(true)))}>{"How it was read"}</button>
                </span>
            }
        </div>
    }
}

#[deferred]
fn render_omission(omission: &ExclusionGroup, on_restore: Option<&Callback<DatasetEdit>>) -> Html {
    let item = |ExcludedItem { reason, restore_edit: restore }: &ExcludedItem| {
        let onclick = on_restore.zip(restore.clone());
        let onclick =
            onclick.map(|(callback, edit)| callback.reform(move |_: MouseEvent| edit.clone()));
        html! {
            <li>
                <span>{reason}</span>
                if let Some(onclick) = onclick {
                    <button type="button" class="small" {onclick}>{"Put back"}</button>
                }
            </li>
        }
    };
    html! {
        <details name="omissions">
            <summary>{&omission.summary}</summary>
            <ul tabindex="0">{for omission.items.iter().map(item)}</ul>
        </details>
    }
}
