//! The weighted least-squares objective ‖r(θ)‖², and the QR factorisation of [J r]:
//!
//! ```text
//! rᵢ = √wᵢ (yᵢ − f(xᵢ − origin; θ)),   Jᵢⱼ = √wᵢ ∂f/∂θⱼ
//! ```

use super::problem::FitProblem;
use super::qr::{RFactor, subtract_scaled};
use crate::core::data::{Observations, ResponseScale};
use crate::core::formula::{BLOCK_ROWS, Evaluator, Formula, Output};
use crate::core::numeric::{Interval, LANE_COUNT, f64x4};

#[derive(Clone)]
pub struct Objective {
    /// The formula for y, never for ln y.
    pub formula: Formula,
    pub origin: f64,
    /// Must not be empty.
    pub observations: Observations,
    /// For each parameter, its value if it is fixed.
    pub fixed_values: Vec<Option<f64>>,
    /// Indices of the free parameters, partitioned into linear and nonlinear.
    pub linear: Vec<usize>,
    pub nonlinear: Vec<usize>,
}

impl Objective {
    pub fn new(
        formula: Formula,
        origin: f64,
        observations: Observations,
        fixed_values: Vec<Option<f64>>,
    ) -> Self {
        let mut free: Vec<usize> =
            (0..fixed_values.len()).filter(|&index| fixed_values[index].is_none()).collect();
        let linear = formula.select_linear_parameters(&free);
        free.retain(|parameter| !linear.contains(parameter));
        Self { formula, origin, observations, fixed_values, linear, nonlinear: free }
    }

    /// For a model on the y scale. The origin is the centre of the data, unless a fixed value
    /// depends on the problem's origin.
    pub fn from_problem(problem: &FitProblem) -> Self {
        let model = &problem.model;
        let fixed_values: Vec<_> =
            (0..model.parameter_count()).map(|index| problem.fixed_value(index)).collect();
        let is_origin_fixed = (0..fixed_values.len())
            .any(|index| fixed_values[index].is_some() && model.depends_on_origin(index));
        let origin = match problem.observations.x.extent {
            Some(x) if !is_origin_fixed => model.choose_solver_origin(x),
            _ => problem.effective_origin(),
        };
        Self::new(model.formula(), origin, problem.observations.clone(), fixed_values)
    }

    pub(crate) fn with_observations(&self, observations: Observations) -> Self {
        Self { observations, ..self.clone() }
    }

    /// Indices of the free parameters, the linear ones first.
    pub(crate) fn free_parameters(&self) -> Vec<usize> {
        [&self.linear[..], &self.nonlinear].concat()
    }

    /// Whether a nonlinear parameter occurs in the argument of a trigonometric function of x.
    pub(crate) fn is_periodic(&self) -> bool {
        let mut nonlinear = self.nonlinear.iter();
        nonlinear.any(|&parameter| self.formula.program().find_angle(parameter).is_some())
    }

    /// Returns a parameter vector of the fixed values, with `free_value` for each free parameter.
    pub(crate) fn fill_free_values(&self, free_value: f64) -> Vec<f64> {
        self.fixed_values.iter().map(|fixed| fixed.unwrap_or(free_value)).collect()
    }

    /// The extent of x, measured from the origin.
    pub fn x_range(&self) -> Interval {
        let x = self.observations.x.extent.unwrap_or(Interval::from_point(self.origin));
        Interval::new(x.low - self.origin, x.high - self.origin)
    }

    pub(crate) fn y_range(&self) -> Interval {
        self.observations.y.extent.unwrap_or(Interval::from_point(0.0))
    }
}

/// Computes the R factor of [J r], one block of rows at a time.
pub struct JacobianFactoriser<'a> {
    objective: &'a Objective,
    evaluator: Evaluator<'a>,
    /// One column per derivative, plus one for the residuals.
    column_count: usize,
    block: Vec<f64x4>,
    sqrt_weights: Vec<f64x4>,
}

/// Copies `values` into `column` and pads it with zeros.
fn copy_zero_padded(column: &mut [f64x4], values: &[f64]) {
    let (start, rest) = bytemuck::cast_slice_mut(column).split_at_mut(values.len());
    start.copy_from_slice(values);
    rest.fill(0.0);
}

#[inline(never)]
fn apply_weights(block: &mut [f64x4], weights: &mut [f64x4]) {
    weights.iter_mut().for_each(|weight| *weight = weight.sqrt());
    for column in block.chunks_mut(weights.len()) {
        for (value, root) in column.iter_mut().zip(&*weights) {
            *value *= *root;
        }
    }
}

impl<'a> JacobianFactoriser<'a> {
    pub fn new(objective: &'a Objective, parameters: &[usize]) -> Self {
        let row_count = objective.observations.len();
        let derivatives = parameters.iter().copied().map(Output::ParameterDerivative);
        let outputs: Vec<Output> = derivatives.chain([Output::Value]).collect();
        let vector_count = row_count.min(BLOCK_ROWS).div_ceil(LANE_COUNT);
        Self {
            objective,
            evaluator: objective.formula.evaluator(&outputs, row_count),
            column_count: outputs.len(),
            block: vec![f64x4::ZERO; outputs.len() * vector_count],
            sqrt_weights: vec![f64x4::ZERO; vector_count],
        }
    }

    /// Returns the R factor of [J r] at `values`. `None` if an entry is not finite.
    pub(crate) fn factorise(&mut self, values: &[f64]) -> Option<RFactor> {
        let observations = &self.objective.observations;
        let weights = observations.weights(ResponseScale::Y);
        let mut factor = RFactor::new(self.column_count);
        self.evaluator.set_parameters(values, self.objective.origin);
        for start in (0..observations.len()).step_by(BLOCK_ROWS) {
            let rows = start..observations.len().min(start + BLOCK_ROWS);
            let vector_count = rows.len().div_ceil(LANE_COUNT);
            self.evaluator.run(&[&observations.x.values[rows.clone()]], rows.len());
            let block = &mut self.block[..self.column_count * vector_count];
            let (derivatives, residuals) =
                block.split_at_mut((self.column_count - 1) * vector_count);
            for (output, column) in derivatives.chunks_mut(vector_count).enumerate() {
                copy_zero_padded(column, self.evaluator.output_values(output));
            }
            copy_zero_padded(residuals, &observations.y.values[rows.clone()]);
            subtract_scaled(residuals, 1.0, self.evaluator.output_vectors(self.column_count - 1));
            bytemuck::cast_slice_mut(residuals)[rows.len()..].fill(0.0_f64);
            if let Some(weights) = weights {
                copy_zero_padded(&mut self.sqrt_weights[..vector_count], &weights[rows]);
                apply_weights(block, &mut self.sqrt_weights[..vector_count]);
            }
            factor.append_rows(block);
            if !factor.is_finite() {
                return None;
            }
        }
        Some(factor)
    }
}
