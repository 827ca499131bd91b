use mse_lab::core::data::{Observations, datasets};
use mse_lab::core::fitting::{
    FitError, FitProblem, Method, ParameterStatus, compute_best_fit, compute_initial_estimate,
};
use mse_lab::core::measures::{compare_scores, compute_variance};
use mse_lab::core::models::{Curve, Model};
use mse_lab::core::statistics::predict_y;
use proptest::prelude::*;

use crate::support::*;

/// Returns a curve of `model` for x in `start..start + width`, with y of magnitude `scale`.
/// Each element of `shape` is in 0..1.
fn create_true_curve(model: Model, shape: [f64; 3], start: f64, width: f64, scale: f64) -> Curve {
    let [p, q, r] = shape;
    let sign = if r < 0.5 { -1.0 } else { 1.0 };
    let values = match model {
        Model::Line => vec![sign * (0.2 + p) * scale / width, q * scale],
        Model::Exponential => vec![sign * (0.5 + 5.0 * p) / width, q + scale.ln()],
        Model::Power => vec![sign * (0.3 + 2.0 * p), q + scale.ln()],
        Model::Logarithmic => vec![sign * (0.2 + p) * scale, q * scale],
        Model::Polynomial(_) => vec![
            p * scale,
            -q * scale / width,
            sign * scale / width.powi(2),
            r * scale / width.powi(3),
        ],
        Model::LevellingOff => vec![(4.0 * p - 1.0) * scale, sign * scale, (1.0 + 9.0 * q) / width],
        Model::Logistic => {
            vec![scale, sign * (6.0 + 20.0 * p) / width, start + (0.25 + 0.5 * q) * width]
        }
        Model::Sine => {
            vec![scale, (6.0 + 50.0 * p) / width, 6.0 * q - 3.0, (6.0 * r - 2.0) * scale]
        }
        Model::MichaelisMenten => vec![scale, (0.05 + 0.5 * p) * width],
        Model::DoseResponse => vec![
            (q - 0.5) * scale,
            (q + 0.5) * scale,
            start + (0.2 + 0.3 * p) * width,
            sign * (2.0 + 2.0 * q),
        ],
        Model::GaussianPeak => {
            vec![
                sign * scale,
                start + (0.25 + 0.5 * p) * width,
                (0.05 + 0.1 * q) * width,
                r * scale,
            ]
        }
        Model::DampedOscillation => vec![
            scale,
            (0.5 + 2.0 * r) / width,
            (10.0 + 30.0 * p) / width,
            6.0 * q - 3.0,
            (6.0 * r - 2.0) * scale,
        ],
        Model::InversePower => vec![sign * scale * width.powf(0.5 + p), 0.5 + p],
        Model::Custom(_) => unreachable!(),
    };
    let origin = if model.supports_origin() { start } else { 0.0 };
    Curve { model, values, origin }
}

/// Adds normal noise on the response scale, with σ = `noise_fraction` × the curve's σ.
fn sample_with_noise(curve: &Curve, x: Vec<f64>, noise_fraction: f64, seed: u64) -> Observations {
    let exact = curve.evaluate_responses(&x);
    let (sigma, mut noise) =
        (noise_fraction * compute_variance(&exact).unwrap().sqrt(), create_normal_sampler(seed));
    let y = exact.iter().map(|value| curve.model.response_scale().to_y(value + sigma * noise()));
    Observations::from_columns(x, y.collect::<Vec<_>>())
}

#[track_caller]
fn assert_recovers(truth: &Curve, points: &Observations) {
    let fit = fit_model(truth.model.clone(), points);
    assert!(fit.has_converged, "{fit:?}");
    assert!(fit.scores.mse <= truth.compute_scores(points).unwrap().mse, "{fit:?} for {truth:?}");
    let fit = fit.with_origin(truth.origin).unwrap();
    for (parameter, (actual, expected)) in fit.curve.values.iter().zip(&truth.values).enumerate() {
        let is_phase =
            matches!((&truth.model, parameter), (Model::Sine, 2) | (Model::DampedOscillation, 3));
        let deviation =
            if is_phase { 2.0 * ((actual - expected) / 2.0).sin() } else { actual - expected };
        assert!(
            deviation.abs() < 6.0 * fit.standard_error(parameter).unwrap(),
            "{fit:?} for {truth:?}"
        );
    }
}

