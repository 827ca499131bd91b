//! Splits input text into a value and a unit, and resolves the value's ambiguity.

use super::error::InputError;
use crate::core::text::cell::{self, Ambiguity, Cell, Interpretation, Value, ValueType, unit};
use crate::core::text::notation::Notation;

/// Parses trimmed `text`. Resolves `amount` under `notation` for every type except times.
pub fn parse_value(text: &str, notation: Notation) -> Result<(Value, &str), InputError> {
    let not_a_number = || InputError::NotANumber(text.into());
    let (mut value, unit) = match Cell::parse(text) {
        Cell::Value(value, unit) => (value, unit),
        Cell::Text => match split_compound_unit(text) {
            Some(quantity) => quantity,
            None => return parse_fraction(text, notation).ok_or_else(not_a_number)?,
        },
        Cell::Empty | Cell::Missing => return Err(not_a_number()),
    };
    if value.ambiguity == Ambiguity::Ambiguous && value.value_type != ValueType::Time {
        let interpretation = match notation.get_interpretation(value.value_type) {
            Some(interpretation) => interpretation,
            None => choose_default_interpretation(text, value)?,
        };
        value.amount = value.interpret(interpretation).unwrap_or(value.amount);
    }
    Ok((value, unit))
}

/// Splits a number from a unit that the cell grammar does not recognise, as in `0.3 1/min`.
fn split_compound_unit(text: &str) -> Option<(Value, &str)> {
    text.rmatch_indices([' ', '/']).find_map(|(index, _)| {
        let unit = text[index..].trim();
        let symbols = unit.strip_prefix("1/").or(unit.strip_prefix('/')).unwrap_or(unit);
        let is_unit = symbols.starts_with(|character: char| {
            character.is_alphabetic()
                || "(°√%".contains(character)
                || unit::is_currency_symbol(character)
        });
        match Cell::parse(text[..index].trim_end()) {
            Cell::Value(value, "") if is_unit && value.value_type == ValueType::Number => {
                Some((value, unit))
            }
            Cell::Value(..) | Cell::Empty | Cell::Missing | Cell::Text => None,
        }
    })
}

/// Parses `3/2` or `1/2 kg`. `None` if `text` is not a fraction.
fn parse_fraction(text: &str, notation: Notation) -> Option<Result<(Value, &str), InputError>> {
    let (numerator, denominator) = text.split_once('/')?;
    let parse_part = |part| {
        let part = cell::trim_cell(part);
        let is_number = matches!(Cell::parse(part), Cell::Value(value, _) if value.value_type == ValueType::Number);
        is_number.then(|| parse_value(part, notation).ok())?
    };
    let ((numerator, ""), (denominator, unit)) = (parse_part(numerator)?, parse_part(denominator)?)
    else {
        return None;
    };
    Some(match numerator.amount / denominator.amount {
        ratio if ratio.is_finite() => Ok((Value::new(ValueType::Number, ratio), unit)),
        _ => Err(InputError::DivisionByZero(text.into())),
    })
}

/// Defaults to a decimal point for `1.234` and a month for `2005-06`. Other ambiguity is an error.
fn choose_default_interpretation(text: &str, value: Value) -> Result<Interpretation, InputError> {
    match value.value_type {
        ValueType::Number if text.contains(',') => Err(InputError::AmbiguousComma(text.into())),
        ValueType::Date => Err(InputError::AmbiguousDate(text.into())),
        ValueType::Number
        | ValueType::YearAndTwoDigits
        | ValueType::DayOfYear
        | ValueType::Time => Ok(Interpretation::First),
    }
}
