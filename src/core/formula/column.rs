//! The formula of a derived column, in terms of other columns.

use super::alternatives::{FormulaReading, list_divisor_rewrites};
use super::angles::AngleReader;
use super::column_input::ColumnInput;
use super::column_names::{ColumnScope, quote_column_name};
use super::column_unit::derive_unit;
use super::error::FormulaError;
use super::evaluate::{Evaluator, Output};
use super::expression::{Expression, Grammar};
use super::identifiers::Identifier;
use super::lexer::{NameScope, TokenKind, tokenise};
use super::parse::{ParsedFormula, collect_characters, find_or_insert, parse_tokens};
use super::print::Printer;
use super::program::Program;
use super::typeset::{MathLayout, TypesetText};
use crate::core::data::MAX_MAGNITUDE;
use crate::core::text::{CompoundUnit, format_for_input};

/// References columns by index, so it stays valid when they are renamed.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnFormula {
    expression: Expression,
    inputs: Vec<ColumnInput>,
    /// The distinct columns of `inputs`.
    columns: Vec<usize>,
}

fn parse_text(text: &str, scope: &ColumnScope) -> Result<ParsedFormula, FormulaError> {
    let tokens = tokenise(&collect_characters(text)?, NameScope::Columns(scope))?;
    for token in &tokens {
        if let TokenKind::Identifier(Identifier::Column(input)) = &token.kind {
            scope.validate_input(input, token.range.clone())?;
        }
    }
    parse_tokens(tokens, Grammar::V2, &[])
}

fn create_angle_reader(inputs: &[ColumnInput], scope: &ColumnScope) -> AngleReader {
    AngleReader::new(inputs.iter().map(|input| scope.get_angle_unit(input.columns[0])).collect())
}

fn format_input(input: &ColumnInput, scope: &ColumnScope) -> String {
    let names = input.columns.iter().map(|&column| quote_column_name(scope.get_name(column)));
    let names = names.collect::<Vec<_>>().join(", ");
    match input.statistic {
        Some(statistic) => format!("{}({names})", statistic.name()),
        None => names,
    }
}

impl ColumnFormula {
    fn new(expression: Expression, inputs: Vec<ColumnInput>) -> Self {
        let mut columns = Vec::new();
        for &column in inputs.iter().flat_map(|input| &input.columns) {
            find_or_insert(&mut columns, column);
        }
        Self { expression, inputs, columns }
    }

    /// Like `parse_in`, for columns that have no units.
    pub fn parse(text: &str, column_names: &[&str]) -> Result<Self, FormulaError> {
        Self::parse_in(text, &ColumnScope::from_names(column_names))
    }

    /// A column name with special characters must be in quotes, backticks or square brackets.
    pub fn parse_in(text: &str, scope: &ColumnScope) -> Result<Self, FormulaError> {
        let ParsedFormula { expression, inputs, .. } = parse_text(text, scope)?;
        Ok(Self::new(create_angle_reader(&inputs, scope).resolve(&expression), inputs))
    }

    /// Returns how `text` is read, with its other plausible readings. `None` if it is invalid.
    pub fn describe_reading(text: &str, scope: &ColumnScope) -> Option<FormulaReading> {
        let formula = Self::parse_in(text, scope).ok()?;
        let parsed = parse_text(text, scope).ok()?;
        let angle_readings =
            create_angle_reader(&parsed.inputs, scope).list_readings(&parsed.expression);
        let mut rewrites = list_divisor_rewrites(text, &parsed.ambiguous_divisors);
        rewrites.extend(angle_readings.map(|expression| {
            Self::new(expression, parsed.inputs.clone()).to_typeset_in(scope).to_string()
        }));
        let read = |text: &str| Some(Self::parse_in(text, scope).ok()?.to_layout(scope));
        Some(FormulaReading::new(formula.to_layout(scope), rewrites, &read))
    }

    /// Indices of the referenced columns, in order of first appearance.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// Mutable references to every column index, for reindexing.
    pub(super) fn columns_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        self.inputs.iter_mut().flat_map(|input| &mut input.columns).chain(&mut self.columns)
    }

    /// The column's index, if the formula is only its name.
    pub(super) fn as_column(&self) -> Option<usize> {
        (self.expression == Expression::Input(0) && !self.has_statistic()).then(|| self.columns[0])
    }

    /// Whether it has `mean`, `sd` or `sem`.
    pub fn has_statistic(&self) -> bool {
        self.inputs.iter().any(|input| input.statistic.is_some())
    }

    /// Like `to_typeset_in`, for columns that have no units.
    pub fn to_typeset(&self, column_names: &[&str]) -> TypesetText {
        self.to_typeset_in(&ColumnScope::from_names(column_names))
    }

    /// Prints the formula with the names in `scope`, in which it parses to an equal formula.
    pub fn to_typeset_in(&self, scope: &ColumnScope) -> TypesetText {
        self.to_layout(scope).to_inline()
    }

    fn to_layout(&self, scope: &ColumnScope) -> MathLayout {
        let names = self.inputs.iter().map(|input| format_input(input, scope));
        let printer = Printer {
            inputs: &names.collect::<Vec<_>>(),
            parameters: &[],
            format_number: format_for_input,
            euler_number: "e",
        };
        printer.print("", &create_angle_reader(&self.inputs, scope).mark_radians(&self.expression))
    }

    /// Returns the result's unit, given each column's. `None` if it can't be derived.
    pub fn derive_unit(
        &self,
        get_unit: &dyn Fn(usize) -> Option<CompoundUnit>,
    ) -> Option<CompoundUnit> {
        let find_common_unit = |input: &ColumnInput| {
            let unit = get_unit(input.columns[0]);
            input.columns.iter().all(|&column| get_unit(column) == unit).then_some(unit)?
        };
        let input_units: Vec<_> = self.inputs.iter().map(find_common_unit).collect();
        derive_unit(&self.expression, &input_units).filter(CompoundUnit::is_printable)
    }

    /// Evaluates `row_count` rows; `column_values` has one slice per column. A result is NaN if an
    /// input is missing, or if it is undefined or exceeds `MAX_MAGNITUDE`.
    pub fn evaluate(&self, column_values: &[&[f64]], row_count: usize) -> Vec<f64> {
        let inputs = Vec::from_iter(self.inputs.iter().map(|input| input.evaluate(column_values)));
        let inputs: Vec<&[f64]> = inputs.iter().map(|values| &**values).collect();
        let program = Program::new(&self.expression, 0);
        let mut evaluator = Evaluator::new(&program, &[Output::Value], row_count);
        evaluator.set_parameters(&[], 0.0);
        let mut values = evaluator.evaluate_columns(&inputs, row_count).swap_remove(0);
        for (row, value) in values.iter_mut().enumerate() {
            let is_complete = inputs.iter().all(|input| !input[row].is_nan());
            *value = match is_complete && value.abs() <= MAX_MAGNITUDE {
                true => *value + 0.0,
                false => f64::NAN,
            };
        }
        values
    }
}
