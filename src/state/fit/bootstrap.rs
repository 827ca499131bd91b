//! The bootstrap's worker job. Each group's result is stored with its `FitSolution`.

use serde::{Deserialize, Serialize};

use super::analysis::{FitAnalysis, FitGroup};
use super::problem::FitSolution;
use crate::core::fitting::BestFit;
use crate::core::models::Curve;
use crate::core::statistics::{BootstrapProblem, BootstrapSamples, RESAMPLE_COUNT};
use crate::state::document::DisplayToggle;
use crate::state::streaming_job::{JobOutput, JobState, StreamingJob};

/// The number of resampled rows between two progress reports.
const ROWS_PER_REPORT: usize = 5_000_000;
/// The number of resampled curves that are drawn, and the minimum for each of several groups.
const DRAWN_CURVE_COUNT: usize = 40;
const MIN_DRAWN_CURVES_PER_GROUP: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BootstrapRequest {
    problem: BootstrapProblem,
    resample_count: usize,
}

/// Only the last part has `values`.
impl StreamingJob for BootstrapRequest {
    type Part = BootstrapSamples;

    fn run(&self, emit: &mut dyn FnMut(BootstrapSamples)) {
        let groups = self.problem.groups.iter();
        let row_count: usize = groups.map(|(_, observations)| observations.len()).sum();
        let interval = ROWS_PER_REPORT.div_ceil(row_count);
        let samples = self.problem.fit_resamples(self.resample_count, &mut |resample_count| {
            if resample_count.is_multiple_of(interval) {
                emit(BootstrapSamples { resample_count, values: Vec::new() });
            }
        });
        emit(samples);
    }
}

/// Why `fit` can't be resampled. `None` if it can.
pub(super) fn find_resampling_obstacle(fit: &BestFit) -> Option<&'static str> {
    let Some(covariance) = &fit.covariance else {
        return Some(match fit.has_converged {
            true => "There must be more points than parameters to resample them.",
            false => "The fit has not converged, so it can’t be resampled.",
        });
    };
    let mut entries = covariance.factor_columns.iter().flatten();
    match () {
        _ if covariance.factor_columns.is_empty() => Some("No parameter is free to vary."),
        _ if entries.clone().all(|&entry| entry == 0.0) => {
            Some("The fit is perfect, so every resample gives the same one.")
        }
        _ if entries.any(|entry| !entry.is_finite()) => {
            Some("The standard errors are too large to resample the fit.")
        }
        _ => None,
    }
}

impl FitAnalysis {
    pub fn shows_bootstrap(&self) -> bool {
        self.shows_best_fit() && self.settings.display.is_on(DisplayToggle::Bootstrap)
    }

    fn list_resampled_groups(&self) -> Vec<(&FitGroup, &FitSolution, &BestFit)> {
        let groups = self.visible_groups().filter(|_| self.shows_bootstrap());
        let solved =
            groups.filter_map(|group| Some((group, &**group.best.solution()?, group.best.fit()?)));
        solved.filter(|(.., fit)| find_resampling_obstacle(fit).is_none()).collect()
    }

    /// `None` if the bootstrap is off, has finished, or has no fit to resample.
    pub fn create_bootstrap_request(&self) -> Option<BootstrapRequest> {
        let resampled = self.list_resampled_groups();
        let (_, solution, fit) = resampled.first()?;
        let groups = (resampled.iter())
            .map(|&(group, _, fit)| (fit.clone(), group.problem.observations().clone()));
        solution.replicates.get().is_none().then(|| BootstrapRequest {
            problem: BootstrapProblem {
                groups: groups.collect(),
                is_joint: fit.pooled_scores.is_some(),
            },
            resample_count: RESAMPLE_COUNT,
        })
    }

    /// Stores `output`, which is that of `create_bootstrap_request`. Returns false, and stores
    /// nothing, unless it is complete.
    pub fn store_bootstrap_output(&self, output: &JobOutput<BootstrapSamples>) -> bool {
        let Some(samples) = output.parts.last().filter(|_| output.state == JobState::Finished)
        else {
            return false;
        };
        for ((_, solution, fit), values) in
            self.list_resampled_groups().into_iter().zip(&samples.values)
        {
            let create_curve = |values: &[f64]| Curve {
                model: fit.curve.model.clone(),
                values: values.to_vec(),
                origin: fit.curve.origin,
            };
            let chunks = values.chunks(fit.curve.values.len());
            solution.replicates.get_or_init(|| chunks.map(create_curve).collect());
        }
        true
    }

    /// Fits only the first resamples, on the current thread, for an image that draws them.
    pub fn compute_drawn_replicates(&self) {
        if let Some(request) = self.create_bootstrap_request() {
            let request = BootstrapRequest { resample_count: 4 * DRAWN_CURVE_COUNT, ..request };
            self.store_bootstrap_output(&request.run_blocking());
        }
    }

    /// The resampled curves that the plot draws for `group`.
    pub fn get_drawn_replicates<'a>(&self, group: &'a FitGroup) -> &'a [Curve] {
        let solution = group.best.solution().filter(|_| self.shows_bootstrap());
        let curves = solution.and_then(|solution| solution.replicates.get());
        let count = (DRAWN_CURVE_COUNT / self.groups.len()).max(MIN_DRAWN_CURVES_PER_GROUP);
        curves.map_or(&[], |curves| &curves[..count.min(curves.len())])
    }
}
