//! Moving the cursor from cell to cell, and pasting at it.

use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, Element, HtmlInputElement};
use yew::prelude::*;

use crate::core::data::Table;
use crate::state::document::cell_input::{CellInput, is_cell_block};
use crate::state::document::{DatasetEdit, create_paste_edit};
use crate::state::table::{CellCursor, TableView};
use crate::ui::browser::{find_element, focus_element};
use crate::ui::editor::Editor;
use crate::ui::lazy::{LOAD_FAILED_MESSAGE, load_chunk};

fn parse_ancestor_attribute(event: &Event, attribute: &str) -> Option<usize> {
    let target = event.target_dyn_into::<Element>()?;
    let ancestor = target.closest(&format!("[{attribute}]")).ok()??;
    ancestor.get_attribute(attribute)?.parse().ok()
}

/// Returns the row index of the target of `event`.
pub fn get_event_row(event: &Event) -> Option<usize> {
    parse_ancestor_attribute(event, "data-row")
}

/// Handles a key in a cell. Returns the destination cell if it is not rendered yet.
pub fn handle_key_down(
    event: &KeyboardEvent,
    scroller: &NodeRef,
    view: &TableView,
) -> Option<CellCursor> {
    let (field, key) = (parse_ancestor_attribute(event, "data-field")?, event.key());
    let input = event.target_dyn_into::<HtmlInputElement>()?;
    // Enter leads from a heading to its column, so that a new one is named and filled in one go.
    let Some(row) = get_event_row(event) else {
        let top = CellCursor { row: view.visible_rows.start, field };
        return (key == "Enter" && !event.is_composing() && !focus_cell(scroller, top))
            .then_some(top);
    };
    let is_at_end =
        input.selection_start().ok()? == Some(input.value().encode_utf16().count() as u32);
    // Tab skips a row's buttons, so ArrowRight moves the focus to them.
    if key == "ArrowRight" && field + 1 == view.columns.len() && is_at_end {
        focus_element(find_element(scroller, &format!("[data-row='{row}'] .row-tools input")));
        return None;
    }
    let draft =
        Some(input.value()).filter(|text| Some(text) != input.get_attribute("data-value").as_ref());
    let from = CellCursor { row, field };
    let to = view
        .move_cursor(from, &key, event.shift_key(), draft.as_deref())
        .filter(|_| !event.is_composing())?;
    event.prevent_default();
    // Focus synchronously if possible: the next key may arrive before Yew's next render.
    (!focus_cell(scroller, to)).then_some(to)
}

/// Pastes a block of cells, starting at the target cell or heading. A paste into an empty table is
/// left to the import handler. `on_error` receives the message if the paste is rejected.
pub fn handle_paste(
    event: &Event,
    editor: &Editor,
    columns: &[usize],
    on_error: &Callback<String>,
) -> Option<()> {
    let (row, field) =
        (get_event_row(event).unwrap_or(0), parse_ancestor_attribute(event, "data-field")?);
    let data = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?;
    let text = data.get_data("text/plain").ok().filter(|text| is_cell_block(text))?;
    if editor.document().dataset.table.row_count() == 0 && field == 0 && text.contains(['\t', ';'])
    {
        return None;
    }
    event.prevent_default();
    let input = CellInput { row, columns: columns[field..].to_vec(), text };
    let (editor, on_error, document_id) = (editor.clone(), on_error.clone(), editor.document().id);
    spawn_local(async move {
        let create_edit = load_chunk!(reading: create_paste_edit as fn(&Table, CellInput) -> Result<DatasetEdit, String>).await;
        let document = editor.document();
        match create_edit.map(|create_edit| create_edit(&document.dataset.table, input)) {
            _ if document.id != document_id => on_error.emit("Other data was opened.".into()),
            Some(Ok(edit)) => editor.apply(edit),
            Some(Err(message)) => on_error.emit(message),
            None => on_error.emit(LOAD_FAILED_MESSAGE.into()),
        }
    });
    Some(())
}

/// Focuses the cell and selects its text. Returns false if the cell is not rendered.
pub fn focus_cell(scroller: &NodeRef, CellCursor { row, field }: CellCursor) -> bool {
    focus_input(scroller, &format!("[data-row='{row}'] [data-field='{field}'] input"))
}

/// Focuses the heading of dataset column `column`. Returns false if it is not rendered.
pub fn focus_heading(scroller: &NodeRef, column: usize) -> bool {
    focus_input(scroller, &format!("[data-column='{column}'] input"))
}

fn focus_input(scroller: &NodeRef, selector: &str) -> bool {
    let Some(input) = find_element(scroller, selector) else {
        return false;
    };
    // `select` would take the focus without scrolling to a column that is out of view.
    focus_element(Some(input.clone()));
    input.unchecked_ref::<HtmlInputElement>().select();
    true
}
