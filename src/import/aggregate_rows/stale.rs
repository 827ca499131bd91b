//! Aggregates whose values are out of date, recognised by their label and their distance.

use super::SearchInput;
use super::group::{RowGroup, RunningStats};
use super::labels::{LabelKind, LabelScorer};

/// A total exceeds the largest magnitude in its column by at least this factor.
pub(super) const MIN_TOTAL_RATIO: f64 = 1.5;
const MIN_MEAN_ROWS: usize = 5;
/// Upper bound on the rows that were added below a sum's range.
const MAX_OMITTED_ROWS: usize = 3;

pub(super) enum StaleAggregate {
    Sum,
    Mean,
}

struct AggregateCell<'a> {
    values: &'a [f64],
    value: f64,
    stats: &'a RunningStats,
}

impl AggregateCell<'_> {
    fn is_distant(&self) -> bool {
        self.value.abs() > MIN_TOTAL_RATIO * self.stats.max.abs().max(self.stats.min.abs())
    }

    fn is_near_sum(&self) -> bool {
        (0.5..=1.5).contains(&(self.value / self.stats.sum))
            && !(self.stats.min..=self.stats.max).contains(&self.value)
    }

    fn is_near_mean(&self) -> bool {
        (self.value - self.stats.mean()).abs() <= 0.5 * self.stats.variance(1.0).sqrt()
    }

    fn is_sum_without(&self, rows: &[usize]) -> bool {
        let omitted: f64 = rows.iter().map(|&row| self.values[row]).sum();
        (self.value + omitted - self.stats.sum).abs() <= 1e-9 * self.value.abs()
    }
}

/// Returns what `row` aggregates, although it does not match that statistic of `group`.
pub(super) fn detect_stale_aggregate(
    table: &SearchInput,
    labels: &LabelScorer,
    group: &RowGroup,
    row: usize,
) -> Option<StaleAggregate> {
    let columns = table.columns.iter().zip(&group.stats);
    let cells = columns.map(|(&values, stats)| AggregateCell { values, value: values[row], stats });
    let cells: Vec<_> =
        cells.filter(|cell| !cell.value.is_nan() && cell.stats.count >= 2.0).collect();
    let count = |predicate: &dyn Fn(&AggregateCell) -> bool| {
        cells.iter().filter(|cell| predicate(cell)).count()
    };
    let distant_count = count(&|cell| cell.is_distant());
    let sum_count = count(&|cell| cell.is_distant() && cell.is_near_sum());
    if cells.is_empty() {
        return None;
    }
    let is_sum = match labels.classify_label(row, group) {
        LabelKind::Total => {
            sum_count > 0
                || 2 * distant_count >= cells.len()
                || count(&|cell| cell.is_near_sum()) == cells.len()
        }
        LabelKind::PartialTotal => group.row_count >= 3 && 2 * sum_count > cells.len(),
        LabelKind::Mean => {
            let is_mean = group.row_count >= MIN_MEAN_ROWS
                && count(&|cell| cell.is_near_mean()) == cells.len();
            return is_mean.then_some(StaleAggregate::Mean);
        }
        // Without a known label, the sum must be exact but for the first row or the last few.
        LabelKind::Other => {
            let last_rows: Vec<usize> = group.iter_recent_rows().take(MAX_OMITTED_ROWS).collect();
            let is_sum_without =
                |rows: &[usize]| cells.iter().all(|cell| cell.is_sum_without(rows));
            row + 1 == table.rows.count()
                && sum_count == cells.len()
                && sum_count > 1
                && group.row_count >= MIN_MEAN_ROWS
                && (is_sum_without(&[group.start])
                    || (1..=last_rows.len()).any(|count| is_sum_without(&last_rows[..count])))
        }
    };
    is_sum.then_some(StaleAggregate::Sum)
}
