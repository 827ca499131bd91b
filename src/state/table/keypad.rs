//! Typing in a cell with a phone's number keypad.

use crate::core::data::Column;

/// Whether the cells of `column` bring up the number keypad, which has no letters or `/`.
pub fn uses_number_keypad(column: &Column) -> bool {
    !column.is_categorical() && !column.column_type.is_calendar()
}

/// Adds a leading minus sign to `text`, or removes the one that it has.
pub fn toggle_sign(text: &str) -> String {
    let text = text.trim_start();
    match text.strip_prefix(['-', '−']) {
        Some(magnitude) => magnitude.into(),
        None => format!("-{}", text.trim_start_matches('+')),
    }
}
