//! The cell grammar, shared by file import, paste and typed input. See docs/data.md.
//!
//! An ambiguous cell has two interpretations. The parser reports which are valid, and the caller
//! selects one.

mod calendar_names;
mod datetime;
mod multiplier;
mod number;
mod numeric_date;
pub mod unit;

pub(crate) use calendar_names::parse_month_name;
pub use datetime::{NOMINAL_YEAR, parse_date_fields, parse_dotted_date};
pub(crate) use datetime::{find_utc_offset, has_two_digit_year, is_quarter};
pub(crate) use multiplier::Multiplier;
pub use number::{DecimalLiteral, parse_decimal_literal};
pub use numeric_date::DigitOrder;
pub(crate) use numeric_date::decode_numeric_date;

use serde::{Deserialize, Serialize};

use crate::core::text::calendar::{MINUTE, split_timestamp, timestamp_from_date};

const MISSING_MARKERS: &str =
    "na n/a n.a. n.a nan null none nil nd n.d. missing absent inf -inf infinity -infinity <na>";
/// Longer text is classified as `Cell::Text` without being parsed.
const MAX_VALUE_BYTES: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    Empty,
    /// A missing-value marker such as `NA`, `***` or `#DIV/0!`.
    Missing,
    Text,
    /// A value and its unit, currency or footnote flag.
    Value(Value, &'a str),
}

/// The type of a value. Each variant documents its first and second `Interpretation`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueType {
    /// First: decimal point. Second: decimal comma.
    Number,
    /// Milliseconds since the Unix epoch. First: day before month. Second: month before day.
    Date,
    /// A date such as `2005-06`. First: June 2005. Second: the academic year starting in 2005.
    YearAndTwoDigits,
    /// A date without a year, stored as a timestamp in `NOMINAL_YEAR`.
    DayOfYear,
    /// Milliseconds. First: `4:22` is hours and minutes. Second: minutes and seconds.
    Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Interpretation {
    First,
    Second,
}

/// Which interpretations of a value are valid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ambiguity {
    /// Both interpretations give the same amount.
    Unambiguous,
    FirstOnly,
    SecondOnly,
    /// Both interpretations are valid, and their amounts differ.
    Ambiguous,
}

