//! Keeps the columns that a sheet hides out of the table, unless the user gives them a kind.

use super::grid::Grid;
use super::overrides::{ColumnKind, ImportOverrides};
use super::schema::TableSchema;
use crate::core::data::{ImportNote, ImportNoteKind};

fn iter_hidden_columns(grid: &Grid) -> impl Iterator<Item = usize> {
    let is_hidden = |column: &usize| grid.hidden_columns.iter().any(|range| range.contains(column));
    (0..grid.columns.len()).filter(is_hidden)
}

/// Returns `overrides` with `ColumnKind::Unused` as the default for each hidden column.
pub(super) fn exclude_hidden_columns(grid: &Grid, overrides: &ImportOverrides) -> ImportOverrides {
    let defaults = iter_hidden_columns(grid).map(|column| (column, ColumnKind::Unused));
    let kinds = defaults.chain(overrides.kinds.iter().copied()).collect();
    ImportOverrides { kinds, ..overrides.clone() }
}

/// Returns a note for each hidden column that has cells in the table's rows and is not used.
pub(super) fn build_notes(grid: &Grid, schema: &TableSchema) -> Vec<ImportNote> {
    let is_omitted = |&column: &usize| {
        schema.kinds[column] == ColumnKind::Unused && schema.type_counts[column].count_filled() > 0
    };
    let build_note = |column| {
        let name = schema.get_column_name(column);
        let text = format!("The column “{name}” was not read: it is hidden in the sheet.");
        ImportNote::new(ImportNoteKind::UnparsedColumn, text)
    };
    iter_hidden_columns(grid).filter(is_omitted).map(build_note).collect()
}
