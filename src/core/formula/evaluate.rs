//! Evaluates a program on blocks of rows, with one SIMD loop per step.

use mse_deferred::deferred;

use super::expression::{Function, Operator};
use super::program::{INPUT_MASK, Operation, Program};
use crate::core::numeric::{LANE_COUNT, compute_ln, f64x4, splat};

/// Maximum rows per block, chosen so that a typical formula's blocks fit in the L1 cache.
pub const BLOCK_ROWS: usize = 256;

/// A quantity that the evaluator computes for each row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Value,
    /// The partial derivative with respect to the parameter at this index.
    ParameterDerivative(usize),
    XDerivative,
    /// The value of the program step at this index.
    Subexpression(usize),
}

impl Output {
    /// Returns the index of the step of `program` that computes this output.
    pub(super) fn find_step(self, program: &Program) -> usize {
        match self {
            Self::Value => program.value_step,
            Self::ParameterDerivative(index) => program.parameter_derivative_steps[index],
            Self::XDerivative => program.x_derivative_step,
            Self::Subexpression(step) => step,
        }
    }
}

pub struct Evaluator<'a> {
    program: &'a Program,
    /// The steps that the outputs require, partitioned into row-independent and row-dependent.
    constant_steps: Vec<usize>,
    varying_steps: Vec<usize>,
    outputs: Vec<usize>,
    /// Where each step's block starts in `blocks`.
    block_offsets: Vec<usize>,
    blocks: Vec<f64x4>,
    /// The number of SIMD vectors per block.
    vector_count: usize,
    origin: f64,
    row_count: usize,
}

// Each loop is a separate function, because browsers tier up wasm only between calls.
#[inline(never)]
fn map_unary(out: &mut [f64x4], values: &[f64x4], operation: impl Fn(f64x4) -> f64x4) {
    for (out, value) in out.iter_mut().zip(values) {
        *out = operation(*value);
    }
}

#[inline(never)]
fn map_binary(
    out: &mut [f64x4],
    left: &[f64x4],
    right: &[f64x4],
    operation: impl Fn(f64x4, f64x4) -> f64x4,
) {
    for ((out, left), right) in out.iter_mut().zip(left).zip(right) {
        *out = operation(*left, *right);
    }
}

#[inline(never)]
fn load_input(out: &mut [f64x4], values: &[f64], origin: f64) {
    let (chunks, rest) = values.as_chunks::<LANE_COUNT>();
    for (out, chunk) in out.iter_mut().zip(chunks) {
        *out = f64x4::from_array(*chunk) - splat(origin);
    }
    if let Some(&padding) = rest.last() {
        let mut chunk = [padding; LANE_COUNT];
        chunk[..rest.len()].copy_from_slice(rest);
        out[chunks.len()] = f64x4::from_array(chunk) - splat(origin);
    }
}

/// Below this magnitude, (cos x − sinc x)/x cancels more digits than its Taylor series omits.
const SINC_SERIES_LIMIT: f64 = 0.01;

fn compute_sinc(sines: f64x4, x: f64x4) -> f64x4 {
    let (sines, x) = (sines.to_array(), x.to_array());
    f64x4::from_array(std::array::from_fn(|lane| match x[lane] {
        0.0 => 1.0,
        x => sines[lane] / x,
    }))
}

#[deferred]
fn compute_sinc_derivative(x: f64x4) -> f64x4 {
    let (differences, x) = ((x.cos() - compute_sinc(x.sin(), x)).to_array(), x.to_array());
    f64x4::from_array(std::array::from_fn(|lane| match x[lane] {
        x if x.abs() < SINC_SERIES_LIMIT => x * (x * x * (1.0 / 30.0 - x * x / 840.0) - 1.0 / 3.0),
        x => differences[lane] / x,
    }))
}

