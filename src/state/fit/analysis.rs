//! The numeric results that the Fit view derives from a document.

use super::memo::{CurveScores, FitMemo, UpdateRate};
use super::overlay::CurveOverlay;
use super::prediction::Prediction;
use super::problem::{FitSolution, FitStatus, Problem};
use super::request::FitRequest;
use super::viewport::compute_viewport;
use crate::core::data::{Column, ResponseScale, Table, Viewport};
use crate::core::fitting::{BestFit, Method};
use crate::core::models::{Curve, PointError};
use crate::core::numeric::{Axis, PerAxis, Point, Shared};
use crate::state::document::{
    CurveId, Dataset, DisplayToggle, Document, ExerciseRules, FitKind, FitSettings, PointId,
    UserCurveId, ViewSettings,
};

/// A curve that is on the plot.
#[derive(Clone, Debug, PartialEq)]
pub struct VisibleCurve {
    pub curve_id: CurveId,
    pub curve: Curve,
    /// `curve`, rounded to the digits that its displayed equation needs.
    pub rounded_curve: Curve,
    pub scores: CurveScores,
}

/// A group of points with its own best fit. Ungrouped data is one group with an empty name.
#[derive(Clone, Debug, PartialEq)]
pub struct FitGroup {
    pub index: usize,
    pub name: String,
    /// A hidden group has no points and no fit.
    pub is_hidden: bool,
    /// The group's points, and the argument for the methods of its `FitSolution`.
    pub problem: Shared<Problem>,
    pub best: FitStatus,
}

#[derive(Debug)]
pub struct FitAnalysis {
    pub dataset: Dataset,
    pub settings: FitSettings,
    pub rules: ExerciseRules,
    pub update_rate: UpdateRate,
    /// Whether values get DOM ids, which must be unique on the page.
    pub has_ids: bool,
    /// The points of all visible groups.
    pub problem: Shared<Problem>,
    /// In order of first appearance, including the hidden ones.
    pub groups: Vec<FitGroup>,
    /// In the result of `select_group`, the group that it describes.
    pub selected_group: Option<FitGroup>,
    pub viewport: Viewport,
    /// User curves first, then fitted curves.
    pub curves: Vec<VisibleCurve>,
    /// One curve for all visible points. Computed even when hidden, because the verdict uses it.
    pub best: FitStatus,
    /// Fits that the settings request, each with its solver status.
    pub requested_fits: Vec<(CurveId, FitKind, FitStatus)>,
    /// The previous best fits, displayed while the new ones are pending.
    pub stale_best: Vec<Curve>,
    pub prediction: Option<Shared<Prediction>>,
    pub overlays: Vec<Shared<CurveOverlay>>,
}

impl FitAnalysis {
    /// `None` for a document of another view.
    pub fn new(document: &Document, memo: &FitMemo, update_rate: UpdateRate) -> Option<Self> {
        Self::with_rules(document.rules(), document, memo, update_rate)
    }

    /// Like `new`, with `rules` instead of the document's rules.
    pub(crate) fn with_rules(
        rules: ExerciseRules,
        document: &Document,
        memo: &FitMemo,
        update_rate: UpdateRate,
    ) -> Option<Self> {
        let ViewSettings::Fit(settings) = &document.settings else {
            return None;
        };
        let problem = memo.get_problem(&document.dataset, settings);
        let mut analysis = Self {
            dataset: document.dataset.clone(),
            settings: FitSettings::clone(settings),
            rules,
            update_rate,
            has_ids: true,
            viewport: compute_viewport(&problem.points, settings, &[]),
            curves: Vec::new(),
            best: problem.poll_status(FitKind::Best),
            requested_fits: Vec::new(),
            stale_best: Vec::new(),
            groups: Vec::new(),
            selected_group: None,
            prediction: None,
            overlays: Vec::new(),
            problem,
        };
        analysis.add_user_curves(memo);
        analysis.add_groups();
        analysis.add_fitted_curves(memo);
        analysis.add_prediction(memo);
        Some(analysis)
    }

    /// Like `new`, but runs every pending fit synchronously.
    pub fn compute_blocking(document: &Document, memo: &FitMemo) -> Option<Self> {
        let analysis = Self::new(document, memo, UpdateRate::Idle)?;
        let Some(request) = analysis.next_fit_request() else {
            return Some(analysis);
        };
        analysis.problem.store_result(&request, request.run());
        Self::compute_blocking(document, memo)
    }

