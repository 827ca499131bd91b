//! Per-row loss functions, and the measures that need a separate pass over the rows. For e = y − ŷ:
//!
//! ```text
//! MAPE = mean|e/y|    RMSLE = √mean(ln²((1 + y) / (1 + ŷ)))    bias = mean(e)
//! median|e| (by selection)    max|e|
//! ```

use crate::core::numeric::{compute_ln, f64x4, find_min_max, splat, sum_terms};

#[inline(always)]
pub(crate) fn compute_squared_error(actual: f64x4, predicted: f64x4) -> f64x4 {
    (actual - predicted) * (actual - predicted)
}

#[inline(always)]
pub(crate) fn compute_absolute_error(actual: f64x4, predicted: f64x4) -> f64x4 {
    (actual - predicted).abs()
}

/// Not finite where the actual value is zero.
#[inline(always)]
pub(crate) fn compute_relative_error(actual: f64x4, predicted: f64x4) -> f64x4 {
    ((actual - predicted) / actual).abs()
}

/// (ln(1 + actual) − ln(1 + predicted))², for values above −1.
#[inline(always)]
pub(crate) fn compute_squared_log_error(actual: f64x4, predicted: f64x4) -> f64x4 {
    let one = splat(1.0);
    let excess = (actual - predicted) / (one + predicted);
    // Use the Taylor series of ln(1 + excess) near 0, where the ratio loses precision.
    let series = excess * (one - excess * (splat(0.5) - excess / splat(3.0)));
    let is_small = excess.abs().simd_lt(splat(1e-4));
    let log = is_small.select(series, compute_ln((one + actual) / (one + predicted)));
    log * log
}

#[inline(always)]
fn compute_mean_loss(
    [actual, predicted]: [&[f64]; 2],
    term: impl Fn(f64x4, f64x4) -> f64x4,
) -> Option<f64> {
    let [sum] = sum_terms(actual, predicted, |actual, predicted| [term(actual, predicted)]);
    Some(sum / actual.len() as f64).filter(|mean| mean.is_finite())
}

pub(crate) fn compute_mape(rows: [&[f64]; 2]) -> Option<f64> {
    compute_mean_loss(rows, compute_relative_error)
}

pub(crate) fn compute_rmsle(rows: [&[f64]; 2]) -> Option<f64> {
    let has_logs = |values: &&[f64]| find_min_max(values).is_some_and(|(low, _)| low > -1.0);
    rows.iter().all(has_logs).then_some(())?;
    compute_mean_loss(rows, compute_squared_log_error).map(f64::sqrt)
}

/// Exactly zero when the errors cancel to within the rounding of the values.
pub(crate) fn compute_bias([actual, predicted]: [&[f64]; 2]) -> Option<f64> {
    let [error_sum, magnitude_sum] =
        sum_terms(actual, predicted, |actual, predicted| [actual - predicted, actual.abs()]);
    let is_rounding = error_sum.abs() <= 8.0 * f64::EPSILON * magnitude_sum;
    (!actual.is_empty()).then(|| match is_rounding {
        true => 0.0,
        false => error_sum / actual.len() as f64,
    })
}

/// Absolute errors as bit patterns, which sort like non-negative floats, for order statistics.
pub struct AbsoluteErrors(Vec<u64>);

impl AbsoluteErrors {
    pub fn new([actual, predicted]: [&[f64]; 2]) -> Self {
        let errors = actual.iter().zip(predicted).map(|(a, p)| a - p);
        Self(errors.map(|error| error.abs().to_bits()).collect())
    }

    /// Returns the absolute error of zero-based `rank` in ascending order.
    pub(crate) fn select_rank(&mut self, rank: usize) -> f64 {
        f64::from_bits(*self.0.select_nth_unstable(rank).1)
    }
}

pub(crate) fn compute_median_error(rows: [&[f64]; 2]) -> Option<f64> {
    let (mut errors, count) = (AbsoluteErrors::new(rows), rows[0].len());
    let middle = count.checked_sub(1)? / 2;
    let lower = errors.select_rank(middle);
    let upper = errors.0[middle + 1..].iter().min().filter(|_| count % 2 == 0);
    Some(upper.map_or(lower, |&upper| lower.midpoint(f64::from_bits(upper))))
}

pub(crate) fn compute_max_error(rows: [&[f64]; 2]) -> Option<f64> {
    let errors = rows[0].iter().zip(rows[1]).map(|(a, p)| a - p);
    let largest = errors.map(|error| error.abs().to_bits()).max();
    largest.map(f64::from_bits)
}
