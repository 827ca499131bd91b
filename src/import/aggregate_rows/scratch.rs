//! Detects calculations below a table, which blank rows separate from it.
//!
//! Blank rows also separate trials and groups, so a segment must differ from the rows above it in
//! shape or in range, and neither repeat nor continue their first column.

use super::SearchInput;
use super::labels::LabelScorer;
use crate::import::grid::RowShape;

const MAX_SCRATCH_ROWS: usize = 200;
const MIN_REFERENCE_ROWS: usize = 3;
const MAX_REFERENCE_ROWS: usize = 500;
/// A longer segment after a single blank row may be a group with a range of its own.
const MAX_SHORT_SEGMENT_ROWS: usize = 3;

/// The data rows above a gap.
struct Reference<'a> {
    table: &'a SearchInput<'a>,
    rows: Vec<usize>,
    /// The minimum and maximum of each column.
    extents: Vec<(f64, f64)>,
    /// Bitmasks of the columns that are filled in every row, and that have text in any.
    always_filled: u64,
    ever_text: u64,
}

fn get_shape(table: &SearchInput, row: usize) -> RowShape {
    table.grid.shape(table.rows.to_grid_row(row))
}

/// Counts the blank grid rows between `row` and the table row before it.
fn count_blank_rows(table: &SearchInput, row: usize) -> usize {
    let between = table.rows.to_grid_row(row - 1) + 1..table.rows.to_grid_row(row);
    between.len() - table.grid.iter_shapes(between).map(|(rows, _)| rows.len()).sum::<usize>()
}

fn collect_values(values: &[f64], rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|&row| values[row]).filter(|value| !value.is_nan()).collect()
}

fn is_monotonic(values: &[f64]) -> bool {
    values.is_sorted() || values.iter().rev().is_sorted()
}

impl<'a> Reference<'a> {
    fn new(table: &'a SearchInput<'a>, rows: Vec<usize>) -> Self {
        let compute_extent = |values: &&[f64]| {
            let widen = |(low, high): (f64, f64), &row: &usize| {
                (low.min(values[row]), high.max(values[row]))
            };
            rows.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen)
        };
        let shapes = || rows.iter().map(|&row| get_shape(table, row));
        Self {
            table,
            extents: table.columns.iter().map(compute_extent).collect(),
            always_filled: shapes().fold(u64::MAX, |columns, shape| columns & shape.filled()),
            ever_text: shapes().fold(0, |columns, shape| columns | shape.texts),
            rows,
        }
    }

    /// Whether `row` lacks its label or first cell, or has text where the table has none.
    fn has_other_shape(&self, row: usize) -> bool {
        let shape = get_shape(self.table, row);
        let first_column = self.always_filled & self.always_filled.wrapping_neg();
        let required = first_column | (self.always_filled & self.ever_text);
        required & !shape.filled() != 0 || shape.texts & self.always_filled & !self.ever_text != 0
    }

    /// Whether a value of `row` lies outside its column's range by more than that range.
    fn is_distant(&self, row: usize) -> bool {
        self.table.columns.iter().zip(&self.extents).any(|(values, &(low, high))| {
            low < high && (values[row] < 2.0 * low - high || values[row] > 2.0 * high - low)
        })
    }

    /// Whether `segment` repeats the values of the first column, or continues their order.
    fn is_continued_by(&self, segment: &[usize]) -> bool {
        let split =
            |values: &[f64]| (collect_values(values, &self.rows), collect_values(values, segment));
        let Some((above, below)) = self.table.columns.first().map(|values| split(values)) else {
            return true;
        };
        let repeat_count = below.iter().filter(|value| above.contains(value)).count();
        if repeat_count > 1 && 2 * repeat_count > segment.len() {
            return true;
        }
        let keys = [&above[..], &below[..]].concat();
        let max_step = |values: &[f64]| {
            values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max)
        };
        let keeps_order = |values: &&[f64]| {
            let (above, below) = split(values);
            !is_monotonic(&above) || is_monotonic(&[above, below].concat())
        };
        below.len() == segment.len()
            && is_monotonic(&keys)
            && (max_step(&keys) <= 3.0 * max_step(&above)
                || (segment.len() > 2 && self.table.columns.iter().all(keeps_order)))
    }

    /// `gap` is the number of blank rows above the first segment, or 0 if the table has such gaps.
    fn is_scratch(&self, segment: &[usize], gap: usize) -> bool {
        let labels = LabelScorer::new(self.table);
        let is_majority = |predicate: &dyn Fn(usize) -> bool| {
            2 * segment.iter().filter(|&&row| predicate(row)).count() > segment.len()
        };
        let has_numbered_labels =
            labels.has_same_first_word(self.rows[0], self.rows.iter().copied());
        let is_unusual = |row: usize| {
            self.has_other_shape(row)
                || self.is_distant(row)
                || self.always_filled & !get_shape(self.table, row).filled() != 0
                || (has_numbered_labels
                    && !labels.has_same_first_word(row, self.rows[..1].iter().copied()))
        };
        let is_short = segment.len() <= MAX_SHORT_SEGMENT_ROWS;
        let differs = is_majority(&|row| self.has_other_shape(row))
            || match gap {
                _ if segment.len() >= self.rows.len() => false,
                0 => false,
                1 => is_short && is_majority(&|row| self.is_distant(row)),
                _ => {
                    is_majority(&is_unusual)
                        || (is_short && segment.iter().any(|&row| is_unusual(row)))
                }
            };
        differs && !self.is_continued_by(segment)
    }
}

/// Returns the trailing rows that are not data. `is_excluded` marks rows to disregard.
pub(super) fn find_scratch_rows(
    table: &SearchInput,
    is_excluded: &dyn Fn(usize) -> bool,
) -> Vec<usize> {
    let row_count = table.rows.count();
    let run_starts = table.rows.runs().map(|(start, _)| start).filter(|&start| start > 0);
    let gaps = run_starts.map(|start| (start, count_blank_rows(table, start)));
    let gaps: Vec<(usize, usize)> = gaps.filter(|&(_, size)| size > 0).collect();
    let mut max_gap = 0;
    for (index, &(start, size)) in gaps.iter().enumerate() {
        let gap = if size > max_gap { size } else { 0 };
        max_gap = max_gap.max(size);
        // In a double-spaced file, a gap of the usual size separates nothing.
        if start + MAX_SCRATCH_ROWS < row_count || (gap == 0 && 2 * index >= start) {
            continue;
        }
        let above =
            (start.saturating_sub(MAX_REFERENCE_ROWS)..start).filter(|&row| !is_excluded(row));
        let reference = Reference::new(table, above.collect());
        let ends = gaps[index + 1..].iter().map(|&(end, _)| end).chain([row_count]);
        let segments: Vec<Vec<usize>> = (gaps[index..].iter().zip(ends))
            .map(|(&(start, _), end)| (start..end).filter(|&row| !is_excluded(row)).collect())
            .collect();
        let is_scratch =
            |segment: &Vec<usize>| segment.is_empty() || reference.is_scratch(segment, gap);
        if reference.rows.len() >= MIN_REFERENCE_ROWS && segments.iter().all(is_scratch) {
            return segments.concat();
        }
    }
    Vec::new()
}
