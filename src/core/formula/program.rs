//! Compiles an `Expression` to straight-line code, with reverse-mode automatic differentiation.

use std::f64::consts::{E, FRAC_2_SQRT_PI, LN_2, LN_10, PI};

use mse_deferred::deferred;

use super::expression::{Expression, Function, Operator};

/// Integer powers up to this exponent are expanded to multiplications, which is faster than `powf`.
const MAX_EXPANDED_EXPONENT: f64 = 16.0;
/// The bit for the inputs in a dependency mask. Parameter i has bit i.
pub(crate) const INPUT_MASK: u32 = 1 << 31;

/// An operand is the index of an earlier step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Number(f64),
    Input(usize),
    Parameter(usize),
    Call(Function, usize),
    Apply(Operator, usize, usize),
    /// −1 or 1.
    Sign(usize),
    /// A chain-rule product with 0 · ∞ = 0. For example, ∂√(x/g)/∂g is 0 at x = 0, although the
    /// derivative of the square root is infinite there.
    ChainProduct(usize, usize),
    /// A sine divided by its angle, or 1 at 0. The sine is a step of its own, so that the solver
    /// finds the angle as it does in sin(x)/x.
    Sinc(usize, usize),
    SincDerivative(usize),
    /// A sine or cosine, and its angle. Zero if it is within the angle's rounding error of zero.
    SnapToZero(usize, usize),
}

impl Operation {
    pub(crate) fn operands(self) -> impl Iterator<Item = usize> {
        let operands = match self {
            Self::Number(_) | Self::Input(_) | Self::Parameter(_) => [None, None],
            Self::Call(_, operand) | Self::Sign(operand) | Self::SincDerivative(operand) => {
                [Some(operand), None]
            }
            Self::Apply(_, left, right)
            | Self::ChainProduct(left, right)
            | Self::Sinc(left, right)
            | Self::SnapToZero(left, right) => [Some(left), Some(right)],
        };
        operands.into_iter().flatten()
    }
}

#[derive(Debug, Default)]
pub struct Program {
    pub steps: Vec<Operation>,
    /// The dependency mask of each step.
    pub dependencies: Vec<u32>,
    /// The step that gives the formula's value. Later ones are for derivatives.
    pub value_step: usize,
    pub parameter_derivative_steps: Vec<usize>,
    pub x_derivative_step: usize,
}

impl Program {
    pub fn new(expression: &Expression, parameter_count: usize) -> Self {
        let mut program = Self::default();
        program.value_step = program.compile(expression);
        let derivatives = program.differentiate();
        let zero = program.emit_number(0.0);
        let find_derivative = |leaf: Operation| {
            let step = program.steps.iter().position(|&step| step == leaf);
            step.and_then(|step| *derivatives.get(step)?).unwrap_or(zero)
        };
        let parameter_derivative_steps =
            (0..parameter_count).map(Operation::Parameter).map(find_derivative).collect();
        (program.parameter_derivative_steps, program.x_derivative_step) =
            (parameter_derivative_steps, find_derivative(Operation::Input(0)));
        program
    }

