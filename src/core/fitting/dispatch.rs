//! Selects the solver for a problem.

use super::linear::{fit_closed_form, fit_linear};
use super::nonlinear::fit_nonlinear;
use super::problem::{FitError, FitProblem, Method};
use super::result::BestFit;

/// Dispatches on `problem.select_method()`. Calling this links all three solvers.
pub fn compute_best_fit(problem: &FitProblem) -> Result<BestFit, FitError> {
    match problem.select_method() {
        Method::ClosedForm => fit_closed_form(problem),
        Method::Linear => fit_linear(problem),
        Method::Search => fit_nonlinear(problem),
    }
}
