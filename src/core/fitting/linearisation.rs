//! The Gauss–Newton model of the objective at θ, for weighted residuals r and Jacobian J = Q₁R:
//!
//! ```text
//! r(θ + δ) ≈ r − Jδ,   δ = R⁻¹Q₁ᵀr,   converged when ‖Q₁ᵀr‖ ≤ tolerance · ‖r‖
//! ```
//!
//! The test is a form of the relative offset criterion of Bates and Watts (1981), Technometrics 23.

use super::objective::{JacobianFactoriser, Objective};
use super::qr::RFactor;
use super::result::ParameterStatus;
use crate::core::data::ResponseScale;
use crate::core::numeric::{compute_norm, sum_terms};

/// A nonlinear parameter is undetermined if its magnitude × ‖∂f/∂θ‖ is below this fraction of ‖r‖.
const MIN_RELATIVE_EFFECT: f64 = 1e-9;
/// Convergence threshold on ‖Q₁ᵀr‖ / ‖r‖.
const CONVERGENCE_TOLERANCE: f64 = 1e-6;
/// Caps the linear terms' norm, as a multiple of ‖y‖, in the rounding error estimate. Otherwise
/// diverging terms that cancel would inflate the estimate and pass the convergence test.
const MAX_LINEAR_TERM_RATIO: f64 = 1e4;
/// A column is collinear with a dependent column if it contributes over this fraction of its norm.
const COLLINEARITY_THRESHOLD: f64 = 1e-6;

#[derive(Clone)]
pub struct Linearisation {
    pub values: Vec<f64>,
    /// ‖r‖: the square root of the weighted sum of squared errors.
    pub residual_norm: f64,
    /// Estimated rounding error of `residual_norm`.
    pub rounding_error: f64,
    /// The free parameters whose Jacobian columns are non-negligible and linearly independent.
    independent: Vec<usize>,
    /// The R factor of the `independent` columns, followed by the residual column.
    factor: RFactor,
    /// The remaining free parameters, and those that are collinear with them.
    undetermined: Vec<usize>,
}

/// Computes the `Linearisation` at given parameter values, in one pass over the points.
pub struct LinearisationBuilder<'a> {
    pub objective: &'a Objective,
    factoriser: JacobianFactoriser<'a>,
    layout: JacobianLayout,
}

/// The objective, of one group or of several, that a Gauss–Newton iteration evaluates.
pub trait Lineariser {
    /// `None` when an error or a derivative is not finite.
    fn linearise(&mut self, values: &[f64]) -> Option<Linearisation>;

    fn point_count(&self) -> usize;
}

/// Describes the columns of a Jacobian, for the rank and convergence tests.
#[derive(Default)]
pub struct JacobianLayout {
    /// Each column's index in the parameter vector. The linear parameters come first.
    pub free: Vec<usize>,
    pub linear_count: usize,
    /// For each column, the magnitude implied by its parameter's dimension, or 0 if unknown.
    pub typical_magnitudes: Vec<f64>,
    /// The weighted Euclidean norm of y.
    pub y_norm: f64,
}

/// Returns the weighted Euclidean norm of y.
pub(crate) fn compute_y_norm(objective: &Objective) -> f64 {
    let y = &objective.observations.y.values;
    let [squares] = match objective.observations.weights(ResponseScale::Y) {
        Some(weights) => sum_terms(y, weights, |y, weight| [weight * y * y]),
        None => sum_terms(y, y, |y, _| [y * y]),
    };
    squares.sqrt()
}

impl<'a> LinearisationBuilder<'a> {
    pub fn new(objective: &'a Objective) -> Self {
        let free = objective.free_parameters();
        let mut layout = JacobianLayout { y_norm: compute_y_norm(objective), ..Default::default() };
        free.iter().for_each(|&parameter| layout.push(objective, parameter, parameter));
        Self { objective, factoriser: JacobianFactoriser::new(objective, &free), layout }
    }

    /// `None` when an error or a derivative is not finite.
    pub fn linearise(&mut self, values: &[f64]) -> Option<Linearisation> {
        Some(self.layout.linearise(&self.factoriser.factorise(values)?, values))
    }
}

impl Lineariser for LinearisationBuilder<'_> {
    fn linearise(&mut self, values: &[f64]) -> Option<Linearisation> {
        LinearisationBuilder::linearise(self, values)
    }

    fn point_count(&self) -> usize {
        self.objective.observations.len()
    }
}

impl JacobianLayout {
    /// Appends a column for `parameter` of `objective`, which is at `index` in the parameter vector.
    pub fn push(&mut self, objective: &Objective, parameter: usize, index: usize) {
        let (x, y) = (objective.x_range().width(), objective.y_range().max_magnitude());
        let dimension = objective.formula.dimensions()[parameter];
        let typical = dimension.map(|dimension| x.powf(dimension.x) * y.powf(dimension.y));
        self.typical_magnitudes.push(typical.filter(|typical| typical.is_finite()).unwrap_or(0.0));
        self.linear_count += usize::from(objective.linear.contains(&parameter));
        self.free.push(index);
    }

