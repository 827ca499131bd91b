//! Synthetic data, with reference values from statsmodels and SciPy.

use mse_lab::core::data::{Observations, datasets};
use mse_lab::core::fitting::{BestFit, FitProblem, compute_best_fit};
use mse_lab::core::formula::ColumnFormula;
use mse_lab::core::models::{INTERCEPT, Model, ParameterScope, ParameterSource, SLOPE};
use mse_lab::core::numeric::Interval;
use mse_lab::core::statistics::*;
use mse_lab::core::text::EstimateInput;
use mse_lab::state::display::FormattedEstimate;

use crate::support::*;

#[track_caller]
fn assert_estimate(estimate: Estimate, value: &str, error: &str) {
    assert_rounds_to(estimate.value, value);
    assert_rounds_to(estimate.standard_error.unwrap(), error);
}

#[track_caller]
fn assert_interval(interval: Option<Interval>, low: &str, high: &str) {
    assert_rounds_to(interval.unwrap().low, low);
    assert_rounds_to(interval.unwrap().high, high);
}

#[track_caller]
fn find_unique_x(fit: &BestFit, points: &Observations, y: f64) -> f64 {
    let roots = find_x(&fit.curve, y, points.x.extent.unwrap()).x;
    assert_eq!(roots.len(), 1);
    roots[0]
}

#[test]
fn six_points_statistics_match_reference_values() {
    let points = extract_observations(&datasets::load_six_points());
    let fit = fit_model(Model::Line, &points);
    let estimates = compute_parameter_estimates(&fit);
    let (slope, intercept) = (estimates[SLOPE], estimates[INTERCEPT]);
    assert_estimate(slope, "1.3714285714", "0.3028212018");
    assert_rounds_to(slope.t.unwrap(), "4.5288393388");
    assert_rounds_to(slope.p.unwrap(), "0.0105867048");
    assert_interval(slope.interval, "0.5306621279", "2.212195015");
    assert_estimate(intercept, "0.5333333333", "1.1793191471");
    assert_rounds_to(intercept.p.unwrap(), "0.6745374865");
    let goodness = GoodnessOfFit::new(&fit, &points);
    assert_rounds_to(goodness.r.unwrap(), "0.9147698476");
    assert_rounds_to(goodness.s.unwrap(), "1.2667919738");
    let predicted = predict_y(&fit, &points, 4.5).unwrap();
    assert_rounds_to(predicted.y, "6.7047619048");
    assert_interval(predicted.confidence_interval, "5.0408371771", "8.3686866324");
    assert_interval(predicted.prediction_interval, "2.8138508007", "10.5956730088");

    for (model, values, mse) in [
        (
            Model::Polynomial(2),
            &["1.2000000000", "0.8714285714", "0.0714285714"][..],
            "1.0380952381",
        ),
        (Model::Logarithmic, &["3.7022810653", "1.2736271357"], "1.5400189716"),
    ] {
        let fit = fit_model(model, &points);
        fit.curve
            .values
            .iter()
            .zip(values)
            .for_each(|(&value, expected)| assert_rounds_to(value, expected));
        assert_rounds_to(fit.scores.mse, mse);
    }
}

#[test]
fn calibration_statistics_match_reference_values() {
    let absorbance =
        [109.0, 204.0, 318.0, 411.0, 527.0, 618.0].map(|thousandths| thousandths / 1e3);
    let points = create_observations(&[2.0, 4.0, 6.0, 8.0, 10.0, 12.0], &absorbance);
    let free = FitProblem::new(Model::Line, points.clone());
    let estimates = compute_parameter_estimates(&compute_best_fit(&free).unwrap());
    assert_estimate(estimates[INTERCEPT], "0.0038000000", "0.0060680271");
    let fixed = free.clone().with_fixed_value(INTERCEPT, 0.0);
    for (problem, [slope, error, mse, r_squared, x, x_error]) in [
        (
            free,
            [
                "0.0515285714",
                "0.0007790628",
                "2.8323809524e-5",
                "0.9990864933",
                "6.7186027169",
                "0.1366964385",
            ],
        ),
        (
            fixed,
            [
                "0.051967033",
                "0.0003202029",
                "3.1100732601e-5",
                "0.9989969312",
                "6.7350391203",
                "0.1246666875",
            ],
        ),
    ] {
        let fit = compute_best_fit(&problem).unwrap();
        assert_estimate(compute_parameter_estimates(&fit)[SLOPE], slope, error);
        assert_rounds_to(fit.scores.mse, mse);
        assert_rounds_to(GoodnessOfFit::new(&fit, &points).r_squared.unwrap(), r_squared);
        let root = find_unique_x(&fit, &points, 0.35);
        assert_rounds_to(root, x);
        assert_rounds_to(compute_inverse_prediction_error(&fit, &points, root).unwrap(), x_error);
    }
}

