//! The best fit's parameters by group.

use super::parameters::ParameterRow;
use crate::core::fitting::BestFit;
use crate::core::models::{Curve, FormParameter};
use crate::core::text::format_count;
use crate::state::document::{CurveId, MAX_GROUP_LABEL_CHARS};
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::group_actions::GroupAction;

#[derive(Clone, Debug, PartialEq)]
pub struct GroupHeading {
    pub index: usize,
    pub name: String,
    /// `name`, shortened if it is long.
    pub label: String,
    pub point_count: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupedParameter {
    /// One per group, or a single one if the parameter is shared or fixed. They omit `unit`.
    pub cells: Vec<ParameterRow>,
    pub unit: String,
    pub is_shared: bool,
    /// The action that reverses `is_shared`. `None` if the parameter is fixed or the model locked.
    pub toggle_action: Option<FitAction>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupTable {
    /// The visible groups.
    pub groups: Vec<GroupHeading>,
    pub parameters: Vec<GroupedParameter>,
}

impl GroupedParameter {
    /// `groups` has each group's analysis, and its fit about the origin of `parameter`.
    fn new(
        analysis: &FitAnalysis,
        groups: &[(FitAnalysis, Option<BestFit>)],
        parameter: &FormParameter,
    ) -> Self {
        let [index, _] = parameter.source.indices();
        let is_shared = analysis.problem.shared_parameters.contains(&index);
        let is_fixed = analysis.settings.fixed_values[index].is_some();
        let build_cell = |(group, fit): &(FitAnalysis, Option<BestFit>)| {
            let mut cell = ParameterRow::new(group, fit.as_ref(), parameter);
            for number in [&mut cell.value, &mut cell.error] {
                number.unit = number.unit.strip_suffix(&cell.unit).unwrap_or("").trim_end().into();
            }
            cell
        };
        let mut cells: Vec<ParameterRow> = groups.iter().map(build_cell).collect();
        if is_shared || is_fixed {
            let solved = groups.iter().position(|(_, fit)| fit.is_some());
            let mut cell = cells.swap_remove(solved.unwrap_or(0));
            let format_id = |suffix: &str| {
                analysis
                    .has_ids
                    .then(|| format!("{}-{}{suffix}", CurveId::BEST.id(), parameter.name))
            };
            (cell.value.id, cell.error.id) = (format_id(""), format_id("-se"));
            cells = vec![cell];
        }
        Self {
            unit: cells[0].unit.clone(),
            cells,
            is_shared,
            toggle_action: (!is_fixed && !analysis.rules.lock_model)
                .then_some(FitAction::Group(GroupAction::SetShared(index, !is_shared))),
        }
    }
}

impl GroupTable {
    /// `reference` gives the form and origin of the parameters. `None` for ungrouped data, and if
    /// no group is visible.
    pub(super) fn new(analysis: &FitAnalysis, reference: &Curve) -> Option<Self> {
        analysis.visible_groups().next().filter(|_| analysis.is_grouped())?;
        let attach_fit = |group: FitAnalysis| {
            let fit = group.best.solution().and_then(|best| best.reported_fit(&group.problem));
            let fit = fit.and_then(|fit| fit.with_origin(reference.origin));
            (group, fit)
        };
        let groups: Vec<_> = analysis.list_group_analyses().into_iter().map(attach_fit).collect();
        let parameters = reference.build_primary_form().parameters;
        let points = &analysis.problem.points;
        Some(Self {
            groups: (analysis.visible_groups())
                .map(|group| GroupHeading {
                    index: group.index,
                    name: group.name.clone(),
                    label: points.format_group_label(group.index, MAX_GROUP_LABEL_CHARS),
                    point_count: format_count(group.problem.point_count()),
                })
                .collect(),
            parameters: (parameters.iter())
                .map(|parameter| GroupedParameter::new(analysis, &groups, parameter))
                .collect(),
        })
    }

    /// Whether the groups are the table's columns. The layout with fewer columns is used.
    pub fn has_group_columns(&self) -> bool {
        self.groups.len() <= self.parameters.len().max(2)
    }
}
