//! Runs the multistart on binned data, at a finer resolution where binning would hide a feature.
//! The largest of n noise terms reduces the sum of squares by about 2σ² ln n, so a feature is one
//! that exceeds that.

use std::ops::Range;

use super::binning::{
    BIN_COUNT, MAX_UNBINNED_POINTS, WeightedPoint, bin_points, sample_sorted_points,
};
use super::components::ComponentModel;
use super::extrema::find_extrema;
use super::initial_values::InitialValueSampler;
use super::local_solver::{Precision, run_levenberg_marquardt};
use super::multistart::run_multistart;
use super::periodogram::find_spectral_peaks;
use super::residuals::{compute_mean_square, compute_residuals, estimate_noise_variance};
use super::variable_projection::{Candidate, VariableProjection};
use crate::core::fitting::objective::Objective;

/// An oscillation that binning hides is searched for on all points, up to this many.
pub(crate) const MAX_FULL_SEARCH_POINTS: usize = 2_500;
/// Binning attenuates an oscillation of more than this many cycles.
const MAX_BINNED_CYCLES: f64 = BIN_COUNT as f64 / 10.0;
/// Binning attenuates an extremum that is narrower than this many bins.
const MIN_BINS_PER_EXTREMUM: usize = 3;
/// A feature of the residuals causes a second search if it exceeds the noise by this multiple of σ².
const SIGNIFICANCE_MARGIN: f64 = 6.0;

/// Returns the reduction in the sum of squares above which a feature of `residuals` is significant.
fn compute_min_reduction(residuals: &[WeightedPoint]) -> f64 {
    (2.0 * (residuals.len() as f64).ln() + SIGNIFICANCE_MARGIN) * compute_mean_square(residuals)
}

/// Returns the index ranges of the extrema of `points` that binning would attenuate.
fn find_narrow_extrema(points: &[WeightedPoint], min_reduction: f64) -> Vec<Range<usize>> {
    let max_length = MIN_BINS_PER_EXTREMUM * points.len().div_ceil(BIN_COUNT);
    let extrema = find_extrema(points, max_length, min_reduction);
    extrema.into_iter().map(|extremum| extremum.indices).collect()
}

/// Returns whether the minimum near `values` leaves an oscillation that binning would attenuate.
fn has_hidden_oscillation(objective: &Objective, points: &[WeightedPoint], values: &[f64]) -> bool {
    // A binned fit underestimates the amplitude of an oscillation, so refine it on all points.
    let mut projection = VariableProjection::new(objective);
    let Some(start) = projection.evaluate_candidate(values.to_vec()) else {
        return true;
    };
    let values = run_levenberg_marquardt(&mut projection, start, Precision::Coarse).values;
    let residuals = compute_residuals(objective, points, &values);
    let min_reduction = compute_min_reduction(&residuals);
    let max_cycles = InitialValueSampler::new(objective).nyquist_cycles;
    objective.nonlinear.iter().any(|&parameter| {
        let peaks = find_spectral_peaks(objective, parameter, &values, &residuals, max_cycles);
        peaks.iter().any(|peak| peak.cycles > MAX_BINNED_CYCLES && peak.reduction > min_reduction)
    })
}

/// Returns the objective on the reduced data, and its best local minima.
pub(crate) fn search_reduced_data(objective: &Objective) -> (Objective, Vec<Candidate>) {
    if objective.observations.len() <= MAX_UNBINNED_POINTS {
        return (objective.clone(), run_multistart(objective, Vec::new()));
    }
    let points = sample_sorted_points(&objective.observations);
    let mut details = Vec::new();
    if ComponentModel::new(objective).components.iter().any(|other| !other.widths.is_empty()) {
        let noise_reduction = 2.0 * (points.len() as f64).ln() * estimate_noise_variance(&points);
        details = find_narrow_extrema(&points, noise_reduction);
    }
    let binned = objective.with_observations(bin_points(&points, &details));
    let minima = run_multistart(&binned, Vec::new());
    let Some(best) = minima.first() else {
        return (binned, minima);
    };
    let mut observations = None;
    if objective.is_periodic()
        && points.len() <= MAX_FULL_SEARCH_POINTS
        && has_hidden_oscillation(objective, &points, &best.values)
    {
        observations = Some(objective.observations.clone());
    } else if !details.is_empty() {
        // A strong peak can mask a weak one in the data, but not in the residuals.
        let residuals = compute_residuals(objective, &points, &best.values);
        let masked = find_narrow_extrema(&residuals, compute_min_reduction(&residuals));
        if !masked.is_empty() {
            details.extend(masked);
            observations = Some(bin_points(&points, &details));
        }
    }
    let Some(observations) = observations else {
        return (binned, minima);
    };
    let resolved = objective.with_observations(observations);
    let minima = run_multistart(&resolved, minima.into_iter().map(|best| best.values).collect());
    (resolved, minima)
}
