//! The actions of the Fit view, and their reducer.

use super::group_actions::GroupAction;
use super::initial_curves::InitialCurves;
use super::memo::FitMemo;
use super::viewport::compute_viewport;
use crate::core::data::MAX_MAGNITUDE;
use crate::core::fitting::gradient_descent::Scaling;
use crate::core::formula::Formula;
use crate::core::models::{Curve, INTERCEPT, Model};
use crate::core::numeric::{Axis, Interval, PerAxis, Point};
use crate::state::document::{
    AxisLimits, ChartLabels, CurveId, DataSelection, Dataset, DatasetEdit, DerivedEdit,
    DisplayToggle, FitSettings, GraphPart, HoldOut, MAX_PARAMETER, NewColumn, RowFilter,
    Uncertainty, UserCurveId, is_valid_axis_range, is_valid_prediction_list,
};

/// The initial formula of the custom model.
const DEFAULT_FORMULA: &str = "a x^2 + b";

/// Parameters are identified by their index in the model.
#[derive(Clone, Debug, PartialEq)]
pub enum FitAction {
    /// Sets a parameter from its slider, without changing the slider's range.
    MoveSlider(UserCurveId, usize, f64),
    /// Moves a slider by a number of steps, from the keyboard.
    StepSlider(UserCurveId, usize, f64),
    SetParameter(UserCurveId, usize, f64),
    /// Sets the intercept at x = 0 of a line that has a non-zero origin.
    SetInterceptAtZero(UserCurveId, f64),
    /// The curve was dragged or copied.
    SetCurve(UserCurveId, Curve),
    SetHidden(UserCurveId, bool),
    /// Hides the best fit and shows the red curve.
    StartManualFit,
    /// `None` frees the parameter again.
    FixParameter(usize, Option<f64>),
    SetModel(Model),
    /// Selects a model and shows its best fit.
    ChooseModel(Model),
    /// Selects the last custom formula, or else `DEFAULT_FORMULA`.
    UseCustomModel,
    SetColumn(Axis, usize),
    SwapColumns,
    /// Calculates a column, and plots it on an axis, if one is given.
    AddColumn(NewColumn, Option<Axis>),
    /// Deletes a calculated column.
    DeleteColumn(usize),
    SetUncertainty(Uncertainty),
    /// Sets the uncertainty of the column at this index, from which y is calculated.
    SetInputUncertainty(usize, Uncertainty),
    SetRange(Option<Interval>),
    SetFilter(RowFilter),
    SetHoldOut(HoldOut),
    Group(GroupAction),
    SetToggle(DisplayToggle, bool),
    /// Applies to the y axis, and also to the x axis for a power law.
    SetLogScale(bool),
    SetActiveCurve(CurveId),
    SetPredictor(CurveId),
    /// Sets the value on one axis from which the other coordinate is predicted.
    SetPredictionInput(Axis, Option<f64>),
    /// Likewise, for a list of values.
    SetPredictionList(Axis, Vec<f64>),
    EditDerived(DerivedEdit),
    SetChartLabels(ChartLabels),
    /// Includes a part in the exported graph, or omits it.
    SetGraphPart(GraphPart, bool),
    SetLearningRate(f64),
    SetDescentScaling(Scaling),
    SetDescentSteps(Option<u32>),
    /// Moves the point in `row`, or appends one if `row` is the row count. Locks the viewport.
    SetPoint {
        row: usize,
        point: Point,
    },
    /// `None` fits an axis to the data.
    Zoom(PerAxis<Option<Interval>>),
    /// Clears the zoom or, if there is none, the typed limits.
    ResetZoom,
    /// Also clears the axis's zoom.
    SetAxisLimits(Axis, AxisLimits),
    /// Updates the slider ranges after the best fit has been computed.
    Reconcile,
}

