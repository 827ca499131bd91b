//! The condition that a row must satisfy to be plotted and fitted.

use mse_deferred::deferred;

use super::calculated::{CalculatedColumn, create_scope};
use super::formula_diagnostic::FormulaDiagnostic;
use crate::core::data::{Table, TableSelection};
use crate::core::formula::{
    CellValue, ColumnFormula, ColumnScope, Condition, FormulaError, FormulaErrorKind, Operand,
};
use crate::core::numeric::{PerAxis, Shared};
use crate::state::cooperative::yield_now;

/// A row passes if it satisfies every term. The default passes all rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowFilter {
    pub terms: Vec<Condition>,
}

/// The rows of a table that fail a filter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FilteredRows {
    /// Whether each row passes. `None` without a filter.
    passes: Option<Shared<Vec<bool>>>,
    /// Omits excluded rows, which are counted as such.
    pub count: usize,
}

impl FilteredRows {
    pub fn contains(&self, row: usize) -> bool {
        self.passes.as_ref().is_some_and(|passes| passes.get(row) == Some(&false))
    }

    /// The row indices, ascending.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let row_count = self.passes.as_ref().map_or(0, |passes| passes.len());
        (0..row_count).filter(|&row| self.contains(row))
    }

    /// Returns the entries of `selection` whose rows pass.
    #[deferred]
    pub(super) fn remove_from(&self, selection: &TableSelection) -> TableSelection {
        self.passes.as_ref().map_or(selection.clone(), |passes| selection.select_masked(passes))
    }

    /// Returns a function from a passing row to its index once the other rows are removed.
    pub(super) fn create_row_ranker(&self) -> impl Fn(usize) -> usize {
        let mut rank = 0_u32;
        let assign_rank = |&passes: &bool| {
            rank += u32::from(passes);
            rank - u32::from(passes)
        };
        let passes = self.passes.as_ref().map_or(&[][..], |passes| &passes[..]);
        let ranks: Vec<u32> = passes.iter().map(assign_rank).collect();
        move |row| ranks.get(row).map_or(row, |&rank| rank as usize)
    }
}

/// Returns the saved text of `formula`, and the column count with which to parse it.
pub(in crate::state) fn serialise_formula(formula: &ColumnFormula) -> (usize, String) {
    let column = formula.columns().iter().max().map_or(0, |last| last + 1);
    (column, CalculatedColumn { column, formula: formula.clone() }.to_text(&|index| index))
}

impl RowFilter {
    /// `x` and `y` are aliases of the `plotted` columns, unless other columns have those names.
    pub fn parse(
        text: &str,
        table: &Table,
        plotted: PerAxis<usize>,
    ) -> Result<Self, FormulaDiagnostic> {
        let to_diagnostic = |error| FormulaDiagnostic::new(text, error);
        let mut condition =
            Condition::parse(text, &create_scope(table, plotted)).map_err(to_diagnostic)?;
        // The saved form of a formula must also be within the parser's limits.
        let mut can_save = true;
        condition.visit_leaves(&mut |leaf| {
            let Condition::Compare(left, _, right) = leaf else { return };
            for operand in [left, right] {
                if let Operand::Formula(formula) = operand {
                    let (column_count, text) = serialise_formula(formula);
                    can_save &= CalculatedColumn::from_text(column_count, &text).is_some();
                }
            }
        });
        let error = FormulaError { kind: FormulaErrorKind::ConditionTooComplex, range: 0..0 };
        can_save
            .then(|| Self { terms: condition.terms().to_vec() })
            .ok_or_else(|| to_diagnostic(error))
    }

    /// Prints the filter with the current names of the columns. Empty if it passes all rows.
    pub fn format(&self, table: &Table) -> String {
        Condition::from_all(self.terms.clone()).format(&ColumnScope::new(&table.columns))
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub async fn find_filtered_rows(&self, table: &Table) -> FilteredRows {
        if self.is_empty() {
            return FilteredRows::default();
        }
        let mut passes = vec![true; table.row_count()];
        for term in &self.terms {
            term.restrict_mask(table, &mut passes);
            yield_now().await;
        }
        let excluded = table.excluded_rows.iter().filter(|&&row| !passes[row as usize]);
        let count =
            passes.iter().map(|&passes| usize::from(!passes)).sum::<usize>() - excluded.count();
        FilteredRows { passes: Some(passes.into()), count }
    }

    /// Whether every column index is below `column_count`.
    pub(crate) fn is_valid(&self, column_count: usize) -> bool {
        self.terms.iter().flat_map(Condition::list_columns).all(|column| column < column_count)
    }

    /// Removes each term that uses a column for which `is_lost` holds.
    pub(super) fn remove_terms(&mut self, is_lost: &dyn Fn(usize) -> bool) {
        self.terms.retain(|term| !term.list_columns().into_iter().any(is_lost));
    }

    /// Applies `convert(column, value)` to each number that is compared with a column.
    pub(super) fn convert_numbers(&mut self, convert: &dyn Fn(usize, f64) -> f64) {
        for term in &mut self.terms {
            term.visit_leaves(&mut |leaf| match leaf {
                Condition::Compare(Operand::Column(column), _, Operand::Number(number)) => {
                    *number = convert(*column, *number)
                }
                Condition::OneOf(column, values) => {
                    for value in values {
                        if let CellValue::Number(number) = value {
                            *number = convert(*column, *number);
                        }
                    }
                }
                Condition::Compare(..)
                | Condition::All(_)
                | Condition::Any(_)
                | Condition::Not(_) => {}
            });
        }
    }
}
