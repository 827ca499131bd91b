//! The difference between two models' scores on the same rows, with a paired Student's t interval:
//!
//! ```text
//! dᵢ = lossᵢ(other) − lossᵢ(leader),   95% interval = d̄ ± t(0.975, n − 1) · s_d / √n
//! ```
//!
//! Standard errors of medians are estimated from order statistics. See docs/maths.md.

use super::losses::AbsoluteErrors;
use crate::core::numeric::{Distribution, Interval, f64x4, splat, sum_terms_of_three};

/// Below this row count, a median has no distribution-free 95% confidence interval.
const MIN_ROWS_FOR_MEDIAN: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PairedDifference {
    /// In the measure's unit. Positive when the leader is better.
    pub estimate: f64,
    /// The 95% interval, assuming independent rows. `None` for too few rows or no interval method.
    pub interval: Option<Interval>,
}

impl PairedDifference {
    /// Whether the confidence interval excludes zero.
    pub fn is_significant(&self) -> bool {
        self.interval.is_some_and(|interval| !interval.contains(0.0))
    }
}

/// Two models' predictions of the same values.
pub struct PairedPredictions<'a> {
    pub actual: &'a [f64],
    /// The leading model's predictions, then the other model's.
    pub predicted: [&'a [f64]; 2],
    /// The measure's value for each model.
    pub values: [f64; 2],
    pub variance: f64,
}

fn build_interval(centre: f64, half_width: f64) -> Option<Interval> {
    (half_width.is_finite()).then(|| Interval::new(centre - half_width, centre + half_width))
}

impl PairedPredictions<'_> {
    /// Student's interval for the mean of `term(actual, leader, other)`, divided by `divisor`.
    #[inline(always)]
    fn compute_mean_interval(
        &self,
        divisor: f64,
        term: impl Fn(f64x4, f64x4, f64x4) -> f64x4,
    ) -> Option<Interval> {
        let (actual, [leader, other]) = (self.actual, self.predicted);
        let degrees = actual.len().checked_sub(1).filter(|&degrees| degrees > 0)?;
        // Shift by the first term to avoid cancellation when the terms are nearly equal.
        let first = term(splat(actual[0]), splat(leader[0]), splat(other[0]));
        let [sum, squares] = sum_terms_of_three(actual, leader, other, |actual, leader, other| {
            let offset = term(actual, leader, other) - first;
            [offset, offset * offset]
        });
        let count = actual.len() as f64;
        let variance = ((squares - sum * sum / count) / degrees as f64).abs();
        let half_width = Distribution::StudentsT(degrees).compute_critical_value_95()
            * (variance / count).sqrt();
        build_interval((first.as_array()[0] + sum / count) / divisor, half_width / divisor)
    }

    /// The interval for the difference in mean `loss`, divided by `divisor`.
    #[inline(always)]
    pub(crate) fn compute_loss_interval(
        &self,
        divisor: f64,
        loss: impl Fn(f64x4, f64x4) -> f64x4,
    ) -> Option<Interval> {
        self.compute_mean_interval(divisor, |actual, leader, other| {
            loss(actual, other) - loss(actual, leader)
        })
    }

    /// √a + √b, the divisor in √b − √a = (b − a) / (√b + √a). It preserves significance.
    pub(crate) fn sum_of_roots(&self) -> f64 {
        (self.values[0] + self.values[1]).max(f64::MIN_POSITIVE)
    }

    /// The interval for the difference in |bias|, using the less favourable sign for the leader.
    pub(crate) fn compute_bias_interval(&self) -> Option<Interval> {
        let bias_sign = splat(self.values[1].signum());
        let [first, second] = [1.0, -1.0].map(|sign| {
            self.compute_mean_interval(1.0, |actual, leader, other| {
                bias_sign * (actual - other) + splat(sign) * (actual - leader)
            })
        });
        let (first, second) = (first?, second?);
        Some(Interval::new(first.low.min(second.low), first.high.min(second.high)))
    }

    /// Estimates each median's standard error from the order statistics about √n ranks either side.
    /// Their correlation is estimated from the fraction of rows on the same side of both medians.
    pub(crate) fn compute_median_interval(&self) -> Option<Interval> {
        let count = Some(self.actual.len()).filter(|&count| count >= MIN_ROWS_FOR_MEDIAN)?;
        let n = count as f64;
        let rank = ((n / 2.0 - n.sqrt()).round() as usize).max(1);
        let z_score = (n + 1.0 - 2.0 * rank as f64) / n.sqrt();
        let [first, second] = self.predicted.map(|predicted| {
            let mut errors = AbsoluteErrors::new([self.actual, predicted]);
            (errors.select_rank(count - rank) - errors.select_rank(rank - 1)) / (2.0 * z_score)
        });
        let is_low = |model: usize, row: usize| {
            (self.actual[row] - self.predicted[model][row]).abs() <= self.values[model]
        };
        let concordant = (0..count).filter(|&row| is_low(0, row) == is_low(1, row));
        // Laplace smoothing prevents a correlation of ±1 in small samples.
        let correlation = 2.0 * (concordant.count() as f64 + 1.0) / (n + 2.0) - 1.0;
        let variance = first * first + second * second - 2.0 * correlation * first * second;
        let half_width =
            Distribution::StudentsT(count - 1).compute_critical_value_95() * variance.abs().sqrt();
        build_interval(self.values[1] - self.values[0], half_width)
    }
}
