//! Formats an estimate: a value with its standard error and intervals, rounded together.
//!
//! The resolution is the smallest of the error and the distances from the value to the bounds.
//! Numbers are rounded at its second digit, so an interval never collapses onto its value.

use super::calendar::{
    DAY, HOUR, MINUTE, SECOND, format_time_of_day, format_timestamp, timestamp_from_years,
};
use super::column_type::ColumnType;
use super::format::{
    DecimalDigits, POSITIONAL_EXPONENTS, format_score, format_significant, format_with_resolution,
};
use crate::core::numeric::{Interval, compute_power_of_ten, get_decimal_exponent};

/// The smallest resolution, relative to the value, whose second digit an `f64` can represent.
const MIN_RELATIVE_RESOLUTION: f64 = 1e-13;
/// A positive interval whose upper bound exceeds this multiple of the value has no shared exponent.
const MAX_BOUND_RATIO: f64 = 1e3;
/// Significant digits of a value whose error is zero.
const EXACT_DIGITS: usize = 12;
const YEAR: f64 = 365.25 * DAY;
/// `(minimum resolution, rounding step, maximum text length)`, with durations in milliseconds. The
/// length truncates `2024-03-09` to a year or a month.
const CALENDAR_PRECISIONS: [(f64, f64, usize); 6] = [
    (10.0 * YEAR, DAY, 4),
    (YEAR, DAY, 7),
    (2.0 * DAY, DAY, usize::MAX),
    (10.0 * HOUR, HOUR, usize::MAX),
    (2.0 * MINUTE, MINUTE, usize::MAX),
    (0.0, SECOND, usize::MAX),
];
const DURATION_UNITS: [(f64, &str); 4] =
    [(YEAR, "years"), (DAY, "days"), (HOUR, "hours"), (MINUTE, "min")];

#[derive(Clone, Debug, Default)]
pub struct EstimateInput {
    pub value: f64,
    pub standard_error: Option<f64>,
    pub intervals: Vec<Interval>,
    pub column_type: ColumnType,
    /// The range of the data, which sets the precision when there is no non-zero uncertainty.
    pub data_range: Option<Interval>,
}

/// `digits` × 10^`exponent`, or a date or time in `digits`.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberText {
    pub digits: String,
    pub exponent: Option<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EstimateText {
    pub value: NumberText,
    pub standard_error: Option<NumberText>,
    pub intervals: Vec<[NumberText; 2]>,
    /// The unit of `standard_error`, if `value` is a date or time.
    pub duration_unit: Option<&'static str>,
}

impl From<String> for NumberText {
    fn from(digits: String) -> Self {
        Self { digits, exponent: None }
    }
}

/// The decimal exponent of the second digit of the rounded `error`: −2 for 0.0996 (0.10).
fn find_error_exponent(error: f64) -> Option<i32> {
    let digits = DecimalDigits::new(error, Some(2)).filter(|_| error > 0.0)?;
    Some(digits.exponent - 1)
}

/// The digits of `value` down to 10^`last_exponent`, including trailing zeros.
fn round_digits_to_exponent(value: f64, last_exponent: i32) -> Option<DecimalDigits> {
    let mut number = match get_decimal_exponent(value) - last_exponent + 1 {
        digit_count @ 1.. if value != 0.0 => DecimalDigits::new(value, Some(digit_count as usize))?,
        _ if value.abs() >= 0.5 * compute_power_of_ten(last_exponent) => {
            DecimalDigits::new(compute_power_of_ten(last_exponent).copysign(value), Some(1))?
        }
        _ => DecimalDigits {
            exponent: last_exponent,
            ..DecimalDigits::new(0.0 * value.abs(), None)?
        },
    };
    while (number.digits.len() as i32) <= number.exponent - last_exponent {
        number.digits.push('0');
    }
    Some(number)
}

impl EstimateInput {
    /// `None` if the error and the interval widths are all zero or absent.
    fn find_resolution(&self) -> Option<f64> {
        let bounds = self.intervals.iter().flat_map(|interval| [interval.low, interval.high]);
        let distances = bounds.map(|bound| (bound - self.value).abs()).chain(self.standard_error);
        distances.filter(|distance| *distance > 0.0).reduce(f64::min)
    }

    /// The width of the smallest interval that contains the data and the value.
    fn compute_span(&self) -> Option<f64> {
        Some(self.data_range?.union(Interval::from_point(self.value)).width())
    }

    /// Raises non-zero uncertainties to `min_uncertainty`.
    fn with_min_uncertainty(&self, min_uncertainty: f64) -> Self {
        let has_error = self.standard_error.is_some_and(|error| error > 0.0);
        let min_interval =
            Interval::new(self.value - min_uncertainty, self.value + min_uncertainty);
        let widen = |&interval: &Interval| match has_error || interval.width() > 0.0 {
            true => interval.union(min_interval),
            false => interval,
        };
        let raise = |error: f64| if has_error { error.max(min_uncertainty) } else { error };
        Self {
            standard_error: self.standard_error.map(raise),
            intervals: self.intervals.iter().map(widen).collect(),
            ..*self
        }
    }

    fn format_each(&self, format: &dyn Fn(f64) -> Option<NumberText>) -> Option<EstimateText> {
        let format_bounds =
            |interval: &Interval| Some([format(interval.low)?, format(interval.high)?]);
        Some(EstimateText {
            value: format(self.value)?,
            standard_error: None,
            intervals: self.intervals.iter().map(format_bounds).collect::<Option<_>>()?,
            duration_unit: None,
        })
    }

