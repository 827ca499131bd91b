//! User-facing import notes: ignored content and assumptions.

use super::aggregate_rows::is_aggregate_keyword;
use super::grid::{CellContent, Grid, UNCALCULATED_TEXT};
use super::layout::TableBlock;
use super::overrides::ImportOverrides;
use super::schema::TableSchema;
use crate::core::data::{Column, ImportNote, ImportNoteKind};
use crate::core::text::cell::truncate_for_display;
use crate::core::text::{format_count_with_noun, format_exact};

const MAX_IGNORED_LINES: usize = 100;
/// Limit on ignored lines above the table, so that a long preamble can't displace a footnote.
const MAX_LINES_ABOVE: usize = 50;
const SAMPLE_CELLS: usize = 100;

pub(crate) fn build_column_notes(
    grid: &Grid,
    schema: &TableSchema,
    overrides: &ImportOverrides,
) -> Vec<ImportNote> {
    let mut notes = Vec::new();
    for (column, &kind) in schema.kinds.iter().enumerate() {
        if kind.to_value_format().is_some() || overrides.get_kind(column).is_some() {
            continue;
        }
        let name = schema.get_column_name(column);
        if let Some(reason) = explain_unparsed_column(grid, schema, column) {
            let qualifier = if kind.is_text() { " as numbers" } else { "" };
            let text = format!("The column “{name}” was not read{qualifier}: {reason}.");
            notes.push(ImportNote::new(ImportNoteKind::UnparsedColumn, text));
        }
    }
    for (column, assumption) in &schema.assumptions {
        let text =
            format!("The column “{}” was read {assumption}.", schema.get_column_name(*column));
        notes.push(ImportNote::new(ImportNoteKind::Assumption, text));
    }
    notes
}

/// Returns why `column` was not parsed, if it is empty with a heading or looks numeric.
fn explain_unparsed_column(grid: &Grid, schema: &TableSchema, column: usize) -> Option<String> {
    let (cells, counts) = (&grid.columns[column], &schema.type_counts[column]);
    if counts.count_filled() == 0 {
        let has_formulas = counts.missing > 0
            && schema
                .rows
                .iter()
                .take(SAMPLE_CELLS)
                .any(|row| cells.text(row) == UNCALCULATED_TEXT);
        let reason = match grid.is_workbook() && has_formulas {
            true => {
                "its formulas were never calculated. Open the file in a spreadsheet, recalculate \
                it and save it, which stores their results"
            }
            false => "it holds no values",
        };
        return (!schema.headings[column].0.is_empty()).then(|| reason.into());
    }
    let is_filled = |&row: &usize| {
        !matches!(cells.metadata(row).content, CellContent::Empty | CellContent::Missing)
    };
    let sample = schema.rows.iter().filter(is_filled).take(SAMPLE_CELLS);
    let mut numeric_like = sample.clone().filter(|&row| {
        let text = cells.text(row);
        let digits = text.trim_start_matches(['-', '−', '+', '<', '>', '~', '.', '$', '€', '£']);
        digits.starts_with(|character: char| character.is_ascii_digit())
    });
    if 2 * numeric_like.clone().count() <= sample.count() {
        return None;
    }
    let row = numeric_like.next()?;
    Some(format!(
        "“{}” on line {} is not one plain number, date or time",
        truncate_for_display(&cells.text(row)),
        grid.get_line_number(row)
    ))
}

pub(crate) fn build_other_tables_note(
    blocks: &[TableBlock],
    selected: usize,
    overrides: &ImportOverrides,
) -> Option<ImportNote> {
    let is_table = |block: &&TableBlock| block.is_substantial() && block.values.count_ones() > 1;
    let other_count =
        blocks[..selected].iter().chain(&blocks[selected + 1..]).filter(is_table).count();
    (other_count > 0 && !overrides.specifies_table()).then(|| {
        let text = format!("The file has {} tables, and the largest was read.", other_count + 1);
        ImportNote::new(ImportNoteKind::Assumption, text)
    })
}

pub(crate) fn build_transposed_note() -> ImportNote {
    let text = "The table runs across, so its rows and columns were swapped.";
    ImportNote::new(ImportNoteKind::Assumption, text.into())
}

pub(crate) fn describe_sentinel(column: &str, sentinel: f64, cell_count: usize) -> String {
    format!(
        "In “{column}”, {} was taken as a code for a missing value ({}).",
        format_exact(sentinel),
        format_count_with_noun(cell_count, "cell")
    )
}

/// Returns a note if the last included row is labelled as a total but is not an aggregate.
pub(crate) fn describe_false_total(
    labels: &Column,
    is_excluded: &dyn Fn(usize) -> bool,
) -> Option<String> {
    let last = (0..labels.values.len()).rfind(|&row| !is_excluded(row))?;
    let name = labels.get_label(last);
    let is_category = || {
        (0..last)
            .rev()
            .take(SAMPLE_CELLS)
            .any(|row| labels.get_label(row) == name && !is_excluded(row))
    };
    (is_aggregate_keyword(name) && !is_category()).then(|| {
        format!(
            "Row {} is called “{}”, but it does not sum up the rows above it, so it is used as a point.",
            last + 1,
            truncate_for_display(name)
        )
    })
}

/// Returns the line number and text of the first non-blank lines outside the table.
pub(crate) fn collect_ignored_lines(grid: &Grid, schema: &TableSchema) -> Vec<(u32, String)> {
    let is_heading =
        |row| schema.header.is_some_and(|header| row == header.row || Some(row) == header.units);
    let mut bounds = vec![0];
    bounds.extend(schema.rows.runs().flat_map(|(_, run)| [run.start, run.end]));
    bounds.push(grid.row_count());
    let mut lines = Vec::new();
    for (index, between) in bounds.as_chunks::<2>().0.iter().enumerate() {
        let limit = if index == 0 { MAX_LINES_ABOVE } else { MAX_IGNORED_LINES };
        let shapes = grid.iter_shapes(between[0]..between[1]);
        let rows = shapes.flat_map(|(rows, _)| rows).filter(|&row| !is_heading(row));
        let rows = rows.take(limit.saturating_sub(lines.len()));
        lines.extend(rows.map(|row| (grid.get_line_number(row) as u32, grid.format_row(row))));
    }
    lines
}
