//! NIST's Statistical Reference Datasets for regression, stored outside the repository:
//! `MSE_LAB_CONFORMANCE=DIRECTORY cargo test --test conformance_nist -- --ignored --nocapture`

use std::path::Path;

use mse_lab::core::data::Observations;
use mse_lab::core::fitting::{BestFit, FitProblem, compute_best_fit};
use mse_lab::core::formula::Formula;
use mse_lab::core::models::{Curve, INTERCEPT, Model, SLOPE};
use serde_json::Value;

/// Number of significant digits in NIST's certified values.
const CERTIFIED_DIGITS: f64 = 15.0;

#[derive(Default)]
struct ReferenceDataset {
    x: Vec<f64>,
    y: Vec<f64>,
    coefficients: Vec<f64>,
    standard_errors: Vec<f64>,
    sum_of_squares: f64,
}

fn read_text(file: &str) -> String {
    let directory = std::env::var("MSE_LAB_CONFORMANCE")
        .expect("set MSE_LAB_CONFORMANCE to the directory that contains nist/");
    let path = Path::new(&directory).join(file);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"))
}

fn read_reference(name: &str) -> ReferenceDataset {
    let text = read_text(&format!("{name}.dat"));
    let (header, data) = text.rsplit_once("Data:").unwrap();
    let parse_number = |token: &str| token.parse::<f64>().unwrap();
    let mut reference = ReferenceDataset::default();
    for line in header.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [name, value, error] if name == format!("B{}", reference.coefficients.len()) => {
                reference.coefficients.push(parse_number(value));
                reference.standard_errors.push(parse_number(error));
            }
            ["Residual", _, sum, _] if sum != "Deviation:" => {
                reference.sum_of_squares = parse_number(sum)
            }
            _ => {}
        }
    }
    for line in data.lines().skip(1) {
        if let [y, x] = line.split_whitespace().collect::<Vec<_>>()[..] {
            reference.x.push(parse_number(x));
            reference.y.push(parse_number(y));
        }
    }
    reference
}

impl ReferenceDataset {
    fn to_problem(&self, model: Model) -> FitProblem {
        FitProblem::new(model, Observations::from_columns(self.x.clone(), self.y.clone()))
    }
}

/// Returns the minimum log relative error, −log₁₀(|actual − certified| / |certified|).
fn count_correct_digits(actual: &[f64], certified: &[f64]) -> f64 {
    assert_eq!(actual.len(), certified.len());
    let pairs = actual.iter().zip(certified);
    let digits = pairs.map(|(actual, certified)| -((actual - certified) / certified).abs().log10());
    digits.map(|digits| digits.max(0.0)).fold(CERTIFIED_DIGITS, f64::min)
}

#[track_caller]
fn assert_digits(label: &str, actual: &[f64], certified: &[f64], min_digits: f64) {
    let digits = count_correct_digits(actual, certified);
    println!("{label}: {digits:.1} digits");
    assert!(digits >= min_digits, "{label} needs {min_digits} digits");
}

fn collect_standard_errors(fit: &BestFit) -> Vec<f64> {
    let parameters = 0..fit.curve.values.len();
    parameters.map(|index| fit.standard_error(index).unwrap_or(f64::NAN)).collect()
}

#[test]
#[ignore = "needs MSE_LAB_CONFORMANCE"]
fn the_norris_fit_matches_certified_values() {
    let norris = read_reference("nist/Norris");
    let fit = compute_best_fit(&norris.to_problem(Model::Line)).unwrap();
    let to_nist_order = |values: &[f64]| [values[INTERCEPT], values[SLOPE]];
    assert_digits("Norris", &to_nist_order(&fit.curve.values), &norris.coefficients, 12.0);
    let mse = norris.sum_of_squares / norris.x.len() as f64;
    assert_digits("Norris, MSE", &[fit.scores.mse], &[mse], 12.0);
    let errors = to_nist_order(&collect_standard_errors(&fit));
    assert_digits("Norris, standard errors", &errors, &norris.standard_errors, 10.0);
}

