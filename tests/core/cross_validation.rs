use mse_lab::core::data::{Observations, datasets};
use mse_lab::core::fitting::cross_validation::{FoldError, FoldScheme, predict_held_out};
use mse_lab::core::fitting::{FitProblem, compute_best_fit};
use mse_lab::core::models::{INTERCEPT, Model};
use proptest::prelude::*;

use crate::support::*;

fn cross_validate(problem: &FitProblem, scheme: FoldScheme) -> Result<Vec<f64>, FoldError> {
    predict_held_out(problem, &compute_best_fit(problem).unwrap().curve, scheme)
}

/// Predicts each point with the general solver, from the points outside its fold.
fn predict_by_refitting(problem: &FitProblem, scheme: FoldScheme) -> Vec<f64> {
    let (points, folds) = (&problem.observations, scheme.assign_folds(problem.observations.len()));
    let predict = |row: usize| {
        let select = |values: &[f64]| -> Vec<f64> {
            let kept = values.iter().zip(&folds).filter(|(_, fold)| **fold != folds[row]);
            kept.map(|(value, _)| *value).collect()
        };
        let mut observations =
            Observations::from_columns(select(&points.x.values), select(&points.y.values));
        if let Some(uncertainties) = points.uncertainties() {
            observations = observations.with_uncertainties(select(uncertainties)).unwrap();
        }
        let fit = compute_best_fit(&FitProblem { observations, ..problem.clone() }).unwrap();
        fit.curve.predict(points.x.values[row]).unwrap()
    };
    (0..points.len()).map(predict).collect()
}

#[track_caller]
fn assert_matches_refitting(problem: &FitProblem, scheme: FoldScheme, tolerance: f64) {
    let expected = predict_by_refitting(problem, scheme);
    for (actual, expected) in cross_validate(problem, scheme).unwrap().into_iter().zip(expected) {
        assert!(
            (actual - expected).abs() <= tolerance * (1.0 + expected.abs()),
            "{actual} ≠ {expected}"
        );
    }
}

fn generate_linear_model() -> impl Strategy<Value = Model> {
    let models = [Model::Line, Model::Exponential, Model::Power, Model::Logarithmic];
    let polynomials = (2..=6).map(Model::Polynomial);
    let formulas = ["a/x + b sin(x)", "a x + 3 sqrt(x)"].map(parse_model);
    prop::sample::select(models.into_iter().chain(polynomials).chain(formulas).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(create_seeded_config(200))]

    #[test]
    fn closed_form_leave_one_out_equals_refitting(
        model in generate_linear_model(),
        rows in prop::collection::vec((0.0..0.8_f64, 1.0..50.0_f64, 0.5..4.0_f64), 8..25),
        is_weighted: bool,
        fixed_value in prop::option::weighted(0.3, -1.0..1.0_f64),
    ) {
        let x: Vec<f64> = rows.iter().zip(1_u8..).map(|(row, index)| f64::from(index) + row.0).collect();
        let mut points = Observations::from_columns(x, Vec::from_iter(rows.iter().map(|row| row.1)));
        if is_weighted {
            points = points.with_uncertainties(Vec::from_iter(rows.iter().map(|row| row.2))).unwrap();
        }
        let mut problem = FitProblem::new(model, points);
        if let Some(value) = fixed_value {
            problem = problem.with_fixed_value(0, value);
        }
        assert_matches_refitting(&problem, FoldScheme::LeaveOneOut, 1e-7);
    }
}

#[test]
fn warm_started_folds_equal_the_global_search() {
    let mut noise = create_normal_sampler(4);
    let points = sample_function(linspace(0.5, 30.0, 40), |x| {
        20.0 / (1.0 + (-0.3 * (x - 12.0)).exp()) + 2.0 + 0.3 * noise()
    });
    for model in [Model::Logistic, Model::LevellingOff, Model::Exponential, Model::Polynomial(3)] {
        for scheme in [FoldScheme::LeaveOneOut, FoldScheme::TenFold] {
            assert_matches_refitting(&FitProblem::new(model.clone(), points.clone()), scheme, 1e-5);
        }
    }
}

#[test]
fn ten_folds_are_balanced_shuffled_and_reproducible() {
    assert_eq!(FoldScheme::from_point_count(500), FoldScheme::LeaveOneOut);
    let folds = FoldScheme::from_point_count(501).assign_folds(501);
    for fold in 0..10 {
        let size = folds.iter().filter(|&&other| other == fold).count();
        assert_eq!(size, 50 + usize::from(fold == 0));
    }
    assert_ne!(folds[..10], folds[10..20]);
    assert_eq!(folds, FoldScheme::TenFold.assign_folds(501));
}

#[test]
fn a_fold_fails_without_the_only_point_that_determines_the_slope() {
    let points = create_observations(&[8.0, 8.0, 8.0, 19.0], &[6.0, 7.0, 5.0, 12.5]);
    let problem = FitProblem::new(Model::Line, points);
    for scheme in [FoldScheme::LeaveOneOut, FoldScheme::TenFold] {
        assert_eq!(cross_validate(&problem, scheme), Err(FoldError::Underdetermined));
    }
    assert_matches_refitting(
        &problem.with_fixed_value(INTERCEPT, 0.0),
        FoldScheme::LeaveOneOut,
        1e-12,
    );
}

#[test]
fn a_redundant_parameter_does_not_change_the_predictions() {
    let points = extract_observations(&datasets::load_six_points());
    let [redundant, plain] = ["a x + b x + c", "a x + c"].map(|formula| {
        cross_validate(
            &FitProblem::new(parse_model(formula), points.clone()),
            FoldScheme::LeaveOneOut,
        )
    });
    for (actual, expected) in redundant.unwrap().into_iter().zip(plain.unwrap()) {
        assert_near(actual, expected, 1e-9);
    }
}