    /// Appends `step` and returns its index. Reuses an identical existing step.
    fn push(&mut self, step: Operation) -> usize {
        if let Some(index) = self.steps.iter().position(|&other| other == step) {
            return index;
        }
        let direct = match step {
            Operation::Input(_) => INPUT_MASK,
            Operation::Parameter(index) => 1 << index,
            _ => 0,
        };
        let inherited = step.operands().map(|operand| self.dependencies[operand]);
        let dependencies = inherited.fold(direct, |mask, bits| mask | bits);
        self.dependencies.push(dependencies);
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn emit_number(&mut self, value: f64) -> usize {
        self.push(Operation::Number(value))
    }

    fn emit_call(&mut self, function: Function, argument: usize) -> usize {
        self.push(Operation::Call(function, argument))
    }

    fn emit_binary(&mut self, operator: Operator, left: usize, right: usize) -> usize {
        self.push(Operation::Apply(operator, left, right))
    }

    /// Emits a binary operation whose left operand is the constant `left`.
    fn emit_with_constant(&mut self, operator: Operator, left: f64, right: usize) -> usize {
        let left = self.emit_number(left);
        self.emit_binary(operator, left, right)
    }

    fn emit_square(&mut self, step: usize) -> usize {
        self.emit_binary(Operator::Multiply, step, step)
    }

    fn compile(&mut self, expression: &Expression) -> usize {
        match expression {
            Expression::Number(value) => self.emit_number(*value),
            Expression::Pi => self.emit_number(PI),
            Expression::E => self.emit_number(E),
            Expression::Input(index) => self.push(Operation::Input(*index)),
            Expression::Parameter(index) => self.push(Operation::Parameter(*index)),
            Expression::Negate(inner) => {
                let inner = self.compile(inner);
                self.emit_with_constant(Operator::Multiply, -1.0, inner)
            }
            Expression::Call(function, inner) => self.compile_call(*function, inner),
            Expression::Binary(Operator::Power, base, exponent) if **base == Expression::E => {
                let exponent = self.compile(exponent);
                self.emit_call(Function::Exp, exponent)
            }
            Expression::Binary(operator, left, right) => {
                let left = self.compile(left);
                match (operator, right.as_literal()) {
                    (Operator::Power, Some(0.5)) => self.emit_call(Function::Sqrt, left),
                    (Operator::Power, Some(power))
                        if power.fract() == 0.0
                            && (1.0..=MAX_EXPANDED_EXPONENT).contains(&power.abs()) =>
                    {
                        self.emit_integer_power(left, power as i32)
                    }
                    _ => {
                        let right = self.compile(right);
                        self.emit_binary(*operator, left, right)
                    }
                }
            }
        }
    }

    #[deferred]
    fn compile_call(&mut self, function: Function, argument: &Expression) -> usize {
        let step = self.compile(argument);
        // cos(90°) is exactly 0, although 90° has no exact value in radians.
        let is_exact_angle = function.is_trigonometric()
            && matches!(argument, Expression::Call(Function::DegreeMark | Function::ToRadians, _))
            && self.dependencies[step] & !INPUT_MASK == 0;
        let mut emit_snapped = |function| {
            let value = self.emit_call(function, step);
            self.push(Operation::SnapToZero(value, step))
        };
        match function {
            Function::Tan if is_exact_angle => {
                let (sine, cosine) = (emit_snapped(Function::Sin), emit_snapped(Function::Cos));
                self.emit_binary(Operator::Divide, sine, cosine)
            }
            Function::Sinc => {
                let sine = self.emit_call(Function::Sin, step);
                self.push(Operation::Sinc(sine, step))
            }
            _ if is_exact_angle => emit_snapped(function),
            _ => match function.scale_factor() {
                Some(factor) => self.emit_with_constant(Operator::Multiply, factor, step),
                None => self.emit_call(function, step),
            },
        }
    }

    fn emit_integer_power(&mut self, base: usize, power: i32) -> usize {
        if power < 0 {
            let positive = self.emit_integer_power(base, -power);
            return self.emit_with_constant(Operator::Divide, 1.0, positive);
        }
        if power == 1 {
            return base;
        }
        let lower = self.emit_integer_power(base, power / 2);
        let upper = self.emit_integer_power(base, power - power / 2);
        self.emit_binary(Operator::Multiply, lower, upper)
    }

    fn emit_chain_product(&mut self, left: usize, right: usize) -> usize {
        match (self.steps[left], self.steps[right]) {
            (Operation::Number(1.0), _) => right,
            (_, Operation::Number(1.0)) => left,
            _ => self.push(Operation::ChainProduct(left, right)),
        }
    }

    /// Returns the step that computes the adjoint of each step up to `value_step`. Reverse
    /// accumulation makes the cost independent of the number of parameters.
    fn differentiate(&mut self) -> Vec<Option<usize>> {
        let mut derivatives = vec![None; self.value_step + 1];
        derivatives[self.value_step] = Some(self.emit_number(1.0));
        for step in (0..=self.value_step).rev() {
            let Some(outer) = derivatives[step] else {
                continue;
            };
            for (position, operand) in self.steps[step].operands().enumerate() {
                if self.dependencies[operand] == 0 {
                    continue;
                }
                let inner = self.emit_partial_derivative(step, position == 0);
                let contribution = self.emit_chain_product(outer, inner);
                derivatives[operand] = Some(match derivatives[operand] {
                    Some(accumulated) => self.emit_binary(Operator::Add, accumulated, contribution),
                    None => contribution,
                });
            }
        }
        derivatives
    }

    /// The derivative of a step by its first or its second operand.
    fn emit_partial_derivative(&mut self, step: usize, is_first_operand: bool) -> usize {
        let (operator, left, right) = match self.steps[step] {
            Operation::Apply(operator, left, right) => (operator, left, right),
            Operation::Call(function, argument) => {
                return self.emit_function_derivative(function, argument, step);
            }
            Operation::Sinc(_, angle) if !is_first_operand => {
                return self.push(Operation::SincDerivative(angle));
            }
            Operation::SnapToZero(..) if is_first_operand => return self.emit_number(1.0),
            _ => return self.emit_number(0.0),
        };
        match (operator, is_first_operand) {
            (Operator::Add, _) | (Operator::Subtract, true) => self.emit_number(1.0),
            (Operator::Subtract, false) => self.emit_number(-1.0),
            (Operator::Multiply, true) => right,
            (Operator::Multiply, false) => left,
            (Operator::Divide, true) => self.emit_with_constant(Operator::Divide, 1.0, right),
            (Operator::Divide, false) => {
                let ratio = self.emit_binary(Operator::Divide, step, right);
                self.emit_with_constant(Operator::Multiply, -1.0, ratio)
            }
            (Operator::Power, true) => {
                let lowered = self.emit_with_constant(Operator::Add, -1.0, right);
                let power = self.emit_binary(Operator::Power, left, lowered);
                self.emit_chain_product(right, power)
            }
            (Operator::Power, false) => {
                let log = self.emit_call(Function::Ln, left);
                self.emit_chain_product(step, log)
            }
        }
    }

    #[deferred]
    fn emit_function_derivative(
        &mut self,
        function: Function,
        argument: usize,
        value: usize,
    ) -> usize {
        use Operator::{Add, Divide, Multiply, Subtract};
        match function {
            Function::Sqrt => self.emit_with_constant(Divide, 0.5, value),
            Function::Cbrt => {
                let square = self.emit_square(value);
                self.emit_with_constant(Divide, 1.0 / 3.0, square)
            }
            Function::Exp => value,
            Function::Ln => self.emit_with_constant(Divide, 1.0, argument),
            Function::Log10 => self.emit_with_constant(Divide, 1.0 / LN_10, argument),
            Function::Log2 => self.emit_with_constant(Divide, 1.0 / LN_2, argument),
            Function::Sin => self.emit_call(Function::Cos, argument),
            Function::Cos => {
                let sine = self.emit_call(Function::Sin, argument);
                self.emit_with_constant(Multiply, -1.0, sine)
            }
            Function::Tan => {
                let square = self.emit_square(value);
                self.emit_with_constant(Add, 1.0, square)
            }
            Function::Arcsin | Function::Arccos => {
                let square = self.emit_square(argument);
                let rest = self.emit_with_constant(Subtract, 1.0, square);
                let root = self.emit_call(Function::Sqrt, rest);
                let sign = if function == Function::Arcsin { 1.0 } else { -1.0 };
                self.emit_with_constant(Divide, sign, root)
            }
            Function::Arctan => {
                let square = self.emit_square(argument);
                let sum = self.emit_with_constant(Add, 1.0, square);
                self.emit_with_constant(Divide, 1.0, sum)
            }
            Function::Sinh => self.emit_call(Function::Cosh, argument),
            Function::Cosh => self.emit_call(Function::Sinh, argument),
            Function::Tanh => {
                let square = self.emit_square(value);
                self.emit_with_constant(Subtract, 1.0, square)
            }
            Function::Abs => self.push(Operation::Sign(argument)),
            Function::Erf | Function::Erfc => {
                let square = self.emit_square(argument);
                let exponent = self.emit_with_constant(Multiply, -1.0, square);
                let gaussian = self.emit_call(Function::Exp, exponent);
                let sign = if function == Function::Erf { 1.0 } else { -1.0 };
                self.emit_with_constant(Multiply, sign * FRAC_2_SQRT_PI, gaussian)
            }
            Function::Sinc
            | Function::ToRadians
            | Function::ToDegrees
            | Function::DegreeMark
            | Function::RadianMark => {
                unreachable!("`compile_call` emits other operations for this function")
            }
        }
    }
}
