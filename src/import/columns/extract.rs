//! Converts a column's cells to values, under one interpretation and one unit.

use std::ops::Range;

use super::centuries::{describe_centuries, resolve_centuries};
use super::notation::detect_notation;
use super::numeric_dates::{detect_digit_order, parse_numeric_date};
use super::units::{ColumnUnits, UnitConversion};
use super::{ColumnDraft, TypeCounts};
use crate::core::data::{Column, MAX_MAGNITUDE};
use crate::core::text::calendar::{DAY, SECOND};
use crate::core::text::cell::{
    Ambiguity, DigitOrder, Interpretation, Multiplier, ValueType, has_two_digit_year,
    truncate_for_display,
};
use crate::core::text::shift_decimal_point;
use crate::import::grid::{CellContent, Grid, GridColumn, ROWS_PER_CALL, TextStorage};
use crate::import::layout::TableRows;

const MAX_UNPARSED_SAMPLES: usize = 100;
const CENTURY_SAMPLE_ROWS: usize = 500;

struct ColumnReader<'a> {
    grid: &'a Grid,
    cells: &'a GridColumn,
    value_type: ValueType,
    interpretation: Interpretation,
    units: ColumnUnits,
    /// Whether most value cells have the type `Number`, even if they encode dates or times.
    has_numbers: bool,
    order: Option<DigitOrder>,
}

enum CellResult {
    Valid(f64),
    /// Accepted only if it lies near the range of the column's other values.
    ValidIfInRange(f64),
    Missing,
}

impl ColumnReader<'_> {
    fn read_cell(&self, row: usize) -> CellResult {
        let (metadata, Some(value)) = (self.cells.metadata(row), self.cells.value(row)) else {
            return CellResult::Missing;
        };
        let to_result = |amount: Option<f64>| amount.map_or(CellResult::Missing, CellResult::Valid);
        let is_stored = metadata.text_storage == TextStorage::Binary;
        let epoch = self.grid.epoch.unwrap_or_default();
        match (self.value_type, value.value_type) {
            (ValueType::Number, ValueType::Number) => {
                let Some(amount) = value.interpret(self.interpretation) else {
                    return CellResult::Missing;
                };
                match self.units.conversions[usize::from(metadata.unit)] {
                    UnitConversion::Keep => CellResult::Valid(amount),
                    UnitConversion::Shift(exponent) => {
                        CellResult::Valid(shift_decimal_point(amount, exponent))
                    }
                    UnitConversion::ShiftIfScaled(exponent) => {
                        let is_scaled = Multiplier::is_suffix_of(&self.cells.text(row));
                        CellResult::Valid(shift_decimal_point(
                            amount,
                            if is_scaled { exponent } else { 0 },
                        ))
                    }
                    UnitConversion::Scale(scale) => CellResult::Valid(scale.convert(amount)),
                    UnitConversion::KeepIfInRange => CellResult::ValidIfInRange(amount),
                    UnitConversion::Skip => CellResult::Missing,
                }
            }
            // A workbook stores dates and times as day counts with a different number format.
            (ValueType::Number, actual) if is_stored => {
                let start = if actual == ValueType::Time { 0.0 } else { epoch };
                let days = (value.amount - start) / DAY;
                if self.has_numbers {
                    CellResult::ValidIfInRange(days)
                } else {
                    CellResult::Valid(days)
                }
            }
            (ValueType::Number, _) => CellResult::Missing,
            // Unambiguous times (1:02:33, 4:22.5) keep their value under either interpretation.
            (ValueType::Time, ValueType::Time) => CellResult::Valid(
                value.interpret(self.interpretation).unwrap_or(value.amount) / SECOND,
            ),
            (ValueType::Time, ValueType::Number) if is_stored => {
                let seconds = (value.amount * DAY).round() / SECOND;
                if self.has_numbers {
                    CellResult::Valid(seconds)
                } else {
                    CellResult::ValidIfInRange(seconds)
                }
            }
            (ValueType::Time, _) | (_, ValueType::Time) => CellResult::Missing,
            (_, ValueType::Number) => {
                match parse_numeric_date(self.grid, self.cells, row, self.order) {
                    Some(date) if self.has_numbers => CellResult::Valid(date.amount),
                    Some(date) if is_stored => CellResult::ValidIfInRange(date.amount),
                    _ => CellResult::Missing,
                }
            }
            (ValueType::DayOfYear, ValueType::DayOfYear) => CellResult::Valid(value.amount),
            (ValueType::DayOfYear, _) | (_, ValueType::DayOfYear) => CellResult::Missing,
            (expected, actual) if expected == actual => {
                to_result(value.interpret(self.interpretation))
            }
            _ => to_result(value.interpret(Interpretation::First)),
        }
    }

    /// Whether the date in `row` is written without its century.
    fn lacks_century(&self, row: usize) -> bool {
        let metadata = self.cells.metadata(row);
        match metadata.content {
            CellContent::Value(ValueType::Number, _) => self.order.is_some(),
            CellContent::Value(ValueType::Date, _) => {
                metadata.text_storage != TextStorage::Binary
                    && has_two_digit_year(&self.cells.text(row))
            }
            CellContent::Value(..)
            | CellContent::Empty
            | CellContent::Missing
            | CellContent::Text => false,
        }
    }

    /// Fast path: appends the leading decimal literals of `rows` to `values`. Returns their count.
    #[inline(never)]
    fn copy_literals(&self, rows: Range<usize>, values: &mut Vec<f64>) -> usize {
        if self.value_type != ValueType::Number || self.units.conversions[0] != UnitConversion::Keep
        {
            return 0;
        }
        let end = rows.end.min(rows.start + ROWS_PER_CALL).min(self.cells.metadata.len());
        let (start, mut count) = (rows.start.min(end), 0);
        for metadata in &self.cells.metadata[start..end] {
            let is_verbatim = match metadata.content {
                CellContent::Value(ValueType::Number, Ambiguity::Unambiguous) => true,
                CellContent::Value(ValueType::Number, Ambiguity::SecondOnly) => {
                    self.interpretation == Interpretation::Second
                }
                CellContent::Value(ValueType::Number, _) => {
                    self.interpretation == Interpretation::First
                }
                _ => false,
            };
            let is_in_bounds = self.cells.amounts[start + count].abs() <= MAX_MAGNITUDE;
            if !is_verbatim || metadata.unit != 0 || !is_in_bounds {
                break;
            }
            count += 1;
        }
        values.extend_from_slice(&self.cells.amounts[start..start + count]);
        count
    }
}

