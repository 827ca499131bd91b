//! The formula lexer. Accepts ASCII and Unicode variants of each operator.

use std::ops::Range;

use super::column_input::ColumnInput;
use super::column_names::ColumnScope;
use super::error::{FormulaErrorKind, ParseResult, reject_range};
use super::expression::{Grammar, Operator};
use super::identifiers::{
    Identifier, QUOTES, count_leading, is_identifier_char, is_minus, match_function, trim_start,
};
use super::legacy_names::lex_legacy_identifiers;
use super::model_names::ModelScope;
use crate::core::text::SUPERSCRIPT_DIGITS;

/// Which names a formula may use.
#[derive(Clone, Copy)]
pub enum NameScope<'a> {
    /// Allows x, and treats any other identifier as a parameter.
    Model(&'a ModelScope<'a>),
    /// Likewise, in `Grammar::V1`.
    LegacyModel,
    Columns(&'a ColumnScope<'a>),
}

impl NameScope<'_> {
    pub(crate) fn grammar(self) -> Grammar {
        match self {
            Self::LegacyModel => Grammar::V1,
            Self::Model(_) | Self::Columns(_) => Grammar::V2,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Number(f64),
    Identifier(Identifier),
    Operator(Operator),
    /// An exponent in superscript digits.
    Superscript(f64),
    /// An opening bracket. The payload is the matching closing bracket.
    Open(char),
    Close(char),
    Bar,
    DegreeMark,
    RadianMark,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
}

/// Parses a leading `y =`, `[A] =`, `f(t) =` or `=` that only names the result. Returns its
/// length, or 0, and the variable in its round brackets.
pub(crate) fn parse_left_side(text: &[char], grammar: Grammar) -> (usize, Option<char>) {
    let Some(equals_index) = text.iter().position(|c| matches!(c, '=' | '~')) else {
        return (0, None);
    };
    let left = &text[count_leading(text, char::is_whitespace)..equals_index];
    let (name, rest) = left.split_at(count_leading(left, is_identifier_char));
    let rest: Vec<char> = rest.iter().copied().filter(|c| !c.is_whitespace()).collect();
    let transforms_y = match_function(name, grammar)
        .is_some_and(|(_, length)| length + 1 >= name.len())
        || name.first().is_some_and(|c| !c.is_alphabetic());
    match rest[..] {
        _ if transforms_y => (0, None),
        [] => (equals_index + 1, None),
        ['(', variable, ')'] => (equals_index + 1, Some(variable)),
        ['[', ref inner @ .., ']']
            if grammar == Grammar::V2 && inner.iter().copied().all(is_identifier_char) =>
        {
            (equals_index + 1, None)
        }
        _ => (0, None),
    }
}

fn lex_number(text: &[char], start: usize) -> ParseResult<(TokenKind, usize)> {
    let rest = &text[start..];
    let mut length = count_leading(rest, |c| c.is_ascii_digit() || c == '.');
    if let ['e' | 'E', next, ..] = rest[length..] {
        let digits_start = length + 1 + usize::from(is_minus(next) || next == '+');
        match count_leading(&rest[digits_start..], |c| c.is_ascii_digit()) {
            0 => {}
            digits => length = digits_start + digits,
        }
    }
    let to_ascii = |&c: &char| if is_minus(c) { '-' } else { c };
    let digits: String = rest[..length].iter().map(to_ascii).collect();
    let range = start..start + length;
    match digits.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok((TokenKind::Number(value), length)),
        Ok(_) => reject_range(range, FormulaErrorKind::NumberTooLarge),
        Err(_) => reject_range(range, FormulaErrorKind::InvalidNumber(digits)),
    }
}

fn lex_superscript(text: &[char]) -> Option<(TokenKind, usize)> {
    let sign_length = usize::from(text[0] == '⁻');
    let digit = |c: &char| SUPERSCRIPT_DIGITS.iter().position(|digit| digit == c);
    // Limit the exponent to nine digits; longer ones have no practical use.
    let digits = text[sign_length..].iter().map_while(digit).take(9);
    let (magnitude, count) = digits
        .fold((0.0, 0), |(magnitude, count), digit| (10.0 * magnitude + digit as f64, count + 1));
    let value = if sign_length == 1 { -magnitude } else { magnitude };
    (count > 0).then_some((TokenKind::Superscript(value), sign_length + count))
}

/// Lexes a name in quotes, or a column's name in square brackets. `None` if there is neither.
fn lex_quoted_name(
    text: &[char],
    start: usize,
    scope: NameScope,
) -> ParseResult<Option<(TokenKind, usize)>> {
    let is_bracket = text[start] == '[';
    let closers: &[char] = match QUOTES.iter().find(|quotes| quotes.contains(&text[start])) {
        Some(quotes) => quotes,
        None if is_bracket => &[']'],
        None => return Ok(None),
    };
    let end = start + 1 + count_leading(&text[start + 1..], |c| !closers.contains(&c));
    let identifier = match scope {
        NameScope::LegacyModel => return Ok(None),
        // In a model, a single quote is more likely a prime, as in k'.
        NameScope::Model(_) if is_bracket || closers.contains(&'\'') => return Ok(None),
        NameScope::Model(_) | NameScope::Columns(_) if end == text.len() => {
            reject_range(start..start + 1, FormulaErrorKind::UnclosedQuote)
        }
        NameScope::Model(scope) => scope.resolve_quoted_name(text, start + 1..end),
        NameScope::Columns(scope) => {
            let whole = is_bracket.then(|| scope.resolve_column(text, start..end + 1).ok());
            let column =
                whole.flatten().map_or_else(|| scope.resolve_column(text, start + 1..end), Ok);
            column.map(ColumnInput::from_column).map(Identifier::Column)
        }
    };
    match identifier {
        Ok(identifier) => Ok(Some((TokenKind::Identifier(identifier), end + 1 - start))),
        Err(_) if is_bracket => Ok(None),
        Err(error) => Err(error),
    }
}

