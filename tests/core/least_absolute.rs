use mse_lab::core::data::datasets;
use mse_lab::core::fitting::least_absolute_deviation::fit_least_absolute_line;
use mse_lab::core::numeric::Line;
use proptest::prelude::*;

use crate::support::*;

/// Returns the minimum MAE over lines through two points. An optimal line is always among them.
fn brute_force_min_mae(x: &[f64], y: &[f64]) -> f64 {
    let pairs = (0..x.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    let lines = pairs.filter(|&(i, j)| x[i] != x[j]).map(|(i, j)| Line {
        slope: (y[j] - y[i]) / (x[j] - x[i]),
        intercept: y[i],
        origin: x[i],
    });
    let errors = lines.map(|line| score_line(line, x, y).mae);
    errors.fold(f64::INFINITY, f64::min)
}

#[track_caller]
fn assert_min_mae(x: &[f64], y: &[f64]) {
    let line = fit_least_absolute_line(x, y).unwrap();
    let (actual, min_mae) = (score_line(line, x, y).mae, brute_force_min_mae(x, y));
    // A prediction's rounding error scales with the magnitude of y at the line's origin.
    let rounding = 4.0 * f64::EPSILON * y.iter().fold(0.0, |magnitude, y| y.abs().max(magnitude));
    assert!(actual <= min_mae * (1.0 + 1e-14) + rounding, "{actual} > {min_mae}");
    let mut points = x.iter().zip(y);
    assert!(points.any(|(&x, &y)| (x, y) == (line.origin, line.intercept)));
}

fn generate_grid_points(step: f64, offset: f64) -> impl Strategy<Value = XyColumns> {
    let point = move |(x, y)| (offset + step * f64::from(x), step * f64::from(y));
    generate_points((0..5, 0..5).prop_map(point))
}

#[test]
fn is_independent_of_outlier_magnitude() {
    let (x, mut y) = extract_columns(&datasets::load_anscombe(2));
    for outlier in [13.0, 1e3, 1e17, 1e60] {
        y[2] = outlier;
        let line = fit_least_absolute_line(&x, &y).unwrap();
        assert_near(line.slope, 0.345, 1e-14);
        assert_near(line.evaluate(0.0), 4.01, 1e-14);
    }
}

#[test]
fn finds_the_line_that_most_of_many_sorted_points_lie_on() {
    let x: Vec<f64> = (0..100_000).map(f64::from).collect();
    let noise = |row| {
        if row % 5 == 0 { 1e3 * sample_quasi_random(row) } else { 0.0 }
    };
    let y: Vec<f64> = (0..x.len()).map(|row| 0.1 * x[row] + 7.0 + noise(row)).collect();
    let line = fit_least_absolute_line(&x, &y).unwrap();
    assert_near(line.slope, 0.1, 1e-14);
    assert_near(line.evaluate(0.0), 7.0, 1e-11);
}

proptest! {
    #![proptest_config(create_seeded_config(1000))]

    #[test]
    fn matches_brute_force((x, y) in generate_uniform_points()) {
        assert_min_mae(&x, &y);
    }

    #[test]
    fn matches_brute_force_with_ties_and_repeated_x(
        (x, y) in prop_oneof![generate_grid_points(1.0, 0.0), generate_grid_points(0.1, 0.0), generate_grid_points(0.1, 1e9)]
    ) {
        assert_min_mae(&x, &y);
    }

    #[test]
    fn matches_brute_force_when_points_are_collinear_up_to_rounding(
        (x, noise) in generate_points((-9.0..9.0, prop_oneof![2 => Just(0.0), 1 => -5.0..5.0]))
    ) {
        let y: Vec<f64> = x.iter().zip(noise).map(|(x, noise)| 0.3 * x + 0.7 + noise).collect();
        assert_min_mae(&x, &y);
    }

    #[test]
    fn matches_brute_force_across_orders_of_magnitude(
        (x, y) in generate_points((-20.0..20.0, -20.0..20.0).prop_map(|(x, y)| (f64::exp(x), f64::exp(y))))
    ) {
        assert_min_mae(&x, &y);
    }
}
