//! Date and time parsing. A bare number is never parsed as a date or time.

use super::calendar_names::{is_weekday_name, parse_month_name};
use super::{Ambiguity, Value, ValueType, is_listed};
use crate::core::text::calendar::{HOUR, MINUTE, SECOND, timestamp_from_date};

/// The year assigned to a date without one. A leap year, so that 29 February is valid.
pub const NOMINAL_YEAR: i16 = 2000;
/// Month names in some language that are labels in `Set 1`, `Gen-12` or `Julio 15`.
const LABEL_WORDS: &str = "set gen out mag ago lip list giu ene marca marco julio maja mei";
/// Words between or after the fields of a date, as in `9 de marzo de 2024`.
const FILLER_WORDS: &str = "de del of r г";

pub(crate) fn is_calendar_word(word: &str) -> bool {
    is_month_name(word) || is_weekday_name(word)
}

/// Whether `text` is a quarter, such as `2024 Q3`.
pub(crate) fn is_quarter(text: &str) -> bool {
    parse_quarter(text).is_some()
}

/// Whether the date in `text` has no four-digit year.
pub(crate) fn has_two_digit_year(text: &str) -> bool {
    let date = text.split(':').next().unwrap_or_default();
    date.split(|character: char| !character.is_ascii_digit()).all(|digits| digits.len() != 4)
}

/// Returns the UTC offset, in minutes, of a date and time. Zero if `text` has none.
pub(crate) fn find_utc_offset(text: &str) -> i16 {
    let has_sign = text.split_once(':').is_some_and(|(_, rest)| rest.contains(['+', '-']));
    has_sign.then(|| parse_datetime(text)).flatten().map_or(0, |value| value.utc_offset_minutes)
}

pub(crate) fn parse_datetime(text: &str) -> Option<Value> {
    let Some(colon) = text.bytes().position(|byte| byte == b':') else {
        return parse_date(text);
    };
    let before = text[..colon].trim_end_matches(|character: char| character.is_ascii_digit());
    let (time, offset) = parse_time(&text[before.len()..])?;
    let sign = match before {
        "" => 1.0,
        "-" | "−" => -1.0,
        _ => {
            let mut date = parse_date(before.trim_end_matches(['T', ' ', ',']))?;
            date.utc_offset_minutes = (offset / MINUTE) as i16;
            date.amount += time.amount - offset;
            return Some(date);
        }
    };
    Some(Value { amount: sign * time.amount, ..time })
}

/// Parses `01.2022` or `28.01` as a date, for a column known not to contain decimals.
pub fn parse_dotted_date(text: &str) -> Option<Value> {
    let (first, second) = text.split_once('.')?;
    match second.len() {
        4 => to_unambiguous_value(ValueType::Date, parse_date_fields(second, first, "1")),
        2 => parse_day_of_year(second, first),
        _ => None,
    }
}

fn to_unambiguous_value(value_type: ValueType, timestamp_ms: Option<f64>) -> Option<Value> {
    Some(Value::new(value_type, timestamp_ms?))
}

fn parse_date(text: &str) -> Option<Value> {
    // Fast path for ISO 8601 dates, the usual format in large files.
    if let [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _] = text.as_bytes() {
        return to_unambiguous_value(
            ValueType::Date,
            parse_date_fields(&text[..4], &text[5..7], &text[8..]),
        );
    }
    if let Some(start) = parse_period(text) {
        return to_unambiguous_value(ValueType::Date, Some(start));
    }
    let is_separator = |character: char| "-/., 年月日".contains(character);
    let mut parts = text.split(is_separator).filter(|part| {
        part.starts_with(|character: char| character.is_ascii_digit())
            || !(part.is_empty() || is_listed(part, FILLER_WORDS))
    });
    let first = parts.next().filter(|first| text.starts_with(first))?;
    // `mar` abbreviates both March and, in Romance languages, Tuesday.
    let is_weekday =
        is_weekday_name(first) && (!is_month_name(first) || parts.clone().count() == 3);
    let first = if is_weekday { parts.next()? } else { first };
    match (parts.next()?, parts.next(), parts.next()) {
        (second, None, _) => parse_two_part_date(text, first, second),
        (second, Some(third), None) => parse_three_part_date(text, [first, second, third]),
        _ => None,
    }
}

