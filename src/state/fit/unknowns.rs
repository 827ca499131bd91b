//! The unknowns: the values typed in Predict, and the rows that have only x or only y.

use super::analysis::{FitAnalysis, FitGroup, VisibleCurve};
use crate::core::data::is_valid_uncertainty;
use crate::core::numeric::{Axis, sort_by_f64_key};
use crate::core::statistics::{Unknown, UnknownEstimate, estimate_unknowns};
use crate::state::document::{CurveId, GroupBy};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnknownResult {
    /// The table row. `None` for a typed value.
    pub row: Option<usize>,
    /// The curve that gives the estimate.
    pub curve_id: CurveId,
    pub unknown: Unknown,
    /// `None` if the curve has no such point.
    pub estimate: Option<UnknownEstimate>,
}

impl UnknownResult {
    /// What the reader must know about the estimate. Empty if nothing.
    pub fn describe_caveat(&self) -> &'static str {
        let Some(estimate) = self.estimate else {
            return match self.unknown.known_axis {
                Axis::X => "the fit is undefined at this x",
                Axis::Y => "no single x gives this y",
            };
        };
        match (estimate.is_extrapolated, estimate.is_ambiguous) {
            (true, true) => "outside the data, and one of several answers",
            (true, false) => "outside the data",
            (false, true) => "one of several answers",
            (false, false) => "",
        }
    }
}

impl FitAnalysis {
    /// The x values, then the y values.
    pub fn list_typed_unknowns(&self) -> Vec<Unknown> {
        let list_axis = |known_axis| {
            let values = self.settings.list_prediction_inputs(known_axis).into_iter();
            values.map(move |known_value| Unknown::new(known_axis, known_value))
        };
        Axis::BOTH.into_iter().flat_map(list_axis).collect()
    }

    /// The curve that Predict uses and, if it is a fit, the fits of that kind to the other groups.
    fn list_predictors(&self) -> Vec<&VisibleCurve> {
        let id = self.predictor().map(|visible| visible.curve_id.id());
        self.curves.iter().filter(|visible| Some(visible.curve_id.id()) == id).collect()
    }

    fn estimate_with_curve(
        &self,
        visible: &VisibleCurve,
        entries: &[(Option<usize>, Unknown)],
    ) -> Vec<UnknownResult> {
        let curve_id = visible.curve_id;
        let fit = self.find_solution(curve_id).and_then(|solution| solution.fit.as_ref());
        let observations = self.get_curve_problem(curve_id).observations();
        let unknowns: Vec<Unknown> = entries.iter().map(|entry| entry.1).collect();
        let estimates = estimate_unknowns(&visible.curve, fit, observations, &unknowns);
        (entries.iter().zip(estimates))
            .map(|(&(row, unknown), estimate)| UnknownResult { row, curve_id, unknown, estimate })
            .collect()
    }

    /// Estimates each typed value with each group's curve, in order of value and then of group.
    pub fn estimate_typed_unknowns(&self) -> Vec<UnknownResult> {
        let entries: Vec<_> =
            self.list_typed_unknowns().into_iter().map(|unknown| (None, unknown)).collect();
        let by_curve: Vec<_> = (self.list_predictors().into_iter())
            .map(|visible| self.estimate_with_curve(visible, &entries))
            .collect();
        let by_curve = &by_curve;
        (0..entries.len()).flat_map(|index| by_curve.iter().map(move |list| list[index])).collect()
    }

