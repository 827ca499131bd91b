//! Converts a solver's result to a `BestFit`, with the Gauss–Newton (asymptotic) covariance.
//! For the weighted Jacobian √W·J = Q₁R of rank p, and n points:
//!
//! ```text
//! Cov(θ̂) = σ² (JᵀWJ)⁻¹ = (σR⁻¹)(σR⁻¹)ᵀ
//! σ² = 1 with stated uncertainties, otherwise Σr² / (n − p)
//! ```

use super::linearisation::Linearisation;
use super::objective::Objective;
use super::problem::{FitError, FitProblem};
use super::result::{BestFit, Covariance, ParameterStatus, estimate_sigma};
use crate::core::measures::Scores;
use crate::core::models::Curve;

/// Maximum relative increase in the sum of squares from shifting a curve to the problem's origin.
const ORIGIN_SHIFT_TOLERANCE: f64 = 1e-6;

/// The residual sum of all the groups of a joint fit.
#[derive(Clone, Copy)]
pub struct PooledVariance {
    pub sum_of_squares: f64,
    pub degrees_of_freedom: usize,
}

/// A solver's solution, in the model's parameterisation.
pub struct SolverResult {
    pub curve: Curve,
    pub statuses: Vec<ParameterStatus>,
    /// See `Linearisation::compute_inverse_r_columns`.
    pub inverse_r_columns: Vec<Vec<f64>>,
    pub has_converged: bool,
    /// The weighted sum of squared errors.
    pub sum_of_squares: f64,
    /// `None` estimates the variance from this curve's residuals alone.
    pub pooled_variance: Option<PooledVariance>,
}

impl SolverResult {
    pub fn new(problem: &FitProblem, objective: &Objective, linearisation: &Linearisation) -> Self {
        Self {
            curve: Curve {
                model: problem.model.clone(),
                values: linearisation.values.clone(),
                origin: objective.origin,
            },
            statuses: linearisation.classify_parameters(),
            inverse_r_columns: linearisation.compute_inverse_r_columns(),
            has_converged: linearisation.has_converged(),
            sum_of_squares: linearisation.residual_norm * linearisation.residual_norm,
            pooled_variance: None,
        }
    }

    pub(crate) fn into_best_fit(self, problem: &FitProblem) -> Result<BestFit, FitError> {
        let score = |curve: &Curve| {
            curve.compute_scores_on_scale(problem.response_scale(), &problem.observations)
        };
        let is_within_tolerance = |scores: &Scores| {
            let sum = scores.chi_squared.unwrap_or(scores.sum_of_squares);
            sum <= (1.0 + ORIGIN_SHIFT_TOLERANCE) * self.sum_of_squares
        };
        let target_origin = problem.effective_origin();
        let shifted_scores = self.curve.with_origin(target_origin).and_then(|curve| score(&curve));
        let (origin, scores) = match shifted_scores {
            Some(scores) if target_origin == self.curve.origin || is_within_tolerance(&scores) => {
                (target_origin, scores)
            }
            _ => (self.curve.origin, score(&self.curve).ok_or(FitError::Undefined)?),
        };
        let PooledVariance { sum_of_squares, degrees_of_freedom } =
            self.pooled_variance.unwrap_or(PooledVariance {
                // The solver's sum of squares has no rounding error from the origin shift.
                sum_of_squares: if scores.mse == 0.0 { 0.0 } else { self.sum_of_squares },
                degrees_of_freedom: scores.count.saturating_sub(self.inverse_r_columns.len()),
            });
        let sigma = estimate_sigma(Scores { sum_of_squares, ..scores }, degrees_of_freedom)
            .filter(|_| self.has_converged);
        let covariance = sigma.map(|sigma| {
            let mut factor_columns = self.inverse_r_columns;
            factor_columns.iter_mut().flatten().for_each(|entry| *entry *= sigma);
            Covariance { factor_columns }
        });
        let fit = BestFit {
            curve: self.curve,
            response_scale: problem.response_scale(),
            scores,
            statuses: self.statuses,
            degrees_of_freedom,
            has_converged: self.has_converged,
            covariance,
            pooled_scores: None,
        };
        fit.with_origin(origin).ok_or(FitError::Undefined)
    }
}
