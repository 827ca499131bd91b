//! Sentinel values, such as −999, that encode a missing value.

use crate::core::data::Column;
use crate::core::text::cell::{is_missing_code, unit};
use crate::core::text::format_for_input;
use crate::import::grid::ROWS_PER_CALL;

const MIN_OTHER_VALUES: usize = 3;
const MAX_UNPARSED_SAMPLES: usize = 100;

/// Replaces with NaN each sentinel far outside the range of the other values. Skips rows for
/// which `is_excluded` holds. Returns each sentinel with its cell count.
pub fn clear_sentinels(
    column: &mut Column,
    is_excluded: &dyn Fn(usize) -> bool,
) -> Vec<(f64, usize)> {
    let sentinels = find_sentinels(column, is_excluded);
    let mut counts = vec![0; sentinels.len()];
    if !sentinels.is_empty() {
        let unparsed = column.unparsed_cells.make_mut();
        for (row, value) in column.values.make_mut().iter_mut().enumerate() {
            if let Some(index) =
                sentinels.iter().position(|code| code == value).filter(|_| !is_excluded(row))
            {
                counts[index] += 1;
                if counts[index] <= MAX_UNPARSED_SAMPLES {
                    unparsed.push((row as u32, format_for_input(*value)));
                }
                *value = f64::NAN;
            }
        }
        unparsed.sort_by_key(|&(row, _)| row);
    }
    sentinels.into_iter().zip(counts).collect()
}

fn find_sentinels(column: &Column, is_excluded: &dyn Fn(usize) -> bool) -> Vec<f64> {
    let (mut sentinels, mut other_count) = (Vec::new(), 0);
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    let rows = column.values.iter().enumerate();
    for (_, &value) in rows.filter(|&(row, value)| !value.is_nan() && !is_excluded(row)) {
        if !is_missing_code(value) {
            (low, high, other_count) = (low.min(value), high.max(value), other_count + 1);
        } else if !sentinels.contains(&value) {
            sentinels.push(value);
        }
    }
    let (range, magnitude) = (high - low, low.abs().max(high.abs()));
    // 999 can also be a price, or a term of the sequence 9, 99, 999.
    let ends_in_nine = |value: &f64| format_for_input(*value).ends_with('9');
    let sample = column.values.iter().filter(|value| !is_missing_code(**value)).take(20);
    let are_prices = unit::is_currency(&column.unit)
        || 2 * sample.clone().filter(|value| ends_in_nine(value)).count() > sample.count();
    let positive_count = sentinels.iter().filter(|&&code| code > high).count();
    let is_outlier = |&code: &f64| match code < 0.0 {
        true => low - code > range || (low >= 0.0 && code <= -999.0),
        false => {
            code >= 999.0
                && code > 3.0 * magnitude
                && code - high > 3.0 * range
                && positive_count == 1
        }
    };
    sentinels.retain(|code| {
        other_count >= MIN_OTHER_VALUES && is_outlier(code) && (*code < 0.0 || !are_prices)
    });
    sentinels
}

/// Prefilter for `clear_sentinels`: without total rows, a sentinel is a minimum or maximum.
pub fn may_have_sentinels(column: &Column, has_totals: bool) -> bool {
    has_totals || column.values.chunks(ROWS_PER_CALL).any(has_sentinel_extremum)
}

#[inline(never)]
fn has_sentinel_extremum(values: &[f64]) -> bool {
    let (mut low, mut high) = (0.0, 0.0);
    for &value in values {
        low = if value < low { value } else { low };
        high = if value > high { value } else { high };
    }
    is_missing_code(low) || is_missing_code(high)
}
