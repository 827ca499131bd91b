//! Parses and formats the text of a cell or field, given its type, unit and notation.

use mse_deferred::deferred;

use super::error::InputError;
use super::time::{convert_date, convert_time};
use super::value::parse_value;
use crate::core::numeric::MAX_MAGNITUDE;
use crate::core::text::cell::{self, Cell, Multiplier, ValueType, unit};
use crate::core::text::column_type::ColumnType;
use crate::core::text::format::{format_calendar_value, format_for_input};
use crate::core::text::notation::Notation;
use crate::core::text::units::{UnitScale, shift_decimal_point};

/// What a cell or field expects. The default is a number without a unit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputFormat {
    pub column_type: ColumnType,
    /// The unit of parsed values. Empty if they have none.
    pub unit: String,
    /// The decimal exponent that the heading implies: 6 for `Sales ($m)`.
    pub multiplier_exponent: i32,
    pub notation: Notation,
    /// A value that the input is expected to be near. It selects the day of a time, and the year
    /// or century of a date that has none.
    pub anchor: Option<f64>,
}

/// Parses a number without a unit: `-1.5`, `−1,5`, `3/2`, `2e-3` or `1,234.5`.
pub fn parse_number(text: &str) -> Result<f64, InputError> {
    InputFormat::default().parse(text)
}

impl InputFormat {
    /// The format of a plain number in `unit`, such as a parameter or an uncertainty.
    pub fn from_unit(unit: &str, notation: Notation) -> Self {
        Self { unit: unit.into(), notation, ..Self::default() }
    }

    /// Parses `text` into this unit: `10 ms` is 0.01 in seconds, `4:30` is 4.5 in minutes, and a
    /// date becomes elapsed time.
    #[deferred]
    pub fn parse(&self, text: &str) -> Result<f64, InputError> {
        let text = cell::trim_cell(text);
        let (value, unit) = parse_value(text, self.notation).map_err(|error| match error {
            InputError::NotANumber(_) if text.is_empty() => InputError::Empty,
            InputError::NotANumber(_) => self.create_type_error(text),
            other => other,
        })?;
        let amount = match value.value_type {
            ValueType::Number => Some(self.convert_number(value.amount, unit, text)?),
            ValueType::Time => {
                let scale = (self.column_type, self.unit.as_str());
                convert_time(value, scale, self.notation.time_fields, self.anchor)
            }
            ValueType::Date | ValueType::YearAndTwoDigits | ValueType::DayOfYear => {
                let has_century = !cell::has_two_digit_year(text);
                convert_date(value, has_century, self.column_type, self.anchor)
            }
        };
        match amount.ok_or_else(|| self.create_type_error(text))? {
            amount if amount.abs() <= MAX_MAGNITUDE => Ok(amount + 0.0),
            _ => Err(InputError::TooLarge(text.into())),
        }
    }

    /// Like `parse`, but empty text or a missing-value marker such as `NA` is `None`.
    #[deferred]
    pub fn parse_optional(&self, text: &str) -> Result<Option<f64>, InputError> {
        match Cell::parse(cell::trim_cell(text)) {
            Cell::Empty | Cell::Missing => Ok(None),
            Cell::Text | Cell::Value(..) => self.parse(text).map(Some),
        }
    }

    /// Like `parse_optional`, for a parameter. Results are printed with a decimal point, so
    /// `12.912` is ambiguous if this notation groups thousands with a point.
    pub fn parse_parameter(&self, text: &str) -> Result<Option<f64>, InputError> {
        let value = self.parse_optional(text)?;
        match Self::from_unit(&self.unit, Notation::default()).parse_optional(text) {
            Ok(as_printed) if as_printed != value && text.contains('.') => {
                Err(InputError::AmbiguousPoint(text.trim().into()))
            }
            Ok(_) | Err(_) => Ok(value),
        }
    }

