//! A fit result, with its covariance in factored form and first-order (delta method) errors:
//!
//! ```text
//! Cov(θ̂) = LLᵀ,   L = σR⁻¹,   SE(g(θ̂)) = ‖Lᵀ∇g‖
//! ```

use serde::{Deserialize, Serialize};

use crate::core::data::{Observations, ResponseScale};
use crate::core::measures::Scores;
use crate::core::models::{Curve, ParameterSource};
use crate::core::numeric::{Distribution, Moments, compute_norm};

/// Whether a parameter was estimated, fixed or not identifiable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ParameterStatus {
    Fitted,
    Fixed,
    /// Not identifiable: other values fit the data equally well.
    Undetermined,
}

/// The parameter covariance LLᵀ, stored as the columns of L. Every variance is then a sum of
/// squares, which avoids cancellation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Covariance {
    pub factor_columns: Vec<Vec<f64>>,
}

impl Covariance {
    /// The standard error ‖Lᵀ∇g‖ of a function g of the parameters with the given `gradient`.
    pub(crate) fn propagate_error(&self, gradient: &[f64]) -> f64 {
        let effect = |column: &Vec<f64>| {
            let nonzero = column.iter().zip(gradient).filter(|(entry, _)| **entry != 0.0);
            nonzero.map(|(entry, derivative)| entry * derivative).sum()
        };
        compute_norm(&self.factor_columns.iter().map(effect).collect::<Vec<f64>>())
    }

    fn standard_error(&self, parameter: usize) -> f64 {
        let row = self.factor_columns.iter().map(|column| column[parameter]);
        compute_norm(&row.collect::<Vec<_>>())
    }

