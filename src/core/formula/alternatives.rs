//! The other plausible readings of a formula. Each is a rewrite of its text that says so explicitly.

use std::ops::Range;

use super::identifiers::{
    Exponent, Identifier, classify_exponent, count_leading, is_identifier_char,
};
use super::lexer::{Token, TokenKind};
use super::model_names::{ModelScope, Symbol, SymbolKind};
use super::parse::AmbiguousDivisor;
use super::typeset::MathLayout;

/// Euler's number in a model, where e alone is a parameter.
pub(crate) const EULER_NUMBER: &str = "e¹";
const MAX_ALTERNATIVE_COUNT: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct FormulaReading {
    pub layout: MathLayout,
    /// The name that was read as x, unless that is x itself.
    pub x_name: Option<String>,
    pub alternatives: Vec<AlternativeReading>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AlternativeReading {
    /// The formula text that has this reading.
    pub text: String,
    pub layout: MathLayout,
}

impl FormulaReading {
    /// Keeps the `rewrites` for which `read` returns a new layout.
    pub(super) fn new(
        layout: MathLayout,
        rewrites: Vec<String>,
        read: &dyn Fn(&str) -> Option<MathLayout>,
    ) -> Self {
        let mut alternatives: Vec<AlternativeReading> = Vec::new();
        for text in rewrites {
            if alternatives.len() < MAX_ALTERNATIVE_COUNT
                && let Some(other) = read(&text).filter(|other| *other != layout)
                && alternatives.iter().all(|alternative| alternative.layout != other)
            {
                alternatives.push(AlternativeReading { text, layout: other });
            }
        }
        Self { layout, x_name: None, alternatives }
    }
}

/// Applies `edits`, which are in ascending order and do not overlap.
fn apply_edits(text: &[char], edits: &[(Range<usize>, String)]) -> String {
    let (mut result, mut position) = (String::new(), 0);
    for (range, replacement) in edits {
        result.extend(&text[position..range.start]);
        result.push_str(replacement);
        position = range.end;
    }
    result.extend(&text[position..]);
    result
}

/// Returns one rewrite for each kind of ambiguity in `divisors`, which applies to all of that kind.
pub(super) fn list_divisor_rewrites(text: &str, divisors: &[AmbiguousDivisor]) -> Vec<String> {
    let (mut splits, mut brackets, mut quotients) = (Vec::new(), Vec::new(), Vec::new());
    for divisor in divisors {
        match divisor {
            AmbiguousDivisor::Detached(range) => {
                quotients.extend([(range.start, '('), (range.end, ')')])
            }
            AmbiguousDivisor::Included(position) => splits.push((*position, '*')),
            AmbiguousDivisor::Excluded(range) => {
                brackets.extend([(range.start, '('), (range.end, ')')])
            }
        }
    }
    let insert_all = |insertions: Vec<(usize, char)>| {
        let mut result = String::new();
        for (index, character) in text.chars().map(Some).chain([None]).enumerate() {
            let here = insertions.iter().filter(|&&(position, _)| position == index);
            result.extend(here.map(|&(_, inserted)| inserted).chain(character));
        }
        result
    };
    [quotients, splits, brackets]
        .into_iter()
        .filter(|list| !list.is_empty())
        .map(insert_all)
        .collect()
}

/// A run of letters in a model, and the tokens that it was read as.
struct Run<'a> {
    range: Range<usize>,
    tokens: &'a [Token],
}

fn list_runs<'a>(text: &[char], tokens: &'a [Token]) -> Vec<Run<'a>> {
    let is_word = |token: &Token| {
        matches!(token.kind, TokenKind::Identifier(_)) && text[token.range.start].is_alphabetic()
    };
    tokens
        .chunk_by(|left, right| {
            is_word(left) && is_word(right) && left.range.end == right.range.start
        })
        .filter(|tokens| is_word(&tokens[0]))
        .map(|tokens| Run {
            range: tokens[0].range.start..tokens[tokens.len() - 1].range.end,
            tokens,
        })
        .filter(|run| count_leading(&text[run.range.end..], is_identifier_char) == 0)
        .collect()
}

/// Returns the product that the name at `run` could also be.
fn split_name(text: &[char], run: &Range<usize>, scope: &ModelScope) -> Option<String> {
    use SymbolKind::{Function, Greek, GreekName, Letter, X};
    let symbols = scope.split_symbols(text, run.start);
    let spell = |start: usize, end: usize| String::from_iter(&text[start..end]);
    let split_at = match &symbols[..] {
        [Symbol { kind: Function(_), range }, Symbol { kind: Letter, .. }] => {
            return Some(format!("{}({})", spell(run.start, range.end), spell(range.end, run.end)));
        }
        [Symbol { kind: X, range }, Symbol { kind: Letter | GreekName, .. }] => range.end,
        [Symbol { kind: Greek | GreekName, range }, Symbol { kind: Letter | GreekName, .. }] => {
            range.end
        }
        [.., last, Symbol { kind: X, range }] if !scope.is_word(text, &symbols) => {
            // A longer word ends in x by chance, unless x is set apart by its case or is doubled.
            let is_set_apart = text[range.start].is_uppercase() || last.kind == X;
            (is_set_apart || scope.x_name.is_none() || symbols.len() == 2).then_some(range.start)?
        }
        _ => return None,
    };
    let product = format!("{} {}", spell(run.start, split_at), spell(split_at, run.end));
    let previous = text[..run.start].iter().rev().find(|c| !c.is_whitespace());
    let needs_brackets = matches!(previous, Some('/' | '^'))
        && classify_exponent(&text[run.end..]) == Exponent::None;
    Some(if needs_brackets { format!("({product})") } else { product })
}

/// Returns a rewrite for each run that could be a name instead of a product, or the reverse.
pub(super) fn list_name_rewrites(
    text: &[char],
    tokens: &[Token],
    x_name: Option<&str>,
) -> Vec<String> {
    let (scope, runs) = (ModelScope { x_name, known_names: &[] }, list_runs(text, tokens));
    let is_x = |token: &Token| token.kind == TokenKind::Identifier(Identifier::X);
    let is_parameter =
        |token: &Token| matches!(token.kind, TokenKind::Identifier(Identifier::Parameter(_)));
    let has_lone_x = runs.iter().any(|run| matches!(run.tokens, [token] if is_x(token)));
    let rewrite_run = |run: &Run| {
        let spelling = String::from_iter(&text[run.range.clone()]);
        let could_be_name = match run.tokens {
            [name] if is_parameter(name) && spelling == "e" => return Some(EULER_NUMBER.into()),
            [name] if is_parameter(name) => return split_name(text, &run.range, &scope),
            // `Kt` beside t, `abx`, and the base in `kd^n`.
            [first, x] if is_x(x) => is_parameter(first) && has_lone_x && x_name.is_some(),
            [first, second, x] => is_parameter(first) && is_parameter(second) && is_x(x),
            [first, second] => is_parameter(first) && is_parameter(second),
            _ => false,
        };
        could_be_name.then(|| format!("\"{spelling}\""))
    };
    let mut rewrites = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let is_same = |other: &&Run| text[other.range.clone()] == text[run.range.clone()];
        let occurrences = runs.iter().filter(is_same);
        let edits: Vec<_> =
            occurrences.filter_map(|run| Some((run.range.clone(), rewrite_run(run)?))).collect();
        if !edits.is_empty() && !runs[..index].iter().any(|other| is_same(&other)) {
            rewrites.push(apply_edits(text, &edits));
        }
    }
    rewrites
}
