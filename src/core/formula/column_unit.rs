//! Derives the unit of a column formula from the units of its inputs.

use super::expression::{Expression, Function, Operator};
use crate::core::text::CompoundUnit;

/// Offsets that convert between temperature scales.
const TEMPERATURE_OFFSETS: [f64; 4] = [273.0, 273.15, 459.67, 32.0];

/// Whether a literal factor is a pure number, as in `2L` or `0.5mv²`. Any other may convert the
/// unit or have one of its own, as in `L/100` or `9.81m`.
fn is_pure_number(factor: f64) -> bool {
    [factor, 1.0 / factor].iter().any(|value| value.fract() == 0.0 && *value < 10.0)
}

/// Returns the unit of `expression`, or `None` if it can't be derived from `input_units`.
pub(super) fn derive_unit(
    expression: &Expression,
    input_units: &[Option<CompoundUnit>],
) -> Option<CompoundUnit> {
    let derive = |operand: &Expression| derive_unit(operand, input_units);
    match expression {
        Expression::Number(value) => is_pure_number(*value).then(CompoundUnit::default),
        Expression::Pi | Expression::E => Some(CompoundUnit::default()),
        Expression::Input(index) => input_units[*index].clone(),
        Expression::Parameter(_) => None,
        Expression::Negate(inner) | Expression::Call(Function::Abs, inner) => derive(inner),
        Expression::Call(Function::Sqrt, inner) => Some(derive(inner)?.raise(0.5)),
        Expression::Call(Function::Cbrt, inner) => Some(derive(inner)?.raise(1.0 / 3.0)),
        Expression::Call(Function::ToDegrees, _) => Some(CompoundUnit::parse("°")),
        Expression::Call(..) => Some(CompoundUnit::default()),
        Expression::Binary(Operator::Add | Operator::Subtract, left, right) => {
            match (left.as_literal(), right.as_literal()) {
                (Some(offset), _) | (_, Some(offset))
                    if TEMPERATURE_OFFSETS.contains(&offset.abs()) =>
                {
                    None
                }
                (Some(_), _) => derive(right),
                (_, Some(_)) => derive(left),
                (None, None) => derive(left).filter(|unit| Some(unit) == derive(right).as_ref()),
            }
        }
        Expression::Binary(Operator::Multiply, left, right) => {
            Some(derive(left)?.multiply(&derive(right)?, 1.0))
        }
        Expression::Binary(Operator::Divide, left, right) => {
            Some(derive(left)?.multiply(&derive(right)?, -1.0))
        }
        Expression::Binary(Operator::Power, base, exponent) => match exponent.as_literal() {
            Some(power) => Some(derive(base)?.raise(power)),
            None if base.as_literal().is_some() => Some(CompoundUnit::default()),
            None => derive(base).filter(CompoundUnit::is_dimensionless),
        },
    }
}
