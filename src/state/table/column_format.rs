//! Formats a column's numbers with a common number of decimal places, so that they align.

use crate::core::data::{Column, Table};
use crate::core::numeric::get_decimal_exponent;
use crate::core::text::cell::Interpretation;
use crate::core::text::{format_calendar_value, format_for_input};

/// The number of leading rows sampled for the format, in addition to the visible rows.
const SAMPLE_ROWS: usize = 200;
/// Data is unrounded up to this many significant digits. Longer values are assumed to be quotients.
const MAX_DATA_DIGITS: i32 = 11;
const ROUNDED_DATA_DIGITS: i32 = 6;
/// A short result such as 10.5625 is shown in full, so that it matches a hand calculation.
const MAX_RESULT_DIGITS: i32 = 7;
const ROUNDED_RESULT_DIGITS: i32 = 4;
const MAX_DECIMAL_PLACES: i32 = 12;
/// Spaces with the width of a digit and of a decimal point.
const FIGURE_SPACE: char = '\u{2007}';
const PUNCTUATION_SPACE: char = '\u{2008}';

/// The number format of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnFormat {
    decimal_places: usize,
    has_exponent: bool,
    /// Applies to computed cells. A data column has its own notation.
    has_decimal_comma: bool,
}

/// A table cell that a view computes for a row.
#[derive(Clone, Debug, PartialEq)]
pub enum ComputedCell {
    Number(f64),
    /// A prediction, formatted with enough decimal places to resolve `error`.
    Prediction {
        value: f64,
        error: f64,
    },
    /// A number that is not included in any score.
    Unscored(f64),
    Text(String),
}

impl ColumnFormat {
    /// Uses the fewest decimal places that represent all `values` exactly. If that exceeds
    /// `max_digits`, rounds to `rounded_digits` significant digits of `reference`.
    fn new(values: &[f64], reference: f64, max_digits: i32, rounded_digits: i32) -> Self {
        let magnitudes = values.iter().map(|value| value.abs());
        let max_abs = magnitudes.filter(|magnitude| magnitude.is_finite()).fold(0.0, f64::max);
        let has_exponent = max_abs != 0.0 && !(1e-6..1e15).contains(&max_abs);
        let max_exponent = if has_exponent { 0 } else { get_decimal_exponent(max_abs) };
        let count_decimals = |value: &f64| {
            // Round to 12 significant digits to remove floating-point error.
            let text = format!("{value:.11e}");
            let (digits, exponent) = text.split_once('e')?;
            let decimals = digits.split_once('.')?.1.trim_end_matches('0').len() as i32;
            let is_negligible = value.abs() < 1e-13 * max_abs && max_digits < MAX_DATA_DIGITS;
            let shift = if has_exponent { 0 } else { exponent.parse().ok()? };
            (!is_negligible).then_some(decimals - shift)
        };
        let required = values.iter().filter_map(count_decimals).max().unwrap_or(0);
        let decimals = match required + max_exponent < max_digits || required <= 0 {
            true => required,
            false if has_exponent => rounded_digits - 1,
            false => {
                required.min(rounded_digits - 1 - get_decimal_exponent(reference.min(max_abs)))
            }
        };
        Self {
            decimal_places: decimals.clamp(0, MAX_DECIMAL_PLACES) as usize,
            has_exponent,
            has_decimal_comma: false,
        }
    }

    /// The format of a data column. Sampling the leading rows keeps it stable during scrolling.
    pub fn from_data(column: &Column, visible_rows: std::ops::Range<usize>) -> Self {
        let rows = (0..SAMPLE_ROWS).chain(visible_rows);
        let values: Vec<f64> = rows.filter_map(|row| column.values.get(row).copied()).collect();
        let magnitudes =
            values.iter().map(|value| value.abs()).filter(|&magnitude| magnitude > 0.0);
        // The smallest magnitude keeps three significant digits.
        let reference = 1e3 * magnitudes.fold(f64::INFINITY, f64::min);
        Self::new(&values, reference, MAX_DATA_DIGITS, ROUNDED_DATA_DIGITS)
    }

