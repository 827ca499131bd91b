use mse_lab::core::data::{Observations, datasets};
use mse_lab::core::fitting::{FitProblem, compute_best_fit};
use mse_lab::core::formula::TypesetText;
use mse_lab::core::models::{Curve, INTERCEPT, Model};
use mse_lab::core::text::format_score;
use proptest::prelude::*;

use crate::support::*;

fn fit_rounded_curve(problem: &FitProblem) -> Curve {
    compute_best_fit(problem).unwrap().round_for_display(&problem.observations, None)
}

#[test]
fn equations_omit_zero_terms_and_unit_coefficients() {
    for (model, values, origin, text) in [
        (Model::Line, &[1.5, 0.0][..], 0.0, "y = 1.5x"),
        (Model::Line, &[1.0, 2.0], 0.0, "y = x + 2"),
        (Model::Line, &[-1.0, -0.5], 0.0, "y = −x − 0.5"),
        (Model::Line, &[-0.0, -0.0], 0.0, "y = 0"),
        (Model::Line, &[3.7e-15, 2.0], 0.0, "y = (3.7 × 10⁻¹⁵)x + 2"),
        (Model::Line, &[50.0, 4150.0], 200.0, "y = 50(x − 200) + 4150"),
        (Model::Line, &[2.0, 1.0], -30.0, "y = 2(x + 30) + 1"),
        (Model::Exponential, &[-0.25, 9.0], 0.0, "ln y = 9 − 0.25x"),
        (Model::Power, &[1.5, -1.6], 0.0, "ln y = −1.6 + 1.5 ln x"),
        (Model::Polynomial(3), &[0.0, -1.0, 0.0, 2.0], 10.0, "y = −(x − 10) + 2(x − 10)³"),
        (Model::LevellingOff, &[22.0, -66.0, -0.05], 0.0, "y = 22 − 66·e^(0.05x)"),
        (Model::Logistic, &[9.0, 0.5, -3.0], 0.0, "y = 9/(1 + e^(−0.5(x + 3)))"),
        (Model::Sine, &[2.0, 3.0, -1.0, 0.0], 0.0, "y = 2 sin(3x − 1)"),
        (parse_model("a b^x"), &[2.0, -3.0], 0.0, "y = 2(−3)^x"),
    ] {
        let curve = Curve { model, values: values.into(), origin };
        assert_eq!(curve.format_equation().to_string(), text);
    }
}

#[test]
fn a_log_model_has_a_nonlinear_form_with_a_superscript_exponent() {
    let planets = extract_observations(&datasets::load_planets());
    let best = fit_rounded_curve(&FitProblem::new(Model::Power, planets.clone()));
    let curved = best.format_exponentiated_equation(&planets).unwrap();
    let segments: Vec<_> = curved
        .segments
        .iter()
        .map(|segment| (&segment.text[..5], segment.is_superscript))
        .collect();
    assert_eq!(segments, [("y = 0", false), ("1.498", true)]);
    let overflowing = Curve::new(Model::Exponential, vec![100.0, 900.0]);
    assert_eq!(
        overflowing.format_exponentiated_equation(&planets).unwrap().to_string(),
        "y = e^(900 + 100x)"
    );
}

#[test]
fn edge_case_points_give_the_exact_equation() {
    for (x, y, text) in [
        (&[1.0, 3.0][..], &[2.0, 8.0][..], "y = 3x − 1"),
        (&[1.0, 2.0, 4.0], &[0.1; 3], "y = 0.1"),
        (&[1.0, 2.0, 3.0], &[0.1, 0.2, 0.3], "y = 0.1x"),
        (&[1e9 + 1.0, 1e9 + 2.0, 1e9 + 3.0], &[2.0, 4.0, 6.0], "y = 2(x − 1000000002) + 4"),
        (&[0.0, 1e15, 2e15], &[1.0, 4.7, 8.4], "y = (3.7 × 10⁻¹⁵)x + 1"),
    ] {
        let best = fit_rounded_curve(&FitProblem::new(Model::Line, create_observations(x, y)));
        assert_eq!(best.format_equation().to_string(), text);
    }
}

#[test]
fn fitted_values_are_rounded_but_fixed_values_keep_full_precision() {
    let problem = FitProblem::new(Model::Line, extract_observations(&datasets::load_six_points()));
    assert_eq!(fit_rounded_curve(&problem).format_equation().to_string(), "y = 1.3714x + 0.53333");
    assert_eq!(
        fit_rounded_curve(&problem.with_fixed_value(INTERCEPT, 0.123_456_789)).values[INTERCEPT],
        0.123_456_789
    );
}

/// Computes the MSE, on the model's response scale, by parsing and evaluating `equation`.
fn compute_equation_mse(equation: &TypesetText, model: &Model, points: &Observations) -> f64 {
    let text = equation.to_string();
    let (left, right) = text.split_once(" = ").unwrap();
    let values = Curve::new(parse_model(right), Vec::new()).predict_all(&points.x.values);
    let squares = values.iter().zip(points.y.values.iter()).map(|(&value, &y)| {
        let predicted = if left == "y" { model.response_scale().transform_y(value) } else { value };
        (model.response_scale().transform_y(y) - predicted).powi(2)
    });
    squares.sum::<f64>() / points.len() as f64
}

proptest! {
    #![proptest_config(create_seeded_config(300))]

    #[test]
    fn every_form_reproduces_the_displayed_mse(
        noise in prop::collection::vec((0.1..10.0_f64, 0.0..1.0_f64), 6..30),
        shift in prop::sample::select(vec![0.0, 200.0, 1990.0]),
        scale in -12..12,
        noise_exponent in 0..5_i32,
        model in prop::sample::select(Model::list_built_in(3).to_vec()),
    ) {
        let y = |x: f64, noise: f64| (2.0 + x + noise * 10_f64.powi(-noise_exponent)) * 10_f64.powi(scale);
        let (x, y): XyColumns = noise.iter().map(|&(x, noise)| (x + shift, y(x, noise))).unzip();
        let points = create_observations(&x, &y);
        let fit = compute_best_fit(&FitProblem::new(model.clone(), points.clone())).unwrap();
        let curve = fit.round_for_display(&points, None);
        let others = curve.format_alternative_equations(&points);
        if curve.line().is_some() {
            let form_count = usize::from(curve.origin != 0.0) + usize::from(curve.compute_back_transformed_scores(&points).is_some());
            prop_assert_eq!(others.len(), form_count);
        }
        for form in others.iter().chain([&curve.format_equation()]) {
            let recomputed = compute_equation_mse(form, &model, &points);
            // An MSE on a rounding boundary may round either way, depending on its last bit.
            let candidates = [1.0 - 1e-11, 1.0 + 1e-11].map(|factor| format_score(recomputed * factor));
            prop_assert!(candidates.contains(&format_score(fit.scores.mse)), "{} gives {}", form, recomputed);
        }
    }
}
