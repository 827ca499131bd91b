//! The textbook forms of the models, whose parameters are functions of a curve's values θ.

use super::linearising_transform::{INTERCEPT, SLOPE};
use crate::core::formula::Formula;
use ParameterSource::{Exponential, ExponentialOfProduct, Value};

/// The magnitudes that a pocket calculator accepts.
pub(super) const CALCULATOR_RANGE: std::ops::Range<f64> = 1e-99..1e100;

/// A form's parameter as a function of θ. Each payload is an index into `Curve::values`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParameterSource {
    /// θᵢ.
    Value(usize),
    /// e^θᵢ.
    Exponential(usize),
    /// e^(θᵢθⱼ).
    ExponentialOfProduct(usize, usize),
}

#[derive(Clone, Copy)]
pub(super) struct FormDefinition {
    pub formula: &'static str,
    /// `(name, label, source)`, in order of first appearance in `formula`. Any further entries are
    /// model parameters that `formula` contains only in transformed form.
    pub parameters: &'static [(&'static str, &'static str, ParameterSource)],
}

pub(super) const LINE_FORM: FormDefinition = FormDefinition {
    formula: Formula::LINE_SOURCE,
    parameters: &[("slope", "Slope", Value(SLOPE)), ("intercept", "Intercept", Value(INTERCEPT))],
};
pub(super) const EXPONENTIAL_FORM: FormDefinition = FormDefinition {
    formula: "a e^(b x)",
    parameters: &[
        ("factor", "Factor a", Exponential(INTERCEPT)),
        ("slope", "Rate b", Value(SLOPE)),
        ("intercept", "ln a", Value(INTERCEPT)),
    ],
};
pub(super) const EXPONENTIAL_BASE_FORM: FormDefinition = FormDefinition {
    formula: "a b^x",
    parameters: &[
        ("factor", "Factor a", Exponential(INTERCEPT)),
        ("base", "Base b", Exponential(SLOPE)),
    ],
};
pub(super) const POWER_FORM: FormDefinition = FormDefinition {
    formula: "a x^b",
    parameters: &[
        ("factor", "Factor a", Exponential(INTERCEPT)),
        ("slope", "Exponent b", Value(SLOPE)),
        ("intercept", "ln a", Value(INTERCEPT)),
    ],
};
pub(super) const EXPONENTIAL_OVERFLOW_FORM: FormDefinition = FormDefinition {
    formula: "e^(a + b x)",
    parameters: &[("intercept", "Constant a", Value(INTERCEPT)), ("slope", "Rate b", Value(SLOPE))],
};
pub(super) const POWER_OVERFLOW_FORM: FormDefinition = FormDefinition {
    formula: "e^(a + b ln x)",
    parameters: &[
        ("intercept", "Constant a", Value(INTERCEPT)),
        ("slope", "Exponent b", Value(SLOPE)),
    ],
};
pub(super) const LOGARITHMIC_FORM: FormDefinition = FormDefinition {
    formula: "a + b ln x",
    parameters: &[
        ("intercept", "Constant a", Value(INTERCEPT)),
        ("slope", "Coefficient b", Value(SLOPE)),
    ],
};
/// For θ = (L, k, x0).
pub(super) const LOGISTIC_FACTOR_FORM: FormDefinition = FormDefinition {
    formula: "c / (1 + a e^(-b x))",
    parameters: &[
        ("c", "c", Value(0)),
        ("a", "a", ExponentialOfProduct(1, 2)),
        ("b", "b", Value(1)),
    ],
};

impl ParameterSource {
    pub fn evaluate(self, values: &[f64]) -> f64 {
        match self {
            Value(index) => values[index],
            Exponential(index) => values[index].exp(),
            ExponentialOfProduct(first, second) => (values[first] * values[second]).exp(),
        }
    }

    /// The index into θ, and the new value there, for which `evaluate` returns `target`.
    pub(crate) fn invert(self, values: &[f64], target: f64) -> (usize, f64) {
        match self {
            Value(index) => (index, target),
            Exponential(index) => (index, target.ln()),
            ExponentialOfProduct(first, second) => (second, target.ln() / values[first]),
        }
    }

    /// The indices into θ on which the parameter depends. They may repeat.
    pub fn indices(self) -> [usize; 2] {
        match self {
            Value(index) | Exponential(index) => [index; 2],
            ExponentialOfProduct(first, second) => [first, second],
        }
    }

    pub fn is_exponential(self) -> bool {
        match self {
            Value(_) => false,
            Exponential(_) | ExponentialOfProduct(..) => true,
        }
    }

    /// False if the parameter overflows or underflows.
    pub(super) fn is_representable(self, values: &[f64]) -> bool {
        !self.is_exponential() || self.evaluate(values).is_normal()
    }
}
