//! Decides whether the argument of sin, cos or tan is in degrees or in radians.

use mse_deferred::deferred;

use super::expression::{Expression, Function, Operator};
use crate::core::data::Column;
use crate::core::text::cell::is_listed;

const DEGREE_UNITS: &str = "° º ˚ deg degs degree degrees";
/// A multiple of an angle is a multiple of 1/12, as 2, 1/2 and 2/3 are. Any other numeric factor,
/// such as 0.01745 or 1/57.3, converts the angle to radians.
const MULTIPLE_DENOMINATOR: f64 = 12.0;
const MULTIPLE_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AngleUnit {
    Degrees,
    /// The column has no unit. It is read in radians, with degrees as an alternative.
    Unstated,
    #[default]
    Other,
}

impl AngleUnit {
    /// Without a unit, the last word of the name counts, as in `angle_deg` and `θ/°`.
    pub fn from_column(column: &Column) -> Self {
        let is_degrees = |text: &str| is_listed(text.trim_end_matches('.'), DEGREE_UNITS);
        let mut words = column.name.trim_end_matches([')', ']']).rsplit([' ', '_', '/', '(', '[']);
        match column.effective_unit() {
            "" if words.next().is_some_and(is_degrees) => Self::Degrees,
            "" => Self::Unstated,
            unit if is_degrees(unit) => Self::Degrees,
            _ => Self::Other,
        }
    }
}

fn apply_mark(mark: Function, angle: Expression) -> Expression {
    Expression::Call(mark, angle.into())
}

fn has_parameter(expression: &Expression) -> bool {
    expression.has_node(&|node| matches!(node, Expression::Parameter(_)))
}

/// The numeric part of the product `factor`. `None` if it has π, which converts an angle.
fn compute_numeric_factor(factor: &Expression) -> Option<f64> {
    match factor {
        Expression::Number(value) => Some(*value),
        Expression::Negate(inner) => compute_numeric_factor(inner),
        Expression::Binary(Operator::Multiply, left, right) => {
            Some(compute_numeric_factor(left)? * compute_numeric_factor(right)?)
        }
        Expression::Binary(Operator::Divide, left, right) => {
            Some(compute_numeric_factor(left)? / compute_numeric_factor(right)?)
        }
        Expression::Call(Function::DegreeMark | Function::ToRadians, _) => None,
        _ if factor.has_node(&|node| *node == Expression::Pi) => None,
        Expression::Binary(Operator::Power, base, exponent) => {
            Some(compute_numeric_factor(base)?.powf(exponent.as_literal().unwrap_or(0.0)))
        }
        _ => Some(1.0),
    }
}

/// Whether `expression` is a power or a product that has `factor` in it.
fn has_factor(expression: &Expression, factor: &Expression) -> bool {
    expression == factor
        || match expression {
            Expression::Binary(Operator::Power, base, _) => has_factor(base, factor),
            Expression::Binary(Operator::Multiply, left, right) => {
                has_factor(left, factor) || has_factor(right, factor)
            }
            _ => false,
        }
}

/// Applies the angle units of a formula's inputs.
pub struct AngleReader {
    /// The unit of each `Expression::Input`.
    units: Vec<AngleUnit>,
}

impl AngleReader {
    pub fn new(units: Vec<AngleUnit>) -> Self {
        Self { units }
    }

    /// Returns `parsed` with each angle in degrees marked as such, and without radian marks.
    pub fn resolve(&self, parsed: &Expression) -> Expression {
        self.map_angles(parsed, parsed, &|angle, is_unconverted| match angle {
            Expression::Call(Function::RadianMark, inner) => *inner,
            angle if is_unconverted => self.mark_degrees(angle),
            angle => angle,
        })
    }

    /// The inverse of `resolve`: marks each angle that would otherwise be read in degrees.
    pub fn mark_radians(&self, resolved: &Expression) -> Expression {
        self.map_angles(resolved, resolved, &|angle, is_unconverted| match is_unconverted {
            true => apply_mark(Function::RadianMark, angle),
            false => angle,
        })
    }