    /// `full_factor` is the R factor of [J r] at `values`.
    pub fn linearise(&self, full_factor: &RFactor, values: &[f64]) -> Linearisation {
        let free = &self.free;
        let residual_norm = compute_norm(full_factor.last_column());
        let effect =
            |column: usize, magnitude: f64| magnitude * compute_norm(full_factor.column(column));
        let mut terms = (0..free.len()).map(|column| effect(column, values[free[column]].abs()));
        let linear: f64 = terms.by_ref().take(self.linear_count).sum();
        let magnitude = linear.min(MAX_LINEAR_TERM_RATIO * self.y_norm) + terms.sum::<f64>();
        let rounding_error = 4.0 * f64::EPSILON * (self.y_norm + magnitude);

        let min_effect = MIN_RELATIVE_EFFECT * residual_norm + 64.0 * f64::EPSILON * self.y_norm;
        let has_effect = |&column: &usize| {
            let magnitude = values[free[column]].abs().max(self.typical_magnitudes[column]);
            column < self.linear_count || magnitude == 0.0 || effect(column, magnitude) > min_effect
        };
        let candidates: Vec<usize> = (0..free.len()).filter(has_effect).collect();
        let (independent, factor) =
            full_factor.select_independent_columns(candidates.clone(), &[free.len()]);

        let mut undetermined = Vec::new();
        for column in (0..free.len()).filter(|column| !independent.contains(column)) {
            undetermined.push(free[column]);
            if candidates.contains(&column) {
                let augmented = full_factor.select_columns(&[&independent[..], &[column]].concat());
                let coefficients =
                    augmented.back_substitute(&augmented.last_column()[..independent.len()]);
                let collinear =
                    independent.iter().zip(coefficients).filter(|&(&other, coefficient)| {
                        effect(other, coefficient.abs()) > effect(column, COLLINEARITY_THRESHOLD)
                    });
                undetermined.extend(collinear.map(|(&other, _)| free[other]));
            }
        }
        Linearisation {
            values: values.to_vec(),
            residual_norm,
            rounding_error,
            independent: independent.into_iter().map(|column| free[column]).collect(),
            factor,
            undetermined,
        }
    }
}

impl Linearisation {
    /// The rank of the Jacobian.
    pub(crate) fn rank(&self) -> usize {
        self.independent.len()
    }

    /// Q₁ᵀr: the residual's component in the column space of the Jacobian.
    fn projected_residual(&self) -> &[f64] {
        &self.factor.last_column()[..self.independent.len()]
    }

    /// ‖Q₁ᵀr‖, which is zero at a minimum.
    pub(crate) fn projected_residual_norm(&self) -> f64 {
        compute_norm(self.projected_residual())
    }

    pub fn has_converged(&self) -> bool {
        self.projected_residual_norm()
            <= CONVERGENCE_TOLERANCE * self.residual_norm + self.rounding_error
    }

    /// Solves Rδ = `rhs`. Returns δ for all parameters, with zeros outside `independent`.
    fn solve_parameter_change(&self, rhs: &[f64]) -> Vec<f64> {
        let mut change = vec![0.0; self.values.len()];
        for (&parameter, coefficient) in
            self.independent.iter().zip(self.factor.back_substitute(rhs))
        {
            change[parameter] = coefficient;
        }
        change
    }

    /// The Gauss–Newton step, which is exact for a formula that is linear in its free parameters.
    pub(crate) fn compute_step(&self) -> Vec<f64> {
        self.solve_parameter_change(self.projected_residual())
    }

    pub(crate) fn apply_step(&self, step: &[f64], step_length: f64) -> Vec<f64> {
        self.values.iter().zip(step).map(|(value, step)| value + step_length * step).collect()
    }

    /// Returns δᵀJᵀr / `scale`² for δ = `step`: half the rate of decrease of ‖r‖² along it.
    pub(crate) fn compute_descent_rate(&self, step: &[f64], scale: f64) -> f64 {
        let mut rate = 0.0;
        for (column, &parameter) in self.independent.iter().enumerate() {
            for (entry, residual) in
                self.factor.column(column).iter().zip(self.projected_residual())
            {
                rate += step[parameter] * entry / scale * (residual / scale);
            }
        }
        rate
    }

    /// The columns of R⁻¹, which satisfy ‖Jδ‖ = 1, expanded to all parameters.
    pub(crate) fn compute_inverse_r_columns(&self) -> Vec<Vec<f64>> {
        let solve_column = |index: usize| {
            let mut rhs = vec![0.0; self.independent.len()];
            rhs[index] = 1.0;
            self.solve_parameter_change(&rhs)
        };
        (0..self.independent.len()).map(solve_column).collect()
    }

    pub(crate) fn classify_parameters(&self) -> Vec<ParameterStatus> {
        let classify = |parameter| match () {
            _ if self.undetermined.contains(&parameter) => ParameterStatus::Undetermined,
            _ if self.independent.contains(&parameter) => ParameterStatus::Fitted,
            _ => ParameterStatus::Fixed,
        };
        (0..self.values.len()).map(classify).collect()
    }

    /// Whether the residual norm is below that of `other` by more than the rounding error.
    pub(crate) fn is_better_than(&self, other: &Self) -> bool {
        // The relative term covers the rounding error accumulated over many row blocks.
        let margin = self.rounding_error.max(other.rounding_error) + 1e-13 * other.residual_norm;
        self.residual_norm < other.residual_norm - margin
    }
}
