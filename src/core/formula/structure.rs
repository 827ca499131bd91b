//! Where each parameter meets x in a formula. The nonlinear solver derives initial values from it.

use std::f64::consts::{PI, TAU};

use super::evaluate::Output;
use super::expression::{Function, Operator};
use super::program::{INPUT_MASK, Operation, Program};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JunctionKind {
    /// The result is zero where `parameter_term` = `root_sign` · `x_term`.
    Sum {
        root_sign: f64,
    },
    Product,
}

/// An operation between a term in x and a term in a parameter, such as x − m or x/(2τ).
#[derive(Clone, Copy, Debug)]
pub struct Junction {
    pub kind: JunctionKind,
    /// Inner operations have lower indices.
    pub step_index: usize,
    /// Depends on x, and possibly on other parameters.
    pub x_term: Output,
    /// Does not depend on x.
    pub parameter_term: Output,
    /// The operation's value, including any numeric factors that follow a product.
    pub result: Output,
}

/// The argument of a trigonometric function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Angle {
    pub output: Output,
    /// 2π, or π for a tangent and for a function that is only squared.
    pub period: f64,
}

impl Program {
    /// The steps of the formula's value that have `step` as an operand.
    fn find_consumers(&self, step: usize) -> impl Iterator<Item = usize> {
        let is_consumer = move |&index: &usize| self.steps[index].operands().any(|i| i == step);
        (step..=self.value_step).filter(is_consumer)
    }

    /// Returns the last step of the chain that multiplies or divides `step` by numbers.
    fn include_numeric_factors(&self, step: usize) -> usize {
        let scaled = self.find_consumers(step).find(|&index| {
            matches!(self.steps[index], Operation::Apply(Operator::Multiply | Operator::Divide, left, right)
                if self.dependencies[left] == 0 || self.dependencies[right] == 0)
        });
        scaled.map_or(step, |scaled| self.include_numeric_factors(scaled))
    }

    /// Returns the first sum or product in which `parameter` meets x.
    pub(crate) fn find_junction(&self, parameter: usize) -> Option<Junction> {
        let mask = INPUT_MASK | 1 << parameter;
        (0..=self.value_step).find_map(|step_index| {
            let Operation::Apply(operator, left, right) = self.steps[step_index] else {
                return None;
            };
            let (x_term, parameter_term) =
                [(left, right), (right, left)].into_iter().find(|&(x_term, parameter_term)| {
                    self.dependencies[x_term] & mask == INPUT_MASK
                        && self.dependencies[parameter_term] & mask == 1 << parameter
                })?;
            let (kind, result) = match operator {
                Operator::Add => (JunctionKind::Sum { root_sign: -1.0 }, step_index),
                Operator::Subtract => (JunctionKind::Sum { root_sign: 1.0 }, step_index),
                Operator::Multiply | Operator::Divide => {
                    (JunctionKind::Product, self.include_numeric_factors(step_index))
                }
                Operator::Power => return None,
            };
            let [x_term, parameter_term, result] =
                [x_term, parameter_term, result].map(Output::Subexpression);
            Some(Junction { kind, step_index, x_term, parameter_term, result })
        })
    }

    /// Whether `output` depends on `parameter`.
    pub(crate) fn depends_on(&self, output: Output, parameter: usize) -> bool {
        self.dependencies[output.find_step(self)] & 1 << parameter != 0
    }

    /// Whether `parameter` only shifts the curve vertically.
    pub(crate) fn is_offset(&self, parameter: usize) -> bool {
        self.dependencies[self.parameter_derivative_steps[parameter]] == 0
    }

    /// Returns the argument of `step`, if it is sin, cos or tan of a term in x.
    fn get_angle(&self, step: usize) -> Option<Angle> {
        let Operation::Call(function @ (Function::Sin | Function::Cos | Function::Tan), angle) =
            self.steps[step]
        else {
            return None;
        };
        let square = Operation::Apply(Operator::Multiply, step, step);
        let is_squared = step != self.value_step
            && self.find_consumers(step).all(|index| self.steps[index] == square);
        let period = if is_squared || function == Function::Tan { PI } else { TAU };
        (self.dependencies[angle] & INPUT_MASK != 0)
            .then_some(Angle { output: Output::Subexpression(angle), period })
    }

    /// Returns the angles that depend on both x and `parameter`.
    pub(crate) fn find_angles(&self, parameter: usize) -> impl Iterator<Item = Angle> {
        let angles = (0..=self.value_step).filter_map(|step| self.get_angle(step));
        angles.filter(move |angle| self.depends_on(angle.output, parameter))
    }

    /// Returns the first of `find_angles`.
    pub(crate) fn find_angle(&self, parameter: usize) -> Option<Angle> {
        self.find_angles(parameter).next()
    }

    /// Whether `parameter` affects the formula only through angles that depend on x.
    pub(crate) fn is_only_in_angles(&self, parameter: usize) -> bool {
        let mut is_reached: Vec<bool> = Vec::new();
        for (index, &step) in self.steps[..=self.value_step].iter().enumerate() {
            let is_inherited = step.operands().any(|operand| is_reached[operand])
                && self.get_angle(index).is_none();
            is_reached.push(is_inherited || step == Operation::Parameter(parameter));
        }
        !is_reached[self.value_step]
    }
}