    fn add_curve(&mut self, curve_id: CurveId, curve: Curve, rounded_curve: Curve, memo: &FitMemo) {
        let problem = self.get_curve_problem(curve_id);
        let fit = self.find_solution(curve_id).and_then(|solution| solution.fit.as_ref());
        let known_scores = fit.and_then(BestFit::get_curve_scores);
        let scores = memo.get_scores(curve_id, problem, &curve, known_scores, self.update_rate);
        self.curves.push(VisibleCurve { curve_id, curve, rounded_curve, scores });
    }

    fn add_user_curves(&mut self, memo: &FitMemo) {
        for curve_id in self.settings.visible_curve_ids().collect::<Vec<_>>() {
            let curve = self.settings.curve(curve_id);
            self.add_curve(CurveId::User(curve_id), curve.clone(), curve, memo);
        }
        let has_lower_loss = |user: &VisibleCurve| {
            let pair = self.best.solution().zip(user.scores.training.ready());
            pair.is_some_and(|(best, scores)| best.is_improved_by(&user.curve, scores))
        };
        // The solver can stop at a local minimum. Rerun it if a user curve has a lower loss.
        let is_iterative = || {
            self.problem.create_fit_problem(FitKind::Best, Vec::new()).select_method()
                == Method::Search
        };
        if self.curves.iter().any(has_lower_loss) && is_iterative() {
            self.problem.mark_pending(FitKind::Best);
            self.best = FitStatus::Pending;
        }
    }

    fn add_groups(&mut self) {
        let create_group = |index, name: &str, is_hidden, problem: &Shared<Problem>| FitGroup {
            index,
            name: name.into(),
            is_hidden,
            problem: problem.clone(),
            best: problem.poll_status(FitKind::Best),
        };
        let groups = self.problem.points.groups.iter().zip(&self.problem.groups).enumerate();
        self.groups = groups
            .map(|(index, (group, problem))| {
                create_group(index, &group.name, group.is_hidden, problem)
            })
            .collect();
        if self.groups.is_empty() {
            self.groups.push(create_group(0, "", false, &self.problem));
        }
    }

    fn add_fitted_curves(&mut self, memo: &FitMemo) {
        let display = self.settings.display;
        let has_best = display.is_on(DisplayToggle::BestFit);
        let is_log_response = self.settings.model.response_scale() != ResponseScale::Y;
        let groups: Vec<FitGroup> = self.visible_groups().cloned().collect();
        for (kind, is_on) in [
            (FitKind::Best, has_best),
            (
                FitKind::BestForY,
                has_best && is_log_response && display.is_on(DisplayToggle::BestForY),
            ),
            (FitKind::LeastAbsolute, display.is_on(DisplayToggle::LeastAbsolute)),
        ] {
            if !is_on || self.rules.hide_best_fit {
                continue;
            }
            // This solves the groups' problems too, if that is cheap.
            self.problem.poll_status(kind);
            for FitGroup { index, problem, .. } in &groups {
                let (curve_id, status) = (CurveId::Fit(kind, *index), problem.poll_status(kind));
                self.requested_fits.push((curve_id, kind, status.clone()));
                if let Some(solution) = status.solution() {
                    let rounded_curve = solution.rounded_curve(problem).clone();
                    self.add_curve(curve_id, solution.curve.clone(), rounded_curve, memo);
                }
            }
        }
        let key = (self.settings.model.clone(), self.settings.data.columns);
        match &self.best {
            FitStatus::Solved(_) => {
                let solutions = groups.iter().filter_map(|group| group.best.solution());
                memo.last_best.set(key, solutions.map(|best| best.curve.clone()).collect())
            }
            FitStatus::Pending if self.shows_best_fit() => {
                self.stale_best = memo.last_best.get_cached(&key).unwrap_or_default()
            }
            FitStatus::Pending | FitStatus::Infeasible(_) | FitStatus::Stopped(_) => {}
        }
    }

