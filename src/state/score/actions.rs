//! The actions of the Score view, and their reducer.

use crate::core::data::column_inference::{find_model_columns, infer_score_columns};
use crate::core::data::{Column, Table};
use crate::core::measures::Measure;
use crate::import::join::JoinResult;
use crate::state::document::{
    Dataset, DatasetEdit, ScorePlot, ScoreSettings, ScoreZoom, is_valid_axis_range,
};

#[derive(Clone, Debug, PartialEq)]
pub enum ScoreAction {
    SetActual(usize),
    /// Scores a column as a model, or stops scoring it.
    ToggleModel(usize),
    /// Selects all numeric columns except the actual column as models, or none.
    SetAllModels(bool),
    SetActiveModel(usize),
    RankBy(Measure),
    SetOrderColumn(Option<usize>),
    Zoom(ScorePlot, ScoreZoom),
    /// Appends an empty column for manual entry of another model's predictions.
    AddModel,
    AddPredictions(Box<JoinResult>),
}

impl ScoreSettings {
    pub(in crate::state) fn apply(&mut self, action: ScoreAction, dataset: &mut Dataset) {
        let is_numeric = |column: usize| dataset.table.is_numeric_column(column);
        match action {
            ScoreAction::SetActual(column) if is_numeric(column) => {
                self.set_actual(column, &dataset.table);
            }
            ScoreAction::ToggleModel(column) if is_numeric(column) && column != self.actual => {
                self.toggle_model(column);
            }
            ScoreAction::SetAllModels(all) => {
                let is_model = |&column: &usize| all && column != self.actual;
                self.predicted =
                    dataset.table.list_numeric_columns().into_iter().filter(is_model).collect();
            }
            ScoreAction::SetActiveModel(column) if self.predicted.contains(&column) => {
                self.active_model = Some(column);
            }
            ScoreAction::RankBy(measure) => self.rank_by = measure,
            ScoreAction::SetOrderColumn(order) if order.is_none_or(is_numeric) => {
                self.order_column = order;
                self.zooms[ScorePlot::ErrorInOrder as usize] = None;
            }
            ScoreAction::Zoom(plot, zoom)
                if zoom.into_iter().flatten().all(is_valid_axis_range) =>
            {
                self.zooms[plot as usize] = zoom;
            }
            ScoreAction::AddModel if Self::can_add_model(&dataset.table) => self.add_model(dataset),
            ScoreAction::AddPredictions(join) => self.add_predictions(*join, dataset),
            _ => {}
        }
    }

    /// Deletes a column. If it held the actual values, they are inferred again, to be confirmed.
    pub(in crate::state) fn delete_column(&mut self, column: usize, dataset: &mut Dataset) {
        let Some(edited) = dataset.apply_edit(DatasetEdit::DeleteColumn(column)) else {
            return;
        };
        *dataset = edited;
        let was_actual = self.actual == column;
        self.predicted.retain(|&model| model != column);
        if self.order_column.take_if(|order| *order == column).is_some() {
            self.zooms[ScorePlot::ErrorInOrder as usize] = None;
        }
        for index in self.columns_mut() {
            *index -= usize::from(*index > column);
        }
        if was_actual {
            let actual = infer_score_columns(&dataset.table).actual;
            self.predicted.retain(|&model| model != actual);
            (self.actual, self.actual_was_model, self.is_actual_unconfirmed) =
                (actual, false, true);
            self.active_model.take_if(|model| *model == actual);
            self.zooms = Default::default();
        }
    }

    fn toggle_model(&mut self, column: usize) {
        match self.predicted.binary_search(&column) {
            Ok(index) => drop(self.predicted.remove(index)),
            Err(index) => self.predicted.insert(index, column),
        }
    }

    fn set_actual(&mut self, column: usize, table: &Table) {
        let was_unconfirmed = std::mem::take(&mut self.is_actual_unconfirmed);
        if column == self.actual {
            return;
        }
        let (previous, was_model) = (self.actual, self.predicted.contains(&column));
        // If `column` is the only model, swap it with the actual column so that a model remains.
        if self.actual_was_model || self.predicted == [column] {
            self.toggle_model(previous);
        }
        self.predicted.retain(|&model| model != column);
        (self.actual, self.actual_was_model) = (column, was_model);
        self.zooms = Default::default();
        if was_unconfirmed {
            let models = find_model_columns(table, column);
            if !models.is_empty() {
                self.predicted = models;
            }
        }
    }

    fn add_model(&mut self, dataset: &mut Dataset) {
        let (columns, rows) = (&dataset.table.columns, dataset.table.row_count());
        let (index, actual) = (columns.len(), &columns[self.actual]);
        let first_number = dataset.table.list_numeric_columns().len();
        let mut names = (first_number..).map(|number| format!("Model {number}"));
        let name = names.find(|name| columns.iter().all(|column| column.name != *name));
        let column = Column {
            column_type: actual.column_type,
            notation: actual.notation,
            ..Column::new(&name.unwrap_or_default(), &actual.unit, vec![f64::NAN; rows])
        };
        if let Some(extended) = dataset.apply_edit(DatasetEdit::AppendColumns(vec![column])) {
            *dataset = extended;
            self.predicted.push(index);
            self.active_model = Some(index);
        }
    }

    fn add_predictions(&mut self, join: JoinResult, dataset: &mut Dataset) {
        let first = dataset.table.columns.len();
        let Some(extended) = dataset.apply_edit(DatasetEdit::AppendColumns(join.columns)) else {
            return;
        };
        *dataset = extended;
        if self.is_actual_unconfirmed {
            self.reinfer_columns(&dataset.table, first, &join.heading);
        }
        if !join.key_columns.is_empty() {
            // A key identifies the rows, even if it was inferred to be a model.
            self.predicted.retain(|model| !join.key_columns.contains(model));
            for (index, column) in dataset.table.make_mut().columns.iter_mut().enumerate() {
                column.is_id = join.key_columns.contains(&index);
            }
        }
        self.predicted.extend(first..dataset.table.columns.len());
        self.joins.push((first, join.report));
        self.active_model = None;
    }

    /// Infers the actual column again, from the `heading` or the values of the added predictions.
    fn reinfer_columns(&mut self, table: &Table, first_added: usize, heading: &str) {
        let mut candidate = table.clone();
        candidate.columns.truncate(first_added + 1);
        let existing = &table.columns[..first_added];
        let matches_heading =
            |column: &Column| !column.is_categorical() && column.name.eq_ignore_ascii_case(heading);
        candidate.columns[first_added].name = format!("predicted {heading}");
        let inferred = infer_score_columns(&candidate);
        let confident =
            Some(inferred.actual).filter(|&actual| !inferred.is_uncertain && actual < first_added);
        if let Some(actual) = existing.iter().position(matches_heading).or(confident) {
            let was_added = |column: usize| self.joins.first().is_some_and(|join| column >= join.0);
            let candidates = find_model_columns(table, actual);
            let is_model = |&index: &usize| {
                index != actual && (candidates.contains(&index) || was_added(index))
            };
            self.predicted = (0..first_added).filter(is_model).collect();
            (self.actual, self.is_actual_unconfirmed) = (actual, false);
        }
    }
}