impl FitAction {
    /// Whether it changes the fitted data, which `lock_data` forbids.
    pub(crate) fn changes_data(&self) -> bool {
        matches!(
            self,
            Self::SetColumn(..)
                | Self::SwapColumns
                | Self::DeleteColumn(_)
                | Self::SetUncertainty(_)
                | Self::Group(
                    GroupAction::SetGroupBy(_)
                        | GroupAction::SetYColumn(..)
                        | GroupAction::SetHidden(..)
                        | GroupAction::SetReplicates { .. }
                )
                | Self::SetInputUncertainty(..)
                | Self::SetRange(_)
                | Self::SetFilter(_)
        )
    }

    pub(crate) fn can_change_columns(&self) -> bool {
        matches!(
            self,
            Self::SetColumn(..) | Self::SwapColumns | Self::AddColumn(..) | Self::DeleteColumn(_)
        )
    }

    pub(crate) fn changes_model(&self) -> bool {
        matches!(
            self,
            Self::SetModel(_)
                | Self::ChooseModel(_)
                | Self::UseCustomModel
                | Self::FixParameter(..)
                | Self::Group(GroupAction::SetShared(..))
        )
    }

    /// The curve that it moves.
    pub(crate) fn moved_curve_id(&self) -> Option<UserCurveId> {
        match self {
            Self::MoveSlider(curve_id, ..)
            | Self::StepSlider(curve_id, ..)
            | Self::SetCurve(curve_id, _) => Some(*curve_id),
            _ => None,
        }
    }
}

