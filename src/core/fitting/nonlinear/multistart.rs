//! The multistart: each restart refines the best of a batch of random starts, then improves its
//! minimum by moving one component or parameter at a time. Locations, widths and frequencies are
//! proposed from the extrema and spectral peaks of the data and of the current residuals.

use fastrand::Rng;

use super::binning::{WeightedPoint, sample_sorted_points};
use super::components::{Component, ComponentModel};
use super::extrema::{Extremum, find_extrema};
use super::grid_scan::scan_parameter;
use super::initial_values::{
    FREQUENCIES_PER_CYCLE, InitialValueSampler, PeriodicRole, RANDOM_SEED, sample_normal,
};
use super::local_solver::{Precision, run_levenberg_marquardt};
use super::periodogram::{SpectralPeak, find_spectral_peaks};
use super::residuals::{compute_residuals, is_autocorrelated};
use super::variable_projection::{Candidate, VariableProjection, sort_by_residual_norm};
use crate::core::fitting::objective::Objective;

/// Per nonlinear parameter and sampling method, the number of random starts in a restart.
const RANDOM_STARTS_PER_PARAMETER: usize = 15;
/// One start per nonlinear parameter and sampling method is refined, up to this many.
const MAX_REFINED_RANDOM_STARTS: usize = 4;
/// Number of random starts for each way in which two frequencies can form a product.
const PRODUCT_STARTS_PER_PAIR: usize = 6;
/// Number of the best starts from each scan or component move that are refined.
const REFINED_STARTS_PER_MOVE: usize = 2;
const REFINED_STARTS_PER_COMPONENT_SCAN: usize = 1;
const MAX_ROUNDS: usize = 4;
/// A round that lowers the residual norm by less than this fraction is the last.
const STALL_TOLERANCE: f64 = 1e-3;
const MAX_RESTARTS: usize = 12;
/// No restart begins after this `VariableProjection::cost`.
const RESTART_COST_LIMIT: usize = 1_500_000;
/// The search ends when this many restarts have reached the best minimum.
const REQUIRED_CONFIRMATIONS: usize = 3;
/// With at least this many points, uncorrelated residuals also end the search.
const MIN_POINTS_FOR_AUTOCORRELATION: usize = 100;
/// Limit on a frequency grid's length times the point count. Spectral peaks cover the remainder.
const FREQUENCY_GRID_COST_LIMIT: usize = 30_000;
/// A phase of more than this many periods is reduced modulo its period.
const MAX_PHASE_CYCLES: f64 = 1e3;
const MAX_CANDIDATES: usize = 3;
/// Candidates whose residual norms agree within this relative tolerance are duplicates.
pub(crate) const DUPLICATE_TOLERANCE: f64 = 1e-5;

struct Multistart<'a> {
    objective: &'a Objective,
    projection: VariableProjection<'a>,
    sampler: InitialValueSampler<'a>,
    model: ComponentModel<'a>,
    /// The observations in order of x.
    points: Vec<WeightedPoint>,
    data_extrema: Vec<Extremum>,
    /// For each parameter, the data's spectral peaks if it is a frequency.
    data_peaks: Vec<Vec<SpectralPeak>>,
    rng: Rng,
    /// Every local minimum that was reached.
    minima: Vec<Candidate>,
}

/// Draws an index below `count`, favouring low ones.
fn sample_rank(rng: &mut Rng, count: usize) -> usize {
    (rng.f64().powi(2) * count as f64) as usize
}

impl<'a> Multistart<'a> {
    fn new(objective: &'a Objective) -> Self {
        let (sampler, mut rng) = (InitialValueSampler::new(objective), Rng::with_seed(RANDOM_SEED));
        let points = sample_sorted_points(&objective.observations);
        let values = sampler.sample_values(&mut rng);
        let find_peaks = |parameter| {
            find_spectral_peaks(objective, parameter, &values, &points, sampler.nyquist_cycles)
        };
        Self {
            objective,
            projection: VariableProjection::new(objective),
            model: ComponentModel::new(objective),
            data_extrema: find_extrema(&points, usize::MAX, 0.0),
            data_peaks: (0..values.len()).map(find_peaks).collect(),
            minima: Vec::new(),
            sampler,
            points,
            rng,
        }
    }

