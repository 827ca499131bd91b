//! Residuals in order of x, and the statistics that tell the search whether they are noise.

use super::binning::WeightedPoint;
use crate::core::fitting::objective::Objective;
use crate::core::formula::Output;

/// Returns `points` with each y replaced by its residual from the curve with `values`.
pub(crate) fn compute_residuals(
    objective: &Objective,
    points: &[WeightedPoint],
    values: &[f64],
) -> Vec<WeightedPoint> {
    let x: Vec<f64> = points.iter().map(|point| point.x).collect();
    let curve =
        objective.formula.evaluate(&[Output::Value], values, objective.origin, &x).remove(0);
    let pairs = points.iter().zip(curve);
    pairs.map(|(point, value)| WeightedPoint { y: point.y - value, ..*point }).collect()
}

/// Returns Σwr² / n.
pub(crate) fn compute_mean_square(residuals: &[WeightedPoint]) -> f64 {
    let squares = residuals.iter().map(|point| point.weight * point.y * point.y);
    squares.sum::<f64>() / residuals.len() as f64
}

/// Estimates the variance of a point of unit weight from the differences between neighbours.
pub(crate) fn estimate_noise_variance(points: &[WeightedPoint]) -> f64 {
    let squares = points.windows(2).map(|pair| {
        (pair[1].y - pair[0].y).powi(2) / (pair[0].weight.recip() + pair[1].weight.recip())
    });
    squares.sum::<f64>() / (points.len() - 1) as f64
}

/// Whether the autocorrelation at lag 1 or 2 is more than two standard errors from zero. Lag 1
/// alone would miss an oscillation with four points per cycle.
pub(crate) fn is_autocorrelated(residuals: &[WeightedPoint]) -> bool {
    let standardise = |point: &WeightedPoint| point.y * point.weight.sqrt();
    let standard_error = compute_mean_square(residuals) * (residuals.len() as f64).sqrt();
    [1, 2].into_iter().any(|lag| {
        let products =
            residuals.windows(lag + 1).map(|run| standardise(&run[0]) * standardise(&run[lag]));
        products.sum::<f64>().abs() > 2.0 * standard_error
    })
}
