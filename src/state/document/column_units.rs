//! The units that calculated columns derive from their inputs.

use mse_deferred::deferred;

use super::dataset::Dataset;
use crate::core::formula::ColumnFormula;
use crate::core::numeric::{Axis, PerAxis};
use crate::core::text::CompoundUnit;
use crate::core::text::cell::truncate_for_display;

impl Dataset {
    /// Returns the calculated columns that have no unit because their formula is dimensionless.
    #[deferred]
    fn list_dimensionless_columns(&self) -> Vec<usize> {
        let mut dimensionless = Vec::new();
        for calculated in &self.calculated_columns {
            if self.table.columns[calculated.column].unit.is_empty()
                && self
                    .derive_unit(&calculated.formula, &dimensionless)
                    .is_some_and(|unit| unit.is_dimensionless())
            {
                dimensionless.push(calculated.column);
            }
        }
        dimensionless
    }

    /// An input without a unit has an unknown one, unless it is listed in `dimensionless`.
    fn derive_unit(
        &self,
        formula: &ColumnFormula,
        dimensionless: &[usize],
    ) -> Option<CompoundUnit> {
        formula.derive_unit(&|column| {
            let unit = self.table.columns.get(column)?.effective_unit();
            (!unit.is_empty() || dimensionless.contains(&column)).then(|| CompoundUnit::parse(unit))
        })
    }

    /// Returns the unit of `formula`. Empty if it is dimensionless or can't be derived.
    pub fn format_derived_unit(&self, formula: &ColumnFormula) -> String {
        let unit = self.derive_unit(formula, &self.list_dimensionless_columns());
        truncate_for_display(&unit.unwrap_or_default().to_string())
    }

    /// Returns the units of the plotted `columns`, or `None` where one is unknown. A measured y
    /// without a unit is taken as a pure number, as an absorbance is. Such an x is not: a slope
    /// against "Day" or "Time" must not have the unit of y.
    pub fn find_known_units(&self, columns: PerAxis<usize>) -> PerAxis<Option<&str>> {
        Axis::BOTH.map(|axis| {
            let (column, unit) =
                (columns[axis], self.table.columns[columns[axis]].effective_unit());
            let is_dimensionless = || match self.find_calculated_column(column) {
                Some(_) => self.list_dimensionless_columns().contains(&column),
                None => axis == Axis::Y,
            };
            (!unit.is_empty() || is_dimensionless()).then_some(unit)
        })
    }

    /// Derives each unit that is empty, or that was derived and not typed in `previous`.
    pub(super) fn update_derived_units(&mut self, previous: &Self) {
        for calculated in self.calculated_columns.clone() {
            let unit = &self.table.columns[calculated.column].unit;
            let was_derived = previous.calculated_columns.contains(&calculated)
                && *unit == previous.format_derived_unit(&calculated.formula);
            if unit.is_empty() || was_derived {
                let derived = self.format_derived_unit(&calculated.formula);
                self.table.make_mut().columns[calculated.column].unit = derived;
            }
        }
    }
}
