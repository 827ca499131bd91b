//! The Report section's derived quantities, and the field that adds one.

use super::parameters::ReportedQuantity;
use crate::core::fitting::{BestFit, ParameterStatus};
use crate::core::formula::{FormulaReading, TypesetText};
use crate::core::models::ParameterScope;
use crate::core::statistics::is_quantity_determined;
use crate::state::display::FormattedEstimate;
use crate::state::document::{
    DerivedDefinition, DerivedDefinitions, DerivedEdit, FormulaDiagnostic, MAX_DERIVED_LABEL_CHARS,
    MAX_DERIVED_QUANTITIES,
};
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::{FitAnalysis, FitGroup};
use crate::state::fit::derived::DerivedResult;

/// A derived quantity's value for one group.
#[derive(Clone, Debug, PartialEq)]
pub struct DerivedCell {
    /// The index and name of the group. `None` for ungrouped data.
    pub group: Option<(usize, String)>,
    /// The estimate, or the reason that there is none.
    pub estimate: Result<FormattedEstimate, &'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DerivedRow {
    /// The index for a `DerivedEdit`. `None` for a built-in quantity.
    pub index: Option<usize>,
    pub definition: DerivedDefinition,
    /// `None` if the formula does not suit the current model.
    pub formula: Option<TypesetText>,
    pub cells: Vec<DerivedCell>,
    /// Why there are no `cells`.
    pub error_message: Option<String>,
    /// Whether the unit is the typed one, because it can't be derived.
    pub has_typed_unit: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DerivedCard {
    pub rows: Vec<DerivedRow>,
    pub input: DerivedInput,
}

/// Parses the text of the fields that add and edit a derived quantity.
#[derive(Clone, Debug, PartialEq)]
pub struct DerivedInput {
    scope: ParameterScope,
    model_id: &'static str,
    definitions: DerivedDefinitions,
}

impl ReportedQuantity {
    /// `None` if `result` has no value.
    pub(super) fn from_derived(fit: &BestFit, result: &DerivedResult) -> Option<Self> {
        Some(Self {
            name: String::new(),
            label: result.format_label(),
            estimate: result.estimate?,
            status: match is_quantity_determined(fit, result.quantity.as_ref().ok()?) {
                true => ParameterStatus::Fitted,
                false => ParameterStatus::Undetermined,
            },
            unit: result.unit().into(),
        })
    }
}

fn format_result(
    fit: &BestFit,
    result: &DerivedResult,
    id: Option<String>,
) -> Result<FormattedEstimate, &'static str> {
    let quantity = ReportedQuantity::from_derived(fit, result).ok_or(match result.is_built_in {
        true => "does not apply",
        false => "undefined for the fitted values",
    })?;
    if quantity.status == ParameterStatus::Undetermined {
        return Err("not determined");
    }
    let FormattedEstimate { value, error, intervals } = quantity.format();
    let error = error.map(|error| error.with_id(id.as_ref().map(|id| format!("{id}-se"))));
    Ok(FormattedEstimate { value: value.with_id(id), error, intervals })
}

impl DerivedCard {
    /// `None` unless a best fit is shown.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let groups: Vec<_> = (analysis.visible_groups().filter(|_| analysis.shows_best_fit()))
            .filter_map(|group| Some((group, group.best.solution()?.reported_fit(&group.problem)?)))
            .map(|(group, fit)| {
                (analysis.is_grouped().then_some(group), fit, DerivedResult::list(analysis, fit))
            })
            .collect();
        let (_, first_fit, first_results) = groups.first()?;
        let mut rows: Vec<DerivedRow> = Vec::new();
        for (index, result) in first_results.iter().enumerate() {
            let has_value = groups.iter().any(|(.., results)| results[index].estimate.is_some());
            if result.is_built_in && !has_value {
                continue;
            }
            let id = format!("derived-{}", rows.len() + 1);
            let cells = groups.iter().map(|(group, fit, results)| DerivedCell {
                group: group.map(|group| (group.index, group.name.clone())),
                estimate: format_result(
                    fit,
                    &results[index],
                    analysis.format_group_id(*group, &id),
                ),
            });
            let quantity = result.quantity.as_ref();
            rows.push(DerivedRow {
                index: (!result.is_built_in).then_some(index),
                definition: result.definition.clone(),
                formula: quantity.ok().map(|quantity| quantity.layout().to_inline()),
                cells: if quantity.is_ok() { cells.collect() } else { Vec::new() },
                error_message: quantity.err().cloned(),
                has_typed_unit: quantity.is_ok() && result.derived_unit.is_none(),
            });
        }
        let input = DerivedInput {
            scope: ParameterScope::new(&first_fit.curve),
            model_id: first_fit.curve.model.id(),
            definitions: analysis.settings.derived_quantities.clone(),
        };
        Some(Self { rows, input })
    }
}

