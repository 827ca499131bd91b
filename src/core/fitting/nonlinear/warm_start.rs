//! A local refit from the solution of a similar problem, which usually takes a few passes.

use super::global_search::refine_minimum;
use super::local_solver::run_gauss_newton;
use crate::core::fitting::linearisation::{Linearisation, LinearisationBuilder};
use crate::core::fitting::objective::Objective;

/// Stopping threshold on ‖Q₁ᵀr‖ / ‖r‖. It corresponds to about 10⁻⁵ √n standard errors.
const REFIT_TOLERANCE: f64 = 1e-5;
const MAX_REFIT_STEPS: usize = 30;

/// Returns the linearisation whose Gauss–Newton step ends at the minimum nearest to `start`.
/// `None` if the solver does not converge.
pub(crate) fn refit_from_start(objective: &Objective, start: &[f64]) -> Option<Linearisation> {
    let mut lineariser = LinearisationBuilder::new(objective);
    let initial = lineariser.linearise(start)?;
    if objective.nonlinear.is_empty() {
        return Some(initial);
    }
    let is_at_minimum = |end: &Linearisation| {
        end.projected_residual_norm() <= REFIT_TOLERANCE * end.residual_norm + end.rounding_error
    };
    let end = run_gauss_newton(&mut lineariser, initial, REFIT_TOLERANCE, MAX_REFIT_STEPS);
    if is_at_minimum(&end) {
        return Some(end);
    }
    Some(refine_minimum(&mut lineariser, end)).filter(is_at_minimum)
}
