//! Resolves the names in a calculated column's formula to columns.

use std::ops::Range;

use super::angles::AngleUnit;
use super::column_input::{ColumnInput, RowStatistic};
use super::error::{FormulaErrorKind, ParseResult, reject_range};
use super::expression::Grammar;
use super::identifiers::{
    Exponent, Identifier, SpannedIdentifiers, classify_exponent, count_leading, is_identifier_char,
    match_built_in, match_function, match_prefix, measure_quotation, reject_unsupported_function,
    starts_argument, trim_range,
};
use crate::core::data::Column;
use crate::core::text::format_count;

const MAX_LISTED_COLUMNS: usize = 12;

/// The columns that a formula may use.
pub struct ColumnScope<'a> {
    names: Vec<&'a str>,
    /// Further names, each with its column index. An entry of `names` takes precedence.
    aliases: Vec<(&'a str, usize)>,
    /// Empty if only the names are known.
    pub(super) columns: &'a [Column],
}

/// Whether a column's name can be written without quotes.
fn is_bare_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && !name.ends_with(' ')
        && name.chars().all(|c| is_identifier_char(c) || c == ' ' || c == '.')
}

fn is_function_name(name: &str) -> bool {
    let letters: Vec<char> = name.chars().collect();
    match_function(&letters, Grammar::V2).is_some_and(|(_, length)| length == letters.len())
}

/// `A` for `[A]`.
fn strip_square_brackets(name: &str) -> Option<&str> {
    name.strip_prefix('[')?.strip_suffix(']').filter(|inner| !inner.contains(['[', ']']))
}

/// Returns `name` without a trailing unit or remark in brackets, then without enclosing square
/// brackets: `[A]` and `A` for `[A] (mol/L.sec)`.
pub(crate) fn list_short_names(name: &str) -> impl Iterator<Item = &str> {
    let opener = name.match_indices(['(', '[']).map(|(index, _)| index).find(|&index| index > 0);
    let stem = opener.filter(|_| name.ends_with([')', ']'])).map(|index| name[..index].trim_end());
    let inner = strip_square_brackets(stem.unwrap_or(name));
    let is_usable = |name: &&str| {
        name.starts_with(|c: char| c.is_alphabetic() || c == '[')
            && !name.ends_with(['/', '·', '^', '−'])
            && !is_function_name(name)
    };
    stem.into_iter().chain(inner).filter(is_usable)
}

/// Quotes a column `name` if the formula grammar requires it.
pub fn quote_column_name(name: &str) -> String {
    let is_word = |name: &str| is_bare_name(name) && !name.contains(' ') && !is_function_name(name);
    if is_word(strip_square_brackets(name).unwrap_or(name)) {
        name.into()
    } else if name.contains(['"', '“', '”']) {
        format!("`{name}`")
    } else {
        format!("\"{name}\"")
    }
}

impl<'a> ColumnScope<'a> {
    pub fn new(columns: &'a [Column]) -> Self {
        let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
        Self { columns, ..Self::from_names(&names) }
    }

    pub(super) fn from_names(names: &[&'a str]) -> Self {
        let aliases = names
            .iter()
            .enumerate()
            .flat_map(|(column, &name)| list_short_names(name).map(move |alias| (alias, column)));
        Self { names: names.to_vec(), aliases: aliases.collect(), columns: &[] }
    }

    /// Lets `alias` stand for `column`, unless it already names a column.
    pub fn with_alias(mut self, alias: &'a str, column: usize) -> Self {
        if !self.list_names().any(|name| name.eq_ignore_ascii_case(alias)) {
            self.aliases.push((alias, column));
        }
        self
    }

    pub(super) fn get_name(&self, column: usize) -> &str {
        self.names[column]
    }

    pub(super) fn get_angle_unit(&self, column: usize) -> AngleUnit {
        self.columns.get(column).map(AngleUnit::from_column).unwrap_or_default()
    }

    pub(super) fn list_names(&self) -> impl Iterator<Item = &'a str> {
        self.names.iter().copied().chain(self.aliases.iter().map(|&(alias, _)| alias))
    }

