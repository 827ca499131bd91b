//! A condition on the rows of a table, and its evaluation.

use std::borrow::Cow;

use mse_deferred::deferred;

use super::column::ColumnFormula;
use crate::core::data::{Column, Table};

/// Numbers within this relative difference are equal, as 0.1 + 0.2 and 0.3 are.
const EQUALITY_TOLERANCE: f64 = 4.0 * f64::EPSILON;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// The content of a cell. A label is text, since category indices change with edits.
#[derive(Clone, Debug, PartialEq)]
pub enum CellValue {
    Empty,
    Number(f64),
    Label(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Column(usize),
    /// In the unit of the other operand.
    Number(f64),
    Formula(ColumnFormula),
}

/// References columns by index, so it stays valid when they are renamed.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// The exact complement, which includes rows with empty cells.
    Not(Box<Condition>),
    /// The cell in the column at this index has one of the values.
    OneOf(usize, Vec<CellValue>),
    /// False where an operand is missing or undefined.
    Compare(Operand, Comparison, Operand),
}

fn is_equal(left: f64, right: f64) -> bool {
    (left - right).abs() <= EQUALITY_TOLERANCE * right.abs()
}

impl Comparison {
    pub const ALL: [Self; 5] =
        [Self::Equal, Self::Less, Self::LessOrEqual, Self::Greater, Self::GreaterOrEqual];

    /// Saved filters store these strings, so they must not change.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::Less => "<",
            Self::LessOrEqual => "≤",
            Self::Greater => ">",
            Self::GreaterOrEqual => "≥",
        }
    }

    /// The comparison that is equivalent when the operands are swapped.
    pub(super) fn reverse(self) -> Self {
        match self {
            Self::Equal => Self::Equal,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
        }
    }

    fn is_satisfied(self, left: f64, right: f64) -> bool {
        let is_equal = is_equal(left, right);
        match self {
            Self::Equal => is_equal,
            Self::Less => (left < right) & !is_equal,
            Self::LessOrEqual => (left < right) | is_equal,
            Self::Greater => (left > right) & !is_equal,
            Self::GreaterOrEqual => (left > right) | is_equal,
        }
    }
}

impl Operand {
    /// One value per row, or a single value for all rows.
    fn evaluate<'a>(&self, table: &'a Table) -> Cow<'a, [f64]> {
        match self {
            Self::Column(column) => Cow::Borrowed(&table.columns[*column].values[..]),
            Self::Number(value) => Cow::Owned(vec![*value]),
            Self::Formula(formula) => {
                let values = Vec::from_iter(table.columns.iter().map(|column| &column.values[..]));
                Cow::Owned(formula.evaluate(&values, table.row_count()))
            }
        }
    }

    fn append_columns_mut<'a>(&'a mut self, columns: &mut Vec<&'a mut usize>) {
        match self {
            Self::Column(column) => columns.push(column),
            Self::Number(_) => {}
            Self::Formula(formula) => columns.extend(formula.columns_mut()),
        }
    }
}

/// Whether each cell of `column` has one of `values`.
fn match_cells(column: &Column, values: &[CellValue]) -> Vec<bool> {
    let (mut labels, mut numbers) = (Vec::new(), Vec::new());
    for value in values {
        match value {
            CellValue::Empty => {}
            CellValue::Number(number) => numbers.push(*number),
            CellValue::Label(label) => labels.push(label.as_str()),
        }
    }
    let accepts_empty = values.contains(&CellValue::Empty);
    // Each label is compared once, not once per row.
    let is_accepted: Option<Vec<bool>> = (column.categories.as_ref())
        .map(|categories| categories.iter().map(|label| labels.contains(&label)).collect());
    let match_cell = |&cell: &f64| match &is_accepted {
        _ if cell.is_nan() => accepts_empty,
        Some(is_accepted) => is_accepted.get(cell as usize) == Some(&true),
        None => numbers.iter().any(|&number| is_equal(cell, number)),
    };
    column.values.iter().map(match_cell).collect()
}

impl Condition {
    /// The conjunction of `conditions`, without nested or redundant `All` nodes.
    pub fn from_all(conditions: impl IntoIterator<Item = Self>) -> Self {
        let mut terms = Vec::new();
        for condition in conditions {
            terms.extend_from_slice(condition.terms());
        }
        if terms.len() == 1 { terms.remove(0) } else { Self::All(terms) }
    }

    pub fn negate(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(other.into()),
        }
    }

    /// The conditions of which this is the conjunction.
    pub fn terms(&self) -> &[Self] {
        match self {
            Self::All(terms) => terms,
            other => std::slice::from_ref(other),
        }
    }

    /// Whether each row of `table` satisfies the condition.
    #[deferred]
    pub fn evaluate(&self, table: &Table) -> Vec<bool> {
        let row_count = table.row_count();
        match self {
            Self::All(operands) => {
                let mut results = vec![true; row_count];
                operands.iter().for_each(|operand| operand.restrict_mask(table, &mut results));
                results
            }
            Self::Any(operands) => {
                let mut results = vec![false; row_count];
                for operand in operands {
                    let pairs = results.iter_mut().zip(operand.evaluate(table));
                    pairs.for_each(|(result, value)| *result |= value);
                }
                results
            }
            Self::Not(inner) => inner.evaluate(table).into_iter().map(|value| !value).collect(),
            Self::OneOf(column, values) => match_cells(&table.columns[*column], values),
            Self::Compare(left, comparison, right) => {
                let (left, right) = (left.evaluate(table), right.evaluate(table));
                let compare = |left: f64, right: f64| comparison.is_satisfied(left, right);
                match (&left[..], &right[..]) {
                    (&[left], &[right]) => vec![compare(left, right); row_count],
                    (lefts, &[right]) => lefts.iter().map(|&left| compare(left, right)).collect(),
                    (&[left], rights) => rights.iter().map(|&right| compare(left, right)).collect(),
                    (lefts, rights) => lefts
                        .iter()
                        .zip(rights)
                        .map(|(&left, &right)| compare(left, right))
                        .collect(),
                }
            }
        }
    }

    /// Clears the entry of `mask` for each row of `table` that fails the condition.
    #[deferred]
    pub fn restrict_mask(&self, table: &Table, mask: &mut [bool]) {
        mask.iter_mut().zip(self.evaluate(table)).for_each(|(entry, passes)| *entry &= passes);
    }

    /// Calls `visit` on each `OneOf` and `Compare` node.
    pub fn visit_leaves(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        match self {
            Self::All(operands) | Self::Any(operands) => {
                operands.iter_mut().for_each(|operand| operand.visit_leaves(visit))
            }
            Self::Not(inner) => inner.visit_leaves(visit),
            Self::OneOf(..) | Self::Compare(..) => visit(self),
        }
    }

    /// Appends a mutable reference to every column index, for reindexing.
    pub fn append_columns_mut<'a>(&'a mut self, columns: &mut Vec<&'a mut usize>) {
        match self {
            Self::All(operands) | Self::Any(operands) => {
                operands.iter_mut().for_each(|operand| operand.append_columns_mut(columns))
            }
            Self::Not(inner) => inner.append_columns_mut(columns),
            Self::OneOf(column, _) => columns.push(column),
            Self::Compare(left, _, right) => {
                left.append_columns_mut(columns);
                right.append_columns_mut(columns);
            }
        }
    }

    /// The indices of the referenced columns. They may repeat.
    pub fn list_columns(&self) -> Vec<usize> {
        let (mut copy, mut columns) = (self.clone(), Vec::new());
        copy.append_columns_mut(&mut columns);
        columns.into_iter().map(|column| *column).collect()
    }
}
