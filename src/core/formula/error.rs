//! Formula syntax errors.

use std::ops::Range;

use super::expression::{MAX_LENGTH, MAX_NESTING, MAX_PARAMETERS};
use crate::core::text::{InputError, format_count};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{kind}")]
pub struct FormulaError {
    pub kind: FormulaErrorKind,
    /// The source range in characters, not bytes. Empty where a token is missing.
    pub range: Range<usize>,
}

/// The cause of a `FormulaError`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FormulaErrorKind {
    #[error("The formula is empty.")]
    Empty,
    #[error("A formula can have up to {} characters.", format_count(MAX_LENGTH))]
    TooLong,
    #[error("A formula can be nested up to {MAX_NESTING} deep.")]
    NestingTooDeep,
    #[error("A formula can have up to {MAX_PARAMETERS} parameters.")]
    TooManyParameters,
    #[error("This number is too large.")]
    NumberTooLarge,
    #[error("“{0}” is not a number.")]
    InvalidNumber(String),
    #[error("This quote is never closed.")]
    UnclosedQuote,
    #[error("This bracket is never closed.")]
    UnclosedBracket,
    #[error("This bracket closes nothing.")]
    UnopenedBracket,
    #[error("A formula has no commas. Write decimals with a point, as in 1234.5.")]
    UnexpectedComma,
    #[error("Only a name, such as y, can stand before “=”.")]
    InvalidLeftSide,
    #[error("“{0}” has no meaning in a formula.")]
    UnknownCharacter(char),
    #[error("This doesn’t belong here.")]
    UnexpectedToken,
    #[error("Something must follow this.")]
    UnexpectedEnd,
    #[error("Two numbers need a sign between them.")]
    MissingOperator,
    #[error("A number or a name is missing before this.")]
    MissingOperand,
    #[error("Put this exponent after the brackets, or write arcsin, arccos or arctan.")]
    InvalidFunctionExponent,
    /// The payload is the x column's name, where a formula can use it.
    #[error("The formula has no x. Write x{} for what is on the horizontal axis.", .0.as_ref().map_or(String::new(), |name| format!(" or {name}")))]
    MissingX(Option<String>),
    #[error("“°” can only mark an angle inside sin, cos or tan. Elsewhere, leave the unit out.")]
    MisplacedDegreeMark,
    #[error("A parameter’s name starts with a letter, and has only letters, digits and “_”.")]
    InvalidParameterName,
    #[error("The formula gives y, so it can’t use y. Write it in terms of x.")]
    UsesY,
    #[error("There is no function called {0}. To multiply, write {0}*(…).")]
    UnknownFunction(String),
    #[error("{prefix}{function} can mean two things. Write {prefix} {function} for {prefix} times {function}, or {inverse} for the inverse.", function = .inverse.trim_start_matches("arc"))]
    AmbiguousFunction { prefix: char, inverse: &'static str },
    #[error("More than one column is called “{0}”. Rename one of them.")]
    AmbiguousColumn(String),
    #[error("“{0}” holds text, so it can’t be calculated with.")]
    CategoricalColumn(String),
    #[error("There is no column called “{name}”.{}", format_choices(.choices))]
    UnknownColumn { name: String, choices: Vec<String> },
    /// The payloads are column names with their units.
    #[error("“{0}” and “{1}” have different units. Convert one of them first.")]
    MixedUnits(String, String),
    #[error(
        "{0} works across each row, so it needs two or more columns, as in {0}(a, b, c) or {0}(a:c)."
    )]
    TooFewColumns(&'static str),
    /// The payload is a valid condition that resembles the text.
    #[error("This needs a comparison, as in: {0}")]
    MissingComparison(String),
    #[error("Put “and” or “or” between two conditions.")]
    MissingConjunction,
    #[error("A condition must use a column.")]
    MissingColumn,
    #[error("“{0}” holds text, so compare it with = or ≠.")]
    UnorderedColumn(String),
    #[error("No row has “{label}” in “{column}”.{}", format_choices(.choices))]
    UnknownLabel { label: String, column: String, choices: Vec<String> },
    #[error("This filter has too many brackets or conditions.")]
    ConditionTooComplex,
    #[error("{0}")]
    InvalidValue(InputError),
    #[error("The model has no parameter called “{name}”.{}", format_choices(.choices))]
    UnknownParameter { name: String, choices: Vec<String> },
}

fn format_choices(choices: &[String]) -> String {
    match choices.is_empty() {
        true => String::new(),
        false => format!(" Choose from: {}.", choices.join(", ")),
    }
}

pub type ParseResult<T> = Result<T, FormulaError>;

pub(crate) fn reject_range<T>(range: Range<usize>, kind: FormulaErrorKind) -> ParseResult<T> {
    Err(FormulaError { kind, range })
}
