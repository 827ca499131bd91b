//! The bootstrap, checked against the general solvers and against a long run in NumPy.

use mse_lab::core::data::{Observations, datasets};
use mse_lab::core::fitting::{FitProblem, GroupedProblem, ParameterStatus, compute_best_fit};
use mse_lab::core::formula::Formula;
use mse_lab::core::models::{INTERCEPT, Model, SLOPE};
use mse_lab::core::statistics::{
    BootstrapProblem, RESAMPLE_COUNT, compute_percentile_interval, draw_row_counts,
};

use crate::support::*;

/// The parameter values of each successful resample.
fn run_bootstrap(problem: &FitProblem, resample_count: usize) -> Vec<Vec<f64>> {
    let groups = vec![(compute_best_fit(problem).unwrap(), problem.observations.clone())];
    let samples =
        BootstrapProblem { groups, is_joint: false }.fit_resamples(resample_count, &mut |_| {});
    samples.values[0].chunks(problem.model.parameter_count()).map(<[f64]>::to_vec).collect()
}

/// Builds a resample by repeating rows.
fn build_resample(
    observations: &Observations,
    resample_index: usize,
    group_index: usize,
) -> Observations {
    let mut counts = vec![0.0; observations.len()];
    draw_row_counts(resample_index, group_index, &mut counts);
    let repeat_rows = |values: &[f64]| -> Vec<f64> {
        values
            .iter()
            .zip(&counts)
            .flat_map(|(&value, &count)| vec![value; count as usize])
            .collect()
    };
    let (x, y) = (repeat_rows(&observations.x.values), repeat_rows(&observations.y.values));
    assert_eq!(x.len(), observations.len());
    let resample = Observations::from_columns(x, y);
    match observations.uncertainties() {
        Some(uncertainties) => resample.with_uncertainties(repeat_rows(uncertainties)).unwrap(),
        None => resample,
    }
}

#[test]
fn each_replicate_equals_a_fit_of_the_repeated_rows() {
    // More rows than one block, and an odd number of them.
    let x: Vec<f64> = (0..301).map(|row| 1.0 + f64::from(row) / 10.0).collect();
    let noise = (0..x.len()).map(|row| 6.0 * sample_quasi_random(row * row));
    let y: Vec<f64> =
        x.iter().zip(noise).map(|(x, noise)| 20.0 + 60.0 * (-0.1 * x).exp() + noise).collect();
    let sigmas: Vec<f64> = (0..x.len()).map(|row| 1.0 + (row % 3) as f64).collect();
    let unweighted = Observations::from_columns(x, y);
    let custom = Model::Custom(Formula::parse("a/(b + x)^c").unwrap());
    for observations in [unweighted.with_uncertainties(sigmas).unwrap(), unweighted] {
        let create_problem = |model| FitProblem::new(model, observations.clone());
        for problem in [
            create_problem(Model::Line),
            create_problem(Model::Line).with_fixed_value(INTERCEPT, 70.0),
            create_problem(Model::Power),
            create_problem(Model::Polynomial(6)),
            create_problem(Model::LevellingOff),
            create_problem(Model::LevellingOff).with_fixed_value(0, 22.0),
            create_problem(custom.clone()),
        ] {
            let replicates = run_bootstrap(&problem, 3);
            assert_eq!(replicates.len(), 3, "{:?}", problem.model);
            for (index, replicate) in replicates.iter().enumerate() {
                let observations = build_resample(&observations, index, 0);
                let fit =
                    compute_best_fit(&FitProblem { observations, ..problem.clone() }).unwrap();
                for (parameter, (actual, expected)) in
                    replicate.iter().zip(&fit.curve.values).enumerate()
                {
                    let tolerance = 1e-3 * fit.standard_error(parameter).unwrap_or(0.0);
                    assert!(
                        (actual - expected).abs() <= tolerance,
                        "{replicate:?} {:?}",
                        fit.curve
                    );
                }
            }
        }
    }
}

