use std::cmp::Ordering::{Equal, Greater, Less};

use mse_lab::core::data::datasets;
use mse_lab::core::measures::{Measure, Predictions, Scores, compare_scores, compute_variance};

use crate::support::*;

#[test]
fn each_measure_has_its_value_and_its_unit() {
    let (actual, predicted) = extract_columns(&datasets::load_five_houses());
    let predictions = Predictions {
        scores: Scores::from_predictions(&actual, &predicted).unwrap(),
        variance: compute_variance(&actual).unwrap(),
        rows: Some([&actual, &predicted]),
    };
    let formatted = Measure::ALL.map(|measure| {
        let value = measure.format_value(measure.compute(&predictions).unwrap());
        format!("{} {value} {}", measure.name(), measure.unit("$"))
    });
    assert_eq!(
        formatted,
        [
            "MSE 270,000,000 $²",
            "RMSE 16,432 $",
            "MAE 14,000 $",
            "R² 0.9821 ",
            "MAPE 5.129% ",
            "RMSLE 0.05735 ",
            "Bias 2000 $",
            "Median error 10,000 $",
            "Largest error 30,000 $"
        ]
    );
}

#[test]
fn only_differences_within_rounding_error_compare_equal() {
    assert_eq!(compare_scores(0.3 - 0.2, 0.4 - 0.3), Equal);
    assert_eq!(compare_scores(0.0, 0.0), Equal);
    assert_eq!(compare_scores(0.0, 1e-300), Less);
    assert_eq!(compare_scores(f64::INFINITY, 1.0), Greater);
    assert_eq!(Measure::Mae.compare_values(1.0, 1.000_001), Less);
    assert_eq!(Measure::RSquared.compare_values(0.9, -2.0), Less);
    assert_eq!(Measure::RSquared.compare_values(1.0 - 2e-11, 1.0 - 1e-11), Greater);
}