    /// Index of the column named `text[range]`. Falls back to a case-insensitive match.
    pub(super) fn resolve_column(&self, text: &[char], range: Range<usize>) -> ParseResult<usize> {
        let name = String::from_iter(&text[range.clone()]);
        let full_names: Vec<(&str, usize)> = self.names.iter().copied().zip(0..).collect();
        for is_exact in [true, false] {
            for entries in [&full_names, &self.aliases] {
                let mut matches = entries.iter().filter(|(entry, _)| match is_exact {
                    true => *entry == name,
                    false => entry.eq_ignore_ascii_case(&name),
                });
                match (matches.next(), matches.next()) {
                    (Some(&(_, column)), None) => return Ok(column),
                    (Some(_), Some(_)) => {
                        return reject_range(range, FormulaErrorKind::AmbiguousColumn(name));
                    }
                    (None, _) => {}
                }
            }
        }
        reject_range(range, self.create_unknown_column_error(name))
    }

    fn create_unknown_column_error(&self, name: String) -> FormulaErrorKind {
        let listed = self.names.iter().take(MAX_LISTED_COLUMNS);
        let mut choices: Vec<String> = listed.map(|name| quote_column_name(name)).collect();
        if self.names.len() > choices.len() {
            choices.push(format!("{} more", format_count(self.names.len() - choices.len())));
        }
        FormulaErrorKind::UnknownColumn { name, choices }
    }

    /// The length of the longest column name that `text` starts with, or 0.
    fn measure_name(&self, text: &[char]) -> usize {
        let names = self.list_names().filter(|name| is_bare_name(name));
        names.filter_map(|name| match_prefix(text, name)).max().unwrap_or(0)
    }

    /// Matches a function or constant, unless a column name of `name_length` takes precedence.
    fn match_built_in(&self, text: &[char], name_length: usize) -> Option<(Identifier, usize)> {
        match_built_in(text, Grammar::V2).filter(|(identifier, length)| {
            let (spelling, suffix) = (String::from_iter(&text[..*length]), &text[*length..]);
            let is_exact_name = self.list_names().any(|name| name == spelling);
            let wins_tie = match identifier {
                Identifier::Function(_) => {
                    suffix.starts_with(&['(']) || (!is_exact_name && starts_argument(suffix))
                }
                _ => !is_exact_name,
            };
            *length > name_length || (*length == name_length && wins_tie)
        })
    }

    /// Like `resolve_column`, for a name that may have whitespace and quotes around it.
    pub(super) fn resolve_quotable_column(
        &self,
        text: &[char],
        range: Range<usize>,
    ) -> ParseResult<usize> {
        let range = trim_range(text, range);
        match measure_quotation(&text[range.clone()]) == Some(range.len()) {
            true => self.resolve_column(text, range.start + 1..range.end - 1),
            false => self.resolve_column(text, range),
        }
    }

    /// Rejects `input`, which is at `range`, unless its columns are numeric and share a unit.
    pub(super) fn validate_input(
        &self,
        input: &ColumnInput,
        range: Range<usize>,
    ) -> ParseResult<()> {
        let columns = input.columns.iter().filter_map(|&column| self.columns.get(column));
        if let Some(column) = columns.clone().find(|column| column.is_categorical()) {
            return reject_range(range, FormulaErrorKind::CategoricalColumn(column.name.clone()));
        }
        let mut with_units = columns.filter(|column| !column.effective_unit().is_empty());
        let first = with_units.next();
        let other = with_units
            .find(|other| first.map(Column::effective_unit) != Some(other.effective_unit()));
        match first.zip(other) {
            Some((first, other)) => {
                reject_range(range, FormulaErrorKind::MixedUnits(first.label(), other.label()))
            }
            None => Ok(()),
        }
    }