    /// Draws a start whose junctions are balanced within the data, with its components at the
    /// data's extrema and its frequencies at the data's spectral peaks.
    fn sample_data_driven_start(&mut self) -> Vec<f64> {
        let rng = &mut self.rng;
        let mut values = self.sampler.sample_values(rng);
        for &entry @ (parameter, _) in &self.model.junctions {
            let x = self.points[rng.usize(..self.points.len())].x;
            if let Some(value) = self.model.balance_junction(entry, &values, &[x]) {
                let factor = 10_f64.powf(0.3 + 0.5 * sample_normal(rng));
                values[parameter] = (factor * value).copysign(values[parameter]);
            }
        }
        for &parameter in &self.objective.nonlinear {
            let peaks = &self.data_peaks[parameter];
            if let Some(peak) = peaks.get(sample_rank(rng, peaks.len())) {
                self.sampler.set_cycles(parameter, &mut values, peak.cycles);
            }
        }
        let mut unused: Vec<&Extremum> = self.data_extrema.iter().collect();
        for component in &self.model.components {
            if !unused.is_empty() && rng.f64() < 0.8 {
                let extremum = unused.remove(sample_rank(rng, unused.len()));
                let half_width = extremum.half_width * (0.5 * sample_normal(rng)).exp();
                self.model.move_component(component, &mut values, extremum.x, Some(half_width));
            }
        }
        values
    }

    /// A product of two waves has spectral peaks at the sum and the difference of its frequencies.
    /// Returns starts in which each pair of frequencies explains the data's two strongest peaks.
    fn sample_product_starts(&mut self) -> Vec<Vec<f64>> {
        let (objective, mut starts) = (self.objective, Vec::new());
        for &carrier in &objective.nonlinear {
            for &envelope in objective.nonlinear.iter().filter(|&&other| other != carrier) {
                if let [first, second, ..] = &self.data_peaks[carrier][..]
                    && !self.data_peaks[envelope].is_empty()
                {
                    let (mean, difference) = (
                        first.cycles.midpoint(second.cycles),
                        (first.cycles - second.cycles).abs(),
                    );
                    // Beats have no peak at the carrier, whereas amplitude modulation has.
                    for targets in [[mean, difference / 2.0], [first.cycles, difference]]
                        .repeat(PRODUCT_STARTS_PER_PAIR)
                    {
                        let mut values = self.sample_data_driven_start();
                        self.sampler.set_cycles(carrier, &mut values, targets[0]);
                        self.sampler.set_cycles(envelope, &mut values, targets[1]);
                        starts.push(values);
                    }
                }
            }
        }
        starts
    }

    /// A step from an amplitude near zero can leave a phase so large that it has few digits left.
    fn wrap_distant_phases(&mut self, candidate: Candidate) -> Option<Candidate> {
        let mut values = candidate.values.clone();
        for &parameter in &self.objective.nonlinear {
            if let Some(period) = self.sampler.find_phase_period(parameter, &values)
                && values[parameter].abs() > MAX_PHASE_CYCLES * period
            {
                values[parameter] %= period;
            }
        }
        if values == candidate.values {
            Some(candidate)
        } else {
            self.projection.evaluate_candidate(values)
        }
    }

    /// Runs Levenberg–Marquardt from each of `starts`, and updates `best`.
    fn refine_starts(&mut self, starts: Vec<Candidate>, best: &mut Option<Candidate>) {
        for start in starts {
            let end =
                run_levenberg_marquardt(&mut self.projection, start.clone(), Precision::Coarse);
            let end = self.wrap_distant_phases(end);
            let minimum = end.filter(|end| !self.sampler.is_aliased(&end.values)).unwrap_or(start);
            if best.as_ref().is_none_or(|best| minimum.residual_norm < best.residual_norm) {
                *best = Some(minimum.clone());
            }
            self.minima.push(minimum);
        }
    }