fn generate_model() -> impl Strategy<Value = Model> {
    prop::sample::select(Model::list_built_in(3).to_vec())
}

proptest! {
    #![proptest_config(create_seeded_config(600))]

    #[test]
    fn every_model_recovers_its_parameters_at_any_scale_and_in_years(
        model in generate_model(),
        shape in [0.0..1.0, 0.0..1.0, 0.0..1.0],
        (x_exponent, y_exponent) in (-6..=6, -6..=6),
        is_in_years in prop::bool::weighted(0.3),
        is_even: bool,
        count in 30..90_u32,
        seed: u64,
    ) {
        let unit = 10_f64.powi(x_exponent);
        // These models are about x = 0, so calendar years do not determine their parameters.
        let is_in_years = is_in_years && !matches!(model, Model::MichaelisMenten | Model::DoseResponse | Model::InversePower);
        let (start, width) = if is_in_years { (1965.0, 55.0) } else { (0.05 * unit, unit) };
        let truth = create_true_curve(model, shape, start, width, 10_f64.powi(y_exponent));
        let x = match is_even {
            true => linspace(start, start + width, count).collect(),
            false => (0..count as usize).map(|row| start + width * sample_quasi_random(row * row)).collect(),
        };
        let points = sample_with_noise(&truth, x, 0.05, seed);
        assert_recovers(&truth, &points);

        let guess = compute_initial_estimate(&FitProblem::new(truth.model.clone(), points.clone()));
        let y_variance = compute_variance(points.responses(truth.model.response_scale())).unwrap();
        prop_assert!(guess.compute_scores(&points).unwrap().mse < 0.25 * y_variance, "{:?}", guess);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(150))]

    #[test]
    fn no_initial_curve_has_a_lower_mse_than_the_fit_on_random_points(
        (x, y) in generate_uniform_points(),
        model in prop::sample::select(vec![Model::LevellingOff, Model::Logistic, Model::Sine, parse_model("a/(x - b) + c|x|^d")]),
        values in prop::collection::vec(-9.0..9.0, 4),
        fixed_mask in prop::bits::u8::masked(0b1111),
    ) {
        let mut problem = FitProblem::new(model.clone(), create_observations(&x, &y));
        let count = model.parameter_count();
        for parameter in (0..count).filter(|parameter| fixed_mask >> parameter & 1 == 1) {
            problem = problem.with_fixed_value(parameter, values[parameter] / 10.0);
        }
        problem.starts = vec![Curve::new(model, values[..count].to_vec()), compute_initial_estimate(&problem)];
        // The second iteration starts from the first result, which is optimal up to rounding.
        for _ in 0..2 {
            let fit = compute_best_fit(&problem).unwrap();
            prop_assert_eq!(fit.curve.compute_scores(&problem.observations), Some(fit.scores));
            prop_assert!(fit.has_converged || fit.covariance.is_none());
            for (parameter, &value) in fit.curve.values.iter().enumerate() {
                prop_assert_eq!(problem.fixed_value(parameter).unwrap_or(value), value);
            }
            for start in problem.starts.iter().filter_map(|start| problem.apply_constraints(start)) {
                let scores = start.compute_scores(&problem.observations);
                let order = scores.map(|scores| match problem.select_method() {
                    Method::Search => fit.scores.mse.total_cmp(&scores.mse),
                    Method::ClosedForm | Method::Linear => compare_scores(fit.scores.mse, scores.mse),
                });
                prop_assert!(order.is_none_or(|order| order.is_le()));
            }
            problem.starts.push(fit.curve);
        }
    }
}