    pub fn from_computed<'a>(cells: impl Iterator<Item = &'a ComputedCell>) -> Self {
        let numbers = cells.filter_map(|cell| match *cell {
            ComputedCell::Number(value) | ComputedCell::Unscored(value) => Some((value, value)),
            ComputedCell::Prediction { value, error } => Some((value, error)),
            ComputedCell::Text(_) => None,
        });
        let (values, references): (Vec<f64>, Vec<f64>) = numbers.unzip();
        let reference = references.iter().fold(0.0, |max: f64, reference| max.max(reference.abs()));
        Self::new(&values, reference, MAX_RESULT_DIGITS, ROUNDED_RESULT_DIGITS)
    }

    /// Adopts the decimal separator of the first column of `table` that has one.
    pub fn with_separator_from(self, table: &Table) -> Self {
        let separator = table.columns.iter().find_map(|column| column.notation.decimal_separator);
        Self { has_decimal_comma: separator == Some(Interpretation::Second), ..self }
    }

    /// Rewrites `number`, which has a decimal point. With a decimal comma, digits are not grouped.
    pub fn localise(self, number: String) -> String {
        if self.has_decimal_comma { number.replace(',', "").replace('.', ",") } else { number }
    }

    /// Formats `value` as parsable ASCII. Returns an empty string if it is not finite.
    fn format_for_input(self, value: f64) -> String {
        let decimals = self.decimal_places;
        let text = match self.has_exponent {
            _ if !value.is_finite() => return String::new(),
            true => format!("{value:.decimals$e}"),
            // Round half up, as in a hand calculation; Rust rounds half to even.
            false => format!(
                "{:.decimals$}",
                value * (1.0 + 4e-16 * f64::from(decimals > 0 && value.abs() < 1e9))
            ),
        };
        let is_zero = !text.contains(|character| matches!(character, '1'..='9'));
        match text.strip_prefix('-').filter(|_| is_zero) {
            Some(zero) => zero.into(),
            None => text,
        }
    }

    /// Formats `value` with thousands separators and a Unicode minus sign.
    pub fn format_for_display(self, value: f64) -> String {
        let mut text = self.format_for_input(value);
        let start = usize::from(text.starts_with('-'));
        let end = text.find(['.', 'e']).unwrap_or(text.len());
        // Four-digit integers have no separator, since they may be years.
        if end - start > 4 {
            (start + 1..end).rev().skip(2).step_by(3).for_each(|index| text.insert(index, ','));
        }
        self.localise(text.replace('-', "−"))
    }

    /// Formats a cell as a label, a date or a number. A non-zero value that would round to 0 is
    /// unrounded.
    pub fn format_cell(self, column: &Column, row: usize) -> String {
        if column.is_categorical() {
            return column.get_label(row).into();
        }
        let value = column.values.get(row).copied().unwrap_or(f64::NAN);
        format_calendar_value(value, column.column_type).unwrap_or_else(|| {
            let text = self.format_for_input(value);
            let is_rounded_to_zero = text.parse() == Ok(0.0) && value != 0.0;
            column.notation.localise_number(if is_rounded_to_zero {
                format_for_input(value)
            } else {
                text
            })
        })
    }

    /// Right-pads the formatted `number` so that its decimal point aligns with the column's.
    pub(crate) fn pad_decimals(self, number: &str) -> String {
        let is_decimal =
            number.ends_with(|character: char| character.is_ascii_digit()) && !number.contains(' ');
        let decimal_count = number.split_once('.').map(|(_, decimals)| decimals.len());
        let mut text = number.to_owned();
        if is_decimal && !self.has_exponent && decimal_count.unwrap_or(0) < self.decimal_places {
            text.extend(decimal_count.is_none().then_some(PUNCTUATION_SPACE));
            text.extend(std::iter::repeat_n(
                FIGURE_SPACE,
                self.decimal_places - decimal_count.unwrap_or(0),
            ));
        }
        self.localise(text)
    }
}
