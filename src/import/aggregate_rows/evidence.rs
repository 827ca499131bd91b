//! Evidence, in bits, that a row contains a statistic of a group of rows.
//!
//! A matching cell scores log₂(2.5 σ / δ), the surprisal of a normal variate with standard
//! deviation σ matching to resolution δ. A value outside the group's range adds 2 log₂(|x − x̄| / σ).

use super::SearchInput;
use super::group::{RowGroup, RunningStats};
use super::labels::{self, LabelScorer};
use super::stale::{MIN_TOTAL_RATIO, StaleAggregate, detect_stale_aggregate};
use crate::core::data::ExclusionReason;
use crate::core::numeric::Moments;
use crate::import::grid::column_bit;

/// Upper bound, in bits, on the evidence from matching digits.
const MAX_DIGIT_BITS: f64 = 14.0;
/// For an out-of-date aggregate. It suffices for any position in a table.
const STALE_AGGREGATE_BITS: f64 = 21.0;
const MAX_DISTANCE_BITS: f64 = 10.0;
/// Upper bound for a duplicated row, which can equal the maximum in every column.
const MAX_DUPLICATE_BITS: f64 = 5.0;
const OTHER_STATISTIC_BITS: f64 = -4.0;
const NO_MATCH_BITS: f64 = -5.0;
/// For an unmatched cell of a total row that is within its column's range, such as a rate.
const RATE_COLUMN_BITS: f64 = -1.0;
const MIN_LARGE_GROUP_ROWS: f64 = 8.0;
const PROGRESSION_BITS: f64 = -6.0;
/// For a single column, or for too few rows to estimate the variance.
const SMALL_SAMPLE_BITS: f64 = -2.0;
const EXTRA_PRECISION_BITS: f64 = 3.0;
/// For a missing row label, or a first column that is empty or has text in place of a number.
const SHAPE_MISMATCH_BITS: f64 = 8.0;
const EMPTY_CELL_BITS: f64 = 3.0;
const SEPARATED_ROW_BITS: f64 = 5.0;
/// For a row with the same layout as the data rows, which aggregates rarely have.
const UNMARKED_ROW_BITS: f64 = -8.0;
/// Largest group for which an unmarked row is tested against the median, which needs a sort.
const MAX_MEDIAN_ROWS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Statistic {
    Sum,
    Mean,
    Median,
    Min,
    Max,
    Range,
    StandardDeviation,
    PopulationStandardDeviation,
    Variance,
    PopulationVariance,
    StandardError,
    Count,
}

#[derive(Clone, Copy)]
pub struct StatisticMatch {
    /// The statistic with the highest evidence over the row's cells.
    pub statistic: Statistic,
    pub evidence_bits: f64,
    /// Whether it is a sum or a mean in every filled column.
    pub is_sum_or_mean: bool,
    /// Whether the row's label contains an aggregate keyword.
    pub has_keyword: bool,
}

impl Statistic {
    const ALL: [Self; 12] = [
        Self::Sum,
        Self::Mean,
        Self::Median,
        Self::Min,
        Self::Max,
        Self::Range,
        Self::StandardDeviation,
        Self::PopulationStandardDeviation,
        Self::Variance,
        Self::PopulationVariance,
        Self::StandardError,
        Self::Count,
    ];

    fn compute(self, stats: &RunningStats, median: f64) -> f64 {
        match self {
            Self::Sum => stats.sum,
            Self::Mean => stats.mean(),
            _ if stats.count < 2.0 => f64::NAN,
            Self::Median => median,
            Self::Min => stats.min,
            Self::Max => stats.max,
            Self::Range => stats.max - stats.min,
            Self::StandardDeviation => stats.variance(1.0).sqrt(),
            Self::PopulationStandardDeviation => stats.variance(0.0).sqrt(),
            Self::Variance => stats.variance(1.0),
            Self::PopulationVariance => stats.variance(0.0),
            Self::StandardError => (stats.variance(1.0) / stats.count).sqrt(),
            Self::Count => stats.count,
        }
    }

    /// Returns the prior penalty, in bits. Less common statistics need more evidence.
    fn prior_penalty_bits(self) -> f64 {
        match self {
            Self::Sum | Self::Mean | Self::Min | Self::Max => 0.0,
            Self::Median | Self::StandardDeviation | Self::Count => 1.5,
            Self::Range
            | Self::PopulationStandardDeviation
            | Self::Variance
            | Self::PopulationVariance
            | Self::StandardError => 3.0,
        }
    }

