//! Text for the plot: the prompt, the caption and the screen reader descriptions.

use super::equation::Equations;
use super::line::format_mse;
use super::verdict::FitVerdict;
use crate::core::data::Series;
use crate::core::numeric::Axis;
use crate::core::text::{ColumnType, format_cell, format_count_with_noun};
use crate::state::document::{DisplayToggle, UserCurveId};
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::problem::FitStatus;

/// Returns the prompt's heading and instruction. `None` if no user curve can be scored.
pub(crate) fn format_prompt(analysis: &FitAnalysis) -> Option<(&'static str, String)> {
    analysis.user_curves().next().filter(|_| analysis.problem.can_score())?;
    let instruction = match analysis.settings.model.linearising_transform() {
        Some(_) => "Drag a line",
        None => "Move the sliders",
    };
    let has_squares =
        analysis.settings.display.is_on(DisplayToggle::Squares) && analysis.can_draw_residuals();
    let mse = analysis.format_measure_name("MSE");
    Some((
        "How close can you get?",
        match has_squares {
            _ if analysis.rules.hide_mse => {
                format!("{instruction} until it fits the points as well as you can judge.")
            }
            true => format!(
                "Each square is a residual (a miss), squared. Their average area is the mean squared error (MSE). {instruction} to shrink it."
            ),
            false => {
                format!(
                    "Square each residual (each miss) and take the mean: that is the mean squared error ({mse}). {instruction} to lower it."
                )
            }
        },
    ))
}

/// The textbook name of the method that finds the best fit.
pub fn get_method_name(analysis: &FitAnalysis) -> &'static str {
    match analysis.problem.is_weighted() {
        true => "Weighted least-squares regression",
        false => "Least-squares regression",
    }
}

/// Describes the numeric unit of each date or time axis, which its tick labels do not show.
pub fn describe_time_units(analysis: &FitAnalysis) -> impl Iterator<Item = String> {
    Axis::BOTH.into_iter().filter_map(|axis| {
        let unit = match analysis.column(axis).column_type {
            ColumnType::Number => return None,
            ColumnType::Date => "decimal years".into(),
            ColumnType::TimeOfDay => "hours since midnight".into(),
            ColumnType::YearsSince(start) => format!("years since {start}"),
            ColumnType::Elapsed(timeline) => timeline.description(),
        };
        Some(format!("In the equations, {} is in {unit}.", axis.name()))
    })
}

pub(crate) fn format_caption(analysis: &FitAnalysis) -> String {
    match analysis.dataset.preset.map(|preset| preset.metadata()) {
        Some(metadata) if metadata.attribution.is_empty() => metadata.description.into(),
        Some(metadata) => format!("{} Data: {}.", metadata.description, metadata.attribution),
        None => describe_time_units(analysis).collect::<Vec<_>>().join(" "),
    }
}

/// Returns the plot's text alternative, for screen readers.
pub fn describe_plot(analysis: &FitAnalysis) -> String {
    let observations = analysis.problem.observations();
    let axis = |axis: Axis, series: &Series| {
        let column = analysis.column(axis);
        let bounds = series.extent.map(|extent| {
            [extent.low, extent.high].map(|end| format_cell(end, column.column_type))
        });
        let range = bounds.map(|[low, high]| format!(" from {low} to {high}"));
        let scale = if analysis.viewport[axis].is_log { " on a log scale" } else { "" };
        format!("{}{}{scale}", column.label(), range.unwrap_or_default())
    };
    format!(
        "Plot of {}: {}, against {}. The table has every value.",
        format_count_with_noun(observations.len(), "point"),
        axis(Axis::Y, &observations.y),
        axis(Axis::X, &observations.x),
    )
}

/// Returns the equations, MSEs and verdict as a screen reader announcement.
pub fn format_score_announcement(analysis: &FitAnalysis) -> String {
    let mut text = String::new();
    for visible in &analysis.curves {
        let score = (!analysis.rules.hide_mse)
            .then(|| format!(", {}", format_mse(analysis, visible).to_plain_text()));
        text += &format!(
            "{}: {}{}. ",
            analysis.format_curve_name(visible.curve_id),
            Equations::new(analysis, visible).primary,
            score.unwrap_or_default()
        );
    }
    if let Some(verdict) = FitVerdict::new(analysis) {
        text += &format!(
            "{}{} {}",
            verdict.best_curve_id.map_or("", UserCurveId::name),
            verdict.headline,
            verdict.detail
        );
    }
    text
}

pub fn describe_landscape(analysis: &FitAnalysis) -> String {
    let shape = match analysis.best {
        FitStatus::Infeasible(reason) => reason,
        FitStatus::Pending | FitStatus::Solved(_) | FitStatus::Stopped(_) => {
            "It is one valley, with a single lowest point."
        }
    };
    format!(
        "Contour map of the {} over slope and intercept. {shape} Each line’s card gives its place.",
        analysis.format_measure_name("MSE")
    )
}
