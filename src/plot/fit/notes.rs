//! Messages that describe what the plot omits.

use super::static_layer::StaticLayer;
use crate::core::numeric::{Axis, PerAxis};
use crate::core::text::format_count_with_noun;
use crate::state::document::DisplayToggle;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::describe_replicates;

pub struct PlotNote {
    pub message: String,
    /// The suggested user action. Empty if there is none.
    pub hint: String,
}

pub fn list_omissions(analysis: &FitAnalysis, static_layer: &StaticLayer) -> Vec<PlotNote> {
    let mut notes = Vec::new();
    let mut add_note =
        |message: String, hint: &str| notes.push(PlotNote { message, hint: hint.into() });
    let (points, display) = (&analysis.problem.points, analysis.settings.display);
    for axis in Axis::BOTH {
        let (name, is_log) = (axis.name(), analysis.viewport[axis].is_log);
        if display.log_axes()[axis] && !is_log {
            add_note(
                format!("No {name} is above zero, so there is nothing to show on a log scale."),
                "",
            );
        }
        let samples =
            [&points.training, &points.test, &points.out_of_range].into_iter().filter(|_| is_log);
        let all_series = samples
            .map(|sample| PerAxis::new(&sample.observations.x, &sample.observations.y)[axis]);
        if let non_positive @ 1.. = all_series.map(|series| series.count_non_positive()).sum() {
            add_note(
                format!(
                    "{} with {name} ≤ 0 can’t be drawn on a log scale.",
                    format_count_with_noun(non_positive, "point")
                ),
                "",
            );
        }
    }
    let excluded_rows = analysis.dataset.table.excluded_rows.iter();
    let excluded_count =
        excluded_rows.flat_map(|&row| analysis.iter_point_ids(row as usize)).count();
    if let out_of_view @ 1.. = excluded_count.saturating_sub(static_layer.excluded.len())
        && analysis
            .dataset
            .table
            .excluded_rows
            .iter()
            .any(|&row| analysis.dataset.table.find_exclusion_reason(row as usize).is_none())
    {
        add_note(
            format!("{} out of view.", format_count_with_noun(out_of_view, "left-out point")),
            "",
        );
    }
    let shows_residuals =
        analysis.user_curves().next().is_some() || display.is_on(DisplayToggle::Squares);
    if let Some(description) = describe_replicates(analysis) {
        add_note(description, "");
    }
    if analysis.is_grouped() && !points.test.is_empty() {
        add_note("Hollow markers in a group’s colour are the test set.".into(), "");
    }
    if static_layer.replicates.is_some() {
        return notes;
    }
    if static_layer.training.is_dense() {
        add_note(
            "Points are shaded by density.".into(),
            "Zoom in for dots, residuals and squares.",
        );
    } else if !static_layer.is_above_curves()
        && (shows_residuals || static_layer.uncertainties.is_some())
    {
        add_note(
            "There are too many points to draw their residuals or uncertainties.".into(),
            "Zoom in to see them.",
        );
    } else if shows_residuals && analysis.problem.can_score() && !analysis.can_draw_residuals() {
        let state = if analysis.viewport.y.is_log { "off" } else { "on" };
        let message =
            format!("The residuals are in {}.", analysis.settings.model.response_scale().name());
        add_note(message, &format!("Turn Log scale {state} to see them."));
    }
    notes
}
