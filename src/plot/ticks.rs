//! Tick values and labels. Plotters' ticks do not handle short log axes or small steps.

use mse_deferred::deferred;

use super::scale::Scale;
use crate::core::numeric::{Interval, NiceStep, compose_decimal, get_decimal_exponent};
use crate::core::text::calendar::{
    MONTHS, SECONDS_PER_DAY, format_time_of_day, split_decimal_year, timestamp_from_years,
    to_decimal_year, years_from_timestamp,
};
use crate::core::text::{
    ColumnType, Timeline, format_count, format_exact, format_power_of_ten, format_uniformly,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

/// Returns up to approximately `max_count` ticks, in ascending order.
pub fn compute_ticks(scale: Scale, column_type: ColumnType, max_count: usize) -> Vec<Tick> {
    let (interval, max_count) =
        (scale.interval_from_fractions(-1e-9, 1.0 + 1e-9), max_count.max(2) as f64);
    let specialised = match column_type {
        _ if scale.is_log && interval.high > 12.0 * interval.low => {
            Some(compute_log_ticks(interval, max_count))
        }
        ColumnType::YearsSince(start) => {
            Some(compute_year_ticks(interval, f64::from(start), max_count))
        }
        ColumnType::Date if interval.width() > max_count / 2.0 => {
            Some(compute_year_ticks(interval, 0.0, max_count))
        }
        ColumnType::Date => compute_date_ticks(interval, max_count),
        ColumnType::TimeOfDay => compute_clock_ticks(interval, max_count),
        ColumnType::Elapsed(timeline) if timeline.is_displayed_as_date() => {
            compute_elapsed_ticks(timeline, interval, max_count)
        }
        ColumnType::Number | ColumnType::Elapsed(_) => None,
    };
    specialised.filter(|ticks| ticks.len() > 1).unwrap_or_else(|| {
        let values = compute_round_values(interval, max_count);
        zip_ticks(&values, format_linear_labels(&values))
    })
}

fn zip_ticks(values: &[f64], labels: Vec<String>) -> Vec<Tick> {
    values.iter().zip(labels).map(|(&value, label)| Tick { value, label }).collect()
}

/// Yields the integers k for which k × `step` is in `interval`.
fn iter_multiples(interval: Interval, step: f64) -> impl Iterator<Item = f64> {
    let (first, last) = ((interval.low / step).ceil(), (interval.high / step).floor());
    (0..64).map(move |index| first + f64::from(index)).take_while(move |&count| count <= last)
}

fn compute_round_values(interval: Interval, max_count: f64) -> Vec<f64> {
    let step = NiceStep::from_min_size(interval.width() / max_count / (1.0 + 1e-8));
    let mut values: Vec<f64> =
        iter_multiples(interval, step.size()).map(|k| step.multiply(k)).collect();
    values.dedup();
    // At least two ticks are needed to show the scale.
    if values.len() < 2 && max_count < 6.0 {
        return compute_round_values(interval, max_count + 1.0);
    }
    values
}

/// The suffixes for 10³, 10⁶, 10⁹ and 10¹².
const SUFFIXES: [&str; 4] = ["K", "M", "B", "T"];
/// The magnitudes that may take a suffix. Below them, a value such as 2020 is likely to be a year.
const SUFFIX_MAGNITUDES: std::ops::Range<f64> = 2e4..1e15;
const MAX_SUFFIXED_CHARS: usize = 5;

fn get_suffix(exponent: i32) -> &'static str {
    SUFFIXES[exponent as usize / 3 - 1]
}

/// Labels `values` in one style: all with the same suffix, all positional, or all with the same
/// power of ten.
fn format_linear_labels(values: &[f64]) -> Vec<String> {
    let max_magnitude = values.iter().fold(0.0, |max: f64, value| max.max(value.abs()));
    let exponent = get_decimal_exponent(max_magnitude);
    let format_scaled = |scale_exponent: i32, suffix: &str| {
        let mut labels = format_uniformly(values, scale_exponent);
        labels.iter_mut().filter(|label| *label != "0").for_each(|label| *label += suffix);
        let max_chars = labels.iter().fold(0, |max, label| max.max(label.chars().count()));
        (labels, max_chars)
    };
    if SUFFIX_MAGNITUDES.contains(&max_magnitude)
        && let (labels, ..=MAX_SUFFIXED_CHARS) =
            format_scaled(exponent / 3 * 3, get_suffix(exponent))
    {
        return labels;
    }
    let (positional, positional_chars) = format_scaled(0, "");
    let (scientific, scientific_chars) =
        format_scaled(exponent, &format!(" × {}", format_power_of_ten(exponent)));
    match (-4..10).contains(&exponent) || positional_chars <= scientific_chars {
        true => positional,
        false => scientific,
    }
}

