//! The table's editable cells and headings.

use yew::prelude::*;

use crate::state::document::DatasetEdit;
use crate::state::document::cell_input::CellInput;
use crate::state::table::uses_number_keypad;
use crate::ui::editor::Editor;
use crate::ui::field::{TextEntry, TextField};
use crate::ui::notices::use_notifier;

#[derive(PartialEq, Properties)]
pub struct CellProps {
    pub editor: Editor,
    pub column: usize,
    pub row: usize,
    /// The accessible name.
    pub name: String,
    pub value: String,
    /// The file's text for this cell, if it could not be parsed.
    pub unparsed_text: Option<AttrValue>,
}

#[component]
pub fn TableCell(props: &CellProps) -> Html {
    let (editor, current) = (props.editor.clone(), props.value.clone());
    let (column, row) = (props.column, props.row);
    let on_entry = Callback::from(move |entry| match entry {
        TextEntry::Commit(text) if text.trim() != current => {
            let columns = vec![column];
            apply_entry(&editor, CellInput { row, columns, text })
        }
        TextEntry::Commit(_) | TextEntry::Draft(_) => Ok(()),
    });
    let session = props.editor.session();
    let has_number_keypad =
        session.document().dataset.table.columns.get(column).is_some_and(uses_number_keypad);
    html! { <TextField {has_number_keypad} name={props.name.clone()} value={props.value.clone()} placeholder={props.unparsed_text.clone()} {on_entry} /> }
}

/// Validates and applies `entry`. The error is a user-facing message.
pub fn apply_entry(editor: &Editor, entry: CellInput) -> Result<(), String> {
    entry.validate(&editor.document().dataset.table)?;
    editor.apply(DatasetEdit::EnterText(entry));
    Ok(())
}

#[derive(PartialEq, Properties)]
pub struct HeadingProps {
    pub editor: Editor,
    pub column: usize,
    /// The 1-based position among the visible columns.
    pub position: usize,
    pub label: String,
    pub has_delete_button: bool,
}

#[component]
pub fn TableHeading(props: &HeadingProps) -> Html {
    let (editor, column, notifier) = (props.editor.clone(), props.column, use_notifier());
    let on_entry = Callback::from(move |entry| {
        if let TextEntry::Commit(label) = entry {
            editor.apply(DatasetEdit::RenameColumn { column, label });
        }
        Ok(())
    });
    let editor = props.editor.clone();
    let delete = move |_| match editor.document().dataset.check_column_deletion(column) {
        Some(message) => notifier.show_error(&message),
        None => editor.apply(DatasetEdit::DeleteColumn(column)),
    };
    html! {
        <div class="editable-heading" data-column={column.to_string()}>
            <span class="visually-hidden">{&props.label}</span>
            <TextField name={format!("Heading {}", props.position)} value={props.label.clone()} {on_entry} />
            if props.has_delete_button {
                <button type="button" class="icon" data-once="" title="Delete this column" aria-label={format!("Delete column {}", props.position)} onclick={delete}>{"×"}</button>
            }
        </div>
    }
}
