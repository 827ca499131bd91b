//! The abstract syntax tree of a formula.

pub const MAX_LENGTH: usize = 1_000;
/// Maximum nesting depth of brackets, function calls, unary signs and exponents.
pub const MAX_NESTING: usize = 50;
pub const MAX_PARAMETERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Sqrt,
    Cbrt,
    Exp,
    Ln,
    Log10,
    Log2,
    Sin,
    Cos,
    Tan,
    Arcsin,
    Arccos,
    Arctan,
    Sinh,
    Cosh,
    Tanh,
    Abs,
    /// sin(x)/x, without a factor of π.
    Sinc,
    Erf,
    Erfc,
    ToRadians,
    ToDegrees,
    /// A postfix `°` in an angle. It has the value of `ToRadians`.
    DegreeMark,
    /// A postfix `rad` on a whole angle. It is the identity, and prevents a reading in degrees.
    RadianMark,
}

/// The version of the rules by which a formula's text is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grammar {
    /// Only for stored formulas. It must not change.
    V1,
    V2,
}

/// The number of leading entries of `FUNCTION_NAMES` that `Grammar::V1` has.
const V1_FUNCTION_NAME_COUNT: usize = 26;

impl Grammar {
    pub(crate) fn function_names(self) -> &'static [(&'static str, Function)] {
        match self {
            Self::V1 => &FUNCTION_NAMES[..V1_FUNCTION_NAME_COUNT],
            Self::V2 => &FUNCTION_NAMES,
        }
    }
}

/// All accepted function names. The printer uses the first entry for each function.
static FUNCTION_NAMES: [(&str, Function); 32] = [
    ("√", Function::Sqrt),
    ("sqrt", Function::Sqrt),
    ("cbrt", Function::Cbrt),
    ("∛", Function::Cbrt),
    ("exp", Function::Exp),
    ("ln", Function::Ln),
    ("log₁₀", Function::Log10),
    ("log", Function::Log10),
    ("log10", Function::Log10),
    ("log_10", Function::Log10),
    ("log₂", Function::Log2),
    ("log2", Function::Log2),
    ("log_2", Function::Log2),
    ("sin", Function::Sin),
    ("cos", Function::Cos),
    ("tan", Function::Tan),
    ("arcsin", Function::Arcsin),
    ("asin", Function::Arcsin),
    ("arccos", Function::Arccos),
    ("acos", Function::Arccos),
    ("arctan", Function::Arctan),
    ("atan", Function::Arctan),
    ("sinh", Function::Sinh),
    ("cosh", Function::Cosh),
    ("tanh", Function::Tanh),
    ("abs", Function::Abs),
    ("lg", Function::Log10),
    ("sinc", Function::Sinc),
    ("erf", Function::Erf),
    ("erfc", Function::Erfc),
    ("radians", Function::ToRadians),
    ("degrees", Function::ToDegrees),
];

impl Function {
    pub fn name(self) -> &'static str {
        let spelling = FUNCTION_NAMES.iter().find(|(_, function)| *function == self);
        spelling.map_or("", |(name, _)| name)
    }

    /// The factor by which an angle conversion multiplies its argument.
    pub(crate) fn scale_factor(self) -> Option<f64> {
        match self {
            Self::ToRadians | Self::DegreeMark => Some(1_f64.to_radians()),
            Self::ToDegrees => Some(1_f64.to_degrees()),
            Self::RadianMark => Some(1.0),
            _ => None,
        }
    }

    pub(crate) fn is_logarithm(self) -> bool {
        matches!(self, Self::Log10 | Self::Log2)
    }

    /// Whether the argument is an angle.
    pub(crate) fn is_trigonometric(self) -> bool {
        matches!(self, Self::Sin | Self::Cos | Self::Tan)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// Non-negative: a negative literal is wrapped in `Negate`.
    Number(f64),
    Pi,
    E,
    /// A per-row input: a model's x, or a column.
    Input(usize),
    Parameter(usize),
    Negate(Box<Expression>),
    Call(Function, Box<Expression>),
    Binary(Operator, Box<Expression>, Box<Expression>),
}

impl Expression {
    pub fn from_number(value: f64) -> Self {
        match Self::Number(value.abs()) {
            magnitude if value < 0.0 => Self::Negate(magnitude.into()),
            magnitude => magnitude,
        }
    }

