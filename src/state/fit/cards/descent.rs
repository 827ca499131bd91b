//! The controls and status of gradient descent.

use super::toolbar::SelectOptions;
use crate::core::fitting::gradient_descent::Scaling;
use crate::core::text::format_for_input;
use crate::state::display::{Computed, FormattedValue};
use crate::state::document::CurveId;
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::descent::DescentRun;

#[derive(Clone, Debug, PartialEq)]
pub struct DescentCard {
    pub can_run: bool,
    pub learning_rate: String,
    /// Empty if the run goes on until it converges.
    pub step_count: String,
    pub is_unscaled: bool,
    /// Selects the line to optimise, when both are visible.
    pub line_select: Option<SelectOptions>,
    pub mse: FormattedValue,
    pub status_message: String,
}

impl DescentCard {
    pub fn new(analysis: &FitAnalysis, run: Option<&DescentRun>, is_running: bool) -> Self {
        let target_id = DescentRun::select_curve(analysis);
        let options = analysis.user_curves().map(|(curve_id, visible)| {
            (
                curve_id.name().into(),
                FitAction::SetActiveCurve(visible.curve_id),
                curve_id == target_id,
            )
        });
        let mse = run
            .and_then(|run| analysis.find_curve(CurveId::User(run.curve_id)))
            .map_or(Computed::Undefined, |visible| visible.scores.mse);
        Self {
            can_run: DescentRun::find_blocking_reason(analysis).is_none(),
            learning_rate: format_for_input(analysis.settings.learning_rate),
            step_count: (analysis.settings.descent_steps)
                .map_or_else(String::new, |count| count.to_string()),
            is_unscaled: analysis.settings.descent_scaling == Scaling::Unscaled,
            line_select: SelectOptions::from_options(options).filter_multiple(),
            mse: FormattedValue::new(
                &analysis.format_measure_name("MSE"),
                mse,
                &analysis.mse_unit(),
            )
            .with_id(analysis.has_ids.then(|| "descent-mse".into())),
            status_message: DescentRun::format_status(run, is_running, analysis),
        }
    }
}