#[test]
fn large_datasets_are_fitted_through_binning() {
    for (model, count) in [
        (Model::LevellingOff, 401),
        (Model::LevellingOff, 60_000),
        (Model::Logistic, 5_000),
        (Model::Sine, 5_000),
    ] {
        let truth = create_true_curve(model, [0.3, 0.6, 0.9], 0.0, 10.0, 1.0);
        // The last spacing has only 21 distinct x values.
        let spacings: [fn(usize) -> f64; 3] = [
            |row| 10.0 * sample_quasi_random(row),
            |row| 10.0 * sample_quasi_random(row).powi(4),
            |row| (row % 21) as f64 / 2.0,
        ];
        for spacing in spacings {
            assert_recovers(
                &truth,
                &sample_with_noise(&truth, (0..count).map(spacing).collect(), 1.0, 5),
            );
        }
    }
}

#[test]
fn recovers_a_sine_with_hundreds_of_cycles() {
    for frequency in [90.0, 700.0, 9_000.0] {
        let truth = Curve::new(Model::Sine, vec![2.0, frequency, 1.0, 5.0]);
        assert_recovers(
            &truth,
            &sample_with_noise(&truth, linspace(0.0, 1.0, 20_000).collect(), 0.5, 6),
        );
    }
}

#[test]
fn custom_formulas_need_no_initial_values() {
    for (text, values, low, high) in [
        ("Vmax x/(Km + x)", &[3e-7, 4e-4][..], 1e-5, 3e-3),
        ("a e^(bx)", &[1e-172, 0.2], 1980.0, 2020.0),
        ("a b^x", &[500.0, 1.07], 0.0, 40.0),
        ("a x^b + c", &[0.2, -1.5, 3.0], 0.01, 0.5),
        ("a sqrt(x - c)", &[2.0, 99.5], 100.0, 120.0),
        ("a e^(-(x - m)^2/(2s^2)) + c", &[9.0, 656.3, 0.4, 2.0], 650.0, 660.0),
        ("A e^(-x/tau) cos(2pi x/T + φ)", &[0.1, 6.0, 1.3, -2.0], 0.0, 10.0),
        ("a sin(b(x - c)) + d", &[12.0, 0.52, 4.1, 10.0], 1.0, 24.0),
        ("a e^(-jx) + b e^(-kx)", &[2.0, 0.1, 5.0, 1.5], 0.0, 20.0),
        ("c/(1 + a e^(-bx))", &[900.0, 200.0, 0.4], 0.0, 30.0),
        ("x^n/(Kd^n + x^n)", &[2.8, 26.0], 0.0, 100.0),
        ("a/sqrt((w^2 - x^2)^2 + (g x)^2)", &[1e6, 800.0, 90.0], 100.0, 1500.0),
    ] {
        let truth = Curve::new(parse_model(text), values.into());
        assert_recovers(
            &truth,
            &sample_with_noise(&truth, linspace(low, high, 60).collect(), 0.01, 7),
        );
    }
}

#[test]
fn finds_a_peak_that_is_narrower_than_a_bin() {
    let model = parse_model("a*exp(-(x - m)^2/(2*w^2)) + c");
    for (count, width) in [(900, 1.0), (2_000, 1.0), (100_000, 10.0)] {
        for seed in 1..=4 {
            let centre = f64::from(count) * sample_quasi_random(seed);
            let truth = Curve::new(model.clone(), vec![7.0, centre, width, 20.0]);
            let mut noise = create_normal_sampler(seed as u64);
            let points = sample_function((0..count).map(f64::from), |x| {
                truth.evaluate_responses(&[x])[0] + noise()
            });
            assert_recovers(&truth, &points);
        }
    }
}

#[test]
fn a_squared_cosine_has_a_positive_amplitude_and_the_smallest_phase() {
    let model = parse_model("I*cos((x - p)*pi/180)^2 + c");
    for phase in [-80.0, -50.0, 17.0, 60.0, 85.0] {
        // With a negative offset, the equivalent curve with a negative I has as many minus signs.
        for offset in [0.04, -0.04] {
            let truth = Curve::new(model.clone(), vec![0.9, phase, offset]);
            let x = linspace(0.0, 180.0, 40).collect();
            assert_recovers(&truth, &sample_with_noise(&truth, x, 0.02, 3));
        }
    }
}

