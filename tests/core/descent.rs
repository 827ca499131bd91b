use mse_lab::core::data::datasets;
use mse_lab::core::fitting::gradient_descent::{
    CRITICAL_LEARNING_RATE, DEFAULT_LEARNING_RATE, DescentStatus, GradientDescent, MAX_STEPS,
    Scaling, StallReason,
};
use mse_lab::core::numeric::Line;
use proptest::prelude::*;

use crate::support::*;

const INITIAL_LINE: Line = Line::new(1.0, 2.0);

fn run_descent(x: &[f64], y: &[f64], start: Line, rate: f64) -> GradientDescent {
    let mut descent = GradientDescent::new(&compute_moments(x, y), start).unwrap();
    (0..MAX_STEPS).for_each(|_| descent.step(rate));
    descent
}

fn run_on_six_points(rate: f64) -> GradientDescent {
    let (x, y) = extract_columns(&datasets::load_six_points());
    run_descent(&x, &y, INITIAL_LINE, rate)
}

#[test]
fn a_step_follows_the_gradient_on_standardised_data() {
    let (x, y) = extract_columns(&datasets::load_penguins());
    let moments = compute_moments(&x, &y);
    let (mean_x, std_dev_x) = (moments.optimum.origin, moments.variance_x.sqrt());
    let std_dev_y = moments.variance_y.sqrt();
    let (mut slope_gradient, mut height_gradient) = (0.0, 0.0);
    for (&x, y) in x.iter().zip(&y) {
        let error = (y - INITIAL_LINE.evaluate(x)) / std_dev_y;
        slope_gradient -= 2.0 * error * (x - mean_x) / std_dev_x / moments.count as f64;
        height_gradient -= 2.0 * error / moments.count as f64;
    }
    let line = run_descent(&x, &y, INITIAL_LINE, 0.3).path()[1];
    let slope = INITIAL_LINE.slope - 0.3 * slope_gradient * std_dev_y / std_dev_x;
    assert_near(line.slope, slope, 1e-12);
    let height = INITIAL_LINE.evaluate(mean_x) - 0.3 * height_gradient * std_dev_y;
    assert_near(line.evaluate(mean_x), height, 1e-12);
}

#[test]
fn perfect_and_flat_data_converge_in_few_steps() {
    let x = [1.0, 2.0, 3.0];
    for y in [[3.0, 5.0, 7.0], [3.0, 5.0 + 1e-9, 7.0], [4.0; 3], [0.0; 3]] {
        let descent = run_descent(&x, &y, INITIAL_LINE, DEFAULT_LEARNING_RATE);
        assert_eq!(descent.status(), DescentStatus::Converged);
        assert!(descent.path().len() < 70);
        let min_mse = compute_moments(&x, &y).min_mse;
        assert_near(score_line(descent.line(), &x, &y).mse, min_mse, 1e-4);
    }
}

#[test]
fn an_unstable_rate_diverges_and_stops_after_12_steps() {
    for rate in [1.01 * CRITICAL_LEARNING_RATE, 1.5, 100.0] {
        let descent = run_on_six_points(rate);
        assert_eq!(descent.status(), DescentStatus::Diverged);
        assert_eq!(descent.mse_history().len(), 13);
        assert!(descent.mse_history().is_sorted_by(|a, b| a < b));
    }
}

#[test]
fn divergence_stops_before_it_overflows() {
    for rate in [1e40, 1e300, f64::INFINITY] {
        let descent = run_on_six_points(rate);
        assert_eq!(descent.status(), DescentStatus::Diverged);
        assert!(descent.mse_history().iter().all(|mse| mse.is_finite()));
    }
}

#[test]
fn rates_that_do_not_converge_report_a_stall() {
    for (rate, steps, reason) in [
        (0.0, 12, StallReason::RateTooLow),
        (CRITICAL_LEARNING_RATE, 12, StallReason::Oscillating),
        (1e-6, MAX_STEPS, StallReason::RateTooLow),
    ] {
        let mut descent = run_on_six_points(rate);
        descent.step(DEFAULT_LEARNING_RATE);
        assert_eq!(
            (descent.status(), descent.stall_reason()),
            (DescentStatus::Stalled, Some(reason))
        );
        assert_eq!(descent.path().len(), steps + 1);
    }
}