#[test]
fn pendulum_statistics_match_reference_values() {
    let length = [0.2, 0.35, 0.5, 0.65, 0.8, 1.0];
    let period = [0.91, 1.18, 1.43, 1.61, 1.80, 2.00];
    let squared = ColumnFormula::parse("T²", &["L", "T"]).unwrap().evaluate(&[&length, &period], 6);
    let estimates = compute_parameter_estimates(&fit_model(
        Model::Line,
        &create_observations(&length, &squared),
    ));
    assert_estimate(estimates[SLOPE], "3.9893846154", "0.0408509314");
    assert_rounds_to(estimates[INTERCEPT].value, "0.0224423077");

    let points = create_observations(&length, &period);
    let power = fit_model(Model::Power, &points);
    assert_estimate(compute_parameter_estimates(&power)[SLOPE], "0.4924434206", "0.0055973208");
    assert_rounds_to(power.curve.build_primary_form().parameters[0].value, "2.0000186029");
    let root = compute_best_fit(
        &FitProblem::new(Model::Power, points.clone()).with_fixed_value(SLOPE, 0.5),
    );
    assert_estimate(
        compute_form_estimate(&root.unwrap(), ParameterSource::Exponential(INTERCEPT)),
        "2.0101355917",
        "0.0065255533",
    );

    // Reference values from the closed form at 30 digits, since SciPy converges to only nine.
    let formula = parse_model("2 pi sqrt(x/g)");
    let fit = fit_model(formula.clone(), &points);
    assert_estimate(compute_parameter_estimates(&fit)[0], "9.8016681579", "0.0503369374");
    assert_rounds_to(fit.scores.mse, "7.745690435e-5");
    let points = points.with_uncertainties(vec![0.03, 0.03, 0.02, 0.02, 0.01, 0.01]).unwrap();
    let fit = fit_model(formula, &points);
    assert_estimate(compute_parameter_estimates(&fit)[0], "9.8109424292", "0.0667324869");
    assert_rounds_to(fit.scores.chi_squared.unwrap(), "1.3953835137");
    assert_eq!(fit.degrees_of_freedom, 5);
}

#[test]
fn cooling_statistics_match_reference_values() {
    let temperature = [88.2, 74.6, 63.5, 55.4, 48.3, 43.1, 38.6, 35.4, 32.5];
    let points = create_observations(&linspace(0.0, 40.0, 9).collect::<Vec<_>>(), &temperature);
    for model in [Model::LevellingOff, parse_model("c + a e^(-kx)")] {
        let fit = fit_model(model, &points);
        let estimates = compute_parameter_estimates(&fit);
        assert_estimate(estimates[0], "22.205117", "0.394910");
        assert_estimate(estimates[1], "65.965063", "0.357103");
        assert_estimate(estimates[2], "0.046218385", "0.000605168");
        assert_rounds_to(fit.scores.mse, "0.0183535984");
        assert_rounds_to(find_unique_x(&fit, &points, 50.0), "18.699773");
        assert!(!has_residual_pattern(&fit, &points));
    }
    let [levelling, exponential] =
        [Model::LevellingOff, Model::Exponential].map(|model| fit_model(model, &points));
    let (built_in, _) = levelling.curve.find_built_in_quantity().unwrap();
    assert_eq!(built_in.name, "Half-time");
    let quantity = ParameterScope::new(&levelling.curve).parse_quantity(built_in.formula).unwrap();
    let half_time = compute_derived_estimate(&levelling, &quantity).unwrap();
    assert_estimate(half_time, "14.997218", "0.196");
    assert_rounds_to(exponential.curve.find_built_in_quantity().unwrap().1, "27.8");
    assert!(has_residual_pattern(&exponential, &points));
}

#[test]
fn precise_estimates_are_rounded_to_their_standard_errors() {
    let mass = [128.38, 132.33, 136.27, 140.22, 144.16, 148.11, 152.05, 156.01];
    let points = create_observations(&linspace(5.0, 40.0, 8).collect::<Vec<_>>(), &mass);
    let estimates = compute_parameter_estimates(&fit_model(Model::Line, &points));
    let reported = estimates.iter().zip(Model::Line.format_parameter_units("mL", "g")).map(
        |(estimate, unit)| {
            let input = EstimateInput {
                value: estimate.value,
                standard_error: estimate.standard_error,
                ..EstimateInput::default()
            };
            FormattedEstimate::new(&input, &unit).format_with_error()
        },
    );
    assert_eq!(reported.collect::<Vec<_>>(), ["0.78921 ± 0.00015 g/mL", "124.4339 ± 0.0038 g"]);
}