    pub(crate) fn new_binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, left.into(), right.into())
    }

    /// The value of a signed numeric literal, or of a quotient of literals.
    pub(crate) fn as_literal(&self) -> Option<f64> {
        match self {
            Self::Number(value) => Some(*value),
            Self::Negate(inner) => Some(-inner.as_literal()?),
            Self::Binary(Operator::Divide, numerator, denominator) => {
                Some(numerator.as_literal()? / denominator.as_literal()?)
            }
            _ => None,
        }
    }

    pub fn has_input(&self) -> bool {
        self.has_node(&|node| matches!(node, Self::Input(_)))
    }

    /// Whether `predicate` holds for the root or for any of its descendants.
    pub(crate) fn has_node(&self, predicate: &dyn Fn(&Self) -> bool) -> bool {
        predicate(self)
            || match self {
                Self::Number(_) | Self::Pi | Self::E | Self::Input(_) | Self::Parameter(_) => false,
                Self::Negate(inner) | Self::Call(_, inner) => inner.has_node(predicate),
                Self::Binary(_, left, right) => {
                    left.has_node(predicate) || right.has_node(predicate)
                }
            }
    }

    /// Returns a copy with `transform` applied to each operand of the root.
    pub(crate) fn map_operands(&self, transform: &dyn Fn(&Self) -> Self) -> Self {
        match self {
            Self::Number(_) | Self::Pi | Self::E | Self::Input(_) | Self::Parameter(_) => {
                self.clone()
            }
            Self::Negate(inner) => Self::Negate(transform(inner).into()),
            Self::Call(function, inner) => Self::Call(*function, transform(inner).into()),
            Self::Binary(operator, left, right) => {
                Self::new_binary(*operator, transform(left), transform(right))
            }
        }
    }

    /// Substitutes `values` for the parameters, and simplifies redundant signs, zeros and ones.
    pub(crate) fn substitute_values(&self, values: &[f64]) -> Self {
        match self {
            Self::Number(_) | Self::Pi | Self::E | Self::Input(_) => self.clone(),
            Self::Parameter(index) => Self::from_number(values[*index]),
            Self::Negate(inner) => inner.substitute_values(values).negate_if(true),
            Self::Call(function, inner) => {
                Self::Call(*function, inner.substitute_values(values).into())
            }
            Self::Binary(operator, left, right) => simplify_binary(
                *operator,
                left.substitute_values(values),
                right.substitute_values(values),
            ),
        }
    }

    fn negate_if(self, negate: bool) -> Self {
        match self {
            unchanged if !negate || unchanged == ZERO => unchanged,
            Self::Negate(inner) => *inner,
            other => Self::Negate(other.into()),
        }
    }

    /// Returns whether the root is a `Negate`, and the expression without it.
    fn split_sign(self) -> (bool, Self) {
        match self {
            Self::Negate(inner) => (true, *inner),
            other => (false, other),
        }
    }
}

const ZERO: Expression = Expression::Number(0.0);
const ONE: Expression = Expression::Number(1.0);

fn simplify_binary(operator: Operator, left: Expression, right: Expression) -> Expression {
    match operator {
        Operator::Add | Operator::Subtract => {
            let right = right.negate_if(operator == Operator::Subtract);
            match right.split_sign() {
                (negative, magnitude) if left == ZERO => magnitude.negate_if(negative),
                (_, magnitude) if magnitude == ZERO => left,
                (true, magnitude) => Expression::new_binary(Operator::Subtract, left, magnitude),
                (false, magnitude) => Expression::new_binary(Operator::Add, left, magnitude),
            }
        }
        Operator::Multiply | Operator::Divide => {
            let ((left_negative, left), (right_negative, right)) =
                (left.split_sign(), right.split_sign());
            let is_product = operator == Operator::Multiply;
            let magnitude = if right == ONE || (left == ZERO && right != ZERO) {
                left
            } else if is_product && (left == ONE || right == ZERO) {
                right
            } else {
                Expression::new_binary(operator, left, right)
            };
            magnitude.negate_if(left_negative != right_negative)
        }
        Operator::Power if right == ZERO => ONE,
        Operator::Power if right == ONE => left,
        Operator::Power => Expression::new_binary(operator, left, right),
    }
}
