//! Prints a condition as text that parses to an equivalent one.

use super::column_names::{ColumnScope, quote_column_name};
use super::condition::{CellValue, Condition, Operand};
use crate::core::data::Column;
use crate::core::text::InputFormat;
use crate::core::text::cell::is_listed;

/// Stands for an empty cell, as in `sex is empty`.
pub(super) const EMPTY_WORD: &str = "empty";
const KEYWORDS: &str = "and or not is in between empty";

/// Quotes `label` unless it has only words that are not keywords.
pub(super) fn quote_label(label: &str) -> String {
    let is_plain = |word: &str| {
        !word.is_empty()
            && !is_listed(word, KEYWORDS)
            && word.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
    };
    match label.split(' ').all(is_plain) {
        true => label.into(),
        false if label.contains(['"', '“', '”', '„']) => format!("`{label}`"),
        false => format!("\"{label}\""),
    }
}

fn format_membership(column: &Column, values: &[CellValue], is_negated: bool) -> String {
    let (name, format) = (quote_column_name(&column.name), column.input_format());
    let format_value = |value: &CellValue| match value {
        CellValue::Empty => "\"\"".into(),
        CellValue::Number(number) => format.format(Some(*number)),
        CellValue::Label(label) => quote_label(label),
    };
    let texts: Vec<String> = values.iter().map(format_value).collect();
    let negation = if is_negated { "not " } else { "" };
    let has_empty_label = || {
        let mut labels = column.categories.iter().flat_map(|categories| categories.iter());
        labels.any(|label| label.eq_ignore_ascii_case(EMPTY_WORD))
    };
    match values {
        [CellValue::Empty] if !has_empty_label() => format!("{name} is {negation}{EMPTY_WORD}"),
        [_] => format!("{name} {} {}", if is_negated { "≠" } else { "=" }, texts[0]),
        _ => {
            let has_comma = texts.iter().any(|text| text.contains(','));
            format!("{name} {negation}in ({})", texts.join(if has_comma { "; " } else { ", " }))
        }
    }
}

/// A number is printed in the format and the unit of the `other` operand.
fn format_operand(operand: &Operand, other: &Operand, scope: &ColumnScope) -> String {
    match (operand, other) {
        (Operand::Column(column), _) => quote_column_name(scope.get_name(*column)),
        (Operand::Formula(formula), _) => formula.to_typeset_in(scope).to_string(),
        (&Operand::Number(number), Operand::Column(column)) => {
            let format = scope.columns[*column].input_format();
            let text = format.format(Some(number));
            let with_unit = format!("{text} {}", format.unit);
            let is_readable =
                !scope.columns[*column].unit.is_empty() && format.parse(&with_unit) == Ok(number);
            if is_readable { with_unit } else { text }
        }
        (&Operand::Number(number), Operand::Formula(formula)) => {
            let column = formula.columns().first().map(|&column| &scope.columns[column]);
            let notation = column.map(|column| column.notation).unwrap_or_default();
            InputFormat::from_unit("", notation).format(Some(number))
        }
        (&Operand::Number(number), Operand::Number(_)) => number.to_string(),
    }
}

impl Condition {
    /// Prints the condition with the names and formats of the columns in `scope`.
    pub fn format(&self, scope: &ColumnScope) -> String {
        let join = |operands: &[Self], separator: &str| {
            let format_bracketed = |operand: &Self| match operand {
                Self::All(_) | Self::Any(_) => format!("({})", operand.format(scope)),
                Self::Not(_) | Self::OneOf(..) | Self::Compare(..) => operand.format(scope),
            };
            operands.iter().map(format_bracketed).collect::<Vec<_>>().join(separator)
        };
        match self {
            Self::All(operands) => join(operands, " and "),
            Self::Any(operands) => join(operands, " or "),
            Self::OneOf(column, values) => {
                format_membership(&scope.columns[*column], values, false)
            }
            Self::Not(inner) => match &**inner {
                Self::OneOf(column, values) => {
                    format_membership(&scope.columns[*column], values, true)
                }
                other => format!("not ({})", other.format(scope)),
            },
            Self::Compare(left, comparison, right) => format!(
                "{} {} {}",
                format_operand(left, right, scope),
                comparison.symbol(),
                format_operand(right, left, scope)
            ),
        }
    }
}