    /// Returns `values` with `component` moved to each of `extrema`, with and without new widths,
    /// and to the neighbouring cycles of any angle that it shifts.
    fn propose_moves(
        &self,
        component: &Component,
        values: &[f64],
        extrema: &[Extremum],
    ) -> Vec<Vec<f64>> {
        let mut starts = Vec::new();
        for extremum in extrema {
            for half_width in [None, Some(extremum.half_width)] {
                let mut start = values.to_vec();
                self.model.move_component(component, &mut start, extremum.x, half_width);
                starts.push(start);
            }
        }
        starts.dedup();
        // A location inside an angle has a local minimum in every cycle.
        let formula = &self.objective.formula;
        for angle in formula.program().find_angles(component.location) {
            let (origin, x) = (self.objective.origin, [self.points[0].x]);
            let evaluate =
                |values: &[f64]| formula.evaluate(&[angle.output], values, origin, &x)[0][0];
            let mut start = values.to_vec();
            start[component.location] *= 2.0;
            let rate = (evaluate(&start) - evaluate(values)) / values[component.location];
            for cycles in [-2.0, -1.0, -0.5, 0.5, 1.0, 2.0] {
                start[component.location] =
                    values[component.location] + cycles * angle.period / rate;
                starts.push(start.clone());
            }
        }
        starts
    }

    /// Returns the grid for `parameter`. A long frequency grid is cut short, and continued only at
    /// the spectral peaks of the data and of the residuals at `values`.
    fn build_grid(&self, parameter: usize, values: &[f64]) -> Vec<f64> {
        let grid = self.sampler.build_search_grid(parameter, values);
        let max_length = FREQUENCY_GRID_COST_LIMIT / self.points.len();
        let role = self.sampler.classify_periodic_role(parameter, values);
        if grid.len() <= max_length || !matches!(role, Some(PeriodicRole::Frequency { .. })) {
            return grid;
        }
        let residuals = compute_residuals(self.objective, &self.points, values);
        let max_cycles = self.sampler.nyquist_cycles;
        let peaks = find_spectral_peaks(self.objective, parameter, values, &residuals, max_cycles);
        let peaks = peaks.iter().chain(&self.data_peaks[parameter]);
        // A product of a wave with itself has a peak at twice the frequency.
        let targets: Vec<f64> = peaks.flat_map(|peak| [peak.cycles, peak.cycles / 2.0]).collect();
        let is_retained = |&(index, _): &(usize, f64)| {
            let is_near =
                |cycles: &f64| (FREQUENCIES_PER_CYCLE * cycles - index as f64 - 0.5).abs() < 1.0;
            index < max_length || targets.iter().any(is_near)
        };
        grid.into_iter().enumerate().filter(is_retained).map(|(_, value)| value).collect()
    }

    /// Tries each component at the extrema of the residuals, then scans each other parameter.
    fn run_round(&mut self, best: &mut Option<Candidate>) {
        for index in 0..self.model.components.len() {
            let Some(Candidate { values, .. }) = best else { break };
            let residuals = compute_residuals(self.objective, &self.points, values);
            let extrema = find_extrema(&residuals, usize::MAX, 0.0);
            let starts = self.propose_moves(&self.model.components[index], values, &extrema);
            let starts = self.projection.select_best_starts(starts, REFINED_STARTS_PER_MOVE);
            self.refine_starts(starts, best);
        }
        for &parameter in &self.objective.nonlinear {
            let values = best.as_ref().map(|best| best.values.clone());
            let values = values.unwrap_or_else(|| self.objective.fill_free_values(1.0));
            let grid = self.build_grid(parameter, &values);
            // The moves above have already covered the parameters of components.
            let is_moved = (self.model.components.iter()).any(|other| {
                !other.widths.is_empty()
                    && (other.location == parameter || other.widths.contains(&parameter))
            });
            let count =
                if is_moved { REFINED_STARTS_PER_COMPONENT_SCAN } else { REFINED_STARTS_PER_MOVE };
            let starts = scan_parameter(
                &mut self.projection,
                &self.sampler,
                &values,
                parameter,
                &grid,
                count,
            );
            self.refine_starts(starts, best);
        }
    }