#[test]
fn a_joint_replicate_equals_a_joint_fit_of_each_groups_repeated_rows() {
    let x = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
    let groups = [[19.6, 33.9, 49.2, 67.5, 79.1, 89.6], [8.1, 14.0, 25.6, 39.4, 57.8, 72.1]]
        .map(|y| create_observations(&x, &y));
    let fit_jointly = |groups: &[Observations]| -> Vec<_> {
        let create_problem = |points| FitProblem::new(Model::MichaelisMenten, points);
        let groups: Vec<_> = groups.iter().cloned().map(create_problem).collect();
        let pooled = compute_best_fit(&groups[0]).unwrap();
        let fits = GroupedProblem { groups, shared_parameters: vec![0] }.fit(&pooled).fits;
        fits.into_iter().map(Result::unwrap).collect()
    };
    let fits = fit_jointly(&groups).into_iter().zip(groups.clone());
    let problem = BootstrapProblem { groups: fits.collect(), is_joint: true };
    let samples = problem.fit_resamples(10, &mut |_| {});
    for index in 0..10 {
        let resamples = [0, 1].map(|group| build_resample(&groups[group], index, group));
        for (values, fit) in samples.values.iter().zip(fit_jointly(&resamples)) {
            assert_near(values[2 * index], fit.curve.values[0], 1e-5);
            assert_near(values[2 * index + 1], fit.curve.values[1], 1e-5);
        }
    }
}

#[test]
fn the_penguins_slope_has_the_reference_spread_and_interval() {
    let problem = FitProblem::new(Model::Line, extract_observations(&datasets::load_penguins()));
    let replicates = run_bootstrap(&problem, RESAMPLE_COUNT);
    assert_eq!(replicates, run_bootstrap(&problem, RESAMPLE_COUNT));
    let slopes: Vec<f64> = replicates.iter().map(|values| values[SLOPE]).collect();
    assert_eq!(slopes.len(), 2_000);
    assert_near(compute_moments(&slopes, &slopes).variance_x.sqrt(), 1.444, 0.05);
    // Each bound has a sampling error of about 0.1.
    let interval = compute_percentile_interval(&slopes).unwrap();
    assert!((interval.low - 46.87).abs() < 0.25 && (interval.high - 52.53).abs() < 0.25);
}

#[test]
fn a_resample_fails_exactly_when_it_leaves_a_parameter_undetermined() {
    let observations = extract_observations(&datasets::load_six_points());
    for model in [Model::Line, Model::Polynomial(2), Model::Polynomial(4)] {
        let problem = FitProblem::new(model, observations.clone());
        let is_determined = |index: &usize| {
            let observations = build_resample(&observations, *index, 0);
            compute_best_fit(&FitProblem { observations, ..problem.clone() })
                .is_ok_and(|fit| !fit.statuses.contains(&ParameterStatus::Undetermined))
        };
        let expected_count = (0..RESAMPLE_COUNT).filter(is_determined).count();
        assert_eq!(run_bootstrap(&problem, RESAMPLE_COUNT).len(), expected_count);
    }
}

#[test]
fn a_small_nonlinear_fit_converges_wherever_it_has_enough_distinct_rows() {
    let observations = extract_observations(&datasets::load_cooling());
    let has_three_rows = |index: &usize| {
        let mut x = build_resample(&observations, *index, 0).x.values.to_vec();
        x.dedup();
        x.len() >= 3
    };
    let expected_count = (0..RESAMPLE_COUNT).filter(has_three_rows).count();
    let problem = FitProblem::new(Model::LevellingOff, observations);
    assert_eq!(run_bootstrap(&problem, RESAMPLE_COUNT).len(), expected_count);
}

#[test]
fn percentiles_are_interpolated_and_need_enough_replicates() {
    let values: Vec<f64> = (0..=100).rev().map(f64::from).collect();
    let interval = compute_percentile_interval(&values).unwrap();
    assert_near(interval.low, 2.5, 1e-12);
    assert_near(interval.high, 97.5, 1e-12);
    assert_eq!(compute_percentile_interval(&values[..39]), None);
}
