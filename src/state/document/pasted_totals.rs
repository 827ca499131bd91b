//! Finds the summary rows of a pasted block, with the importer that finds those of a file.

use super::cell_input::CellInput;
use super::dataset::DatasetEdit;
use super::pasted_block::PastedCells;
use crate::core::data::{ExclusionReason, Table};
use crate::import::{ColumnKind, ImportOverrides, Separator, import_table};

/// Limit on the cells above the block that its totals are compared with.
const MAX_CONTEXT_CELLS: usize = 50_000;

/// Formats `row` as a tab-separated line: its label, then its cells in `columns`.
fn format_line(table: &Table, row: usize, columns: &[usize]) -> String {
    let mut line = table.get_row_label(row).replace(['\t', '\n', '\r', '"'], " ");
    for column in columns.iter().map(|&column| &table.columns[column]) {
        let text = || column.unparsed_cells.iter().find(|cell| cell.0 as usize == row);
        line.push('\t');
        line.push_str(&match column.values[row] {
            value if value.is_nan() => {
                text().map_or(String::new(), |cell| cell.1.replace('"', " "))
            }
            value => value.to_string(),
        });
    }
    line + "\n"
}

/// Returns those of `rows` that are pasted and summarise others of `rows`.
fn find_aggregate_rows(
    table: &Table,
    rows: &[usize],
    pasted: &PastedCells,
) -> Vec<(u32, ExclusionReason)> {
    let header = format!("Name{}\n", "\tValue".repeat(pasted.columns.len()));
    let lines = rows.iter().map(|&row| format_line(table, row, &pasted.columns));
    let overrides = ImportOverrides {
        encoding: Some("UTF-8".into()),
        separator: Some(Separator::Tab),
        header: Some(Some(0)),
        first_row: Some(1),
        last_row: Some(rows.len()),
        kinds: (1..=pasted.columns.len()).map(|column| (column, ColumnKind::Number)).collect(),
        keeps_sentinels: true,
        is_transposed: Some(false),
        ..ImportOverrides::default()
    };
    let text: String = std::iter::once(header).chain(lines).collect();
    let imported =
        import_table(text.as_bytes(), &overrides, &mut |_| ()).result.unwrap_or_default();
    let locate = |&(row, reason): &(u32, ExclusionReason)| {
        // Line 1 is the header.
        let row = *rows.get(imported.find_source_line(row as usize)?.checked_sub(2)?)?;
        pasted.rows.contains(&row).then_some((row as u32, reason))
    };
    imported.auto_excluded_rows.iter().filter_map(locate).collect()
}

/// Returns the edit that pastes the block `input` into `table`, or a user-facing message.
pub fn create_paste_edit(table: &Table, input: CellInput) -> Result<DatasetEdit, String> {
    let mut table = table.clone();
    let mut pasted = input.paste(&mut table, &[])?;
    pasted.columns.retain(|&column| table.is_numeric_column(column));
    // A total may cover the block alone, or the rows above it as well.
    let mut aggregate_rows =
        find_aggregate_rows(&table, &Vec::from_iter(pasted.rows.clone()), &pasted);
    if (1..=MAX_CONTEXT_CELLS).contains(&(pasted.rows.start * pasted.columns.len())) {
        let above =
            (0..pasted.rows.start).filter(|&row| table.find_exclusion_reason(row).is_none());
        let rows: Vec<usize> = above.chain(pasted.rows.clone()).collect();
        aggregate_rows.extend(find_aggregate_rows(&table, &rows, &pasted));
    }
    Ok(DatasetEdit::Paste { input, aggregate_rows })
}
