//! Multistart global minimisation, which needs no initial values:
//!
//! ```text
//! θ̂ = argmin Σ wᵢ (yᵢ − f(xᵢ; θ))²
//! ```
//!
//! The multistart runs on reduced data, and its best local minima are refined on all points. This
//! is a heuristic: it can miss the global minimum.

use super::binning::{MAX_UNBINNED_POINTS, select_central_quarter};
use super::canonical_form::canonicalise_parameters;
use super::initial_values::InitialValueSampler;
use super::local_solver::{Precision, refine_gauss_newton, run_levenberg_marquardt};
use super::multistart::DUPLICATE_TOLERANCE;
use super::reduced_search::{MAX_FULL_SEARCH_POINTS, search_reduced_data};
use super::variable_projection::{Candidate, VariableProjection, sort_by_residual_norm};
use crate::core::fitting::linearisation::{Linearisation, LinearisationBuilder};
use crate::core::fitting::objective::Objective;

/// Relative tolerances from the best norm for keeping a candidate: on binned data, then all points.
const SELECTION_TOLERANCES: [f64; 2] = [0.2, 0.025];
/// Subsample size for extending a frequency estimate from the central points to the full range.
const FREQUENCY_SAMPLE_SIZE: usize = 2_000;

/// Returns the best local minima on reduced data. Those reached from `starts` come first, so that
/// ties preserve the user's assignment of interchangeable parameters.
fn find_candidate_minima(objective: &Objective, starts: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let (reduced, minima) = search_reduced_data(objective);
    let (mut projection, sampler) =
        (VariableProjection::new(&reduced), InitialValueSampler::new(&reduced));
    let mut candidates: Vec<Candidate> =
        starts.iter().filter_map(|start| projection.evaluate_candidate(start.clone())).collect();
    candidates.extend(minima);
    let (mut unaliased, mut aliased) = (Vec::new(), Vec::new());
    for start in candidates {
        let end = run_levenberg_marquardt(&mut projection, start, Precision::Full);
        let reference = starts.first().map(Vec::as_slice);
        let end = canonicalise_parameters(&mut projection, &sampler, end, reference);
        match sampler.is_aliased(&end.values) {
            true => aliased.push(end),
            false => unaliased.push(end),
        }
    }
    let minima = [unaliased, aliased].concat();
    let is_large = objective.observations.len() > MAX_UNBINNED_POINTS;
    let is_selected = |&index: &usize| {
        let is_within =
            |tolerance, other| projection.is_within_tolerance(&minima[index], tolerance, other);
        let is_duplicate = |other| {
            is_within(DUPLICATE_TOLERANCE, other)
                && projection.is_within_tolerance(other, DUPLICATE_TOLERANCE, &minima[index])
        };
        minima.iter().all(|other| is_within(SELECTION_TOLERANCES[0], other))
            && !(is_large && minima[..index].iter().any(is_duplicate))
    };
    (0..minima.len()).filter(is_selected).map(|index| minima[index].values.clone()).collect()
}

/// Binning averages out a sinusoid of more than about 100 cycles. Searches the central quarter of
/// the points recursively, then refines the result on the full range.
fn search_high_frequency(objective: &Objective) -> Option<Vec<f64>> {
    if objective.observations.len() <= MAX_FULL_SEARCH_POINTS || !objective.is_periodic() {
        return None;
    }
    let middle = objective.with_observations(select_central_quarter(&objective.observations)?);
    let starts =
        find_candidate_minima(&middle, &[]).into_iter().chain(search_high_frequency(&middle));
    let mut best = starts.collect::<Vec<_>>();
    for subset in [&middle, objective] {
        let sample = subset.with_observations(subset.observations.subsample(FREQUENCY_SAMPLE_SIZE));
        let mut projection = VariableProjection::new(&sample);
        let mut minima = Vec::new();
        for start in best {
            let start = projection.evaluate_candidate(start);
            minima.extend(
                start.map(|start| {
                    run_levenberg_marquardt(&mut projection, start, Precision::Coarse)
                }),
            );
        }
        sort_by_residual_norm(&mut minima);
        let (sampler, minimum) = (InitialValueSampler::new(&sample), minima.into_iter().next()?);
        best = vec![canonicalise_parameters(&mut projection, &sampler, minimum, None).values];
    }
    best.pop()
}

/// Refines `start` to a local minimum on all points.
pub(crate) fn refine_minimum(
    lineariser: &mut LinearisationBuilder,
    start: Linearisation,
) -> Linearisation {
    let refined = refine_gauss_newton(lineariser, start);
    if refined.has_converged() {
        return refined;
    }
    let mut projection = VariableProjection::new(lineariser.objective);
    let start = projection.evaluate_candidate(refined.values.clone());
    let end = start.map(|start| run_levenberg_marquardt(&mut projection, start, Precision::Full));
    match end.and_then(|end| lineariser.linearise(&end.values)) {
        Some(end) if !refined.is_better_than(&end) => refine_gauss_newton(lineariser, end),
        _ => refined,
    }
}

/// Whether `candidate` is better than `incumbent`, or ties with it and alone has converged.
pub(crate) fn should_replace(candidate: &Linearisation, incumbent: &Linearisation) -> bool {
    candidate.is_better_than(incumbent)
        || (!incumbent.is_better_than(candidate)
            && candidate.has_converged()
            && !incumbent.has_converged())
}

/// Returns the lowest minimum found. `None` if no candidate has finite residuals at all points.
pub(crate) fn find_global_minimum(
    objective: &Objective,
    starts: &[Vec<f64>],
) -> Option<Linearisation> {
    let mut lineariser = LinearisationBuilder::new(objective);
    let candidates = find_candidate_minima(objective, starts)
        .into_iter()
        .chain(search_high_frequency(objective));
    let linearisations: Vec<Linearisation> =
        candidates.filter_map(|values| lineariser.linearise(&values)).collect();
    let min_norm = linearisations
        .iter()
        .map(|candidate| candidate.residual_norm)
        .fold(f64::INFINITY, f64::min);
    let is_selected = |candidate: &Linearisation| {
        candidate.residual_norm
            <= (1.0 + SELECTION_TOLERANCES[1]) * min_norm + candidate.rounding_error
    };
    let minima = linearisations
        .into_iter()
        .filter(is_selected)
        .map(|candidate| refine_minimum(&mut lineariser, candidate));
    minima.reduce(
        |best, candidate| {
            if should_replace(&candidate, &best) { candidate } else { best }
        },
    )
}
