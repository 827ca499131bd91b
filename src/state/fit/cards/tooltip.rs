//! A point's tooltip: its label, coordinates, predictions and residuals.

use super::replicates::describe_mean;
use crate::core::data::ResponseScale;
use crate::core::numeric::{Axis, Point};
use crate::core::text::{format_cell, format_percent, format_score, format_with_resolution};
use crate::state::display::format_with_unit;
use crate::state::document::{CurveId, PointId};
use crate::state::fit::analysis::{FitAnalysis, VisibleCurve};

#[derive(Clone, Debug, PartialEq)]
pub struct PointTooltip {
    pub point: Point,
    pub name: String,
    /// The index and name of its group.
    pub group: Option<(usize, String)>,
    pub values: String,
    /// The mean of its replicates, if that is drawn.
    pub mean: Option<String>,
    /// The text that follows each curve's name.
    pub errors: Vec<(CurveId, String)>,
    pub is_excluded: bool,
    /// Whether the active curve is above the point, so that the tooltip can avoid the residual.
    pub is_below_curve: bool,
}

impl PointTooltip {
    /// `None` when the point no longer exists.
    pub fn new(analysis: &FitAnalysis, id: PointId) -> Option<Self> {
        let (point, (table, row), points) =
            (analysis.point(id)?, analysis.source_row(id), &analysis.problem.points);
        let (is_in_table, group_index) =
            (id != PointId::PresetTestRow(row), analysis.find_point_group(id));
        let is_scored = is_in_table && points.training.rows.find_row_index(row).is_some();
        let role = match is_scored {
            true => "",
            false if table.is_excluded(row) => " (left out)",
            false if is_in_table && points.out_of_range.rows.find_row_index(row).is_some() => {
                " (outside the range)"
            }
            false => " (test set)",
        };
        let value = |axis: Axis| {
            let column = analysis.column(axis);
            format!(
                "{} = {}",
                axis.name(),
                format_with_unit(&format_cell(point[axis], column.column_type), &column.unit)
            )
        };
        let error = |visible: &VisibleCurve| {
            let (error, scale) = (
                analysis.compute_point_error(visible, point)?,
                analysis.settings.model.response_scale(),
            );
            let predicted = scale.to_y(error.predicted);
            let (resolution, suffix) = match scale {
                ResponseScale::Y => (error.error, ""),
                ResponseScale::LnY => (predicted, " in ln y"),
            };
            let fraction = analysis
                .compute_error_fraction(visible, error)
                .filter(|_| is_scored && !analysis.rules.hide_mse);
            let fraction = fraction
                .map(|fraction| format!(" ({} of MSE)", format_percent(fraction)))
                .unwrap_or_default();
            let text = format!(
                " predicts {}: residual {}{suffix}{fraction}",
                format_with_resolution(predicted, resolution),
                format_score(error.error)
            );
            Some((visible.curve_id, text))
        };
        let curves = || analysis.iter_curves_for_group(group_index);
        let active_id = analysis.active_curve().map(|active| active.curve_id.id());
        let active = curves().find(|visible| Some(visible.curve_id.id()) == active_id);
        let curve_y = active.and_then(|visible| visible.curve.predict(point.x));
        let source_column = match id {
            PointId::Cell { column, .. } if group_index.is_none() => {
                format!(" ({})", table.columns[column].name)
            }
            PointId::Cell { .. } | PointId::Row(_) | PointId::PresetTestRow(_) => String::new(),
        };
        Some(Self {
            point,
            name: match table.get_row_label(row) {
                "" => format!("Point {}{role}", row + 1),
                name => format!("{name}{role}"),
            },
            group: group_index.map(|index| (index, points.groups[index].name.clone())),
            values: format!("{}, {}{source_column}", value(Axis::X), value(Axis::Y)),
            mean: describe_mean(analysis, point.x, group_index.unwrap_or(0)).filter(|_| is_scored),
            errors: curves().filter_map(error).collect(),
            is_excluded: table.is_excluded(row),
            is_below_curve: curve_y.is_some_and(|curve_y| curve_y > point.y),
        })
    }
}
