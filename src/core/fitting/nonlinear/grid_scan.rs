//! A one-dimensional search: one nonlinear parameter takes each value of a grid.

use super::initial_values::{InitialValueSampler, PeriodicRole};
use super::variable_projection::{Candidate, VariableProjection, sort_by_residual_norm};

/// Scans `parameter` over the ordered `grid`, with the other parameters set to `values`. Returns up
/// to `max_count` local minima, by ascending residual norm.
pub(crate) fn scan_parameter(
    projection: &mut VariableProjection,
    sampler: &InitialValueSampler,
    values: &[f64],
    parameter: usize,
    grid: &[f64],
    max_count: usize,
) -> Vec<Candidate> {
    let role = sampler.classify_periodic_role(parameter, values);
    let is_coupled_frequency = matches!(role, Some(PeriodicRole::Frequency { .. }))
        && projection.objective.nonlinear.len() > 1;
    let mut scores = Vec::new();
    let mut values = values.to_vec();
    for &value in grid {
        values[parameter] = value;
        let candidate = projection.evaluate_candidate(values.clone());
        scores.push(candidate.map_or(f64::INFINITY, |candidate| {
            // Score a frequency at its best phase, estimated by one Gauss–Newton step.
            let after_step = is_coupled_frequency
                .then(|| projection.project_jacobian_and_residual(&candidate)?.pop()?.pop());
            after_step.flatten().unwrap_or(candidate.residual_norm)
        }));
    }
    let get_score = |index: usize| scores.get(index).copied().unwrap_or(f64::INFINITY);
    let mut minima = Vec::new();
    for (index, &score) in scores.iter().enumerate() {
        if score < get_score(index.wrapping_sub(1)) && score <= get_score(index + 1) {
            values[parameter] = grid[index];
            minima.push(Candidate { values: values.clone(), residual_norm: score });
        }
    }
    sort_by_residual_norm(&mut minima);
    let phases = sampler.find_phases(parameter, &values);
    let optimise_phases = |minimum: Candidate| {
        let mut values = minimum.values;
        for &phase in &phases {
            let set_phase = |value| {
                let mut start = values.clone();
                start[phase] = value;
                start
            };
            let starts =
                sampler.build_search_grid(phase, &values).into_iter().map(set_phase).collect();
            let best = projection.select_best_starts(starts, 1).pop();
            values = best.map_or(values, |best| best.values);
        }
        values
    };
    let starts = minima.into_iter().take(max_count).map(optimise_phases).collect();
    projection.select_best_starts(starts, max_count)
}
