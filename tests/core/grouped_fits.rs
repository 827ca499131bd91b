//! Fits to several groups, with and without shared parameters.

use mse_lab::core::data::Observations;
use mse_lab::core::fitting::{
    BestFit, FitError, FitProblem, GroupedFit, GroupedProblem, compute_best_fit,
};
use mse_lab::core::models::{INTERCEPT, Model, SLOPE};
use mse_lab::core::statistics::{FTest, FTestError, approximate_nested_sums};
use proptest::prelude::*;

use crate::support::{
    assert_near, assert_rounds_to, create_normal_sampler, create_observations,
    create_seeded_config, fit_model, linspace, parse_model, sample_function,
};

const SUBSTRATE: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

fn create_enzyme_groups() -> Vec<Observations> {
    [[19.6, 33.9, 49.2, 67.5, 79.1, 89.6], [8.1, 14.0, 25.6, 39.4, 57.8, 72.1]]
        .map(|rates| create_observations(&SUBSTRATE, &rates))
        .into()
}

/// Returns the grouped problem and the pooled fit, after `configure` has changed each problem.
fn create_problem(
    model: &Model,
    groups: &[Observations],
    shared: &[usize],
    configure: impl Fn(FitProblem) -> FitProblem,
) -> (GroupedProblem, BestFit) {
    let all = Observations::concatenate(&groups.iter().collect::<Vec<_>>());
    let pooled = configure(FitProblem::new(model.clone(), all));
    let create_group =
        |points: &Observations| FitProblem { observations: points.clone(), ..pooled.clone() };
    let groups = groups.iter().map(create_group).collect();
    (
        GroupedProblem { groups, shared_parameters: shared.into() },
        compute_best_fit(&pooled).unwrap(),
    )
}

fn fit_groups(model: &Model, groups: &[Observations], shared: &[usize]) -> GroupedFit {
    let (problem, pooled) = create_problem(model, groups, shared, |problem| problem);
    problem.fit(&pooled)
}

fn unwrap_fits(grouped: &GroupedFit) -> Vec<BestFit> {
    grouped.fits.iter().map(|fit| fit.clone().unwrap()).collect()
}

fn compute_test(grouped: &GroupedFit) -> FTest {
    FTest::new(grouped.nested_sums.unwrap()).unwrap()
}

#[track_caller]
fn assert_estimate(fit: &BestFit, parameter: usize, value: &str, error: &str) {
    assert_rounds_to(fit.curve.values[parameter], value);
    assert_rounds_to(fit.standard_error(parameter).unwrap(), error);
}

/// Asserts that the values agree to 10⁻⁴ standard errors, and the standard errors to 10⁻⁴.
#[track_caller]
fn assert_same_fit(actual: &BestFit, expected: &BestFit) {
    assert_eq!(actual.degrees_of_freedom, expected.degrees_of_freedom);
    assert_eq!(actual.statuses, expected.statuses);
    for (parameter, value) in expected.curve.values.iter().enumerate() {
        let error = expected.standard_error(parameter).unwrap_or(0.0);
        assert!(
            (actual.curve.values[parameter] - value).abs() <= 1e-4 * error,
            "{actual:?}\n{expected:?}"
        );
        assert_near(actual.standard_error(parameter).unwrap_or(0.0), error, 1e-4);
    }
}

#[test]
fn separate_enzyme_fits_match_the_reference() {
    let grouped = fit_groups(&Model::MichaelisMenten, &create_enzyme_groups(), &[]);
    let (fits, test) = (unwrap_fits(&grouped), compute_test(&grouped));
    assert_estimate(&fits[0], 0, "100.36527", "1.06081");
    assert_estimate(&fits[0], 1, "2.022016", "0.068171");
    assert_estimate(&fits[1], 0, "98.82770", "1.59072");
    assert_estimate(&fits[1], 1, "5.851416", "0.216654");
    assert_rounds_to(test.f, "1139.465");
    assert_rounds_to(test.p, "1.4974e-10");
    assert_eq!(test.degrees_of_freedom, [2, 8]);
}

#[test]
fn shared_vmax_matches_the_reference() {
    let grouped = fit_groups(&Model::MichaelisMenten, &create_enzyme_groups(), &[0]);
    let (fits, test) = (unwrap_fits(&grouped), compute_test(&grouped));
    fits.iter().for_each(|fit| assert_estimate(fit, 0, "100.08430", "0.81164"));
    assert_estimate(&fits[0], 1, "2.006914", "0.053708");
    assert_estimate(&fits[1], 1, "6.011057", "0.141342");
    assert_rounds_to(test.f, "0.511523");
    assert_rounds_to(test.p, "0.494821");
    assert_eq!((test.degrees_of_freedom, fits[0].degrees_of_freedom), ([1, 8], 9));
}

#[test]
fn small_group_fails_alone_and_is_left_out_of_the_test() {
    let mut groups = create_enzyme_groups();
    groups.insert(1, create_observations(&[3.0], &[500.0]));
    let grouped = fit_groups(&Model::MichaelisMenten, &groups, &[]);
    assert_eq!(grouped.fits[1], Err(FitError::TooFewPoints));
    assert_rounds_to(compute_test(&grouped).f, "1139.465");
}