#[deferred]
fn apply_function(function: Function, out: &mut [f64x4], values: &[f64x4]) {
    // Less common functions use scalar code, which is smaller and has the expected rounding.
    let scalar_function: fn(f64) -> f64 = match function {
        Function::Sqrt => return map_unary(out, values, f64x4::sqrt),
        Function::Exp => return map_unary(out, values, f64x4::exp),
        Function::Ln => return map_unary(out, values, compute_ln),
        Function::Sin => return map_unary(out, values, f64x4::sin),
        Function::Cos => return map_unary(out, values, f64x4::cos),
        Function::Tan => return map_unary(out, values, f64x4::tan),
        Function::Abs => return map_unary(out, values, f64x4::abs),
        Function::Sinc
        | Function::ToRadians
        | Function::ToDegrees
        | Function::DegreeMark
        | Function::RadianMark => {
            unreachable!("`compile_call` emits other operations for this function")
        }
        Function::Erf => libm::erf,
        Function::Erfc => libm::erfc,
        Function::Cbrt => f64::cbrt,
        Function::Log10 => f64::log10,
        Function::Log2 => f64::log2,
        Function::Arcsin => f64::asin,
        Function::Arccos => f64::acos,
        Function::Arctan => f64::atan,
        Function::Sinh => f64::sinh,
        Function::Cosh => f64::cosh,
        Function::Tanh => f64::tanh,
    };
    map_unary(out, values, |values| f64x4::from_array(values.to_array().map(scalar_function)));
}

fn apply_operator(operator: Operator, out: &mut [f64x4], left: &[f64x4], right: &[f64x4]) {
    match operator {
        Operator::Add => map_binary(out, left, right, |a, b| a + b),
        Operator::Subtract => map_binary(out, left, right, |a, b| a - b),
        Operator::Multiply => map_binary(out, left, right, |a, b| a * b),
        Operator::Divide => map_binary(out, left, right, |a, b| a / b),
        Operator::Power => apply_power(out, left, right),
    }
}

fn compute_power(bases: f64x4, exponents: f64x4) -> f64x4 {
    let (bases, exponents) = (bases.to_array(), exponents.to_array());
    f64x4::from_array(std::array::from_fn(|lane| bases[lane].powf(exponents[lane])))
}

#[deferred]
fn apply_power(out: &mut [f64x4], bases: &[f64x4], exponents: &[f64x4]) {
    map_binary(out, bases, exponents, compute_power);
}

/// Three times as fast as `apply_power`, but a result such as 10² may be off in its last digit.
#[deferred]
fn apply_fast_power(out: &mut [f64x4], bases: &[f64x4], exponents: &[f64x4]) {
    map_binary(out, bases, exponents, |bases, exponents| {
        let is_ordinary = bases.simd_ge(splat(f64::MIN_POSITIVE)) & (bases * exponents).is_finite();
        match is_ordinary.all() {
            true => bases.powf_simd(exponents),
            false => compute_power(bases, exponents),
        }
    });
}

impl<'a> Evaluator<'a> {
    /// `row_count` is the total number of rows; blocks are sized to at most that.
    pub(super) fn new(program: &'a Program, outputs: &[Output], row_count: usize) -> Self {
        let outputs: Vec<usize> = outputs.iter().map(|output| output.find_step(program)).collect();
        let mut is_needed = vec![false; program.steps.len()];
        outputs.iter().for_each(|&step| is_needed[step] = true);
        for (index, step) in program.steps.iter().enumerate().rev() {
            if is_needed[index] {
                step.operands().for_each(|operand| is_needed[operand] = true);
            }
        }
        let vector_count = row_count.clamp(1, BLOCK_ROWS).div_ceil(LANE_COUNT);
        let (mut constant_steps, mut varying_steps, mut block_offsets) =
            (Vec::new(), Vec::new(), Vec::new());
        for (index, is_needed) in is_needed.into_iter().enumerate() {
            block_offsets.push((constant_steps.len() + varying_steps.len()) * vector_count);
            match program.dependencies[index] & INPUT_MASK {
                _ if !is_needed => {}
                0 => constant_steps.push(index),
                _ => varying_steps.push(index),
            }
        }
        Self {
            blocks: vec![f64x4::ZERO; (constant_steps.len() + varying_steps.len()) * vector_count],
            program,
            constant_steps,
            varying_steps,
            outputs,
            block_offsets,
            vector_count,
            origin: 0.0,
            row_count: 0,
        }
    }