impl FitAnalysis {
    /// The DOM id `id`, with the prefix of `group`.
    pub(super) fn format_group_id(&self, group: Option<&FitGroup>, id: &str) -> Option<String> {
        self.has_ids.then(|| match group {
            Some(group) => format!("group-{}-{id}", group.index + 1),
            None => id.into(),
        })
    }
}

/// Parses a derived quantity's name or unit.
pub fn parse_derived_label(text: &str) -> Result<String, String> {
    match text.trim() {
        label if label.chars().count() <= MAX_DERIVED_LABEL_CHARS => Ok(label.into()),
        _ => Err(format!("A name or a unit can have up to {MAX_DERIVED_LABEL_CHARS} characters.")),
    }
}

fn create_diagnostic(message: String) -> FormulaDiagnostic {
    let (prefix, highlighted, suffix) = Default::default();
    FormulaDiagnostic { message, prefix, highlighted, suffix }
}

impl DerivedInput {
    /// An example for the current model, such as `ratio = Vmax/Km`.
    pub fn format_placeholder(&self) -> String {
        match self.scope.list_symbols()[..] {
            ["slope", ..] => "g = 4pi^2/slope".into(),
            [first, second, ..] => format!("ratio = {first}/{second}"),
            [only] => format!("inverse = 1/{only}"),
            [] => String::new(),
        }
    }

    pub fn format_hint(&self) -> String {
        let symbols = self.scope.list_symbols().join(", ");
        format!("A formula in {symbols}. A name and “=” may come first.")
    }

    /// Splits `name = formula`, and validates both parts. The name is optional.
    fn parse_definition(&self, text: &str) -> Result<DerivedDefinition, FormulaDiagnostic> {
        let (name, formula) = text.rsplit_once('=').unwrap_or(("", text));
        let formula = formula.trim();
        let parsed = self.scope.parse_quantity(formula);
        parsed.map_err(|error| FormulaDiagnostic::new(formula, error))?;
        let name = parse_derived_label(name).map_err(create_diagnostic)?;
        Ok(DerivedDefinition {
            name,
            formula: formula.into(),
            model_id: self.model_id.into(),
            unit: String::new(),
        })
    }

    /// Returns the action that adds the quantity in `text`.
    pub fn parse_new(&self, text: &str) -> Result<FitAction, FormulaDiagnostic> {
        let definition = self.parse_definition(text)?;
        if self.definitions.0.len() >= MAX_DERIVED_QUANTITIES
            && self.definitions.find_match(&definition).is_none()
        {
            return Err(create_diagnostic(format!(
                "There can be up to {MAX_DERIVED_QUANTITIES} derived quantities. Remove one first."
            )));
        }
        Ok(FitAction::EditDerived(DerivedEdit::Add(definition)))
    }

    /// Returns the action that makes `text` the formula at `index`.
    pub fn parse_formula(&self, index: usize, text: &str) -> Result<FitAction, FormulaDiagnostic> {
        match self.parse_definition(text)? {
            definition if definition.name.is_empty() => {
                Ok(FitAction::EditDerived(DerivedEdit::SetFormula(index, definition)))
            }
            _ => Err(create_diagnostic(
                "Type only the formula here. The name has its own field.".into(),
            )),
        }
    }

    /// `None` if `text` is invalid.
    pub fn describe_reading(&self, text: &str) -> Option<FormulaReading> {
        self.scope.describe_reading(text)
    }
}
