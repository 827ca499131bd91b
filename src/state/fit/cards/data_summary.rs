//! States which of the table's rows a fit uses, for the copied report.

use super::input_parsing::format_coordinate;
use crate::core::numeric::{Axis, round_to_digits};
use crate::core::text::{format_count_with_noun, format_row_list};
use crate::state::fit::analysis::FitAnalysis;

/// The significant digits that are shown of a calculated value, such as a mean of replicates.
pub(super) const CALCULATED_DIGITS: usize = 6;

/// Formats a value of the column on `axis`: as entered, or rounded if the column is calculated.
pub(super) fn format_column_value(analysis: &FitAnalysis, axis: Axis, value: f64) -> String {
    let value = match analysis.dataset.find_calculated_column(analysis.settings.data.columns[axis])
    {
        Some(_) => round_to_digits(value, CALCULATED_DIGITS),
        None => value,
    };
    format_coordinate(Some(value), analysis.column(axis))
}

/// The x range of the fitted points, and the limits that the user set. `None` without points.
pub(super) fn describe_fitted_range(analysis: &FitAnalysis) -> Option<String> {
    let (column, extent) = (analysis.column(Axis::X), analysis.problem.observations().x.extent?);
    let format = |value| format_column_value(analysis, Axis::X, value);
    let title = column.title();
    let mut text = format!("Range: {title} from {} to {}", format(extent.low), format(extent.high));
    if let Some(range) = analysis.settings.data.range {
        text += &match (range.low.is_finite(), range.high.is_finite()) {
            (true, false) => format!(", limited to {} and above", format(range.low)),
            (false, true) => format!(", limited to {} and below", format(range.high)),
            _ => format!(", limited to {} to {}", format(range.low), format(range.high)),
        };
    }
    Some(text + ".")
}

/// Lists the rows that are not fitted, by reason.
pub(super) fn describe_unused_rows(analysis: &FitAnalysis) -> String {
    let (table, points) = (&analysis.dataset.table, &analysis.problem.points);
    let mut groups = Vec::new();
    let mut add_group = |rows: &mut dyn Iterator<Item = usize>, count: usize, reason: &str| {
        if count > 0 {
            groups.push(format!("{} ({reason})", format_row_list(&mut rows.take(count), count)));
        }
    };
    let excluded = &table.excluded_rows;
    add_group(&mut excluded.iter().map(|&row| row as usize), excluded.len(), "excluded");
    for (sample, reason) in
        [(&points.out_of_range, "outside the range"), (&points.test, "in the test set")]
    {
        let count = if sample.table == points.training.table { sample.len() } else { 0 };
        let mut rows: Vec<usize> =
            (0..count).map(|index| sample.rows.to_table_row(index)).collect();
        // With several y columns, a row has several points.
        rows.dedup();
        add_group(&mut rows.iter().copied(), rows.len(), reason);
    }
    let accounted = points.training.len()
        + points.held_out_count()
        + points.hidden_count
        + excluded.len()
        + points.filtered_rows.count;
    let mut incomplete = (0..table.row_count())
        .filter(|&row| !points.is_filtered_out(row) && !table.is_excluded(row))
        .filter(|&row| points.list_point_ids(row).any(|id| analysis.point(id).is_none()));
    let incomplete_count = match points.y_columns.is_empty() {
        true => table.row_count().saturating_sub(accounted),
        false => incomplete.clone().count(),
    };
    add_group(&mut incomplete, incomplete_count, "a number is missing");
    if let count @ 1.. = points.filtered_rows.count {
        groups.push(format!("{} (filtered out)", format_count_with_noun(count, "row")));
    }
    match groups.is_empty() {
        true => "Left out: no rows.".into(),
        false => format!("Left out: {}.", groups.join("; ")),
    }
}
