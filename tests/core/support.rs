use mse_lab::core::data::{Observations, Table};
use mse_lab::core::fitting::{BestFit, FitProblem, compute_best_fit};
use mse_lab::core::formula::Formula;
use mse_lab::core::measures::Scores;
use mse_lab::core::models::Model;
use mse_lab::core::numeric::{Line, Moments};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};

pub type XyColumns = (Vec<f64>, Vec<f64>);

pub fn create_seeded_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1971),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn extract_columns(table: &Table) -> XyColumns {
    let [x, y] = [0, 1].map(|index| table.columns[index].values.to_vec());
    (x, y)
}

pub fn compute_logs(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| value.ln()).collect()
}

pub fn compute_moments(x: &[f64], y: &[f64]) -> Moments {
    Moments::new(x, y).unwrap()
}

pub fn fit_line(x: &[f64], y: &[f64]) -> Line {
    compute_moments(x, y).least_squares_line().unwrap()
}

pub fn score_line(line: Line, x: &[f64], y: &[f64]) -> Scores {
    Scores::from_line(line, x, y).unwrap()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance * expected.abs(),
        "{actual:e} is not within {tolerance:e} of {expected:e}"
    );
}

/// Asserts that `actual`, rounded to the decimal places of `expected`, equals `expected`.
#[track_caller]
pub fn assert_rounds_to(actual: f64, expected: &str) {
    let decimals = |digits: &str| digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let rounded = match expected.split_once('e') {
        Some((digits, _)) => format!("{actual:.*e}", decimals(digits)),
        None => format!("{actual:.*}", decimals(expected)),
    };
    assert_eq!(rounded, expected, "from {actual:e}");
}

/// Returns element `index` of the golden-ratio low-discrepancy sequence in 0..1.
pub fn sample_quasi_random(index: usize) -> f64 {
    (index as f64 * 0.618_033_988_749_895).fract()
}

pub fn generate_points<S: Strategy<Value = (f64, f64)>>(
    point: S,
) -> impl Strategy<Value = XyColumns> {
    prop::collection::vec(point, 3..30)
        .prop_map(|points| points.into_iter().unzip())
        .prop_filter("x must vary", |(x, _): &XyColumns| x.iter().any(|&value| value != x[0]))
}

pub fn generate_uniform_points() -> impl Strategy<Value = XyColumns> {
    generate_points((-100.0..100.0, -100.0..100.0))
}

pub fn generate_line() -> impl Strategy<Value = Line> {
    (-10.0..10.0, -100.0..100.0, -100.0..100.0).prop_map(|(slope, intercept, origin)| Line {
        slope,
        intercept,
        origin,
    })
}

pub fn create_observations(x: &[f64], y: &[f64]) -> Observations {
    Observations::from_columns(x.to_vec(), y.to_vec())
}

pub fn extract_observations(table: &Table) -> Observations {
    let (x, y) = extract_columns(table);
    Observations::from_columns(x, y)
}

/// Returns observations of the function `y` at each `x`.
pub fn sample_function(
    x: impl Iterator<Item = f64>,
    mut y: impl FnMut(f64) -> f64,
) -> Observations {
    let (x, y): XyColumns = x.map(|x| (x, y(x))).unzip();
    Observations::from_columns(x, y)
}

/// Returns `count` evenly spaced values from `low` to `high`, inclusive.
pub fn linspace(low: f64, high: f64, count: u32) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| low + (high - low) * f64::from(index) / f64::from(count - 1))
}

#[track_caller]
pub fn parse_model(formula: &str) -> Model {
    Model::Custom(Formula::parse(formula).unwrap())
}

#[track_caller]
pub fn fit_model(model: Model, points: &Observations) -> BestFit {
    compute_best_fit(&FitProblem::new(model, points.clone())).unwrap()
}

pub fn create_problem_for_y(model: Model, points: &Observations) -> FitProblem {
    FitProblem { minimises_y_errors: true, ..FitProblem::new(model, points.clone()) }
}

/// Returns a seeded standard normal sampler (Box–Muller transform).
pub fn create_normal_sampler(seed: u64) -> impl FnMut() -> f64 {
    let mut bytes = [0; 32];
    bytes[..8].copy_from_slice(&seed.to_le_bytes());
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &bytes);
    move || {
        let mut uniform = || (f64::from(rng.next_u32()) + 0.5) / 2_f64.powi(32);
        (-2.0 * uniform().ln()).sqrt() * (std::f64::consts::TAU * uniform()).cos()
    }
}

/// Scores the curve `e^line` against y, rather than ln y.
pub fn score_exponential(line: Line, x: &[f64], y: &[f64]) -> Option<Scores> {
    mse_lab::core::models::Curve::from_line(Model::Exponential, line)
        .compute_back_transformed_scores(&create_observations(x, y))
}
