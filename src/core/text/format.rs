//! Number formatting. The output never contains NaN, infinity or −0.

use super::calendar::{format_date, format_time_of_day, format_timestamp};
use super::column_type::ColumnType;
use crate::core::numeric::get_decimal_exponent;

/// Placeholder for an undefined number. The caller displays the reason.
pub const UNDEFINED_PLACEHOLDER: &str = "–";
const DISPLAY_DIGITS: usize = 4;
/// Decimal exponents that are formatted in positional notation.
pub(super) const POSITIONAL_EXPONENTS: std::ops::Range<i32> = -4..10;

/// A finite number's decimal digits, without trailing zeros, and the power of ten of the first.
pub(super) struct DecimalDigits {
    pub is_negative: bool,
    pub digits: String,
    pub exponent: i32,
}

impl DecimalDigits {
    /// Rounds to `count` significant digits, or to the shortest round-trip digits if `None`.
    pub(super) fn new(value: f64, count: Option<usize>) -> Option<Self> {
        let magnitude = value.abs();
        let text = match count {
            // Round half away from zero (0.15625 to 0.1563); Rust's formatter rounds half to even.
            Some(count) => format!("{:.*e}", count.clamp(1, 15) - 1, magnitude * (1.0 + 4e-16)),
            None => format!("{magnitude:e}"),
        };
        let (mantissa, exponent) = text.split_once('e')?;
        let mut digits: String = mantissa.chars().filter(|&c| c != '.').collect();
        while digits.len() > 1 && digits.ends_with('0') {
            digits.pop();
        }
        Some(Self { is_negative: value < 0.0, digits, exponent: exponent.parse().ok()? })
    }

    /// Formats the digits with `integer_digits` of them before the decimal point.
    pub(super) fn format(&self, integer_digits: i32, grouped: bool, minus: char) -> String {
        let mut text = String::new();
        if self.is_negative {
            text.push(minus);
        }
        for index in (integer_digits - 1).min(0)..integer_digits.max(self.digits.len() as i32) {
            if index == integer_digits {
                text.push('.');
            } else if grouped
                && index > 0
                && index < integer_digits
                && (integer_digits - index) % 3 == 0
            {
                text.push(',');
            }
            let digit = self.digits.as_bytes().get(index as usize);
            text.push(digit.map_or('0', |&digit| digit as char));
        }
        text
    }

    /// Also true for long digit strings, such as timestamps, which an exponent would not shorten.
    fn is_positional(&self) -> bool {
        POSITIONAL_EXPONENTS.contains(&self.exponent)
            || (0..self.digits.len() as i32 + 3).contains(&self.exponent)
    }
}

fn format_for_display(value: f64, count: Option<usize>, grouped: bool) -> String {
    match DecimalDigits::new(value, count) {
        None => UNDEFINED_PLACEHOLDER.into(),
        // Four-digit integers, such as years, have no group separator.
        Some(number) if number.is_positional() => {
            number.format(number.exponent + 1, grouped && number.exponent > 3, '−')
        }
        Some(number) => {
            format!("{} × {}", number.format(1, false, '−'), format_power_of_ten(number.exponent))
        }
    }
}

pub const SUPERSCRIPT_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Formats `exponent` in superscript characters: `⁻¹⁵`.
pub fn format_superscript(exponent: i32) -> String {
    let to_superscript =
        |c: char| c.to_digit(10).map_or('⁻', |digit| SUPERSCRIPT_DIGITS[digit as usize]);
    exponent.to_string().chars().map(to_superscript).collect()
}

/// Formats ten to the power `exponent`: `10⁻¹⁵`.
pub fn format_power_of_ten(exponent: i32) -> String {
    format!("10{}", format_superscript(exponent))
}

fn count_score_digits(value: f64) -> usize {
    let exponent = get_decimal_exponent(value);
    let integer_digits = if POSITIONAL_EXPONENTS.contains(&exponent) { exponent + 1 } else { 0 };
    DISPLAY_DIGITS.max(integer_digits.max(0) as usize)
}

/// Formats `value` to four significant digits, or its whole integer part if that is longer.
pub fn format_score(value: f64) -> String {
    format_significant(value, count_score_digits(value))
}

pub fn format_significant(value: f64, digits: usize) -> String {
    format_for_display(value, Some(digits), true)
}

