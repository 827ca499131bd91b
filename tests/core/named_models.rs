use mse_lab::core::fitting::{FitProblem, compute_best_fit};
use mse_lab::core::models::{Curve, Model};

use crate::support::*;

#[test]
fn michaelis_menten_matches_scipy() {
    let points = create_observations(
        &[0.5, 1.0, 2.0, 4.0, 8.0, 16.0],
        &[19.6, 33.9, 49.2, 67.5, 79.1, 89.6],
    );
    let fit = fit_model(Model::MichaelisMenten, &points);
    assert_rounds_to(fit.curve.values[0], "100.3653");
    assert_rounds_to(fit.curve.values[1], "2.02202");
    assert_rounds_to(fit.standard_error(0).unwrap(), "1.0608");
    assert_rounds_to(fit.standard_error(1).unwrap(), "0.06817");
}

#[test]
fn dose_response_keeps_top_above_bottom_with_a_zero_dose_and_log_spacing() {
    let x = [0.0, 1e-10, 1e-9, 3e-9, 1e-8, 3e-8, 1e-7, 3e-7, 1e-6, 1e-5, 1e-4];
    for hill in [-1.3, -0.7, 0.7, 1.3] {
        let truth = Curve::new(Model::DoseResponse, vec![5.0, 98.0, 4e-8, hill]);
        let noisy = |(row, y): (usize, f64)| y + 0.01 * (sample_quasi_random(row) - 0.5);
        let y: Vec<f64> = truth.predict_all(&x).into_iter().enumerate().map(noisy).collect();
        let problem = FitProblem::new(Model::DoseResponse, create_observations(&x, &y));
        for problem in [problem.clone(), problem.with_fixed_value(0, 5.0)] {
            let fit = compute_best_fit(&problem).unwrap();
            assert!(fit.has_converged && fit.standard_error(2).is_some(), "{fit:?}");
            for (actual, expected) in fit.curve.values.iter().zip(&truth.values) {
                assert!((actual / expected - 1.0).abs() < 0.01, "{fit:?} for {truth:?}");
            }
        }
    }
}

#[test]
fn canonical_values_give_the_same_curve_and_respect_holds() {
    for (model, values, positive_indices) in [
        (Model::GaussianPeak, vec![-2.0, 1.0, -0.5, 3.0], vec![2]),
        (Model::DampedOscillation, vec![-2.0, 0.3, -4.0, 1.0, 3.0], vec![0, 2]),
    ] {
        let original = Curve::new(model.clone(), values);
        let mut canonical = original.clone();
        let holds = [None, None, Some(original.values[2])];
        assert!(!model.canonicalise_values(&mut canonical.values, &holds));
        assert!(model.canonicalise_values(&mut canonical.values, &[]));
        assert!(positive_indices.iter().all(|&index| canonical.values[index] > 0.0));
        assert_near(canonical.predict(0.7).unwrap(), original.predict(0.7).unwrap(), 1e-12);
    }
}

#[test]
fn x_outside_the_domain_is_reported_by_row() {
    let points = create_observations(&[-9.0, 0.0, 1.0], &[1.0, 2.0, 3.0]);
    assert_eq!(Model::DoseResponse.find_invalid_points(&points), [0]);
    assert_eq!(Model::InversePower.find_invalid_points(&points), [0, 1]);
    assert_eq!(
        Model::DoseResponse.format_domain_error("row 1"),
        "The dose–response model needs the dose, not its logarithm, but x is negative in row 1."
    );
}

#[test]
fn polynomials_are_named_by_degree() {
    let names = [2, 3, 4].map(|degree| Model::Polynomial(degree).format_full_name());
    assert_eq!(names, ["Quadratic", "Cubic", "Degree 4"]);
}
