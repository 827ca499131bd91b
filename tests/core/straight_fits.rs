use mse_lab::core::data::{ResponseScale, datasets};
use mse_lab::core::fitting::{BestFit, FitError, FitProblem, ParameterStatus, fit_closed_form};
use mse_lab::core::models::{INTERCEPT, Model, SLOPE};
use mse_lab::core::numeric::{Distribution, Moments};
use mse_lab::core::statistics::{GoodnessOfFit, compute_parameter_estimates, predict_y};

use crate::support::*;

fn create_line_problem(x: &[f64], y: &[f64]) -> FitProblem {
    FitProblem::new(Model::Line, create_observations(x, y))
}

#[test]
fn cached_moments_follow_the_scale_and_the_weights() {
    let (x, y, sigmas) = ([1.0, 2.0, 4.0], [3.0, 5.0, 6.0], vec![1.0, 0.5, 0.25]);
    let points = create_observations(&x, &y);
    for _ in 0..2 {
        assert_eq!(points.compute_moments(false, ResponseScale::Y), Moments::new(&x, &y));
        let slope = points.compute_moments(true, ResponseScale::LnY).unwrap().optimum.slope;
        assert_near(slope, 0.5, 1e-14);
    }
    let weighted = points.with_uncertainties(sigmas).unwrap();
    let expected = Moments::with_weights(&x, &y, Some(&[1.0, 4.0, 16.0]));
    points.compute_moments(false, ResponseScale::Y);
    assert_eq!(weighted.compute_moments(false, ResponseScale::Y), expected);
}

#[test]
fn degenerate_problems_return_specific_errors() {
    let same_x = create_line_problem(&[2.0; 3], &[1.0, 3.0, 5.0]);
    for (problem, error) in [
        (create_line_problem(&[], &[]), FitError::NoPoints),
        (create_line_problem(&[1.0], &[2.0]), FitError::OnePoint),
        (same_x.clone(), FitError::EqualX),
        (
            create_line_problem(&[0.0; 2], &[1.0, 2.0]).with_fixed_value(INTERCEPT, 0.0),
            FitError::EqualX,
        ),
        (
            FitProblem::new(Model::Power, extract_observations(&datasets::load_hubble())),
            FitError::PointsOutsideDomain,
        ),
    ] {
        assert_eq!(fit_closed_form(&problem), Err(error));
    }
    let through_zero = fit_closed_form(&same_x.with_fixed_value(INTERCEPT, 0.0)).unwrap();
    assert_eq!(through_zero.curve.values, [1.5, 0.0]);
}

#[test]
fn standard_errors_are_zero_for_a_perfect_fit_and_absent_for_two_points() {
    let problem = create_line_problem(&[1.0, 2.0, 3.0], &[0.1, 0.2, 0.3]);
    let fit = fit_closed_form(&problem).unwrap();
    assert_eq!((fit.scores.mse, fit.scores.mae), (0.0, 0.0));
    let slope = compute_parameter_estimates(&fit)[SLOPE];
    assert_eq!((slope.standard_error, slope.t, slope.p), (Some(0.0), None, None));

    let problem = create_line_problem(&[1.0, 3.0], &[2.0, 8.0]);
    let fit = fit_closed_form(&problem).unwrap();
    assert_eq!(compute_parameter_estimates(&fit)[SLOPE].standard_error, None);
    assert_eq!(GoodnessOfFit::new(&fit, &problem.observations).s, None);
    let predicted = predict_y(&fit, &problem.observations, 2.0).unwrap();
    assert_eq!(
        (predicted.y, predicted.confidence_interval, predicted.prediction_interval),
        (5.0, None, None)
    );
}

#[test]
fn residuals_at_large_x_are_not_treated_as_rounding_error() {
    let problem = create_line_problem(&[1e15 + 1.0, 1e15 + 2.0, 1e15 + 3.0], &[0.0, 0.0, 3.0]);
    assert_near(fit_closed_form(&problem).unwrap().scores.mse, 0.5, 1e-12);
}