    /// Lexes a call such as `mean(a, b)` or `sd(a:d)` whose function is `text[name]`. Returns it
    /// with its end position, or `None` if there is no such call.
    fn lex_statistic(
        &self,
        text: &[char],
        name: Range<usize>,
    ) -> ParseResult<Option<(ColumnInput, usize)>> {
        let opener = name.end + count_leading(&text[name.end..], char::is_whitespace);
        let statistic = RowStatistic::from_name(&String::from_iter(&text[name.clone()]));
        let Some(statistic) = statistic.filter(|_| text.get(opener) == Some(&'(')) else {
            return Ok(None);
        };
        // The position of each separator, and then of the closing bracket.
        let (mut ends, mut depth, mut position) = (Vec::new(), 1, opener + 1);
        while depth > 0 {
            match text.get(position) {
                None => return reject_range(opener..opener + 1, FormulaErrorKind::UnclosedBracket),
                Some('(') => depth += 1,
                Some(')') => depth -= 1,
                Some(',' | ';' | ':') if depth == 1 => ends.push(position),
                Some(_) => {}
            }
            position += measure_quotation(&text[position..]).unwrap_or(1);
        }
        let range = name.start..position;
        if ends.is_empty() {
            // A column may have the function's name, as in `mean (1 + r)`.
            return match self.resolve_column(text, name) {
                Ok(_) => Ok(None),
                Err(_) => reject_range(range, FormulaErrorKind::TooFewColumns(statistic.name())),
            };
        }
        ends.push(position - 1);
        let (mut columns, mut separator) = (Vec::<usize>::new(), opener);
        for end in ends {
            let column = self.resolve_quotable_column(text, separator + 1..end)?;
            if let (':', Some(&first)) = (text[separator], columns.last()) {
                columns.extend(first.min(column) + 1..first.max(column));
            }
            columns.push(column);
            separator = end;
        }
        Ok(Some((ColumnInput { statistic: Some(statistic), columns }, position)))
    }

    /// Lexes the run of letters at `start`. Unknown names are errors.
    pub(super) fn lex_identifiers(
        &self,
        text: &[char],
        start: usize,
    ) -> ParseResult<SpannedIdentifiers> {
        let run_length = count_leading(&text[start..], is_identifier_char);
        if let Some((input, end)) = self.lex_statistic(text, start..start + run_length)? {
            return Ok(vec![(Identifier::Column(input), start..end)]);
        }
        if self.measure_name(&text[start..]) < run_length {
            reject_unsupported_function(text, start..start + run_length)?;
        }
        let mut identifiers = SpannedIdentifiers::new();
        let mut position = start;
        while text.get(position).is_some_and(|c| c.is_alphabetic()) {
            let name_length = self.measure_name(&text[position..]);
            // Beside a column's name, e needs an exponent: `Te` is a mistyped name, not T·e.
            let is_stray_e = |(identifier, _): &(Identifier, usize)| {
                *identifier == Identifier::E
                    && run_length > 1
                    && classify_exponent(&text[position + 1..]) == Exponent::None
                    && !matches!(identifiers.last(), Some((Identifier::Function(_), _)))
            };
            let built_in = self.match_built_in(&text[position..], name_length);
            let (identifier, length) = match built_in.filter(|built_in| !is_stray_e(built_in)) {
                Some(built_in) => built_in,
                None if name_length == 0 => break,
                None => {
                    let column = self.resolve_column(text, position..position + name_length)?;
                    (Identifier::Column(ColumnInput::from_column(column)), name_length)
                }
            };
            identifiers.push((identifier, position..position + length));
            position += length;
        }
        // Digits may follow a function, as in `sin2T`, but not as a base, as in `log3(T)`. Any
        // other remainder is an unknown name.
        let end = position + count_leading(&text[position..], is_identifier_char);
        let is_called = text.get(end) == Some(&'(');
        let takes_digits = matches!(identifiers.last(), Some((Identifier::Function(function), _))
            if !(is_called && function.is_logarithm()));
        if end == position || (takes_digits && text[position].is_ascii_digit()) {
            return Ok(identifiers);
        }
        let name = String::from_iter(&text[start..end]);
        match is_called && run_length > 2 {
            true => reject_range(start..end, FormulaErrorKind::UnknownFunction(name)),
            false => reject_range(start..end, self.create_unknown_column_error(name)),
        }
    }
}
