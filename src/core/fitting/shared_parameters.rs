//! The global fit of several groups, in which some parameters have one value for all of them.
//!
//! The joint solver is local. It starts from the pooled fit and from the separate fits. Then each
//! group's own parameters are searched globally at the shared values, until that gains nothing.

use super::dispatch::compute_best_fit;
use super::grouped::{GroupedFit, GroupedProblem, NestedSums, ResidualSum};
use super::nonlinear::JointObjective;
use super::problem::{FitError, FitProblem};
use super::result::BestFit;
use crate::core::models::Curve;

/// The maximum number of separate fits from which the shared parameters take initial values.
const MAX_SEPARATE_STARTS: usize = 6;
/// The maximum number of alternations between the per-group search and the joint solver.
const MAX_SEARCH_ROUNDS: usize = 3;
/// A search round must reduce the sum of squares by this fraction to replace the solution.
const MIN_RELATIVE_GAIN: f64 = 1e-9;

fn list_curves(fits: &[BestFit]) -> Vec<Curve> {
    fits.iter().map(|fit| fit.curve.clone()).collect()
}

fn get_joint_loss(fits: &[BestFit]) -> f64 {
    ResidualSum::from_fit(&fits[0]).sum_of_squares
}

impl GroupedProblem {
    /// Finds each group's best fit. `pooled` is the fit to all of the groups' points.
    pub fn fit(&self, pooled: &BestFit) -> GroupedFit {
        let members = self.list_solvable_groups();
        if self.shared_parameters.is_empty() || members.len() < 2 {
            let unshared = Self { shared_parameters: Vec::new(), ..self.clone() };
            return unshared.fit_separately(pooled, compute_best_fit);
        }
        let problem = self.select_groups(&members);
        let pooled =
            self.fit_pooled_subset(&members, pooled, compute_best_fit).map(|fit| fit.curve);
        let solution = pooled.and_then(|pooled| problem.fit_jointly(&pooled));
        let nested_sums = solution.as_ref().ok().and_then(|(_, sums)| *sums);
        GroupedFit { fits: self.distribute_fits(solution.map(|(fits, _)| fits)), nested_sums }
    }

    fn list_solvable_groups(&self) -> Vec<usize> {
        let indices = 0..self.groups.len();
        indices.filter(|&index| self.check_point_count(&self.groups[index]).is_ok()).collect()
    }

    fn select_groups(&self, indices: &[usize]) -> Self {
        Self {
            groups: indices.iter().map(|&index| self.groups[index].clone()).collect(),
            shared_parameters: self.shared_parameters.clone(),
        }
    }

    /// Expands `fits`, which has one entry per solvable group, to one result per group.
    fn distribute_fits(
        &self,
        fits: Result<Vec<BestFit>, FitError>,
    ) -> Vec<Result<BestFit, FitError>> {
        let mut fits = fits.map(Vec::into_iter);
        let take_fit = |group: &FitProblem| {
            self.check_point_count(group)?;
            fits.as_mut().map_err(|error| *error)?.next().ok_or(FitError::Undefined)
        };
        self.groups.iter().map(take_fit).collect()
    }

    /// Fits `group` with the shared parameters fixed at their values in `curve`.
    fn fit_own_parameters(&self, group: &FitProblem, curve: &Curve) -> Result<BestFit, FitError> {
        let fix = |problem: FitProblem, &parameter: &usize| {
            problem.with_fixed_value(parameter, curve.values[parameter])
        };
        compute_best_fit(&self.shared_parameters.iter().fold(group.with_start(curve), fix))
    }

    /// Every group must be solvable. `pooled` is the best single curve for all of them.
    fn fit_jointly(&self, pooled: &Curve) -> Result<(Vec<BestFit>, Option<NestedSums>), FitError> {
        let objective = JointObjective::new(&self.groups, &self.shared_parameters)?;
        let fit_alone = |group: &FitProblem| compute_best_fit(&group.with_start(pooled));
        let separate: Vec<_> = self.groups.iter().map(fit_alone).collect();
        let mut best = objective.minimise(&vec![pooled.clone(); self.groups.len()], pooled);
        if !objective.is_linear() {
            let curves: Vec<Curve> = (separate.iter())
                .map(|fit| fit.as_ref().map_or(pooled, |fit| &fit.curve).clone())
                .collect();
            let step = curves.len().div_ceil(MAX_SEPARATE_STARTS);
            for source in curves.iter().step_by(step) {
                if let Ok(fits) = objective.minimise(&curves, source)
                    && best.as_ref().ok().is_none_or(|best| is_improvement(&fits, best))
                {
                    best = Ok(fits);
                }
            }
            best = best.map(|fits| self.search_own_parameters(&objective, fits));
        }
        let fits = best?;
        let improve_separate =
            |((group, alone), joint): ((&FitProblem, Result<BestFit, FitError>), &BestFit)| {
                match alone {
                    Ok(alone) if alone.scores.loss() <= joint.scores.loss() => Ok(alone),
                    Ok(_) => compute_best_fit(&group.with_start(&joint.curve)),
                    // Points at a single x have no line of their own, but have a minimal sum of squares.
                    Err(_) => self.fit_own_parameters(group, &joint.curve),
                }
            };
        let separate: Result<Vec<BestFit>, FitError> =
            self.groups.iter().zip(separate).zip(&fits).map(improve_separate).collect();
        let nested_sums = separate.ok().map(|separate| NestedSums {
            separate: separate.iter().map(ResidualSum::from_fit).sum(),
            restricted: ResidualSum::from_fit(&fits[0]),
        });
        Ok((fits, nested_sums))
    }

    fn search_own_parameters(
        &self,
        objective: &JointObjective,
        mut best: Vec<BestFit>,
    ) -> Vec<BestFit> {
        for _ in 0..MAX_SEARCH_ROUNDS {
            let search = |(group, curve): (&FitProblem, Curve)| {
                self.fit_own_parameters(group, &curve).map_or(curve, |fit| fit.curve)
            };
            let curves: Vec<Curve> =
                self.groups.iter().zip(list_curves(&best)).map(search).collect();
            match objective.minimise(&curves, &best[0].curve) {
                Ok(fits) if is_improvement(&fits, &best) => best = fits,
                Ok(_) | Err(_) => break,
            }
        }
        best
    }
}

/// Whether `candidate` has a clearly lower loss than `incumbent`, or ties and alone has converged.
fn is_improvement(candidate: &[BestFit], incumbent: &[BestFit]) -> bool {
    let gain = match candidate[0].has_converged && !incumbent[0].has_converged {
        true => -MIN_RELATIVE_GAIN,
        false => MIN_RELATIVE_GAIN,
    };
    get_joint_loss(candidate) < (1.0 - gain) * get_joint_loss(incumbent)
}
