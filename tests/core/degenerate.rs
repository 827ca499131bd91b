use mse_lab::core::fitting::compute_best_fit;
use mse_lab::core::fitting::least_absolute_deviation::fit_least_absolute_line;
use mse_lab::core::measures::{Scores, compute_variance};
use mse_lab::core::models::Model;
use mse_lab::core::numeric::{Line, Moments, compute_exponentials, compute_logarithms};

use crate::support::*;

const IDENTITY_LINE: Line = Line::new(1.0, 0.0);

#[track_caller]
fn assert_no_fit(x: &[f64], y: &[f64]) {
    assert_eq!(Moments::new(x, y).and_then(|m| m.least_squares_line()), None);
    assert_eq!(fit_least_absolute_line(x, y), None);
    assert!(
        compute_best_fit(&create_problem_for_y(Model::Exponential, &create_observations(x, y)))
            .is_err()
    );
}

#[test]
fn no_points_have_no_score() {
    assert_no_fit(&[], &[]);
    assert_eq!(Scores::from_line(IDENTITY_LINE, &[], &[]), None);
    assert_eq!(compute_variance(&[]), None);
}

#[test]
fn one_point_has_a_score_but_no_fit() {
    assert_no_fit(&[2.0], &[5.0]);
    assert_eq!(score_line(IDENTITY_LINE, &[2.0], &[5.0]).mse, 9.0);
    assert_eq!(compute_moments(&[2.0], &[5.0]).mse(IDENTITY_LINE), 9.0);
}

#[test]
fn two_points_fit_exactly() {
    let (x, y) = ([1.0, 3.0], [2.0, 8.0]);
    for line in [fit_line(&x, &y), fit_least_absolute_line(&x, &y).unwrap()] {
        assert_eq!(line.with_origin(0.0), Line::new(3.0, -1.0));
    }
    assert_eq!(compute_moments(&x, &y).min_mse, 0.0);
    assert_eq!(fit_model(Model::Line, &create_observations(&x, &y)).standard_error(0), None);
}

#[test]
fn equal_x_have_no_best_line() {
    assert_no_fit(&[2.0; 3], &[1.0, 3.0, 5.0]);
    // In floating point, (0.1 + 0.1 + 0.1) / 3 differs from 0.1.
    assert_no_fit(&[0.1; 3], &[1.0, 3.0, 5.0]);
}

#[test]
fn equal_y_fit_a_flat_line_with_no_r_squared() {
    let (x, y) = ([1.0, 2.0, 4.0], [0.1; 3]);
    for line in [fit_line(&x, &y), fit_least_absolute_line(&x, &y).unwrap()] {
        assert_eq!(line.with_origin(0.0), Line::new(0.0, 0.1));
        assert!(line.slope.is_sign_positive());
        assert_eq!(score_line(line, &x, &y).r_squared(0.0), None);
    }
    assert_eq!(compute_variance(&y), Some(0.0));
    assert_eq!(score_line(IDENTITY_LINE, &x, &y).r_squared(0.0), None);
}

#[test]
fn x_far_from_zero_loses_no_digits() {
    let (x, y) = ([1e9 + 1.0, 1e9 + 2.0, 1e9 + 3.0], [1.0, 2.0, 6.0]);
    assert_eq!(fit_line(&x, &y).slope, 2.5);
    assert_eq!(score_line(fit_line(&x, &y), &x, &y).mse, 0.5);
    assert_eq!(fit_least_absolute_line(&x, &y).unwrap().slope, 2.5);
    assert_eq!(compute_variance(&x), Some(2.0 / 3.0));
}

#[test]
fn zero_values_are_included_in_the_fit() {
    let line = fit_line(&[0.0, 1.0, 2.0], &[0.0, 0.0, 3.0]);
    assert_eq!(line.with_origin(0.0), Line::new(1.5, -0.5));
}

#[test]
fn an_exponential_that_overflows_has_no_score() {
    for slope in [400.0, 709.0, 710.0, 1e4, 1e19, 1e300, f64::MAX] {
        let scores = score_exponential(Line::new(slope, 0.0), &[0.0, 1.0, 2.0], &[1.0; 3]);
        assert_eq!(scores, None, "slope {slope}");
    }
}

#[test]
fn an_exponential_that_underflows_predicts_zero() {
    for slope in [-400.0, -709.0, -750.0, -1e4, -1e19, -1e300, f64::MIN] {
        let scores = score_exponential(Line::new(slope, 0.0), &[1.0, 2.0], &[3.0; 2]);
        assert_eq!(scores.map(|scores| scores.mse), Some(9.0), "slope {slope}");
    }
}

#[test]
fn simd_exp_agrees_with_the_standard_library() {
    let powers: Vec<f64> = (-700..=700).map(|power| f64::from(power) + 0.3).collect();
    for (power, value) in powers.iter().zip(compute_exponentials(&powers)) {
        assert_near(value, power.exp(), 1e-15);
    }
}

#[test]
fn logarithms_agree_with_the_standard_library() {
    let mut values: Vec<f64> = (-307..=307).map(|power| 1.7 * 10f64.powi(power)).collect();
    values.extend([1.0, 1.0 + f64::EPSILON, 1.0 - 1e-9, f64::MAX, 1e-310, 5e-324]);
    for (value, log) in values.iter().zip(compute_logarithms(&values)) {
        assert_near(log, value.ln(), 1e-15);
    }
    let undefined = compute_logarithms(&[0.0, -0.0, -1.0, f64::NAN]);
    assert!(undefined.iter().all(|log| !log.is_finite()));
}
