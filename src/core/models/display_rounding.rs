//! Rounds parameters to the fewest significant digits that preserve the displayed scores.

use std::ops::RangeInclusive;

use mse_deferred::deferred;

use super::curve::Curve;
use super::linearising_transform::INTERCEPT;
use crate::core::data::Observations;
use crate::core::measures::Scores;
use crate::core::numeric::{
    compute_norm, get_decimal_exponent, round_to_digits, round_to_exponent,
};
use crate::core::text::format_score;

pub(super) const MIN_DIGITS: usize = 4;
/// Significant digits sufficient to round-trip any `f64`.
pub(super) const ROUND_TRIP_DIGITS: usize = 17;
/// Maximum relative difference between the rounded and exact curves' MSE.
const MSE_RELATIVE_TOLERANCE: f64 = 1e-6;
/// √`MSE_RELATIVE_TOLERANCE`: shifting a best fit by this fraction of its RMSE reaches that limit.
const RMSE_RELATIVE_TOLERANCE: f64 = 1e-3;
const PREFILTER_SAMPLE_SIZE: usize = 256;

fn is_display_equal(expected: Option<Scores>, actual: Option<Scores>) -> bool {
    let format_scores = |scores: Scores| [scores.mse, scores.loss()].map(format_score);
    expected.is_none() || expected.map(format_scores) == actual.map(format_scores)
}

impl Curve {
    /// Returns a predicate: whether another curve has the same displayed scores as this one.
    /// `known_scores` saves the pass over `observations` that would compute them.
    pub(super) fn create_score_matcher<'a>(
        &self,
        observations: &'a Observations,
        known_scores: Option<Scores>,
        test_set: Option<&'a Observations>,
    ) -> impl Fn(&Self) -> bool + use<'a> {
        let expected = known_scores.or_else(|| self.compute_scores(observations));
        let y_scores = self.compute_back_transformed_scores(observations);
        let test_scores = test_set.and_then(|test_set| self.compute_scores(test_set));
        let has_same_mse = move |actual: Option<Scores>| {
            let pair = expected.zip(actual);
            pair.is_none_or(|(expected, actual)| {
                (expected.mse - actual.mse).abs() <= MSE_RELATIVE_TOLERANCE * expected.mse
            })
        };
        move |other| {
            let actual = other.compute_scores(observations);
            // MAE is displayed only on the response scale; matching it for y would add many digits.
            let mae = |scores: Option<Scores>| scores.map(|scores| format_score(scores.mae));
            has_same_mse(actual)
                && (expected.is_none() || mae(expected) == mae(actual))
                && is_display_equal(expected, actual)
                && is_display_equal(
                    test_scores,
                    test_set.and_then(|test_set| other.compute_scores(test_set)),
                )
                && is_display_equal(y_scores, other.compute_back_transformed_scores(observations))
        }
    }

    /// Rounds to the fewest digits, at least `MIN_DIGITS`, that preserve the displayed scores on
    /// `observations` and `test_set`. Parameters flagged in `keep_exact` are not rounded.
    pub fn round_for_display(
        &self,
        observations: &Observations,
        known_scores: Option<Scores>,
        test_set: Option<&Observations>,
        keep_exact: &[bool],
    ) -> Self {
        let digits = MIN_DIGITS..=ROUND_TRIP_DIGITS;
        let shortest = self.find_shortest_rounding(
            self,
            observations,
            known_scores,
            test_set,
            keep_exact,
            digits,
        );
        shortest.unwrap_or_else(|| self.clone())
    }

    /// The shortest rounding of this curve with the same displayed scores as `exact`.
    pub(super) fn find_shortest_rounding(
        &self,
        exact: &Self,
        observations: &Observations,
        known_scores: Option<Scores>,
        test_set: Option<&Observations>,
        keep_exact: &[bool],
        digit_counts: RangeInclusive<usize>,
    ) -> Option<Self> {
        // A small sample rejects most candidates without a full pass.
        let sample = observations.subsample(PREFILTER_SAMPLE_SIZE);
        let predicted = exact.evaluate_responses(&sample.x.values);
        let distance = |other: &Self| {
            let mut differences = other.evaluate_responses(&sample.x.values);
            differences
                .iter_mut()
                .zip(&predicted)
                .for_each(|(difference, exact)| *difference -= exact);
            compute_norm(&differences) / (differences.len().max(1) as f64).sqrt()
        };
        let tolerance = exact.compute_rounding_tolerance(observations);
        let rmse = exact.compute_scores(&sample).map_or(f64::INFINITY, |scores| scores.rmse());
        let is_near =
            |other: &Self| distance(other) <= RMSE_RELATIVE_TOLERANCE * rmse + 4.0 * tolerance;
        let has_same_scores = exact.create_score_matcher(observations, known_scores, test_set);

        // Set values within rounding error of zero to zero, as in y = 0.1x + 5e-17.
        let is_free = |&parameter: &usize| keep_exact.get(parameter) != Some(&true);
        let free: Vec<usize> = (0..self.values.len()).filter(is_free).collect();
        let cleaned = free.iter().fold(self.clone(), |curve, &parameter| {
            let zeroed = curve.with_value(parameter, 0.0);
            let is_negligible = !sample.is_empty() && distance(&zeroed) <= 100.0 * tolerance;
            if is_negligible { zeroed } else { curve }
        });
        let sources = if cleaned == *self { vec![self] } else { vec![&cleaned, self] };
        let round_values = |source: &Self, digits| {
            let mut candidate = source.clone();
            for &parameter in &free {
                candidate.values[parameter] = round_to_digits(source.values[parameter], digits);
            }
            candidate
        };
        digit_counts
            .flat_map(|digits| sources.iter().map(move |source| round_values(source, digits)))
            .find(|candidate| {
                is_near(candidate)
                    && self.has_same_intercept(candidate)
                    && has_same_scores(candidate)
            })
    }

    /// Compares the intercepts at x = 0, where a distant origin amplifies rounding of the slope.
    fn has_same_intercept(&self, other: &Self) -> bool {
        let lines = self.line().zip(other.line()).filter(|_| self.origin != 0.0);
        lines.is_none_or(|(line, other)| {
            let (expected, actual) = (line.evaluate(0.0), other.evaluate(0.0));
            format_score(actual) == format_score(expected)
                || (actual - expected).abs() <= 1e-12 * other.intercept.abs()
        })
    }

    /// Like `with_origin`, but rounds a line's intercept to 15 digits to remove rounding error.
    #[deferred]
    pub fn with_origin_rounded(&self, origin: f64) -> Option<Self> {
        let mut shifted = self.with_origin(origin)?;
        if self.line().is_some() && origin != self.origin {
            let intercept = &mut shifted.values[INTERCEPT];
            let largest = self.values[INTERCEPT].abs().max(intercept.abs());
            *intercept = round_to_exponent(*intercept, get_decimal_exponent(largest) - 14);
        }
        Some(shifted)
    }
}