    pub(crate) fn to_exclusion_reason(self) -> ExclusionReason {
        match self {
            Self::Sum => ExclusionReason::Total,
            Self::Mean | Self::Median => ExclusionReason::Average,
            Self::Min | Self::Max => ExclusionReason::Extreme,
            Self::Range
            | Self::StandardDeviation
            | Self::PopulationStandardDeviation
            | Self::Variance
            | Self::PopulationVariance
            | Self::StandardError => ExclusionReason::Dispersion,
            Self::Count => ExclusionReason::Count,
        }
    }
}

/// Returns the place value of the last non-zero digit, at most `coarsest`: 0.01 for 7.23.
fn compute_resolution(value: f64, coarsest: f64) -> f64 {
    let mut resolution = coarsest;
    while resolution > 1e-12 * value.abs() {
        let count = value / resolution;
        if (count - count.round()).abs() <= 1e-13 * count.abs() {
            break;
        }
        resolution /= 10.0;
    }
    resolution
}

/// Whether `value` equals `exact` rounded to the digits of `value`, within `tolerance`.
fn matches_rounded(value: f64, exact: f64, tolerance: f64) -> bool {
    let error = (value - exact).abs() - tolerance - 1e-9 * value.abs();
    error <= 0.5 && error <= 0.5 * compute_resolution(value, 1.0)
}

/// A fast prefilter that rejects nearly every data row.
pub(crate) fn could_match(table: &SearchInput, group: &RowGroup, row: usize) -> bool {
    let (mut filled, mut central) = (0, 0);
    for (values, stats) in table.columns.iter().zip(&group.stats) {
        let value = values[row];
        let is_distant = stats.max > 0.0 && value > MIN_TOTAL_RATIO * stats.max;
        if is_distant || (value != 0.0 && (value - stats.sum).abs() <= 0.01 * value.abs()) {
            return true;
        }
        filled += usize::from(!value.is_nan());
        let is_extreme = value == stats.min || value == stats.max;
        central += usize::from(is_extreme || matches_rounded(value, stats.mean(), 0.0));
    }
    2 * central > filled
}

/// The evidence from one non-empty cell, relative to the recent values of its column.
struct CellEvidence {
    /// The evidence in bits for each of `Statistic::ALL`. `None` if the cell does not match it.
    match_bits: [Option<f64>; Statistic::ALL.len()],
    continues_progression: bool,
    has_extra_precision: bool,
    is_out_of_range: bool,
}

impl CellEvidence {
    fn new(
        values: &[f64],
        stats: &RunningStats,
        group: &RowGroup,
        row: usize,
        is_marked: bool,
    ) -> Self {
        let value = values[row];
        let recent = group.iter_recent_rows().map(|row| values[row]);
        let recent: Vec<f64> = recent.filter(|value| !value.is_nan()).collect();
        let resolutions = recent.iter().map(|&value| compute_resolution(value, 1e6));
        let (column_resolution, cell_resolution) =
            (resolutions.fold(1e6, f64::min), compute_resolution(value, 1e6));
        let deviation = match stats.count < 2.0 {
            true => value.abs(),
            false => stats.variance(1.0).sqrt(),
        };
        let deviation = deviation.max(column_resolution.min(cell_resolution) / 2.0);
        let is_out_of_range = value < stats.min || value > stats.max;
        let distance = match is_out_of_range {
            true => 2.0 * ((value - stats.mean()).abs() / deviation).log2(),
            false => 0.0,
        };
        let distance = distance.clamp(0.0, MAX_DISTANCE_BITS) * (stats.count / 4.0).min(1.0);
        let ties = recent.iter().filter(|&&other| other == value).count();
        let max_bits = match ties {
            // A constant column, such as a logger's setting, gives no evidence.
            _ if !is_marked && value == stats.min && value == stats.max => 0.0,
            0 | 1 => MAX_DIGIT_BITS,
            _ => (recent.len() as f64 / ties as f64).log2(),
        };
        let median = match !is_out_of_range && (is_marked || group.row_count <= MAX_MEDIAN_ROWS) {
            true => group.compute_median(values),
            false => f64::NAN,
        };
        let is_outlier = stats.count >= MIN_LARGE_GROUP_ROWS && value > 2.0 * stats.max;
        let bits = |statistic: Statistic| {
            let exact = statistic.compute(stats, median);
            // The aggregate may have been computed from unrounded values.
            let tolerance = match statistic {
                Statistic::Sum if is_marked || is_outlier => {
                    column_resolution.min(1.0) * stats.count.sqrt() / 2.0
                }
                Statistic::Mean if is_marked => {
                    column_resolution.min(1.0) / stats.count.sqrt() / 2.0
                }
                _ => 0.0,
            };
            let resolution =
                column_resolution.min(cell_resolution).max(2.0 * (value - exact).abs());
            let digits = (2.5 * deviation / resolution).log2().clamp(0.0, max_bits);
            matches_rounded(value, exact, tolerance.min(0.01 * value.abs()))
                .then_some(digits + distance)
        };
        let is_same = |a: f64, b: f64| (a - b).abs() <= 1e-9 * a.abs();
        Self {
            match_bits: Statistic::ALL.map(bits),
            continues_progression: matches!(recent[..], [last, previous, ..] if last != previous
                && (is_same(value - last, last - previous) || is_same(value / last, last / previous))),
            has_extra_precision: recent.len() >= 4 && cell_resolution < column_resolution / 2.0,
            is_out_of_range,
        }
    }
}

