//! Calculated columns: formulas over other columns, re-evaluated when those are edited.

use super::formula_diagnostic::FormulaDiagnostic;
use crate::core::data::heading::deduplicate_names;
use crate::core::data::{Column, MAX_COLUMNS, Table};
use crate::core::formula::{
    ColumnFormula, ColumnScope, FormulaReading, TypesetText, quote_column_name,
};
use crate::core::numeric::{Axis, PerAxis};
use crate::core::text::cell::truncate_for_display;

/// Each calculated column costs one pass over the table per edit.
pub const MAX_CALCULATED_COLUMNS: usize = 50;
const MAX_LISTED_NAMES: usize = 8;

/// `formula` references only columns before `column`, so one left-to-right pass updates all.
#[derive(Clone, Debug, PartialEq)]
pub struct CalculatedColumn {
    pub column: usize,
    pub formula: ColumnFormula,
}

/// The definition of a calculated column.
#[derive(Clone, Debug, PartialEq)]
pub struct NewColumn {
    /// If empty, the formula's text is used as the name.
    pub name: String,
    /// If empty, the unit is derived from the formula.
    pub unit: String,
    pub formula: ColumnFormula,
}

fn list_numeric_names(table: &Table) -> Vec<&str> {
    let numeric = table.columns.iter().filter(|column| !column.is_categorical());
    numeric.map(|column| column.name.as_str()).collect()
}

pub(super) fn create_scope(table: &Table, plotted: PerAxis<usize>) -> ColumnScope<'_> {
    let scope = ColumnScope::new(&table.columns);
    Axis::BOTH.into_iter().fold(scope, |scope, axis| scope.with_alias(axis.name(), plotted[axis]))
}

fn as_str_slices(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

/// Saved formulas reference columns by index (`#0`), so renaming a column changes no formula.
fn format_index_names(columns: impl Iterator<Item = usize>) -> Vec<String> {
    columns.map(|column| format!("#{column}")).collect()
}

impl CalculatedColumn {
    pub(crate) fn typeset_formula(&self, table: &Table) -> TypesetText {
        self.formula.to_typeset_in(&ColumnScope::new(&table.columns))
    }

    /// Serialises the formula. `saved_index` maps a column index to its index in the saved table.
    pub(in crate::state) fn to_text(&self, saved_index: &dyn Fn(usize) -> usize) -> String {
        self.formula
            .to_typeset(&as_str_slices(&format_index_names((0..self.column).map(saved_index))))
            .to_string()
    }

    pub(in crate::state) fn from_text(column: usize, text: &str) -> Option<Self> {
        let index_names = format_index_names(0..column.min(MAX_COLUMNS));
        let formula = ColumnFormula::parse(text, &as_str_slices(&index_names)).ok()?;
        Some(Self { column, formula })
    }

    /// Re-evaluates the column if it or any of its inputs differs from `previous`.
    pub(in crate::state) fn recalculate(&self, table: &mut Table, previous: &Table) {
        let is_unchanged = |&column: &usize| {
            previous
                .columns
                .get(column)
                .is_some_and(|old| old.values == table.columns[column].values)
        };
        if !self.formula.columns().iter().chain([&self.column]).all(is_unchanged) {
            table.columns[self.column].values = evaluate_formula(&self.formula, table).into();
        }
    }
}

/// Returns help text that lists the column names available to a formula.
pub fn format_formula_hint(table: &Table) -> String {
    let mut names: Vec<String> = list_numeric_names(table)
        .into_iter()
        .take(MAX_LISTED_NAMES)
        .map(quote_column_name)
        .collect();
    names.extend((list_numeric_names(table).len() > MAX_LISTED_NAMES).then(|| "…".into()));
    format!(
        "Use the columns’ names ({}), or x and y for those on the plot. mean(a, b, c), sd and sem work across trial columns. It follows later edits.",
        names.join(", ")
    )
}

fn evaluate_formula(formula: &ColumnFormula, table: &Table) -> Vec<f64> {
    let values: Vec<&[f64]> = table.columns.iter().map(|column| &column.values[..]).collect();
    formula.evaluate(&values, table.row_count())
}

impl NewColumn {
    /// `x` and `y` are aliases of the `plotted` columns, unless other columns have those names.
    pub fn parse_formula(
        text: &str,
        table: &Table,
        plotted: PerAxis<usize>,
    ) -> Result<ColumnFormula, FormulaDiagnostic> {
        let to_diagnostic = |error| FormulaDiagnostic::new(text, error);
        let formula =
            ColumnFormula::parse_in(text, &create_scope(table, plotted)).map_err(to_diagnostic)?;
        // The serialised form, with indices for names, must also be within the parser's limits.
        let index_names = format_index_names(0..table.columns.len());
        let stored = formula.to_typeset(&as_str_slices(&index_names)).to_string();
        ColumnFormula::parse(&stored, &as_str_slices(&index_names))
            .map_err(|error| FormulaDiagnostic::new(&stored, error))
            .and(Ok(formula))
    }

    /// Returns how `parse_formula` reads `text`. `None` if it is invalid.
    pub fn describe_reading(
        text: &str,
        table: &Table,
        plotted: PerAxis<usize>,
    ) -> Option<FormulaReading> {
        ColumnFormula::describe_reading(text, &create_scope(table, plotted))
    }

    pub(crate) fn typeset_formula(&self, table: &Table) -> TypesetText {
        self.formula.to_typeset_in(&ColumnScope::new(&table.columns))
    }

    /// Returns X if the formula references the x column but not the y column, otherwise Y.
    pub fn infer_axis(&self, plotted: PerAxis<usize>) -> Axis {
        let uses = plotted.map(|column| self.formula.columns().contains(&column));
        if uses.x && !uses.y { Axis::X } else { Axis::Y }
    }

    /// Writes the column at index `column`, which may be one past the last. `None` unless the
    /// formula uses only earlier numeric columns.
    pub(in crate::state) fn write_to_table(
        self,
        table: &mut Table,
        column: usize,
    ) -> Option<CalculatedColumn> {
        let is_usable = |&source: &usize| source < column && table.is_numeric_column(source);
        self.formula.columns().iter().all(is_usable).then_some(())?;
        let name = match self.name.trim() {
            "" => self.typeset_formula(table).to_string(),
            name => name.into(),
        };
        let values = evaluate_formula(&self.formula, table);
        let mut new = Column::new(
            &truncate_for_display(&name),
            &truncate_for_display(self.unit.trim()),
            values,
        );
        // A column of whole numbers has no known separator, so any other column may decide it.
        let sources = self.formula.columns().iter().map(|&source| &table.columns[source]);
        new.notation.decimal_separator =
            sources.chain(&table.columns).find_map(|source| source.notation.decimal_separator);
        if column < table.columns.len() {
            table.columns.remove(column);
        }
        // While it is last, the new column gets the suffix if names collide.
        table.columns.push(new);
        deduplicate_names(&mut table.columns);
        table.columns[column..].rotate_right(1);
        Some(CalculatedColumn { column, formula: self.formula })
    }
}
