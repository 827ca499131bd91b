//! Generates a noisy problem from a family and a seed, and solves it from its true parameters.

use std::f64::consts::TAU;

use fastrand::Rng;
use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use mse_lab::core::data::Observations;
use mse_lab::core::fitting::FitProblem;
use mse_lab::core::formula::{Formula, Output};
use mse_lab::core::measures::compute_variance;
use mse_lab::core::models::Model;
use nalgebra::{DMatrix, DVector, Dyn, Owned};

const MAX_POINTS: usize = 2_000;
const MIN_POINTS_PER_CYCLE: f64 = 4.0;

pub struct Family {
    pub name: &'static str,
    pub formula: &'static str,
    pub min_points: usize,
    pub sample_values: fn(&mut Sampler) -> Vec<f64>,
}

#[derive(Clone, Copy)]
pub enum Spacing {
    Even,
    Random,
    Logarithmic,
}

/// A problem's random scales. A family may change them before it samples its parameters.
pub struct Sampler {
    rng: Rng,
    pub count: usize,
    x_low: f64,
    /// The width of the x range.
    pub width: f64,
    y_scale: f64,
    pub spacing: Spacing,
    /// The standard deviation of the noise. By default, 0.5% to 15% of that of the curve.
    pub noise: Option<f64>,
}

impl Sampler {
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.rng.f64()
    }

    pub fn log_uniform(&mut self, low: f64, high: f64) -> f64 {
        self.uniform(low.ln(), high.ln()).exp()
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.rng.f64()).ln()).sqrt() * self.uniform(0.0, TAU).cos()
    }

    pub fn sign(&mut self) -> f64 {
        if self.rng.bool() { 1.0 } else { -1.0 }
    }

    /// A multiple of the y scale.
    pub fn y(&mut self, low: f64, high: f64) -> f64 {
        self.y_scale * self.log_uniform(low, high)
    }

    /// A multiple of the width of the x range.
    pub fn length(&mut self, low: f64, high: f64) -> f64 {
        self.width * self.log_uniform(low, high)
    }

    /// A multiple of the reciprocal of the width of the x range.
    pub fn rate(&mut self, low: f64, high: f64) -> f64 {
        self.log_uniform(low, high) / self.width
    }

    /// An x at a fraction of the range from `low` to `high`.
    pub fn position(&mut self, low: f64, high: f64) -> f64 {
        let fraction = self.uniform(low, high);
        match self.spacing {
            Spacing::Even | Spacing::Random => self.x_low + fraction * self.width,
            Spacing::Logarithmic => self.x_low * (1.0 + self.width / self.x_low).powf(fraction),
        }
    }

    /// A width from 1.5 mean spacings of x to `max_fraction` of the range.
    pub fn peak_width(&mut self, max_fraction: f64) -> f64 {
        self.length((1.5 / self.count as f64).min(max_fraction), max_fraction)
    }

    /// An angular frequency with `min_cycles` to `max_cycles` cycles over the x range.
    pub fn frequency(&mut self, min_cycles: f64, max_cycles: f64) -> f64 {
        TAU * self.rate(min_cycles, max_cycles.min(self.count as f64 / MIN_POINTS_PER_CYCLE))
    }

    pub fn set_x_range(&mut self, low: f64, high: f64) {
        (self.x_low, self.width) = (low, high - low);
    }

    /// Moves the x range away from 0, by up to 100 times its width.
    pub fn shift_x_range(&mut self) {
        self.x_low = self.length(0.01, 100.0);
    }

    /// Spaces x logarithmically over `decades`.
    pub fn set_decades(&mut self, decades: f64) {
        self.spacing = Spacing::Logarithmic;
        self.set_x_range(self.width / 10_f64.powf(decades), self.width);
    }

    fn sample_x(&mut self, row: usize) -> f64 {
        let fraction = row as f64 / (self.count - 1) as f64;
        match self.spacing {
            Spacing::Even | Spacing::Logarithmic => self.position(fraction, fraction),
            Spacing::Random => self.position(0.0, 1.0),
        }
    }
}

#[derive(Clone)]
pub struct GeneratedProblem {
    formula: Formula,
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub uncertainties: Option<Vec<f64>>,
    /// Initially the true parameters.
    pub values: Vec<f64>,
}

