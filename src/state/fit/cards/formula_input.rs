//! The custom model's formula field.

use mse_deferred::deferred;

use crate::core::data::Column;
use crate::core::formula::{Formula, FormulaReading, ModelContext};
use crate::core::models::Model;
use crate::state::document::FormulaDiagnostic;
use crate::state::fit::actions::FitAction;

#[derive(Clone, Debug, PartialEq)]
pub struct FormulaInput {
    /// The current formula: as it was typed, unless that would now be read differently.
    pub text: String,
    context: ModelContext,
}

impl FormulaInput {
    #[deferred]
    pub(super) fn new(formula: &Formula, x_column: &Column) -> Self {
        let context = ModelContext::new(x_column, formula.x_name());
        Self { text: formula.format_for_editing(&context), context }
    }

    /// Returns the action that makes `text` the model.
    pub fn parse(&self, text: &str) -> Result<FitAction, FormulaDiagnostic> {
        match Formula::parse_in(text, &self.context) {
            Ok(formula) => Ok(FitAction::SetModel(Model::Custom(formula))),
            Err(error) => Err(FormulaDiagnostic::new(text, error)),
        }
    }

    /// `None` if `text` is invalid.
    pub fn describe_reading(&self, text: &str) -> Option<FormulaReading> {
        Formula::describe_reading(text, &self.context)
    }
}
