//! One group's results in the form of ungrouped results, so that any card can describe a group.

use mse_deferred::deferred;

use super::analysis::{FitAnalysis, FitGroup, VisibleCurve};
use super::memo::FitMemo;
use crate::state::document::CurveId;

impl FitAnalysis {
    /// Returns the analysis of `group` alone, in which its fits are those of group 0. It has no
    /// user curves unless the data is ungrouped, and its DOM ids have the group's prefix.
    pub fn select_group(&self, group: &FitGroup) -> Self {
        let renumber = |curve_id: CurveId| match curve_id {
            CurveId::User(_) => (!self.is_grouped()).then_some(curve_id),
            CurveId::Fit(kind, index) => (index == group.index).then_some(CurveId::Fit(kind, 0)),
        };
        let mut settings = self.settings.clone();
        if let Some(points) = self.problem.points.groups.get(group.index) {
            settings.data.columns.y = points.y_column;
            let display = &mut settings.display;
            for selected in [&mut display.active_curve, &mut display.predictor] {
                *selected = selected.and_then(CurveId::fit_kind).map(|kind| CurveId::Fit(kind, 0));
            }
        }
        let select_curve = |visible: &VisibleCurve| {
            Some(VisibleCurve { curve_id: renumber(visible.curve_id)?, ..visible.clone() })
        };
        let requested_fits = (self.requested_fits.iter())
            .filter_map(|(id, kind, status)| Some((renumber(*id)?, *kind, status.clone())));
        let mut analysis = Self {
            dataset: self.dataset.clone(),
            settings,
            problem: group.problem.clone(),
            groups: vec![FitGroup { index: 0, ..group.clone() }],
            selected_group: self.is_grouped().then(|| group.clone()),
            curves: self.curves.iter().filter_map(select_curve).collect(),
            best: group.best.clone(),
            requested_fits: requested_fits.collect(),
            stale_best: Vec::new(),
            prediction: self.prediction.clone(),
            overlays: Vec::new(),
            ..*self
        };
        if self.is_grouped() {
            analysis.add_prediction(&FitMemo::default());
        }
        analysis
    }

    /// The DOM id of a value that sums the fits of the kind of `curve_id` over this analysis's groups.
    pub(crate) fn format_total_id(&self, curve_id: CurveId, suffix: &str) -> Option<String> {
        match self.is_grouped() {
            true => self.has_ids.then(|| format!("{}-{suffix}", curve_id.id())),
            false => self.format_dom_id(curve_id, suffix),
        }
    }

    /// Returns `select_group` of each visible group. Ungrouped data gives one analysis.
    #[deferred]
    pub fn list_group_analyses(&self) -> Vec<Self> {
        self.visible_groups().map(|group| self.select_group(group)).collect()
    }
}
