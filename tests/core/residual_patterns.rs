use mse_lab::core::data::{Observations, datasets};
use mse_lab::core::models::Model;
use mse_lab::core::statistics::has_residual_pattern;

use crate::support::*;

fn fit_and_detect_pattern(model: Model, points: &Observations) -> bool {
    has_residual_pattern(&fit_model(model, points), points)
}

#[test]
fn only_the_curved_anscombe_set_has_a_residual_pattern() {
    let actual = [0, 1, 2, 3].map(|index| {
        fit_and_detect_pattern(Model::Line, &extract_observations(&datasets::load_anscombe(index)))
    });
    assert_eq!(actual, [false, true, false, false]);
    for table in [datasets::load_six_points(), datasets::load_hubble(), datasets::load_penguins()] {
        assert!(!fit_and_detect_pattern(Model::Line, &extract_observations(&table)));
    }
    assert!(fit_and_detect_pattern(Model::Line, &extract_observations(&datasets::load_moore())));
    assert!(!fit_and_detect_pattern(
        Model::Exponential,
        &extract_observations(&datasets::load_moore())
    ));
}

#[test]
fn detects_periodic_residuals_in_any_order_but_not_negligible_curvature() {
    let mut noise = create_normal_sampler(1);
    let shuffled = |count| (0..count).map(|row| 100.0 * sample_quasi_random(row));
    let periodic = sample_function(shuffled(300), |x| x + x.sin() + 0.3 * noise());
    assert!(fit_and_detect_pattern(Model::Line, &periodic));
    let weak_curvature = sample_function(shuffled(50_000), |x| x + 1e-4 * x * x + noise());
    assert!(!fit_and_detect_pattern(Model::Line, &weak_curvature));
    assert!(!fit_and_detect_pattern(Model::Line, &sample_function(shuffled(30), |x| 0.1 * x)));
}

#[test]
fn the_false_positive_rate_is_at_most_one_percent() {
    let mut noise = create_normal_sampler(2);
    for count in [5, 8, 15, 40, 200] {
        let mut false_positives = 0;
        for trial in 0..1_000 {
            // Alternate datasets are heteroscedastic, as real data often is.
            let noise_slope = f64::from(trial % 2) * 0.2;
            let points = sample_function(linspace(0.0, 10.0, count), |x| {
                x + (1.0 + noise_slope * x) * noise()
            });
            false_positives += u32::from(fit_and_detect_pattern(Model::Line, &points));
        }
        assert!(false_positives <= 10, "{false_positives} alarms in 1,000 sets of {count}");
    }
}
