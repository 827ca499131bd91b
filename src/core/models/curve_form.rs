//! A curve in one of its model's textbook forms.

use super::curve::Curve;
use super::forms::ParameterSource::Value;
use super::forms::{FormDefinition, ParameterSource};
use super::model::Model;
use crate::core::formula::{Formula, TypesetText};
use crate::core::text::{format_exact, format_for_input};

#[derive(Clone, Debug, PartialEq)]
pub struct FormParameter {
    /// As in DOM ids and the names of controls.
    pub name: String,
    /// Names the origin, if that is not 0 and the value depends on it.
    pub label: String,
    pub source: ParameterSource,
    pub value: f64,
}

/// A formula, and the parameter values with which it equals a given curve.
#[derive(Clone, Debug, PartialEq)]
pub struct CurveForm {
    /// With parameter names: `y = a·e^(b·(x − 2000))`.
    pub formula: TypesetText,
    pub parameters: Vec<FormParameter>,
}

impl Curve {
    /// Prints `y = formula` in x − origin. `formula` is built in, and has no other letter x.
    fn typeset_formula(&self, formula: &str) -> TypesetText {
        let operator = if self.origin < 0.0 { '+' } else { '-' };
        let text = match self.origin {
            0.0 => formula.into(),
            origin => {
                formula.replace('x', &format!("(x {operator} {})", format_for_input(origin.abs())))
            }
        };
        let parsed = Formula::parse(&text).unwrap_or_else(|_| self.model.formula());
        parsed.to_typeset("y")
    }

    fn build_parameter(&self, name: &str, label: &str, source: ParameterSource) -> FormParameter {
        let is_shifted = self.origin != 0.0
            && source.indices().into_iter().any(|index| self.model.depends_on_origin(index));
        let label = match is_shifted {
            true if self.model == Model::Line => format!("Height at {}", format_exact(self.origin)),
            true => format!("{label} about {}", format_exact(self.origin)),
            false => label.into(),
        };
        FormParameter { name: name.into(), label, source, value: source.evaluate(&self.values) }
    }

    /// `None` if a parameter overflows or underflows.
    pub(super) fn build_form(&self, definition: FormDefinition) -> Option<CurveForm> {
        let build = |&(name, label, source): &(_, _, ParameterSource)| {
            source.is_representable(&self.values).then(|| self.build_parameter(name, label, source))
        };
        Some(CurveForm {
            parameters: definition.parameters.iter().map(build).collect::<Option<_>>()?,
            formula: self.typeset_formula(definition.formula),
        })
    }

    /// The form in which results are reported, about the curve's own origin.
    pub fn build_primary_form(&self) -> CurveForm {
        let definition = self.model.definition();
        let mut forms = [definition.primary_form, definition.overflow_form].into_iter().flatten();
        forms.find_map(|form| self.build_form(form)).unwrap_or_else(|| {
            let names = self.model.parameters().into_iter().enumerate();
            let build =
                |(index, name): (usize, String)| self.build_parameter(&name, &name, Value(index));
            let formula = match self.origin {
                0.0 => self.model.format_equation(),
                _ => self.typeset_formula(definition.formula),
            };
            CurveForm { formula, parameters: names.map(build).collect() }
        })
    }
}
