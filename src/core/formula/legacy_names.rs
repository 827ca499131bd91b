//! Splits runs of letters as grammar version 1 did. Saved formulas depend on these rules, so they
//! must not change.

use super::error::{FormulaErrorKind, ParseResult, reject_range};
use super::expression::Grammar;
use super::identifiers::{
    Identifier, SpannedIdentifiers, count_leading, is_identifier_char, match_built_in,
    match_greek_name, measure_subscript, validate_identifiers,
};
use crate::core::text::SUPERSCRIPT_DIGITS;

/// This many consecutive unmatched letters form one name instead of a product.
const MIN_NAME_LETTERS: usize = 3;

/// Returns the first factor of `text`, its length, and whether it implies that `text` is a product.
fn lex_model_factor(text: &[char]) -> (Identifier, usize, bool) {
    let greek = match_greek_name(text);
    let (built_in, stem) = match (match_built_in(text, Grammar::V1), greek) {
        (Some((function @ Identifier::Function(_), length)), _) => return (function, length, true),
        (Some((constant, length)), _) => (Some(constant), length),
        (None, Some(length)) => (None, length),
        (None, None) => (matches!(text[0], 'x' | 'X').then_some(Identifier::X), 1),
    };
    let length = stem + measure_subscript(&text[stem..]);
    match built_in.filter(|_| length == stem) {
        Some(identifier) => (identifier.clone(), length, identifier != Identifier::E),
        None => {
            let is_greek = greek.is_some() || ('α'..='ω').contains(&text[0]);
            let name = text[..length].iter().collect();
            (Identifier::Parameter(name), length, is_greek)
        }
    }
}

/// Whether an exponent applies only to the last letter, as in `ab^x` and `Ae^x` but not `Kd^n`.
fn is_last_letter_base(identifier: &[char]) -> bool {
    match identifier {
        [.., 'e'] => true,
        [first, last] => first.is_uppercase() == last.is_uppercase(),
        _ => false,
    }
}

/// Lexes the run of letters at `start` in a model formula. Unknown names become parameters.
pub(crate) fn lex_legacy_identifiers(
    text: &[char],
    start: usize,
) -> ParseResult<SpannedIdentifiers> {
    let end = start + count_leading(&text[start..], is_identifier_char);
    let mut identifiers = SpannedIdentifiers::new();
    let (mut position, mut is_product, mut unmatched_count, mut is_name) = (start, false, 0, false);
    while position < end && text[position].is_alphabetic() {
        let (identifier, length, implies_product) = lex_model_factor(&text[position..]);
        is_product |= implies_product;
        let is_letter = !implies_product && identifier != Identifier::E;
        unmatched_count = if is_letter { unmatched_count + 1 } else { 0 };
        is_name |= unmatched_count >= MIN_NAME_LETTERS;
        identifiers.push((identifier, position..position + length));
        position += length;
    }
    let next = text[end..].iter().find(|c| !c.is_whitespace());
    let has_exponent = text[end..].starts_with(&['*', '*'])
        || next.is_some_and(|c| matches!(c, '^' | '⁻') || SUPERSCRIPT_DIGITS.contains(c));
    is_product |= has_exponent && is_last_letter_base(&text[start..end]);
    if identifiers.len() == 1 || (is_product && !is_name) {
        return validate_identifiers(text, identifiers);
    }
    let name: String = text[start..end].iter().collect();
    if text.get(end) == Some(&'(') && end - start >= MIN_NAME_LETTERS {
        return reject_range(start..end, FormulaErrorKind::UnknownFunction(name));
    }
    Ok(vec![(Identifier::Parameter(name), start..end)])
}
