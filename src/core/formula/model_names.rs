//! Splits runs of letters in a model: `kx` is a product, but `xc` and `Vmax` are one name each.
//!
//! A run is one name unless it has the conventional order of a product: up to two coefficients,
//! then x, then functions or a power of e.

use std::ops::Range;

use super::error::{FormulaErrorKind, ParseResult, reject_range};
use super::expression::{Function, Grammar};
use super::identifiers::{
    Exponent, Identifier, SpannedIdentifiers, classify_exponent, count_leading, is_identifier_char,
    match_function, match_greek_name, match_prefix, measure_subscript, reject_unsupported_function,
    starts_argument, trim_start, validate_identifiers,
};
use crate::core::text::SUPERSCRIPT_DIGITS;

const MAX_COEFFICIENT_COUNT: usize = 2;
/// An unknown name of this length that touches a bracket is rejected as an unknown function.
const MIN_FUNCTION_NAME_LENGTH: usize = 3;
const VOWELS: [char; 5] = ['a', 'e', 'i', 'o', 'u'];

pub struct ModelScope<'a> {
    /// The name that replaces x. With `Some`, x is an ordinary letter.
    pub x_name: Option<&'a str>,
    /// The parameters that appear without an exponent.
    pub known_names: &'a [&'a str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum SymbolKind {
    Function(Function),
    X,
    Pi,
    /// Euler's number.
    E,
    /// A Greek character, such as ω.
    Greek,
    /// The name of a Greek character, such as omega.
    GreekName,
    /// Any other letter, or a known name.
    Letter,
}

/// A part of a run that could be a factor, with its subscript.
pub struct Symbol {
    pub kind: SymbolKind,
    pub range: Range<usize>,
}

fn count_symbols(symbols: &[Symbol], kind: SymbolKind) -> usize {
    symbols.iter().filter(|symbol| symbol.kind == kind).count()
}

/// Whether `term`, which has no function, has its coefficients before x.
fn is_in_product_order(term: &[Symbol]) -> bool {
    let mut after_x = term.iter().skip_while(|symbol| symbol.kind != SymbolKind::X).skip(1);
    count_symbols(term, SymbolKind::Letter) <= MAX_COEFFICIENT_COUNT
        && after_x.all(|symbol| matches!(symbol.kind, SymbolKind::Greek | SymbolKind::Pi))
}

/// Quotes a parameter's `name` if it would not be read as one name.
pub(crate) fn quote_parameter_name(name: &str) -> String {
    let text: Vec<char> = name.chars().collect();
    match ModelScope::DEFAULT.lex_identifiers(&text, 0).as_deref() {
        Ok([(Identifier::Parameter(_), _)]) => name.into(),
        _ => format!("\"{name}\""),
    }
}

