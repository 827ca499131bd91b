use mse_lab::core::data::datasets;
use mse_lab::core::fitting::compute_best_fit;
use mse_lab::core::models::{Curve, INTERCEPT, Model, SLOPE};
use mse_lab::core::numeric::Line;
use mse_lab::core::statistics::predict_y;
use proptest::prelude::*;

use crate::support::*;

fn fit_exponential(u: &[f64], y: &[f64]) -> Line {
    let mut problem = create_problem_for_y(Model::Exponential, &create_observations(u, y));
    // With the origin at the curve's maximum, even the steepest curve loses no precision.
    let (extent, slope) = (
        problem.observations.x.extent.unwrap(),
        compute_best_fit(&problem).unwrap().curve.values[SLOPE],
    );
    problem.origin = if slope > 0.0 { extent.high } else { extent.low };
    compute_best_fit(&problem).unwrap().curve.line().unwrap()
}

fn compute_mse(line: Line, u: &[f64], y: &[f64]) -> f64 {
    score_exponential(line, u, y).map_or(f64::INFINITY, |scores| scores.mse)
}

/// Returns the minimum MSE over a grid of slopes, each with its optimal intercept.
fn grid_search_min_mse(u: &[f64], y: &[f64]) -> f64 {
    let errors = (-600..=600).map(|index| {
        let slope = (f64::from(index) / 50.0).sinh() / 10.0;
        let peak = u.iter().max_by(|a, b| (slope * **a).total_cmp(&(slope * **b)));
        let origin = *peak.unwrap();
        let curve = u.iter().map(|u| (slope * (u - origin)).exp());
        let (yw, ww) = curve.zip(y).fold((0.0, 0.0), |(yw, ww), (w, y)| (yw + y * w, ww + w * w));
        let intercept = f64::ln(yw / ww);
        compute_mse(Line { slope, intercept, origin }, u, y)
    });
    errors.fold(f64::INFINITY, f64::min)
}

#[test]
fn recovers_an_exact_curve_from_a_poor_start() {
    for slope in [-9.0, -0.3, 1e-3, 0.7, 9.0] {
        let u: Vec<f64> = (0..12).map(|step| 1e9 + f64::from(step)).collect();
        let y: Vec<f64> = u.iter().map(|u| (slope * (u - 1e9) + 2.0).exp()).collect();
        // This start overflows.
        let mut problem = create_problem_for_y(Model::Exponential, &create_observations(&u, &y));
        problem.starts = vec![Curve::new(Model::Exponential, vec![1.0, 0.0])];
        let line = compute_best_fit(&problem).unwrap().curve.line().unwrap();
        assert_near(line.slope, slope, 1e-11);
        assert_near(line.evaluate(1e9), 2.0, 1e-11);
    }
}

#[test]
fn selects_the_lower_of_two_minima() {
    let u: Vec<f64> = (0..20).map(f64::from).collect();
    for (first, last, sign) in [(100.0, 101.0, 1.0), (101.0, 100.0, -1.0)] {
        let mut y = vec![1.0; 20];
        (y[0], y[19]) = (first, last);
        assert!(sign * fit_exponential(&u, &y).slope > 4.0);
    }
}

#[test]
fn fits_a_single_spike_at_the_end_of_many_points() {
    let u: Vec<f64> = (0..50_000).map(f64::from).collect();
    let mut y: Vec<f64> = (0..u.len()).map(|row| 1.0 + sample_quasi_random(row)).collect();
    y[49_999] = 1e3;
    assert_near(fit_exponential(&u, &y).evaluate(49_999.0).exp(), 1e3, 1e-4);
}

#[test]
fn equal_y_give_a_flat_curve() {
    let line = fit_exponential(&[1.0, 2.0, 4.0], &[5.0; 3]);
    assert!(line.slope.abs() < 1e-14);
    assert_near(line.intercept, 5f64.ln(), 1e-14);
}

#[test]
fn matches_the_custom_formula_fit_including_errors_and_fixed_values() {
    let planets = extract_observations(&datasets::load_planets());
    let problem = create_problem_for_y(Model::Power, &planets);
    let (for_y, custom) =
        (compute_best_fit(&problem).unwrap(), fit_model(parse_model("a x^b"), &planets));
    assert_eq!(for_y.objective_name(), "MSE of y");
    assert_near(for_y.scores.mse, custom.scores.mse, 1e-10);
    let relative_error = custom.standard_error(0).unwrap() / custom.curve.values[0];
    assert_near(for_y.standard_error(INTERCEPT).unwrap(), relative_error, 1e-8);
    let [for_y_interval, custom_interval] = [&for_y, &custom]
        .map(|fit| predict_y(fit, &planets, 6e3).unwrap().prediction_interval.unwrap());
    assert_near(for_y_interval.width(), custom_interval.width(), 1e-8);

    let fixed = compute_best_fit(&problem.clone().with_fixed_value(SLOPE, 1.5)).unwrap();
    assert_near(fixed.scores.mse, fit_model(parse_model("a x^1.5"), &planets).scores.mse, 1e-10);
    let fixed = compute_best_fit(&problem.with_fixed_value(INTERCEPT, -1.6)).unwrap();
    assert_eq!(fixed.curve.values[INTERCEPT], -1.6);
    assert_near(fixed.scores.mse, fit_model(parse_model("e^-1.6 x^b"), &planets).scores.mse, 1e-10);
}

proptest! {
    #![proptest_config(create_seeded_config(300))]

    #[test]
    fn no_grid_slope_has_a_lower_mse(
        (u, powers) in generate_points((-10.0..10.0, -1.0..1.0)),
        spread in prop::sample::select(vec![0.1, 1.0, 3.0, 10.0, 130.0]),
    ) {
        let y: Vec<f64> = powers.iter().map(|power| f64::exp(spread * power)).collect();
        let actual = compute_mse(fit_exponential(&u, &y), &u, &y);
        prop_assert!(actual <= compute_mse(fit_line(&u, &compute_logs(&y)), &u, &y));
        // Rounding of ln y limits a prediction's relative accuracy to about 1e-14.
        let rounding = y.iter().map(|y| (1e-13 * y).powi(2)).sum::<f64>();
        let grid_min = grid_search_min_mse(&u, &y);
        prop_assert!(actual <= grid_min * (1.0 + 1e-12) + rounding, "{actual} > {grid_min}");
    }

    #[test]
    fn the_gradient_vanishes((u, y) in generate_points((-10.0..10.0, 1.0..20.0))) {
        let line = fit_exponential(&u, &y);
        for power in [0, 1] {
            let terms = u.iter().zip(&y).map(|(&u, y)| {
                let predicted = line.evaluate(u).exp();
                (y - predicted) * predicted * (u - line.origin).powi(power)
            });
            let gradient: f64 = terms.sum();
            prop_assert!(gradient.abs() < 1e-9, "{gradient}");
        }
    }
}