impl FitSettings {
    pub(in crate::state) fn apply(
        &mut self,
        action: FitAction,
        dataset: &mut Dataset,
        memo: &FitMemo,
    ) {
        let (data, columns) = (self.data, dataset.table.columns.len());
        match action {
            FitAction::MoveSlider(..) | FitAction::StepSlider(..) | FitAction::SetCurve(..) => {
                self.apply_curve_move(&action)
            }
            FitAction::SetParameter(curve_id, parameter, value)
                if parameter < self.fixed_values.len() =>
            {
                let keep_intercept =
                    self.user_curve(curve_id).keeps_intercept_at_zero && parameter != INTERCEPT;
                let at_zero =
                    self.curve(curve_id).with_origin_rounded(0.0).filter(|_| keep_intercept);
                let curve = at_zero.unwrap_or_else(|| self.curve(curve_id));
                self.move_curve(curve_id, &curve.with_value(parameter, value), keep_intercept);
            }
            FitAction::SetInterceptAtZero(curve_id, intercept)
                if self.model.linearising_transform().is_some() =>
            {
                if let Some(at_zero) = self.curve(curve_id).with_origin_rounded(0.0) {
                    self.move_curve(curve_id, &at_zero.with_value(INTERCEPT, intercept), true);
                }
            }
            FitAction::SetHidden(curve_id, is_hidden) => {
                self.curves[curve_id as usize].is_hidden = is_hidden
            }
            FitAction::StartManualFit => self.start_manual_fit(dataset),
            FitAction::FixParameter(parameter, value) if parameter < self.fixed_values.len() => {
                self.fix_parameter(parameter, value, dataset, memo)
            }
            FitAction::SetModel(model) => self.set_model(model, dataset, memo),
            FitAction::ChooseModel(model) => {
                self.display.set(DisplayToggle::BestFit, true);
                self.set_model(model, dataset, memo);
            }
            FitAction::UseCustomModel if !matches!(self.model, Model::Custom(_)) => {
                if let Some(formula) =
                    self.last_formula.clone().or(Formula::parse(DEFAULT_FORMULA).ok())
                {
                    self.set_model(Model::Custom(formula), dataset, memo);
                }
            }
            FitAction::SetColumn(axis, column) if dataset.table.is_numeric_column(column) => {
                let mut columns = data.columns;
                columns[axis] = column;
                self.set_columns(columns, dataset, memo);
            }
            FitAction::SwapColumns => {
                self.set_columns(PerAxis::new(data.columns.y, data.columns.x), dataset, memo)
            }
            FitAction::AddColumn(new, axis) => {
                if let Some(extended) = dataset.apply_edit(DatasetEdit::AddColumn(new)) {
                    *dataset = extended;
                    axis.into_iter().for_each(|axis| {
                        self.apply(FitAction::SetColumn(axis, columns), dataset, memo)
                    });
                }
            }
            FitAction::DeleteColumn(column) => self.delete_column(column, dataset, memo),
            FitAction::SetUncertainty(uncertainty)
                if uncertainty != data.uncertainty && uncertainty.is_valid(&dataset.table) =>
            {
                self.apply_group_action(GroupAction::CLEAR_REPLICATES, dataset, memo);
                // A value that is retyped describes the same column as before.
                let is_typed = |uncertainty| {
                    !matches!(uncertainty, Uncertainty::None | Uncertainty::Column(_))
                };
                let uncertainty_subject = match is_typed(uncertainty) && is_typed(data.uncertainty)
                {
                    true => data.uncertainty_subject,
                    false => uncertainty.infer_subject(dataset, data.columns.y),
                };
                let data = DataSelection { uncertainty, uncertainty_subject, ..data };
                self.change_points(dataset, memo, &|settings| {
                    settings.data = data;
                    settings.record_input_uncertainty(
                        uncertainty_subject.unwrap_or(data.columns.y),
                        None,
                    );
                    settings.infer_input_uncertainties(dataset);
                });
            }
            FitAction::SetInputUncertainty(column, uncertainty)
                if self.list_y_inputs(dataset).contains(&column)
                    && uncertainty.is_valid(&dataset.table) =>
            {
                self.change_points(dataset, memo, &|settings| {
                    settings.set_input_uncertainty(column, uncertainty)
                });
            }
            FitAction::SetFilter(filter) if filter != self.filter && filter.is_valid(columns) => {
                self.change_points(dataset, memo, &|settings| settings.filter = filter.clone());
                self.zoom = PerAxis::default();
            }
            FitAction::SetRange(range) if range.is_none_or(|range| range.low <= range.high) => {
                let range = range.filter(|range| range.low.is_finite() || range.high.is_finite());
                let range = range.map(|range| Interval::new(range.low + 0.0, range.high + 0.0));
                self.set_data_selection(DataSelection { range, ..data }, dataset, memo);
            }
            FitAction::SetHoldOut(hold_out) if hold_out.is_valid() => {
                self.set_data_selection(DataSelection { hold_out, ..data }, dataset, memo);
                self.zoom = PerAxis::default();
            }
            FitAction::Group(action) => {
                if let GroupAction::SetReplicates { bar: Some(_), .. } = action {
                    self.apply(FitAction::SetUncertainty(Uncertainty::None), dataset, memo);
                }
                self.apply_group_action(action, dataset, memo)
            }
            FitAction::SetToggle(toggle, is_on) => {
                self.set_toggle(toggle, is_on);
                memo.get_problem(dataset, self).retry_stopped();
            }
            FitAction::SetLogScale(is_on) => {
                self.set_toggle(DisplayToggle::LogY, is_on);
                if self.model.is_log_log() {
                    self.set_toggle(DisplayToggle::LogX, is_on);
                }
            }
            FitAction::SetActiveCurve(curve_id) => self.display.active_curve = Some(curve_id),
            FitAction::SetPredictor(curve_id) => self.display.predictor = Some(curve_id),
            FitAction::SetPredictionInput(axis, value) => {
                self.enter_prediction_list(axis, value.as_slice())
            }
            FitAction::SetPredictionList(axis, values) => self.enter_prediction_list(axis, &values),
            FitAction::EditDerived(edit) => self.derived_quantities.apply_edit(edit),
            FitAction::SetChartLabels(labels) if labels.is_within_limits() => {
                self.chart_labels = labels
            }
            FitAction::SetGraphPart(part, is_included) => {
                self.graph.set_included(part, is_included)
            }
            FitAction::SetLearningRate(rate) if rate > 0.0 => self.learning_rate = rate,
            FitAction::SetDescentScaling(scaling) => self.descent_scaling = scaling,
            FitAction::SetDescentSteps(count) => self.descent_steps = count,
            FitAction::SetPoint { row, point }
                if point.x.abs() + point.y.abs() <= MAX_MAGNITUDE =>
            {
                self.set_point(row, point, dataset, memo);
            }
            FitAction::Zoom(intervals)
                if intervals.into_iter().flatten().all(is_valid_axis_range) =>
            {
                self.zoom = intervals.map(|interval| {
                    interval.map(|interval| Interval::new(interval.low + 0.0, interval.high + 0.0))
                });
            }
            FitAction::ResetZoom if self.zoom == PerAxis::default() => {
                self.axis_limits = PerAxis::default()
            }
            FitAction::ResetZoom => self.zoom = PerAxis::default(),
            FitAction::SetAxisLimits(axis, limits) if limits.is_valid() => {
                (self.axis_limits[axis], self.zoom[axis]) = (limits, None)
            }
            FitAction::Reconcile => self.reconcile_with_fit(dataset, memo),
            _ => {}
        }
    }

