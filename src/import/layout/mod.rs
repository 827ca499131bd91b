//! Locates tables among titles, metadata and notes, using the shapes of the rows.

mod header;
mod prose;
mod rows;

use std::ops::Range;

pub use header::{Header, build_header, parse_headings};
pub use prose::check_is_table;
pub use rows::TableRows;

use super::grid::{Grid, LineKind, RowRun, RowShape};

/// The number of rows compared on each side of a text row.
const COMPARISON_ROWS: usize = 20;

/// A run of rows with values that no new header interrupts.
#[derive(Clone)]
pub struct TableBlock {
    pub header: Option<Header>,
    /// From the row after the header, or else the first with values, to the last with values.
    pub rows: Range<usize>,
    pub first_value_row: usize,
    pub value_row_count: usize,
    pub value_bytes: usize,
    /// Bitmask of the columns with a value in any row. The next field requires one in every row.
    pub values: u64,
    pub values_in_every_row: u64,
    /// Bitmask of the columns with text in a row of values.
    pub texts: u64,
    /// Bitmask of the non-empty columns, including the header.
    pub filled: u64,
}

impl TableBlock {
    fn new(grid: &Grid, header: Option<Header>, first: usize) -> Self {
        Self {
            header,
            rows: header.map_or(first, |header| header.end)..first,
            first_value_row: first,
            value_row_count: 0,
            value_bytes: 0,
            values: 0,
            values_in_every_row: u64::MAX,
            texts: 0,
            filled: header.map_or(0, |header| grid.shape(header.row).filled()),
        }
    }

    fn extend(&mut self, run: &RowRun) {
        let rows = run.rows.start.max(self.first_value_row)..run.rows.end;
        if rows.is_empty() {
            return;
        }
        self.rows.end = rows.end;
        self.value_row_count += rows.len();
        self.value_bytes += run.value_bytes;
        self.values |= run.shape.values;
        self.values_in_every_row &= run.shape.values;
        self.texts |= run.shape.texts;
        self.filled |= run.shape.filled();
    }

    /// Whether `shape` has values in a column that is text-only or empty in this block.
    fn conflicts_with(&self, shape: RowShape) -> bool {
        shape.values & ((self.texts & !self.values) | !self.filled) != 0
    }

    /// Fast path: whether `run` certainly continues this block, so no header search is needed.
    fn is_continued_by(&self, run: &RowRun) -> bool {
        let RowShape { values, texts, .. } = run.shape;
        run.rows.start == self.rows.end
            && values & !self.filled == 0
            && (self.header.is_some() || texts & !self.texts == 0)
    }

    /// Whether the rows from `first`, with their optional `header`, form a separate table.
    fn is_terminated_by(&self, grid: &Grid, header: Option<Header>, first: usize) -> bool {
        let shape = grid.shape(first);
        let between = || grid.iter_shapes(self.rows.end..first + 1).take(COMPARISON_ROWS);
        let is_separated = between().any(|(rows, _)| grid.is_after_blank_row(rows.start));
        let outside = (shape.values & !self.filled).count_ones();
        let is_wider = outside >= 2 && 2 * outside > shape.values.count_ones();
        let Some(header) = header else {
            return is_wider
                || (is_separated && self.header.is_none() && self.conflicts_with(shape));
        };
        if self.header.is_some_and(|current| current.is_repeated_by(grid, header.row)) {
            return false;
        }
        let heading = grid.shape(header.row);
        if self.conflicts_with(shape) {
            return heading.values == 0 || is_wider || is_separated || self.header.is_none();
        }
        let has_values = heading.values.count_ones() >= heading.texts.count_ones();
        if has_values || header::has_repeated_text(grid, header.row, shape.values) {
            return false;
        }
        let Some(current) = self.header else {
            return is_separated || self.value_row_count <= 2;
        };
        let has_common_name = (grid.texts(current.row).zip(grid.texts(header.row)))
            .any(|(current, new)| !current.is_empty() && current == new);
        let is_data_row = (heading.texts & self.texts & !self.values != 0
            || header::is_lower_case_under(grid, header.row, current.row, shape.values))
            && self.is_in_recent_range(grid, first);
        has_common_name || (is_separated && !is_data_row)
    }

    /// Whether each value of `row` is near the range of this block's last `COMPARISON_ROWS` rows.
    fn is_in_recent_range(&self, grid: &Grid, row: usize) -> bool {
        let recent = self.rows.end.saturating_sub(COMPARISON_ROWS).max(self.rows.start);
        (0..grid.columns.len()).all(|column| {
            let amount = |row| Some(grid.value(row, column)?.amount);
            let above = (recent..self.rows.end).filter_map(amount);
            let extent = above.map(|amount| (amount, amount));
            let extent = extent.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
            extent.zip(amount(row)).is_none_or(|((low, high), next)| {
                let margin = 2.0 * (high - low).max(high.abs() / 2.0);
                (low - margin..=high + margin).contains(&next)
            })
        })
    }

    /// Favours several value columns and a header, which lists of metadata usually lack.
    fn compute_score(&self) -> usize {
        let columns = if self.values.count_ones() > 1 { 2 } else { 0 };
        let in_every_row = self.values_in_every_row.count_ones().min(3) as usize;
        let header = if self.header.is_some() { 2 } else { 1 };
        self.value_row_count * (1 + columns + in_every_row) * header
    }

    /// Whether the block is large enough to be a table, and not metadata on a cover sheet.
    pub(crate) fn is_substantial(&self) -> bool {
        let min_rows = if self.header.is_some() { 2 } else { 3 };
        let columns = self.values.count_ones();
        (self.value_row_count >= min_rows && (columns > 1 || self.value_row_count >= 8))
            || columns > 3
    }
}

/// Returns every table block of `grid`, from top to bottom.
pub(crate) fn detect_blocks(grid: &Grid) -> Vec<TableBlock> {
    let mut blocks: Vec<TableBlock> = Vec::new();
    let has_values = |run: &&RowRun| run.shape.values != 0 && run.shape.line == LineKind::Data;
    for run in grid.runs.iter().filter(has_values) {
        let current = blocks.last();
        let is_known = current.is_some_and(|current| {
            run.rows.start <= current.first_value_row || current.is_continued_by(run)
        });
        if !is_known {
            let min_row = current.map_or(0, |current| current.rows.end);
            let (header, first) = header::find_header(grid, min_row, run.rows.start);
            if current.is_none_or(|current| current.is_terminated_by(grid, header, first)) {
                blocks.push(TableBlock::new(grid, header, first));
            }
        }
        if let Some(current) = blocks.last_mut() {
            current.extend(run);
        }
    }
    blocks.retain(|block| block.value_row_count > 0);
    blocks
}

/// Returns the index of the first block with the highest score.
pub(crate) fn select_best_block(blocks: &[TableBlock]) -> Option<usize> {
    (0..blocks.len()).rev().max_by_key(|&index| blocks[index].compute_score())
}
