//! An estimate's value, standard error and intervals, as displayed values.

use std::fmt;

use super::computed::Computed;
use super::readout::{CURRENCIES, FormattedValue};
use crate::core::text::{
    ColumnType, EstimateInput, NumberText, format_estimate, format_power_of_ten,
};

/// The `unit` of each number begins with its power of ten, if it has one: `× 10⁻⁵ m`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FormattedEstimate {
    pub value: FormattedValue,
    pub error: Option<FormattedValue>,
    /// The bounds omit the unit, unless it is a currency.
    pub intervals: Vec<[FormattedValue; 2]>,
}

/// One number, or two that share their unit and power of ten: `(1.2 ± 0.3) × 10⁻⁵ m`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberPair<'a> {
    pub first: &'a FormattedValue,
    pub separator: &'static str,
    pub second: Option<&'a FormattedValue>,
}

fn build_value(value: f64, text: &NumberText, unit: &str) -> FormattedValue {
    let mut formatted =
        FormattedValue::with_formatter("", Computed::Ready(value), unit, &|_| text.digits.clone());
    if let Some(exponent) = text.exponent {
        let unit = format!("× {} {}", format_power_of_ten(exponent), formatted.unit);
        formatted.unit = unit.trim_end().into();
    }
    formatted
}

impl FormattedEstimate {
    /// `unit` is that of the numbers in `input`.
    pub fn new(input: &EstimateInput, unit: &str) -> Self {
        let text = format_estimate(input);
        let is_year = matches!(input.column_type, ColumnType::YearsSince(_));
        let value_unit = if is_year || text.duration_unit.is_some() { "" } else { unit };
        let bound_unit = if CURRENCIES.contains(&unit) { unit } else { "" };
        let intervals =
            input.intervals.iter().zip(&text.intervals).map(|(interval, [low, high])| {
                [
                    build_value(interval.low, low, bound_unit),
                    build_value(interval.high, high, bound_unit),
                ]
            });
        let error_unit = text.duration_unit.unwrap_or(unit);
        Self {
            value: build_value(input.value, &text.value, value_unit),
            error: (input.standard_error.zip(text.standard_error.as_ref()))
                .map(|(error, text)| build_value(error, text, error_unit)),
            intervals: intervals.collect(),
        }
    }

    /// `124.4339 g`.
    pub fn format_value(&self) -> String {
        NumberPair::from_estimate(&self.value, None).to_string()
    }

    /// `124.4339 ± 0.0038 g`.
    pub fn format_with_error(&self) -> String {
        NumberPair::from_estimate(&self.value, self.error.as_ref()).to_string()
    }

    /// The first interval: `0.53 to 2.21`.
    pub fn format_interval(&self) -> Option<String> {
        self.intervals.first().map(|bounds| NumberPair::from_interval(bounds).to_string())
    }
}

impl<'a> NumberPair<'a> {
    /// An undefined `error` is omitted.
    pub fn from_estimate(value: &'a FormattedValue, error: Option<&'a FormattedValue>) -> Self {
        Self {
            first: value, separator: " ± ", second: error.filter(|error| error.value.is_some())
        }
    }

    pub fn from_interval([low, high]: &'a [FormattedValue; 2]) -> Self {
        Self { first: low, separator: " to ", second: Some(high) }
    }

    pub fn unit(self) -> &'a str {
        &self.second.unwrap_or(self.first).unit
    }

    /// The brackets that make a power of ten apply to both numbers, or empty strings.
    pub fn brackets(self) -> [&'static str; 2] {
        if self.second.is_some() && self.unit().starts_with('×') { ["(", ")"] } else { ["", ""] }
    }
}

impl fmt::Display for NumberPair<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [open, close] = self.brackets();
        write!(formatter, "{open}{}", self.first.text)?;
        if let Some(second) = self.second {
            write!(formatter, "{}{}{close}", self.separator, second.text)?;
        }
        match self.unit() {
            "" => Ok(()),
            unit => write!(formatter, " {unit}"),
        }
    }
}
