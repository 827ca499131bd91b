//! "Score these lines": converts the Fit view's visible curves to models in a Score document.

use std::iter::repeat_n;

use crate::core::data::heading::deduplicate_names;
use crate::core::data::{Column, MAX_MAGNITUDE, MAX_ROWS, Table};
use crate::core::numeric::{Axis, Shared, Values};
use crate::state::document::{Dataset, Document, PointId, ScoreSettings, ViewSettings};
use crate::state::fit::{CurveSet, FitAnalysis};

/// Maps the Fit view's table to one with a row for each point. With several y columns, each source
/// row becomes one row for each visible y column.
struct PointRows<'a> {
    analysis: &'a FitAnalysis,
    rows_per_source_row: usize,
}

impl PointRows<'_> {
    /// Yields each row's source row and point.
    fn iter(&self) -> impl Iterator<Item = (usize, PointId)> {
        let (table, points) = (&self.analysis.dataset.table, &self.analysis.problem.points);
        (0..table.row_count()).flat_map(|row| points.list_point_ids(row).map(move |id| (row, id)))
    }

    fn expand_column(&self, column: &Column) -> Column {
        if self.rows_per_source_row == 1 {
            return column.clone();
        }
        let values =
            column.values.iter().flat_map(|&value| repeat_n(value, self.rows_per_source_row));
        let (values, unparsed_cells) = (Values::new(values.collect()), Shared::default());
        Column { values, unparsed_cells, ..column.clone() }
    }

    fn get_y_column(&self, id: PointId) -> &Column {
        match id {
            PointId::Cell { column, .. } => &self.analysis.dataset.table.columns[column],
            PointId::Row(_) | PointId::PresetTestRow(_) => self.analysis.column(Axis::Y),
        }
    }

    fn create_actual_column(&self) -> Column {
        let Some(stacked) = &self.analysis.problem.points.stacked_column else {
            return self.analysis.column(Axis::Y).clone();
        };
        let values = self.iter().map(|(row, id)| self.get_y_column(id).values[row]);
        let (values, unparsed_cells) = (Values::new(values.collect()), Shared::default());
        Column { values, unparsed_cells, ..stacked.clone() }
    }

    /// Each point is predicted by its own group's curve.
    fn create_prediction_column(&self, set: &CurveSet) -> Column {
        let (x, y) = (self.analysis.column(Axis::X), self.analysis.column(Axis::Y));
        let curves: Vec<_> =
            set.curves.iter().map(|visible| visible.curve.predict_all(&x.values)).collect();
        let predict = |(row, id): (usize, PointId)| {
            let group = set.is_by_group.then(|| self.analysis.find_point_group(id)).flatten();
            let value = set.find_curve_index(group).map(|index| curves[index][row]);
            let is_valid = |value: &f64| !x.values[row].is_nan() && value.abs() <= MAX_MAGNITUDE;
            value.filter(is_valid).unwrap_or(f64::NAN)
        };
        Column {
            column_type: y.column_type,
            notation: y.notation,
            ..Column::new(set.curve_id().name(), &y.unit, self.iter().map(predict).collect())
        }
    }

    /// The rows' names, and their groups or y columns.
    fn create_id_columns(&self) -> Vec<Column> {
        let (table, grouping) = (&self.analysis.dataset.table, &self.analysis.settings.grouping);
        let is_id = |&index: &usize| {
            table.find_label_column() == Some(index)
                || (grouping.group_by.columns() == [index] && table.columns[index].is_categorical())
        };
        let indices = (0..table.columns.len()).filter(is_id);
        let mut columns =
            Vec::from_iter(indices.map(|index| self.expand_column(&table.columns[index])));
        if self.analysis.problem.points.stacked_column.is_some() {
            let names = self.iter().map(|(_, id)| self.get_y_column(id).name.as_str());
            columns.push(Column::from_row_labels("Column", names));
        }
        columns
    }

    /// The rows that Fit does not score, except those that only lack a number.
    fn list_excluded_rows(&self) -> Vec<u32> {
        let (table, points) = (&self.analysis.dataset.table, &self.analysis.problem.points);
        let training_ids =
            (0..points.training.len()).map(|index| points.point_id(&points.training, index));
        // The training points are in the order of the rows.
        let (mut training_ids, mut excluded_rows) = (training_ids.peekable(), Vec::new());
        for (index, (row, id)) in (0..).zip(self.iter()) {
            let is_omitted = || table.is_excluded(row) || points.is_filtered_out(row);
            if training_ids.next_if_eq(&id).is_none()
                && (is_omitted() || self.analysis.point(id).is_some())
            {
                excluded_rows.push(index);
            }
        }
        excluded_rows
    }
}

/// The table has x, y and each curve's predictions. Points that Fit does not score are excluded.
pub fn create_score_document(analysis: &FitAnalysis) -> Result<Document, &'static str> {
    let (source, points) = (&analysis.dataset.table, &analysis.problem.points);
    let rows = PointRows { analysis, rows_per_source_row: points.list_point_ids(0).count() };
    if analysis
        .requested_fits
        .iter()
        .any(|(_, kind, _)| analysis.pending_fit_kinds().any(|pending| pending == *kind))
    {
        return Err("A best fit is still being found. Score the lines when it has appeared.");
    } else if analysis.curves.is_empty() {
        return Err("There is no line on the plot to score. Show one first.");
    } else if source.row_count() * rows.rows_per_source_row > MAX_ROWS {
        return Err("These y columns have more values than a table has rows. Hide some of them.");
    }
    // A y column's name alone does not identify a point.
    let is_id = points.stacked_column.is_some() && source.find_label_column().is_none();
    let x = Column { is_id, ..rows.expand_column(analysis.column(Axis::X)) };
    let mut columns = vec![x, rows.create_actual_column()];
    let sets = CurveSet::list(analysis, analysis.curves.iter());
    columns.extend(sets.iter().map(|set| rows.create_prediction_column(set)));
    let models = (2..columns.len()).collect();
    columns.extend(rows.create_id_columns());
    deduplicate_names(&mut columns);
    let count = rows.rows_per_source_row as u32;
    let auto_excluded_rows = (source.auto_excluded_rows.iter())
        .flat_map(|&(row, reason)| (row * count..(row + 1) * count).map(move |row| (row, reason)));
    let settings = ScoreSettings { order_column: Some(0), ..ScoreSettings::new(1, models) };
    let table = Table {
        excluded_rows: rows.list_excluded_rows().into(),
        auto_excluded_rows: Shared::new(auto_excluded_rows.collect()),
        ..Table::new(columns)
    };
    let dataset = Dataset::from_user_table(&format!("Lines on {}", analysis.dataset.title), table);
    Ok(Document::new(dataset, ViewSettings::Score(Box::new(settings))))
}
