//! Numbers that encode dates, as digit groups or as offsets from an epoch.

use serde::{Deserialize, Serialize};

use super::datetime::{parse_date_fields, parse_dotted_date};
use super::{Value, ValueType, is_year};
use crate::core::text::calendar::{DAY, SECOND, timestamp_from_date};

const SPREADSHEET_EPOCH: f64 = -25_569.0 * DAY;

/// The order of the fields in a six-digit date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum DigitOrder {
    #[default]
    YearMonthDay,
    DayMonthYear,
    MonthDayYear,
}

impl DigitOrder {
    pub const ALL: [Self; 3] = [Self::YearMonthDay, Self::DayMonthYear, Self::MonthDayYear];

    pub fn parse(self, text: &str) -> Option<f64> {
        let offsets = match self {
            Self::YearMonthDay => [0, 2, 4],
            Self::DayMonthYear => [4, 2, 0],
            Self::MonthDayYear => [4, 0, 2],
        };
        let [year, month, day] = offsets.map(|start| text.get(start..start + 2));
        parse_date_fields(year?, month?, day?).filter(|_| is_six_digits(text))
    }
}

fn is_six_digits(text: &str) -> bool {
    text.len() == 6 && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Decodes `number`, written as `text`: `01.2022`, `20240309`, six digits in `order`, a spreadsheet
/// serial date counted from `epoch`, or a Unix timestamp in seconds or milliseconds.
pub(crate) fn decode_numeric_date(
    number: f64,
    text: &str,
    order: Option<DigitOrder>,
    epoch: Option<f64>,
) -> Option<Value> {
    let integer = number as u32;
    let timestamp_ms = match number {
        ..32.0 => return parse_dotted_date(text),
        ..1e6 if is_six_digits(text) => order?.parse(text)?,
        _ if is_year(number) => timestamp_from_date(integer as i16, 1, 1)?,
        ..1e5 => epoch.unwrap_or(SPREADSHEET_EPOCH) + (number * DAY).round(),
        1e7..1e8 => {
            let (month, day) = (integer / 100 % 100, integer % 100);
            timestamp_from_date((integer / 10_000) as i16, month as i8, day as i8)?
        }
        1e8..1e11 => number * SECOND,
        1e11..1e14 => number,
        _ => return None,
    };
    Some(Value::new(ValueType::Date, timestamp_ms))
}
