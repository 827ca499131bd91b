//! Every model's predictions on the same rows, and their measures.

use std::cell::OnceCell;

use crate::core::data::{Series, Table, TableSelection};
use crate::core::measures::{Measure, Predictions, Scores};
use crate::core::numeric::{Moments, Shared, Values};

/// A model's predictions and scores. The baseline model predicts the mean.
#[derive(Debug)]
pub struct ScoredModel {
    /// `None` for the baseline.
    pub column: Option<usize>,
    pub predicted: Values,
    pub scores: Scores,
    actual: Values,
    variance: f64,
    /// Indexed as `Measure::ALL`. Computed lazily, since some need a pass over the rows.
    values: [OnceCell<Option<f64>>; Measure::ALL.len()],
}

#[derive(Debug)]
pub struct ModelComparison {
    /// The actual column, then each scored model's column.
    pub columns: Vec<usize>,
    /// Those columns, on the rows that are complete in all of them.
    pub rows: TableSelection,
    pub actual: Shared<Series>,
    /// Model columns that are entirely NaN. They are skipped, or no row would be complete.
    pub empty_columns: Vec<usize>,
    /// The models in column order, then the baseline. Empty when nothing can be scored.
    pub scored_models: Vec<Shared<ScoredModel>>,
}

impl ScoredModel {
    pub(crate) fn predictions(&self) -> Predictions<'_> {
        Predictions {
            scores: self.scores,
            variance: self.variance,
            rows: Some([&self.actual, &self.predicted]),
        }
    }

    /// `None` where it is undefined.
    pub fn value(&self, measure: Measure) -> Option<f64> {
        *self.values[measure as usize].get_or_init(|| measure.compute(&self.predictions()))
    }

    pub(crate) fn is_cached(&self, measure: Measure) -> bool {
        self.values[measure as usize].get().is_some()
    }

    pub(crate) fn is_baseline(&self) -> bool {
        self.column.is_none()
    }
}

impl ModelComparison {
    pub(crate) fn new(table: &Table, actual: usize, models: &[usize]) -> Self {
        let (mut columns, mut empty_columns) = (vec![actual], Vec::new());
        for &column in models {
            match table.columns[column].values.iter().all(|v| v.is_nan()) {
                true => empty_columns.push(column),
                false => columns.push(column),
            }
        }
        let rows = table.select_complete_rows(&columns);
        Self {
            actual: Series::new(rows.columns[0].clone()),
            scored_models: score_models(&columns[1..], &rows).unwrap_or_default(),
            columns,
            rows,
            empty_columns,
        }
    }

    pub fn find_model(&self, column: usize) -> Option<&Shared<ScoredModel>> {
        self.models().find(|model| model.column == Some(column))
    }

    pub fn models(&self) -> impl Iterator<Item = &Shared<ScoredModel>> + Clone {
        self.scored_models.iter().filter(|model| !model.is_baseline())
    }
}

fn score_models(models: &[usize], rows: &TableSelection) -> Option<Vec<Shared<ScoredModel>>> {
    let actual = &rows.columns[0];
    let moments = Moments::new(actual, actual).filter(|_| !models.is_empty())?;
    // The least-squares line has its origin at the mean, so its intercept is the mean.
    let means = Values::new(vec![moments.optimum.intercept; actual.len()]);
    let score_model = |(column, predicted): (Option<usize>, &Values)| {
        let scores = Scores::from_predictions(actual, predicted)?;
        Some(Shared::new(ScoredModel {
            column,
            scores,
            predicted: predicted.clone(),
            actual: actual.clone(),
            // The baseline's MSE equals the variance up to rounding; using it makes R² exactly 0.
            variance: column.map_or(scores.mse, |_| moments.variance_y),
            values: Default::default(),
        }))
    };
    let models = models.iter().copied().map(Some).zip(&rows.columns[1..]);
    models.chain([(None, &means)]).map(score_model).collect()
}
