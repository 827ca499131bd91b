//! A model formula: y as a function of x and parameters.

use std::fmt;
use std::rc::Rc;

use mse_deferred::deferred;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::alternatives::{
    EULER_NUMBER, FormulaReading, list_divisor_rewrites, list_name_rewrites,
};
use super::angles::AngleUnit;
use super::context::ModelContext;
use super::dimensions::{Dimension, infer_dimensions};
use super::error::{FormulaError, FormulaErrorKind, reject_range};
use super::evaluate::{Evaluator, Output};
use super::expression::{Expression, Grammar, Operator};
use super::lexer::{NameScope, tokenise};
use super::model_names::quote_parameter_name;
use super::parse::{collect_characters, parse_tokens};
use super::print::Printer;
use super::program::{INPUT_MASK, Program};
use super::typeset::{MathLayout, TypesetText};
use crate::core::text::{format_exact, format_for_input};

/// Starts the stored text of a formula that needs `Grammar::V2`. `Grammar::V1` rejects it.
const V2_PREFIX: &str = "v2;";
const DEGREES_FIELD: &str = "deg";

struct CompiledFormula {
    source: String,
    grammar: Grammar,
    /// The part of the context that `source` needs to be read as `expression`.
    context: ModelContext,
    expression: Expression,
    parameters: Vec<String>,
    dimensions: Vec<Option<Dimension>>,
    program: Program,
}

/// Cheap to clone. Equality compares the syntax tree and parameter names, not the source text.
/// Serialised as `stored_text`, so a deserialised formula passes the same validation as typed input.
/// Its meaning is fixed when it is parsed, and does not follow later changes to the x column.
#[derive(Clone)]
pub struct Formula(Rc<CompiledFormula>);

/// Prints `left = expression`, for an `expression` that has no parameters.
fn print_numeric(left: &str, x: String, expression: &Expression) -> TypesetText {
    let printer = Printer {
        inputs: &[x],
        parameters: &[],
        format_number: format_exact,
        euler_number: EULER_NUMBER,
    };
    printer.print(&format!("{left} = "), expression).to_inline()
}

impl Formula {
    pub const LINE_SOURCE: &str = "slope x + intercept";