#[test]
fn shared_slope_gives_a_line_to_points_at_a_single_x() {
    let groups = [
        create_observations(&[0.0, 1.0, 2.0], &[0.0, 2.5, 4.0]),
        create_observations(&[0.0, 1.0, 2.0], &[1.0, 2.5, 5.0]),
        create_observations(&[1.0, 1.0], &[9.0, 11.0]),
    ];
    let grouped = fit_groups(&Model::Line, &groups, &[SLOPE]);
    let line = unwrap_fits(&grouped)[2].curve.line().unwrap();
    assert_near(line.slope, 2.0, 1e-12);
    assert_near(line.intercept, 8.0, 1e-12);
    assert_eq!(compute_test(&grouped).degrees_of_freedom, [1, 3]);
}

#[test]
fn f_is_undefined_without_scatter_or_spare_points() {
    let create_lines =
        |count| [1.0, 3.0].map(|slope| sample_function(linspace(1.0, 3.0, count), |x| slope * x));
    let get_error = |count| {
        FTest::new(fit_groups(&Model::Line, &create_lines(count), &[]).nested_sums.unwrap())
    };
    assert_eq!(get_error(2), Err(FTestError::NoDegreesOfFreedom));
    assert_eq!(get_error(3), Err(FTestError::NoScatter));
}

#[test]
fn shared_frequency_is_found_for_waves_that_cancel_when_pooled() {
    let mut noise = create_normal_sampler(3);
    let groups = [0.0, 2.1, -2.1].map(|phase| {
        sample_function(linspace(0.0, 20.0, 40), |x| 3.0 * (1.3 * x + phase).sin() + 0.1 * noise())
    });
    for fit in unwrap_fits(&fit_groups(&Model::Sine, &groups, &[1])) {
        assert_near(fit.curve.values[1], 1.3, 0.005);
        assert!(fit.has_converged && fit.scores.mse < 0.02, "{fit:?}");
    }
}

#[test]
fn linearised_sums_are_exact_for_a_line() {
    let groups = create_enzyme_groups();
    let (problem, pooled) = create_problem(&Model::Line, &groups, &[], |problem| problem);
    let approximate = FTest::new(approximate_nested_sums(&pooled, &groups)).unwrap();
    assert_near(approximate.f, compute_test(&problem.fit(&pooled)).f, 1e-9);
}

/// A model, and noisy groups that rise towards different levels.
fn generate_case() -> impl Strategy<Value = (Model, Vec<Observations>)> {
    let models = prop::sample::select(vec![
        Model::Line,
        Model::Exponential,
        Model::Power,
        Model::Logarithmic,
        Model::Polynomial(2),
        Model::LevellingOff,
        Model::MichaelisMenten,
        parse_model("a x^b + 1"),
    ]);
    (models, 2..5_u32, any::<bool>(), any::<u64>()).prop_map(|(model, count, is_weighted, seed)| {
        let mut noise = create_normal_sampler(seed);
        let create_group = |group: u32| {
            let level = 50.0 + 5.0 * f64::from(group);
            let points = sample_function(linspace(0.5, 12.0, 8 + group), |x| {
                level * x / (2.0 + x) + 0.7 * noise()
            });
            let sigmas: Vec<f64> = points.x.values.iter().map(|x| 0.5 + 0.1 * x).collect();
            if is_weighted { points.with_uncertainties(sigmas).unwrap() } else { points }
        };
        (model, (0..count).map(create_group).collect())
    })
}

proptest! {
    #![proptest_config(create_seeded_config(32))]

    #[test]
    fn each_groups_fit_equals_the_fit_of_its_points_alone((model, groups) in generate_case()) {
        for (fit, points) in unwrap_fits(&fit_groups(&model, &groups, &[])).iter().zip(&groups) {
            assert_same_fit(fit, &fit_model(model.clone(), points));
        }
    }

    #[test]
    fn sharing_every_free_parameter_equals_the_pooled_fit(
        (model, groups) in generate_case(),
        has_hold in any::<bool>(),
        minimises_y_errors in any::<bool>(),
    ) {
        let held_value = fit_model(model.clone(), &groups[0]).curve.values[0];
        let shared: Vec<usize> = (usize::from(has_hold)..model.parameter_count()).collect();
        let (problem, pooled) = create_problem(&model, &groups, &shared, |problem| {
            let problem = FitProblem { minimises_y_errors, ..problem };
            if has_hold { problem.with_fixed_value(0, held_value) } else { problem }
        });
        for fit in unwrap_fits(&problem.fit(&pooled)) {
            assert_same_fit(&fit, &pooled);
            assert_near(fit.variance_scores().mse, pooled.scores.mse, 1e-6);
        }
    }

    #[test]
    fn a_shared_value_is_common_and_each_group_is_optimal_given_it(
        (model, groups) in generate_case(),
        parameter in prop::sample::select(vec![SLOPE, INTERCEPT]),
    ) {
        let fits = unwrap_fits(&fit_groups(&model, &groups, &[parameter]));
        let value = fits[0].curve.values[parameter];
        for (fit, points) in fits.iter().zip(&groups) {
            prop_assert!(fit.has_converged && fit.curve.values[parameter] == value);
            let alone = FitProblem::new(model.clone(), points.clone()).with_fixed_value(parameter, value);
            assert_near(fit.scores.loss(), compute_best_fit(&alone).unwrap().scores.loss(), 1e-6);
        }
    }
}
