//! Lack-of-fit tests on the weighted residuals r, sorted by x: an F test for k added polynomial
//! terms, and a self-normalised test of lag-1 autocorrelation.
//!
//! ```text
//! F = ((RSS₀ − RSS₁) / k) / (RSS₁ / (n − p − k)),   k = 1, 2, 3
//! z = Σ rᵢ₋₁rᵢ / √Σ(rᵢ₋₁rᵢ)²
//! ```

use crate::core::data::Observations;
use crate::core::fitting::qr::RFactor;
use crate::core::fitting::{BestFit, ParameterStatus};
use crate::core::formula::Output;
use crate::core::numeric::{compute_f_test_p_value, compute_norm, sort_by_f64_key};

/// Larger datasets are subsampled; this size detects any effect above `MIN_EFFECT_SIZE`.
const MAX_SAMPLE_SIZE: usize = 10_000;
/// The false-positive rate of each test.
const SIGNIFICANCE_LEVEL: f64 = 0.001;
/// The one-sided standard normal critical value at `SIGNIFICANCE_LEVEL`.
const CRITICAL_Z: f64 = 3.1;
/// The minimum explained fraction of the sum of squares, or autocorrelation, that is reported.
const MIN_EFFECT_SIZE: f64 = 0.25;
/// Maximum number of polynomial terms added to the model.
const MAX_EXTRA_TERMS: usize = 3;

/// Whether adding powers of x to the Jacobian `columns` significantly reduces `residuals`.
fn has_polynomial_trend(
    x: &[f64],
    sqrt_weights: &[f64],
    mut columns: Vec<Vec<f64>>,
    residuals: &[f64],
) -> bool {
    let (low, high) = (x[0], x[x.len() - 1]);
    let model_columns = columns.len();
    let mut power = sqrt_weights.to_vec();
    for _ in 0..model_columns + MAX_EXTRA_TERMS {
        columns.push(power.clone());
        for (power, x) in power.iter_mut().zip(x) {
            *power *= (x - low - (high - x)) / (high - low);
        }
    }
    let augmented: Vec<&[f64]> = columns.iter().map(Vec::as_slice).chain([residuals]).collect();
    let full_factor = RFactor::from_columns(&augmented);
    let (independent, factor) =
        full_factor.select_independent_columns((0..columns.len()).collect(), &[columns.len()]);
    let rank = independent.partition_point(|&column| column < model_columns);
    let residual_norm = |terms: usize| compute_norm(&factor.last_column()[rank + terms..]);
    (1..=MAX_EXTRA_TERMS.min(independent.len() - rank)).any(|terms| {
        let rss_ratio = (residual_norm(terms) / residual_norm(0)).powi(2);
        let degrees = x.len().saturating_sub(rank + terms);
        rss_ratio <= 1.0 - MIN_EFFECT_SIZE
            && compute_f_test_p_value(rss_ratio, terms, degrees) < SIGNIFICANCE_LEVEL
    })
}

/// Whether `residuals` have significant positive lag-1 autocorrelation along `x`.
fn has_autocorrelation(x: &[f64], residuals: &[f64]) -> bool {
    let norm = compute_norm(residuals);
    // Skip pairs with equal x, whose order is arbitrary.
    let pairs = (1..x.len()).filter(|&row| x[row - 1] < x[row]);
    let products: Vec<f64> =
        pairs.map(|row| residuals[row - 1] / norm * (residuals[row] / norm)).collect();
    let sum: f64 = products.iter().sum();
    let correlation = sum * x.len() as f64 / products.len() as f64;
    // Normalising by the products' norm makes the test robust to heteroscedasticity.
    correlation >= MIN_EFFECT_SIZE && sum > CRITICAL_Z * compute_norm(&products)
}

/// Returns the weighted Jacobian's free columns, the weighted residuals, and √w of each point.
pub(super) fn compute_weighted_jacobian(
    fit: &BestFit,
    sample: &Observations,
) -> (Vec<Vec<f64>>, Vec<f64>, Vec<f64>) {
    let x = &sample.x.values;
    let free = (0..fit.statuses.len())
        .filter(|&parameter| fit.statuses[parameter] != ParameterStatus::Fixed);
    let outputs: Vec<Output> =
        free.map(Output::ParameterDerivative).chain([Output::Value]).collect();
    let mut columns = fit.curve.evaluate(&outputs, x);
    let mut residuals = columns.pop().unwrap_or_default();
    let sqrt_weights = match sample.weights(fit.response_scale) {
        Some(weights) => weights.iter().map(|weight| weight.sqrt()).collect(),
        None => vec![1.0; x.len()],
    };
    for (row, actual) in sample.responses(fit.response_scale).iter().enumerate() {
        let (value, derivative) = fit.to_response_scale(residuals[row]);
        residuals[row] = sqrt_weights[row] * (actual - value);
        columns.iter_mut().for_each(|column| column[row] *= sqrt_weights[row] * derivative);
    }
    (columns, residuals, sqrt_weights)
}

/// Whether either test detects lack of fit (about 0.3% false positives). False if not converged.
pub fn has_residual_pattern(fit: &BestFit, observations: &Observations) -> bool {
    let sample = observations.subsample(MAX_SAMPLE_SIZE);
    let has_x_range = sample.x.extent.is_some_and(|x| x.width() > 0.0);
    if !has_x_range || !fit.has_converged || fit.scores.mse == 0.0 {
        return false;
    }
    let mut rows: Vec<usize> = (0..sample.len()).collect();
    sort_by_f64_key(&mut rows, |&row| sample.x.values[row]);
    let sample = sample.select_rows(&rows);
    let x = &sample.x.values;

    let (columns, residuals, sqrt_weights) = compute_weighted_jacobian(fit, &sample);
    has_polynomial_trend(x, &sqrt_weights, columns, &residuals)
        || has_autocorrelation(x, &residuals)
}
