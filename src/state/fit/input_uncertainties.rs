//! Records the uncertainty of each input of a calculated y.

use crate::state::document::{
    Dataset, FitSettings, InputUncertainty, Uncertainty, list_measured_inputs,
};

impl FitSettings {
    /// The input of y that `data.uncertainty` describes, if it describes one.
    pub(crate) fn propagated_input(&self) -> Option<usize> {
        let has_uncertainty = self.data.uncertainty != Uncertainty::None;
        (self.data.uncertainty_subject)
            .filter(|&subject| has_uncertainty && subject != self.data.columns.y)
    }

    pub(crate) fn list_y_inputs(&self, dataset: &Dataset) -> Vec<usize> {
        let (y, subject) = (self.data.columns.y, self.propagated_input());
        list_measured_inputs(dataset, y, subject, &self.input_uncertainties)
    }

    /// The inputs of y whose uncertainties are combined with that of `propagated_input`.
    pub(crate) fn list_other_inputs(&self, dataset: &Dataset) -> Vec<usize> {
        let Some(subject) = self.propagated_input() else {
            return Vec::new();
        };
        let mut inputs = self.list_y_inputs(dataset);
        inputs.retain(|&input| input != subject);
        inputs
    }

    pub(crate) fn find_input_uncertainty(&self, column: usize) -> Option<Uncertainty> {
        let input = self.input_uncertainties.iter().find(|input| input.column == column)?;
        Some(input.uncertainty)
    }

    /// `None` removes the entry for `column`.
    pub(super) fn record_input_uncertainty(
        &mut self,
        column: usize,
        uncertainty: Option<Uncertainty>,
    ) {
        self.input_uncertainties.retain(|input| input.column != column);
        self.input_uncertainties
            .extend(uncertainty.map(|uncertainty| InputUncertainty { column, uncertainty }));
    }

    /// Sets the uncertainty of `column`, and makes y's follow from its inputs if it does not yet.
    pub(super) fn set_input_uncertainty(&mut self, column: usize, uncertainty: Uncertainty) {
        if self.propagated_input().is_some_and(|subject| subject != column) {
            return self.record_input_uncertainty(column, Some(uncertainty));
        }
        (self.data.uncertainty, self.data.uncertainty_subject) = (uncertainty, Some(column));
        self.record_input_uncertainty(column, None);
    }

    /// Makes a recorded uncertainty of y, or of one of its inputs, the current one.
    pub(super) fn restore_input_uncertainty(&mut self, dataset: &Dataset) {
        let y = self.data.columns.y;
        let find_stated = |column| {
            let recorded = self.find_input_uncertainty(column)?;
            (recorded.is_stated() && recorded != Uncertainty::Column(y))
                .then_some((column, recorded))
        };
        let mut columns = [y].into_iter().chain(self.list_y_inputs(dataset));
        if let Some((column, uncertainty)) = columns.find_map(find_stated) {
            self.set_input_uncertainty(column, uncertainty);
        }
    }

    /// Where `σV` holds the uncertainties of the input V, uses a column `σI` for the input I.
    pub(super) fn infer_input_uncertainties(&mut self, dataset: &Dataset) {
        let (Uncertainty::Column(stated), Some(subject)) =
            (self.data.uncertainty, self.propagated_input())
        else {
            return;
        };
        let columns = &dataset.table.columns;
        let (stated_name, subject_name) = (&columns[stated].name, &columns[subject].name);
        for input in self.list_other_inputs(dataset) {
            let is_analogous = |name: &str| {
                name.match_indices(columns[input].name.as_str()).any(|(start, part)| {
                    [&name[..start], subject_name, &name[start + part.len()..]].concat()
                        == *stated_name
                })
            };
            let found = columns
                .iter()
                .position(|column| !column.is_categorical() && is_analogous(&column.name));
            if self.find_input_uncertainty(input).is_none() {
                self.record_input_uncertainty(input, found.map(Uncertainty::Column));
            }
        }
    }
}
