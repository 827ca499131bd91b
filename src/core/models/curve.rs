//! A model with a value for each parameter.

use serde::{Deserialize, Serialize};

use super::linearising_transform::{INTERCEPT, SLOPE};
use super::model::Model;
use crate::core::data::ResponseScale;
use crate::core::formula::Output;
use crate::core::numeric::{Line, compute_exponentials};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub model: Model,
    /// In the order of `Model::parameters`.
    pub values: Vec<f64>,
    /// The model's formula takes x − origin. Zero unless `Model::supports_origin`.
    pub origin: f64,
}

impl Curve {
    /// Creates a curve with `origin` = 0.
    pub fn new(model: Model, values: Vec<f64>) -> Self {
        Self { model, values, origin: 0.0 }
    }

    /// Creates a curve of a linearisable model. A line in ln x is shifted to origin 0.
    pub fn from_line(model: Model, line: Line) -> Self {
        let line = if model.supports_origin() { line } else { line.with_origin(0.0) };
        Self { model, values: vec![line.slope, line.intercept], origin: line.origin }
    }

    /// Must be checked for a curve from a link or file, since the other methods assume it.
    pub fn is_valid(&self) -> bool {
        self.values.len() == self.model.parameter_count()
            && self.values.iter().chain([&self.origin]).all(|value| value.is_finite())
            && (self.origin == 0.0 || self.model.supports_origin())
    }

    /// The line in the transformed coordinates (u, v). `None` unless the model is linearisable.
    pub fn line(&self) -> Option<Line> {
        self.model.linearising_transform().map(|_| Line {
            slope: self.values[SLOPE],
            intercept: self.values[INTERCEPT],
            origin: self.origin,
        })
    }

    pub fn with_value(&self, parameter: usize, value: f64) -> Self {
        let mut curve = self.clone();
        curve.values[parameter] = value;
        curve
    }

    /// One column per output, on the model's response scale. Not finite where undefined.
    pub fn evaluate(&self, outputs: &[Output], x: &[f64]) -> Vec<Vec<f64>> {
        self.model.formula().evaluate(outputs, &self.values, self.origin, x)
    }

    /// The prediction at each x, on the model's response scale (y or ln y).
    pub fn evaluate_responses(&self, x: &[f64]) -> Vec<f64> {
        self.evaluate(&[Output::Value], x).swap_remove(0)
    }

    pub fn evaluate_response(&self, x: f64) -> f64 {
        match self.model.linearising_transform().zip(self.line()) {
            Some((transform, line)) => line.evaluate(transform.u_from_x(x)),
            None => self.evaluate_responses(&[x])[0],
        }
    }

    /// y at each x. Not finite where it is undefined.
    pub fn predict_all(&self, x: &[f64]) -> Vec<f64> {
        match self.model.response_scale() {
            ResponseScale::Y => self.evaluate_responses(x),
            ResponseScale::LnY => compute_exponentials(&self.evaluate_responses(x)),
        }
    }

    /// `None` where y is undefined, or overflows.
    pub fn predict(&self, x: f64) -> Option<f64> {
        Some(self.model.response_scale().to_y(self.evaluate_response(x)) + 0.0)
            .filter(|y| y.is_finite())
    }

    /// The same curve, reparameterised with the given `origin`. `None` if the model does not
    /// support an origin, or a value would overflow or underflow.
    pub fn with_origin(&self, origin: f64) -> Option<Self> {
        if origin == self.origin {
            return Some(self.clone());
        }
        let shift = self.model.definition().shift?;
        let mut shifted = Self { origin, ..self.clone() };
        shift.apply(&mut shifted.values, origin - self.origin);
        // Detect underflow: the inverse shift then gives a non-finite value.
        let mut round_trip = shifted.values.clone();
        shift.apply(&mut round_trip, self.origin - origin);
        round_trip.iter().all(|value| value.is_finite()).then_some(shifted)
    }

    /// Maps the parameter perturbation `delta` to the parameterisation at `origin`, to first order.
    pub(crate) fn shift_perturbation(&self, origin: f64, delta: &[f64]) -> Vec<f64> {
        let mut delta = delta.to_vec();
        if let Some(shift) = self.model.definition().shift {
            shift.apply_to_perturbation(&self.values, &mut delta, origin - self.origin);
        }
        delta
    }
}
