//! The input fields for the exported chart's title, axis labels and axis limits.

use crate::core::numeric::{Axis, PerAxis, is_in_log_domain};
use crate::state::document::{AxisLimits, Document, MAX_LABEL_CHARS};
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::FitAnalysis;

/// Returns the default chart title. File names are not used as titles.
pub fn format_default_title(document: &Document, analysis: &FitAnalysis) -> String {
    let is_named = document.name.is_some()
        || document.exercise.is_some()
        || document.dataset.unmodified_preset().is_some();
    let PerAxis { x, y } = Axis::BOTH.map(|axis| &analysis.column(axis).name);
    if is_named { document.title().into() } else { format!("{y} against {x}") }
}

/// An editable text field of the chart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChartField {
    Title,
    Label(Axis),
    AxisMin(Axis),
    AxisMax(Axis),
}

impl ChartField {
    pub(crate) fn name(self) -> String {
        match self {
            Self::Title => "Title".into(),
            Self::Label(axis) => format!("{} axis label", axis.name()),
            Self::AxisMin(axis) => format!("{} axis from", axis.name()),
            Self::AxisMax(axis) => format!("{} axis to", axis.name()),
        }
    }

    /// Returns the field's text, and the default that applies while it is empty.
    pub fn get_value_and_placeholder(
        self,
        document: &Document,
        analysis: &FitAnalysis,
    ) -> (String, String) {
        let settings = &analysis.settings;
        let format_limit = |axis: Axis, limit: Option<f64>, default: f64| {
            let format = analysis.column(axis).input_format();
            (format.format(limit), format.format(Some(default)))
        };
        match self {
            Self::Title => {
                (settings.chart_labels.title.clone(), format_default_title(document, analysis))
            }
            Self::Label(axis) => {
                (settings.chart_labels.axes[axis].clone(), analysis.column(axis).title())
            }
            Self::AxisMin(axis) => format_limit(
                axis,
                get_limits(analysis, axis).min,
                analysis.viewport[axis].interval.low,
            ),
            Self::AxisMax(axis) => format_limit(
                axis,
                get_limits(analysis, axis).max,
                analysis.viewport[axis].interval.high,
            ),
        }
    }

    /// Parses `text` into an action. An empty limit makes that end follow the data again.
    pub fn parse_input(self, analysis: &FitAnalysis, text: &str) -> Result<FitAction, String> {
        let mut labels = analysis.settings.chart_labels.clone();
        match self {
            Self::Title => labels.title = text.into(),
            Self::Label(axis) => labels.axes[axis] = text.into(),
            Self::AxisMin(axis) => {
                let min = parse_axis_limit(analysis, axis, text)?;
                return create_limits_action(
                    axis,
                    AxisLimits { min, ..get_limits(analysis, axis) },
                );
            }
            Self::AxisMax(axis) => {
                let max = parse_axis_limit(analysis, axis, text)?;
                return create_limits_action(
                    axis,
                    AxisLimits { max, ..get_limits(analysis, axis) },
                );
            }
        }
        let action = labels.is_within_limits().then_some(FitAction::SetChartLabels(labels));
        action.ok_or(format!("It can have at most {MAX_LABEL_CHARS} characters."))
    }
}

/// The limits that the fields show: those of the zoom, or else the typed ones.
fn get_limits(analysis: &FitAnalysis, axis: Axis) -> AxisLimits {
    match analysis.settings.zoom[axis] {
        Some(range) => AxisLimits { min: Some(range.low), max: Some(range.high) },
        None => analysis.settings.axis_limits[axis],
    }
}

fn parse_axis_limit(analysis: &FitAnalysis, axis: Axis, text: &str) -> Result<Option<f64>, String> {
    match analysis.column(axis).input_format().parse_optional(text)? {
        Some(limit) if analysis.viewport[axis].is_log && !is_in_log_domain(limit) => {
            Err("A log axis must start above zero.".into())
        }
        limit => Ok(limit),
    }
}

fn create_limits_action(axis: Axis, limits: AxisLimits) -> Result<FitAction, String> {
    let action = limits.is_valid().then_some(FitAction::SetAxisLimits(axis, limits));
    action.ok_or("An axis must start before it ends. Set the other end first.".into())
}
