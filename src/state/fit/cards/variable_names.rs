//! The columns' names as the variables of an equation.

use crate::core::numeric::{Axis, PerAxis};
use crate::core::text::ColumnType;
use crate::state::fit::analysis::FitAnalysis;

/// A longer column name would make an equation hard to read.
const MAX_VARIABLE_CHARS: usize = 26;

/// The names of x and y in an equation: the columns' names, where those can't be misread.
pub(super) fn select_variable_names(analysis: &FitAnalysis) -> PerAxis<&str> {
    let parameters = analysis.settings.model.parameters();
    let names = Axis::BOTH.map(|axis| {
        let column = analysis.column(axis);
        let is_usable = analysis.dataset.table.has_header
            && column.column_type == ColumnType::Number
            && column.name.starts_with(char::is_alphabetic)
            && column.name.chars().count() <= MAX_VARIABLE_CHARS
            && !parameters.contains(&column.name)
            && !["a", "b", "e"].contains(&column.name.as_str());
        if is_usable { column.name.as_str() } else { axis.name() }
    });
    if names.x == names.y { Axis::BOTH.map(Axis::name) } else { names }
}
