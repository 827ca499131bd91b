//! Fits one model to each of several groups of points, and records the residual sums of the two
//! nested models that the extra-sum-of-squares F test compares.

use serde::{Deserialize, Serialize};

use super::problem::{FitError, FitProblem};
use super::result::BestFit;
use crate::core::data::Observations;

/// One of the entry points that `FitProblem::select_method` chooses between.
pub type Solver = fn(&FitProblem) -> Result<BestFit, FitError>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupedProblem {
    /// They differ only in `observations` and `starts`.
    pub groups: Vec<FitProblem>,
    /// Indices of the free parameters that have one value for all groups.
    pub shared_parameters: Vec<usize>,
}

/// A minimised sum of squares (χ² for weighted points), with its degrees of freedom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResidualSum {
    pub sum_of_squares: f64,
    pub degrees_of_freedom: usize,
}

/// Two nested models of the groups that have a fit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NestedSums {
    pub separate: ResidualSum,
    /// The fit with the shared parameters or, if there are none, one curve for all groups.
    pub restricted: ResidualSum,
}

#[derive(Clone, Debug)]
pub struct GroupedFit {
    /// In the order of `GroupedProblem::groups`.
    pub fits: Vec<Result<BestFit, FitError>>,
    /// `None` unless at least two groups have a fit.
    pub nested_sums: Option<NestedSums>,
}

impl ResidualSum {
    /// For a fit with shared parameters, the sum over all groups.
    pub fn from_fit(fit: &BestFit) -> Self {
        let scores = fit.variance_scores();
        Self {
            sum_of_squares: scores.chi_squared.unwrap_or(scores.sum_of_squares),
            degrees_of_freedom: fit.degrees_of_freedom,
        }
    }
}

impl std::iter::Sum for ResidualSum {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), |total, term| Self {
            sum_of_squares: total.sum_of_squares + term.sum_of_squares,
            degrees_of_freedom: total.degrees_of_freedom + term.degrees_of_freedom,
        })
    }
}

impl GroupedProblem {
    /// Fails unless `group` has a point for each parameter that it must determine alone.
    pub(super) fn check_point_count(&self, group: &FitProblem) -> Result<(), FitError> {
        let own_count = group.free_parameters().len().saturating_sub(self.shared_parameters.len());
        match group.observations.len() {
            0 => Err(FitError::NoPoints),
            count if count < own_count => Err(FitError::TooFewPoints),
            _ => Ok(()),
        }
    }

    /// Fits one curve to the groups at `indices`. `pooled` is the fit to all of the groups.
    pub(super) fn fit_pooled_subset(
        &self,
        indices: &[usize],
        pooled: &BestFit,
        solve: Solver,
    ) -> Result<BestFit, FitError> {
        if indices.len() == self.groups.len() {
            return Ok(pooled.clone());
        }
        let parts: Vec<_> = indices.iter().map(|&index| &self.groups[index].observations).collect();
        let observations = Observations::concatenate(&parts);
        solve(&FitProblem { observations, ..self.groups[0].with_start(&pooled.curve) })
    }

    /// Fits each group alone with `solve`. `pooled` is the fit to all of the groups' points.
    pub fn fit_separately(&self, pooled: &BestFit, solve: Solver) -> GroupedFit {
        let fit_group = |group: &FitProblem| {
            self.check_point_count(group)?;
            solve(&group.with_start(&pooled.curve))
        };
        let fits: Vec<_> = self.groups.iter().map(fit_group).collect();
        let solved: Vec<usize> = (0..fits.len()).filter(|&index| fits[index].is_ok()).collect();
        let restricted = (solved.len() > 1).then(|| self.fit_pooled_subset(&solved, pooled, solve));
        let nested_sums = restricted.and_then(Result::ok).map(|restricted| NestedSums {
            separate: fits.iter().flatten().map(ResidualSum::from_fit).sum(),
            restricted: ResidualSum::from_fit(&restricted),
        });
        GroupedFit { fits, nested_sums }
    }
}
