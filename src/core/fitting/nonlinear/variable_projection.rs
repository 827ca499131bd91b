//! Variable projection for separable least squares. For f = φ₀(α) + Φ(α)β, with weighted rows,
//! the linear parameters β are solved exactly for each value of the nonlinear parameters α:
//!
//! ```text
//! β(α) = Φ⁺(y − φ₀),   minimise ‖(I − ΦΦ⁺)(y − φ₀)‖ over α
//! ```
//!
//! In c + a·e^(−kx), only k is searched. See Golub and Pereyra (1973), SIAM J. Numer. Anal. 10.
//! The Jacobian is the approximation (I − ΦΦ⁺) ∂f/∂α of Kaufman (1975), BIT 15.

use crate::core::fitting::linearisation::compute_y_norm;
use crate::core::fitting::objective::{JacobianFactoriser, Objective};
use crate::core::fitting::qr::RFactor;
use crate::core::numeric::{compute_norm, sort_by_f64_key};

/// Linear terms can cancel catastrophically, as c and a do when c + a·e^(−kx) is fitted to a
/// line. Their total norm in excess of this multiple of ‖y‖, times `CANCELLATION_PENALTY`, is an
/// extra residual. This bounds the parameters while the curve can still be evaluated and printed.
const CANCELLATION_THRESHOLD: f64 = 10.0;
const CANCELLATION_PENALTY: f64 = 1e3 * f64::EPSILON;
/// The fixed cost of an evaluation, as a number of points.
const EVALUATION_OVERHEAD: usize = 50;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub values: Vec<f64>,
    /// ‖r‖, including the cancellation penalty.
    pub residual_norm: f64,
}

/// Sorts `candidates` by ascending residual norm.
pub(crate) fn sort_by_residual_norm(candidates: &mut Vec<Candidate>) {
    sort_by_f64_key(candidates, |candidate| candidate.residual_norm);
}

pub struct VariableProjection<'a> {
    pub objective: &'a Objective,
    /// The cost of the evaluations so far, in evaluations of the formula at one point.
    pub cost: usize,
    linear_factoriser: JacobianFactoriser<'a>,
    free_factoriser: JacobianFactoriser<'a>,
    y_norm: f64,
}

impl<'a> VariableProjection<'a> {
    pub fn new(objective: &'a Objective) -> Self {
        Self {
            objective,
            cost: 0,
            linear_factoriser: JacobianFactoriser::new(objective, &objective.linear),
            free_factoriser: JacobianFactoriser::new(objective, &objective.free_parameters()),
            y_norm: compute_y_norm(objective),
        }
    }

    /// Whether the residual norm of `candidate` is at most (1 + `tolerance`) times that of `other`.
    pub(crate) fn is_within_tolerance(
        &self,
        candidate: &Candidate,
        tolerance: f64,
        other: &Candidate,
    ) -> bool {
        let rounding = 1e-12 * self.y_norm;
        candidate.residual_norm <= (1.0 + tolerance) * other.residual_norm + rounding
    }

    /// The leading columns of `factor` must be those of the linear parameters.
    fn compute_cancellation_penalty(&self, factor: &RFactor, values: &[f64]) -> f64 {
        let linear = self.objective.linear.iter().enumerate();
        let terms = linear.map(|(column, &parameter)| {
            values[parameter].abs() * compute_norm(factor.column(column))
        });
        CANCELLATION_PENALTY * (terms.sum::<f64>() - CANCELLATION_THRESHOLD * self.y_norm).max(0.0)
    }

    /// Solves the linear parameters for the nonlinear ones in `values`. `None` if not finite.
    pub(crate) fn evaluate_candidate(&mut self, mut values: Vec<f64>) -> Option<Candidate> {
        self.cost += self.objective.observations.len() + EVALUATION_OVERHEAD;
        let linear = &self.objective.linear;
        linear.iter().for_each(|&parameter| values[parameter] = 0.0);
        let full_factor = self.linear_factoriser.factorise(&values)?;
        let (independent, factor) =
            full_factor.select_independent_columns((0..linear.len()).collect(), &[linear.len()]);
        let (projected, residual) = factor.last_column().split_at(independent.len());
        for (column, coefficient) in independent.into_iter().zip(factor.back_substitute(projected))
        {
            values[linear[column]] = coefficient;
        }
        let residual_norm =
            compute_norm(&[residual[0], self.compute_cancellation_penalty(&full_factor, &values)]);
        values.iter().all(|value| value.is_finite()).then_some(Candidate { values, residual_norm })
    }

    /// Evaluates `starts`. Returns up to `max_count` finite ones, by ascending residual norm.
    pub(crate) fn select_best_starts(
        &mut self,
        starts: Vec<Vec<f64>>,
        max_count: usize,
    ) -> Vec<Candidate> {
        let mut candidates =
            starts.into_iter().filter_map(|values| self.evaluate_candidate(values)).collect();
        sort_by_residual_norm(&mut candidates);
        candidates.truncate(max_count);
        candidates
    }

    /// Returns the R-factor columns of the nonlinear parameters' Jacobian and of the residual,
    /// with the linear parameters' columns projected out.
    pub(crate) fn project_jacobian_and_residual(
        &mut self,
        candidate: &Candidate,
    ) -> Option<Vec<Vec<f64>>> {
        self.cost += 2 * (self.objective.observations.len() + EVALUATION_OVERHEAD);
        let full_factor = self.free_factoriser.factorise(&candidate.values)?;
        let linear = self.objective.linear.len();
        let others: Vec<usize> = (linear..full_factor.column_count()).collect();
        let (independent, factor) =
            full_factor.select_independent_columns((0..linear).collect(), &others);
        let trailing_rows = |index: usize| factor.column(index)[independent.len()..].to_vec();
        let mut columns: Vec<Vec<f64>> =
            (independent.len()..factor.column_count()).map(trailing_rows).collect();
        let residual = columns.last_mut()?.last_mut()?;
        *residual = compute_norm(&[
            *residual,
            self.compute_cancellation_penalty(&full_factor, &candidate.values),
        ]);
        Some(columns)
    }
}