    pub(super) fn add_prediction(&mut self, memo: &FitMemo) {
        let settings = &self.settings;
        let has_input = settings.prediction_inputs != PerAxis::default();
        self.prediction = self.predictor().filter(|_| has_input).map(
            |VisibleCurve { curve_id, curve, .. }| {
                let problem = self.get_curve_problem(*curve_id);
                let requested = self.requested_fits.iter().find(|(other, ..)| other == curve_id);
                let fit = requested.and_then(|(.., status)| status.fit());
                let (inputs, further) =
                    (settings.prediction_inputs, &settings.further_prediction_inputs);
                let key = ((problem.clone(), curve.clone()), *curve_id, inputs, further.clone());
                memo.prediction.get_or_compute(key, || {
                    let mut prediction = Prediction::new(problem, *curve_id, curve, fit, inputs);
                    // The analysis of one group is never drawn.
                    if self.selected_group.is_none() {
                        prediction.add_further_points(problem, curve, further);
                    }
                    prediction.into()
                })
            },
        );
        let problem = &self.problem;
        let key = (problem.points.clone(), settings.zoom, settings.display.log_axes());
        let cached =
            memo.viewport.get_cached(&key).filter(|_| self.update_rate != UpdateRate::Idle);
        let expanded = || {
            let markers: Vec<Point> = self.prediction.as_ref()?.points().collect();
            Some(compute_viewport(&problem.points, settings, &markers))
        };
        self.viewport = cached.or_else(expanded).unwrap_or(self.viewport);
        memo.viewport.set(key, self.viewport);
    }

    pub fn find_curve(&self, curve_id: CurveId) -> Option<&VisibleCurve> {
        self.curves.iter().find(|visible| visible.curve_id == curve_id)
    }

    /// `None` for a user curve, and for a fit that is hidden or not solved.
    pub(crate) fn find_solution(&self, curve_id: CurveId) -> Option<&FitSolution> {
        let (.., status) = self.requested_fits.iter().find(|requested| requested.0 == curve_id)?;
        Some(status.solution()?)
    }

    pub fn user_curves(&self) -> impl Iterator<Item = (UserCurveId, &VisibleCurve)> {
        self.curves.iter().filter_map(|visible| Some((visible.curve_id.user_curve_id()?, visible)))
    }

    /// The visible curve that the residual plot and the mean square describe.
    pub fn active_curve(&self) -> Option<&VisibleCurve> {
        let selected =
            self.settings.display.active_curve.and_then(|curve_id| self.find_curve(curve_id));
        selected.or(self.curves.first())
    }

    pub(crate) fn predictor(&self) -> Option<&VisibleCurve> {
        let selected = self.settings.display.predictor.and_then(|id| self.find_curve(id));
        let is_best = |visible: &&VisibleCurve| visible.curve_id.fit_kind() == Some(FitKind::Best);
        selected.or(self.curves.iter().find(is_best)).or(self.curves.first())
    }

    /// The active curve and, if it is a fit, the fits of that kind to the other groups.
    pub fn active_curves(&self) -> impl Iterator<Item = &VisibleCurve> {
        let active_id = self.active_curve().map(|visible| visible.curve_id.id());
        self.curves.iter().filter(move |visible| Some(visible.curve_id.id()) == active_id)
    }

    /// The curves whose residuals are drawn and tabulated: the user curves and the active curves.
    pub(crate) fn residual_curves(&self) -> impl Iterator<Item = &VisibleCurve> {
        let active_fits =
            self.active_curves().filter(|active| active.curve_id.fit_kind().is_some());
        self.user_curves().map(|(_, visible)| visible).chain(active_fits)
    }

    /// Whether Group by divides the points, even into a single group.
    pub fn is_grouped(&self) -> bool {
        !self.problem.groups.is_empty()
    }

    pub fn visible_groups(&self) -> impl Iterator<Item = &FitGroup> {
        self.groups.iter().filter(|group| !group.is_hidden)
    }

    /// The points on which a curve is scored: its group's or, for a user curve, all visible points.
    pub fn get_curve_problem(&self, curve_id: CurveId) -> &Shared<Problem> {
        let group = curve_id.group_index().and_then(|index| self.problem.groups.get(index));
        group.unwrap_or(&self.problem)
    }

    /// Whether a drag is in progress on too many points to repeat a pass over them.
    pub fn defers_costly_results(&self) -> bool {
        self.update_rate != UpdateRate::Idle && !self.problem.is_small()
    }

    pub(crate) fn shows_best_fit(&self) -> bool {
        self.settings.display.is_on(DisplayToggle::BestFit) && !self.rules.hide_best_fit
    }

    pub(crate) fn pending_fit_kinds(&self) -> impl Iterator<Item = FitKind> {
        let statuses = [(FitKind::Best, &self.best)]
            .into_iter()
            .chain(self.requested_fits.iter().map(|(_, kind, status)| (*kind, status)));
        statuses.filter(|(_, status)| **status == FitStatus::Pending).map(|(kind, _)| kind)
    }