    /// Returns `parsed` resolved with its unmarked angles in radians, and then in degrees.
    pub(crate) fn list_readings(&self, parsed: &Expression) -> [Expression; 2] {
        let in_radians = Self::new(Vec::new()).resolve(parsed);
        // A fitted frequency suits any unit, so it is no reason to suspect degrees.
        let has_frequency = in_radians.has_node(&|node| {
            matches!(node, Expression::Call(function, angle) if function.is_trigonometric()
                && angle.has_node(&|term| matches!(term,
                    Expression::Binary(Operator::Multiply | Operator::Divide, ..)
                        if term.has_input() && has_parameter(term))))
        });
        let assume_degrees = |&unit: &AngleUnit| match unit {
            AngleUnit::Unstated if !has_frequency => AngleUnit::Degrees,
            AngleUnit::Degrees | AngleUnit::Unstated | AngleUnit::Other => unit,
        };
        let reader = Self::new(self.units.iter().map(assume_degrees).collect());
        let in_degrees = reader.resolve(&in_radians);
        [in_radians, in_degrees]
    }

    /// Applies `transform` to each angle in `node`, with the result of `is_unconverted` for it.
    fn map_angles(
        &self,
        root: &Expression,
        node: &Expression,
        transform: &dyn Fn(Expression, bool) -> Expression,
    ) -> Expression {
        let is_call = matches!(node, Expression::Call(function, _) if function.is_trigonometric());
        node.map_operands(&|operand| match self.map_angles(root, operand, transform) {
            angle if is_call => transform(angle, self.is_unconverted(root, operand)),
            other => other,
        })
    }

    fn is_in_degrees(&self, input: usize) -> bool {
        self.units.get(input) == Some(&AngleUnit::Degrees)
    }

    /// Whether `angle` has a multiple of an input in degrees, which `root` does not convert.
    fn is_unconverted(&self, root: &Expression, angle: &Expression) -> bool {
        let is_multiple = self.find_input_factor(angle).is_some_and(|factor| {
            let numerator = MULTIPLE_DENOMINATOR * factor;
            (numerator - numerator.round()).abs() <= MULTIPLE_TOLERANCE * numerator
        });
        // In sin(kx)/(kx), kx is a pure number, so k converts x.
        let is_division = |node: &Expression| matches!(node, Expression::Binary(Operator::Divide, _, divisor) if has_factor(divisor, angle));
        is_multiple && !(has_parameter(angle) && root.has_node(&is_division))
    }

    /// The magnitude of the numeric factor on an input in degrees, if `angle` is linear in one.
    #[deferred]
    fn find_input_factor(&self, angle: &Expression) -> Option<f64> {
        let scale = |term: &Expression, factor: &Expression| {
            Some(self.find_input_factor(term)? * compute_numeric_factor(factor)?)
        };
        match angle {
            Expression::Input(input) => self.is_in_degrees(*input).then_some(1.0),
            Expression::Negate(inner) => self.find_input_factor(inner),
            Expression::Binary(Operator::Add | Operator::Subtract, left, right) => {
                self.find_input_factor(left).or_else(|| self.find_input_factor(right))
            }
            Expression::Binary(Operator::Multiply, left, right) => {
                scale(left, right).or_else(|| scale(right, left))
            }
            Expression::Binary(Operator::Divide, left, right) => {
                Some(self.find_input_factor(left)? / compute_numeric_factor(right)?)
            }
            Expression::Number(_)
            | Expression::Pi
            | Expression::E
            | Expression::Parameter(_)
            | Expression::Call(..)
            | Expression::Binary(Operator::Power, ..) => None,
        }
    }

    /// Marks all of `angle`, or only its inputs if another term has a unit, as in x − 30° or x + π.
    fn mark_degrees(&self, angle: Expression) -> Expression {
        let has_unit = angle.has_node(&|node| {
            matches!(
                node,
                Expression::Pi | Expression::Call(Function::DegreeMark | Function::ToRadians, _)
            )
        });
        if has_unit { self.mark_inputs(&angle) } else { apply_mark(Function::DegreeMark, angle) }
    }

    fn mark_inputs(&self, term: &Expression) -> Expression {
        match term {
            _ if self.find_input_factor(term).is_none() => term.clone(),
            Expression::Input(_) => apply_mark(Function::DegreeMark, term.clone()),
            _ => term.map_operands(&|operand| self.mark_inputs(operand)),
        }
    }
}