    /// The inverse of `parse_optional`.
    pub fn format(&self, value: Option<f64>) -> String {
        let Some(value) = value.filter(|value| value.is_finite()) else {
            return String::new();
        };
        let number = match self.column_type {
            ColumnType::YearsSince(start) => value + f64::from(start),
            ColumnType::Number
            | ColumnType::Date
            | ColumnType::TimeOfDay
            | ColumnType::Elapsed(_) => value,
        };
        format_calendar_value(value, self.column_type)
            .unwrap_or_else(|| self.notation.localise_number(format_for_input(number)))
    }

    fn create_type_error(&self, text: &str) -> InputError {
        match self.column_type {
            ColumnType::Date => InputError::NotADate(text.into()),
            ColumnType::Elapsed(timeline) if timeline.is_displayed_as_date() => {
                InputError::NotADate(text.into())
            }
            ColumnType::TimeOfDay => InputError::NotATime(text.into()),
            ColumnType::Number | ColumnType::YearsSince(_) | ColumnType::Elapsed(_) => {
                InputError::NotANumber(text.into())
            }
        }
    }

    fn convert_number(&self, amount: f64, unit: &str, text: &str) -> Result<f64, InputError> {
        if unit.is_empty() {
            return Ok(self.resolve_bare_number(amount, text));
        }
        if let Some(exponent) = self.find_multiplier_exponent(unit, text) {
            return Ok(shift_decimal_point(amount, exponent - self.multiplier_exponent));
        }
        if let Some(scale) = UnitScale::between(unit, &self.unit) {
            return Ok(scale.convert(amount));
        }
        let is_flag = unit::is_footnote_flag(unit)
            && (unit.len() == 1
                || !unit::is_known_unit(unit)
                || !unit.starts_with(char::is_alphabetic));
        let (text, has_space) = (text.into(), text.contains(char::is_whitespace));
        match unit {
            "%" if self.unit.is_empty() => Ok(shift_decimal_point(amount, -2)),
            _ if is_flag && self.notation.has_footnote_flags => Ok(amount),
            // An attached suffix, as in `2x`, is more likely a typo than a unit.
            _ if !has_space && !unit::is_known_unit(unit) => Err(InputError::NotANumber(text)),
            _ if self.unit.is_empty() => {
                Err(InputError::UnexpectedUnit { text, unit: unit.into() })
            }
            _ => Err(InputError::WrongUnit {
                text,
                unit: unit.into(),
                expected_unit: self.unit.clone(),
            }),
        }
    }

    /// If `text` has a multiplier and no other unit than this format's, returns the decimal
    /// exponent that is left to apply. The cell grammar has applied one that follows a currency.
    fn find_multiplier_exponent(&self, suffix: &str, text: &str) -> Option<i32> {
        let (exponent, unit) = match unit::is_currency(suffix) {
            true => (Multiplier::is_suffix_of(text).then_some(0)?, suffix),
            false => Multiplier::parse(suffix)
                .filter(|multiplier| multiplier.is_certain || self.notation.has_multiplier_symbols)
                .map(|multiplier| (multiplier.exponent, multiplier.unit))?,
        };
        let is_in_heading = self.unit.is_empty() && self.multiplier_exponent != 0;
        (self.column_type == ColumnType::Number && (self.unit.contains(unit) || is_in_heading))
            .then_some(exponent)
    }

    /// A number without a unit may be a calendar year, or a date in the column's numeric notation.
    fn resolve_bare_number(&self, amount: f64, text: &str) -> f64 {
        // 2030 is a calendar year, and 59 is an offset from `start`.
        if let ColumnType::YearsSince(start) = self.column_type
            && amount > f64::from(start) / 2.0
        {
            return amount - f64::from(start);
        }
        let decode_date = |order| {
            let date = cell::decode_numeric_date(amount, text, Some(order), None)?;
            let value = convert_date(date, text.len() > 6, self.column_type, self.anchor)?;
            let (is_dotted, anchor) = (amount < 32.0, self.anchor.unwrap_or(0.0));
            (is_dotted || (value - anchor).abs() < (amount - anchor).abs()).then_some(value)
        };
        self.notation.numeric_dates.and_then(decode_date).unwrap_or(amount)
    }
}
