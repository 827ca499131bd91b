//! A model and its points: domain validation, and the cached status of each fit.

use std::cell::{Cell, OnceCell, RefCell};

use mse_deferred::deferred;

use super::request::{FitRequest, FitResponse, FittedCurve};
use crate::core::data::Observations;
use crate::core::fitting::{
    BestFit, FitError, FitProblem, GroupedProblem, NestedSums, ParameterStatus,
};
use crate::core::measures::{Scores, compare_scores};
use crate::core::models::{Curve, Model, ReportedCurve};
use crate::core::numeric::{Moments, Shared};
use crate::core::statistics::{
    GoodnessOfFit, Influence, InfluenceError, find_unconstrained_parameters, has_residual_pattern,
    is_worse_than_mean,
};
use crate::core::text::format_row_list;
use crate::state::document::{FitKind, PartitionedPoints, PointGroup};

/// Up to this point count, any calculation is fast enough to repeat during a drag.
pub const MAX_INTERACTIVE_POINTS: usize = 20_000;

/// Rows outside the model's domain, or with an invalid uncertainty, which prevent scoring.
#[derive(Debug)]
pub struct DomainError {
    pub message: String,
    pub rows: Vec<u32>,
}

/// A fitted curve, with lazily computed statistics.
#[derive(Debug)]
pub struct FitSolution {
    pub curve: Curve,
    pub fit: Option<BestFit>,
    /// The curves that the solver used as initial values.
    initial_curves: Vec<Curve>,
    rounded_curve: OnceCell<Curve>,
    goodness_of_fit: OnceCell<GoodnessOfFit>,
    has_residual_pattern: OnceCell<bool>,
    is_worse_than_mean: OnceCell<bool>,
    reported_curve: OnceCell<ReportedCurve>,
    reported_fit: OnceCell<BestFit>,
    /// In the first visible group's solution, the influence of the points on each separate fit.
    pub(super) influences: OnceCell<Vec<Result<Influence, InfluenceError>>>,
    /// The fits of the bootstrap's successful resamples, once its job has finished.
    pub(super) replicates: OnceCell<Vec<Curve>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum FitStatus {
    #[default]
    Pending,
    Solved(Shared<FitSolution>),
    /// No fit exists, for this reason.
    Infeasible(&'static str),
    /// The solver was cancelled or failed, and can be retried.
    Stopped(String),
}

#[derive(Debug)]
pub struct Problem {
    pub points: Shared<PartitionedPoints>,
    pub model: Model,
    pub origin: f64,
    pub fixed_values: Vec<Option<f64>>,
    pub domain_error: Option<DomainError>,
    /// `Some` only for a linear or linearised model whose points can be scored.
    pub moments: Option<Moments>,
    /// Indices of the free parameters that have one value for all groups.
    pub shared_parameters: Vec<usize>,
    /// The problem of each of `points.groups`. This problem's own fits pool the visible groups.
    pub groups: Vec<Shared<Problem>>,
    /// Whether this is one of another problem's `groups`, which that problem's request solves.
    is_group: bool,
    /// The residual sums that compare the groups' best fits.
    nested_sums: Cell<Option<NestedSums>>,
    /// Indexed by `FitKind`.
    statuses: [RefCell<FitStatus>; 3],
}

fn find_domain_error(points: &PartitionedPoints, model: &Model) -> Option<DomainError> {
    let samples =
        [&points.training].into_iter().chain(points.is_test_from_dataset().then_some(&points.test));
    let invalid = samples
        .flat_map(|sample| sample.to_row_indices(model.find_invalid_points(&sample.observations)));
    let mut rows: Vec<u32> = invalid.collect();
    rows.sort_unstable();
    rows.dedup();
    let format_rows =
        |rows: &[u32]| format_row_list(&mut rows.iter().map(|&row| row as usize), rows.len());
    if !rows.is_empty() {
        let message = model.format_domain_error(&format_rows(&rows));
        return Some(DomainError { message, rows });
    }
    let rows = points.rows_without_weight.clone();
    (!rows.is_empty()).then(|| DomainError {
        message: format!(
            "An uncertainty must be above zero, but is zero, negative or missing in {}.",
            format_rows(&rows)
        ),
        rows,
    })
}

impl FitStatus {
    fn from_result(result: Result<FittedCurve, FitError>, initial_curves: &[Curve]) -> Self {
        match result {
            Ok(FittedCurve { curve, fit }) => Self::Solved(Shared::new(FitSolution {
                curve,
                fit,
                initial_curves: initial_curves.to_vec(),
                rounded_curve: OnceCell::new(),
                goodness_of_fit: OnceCell::new(),
                has_residual_pattern: OnceCell::new(),
                is_worse_than_mean: OnceCell::new(),
                reported_curve: OnceCell::new(),
                reported_fit: OnceCell::new(),
                influences: OnceCell::new(),
                replicates: OnceCell::new(),
            })),
            Err(reason) => Self::Infeasible(reason.message()),
        }
    }

    pub(crate) fn solution(&self) -> Option<&Shared<FitSolution>> {
        match self {
            Self::Solved(solution) => Some(solution),
            Self::Pending | Self::Infeasible(_) | Self::Stopped(_) => None,
        }
    }

    pub fn fit(&self) -> Option<&BestFit> {
        self.solution()?.fit.as_ref()
    }
}

impl FitSolution {
    /// The curve about the problem's origin, rounded to the digits that preserve its scores.
    #[deferred]
    pub(crate) fn rounded_curve(&self, problem: &Problem) -> &Curve {
        let test_set = problem.test_set();
        self.rounded_curve.get_or_init(|| match &self.fit {
            Some(fit) => fit.round_for_display(problem.observations(), test_set),
            None => {
                let curve = self.curve.with_origin(problem.origin).unwrap_or(self.curve.clone());
                curve.round_for_display(problem.observations(), None, test_set, &[])
            }
        })
    }

    /// The curve in the form that the card, the report and the exports state.
    #[deferred]
    pub(crate) fn reported_curve(&self, problem: &Problem) -> &ReportedCurve {
        self.reported_curve.get_or_init(|| {
            let rounded = self.rounded_curve(problem);
            let curve = self.curve.with_origin(rounded.origin).unwrap_or(self.curve.clone());
            problem.report_rounded_curve(&curve, rounded)
        })
    }

    /// The fit about the origin of `reported_curve`. Parameters whose standard error is
    /// meaningless are marked as undetermined.
    pub(crate) fn reported_fit(&self, problem: &Problem) -> Option<&BestFit> {
        let fit = self.fit.as_ref()?;
        Some(self.reported_fit.get_or_init(|| {
            let mut marked = fit.clone();
            for parameter in find_unconstrained_parameters(fit, problem.observations()) {
                marked.statuses[parameter] = ParameterStatus::Undetermined;
            }
            let reported = self.reported_curve(problem);
            let mut shifted = marked.with_origin(reported.curve.origin).unwrap_or(marked);
            // No standard error rounds a perfect fit, so remove the shift's rounding error here.
            if fit.scores.mse == 0.0 && shifted.curve.origin != fit.curve.origin {
                shifted.curve = reported.rounded_curve.clone();
            }
            shifted
        }))
    }

    pub(crate) fn is_worse_than_mean(&self, problem: &Problem) -> bool {
        let test =
            || self.fit.as_ref().is_some_and(|fit| is_worse_than_mean(fit, problem.observations()));
        *self.is_worse_than_mean.get_or_init(test)
    }

    pub(crate) fn goodness_of_fit(&self, problem: &Problem) -> Option<GoodnessOfFit> {
        let fit = self.fit.as_ref()?;
        Some(*self.goodness_of_fit.get_or_init(|| GoodnessOfFit::new(fit, problem.observations())))
    }

    pub(crate) fn has_residual_pattern(&self, problem: &Problem) -> bool {
        let test = || {
            self.fit.as_ref().is_some_and(|fit| has_residual_pattern(fit, problem.observations()))
        };
        *self.has_residual_pattern.get_or_init(test)
    }

    /// Whether `curve` has a lower loss than this fit and has not been tried as an initial value.
    pub(super) fn is_improved_by(&self, curve: &Curve, scores: Scores) -> bool {
        let is_lower = |fit: &BestFit| compare_scores(scores.loss(), fit.scores.loss()).is_lt();
        self.fit.as_ref().is_some_and(is_lower) && !self.initial_curves.contains(curve)
    }
}

impl Problem {
    pub(super) fn new(
        points: Shared<PartitionedPoints>,
        model: Model,
        origin: f64,
        fixed_values: Vec<Option<f64>>,
        mut shared_parameters: Vec<usize>,
    ) -> Self {
        shared_parameters
            .retain(|&index| !points.groups.is_empty() && fixed_values[index].is_none());
        let create_group = |group: &PointGroup| {
            let points = group.points.clone();
            let problem =
                Self::new(points, model.clone(), origin, fixed_values.clone(), Vec::new());
            Self { is_group: true, shared_parameters: shared_parameters.clone(), ..problem }.into()
        };
        let groups = points.groups.iter().map(create_group).collect();
        let domain_error = find_domain_error(&points, &model);
        let linearisation = model.linearising_transform().filter(|_| domain_error.is_none());
        Self {
            moments: linearisation
                .and_then(|transform| transform.compute_moments(&points.training.observations)),
            points,
            model,
            origin,
            fixed_values,
            domain_error,
            shared_parameters,
            groups,
            is_group: false,
            nested_sums: Cell::new(None),
            statuses: Default::default(),
        }
    }

    pub fn observations(&self) -> &Observations {
        &self.points.training.observations
    }

    fn test_set(&self) -> Option<&Observations> {
        Some(&self.points.test.observations).filter(|test| !test.is_empty())
    }

    /// Returns the equation and parameters with which a user's or student's `curve` is reported.
    pub fn report_curve(&self, curve: &Curve) -> ReportedCurve {
        self.report_rounded_curve(curve, curve)
    }

    fn report_rounded_curve(&self, curve: &Curve, rounded_curve: &Curve) -> ReportedCurve {
        // A shared parameter refers to the origin, as a fixed one does.
        let mut fixed_values = self.fixed_values.clone();
        self.shared_parameters.iter().for_each(|&index| fixed_values[index] = Some(0.0));
        let fixed_values = if curve.model == self.model { &fixed_values[..] } else { &[] };
        ReportedCurve::new(curve, rounded_curve, fixed_values, self.observations(), self.test_set())
    }

    pub fn point_count(&self) -> usize {
        self.points.training.len()
    }

    pub(crate) fn is_small(&self) -> bool {
        self.point_count() <= MAX_INTERACTIVE_POINTS
    }

    pub fn can_score(&self) -> bool {
        self.domain_error.is_none() && self.point_count() > 0
    }

    pub(crate) fn is_weighted(&self) -> bool {
        self.observations().uncertainties().is_some()
    }

    /// The problem of fitting one curve to all of the training points.
    pub fn create_fit_problem(&self, kind: FitKind, initial_curves: Vec<Curve>) -> FitProblem {
        FitProblem {
            model: self.model.clone(),
            observations: self.observations().clone(),
            origin: self.origin,
            fixed_values: self.fixed_values.clone(),
            starts: initial_curves,
            minimises_y_errors: kind == FitKind::BestForY,
        }
    }

    /// The groups that have training points, which excludes the hidden ones.
    fn iter_nonempty_groups(&self) -> impl Iterator<Item = &Shared<Self>> {
        self.groups.iter().filter(|group| group.point_count() > 0)
    }

    pub(crate) fn create_request(&self, kind: FitKind, initial_curves: Vec<Curve>) -> FitRequest {
        let groups = self.iter_nonempty_groups();
        FitRequest {
            kind,
            problem: self.create_fit_problem(kind, initial_curves),
            grouped: GroupedProblem {
                groups: groups.map(|group| group.create_fit_problem(kind, Vec::new())).collect(),
                shared_parameters: self.shared_parameters.clone(),
            },
        }
    }

    /// `None` unless at least two groups have a best fit.
    pub fn nested_sums(&self) -> Option<NestedSums> {
        self.nested_sums.get()
    }

    /// Returns the status of the fit `kind`, after solving it synchronously if that is cheap.
    pub(crate) fn poll_status(&self, kind: FitKind) -> FitStatus {
        let cell = &self.statuses[kind as usize];
        if *cell.borrow() == FitStatus::Pending && !self.is_group {
            let request = self.create_request(kind, Vec::new());
            match self.find_infeasibility_reason(kind) {
                Some(reason) => self.set_status(kind, &FitStatus::Infeasible(reason)),
                None => request
                    .try_run_inline(self.is_small())
                    .into_iter()
                    .for_each(|result| self.store_result(&request, result)),
            }
        }
        cell.borrow().clone()
    }

    fn find_infeasibility_reason(&self, kind: FitKind) -> Option<&'static str> {
        match kind {
            _ if self.domain_error.is_some() => Some("Some rows must be mended or left out first."),
            _ if self.point_count() == 0 => Some(FitError::NoPoints.message()),
            FitKind::LeastAbsolute if self.moments.is_none() => {
                Some("Least MAE is found only for a line, or a model that logarithms make one.")
            }
            FitKind::LeastAbsolute if self.fixed_values.iter().any(Option::is_some) => {
                Some("Least MAE is found only while no parameter is held.")
            }
            FitKind::LeastAbsolute if !self.shared_parameters.is_empty() => {
                Some("Least MAE is found only while no parameter is shared.")
            }
            FitKind::Best | FitKind::BestForY | FitKind::LeastAbsolute => None,
        }
    }

    /// Sets the status of the fit `kind`, also in every group.
    fn set_status(&self, kind: FitKind, status: &FitStatus) {
        self.statuses[kind as usize].replace(status.clone());
        self.groups.iter().for_each(|group| group.set_status(kind, status));
        if kind == FitKind::Best {
            self.nested_sums.set(None);
        }
    }

    pub(crate) fn store_result(&self, request: &FitRequest, result: Result<FitResponse, FitError>) {
        let (kind, starts) = (request.kind, &request.problem.starts);
        let response = match result {
            Ok(response) => response,
            Err(reason) => return self.set_status(kind, &FitStatus::Infeasible(reason.message())),
        };
        self.set_status(kind, &FitStatus::Infeasible(FitError::NoPoints.message()));
        self.statuses[kind as usize].replace(FitStatus::from_result(Ok(response.pooled), starts));
        for (group, result) in self.iter_nonempty_groups().zip(response.groups) {
            group.set_status(kind, &FitStatus::from_result(result, starts));
        }
        if kind == FitKind::Best {
            self.nested_sums.set(response.nested_sums);
        }
    }

    pub fn mark_stopped(&self, kind: FitKind, reason: &str) {
        self.set_status(kind, &FitStatus::Stopped(reason.into()));
    }

    /// Resets every stopped fit to pending.
    pub(crate) fn retry_stopped(&self) {
        for kind in FitKind::ALL {
            if matches!(*self.statuses[kind as usize].borrow(), FitStatus::Stopped(_)) {
                self.mark_pending(kind);
            }
        }
    }

    pub(super) fn mark_pending(&self, kind: FitKind) {
        self.set_status(kind, &FitStatus::Pending);
    }
}
