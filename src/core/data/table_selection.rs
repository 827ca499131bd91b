//! A subset of a table's columns and rows, which remembers each entry's row.

use super::table::Table;
use crate::core::numeric::{Shared, Values, sum_terms};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableSelection {
    pub columns: Vec<Values>,
    /// The table row of each entry, ascending. `None` if all rows are selected.
    rows: Option<Shared<Vec<u32>>>,
}

impl TableSelection {
    /// `rows` has the table row of each entry of `columns`, in non-decreasing order.
    pub fn from_rows(columns: Vec<Values>, rows: Vec<u32>) -> Self {
        Self { columns, rows: Some(rows.into()) }
    }

    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, |values| values.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn to_table_row(&self, index: usize) -> usize {
        self.rows.as_ref().map_or(index, |rows| rows[index] as usize)
    }

    pub fn find_row_index(&self, row: usize) -> Option<usize> {
        match &self.rows {
            Some(rows) => rows.binary_search(&(row as u32)).ok(),
            None => (row < self.len()).then_some(row),
        }
    }

    /// The entries whose index `predicate` accepts.
    pub fn filter(&self, predicate: impl Fn(usize) -> bool) -> Self {
        let indices: Vec<u32> =
            (0..self.len() as u32).filter(|&index| predicate(index as usize)).collect();
        self.select(&indices)
    }

    /// The entries whose table row is true in `row_mask`.
    pub fn select_masked(&self, row_mask: &[bool]) -> Self {
        // Branchless, since a filter's results are unpredictable.
        let (mut indices, mut count) = (vec![0; self.len()], 0);
        for index in 0..self.len() {
            indices[count] = index as u32;
            count += usize::from(row_mask[self.to_table_row(index)]);
        }
        self.select(&indices[..count])
    }

    /// The entries at `indices`, which must be ascending.
    pub fn select(&self, indices: &[u32]) -> Self {
        let select = |values: &Values| {
            Values::new(indices.iter().map(|&index| values[index as usize]).collect())
        };
        let rows = indices.iter().map(|&index| self.to_table_row(index as usize) as u32);
        Self {
            columns: self.columns.iter().map(select).collect(),
            rows: Some(Shared::new(rows.collect())),
        }
    }
}

fn has_missing_value(values: &Values) -> bool {
    sum_terms(values, values, |x, _| [x])[0].is_nan()
}

impl Table {
    /// The rows that lack a number in any of `columns`, ascending.
    pub fn list_incomplete_rows(&self, columns: &[usize]) -> Vec<usize> {
        let values = columns.iter().map(|&column| &self.columns[column].values);
        let incomplete_columns = Vec::from_iter(values.filter(|values| has_missing_value(values)));
        let row_count = incomplete_columns.first().map_or(0, |values| values.len());
        let is_incomplete =
            |&row: &usize| incomplete_columns.iter().any(|values| values[row].is_nan());
        (0..row_count).filter(is_incomplete).collect()
    }

    /// Selects the non-excluded rows that have a number in each of `columns`.
    pub fn select_complete_rows(&self, columns: &[usize]) -> TableSelection {
        let values = columns.iter().map(|&index| &self.columns[index].values);
        let selection = TableSelection { columns: values.cloned().collect(), rows: None };
        if self.excluded_rows.is_empty() && !selection.columns.iter().any(has_missing_value) {
            return selection;
        }
        selection.filter(|row| {
            selection.columns.iter().all(|values| !values[row].is_nan()) && !self.is_excluded(row)
        })
    }
}
