//! Keyboard navigation in the editable table.

use std::ops::Range;

use crate::core::data::Table;
use crate::core::numeric::Shared;
use crate::state::document::cell_input::CellInput;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellCursor {
    pub row: usize,
    /// Index into `TableView::columns`.
    pub field: usize,
}

/// The visible rows and columns of a table.
pub struct TableView {
    pub table: Shared<Table>,
    pub columns: Vec<usize>,
    /// May include the empty row after the table's last row.
    pub visible_rows: Range<usize>,
}

impl TableView {
    /// Returns the cursor after `key`, or `None` to keep the browser's default action. Tab moves in
    /// row-major order; Enter moves to an empty cell, or else down. `draft` is uncommitted input.
    pub fn move_cursor(
        &self,
        from: CellCursor,
        key: &str,
        has_shift: bool,
        draft: Option<&str>,
    ) -> Option<CellCursor> {
        let (CellCursor { row, field }, last_field) = (from, self.columns.len() - 1);
        let is_empty = |row: usize, field: usize| {
            let values = &self.table.columns[self.columns[field]].values;
            values.get(row).is_none_or(|value| value.is_nan())
        };
        let is_invalid = |text: &str| {
            let (columns, text) = (vec![self.columns[field]], text.into());
            CellInput { row, columns, text }.validate(&self.table).is_err()
        };
        let (row, field) = match (key, has_shift) {
            ("Enter", _) if draft.is_some_and(is_invalid) => (row, field),
            ("ArrowUp", _) | ("Enter", true) => (row.checked_sub(1)?, field),
            ("ArrowDown", _) => (row + 1, field),
            ("PageUp", _) => (row.saturating_sub(self.visible_rows.len()), field),
            ("PageDown", _) => (row + self.visible_rows.len(), field),
            ("Tab", true) if field > 0 => (row, field - 1),
            ("Tab", true) if row > self.visible_rows.start => (row - 1, last_field),
            ("Tab", false) if field < last_field => (row, field + 1),
            // Without a draft, Tab moves focus out of a long table instead of scrolling it.
            ("Tab", false) if draft.is_some() || row + 1 < self.visible_rows.end => (row + 1, 0),
            ("Enter", false) if field < last_field && is_empty(row, field + 1) => (row, field + 1),
            ("Enter", false) if is_empty(row + 1, 0) => (row + 1, 0),
            ("Enter", false) => (row + 1, field),
            _ => return None,
        };
        Some(CellCursor { row, field })
    }
}