fn parse_two_part_date(text: &str, first: &str, second: &str) -> Option<Value> {
    let parse_month =
        |year, month| to_unambiguous_value(ValueType::Date, parse_date_fields(year, month, "1"));
    match (is_month_name(first), is_month_name(second)) {
        // Spreadsheets write `Mar-24` for a month, and `24-Mar` for a day.
        (true, false)
            if second.len() != 4
                && first.starts_with(char::is_uppercase)
                && is_listed(first, LABEL_WORDS) =>
        {
            None
        }
        (true, false) if second.len() == 4 || text.contains('-') => parse_month(second, first),
        (true, false) => parse_day_of_year(first, second),
        (false, true) if first.len() == 4 => parse_month(first, second),
        (false, true) => parse_day_of_year(second, first),
        _ if text.ends_with('月') && first.len() == 4 => parse_month(first, second),
        _ if text.ends_with('.') && text.matches('.').count() == 2 => {
            parse_day_of_year(second, first)
        }
        _ if text.len() != 7 || !text.contains(['-', '/']) => None,
        _ if second.len() == 4 => parse_month(second, first),
        _ if first.len() == 4 => {
            let is_next_year = second.parse() == Ok((first.parse::<u16>().ok()? + 1) % 100);
            let school_year = parse_date_fields(first, "1", "1").filter(|_| is_next_year);
            let month = parse_date_fields(first, second, "1");
            Value::from_interpretations(ValueType::YearAndTwoDigits, month, school_year)
        }
        _ => None,
    }
}

fn parse_three_part_date(text: &str, [first, second, third]: [&str; 3]) -> Option<Value> {
    let is_split_by = |separator: char| text.trim_end_matches('.').matches(separator).count() == 2;
    let has_separators = ['-', '/', '.'].into_iter().any(is_split_by) || text.ends_with('日');
    let timestamp_ms = match () {
        () if is_month_name(first) => parse_date_fields(third, first, second),
        () if !is_month_name(second) && !has_separators => None,
        () if first.len() == 4 => parse_date_fields(first, second, third),
        // Dot-separated dates occur only in day-first locales.
        () if is_month_name(second) || is_split_by('.') => parse_date_fields(third, second, first),
        () => {
            let (day_first, month_first) =
                (parse_date_fields(third, second, first), parse_date_fields(third, first, second));
            return Value::from_interpretations(ValueType::Date, day_first, month_first);
        }
    };
    to_unambiguous_value(ValueType::Date, timestamp_ms)
}

/// Parses `2024-Q3`, `Q3 2024` or `2024M07` to the timestamp of the period's first day.
fn parse_period(text: &str) -> Option<f64> {
    let separators = ['-', '/', ' '];
    if let Some((year, month)) = text.split_once('M').filter(|(year, _)| year.len() >= 4) {
        return parse_date_fields(year.trim_end_matches(separators), month, "1");
    }
    parse_quarter(text)
}

/// `T` stands for quarter in Romance languages, and `K` in Dutch and the Nordic ones.
fn parse_quarter(text: &str) -> Option<f64> {
    let separators = ['-', '/', ' '];
    let (before, after) = text.split_once(['Q', 'T', 'K'])?;
    let (number, after) = after.split_at_checked(1)?;
    let year = match (before, after) {
        ("", year) | (year, "") => year.trim_matches(separators),
        _ => return None,
    };
    let month = ["1", "4", "7", "10"].get(number.parse::<usize>().ok()?.checked_sub(1)?)?;
    parse_date_fields(year, month, "1").filter(|_| year.len() == 4)
}

fn parse_day_of_year(month: &str, day: &str) -> Option<Value> {
    to_unambiguous_value(ValueType::DayOfYear, parse_month_and_day(NOMINAL_YEAR, month, day))
}

pub fn parse_date_fields(year: &str, month: &str, day: &str) -> Option<f64> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        // 58 is 1958, since most data is historical. A column's order may move the century.
        (2, year @ ..40) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    parse_month_and_day(year, month, day)
}

