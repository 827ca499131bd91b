//! Runs the bootstrap, and summarises its replicates.

use serde::{Deserialize, Serialize};

use super::solver::ResampleSolver;
use crate::core::data::Observations;
use crate::core::fitting::BestFit;
use crate::core::numeric::{Interval, sort_by_f64_key};

pub const RESAMPLE_COUNT: usize = 2_000;
/// With fewer replicates, a bound of the 95% interval would be the most extreme of them.
const MIN_REPLICATES: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BootstrapProblem {
    /// At least one group. Each fit is of the same model, on the model's response scale, and has a
    /// non-zero covariance.
    pub groups: Vec<(BestFit, Observations)>,
    /// Whether the fits are parts of one fit with shared parameters.
    pub is_joint: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BootstrapSamples {
    /// The number of resamples so far, including those that failed.
    pub resample_count: usize,
    /// For each group, the parameter values of each successful resample, concatenated. They refer
    /// to the origin of the group's fit.
    pub values: Vec<Vec<f64>>,
}

impl BootstrapProblem {
    /// Fits `resample_count` seeded resamples. Calls `on_progress` with their count after each.
    pub fn fit_resamples(
        &self,
        resample_count: usize,
        on_progress: &mut dyn FnMut(usize),
    ) -> BootstrapSamples {
        let formula = self.groups[0].0.curve.model.formula();
        let chunk_size = if self.is_joint { self.groups.len() } else { 1 };
        let mut solvers: Vec<ResampleSolver> = (self.groups.chunks(chunk_size))
            .map(|groups| ResampleSolver::new(&formula, groups))
            .collect();
        let mut samples =
            BootstrapSamples { resample_count: 0, values: vec![Vec::new(); self.groups.len()] };
        for resample_index in 0..resample_count {
            for (solver, first_group) in solvers.iter_mut().zip((0..).step_by(chunk_size)) {
                for (group, group_index) in solver.groups.iter_mut().zip(first_group..) {
                    group.draw_resample(resample_index, group_index);
                }
                if let Some((groups, z)) = solver.fit_resample() {
                    for (group, values) in groups.iter_mut().zip(&mut samples.values[first_group..])
                    {
                        values.extend_from_slice(group.set_coordinates(z));
                    }
                }
            }
            samples.resample_count += 1;
            on_progress(samples.resample_count);
        }
        samples
    }
}

/// The 2.5th to the 97.5th percentile of the finite `replicates`, interpolated linearly as in NumPy
/// and R. `None` if there are too few.
pub fn compute_percentile_interval(replicates: &[f64]) -> Option<Interval> {
    let mut sorted = replicates.to_vec();
    sort_by_f64_key(&mut sorted, |&value| value);
    let find_quantile = |probability: f64| {
        let position = probability * (sorted.len() - 1) as f64;
        let index = position as usize;
        Interval::new(sorted[index], sorted[index + 1]).lerp(position.fract())
    };
    (sorted.len() >= MIN_REPLICATES)
        .then(|| Interval::new(find_quantile(0.025), find_quantile(0.975)))
}