#[test]
#[ignore = "needs MSE_LAB_CONFORMANCE"]
fn polynomial_fits_match_certified_values() {
    for (name, degree, min_digits) in [
        ("Pontius", 2, 11.7),
        ("Filip", 10, 13.4),
        ("Wampler1", 5, 9.4),
        ("Wampler2", 5, 12.9),
        ("Wampler3", 5, 9.8),
        ("Wampler4", 5, 9.7),
        ("Wampler5", 5, 7.6),
    ] {
        let dataset = read_reference(&format!("nist/{name}"));
        let fit = compute_best_fit(&dataset.to_problem(Model::Polynomial(degree))).unwrap();
        assert_eq!(fit.curve.origin, 0.0);
        assert_digits(name, &fit.curve.values, &dataset.coefficients, min_digits);
        let errors = collect_standard_errors(&fit);
        if dataset.sum_of_squares == 0.0 {
            assert_eq!((fit.scores.mse, errors), (0.0, dataset.standard_errors));
        } else {
            assert_digits(
                &format!("{name}, standard errors"),
                &errors,
                &dataset.standard_errors,
                10.0,
            );
        }
    }
}

fn parse_numbers(list: &Value) -> Vec<f64> {
    let list = list.as_array().unwrap().iter();
    list.map(|number| number.as_f64().unwrap()).collect()
}

/// Returns each nonlinear dataset's name, problem (in NIST's parameter order) and certified values.
fn load_nonlinear_datasets() -> Vec<(String, FitProblem, Value)> {
    let datasets: serde_json::Map<String, Value> =
        serde_json::from_str(&read_text("nist-nonlinear/certified.json")).unwrap();
    assert_eq!(datasets.len(), 26);
    let build_case = |(name, certified): (String, Value)| {
        let names = ["b1", "b2", "b3", "b4", "b5", "b6", "b7", "b8", "b9"];
        let names = &names[..parse_numbers(&certified["parameters"]).len()];
        let formula =
            Formula::parse_with_order(certified["formula"].as_str().unwrap(), names).unwrap();
        let problem =
            read_reference(&format!("nist-nonlinear/{name}")).to_problem(Model::Custom(formula));
        assert_eq!(certified["n"], problem.observations.len());
        (name, problem, certified)
    };
    datasets.into_iter().map(build_case).collect()
}

#[test]
#[ignore = "needs MSE_LAB_CONFORMANCE"]
fn nonlinear_fits_converge_from_nist_initial_values() {
    let mut pass_count = 0;
    for (name, mut problem, certified) in load_nonlinear_datasets() {
        for start in certified["starts"].as_array().unwrap() {
            problem.starts = vec![Curve::new(problem.model.clone(), parse_numbers(start))];
            let fit = compute_best_fit(&problem).unwrap();
            let values =
                count_correct_digits(&fit.curve.values, &parse_numbers(&certified["parameters"]));
            let errors = count_correct_digits(
                &collect_standard_errors(&fit),
                &parse_numbers(&certified["standard_errors"]),
            );
            println!("{name}: parameters {values:.1} digits, standard errors {errors:.1}");
            pass_count += usize::from(values >= 6.0 && errors >= 4.0);
        }
    }
    println!("from NIST's starts: {pass_count} of 52");
    assert!(pass_count >= 50);
}

#[test]
#[ignore = "needs MSE_LAB_CONFORMANCE"]
fn nonlinear_fits_converge_without_initial_values() {
    let mut pass_count = 0;
    for (name, problem, certified) in load_nonlinear_datasets() {
        let fit = compute_best_fit(&problem).unwrap();
        let expected = certified["sum_of_squares"].as_f64().unwrap();
        let digit_count = count_correct_digits(&[fit.scores.sum_of_squares], &[expected]);
        println!("{name}: sum of squares {digit_count:.1} digits");
        pass_count += usize::from(digit_count >= 6.0 && fit.has_converged);
    }
    println!("with no starts: {pass_count} of 26");
    assert!(pass_count >= 25);
}
