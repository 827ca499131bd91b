//! The specification of a constrained least-squares problem, and the selection of its solver:
//!
//! ```text
//! minimise Σ wᵢ (vᵢ − f(xᵢ − origin; θ))² over the free θⱼ,   v = y or ln y
//! ```

use serde::{Deserialize, Serialize};

use crate::core::data::{Observations, ResponseScale};
use crate::core::models::{Curve, Model};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FitProblem {
    pub model: Model,
    pub observations: Observations,
    /// The x origin to which `fixed_values` and the result refer.
    pub origin: f64,
    /// For each parameter, its value if it is fixed. Parameters beyond the length are free.
    pub fixed_values: Vec<Option<f64>>,
    /// Extra initial curves. The result is no worse than any of them with `fixed_values` applied.
    pub starts: Vec<Curve>,
    /// Minimise the errors of y, even if the model's response scale is ln y.
    pub minimises_y_errors: bool,
}

/// The solver for a problem. Each has its own entry point, so a binary links only those it uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Solved by `fit_closed_form`.
    ClosedForm,
    /// Solved by `fit_linear`.
    Linear,
    /// Solved by `fit_nonlinear`.
    Search,
}

/// The reason that a fit failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.message())]
pub enum FitError {
    NoPoints,
    /// `Model::find_invalid_points` returns their indices.
    PointsOutsideDomain,
    OnePoint,
    EqualX,
    /// A group has fewer points than parameters of its own.
    TooFewPoints,
    /// No values were found for which every point has a finite error.
    Undefined,
    /// The entry point does not match `FitProblem::select_method`.
    WrongMethod,
}

impl FitError {
    pub fn message(self) -> &'static str {
        match self {
            Self::NoPoints => "There are no points to fit.",
            Self::PointsOutsideDomain => "This model can’t take all of the points.",
            Self::OnePoint => "One point has no best line: every line through it is perfect.",
            Self::EqualX => {
                "All x are equal, so there is no best line: every slope can do equally well."
            }
            Self::TooFewPoints => {
                "It has too few points to fit: each parameter needs at least one."
            }
            Self::Undefined => {
                "The curve is undefined or too large at some of the points, for all the values that were tried."
            }
            Self::WrongMethod => "This model needs a search for its best fit.",
        }
    }
}

impl FitProblem {
    /// Creates a problem with no fixed parameters and the model's default origin for the data.
    pub fn new(model: Model, observations: Observations) -> Self {
        Self {
            origin: model.choose_display_origin(observations.x.extent),
            fixed_values: Vec::new(),
            starts: Vec::new(),
            minimises_y_errors: false,
            model,
            observations,
        }
    }

    pub fn with_fixed_value(mut self, parameter: usize, value: f64) -> Self {
        self.fixed_values.resize(self.fixed_values.len().max(parameter + 1), None);
        self.fixed_values[parameter] = Some(value);
        self
    }

    /// Returns the problem with `curve` as a further initial curve.
    pub fn with_start(&self, curve: &Curve) -> Self {
        let mut problem = self.clone();
        problem.starts.push(curve.clone());
        problem
    }

    pub fn fixed_value(&self, parameter: usize) -> Option<f64> {
        *self.fixed_values.get(parameter)?
    }

    /// Indices of the parameters that are not fixed.
    pub(crate) fn free_parameters(&self) -> Vec<usize> {
        let indices = 0..self.model.parameter_count();
        indices.filter(|&parameter| self.fixed_value(parameter).is_none()).collect()
    }

    /// The scale, y or ln y, on which errors are minimised.
    pub fn response_scale(&self) -> ResponseScale {
        if self.minimises_y_errors { ResponseScale::Y } else { self.model.response_scale() }
    }

    pub fn select_method(&self) -> Method {
        let free = self.free_parameters();
        if self.response_scale() != self.model.response_scale() {
            Method::Search
        } else if self.model.linearising_transform().is_some() {
            Method::ClosedForm
        } else if self.model.formula().select_linear_parameters(&free) == free {
            Method::Linear
        } else {
            Method::Search
        }
    }

    /// `origin` if the model supports one, otherwise 0.
    pub(super) fn effective_origin(&self) -> f64 {
        if self.model.supports_origin() { self.origin } else { 0.0 }
    }

    /// Shifts `curve` to the problem's origin and sets the fixed values. `None` if incompatible.
    pub fn apply_constraints(&self, curve: &Curve) -> Option<Curve> {
        let is_usable = curve.model == self.model && curve.is_valid();
        let mut curve = is_usable.then(|| curve.with_origin(self.effective_origin()))??;
        for (parameter, value) in curve.values.iter_mut().enumerate() {
            *value = self.fixed_value(parameter).unwrap_or(*value);
        }
        Some(curve)
    }

    pub(super) fn validate_points(&self) -> Result<(), FitError> {
        if self.observations.is_empty() {
            Err(FitError::NoPoints)
        } else if self.model.find_invalid_points(&self.observations).is_empty() {
            Ok(())
        } else {
            Err(FitError::PointsOutsideDomain)
        }
    }
}
