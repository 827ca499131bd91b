//! Ends the settings that are expressed in a column's values when that column changes.

use super::memo::FitMemo;
use crate::core::numeric::{Axis, PerAxis};
use crate::state::document::{AxisLimits, Dataset, DatasetEdit, FitSettings, Uncertainty};

impl FitSettings {
    pub(super) fn set_columns(
        &mut self,
        columns: PerAxis<usize>,
        dataset: &Dataset,
        memo: &FitMemo,
    ) {
        let old = std::mem::replace(&mut self.data.columns, columns);
        if old == columns {
            return;
        }
        self.update_y_columns(old);
        if old.y != columns.y {
            let subject = self.data.uncertainty_subject.unwrap_or(old.y);
            self.carry_uncertainty(subject, dataset);
            let is_calculated = |column| dataset.find_calculated_column(column).is_some();
            if !self.data.uncertainty.is_stated()
                && (is_calculated(old.y) || is_calculated(columns.y))
            {
                self.restore_input_uncertainty(dataset);
            }
            self.infer_input_uncertainties(dataset);
        }
        self.end_axis_settings(Axis::BOTH.map(|axis| old[axis] != columns[axis]), dataset, memo);
    }

    /// Keeps the uncertainty of `subject` if y is that column or is calculated from it.
    fn carry_uncertainty(&mut self, subject: usize, dataset: &Dataset) {
        let (data, y) = (self.data, self.data.columns.y);
        let is_carried = data.uncertainty.is_stated()
            && data.uncertainty != Uncertainty::Column(y)
            && dataset.with_dependencies([y]).contains(&subject);
        if data.uncertainty.is_stated() {
            self.record_input_uncertainty(subject, (!is_carried).then_some(data.uncertainty));
        }
        (self.data.uncertainty, self.data.uncertainty_subject) = match is_carried {
            true if subject == y => (
                data.uncertainty,
                data.uncertainty.infer_subject(dataset, y).filter(|&inferred| inferred == y),
            ),
            true => (data.uncertainty, Some(subject)),
            false => (Uncertainty::None, None),
        };
    }

    /// Every parameter relates x to y, so a change on either axis frees all of them.
    fn end_axis_settings(&mut self, has_changed: PerAxis<bool>, dataset: &Dataset, memo: &FitMemo) {
        for axis in Axis::BOTH.into_iter().filter(|&axis| has_changed[axis]) {
            self.set_prediction_inputs(axis, &[]);
            self.chart_labels.axes[axis] = String::new();
            self.axis_limits[axis] = AxisLimits::default();
        }
        self.derived_quantities.clear_units();
        self.data.range.take_if(|_| has_changed.x);
        self.fixed_values.fill(None);
        self.reinitialise(dataset, memo);
    }

    /// Handles an edit that gave a plotted column another formula or time unit. Returns whether
    /// there was one.
    pub(super) fn follow_redefined_columns(
        &mut self,
        previous: &Dataset,
        dataset: &Dataset,
        memo: &FitMemo,
    ) -> bool {
        let has_changed =
            self.data.columns.map(|column| dataset.redefines_column(previous, column));
        let subject = self.data.uncertainty_subject.unwrap_or(self.data.columns.y);
        if dataset.redefines_column(previous, subject) {
            (self.data.uncertainty, self.data.uncertainty_subject) = (Uncertainty::None, None);
        } else if has_changed.y {
            self.carry_uncertainty(subject, dataset);
        }
        if has_changed.x || has_changed.y {
            self.end_axis_settings(has_changed, dataset, memo);
        }
        has_changed.x || has_changed.y
    }

    /// Deletes a column. An axis that shows it gets an input of its formula, or else the first
    /// numeric column that is not plotted.
    pub(super) fn delete_column(&mut self, column: usize, dataset: &mut Dataset, memo: &FitMemo) {
        let Some(edited) = dataset.apply_edit(DatasetEdit::DeleteColumn(column)) else {
            return;
        };
        if self.data.uncertainty == Uncertainty::Column(column)
            || self.data.uncertainty_subject == Some(column)
        {
            (self.data.uncertainty, self.data.uncertainty_subject) = (Uncertainty::None, None);
        }
        self.grouping.retain_columns(&|other| other != column);
        // Before, so that the new y restores none of them, and after, for the old y's uncertainty.
        self.remove_column_references(&|other| other == column);
        let plotted = self.data.columns;
        let inputs = dataset.with_dependencies([column]).into_iter();
        let mut candidates = inputs.chain(dataset.table.list_numeric_columns());
        let unused = candidates
            .find(|&other| other != column && plotted.into_iter().all(|used| used != other));
        // `check_column_deletion` leaves two numeric columns, so one is unused if it is needed.
        let replacement = unused.unwrap_or_default();
        self.set_columns(
            plotted.map(|used| if used == column { replacement } else { used }),
            dataset,
            memo,
        );
        self.remove_column_references(&|other| other == column);
        for index in self.columns_mut() {
            *index -= usize::from(*index > column);
        }
        *dataset = edited;
        self.reconcile_with_fit(dataset, memo);
    }

    /// Returns the notice for the holds and the uncertainty that `previous` had and `self` lacks.
    pub(in crate::state) fn describe_ended_settings(&self, previous: &Self) -> Option<String> {
        let was_freed = previous
            .fixed_values
            .iter()
            .zip(&self.fixed_values)
            .map(|(old, new)| old.is_some() && new.is_none());
        let parameters = previous.model.parameters().into_iter().zip(was_freed);
        let freed: Vec<String> =
            parameters.filter_map(|(name, was_freed)| was_freed.then_some(name)).collect();
        let mut clauses = match &freed[..] {
            [] => Vec::new(),
            [name] => vec![format!("{name} is no longer held")],
            names => vec![format!("{} are no longer held", names.join(", "))],
        };
        if previous.data.uncertainty.is_stated() && !self.data.uncertainty.is_stated() {
            clauses.push("the error bars are removed".into());
        }
        if self.filter.terms.len() < previous.filter.terms.len() {
            clauses.push("the filter on it is removed".into());
        }
        (!clauses.is_empty())
            .then(|| format!("The column has changed, so {}.", clauses.join(" and ")))
    }
}
