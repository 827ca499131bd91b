//! What the x column contributes to the reading of a model: names for x, and an angle unit.

use super::angles::{AngleReader, AngleUnit};
use super::column_names::list_short_names;
use super::error::ParseResult;
use super::expression::Grammar;
use super::identifiers::{Exponent, Identifier, classify_exponent};
use super::lexer::{NameScope, Token, TokenKind, parse_left_side, tokenise};
use super::model_names::ModelScope;
use crate::core::data::Column;
use crate::core::text::cell::unit::is_known_unit;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelContext {
    /// The names that may stand for x, in order of precedence.
    pub(super) x_names: Vec<String>,
    pub(super) angle_unit: AngleUnit,
}

fn list_parameters(tokens: &[Token]) -> impl Iterator<Item = (&String, &Token)> {
    tokens.iter().filter_map(|token| match &token.kind {
        TokenKind::Identifier(Identifier::Parameter(name)) => Some((name, token)),
        _ => None,
    })
}

fn has_x(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.kind == TokenKind::Identifier(Identifier::X))
}

/// Tokenises twice, so that a name that stands alone anywhere is read the same way throughout.
fn tokenise_with_x_name(text: &[char], x_name: Option<&str>) -> ParseResult<Vec<Token>> {
    let tokens = tokenise(text, NameScope::Model(&ModelScope { x_name, known_names: &[] }))?;
    let known_names: Vec<&str> = list_parameters(&tokens)
        .filter(|(_, token)| classify_exponent(&text[token.range.end..]) == Exponent::None)
        .map(|(name, _)| name.as_str())
        .collect();
    tokenise(text, NameScope::Model(&ModelScope { x_name, known_names: &known_names }))
}

impl ModelContext {
    /// `previous_x_name` is the name that the current formula uses for x. It stays usable after the
    /// x column is renamed or replaced.
    pub fn new(x_column: &Column, previous_x_name: Option<&str>) -> Self {
        let name = x_column.name.as_str();
        let before_unit = name.split_once('/').filter(|(_, unit)| is_known_unit(unit.trim()));
        let names = [name].into_iter().chain(list_short_names(name));
        let names = names.chain(before_unit.map(|(name, _)| name.trim())).chain(previous_x_name);
        // A semicolon is the field separator of the stored text.
        let names = names.filter(|name| !name.is_empty() && !name.contains(';'));
        Self {
            x_names: names.filter(|name| !name.eq_ignore_ascii_case("x")).map(Into::into).collect(),
            angle_unit: AngleUnit::from_column(x_column),
        }
    }

    pub(super) fn from_parts(x_name: Option<String>, is_in_degrees: bool) -> Self {
        let angle_unit = if is_in_degrees { AngleUnit::Degrees } else { AngleUnit::Other };
        Self { x_names: x_name.into_iter().collect(), angle_unit }
    }

    pub(super) fn create_angle_reader(&self) -> AngleReader {
        AngleReader::new(vec![self.angle_unit])
    }

    /// The first name for x that needs no quotes.
    pub(super) fn suggest_x_name(&self) -> Option<String> {
        let is_word = |name: &&String| name.chars().all(char::is_alphabetic);
        self.x_names.iter().find(is_word).cloned()
    }

    /// Returns the tokens of `text`, and the name that stands for x in them unless that is x.
    pub(super) fn tokenise(&self, text: &[char]) -> ParseResult<(Vec<Token>, Option<String>)> {
        let try_name = |name: &String| {
            let tokens = tokenise_with_x_name(text, Some(name)).ok()?;
            let has_both = list_parameters(&tokens).any(|(name, _)| name.eq_ignore_ascii_case("x"));
            (has_x(&tokens) && !has_both).then(|| (tokens, Some(name.clone())))
        };
        // A name such as `ax` or `x position` would itself be read as having an x.
        let mut names_with_x = self.x_names.iter().filter(|name| name.contains(['x', 'X']));
        if let Some(found) = names_with_x.find_map(try_name) {
            return Ok(found);
        }
        let (_, variable) = parse_left_side(text, Grammar::V2);
        let tokens = tokenise_with_x_name(text, None);
        let is_complete = tokens.as_ref().is_ok_and(|tokens| {
            let first_name = list_parameters(tokens).next().map(|(name, _)| name);
            let is_constant = list_parameters(tokens).all(|(name, _)| Some(name) == first_name);
            has_x(tokens) || (variable == Some('x') && is_constant)
        });
        let variable = variable.filter(|c| c.is_alphabetic() && *c != 'x').map(String::from);
        let mut names = variable.iter().chain(&self.x_names).filter(|_| !is_complete);
        names.find_map(try_name).map_or_else(|| Ok((tokens?, None)), Ok)
    }
}
