//! Computes a curve's errors and scores on observations.

use mse_deferred::deferred;

use super::curve::Curve;
use super::linearising_transform::estimate_rounding_error;
use super::model::Model;
use crate::core::data::{Observations, ResponseScale, sample_stratified_indices};
use crate::core::formula::{BLOCK_ROWS, Formula, Output};
use crate::core::measures::{ErrorSums, Scores, evaluate_line_simd};
use crate::core::numeric::is_in_log_domain;

/// Sample size for estimating the magnitude of a formula's terms.
const TOLERANCE_SAMPLE_SIZE: usize = 64;
/// Trial parameter values. In trial t, parameter i takes the entry at (t + i) mod 8.
const TRIAL_VALUES: [f64; 8] = [0.7, 1.3, 1e6, 0.4, -1e6, -0.9, 1e-6, -2.1];

/// One point's error calculation, on the model's response scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointError {
    pub actual: f64,
    pub predicted: f64,
    pub error: f64,
    pub squared_error: f64,
}

impl PointError {
    /// An error within `tolerance` is set to zero. See `Curve::compute_rounding_tolerance`.
    fn new(actual: f64, predicted: f64, tolerance: f64) -> Self {
        let is_exact = (actual - predicted).abs() <= tolerance;
        let predicted = if is_exact { actual } else { predicted };
        let error = actual - predicted;
        Self { actual, predicted, error, squared_error: error * error }
    }
}

/// Indices of the points where a parameter-free term is zero or undefined, as in a/x or a ln x,
/// and the formula is not finite for any of the `TRIAL_VALUES`.
#[deferred]
fn find_undefined_points(formula: &Formula, x: &[f64]) -> Vec<usize> {
    let terms = formula.find_parameter_free_terms();
    let mut evaluator = formula.evaluator(&terms, x.len());
    evaluator.set_parameters(&[], 0.0);
    let mut candidates = Vec::new();
    for (block, x) in x.chunks(BLOCK_ROWS).enumerate() {
        evaluator.run(&[x], x.len());
        let mut is_candidate = [false; BLOCK_ROWS];
        for term in 0..terms.len() {
            for (is_candidate, value) in is_candidate.iter_mut().zip(evaluator.output_values(term))
            {
                *is_candidate |= !value.is_normal();
            }
        }
        let rows = (0..x.len()).filter(|&row| is_candidate[row]);
        candidates.extend(rows.map(|row| block * BLOCK_ROWS + row));
    }
    for trial in 0..TRIAL_VALUES.len() {
        let values = TRIAL_VALUES.iter().cycle().skip(trial);
        let values: Vec<f64> = values.take(formula.parameters().len()).copied().collect();
        let candidate_x: Vec<f64> = candidates.iter().map(|&index| x[index]).collect();
        let mut results =
            formula.evaluate(&[Output::Value], &values, 0.0, &candidate_x).remove(0).into_iter();
        candidates.retain(|_| !results.next().is_some_and(f64::is_finite));
    }
    candidates
}

impl Model {
    /// Indices of the points outside the model's domain for all parameter values.
    pub fn find_invalid_points(&self, observations: &Observations) -> Vec<usize> {
        let (x, y) = (&observations.x.values, &observations.y.values);
        match self.linearising_transform() {
            Some(transform) if transform.extents(observations).is_some() => Vec::new(),
            Some(transform) => {
                let logs_y = transform.response_scale == ResponseScale::LnY;
                let lacks_log = |&index: &usize| {
                    (transform.is_log_x && !is_in_log_domain(x[index]))
                        || (logs_y && !is_in_log_domain(y[index]))
                };
                (0..x.len()).filter(lacks_log).collect()
            }
            None if matches!(self, Self::Custom(_)) => find_undefined_points(&self.formula(), x),
            None => self.definition().x_domain.map_or_else(Vec::new, |domain| {
                (0..x.len()).filter(|&index| !(domain.contains)(x[index])).collect()
            }),
        }
    }

    /// The error message for `find_invalid_points`. `rows` is the output of `format_row_list`.
    #[deferred]
    pub fn format_domain_error(&self, rows: &str) -> String {
        let Some(transform) = self.linearising_transform() else {
            let prefix = (self.definition().x_domain)
                .map_or("The formula is undefined for the x in", |domain| domain.error_prefix);
            return format!("{prefix} {rows}.");
        };
        let (required, invalid) = match (transform.is_log_x, transform.response_scale) {
            (true, ResponseScale::LnY) => ("x and y", "x or y"),
            (true, ResponseScale::Y) => ("x", "x"),
            (false, _) => ("y", "y"),
        };
        let name = self.name().to_ascii_lowercase();
        format!(
            "The {name} model needs the logarithm of {required}, but {invalid} is zero or less in {rows}."
        )
    }
}

