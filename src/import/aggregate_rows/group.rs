//! Running statistics of the rows that an aggregate row may summarise.
//!
//! The variance uses the shifted-data algorithm, with K the first value and d the lost degrees of
//! freedom: s² = (Σ(x − K)² − n(x̄ − K)²) / (n − d).

use super::SearchInput;
use crate::import::grid::ROWS_PER_CALL;

/// The number of trailing rows used as a sample of the group.
const RECENT_ROWS: usize = 32;

/// Running statistics of one column's values.
#[derive(Clone, Copy)]
pub struct RunningStats {
    pub count: f64,
    pub sum: f64,
    pub min: f64,
    pub max: f64,
    /// The first value. It is subtracted before squaring, to avoid catastrophic cancellation.
    shift: f64,
    sum_of_squares: f64,
}

#[derive(Clone)]
pub struct RowGroup {
    pub start: usize,
    end: usize,
    /// The number of rows in the group.
    pub row_count: usize,
    pub stats: Vec<RunningStats>,
    /// The rows in `start..end` that are not in the group, sorted.
    skipped_rows: Vec<usize>,
}

impl RunningStats {
    const EMPTY: Self = Self {
        count: 0.0,
        sum: 0.0,
        min: f64::INFINITY,
        max: f64::NEG_INFINITY,
        shift: 0.0,
        sum_of_squares: 0.0,
    };

    #[inline(never)]
    fn add(&mut self, values: &[f64]) {
        let mut stats = *self;
        for &value in values {
            if value.is_nan() {
                continue;
            }
            if stats.count == 0.0 {
                stats.shift = value;
            }
            stats.count += 1.0;
            stats.sum += value;
            stats.sum_of_squares += (value - stats.shift) * (value - stats.shift);
            if value < stats.min {
                stats.min = value;
            }
            if value > stats.max {
                stats.max = value;
            }
        }
        *self = stats;
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count
    }

    /// Returns the sum of squares about the mean, divided by `count − lost_dof`.
    pub fn variance(&self, lost_dof: f64) -> f64 {
        let mean_offset = self.mean() - self.shift;
        (self.sum_of_squares - self.count * mean_offset * mean_offset).max(0.0)
            / (self.count - lost_dof)
    }
}

impl RowGroup {
    pub fn new(start: usize, table: &SearchInput) -> Self {
        Self {
            start,
            end: start,
            row_count: 0,
            stats: vec![RunningStats::EMPTY; table.columns.len()],
            skipped_rows: Vec::new(),
        }
    }

    /// Adds the rows before `end`, except those in `table.ignored`.
    pub(crate) fn extend_to(&mut self, end: usize, table: &SearchInput) {
        while self.end < end {
            let ignored = table.ignored;
            let next_ignored = ignored.get(ignored.partition_point(|&row| row < self.end));
            let stop = next_ignored.map_or(end, |&row| row.min(end));
            for (stats, values) in self.stats.iter_mut().zip(&table.columns) {
                let chunks = values[self.end..stop].chunks(ROWS_PER_CALL);
                chunks.for_each(|chunk| stats.add(chunk));
            }
            self.row_count += stop - self.end;
            self.end = stop;
            self.skip_to(end.min(stop + 1));
        }
    }

    pub(crate) fn skip_to(&mut self, end: usize) {
        self.skipped_rows.extend(self.end..end);
        self.end = self.end.max(end);
    }

    /// Removes `row` after it is classified as an aggregate. `min` and `max` are not updated.
    pub(crate) fn remove_row(&mut self, row: usize, table: &SearchInput) {
        let Err(index) = self.skipped_rows.binary_search(&row) else {
            return;
        };
        self.skipped_rows.insert(index, row);
        self.row_count -= 1;
        for (stats, values) in self.stats.iter_mut().zip(&table.columns) {
            if !values[row].is_nan() {
                stats.count -= 1.0;
                stats.sum -= values[row];
                stats.sum_of_squares -= (values[row] - stats.shift).powi(2);
            }
        }
    }

    /// Returns the group's rows in descending order.
    fn iter_rows_reversed(&self) -> impl Iterator<Item = usize> + Clone {
        let rows = (self.start..self.end).rev();
        rows.filter(|row| self.skipped_rows.binary_search(row).is_err())
    }

    pub(crate) fn iter_recent_rows(&self) -> impl Iterator<Item = usize> + Clone {
        self.iter_rows_reversed().take(RECENT_ROWS)
    }

    pub(crate) fn compute_median(&self, values: &[f64]) -> f64 {
        let values = self.iter_rows_reversed().map(|row| values[row]);
        let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
        values.sort_unstable_by(f64::total_cmp);
        let middle = |index: usize| values.get(index / 2).copied().unwrap_or(f64::NAN);
        (middle(values.len().saturating_sub(1)) + middle(values.len())) / 2.0
    }
}
