//! Recursive-descent parser for conditions. Operands go to the formula parser, and values to their
//! column's input parser.
//!
//! ```text
//! any        = all { "or" all }
//! all        = unary { "and" unary }
//! unary      = "not" unary | "(" any ")" | comparison
//! comparison = operand relation operand [ relation operand ]
//!            | operand [ "not" ] "in" "(" value { "," value } ")"
//!            | operand [ "not" ] "between" operand "and" operand
//! ```

use std::ops::Range;

use super::column::ColumnFormula;
use super::column_input::ColumnInput;
use super::column_names::ColumnScope;
use super::condition::{CellValue, Comparison, Condition, Operand};
use super::condition_printer::{EMPTY_WORD, quote_label};
use super::error::{FormulaError, FormulaErrorKind, ParseResult, reject_range};
use super::identifiers::{
    QUOTES, count_leading, is_identifier_char, match_prefix, measure_quotation, trim_range,
};
use super::parse::collect_characters;
use crate::core::data::{Categories, Column};
use crate::core::text::cell::{Cell, ValueType};
use crate::core::text::{ColumnType, CompoundUnit, InputFormat};

const MAX_LISTED_LABELS: usize = 8;
/// Maximum nesting of brackets and negations. It keeps a saved tree within protobuf's depth limit.
const MAX_CONDITION_NESTING: usize = 20;
const AND_WORDS: [&str; 3] = ["and", "&&", "&"];
const OR_WORDS: [&str; 2] = ["or", "||"];

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Compare(Comparison),
    In,
    Between,
}

/// `(spelling, relation, is_negated)`. A spelling precedes its prefixes.
const RELATIONS: [(&str, Relation, bool); 19] = [
    ("==", Relation::Compare(Comparison::Equal), false),
    ("!=", Relation::Compare(Comparison::Equal), true),
    ("<>", Relation::Compare(Comparison::Equal), true),
    ("≠", Relation::Compare(Comparison::Equal), true),
    ("<=", Relation::Compare(Comparison::LessOrEqual), false),
    ("=<", Relation::Compare(Comparison::LessOrEqual), false),
    ("≤", Relation::Compare(Comparison::LessOrEqual), false),
    (">=", Relation::Compare(Comparison::GreaterOrEqual), false),
    ("=>", Relation::Compare(Comparison::GreaterOrEqual), false),
    ("≥", Relation::Compare(Comparison::GreaterOrEqual), false),
    ("=", Relation::Compare(Comparison::Equal), false),
    ("<", Relation::Compare(Comparison::Less), false),
    (">", Relation::Compare(Comparison::Greater), false),
    ("is not", Relation::Compare(Comparison::Equal), true),
    ("is", Relation::Compare(Comparison::Equal), false),
    ("not in", Relation::In, true),
    ("in", Relation::In, false),
    ("not between", Relation::Between, true),
    ("between", Relation::Between, false),
];

struct ConditionParser<'a> {
    text: &'a [char],
    scope: &'a ColumnScope<'a>,
    position: usize,
    depth: usize,
    /// The last categorical comparison's column and label, for suggesting a fix.
    last_label: Option<(usize, String)>,
}

/// The exact match for `text`, or else every label that differs from it only in ASCII case.
fn find_labels(categories: &Categories, text: &str) -> Vec<CellValue> {
    let matches =
        Vec::from_iter(categories.iter().filter(|label| label.eq_ignore_ascii_case(text)));
    let is_exact = matches.contains(&text);
    let labels = matches.into_iter().filter(|&label| !is_exact || label == text);
    labels.map(|label| CellValue::Label(label.into())).collect()
}

