//! Reconciles the sliders, the origin and unmodified curves with the data.

use super::initial_curves::{InitialCurves, create_round_lines};
use super::memo::FitMemo;
use crate::core::fitting::gradient_descent::DEFAULT_LEARNING_RATE;
use crate::core::models::{Curve, Model};
use crate::core::numeric::{Axis, Line, PerAxis};
use crate::state::document::{
    DataSelection, Dataset, DisplayToggle, FitKind, FitSettings, Preset, PresetMetadata,
    RANDOM_TITLE, UserCurveId,
};

/// With more points than this, the residual squares are initially hidden.
const MAX_POINTS_FOR_SQUARES: usize = 20;

impl FitSettings {
    /// Creates settings for manual fitting, with both user curves visible.
    pub(in crate::state) fn new(
        dataset: &Dataset,
        columns: PerAxis<usize>,
        model: Model,
        memo: &FitMemo,
    ) -> Self {
        let mut settings = Self::without_curves(dataset, columns, model);
        settings.reinitialise(dataset, memo);
        settings
    }

    /// Like `new` for a straight line through the first two columns, with the user curves at `lines`.
    pub(in crate::state) fn from_lines(dataset: &Dataset, lines: &[Line], memo: &FitMemo) -> Self {
        let mut settings = Self::without_curves(dataset, PerAxis::new(0, 1), Model::Line);
        let problem = memo.get_problem(dataset, &settings);
        if let Some(moments) = &problem.moments {
            settings.set_initial_curves(InitialCurves::from_line(&problem, moments, None));
        }
        settings.set_initial_lines(lines);
        settings
    }

    fn without_curves(dataset: &Dataset, columns: PerAxis<usize>, model: Model) -> Self {
        let mut settings = Self {
            data: DataSelection { columns, ..DataSelection::default() },
            fixed_values: vec![None; model.parameter_count()],
            model,
            learning_rate: DEFAULT_LEARNING_RATE,
            ..Self::default()
        };
        settings
            .display
            .set(DisplayToggle::Squares, dataset.table.row_count() <= MAX_POINTS_FOR_SQUARES);
        settings
    }

    /// Shows the best fit and hides the user curves and the squares.
    pub(in crate::state) fn show_only_best_fit(&mut self) {
        self.curves.iter_mut().for_each(|user| user.is_hidden = true);
        self.display.set(DisplayToggle::BestFit, true);
        self.display.set(DisplayToggle::Squares, false);
    }

    /// Shows the red curve and hides the best fit.
    pub(in crate::state) fn start_manual_fit(&mut self, dataset: &Dataset) {
        self.curves[UserCurveId::Red as usize].is_hidden = false;
        self.display.set(DisplayToggle::BestFit, false);
        self.display
            .set(DisplayToggle::Squares, dataset.table.row_count() <= MAX_POINTS_FOR_SQUARES);
    }

    /// Resets the sliders, curves and zoom, after a change that invalidates them.
    pub(in crate::state) fn reinitialise(&mut self, dataset: &Dataset, memo: &FitMemo) {
        self.zoom = PerAxis::default();
        let is_locked = self.is_origin_locked();
        if let Some(origin) = self.find_preset_origin(dataset).filter(|_| !is_locked) {
            self.origin = origin;
        }
        self.initialise_curves(dataset, memo);
        let preset_lines = match dataset.unmodified_preset() {
            Some(preset) => self.match_preset(preset).and_then(|metadata| metadata.initial_lines),
            None if dataset.title == RANDOM_TITLE => {
                create_round_lines(&memo.get_problem(dataset, self))
            }
            None => None,
        };
        self.set_initial_lines(preset_lines.as_slice().as_flattened());
    }

    fn set_initial_lines(&mut self, lines: &[Line]) {
        for (curve_id, &line) in UserCurveId::ALL.into_iter().zip(lines) {
            self.set_curve(curve_id, &Curve::from_line(self.model.clone(), line));
            self.auto_initialises_curves = false;
        }
    }

    /// Returns the metadata of `preset`, if the columns and the model are the ones that it opens with.
    fn match_preset(&self, preset: Preset) -> Option<PresetMetadata> {
        Some(preset.metadata()).filter(|metadata| {
            (self.data.columns, &self.model) == (PerAxis::new(0, 1), &metadata.model)
        })
    }

    fn find_preset_origin(&self, dataset: &Dataset) -> Option<f64> {
        self.match_preset(dataset.preset?)?.origin
    }

    fn initialise_curves(&mut self, dataset: &Dataset, memo: &FitMemo) {
        self.origin = self.select_origin(dataset, memo);
        self.set_initial_curves(InitialCurves::from_problem(&memo.get_problem(dataset, self)));
    }