    /// `None` if there is no non-zero uncertainty, or a number is not finite.
    fn format_to_resolution(&self) -> Option<EstimateText> {
        let input = self.with_min_uncertainty(MIN_RELATIVE_RESOLUTION * self.value.abs());
        let last_exponent = find_error_exponent(input.find_resolution()?)?;
        let round = |value| round_digits_to_exponent(value, last_exponent);
        let value_exponent = round(input.value)?.exponent;
        let exponent = (input.standard_error.and_then(round))
            .map_or(value_exponent, |error| error.exponent.max(value_exponent));
        let is_positional =
            POSITIONAL_EXPONENTS.contains(&exponent) || (exponent > 0 && last_exponent <= 0);
        let format = |value| {
            let number = round(value)?;
            let integer_digits = number.exponent + 1 - if is_positional { 0 } else { exponent };
            let digits = match is_positional && number.digits == "0" && last_exponent >= 0 {
                true => "0".into(),
                false => number.format(integer_digits, integer_digits > 4, '−'),
            };
            Some(NumberText { digits, exponent: (!is_positional).then_some(exponent) })
        };
        let mut text = input.format_each(&format)?;
        text.standard_error = input.standard_error.and_then(format);
        for (interval, bounds) in input.intervals.iter().zip(&mut text.intervals) {
            if interval.low > 0.0 && interval.high > MAX_BOUND_RATIO * input.value {
                let low_digits = (get_decimal_exponent(interval.low) - last_exponent + 1).max(2);
                *bounds = [(interval.low, low_digits as usize), (interval.high, 2)]
                    .map(|(bound, digits)| format_significant(bound, digits).into());
            }
        }
        Some(text)
    }

    fn format_number(&self) -> EstimateText {
        self.format_to_resolution().unwrap_or_else(|| {
            let format = |value| match (self.compute_span(), self.standard_error) {
                (Some(span), _) => format_with_resolution(value, span).into(),
                (None, Some(_)) => format_significant(value, EXACT_DIGITS).into(),
                (None, None) => format_score(value).into(),
            };
            let format_bounds = |interval: &Interval| [interval.low, interval.high].map(format);
            EstimateText {
                value: format(self.value),
                standard_error: self.standard_error.map(format),
                intervals: self.intervals.iter().map(format_bounds).collect(),
                duration_unit: None,
            }
        })
    }

    /// `unit_ms` is the duration of one unit of the column. `to_timestamp` converts a value to
    /// milliseconds. `None` if a number has no representation in the calendar.
    fn format_calendar(
        &self,
        unit_ms: f64,
        to_timestamp: &dyn Fn(f64) -> Option<f64>,
    ) -> Option<EstimateText> {
        let is_time_of_day = self.column_type == ColumnType::TimeOfDay;
        let resolution = self.find_resolution().or(self.compute_span().map(|span| span / 100.0));
        let resolution_ms = resolution.unwrap_or(0.0) * unit_ms;
        let (_, step, max_length) =
            CALENDAR_PRECISIONS.into_iter().find(|&(min_resolution, step, _)| {
                resolution_ms >= min_resolution && !(is_time_of_day && step == DAY)
            })?;
        let mut text = self.with_min_uncertainty(SECOND / unit_ms).format_each(&|value| {
            let timestamp = (to_timestamp(value)? / step).round() * step;
            let digits = match is_time_of_day {
                true => format_time_of_day((timestamp / SECOND) as u32),
                false => format_timestamp(timestamp)?.chars().take(max_length).collect(),
            };
            Some(digits.into())
        })?;
        let error_ms = self.standard_error.unwrap_or(0.0) * unit_ms;
        let (duration_ms, unit) = (DURATION_UNITS.into_iter())
            .find(|(duration_ms, _)| error_ms >= 2.0 * duration_ms)
            .unwrap_or((SECOND, "s"));
        let standard_error = self.standard_error.map(|_| error_ms / duration_ms);
        text.standard_error =
            Self { standard_error, ..Self::default() }.format_number().standard_error;
        text.duration_unit = Some(unit);
        Some(text)
    }

    fn with_offset(&self, offset: f64) -> Self {
        let shift =
            |interval: Interval| Interval::new(interval.low + offset, interval.high + offset);
        Self {
            value: self.value + offset,
            intervals: self.intervals.iter().copied().map(shift).collect(),
            data_range: self.data_range.map(shift),
            ..*self
        }
    }
}

/// Formats `input` as numbers with a shared exponent, or as dates or times, by its column type.
pub fn format_estimate(input: &EstimateInput) -> EstimateText {
    let text = match input.column_type {
        ColumnType::Date => input.format_calendar(YEAR, &timestamp_from_years),
        ColumnType::TimeOfDay => {
            input.format_calendar(HOUR, &|hours| (hours >= 0.0).then_some(hours * HOUR))
        }
        ColumnType::Elapsed(timeline) if timeline.is_displayed_as_date() => input
            .format_calendar(timeline.unit.duration_ms(), &|elapsed| {
                timeline.timestamp_from_elapsed(elapsed)
            }),
        ColumnType::YearsSince(start) => Some(input.with_offset(start.into()).format_number()),
        ColumnType::Number | ColumnType::Elapsed(_) => None,
    };
    text.unwrap_or_else(|| input.format_number())
}