/// Whether `text` starts with a `rad` that ends the bracketed argument of sin, cos or tan.
fn is_radian_mark(text: &[char], position: usize, tokens: &[Token]) -> bool {
    let Some(suffix) = text[position..].strip_prefix(&['r', 'a', 'd']) else {
        return false;
    };
    let follows_operand = tokens.last().is_some_and(|last| {
        last.range.end < position
            && !matches!(last.kind, TokenKind::Operator(_) | TokenKind::Open(_))
    });
    let mut depth = 1;
    let opener_index = tokens.iter().rposition(|token| {
        depth += i32::from(matches!(token.kind, TokenKind::Close(_)));
        depth -= i32::from(matches!(token.kind, TokenKind::Open(_)));
        depth == 0
    });
    // An exponent may precede the bracket, as in sin²(x).
    let callee = match &tokens[..opener_index.unwrap_or(0)] {
        [
            ..,
            callee,
            Token { kind: TokenKind::Operator(Operator::Power), .. },
            Token { kind: TokenKind::Number(_), .. },
        ]
        | [.., callee, Token { kind: TokenKind::Superscript(_), .. }]
        | [.., callee] => callee,
        [] => return false,
    };
    follows_operand
        && trim_start(suffix).starts_with(&[')'])
        && matches!(callee.kind,
            TokenKind::Identifier(Identifier::Function(function)) if function.is_trigonometric())
}

fn lex_symbol(text: &[char], position: usize, grammar: Grammar) -> ParseResult<(TokenKind, usize)> {
    if let Some((function, length)) = match_function(&text[position..], grammar) {
        return Ok((TokenKind::Identifier(Identifier::Function(function)), length));
    }
    let range = position..position + 1;
    let kind = match text[position] {
        '0'..='9' | '.' => return lex_number(text, position),
        '*' if text.get(position + 1) == Some(&'*') => {
            return Ok((TokenKind::Operator(Operator::Power), 2));
        }
        '+' => TokenKind::Operator(Operator::Add),
        c if is_minus(c) => TokenKind::Operator(Operator::Subtract),
        '*' | '·' | '×' | '⋅' | '∙' | '•' | '∗' => {
            TokenKind::Operator(Operator::Multiply)
        }
        '/' | '÷' | '⁄' | '∕' => TokenKind::Operator(Operator::Divide),
        '^' => TokenKind::Operator(Operator::Power),
        '½' => TokenKind::Number(0.5),
        '¼' => TokenKind::Number(0.25),
        '¾' => TokenKind::Number(0.75),
        '(' => TokenKind::Open(')'),
        '[' => TokenKind::Open(']'),
        '{' => TokenKind::Open('}'),
        c @ (')' | ']' | '}') => TokenKind::Close(c),
        '|' => TokenKind::Bar,
        '°' if grammar == Grammar::V2 => TokenKind::DegreeMark,
        ',' => return reject_range(range, FormulaErrorKind::UnexpectedComma),
        '=' => return reject_range(range, FormulaErrorKind::InvalidLeftSide),
        c => match lex_superscript(&text[position..]) {
            Some(exponent) => return Ok(exponent),
            None => return reject_range(range, FormulaErrorKind::UnknownCharacter(c)),
        },
    };
    Ok((kind, 1))
}

/// The last token is `End`.
pub(crate) fn tokenise(text: &[char], scope: NameScope) -> ParseResult<Vec<Token>> {
    let mut tokens = Vec::new();
    let grammar = scope.grammar();
    let (mut position, _) = parse_left_side(text, grammar);
    loop {
        position += count_leading(&text[position..], char::is_whitespace);
        let is_mark = grammar == Grammar::V2 && is_radian_mark(text, position, &tokens);
        let mut push = |kind, range: Range<usize>| {
            let end = range.end;
            tokens.push(Token { kind, range });
            end
        };
        let Some(next) = text.get(position) else {
            push(TokenKind::End, position..position);
            return Ok(tokens);
        };
        if is_mark {
            position = push(TokenKind::RadianMark, position..position + "rad".len());
            continue;
        }
        if next.is_alphabetic() {
            let identifiers = match scope {
                NameScope::Model(scope) => scope.lex_identifiers(text, position),
                NameScope::LegacyModel => lex_legacy_identifiers(text, position),
                NameScope::Columns(scope) => scope.lex_identifiers(text, position),
            };
            // For a left side such as `ln y =`, the error at the equals sign is more informative.
            let equals = text[position..].iter().position(|&c| c == '=');
            let identifiers = identifiers.map_err(|error| {
                let equals_error =
                    equals.and_then(|offset| lex_symbol(text, position + offset, grammar).err());
                equals_error.unwrap_or(error)
            });
            for (identifier, range) in identifiers? {
                position = push(TokenKind::Identifier(identifier), range);
            }
            continue;
        }
        let name = lex_quoted_name(text, position, scope)?;
        let (kind, length) = name.map_or_else(|| lex_symbol(text, position, grammar), Ok)?;
        position = push(kind, position..position + length);
    }
}
