//! Distinguishes a table from prose that contains a few numbers.

use super::TableBlock;
use crate::import::error::ReadError;
use crate::import::grid::Grid;

/// The number of rows sampled.
const SAMPLE_ROWS: usize = 50;
const DAYS_IN_A_WEEK: u32 = 7;

/// Checks that `block` is a table. The error is a user-facing message.
pub fn check_is_table(
    grid: &Grid,
    block: Option<&TableBlock>,
    is_whitespace_separated: bool,
) -> Result<(), ReadError> {
    let Some(first) = grid.runs.first() else {
        return Err(ReadError::Empty);
    };
    match block {
        Some(block) if is_calendar(grid, block) => Err(ReadError::UnsupportedFormat("a calendar")),
        Some(block) if !is_prose(grid, block, is_whitespace_separated) => Ok(()),
        _ => Err(ReadError::NoTable {
            line: grid.get_line_number(first.rows.start),
            text: grid.format_row(first.rows.start),
        }),
    }
}

fn is_prose(grid: &Grid, block: &TableBlock, is_whitespace_separated: bool) -> bool {
    let (rows, columns) = (block.value_row_count, block.values_in_every_row.count_ones());
    let lines: usize = grid.runs.iter().map(|run| run.rows.len()).sum();
    let other_lines = lines - rows - usize::from(block.header.is_some());
    let text_columns = (block.texts & !block.values).count_ones();
    let run_lengths = grid.iter_shapes(block.rows.clone()).map(|(run, _)| run.len());
    let is_sparse = run_lengths.sum::<usize>() > 2 * rows;
    let has_header =
        block.header.is_some_and(|header| block.values & !grid.shape(header.row).filled() <= 1);
    if text_columns == 0 && !is_sparse && (columns > 1 || other_lines <= rows) {
        return (rows < 3 && other_lines > 10) || (rows == 1 && other_lines > 1 && !has_header);
    }
    if is_whitespace_separated {
        let has_enough_rows = rows >= 3 || (rows == 2 && columns > block.texts.count_ones());
        let is_regular = has_enough_rows && !is_sparse && other_lines <= 3 * rows;
        let is_mostly_text =
            text_columns > 2 * columns || (columns < 2 && is_numbered_list(grid, block));
        return !(has_header && rows >= 2 && (is_regular || other_lines == 0) && columns > 0)
            && (!is_regular || is_mostly_text);
    }
    match has_header {
        true => rows < 3 && other_lines > 3 * rows + 3,
        false => (columns < 2 && (rows < 2 || other_lines > rows)) || (rows < 2 && other_lines > 0),
    }
}

/// Returns the values of the first `SAMPLE_ROWS` rows, in row-major order.
fn sample_values(grid: &Grid, block: &TableBlock) -> Vec<f64> {
    let rows = block.rows.clone().take(SAMPLE_ROWS);
    let row_values = |row| grid.columns.iter().filter_map(move |cells| cells.value(row));
    rows.flat_map(row_values).map(|value| value.amount).collect()
}

fn is_numbered_list(grid: &Grid, block: &TableBlock) -> bool {
    sample_values(grid, block).is_sorted_by(|a, b| *b == a + 1.0)
}

/// Whether `block` has seven value columns that contain the consecutive days of a month.
fn is_calendar(grid: &Grid, block: &TableBlock) -> bool {
    block.values.count_ones() == DAYS_IN_A_WEEK && {
        let values = sample_values(grid, block);
        let mut runs = values.chunk_by(|a, b| *b == a + 1.0);
        runs.any(|run| run[0] == 1.0 && (28..=31).contains(&run.len()))
    }
}
