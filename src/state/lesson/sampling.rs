//! The chapter "Which model?": polynomials fitted to repeated samples of a known curve f.
//!
//! With noise of variance σ², averaged over the test points' x:
//!
//! ```text
//! E[test MSE] = (E f̂ − f)² + Var f̂ + σ²
//! ```
//!
//! The fit is linear in y, so E f̂ is the fit to the noiseless curve, and Var f̂ follows from the
//! parameters' covariance. Neither needs a simulation.

use std::f64::consts::TAU;

use fastrand::Rng;

use super::named_values::NamedValues;
use crate::core::data::Observations;
use crate::core::fitting::{BestFit, FitProblem, fit_linear};
use crate::core::formula::Output;
use crate::core::measures::Scores;
use crate::core::models::{Curve, Model};
use crate::core::numeric::{Shared, round_to_exponent};
use crate::state::fit::CurveOverlay;

pub(super) const MAX_SAMPLING_DEGREE: u8 = 9;
/// The averages and the faint curves cover at most this many of the latest samples.
const MAX_RETAINED_SAMPLES: u32 = 50;
const TRAINING_POINT_COUNT: u8 = 12;
const NOISE_SIGMA: f64 = 1.0;

/// The reader's choices. `sample_number` counts from 1, and seeds the noise.
#[derive(Clone, Copy)]
pub(super) struct SamplingState {
    pub degree: u8,
    pub sample_number: u32,
}

fn create_true_curve() -> Curve {
    Curve::new(Model::Sine, vec![3.0, 0.42, 0.0, 5.0])
}

fn list_training_x() -> Vec<f64> {
    (1..=TRAINING_POINT_COUNT).map(f64::from).collect()
}

/// The midpoints between the training points.
fn list_test_x() -> Vec<f64> {
    (1..TRAINING_POINT_COUNT).map(|x| f64::from(x) + 0.5).collect()
}

/// Returns the training set and the test set of sample `number`.
pub(super) fn draw_sample(number: u32) -> [Observations; 2] {
    let mut rng = Rng::with_seed(number.into());
    [list_training_x(), list_test_x()].map(|x| {
        let mut y = create_true_curve().predict_all(&x);
        for y in &mut y {
            // The Box–Muller transform.
            let noise = (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos();
            *y = round_to_exponent(*y + NOISE_SIGMA * noise, -2);
        }
        Observations::from_columns(x, y)
    })
}

fn fit_polynomial(degree: u8, points: Observations) -> Option<BestFit> {
    fit_linear(&FitProblem::new(Model::Polynomial(degree), points)).ok()
}

/// Returns the expected squared bias and variance of the predictions at the test points.
fn compute_bias_and_variance(degree: u8) -> Option<[f64; 2]> {
    let (truth, x, test_x) = (create_true_curve(), list_training_x(), list_test_x());
    let noiseless = Observations::from_columns(x.clone(), truth.predict_all(&x));
    let fit =
        fit_polynomial(degree, noiseless.with_uncertainties(vec![NOISE_SIGMA; x.len()]).ok()?)?;
    let errors =
        Scores::from_predictions(&truth.predict_all(&test_x), &fit.curve.predict_all(&test_x))?;
    let mut variance = 0.0;
    for values in fit.covariance?.factor_columns {
        // A polynomial is linear in its parameters, so this is the effect of one column of L.
        let effects = Curve { values, ..fit.curve.clone() }.evaluate(&[Output::Value], &test_x);
        variance += effects[0].iter().map(|effect| effect * effect).sum::<f64>();
    }
    Some([errors.mse, variance / test_x.len() as f64])
}

/// Sets `expected1.bias`, `expected1.variance` and `expected1.mse`, and so on for each degree.
pub(super) fn add_decomposition_values(values: &mut NamedValues) -> Option<()> {
    let noise = NOISE_SIGMA * NOISE_SIGMA;
    values.set_field("expected", "noise", &format!("{noise:.3}"));
    for degree in 1..=MAX_SAMPLING_DEGREE {
        // Rounded first, so that the displayed terms add up to the displayed sum.
        let [bias, variance] =
            compute_bias_and_variance(degree)?.map(|term| round_to_exponent(term, -3));
        for (field, term) in
            [("bias", bias), ("variance", variance), ("mse", bias + variance + noise)]
        {
            values.set_field(&format!("expected{degree}"), field, &format!("{term:.3}"));
        }
    }
    Some(())
}

impl SamplingState {
    /// Returns the fit to each retained sample and its test MSE, the current sample's last.
    fn fit_samples(self) -> (Vec<Curve>, Vec<f64>) {
        let first = self.sample_number.saturating_sub(MAX_RETAINED_SAMPLES) + 1;
        let fit_sample = |number| {
            let [training, test] = draw_sample(number);
            let curve = fit_polynomial(self.degree, training)?.curve;
            let mse = curve.compute_scores(&test)?.mse;
            Some((curve, mse))
        };
        (first..=self.sample_number).filter_map(fit_sample).unzip()
    }

    /// The fits to the earlier samples, and the true curve.
    pub fn build_overlays(self) -> Vec<Shared<CurveOverlay>> {
        let (mut curves, _) = self.fit_samples();
        curves.pop();
        let truth =
            CurveOverlay { name: Some("True curve".into()), curves: vec![create_true_curve()] };
        vec![CurveOverlay { name: None, curves }.into(), truth.into()]
    }

    pub fn write_values(self, values: &mut NamedValues) {
        let (_, test_mses) = self.fit_samples();
        let count = test_mses.len() as f64;
        values.set("sampling-degree", &self.degree.to_string());
        values.set("sampling-number", &self.sample_number.to_string());
        values.set_number("sampling", "count", count);
        values.set_number("sampling", "test", test_mses.last().copied().unwrap_or(f64::NAN));
        values.set_number("sampling", "mean", test_mses.iter().sum::<f64>() / count);
    }
}
