//! The parameters of a fit's printed formula, with their estimates and units.

use crate::core::fitting::{BestFit, ParameterStatus};
use crate::core::models::{CurveForm, FormParameter, INTERCEPT, ParameterSource};
use crate::core::numeric::{Axis, round_to_digits};
use crate::core::statistics::{Estimate, compute_form_estimate};
use crate::core::text::{EstimateInput, InputFormat, format_exact};
use crate::state::display::{Computed, FormattedEstimate, FormattedValue};
use crate::state::document::CurveId;
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::problem::FitStatus;

/// A row of the best fit's card.
#[derive(Clone, Debug, PartialEq)]
pub struct ParameterRow {
    pub name: String,
    pub source: ParameterSource,
    pub value: FormattedValue,
    pub error: FormattedValue,
    /// "held", "not determined" or empty.
    pub annotation: &'static str,
    pub unit: String,
    /// The text of the input for the fixed value.
    pub fixed_text: String,
    input_format: InputFormat,
}

/// A parameter of a printed formula, or a quantity derived from one.
pub(super) struct ReportedQuantity {
    /// As in DOM ids. Empty for a derived quantity.
    pub name: String,
    pub label: String,
    pub estimate: Estimate,
    pub status: ParameterStatus,
    pub unit: String,
}

fn find_parameter_unit(analysis: &FitAnalysis, source: ParameterSource) -> String {
    let model = &analysis.settings.model;
    let y_unit = analysis.column(Axis::Y).effective_unit();
    match source {
        ParameterSource::Value(index) => analysis.format_parameter_units().swap_remove(index),
        // The unit of a power law's factor depends on the exponent.
        ParameterSource::Exponential(INTERCEPT) if !model.is_log_log() => y_unit.into(),
        ParameterSource::Exponential(_) | ParameterSource::ExponentialOfProduct(..) => {
            String::new()
        }
    }
}

/// The value that the user entered for `source`. `None` unless it is fixed.
fn find_fixed_value(analysis: &FitAnalysis, source: ParameterSource) -> Option<f64> {
    let fixed_values = &analysis.settings.fixed_values;
    match source {
        ParameterSource::Value(index) => fixed_values[index],
        // e^(ln a) differs from a in its last digits, so find the shortest a with that logarithm.
        ParameterSource::Exponential(index) => fixed_values[index].map(|logarithm| {
            let mut candidates = (1..=15).map(|digits| round_to_digits(logarithm.exp(), digits));
            candidates.find(|value| value.ln() == logarithm).unwrap_or(logarithm.exp())
        }),
        ParameterSource::ExponentialOfProduct(..) => None,
    }
}

impl ReportedQuantity {
    fn new(analysis: &FitAnalysis, fit: &BestFit, parameter: &FormParameter) -> Self {
        let mut estimate = compute_form_estimate(fit, parameter.source);
        estimate.value = find_fixed_value(analysis, parameter.source).unwrap_or(estimate.value);
        Self {
            name: parameter.name.clone(),
            label: parameter.label.clone(),
            estimate,
            status: fit.find_status(parameter.source),
            unit: find_parameter_unit(analysis, parameter.source),
        }
    }

    /// `fit` must have the origin of `form`.
    pub(super) fn list(analysis: &FitAnalysis, fit: &BestFit, form: &CurveForm) -> Vec<Self> {
        form.parameters.iter().map(|parameter| Self::new(analysis, fit, parameter)).collect()
    }

    pub(super) fn format(&self) -> FormattedEstimate {
        let Estimate { value, standard_error, interval, .. } = self.estimate;
        if self.status == ParameterStatus::Fixed {
            let value = FormattedValue::with_formatter(
                "",
                Computed::Ready(value),
                &self.unit,
                &format_exact,
            );
            return FormattedEstimate { value, ..FormattedEstimate::default() };
        }
        let intervals = interval.into_iter().collect();
        let input = EstimateInput { value, standard_error, intervals, ..EstimateInput::default() };
        FormattedEstimate::new(&input, &self.unit)
    }

    /// Formats the value with its standard error times `ratio`. `None` if it has no error.
    pub(super) fn format_with_scaled_error(&self, ratio: f64) -> Option<String> {
        let input = EstimateInput {
            value: self.estimate.value,
            standard_error: Some(ratio * self.estimate.standard_error?),
            ..EstimateInput::default()
        };
        Some(FormattedEstimate::new(&input, &self.unit).format_with_error())
    }
}

impl ParameterRow {
    pub(super) fn new(
        analysis: &FitAnalysis,
        fit: Option<&BestFit>,
        parameter: &FormParameter,
    ) -> Self {
        let quantity = fit.map(|fit| ReportedQuantity::new(analysis, fit, parameter));
        let (value, error) = match quantity.as_ref().map(ReportedQuantity::format) {
            Some(FormattedEstimate { value, error, .. }) => (value, error),
            None if analysis.best == FitStatus::Pending => {
                (FormattedValue::new("", Computed::Pending, ""), None)
            }
            None => (FormattedValue::new("", Computed::Undefined, ""), None),
        };
        let error = error.unwrap_or_else(|| FormattedValue::new("", Computed::Undefined, ""));
        let (name, fixed) = (&parameter.name, find_fixed_value(analysis, parameter.source));
        let unit = find_parameter_unit(analysis, parameter.source);
        let input_format = analysis.create_parameter_format(&unit);
        Self {
            name: name.clone(),
            source: parameter.source,
            value: FormattedValue { label: parameter.label.clone(), ..value }
                .with_id(analysis.format_dom_id(CurveId::BEST, name)),
            error: error.with_id(analysis.format_dom_id(CurveId::BEST, &format!("{name}-se"))),
            annotation: match quantity.map(|quantity| quantity.status) {
                _ if fixed.is_some() => "held",
                Some(ParameterStatus::Undetermined) => "not determined",
                Some(ParameterStatus::Fitted | ParameterStatus::Fixed) | None => "",
            },
            unit,
            fixed_text: input_format.format(fixed),
            input_format,
        }
    }

    /// One row per parameter of `form`, which is the primary form of the reference curve.
    pub(super) fn list(analysis: &FitAnalysis, form: &CurveForm) -> Vec<Self> {
        // Grouped data takes only the fixed values from these rows. See `GroupTable`.
        let best = analysis.best.solution().filter(|_| !analysis.is_grouped());
        let fit = best.and_then(|best| best.reported_fit(&analysis.problem));
        form.parameters.iter().map(|parameter| Self::new(analysis, fit, parameter)).collect()
    }

    /// Parses `text` in the parameter's unit. Empty text frees the parameter.
    pub fn parse_fixed_value(&self, text: &str) -> Result<FitAction, String> {
        self.create_fix_action(self.input_format.parse_parameter(text)?)
    }

    /// Returns the action that fixes this parameter at `value`, or frees it for `None`.
    pub fn create_fix_action(&self, value: Option<f64>) -> Result<FitAction, String> {
        let [index, _] = self.source.indices();
        match value {
            Some(..=0.0) if self.source.is_exponential() => {
                Err("The factor must be above zero, because this model fits ln y.".into())
            }
            _ if self.source.is_exponential() => {
                Ok(FitAction::FixParameter(index, value.map(f64::ln)))
            }
            _ => Ok(FitAction::FixParameter(index, value)),
        }
    }
}
