//! The identifiers of a formula, and the matching that models and calculated columns share.

use std::ops::Range;

use super::column_input::ColumnInput;
use super::error::{FormulaErrorKind, ParseResult, reject_range};
use super::expression::{Function, Grammar};
use crate::core::text::SUPERSCRIPT_DIGITS;
use crate::core::text::cell::is_listed;

/// Greek letter names that are recognised next to another letter, as in `omegax`.
const GREEK_LETTER_NAMES: [&str; 12] = [
    "alpha", "beta", "gamma", "delta", "theta", "lambda", "mu", "rho", "sigma", "tau", "phi",
    "omega",
];
/// Well-known functions that are not implemented. Followed by any operand, they are rejected.
const UNSUPPORTED_FUNCTIONS: &str = "sec csc cosec cot cotan ctg sech csch cosech coth asinh acosh \
    atanh arsinh arcosh artanh arcsinh arccosh arctanh arcsec arccsc arccot asec acsc acot atan2 \
    erfi erfcx erfinv lgamma sgn logit expit expm1 log1p sqr heaviside";
/// Likewise, but also usual as names, so they are rejected only before a bracket.
const UNSUPPORTED_CALLS: &str =
    "gamma Gamma Γ floor ceil round sign sigmoid J0 J1 tg sh ch th lb ld Si Ci Ei";

pub(crate) const QUOTES: [&[char]; 3] = [&['"', '“', '”', '„'], &['\'', '‘', '’'], &['`']];

#[derive(Clone, Debug, PartialEq)]
pub enum Identifier {
    Function(Function),
    Pi,
    E,
    X,
    Parameter(String),
    Column(ColumnInput),
}

pub type SpannedIdentifiers = Vec<(Identifier, Range<usize>)>;

fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || ('₀'..='₉').contains(&c)
}

pub(crate) fn is_identifier_char(c: char) -> bool {
    c.is_alphabetic() || is_digit(c) || c == '_'
}

pub(crate) fn count_leading(text: &[char], predicate: impl Fn(char) -> bool) -> usize {
    text.iter().take_while(|&&c| predicate(c)).count()
}

/// The length of `name` if `text` starts with it, ignoring ASCII case.
pub(crate) fn match_prefix(text: &[char], name: &str) -> Option<usize> {
    let mut rest = text.iter();
    name.chars()
        .all(|c| rest.next().is_some_and(|next| next.eq_ignore_ascii_case(&c)))
        .then(|| text.len() - rest.len())
}

/// The longest function name that the text starts with.
pub(crate) fn match_function(text: &[char], grammar: Grammar) -> Option<(Function, usize)> {
    let spellings = grammar.function_names().iter();
    let matches =
        spellings.filter_map(|&(name, function)| Some((function, match_prefix(text, name)?)));
    // In `log100` and `log2.5` the digits are the argument.
    let splits_number = |length: usize| {
        text[length - 1].is_ascii_digit() && matches!(text.get(length), Some('0'..='9' | '.'))
    };
    matches.filter(|&(_, length)| !splits_number(length)).max_by_key(|&(_, length)| length)
}

pub(crate) fn match_built_in(text: &[char], grammar: Grammar) -> Option<(Identifier, usize)> {
    if let Some((function, length)) = match_function(text, grammar) {
        return Some((Identifier::Function(function), length));
    }
    match text {
        ['π', ..] => Some((Identifier::Pi, 1)),
        ['e', ..] => Some((Identifier::E, 1)),
        _ => match_prefix(text, "pi").map(|length| (Identifier::Pi, length)),
    }
}

/// Length of a leading subscript: `1` in `b1`, or `_max` in `V_max`.
pub(crate) fn measure_subscript(text: &[char]) -> usize {
    match text {
        ['_', next, ..] if is_digit(*next) => 1 + count_leading(&text[1..], is_digit),
        ['_', ..] => count_leading(text, is_identifier_char),
        _ => count_leading(text, is_digit),
    }
}

pub(crate) fn match_greek_name(text: &[char]) -> Option<usize> {
    GREEK_LETTER_NAMES.iter().find_map(|name| match_prefix(text, name))
}

