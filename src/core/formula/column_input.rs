//! The per-row inputs of a column formula: a column, or a statistic across several columns.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RowStatistic {
    Mean,
    /// The sample standard deviation, with n − 1 degrees of freedom.
    StandardDeviation,
    /// The standard error of the mean, s / √n.
    StandardError,
}

/// All accepted names. The printer uses the first entry for each statistic.
const STATISTIC_NAMES: [(&str, RowStatistic); 6] = [
    ("mean", RowStatistic::Mean),
    ("average", RowStatistic::Mean),
    ("sd", RowStatistic::StandardDeviation),
    ("stdev", RowStatistic::StandardDeviation),
    ("std", RowStatistic::StandardDeviation),
    ("sem", RowStatistic::StandardError),
];

impl RowStatistic {
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let entry = STATISTIC_NAMES.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        entry.map(|&(_, statistic)| statistic)
    }

    pub(super) fn name(self) -> &'static str {
        let entry = STATISTIC_NAMES.iter().find(|&&(_, statistic)| statistic == self);
        entry.map_or("", |(name, _)| name)
    }

    /// Ignores empty cells. NaN if `row` has too few others.
    fn compute(self, columns: &[&[f64]], row: usize) -> f64 {
        let values = columns.iter().map(|values| values[row]).filter(|value| !value.is_nan());
        // Offsets from the first value give equal values a deviation of exactly 0.
        let first = values.clone().next().unwrap_or(f64::NAN);
        let offsets = values.map(|value| value - first);
        let count = offsets.clone().count() as f64;
        let mean_offset = offsets.clone().sum::<f64>() / count;
        let sum_of_squares: f64 = offsets.map(|offset| (offset - mean_offset).powi(2)).sum();
        match self {
            Self::Mean => first + mean_offset,
            _ if count < 2.0 => f64::NAN,
            Self::StandardDeviation => (sum_of_squares / (count - 1.0)).sqrt(),
            Self::StandardError => (sum_of_squares / (count - 1.0) / count).sqrt(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnInput {
    /// `None` for the value of a single column.
    pub statistic: Option<RowStatistic>,
    /// Column indices. Never empty.
    pub columns: Vec<usize>,
}

impl ColumnInput {
    pub(super) fn from_column(column: usize) -> Self {
        Self { statistic: None, columns: vec![column] }
    }

    /// `column_values` has one slice per column of the table.
    pub(super) fn evaluate<'a>(&self, column_values: &[&'a [f64]]) -> Cow<'a, [f64]> {
        let columns: Vec<&[f64]> = self.columns.iter().map(|&index| column_values[index]).collect();
        match self.statistic {
            None => Cow::Borrowed(columns[0]),
            Some(statistic) => {
                (0..columns[0].len()).map(|row| statistic.compute(&columns, row)).collect()
            }
        }
    }
}
