//! Reference values computed with NumPy and SciPy.

use std::f64::consts::LN_2;

use mse_lab::core::data::datasets;
use mse_lab::core::fitting::compute_best_fit;
use mse_lab::core::fitting::least_absolute_deviation::fit_least_absolute_line;
use mse_lab::core::measures::{Scores, compute_variance};
use mse_lab::core::models::Model;
use mse_lab::core::numeric::Line;

use crate::support::*;

#[test]
fn six_points_scores_match_reference_values() {
    let (x, y) = extract_columns(&datasets::load_six_points());
    let red = score_line(Line::new(1.5, 0.0), &x, &y);
    assert_eq!((red.sum_of_squares, red.mse, red.mae), (6.75, 1.125, 0.75));
    assert_rounds_to(red.rmse(), "1.0606601718");
    let green = score_line(Line::new(1.0, 2.0), &x, &y);
    assert_eq!((green.sum_of_squares, green.mse), (9.0, 1.5));
    assert_eq!(green.mae, 7.0 / 6.0);
    assert_rounds_to(green.rmse(), "1.2247448714");

    let line = fit_line(&x, &y);
    assert_near(line.slope, 48.0 / 35.0, 1e-15);
    assert_near(line.evaluate(0.0), 8.0 / 15.0, 1e-14);
    let best_scores = score_line(line, &x, &y);
    assert_rounds_to(best_scores.mse, "1.0698412698");
    assert_rounds_to(best_scores.rmse(), "1.0343313153");
    assert_rounds_to(best_scores.mae, "0.7650793651");
}

#[test]
fn five_houses_scores_match_reference_values() {
    let (actual, predicted) = extract_columns(&datasets::load_five_houses());
    let scores = Scores::from_predictions(&actual, &predicted).unwrap();
    assert_eq!(scores.sum_of_squares, 1_350_000_000.0);
    assert_eq!((scores.mse, scores.mae), (270_000_000.0, 14_000.0));
    assert_rounds_to(scores.rmse(), "16431.676725");
    let r_squared = scores.r_squared(compute_variance(&actual).unwrap());
    assert_rounds_to(r_squared.unwrap(), "0.9820764737");
    let fourth = (actual[3] - predicted[3]).powi(2);
    assert_eq!(fourth / scores.sum_of_squares, 2.0 / 3.0);
}

/// `expected` lists the doubling time, MSE of ln y, MSE of y, and test-set MSE of ln y.
#[track_caller]
fn assert_moore_scores(line: Line, expected: [&str; 4]) {
    let (x, y) = extract_columns(&datasets::load_moore());
    let (later_x, later_y) = extract_columns(&datasets::load_moore_test());
    assert_rounds_to(LN_2 / line.slope, expected[0]);
    assert_rounds_to(score_line(line, &x, &compute_logs(&y)).mse, expected[1]);
    let original = score_exponential(line, &x, &y).unwrap();
    assert_rounds_to(original.mse, expected[2]);
    assert_rounds_to(score_line(line, &later_x, &compute_logs(&later_y)).mse, expected[3]);
}

#[test]
fn moore_user_curves_match_reference_values() {
    let red = ["2.000", "0.4836866196", "6.601908792e18", "0.3085986660"];
    assert_moore_scores(Line::new(0.3466, 7.719), red);
    let green = ["2.773", "3.4818104085", "1.362657426e19", "10.955530805"];
    assert_moore_scores(Line::new(0.25, 9.0), green);
}

#[test]
fn moore_fit_of_ln_y_matches_reference_values() {
    let (x, y) = extract_columns(&datasets::load_moore());
    let line = fit_line(&x, &compute_logs(&y));
    assert_rounds_to(line.slope, "0.3514764207");
    assert_rounds_to(line.evaluate(0.0), "7.6287260734");
    let expected = ["1.972", "0.4785313836", "1.033886635e19", "0.4170211578"];
    assert_moore_scores(line, expected);
    assert_rounds_to(compute_variance(&y).unwrap(), "1.29e19");
}

#[test]
fn moore_fit_of_y_matches_reference_values() {
    let problem =
        create_problem_for_y(Model::Exponential, &extract_observations(&datasets::load_moore()));
    let line = compute_best_fit(&problem).unwrap().curve.line().unwrap();
    assert_rounds_to(line.slope, "0.207977");
    assert_rounds_to(line.evaluate(0.0), "13.64488");
    assert_moore_scores(line, ["3.333", "11.42078", "1.834907531e18", "0.84982"]);
}

#[test]
fn anscombe_fits_match_reference_values() {
    let expected = ["1.2511536364", "1.2523900826", "1.2505628926", "1.2493172727"];
    for (index, mse) in expected.into_iter().enumerate() {
        let (x, y) = extract_columns(&datasets::load_anscombe(index));
        assert_rounds_to(fit_line(&x, &y).slope, "0.50");
        assert_rounds_to(fit_line(&x, &y).evaluate(0.0), "3.00");
        assert_rounds_to(compute_moments(&x, &y).min_mse, mse);
    }
}

#[test]
fn hubble_and_penguins_fits_match_reference_values() {
    let hubble = ["454.1584409", "-40.7836491", "49726.76526", "177.7268519"];
    let penguins = ["49.68556641", "-5780.831358", "154546.18605", "312.0364427"];
    for (table, [slope, intercept, mse, min_mae]) in
        [(datasets::load_hubble(), hubble), (datasets::load_penguins(), penguins)]
    {
        let (x, y) = extract_columns(&table);
        assert_rounds_to(fit_line(&x, &y).slope, slope);
        assert_rounds_to(fit_line(&x, &y).evaluate(0.0), intercept);
        assert_rounds_to(compute_moments(&x, &y).min_mse, mse);
        let line = fit_least_absolute_line(&x, &y).unwrap();
        assert_rounds_to(score_line(line, &x, &y).mae, min_mae);
    }
}

#[test]
fn planets_fit_matches_reference_values() {
    let (x, y) = extract_columns(&datasets::load_planets());
    let line = fit_line(&compute_logs(&x), &compute_logs(&y));
    assert_rounds_to(line.slope, "1.49821196");
    assert_rounds_to(line.evaluate(0.0), "-1.60268639");
}

#[test]
fn least_absolute_lines_match_reference_values() {
    for (table, slope, intercept, mae) in [
        (datasets::load_six_points(), 1.4, 0.6, "0.7000000000"),
        (datasets::load_anscombe(2), 0.345, 4.01, "0.3877272727"),
    ] {
        let (x, y) = extract_columns(&table);
        let line = fit_least_absolute_line(&x, &y).unwrap();
        assert_near(line.slope, slope, 1e-14);
        assert_near(line.evaluate(0.0), intercept, 1e-14);
        assert_rounds_to(score_line(line, &x, &y).mae, mae);
    }
}
