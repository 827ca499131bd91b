//! Separates a table's data rows from the notes within its row range.

use std::ops::Range;

use super::{Header, TableBlock};
use crate::import::grid::{Grid, LineKind, RowShape};

/// The mapping from table rows to grid rows, stored as runs.
#[derive(Default)]
pub struct TableRows {
    /// `(first table row, grid rows)` for each run.
    runs: Vec<(usize, Range<usize>)>,
    /// The table's rows whose cells can't be matched to columns.
    pub misaligned_rows: Vec<usize>,
    count: usize,
}

impl TableBlock {
    /// Whether `row` is a data row, possibly with missing values, and not a note.
    fn includes_row(&self, grid: &Grid, row: usize, shape: RowShape) -> bool {
        let is_single_text = shape.filled().count_ones() == 1 && shape.missing == 0;
        let is_outside = !(self.first_value_row..self.rows.end).contains(&row);
        let width = grid.shape(self.first_value_row).width;
        match shape.line {
            LineKind::Comment | LineKind::Decoration => false,
            LineKind::Misaligned => !(is_outside && grid.is_after_blank_row(row)),
            LineKind::Data if shape.values != 0 => true,
            LineKind::Data
                if self.header.is_some_and(|header| header.is_repeated_by(grid, row)) =>
            {
                false
            }
            LineKind::Data if is_single_text && self.filled.count_ones() > 1 => {
                let is_name = shape.texts & self.texts & !self.values != 0;
                let is_heading = grid.is_after_blank_row(row) || grid.format_row(row).contains(':');
                is_name && !is_heading && row < self.rows.end && shape.width == width
            }
            LineKind::Data if is_outside => {
                let is_sentence = is_single_text || shape.width != width;
                !is_sentence && (row < self.rows.end || !grid.is_after_blank_row(row))
            }
            LineKind::Data => true,
        }
    }

    /// Returns the block's rows, extended over adjacent data rows without values, up to `limit`.
    pub(crate) fn compute_row_range(&self, grid: &Grid, limit: usize) -> Range<usize> {
        let Range { mut start, mut end } = self.rows;
        let is_included = |row: usize| {
            let shape = grid.shape(row);
            shape.filled() != 0 && shape.values == 0 && self.includes_row(grid, row, shape)
        };
        while end < limit && is_included(end) {
            end += 1;
        }
        // Without a header, extend upwards only over missing-value markers: text may be a title.
        let has_missing_values = |row: usize| grid.shape(row).missing != 0 && is_included(row);
        while self.header.is_none() && start > 0 && has_missing_values(start - 1) {
            start -= 1;
        }
        start..end
    }
}

impl TableRows {
    /// With `has_commas`, a row wider than the header is misaligned, since it may contain `1,300`.
    pub fn new(
        grid: &Grid,
        block: &TableBlock,
        header: Option<Header>,
        range: Range<usize>,
        has_commas: bool,
    ) -> Self {
        let block = TableBlock { header, ..block.clone() };
        let reference_row = header.map_or(block.first_value_row, |header| header.row);
        let width = grid.shape(reference_row).width;
        let mut rows = Self::default();
        for (run, shape) in grid.iter_shapes(range) {
            let has_too_many = has_commas
                && shape.width > width
                && shape.values.checked_shr(width).is_some_and(|overflow| overflow != 0);
            let start = rows.count;
            if shape.values != 0 && shape.line == LineKind::Data {
                rows.push(run);
            } else {
                let included = run.filter(|&row| block.includes_row(grid, row, shape));
                included.for_each(|row| rows.push(row..row + 1));
            }
            if has_too_many || shape.line == LineKind::Misaligned {
                rows.misaligned_rows.extend(start..rows.count);
            }
        }
        rows
    }

    fn push(&mut self, run: Range<usize>) {
        match self.runs.last_mut() {
            Some((_, last)) if last.end == run.start => last.end = run.end,
            _ => self.runs.push((self.count, run.clone())),
        }
        self.count += run.len();
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns `(first table row, grid rows)` for each run.
    pub fn runs(&self) -> impl Iterator<Item = (usize, Range<usize>)> + Clone {
        self.runs.iter().cloned()
    }

    /// The grid's rows, in order.
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        self.runs().flat_map(|(_, run)| run)
    }

    pub(crate) fn to_grid_row(&self, row: usize) -> usize {
        let (start, run) = &self.runs[self.runs.partition_point(|(start, _)| *start <= row) - 1];
        run.start + (row - start)
    }

    pub fn to_table_row(&self, grid_row: usize) -> Option<usize> {
        let index = self.runs.partition_point(|(_, run)| run.end <= grid_row);
        let (start, run) = self.runs.get(index)?;
        Some(start + grid_row.checked_sub(run.start)?)
    }
}