    fn set_initial_curves(&mut self, initial: InitialCurves) {
        self.sliders = initial.sliders;
        for (curve_id, curve) in UserCurveId::ALL.into_iter().zip(&initial.curves) {
            // Set valid defaults first, since `set_curve` may reject the curve.
            let user = &mut self.curves[curve_id as usize];
            user.values = self.fixed_values.iter().map(|fixed| fixed.unwrap_or(1.0)).collect();
            (user.sliders, user.keeps_intercept_at_zero) = (self.sliders.clone(), false);
            self.set_curve(curve_id, curve);
        }
        self.auto_initialises_curves = true;
    }

    /// Keeps the current origin if it is near the data or a fixed parameter depends on it.
    fn select_origin(&self, dataset: &Dataset, memo: &FitMemo) -> f64 {
        let extent = memo.get_points(dataset, self).training.observations.x.extent;
        let candidate = self.model.choose_display_origin(extent);
        let is_locked = self.is_origin_locked();
        let is_near = candidate != 0.0
            && extent.is_some_and(|x| (candidate - self.origin).abs() <= x.width());
        // Only `reinitialise` adopts a preset's origin, so that a saved document keeps its own.
        let is_preset_origin = self.find_preset_origin(dataset) == Some(self.origin);
        if is_locked || is_near || is_preset_origin { self.origin } else { candidate }
    }

    /// Reparameterises both user curves about `origin`. Does nothing if either conversion fails.
    fn move_origin(&mut self, origin: f64) {
        if let [Some(red), Some(green)] =
            UserCurveId::ALL.map(|curve_id| self.curve(curve_id).with_origin_rounded(origin))
        {
            self.origin = origin;
            (self.curves[0].values, self.curves[1].values) = (red.values, green.values);
        }
    }

    /// Keeps the best fit within the slider ranges. Frozen curves do not move.
    pub(super) fn reconcile_with_fit(&mut self, dataset: &Dataset, memo: &FitMemo) {
        if self.auto_initialises_curves {
            return self.initialise_curves(dataset, memo);
        }
        let old_origin = self.origin;
        self.move_origin(self.select_origin(dataset, memo));
        let problem = memo.get_problem(dataset, self);
        let has_solution = problem.poll_status(FitKind::Best).solution().is_some();
        let initial = (has_solution || self.origin != old_origin)
            .then(|| InitialCurves::from_problem(&problem));
        if let Some(initial) = initial.filter(|initial| {
            self.origin != old_origin || !initial.is_compatible_with(&self.sliders)
        }) {
            self.replace_sliders(initial);
        }
    }

    /// Call after a change of the points' settings. For a large dataset, the session reconciles
    /// them later, once `prepare_analysis` has selected the new points in steps.
    pub(super) fn reconcile_unless_large(&mut self, dataset: &Dataset, memo: &FitMemo) {
        if !dataset.is_large() {
            self.reconcile_with_fit(dataset, memo);
        }
    }

    pub(super) fn replace_sliders(&mut self, initial: InitialCurves) {
        self.sliders = initial.sliders;
        for curve_id in UserCurveId::ALL {
            self.set_curve(curve_id, &self.curve(curve_id));
        }
    }

    /// Recomputes the sliders, for a saved document whose sliders are invalid.
    pub(in crate::state) fn reset_sliders(&mut self, dataset: &Dataset) {
        self.replace_sliders(InitialCurves::from_problem(
            &FitMemo::default().get_problem(dataset, self),
        ));
    }

    /// Call before the data changes, so that editing a point does not reinitialise a visible curve.
    pub(super) fn freeze_visible_curves(&mut self, dataset: &Dataset, memo: &FitMemo) {
        let has_best =
            || memo.get_problem(dataset, self).poll_status(FitKind::Best).solution().is_some();
        if self.auto_initialises_curves && self.visible_curve_ids().next().is_some() && has_best() {
            self.auto_initialises_curves = false;
        }
    }

    /// After a table edit, keeps the data within the viewport and the slider ranges.
    pub(in crate::state) fn reconcile_with_data(
        &mut self,
        previous: &Dataset,
        dataset: &Dataset,
        memo: &FitMemo,
    ) {
        self.update_column_references(previous, dataset);
        if self.follow_redefined_columns(previous, dataset, memo) {
            return;
        }
        self.freeze_visible_curves(previous, memo);
        let contains_data = |dataset: &Dataset| {
            let points = memo.get_points(dataset, self);
            let extents = PerAxis::new(
                points.training.observations.x.extent,
                points.training.observations.y.extent,
            );
            Axis::BOTH.map(|axis| {
                self.zoom[axis]
                    .zip(extents[axis])
                    .is_none_or(|(range, extent)| range.union(extent) == range)
            })
        };
        // Keep a zoom that already excluded some points, since the user chose it.
        if contains_data(previous) == PerAxis::splat(true) {
            let still_contains = contains_data(dataset);
            self.zoom = Axis::BOTH.map(|axis| self.zoom[axis].filter(|_| still_contains[axis]));
        }
        self.reconcile_with_fit(dataset, memo);
    }
}
