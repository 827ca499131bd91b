//! The formula of a derived quantity, in terms of a model's named parameters.

use super::alternatives::{FormulaReading, list_divisor_rewrites};
use super::column_names::{ColumnScope, quote_column_name};
use super::column_unit::derive_unit;
use super::error::{FormulaError, FormulaErrorKind};
use super::evaluate::{Evaluator, Output};
use super::expression::{Expression, Grammar};
use super::identifiers::Identifier;
use super::lexer::{NameScope, TokenKind, tokenise};
use super::parse::{ParsedFormula, collect_characters, parse_tokens};
use super::print::Printer;
use super::program::Program;
use super::typeset::MathLayout;

use crate::core::text::{CompoundUnit, format_for_input};

#[derive(Debug)]
pub struct DerivedFormula {
    /// Has one `Expression::Input` for each of `arguments`.
    expression: Expression,
    arguments: Vec<usize>,
    /// Has the inputs as parameters, so that it includes their derivatives.
    program: Program,
    pub layout: MathLayout,
}

fn convert_inputs_to_parameters(expression: &Expression) -> Expression {
    match expression {
        Expression::Input(index) => Expression::Parameter(*index),
        other => other.map_operands(&convert_inputs_to_parameters),
    }
}

/// Parameter names are resolved as column names are. Errors are reworded for parameters.
fn parse_text(text: &str, names: &[&str]) -> Result<ParsedFormula, FormulaError> {
    let scope = ColumnScope::from_names(names);
    let tokens = tokenise(&collect_characters(text)?, NameScope::Columns(&scope));
    let tokens = tokens.map_err(|FormulaError { kind, range }| {
        let kind = match kind {
            FormulaErrorKind::UnknownColumn { name, .. }
            | FormulaErrorKind::AmbiguousColumn(name) => {
                let choices = names.iter().map(|&name| name.into()).collect();
                FormulaErrorKind::UnknownParameter { name, choices }
            }
            other => other,
        };
        FormulaError { kind, range }
    });
    let tokens = tokens?;
    for token in &tokens {
        if let TokenKind::Identifier(Identifier::Column(input)) = &token.kind
            && let Some(statistic) = input.statistic
        {
            let kind = FormulaErrorKind::UnknownFunction(statistic.name().into());
            return Err(FormulaError { kind, range: token.range.clone() });
        }
    }
    parse_tokens(tokens, Grammar::V2, &[])
}

impl DerivedFormula {
    /// `names` lists the parameters that `text` may use, at most 31.
    pub fn parse(text: &str, names: &[&str]) -> Result<Self, FormulaError> {
        let ParsedFormula { expression, inputs, .. } = parse_text(text, names)?;
        let arguments: Vec<usize> = inputs.iter().map(|input| input.columns[0]).collect();
        let inputs: Vec<String> =
            arguments.iter().map(|&index| quote_column_name(names[index])).collect();
        let printer = Printer {
            inputs: &inputs,
            parameters: &[],
            format_number: format_for_input,
            euler_number: "e",
        };
        Ok(Self {
            layout: printer.print("", &expression),
            program: Program::new(&convert_inputs_to_parameters(&expression), arguments.len()),
            expression,
            arguments,
        })
    }

    /// Returns how `text` is read, with its other plausible readings. `None` if it is invalid.
    pub fn describe_reading(text: &str, names: &[&str]) -> Option<FormulaReading> {
        let divisors = parse_text(text, names).ok()?.ambiguous_divisors;
        let read = |text: &str| Some(Self::parse(text, names).ok()?.layout);
        let rewrites = list_divisor_rewrites(text, &divisors);
        Some(FormulaReading::new(read(text)?, rewrites, &read))
    }

    /// Indices of the names that the formula uses, in order of first appearance.
    pub fn arguments(&self) -> &[usize] {
        &self.arguments
    }

    /// Returns a function from one value per argument to `output`. Not finite where undefined.
    pub fn create_function(&self, output: Output) -> impl FnMut(&[f64]) -> f64 {
        let mut evaluator = Evaluator::new(&self.program, &[output], 1);
        move |values| {
            evaluator.set_parameters(values, 0.0);
            evaluator.run(&[], 1);
            evaluator.output_values(0)[0]
        }
    }

    /// Returns the result's unit, given each argument's. `None` if it can't be derived.
    pub fn derive_unit(&self, units: &[Option<CompoundUnit>]) -> Option<CompoundUnit> {
        derive_unit(&self.expression, units).filter(CompoundUnit::is_printable)
    }
}