    /// Every identifier except x is a parameter, indexed in order of first appearance.
    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        Self::parse_with_order(text, &[])
    }

    /// Parses `text`, assigning the lowest parameter indices to `leading_names`.
    pub fn parse_with_order(text: &str, leading_names: &[&str]) -> Result<Self, FormulaError> {
        Self::compile(text, Grammar::V2, &ModelContext::default(), leading_names)
    }

    /// Parses `text`, with the names and the angle unit that `context` gives x.
    pub fn parse_in(text: &str, context: &ModelContext) -> Result<Self, FormulaError> {
        Self::compile(text, Grammar::V2, context, &[])
    }

    #[deferred]
    fn compile(
        text: &str,
        grammar: Grammar,
        context: &ModelContext,
        leading_names: &[&str],
    ) -> Result<Self, FormulaError> {
        let characters = collect_characters(text)?;
        let (tokens, x_name) = match grammar {
            Grammar::V1 => (tokenise(&characters, NameScope::LegacyModel)?, None),
            Grammar::V2 => context.tokenise(&characters)?,
        };
        let parsed = parse_tokens(tokens, grammar, leading_names)?;
        // A single parameter is a constant model. Several parameters without x are an input error.
        if parsed.parameters.len() > 1 && !parsed.expression.has_input() {
            let kind = FormulaErrorKind::MissingX(context.suggest_x_name());
            return reject_range(0..characters.len(), kind);
        }
        let expression = context.create_angle_reader().resolve(&parsed.expression);
        let is_in_degrees = context.angle_unit == AngleUnit::Degrees
            && expression.has_node(
                &|node| matches!(node, Expression::Call(function, _) if function.is_trigonometric()),
            );
        let context = ModelContext::from_parts(x_name, is_in_degrees);
        Ok(Self::from_expression(text, grammar, context, expression, parsed.parameters))
    }

    /// Equals `parse(LINE_SOURCE)`, without the parser, which a first visit does not load.
    pub fn create_line() -> Self {
        let [slope, intercept] = [0, 1].map(Expression::Parameter);
        let product =
            Expression::Binary(Operator::Multiply, slope.into(), Expression::Input(0).into());
        let sum = Expression::Binary(Operator::Add, product.into(), intercept.into());
        let parameters = vec!["slope".into(), "intercept".into()];
        Self::from_expression(
            Self::LINE_SOURCE,
            Grammar::V2,
            ModelContext::default(),
            sum,
            parameters,
        )
    }

    fn from_expression(
        source: &str,
        grammar: Grammar,
        context: ModelContext,
        expression: Expression,
        parameters: Vec<String>,
    ) -> Self {
        Self(Rc::new(CompiledFormula {
            source: source.into(),
            grammar,
            context,
            dimensions: infer_dimensions(&expression, parameters.len()),
            program: Program::new(&expression, parameters.len()),
            expression,
            parameters,
        }))
    }

    /// The original source text.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// The name that stands for x in the source text, unless that is x itself.
    pub fn x_name(&self) -> Option<&str> {
        self.0.context.x_names.first().map(String::as_str)
    }

    /// The form in which saved work, submission codes and worker requests hold the formula. It is
    /// the source text if `Grammar::V1` reads that correctly, otherwise `v2;X_NAME;deg;SOURCE` with
    /// the fields that do not apply left empty. Exercise fingerprints hash it, so it is unchanged
    /// by a round trip.
    pub fn stored_text(&self) -> String {
        let is_in_degrees = self.0.context.angle_unit == AngleUnit::Degrees;
        let is_v1 = self.0.grammar == Grammar::V1
            || (!is_in_degrees && Self::parse_v1(self.source()).is_ok_and(|other| other == *self));
        if is_v1 {
            return self.source().into();
        }
        let unit = if is_in_degrees { DEGREES_FIELD } else { "" };
        format!("{V2_PREFIX}{};{unit};{}", self.x_name().unwrap_or_default(), self.source())
    }

    /// The inverse of `stored_text`.
    pub fn from_stored_text(text: &str) -> Result<Self, FormulaError> {
        let fields =
            text.strip_prefix(V2_PREFIX).map(|fields| fields.splitn(3, ';').collect::<Vec<_>>());
        let Some(&[x_name, unit @ ("" | DEGREES_FIELD), source]) = fields.as_deref() else {
            return Self::parse_v1(text);
        };
        let x_name = (!x_name.is_empty()).then(|| x_name.into());
        Self::parse_in(source, &ModelContext::from_parts(x_name, unit == DEGREES_FIELD))
    }

    fn parse_v1(text: &str) -> Result<Self, FormulaError> {
        Self::compile(text, Grammar::V1, &ModelContext::default(), &[])
    }

    /// Returns text that parses to this formula in `context`: the source text where it still does.
    pub fn format_for_editing(&self, context: &ModelContext) -> String {
        let is_equal = |text: &str| Self::parse_in(text, context).is_ok_and(|other| other == *self);
        if is_equal(self.source()) {
            return self.source().into();
        }
        // Without x, a parameter could be read as the x column.
        let prefix = if self.0.expression.has_input() { "" } else { "f(x) = " };
        self.to_layout(prefix, context).to_inline().to_string()
    }

    /// Returns how `text` is read, with its other plausible readings. `None` if it is invalid.
    pub fn describe_reading(text: &str, context: &ModelContext) -> Option<FormulaReading> {
        let formula = Self::parse_in(text, context).ok()?;
        let characters = collect_characters(text).ok()?;
        let (tokens, x_name) = context.tokenise(&characters).ok()?;
        let name_rewrites = list_name_rewrites(&characters, &tokens, x_name.as_deref());
        let parsed = parse_tokens(tokens, Grammar::V2, &[]).ok()?;
        let reader = context.create_angle_reader();
        let mut rewrites = list_divisor_rewrites(text, &parsed.ambiguous_divisors);
        rewrites.extend(reader.list_readings(&parsed.expression).map(|expression| {
            formula.print_symbolic("", &reader.mark_radians(&expression)).to_inline().to_string()
        }));
        rewrites.extend(name_rewrites);
        let read =
            |text: &str| Some(Self::parse_in(text, context).ok()?.to_layout("y = ", context));
        let reading = FormulaReading::new(formula.to_layout("y = ", context), rewrites, &read);
        Some(FormulaReading { x_name, ..reading })
    }

    pub fn parameters(&self) -> &[String] {
        &self.0.parameters
    }

    /// Each parameter's dimension, or `None` where the formula does not determine it.
    pub(crate) fn dimensions(&self) -> &[Option<Dimension>] {
        &self.0.dimensions
    }

    /// Prints `left = …` in canonical form. With `left` = `y`, it parses to an equal formula.
    pub fn to_typeset(&self, left: &str) -> TypesetText {
        self.to_layout(&format!("{left} = "), &self.0.context).to_inline()
    }

    /// Prints `left = …` with `values` substituted for the parameters at full precision.
    pub fn typeset_with_values(&self, left: &str, values: &[f64], origin: f64) -> TypesetText {
        let x = match origin {
            0.0 => "x".into(),
            ..0.0 => format!("(x + {})", format_exact(-origin)),
            _ => format!("(x − {})", format_exact(origin)),
        };
        let expression = self.0.expression.substitute_values(values);
        print_numeric(left, x, &self.0.context.create_angle_reader().mark_radians(&expression))
    }

    /// Adds `rad` to each angle of the printed `equation` that `context` would read in degrees.
    pub fn mark_radians(equation: TypesetText, context: &ModelContext) -> TypesetText {
        let mark = |text: String| {
            let (left, right) = text.split_once(" = ")?;
            let formula =
                Self::parse(right).ok().filter(|parsed| parsed.parameters().is_empty())?;
            let expression = &formula.0.expression;
            let marked = context.create_angle_reader().mark_radians(expression);
            (marked != *expression).then(|| print_numeric(left, "x".into(), &marked))
        };
        let is_in_degrees = context.angle_unit == AngleUnit::Degrees;
        is_in_degrees.then(|| mark(equation.to_string())).flatten().unwrap_or(equation)
    }

    fn to_layout(&self, prefix: &str, context: &ModelContext) -> MathLayout {
        self.print_symbolic(prefix, &context.create_angle_reader().mark_radians(&self.0.expression))
    }

    fn print_symbolic(&self, prefix: &str, expression: &Expression) -> MathLayout {
        let parameters: Vec<String> =
            self.parameters().iter().map(|name| quote_parameter_name(name)).collect();
        let printer = Printer {
            inputs: &["x".into()],
            parameters: &parameters,
            format_number: format_for_input,
            euler_number: EULER_NUMBER,
        };
        printer.print(prefix, expression)
    }

    /// Creates an evaluator for streaming over `row_count` rows, one block at a time.
    pub(crate) fn evaluator(&self, outputs: &[Output], row_count: usize) -> Evaluator<'_> {
        Evaluator::new(&self.0.program, outputs, row_count)
    }

    /// A column for each output, with x measured from `origin`. Not finite where undefined.
    pub fn evaluate(
        &self,
        outputs: &[Output],
        values: &[f64],
        origin: f64,
        x: &[f64],
    ) -> Vec<Vec<f64>> {
        let mut evaluator = self.evaluator(outputs, x.len());
        evaluator.set_parameters(values, origin);
        evaluator.evaluate_columns(&[x], x.len())
    }

    /// Greedily selects a subset of `free` in which the formula is jointly linear.
    pub fn select_linear_parameters(&self, free: &[usize]) -> Vec<usize> {
        let program = &self.0.program;
        let (mut linear, mut selected_mask) = (Vec::new(), 0);
        for &parameter in free {
            let candidate_mask = selected_mask | 1 << parameter;
            if program.dependencies[program.parameter_derivative_steps[parameter]] & candidate_mask
                == 0
            {
                linear.push(parameter);
                selected_mask = candidate_mask;
            }
        }
        linear
    }

    /// The compiled form, for the queries in `structure`.
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    /// The subexpressions that depend on x and on no parameter.
    pub(crate) fn find_parameter_free_terms(&self) -> Vec<Output> {
        let program = &self.0.program;
        let steps =
            (0..=program.value_step).filter(|&step| program.dependencies[step] == INPUT_MASK);
        steps.map(Output::Subexpression).collect()
    }
}

/// The stored text and the parameter order determine everything else.
impl fmt::Debug for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut tuple = formatter.debug_tuple("Formula");
        tuple.field(&self.stored_text()).field(&self.parameters()).finish()
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
            || (self.0.expression == other.0.expression && self.parameters() == other.parameters())
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.stored_text())
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::from_stored_text(&text).map_err(serde::de::Error::custom)
    }
}
