//! Updates the filter and the input uncertainties when the columns that they refer to change.

use super::dataset::Dataset;
use super::fit_settings::FitSettings;
use super::reimport::convert_value;
use super::uncertainty::Uncertainty;

impl FitSettings {
    /// Removes the filter terms and input uncertainties that use a column for which `is_lost` holds.
    pub(in crate::state) fn remove_column_references(&mut self, is_lost: &dyn Fn(usize) -> bool) {
        self.filter.remove_terms(is_lost);
        self.input_uncertainties.retain(|input| {
            !is_lost(input.column)
                && !matches!(input.uncertainty, Uncertainty::Column(column) if is_lost(column))
        });
    }

    /// Handles an edit of `previous` that changed a column's kind, time scale or formula.
    pub(in crate::state) fn update_column_references(
        &mut self,
        previous: &Dataset,
        dataset: &Dataset,
    ) {
        let (old, new) = (&previous.table.columns, &dataset.table.columns);
        self.remove_column_references(&|column| {
            let pair = old.get(column).zip(new.get(column));
            pair.is_none_or(|(old, new)| old.is_categorical() != new.is_categorical())
        });
        self.filter
            .convert_numbers(&|column, value| convert_value(value, &old[column], &new[column]));
        self.input_uncertainties.retain(|input| !dataset.redefines_column(previous, input.column));
    }
}
