//! The controls and notes of the Residuals section.

use super::best::FittedCurveCard;
use super::residual_distribution::DistributionKind;
use super::toolbar::SelectOptions;
use crate::state::document::{CurveId, DisplayToggle, FitKind};
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::{FitAnalysis, VisibleCurve};

#[derive(Clone, Debug, PartialEq)]
pub struct ResidualsCard {
    pub toggles: Vec<(&'static str, DisplayToggle, bool)>,
    /// Selects the active curve. Present while a chart or the mean square describes that curve.
    pub curve_select: Option<SelectOptions>,
    /// Selects the x axis of the residual plot, while it is visible.
    pub axis_select: Option<SelectOptions>,
    pub notes: Vec<&'static str>,
    pub distribution_kinds: Vec<DistributionKind>,
    /// One for each visible group, with the group's index and name if the data is grouped.
    pub least_absolute: Vec<(Option<(usize, String)>, FittedCurveCard)>,
}

/// The groups' fits of one kind are one option, since the charts show them together.
fn build_curve_select(analysis: &FitAnalysis) -> Option<SelectOptions> {
    let mut curves: Vec<&VisibleCurve> = analysis.curves.iter().collect();
    curves.dedup_by_key(|visible| visible.curve_id.id());
    let active_id = analysis.active_curve()?.curve_id.id();
    let options = curves.into_iter().map(|&VisibleCurve { curve_id, .. }| {
        (curve_id.name().into(), FitAction::SetActiveCurve(curve_id), curve_id.id() == active_id)
    });
    SelectOptions::from_options(options).filter_multiple()
}

fn build_axis_select(analysis: &FitAnalysis) -> SelectOptions {
    let toggle = DisplayToggle::ResidualsByFittedValue;
    let options = [("x", false), ("Fitted values", true)].map(|(label, is_on)| {
        let is_selected = analysis.settings.display.is_on(toggle) == is_on;
        (label.into(), FitAction::SetToggle(toggle, is_on), is_selected)
    });
    SelectOptions::from_options(options.into_iter())
}

impl ResidualsCard {
    pub fn new(analysis: &FitAnalysis) -> Self {
        let (display, rules) = (analysis.settings.display, analysis.rules);
        let toggles = [
            ("Residual plot", DisplayToggle::Residuals, true),
            ("Mean square", DisplayToggle::MeanSquare, !rules.hide_mse),
            (DistributionKind::Histogram.name(), DisplayToggle::ResidualHistogram, true),
            ("Influential points", DisplayToggle::Influence, !rules.hide_best_fit),
            (DistributionKind::NormalQuantiles.name(), DisplayToggle::NormalQuantiles, true),
            ("Least absolute error", DisplayToggle::LeastAbsolute, !rules.hide_best_fit),
        ];
        let notes = [
            (
                DisplayToggle::Residuals,
                "In the residual plot, a trend or a bend would show something that the curve misses, and a fan would show unequal scatter.",
            ),
            (
                DisplayToggle::MeanSquare,
                "The mean square is the average of all the squares: its area is the MSE, and its side the RMSE.",
            ),
        ];
        let notes: Vec<_> =
            notes.iter().filter(|note| display.is_on(note.0)).map(|note| note.1).collect();
        let distribution_kinds: Vec<_> = DistributionKind::iter_selected(analysis).collect();
        let least_absolute = analysis.visible_groups().filter_map(|group| {
            let curve_id = CurveId::Fit(FitKind::LeastAbsolute, group.index);
            let label = analysis.is_grouped().then(|| (group.index, group.name.clone()));
            Some((label, FittedCurveCard::new(analysis, curve_id)?))
        });
        Self {
            toggles: (toggles.iter().filter(|toggle| toggle.2))
                .map(|&(name, toggle, _)| (name, toggle, display.is_on(toggle)))
                .collect(),
            curve_select: build_curve_select(analysis)
                .filter(|_| !notes.is_empty() || !distribution_kinds.is_empty()),
            axis_select: display
                .is_on(DisplayToggle::Residuals)
                .then(|| build_axis_select(analysis)),
            notes,
            distribution_kinds,
            least_absolute: least_absolute.collect(),
        }
    }
}