    /// An entry of the covariance matrix.
    pub fn covariance(&self, row: usize, column_index: usize) -> f64 {
        self.factor_columns.iter().map(|column| column[row] * column[column_index]).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BestFit {
    /// Unrounded. Uses the problem's origin, unless that would overflow or worsen the fit.
    pub curve: Curve,
    /// The scale on which the MSE, or χ² for weighted data, was minimised.
    pub response_scale: ResponseScale,
    /// Scores on `response_scale`.
    pub scores: Scores,
    /// The status of each parameter.
    pub statuses: Vec<ParameterStatus>,
    /// The number of points minus the rank of the Jacobian.
    pub degrees_of_freedom: usize,
    /// If false, `curve` is the best candidate found and has no standard errors.
    pub has_converged: bool,
    /// From the stated uncertainties if present, otherwise from the residual variance. `None` if
    /// the fit has not converged, or has no degrees of freedom to estimate that variance.
    pub covariance: Option<Covariance>,
    /// In a fit with shared parameters, the scores of all groups. `degrees_of_freedom` then counts
    /// all groups too, and `covariance` has this group's rows of the joint factor.
    pub pooled_scores: Option<Scores>,
}

/// The standard deviation σ of a weighted residual: 1 with uncertainties, else √(Σr² / (n − p)).
pub(super) fn estimate_sigma(scores: Scores, degrees_of_freedom: usize) -> Option<f64> {
    match (scores.chi_squared, degrees_of_freedom) {
        (Some(_), _) => Some(1.0),
        (None, 0) => None,
        (None, degrees) => Some((scores.sum_of_squares / degrees as f64).sqrt()),
    }
}

impl BestFit {
    /// The moments of x and of the scored response, with ln x where the model is linear in that.
    /// `observations` caches them. `None` if there are no points.
    pub fn compute_moments(&self, observations: &Observations) -> Option<Moments> {
        let transform = self.curve.model.linearising_transform();
        let is_log_x = transform.is_some_and(|transform| transform.is_log_x);
        observations.compute_moments(is_log_x, self.response_scale)
    }

    /// The sampling distribution of (estimate − true value) / standard error.
    pub(crate) fn distribution(&self) -> Distribution {
        match self.is_weighted() {
            true => Distribution::Normal,
            false => Distribution::StudentsT(self.degrees_of_freedom),
        }
    }

    /// The scores that `degrees_of_freedom` refers to, from which the variance is estimated.
    pub fn variance_scores(&self) -> Scores {
        self.pooled_scores.unwrap_or(self.scores)
    }

    /// The result of `Curve::compute_scores`. `None` if the fit was scored on another scale.
    pub fn get_curve_scores(&self) -> Option<Scores> {
        (self.response_scale == self.curve.model.response_scale()).then_some(self.scores)
    }

    pub fn is_weighted(&self) -> bool {
        self.scores.chi_squared.is_some()
    }

    /// `MSE`, `MSE of ln y`, `χ²` or `χ² of ln y`.
    pub fn objective_name(&self) -> String {
        let measure = if self.is_weighted() { "χ²" } else { "MSE" };
        match (self.response_scale, self.curve.model.response_scale()) {
            (ResponseScale::Y, ResponseScale::Y) => measure.into(),
            (scale, _) => format!("{measure} of {}", scale.name()),
        }
    }

    /// Converts a formula `value` to `response_scale`. Returns the result and the conversion's
    /// derivative. It is the identity unless a model of ln y was fitted on the y scale.
    pub(crate) fn to_response_scale(&self, value: f64) -> (f64, f64) {
        match self.response_scale == self.curve.model.response_scale() {
            true => (value, 1.0),
            false => (value.exp(), value.exp()),
        }
    }

    /// The least certain status among the parameters on which `source` depends.
    pub fn find_status(&self, source: ParameterSource) -> ParameterStatus {
        let statuses = source.indices().map(|index| self.statuses[index]);
        let mut by_priority = [ParameterStatus::Undetermined, ParameterStatus::Fitted].into_iter();
        by_priority.find(|status| statuses.contains(status)).unwrap_or(ParameterStatus::Fixed)
    }

    /// The names of the parameters that the data can't determine.
    pub fn list_undetermined_names(&self) -> Vec<String> {
        let named = self.curve.model.parameters().into_iter().zip(&self.statuses);
        let undetermined = named.filter(|(_, status)| **status == ParameterStatus::Undetermined);
        undetermined.map(|(name, _)| name).collect()
    }

    /// `None` if `parameter` is fixed or undetermined, or there is no covariance.
    pub fn standard_error(&self, parameter: usize) -> Option<f64> {
        let covariance = self.covariance.as_ref();
        let error = covariance.map(|covariance| covariance.standard_error(parameter));
        error.filter(|error| {
            self.statuses[parameter] == ParameterStatus::Fitted && error.is_finite()
        })
    }

    /// Rounds the curve to the fewest digits that preserve its scores. Fixed values stay exact.
    pub fn round_for_display(
        &self,
        observations: &Observations,
        test_set: Option<&Observations>,
    ) -> Curve {
        let is_fixed: Vec<bool> =
            self.statuses.iter().map(|status| *status == ParameterStatus::Fixed).collect();
        self.curve.round_for_display(observations, self.get_curve_scores(), test_set, &is_fixed)
    }

    /// Shifts the curve and its covariance to `origin`. `None` if `Curve::with_origin` fails.
    pub fn with_origin(&self, origin: f64) -> Option<Self> {
        let mut shifted = Self { curve: self.curve.with_origin(origin)?, ..self.clone() };
        if origin == self.curve.origin {
            return Some(shifted);
        }
        for delta in
            shifted.covariance.iter_mut().flat_map(|covariance| &mut covariance.factor_columns)
        {
            *delta = self.curve.shift_perturbation(origin, delta);
        }
        // A shifted parameter takes the least certain status of the parameters it depends on.
        for (source, &status) in self.statuses.iter().enumerate() {
            let mut delta = vec![0.0; self.statuses.len()];
            delta[source] = 1.0;
            let effects = self.curve.shift_perturbation(origin, &delta);
            for (shifted_status, effect) in shifted.statuses.iter_mut().zip(effects) {
                if effect != 0.0
                    && (status == ParameterStatus::Undetermined
                        || *shifted_status == ParameterStatus::Fixed)
                {
                    *shifted_status = status;
                }
            }
        }
        Some(shifted)
    }
}
