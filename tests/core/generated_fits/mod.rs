//! The search without initial values, against a local solve from the true parameters.

mod families;
mod generator;

use std::ops::Range;

use mse_lab::core::fitting::compute_best_fit;

use families::FAMILIES;
use generator::{Family, GeneratedProblem};

/// The search succeeds if its sum of squares exceeds the local solve's by at most this fraction.
const RELATIVE_TOLERANCE: f64 = 1e-6;
const MIN_SUCCESS_RATE: f64 = 0.99;

fn is_solved(family: &Family, seed: u64) -> bool {
    let problem = GeneratedProblem::new(family, seed);
    let expected = problem.compute_sum_of_squares(&problem.solve_locally().values);
    assert!(expected <= problem.compute_sum_of_squares(&problem.values), "{}", family.name);
    compute_best_fit(&problem.to_fit_problem()).is_ok_and(|fit| {
        problem.compute_sum_of_squares(&fit.curve.values) <= (1.0 + RELATIVE_TOLERANCE) * expected
    })
}

fn assert_success_rate(seeds: Range<u64>) {
    let mut solved_count = 0;
    for family in FAMILIES {
        let missed: Vec<u64> = seeds.clone().filter(|&seed| !is_solved(family, seed)).collect();
        if !missed.is_empty() {
            println!("{}: missed seeds {missed:?}", family.name);
        }
        solved_count += seeds.clone().count() - missed.len();
    }
    let problem_count = FAMILIES.len() * seeds.count();
    println!("solved {solved_count} of {problem_count}, in {} families", FAMILIES.len());
    assert!(solved_count as f64 >= MIN_SUCCESS_RATE * problem_count as f64);
}

#[test]
fn the_search_matches_a_local_solve_on_a_few_seeds() {
    assert_success_rate(0..5);
}

#[test]
fn the_search_ends_when_a_parameter_alternates_between_phase_and_frequency() {
    // In a chirp, either term of the angle can make the other negligible.
    let family = FAMILIES.iter().find(|family| family.name == "chirp").unwrap();
    let problem = GeneratedProblem::new(family, 1_000_042).to_fit_problem();
    assert!(compute_best_fit(&problem).is_ok());
}

#[test]
#[ignore = "takes a minute"]
fn the_search_matches_a_local_solve_on_held_out_seeds() {
    assert_success_rate(2_000_000..2_000_040);
}