#[test]
fn fixing_all_parameters_only_computes_scores() {
    let problem = FitProblem::new(Model::Line, extract_observations(&datasets::load_six_points()));
    let fit =
        fit_closed_form(&problem.with_fixed_value(SLOPE, 1.5).with_fixed_value(INTERCEPT, 0.0))
            .unwrap();
    assert_eq!((fit.scores.mse, fit.degrees_of_freedom), (1.125, 6));
    assert_eq!(fit.statuses, [ParameterStatus::Fixed; 2]);
}

#[test]
fn standard_errors_propagate_to_origin_zero() {
    let mut problem =
        FitProblem::new(Model::Line, extract_observations(&datasets::load_penguins()));
    let at_origin_zero = fit_closed_form(&problem).unwrap();
    problem.origin = 200.0;
    let moved = fit_closed_form(&problem).unwrap().with_origin(0.0).unwrap();
    for parameter in [SLOPE, INTERCEPT] {
        let error = |fit: &BestFit| fit.standard_error(parameter).unwrap();
        assert_near(error(&moved), error(&at_origin_zero), 1e-13);
    }
    // The value at x = 200 is fixed, so the intercept's standard error is 200 × the slope's.
    let fixed = fit_closed_form(&problem.with_fixed_value(INTERCEPT, 4000.0))
        .unwrap()
        .with_origin(0.0)
        .unwrap();
    let errors = [SLOPE, INTERCEPT].map(|parameter| fixed.standard_error(parameter).unwrap());
    assert_near(errors[1], 200.0 * errors[0], 1e-13);
}

#[test]
fn a_problem_and_its_result_round_trip_through_serialisation() {
    let points =
        extract_observations(&datasets::load_planets()).with_uncertainties(vec![2.0; 8]).unwrap();
    let problem = FitProblem::new(Model::Power, points).with_fixed_value(SLOPE, 1.5);
    let decoded: FitProblem =
        postcard::from_bytes(&postcard::to_allocvec(&problem).unwrap()).unwrap();
    let bytes = postcard::to_allocvec(&fit_closed_form(&decoded)).unwrap();
    let result: Result<BestFit, FitError> = postcard::from_bytes(&bytes).unwrap();
    assert_eq!(result, fit_closed_form(&problem));
    assert_eq!(result.unwrap().objective_name(), "χ² of ln y");
}

/// Reference values from SciPy's `stats.t`.
#[test]
fn students_t_is_accurate_from_one_to_millions_of_degrees_of_freedom() {
    for (dof, critical_value, p_of_2, p_of_12) in [
        (1, 12.706204736175, 2.951672353009e-01, 5.292935211918e-02),
        (2, 4.302652729749, 1.835034190723e-01, 6.872933677158e-03),
        (3, 3.182446305284, 1.393259685588e-01, 1.245015800789e-03),
        (7, 2.364624251593, 8.561932856298e-02, 6.358310378185e-06),
        (30, 2.042272456301, 5.462504496298e-02, 5.580185415199e-13),
        (340, 1.966965734089, 4.629534617431e-02, 6.666203451637e-28),
        (5_000, 1.960438551707, 4.555425998829e-02, 9.966656426348e-33),
        (1_000_000, 1.959966356814, 4.550053385132e-02, 3.571685124765e-33),
        (5_000_000, 1.959964458994, 4.550031788733e-02, 3.556700823880e-33),
    ] {
        let distribution = Distribution::StudentsT(dof);
        let tolerance = if dof < 10_000 { 1e-10 } else { 1e-6 };
        assert_near(distribution.compute_critical_value_95(), critical_value, tolerance);
        assert_near(distribution.compute_p_value(-2.0), p_of_2, tolerance);
        assert_near(distribution.compute_p_value(12.0), p_of_12, tolerance);
        assert_eq!([0.0, 1e200].map(|t| distribution.compute_p_value(t)), [1.0, 0.0]);
    }
    assert_near(Distribution::Normal.compute_critical_value_95(), 1.959_963_984_54, 1e-10);
}