    /// Returns the next pending request for the worker.
    pub fn next_fit_request(&self) -> Option<FitRequest> {
        let kind = self.pending_fit_kinds().next()?;
        let user_curves = self.user_curves().map(|(_, user)| user.curve.clone());
        let best = self.best.solution().map(|best| best.curve.clone());
        let previous_best = best.into_iter().chain(self.stale_best.iter().cloned());
        Some(self.problem.create_request(kind, user_curves.chain(previous_best).collect()))
    }

    /// Returns the prediction and residual at `point`. `None` if scoring is impossible or the
    /// squared residual is not finite.
    pub(crate) fn compute_point_error(
        &self,
        visible: &VisibleCurve,
        point: Point,
    ) -> Option<PointError> {
        let tolerance = self.problem.can_score().then(|| {
            visible
                .curve
                .compute_rounding_tolerance(self.get_curve_problem(visible.curve_id).observations())
        })?;
        Some(visible.curve.compute_point_error(point.x, point.y, tolerance))
            .filter(|error| error.squared_error.is_finite())
    }

    /// Returns `error`'s fraction of the sum of squares. `None` if that sum is zero or undefined.
    pub(crate) fn compute_error_fraction(
        &self,
        visible: &VisibleCurve,
        error: PointError,
    ) -> Option<f64> {
        let total = visible.scores.training.ready()?.sum_of_squares;
        (total > 0.0).then(|| (error.squared_error / total).min(1.0))
    }

    /// Whether any training point is outside the viewport.
    pub fn is_zoomed_in(&self) -> bool {
        let observations = self.problem.observations();
        let series = PerAxis::new(&observations.x, &observations.y);
        Axis::BOTH.into_iter().any(|axis| {
            let (viewport, extent) =
                (self.viewport[axis], series[axis].drawable_extent(self.viewport[axis].is_log));
            extent.is_some_and(|extent| viewport.interval.union(extent) != viewport.interval)
        })
    }

    /// Returns the table and row index of the point `id`.
    pub(crate) fn source_row(&self, id: PointId) -> (&Table, usize) {
        match id {
            PointId::Row(row) | PointId::Cell { row, .. } => (&self.dataset.table, row),
            PointId::PresetTestRow(row) => (&self.problem.points.test.table, row),
        }
    }

    /// `None` when the row does not exist, lacks x or y, or is filtered out.
    pub(crate) fn point(&self, id: PointId) -> Option<Point> {
        let (table, row) = self.source_row(id);
        if id != PointId::PresetTestRow(row) && self.problem.points.is_filtered_out(row) {
            return None;
        }
        let value = |column: usize| {
            table.columns.get(column)?.values.get(row).copied().filter(|value| !value.is_nan())
        };
        let mut columns = self.settings.data.columns;
        if let PointId::Cell { column, .. } = id {
            columns.y = column;
        }
        let values = columns.map(value);
        Some(Point::new(values.x?, values.y?))
    }

    pub fn column(&self, axis: Axis) -> &Column {
        let stacked = self.problem.points.stacked_column.as_ref().filter(|_| axis == Axis::Y);
        stacked.unwrap_or(&self.dataset.table.columns[self.settings.data.columns[axis]])
    }

    /// Returns the columns in use and their formula dependencies.
    pub(crate) fn list_table_columns(&self) -> Vec<usize> {
        self.dataset.with_dependencies(
            self.settings.clone().columns_mut().into_iter().map(|column| *column),
        )
    }

    /// The axes whose logarithm the model takes.
    pub(crate) fn log_transformed_axes(&self) -> impl Iterator<Item = Axis> {
        let model = &self.settings.model;
        let is_log = PerAxis::new(
            model.linearising_transform().is_some_and(|transform| transform.is_log_x),
            model.response_scale() == ResponseScale::LnY,
        );
        Axis::BOTH.into_iter().filter(move |&axis| is_log[axis])
    }

    /// False if the data is locked, a plotted column is calculated, or there are several y columns.
    pub fn can_move_points(&self) -> bool {
        let is_editable = |column| self.dataset.find_calculated_column(column).is_none();
        !self.rules.lock_data
            && self.problem.points.y_columns.is_empty()
            && self.settings.data.columns.into_iter().all(is_editable)
    }

    /// Residuals are to scale only if the y axis has the same scale as the scored response.
    pub(crate) fn can_draw_residuals(&self) -> bool {
        self.viewport.y.is_log == (self.settings.model.response_scale() == ResponseScale::LnY)
            && self.problem.can_score()
    }
}
