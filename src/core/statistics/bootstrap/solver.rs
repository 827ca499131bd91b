//! Refits resamples by Levenberg–Marquardt from the original fit, without allocating.
//!
//! A resample is a count for each row, which multiplies its weight. The unknowns are z in
//!
//! ```text
//! θ = θ̂ + Lz,   Cov(θ̂) = LLᵀ
//! ```
//!
//! The normal matrix is then a multiple of the identity for the original rows, and is well
//! conditioned for a typical resample. Fixed parameters stay fixed and shared ones stay equal,
//! because their rows of L are zero or identical. A linear model needs one step.

use super::group_terms::GroupTerms;
use super::normal_equations::NormalEquations;
use crate::core::data::Observations;
use crate::core::fitting::{BestFit, ParameterStatus};
use crate::core::formula::Formula;

/// The iteration ends with a Gauss–Newton step that is shorter than this many standard errors.
const STEP_TOLERANCE: f64 = 1e-3;
const MAX_ITERATIONS: usize = 200;
const INITIAL_DAMPING: f64 = 0.01;
const DAMPING_FACTOR: f64 = 5.0;

/// Solves one group, or several that share parameters.
pub struct ResampleSolver<'a> {
    pub groups: Vec<GroupTerms<'a>>,
    is_linear: bool,
    /// The squared norm of each column of √W·JL, for the original rows.
    squared_column_norm: f64,
    /// `STEP_TOLERANCE`, as a squared norm in z.
    squared_step_tolerance: f64,
    current: NormalEquations,
    trial: NormalEquations,
    z: Vec<f64>,
    step: Vec<f64>,
}

impl<'a> ResampleSolver<'a> {
    /// `groups` is not empty, and its fits' covariance factors have the same columns.
    pub fn new(formula: &'a Formula, groups: &'a [(BestFit, Observations)]) -> Self {
        let fit = &groups[0].0;
        let unknown_count =
            fit.covariance.as_ref().map_or(0, |covariance| covariance.factor_columns.len());
        let parameters = 0..fit.statuses.len();
        let free: Vec<usize> =
            parameters.filter(|&index| fit.statuses[index] != ParameterStatus::Fixed).collect();
        let row_count: usize = groups.iter().map(|(_, observations)| observations.len()).sum();
        let groups: Vec<GroupTerms> = (groups.iter())
            .map(|(fit, observations)| GroupTerms::new(formula, fit, observations))
            .collect();
        let mut original = NormalEquations::new(unknown_count);
        groups.iter().for_each(|group| group.add_initial_terms(&mut original));
        let squared_column_norm = original.get_squared_norm(0);
        let variance = original.sum_of_squares() / row_count as f64;
        Self {
            groups,
            is_linear: formula.select_linear_parameters(&free) == free,
            squared_column_norm,
            squared_step_tolerance: STEP_TOLERANCE * STEP_TOLERANCE * variance
                / squared_column_norm,
            current: original.clone(),
            trial: original,
            z: vec![0.0; unknown_count],
            step: vec![0.0; unknown_count],
        }
    }

    /// Solves for the step with `damping`. Returns its squared norm, or `None` if it is not unique.
    fn compute_step(&mut self, damping: f64) -> Option<f64> {
        let is_solved = self.current.solve_step(damping, self.squared_column_norm, &mut self.step);
        is_solved.then(|| self.step.iter().map(|entry| entry * entry).sum())
    }

    /// Fits the groups' current resamples. Returns each group with the solution z. `None` if the
    /// resample does not determine the parameters, or the iteration does not converge.
    pub fn fit_resample(&mut self) -> Option<(&mut [GroupTerms<'a>], &[f64])> {
        self.z.fill(0.0);
        self.current.clear();
        self.groups.iter().for_each(|group| group.add_initial_terms(&mut self.current));
        let mut damping = 0.0;
        for _ in 0..MAX_ITERATIONS {
            let is_final = self.compute_step(0.0)? <= self.squared_step_tolerance || self.is_linear;
            if !is_final && damping > 0.0 {
                self.compute_step(damping)?;
            }
            // From here on, `step` holds the new z.
            self.step.iter_mut().zip(&self.z).for_each(|(step, z)| *step += z);
            if is_final {
                return Some((&mut self.groups, &self.step));
            }
            self.trial.clear();
            self.groups.iter_mut().for_each(|group| group.add_terms(&self.step, &mut self.trial));
            if self.trial.sum_of_squares() <= self.current.sum_of_squares() {
                std::mem::swap(&mut self.current, &mut self.trial);
                self.z.copy_from_slice(&self.step);
                damping /= DAMPING_FACTOR;
            } else if damping == 0.0 {
                damping = INITIAL_DAMPING;
            } else {
                damping *= 2.0 * DAMPING_FACTOR;
            }
        }
        None
    }
}
