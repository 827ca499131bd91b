//! The numeric results that the Score view derives from a document.

use super::comparison::{ModelComparison, ScoredModel};
use super::errors::ModelErrors;
use super::ranking::Ranking;
use crate::core::data::{Column, Series, Table};
use crate::core::measures::Measure;
use crate::core::numeric::{Shared, Values};
use crate::core::text::{ColumnType, format_count};
use crate::state::document::{Dataset, Document, ExerciseRules, ScoreSettings, ViewSettings};
use crate::state::memo_cell::MemoCell;

const BASELINE_NAME: &str = "Guessing the mean";

#[derive(Default)]
pub struct ScoreMemo {
    comparison: MemoCell<(Shared<Table>, usize, Vec<usize>), Shared<ModelComparison>>,
    id_columns: MemoCell<(), Vec<usize>>,
    ranking: MemoCell<Measure, Shared<Ranking>>,
    errors: MemoCell<usize, Shared<ModelErrors>>,
    order: MemoCell<Option<usize>, Shared<Series>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScoreAnalysis {
    pub dataset: Dataset,
    pub settings: ScoreSettings,
    pub rules: ExerciseRules,
    pub comparison: Shared<ModelComparison>,
    pub ranking: Shared<Ranking>,
    /// The active model's errors. `None` when nothing can be scored.
    pub errors: Option<Shared<ModelErrors>>,
    /// Each scored row's value in the order column (NaN if missing), or else its row number.
    pub order: Shared<Series>,
    /// The columns that identify a row, in the file's order.
    pub id_columns: Vec<usize>,
}

fn compute_order_values(
    table: &Table,
    comparison: &ModelComparison,
    column: Option<usize>,
) -> Shared<Series> {
    let rows = (0..comparison.rows.len()).map(|index| comparison.rows.to_table_row(index));
    Series::with_missing_values(Values::new(match column {
        Some(column) => rows.map(|row| table.columns[column].values[row]).collect(),
        None => rows.map(|row| (row + 1) as f64).collect(),
    }))
}

impl ScoreAnalysis {
    /// `None` for a document of another view.
    pub fn new(document: &Document, memo: &ScoreMemo) -> Option<Self> {
        let ViewSettings::Score(settings) = &document.settings else {
            return None;
        };
        let (table, memo) = (&document.dataset.table, memo);
        let key = (table.clone(), settings.actual, settings.predicted.clone());
        let comparison = memo.comparison.get_or_compute(key, || {
            // Invalidate the values derived from the previous comparison.
            memo.id_columns.clear();
            memo.ranking.clear();
            memo.errors.clear();
            memo.order.clear();
            ModelComparison::new(table, settings.actual, &settings.predicted).into()
        });
        let rank = || Ranking::new(&comparison, settings.rank_by).into();
        let ranking = memo.ranking.get_or_compute(settings.rank_by, rank);
        let active = settings.active_model.and_then(|column| comparison.find_model(column));
        let active = active.or(ranking.best_entry().map(|best| &best.model));
        let errors = active.and_then(|model| {
            let column = model.column?;
            let errors = || ModelErrors::new(&comparison, model, column).into();
            Some(memo.errors.get_or_compute(column, errors))
        });
        Some(Self {
            dataset: document.dataset.clone(),
            settings: ScoreSettings::clone(settings),
            rules: document.rules(),
            order: (memo.order).get_or_compute(settings.order_column, || {
                compute_order_values(table, &comparison, settings.order_column)
            }),
            id_columns: memo.id_columns.get_or_compute((), || settings.list_id_columns(table)),
            comparison,
            ranking,
            errors,
        })
    }

    /// Returns a copy without zooms, as the cards' cache key, so that zooming does not rebuild them.
    pub(crate) fn without_zooms(&self) -> Self {
        let mut analysis = self.clone();
        analysis.settings.zooms = Default::default();
        analysis
    }

    pub fn column(&self, index: usize) -> &Column {
        &self.dataset.table.columns[index]
    }

    pub fn actual_column(&self) -> &Column {
        self.column(self.settings.actual)
    }

    pub(crate) fn error_unit(&self) -> &str {
        self.actual_column().effective_unit()
    }

    pub fn best_model(&self) -> Option<&Shared<ScoredModel>> {
        Some(&self.ranking.best_entry()?.model)
    }

    pub fn model_name(&self, model: &ScoredModel) -> &str {
        (model.column).map_or(BASELINE_NAME, |column| &self.column(column).name)
    }

    /// Whether the user must confirm the actual column before the models are ranked.
    pub fn needs_actual_column(&self) -> bool {
        self.settings.is_actual_unconfirmed && !self.rules.lock_data && self.errors.is_some()
    }

    /// Returns `title`, followed by the active model's name if there are several models.
    pub fn format_title(&self, format_title: &str) -> String {
        match self.errors.as_ref().filter(|_| self.settings.predicted.len() > 1) {
            Some(errors) => format!("{format_title}: {}", self.column(errors.column).name),
            None => format_title.into(),
        }
    }

    /// Returns the row's ids, such as "North / item 101 / 2024-04-01", or else its number.
    pub fn format_row_label(&self, row: usize) -> String {
        let format_id = |&index: &usize| {
            let column = self.column(index);
            let text = Some(column.format_text(row)).filter(|text| !text.is_empty())?;
            let is_bare_number =
                !column.is_categorical() && column.column_type == ColumnType::Number;
            Some(if is_bare_number { format!("{} {text}", column.name) } else { text.into_owned() })
        };
        let ids: Vec<String> = self.id_columns.iter().filter_map(format_id).collect();
        match ids.is_empty() {
            true => format!("Row {}", format_count(row + 1)),
            false => ids.join(" / "),
        }
    }

    /// Whether this is a preset or manually entered table narrow enough to fit beside the plot.
    pub(crate) fn is_compact(&self) -> bool {
        (self.dataset.preset.is_some() || self.dataset.is_manually_entered())
            && self.dataset.table.list_numeric_columns().len() <= 3
    }
}
