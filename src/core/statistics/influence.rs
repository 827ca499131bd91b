//! Each point's influence on a least-squares fit. With weight w, residual r, gradient g = ∂f/∂θ,
//! p fitted parameters and s² = Σwr² / (n − p):
//!
//! ```text
//! leverage:         h = w gᵀ(JᵀWJ)⁻¹g
//! Cook's distance:  D = w r² / (p s²) · h / (1 − h)²
//! ```
//!
//! It is exact for a model that is linear in θ, and first-order otherwise. See Cook, "Detection of
//! Influential Observation in Linear Regression", Technometrics 19 (1977).

use std::fmt;

use crate::core::data::Observations;
use crate::core::fitting::BestFit;
use crate::core::formula::{BLOCK_ROWS, Output};

/// A leverage within this of 1 is 1, up to the rounding error of an ill-conditioned fit.
const LEVERAGE_TOLERANCE: f64 = 1e-8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointInfluence {
    /// The index of the point's group among those passed to `Influence::new`.
    pub group_index: usize,
    /// The index in that group's observations.
    pub point_index: usize,
    /// Infinite at leverage 1, where the other points can't determine the parameters.
    pub cooks_distance: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Influence {
    /// 4/n.
    pub threshold: f64,
    /// The number of points whose distance exceeds `threshold`.
    pub influential_count: usize,
    /// The most influential of those points, by descending distance.
    pub points: Vec<PointInfluence>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InfluenceError {
    NotConverged,
    NoFreeParameter,
    PerfectFit,
}

impl fmt::Display for InfluenceError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::NotConverged => {
                "There is no Cook’s distance, because the search has not converged."
            }
            Self::NoFreeParameter => "No parameter is fitted, so no point has any influence.",
            Self::PerfectFit => "There is no Cook’s distance, because the fit leaves no scatter.",
        })
    }
}

impl std::error::Error for InfluenceError {}

/// Calls `visit` with each point's index, weighted squared residual and weighted variance of its
/// fitted value, w gᵀ Cov(θ̂) g.
fn visit_points(
    fit: &BestFit,
    factor_columns: &[Vec<f64>],
    observations: &Observations,
    mut visit: impl FnMut(usize, f64, f64),
) {
    let derivative_outputs = (0..fit.statuses.len()).map(Output::ParameterDerivative);
    let outputs: Vec<Output> = [Output::Value].into_iter().chain(derivative_outputs).collect();
    let (formula, scale) = (fit.curve.model.formula(), fit.response_scale);
    let (responses, weights) = (observations.responses(scale), observations.weights(scale));
    let mut evaluator = formula.evaluator(&outputs, observations.len());
    evaluator.set_parameters(&fit.curve.values, fit.curve.origin);
    for (block, x) in observations.x.values.chunks(BLOCK_ROWS).enumerate() {
        evaluator.run(&[x], x.len());
        let mut variances = [0.0; BLOCK_ROWS];
        for column in factor_columns {
            let mut effects = [0.0; BLOCK_ROWS];
            for (parameter, entry) in column.iter().enumerate().filter(|entry| *entry.1 != 0.0) {
                let derivatives = evaluator.output_values(parameter + 1);
                effects.iter_mut().zip(derivatives).for_each(|(sum, term)| *sum += entry * term);
            }
            variances.iter_mut().zip(&effects).for_each(|(sum, effect)| *sum += effect * effect);
        }
        for (row, &value) in evaluator.output_values(0)[..x.len()].iter().enumerate() {
            let (index, (fitted, derivative)) =
                (block * BLOCK_ROWS + row, fit.to_response_scale(value));
            let (weight, residual) =
                (weights.map_or(1.0, |weights| weights[index]), responses[index] - fitted);
            let variance = derivative * derivative * variances[row];
            visit(index, weight * residual * residual, weight * variance);
        }
    }
}

impl Influence {
    /// `groups` are the parts of one fit: a single group, or all the groups that share parameters.
    /// It lists up to `max_count` points. Panics if `groups` is empty.
    pub fn new(
        groups: &[(&BestFit, &Observations)],
        max_count: usize,
    ) -> Result<Self, InfluenceError> {
        let first_fit = groups[0].0;
        let point_count: usize = groups.iter().map(|(_, observations)| observations.len()).sum();
        let get_sum = |fit: &BestFit| fit.scores.chi_squared.unwrap_or(fit.scores.sum_of_squares);
        let sum_of_squares: f64 = groups.iter().map(|(fit, _)| get_sum(fit)).sum();
        let variance = sum_of_squares / first_fit.degrees_of_freedom as f64;
        let rank = match point_count.saturating_sub(first_fit.degrees_of_freedom) {
            _ if !first_fit.has_converged => return Err(InfluenceError::NotConverged),
            0 => return Err(InfluenceError::NoFreeParameter),
            _ if !variance.is_normal() => return Err(InfluenceError::PerfectFit),
            rank => rank as f64,
        };
        // The covariance of a weighted fit is not scaled by the residual variance.
        let covariance_scale = if first_fit.is_weighted() { 1.0 } else { variance };
        let (threshold, mut influential_count) = (4.0 / point_count as f64, 0);
        let mut points: Vec<PointInfluence> = Vec::new();
        for (group_index, &(fit, observations)) in groups.iter().enumerate() {
            let covariance = fit.covariance.as_ref().ok_or(InfluenceError::NotConverged)?;
            let add_point = |point_index, square: f64, fitted_variance: f64| {
                let leverage = fitted_variance / covariance_scale;
                let cooks_distance = match 1.0 - leverage {
                    ..LEVERAGE_TOLERANCE => f64::INFINITY,
                    complement => square / (rank * variance) * leverage / (complement * complement),
                };
                if cooks_distance > threshold {
                    influential_count += 1;
                    let index =
                        points.partition_point(|other| other.cooks_distance >= cooks_distance);
                    points
                        .insert(index, PointInfluence { group_index, point_index, cooks_distance });
                    points.truncate(max_count);
                }
            };
            visit_points(fit, &covariance.factor_columns, observations, add_point);
        }
        Ok(Self { threshold, influential_count, points })
    }
}

/// The index of a point that the least-absolute-deviation line passes through whatever its y.
///
/// That holds if |xᵢ − c| > Σ|xⱼ − c| over the other points, for some c: turning any other line
/// about x = c towards the point then lowers the sum. This tests the mean of the other x as c.
pub fn find_dominant_x(x: &[f64]) -> Option<usize> {
    let sum: f64 = x.iter().sum();
    let mean = sum / x.len() as f64;
    let index =
        (0..x.len()).max_by(|&a, &b| (x[a] - mean).abs().total_cmp(&(x[b] - mean).abs()))?;
    let centre = (sum - x[index]) / (x.len() - 1) as f64;
    let total_distance: f64 = x.iter().map(|value| (value - centre).abs()).sum();
    ((x[index] - centre).abs() > (0.5 + 1e-9) * total_distance).then_some(index)
}
