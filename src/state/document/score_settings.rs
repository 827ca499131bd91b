//! The Score view's column selection and display options.

use crate::core::data::column_inference::{infer_id_columns, infer_score_columns};
use crate::core::data::{MAX_COLUMNS, Table};
use crate::core::measures::Measure;
use crate::core::numeric::{Interval, PerAxis};
use crate::import::join::{JoinReport, JoinTarget, MAX_LISTED_IDS};

/// The maximum row count at which a model column can be added for manual entry.
const MAX_MANUAL_ENTRY_ROWS: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScorePlot {
    PredictedByActual,
    ErrorByPrediction,
    ErrorInOrder,
}

impl ScorePlot {
    pub(crate) const ALL: [Self; 3] =
        [Self::PredictedByActual, Self::ErrorByPrediction, Self::ErrorInOrder];
}

/// `None` shows all the points.
pub type ScoreZoom = Option<PerAxis<Interval>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScoreSettings {
    /// The column of actual values.
    pub actual: usize,
    /// A column for each model, in column order.
    pub predicted: Vec<usize>,
    /// The model column whose errors the charts and table show. `None` selects the best model.
    pub active_model: Option<usize>,
    /// Whether the actual column was a model before, and so becomes one again when it is replaced.
    pub actual_was_model: bool,
    /// Whether the user has yet to say which column holds the actual values.
    pub is_actual_unconfirmed: bool,
    pub rank_by: Measure,
    /// The column that errors are plotted against. `None` selects the row number.
    pub order_column: Option<usize>,
    /// Indexed as `ScorePlot::ALL`.
    pub zooms: [ScoreZoom; 3],
    pub shows_more_measures: bool,
    /// For each joined file, the index of its first model column and its join report.
    pub joins: Vec<(usize, JoinReport)>,
}

impl ScoreSettings {
    pub fn new(actual: usize, predicted: Vec<usize>) -> Self {
        Self { actual, predicted, ..Self::default() }
    }

    /// Creates settings with the columns inferred from `table`.
    pub(crate) fn infer_from_table(table: &Table) -> Self {
        let columns = infer_score_columns(table);
        Self {
            is_actual_unconfirmed: columns.is_uncertain,
            order_column: columns.time,
            ..Self::new(columns.actual, columns.models)
        }
    }

    pub(crate) fn has_same_content(&self, other: &Self) -> bool {
        (self.actual, &self.predicted, self.rank_by)
            == (other.actual, &other.predicted, other.rank_by)
    }

    pub(crate) fn columns_mut(&mut self) -> Vec<&mut usize> {
        let is_model = |column: &usize| self.predicted.contains(column);
        self.active_model.take_if(|column| !is_model(column));
        self.joins.retain(|(column, _)| is_model(column));
        let joined = self.joins.iter_mut().map(|(column, _)| column);
        let models = self.predicted.iter_mut().chain(&mut self.active_model);
        let others = [&mut self.actual].into_iter().chain(&mut self.order_column);
        models.chain(joined).chain(others).collect()
    }

    pub(crate) fn list_id_columns(&self, table: &Table) -> Vec<usize> {
        infer_id_columns(table, &[&[self.actual], &self.predicted[..]].concat())
    }

    /// Keeps only the counts of each join report, since its ids and warnings contain user data.
    pub(crate) fn redact_join_reports(&mut self) {
        for (_, report) in &mut self.joins {
            for list in [&mut report.missing, &mut report.extra, &mut report.repeated] {
                list.sample.clear();
            }
            report.warnings.clear();
            report.file_name.clear();
            report.keys.truncate(1);
            report.keys.fill("ids".into());
        }
    }

    /// Whether settings decoded from a link or a file are consistent with `table`.
    pub fn is_valid_for(&self, table: &Table) -> bool {
        let exists = |column: usize| table.is_numeric_column(column);
        let is_model = |&column: &usize| exists(column) && column != self.actual;
        let is_join = |(column, report): &(usize, JoinReport)| {
            let lists = [&report.missing, &report.extra, &report.repeated];
            let lengths = lists.map(|list| list.sample.len()).into_iter();
            exists(*column) && lengths.fold(report.warnings.len(), usize::max) <= MAX_LISTED_IDS
        };
        exists(self.actual)
            && self.order_column.is_none_or(exists)
            && self.predicted.iter().all(is_model)
            && self.predicted.is_sorted_by(|left, right| left < right)
            && self.joins.iter().all(is_join)
            && self.joins.is_sorted_by(|left, right| left.0 < right.0)
    }

    pub(crate) fn can_add_model(table: &Table) -> bool {
        table.row_count() <= MAX_MANUAL_ENTRY_ROWS && table.columns.len() < MAX_COLUMNS
    }

    /// Returns the data that the worker needs to join a file's predictions to `table`.
    pub fn join_target(&self, table: &Table) -> JoinTarget {
        JoinTarget::new(table, self.actual, &self.predicted, !self.is_actual_unconfirmed)
    }
}