pub(crate) fn is_minus(c: char) -> bool {
    matches!(c, '-' | '−' | '–' | '—' | '‐' | '‑')
}

pub(crate) fn trim_start(text: &[char]) -> &[char] {
    &text[count_leading(text, char::is_whitespace)..]
}

/// Returns `range` without the whitespace at either end of `text[range]`.
pub(crate) fn trim_range(text: &[char], range: Range<usize>) -> Range<usize> {
    let start = range.start + count_leading(&text[range.clone()], char::is_whitespace);
    let last = text[start..range.end].iter().rposition(|c| !c.is_whitespace());
    start..last.map_or(start, |last| start + last + 1)
}

/// The length, with its quotes, of the quotation that `text` starts with. `None` without a closed one.
pub(crate) fn measure_quotation(text: &[char]) -> Option<usize> {
    let (first, rest) = text.split_first()?;
    let quotes = QUOTES.iter().find(|quotes| quotes.contains(first))?;
    Some(rest.iter().position(|c| quotes.contains(c))? + 2)
}

/// The kind of exponent that follows a name.
#[derive(Clone, Copy, PartialEq)]
pub enum Exponent {
    None,
    /// An unbracketed number that touches no other factor: `²` or `^2`, but not `^2x`.
    Literal,
    Other,
}

pub(crate) fn classify_exponent(suffix: &[char]) -> Exponent {
    let exponent = match trim_start(suffix) {
        ['^', exponent @ ..] | ['*', '*', exponent @ ..] => trim_start(exponent),
        [c, ..] if *c == '⁻' || SUPERSCRIPT_DIGITS.contains(c) => return Exponent::Literal,
        _ => return Exponent::None,
    };
    let unsigned = &exponent[count_leading(exponent, is_minus)..];
    let length = count_leading(unsigned, |c| c.is_ascii_digit() || c == '.');
    let touches_factor = unsigned.get(length).is_some_and(|&c| c.is_alphabetic() || c == '(');
    if length > 0 && !touches_factor { Exponent::Literal } else { Exponent::Other }
}

/// Whether `suffix`, the text after a name, continues as it would after a function.
pub(crate) fn starts_argument(suffix: &[char]) -> bool {
    let is_operand = |c: &char| c.is_alphanumeric() || "([{\"“`√".contains(*c);
    trim_start(suffix).first().is_some_and(is_operand)
        || classify_exponent(suffix) != Exponent::None
}

/// Rejects `text[range]` if it is used as a well-known function that is not implemented.
pub(crate) fn reject_unsupported_function(text: &[char], range: Range<usize>) -> ParseResult<()> {
    let (name, suffix) = (String::from_iter(&text[range.clone()]), &text[range.end..]);
    // `Asinh(x)` is a product, while `asinh(x)` and `ASINH(x)` name the inverse function.
    let has_coefficient = name.starts_with('A') && name.ends_with('h') && !name.starts_with("Ar");
    let is_call = UNSUPPORTED_CALLS.split(' ').any(|function| function == name)
        && trim_start(suffix).starts_with(&['(']);
    let is_function =
        is_listed(&name, UNSUPPORTED_FUNCTIONS) && starts_argument(suffix) && !has_coefficient;
    match is_call || is_function {
        true => reject_range(range, FormulaErrorKind::UnknownFunction(name)),
        false => Ok(()),
    }
}

pub(crate) fn validate_identifiers(
    text: &[char],
    identifiers: SpannedIdentifiers,
) -> ParseResult<SpannedIdentifiers> {
    for (identifier, range) in &identifiers {
        match identifier {
            Identifier::Function(function @ (Function::Arcsin | Function::Arccos))
                if range.len() == "asin".len() =>
            {
                let (prefix, inverse) = (text[range.start], function.name());
                return reject_range(
                    range.clone(),
                    FormulaErrorKind::AmbiguousFunction { prefix, inverse },
                );
            }
            Identifier::Parameter(name) if name == "y" => {
                return reject_range(range.clone(), FormulaErrorKind::UsesY);
            }
            _ => {}
        }
    }
    Ok(identifiers)
}
