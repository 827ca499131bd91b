//! One group's terms of the normal equations of a resample, in the coordinates z of `solver`:
//!
//! ```text
//! Σ countᵢ aᵢaᵢᵀ,   aᵢ = √wᵢ [Jᵢ L, vᵢ − f(xᵢ; θ̂ + Lz)]
//! ```

use super::normal_equations::NormalEquations;
use super::resampling::draw_row_counts;
use crate::core::data::Observations;
use crate::core::fitting::BestFit;
use crate::core::fitting::qr::subtract_scaled;
use crate::core::formula::{BLOCK_ROWS, Evaluator, Formula, Output};
use crate::core::numeric::{LANE_COUNT, f64x4};

const BLOCK_VECTORS: usize = BLOCK_ROWS / LANE_COUNT;

pub struct GroupTerms<'a> {
    fit: &'a BestFit,
    x: &'a [f64],
    /// These three are zero-padded. `sqrt_weights` is empty for unweighted data.
    responses: Vec<f64x4>,
    sqrt_weights: Vec<f64x4>,
    counts: Vec<f64x4>,
    /// The columns of L that move this group's parameters, each with its index.
    directions: Vec<(usize, &'a [f64])>,
    /// Outputs the derivative by each parameter, then the value.
    evaluator: Evaluator<'a>,
    /// The column-major rows aᵢ of one block, and those of every block at z = 0.
    block: Vec<f64x4>,
    initial_blocks: Vec<f64x4>,
    /// θ, as last set by `set_coordinates`.
    values: Vec<f64>,
}

fn pack_vectors(values: &[f64]) -> Vec<f64x4> {
    let mut vectors = vec![f64x4::ZERO; values.len().div_ceil(LANE_COUNT)];
    bytemuck::cast_slice_mut(&mut vectors)[..values.len()].copy_from_slice(values);
    vectors
}

// A separate function, because browsers tier up wasm only between calls.
#[inline(never)]
fn sum_products(counts: &[f64x4], left: &[f64x4], right: &[f64x4]) -> f64 {
    let mut sum = f64x4::ZERO;
    for index in 0..counts.len().min(left.len()).min(right.len()) {
        sum += counts[index] * left[index] * right[index];
    }
    sum.reduce_add()
}

impl<'a> GroupTerms<'a> {
    /// `formula` is that of the model of `fit`. Every row initially has a count of 1.
    pub fn new(formula: &'a Formula, fit: &'a BestFit, observations: &'a Observations) -> Self {
        let columns = fit.covariance.iter().flat_map(|covariance| &covariance.factor_columns);
        let directions = (columns.map(Vec::as_slice).enumerate())
            .filter(|(_, column)| column.iter().any(|&entry| entry != 0.0));
        let derivatives = (0..fit.curve.values.len()).map(Output::ParameterDerivative);
        let outputs: Vec<Output> = derivatives.chain([Output::Value]).collect();
        let weights = pack_vectors(observations.weights(fit.response_scale).unwrap_or_default());
        let mut terms = Self {
            fit,
            x: &observations.x.values,
            responses: pack_vectors(observations.responses(fit.response_scale)),
            sqrt_weights: weights.into_iter().map(f64x4::sqrt).collect(),
            counts: pack_vectors(&vec![1.0; observations.len()]),
            directions: directions.collect(),
            evaluator: formula.evaluator(&outputs, observations.len()),
            block: Vec::new(),
            initial_blocks: Vec::new(),
            values: fit.curve.values.clone(),
        };
        terms.evaluator.set_parameters(&terms.values, fit.curve.origin);
        for start in (0..terms.counts.len()).step_by(BLOCK_VECTORS) {
            terms.evaluate_block(start);
            terms.initial_blocks.extend_from_slice(&terms.block);
        }
        terms
    }

    pub fn draw_resample(&mut self, resample_index: usize, group_index: usize) {
        let counts = &mut bytemuck::cast_slice_mut(&mut self.counts)[..self.x.len()];
        draw_row_counts(resample_index, group_index, counts);
    }

    /// Sets and returns θ = θ̂ + Lz.
    pub fn set_coordinates(&mut self, z: &[f64]) -> &[f64] {
        self.values.copy_from_slice(&self.fit.curve.values);
        for &(index, direction) in &self.directions {
            for (value, entry) in self.values.iter_mut().zip(direction) {
                *value += entry * z[index];
            }
        }
        &self.values
    }

    /// Fills `block` with the rows from the vector at index `start`.
    fn evaluate_block(&mut self, start: usize) {
        let x = &self.x[start * LANE_COUNT..self.x.len().min(start * LANE_COUNT + BLOCK_ROWS)];
        let vector_count = x.len().div_ceil(LANE_COUNT);
        self.evaluator.run(&[x], x.len());
        self.block.clear();
        self.block.resize(self.directions.len() * vector_count, f64x4::ZERO);
        for (column, (_, direction)) in self.block.chunks_mut(vector_count).zip(&self.directions) {
            for (parameter, &entry) in direction.iter().enumerate() {
                if entry != 0.0 {
                    subtract_scaled(column, -entry, self.evaluator.output_vectors(parameter));
                }
            }
        }
        self.block.extend_from_slice(&self.responses[start..][..vector_count]);
        let residuals = &mut self.block[self.directions.len() * vector_count..];
        subtract_scaled(residuals, 1.0, self.evaluator.output_vectors(self.values.len()));
        if !self.sqrt_weights.is_empty() {
            for column in self.block.chunks_mut(vector_count) {
                for (entry, root) in column.iter_mut().zip(&self.sqrt_weights[start..]) {
                    *entry *= *root;
                }
            }
        }
    }

    /// Adds `block`, whose rows begin at the vector at index `start`, to `equations`.
    fn add_block(&self, block: &[f64x4], start: usize, equations: &mut NormalEquations) {
        let counts = &self.counts[start..self.counts.len().min(start + BLOCK_VECTORS)];
        let residual_index = equations.unknown_count;
        let get_index =
            |column: usize| self.directions.get(column).map_or(residual_index, |entry| entry.0);
        let get_column = |column: usize| &block[column * counts.len()..];
        for row in 0..=self.directions.len() {
            for column in 0..=row {
                let product = sum_products(counts, get_column(row), get_column(column));
                equations.add_product(get_index(row), get_index(column), product);
            }
        }
    }

    /// Adds the terms at z = 0, which need no evaluation of the formula.
    pub fn add_initial_terms(&self, equations: &mut NormalEquations) {
        for start in (0..self.counts.len()).step_by(BLOCK_VECTORS) {
            let block = &self.initial_blocks[start * (self.directions.len() + 1)..];
            self.add_block(block, start, equations);
        }
    }

    pub fn add_terms(&mut self, z: &[f64], equations: &mut NormalEquations) {
        self.set_coordinates(z);
        self.evaluator.set_parameters(&self.values, self.fit.curve.origin);
        for start in (0..self.counts.len()).step_by(BLOCK_VECTORS) {
            self.evaluate_block(start);
            self.add_block(&self.block, start, equations);
        }
    }
}
