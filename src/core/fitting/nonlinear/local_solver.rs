//! Local minimisation of ‖r(θ)‖², for the weighted residuals r and the weighted Jacobian J:
//!
//! ```text
//! Levenberg–Marquardt:  (JᵀJ + λDᵀD) δ = Jᵀr
//! Gauss–Newton:         Rδ = Q₁ᵀr,  where J = Q₁R
//! ```
//!
//! Levenberg–Marquardt varies the nonlinear parameters of the variable projection problem, and
//! Gauss–Newton then refines all free parameters. See Moré (1978), "The Levenberg–Marquardt
//! algorithm: implementation and theory".

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

use super::variable_projection::{Candidate, VariableProjection};
use crate::core::fitting::linearisation::{Linearisation, Lineariser};

/// The residual reported where the curve is undefined, so that the solver shortens its step.
pub(super) const PENALTY_RESIDUAL: f64 = 1e150;
/// The Jacobian is not computed for a step that raises the residual norm by more than this factor.
const REJECTION_RATIO: f64 = 1.01;
/// Above this point count, refinement uses a looser tolerance and fewer steps.
const LARGE_PROBLEM_POINTS: usize = 20_000;
/// Stopping threshold on ‖Q₁ᵀr‖ / ‖r‖ for large problems. At 10⁶ points it corresponds to 10⁻⁴
/// standard errors.
const LARGE_PROBLEM_TOLERANCE: f64 = 1e-7;
/// Approximate limit on point evaluations per parameter in a `Precision::Full` run.
const EVALUATION_BUDGET: usize = 5_000_000;

#[derive(Clone, Copy)]
pub enum Precision {
    /// Sufficient to rank local minima.
    Coarse,
    Full,
}

/// The problem passed to the solver: only the nonlinear parameters, with the n rows of [J r]
/// replaced by their R factor, which has the same Gram matrix.
struct ProjectedProblem<'a, 'b> {
    projection: &'a mut VariableProjection<'b>,
    values: Vec<f64>,
    /// See `VariableProjection::project_jacobian_and_residual`. `None` for a step that the solver
    /// will reject, because the curve is undefined or the residual norm rose.
    columns: Option<Vec<Vec<f64>>>,
    /// The residual norm at `values`, and the lowest so far.
    residual_norm: f64,
    min_residual_norm: f64,
    /// Divisor of the residuals and the Jacobian, which keeps the residual norm near 1.
    residual_scale: f64,
}

impl ProjectedProblem<'_, '_> {
    fn update(&mut self) {
        let candidate = self.projection.evaluate_candidate(self.values.clone());
        self.residual_norm = candidate.as_ref().map_or(f64::INFINITY, |end| end.residual_norm);
        self.columns = candidate
            .filter(|candidate| candidate.residual_norm <= REJECTION_RATIO * self.min_residual_norm)
            .and_then(|candidate| self.projection.project_jacobian_and_residual(&candidate));
        if self.columns.is_some() {
            self.min_residual_norm = self.min_residual_norm.min(self.residual_norm);
        } else if self.residual_norm <= REJECTION_RATIO * self.min_residual_norm {
            self.residual_norm = f64::INFINITY;
        }
    }

    fn nonlinear_count(&self) -> usize {
        self.projection.objective.nonlinear.len()
    }
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for ProjectedProblem<'_, '_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, values: &DVector<f64>) {
        for (&parameter, value) in self.projection.objective.nonlinear.iter().zip(values) {
            self.values[parameter] = *value;
        }
        self.update();
    }

    fn params(&self) -> DVector<f64> {
        let nonlinear = &self.projection.objective.nonlinear;
        DVector::from_fn(self.nonlinear_count(), |index, _| self.values[nonlinear[index]])
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some(DVector::from_fn(self.nonlinear_count() + 1, |row, _| match &self.columns {
            Some(columns) => -columns[self.nonlinear_count()][row] / self.residual_scale,
            None if row == 0 => (self.residual_norm / self.residual_scale).min(PENALTY_RESIDUAL),
            None => 0.0,
        }))
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let columns = self.columns.as_ref()?;
        let entry = |row: usize, column: usize| columns[column][row] / self.residual_scale;
        Some(DMatrix::from_fn(self.nonlinear_count() + 1, self.nonlinear_count(), entry))
    }
}

