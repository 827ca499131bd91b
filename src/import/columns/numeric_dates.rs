//! Reads the columns of a grid whose numbers encode dates.

use super::centuries::resolve_centuries;
use crate::core::text::cell::{DigitOrder, Value, decode_numeric_date};
use crate::import::grid::{Grid, GridColumn};
use crate::import::layout::TableRows;

const SAMPLE_ROWS: usize = 500;

/// Returns the order that makes dates such as `580329` monotonic, with the shortest duration.
pub(crate) fn detect_digit_order(cells: &GridColumn, rows: &TableRows) -> Option<DigitOrder> {
    let sample = rows.iter().filter(|&row| cells.value(row).is_some());
    let sample = sample.take(SAMPLE_ROWS);
    let with_duration = |order: DigitOrder| {
        let timestamps = sample.clone().map(|row| order.parse(&cells.text(row)));
        let mut timestamps: Vec<f64> = timestamps.collect::<Option<_>>()?;
        resolve_centuries(&mut timestamps, &|_| false);
        let is_monotonic = timestamps.is_sorted() || timestamps.iter().rev().is_sorted();
        let duration = (timestamps.last()? - timestamps.first()?).abs();
        is_monotonic.then_some((order, duration))
    };
    let orders = DigitOrder::ALL.into_iter().filter_map(with_duration);
    Some(orders.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
}

pub(crate) fn parse_numeric_date(
    grid: &Grid,
    cells: &GridColumn,
    row: usize,
    order: Option<DigitOrder>,
) -> Option<Value> {
    let number = cells.value(row)?.amount;
    // Formatting a cell's text is slow, and only numbers of up to six digits need it.
    let text = if number < 1e6 { cells.text(row) } else { Default::default() };
    decode_numeric_date(number, &text, order, grid.epoch)
}