/// Returns the bits of a match in `second` that a match in `first` implies: −½ log₂(1 − r²).
/// The result falls to 0 if `row` lies far from the columns' regression line.
fn compute_redundant_bits(
    first: &[f64],
    second: &[f64],
    group: &RowGroup,
    row: usize,
) -> Option<f64> {
    let pairs = group.iter_recent_rows().map(|row| (first[row], second[row]));
    let (xs, ys): (Vec<f64>, Vec<f64>) = pairs.filter(|(x, y)| !(x + y).is_nan()).unzip();
    let moments = Moments::new(&xs, &ys).filter(|_| xs.len() >= 3)?;
    let residual =
        moments.least_squares_line().map_or(0.0, |line| second[row] - line.evaluate(first[row]));
    let unexplained = moments.min_mse.max(residual * residual / 4.0) / moments.variance_y;
    Some(match unexplained < 1.0 {
        true => -0.5 * unexplained.max(1e-12).log2(),
        false => 0.0,
    })
}

/// Returns the evidence, in bits, from the difference in shape between `row` and `group`.
fn score_shape_mismatch(table: &SearchInput, group: &RowGroup, row: usize) -> f64 {
    let get_shape = |row| table.grid.shape(table.rows.to_grid_row(row));
    let row_shape = get_shape(row);
    let (mut always_filled, mut ever_text) = (u64::MAX, 0);
    for shape in group.iter_recent_rows().take(8).map(get_shape) {
        (always_filled, ever_text) = (always_filled & shape.filled(), ever_text | shape.texts);
    }
    let (empty, label_column) = (always_filled & !row_shape.filled(), table.text_columns.first());
    let key = column_bit(always_filled.trailing_zeros() as usize)
        | label_column.map_or(0, |&column| column_bit(column));
    match empty {
        // One or two rows do not show which columns are always filled.
        _ if group.row_count < 3 && label_column.is_none() && row_shape.texts == 0 => 0.0,
        _ if empty & key != 0 || row_shape.texts & always_filled & !ever_text & key != 0 => {
            SHAPE_MISMATCH_BITS
        }
        0 if row_shape.texts & !ever_text == 0 => 0.0,
        _ => EMPTY_CELL_BITS,
    }
}

fn is_separated_row(table: &SearchInput, row: usize) -> bool {
    let (grid, rows) = (table.grid, table.rows);
    let is_last = row + 1 == rows.count() || grid.is_after_blank_row(rows.to_grid_row(row + 1));
    is_last && grid.is_after_blank_row(rows.to_grid_row(row))
}

/// Returns the best-matching statistic of `row`. `is_first` means that it starts its run.
pub(crate) fn find_best_match(
    table: &SearchInput,
    labels: &LabelScorer,
    group: &RowGroup,
    row: usize,
    is_first: bool,
) -> Option<StatisticMatch> {
    let exact = find_exact_match(table, labels, group, row, is_first);
    if exact.is_some_and(|exact| exact.evidence_bits >= STALE_AGGREGATE_BITS) {
        return exact;
    }
    let stale = detect_stale_aggregate(table, labels, group, row).map(|aggregate| StatisticMatch {
        statistic: match aggregate {
            StaleAggregate::Sum => Statistic::Sum,
            StaleAggregate::Mean => Statistic::Mean,
        },
        evidence_bits: STALE_AGGREGATE_BITS,
        is_sum_or_mean: true,
        has_keyword: true,
    });
    stale.or(exact)
}

