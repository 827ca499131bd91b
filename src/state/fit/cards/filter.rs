//! The "Filter rows" panel. Its checkboxes and range fields edit the same terms as its text.

use super::input_parsing::{format_coordinate, parse_coordinate};
use crate::core::data::{Column, Table};
use crate::core::formula::{CellValue, Comparison, Condition, Operand, quote_column_name};
use crate::core::numeric::{Interval, Shared};
use crate::state::document::RowFilter;
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::FitAnalysis;

const MAX_LISTED_LABELS: usize = 300;
const MAX_LISTED_NUMBERS: usize = 12;
const UNBOUNDED_RANGE: Interval = Interval { low: f64::NEG_INFINITY, high: f64::INFINITY };
/// The inclusive and the strict comparison, for a lower and for an upper bound.
const BOUND_COMPARISONS: [[Comparison; 2]; 2] = [
    [Comparison::GreaterOrEqual, Comparison::Greater],
    [Comparison::LessOrEqual, Comparison::Less],
];

/// A distinct value of a column.
#[derive(Clone, Debug, PartialEq)]
pub struct FilterChoice {
    pub label: String,
    pub row_count: usize,
    value: CellValue,
    /// The value as the column stores it.
    cell: f64,
}

/// The controls that filter by one column.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnFilter {
    table: Shared<Table>,
    column: usize,
    /// Empty if the column has too many values to list, or numbers that do not repeat.
    pub choices: Vec<FilterChoice>,
}

/// The inputs for the fitted x range. Unlike filtered rows, points outside it stay on the plot.
#[derive(Clone, Debug, PartialEq)]
pub struct RangeFields {
    range: Interval,
    pub bounds: [String; 2],
    column: Column,
}

/// Returns each distinct cell with its row count, and empty cells last. `None` if there are too many.
fn count_cells(column: &Column) -> Option<Vec<(f64, usize)>> {
    let (mut counts, mut empty_count) = (Vec::<(f64, usize)>::new(), 0);
    let limit = if column.is_categorical() { MAX_LISTED_LABELS } else { MAX_LISTED_NUMBERS };
    // For each category, its index in `counts`.
    let mut indices = vec![None; column.categories.as_ref().map_or(0, |labels| labels.len())];
    for &cell in column.values.iter() {
        if cell.is_nan() {
            empty_count += 1;
            continue;
        }
        let index = match indices.get_mut(cell as usize) {
            Some(index) => *index.get_or_insert(counts.len()),
            None => counts.iter().take_while(|&&(other, _)| other < cell).count(),
        };
        if counts.get(index).is_none_or(|&(other, _)| other != cell) {
            (counts.len() < limit).then(|| counts.insert(index, (cell, 0)))?;
        }
        counts[index].1 += 1;
    }
    let has_repeats = 2 * counts.len() <= column.values.len() - empty_count;
    counts.extend((empty_count > 0).then_some((f64::NAN, empty_count)));
    (column.is_categorical() || has_repeats).then_some(counts)
}

fn list_choices(column: &Column) -> Vec<FilterChoice> {
    let format = column.input_format();
    let build_choice = |(cell, row_count): (f64, usize)| {
        let (label, value) = match &column.categories {
            _ if cell.is_nan() => ("(empty)".into(), CellValue::Empty),
            Some(categories) => {
                let label = categories.get(cell as usize);
                (label.into(), CellValue::Label(label.into()))
            }
            None => (format.format(Some(cell)), CellValue::Number(cell)),
        };
        FilterChoice { label, row_count, value, cell }
    };
    count_cells(column).unwrap_or_default().into_iter().map(build_choice).collect()
}

/// The column whose controls are shown first: one that `filter` uses, or else one with few labels.
pub fn select_filter_column(table: &Table, filter: &RowFilter, y_column: usize) -> usize {
    let has_few_labels = |column: &Column| {
        let max_count = MAX_LISTED_LABELS.min(table.row_count() / 2);
        column.categories.as_ref().is_some_and(|labels| labels.len() <= max_count)
    };
    let filtered = filter.terms.iter().flat_map(Condition::list_columns).next();
    filtered.or_else(|| table.columns.iter().position(has_few_labels)).unwrap_or(y_column)
}

/// States the filter, for the report and the graph. `None` if there is none.
pub fn describe_filter(analysis: &FitAnalysis) -> Option<String> {
    let (filter, table) = (&analysis.settings.filter, &analysis.dataset.table);
    (!filter.is_empty()).then(|| format!("Filter: only rows where {}.", filter.format(table)))
}

impl ColumnFilter {
    /// Scans the column, so the result should be cached.
    pub fn new(table: &Shared<Table>, column: usize) -> Self {
        Self { table: table.clone(), column, choices: list_choices(&table.columns[column]) }
    }

    pub fn source(&self) -> &Column {
        &self.table.columns[self.column]
    }