impl ModelScope<'_> {
    const DEFAULT: Self = Self { x_name: None, known_names: &[] };

    /// The length of x, or of the name that replaces it, at the start of `text`.
    fn match_x(&self, text: &[char]) -> Option<usize> {
        match self.x_name {
            None => match_prefix(text, "x"),
            // Case distinguishes one-letter symbols, such as t and T.
            Some(name) => {
                match_prefix(text, name).filter(|&length| length > 1 || name.starts_with(text[0]))
            }
        }
    }

    /// Returns the kind and length of the longest symbol that `text` starts with.
    fn match_symbol(&self, text: &[char]) -> (SymbolKind, usize) {
        let function = match_function(text, Grammar::V2).filter(|&(_, length)| {
            // `asinc` and `Acosh` start with a coefficient, not with an inverse function.
            match_function(&text[1..], Grammar::V2).is_none_or(|(_, inner)| inner < length)
        });
        let is_pi = matches!(text, ['p', 'i', ..] | ['P', 'i' | 'I', ..]);
        let is_greek = ('α'..='ω').contains(&text[0]);
        let known_length = (self.known_names.iter())
            .filter(|name| name.chars().eq(text.iter().copied().take(name.chars().count())))
            .map(|name| name.chars().count())
            .filter(|&length| {
                !text.get(length).is_some_and(|c| c.is_alphabetic())
                    || self.match_x(&text[length..]).is_some()
            })
            .max();
        // Of equally long matches, the last one wins.
        let matches = [
            known_length.map(|length| (SymbolKind::Letter, length)),
            Some((if is_greek { SymbolKind::Greek } else { SymbolKind::Letter }, 1)),
            match_greek_name(text).map(|length| (SymbolKind::GreekName, length)),
            (is_pi || text[0] == 'π').then_some((SymbolKind::Pi, 1 + usize::from(is_pi))),
            function.map(|(function, length)| (SymbolKind::Function(function), length)),
            self.match_x(text)
                .filter(|&length| function.is_none() || text.get(length) != Some(&'('))
                .map(|length| (SymbolKind::X, length)),
        ];
        let longest = matches.into_iter().flatten().max_by_key(|&(_, length)| length);
        let (kind, stem) = longest.unwrap_or((SymbolKind::Letter, 1));
        let length = stem + measure_subscript(&text[stem..]);
        match kind {
            SymbolKind::Function(_) => (kind, stem),
            SymbolKind::X | SymbolKind::Pi if length > stem => (SymbolKind::Letter, length),
            _ if text[..length] == ['e'] && self.is_euler_number(&text[1..]) => (SymbolKind::E, 1),
            _ => (kind, length),
        }
    }

    /// Whether an e before `suffix` is Euler's number. Where e is also a name, e² is its square.
    fn is_euler_number(&self, suffix: &[char]) -> bool {
        match classify_exponent(suffix) {
            Exponent::None => false,
            Exponent::Literal => {
                let digit_count = count_leading(suffix, |c| SUPERSCRIPT_DIGITS.contains(&c));
                let is_first_power = suffix[..digit_count] == ['¹'];
                is_first_power || !(self.known_names.contains(&"e") || self.x_name == Some("e"))
            }
            Exponent::Other => true,
        }
    }

    /// Splits the run at `start` into symbols. Stops at digits or `_` after a function.
    pub(super) fn split_symbols(&self, text: &[char], start: usize) -> Vec<Symbol> {
        let (mut symbols, mut position) = (Vec::new(), start);
        while text.get(position).is_some_and(|c| c.is_alphabetic()) {
            let (kind, length) = self.match_symbol(&text[position..]);
            symbols.push(Symbol { kind, range: position..position + length });
            position += length;
        }
        symbols
    }

    /// Whether `symbols` spell a word that ends in x, such as `max`, `kex` or, with t for x, `opt`.
    pub(super) fn is_word(&self, text: &[char], symbols: &[Symbol]) -> bool {
        let [.., first, second, x] = symbols else {
            return false;
        };
        let is_vowel = |symbol: &Symbol| matches!(text[symbol.range.clone()], [letter] if VOWELS.contains(&letter));
        [first.kind, second.kind, x.kind] == [SymbolKind::Letter, SymbolKind::Letter, SymbolKind::X]
            && text[x.range.start].is_lowercase()
            && (is_vowel(second) || (is_vowel(first) && self.x_name.is_some()))
    }

    /// Whether `text[run]` and x are the two terms of a bracket, as in `(Ks + s)`. As a product,
    /// that would be a multiple of x.
    fn is_added_to_x(&self, text: &[char], run: &Range<usize>) -> bool {
        let start = text[..run.start].iter().rposition(|&c| c == '(').map_or(0, |index| index + 1);
        let end = run.end + count_leading(&text[run.end..], |c| c != ')');
        let is_x = |term: &[char]| {
            let term = trim_start(term);
            !term.is_empty()
                && self.match_x(term).is_some_and(|length| trim_start(&term[length..]).is_empty())
        };
        start > 0
            && match (trim_start(&text[start..run.start]), trim_start(&text[run.end..end])) {
                ([], ['+', term @ ..]) => is_x(term),
                (prefix, []) => {
                    let mut terms = prefix.splitn(2, |&c| c == '+');
                    terms.next().is_some_and(is_x)
                        && terms.next().is_some_and(|rest| trim_start(rest).is_empty())
                }
                _ => false,
            }
    }

    /// Whether `symbols`, which have no function, are a product.
    fn is_plain_product(&self, text: &[char], symbols: &[Symbol], run: &Range<usize>) -> bool {
        let exponent = classify_exponent(&text[run.end..]);
        let count = |kind| count_symbols(symbols, kind);
        if let [coefficient @ .., Symbol { kind: SymbolKind::E, .. }] = symbols {
            // `Ae^x` is a product, while `qe^2` is the square of a name.
            return exponent == Exponent::Other && is_in_product_order(coefficient);
        }
        if count(SymbolKind::X) > 0 {
            let is_subscripted_name =
                text[run.start].is_uppercase() && self.is_added_to_x(text, run);
            return is_in_product_order(symbols)
                && !self.is_word(text, symbols)
                && !is_subscripted_name;
        }
        // The exponent applies to the last letter in `ab^x`, but not in `Kd^n`.
        let has_base = exponent != Exponent::None
            && matches!(text[run.clone()], [first, last] if first.is_uppercase() == last.is_uppercase());
        has_base
            || (count(SymbolKind::Pi) > 0 && count(SymbolKind::Letter) <= 1)
            || count(SymbolKind::Greek) == symbols.len()
    }

    fn is_product(&self, text: &[char], symbols: &[Symbol], run: &Range<usize>) -> bool {
        let mut terms = symbols.split(|symbol| matches!(symbol.kind, SymbolKind::Function(_)));
        let (Some(coefficient), Some(last)) = (terms.next(), symbols.last()) else {
            return false;
        };
        if coefficient.len() == symbols.len() {
            return self.is_plain_product(text, symbols, run);
        }
        let has_argument = match (last.kind, text.get(last.range.end)) {
            (SymbolKind::Function(_), Some('_')) => false,
            // `log3(x)` would be a logarithm to base 3.
            (SymbolKind::Function(function), Some(_)) if last.range.end < run.end => {
                !(function.is_logarithm() && text.get(run.end) == Some(&'('))
            }
            (SymbolKind::Function(_), _) => symbols.len() == 1 || starts_argument(&text[run.end..]),
            _ => true,
        };
        // `lnx` and `sinθ` are calls, while `lnA` and `LogEC50` are names.
        let is_argument = |term: &[Symbol]| {
            let (term, is_power) = match term {
                [coefficient @ .., Symbol { kind: SymbolKind::E, .. }] => (coefficient, true),
                _ => (term, false),
            };
            let has_only_letters = count_symbols(term, SymbolKind::Letter) == term.len();
            is_in_product_order(term)
                && !self.is_word(text, term)
                && (!has_only_letters || (term.is_empty() && !is_power))
        };
        has_argument && is_in_product_order(coefficient) && terms.all(is_argument)
    }

    /// Lexes the run of letters at `start`. Unknown names become parameters.
    pub(super) fn lex_identifiers(
        &self,
        text: &[char],
        start: usize,
    ) -> ParseResult<SpannedIdentifiers> {
        let symbols = self.split_symbols(text, start);
        // The name of x may have spaces, and so extend beyond the letters at `start`.
        let end = symbols.last().map_or(start, |symbol| symbol.range.end);
        let run = start..end + count_leading(&text[end..], is_identifier_char);
        let is_sole_symbol = symbols.len() == 1 && end == run.end;
        if !(is_sole_symbol && symbols[0].kind == SymbolKind::X) {
            reject_unsupported_function(text, run.clone())?;
        }
        let name = String::from_iter(&text[run.clone()]);
        let is_called = text.get(run.end) == Some(&'(');
        let is_known = self.known_names.contains(&name.as_str());
        if is_sole_symbol || (!is_known && self.is_product(text, &symbols, &run)) {
            let to_identifier = |Symbol { kind, range }| {
                let identifier = match kind {
                    SymbolKind::Function(function) => Identifier::Function(function),
                    SymbolKind::X => Identifier::X,
                    SymbolKind::Pi => Identifier::Pi,
                    SymbolKind::E => Identifier::E,
                    SymbolKind::Greek | SymbolKind::GreekName | SymbolKind::Letter => {
                        Identifier::Parameter(String::from_iter(&text[range.clone()]))
                    }
                };
                (identifier, range)
            };
            let identifiers = symbols.into_iter().map(to_identifier).collect();
            return validate_identifiers(text, identifiers);
        }
        if is_called && run.len() >= MIN_FUNCTION_NAME_LENGTH {
            return reject_range(run, FormulaErrorKind::UnknownFunction(name));
        }
        if !name.chars().all(is_identifier_char) {
            return reject_range(run, FormulaErrorKind::InvalidParameterName);
        }
        Ok(vec![(Identifier::Parameter(name), run)])
    }

    /// Resolves `text[range]`, which is in quotes and therefore one name.
    pub(super) fn resolve_quoted_name(
        &self,
        text: &[char],
        range: Range<usize>,
    ) -> ParseResult<Identifier> {
        let name = &text[range.clone()];
        match name {
            [_, ..] if self.match_x(name) == Some(name.len()) => Ok(Identifier::X),
            [first, ..]
                if first.is_alphabetic() && name.iter().copied().all(is_identifier_char) =>
            {
                Ok(Identifier::Parameter(String::from_iter(name)))
            }
            _ => reject_range(range, FormulaErrorKind::InvalidParameterName),
        }
    }
}