fn find_exact_match(
    table: &SearchInput,
    labels: &LabelScorer,
    group: &RowGroup,
    row: usize,
    is_first: bool,
) -> Option<StatisticMatch> {
    let label_bits = labels.score_label(row, group, is_first);
    let separation_bits = if is_separated_row(table, row) { SEPARATED_ROW_BITS } else { 0.0 };
    let layout_bits = label_bits + score_shape_mismatch(table, group, row) + separation_bits;
    let columns = table.columns.iter().copied().zip(&group.stats);
    let filled = columns.filter(|(values, stats)| !values[row].is_nan() && stats.count > 0.0);
    let cells: Vec<_> = filled
        .map(|(values, stats)| {
            let evidence =
                CellEvidence::new(values, stats, group, row, layout_bits >= SHAPE_MISMATCH_BITS);
            (values, evidence)
        })
        .collect();
    let has_keyword = label_bits == labels::KEYWORD_BITS;
    let matching_cells =
        |index: usize| cells.iter().filter(move |cell| cell.1.match_bits[index].is_some());
    let scored = (0..Statistic::ALL.len())
        .filter(|&index| matching_cells(index).next().is_some())
        .map(|index| (index, score_statistic(&cells, index, (group, row), has_keyword)));
    let (index, mut bits) = scored.rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let statistic = Statistic::ALL[index];
    let is_copy_of = |other| cells.iter().all(|(values, _)| values[other] == values[row]);
    if group.iter_recent_rows().any(is_copy_of) {
        bits = bits.min(MAX_DUPLICATE_BITS);
    }
    let is_unmarked = is_first && layout_bits == 0.0 && table.text_columns.is_empty();
    let filled = table.columns.iter().filter(|values| !values[row].is_nan());
    let unmatched_bits = (filled.count() - cells.len()) as f64 * NO_MATCH_BITS;
    let is_small_sample = group.row_count < 4 || cells.len() == 1;
    let sample_bits = if is_small_sample && layout_bits <= 0.0 { SMALL_SAMPLE_BITS } else { 0.0 };
    let bits = bits
        + layout_bits
        + unmatched_bits
        + sample_bits
        + if is_unmarked { UNMARKED_ROW_BITS } else { 0.0 };
    let is_sum_or_mean = matches!(statistic, Statistic::Sum | Statistic::Mean)
        && matching_cells(index).count() == cells.len();
    // A row of sums or means may have ratio columns. Other statistics must match in every column.
    let min_matches = match statistic {
        Statistic::Sum | Statistic::Mean => cells.len().div_ceil(3),
        _ => cells.len(),
    };
    let is_mostly_chance = matching_cells(index).count() < min_matches && layout_bits <= 0.0;
    ((bits > 0.0 || is_sum_or_mean) && !is_mostly_chance).then_some(StatisticMatch {
        statistic,
        evidence_bits: bits,
        is_sum_or_mean,
        has_keyword,
    })
}

/// Returns the evidence, in bits, that `cells` contain `Statistic::ALL[index]`.
fn score_statistic(
    cells: &[(&[f64], CellEvidence)],
    index: usize,
    (group, row): (&RowGroup, usize),
    has_keyword: bool,
) -> f64 {
    let statistic = Statistic::ALL[index];
    let (mut total, mut previous_match) = (-statistic.prior_penalty_bits(), None);
    let matches = cells.iter().filter(|cell| cell.1.match_bits[index].is_some());
    let are_totals = statistic == Statistic::Sum && matches.count() >= 3;
    for (values, evidence) in cells {
        let other = evidence.match_bits.iter().flatten().copied().reduce(f64::max);
        total += match (evidence.match_bits[index], other) {
            (Some(_), _) if evidence.continues_progression && !has_keyword => 0.0,
            (Some(bits), _) => match previous_match.replace(*values) {
                None => bits,
                Some(previous) => compute_redundant_bits(previous, values, group, row)
                    .map_or(bits * 0.7, |redundant| (bits - redundant).max(0.0)),
            },
            (None, Some(other)) => other / 2.0 + OTHER_STATISTIC_BITS / 2.0,
            (None, None) if are_totals && !evidence.is_out_of_range => RATE_COLUMN_BITS,
            (None, None) => NO_MATCH_BITS,
        };
    }
    let any = |predicate: fn(&CellEvidence) -> bool| {
        cells.iter().any(|(_, evidence)| predicate(evidence))
    };
    if !has_keyword && any(|evidence| evidence.continues_progression) {
        total += PROGRESSION_BITS;
    }
    if any(|evidence| evidence.has_extra_precision) {
        total += EXTRA_PRECISION_BITS;
    }
    // A labelled sum that matches in every column gets at least 1 bit, even with round numbers.
    let matches_all = cells.iter().all(|(_, evidence)| evidence.match_bits[index].is_some());
    match has_keyword && matches_all && statistic == Statistic::Sum {
        true => total.max(1.0),
        false => total,
    }
}