impl Curve {
    /// Scores on the model's response scale. `None` if there are no points, the curve is undefined
    /// at a point, or the squares overflow.
    pub fn compute_scores(&self, observations: &Observations) -> Option<Scores> {
        self.compute_scores_on_scale(self.model.response_scale(), observations)
    }

    /// Scores on the y scale for a model of ln y. `None` for any other model.
    pub fn compute_back_transformed_scores(&self, observations: &Observations) -> Option<Scores> {
        match self.model.response_scale() {
            ResponseScale::Y => None,
            ResponseScale::LnY => self.compute_scores_on_scale(ResponseScale::Y, observations),
        }
    }

    /// Scores on `scale`, which must be y or the model's response scale.
    pub(crate) fn compute_scores_on_scale(
        &self,
        scale: ResponseScale,
        observations: &Observations,
    ) -> Option<Scores> {
        let (actual, weights) = (observations.responses(scale), observations.weights(scale));
        let mut sums = ErrorSums::default();
        let mut tolerance_scale = 1.0;
        match self.model.linearising_transform().zip(self.line()) {
            Some((transform, line)) => {
                transform.extents(observations)?;
                let u = transform.u_values(observations);
                if scale == transform.response_scale {
                    sums.add(u, actual, weights, |u| evaluate_line_simd(line, u));
                } else {
                    sums.add(u, actual, weights, |u| evaluate_line_simd(line, u).exp());
                    tolerance_scale = observations.y.extent?.high;
                }
            }
            None => {
                let formula = self.model.formula();
                let mut evaluator = formula.evaluator(&[Output::Value], actual.len());
                evaluator.set_parameters(&self.values, self.origin);
                for (block, x) in observations.x.values.chunks(BLOCK_ROWS).enumerate() {
                    let rows = block * BLOCK_ROWS..block * BLOCK_ROWS + x.len();
                    evaluator.run(&[x], x.len());
                    let weights = weights.map(|weights| &weights[rows.clone()]);
                    sums.add(evaluator.output_values(0), &actual[rows], weights, |value| value);
                }
            }
        }
        let scores = sums.to_scores()?;
        // The cheap upper bound avoids computing the tolerance unless the fit is nearly perfect.
        let max_tolerance = estimate_rounding_error(
            f64::INFINITY,
            observations.extent(self.model.response_scale())?,
        );
        let is_perfect = scores.rmse() <= tolerance_scale * max_tolerance
            && scores.rmse() <= tolerance_scale * self.compute_rounding_tolerance(observations);
        Some(if is_perfect { scores.with_zero_errors() } else { scores })
    }

    /// The largest error, on the response scale, attributable to floating-point rounding.
    pub fn compute_rounding_tolerance(&self, observations: &Observations) -> f64 {
        if let Some((transform, line)) = self.model.linearising_transform().zip(self.line()) {
            return transform.compute_rounding_tolerance(observations, line.slope);
        }
        let Some(y) = observations.y.extent else {
            return 0.0;
        };
        let rows = sample_stratified_indices(observations.len(), TOLERANCE_SAMPLE_SIZE);
        let x: Vec<f64> = rows.map(|row| observations.x.values[row]).collect();
        let derivative_outputs = (0..self.values.len()).map(Output::ParameterDerivative);
        let outputs: Vec<Output> = derivative_outputs.chain([Output::XDerivative]).collect();
        let derivatives = self.evaluate(&outputs, &x);
        // Rounding x or a parameter changes the prediction by ε · |value · derivative|.
        let magnitude_at = |row: usize| -> f64 {
            let inputs = self.values.iter().chain([&x[row]]);
            let terms = inputs
                .zip(&derivatives)
                .map(|(value, derivatives)| (value * derivatives[row]).abs());
            terms.filter(|term| term.is_finite()).sum()
        };
        let largest = (0..x.len()).map(magnitude_at).fold(0.0, f64::max);
        estimate_rounding_error(y.max_magnitude() + largest, y)
    }

    /// `tolerance` comes from `compute_rounding_tolerance`, and is the same for all points.
    pub fn compute_point_error(&self, x: f64, y: f64, tolerance: f64) -> PointError {
        PointError::new(
            self.model.response_scale().transform_y(y),
            self.evaluate_response(x),
            tolerance,
        )
    }

    /// Each point's error calculation. Not finite where the curve is undefined.
    pub fn iter_point_errors(
        &self,
        observations: &Observations,
    ) -> impl Iterator<Item = PointError> {
        let (tolerance, actual) = (
            self.compute_rounding_tolerance(observations),
            observations.responses(self.model.response_scale()),
        );
        let predicted = self.evaluate_responses(&observations.x.values).into_iter();
        predicted
            .zip(actual.iter())
            .map(move |(predicted, &actual)| PointError::new(actual, predicted, tolerance))
    }

    pub fn compute_errors(&self, observations: &Observations) -> Vec<f64> {
        self.iter_point_errors(observations).map(|point| point.error).collect()
    }
}