    /// A condition on this column that could be typed.
    pub fn format_example(&self) -> String {
        let (source, name) = (self.source(), quote_column_name(&self.source().name));
        let filled_row = source.values.iter().position(|cell| !cell.is_nan());
        let term = match filled_row {
            None => return format!("{name} > 0"),
            Some(row) if source.is_categorical() => {
                Condition::OneOf(self.column, vec![CellValue::Label(source.get_label(row).into())])
            }
            Some(row) => self.build_bound(0, source.values[row]),
        };
        RowFilter { terms: vec![term] }.format(&self.table)
    }

    fn is_own_term(&self, term: &Condition) -> bool {
        term.list_columns().iter().all(|&column| column == self.column)
    }

    /// Whether each of `choices` satisfies the terms of `filter` that use only this column.
    pub fn list_checked(&self, filter: &RowFilter) -> Vec<bool> {
        let cells = Shared::new(Vec::from_iter(self.choices.iter().map(|choice| choice.cell)));
        let with_cells = |column: &Column| Column { values: cells.clone(), ..column.clone() };
        let table = Table::new(self.table.columns.iter().map(with_cells).collect());
        let terms = filter.terms.iter().filter(|term| self.is_own_term(term));
        Condition::from_all(terms.cloned()).evaluate(&table)
    }

    /// Returns the action that replaces this column's terms by the choices that are `checked`.
    pub fn set_checked(&self, filter: &RowFilter, checked: &[bool]) -> FitAction {
        let [kept, removed] = [true, false].map(|expected| {
            let choices = self.choices.iter().zip(checked).filter(|(_, state)| **state == expected);
            Vec::from_iter(choices.map(|(choice, _)| choice.value.clone()))
        });
        let mut filter = filter.clone();
        filter.terms.retain(|term| !self.is_own_term(term));
        filter.terms.extend(match removed.len() {
            0 => None,
            count if count < kept.len() => Some(Condition::OneOf(self.column, removed).negate()),
            _ => Some(Condition::OneOf(self.column, kept)),
        });
        FitAction::SetFilter(filter)
    }

    fn build_bound(&self, bound: usize, value: f64) -> Condition {
        let comparison = BOUND_COMPARISONS[bound][0];
        Condition::Compare(Operand::Column(self.column), comparison, Operand::Number(value))
    }

    /// The value of `term`, if it is a lower (`bound` = 0) or upper (1) bound on this column.
    fn match_bound(&self, term: &Condition, bound: usize) -> Option<f64> {
        let Condition::Compare(Operand::Column(column), comparison, Operand::Number(value)) = term
        else {
            return None;
        };
        (*column == self.column && BOUND_COMPARISONS[bound].contains(comparison)).then_some(*value)
    }

    fn find_bound(&self, filter: &RowFilter, bound: usize) -> Option<f64> {
        let values = filter.terms.iter().filter_map(|term| self.match_bound(term, bound));
        values.reduce([f64::max, f64::min][bound])
    }

    /// The text of the lower and upper bounds. `None` for a categorical column.
    pub fn format_bounds(&self, filter: &RowFilter) -> Option<[String; 2]> {
        let format = |bound| format_coordinate(self.find_bound(filter, bound), self.source());
        (!self.source().is_categorical()).then(|| [0, 1].map(format))
    }

    /// Parses `text` as the lower (`bound` = 0) or upper (1) bound. Empty text means unbounded.
    pub fn parse_bound(
        &self,
        filter: &RowFilter,
        bound: usize,
        text: &str,
    ) -> Result<FitAction, String> {
        let mut bounds = [0, 1].map(|bound| self.find_bound(filter, bound));
        bounds[bound] = parse_coordinate(text, self.source())?;
        if matches!(bounds, [Some(low), Some(high)] if low > high) {
            return Err("The range must start before it ends.".into());
        }
        let mut filter = filter.clone();
        filter.terms.retain(|term| self.match_bound(term, bound).is_none());
        let upper_index = filter.terms.iter().position(|term| self.match_bound(term, 1).is_some());
        if let Some(value) = bounds[bound] {
            let index = upper_index.unwrap_or(filter.terms.len());
            filter.terms.insert(index, self.build_bound(bound, value));
        }
        Ok(FitAction::SetFilter(filter))
    }
}

impl RangeFields {
    pub fn new(range: Option<Interval>, column: &Column) -> Self {
        let range = range.unwrap_or(UNBOUNDED_RANGE);
        let bounds = [range.low, range.high].map(|bound| format_coordinate(Some(bound), column));
        Self { range, bounds, column: column.clone() }
    }

    pub fn is_set(&self) -> bool {
        self.range != UNBOUNDED_RANGE
    }

    /// Parses `text` as the lower (`bound` = 0) or upper (1) bound. Empty text means unbounded.
    pub fn parse_bound(&self, bound: usize, text: &str) -> Result<FitAction, String> {
        let mut bounds = [self.range.low, self.range.high];
        bounds[bound] = parse_coordinate(text, &self.column)?
            .unwrap_or([UNBOUNDED_RANGE.low, UNBOUNDED_RANGE.high][bound]);
        match bounds {
            [low, high] if low <= high => Ok(FitAction::SetRange(Some(Interval::new(low, high)))),
            _ => Err("The range must start before it ends.".into()),
        }
    }
}