pub fn extract_column(
    grid: &Grid,
    rows: &TableRows,
    (source, counts): (usize, &TypeCounts),
    (value_type, interpretation): (ValueType, Interpretation),
    (name, heading_unit): (String, String),
) -> ColumnDraft {
    let cells = &grid.columns[source];
    let has_numbers = 2 * counts.count(ValueType::Number) > counts.count_filled() - counts.texts;
    let order = (value_type == ValueType::Date).then(|| detect_digit_order(cells, rows)).flatten();
    let is_yearless = || match has_numbers {
        true => rows
            .iter()
            .find_map(|row| parse_numeric_date(grid, cells, row, order))
            .is_some_and(|date| date.value_type == ValueType::DayOfYear),
        false => 2 * counts.count(ValueType::DayOfYear) > counts.count_dates(),
    };
    let reader = ColumnReader {
        grid,
        cells,
        value_type: match value_type {
            ValueType::Date if is_yearless() => ValueType::DayOfYear,
            other => other,
        },
        interpretation,
        units: ColumnUnits::new(cells, rows, counts, (&name, &heading_unit)),
        has_numbers,
        order,
    };
    let mut values = Vec::with_capacity(rows.count());
    let (mut tentative, mut has_missing) = (Vec::new(), false);
    for (_, mut run) in rows.runs() {
        loop {
            run.start += reader.copy_literals(run.clone(), &mut values);
            let Some(row) = run.next() else { break };
            let value = match reader.read_cell(row) {
                CellResult::Valid(value) if value.abs() <= MAX_MAGNITUDE => Some(value),
                CellResult::ValidIfInRange(value) => {
                    tentative.push((values.len(), value));
                    None
                }
                CellResult::Valid(_) | CellResult::Missing => None,
            };
            has_missing |= value.is_none();
            values.push(value.unwrap_or(f64::NAN));
        }
    }
    accept_in_range_values(&mut values, &tentative);
    rows.misaligned_rows.iter().for_each(|&row| values[row] = f64::NAN);
    let describe_suffix = |(suffix, meaning): &(String, String)| {
        format!("In “{name}”, “{suffix}” was read as {meaning}.")
    };
    let mut assumptions: Vec<String> =
        reader.units.assumptions.iter().map(describe_suffix).collect();
    let mut sample = rows.iter().step_by(rows.count().div_ceil(CENTURY_SAMPLE_ROWS).max(1));
    if reader.value_type == ValueType::Date && sample.any(|row| reader.lacks_century(row)) {
        resolve_centuries(&mut values, &|row| !reader.lacks_century(rows.to_grid_row(row)));
        assumptions.extend(describe_centuries(&name, &values));
    }
    let unparsed = match has_missing || !rows.misaligned_rows.is_empty() {
        true => collect_unparsed_texts(grid, cells, rows, &values),
        false => Vec::new(),
    };
    let unit = match &reader.units.unit {
        cell_unit if value_type != ValueType::Number || heading_unit.contains(cell_unit) => {
            &heading_unit
        }
        cell_unit => cell_unit,
    };
    let numeric_dates =
        (value_type == ValueType::Date && has_numbers).then(|| order.unwrap_or_default());
    let notation = detect_notation(
        cells,
        (counts, &reader.units.conversions),
        (value_type, interpretation),
        numeric_dates,
        unit,
    );
    ColumnDraft {
        source,
        is_derived: false,
        parts: vec![source],
        assumptions,
        value_type: reader.value_type,
        column: Column {
            notation,
            unparsed_cells: unparsed.into(),
            ..Column::new(&name, unit, values)
        },
    }
}

fn accept_in_range_values(values: &mut [f64], tentative: &[(usize, f64)]) {
    if tentative.is_empty() {
        return;
    }
    let low = values.iter().copied().fold(f64::INFINITY, f64::min);
    let high = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let margin = high - low;
    for &(row, value) in tentative {
        if (low - margin..=high + margin).contains(&value) && value.abs() <= MAX_MAGNITUDE {
            values[row] = value;
        }
    }
}

fn collect_unparsed_texts(
    grid: &Grid,
    cells: &GridColumn,
    rows: &TableRows,
    values: &[f64],
) -> Vec<(u32, String)> {
    let missing_rows = rows.iter().enumerate().filter(|&(row, _)| values[row].is_nan());
    let text = |(row, grid_row)| {
        let text = match rows.misaligned_rows.binary_search(&row) {
            Ok(_) => grid.format_row(grid_row),
            Err(_) => truncate_for_display(&cells.text(grid_row)),
        };
        (!text.is_empty()).then_some((row as u32, text))
    };
    missing_rows.filter_map(text).take(MAX_UNPARSED_SAMPLES).collect()
}
