//! Infers the century of two-digit years from the order of their column.

use std::collections::BTreeMap;

use crate::core::text::calendar::{DAY, replace_year, split_timestamp, years_from_timestamp};

const CENTURY: f64 = 100.0;
/// In years. Dates that differ by more between adjacent rows are not a series.
const MAX_STEP: f64 = 40.0;
/// In years. A smaller step, such as a weekend, never starts a new series.
const MIN_RESTART_STEP: f64 = 0.1;
const MIN_STEP_COUNT: usize = 3;

/// Moves each of `timestamps` to the century nearest its predecessor, if that puts them in order.
/// The latest date keeps its century, unless `has_century` holds for some index.
pub(super) fn resolve_centuries(timestamps: &mut [f64], has_century: &dyn Fn(usize) -> bool) {
    let (start, end) = compute_extent(timestamps);
    if end - start < CENTURY / 2.0 * 365.0 * DAY {
        return;
    }
    let to_year = |(index, &timestamp)| Some((index, years_from_timestamp(timestamp)?));
    let (indices, years): (Vec<usize>, Vec<f64>) =
        timestamps.iter().enumerate().filter_map(to_year).unzip();
    let Some(shifts) = unwrap_years(&years) else { return };
    let mut anchors = (0..years.len()).filter(|&position| has_century(indices[position]));
    let latest =
        (0..years.len()).max_by(|&a, &b| (years[a] + shifts[a]).total_cmp(&(years[b] + shifts[b])));
    let anchor_shift = shifts[anchors.next().or(latest).unwrap_or_default()];
    if anchors.any(|position| shifts[position] != anchor_shift) {
        return;
    }
    for ((index, year), shift) in indices.into_iter().zip(years).zip(shifts) {
        let moved = replace_year(timestamps[index], (year.floor() + shift - anchor_shift) as i16);
        timestamps[index] = moved.unwrap_or(f64::NAN);
    }
}

fn compute_extent(timestamps: &[f64]) -> (f64, f64) {
    let widen =
        |(start, end): (f64, f64), &timestamp: &f64| (start.min(timestamp), end.max(timestamp));
    timestamps.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen)
}

/// Returns the multiple of 100 to add to each of the decimal `years`, or `None` if they are
/// unordered. A jump to a date that has occurred restarts the series, as in panel data.
fn unwrap_years(years: &[f64]) -> Option<Vec<f64>> {
    let wrap = |step: f64| step - CENTURY * (step / CENTURY).round();
    let steps: Vec<f64> = years.windows(2).map(|pair| wrap(pair[1] - pair[0])).collect();
    let mut sizes: Vec<f64> =
        steps.iter().map(|step| step.abs()).filter(|&size| size > 0.0).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    let restart_step = MIN_RESTART_STEP.max(1.5 * sizes.get(sizes.len() / 2)?);
    let (mut shifts, mut known_shifts) = (vec![0.0], BTreeMap::from([(years[0].to_bits(), 0.0)]));
    let mut direction_counts = [0_usize; 2];
    for (index, &step) in steps.iter().enumerate() {
        let year = years[index + 1];
        let shift = match known_shifts.get(&year.to_bits()) {
            Some(&shift) if step.abs() > restart_step => shift,
            _ if step.abs() > MAX_STEP => return None,
            _ => {
                direction_counts[usize::from(step > 0.0)] += usize::from(step != 0.0);
                shifts[index] - CENTURY * ((year - years[index]) / CENTURY).round()
            }
        };
        known_shifts.insert(year.to_bits(), shift);
        shifts.push(shift);
    }
    let [falling, rising] = direction_counts;
    let step_count = falling + rising;
    (step_count >= MIN_STEP_COUNT && 10 * falling.min(rising) < step_count).then_some(shifts)
}

/// Returns the note that states the years of `timestamps` in the column `name`.
pub(super) fn describe_centuries(name: &str, timestamps: &[f64]) -> Option<String> {
    let (start, end) = compute_extent(timestamps);
    let (first, last) = (split_timestamp(start)?.0.year(), split_timestamp(end)?.0.year());
    let years = if first == last { first.to_string() } else { format!("{first} to {last}") };
    Some(format!("The years in “{name}” have two digits, and were read as {years}."))
}
