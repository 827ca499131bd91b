//! One model's errors, row by row.

use super::comparison::{ModelComparison, ScoredModel};
use crate::core::data::Series;
use crate::core::measures::compare_scores;
use crate::core::numeric::Shared;

/// With more rows than this, only the largest errors get a bar.
pub const MAX_BARS: usize = 10;

/// A row's actual and predicted values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowError {
    pub row: usize,
    pub actual: f64,
    pub predicted: f64,
}

impl RowError {
    pub fn error(&self) -> f64 {
        self.actual - self.predicted
    }

    pub(crate) fn square(&self) -> f64 {
        self.error() * self.error()
    }
}

#[derive(Debug)]
pub struct ModelErrors {
    pub comparison: Shared<ModelComparison>,
    pub model: Shared<ScoredModel>,
    pub column: usize,
    pub predicted: Shared<Series>,
    pub errors: Shared<Series>,
    /// All rows in table order or, above `MAX_BARS` rows, the largest errors in descending order.
    pub bars: Vec<RowError>,
    /// The count and the sum of squares of the errors whose magnitude exceeds twice the RMSE.
    pub outliers: (usize, f64),
}

impl ModelErrors {
    pub(super) fn new(
        comparison: &Shared<ModelComparison>,
        model: &Shared<ScoredModel>,
        column: usize,
    ) -> Self {
        let (rows, predicted) = (&comparison.rows, &model.predicted);
        let errors = rows.columns[0].iter().zip(&**predicted).map(|(a, p)| a - p);
        let (mut bars, mut outliers) = (Vec::<RowError>::new(), (0, 0.0));
        // Single-pass top-k selection: a squared error must exceed this to get a bar.
        let mut threshold = -1.0;
        for (index, (&actual, &predicted)) in rows.columns[0].iter().zip(&**predicted).enumerate() {
            let row_error = RowError { row: rows.to_table_row(index), actual, predicted };
            let square = row_error.square();
            if square > 4.0 * model.scores.mse {
                outliers = (outliers.0 + 1, outliers.1 + square);
            }
            if rows.len() <= MAX_BARS {
                bars.push(row_error);
            } else if square > threshold {
                bars.insert(bars.partition_point(|bar| bar.square() >= square), row_error);
                bars.truncate(MAX_BARS);
                threshold = bars.get(MAX_BARS - 1).map_or(-1.0, RowError::square);
            }
        }
        Self {
            comparison: comparison.clone(),
            model: model.clone(),
            column,
            predicted: Series::new(predicted.clone()),
            errors: Series::new(Shared::new(errors.collect())),
            bars,
            outliers,
        }
    }

    /// `None` for a row that is not scored.
    pub fn get_row_error(&self, row: usize) -> Option<RowError> {
        let index = self.comparison.rows.find_row_index(row)?;
        Some(RowError {
            row,
            actual: self.comparison.actual.values[index],
            predicted: self.predicted.values[index],
        })
    }

    /// Returns `squares` as a fraction of the sum of squares. `None` when that sum is zero.
    pub(crate) fn compute_fraction(&self, squares: f64) -> Option<f64> {
        let total = self.model.scores.sum_of_squares;
        (total > 0.0).then(|| (squares / total).min(1.0))
    }

    /// Returns the rows in `bars` that tie for the largest error. Empty if all errors are zero.
    pub fn find_largest_errors(&self) -> Vec<RowError> {
        let max_square = self.bars.iter().map(RowError::square).fold(0.0, f64::max);
        let is_largest =
            |bar: &RowError| max_square > 0.0 && compare_scores(bar.square(), max_square).is_eq();
        self.bars.iter().copied().filter(is_largest).collect()
    }

    pub(crate) fn has_bar_for_every_row(&self) -> bool {
        self.bars.len() == self.comparison.rows.len()
    }
}
