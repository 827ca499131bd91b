//! Nonlinear least squares by multistart variable projection. Slow enough to need a worker.
//!
//! ```text
//! θ̂ = argmin Σ wᵢ (yᵢ − f(xᵢ; θ))²
//! ```
//!
//! A model of ln y that is fitted on the y scale is reparameterised as f = a·e^(bu), with
//! a = e^intercept, b = slope and u = x or ln x.

use super::global_search::{find_global_minimum, refine_minimum, should_replace};
use crate::core::data::Series;
use crate::core::fitting::linear::fit_closed_form;
use crate::core::fitting::linearisation::{Linearisation, LinearisationBuilder};
use crate::core::fitting::objective::Objective;
use crate::core::fitting::problem::{FitError, FitProblem, Method};
use crate::core::fitting::result::{BestFit, ParameterStatus};
use crate::core::fitting::solver_result::SolverResult;
use crate::core::formula::Formula;
use crate::core::measures::{Scores, compare_scores};
use crate::core::models::{Curve, INTERCEPT, LinearisingTransform, SLOPE};
use crate::core::numeric::Line;

/// The mapping between an objective's parameters and the model's.
#[derive(Clone, Copy)]
pub(super) enum Parameterisation {
    Identity,
    /// a·e^(bu), for fitting a model of ln y on the y scale, with b at index `SLOPE` and a at
    /// index `INTERCEPT`. The origin is a value of u.
    Exponentiated,
}

impl Parameterisation {
    pub(super) fn to_objective_values(
        self,
        objective: &Objective,
        curve: &Curve,
    ) -> Option<Vec<f64>> {
        match self {
            Self::Identity => Some(curve.with_origin(objective.origin)?.values),
            Self::Exponentiated => {
                let line = curve.line()?.with_origin(objective.origin);
                Some(vec![line.slope, line.intercept.exp()])
            }
        }
    }

    /// Converts `solution` from the objective's parameters to the model's.
    pub(super) fn convert_result(
        self,
        problem: &FitProblem,
        mut solution: SolverResult,
    ) -> SolverResult {
        if let Self::Exponentiated = self {
            let factor = solution.curve.values[INTERCEPT];
            let line = Line {
                slope: solution.curve.values[SLOPE],
                intercept: problem.fixed_value(INTERCEPT).unwrap_or(factor.ln()),
                origin: solution.curve.origin,
            };
            solution.curve = Curve::from_line(problem.model.clone(), line);
            let origin_offset = solution.curve.origin - line.origin;
            for column in &mut solution.inverse_r_columns {
                column[INTERCEPT] = column[INTERCEPT] / factor + column[SLOPE] * origin_offset;
            }
            if origin_offset != 0.0 && solution.statuses[SLOPE] == ParameterStatus::Undetermined {
                solution.statuses[INTERCEPT] = ParameterStatus::Undetermined;
            }
        }
        solution
    }
}

/// Builds one objective per end of the u range: which origin avoids overflow depends on b's sign.
pub(super) fn build_exponentiated_objectives(
    problem: &FitProblem,
    transform: LinearisingTransform,
) -> Option<Vec<Objective>> {
    let formula = Formula::parse_with_order("a e^(b x)", &["b", "a"]).ok()?;
    let fixed_values =
        vec![problem.fixed_value(SLOPE), problem.fixed_value(INTERCEPT).map(f64::exp)];
    let mut observations = problem.observations.clone();
    observations.x = Series::new(transform.u_values(&problem.observations).clone());
    let u = observations.x.extent?;
    let origins = match fixed_values[INTERCEPT] {
        Some(_) => vec![problem.effective_origin()],
        None => vec![u.low, u.high],
    };
    let build_objective = |origin| {
        Objective::new(formula.clone(), origin, observations.clone(), fixed_values.clone())
    };
    Some(origins.into_iter().map(build_objective).collect())
}

