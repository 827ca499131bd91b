//! Error measures accumulated in a single pass. For e = actual − predicted:
//!
//! ```text
//! MSE = Σe² / n    MAE = Σ|e| / n    χ² = Σ(e/σ)²    R² = 1 − MSE / variance
//! ```

use serde::{Deserialize, Serialize};

use crate::core::numeric::{Line, Moments, f64x4, splat, sum_terms, sum_terms_of_three};

/// Summary statistics of the errors. Only `chi_squared` is weighted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub count: usize,
    pub sum_of_squares: f64,
    pub mse: f64,
    pub mae: f64,
    /// Σ(error / uncertainty)², when there are uncertainties.
    pub chi_squared: Option<f64>,
}

/// Sums over the errors, for scoring a block of points at a time.
#[derive(Default)]
pub struct ErrorSums {
    count: usize,
    squared_sum: f64,
    absolute_sum: f64,
    weighted_squared_sum: Option<f64>,
}

impl ErrorSums {
    /// Accumulates the errors `actual − predict(input)`.
    #[inline(always)]
    pub fn add(
        &mut self,
        input: &[f64],
        actual: &[f64],
        weights: Option<&[f64]>,
        predict: impl Fn(f64x4) -> f64x4,
    ) {
        let [squared_sum, absolute_sum] = match weights {
            None => sum_terms(input, actual, |input, actual| {
                let error = actual - predict(input);
                [error * error, error.abs()]
            }),
            Some(weights) => {
                let [squared_sum, absolute_sum, weighted] =
                    sum_terms_of_three(input, actual, weights, |input, actual, weight| {
                        let error = actual - predict(input);
                        [error * error, error.abs(), weight * error * error]
                    });
                *self.weighted_squared_sum.get_or_insert(0.0) += weighted;
                [squared_sum, absolute_sum]
            }
        };
        self.count += actual.len();
        self.squared_sum += squared_sum;
        self.absolute_sum += absolute_sum;
    }

    /// `None` when there are no points, or the squares overflow.
    pub fn to_scores(&self) -> Option<Scores> {
        let is_finite = (self.squared_sum + self.weighted_squared_sum.unwrap_or(0.0)).is_finite();
        (self.count > 0 && is_finite).then(|| Scores {
            count: self.count,
            sum_of_squares: self.squared_sum,
            mse: self.squared_sum / self.count as f64,
            mae: self.absolute_sum / self.count as f64,
            chi_squared: self.weighted_squared_sum,
        })
    }
}

impl Scores {
    /// The scores of the union of two disjoint sets of points.
    pub fn merge(self, other: Self) -> Self {
        let count = self.count + other.count;
        let sum_of_squares = self.sum_of_squares + other.sum_of_squares;
        Self {
            count,
            sum_of_squares,
            mse: sum_of_squares / count as f64,
            mae: (self.mae * self.count as f64 + other.mae * other.count as f64) / count as f64,
            chi_squared: self.chi_squared.zip(other.chi_squared).map(|(left, right)| left + right),
        }
    }

    /// `None` when there are no points, or the squares overflow.
    #[inline(always)]
    fn compute(input: &[f64], actual: &[f64], predict: impl Fn(f64x4) -> f64x4) -> Option<Self> {
        let mut sums = ErrorSums::default();
        sums.add(input, actual, None, predict);
        sums.to_scores()
    }

    pub fn from_predictions(actual: &[f64], predicted: &[f64]) -> Option<Self> {
        Self::compute(predicted, actual, |predicted| predicted)
    }

    pub fn from_line(line: Line, x: &[f64], y: &[f64]) -> Option<Self> {
        Self::compute(x, y, |x| evaluate_line_simd(line, x))
    }

    pub fn rmse(&self) -> f64 {
        self.mse.sqrt()
    }

    /// The objective that a fit minimises: χ² with uncertainties, otherwise the MSE.
    pub fn loss(&self) -> f64 {
        self.chi_squared.unwrap_or(self.mse)
    }

    /// Returns scores with the same `count` and all errors zero.
    pub(crate) fn with_zero_errors(self) -> Self {
        Self {
            count: self.count,
            sum_of_squares: 0.0,
            mse: 0.0,
            mae: 0.0,
            chi_squared: self.chi_squared.map(|_| 0.0),
        }
    }

    /// The fraction of `variance` that the predictions explain. `None` if `variance` is zero.
    pub fn r_squared(&self, variance: f64) -> Option<f64> {
        Some(1.0 - self.mse / variance).filter(|fraction| fraction.is_finite())
    }
}

/// The population variance: exactly 0 for equal values, and `None` for an empty slice.
pub fn compute_variance(values: &[f64]) -> Option<f64> {
    Moments::new(values, values).map(|moments| moments.variance_y)
}

/// The SIMD version of `Line::evaluate`.
#[inline(always)]
pub fn evaluate_line_simd(line: Line, x: f64x4) -> f64x4 {
    splat(line.slope) * (x - splat(line.origin)) + splat(line.intercept)
}
