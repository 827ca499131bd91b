//! Detects a date column that stacks years, quarters and months of one series.

use super::ColumnDraft;
use crate::core::text::calendar::DAY;
use crate::core::text::cell::{ValueType, is_quarter, is_year};
use crate::import::grid::{CellContent, Grid, GridColumn, TextStorage};
use crate::import::layout::TableRows;

const MIN_SERIES_ROWS: usize = 3;
/// The length of `2024 - Q1`.
const MAX_QUARTER_BYTES: usize = 9;

#[derive(Clone, Copy, PartialEq)]
enum Frequency {
    /// Monthly or more frequent.
    Month,
    Quarter,
    Year,
}

fn classify_cell(cells: &GridColumn, row: usize) -> Option<Frequency> {
    let metadata = cells.metadata(row);
    let CellContent::Value(value_type, _) = metadata.content else {
        return None;
    };
    if value_type == ValueType::Number {
        return is_year(cells.amounts[row]).then_some(Frequency::Year);
    }
    let is_quarterly = metadata.text_storage == TextStorage::Verbatim && {
        let text = cells.text(row);
        text.len() <= MAX_QUARTER_BYTES && is_quarter(&text)
    };
    Some(if is_quarterly { Frequency::Quarter } else { Frequency::Month })
}

/// Returns the sorted table rows whose frequency differs from that of the finest regular series
/// in the first date column of `drafts`.
pub fn find_other_frequency_rows(
    grid: &Grid,
    rows: &TableRows,
    drafts: &[ColumnDraft],
) -> Vec<usize> {
    let Some(draft) = drafts.iter().find(|draft| draft.value_type == ValueType::Date) else {
        return Vec::new();
    };
    let cells = &grid.columns[draft.source];
    let frequencies: Vec<_> = rows.iter().map(|row| classify_cell(cells, row)).collect();
    let mut present = frequencies.iter().flatten();
    if present.next().is_none_or(|first| present.all(|other| other == first)) {
        return Vec::new();
    }
    // Dates of mixed precision, as in a list of events, are not a series.
    let is_regular = |&(frequency, max_days): &(Frequency, f64)| {
        let cells = frequencies.iter().zip(draft.column.values.iter());
        let timestamps: Vec<f64> = cells
            .filter(|(other, _)| **other == Some(frequency))
            .map(|(_, &value)| value)
            .collect();
        let adjacent =
            timestamps.windows(2).filter(|pair| (pair[1] - pair[0]).abs() <= max_days * DAY);
        timestamps.len() >= MIN_SERIES_ROWS && 2 * adjacent.count() >= timestamps.len()
    };
    let finest =
        [(Frequency::Month, 31.0), (Frequency::Quarter, 92.0)].into_iter().find(is_regular);
    let is_other = |&row: &usize| {
        finest.zip(frequencies[row]).is_some_and(|((finest, _), frequency)| frequency != finest)
    };
    (0..rows.count()).filter(is_other).collect()
}
