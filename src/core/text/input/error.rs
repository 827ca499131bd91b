//! The reasons for rejecting typed input.

/// Why a typed value is invalid. A `String` is the input text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InputError {
    #[error("Type a number.")]
    Empty,
    #[error("“{0}” is not a number. Try 1.5, −2 or 3e-4.")]
    NotANumber(String),
    #[error("“{0}” is not a date. Write it as 2024-03-09.")]
    NotADate(String),
    #[error("“{0}” is not a time. Write it as 14:05.")]
    NotATime(String),
    #[error(
        "“{text}” is in {unit}, which can’t be converted to {expected_unit}. Type it in {expected_unit}."
    )]
    WrongUnit { text: String, unit: String, expected_unit: String },
    #[error("“{text}” is in {unit}, but this value has no unit. Type the number alone.")]
    UnexpectedUnit { text: String, unit: String },
    #[error("“{0}” divides by zero.")]
    DivisionByZero(String),
    #[error("“{0}” is too large: the limit is 1e60.")]
    TooLarge(String),
    #[error("“{0}” could be {integer} or {decimal}. Type one of those.", integer = .0.replace(',', ""), decimal = .0.replace(',', "."))]
    AmbiguousComma(String),
    #[error("“{0}” could be {integer} or {decimal}. Type one of those.", integer = .0.replace('.', ""), decimal = .0.replace('.', ","))]
    AmbiguousPoint(String),
    #[error("“{0}” could have the day or the month first. Write it as 2024-03-09.")]
    AmbiguousDate(String),
    #[error("A list can have up to {0} values. For more, add them to the table as rows.")]
    TooManyValues(usize),
}

impl From<InputError> for String {
    fn from(error: InputError) -> Self {
        error.to_string()
    }
}