#[test]
fn interchangeable_peaks_and_waves_are_ascending_or_ordered_as_in_the_initial_curve() {
    for (text, values) in [
        ("a/(1 + ((x - m)/v)^2) + b/(1 + ((x - n)/w)^2)", [1.0, 3.0, 0.6, 4.0, 7.0, 0.3]),
        ("a*sin(v*x + p) + b*sin(w*x + q)", [1.0, 2.0, -2.5, 4.0, 5.0, 1.0]),
    ] {
        let truth = Curve::new(parse_model(text), values.into());
        let points = sample_with_noise(&truth, linspace(0.0, 10.0, 120).collect(), 0.02, 4);
        assert_recovers(&truth, &points);

        let mut problem = FitProblem::new(truth.model.clone(), points);
        // A poor start, whose only information is that the first term has the larger value.
        problem.starts = vec![Curve::new(truth.model, vec![1.0, 30.0, 1.0, 1.0, 20.0, 1.0])];
        let fit = compute_best_fit(&problem).unwrap();
        assert_near(fit.curve.values[1], values[4], 0.01);
        assert_near(fit.curve.values[4], values[1], 0.01);
    }
}

#[test]
fn an_exact_curve_scores_exactly_zero() {
    for model in [Model::LevellingOff, Model::Logistic, Model::Sine] {
        let truth = create_true_curve(model.clone(), [0.1, 0.2, 0.7], 0.0, 10.0, 3.0);
        let fit =
            fit_model(model, &sample_with_noise(&truth, linspace(0.0, 10.0, 15).collect(), 0.0, 0));
        assert!(fit.has_converged);
        assert_eq!(fit.scores.mse, 0.0);
    }
}

#[test]
fn an_initial_curve_finds_a_minimum_outside_the_search_grid() {
    // Far more cycles than points: only uneven spacing distinguishes this sine from its aliases.
    let truth = Curve::new(Model::Sine, vec![1.0, 2_000.0, 0.5, 0.0]);
    let points = sample_with_noise(
        &truth,
        (0..40).map(|row| sample_quasi_random(row * row * row).sqrt()).collect(),
        0.05,
        8,
    );
    let mut problem = FitProblem::new(Model::Sine, points);
    assert!(compute_best_fit(&problem).unwrap().scores.mse > 0.1);
    problem.starts = vec![truth.with_value(1, 2_000.5)];
    assert_near(compute_best_fit(&problem).unwrap().curve.values[1], 2_000.0, 1e-4);
}

#[test]
fn omits_standard_errors_without_convergence_or_identifiability() {
    let straight = sample_function(linspace(0.0, 8.0, 9), |x| 2.0 * x + 1.0);
    let step =
        create_observations(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0], &[9.0, 0.9, 1.1, 1.0, 1.1, 0.9]);
    let flat = sample_function(linspace(0.0, 8.0, 9), |_| 0.3);
    let two_points = create_observations(&[1.0, 2.0], &[3.0, 5.0]);
    let same_x = create_observations(&[2.0; 5], &[3.0, 5.0, 4.0, 4.0, 1.0]);
    for points in [straight, step, flat, two_points, same_x] {
        let fit = fit_model(Model::LevellingOff, &points);
        assert!(!fit.has_converged || fit.statuses[2] == ParameterStatus::Undetermined, "{fit:?}");
        assert_eq!(fit.standard_error(2), None);
        assert_eq!(predict_y(&fit, &points, 2.0).unwrap().confidence_interval, None);
    }
}

#[test]
fn returns_an_error_when_no_curve_is_defined_at_every_point() {
    let points = extract_observations(&datasets::load_six_points());
    let problem =
        FitProblem::new(parse_model("sqrt(k(x - 3.5))"), points.clone()).with_fixed_value(0, 1.0);
    assert_eq!(compute_best_fit(&problem), Err(FitError::Undefined));
    let problem = FitProblem::new(parse_model("ln(k(x - 3.5))"), points);
    assert_eq!(compute_best_fit(&problem), Err(FitError::Undefined));
    assert!(compute_initial_estimate(&problem).is_valid());
}