/// Formats `values`, divided by `10^scale_exponent`, in positional notation with the same number of
/// decimal places and the same digit grouping. Zero is `0`.
pub fn format_uniformly(values: &[f64], scale_exponent: i32) -> Vec<String> {
    let numbers = || values.iter().map(|&value| DecimalDigits::new(value, Some(15)));
    let (mut decimal_places, mut is_grouped) = (0, false);
    for number in numbers().flatten().filter(|number| number.digits != "0") {
        let integer_digits = number.exponent + 1 - scale_exponent;
        decimal_places = decimal_places.max(number.digits.len() as i32 - integer_digits);
        is_grouped |= integer_digits > 4;
    }
    let format = |number: Option<DecimalDigits>| match number {
        None => UNDEFINED_PLACEHOLDER.into(),
        Some(number) if number.digits == "0" => number.digits,
        Some(mut number) => {
            let integer_digits = number.exponent + 1 - scale_exponent;
            while (number.digits.len() as i32) < integer_digits + decimal_places {
                number.digits.push('0');
            }
            number.format(integer_digits, is_grouped, '−')
        }
    };
    numbers().map(format).collect()
}

/// Formats `value` with enough digits to resolve `resolution` at the precision of a score.
pub fn format_with_resolution(value: f64, resolution: f64) -> String {
    if resolution == 0.0 {
        return format_significant(value, 12);
    }
    let extra = (get_decimal_exponent(value) - get_decimal_exponent(resolution)).max(0) as usize;
    format_significant(value, count_score_digits(value).max(count_score_digits(resolution) + extra))
}

/// Formats `value` at round-trip precision, without digit grouping.
pub fn format_exact(value: f64) -> String {
    format_for_display(value, None, false)
}

/// Formats `value` in ASCII at round-trip precision: `-3.7e-15`. Empty for a missing value.
pub fn format_for_input(value: f64) -> String {
    match DecimalDigits::new(value, None) {
        None => String::new(),
        Some(number) if number.is_positional() || (0..15).contains(&number.exponent) => {
            number.format(number.exponent + 1, false, '-')
        }
        Some(number) => format!("{}e{}", number.format(1, false, '-'), number.exponent),
    }
}

/// Formats `value` as a date or time. `None` if `column_type` is displayed as a number.
pub fn format_calendar_value(value: f64, column_type: ColumnType) -> Option<String> {
    match column_type {
        ColumnType::Date => format_date(value),
        ColumnType::TimeOfDay if value >= 0.0 => {
            Some(format_time_of_day((value * 3600.0).round() as u32))
        }
        ColumnType::Elapsed(timeline) if timeline.is_displayed_as_date() => {
            format_timestamp(timeline.timestamp_from_elapsed(value)?)
        }
        ColumnType::Number
        | ColumnType::TimeOfDay
        | ColumnType::YearsSince(_)
        | ColumnType::Elapsed(_) => None,
    }
}

/// Formats a table cell as a date, a time or a number of up to 15 significant digits.
pub fn format_cell(value: f64, column_type: ColumnType) -> String {
    format_calendar_value(value, column_type).unwrap_or_else(|| format_significant(value, 15))
}

pub fn format_count(number: usize) -> String {
    DecimalDigits::new(number as f64, None)
        .map_or_else(String::new, |n| n.format(n.exponent + 1, true, '-'))
}

/// `1 point`, `1,200 points`.
pub fn format_count_with_noun(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", format_count(number))
}

/// Formats `fraction` as a percentage. Never rounds to 0% or 100%.
pub fn format_percent(fraction: f64) -> String {
    match fraction * 100.0 {
        small if small > 0.0 && small < 0.001 => "under 0.001%".into(),
        large if large > 99.99 && large < 100.0 => "over 99.99%".into(),
        large if large >= 99.5 => format!("{}%", format_significant(large, 4)),
        other => format!("{}%", format_significant(other, 2)),
    }
}

/// Formats R² with enough digits to distinguish it from 1.
pub fn format_r_squared(value: f64) -> String {
    let nines = -get_decimal_exponent(1.0 - value);
    format_significant(value, DISPLAY_DIGITS.max(nines.max(0) as usize + 1))
}

/// The unit of a squared error: `g²`, `s⁴`, `(km/s)²`.
pub fn format_squared_unit(unit: &str) -> String {
    if unit.is_empty() {
        String::new()
    } else if unit.chars().count() == 1 || unit.chars().all(char::is_alphabetic) {
        format!("{unit}²")
    } else if let Some(base) = unit.strip_suffix('²')
        && base.chars().all(char::is_alphabetic)
    {
        format!("{base}⁴")
    } else {
        format!("({unit})²")
    }
}

/// Lists up to 8 of `total` rows, 1-based: `rows 3, 4 and 5`, `rows 1, 2, … and 90 more`.
pub fn format_row_list(rows: &mut dyn Iterator<Item = usize>, total: usize) -> String {
    let mut items: Vec<String> = rows.take(8).map(|row| (row + 1).to_string()).collect();
    if total > items.len() {
        items.push(format!("{} more", format_count(total - items.len())));
    }
    match items.split_last() {
        Some((last, [])) => format!("row {last}"),
        Some((last, others)) => format!("rows {} and {last}", others.join(", ")),
        None => "no rows".into(),
    }
}