    /// Applies an action that has a `moved_curve_id`, and ignores any other.
    pub(in crate::state) fn apply_curve_move(&mut self, action: &FitAction) {
        match *action {
            FitAction::MoveSlider(curve_id, parameter, value) => {
                self.move_slider(curve_id, parameter, value)
            }
            FitAction::StepSlider(curve_id, parameter, steps) => {
                let user = self.user_curve(curve_id);
                if let Some((slider, &value)) =
                    user.sliders.get(parameter).zip(user.values.get(parameter))
                {
                    let stepped = slider.range.clamp(slider.advance_value(value, steps));
                    self.move_slider(curve_id, parameter, stepped);
                }
            }
            FitAction::SetCurve(curve_id, ref curve) if curve.is_valid() => {
                self.move_curve(curve_id, curve, false)
            }
            _ => {}
        }
    }

    fn enter_prediction_list(&mut self, axis: Axis, values: &[f64]) {
        if values != self.list_prediction_inputs(axis) && is_valid_prediction_list(values) {
            self.set_prediction_inputs(axis, values);
            // Reset the zoom so that the viewport includes the prediction.
            self.zoom = PerAxis::default();
        }
    }

    fn move_slider(&mut self, curve_id: UserCurveId, parameter: usize, value: f64) {
        let user = &mut self.curves[curve_id as usize];
        if self.fixed_values.get(parameter) == Some(&None)
            && value.abs() <= MAX_PARAMETER
            && value != user.values[parameter]
        {
            (user.values[parameter], user.keeps_intercept_at_zero) = (value + 0.0, false);
            user.sliders[parameter] = user.sliders[parameter].expand_to_include(value);
            self.auto_initialises_curves = false;
        }
    }

    fn move_curve(&mut self, curve_id: UserCurveId, curve: &Curve, keep_intercept: bool) {
        if *curve != self.curve(curve_id) {
            self.set_curve(curve_id, curve);
            self.curves[curve_id as usize].keeps_intercept_at_zero = keep_intercept;
            self.auto_initialises_curves = false;
        }
    }

    fn fix_parameter(
        &mut self,
        parameter: usize,
        value: Option<f64>,
        dataset: &Dataset,
        memo: &FitMemo,
    ) {
        if value == self.fixed_values[parameter]
            || value.is_some_and(|value| value.is_nan() || value.abs() > MAX_PARAMETER)
        {
            return;
        }
        if value.is_some() && self.model.depends_on_origin(parameter) {
            self.adopt_reported_origin(&memo.get_problem(dataset, self));
        }
        self.fixed_values[parameter] = value.map(|value| value + 0.0);
        self.replace_sliders(InitialCurves::from_problem(&memo.get_problem(dataset, self)));
        self.reconcile_with_fit(dataset, memo);
    }