fn parse_month_and_day(year: i16, month: &str, day: &str) -> Option<f64> {
    let month_by_name = || parse_month_name(month);
    let parse_field = |text: &str| text.parse().ok().filter(|_| text.len() <= 2);
    let day = match day.split_at_checked(day.len().saturating_sub(2)) {
        Some((number, "st" | "nd" | "rd" | "th" | "er" | "º")) => number,
        _ => day,
    };
    timestamp_from_date(year, parse_field(month).or_else(month_by_name)?, parse_field(day)?)
}

fn is_month_name(word: &str) -> bool {
    parse_month_name(word).is_some()
}

/// Parses a time. Returns the value and its UTC offset in milliseconds.
fn parse_time(text: &str) -> Option<(Value, f64)> {
    let end = text.find(|character: char| {
        !character.is_ascii_digit() && !matches!(character, ':' | '.' | ',')
    });
    let (clock, rest) = text.split_at(end.unwrap_or(text.len()));
    let (first, after) = clock.split_once(':')?;
    let first = f64::from(first.parse::<u32>().ok()?);
    let (ambiguity, amount) = match after.split_once(':') {
        Some((minutes, seconds)) if minutes.len() == 2 => {
            let after_hour = 60.0 * parse_seconds(minutes)? + parse_seconds(seconds)?;
            (Ambiguity::Unambiguous, first * HOUR + after_hour)
        }
        Some(_) => return None,
        None if after.len() == 2 => {
            (Ambiguity::Ambiguous, first * HOUR + 60.0 * parse_seconds(after)?)
        }
        None => (Ambiguity::SecondOnly, first * MINUTE + parse_seconds(after)?),
    };
    let rest = rest.trim();
    let (suffix, zone) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    // `8:00-9:00` is a range of times.
    let is_range = suffix.is_empty() && zone.len() == 5 && zone.contains(':');
    if is_range {
        return None;
    }
    let offset = if zone.is_empty() { 0.0 } else { parse_utc_offset(zone)? };
    let shift = match suffix.trim_end().trim_end_matches("UTC").trim_end_matches("GMT").trim_end() {
        _ if rest.is_empty() => None,
        "" | "Z" | "h" | "Uhr" => Some(0.0),
        "AM" | "am" | "a.m." if first <= 12.0 => Some(first % 12.0 - first),
        "PM" | "pm" | "p.m." if first <= 12.0 => Some(first % 12.0 + 12.0 - first),
        _ => return None,
    };
    let value = Value {
        value_type: ValueType::Time,
        utc_offset_minutes: 0,
        ambiguity: shift.map_or(ambiguity, |_| Ambiguity::FirstOnly),
        amount: amount + shift.unwrap_or(0.0) * HOUR,
    };
    Some((value, offset))
}

/// Parses seconds (`05`, `05.25`) to milliseconds. Accepts 60, for a leap second.
fn parse_seconds(text: &str) -> Option<f64> {
    let (integer, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let integer = integer.parse::<u8>().ok().filter(|_| integer.len() == 2)?;
    let fraction = fraction.get(..9).unwrap_or(fraction);
    let denominator = f64::from(10_u32.pow(fraction.len() as u32));
    let fraction = f64::from(fraction.parse::<u32>().ok()?) * SECOND / denominator;
    (integer <= 60).then(|| f64::from(integer) * SECOND + fraction)
}

/// Parses `+02:00`, `-0530` or `+2` to milliseconds.
fn parse_utc_offset(zone: &str) -> Option<f64> {
    let (hours, minutes) = zone.split_at_checked(zone.find(':').unwrap_or(zone.len().min(3)))?;
    let minutes: u8 = match minutes.trim_start_matches(':') {
        "" => 0,
        minutes => minutes.parse().ok()?,
    };
    let magnitude =
        f64::from(hours.get(1..)?.parse::<u8>().ok()?) * HOUR + f64::from(minutes) * MINUTE;
    (magnitude <= 14.0 * HOUR).then_some(if zone.starts_with('-') { -magnitude } else { magnitude })
}