impl GeneratedProblem {
    pub fn new(family: &Family, seed: u64) -> Self {
        let hash = |hash: u64, byte: u8| Rng::with_seed(hash ^ u64::from(byte)).u64(..);
        let mut rng = Rng::with_seed(family.name.bytes().fold(Rng::with_seed(seed).u64(..), hash));
        let size_ratio = MAX_POINTS as f64 / family.min_points as f64;
        let mut sampler = Sampler {
            count: (family.min_points as f64 * size_ratio.powf(rng.f64())).round() as usize,
            x_low: 0.0,
            width: 10_f64.powf(14.0 * rng.f64() - 8.0),
            y_scale: 10_f64.powf(14.0 * rng.f64() - 8.0),
            spacing: if rng.f64() < 0.7 { Spacing::Even } else { Spacing::Random },
            noise: None,
            rng,
        };
        let formula = Formula::parse(family.formula).unwrap();
        let values = (family.sample_values)(&mut sampler);
        assert_eq!(values.len(), formula.parameters().len(), "{}", family.name);
        let x: Vec<f64> = (0..sampler.count).map(|row| sampler.sample_x(row)).collect();
        let exact = formula.evaluate(&[Output::Value], &values, 0.0, &x).remove(0);
        let deviation = compute_variance(&exact).unwrap().sqrt();
        let noise = sampler.noise.unwrap_or(deviation * sampler.log_uniform(0.005, 0.15));
        let mean_magnitude = exact.iter().map(|y| y.abs()).sum::<f64>() / x.len() as f64;
        let uncertainties: Option<Vec<f64>> = match sampler.rng.u8(..5) {
            0 => Some(exact.iter().map(|_| noise * sampler.log_uniform(0.4, 2.5)).collect()),
            // Counting statistics: the variance rises with the signal.
            1 => Some(
                exact.iter().map(|y| noise * (0.1 + y.abs() / mean_magnitude).sqrt()).collect(),
            ),
            _ => None,
        };
        let sigma = |row: usize| uncertainties.as_ref().map_or(noise, |sigmas| sigmas[row]);
        let y = (0..x.len()).map(|row| exact[row] + sigma(row) * sampler.normal()).collect();
        Self { formula, x, y, uncertainties, values }
    }

    /// Returns the problem with no initial values.
    pub fn to_fit_problem(&self) -> FitProblem {
        let mut observations = Observations::from_columns(self.x.clone(), self.y.clone());
        if let Some(uncertainties) = &self.uncertainties {
            observations = observations.with_uncertainties(uncertainties.clone()).unwrap();
        }
        FitProblem::new(Model::Custom(self.formula.clone()), observations)
    }

    /// Runs plain Levenberg–Marquardt on all parameters, which shares no code with the search.
    pub fn solve_locally(&self) -> Self {
        LevenbergMarquardt::new().minimize(self.clone()).0
    }

    pub fn compute_sum_of_squares(&self, values: &[f64]) -> f64 {
        Self { values: values.to_vec(), ..self.clone() }.residuals().unwrap().norm_squared()
    }

    fn get_sigma(&self, row: usize) -> f64 {
        self.uncertainties.as_ref().map_or(1.0, |sigmas| sigmas[row])
    }
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for GeneratedProblem {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, values: &DVector<f64>) {
        self.values = values.as_slice().to_vec();
    }

    fn params(&self) -> DVector<f64> {
        DVector::from_column_slice(&self.values)
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        let curve = self.formula.evaluate(&[Output::Value], &self.values, 0.0, &self.x).remove(0);
        // A large residual where the curve is undefined makes the solver shorten its step.
        let residual = |row: usize, _| match (curve[row] - self.y[row]) / self.get_sigma(row) {
            residual if residual.is_finite() => residual,
            _ => 1e100,
        };
        Some(DVector::from_fn(self.x.len(), residual))
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let outputs: Vec<_> = (0..self.values.len()).map(Output::ParameterDerivative).collect();
        let columns = self.formula.evaluate(&outputs, &self.values, 0.0, &self.x);
        let entry = |row: usize, column: usize| columns[column][row] / self.get_sigma(row);
        Some(DMatrix::from_fn(self.x.len(), outputs.len(), entry))
    }
}
