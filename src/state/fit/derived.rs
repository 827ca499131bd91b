//! Resolves the derived quantities against a fit: the user's, then the model's built-in ones.

use super::analysis::FitAnalysis;
use crate::core::fitting::BestFit;
use crate::core::formula::FormulaErrorKind;
use crate::core::models::{DerivedQuantity, Model, ParameterScope};
use crate::core::numeric::Axis;
use crate::core::statistics::{Estimate, compute_derived_estimate};
use crate::state::document::DerivedDefinition;

pub struct DerivedResult {
    pub definition: DerivedDefinition,
    pub is_built_in: bool,
    /// The error is a message, if the formula does not apply to the current model.
    pub quantity: Result<DerivedQuantity, String>,
    /// `None` if the unit can't be derived from the formula.
    pub derived_unit: Option<String>,
    /// `None` if the quantity is undefined, or is built in and does not apply to this fit.
    pub estimate: Option<Estimate>,
}

fn parse_for_model(
    definition: &DerivedDefinition,
    model: &Model,
    scope: &ParameterScope,
) -> Result<DerivedQuantity, String> {
    if definition.model_id != model.id() {
        return Err(match Model::find_built_in(&definition.model_id, 0) {
            Some(other) => format!("Kept for the model {}.", other.name()),
            None => "Kept for your own formula.".into(),
        });
    }
    scope.parse_quantity(&definition.formula).map_err(|error| match error.kind {
        FormulaErrorKind::UnknownParameter { name, .. } => {
            format!("Kept for a model that has the parameter {name}.")
        }
        _ => "Kept for the model that it was written for.".into(),
    })
}

impl DerivedResult {
    /// Has the same entries for every fit of one model. `fit` must have its reported origin.
    pub fn list(analysis: &FitAnalysis, fit: &BestFit) -> Vec<Self> {
        let (scope, model) = (ParameterScope::new(&fit.curve), &fit.curve.model);
        let units = analysis.dataset.find_known_units(analysis.settings.data.columns);
        let resolve = |definition: DerivedDefinition| {
            let quantity = parse_for_model(&definition, model, &scope);
            let parsed = quantity.as_ref().ok();
            Self {
                derived_unit: parsed.and_then(|quantity| quantity.derive_unit(model, units)),
                estimate: parsed.and_then(|quantity| compute_derived_estimate(fit, quantity)),
                is_built_in: false,
                definition,
                quantity,
            }
        };
        let definitions = analysis.settings.derived_quantities.0.iter().cloned();
        let mut results: Vec<Self> = definitions.map(resolve).collect();
        for built_in in model.list_built_in_quantities() {
            let mut result = resolve(DerivedDefinition {
                name: built_in.name.into(),
                formula: built_in.formula.into(),
                model_id: model.id().into(),
                unit: String::new(),
            });
            result.is_built_in = true;
            result.derived_unit = Some(analysis.column(Axis::X).effective_unit().into());
            result.estimate.take_if(|_| built_in.evaluate(&fit.curve).is_none());
            results.push(result);
        }
        results
    }

    pub fn unit(&self) -> &str {
        self.derived_unit.as_deref().unwrap_or(&self.definition.unit)
    }

    /// `g = 4π²/slope`. A built-in quantity has only its name, and an unnamed one only its formula.
    pub fn format_label(&self) -> String {
        let formula = match &self.quantity {
            Ok(quantity) => quantity.layout().to_inline().to_string(),
            Err(_) => self.definition.formula.clone(),
        };
        match self.definition.name.as_str() {
            "" => formula,
            name if self.is_built_in => name.into(),
            name => format!("{name} = {formula}"),
        }
    }
}
