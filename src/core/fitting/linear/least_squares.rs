//! Linear least squares by QR factorisation, for a formula f = f₀ + Jθ that is linear in its free
//! parameters θ. One step of iterative refinement follows.
//!
//! ```text
//! √W·J = Q₁R,   Rθ̂ = Q₁ᵀ√W (y − f₀)
//! ```

use mse_deferred::deferred;

use crate::core::fitting::linearisation::LinearisationBuilder;
use crate::core::fitting::objective::Objective;
use crate::core::fitting::problem::{FitError, FitProblem, Method};
use crate::core::fitting::result::BestFit;
use crate::core::fitting::solver_result::SolverResult;

/// Solves a `Method::Linear` problem in three passes over the points.
#[deferred]
pub fn fit_linear(problem: &FitProblem) -> Result<BestFit, FitError> {
    if problem.select_method() != Method::Linear {
        return Err(FitError::WrongMethod);
    }
    problem.validate_points()?;
    let objective = Objective::from_problem(problem);
    let mut lineariser = LinearisationBuilder::new(&objective);
    let at_zero =
        lineariser.linearise(&objective.fill_free_values(0.0)).ok_or(FitError::Undefined)?;
    let solved = at_zero.apply_step(&at_zero.compute_step(), 1.0);
    let mut linearisation = lineariser.linearise(&solved).ok_or(FitError::Undefined)?;
    // Iterative refinement: a second step corrects the rounding error of the first.
    linearisation.values = linearisation.apply_step(&linearisation.compute_step(), 1.0);
    let solution = SolverResult {
        has_converged: true,
        ..SolverResult::new(problem, &objective, &linearisation)
    };
    solution.into_best_fit(problem)
}