    /// The rows of `group` that have exactly one coordinate, and are neither excluded nor filtered
    /// out. With `None`, those of all groups.
    fn list_incomplete_rows(&self, group: Option<&FitGroup>) -> Vec<(Option<usize>, Unknown)> {
        let (table, points) = (&self.dataset.table, &self.problem.points);
        let mut selection = self.settings.data;
        let group_points = group.and_then(|group| points.groups.get(group.index));
        selection.columns.y = group_points.map_or(selection.columns.y, |group| group.y_column);
        // The group column, and the group's value in it.
        let key = match (&self.settings.grouping.group_by, group_points) {
            (GroupBy::Column(column), Some(group)) => {
                let values = &table.columns[*column].values;
                Some((values, values[group.points.training.rows.to_table_row(0)]))
            }
            (GroupBy::None | GroupBy::Column(_) | GroupBy::YColumns(_), _) => None,
        };
        let is_in_group = |row: usize| {
            key.is_none_or(|(values, key)| {
                values[row] == key || (key.is_nan() && values[row].is_nan())
            })
        };
        // Pooled y columns are replicates, so a row's y is the mean of those that it has.
        let is_pooled = !points.y_columns.is_empty() && !self.is_grouped();
        let y_columns = if is_pooled { &points.y_columns[..] } else { &[selection.columns.y][..] };
        let y_values: Vec<&[f64]> =
            y_columns.iter().map(|&column| &table.columns[column].values[..]).collect();
        let mut entries = Vec::new();
        let x_values = &table.columns[selection.columns.x].values;
        for (row, (&x, first_y)) in x_values.iter().zip(y_values[0]).enumerate() {
            if !x.is_nan() && !first_y.is_nan() {
                continue;
            }
            let readings = y_values.iter().map(|values| values[row]).filter(|y| !y.is_nan());
            let unknown = match (x.is_nan(), readings.clone().count()) {
                (false, 0) => Unknown::new(Axis::X, x),
                (true, reading_count @ 1..) => {
                    let mean = readings.sum::<f64>() / reading_count as f64;
                    Unknown { reading_count, ..Unknown::new(Axis::Y, mean) }
                }
                (false, 1..) | (true, 0) => continue,
            };
            if is_in_group(row) && !table.is_excluded(row) && !points.is_filtered_out(row) {
                entries.push((Some(row), unknown));
            }
        }
        let has_known_y = entries.iter().any(|(_, unknown)| unknown.known_axis == Axis::Y);
        if has_known_y && let Some(sigmas) = self.compute_row_uncertainties(selection.columns.y) {
            for (row, unknown) in &mut entries {
                let sigma = row.filter(|_| unknown.known_axis == Axis::Y).map(|row| sigmas[row]);
                unknown.uncertainty = sigma.filter(|&sigma| is_valid_uncertainty(sigma));
            }
        }
        entries
    }

    /// The stated uncertainty of the column `y` in each table row.
    fn compute_row_uncertainties(&self, y: usize) -> Option<Vec<f64>> {
        let data = self.settings.data;
        let subject = match y == data.columns.y {
            true => data.uncertainty_subject,
            false => (data.uncertainty_subject == Some(data.columns.y)).then_some(y),
        };
        let others = &self.settings.input_uncertainties;
        data.uncertainty.compute_combined_values(&self.dataset, subject, others, y)
    }

    /// Estimates the first `max_count` rows that have only one coordinate, each with its group's
    /// curve. Returns them in order of row, and the number of all such rows.
    pub fn estimate_row_unknowns(&self, max_count: usize) -> (Vec<UnknownResult>, usize) {
        let has_rows = |visible: &&VisibleCurve| {
            let points = &self.get_curve_problem(visible.curve_id).points;
            let is_complete = self.problem.points.y_columns.is_empty()
                && self.problem.points.training.len() == self.dataset.table.row_count();
            !self.rules.hide_best_fit && !points.training.is_empty() && !is_complete
        };
        let lists: Vec<_> = (self.list_predictors().into_iter().filter(has_rows))
            .map(|visible| {
                let group = visible.curve_id.group_index().map(|index| &self.groups[index]);
                (visible, self.list_incomplete_rows(group))
            })
            .collect();
        let mut rows: Vec<Option<usize>> = (lists.iter())
            .flat_map(|(_, entries)| entries.iter().take(max_count).map(|entry| entry.0))
            .collect();
        rows.sort_unstable();
        let last_row = rows.iter().take(max_count).next_back().copied().flatten();
        let mut results = Vec::new();
        for (visible, entries) in &lists {
            let count = entries.partition_point(|entry| entry.0 <= last_row);
            results.extend(self.estimate_with_curve(visible, &entries[..count]));
        }
        sort_by_f64_key(&mut results, |result| result.row.unwrap_or(0) as f64);
        (results, lists.iter().map(|(_, entries)| entries.len()).sum())
    }
}