#[test]
fn lowering_the_rate_restores_convergence() {
    let (x, y) = extract_columns(&datasets::load_six_points());
    let mut descent = GradientDescent::new(&compute_moments(&x, &y), INITIAL_LINE).unwrap();
    (0..11).for_each(|_| descent.step(1.2));
    (0..100).for_each(|_| descent.step(DEFAULT_LEARNING_RATE));
    assert_eq!(descent.status(), DescentStatus::Converged);
}

#[test]
fn requires_a_unique_minimum_and_a_finite_initial_mse() {
    let y = [1.0, 3.0, 4.0];
    assert_eq!(GradientDescent::new(&compute_moments(&[2.0; 3], &y), INITIAL_LINE), None);
    let moments = compute_moments(&[1.0, 2.0, 3.0], &y);
    assert_eq!(GradientDescent::new(&moments, Line::new(1e200, 0.0)), None);
    let at_best = GradientDescent::new(&moments, moments.optimum).unwrap();
    assert_eq!(at_best.status(), DescentStatus::Converged);
}

fn run_unscaled(x: &[f64], y: &[f64], rate_fraction: f64) -> GradientDescent {
    let mut descent =
        GradientDescent::with_scaling(&compute_moments(x, y), INITIAL_LINE, Scaling::Unscaled)
            .unwrap();
    let rate = rate_fraction * descent.critical_rate();
    (0..MAX_STEPS).for_each(|_| descent.step(rate));
    descent
}

#[test]
fn unscaled_steps_follow_the_raw_gradient_and_oscillate() {
    let (x, y) = extract_columns(&datasets::load_six_points());
    let descent = run_unscaled(&x, &y, 0.9);
    let rate = 0.9 * descent.critical_rate();
    let mut line = INITIAL_LINE;
    for step in &descent.path()[1..] {
        let errors = x.iter().zip(&y).map(|(&x, y)| (x, 2.0 * (y - line.evaluate(x)) / 6.0));
        let (slope_step, intercept_step) =
            errors.fold((0.0, 0.0), |sums, (x, error)| (sums.0 + error * x, sums.1 + error));
        line = Line::new(line.slope + rate * slope_step, line.intercept + rate * intercept_step);
        assert_near(step.slope, line.slope, 1e-11);
        assert_near(step.intercept, line.intercept, 1e-11);
    }
    assert_eq!(descent.status(), DescentStatus::Converged);
    let slopes: Vec<f64> = descent.path().iter().map(|line| line.slope).collect();
    assert!(slopes[0] < slopes[1] && slopes[1] > slopes[2] && slopes[2] < slopes[3]);
}

#[test]
fn unscaled_descent_reports_why_it_does_not_converge() {
    let (x, y) = extract_columns(&datasets::load_six_points());
    assert_eq!(run_unscaled(&x, &y, 1.01).status(), DescentStatus::Diverged);
    assert_eq!(run_unscaled(&x, &y, 1.0).stall_reason(), Some(StallReason::Oscillating));
    assert_eq!(run_unscaled(&x, &y, 0.01).stall_reason(), Some(StallReason::RateTooLow));
    let (x, y) = extract_columns(&datasets::load_penguins());
    assert_eq!(run_unscaled(&x, &y, 0.9).stall_reason(), Some(StallReason::IllConditioned));
}

proptest! {
    #![proptest_config(create_seeded_config(256))]

    #[test]
    fn converges_in_any_units(
        (x, y) in generate_uniform_points(), line in generate_line(), shift in 0.0..1e9, exponent in -30..30,
    ) {
        let scale = 10f64.powi(exponent);
        let x: Vec<f64> = x.iter().map(|x| x + shift).collect();
        let y: Vec<f64> = y.iter().map(|y| y * scale).collect();
        let start = Line {
            slope: line.slope * scale,
            intercept: line.intercept * scale,
            origin: line.origin + shift,
        };
        let descent = run_descent(&x, &y, start, DEFAULT_LEARNING_RATE);
        prop_assert_eq!(descent.status(), DescentStatus::Converged);
        prop_assert!(descent.path().len() <= 80);
        prop_assert_eq!(descent.path()[0], start);
        prop_assert_eq!(descent.line().origin, start.origin);
        prop_assert!(descent.mse_history().is_sorted_by(|a, b| a > b));
        let final_mse = score_line(descent.line(), &x, &y).mse;
        assert_near(final_mse, compute_moments(&x, &y).min_mse, 2e-5);
        assert_near(*descent.mse_history().last().unwrap(), final_mse, 1e-10);
    }
}