/// Re-expresses `minimum` in the conventional parameter values of the problem's model.
fn canonicalise_minimum(
    problem: &FitProblem,
    objective: &Objective,
    minimum: Linearisation,
) -> Linearisation {
    let mut values = minimum.values.clone();
    let is_changed = problem.model.canonicalise_values(&mut values, &problem.fixed_values);
    let canonical = is_changed.then(|| LinearisationBuilder::new(objective).linearise(&values));
    canonical.flatten().unwrap_or(minimum)
}

/// Solves a `Method::Search` problem.
pub fn fit_nonlinear(problem: &FitProblem) -> Result<BestFit, FitError> {
    if problem.select_method() != Method::Search {
        return Err(FitError::WrongMethod);
    }
    problem.validate_points()?;
    let mut starts: Vec<Curve> =
        problem.starts.iter().filter_map(|start| problem.apply_constraints(start)).collect();
    for start in &mut starts {
        problem.model.canonicalise_values(&mut start.values, &problem.fixed_values);
    }
    let (parameterisation, objectives) = match problem.model.linearising_transform() {
        None => (Parameterisation::Identity, vec![Objective::from_problem(problem)]),
        Some(transform) => {
            let for_ln_y = FitProblem { minimises_y_errors: false, ..problem.clone() };
            starts.push(fit_closed_form(&for_ln_y)?.curve);
            (
                Parameterisation::Exponentiated,
                build_exponentiated_objectives(problem, transform).ok_or(FitError::Undefined)?,
            )
        }
    };
    let minima = objectives.iter().filter_map(|objective| {
        let starts: Vec<_> = starts
            .iter()
            .filter_map(|start| parameterisation.to_objective_values(objective, start))
            .collect();
        let minimum = find_global_minimum(objective, &starts)?;
        Some((objective, canonicalise_minimum(problem, objective, minimum)))
    });
    let lowest =
        minima.reduce(
            |best, candidate| {
                if should_replace(&candidate.1, &best.1) { candidate } else { best }
            },
        );
    let objective = lowest.as_ref().map_or(&objectives[0], |(objective, _)| objective);
    let to_best_fit = |minimum: &Linearisation| {
        let solution = SolverResult::new(problem, objective, minimum);
        parameterisation.convert_result(problem, solution).into_best_fit(problem)
    };
    let mut best =
        lowest.as_ref().ok_or(FitError::Undefined).and_then(|(_, minimum)| to_best_fit(minimum));

    // Binning and rounding can make the result worse than a start, so compare it with each start.
    for start in starts {
        let Some(scores) =
            start.compute_scores_on_scale(problem.response_scale(), &problem.observations)
        else {
            continue;
        };
        if best.as_ref().is_ok_and(|best| best.scores.loss() <= scores.loss()) {
            continue;
        }
        let mut lineariser = LinearisationBuilder::new(objective);
        let minimum = parameterisation
            .to_objective_values(objective, &start)
            .and_then(|values| lineariser.linearise(&values));
        let refined =
            minimum.and_then(|minimum| to_best_fit(&refine_minimum(&mut lineariser, minimum)).ok());
        best = Ok(match refined {
            Some(fit) if fit.scores.loss() <= scores.loss() => fit,
            refined => build_fit_from_start(problem, start, scores, refined),
        });
    }
    best
}

/// Builds the result for an unimproved start `curve`. Reuses the covariance of `refined` on a tie.
fn build_fit_from_start(
    problem: &FitProblem,
    curve: Curve,
    scores: Scores,
    refined: Option<BestFit>,
) -> BestFit {
    let tied = refined.filter(|fit| compare_scores(fit.scores.loss(), scores.loss()).is_eq());
    if let Some(fit) = tied.and_then(|fit| fit.with_origin(curve.origin)) {
        return BestFit { curve, scores, ..fit };
    }
    let status = |parameter| {
        problem.fixed_value(parameter).map_or(ParameterStatus::Fitted, |_| ParameterStatus::Fixed)
    };
    BestFit {
        statuses: (0..curve.values.len()).map(status).collect(),
        curve,
        response_scale: problem.response_scale(),
        scores,
        degrees_of_freedom: scores.count.saturating_sub(problem.free_parameters().len()),
        has_converged: false,
        covariance: None,
        pooled_scores: None,
    }
}
