use mse_lab::core::data::datasets;
use mse_lab::core::fitting::{
    FitError, FitProblem, Method, ParameterStatus, fit_closed_form, fit_linear,
};
use mse_lab::core::models::Model;
use mse_lab::core::statistics::predict_y;
use proptest::prelude::*;

use crate::support::*;

#[test]
fn the_method_depends_on_the_free_parameters() {
    let problem =
        |model| FitProblem::new(model, extract_observations(&datasets::load_six_points()));
    assert_eq!(problem(Model::Logarithmic).select_method(), Method::ClosedForm);
    assert_eq!(problem(parse_model("a/x + b sin x")).select_method(), Method::Linear);
    assert_eq!(problem(parse_model("2x")).select_method(), Method::Linear);
    assert_eq!(problem(Model::LevellingOff).select_method(), Method::Search);
    assert_eq!(
        problem(Model::LevellingOff).with_fixed_value(2, 0.1).select_method(),
        Method::Linear
    );
    assert_eq!(fit_linear(&problem(Model::Sine)), Err(FitError::WrongMethod));
}

#[test]
fn recovers_a_cubic_with_no_error_at_all() {
    let points = sample_function(linspace(0.0, 0.8, 9), |x| 4.0 - 3.0 * x - x * x * x);
    let fit = fit_model(Model::Polynomial(3), &points);
    assert_eq!(fit.scores.mse, 0.0);
    assert_eq!(
        fit.round_for_display(&points, None).format_equation().to_string(),
        "y = 4 − 3x − x³"
    );
}

#[test]
fn the_highest_degree_passes_through_every_point_even_far_from_zero() {
    let (x, y) = extract_columns(&datasets::load_six_points());
    let x: Vec<f64> = x.iter().map(|x| x + 1e9).collect();
    let mut problem = FitProblem::new(Model::Polynomial(5), create_observations(&x, &y));
    // Origin 0 would lose all significant digits, so the solver does not use it.
    for origin in [problem.origin, 0.0] {
        problem.origin = origin;
        let fit = fit_linear(&problem).unwrap();
        for (actual, &y) in fit.curve.predict_all(&x).into_iter().zip(&y) {
            assert_near(actual, y, 1e-13);
        }
        assert_eq!((fit.degrees_of_freedom, fit.covariance), (0, None));
    }
}

#[test]
fn undetermined_parameters_are_listed_and_have_no_standard_error() {
    let two_x = create_observations(&[0.1, 0.1, 0.7, 0.7], &[1.0, 2.0, 3.0, 6.0]);
    let fit = fit_model(Model::Polynomial(2), &two_x);
    assert_eq!(fit.list_undetermined_names(), ["a0", "a1", "a2"]);
    assert_near(fit.curve.predict(0.7).unwrap(), 4.5, 1e-14);
    assert_eq!(predict_y(&fit, &two_x, 0.4).unwrap().confidence_interval, None);
    assert_near(fit_model(Model::Polynomial(0), &two_x).curve.values[0], 3.0, 1e-15);

    let six_points = extract_observations(&datasets::load_six_points());
    for formula in ["a x + b x + c", "a b x + c"] {
        let fit = fit_model(parse_model(formula), &six_points);
        assert_eq!(
            fit.statuses,
            [ParameterStatus::Undetermined, ParameterStatus::Undetermined, ParameterStatus::Fitted]
        );
        assert_eq!((fit.standard_error(0), fit.degrees_of_freedom), (None, 4));
        assert_rounds_to(fit.standard_error(2).unwrap(), "1.1793191471");
    }
}

#[test]
fn a_fixed_value_is_relative_to_the_problem_origin() {
    let points = sample_function(linspace(1990.0, 2020.0, 7), |x| 5.0 + (x - 2000.0).powi(2));
    let problem = FitProblem::new(Model::Polynomial(2), points).with_fixed_value(0, 5.0);
    let fit = fit_linear(&problem).unwrap();
    assert_eq!((fit.curve.origin, fit.scores.mse, fit.degrees_of_freedom), (2000.0, 0.0, 5));
}

proptest! {
    #![proptest_config(create_seeded_config(256))]

    #[test]
    fn a_custom_linear_formula_matches_the_closed_form(
        (x, y) in generate_uniform_points(), fixed in prop::option::of((0..2_usize, -5.0..5.0)), is_weighted: bool,
    ) {
        let mut points = create_observations(&x, &y);
        if is_weighted {
            let uncertainties: Vec<f64> = (0..x.len()).map(|row| 0.1 + sample_quasi_random(row)).collect();
            points = points.with_uncertainties(uncertainties).unwrap();
        }
        let [line, custom] = [Model::Line, parse_model("mx + b")].map(|model| {
            let problem = FitProblem { origin: 0.0, ..FitProblem::new(model, points.clone()) };
            fixed.into_iter().fold(problem, |problem, (parameter, value)| problem.with_fixed_value(parameter, value))
        });
        let (line, custom) = (fit_closed_form(&line).unwrap(), fit_linear(&custom).unwrap());
        prop_assert_eq!((&line.statuses, line.degrees_of_freedom), (&custom.statuses, custom.degrees_of_freedom));
        assert_near(custom.scores.loss(), line.scores.loss(), 1e-11);
        let (line_cov, custom_cov) = (line.covariance.unwrap(), custom.covariance.unwrap());
        for (i, j) in [(0, 0), (0, 1), (1, 1)] {
            assert_near(custom.curve.values[i], line.curve.values[i], 1e-10);
            assert_near(custom_cov.covariance(i, j), line_cov.covariance(i, j), 1e-10);
        }
    }
}