/// The maximum number of evaluations per parameter in a `Precision::Full` run.
pub(super) fn compute_evaluation_limit(point_count: usize) -> usize {
    (EVALUATION_BUDGET / point_count).clamp(5, 200)
}

/// Levenberg–Marquardt on the nonlinear parameters. The result is never worse than the start.
pub(crate) fn run_levenberg_marquardt(
    projection: &mut VariableProjection,
    start: Candidate,
    precision: Precision,
) -> Candidate {
    let point_count = projection.objective.observations.len();
    let (tolerance, evaluation_limit) = match precision {
        Precision::Coarse => (1e-5, 10),
        Precision::Full => (1e-15, compute_evaluation_limit(point_count)),
    };
    let solver = LevenbergMarquardt::new()
        .with_ftol(tolerance)
        .with_xtol(1e-15)
        .with_gtol(0.0)
        // A first step much larger than the parameters often ends where the gradient vanishes.
        .with_stepbound(1.0)
        .with_patience(evaluation_limit);
    let mut problem = ProjectedProblem {
        columns: projection.project_jacobian_and_residual(&start),
        values: start.values.clone(),
        residual_norm: start.residual_norm,
        min_residual_norm: start.residual_norm,
        residual_scale: start.residual_norm,
        projection,
    };
    if start.residual_norm == 0.0 {
        return start;
    }
    problem = solver.minimize(problem).0;
    let end = problem.projection.evaluate_candidate(problem.values);
    end.filter(|end| end.residual_norm <= start.residual_norm).unwrap_or(start)
}

/// Takes Gauss–Newton steps on all free parameters while they improve the solution.
/// Near the minimum, changes in ‖r‖² are below its rounding error, which limits
/// `run_levenberg_marquardt` to half precision. Progress is therefore measured by ‖Q₁ᵀr‖.
pub(crate) fn refine_gauss_newton(
    lineariser: &mut dyn Lineariser,
    start: Linearisation,
) -> Linearisation {
    let (tolerance, max_steps) = match lineariser.point_count() > LARGE_PROBLEM_POINTS {
        true => (LARGE_PROBLEM_TOLERANCE, 8),
        false => (f64::EPSILON, 40),
    };
    run_gauss_newton(lineariser, start, tolerance, max_steps)
}

/// Like `refine_gauss_newton`, but stops once ‖Q₁ᵀr‖ ≤ `tolerance` · ‖r‖, or after `max_steps`.
pub(crate) fn run_gauss_newton(
    lineariser: &mut dyn Lineariser,
    mut current: Linearisation,
    tolerance: f64,
    max_steps: usize,
) -> Linearisation {
    for _ in 0..max_steps {
        if current.projected_residual_norm() <= tolerance * current.residual_norm {
            break;
        }
        let step = current.compute_step();
        let mut next = lineariser.linearise(&current.apply_step(&step, 1.0));
        // Secant line search: with large residuals, rescale the step to zero the derivative.
        let slope_ratio = next.as_ref().map_or(0.0, |next| {
            next.compute_descent_rate(&step, current.projected_residual_norm())
        });
        if slope_ratio.abs() > 0.1
            && slope_ratio < 1.0
            && current.projected_residual_norm() > current.rounding_error
        {
            next = lineariser.linearise(&current.apply_step(&step, (1.0 - slope_ratio).recip()));
        }
        let is_improvement = |next: &Linearisation| {
            next.is_better_than(&current)
                || (!current.is_better_than(next)
                    && next.projected_residual_norm() < current.projected_residual_norm())
        };
        match next.filter(is_improvement) {
            Some(next) => current = next,
            None => break,
        }
    }
    current
}
