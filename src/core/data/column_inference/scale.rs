//! Compares two columns' values, on a sample of their common rows.

use super::sample_column;
use crate::core::data::table::Column;
use crate::core::measures::{Scores, compute_variance};
use crate::core::numeric::find_min_max;

pub(super) fn sample_pairs(actual: &Column, predicted: &Column) -> (Vec<f64>, Vec<f64>) {
    let pairs = sample_column(actual).map(|(row, value)| (value, predicted.values[row]));
    pairs.filter(|pair| !(pair.0 + pair.1).is_nan()).unzip()
}

pub(super) fn estimate_mse(actual: &Column, predicted: &Column) -> f64 {
    let (actual, predicted) = sample_pairs(actual, predicted);
    Scores::from_predictions(&actual, &predicted).map_or(f64::MAX, |scores| scores.mse)
}

/// Whether `predicted` is on the scale of `actual`, as even a poor model's predictions are.
pub fn is_on_same_scale(actual: &Column, predicted: &Column) -> bool {
    let (actual, predicted) = sample_pairs(actual, predicted);
    let Some(((low, high), variance)) = find_min_max(&actual).zip(compute_variance(&actual)) else {
        return false;
    };
    let count = actual.len() as f64;
    let mean = actual.iter().sum::<f64>() / count;
    // For low-variance values such as 99 to 101, prediction errors may exceed the range.
    let tolerance = mean.abs() / 4.0;
    let margin = tolerance.max((high - low) / 2.0);
    let is_in_range = |value: &f64| (low - margin..=high + margin).contains(value);
    let in_range: Vec<f64> = predicted.into_iter().filter(is_in_range).collect();
    let centre = in_range.iter().sum::<f64>() / in_range.len() as f64;
    in_range.len() as f64 >= 0.75 * count
        && (centre - mean).abs() <= tolerance.max(variance.sqrt())
        // Skewed values have a large variance, so much smaller inputs pass the tests above.
        && (low < 0.0 || centre >= mean / 3.0)
}

pub(super) fn is_better_than_mean(actual: &Column, predicted: &Column) -> bool {
    let (rows, _) = sample_pairs(actual, predicted);
    compute_variance(&rows).is_some_and(|variance| estimate_mse(actual, predicted) < variance)
}