    /// Returns the best minimum reached from a batch of random starts.
    fn refine_random_starts(&mut self) -> Option<Candidate> {
        let refined_count = self.objective.nonlinear.len().max(1);
        let batch = 0..RANDOM_STARTS_PER_PARAMETER * refined_count;
        let data_driven = batch.clone().map(|_| self.sample_data_driven_start()).collect();
        let dimensional = batch.map(|_| self.sampler.sample_values(&mut self.rng)).collect();
        let products = self.sample_product_starts();
        let (mut best, count) = (None, refined_count.min(MAX_REFINED_RANDOM_STARTS));
        for (starts, count) in
            [(data_driven, count), (dimensional, count), (products, REFINED_STARTS_PER_MOVE)]
        {
            let starts = self.projection.select_best_starts(starts, count);
            self.refine_starts(starts, &mut best);
        }
        best
    }

    fn is_duplicate(&self, first: &Candidate, second: &Candidate) -> bool {
        self.projection.is_within_tolerance(first, DUPLICATE_TOLERANCE, second)
            && self.projection.is_within_tolerance(second, DUPLICATE_TOLERANCE, first)
    }

    /// Runs rounds from `best` until they stall, or reach one of the earlier restarts' `results`.
    fn improve_minimum(
        &mut self,
        mut best: Option<Candidate>,
        results: &[Candidate],
    ) -> Option<Candidate> {
        for _ in 0..MAX_ROUNDS {
            let previous = best.clone();
            if results
                .iter()
                .any(|result| previous.iter().any(|best| self.is_duplicate(best, result)))
            {
                break;
            }
            self.run_round(&mut best);
            let is_stalled = previous.zip(best.as_ref()).is_none_or(|(previous, best)| {
                self.projection.is_within_tolerance(&previous, STALL_TOLERANCE, best)
            });
            if is_stalled {
                break;
            }
        }
        best
    }

    /// Whether the restarts' sorted `results` make a lower minimum unlikely.
    fn is_finished(&self, results: &[Candidate]) -> bool {
        results.first().is_some_and(|best| {
            let confirmations = results.iter().filter(|result| self.is_duplicate(result, best));
            // With one nonlinear parameter the grid scan is exhaustive.
            self.objective.nonlinear.len() <= 1
                || confirmations.count() >= REQUIRED_CONFIRMATIONS
                || (self.points.len() >= MIN_POINTS_FOR_AUTOCORRELATION
                    && !is_autocorrelated(&compute_residuals(
                        self.objective,
                        &self.points,
                        &best.values,
                    )))
        })
    }
}

/// Returns up to `MAX_CANDIDATES` distinct local minima, by ascending residual norm. Improves the
/// best of `starts` first, and uses random starts only if that leaves a pattern in the residuals.
pub(crate) fn run_multistart(objective: &Objective, starts: Vec<Vec<f64>>) -> Vec<Candidate> {
    let mut search = Multistart::new(objective);
    let (starts, mut best) = (search.projection.select_best_starts(starts, MAX_CANDIDATES), None);
    search.refine_starts(starts, &mut best);
    let mut results = Vec::from_iter(best.and_then(|best| search.improve_minimum(Some(best), &[])));
    search.projection.cost = 0;
    for _ in 0..MAX_RESTARTS {
        if search.is_finished(&results) || search.projection.cost > RESTART_COST_LIMIT {
            break;
        }
        let best = search.refine_random_starts();
        results.extend(search.improve_minimum(best, &results));
        sort_by_residual_norm(&mut results);
    }
    let mut minima = std::mem::take(&mut search.minima);
    sort_by_residual_norm(&mut minima);
    minima.dedup_by(|worse, better| search.is_duplicate(worse, better));
    minima.truncate(MAX_CANDIDATES);
    minima
}
