//! A derived quantity g(θ): a formula in the parameters of a curve's printed formula.

use mse_deferred::deferred;

use super::built_in_quantities::BuiltInQuantity;
use super::curve::Curve;
use super::forms::{FormDefinition, ParameterSource};
use super::linearising_transform::INTERCEPT;
use super::model::{Model, get_built_in_formula};
use crate::core::data::ResponseScale;
use crate::core::formula::{DerivedFormula, FormulaError, FormulaReading, MathLayout, Output};
use crate::core::numeric::PerAxis;
use crate::core::text::CompoundUnit;

/// Marks the symbol of an unknown unit, which may cancel, as y's does in −intercept / slope.
const UNKNOWN_UNIT_MARK: char = '\u{fffd}';

/// The names that a derived formula may use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParameterScope {
    /// The symbols of the printed formula, then their other names, such as `slope`.
    entries: Vec<(String, ParameterSource)>,
    printed_count: usize,
}

#[derive(Debug)]
pub struct DerivedQuantity {
    formula: DerivedFormula,
    /// The source of each of the formula's arguments.
    sources: Vec<ParameterSource>,
}

impl ParameterScope {
    pub fn new(curve: &Curve) -> Self {
        let (definition, mut scope) = (curve.model.definition(), Self::default());
        let is_representable = |form: &FormDefinition| {
            form.parameters.iter().all(|(.., source)| source.is_representable(&curve.values))
        };
        let forms = [definition.primary_form, definition.overflow_form];
        let primary = forms.into_iter().flatten().find(is_representable);
        primary.into_iter().for_each(|form| scope.add_symbols(form));
        let symbol_count = scope.entries.len();
        for (index, name) in curve.model.parameters().iter().enumerate() {
            scope.add_name(name, ParameterSource::Value(index));
        }
        scope.printed_count = if primary.is_some() { symbol_count } else { scope.entries.len() };
        for form in primary.into_iter().chain(definition.secondary_form) {
            scope.add_symbols(form);
            form.parameters.iter().for_each(|&(name, _, source)| scope.add_name(name, source));
        }
        scope
    }

    fn add_symbols(&mut self, form: FormDefinition) {
        let formula = get_built_in_formula(form.formula, &[]);
        for (symbol, &(.., source)) in formula.parameters().iter().zip(form.parameters) {
            self.add_name(symbol, source);
        }
    }

    /// Does nothing if `name` is already defined.
    fn add_name(&mut self, name: &str, source: ParameterSource) {
        if self.entries.iter().all(|(other, _)| other != name) {
            self.entries.push((name.into(), source));
        }
    }

    fn list_names(&self) -> Vec<&str> {
        self.entries.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// The symbols of the printed formula.
    pub fn list_symbols(&self) -> Vec<&str> {
        self.list_names()[..self.printed_count].to_vec()
    }

    pub fn parse_quantity(&self, text: &str) -> Result<DerivedQuantity, FormulaError> {
        let formula = DerivedFormula::parse(text, &self.list_names())?;
        let sources = formula.arguments().iter().map(|&index| self.entries[index].1).collect();
        Ok(DerivedQuantity { formula, sources })
    }

    /// `None` if `text` is invalid.
    pub fn describe_reading(&self, text: &str) -> Option<FormulaReading> {
        DerivedFormula::describe_reading(text, &self.list_names())
    }
}

impl DerivedQuantity {
    pub fn layout(&self) -> &MathLayout {
        &self.formula.layout
    }

    /// Whether the quantity is a function of θ at `index`.
    pub fn depends_on(&self, index: usize) -> bool {
        self.sources.iter().any(|source| source.indices().contains(&index))
    }

    fn list_arguments(&self, values: &[f64]) -> Vec<f64> {
        self.sources.iter().map(|source| source.evaluate(values)).collect()
    }

    fn evaluate_output(&self, output: Output, values: &[f64]) -> f64 {
        self.formula.create_function(output)(&self.list_arguments(values))
    }

    /// Like `evaluate`, for the values of each of `curves`.
    pub fn evaluate_each(&self, curves: &[Curve]) -> Vec<f64> {
        let mut function = self.formula.create_function(Output::Value);
        curves.iter().map(|curve| function(&self.list_arguments(&curve.values))).collect()
    }

    /// g at θ = `values`. Not finite where it is undefined.
    pub fn evaluate(&self, values: &[f64]) -> f64 {
        self.evaluate_output(Output::Value, values) + 0.0
    }

    /// ∇g at θ = `values`.
    pub fn compute_gradient(&self, values: &[f64]) -> Vec<f64> {
        let mut gradient = vec![0.0; values.len()];
        for (argument, source) in self.sources.iter().enumerate() {
            let derivative = self.evaluate_output(Output::ParameterDerivative(argument), values);
            let log_derivative = derivative * source.evaluate(values);
            match *source {
                ParameterSource::Value(index) => gradient[index] += derivative,
                ParameterSource::Exponential(index) => gradient[index] += log_derivative,
                ParameterSource::ExponentialOfProduct(first, second) => {
                    gradient[first] += log_derivative * values[second];
                    gradient[second] += log_derivative * values[first];
                }
            }
        }
        gradient
    }

    /// The unit under `model`, for the `units` of x and y where they are known. Empty if it is
    /// dimensionless. `None` if it can't be derived, as when a constant has a unit of its own.
    pub fn derive_unit(&self, model: &Model, units: PerAxis<Option<&str>>) -> Option<String> {
        let [x, y] = [(units.x, 'x'), (units.y, 'y')].map(|(unit, axis)| match unit {
            Some(unit) => CompoundUnit::parse(unit),
            None => CompoundUnit::parse(&format!("{UNKNOWN_UNIT_MARK}{axis}")),
        });
        let response = match model.response_scale() {
            ResponseScale::Y => y.clone(),
            ResponseScale::LnY => CompoundUnit::default(),
        };
        let formula = model.formula();
        let find_unit = |source: &ParameterSource| match *source {
            ParameterSource::Value(index) => formula.dimensions()[index]
                .map(|dimension| response.raise(dimension.y).multiply(&x, dimension.x)),
            // The unit of a power law's factor depends on the exponent.
            ParameterSource::Exponential(INTERCEPT) => (!model.is_log_log()).then(|| y.clone()),
            ParameterSource::Exponential(_) => None,
            ParameterSource::ExponentialOfProduct(..) => Some(CompoundUnit::default()),
        };
        let units: Vec<_> = self.sources.iter().map(find_unit).collect();
        let unit = self.formula.derive_unit(&units)?.to_string();
        (!unit.contains(UNKNOWN_UNIT_MARK)).then_some(unit)
    }
}

impl Model {
    pub fn list_built_in_quantities(&self) -> &'static [BuiltInQuantity] {
        self.definition().derived_quantities
    }
}

impl BuiltInQuantity {
    /// The value for `curve`. `None` if it does not apply, overflows or underflows.
    #[deferred]
    pub fn evaluate(self, curve: &Curve) -> Option<f64> {
        let quantity = ParameterScope::new(curve).parse_quantity(self.formula).ok()?;
        Some(quantity.evaluate(&curve.values)).filter(|value| value.is_normal() && *value > 0.0)
    }
}

impl Curve {
    /// The first of the model's built-in quantities that applies, and its value.
    pub fn find_built_in_quantity(&self) -> Option<(BuiltInQuantity, f64)> {
        let mut quantities = self.model.list_built_in_quantities().iter();
        quantities.find_map(|&quantity| Some((quantity, quantity.evaluate(self)?)))
    }
}