/// Labels ascending `values` in one style: all with a suffix, all positional, or all as powers of ten.
fn format_log_labels(values: &[f64]) -> Vec<String> {
    let (Some(&min), Some(&max)) = (values.first(), values.last()) else {
        return Vec::new();
    };
    let format = |&value: &f64| {
        let exponent = get_decimal_exponent(value);
        let format_scaled = |scale_exponent| format_uniformly(&[value], scale_exponent).remove(0);
        if min >= 1e3 && SUFFIX_MAGNITUDES.contains(&max) {
            format_scaled(exponent / 3 * 3) + get_suffix(exponent)
        } else if min >= 1e-4 && max < 1e6 {
            if value >= 1e3 && max >= 1e4 { format_count(value as usize) } else { format_scaled(0) }
        } else {
            match format_scaled(exponent).as_str() {
                "1" => format_power_of_ten(exponent),
                factor => format!("{factor} × {}", format_power_of_ten(exponent)),
            }
        }
    };
    values.iter().map(format).collect()
}

#[deferred]
fn compute_log_ticks(interval: Interval, max_count: f64) -> Vec<Tick> {
    let exponents = Interval::new(interval.low.log10(), interval.high.log10());
    let stride = (exponents.width() / max_count).ceil().max(1.0) as i32;
    let factors: &[f64] = match exponents.width() {
        decades if decades < 2.0 || 3.0 * decades <= max_count => &[1.0, 2.0, 5.0],
        _ => &[1.0],
    };
    let values = (get_decimal_exponent(interval.low)..=get_decimal_exponent(interval.high))
        .filter(|exponent| exponent % stride == 0)
        .flat_map(|exponent| factors.iter().map(move |&factor| compose_decimal(factor, exponent)))
        .filter(|&value| interval.contains(value));
    let values: Vec<f64> = values.collect();
    zip_ticks(&values, format_log_labels(&values))
}

#[deferred]
fn compute_year_ticks(interval: Interval, start: f64, max_count: f64) -> Vec<Tick> {
    let calendar = Interval::new(interval.low + start, interval.high + start);
    let tick = |year: f64| Tick { value: year - start, label: format_exact(year) };
    compute_round_values(calendar, max_count).into_iter().map(tick).collect()
}

/// Returns calendar ticks for an axis of elapsed time since the start of `timeline`.
#[deferred]
fn compute_elapsed_ticks(
    timeline: Timeline,
    interval: Interval,
    max_count: f64,
) -> Option<Vec<Tick>> {
    let in_years = |count| years_from_timestamp(timeline.timestamp_from_elapsed(count)?);
    let interval = Interval::new(in_years(interval.low)?, in_years(interval.high)?);
    let mut ticks = match interval.width() > max_count / 2.0 {
        true => compute_year_ticks(interval, 0.0, max_count),
        false => compute_date_ticks(interval, max_count)?,
    };
    for tick in &mut ticks {
        tick.value = timeline.elapsed_from_timestamp(timestamp_from_years(tick.value)?)?;
    }
    Some(ticks)
}

const CLOCK_STEPS: [u16; 15] =
    [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];

fn select_clock_step(seconds: f64) -> Option<f64> {
    let mut steps = CLOCK_STEPS.into_iter().map(f64::from);
    steps.find(|&step| step >= seconds)
}

#[deferred]
fn compute_clock_ticks(hours: Interval, max_count: f64) -> Option<Vec<Tick>> {
    let seconds = Interval::new(hours.low.max(0.0) * 3600.0, hours.high * 3600.0);
    let step = select_clock_step(hours.width() * 3600.0 / max_count)?;
    let tick = |count: f64| Tick {
        value: count * step / 3600.0,
        label: format_time_of_day((count * step) as u32),
    };
    Some(iter_multiples(seconds, step).map(tick).collect())
}

/// Ticks for less than a few years: months, days, or times of day.
#[deferred]
fn compute_date_ticks(interval: Interval, max_count: f64) -> Option<Vec<Tick>> {
    let (mut date, first_second) = split_decimal_year(interval.low)?;
    let days_apart = interval.width() * 365.0 / max_count;
    let step = select_clock_step(days_apart * SECONDS_PER_DAY).unwrap_or(SECONDS_PER_DAY);
    let mut seconds = (f64::from(first_second) / step).floor() * step;
    let mut ticks = Vec::new();
    while to_decimal_year(date, seconds) <= interval.high {
        if seconds >= SECONDS_PER_DAY {
            (date, seconds) = (date.tomorrow().ok()?, 0.0);
        }
        let (month, day) = (date.month() as usize - 1, date.day());
        let label = if seconds > 0.0 {
            Some(format_time_of_day(seconds as u32))
        } else if days_apart > 15.0 {
            let stride = [1, 2, 3].into_iter().find(|&n| n as f64 * 30.0 >= days_apart);
            let is_tick = day == 1 && month.is_multiple_of(stride.unwrap_or(6));
            is_tick.then(|| format!("{} {}", &MONTHS[month][..3], date.year()))
        } else {
            let stride = [1, 2, 7].into_iter().find(|&n| f64::from(n) >= days_apart);
            let stride = stride.unwrap_or(14);
            let is_tick = (day - 1) % stride == 0 && day + stride - 1 <= date.days_in_month();
            is_tick.then(|| format!("{day} {}", &MONTHS[month][..3]))
        };
        let value = to_decimal_year(date, seconds);
        ticks.extend(label.filter(|_| interval.contains(value)).map(|label| Tick { value, label }));
        seconds += step;
    }
    Some(ticks)
}
