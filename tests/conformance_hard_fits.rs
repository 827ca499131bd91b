//! Problems with many local minima, stored outside the repository. Each has SciPy's result from the
//! parameters that generated it:
//! `MSE_LAB_CONFORMANCE=DIRECTORY cargo test --test conformance_hard_fits -- --ignored`

use std::path::Path;

use mse_lab::core::data::Observations;
use mse_lab::core::fitting::{FitProblem, compute_best_fit};
use mse_lab::core::formula::Formula;
use mse_lab::core::models::Model;
use serde_json::Value;

const LOSS_RELATIVE_TOLERANCE: f64 = 1e-6;
/// The permitted error of a parameter, in standard errors.
const PARAMETER_TOLERANCE: f64 = 0.01;

fn read_text(file: &str) -> String {
    let directory = std::env::var("MSE_LAB_CONFORMANCE")
        .expect("set MSE_LAB_CONFORMANCE to the directory that contains hard-fits/");
    let path = Path::new(&directory).join("hard-fits").join(file);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"))
}

/// Reads the columns x, y and, if present, sigma.
fn read_observations(file: &str) -> Observations {
    let text = read_text(file);
    let rows: Vec<Vec<f64>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    let column = |index: usize| rows.iter().map(|row| row[index]).collect::<Vec<_>>();
    let observations = Observations::from_columns(column(0), column(1));
    match rows[0].len() {
        2 => observations,
        _ => observations.with_uncertainties(column(2)).unwrap(),
    }
}

#[test]
#[ignore = "needs MSE_LAB_CONFORMANCE"]
fn hard_fits_reach_the_global_minimum_without_initial_values() {
    let cases: Vec<Value> = serde_json::from_str(&read_text("expected.json")).unwrap();
    assert!(cases.len() >= 9);
    for case in cases {
        let file = case["file"].as_str().unwrap();
        let formula = Formula::parse(case["formula"].as_str().unwrap()).unwrap();
        let problem = FitProblem::new(Model::Custom(formula.clone()), read_observations(file));
        assert_eq!(case["n"], problem.observations.len(), "{file}");
        let fit = compute_best_fit(&problem).unwrap();
        let (actual, expected) = match fit.scores.chi_squared {
            Some(chi_squared) => (chi_squared, &case["chi_squared"]),
            None => (fit.scores.mse, &case["mse"]),
        };
        let ratio = actual / expected.as_f64().unwrap();
        assert!((ratio - 1.0).abs() <= LOSS_RELATIVE_TOLERANCE, "{file}: loss ratio {ratio}");
        for (index, name) in formula.parameters().iter().enumerate() {
            let (actual, expected) =
                (fit.curve.values[index], case["parameters"][name].as_f64().unwrap());
            let tolerance = PARAMETER_TOLERANCE * fit.standard_error(index).unwrap();
            assert!(
                (actual - expected).abs() <= tolerance,
                "{file}: {name} = {actual}, expected {expected}"
            );
        }
    }
}
