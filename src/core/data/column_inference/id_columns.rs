//! Infers the columns that identify a row, for the Score view's labels and exports.

use super::column_role::{is_time, is_unnamed};
use super::{has_id_name, is_row_counter, split_name_words};
use crate::core::data::table::{Column, Table};
use crate::core::text::cell::is_listed;

/// Limit on the inferred columns. Columns with `is_id` are always included.
const MAX_INFERRED_COLUMNS: usize = 4;
/// Uniqueness is tested on this many leading rows, and as many spread over the table.
const SAMPLE_ROWS: usize = 100;
/// Limit on the categorical columns that are tested.
const MAX_CANDIDATES: usize = 20;

/// The number of sampled rows that equal an earlier one in all of `columns`.
fn count_duplicates(table: &Table, columns: &[usize]) -> usize {
    let row_count = table.row_count();
    let later_rows = (SAMPLE_ROWS..row_count).step_by(row_count.div_ceil(SAMPLE_ROWS).max(1));
    let rows = Vec::from_iter((0..row_count.min(SAMPLE_ROWS)).chain(later_rows));
    let is_equal = |left: usize, right: usize| {
        let mut values = columns.iter().map(|&column| &table.columns[column].values);
        values.all(|values| values[left].to_bits() == values[right].to_bits())
    };
    let is_duplicate = |&index: &usize| rows[..index].iter().any(|&row| is_equal(row, rows[index]));
    (0..rows.len()).filter(is_duplicate).count()
}

/// Whether `column` only numbers the rows, as an exported or generated index does.
fn is_row_index(column: &Column) -> bool {
    (is_unnamed(column) || is_listed(&column.name, "row index")) && is_row_counter(column)
}

/// Returns the columns with `is_id`. While rows remain ambiguous, adds those that distinguish
/// more of them: ids, then times, then text. Omits `scored` columns, and any without values.
pub fn infer_id_columns(table: &Table, scored: &[usize]) -> Vec<usize> {
    let is_available = |&index: &usize| {
        table.columns[index].values.len() == table.row_count() && !scored.contains(&index)
    };
    let select = |predicate: fn(&Column) -> bool| {
        let indices = (0..table.columns.len()).filter(is_available);
        indices.filter(move |&index| predicate(&table.columns[index]))
    };
    let mut selected: Vec<usize> = select(|column| column.is_id).collect();
    let candidates =
        select(|column| has_id_name(column) && (column.is_categorical() || !is_row_index(column)))
            .chain(select(|column| {
                !column.is_categorical() && is_time(column, &split_name_words(&column.name))
            }))
            .chain(select(Column::is_categorical));
    let mut duplicate_count = count_duplicates(table, &selected);
    for candidate in candidates.take(MAX_CANDIDATES) {
        if duplicate_count == 0 || selected.len() >= MAX_INFERRED_COLUMNS {
            break;
        }
        selected.push(candidate);
        match count_duplicates(table, &selected) {
            count if count < duplicate_count => duplicate_count = count,
            _ => selected.truncate(selected.len() - 1),
        }
    }
    table
        .list_columns_in_file_order()
        .into_iter()
        .filter(|index| selected.contains(index))
        .collect()
}
