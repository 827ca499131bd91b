//! Fit requests and responses, and their dispatch to a solver.

use mse_deferred::deferred;
use serde::{Deserialize, Serialize};

use crate::core::fitting::least_absolute_deviation::fit_least_absolute_line;
use crate::core::fitting::{
    BestFit, FitError, FitProblem, GroupedFit, GroupedProblem, Method, NestedSums, Solver,
    compute_best_fit, fit_closed_form, fit_linear,
};
use crate::core::models::Curve;
use crate::state::document::FitKind;

/// A self-contained fit request, solved on the main thread or in the worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FitRequest {
    pub kind: FitKind,
    /// One curve for all visible points.
    pub problem: FitProblem,
    /// The same points by group. It has no groups if the data is ungrouped.
    pub grouped: GroupedProblem,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedCurve {
    pub curve: Curve,
    /// `None` for the line of least MAE, which has no statistics.
    pub fit: Option<BestFit>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FitResponse {
    pub pooled: FittedCurve,
    /// In the order of `FitRequest::grouped`.
    pub groups: Vec<Result<FittedCurve, FitError>>,
    pub nested_sums: Option<NestedSums>,
}

impl From<BestFit> for FittedCurve {
    fn from(fit: BestFit) -> Self {
        Self { curve: fit.curve.clone(), fit: Some(fit) }
    }
}

impl FitResponse {
    fn new(grouped: GroupedFit, pooled: BestFit) -> Self {
        Self {
            pooled: pooled.into(),
            groups: grouped.fits.into_iter().map(|fit| fit.map(FittedCurve::from)).collect(),
            nested_sums: grouped.nested_sums,
        }
    }
}

fn fit_least_absolute(problem: &FitProblem) -> Result<FittedCurve, FitError> {
    let FitProblem { model, observations, .. } = problem;
    let transform = model.linearising_transform().ok_or(FitError::WrongMethod)?;
    let line =
        fit_least_absolute_line(transform.u_values(observations), transform.v_values(observations));
    Ok(FittedCurve {
        curve: Curve::from_line(model.clone(), line.ok_or(FitError::EqualX)?),
        fit: None,
    })
}

impl FitRequest {
    /// Only the worker calls this, which keeps the general solver out of the main binary.
    pub fn run(&self) -> Result<FitResponse, FitError> {
        match self.kind {
            FitKind::Best | FitKind::BestForY => compute_best_fit(&self.problem)
                .map(|pooled| FitResponse::new(self.grouped.fit(&pooled), pooled)),
            FitKind::LeastAbsolute => self.run_least_absolute(),
        }
    }

    /// Returns `None` if the request must run in the worker.
    pub(super) fn try_run_inline(&self, is_small: bool) -> Option<Result<FitResponse, FitError>> {
        let solve: Solver = match (self.kind, self.problem.select_method()) {
            (FitKind::LeastAbsolute, _) => return is_small.then(|| self.run_least_absolute()),
            _ if !self.grouped.shared_parameters.is_empty() => return None,
            (_, Method::ClosedForm) => fit_closed_form,
            (_, Method::Linear) if is_small => fit_linear,
            (_, Method::Linear | Method::Search) => return None,
        };
        let fit_groups =
            |pooled: BestFit| FitResponse::new(self.grouped.fit_separately(&pooled, solve), pooled);
        Some(solve(&self.problem).map(fit_groups))
    }

    #[deferred]
    fn run_least_absolute(&self) -> Result<FitResponse, FitError> {
        Ok(FitResponse {
            pooled: fit_least_absolute(&self.problem)?,
            groups: self.grouped.groups.iter().map(fit_least_absolute).collect(),
            nested_sums: None,
        })
    }
}