/// All the labels, or among many, those that share the longest prefix with `text`.
fn suggest_labels(categories: &Categories, text: &str) -> Vec<String> {
    let measure_common_prefix = |label: &str| match categories.len() > MAX_LISTED_LABELS {
        true => {
            label.bytes().zip(text.bytes()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
        }
        false => 0,
    };
    let max_length = categories.iter().map(measure_common_prefix).max();
    let nearest =
        categories.iter().filter(|label| Some(measure_common_prefix(label)) == max_length);
    nearest.take(MAX_LISTED_LABELS).map(quote_label).collect()
}

impl<'a> ConditionParser<'a> {
    fn get_text(&self, range: Range<usize>) -> String {
        String::from_iter(&self.text[range])
    }

    fn skip_whitespace(&self, position: usize) -> usize {
        position + count_leading(&self.text[position..], char::is_whitespace)
    }

    /// Whether `position` is between two characters of one word.
    fn is_within_word(&self, position: usize) -> bool {
        let neighbours = self.text.get(position.wrapping_sub(1)).zip(self.text.get(position));
        neighbours
            .is_some_and(|(&left, &right)| is_identifier_char(left) && is_identifier_char(right))
    }

    /// The end of `word`, if it is at `position` and is not part of a longer word.
    fn match_word(&self, position: usize, word: &str) -> Option<usize> {
        let end = position + match_prefix(&self.text[position..], word)?;
        (end > position && !self.is_within_word(position) && !self.is_within_word(end))
            .then_some(end)
    }

    fn consume(&mut self, words: &[&str]) -> bool {
        let start = self.skip_whitespace(self.position);
        let end = words.iter().find_map(|word| self.match_word(start, word));
        self.position = end.unwrap_or(start);
        end.is_some()
    }

    /// Returns the relation at `position`, whether it is negated, and its end.
    fn match_relation(&self, position: usize) -> Option<(Relation, bool, usize)> {
        RELATIONS.iter().find_map(|&(spelling, relation, is_negated)| {
            let end = self.match_word(position, spelling)?;
            // Without a list, `in` is the unit inch.
            let has_list = matches!(self.text.get(self.skip_whitespace(end)), Some('(' | '['));
            (relation != Relation::In || has_list).then_some((relation, is_negated, end))
        })
    }

    /// The end of the longest column name at `position`.
    fn match_column_name(&self, position: usize) -> Option<usize> {
        let names = self.scope.list_names().filter(|name| name.starts_with(char::is_alphabetic));
        names.filter_map(|name| self.match_word(position, name)).max()
    }

    fn is_conjunction(&self, position: usize) -> bool {
        AND_WORDS.iter().chain(&OR_WORDS).any(|word| self.match_word(position, word).is_some())
    }

    /// Returns the operand at `position`, and the number of brackets that are open at its end. It
    /// ends at a relation, a conjunction or an unmatched bracket, unless a name has them.
    fn scan_operand(&self, start: usize) -> (Range<usize>, usize) {
        let (mut position, mut depth) = (start, 0);
        while let Some(&character) = self.text.get(position) {
            let quotation = measure_quotation(&self.text[position..]);
            if let Some(end) = quotation.map(|length| position + length) {
                position = end;
                continue;
            }
            if let Some(end) = self.match_column_name(position) {
                position = end;
                continue;
            }
            match character {
                '(' => depth += 1,
                ')' if depth == 0 => break,
                ')' => depth -= 1,
                _ if self.is_conjunction(position) || self.match_relation(position).is_some() => {
                    break;
                }
                _ => {}
            }
            position += 1;
        }
        (trim_range(self.text, start..position), depth)
    }

    /// Consumes an operand. Rejects the text before it if there is none.
    fn consume_operand(&mut self) -> ParseResult<Range<usize>> {
        let (range, _) = self.scan_operand(self.position);
        let start = range.start;
        match self.text.get(start) {
            _ if !range.is_empty() => self.position = range.end,
            Some(_) => return reject_range(start..start + 1, FormulaErrorKind::MissingOperand),
            None => {
                let end = trim_range(self.text, 0..start).end;
                let space = self.text[..end].iter().rposition(|c| c.is_whitespace());
                let last_word = space.map_or(0, |index| index + 1)..end;
                return reject_range(last_word, FormulaErrorKind::UnexpectedEnd);
            }
        }
        Ok(range)
    }

    /// Consumes a label of `categories`. Without quotes, it is the longest known label after which
    /// the text can continue, so that it may have spaces, brackets or the word "and".
    fn consume_label(
        &mut self,
        categories: &Categories,
        is_in_list: bool,
    ) -> ParseResult<Range<usize>> {
        let start = self.skip_whitespace(self.position);
        let can_end_at = |&end: &usize| {
            let next = self.skip_whitespace(end);
            !self.text[end - 1].is_whitespace()
                && match self.text.get(next) {
                    None | Some(')') => true,
                    Some(',' | ';' | ']') => is_in_list,
                    Some(_) => !is_in_list && self.is_conjunction(next),
                }
        };
        let mut ends = (start + 1..=self.text.len()).filter(can_end_at);
        let is_label =
            |&end: &usize| !find_labels(categories, &self.get_text(start..end)).is_empty();
        let end = (measure_quotation(&self.text[start..]).map(|length| start + length))
            .or_else(|| ends.clone().rfind(is_label))
            .or_else(|| ends.next());
        match end {
            Some(end) if !self.is_conjunction(start) || is_label(&end) => {
                self.position = end;
                Ok(start..end)
            }
            _ => self.consume_operand(),
        }
    }

    fn parse_nested(
        &mut self,
        parse: fn(&mut Self) -> ParseResult<Condition>,
    ) -> ParseResult<Condition> {
        self.depth += 1;
        if self.depth > MAX_CONDITION_NESTING {
            let range = self.position - 1..self.position;
            return reject_range(range, FormulaErrorKind::ConditionTooComplex);
        }
        let condition = parse(self);
        self.depth -= 1;
        condition
    }

    fn parse_any(&mut self) -> ParseResult<Condition> {
        let mut operands = vec![self.parse_all()?];
        while self.consume(&OR_WORDS) {
            operands.push(self.parse_all()?);
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { Condition::Any(operands) })
    }

    fn parse_all(&mut self) -> ParseResult<Condition> {
        let mut operands = vec![self.parse_unary()?];
        while self.consume(&AND_WORDS) {
            operands.push(self.parse_unary()?);
        }
        Ok(Condition::from_all(operands))
    }

    fn parse_unary(&mut self) -> ParseResult<Condition> {
        let start = self.skip_whitespace(self.position);
        if self.match_column_name(start).is_none() && self.consume(&["not", "!"]) {
            return Ok(self.parse_nested(Self::parse_unary)?.negate());
        }
        // A bracket that closes before the first relation is part of a formula.
        if self.scan_operand(start).1 == 0 || !self.consume(&["("]) {
            return self.parse_comparison();
        }
        let condition = self.parse_nested(Self::parse_any)?;
        match self.consume(&[")"]) {
            true => Ok(condition),
            false if self.position < self.text.len() => self.reject_remainder(),
            false => reject_range(start..start + 1, FormulaErrorKind::UnclosedBracket),
        }
    }

    fn reject_remainder<T>(&self) -> ParseResult<T> {
        let kind = match self.text[self.position] {
            ')' => FormulaErrorKind::UnopenedBracket,
            _ => FormulaErrorKind::MissingConjunction,
        };
        reject_range(self.position..self.position + 1, kind)
    }

    fn consume_relation(&mut self) -> Option<(Relation, bool)> {
        let (relation, is_negated, end) =
            self.match_relation(self.skip_whitespace(self.position))?;
        self.position = end;
        Some((relation, is_negated))
    }

    fn parse_comparison(&mut self) -> ParseResult<Condition> {
        let left = self.consume_operand()?;
        let Some((relation, is_negated)) = self.consume_relation() else {
            return self.reject_lone_operand(left);
        };
        let condition = match relation {
            Relation::In => self.parse_list(left)?,
            Relation::Between => {
                let low = self.consume_operand()?;
                if !self.consume(&AND_WORDS) {
                    let example = format!("{} between 1 and 5", self.get_text(left));
                    return reject_range(low, FormulaErrorKind::MissingComparison(example));
                }
                let high = self.consume_operand()?;
                Condition::All(vec![
                    self.build_comparison(left.clone(), Comparison::GreaterOrEqual, low)?,
                    self.build_comparison(left, Comparison::LessOrEqual, high)?,
                ])
            }
            Relation::Compare(comparison) => self.parse_chain(left, comparison)?,
        };
        Ok(if is_negated { condition.negate() } else { condition })
    }

    /// Parses what follows `left` and its `comparison`, such as `x ≤ 5` in `1 < x ≤ 5`.
    fn parse_chain(
        &mut self,
        left: Range<usize>,
        comparison: Comparison,
    ) -> ParseResult<Condition> {
        let middle = match self.find_categories(left.clone()) {
            Some(categories) => self.consume_label(categories, false)?,
            None => self.consume_operand()?,
        };
        let next_start = self.skip_whitespace(self.position);
        match self.consume_relation() {
            None => self.build_comparison(left, comparison, middle),
            Some((Relation::Compare(next), false))
                if ![comparison, next].contains(&Comparison::Equal) =>
            {
                let right = self.consume_operand()?;
                Ok(Condition::All(vec![
                    self.build_comparison(left, comparison, middle.clone())?,
                    self.build_comparison(middle, next, right)?,
                ]))
            }
            Some(_) => {
                reject_range(middle.start..next_start + 1, FormulaErrorKind::MissingConjunction)
            }
        }
    }

    fn parse_list(&mut self, name: Range<usize>) -> ParseResult<Condition> {
        let column = self.scope.resolve_quotable_column(self.text, name.clone())?;
        let (opener, mut values) = (self.skip_whitespace(self.position), Vec::new());
        self.position = opener + 1;
        // With semicolons between the values, a comma is a decimal separator.
        let mut list = self.text[opener..].iter().take_while(|&&c| c != ')');
        let separator = if list.any(|&c| c == ';') { ';' } else { ',' };
        while !self.consume(&[")", "]"]) {
            let start = self.position;
            let range = match self.find_categories(name.clone()) {
                _ if start == self.text.len() => {
                    return reject_range(opener..opener + 1, FormulaErrorKind::UnclosedBracket);
                }
                Some(categories) => self.consume_label(categories, true)?,
                None => {
                    let is_in_value = |c| ![separator, ')', ']'].contains(&c);
                    self.position += count_leading(&self.text[start..], is_in_value);
                    trim_range(self.text, start..self.position)
                }
            };
            values.extend(self.parse_cell_values(column, range)?);
            self.consume(&[",", ";"]);
        }
        Ok(Condition::OneOf(column, values))
    }

    /// Rejects an operand that has no relation, with the condition that was probably meant.
    fn reject_lone_operand<T>(&self, range: Range<usize>) -> ParseResult<T> {
        let (scope, text) = (self.scope, self.get_text(range.clone()));
        let has_label = |column: &Column| {
            column.categories.as_ref().is_some_and(|all| !find_labels(all, &text).is_empty())
        };
        let example = match (self.find_categories(range.clone()), &self.last_label) {
            (Some(categories), _) => format!("{text} = {}", quote_label(categories.get(0))),
            (None, Some((column, label))) if has_label(&scope.columns[*column]) => {
                format!("{} in ({label}, {text})", scope.get_name(*column))
            }
            (None, _) => match scope.columns.iter().find(|column| has_label(column)) {
                Some(column) => format!("{} = {text}", column.name),
                None => match self.parse_operand(range.clone())? {
                    Operand::Number(_) => format!("x > {text}"),
                    Operand::Column(_) | Operand::Formula(_) => format!("{text} > 0"),
                },
            },
        };
        reject_range(range, FormulaErrorKind::MissingComparison(example))
    }

    /// The dictionary of the column named `text[range]`, if it is categorical.
    fn find_categories(&self, range: Range<usize>) -> Option<&'a Categories> {
        let column = self.scope.resolve_quotable_column(self.text, range).ok()?;
        self.scope.columns[column].categories.as_deref()
    }

    /// Parses a column name or a formula. A formula without columns is evaluated.
    fn parse_operand(&self, range: Range<usize>) -> ParseResult<Operand> {
        let text = self.get_text(range.clone());
        let labelled = self.scope.columns.iter().position(|column| column.label() == text);
        let named = self.scope.resolve_quotable_column(self.text, range.clone()).ok();
        // A number stays a number, also beside a column that is headed 2009.
        let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
        if let Some(column) = named.or(labelled).filter(|_| !is_number) {
            return Ok(Operand::Column(column));
        }
        let formula = ColumnFormula::parse_in(&text, self.scope).map_err(|error| {
            let shifted = range.start + error.range.start..range.start + error.range.end;
            FormulaError { range: shifted, ..error }
        })?;
        Ok(match formula.as_column() {
            Some(column) => Operand::Column(column),
            None if !formula.columns().is_empty() => Operand::Formula(formula),
            None => match formula.evaluate(&[], 1)[0] {
                value if value.is_nan() => {
                    return reject_range(range, FormulaErrorKind::InvalidNumber(text));
                }
                value => Operand::Number(value),
            },
        })
    }

    /// Parses a value of `column`. A label matches several if they differ only in case.
    fn parse_cell_values(
        &mut self,
        column: usize,
        range: Range<usize>,
    ) -> ParseResult<Vec<CellValue>> {
        let (source, characters) = (&self.scope.columns[column], &self.text[range.clone()]);
        let is_quoted = measure_quotation(characters) == Some(range.len());
        let text =
            self.get_text(range.start + usize::from(is_quoted)..range.end - usize::from(is_quoted));
        let is_empty = text.is_empty() || (!is_quoted && text.eq_ignore_ascii_case(EMPTY_WORD));
        let Some(categories) = &source.categories else {
            return match source.input_format().parse_optional(if is_empty { "" } else { &text }) {
                Ok(value) => Ok(vec![value.map_or(CellValue::Empty, CellValue::Number)]),
                Err(error) => reject_range(range, FormulaErrorKind::InvalidValue(error)),
            };
        };
        self.last_label = Some((column, quote_label(&text)));
        let labels = find_labels(categories, &text);
        let is_quote = |c: &char| QUOTES.iter().any(|quotes| quotes.contains(c));
        match labels[..] {
            _ if is_empty && (is_quoted || labels.is_empty()) => Ok(vec![CellValue::Empty]),
            [_, ..] => Ok(labels),
            [] if matches!(Cell::parse(&text), Cell::Missing) => Ok(vec![CellValue::Empty]),
            [] if !is_quoted && is_quote(&characters[0]) => {
                reject_range(range.start..range.start + 1, FormulaErrorKind::UnclosedQuote)
            }
            [] if !is_quoted && text.contains(['=', '<', '>']) => {
                reject_range(range, FormulaErrorKind::MissingConjunction)
            }
            [] => {
                let (choices, column) = (suggest_labels(categories, &text), source.name.clone());
                reject_range(range, FormulaErrorKind::UnknownLabel { label: text, column, choices })
            }
        }
    }

    /// The format of the values with which `subject` is compared.
    fn create_input_format(&self, subject: &Operand) -> InputFormat {
        let columns = self.scope.columns;
        match subject {
            Operand::Column(column) => columns[*column].input_format(),
            Operand::Number(_) => InputFormat::default(),
            Operand::Formula(formula) => {
                let unit = formula.derive_unit(&|column| {
                    Some(CompoundUnit::parse(columns[column].effective_unit()))
                });
                let notation = columns[formula.columns()[0]].notation;
                InputFormat::from_unit(&unit.unwrap_or_default().to_string(), notation)
            }
        }
    }

    /// Parses the operand that `subject` is compared with: a value in its format, or a formula.
    fn parse_other_operand(&self, subject: &Operand, range: Range<usize>) -> ParseResult<Operand> {
        let (format, text) = (self.create_input_format(subject), self.get_text(range.clone()));
        let is_quoted = measure_quotation(&self.text[range.clone()]) == Some(range.len());
        let unquoted =
            self.get_text(range.start + usize::from(is_quoted)..range.end - usize::from(is_quoted));
        let operand = self.parse_operand(range.clone());
        let value_error = match (format.parse(&unquoted), &operand) {
            (_, Ok(Operand::Column(_))) => return operand,
            (Ok(value), _) => return Ok(Operand::Number(value)),
            (Err(error), _) => FormulaErrorKind::InvalidValue(error),
        };
        // A date must not be read as a difference or a quotient.
        let is_calendar_value = format.column_type != ColumnType::Number
            || matches!(Cell::parse(&text), Cell::Value(value, _) if value.value_type != ValueType::Number);
        match operand {
            Ok(Operand::Number(_)) if is_calendar_value => reject_range(range, value_error),
            Err(_) if !text.starts_with(|c: char| c.is_alphabetic() || c == '(') => {
                reject_range(range, value_error)
            }
            operand => operand,
        }
    }

    /// Builds the comparison of two operands, with the one that has a column first.
    fn build_comparison(
        &mut self,
        left: Range<usize>,
        comparison: Comparison,
        right: Range<usize>,
    ) -> ParseResult<Condition> {
        let (range, parsed) =
            (left.start..right.end, [&left, &right].map(|side| self.parse_operand(side.clone())));
        let is_left_name = self.text[left.start].is_alphabetic();
        let (subject, comparison, other) = match parsed {
            [Ok(subject @ (Operand::Column(_) | Operand::Formula(_))), _] => {
                (subject, comparison, right)
            }
            // An unknown name is a mistyped column, unless it can be a label.
            [Err(error), _] if is_left_name && self.find_categories(right.clone()).is_none() => {
                return Err(error);
            }
            [_, Ok(subject @ (Operand::Column(_) | Operand::Formula(_)))] => {
                (subject, comparison.reverse(), left)
            }
            [Err(error), Ok(_)] | [_, Err(error)] => return Err(error),
            [Ok(_), Ok(_)] => return reject_range(range, FormulaErrorKind::MissingColumn),
        };
        if let Operand::Column(column) = subject {
            let source = &self.scope.columns[column];
            if comparison == Comparison::Equal {
                let is_column = matches!(self.parse_operand(other.clone()), Ok(Operand::Column(_)));
                let values = self.parse_cell_values(column, other.clone());
                if source.is_categorical() || (values.is_ok() && !is_column) {
                    return Ok(Condition::OneOf(column, values?));
                }
            } else if source.is_categorical() {
                return reject_range(range, FormulaErrorKind::UnorderedColumn(source.name.clone()));
            }
        }
        let operand = self.parse_other_operand(&subject, other)?;
        match (&subject, &operand) {
            (&Operand::Column(column), &Operand::Number(value))
                if comparison == Comparison::Equal =>
            {
                return Ok(Condition::OneOf(column, vec![CellValue::Number(value)]));
            }
            (_, &Operand::Column(second)) => {
                let first = if let Operand::Column(first) = subject { first } else { second };
                let input = ColumnInput { statistic: None, columns: vec![first, second] };
                self.scope.validate_input(&input, range)?;
            }
            _ => {}
        }
        Ok(Condition::Compare(subject, comparison, operand))
    }
}

impl Condition {
    /// Blank `text` gives the condition that every row satisfies.
    pub fn parse(text: &str, scope: &ColumnScope) -> Result<Self, FormulaError> {
        let characters = collect_characters(text)?;
        let mut parser =
            ConditionParser { text: &characters, scope, position: 0, depth: 0, last_label: None };
        if text.trim().is_empty() {
            return Ok(Self::All(Vec::new()));
        }
        let condition = parser.parse_any()?;
        match parser.position == characters.len() {
            true => Ok(condition),
            false => parser.reject_remainder(),
        }
    }
}
