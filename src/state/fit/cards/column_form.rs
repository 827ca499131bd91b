//! The content of the dialog that edits or deletes a calculated column.

use crate::core::formula::ColumnFormula;
use crate::core::numeric::PerAxis;
use crate::state::document::Dataset;

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnForm {
    pub column: usize,
    pub formula: ColumnFormula,
    pub formula_text: String,
    /// Empty while it is the formula's text, so that it follows an edit of the formula.
    pub name: String,
    /// Empty while it is the derived unit.
    pub unit: String,
}

impl ColumnForm {
    /// `None` unless `column` is calculated.
    pub fn new(dataset: &Dataset, column: usize) -> Option<Self> {
        let calculated = dataset.find_calculated_column(column)?;
        let formula_text = calculated.typeset_formula(&dataset.table).to_string();
        let omit_default =
            |text: &str, default: &str| if text == default { "" } else { text }.to_owned();
        let stored = &dataset.table.columns[column];
        Some(Self {
            column,
            formula: calculated.formula.clone(),
            name: omit_default(&stored.name, &formula_text),
            unit: omit_default(&stored.unit, &dataset.format_derived_unit(&calculated.formula)),
            formula_text,
        })
    }

    /// The form of a `plotted` calculated column, or else of the last one.
    pub fn find_default(dataset: &Dataset, plotted: PerAxis<usize>) -> Option<Self> {
        let last = dataset.calculated_columns.last()?.column;
        [plotted.y, plotted.x, last].into_iter().find_map(|column| Self::new(dataset, column))
    }
}
