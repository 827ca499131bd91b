//! The actions that choose the groups and their shared parameters.

use super::initial_curves::InitialCurves;
use super::memo::FitMemo;
use crate::core::data::ReplicateBar;
use crate::core::numeric::PerAxis;
use crate::state::document::{Dataset, FitSettings, GroupBy, Grouping};

#[derive(Clone, Debug, PartialEq)]
pub enum GroupAction {
    SetGroupBy(GroupBy),
    /// Adds or removes one of several y columns. Removing the last further one ends the grouping.
    SetYColumn(usize, bool),
    /// Hides or shows the group with this index. The last visible group can't be hidden.
    SetHidden(usize, bool),
    /// Gives the parameter with this index one value for all groups, or one for each.
    SetShared(usize, bool),
    /// Draws replicates as means with these bars, which replace any stated uncertainties. With
    /// `pools_y_columns`, the y columns are replicates with one fit.
    SetReplicates {
        bar: Option<ReplicateBar>,
        pools_y_columns: bool,
    },
}

impl GroupAction {
    pub const CLEAR_REPLICATES: Self = Self::SetReplicates { bar: None, pools_y_columns: false };
}

impl FitSettings {
    pub(super) fn apply_group_action(
        &mut self,
        action: GroupAction,
        dataset: &Dataset,
        memo: &FitMemo,
    ) {
        let mut grouping = self.grouping.clone();
        match action {
            GroupAction::SetGroupBy(GroupBy::None) => grouping = Grouping::default(),
            GroupAction::SetGroupBy(group_by) => {
                if group_by == grouping.group_by || !group_by.is_valid(dataset.table.columns.len())
                {
                    return;
                }
                grouping.pools_y_columns &= matches!(group_by, GroupBy::YColumns(_));
                (grouping.group_by, grouping.hidden_names) = (group_by, Vec::new());
            }
            GroupAction::SetYColumn(column, is_plotted) => {
                let GroupBy::YColumns(mut columns) = grouping.group_by else { return };
                columns.retain(|&other| other != column);
                columns.extend(is_plotted.then_some(column));
                let group_by =
                    if columns.is_empty() { GroupBy::None } else { GroupBy::YColumns(columns) };
                return self.apply_group_action(GroupAction::SetGroupBy(group_by), dataset, memo);
            }
            GroupAction::SetHidden(index, is_hidden) => {
                let groups = &memo.get_points(dataset, self).groups;
                let hidden = groups.iter().enumerate().filter(|&(other, group)| {
                    if other == index { is_hidden } else { group.is_hidden }
                });
                grouping.hidden_names = hidden.map(|(_, group)| group.name.clone()).collect();
                if grouping.hidden_names.len() == groups.len() {
                    return;
                }
            }
            GroupAction::SetReplicates { bar, pools_y_columns } => {
                self.replicate_bar = bar;
                grouping.pools_y_columns = pools_y_columns
                    && bar.is_some()
                    && matches!(grouping.group_by, GroupBy::YColumns(_));
                // One fit has no legend in which a hidden column could be shown again.
                if grouping.pools_y_columns {
                    grouping.hidden_names.clear();
                }
            }
            GroupAction::SetShared(parameter, is_shared) => {
                if parameter >= self.fixed_values.len() || grouping.group_by == GroupBy::None {
                    return;
                }
                if is_shared && self.model.depends_on_origin(parameter) {
                    let problem = memo.get_problem(dataset, self);
                    self.adopt_reported_origin(&problem);
                    self.replace_sliders(InitialCurves::from_problem(
                        &memo.get_problem(dataset, self),
                    ));
                }
                let was_shared = |other: &usize| self.grouping.shared_parameters.contains(other);
                grouping.shared_parameters = (0..self.fixed_values.len())
                    .filter(|other| if *other == parameter { is_shared } else { was_shared(other) })
                    .collect();
            }
        }
        if grouping != self.grouping {
            self.freeze_visible_curves(dataset, memo);
            let has_y_columns =
                |grouping: &Grouping| matches!(grouping.group_by, GroupBy::YColumns(_));
            if grouping.group_by != self.grouping.group_by
                && (has_y_columns(&grouping) || has_y_columns(&self.grouping))
            {
                self.zoom = PerAxis::default();
            }
            self.grouping = grouping;
            self.reconcile_unless_large(dataset, memo);
        }
    }

    /// Follows a change of the plotted columns from `previous`. Choosing another of several y
    /// columns keeps them all, and choosing any other y ends that grouping.
    pub(super) fn update_y_columns(&mut self, previous: PerAxis<usize>) {
        let plotted = self.data.columns;
        let GroupBy::YColumns(others) = &mut self.grouping.group_by else {
            return;
        };
        match others.iter_mut().find(|column| **column == plotted.y) {
            Some(column) => *column = previous.y,
            None if plotted.y != previous.y => self.grouping = Grouping::default(),
            None => {}
        }
        self.grouping.retain_columns(&|column| column != plotted.x);
    }
}
