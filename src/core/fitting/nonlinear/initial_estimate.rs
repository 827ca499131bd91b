//! An initial estimate, displayed while the global search runs. Linearisable models use the
//! closed form. Others use random search and then cyclic coordinate search on binned data:
//!
//! ```text
//! αⱼ ← argmin of ‖r(α)‖ over the search grid of αⱼ,  for each nonlinear parameter j in turn
//! ```

use fastrand::Rng;

use super::binning::{MAX_UNBINNED_POINTS, bin_points, sample_sorted_points};
use super::canonical_form::canonicalise_parameters;
use super::grid_scan::scan_parameter;
use super::initial_values::{InitialValueSampler, RANDOM_SEED};
use super::variable_projection::VariableProjection;
use crate::core::fitting::linear::fit_closed_form;
use crate::core::fitting::objective::Objective;
use crate::core::fitting::problem::FitProblem;
use crate::core::models::Curve;

/// The estimate is computed on the main thread, so it reads only this many points.
const SAMPLE_SIZE: usize = 4_096;
const STARTS_PER_PARAMETER: usize = 50;
/// Maximum total number of coordinate scans.
const MAX_SCANS: usize = 4;

fn run_coarse_search(problem: &FitProblem) -> Option<Curve> {
    problem.validate_points().ok()?;
    let mut objective = Objective::from_problem(problem);
    if objective.observations.len() > MAX_UNBINNED_POINTS {
        let sample = objective.observations.subsample(SAMPLE_SIZE);
        objective.observations = bin_points(&sample_sorted_points(&sample), &[]);
    }
    let (mut projection, sampler) =
        (VariableProjection::new(&objective), InitialValueSampler::new(&objective));
    let mut rng = Rng::with_seed(RANDOM_SEED);
    let count = STARTS_PER_PARAMETER * objective.nonlinear.len().min(MAX_SCANS);
    let starts = (0..count.max(1)).map(|_| sampler.sample_values(&mut rng)).collect();
    let mut best = projection.select_best_starts(starts, 1).pop()?;
    // A second cycle helps correlated parameters, but frequency scans are too slow to repeat.
    let mut schedule = objective.nonlinear.clone();
    let is_repeated = |&parameter: &usize| {
        objective.nonlinear.len() > 1
            && sampler.classify_periodic_role(parameter, &best.values).is_none()
    };
    schedule.extend(objective.nonlinear.iter().copied().filter(is_repeated));
    for parameter in schedule.into_iter().take(MAX_SCANS) {
        let grid = sampler.build_search_grid(parameter, &best.values);
        let minima = scan_parameter(&mut projection, &sampler, &best.values, parameter, &grid, 2);
        let minimum = minima.into_iter().next();
        best = minimum.filter(|minimum| minimum.residual_norm < best.residual_norm).unwrap_or(best);
    }
    let mut values = canonicalise_parameters(&mut projection, &sampler, best, None).values;
    problem.model.canonicalise_values(&mut values, &problem.fixed_values);
    Some(Curve { model: problem.model.clone(), values, origin: objective.origin })
}

/// Returns an approximate fit with the problem's origin and fixed values. Takes at most a few
/// passes over the points, and does not link the Levenberg–Marquardt crate.
pub fn compute_initial_estimate(problem: &FitProblem) -> Curve {
    let estimate = match problem.model.linearising_transform() {
        Some(transform) => {
            let closed_form = FitProblem { minimises_y_errors: false, ..problem.clone() };
            let fallback_line = || Some(transform.compute_moments(&problem.observations)?.optimum);
            let best = fit_closed_form(&closed_form).ok().map(|fit| fit.curve);
            best.or_else(|| Some(Curve::from_line(problem.model.clone(), fallback_line()?)))
        }
        None => run_coarse_search(problem),
    };
    estimate.and_then(|estimate| problem.apply_constraints(&estimate)).unwrap_or_else(|| {
        let parameters = 0..problem.model.parameter_count();
        Curve {
            model: problem.model.clone(),
            values: parameters.map(|index| problem.fixed_value(index).unwrap_or(1.0)).collect(),
            origin: problem.effective_origin(),
        }
    })
}
