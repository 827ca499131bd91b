//! Classifies a cell's number format as a date, time, percentage or number with a unit.

use crate::core::text::calendar::{DAY, MINUTE};
use crate::core::text::cell::{Ambiguity, Multiplier, Value, ValueType, unit};
use crate::core::text::shift_decimal_point;
use crate::import::error::ReadError;
use crate::import::grid::GridBuilder;

/// The timestamp of serial date 0, in milliseconds. Valid for dates after February 1900.
pub(crate) const EPOCH_1900: f64 = -25_569.0 * DAY;
pub(crate) const EPOCH_1904: f64 = -24_107.0 * DAY;
const MAX_SERIAL_DATE: f64 = 2_932_896.0;

#[derive(Clone, Debug, PartialEq)]
pub enum NumberFormat {
    /// With the unit or currency that is shown, if any.
    Number(String),
    /// Shown divided by ten to this power, with a suffix that describes the shown number.
    Scaled(i32, String),
    Percent,
    Date,
    /// With the ambiguity of the displayed text: a typed 4:22 gets `h:mm` even if it meant m:ss.
    Time(Ambiguity),
}

impl Default for NumberFormat {
    fn default() -> Self {
        Self::Number(String::new())
    }
}

impl NumberFormat {
    /// Parses `code` if the file defines one; otherwise looks up the built-in format `id`.
    pub fn new(id: u32, code: Option<&String>) -> Self {
        code.map_or_else(|| Self::from_built_in_id(id), |code| Self::from_code(code))
    }

    /// Built-in currency formats depend on the locale, so they give no unit.
    fn from_built_in_id(id: u32) -> Self {
        match id {
            9 | 10 => Self::Percent,
            14..=17 | 22 | 27..=31 | 36 | 50..=54 | 57 | 58 => Self::Date,
            18 | 19 => Self::Time(Ambiguity::FirstOnly),
            20 => Self::Time(Ambiguity::Ambiguous),
            21 | 32..=35 | 46 | 55 | 56 => Self::Time(Ambiguity::Unambiguous),
            45 | 47 => Self::Time(Ambiguity::SecondOnly),
            _ => Self::default(),
        }
    }

    fn from_code(code: &str) -> Self {
        let (codes, literal) = split_format_code(code);
        let codes = codes.to_lowercase().replace("general", "");
        let is_twelve_hour = codes.contains("am/pm") || codes.contains("a/p");
        let has = |letter| codes.replace("am/pm", "").contains(letter);
        match (has('h'), has('s')) {
            _ if has('y') || has('d') => Self::Date,
            (true, _) if is_twelve_hour => Self::Time(Ambiguity::FirstOnly),
            (true, true) => Self::Time(Ambiguity::Unambiguous),
            (true, false) => Self::Time(Ambiguity::Ambiguous),
            (false, true) => Self::Time(Ambiguity::SecondOnly),
            _ if code.contains("[m") && has('m') => Self::Time(Ambiguity::SecondOnly),
            _ if has('m') => Self::Date,
            _ if has('%') => Self::Percent,
            _ => {
                let literal = literal.trim_matches(|character: char| {
                    character.is_whitespace() || "-()".contains(character)
                });
                // Each comma after the last digit, or before the point, divides by 1,000.
                let digits = &codes[..codes.rfind(['0', '#', '?', ',']).map_or(0, |last| last + 1)];
                let count_commas = |part: &str| part.len() - part.trim_end_matches(',').len();
                let comma_count: usize = digits.split('.').map(count_commas).sum();
                Self::from_literal(literal, 3 * comma_count as i32)
            }
        }
    }

    /// The format that shows a number divided by 10^`exponent`, beside the text `literal`.
    pub(crate) fn from_literal(literal: &str, exponent: i32) -> Self {
        // A quoted % is literal text, and does not scale the number.
        let unit = if unit::is_known_unit(literal) && literal != "%" { literal } else { "" };
        let Some(name) = Multiplier::get_name(exponent) else {
            return Self::Number(if exponent == 0 { unit } else { "" }.into());
        };
        let suffix = match Multiplier::parse(literal) {
            Some(multiplier) => format!("{name} {}", multiplier.unit),
            None if unit.is_empty() || unit::is_currency(unit) => format!("{name} {unit}"),
            // Such as grams shown in kg.
            None => unit.into(),
        };
        Self::Scaled(exponent, suffix.trim_end().into())
    }

    /// Converts `number` to this format's value type and stores it in `column` of `grid`.
    pub(crate) fn push_value(
        &self,
        number: f64,
        epoch: f64,
        column: usize,
        grid: &mut GridBuilder,
    ) -> Result<(), ReadError> {
        let milliseconds = (number * DAY).round();
        let (value, unit) = match self {
            _ if !number.is_finite() => return grid.push_cell(column, "#NUM!"),
            Self::Number(unit) => (Value::new(ValueType::Number, number), unit.as_str()),
            Self::Scaled(exponent, suffix) => (
                Value::new(ValueType::Number, shift_decimal_point(number, -exponent)),
                suffix.as_str(),
            ),
            Self::Percent => (Value::new(ValueType::Number, shift_decimal_point(number, 2)), "%"),
            Self::Date if number.abs() > MAX_SERIAL_DATE => {
                (Value::new(ValueType::Number, number), "")
            }
            Self::Date => (Value::new(ValueType::Date, epoch + milliseconds), ""),
            // A serial value this large is a date and time formatted as a time, not a duration.
            Self::Time(_) if (10_000.0..=MAX_SERIAL_DATE).contains(&number) => {
                (Value::new(ValueType::Date, epoch + milliseconds), "")
            }
            Self::Time(ambiguity) => (build_time_value(milliseconds, *ambiguity), ""),
        };
        grid.push_stored(column, value, unit)
    }
}

pub(crate) fn build_time_value(milliseconds: f64, ambiguity: Ambiguity) -> Value {
    let has_seconds = milliseconds % MINUTE != 0.0;
    Value {
        value_type: ValueType::Time,
        ambiguity: if ambiguity == Ambiguity::Ambiguous && has_seconds {
            Ambiguity::Unambiguous
        } else {
            ambiguity
        },
        amount: milliseconds,
        utc_offset_minutes: 0,
    }
}

/// Splits the positive-number section of `code` into format characters and literal text.
fn split_format_code(code: &str) -> (String, String) {
    let (mut codes, mut literal) = (String::new(), String::new());
    let mut characters = code.chars();
    while let Some(character) = characters.next() {
        match character {
            ';' => break,
            '"' => literal.extend(characters.by_ref().take_while(|&character| character != '"')),
            '\\' => literal.extend(characters.next()),
            // `_x` pads by the width of x, and `*x` repeats x.
            '_' | '*' => drop(characters.next()),
            '[' => {
                let bracketed: String =
                    characters.by_ref().take_while(|&character| character != ']').collect();
                match bracketed.strip_prefix('$') {
                    Some(currency) => literal.push_str(currency.split('-').next().unwrap_or("")),
                    None if bracketed.chars().all(|character| "hmsHMS".contains(character)) => {
                        codes.push_str(&bracketed)
                    }
                    None => {}
                }
            }
            _ if unit::is_currency_symbol(character) => literal.push(character),
            _ => codes.push(character),
        }
    }
    (codes, literal)
}