    fn set_model(&mut self, model: Model, dataset: &Dataset, memo: &FitMemo) {
        if model == self.model {
            return;
        }
        // "Log scale" covers the x axis only under a power law.
        let log_axes = self.display.log_axes();
        if log_axes.x == (log_axes.y && self.model.is_log_log()) {
            self.display.set(DisplayToggle::LogX, log_axes.y && model.is_log_log());
        }
        // Each parameter's previous index, if the same custom formula is being edited.
        let old_indices: Vec<Option<usize>> = match (&self.model, &model) {
            (Model::Custom(old), Model::Custom(new)) => {
                let find_index = |name| old.parameters().iter().position(|other| other == name);
                new.parameters().iter().map(find_index).collect()
            }
            _ => vec![None; model.parameter_count()],
        };
        let keeps_curves = !self.auto_initialises_curves && old_indices.iter().any(Option::is_some);
        let old_curves = UserCurveId::ALL.map(|curve_id| (curve_id, self.curve(curve_id)));
        self.fixed_values = old_indices.iter().map(|index| self.fixed_values[(*index)?]).collect();
        let shared = &mut self.grouping.shared_parameters;
        *shared = (0..old_indices.len())
            .filter(|&index| old_indices[index].is_some_and(|old| shared.contains(&old)))
            .collect();
        if let Model::Custom(formula) = std::mem::replace(&mut self.model, model) {
            self.last_formula = Some(formula);
        }
        self.last_formula.take_if(|_| matches!(self.model, Model::Custom(_)));
        self.origin = 0.0;
        self.reinitialise(dataset, memo);
        for (curve_id, old) in old_curves.into_iter().filter(|_| keeps_curves) {
            let mut curve = self.curve(curve_id);
            for (value, index) in curve.values.iter_mut().zip(&old_indices) {
                *value = index.map_or(*value, |index| old.values[index]);
            }
            self.set_curve(curve_id, &curve);
            self.auto_initialises_curves = false;
        }
    }

    fn set_data_selection(&mut self, data: DataSelection, dataset: &Dataset, memo: &FitMemo) {
        if data != self.data {
            self.change_points(dataset, memo, &|settings| settings.data = data);
        }
    }

    /// Applies a `change` that affects the points or their weights, but not the columns.
    fn change_points(&mut self, dataset: &Dataset, memo: &FitMemo, change: &dyn Fn(&mut Self)) {
        self.freeze_visible_curves(dataset, memo);
        change(self);
        self.reconcile_unless_large(dataset, memo);
    }

    fn set_toggle(&mut self, toggle: DisplayToggle, is_on: bool) {
        let previous = self.display.log_axes();
        self.display.set(toggle, is_on);
        self.zoom = Axis::BOTH.map(|axis| {
            self.zoom[axis].filter(|_| self.display.log_axes()[axis] == previous[axis])
        });
    }

    fn set_point(&mut self, row: usize, point: Point, dataset: &mut Dataset, memo: &FitMemo) {
        let cells =
            Axis::BOTH.map(|axis| (self.data.columns[axis], point[axis])).into_iter().collect();
        if let Some(edited) = dataset.apply_edit(DatasetEdit::SetCells { row, cells }) {
            self.freeze_visible_curves(dataset, memo);
            let points = memo.get_points(dataset, self);
            let cached =
                memo.viewport.get_cached(&(points.clone(), self.zoom, self.display.log_axes()));
            self.zoom = cached
                .unwrap_or_else(|| compute_viewport(&points, self, &[]))
                .map(|axis| Some(axis.interval));
            *dataset = edited;
            self.reconcile_with_fit(dataset, memo);
        }
    }
}