impl Ambiguity {
    /// The interpretation that a value requires, if only one is valid.
    pub fn get_required_interpretation(self) -> Option<Interpretation> {
        match self {
            Self::FirstOnly => Some(Interpretation::First),
            Self::SecondOnly => Some(Interpretation::Second),
            Self::Unambiguous | Self::Ambiguous => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    pub value_type: ValueType,
    pub ambiguity: Ambiguity,
    /// The amount under the first valid interpretation.
    pub amount: f64,
    /// The UTC offset that was subtracted from a date's local time to give `amount`.
    pub utc_offset_minutes: i16,
}

impl<'a> Cell<'a> {
    /// Parses `text`, which must already be trimmed.
    pub fn parse(text: &'a str) -> Self {
        if text.is_empty() {
            return Self::Empty;
        }
        if let Some(literal) = parse_decimal_literal(text.as_bytes(), true)
            .filter(|literal| literal.length == text.len())
        {
            return Self::Value(literal.value, "");
        }
        if text.len() > MAX_VALUE_BYTES {
            return Self::Text;
        }
        if !text.starts_with(|character: char| character.is_ascii_digit()) {
            if let Some(currency) = number::parse_accounting_zero(text) {
                return Self::Value(Value::new(ValueType::Number, 0.0), currency);
            }
            if has_name_prefix(text) {
                return Self::from_non_numeric(text);
            }
        }
        if let Some(value) = number::parse_scientific(text) {
            return Self::Value(value, "");
        }
        let value = datetime::parse_datetime(text).map(|value| (value, ""));
        match value.or_else(|| number::parse_with_affixes(text)) {
            Some((value, unit)) => Self::Value(value, unit),
            None => Self::from_non_numeric(text),
        }
    }

    fn from_non_numeric(text: &str) -> Self {
        let is_sheet_error = text.starts_with("Err:")
            || (text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A"));
        let is_missing = (is_sheet_error && !text.contains(' '))
            || text.chars().all(|character| "*-–—.?:…".contains(character))
            || (text.len() < 10 && is_listed(text, MISSING_MARKERS));
        if is_missing { Self::Missing } else { Self::Text }
    }
}

impl Value {
    pub fn new(value_type: ValueType, amount: f64) -> Self {
        Self { value_type, ambiguity: Ambiguity::Unambiguous, amount, utc_offset_minutes: 0 }
    }

    /// Combines the amounts under each interpretation. `None` if neither is valid.
    fn from_interpretations(
        value_type: ValueType,
        first: Option<f64>,
        second: Option<f64>,
    ) -> Option<Self> {
        let ambiguity = match (first, second) {
            (Some(_), None) => Ambiguity::FirstOnly,
            (None, _) => Ambiguity::SecondOnly,
            _ if first == second => Ambiguity::Unambiguous,
            _ => Ambiguity::Ambiguous,
        };
        let amount = first.or(second)?;
        Some(Self { ambiguity, ..Self::new(value_type, amount) })
    }

    #[inline]
    pub(crate) fn interpret(self, interpretation: Interpretation) -> Option<f64> {
        match (self.ambiguity, interpretation) {
            (Ambiguity::FirstOnly, Interpretation::Second)
            | (Ambiguity::SecondOnly, Interpretation::First) => None,
            (Ambiguity::Ambiguous, Interpretation::Second) => self.compute_second_amount(),
            _ => Some(self.amount),
        }
    }

    /// Derives the second interpretation's amount from the first, for an ambiguous value.
    fn compute_second_amount(self) -> Option<f64> {
        let amount = self.amount;
        match self.value_type {
            // 1.234 becomes 1234, and 1,234 becomes 1.234.
            ValueType::Number if amount.abs() < 1000.0 => Some((amount * 1000.0).round()),
            ValueType::Number => Some(amount / 1000.0),
            ValueType::Time => Some(amount / 60.0),
            ValueType::Date | ValueType::DayOfYear => {
                let offset = f64::from(self.utc_offset_minutes) * MINUTE;
                let (date, time) = split_timestamp(amount + offset)?;
                Some(timestamp_from_date(date.year(), date.day(), date.month())? + time - offset)
            }
            ValueType::YearAndTwoDigits => {
                timestamp_from_date(split_timestamp(amount)?.0.year(), 1, 1)
            }
        }
    }
}

pub fn is_year(number: f64) -> bool {
    number.fract() == 0.0 && (1500.0..=2200.0).contains(&number)
}

/// Whether `number` is a conventional missing-value sentinel, such as −999.
pub(crate) fn is_missing_code(number: f64) -> bool {
    const CODES: [f64; 16] = [
        9.99,
        99.0,
        99.9,
        99.99,
        99.999,
        999.0,
        999.9,
        999.99,
        999.999,
        9999.0,
        9999.9,
        9999.99,
        99_999.0,
        99_999.9,
        999_999.0,
        9_999_999.0,
    ];
    CODES.contains(&number.abs()) || number == -32_768.0
}

/// Parses `text` as a missing-value sentinel. `None` for any other text.
pub fn parse_missing_code(text: &str) -> Option<f64> {
    text.parse().ok().filter(|&number| is_missing_code(number))
}

/// Whether the space-separated `list` contains `word`, ignoring ASCII case.
pub fn is_listed(word: &str, list: &str) -> bool {
    let mut entries = list.as_bytes().split(|&byte| byte == b' ');
    entries.any(|entries| entries.eq_ignore_ascii_case(word.as_bytes()))
}

/// Fast rejection of text such as `Plot 12`: only dates and currencies start with a word.
fn has_name_prefix(text: &str) -> bool {
    let word = text.split(|character: char| !character.is_alphabetic()).next().unwrap_or_default();
    let is_currency = matches!(word, "kr" | "Rs" | "Fr")
        || word.bytes().all(|letter| letter.is_ascii_uppercase());
    let has_digit = || text.bytes().any(|byte| byte.is_ascii_digit());
    word.bytes().take(2).filter(u8::is_ascii).count() == 2
        && !is_currency
        && !(has_digit() && datetime::is_calendar_word(word))
}

/// Strips surrounding whitespace, padding characters and one pair of double quotes.
pub fn trim_cell(text: &str) -> &str {
    let is_unpadded = |byte: Option<&u8>| byte.is_some_and(|byte| (b'#'..=b'z').contains(byte));
    if is_unpadded(text.as_bytes().first()) && is_unpadded(text.as_bytes().last()) {
        return text;
    }
    let is_padding = |character: char| {
        character.is_whitespace() || "\0\u{1a}\u{200b}\u{feff}".contains(character)
    };
    let text = text.trim_matches(is_padding);
    let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.map_or(text, str::trim)
}

/// Replaces control characters with spaces and truncates `text` for a message or label.
pub fn truncate_for_display(text: &str) -> String {
    const MAX_CHARS: usize = 120;
    let mut characters = text.chars();
    let replace_control = |character: char| {
        if character.is_control() { ' ' } else { character }
    };
    let mut excerpt: String = characters.by_ref().take(MAX_CHARS).map(replace_control).collect();
    excerpt.extend(characters.next().map(|_| '…'));
    excerpt.trim().into()
}
