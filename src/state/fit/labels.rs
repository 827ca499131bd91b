//! The names, units and DOM ids with which an analysis's results are shown.

use mse_deferred::deferred;

use super::analysis::FitAnalysis;
use crate::core::data::ResponseScale;
use crate::core::formula::{Formula, ModelContext, TypesetText};
use crate::core::numeric::Axis;
use crate::core::text::{InputFormat, format_squared_unit};
use crate::state::document::{CurveId, FitKind};

impl FitAnalysis {
    /// The curve's name, which for a group's best fit is the group's name.
    pub fn format_curve_name(&self, curve_id: CurveId) -> String {
        let group = curve_id.group_index().and_then(|index| self.problem.points.groups.get(index));
        match group {
            Some(group) if curve_id.fit_kind() == Some(FitKind::Best) => group.name.clone(),
            Some(group) => format!("{} ({})", group.name, curve_id.name()),
            None => curve_id.name().into(),
        }
    }

    /// The unit of each of the model's parameters. Empty where it is unknown.
    pub(crate) fn format_parameter_units(&self) -> Vec<String> {
        let units = self.dataset.find_known_units(self.settings.data.columns);
        self.settings.model.format_parameter_units(units.x, units.y)
    }

    /// The format of a field for a parameter in `unit`.
    pub(crate) fn create_parameter_format(&self, unit: &str) -> InputFormat {
        InputFormat::from_unit(unit, self.column(Axis::Y).notation)
    }

    pub(crate) fn format_dom_id(&self, curve_id: CurveId, suffix: &str) -> Option<String> {
        let selected = self.selected_group.as_ref().map(|group| group.index);
        let group = curve_id.group_index().filter(|_| self.is_grouped()).or(selected);
        self.has_ids.then(|| match (group, curve_id.fit_kind()) {
            (Some(group), Some(FitKind::Best)) => format!("group-{}-{suffix}", group + 1),
            (Some(group), Some(_)) => format!("group-{}-{}-{suffix}", group + 1, curve_id.id()),
            (None, _) | (_, None) => format!("{}-{suffix}", curve_id.id()),
        })
    }

    /// Adds `rad` to each angle of `equation` that would be read in degrees for the x column.
    #[deferred]
    pub(crate) fn mark_radians(&self, equation: TypesetText) -> TypesetText {
        Formula::mark_radians(equation, &ModelContext::new(self.column(Axis::X), None))
    }

    /// The unit of an error. A difference of logarithms has none.
    pub fn error_unit(&self) -> &str {
        self.settings.model.response_scale().unit(self.column(Axis::Y).effective_unit())
    }

    pub(crate) fn mse_unit(&self) -> String {
        format_squared_unit(self.error_unit())
    }

    /// A measure's name, with its quantity unless that is y: `MSE`, `MSE of ln y`.
    pub(crate) fn format_measure_name(&self, measure: &str) -> String {
        match self.settings.model.response_scale() {
            ResponseScale::Y => measure.into(),
            other @ ResponseScale::LnY => format!("{measure} of {}", other.name()),
        }
    }

    /// The name of the loss that the best fit minimises.
    pub(crate) fn loss_name(&self) -> String {
        self.format_measure_name(if self.problem.is_weighted() { "χ²" } else { "MSE" })
    }

    /// "line" or "curve".
    pub(crate) fn curve_noun(&self) -> &'static str {
        if self.settings.model.linearising_transform().is_some() { "line" } else { "curve" }
    }
}