    /// Sets the parameters, and the origin from which the inputs are measured.
    pub(crate) fn set_parameters(&mut self, parameters: &[f64], origin: f64) {
        self.origin = origin;
        for index in 0..self.constant_steps.len() {
            let step = self.constant_steps[index];
            self.compute_step(step, 1, parameters, &[]);
            let block = &mut self.blocks[self.block_offsets[step]..][..self.vector_count];
            block.fill(block[0]);
        }
    }

    /// Computes the outputs for up to `BLOCK_ROWS` rows, given as a slice for each input.
    pub fn run(&mut self, inputs: &[&[f64]], row_count: usize) {
        self.row_count = row_count;
        for index in 0..self.varying_steps.len() {
            self.compute_step(
                self.varying_steps[index],
                row_count.div_ceil(LANE_COUNT),
                &[],
                inputs,
            );
        }
    }

    fn compute_step(
        &mut self,
        step: usize,
        vector_count: usize,
        parameters: &[f64],
        inputs: &[&[f64]],
    ) {
        let (earlier, later) = self.blocks.split_at_mut(self.block_offsets[step]);
        let out = &mut later[..vector_count];
        let block = |operand: usize| &earlier[self.block_offsets[operand]..][..vector_count];
        match self.program.steps[step] {
            Operation::Number(value) => out.fill(splat(value)),
            Operation::Parameter(index) => out.fill(splat(parameters[index])),
            Operation::Input(index) => load_input(out, inputs[index], self.origin),
            Operation::Call(function, argument) => apply_function(function, out, block(argument)),
            // Only a fit repeats a power over all rows: its operands depend on a parameter and on x.
            Operation::Apply(Operator::Power, left, right)
                if self.program.dependencies[step] > INPUT_MASK =>
            {
                apply_fast_power(out, block(left), block(right))
            }
            Operation::Apply(operator, left, right) => {
                apply_operator(operator, out, block(left), block(right))
            }
            Operation::Sign(argument) => {
                map_unary(out, block(argument), |value| f64x4::ONE.copysign(value))
            }
            Operation::Sinc(sine, angle) => {
                map_binary(out, block(sine), block(angle), compute_sinc)
            }
            Operation::SincDerivative(argument) => {
                map_unary(out, block(argument), compute_sinc_derivative)
            }
            Operation::SnapToZero(value, angle) => {
                map_binary(out, block(value), block(angle), |value, angle| {
                    !value.abs().simd_lt(angle.abs() * splat(f64::EPSILON)) & value
                })
            }
            Operation::ChainProduct(left, right) => {
                map_binary(out, block(left), block(right), |a, b| {
                    (a.simd_ne(f64x4::ZERO) & b.simd_ne(f64x4::ZERO)) & (a * b)
                })
            }
        }
    }

    /// The SIMD vectors of `output` from the last run, padded by repeating the last row.
    pub(crate) fn output_vectors(&self, output: usize) -> &[f64x4] {
        &self.blocks[self.block_offsets[self.outputs[output]]..]
            [..self.row_count.div_ceil(LANE_COUNT)]
    }

    /// The values of `output` from the last run.
    pub(crate) fn output_values(&self, output: usize) -> &[f64] {
        &bytemuck::cast_slice(self.output_vectors(output))[..self.row_count]
    }

    /// Evaluates all `row_count` rows. Returns one column per output.
    pub(super) fn evaluate_columns(mut self, inputs: &[&[f64]], row_count: usize) -> Vec<Vec<f64>> {
        let mut columns: Vec<_> =
            self.outputs.iter().map(|_| Vec::with_capacity(row_count)).collect();
        for start in (0..row_count).step_by(BLOCK_ROWS) {
            let end = row_count.min(start + BLOCK_ROWS);
            let block: Vec<&[f64]> = inputs.iter().map(|input| &input[start..end]).collect();
            self.run(&block, end - start);
            for (output, column) in columns.iter_mut().enumerate() {
                column.extend_from_slice(self.output_values(output));
            }
        }
        columns
    }
}
