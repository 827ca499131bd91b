//! Checks of the assumptions behind a fit's standard errors.

use crate::core::data::Observations;
use crate::core::fitting::BestFit;
use crate::core::formula::{Dimension, Output};
use crate::core::measures::compare_scores;
use crate::core::models::Curve;
use crate::core::numeric::{Interval, compute_chi_squared_cdf};

/// The false-positive rate of the χ² test, in each tail.
const TAIL_PROBABILITY: f64 = 0.005;
/// Ratios of scatter to stated uncertainty that are not reported, however significant.
const ACCEPTED_SCATTER_RATIOS: Interval = Interval::new(0.8, 1.25);
/// The linear approximation fails when a step changes the curve this many times more than it predicts.
const MAX_NONLINEARITY: f64 = 10.0;
const NONLINEARITY_SAMPLE_SIZE: usize = 512;

/// √(χ² / degrees of freedom), if χ² is far from its degrees of freedom. It converts a standard
/// error from the stated uncertainties to one from the scatter.
pub fn find_scatter_ratio(fit: &BestFit) -> Option<f64> {
    let degrees = fit.degrees_of_freedom;
    let chi_squared =
        fit.variance_scores().chi_squared.filter(|_| fit.has_converged && degrees > 0)?;
    let ratio = (chi_squared / degrees as f64).sqrt();
    let is_significant = || {
        let probability = compute_chi_squared_cdf(chi_squared, degrees);
        probability.min(1.0 - probability) < TAIL_PROBABILITY
    };
    (ratio.is_finite() && !ACCEPTED_SCATTER_RATIOS.contains(ratio) && is_significant())
        .then_some(ratio)
}

/// Whether the best constant, the weighted mean, has a lower loss than `fit`.
pub fn is_worse_than_mean(fit: &BestFit, observations: &Observations) -> bool {
    fit.compute_moments(observations).is_some_and(|moments| {
        let loss = fit.scores.chi_squared.unwrap_or(fit.scores.sum_of_squares);
        compare_scores(loss, moments.variance_y * moments.total_weight).is_gt()
    })
}

/// The parameters whose standard error is meaningless: it exceeds their magnitude, or for a
/// position the range of x, and the linear approximation fails within one standard error.
///
/// The step δ = C eⱼ / SEⱼ moves θⱼ by one standard error along the valley of the loss. The test
/// compares ‖f(θ ± δ) − f(θ)‖ with ‖Jδ‖, which are equal for a model that is linear in θ.
pub fn find_unconstrained_parameters(fit: &BestFit, observations: &Observations) -> Vec<usize> {
    let (curve, formula) = (&fit.curve, fit.curve.model.formula());
    let parameters: Vec<usize> = (0..curve.values.len()).collect();
    let is_linear = formula.select_linear_parameters(&parameters) == parameters;
    let Some(covariance) = fit.covariance.as_ref().filter(|_| !is_linear) else {
        return Vec::new();
    };
    let sample = observations.subsample(NONLINEARITY_SAMPLE_SIZE);
    let (x, x_width) = (&sample.x.values, sample.x.extent.map_or(0.0, Interval::width));
    let outputs: Vec<Output> =
        parameters.iter().copied().map(Output::ParameterDerivative).collect();
    let (jacobian, fitted) = (curve.evaluate(&outputs, x), curve.evaluate_responses(x));
    let weights = sample.weights(fit.response_scale);
    let sum_squares = |change: &dyn Fn(usize) -> f64| -> f64 {
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        (0..x.len()).map(|row| weight(row) * change(row).powi(2)).sum()
    };
    let is_nonlinear = |parameter: usize, signed_error: f64| {
        let step: Vec<f64> = (parameters.iter())
            .map(|&other| covariance.covariance(other, parameter) / signed_error)
            .collect();
        let values = curve.values.iter().zip(&step).map(|(value, step)| value + step).collect();
        let moved = Curve { values, ..curve.clone() }.evaluate_responses(x);
        let actual = sum_squares(&|row| moved[row] - fitted[row]);
        let predicted = sum_squares(&|row| {
            jacobian.iter().zip(&step).map(|(column, step)| column[row] * step).sum()
        });
        actual.is_nan() || actual > MAX_NONLINEARITY.powi(2) * predicted
    };
    let is_unconstrained = |&parameter: &usize| {
        let magnitude = curve.values[parameter].abs();
        let is_position = formula.dimensions()[parameter] == Some(Dimension { x: 1.0, y: 0.0 });
        let limit = if is_position { magnitude.min(x_width) } else { magnitude };
        fit.standard_error(parameter).is_some_and(|error| {
            error > limit && (is_nonlinear(parameter, error) || is_nonlinear(parameter, -error))
        })
    };
    parameters.iter().copied().filter(is_unconstrained).collect()
}
