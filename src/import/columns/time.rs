//! Converts date and time columns to time of day, elapsed time or decimal years, and picks a unit.

use super::ColumnDraft;
use crate::core::data::Column;
use crate::core::data::heading::split_brackets;
use crate::core::text::calendar::{
    DAY, HOUR, SECOND, SECONDS_PER_DAY, replace_year, split_timestamp, years_from_timestamp,
};
use crate::core::text::cell::{Ambiguity, NOMINAL_YEAR, Value, ValueType};
use crate::core::text::{ColumnType, TimeOrigin, TimeUnit, Timeline};
use crate::import::overrides::{ColumnKind, ImportOverrides};

const SECONDS_PER_HOUR: f64 = HOUR / SECOND;
/// In seconds. A smaller time is more likely a duration than a time of day.
const MIN_TIME_OF_DAY: f64 = 5.0 * SECONDS_PER_HOUR;
const MAX_LOG_DURATION: f64 = 2.0 * 365.0 * DAY;

/// The inputs of `apply_time_scales`.
pub struct TimeScaler<'a> {
    pub overrides: &'a ImportOverrides,
    pub kinds: &'a [ColumnKind],
    /// Whether a row is excluded, and so ignored when choosing the scale.
    pub is_excluded: &'a dyn Fn(usize) -> bool,
}

/// Whether times such as `4:22` are h:mm (`true`) or m:ss (`false`). `None` means probably h:mm.
pub(crate) fn detect_hours_format(times: &[Value], is_next_to_dates: bool) -> Option<bool> {
    let ambiguous = times.iter().filter(|time| time.ambiguity == Ambiguity::Ambiguous);
    let seconds: Vec<f64> = ambiguous.map(|time| time.amount / SECOND).collect();
    let (low, high) = compute_extent(seconds.iter().copied())?;
    // In a column such as 58:10, 1:02:33, the hour field is omitted while it is zero.
    let mut with_seconds = times.iter().filter(|time| time.ambiguity == Ambiguity::Unambiguous);
    if with_seconds.any(|time| time.amount / SECOND < low / 2.0) {
        return Some(false);
    }
    let is_log = unwrap_midnight(&seconds).is_some();
    let is_on_the_hour = seconds.iter().all(|second| second % SECONDS_PER_HOUR == 0.0);
    match () {
        () if high > SECONDS_PER_DAY => {
            let starts_in_daytime = (MIN_TIME_OF_DAY..SECONDS_PER_DAY).contains(&seconds[0]);
            (!(is_log && starts_in_daytime && is_on_the_hour)).then_some(false)
        }
        () if is_next_to_dates || (is_log && (!seconds.is_sorted() || low >= MIN_TIME_OF_DAY)) => {
            Some(true)
        }
        () if find_midnight_split(&seconds).is_some() || high >= 23.0 * SECONDS_PER_HOUR => None,
        () => (low < MIN_TIME_OF_DAY).then_some(false),
    }
}

fn compute_extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let points = values.filter(|value| !value.is_nan()).map(|value| (value, value));
    points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Phase unwrapping: adds `period` at each wrap-around. Returns `None` unless at least 98% of
/// the steps are forwards by at most half a period.
fn unwrap_periodic(values: impl Iterator<Item = f64>, period: f64) -> Option<Vec<f64>> {
    let (mut unwrapped, mut previous) = (Vec::new(), None);
    let (mut offset, mut backward_steps) = (0.0, 0);
    for value in values {
        if let Some(previous) = previous.filter(|_| !value.is_nan()) {
            let step: f64 = value - previous;
            offset += if step <= -period / 2.0 { period } else { 0.0 };
            backward_steps += usize::from(step.rem_euclid(period) > period / 2.0);
        }
        previous = Some(value).filter(|value| !value.is_nan()).or(previous);
        unwrapped.push(value + offset);
    }
    // Any two or three values can be unwrapped, so also require an extent of half a period at most.
    let is_plausible = unwrapped.len() > 3
        || compute_extent(unwrapped.iter().copied())
            .is_none_or(|(low, high)| offset == 0.0 || high - low <= period / 2.0);
    (50 * backward_steps <= unwrapped.len() && is_plausible).then_some(unwrapped)
}

/// Unwraps a log's times of day across midnight. The log may be in reverse chronological order.
fn unwrap_midnight(seconds: &[f64]) -> Option<Vec<f64>> {
    unwrap_periodic(seconds.iter().copied(), SECONDS_PER_DAY).or_else(|| {
        let mut reversed = unwrap_periodic(seconds.iter().rev().copied(), SECONDS_PER_DAY)?;
        reversed.reverse();
        Some(reversed)
    })
}

/// For times clustered on both sides of midnight, returns the split point (noon) in seconds.
fn find_midnight_split(seconds: &[f64]) -> Option<f64> {
    const NOON: f64 = SECONDS_PER_DAY / 2.0;
    let early = compute_extent(seconds.iter().copied().filter(|&second| second < NOON))?;
    let late = compute_extent(seconds.iter().copied().filter(|&second| second >= NOON))?;
    (late.1 < SECONDS_PER_DAY && late.0 - early.1 > NOON).then_some(NOON)
}

/// Sets the type and final values of each date or time column. Returns a message for each
/// assumption made.
pub fn apply_time_scales(drafts: &mut [ColumnDraft], scaler: &TimeScaler) -> Vec<String> {
    let mut assumptions = Vec::new();
    for draft in drafts.iter_mut().filter(|draft| draft.value_type == ValueType::DayOfYear) {
        assign_years(draft.column.values.make_mut());
        assumptions.push(format!(
            "The dates in “{}” have no year, so February is taken to have 28 days unless the 29th is there.",
            draft.column.name
        ));
    }
    let joined: Vec<usize> =
        (0..drafts.len()).filter_map(|index| merge_time_of_day(drafts, index, scaler)).collect();
    let extents: Vec<_> = drafts.iter().map(|draft| scaler.compute_draft_extent(draft)).collect();
    let time_column_count =
        drafts.iter().filter(|draft| draft.value_type == ValueType::Time).count();
    for index in 0..drafts.len() {
        let Some(extent) = extents[index] else {
            continue;
        };
        // Columns that can be compared, such as actual and predicted dates, share one scale.
        let is_same_type = |&other: &usize| drafts[other].value_type == drafts[index].value_type;
        let others = (0..drafts.len()).filter(is_same_type).filter_map(|other| extents[other]);
        let overlapping = others.filter(|other| other.0 <= extent.1 && extent.0 <= other.1);
        let shared = overlapping.fold(extent, |a, b| (a.0.min(b.0), a.1.max(b.1)));
        let draft = &mut drafts[index];
        match draft.value_type {
            ValueType::Time => {
                let is_joined = joined.contains(&index);
                let may_be_log = time_column_count == 1 && !is_joined;
                scaler.scale_times(draft, shared, (may_be_log, is_joined), index == 0);
            }
            ValueType::Number => {}
            ValueType::Date | ValueType::YearAndTwoDigits | ValueType::DayOfYear => {
                scaler.scale_dates(draft, shared);
            }
        }
    }
    assumptions
}

/// Assigns nominal years to dates without one, incrementing the year after each December.
fn assign_years(timestamps: &mut [f64]) {
    const LEAP_YEAR: f64 = 366.0 * DAY;
    let unwrapped = unwrap_periodic(timestamps.iter().copied(), LEAP_YEAR)
        .unwrap_or_else(|| timestamps.to_vec());
    let year_offset = |row: usize| ((unwrapped[row] - timestamps[row]) / LEAP_YEAR) as i16;
    let is_leap_day =
        |&row: &usize| !timestamps[row].is_nan() && replace_year(timestamps[row], 2001).is_none();
    let first_year = match (0..timestamps.len()).find(is_leap_day) {
        Some(row) => NOMINAL_YEAR - year_offset(row),
        None => NOMINAL_YEAR + 1,
    };
    let dated = |row| replace_year(timestamps[row], first_year.saturating_add(year_offset(row)));
    let dated: Vec<f64> = (0..timestamps.len()).map(|row| dated(row).unwrap_or(f64::NAN)).collect();
    timestamps.copy_from_slice(&dated);
}

/// Adds an adjacent time-of-day column to the date column `index`. Returns the former's index.
fn merge_time_of_day(
    drafts: &mut [ColumnDraft],
    index: usize,
    scaler: &TimeScaler,
) -> Option<usize> {
    let is_date = matches!(drafts[index].value_type, ValueType::Date | ValueType::DayOfYear);
    let is_clock = |&other: &usize| {
        drafts.get(other).is_some_and(|draft| {
            scaler.kinds[draft.source] == ColumnKind::HoursAndMinutes
                && draft.source.abs_diff(drafts[index].source) <= 2
        })
    };
    let adjacent = [index + 1, index.wrapping_sub(1)];
    let clock = adjacent.into_iter().find(is_clock).filter(|_| is_date)?;
    let (days, seconds) =
        (drafts[index].column.values.clone(), drafts[clock].column.values.clone());
    let (earliest, latest) = scaler.compute_draft_extent(&drafts[clock])?;
    let has_repeated_day = days.windows(2).any(|pair| pair[0] == pair[1]);
    let has_numbers = drafts.iter().any(|draft| draft.value_type == ValueType::Number);
    let are_durations = latest < MIN_TIME_OF_DAY && earliest > 0.0 && !has_repeated_day;
    let has_times = days.iter().any(|day| day % DAY != 0.0 && !day.is_nan());
    if !has_numbers || are_durations || has_times || earliest < 0.0 || latest > SECONDS_PER_DAY {
        return None;
    }
    // Forward-fill the date, which may appear only on each day's first row.
    let column = &mut drafts[index].column;
    let mut last_day = f64::NAN;
    let joined = days.iter().zip(seconds.iter()).zip(0..).map(|((&day, &second), row)| {
        let is_blank = day.is_nan()
            && column.unparsed_cells.iter().all(|(unparsed_row, _)| *unparsed_row != row);
        last_day = if is_blank { last_day } else { day };
        if second.is_nan() { day } else { last_day + second * SECOND }
    });
    column.values = joined.collect::<Vec<_>>().into();
    let clock_source = drafts[clock].source;
    if !drafts[index].parts.is_empty() {
        drafts[index].parts.push(clock_source);
    }
    Some(clock)
}

impl TimeScaler<'_> {
    fn compute_draft_extent(&self, draft: &ColumnDraft) -> Option<(f64, f64)> {
        let rows = draft.column.values.iter().enumerate();
        let rows = rows.take_while(|_| draft.value_type != ValueType::Number);
        compute_extent(rows.filter(|&(row, _)| !(self.is_excluded)(row)).map(|(_, &value)| value))
    }

    fn get_unit_override(&self, draft: &ColumnDraft) -> Option<&str> {
        self.overrides.get_unit(draft.source)
    }

    fn scale_dates(&self, draft: &mut ColumnDraft, (start, end): (f64, f64)) {
        let has_year = draft.value_type != ValueType::DayOfYear;
        let is_month_start = |timestamp_ms: &f64| {
            split_timestamp(*timestamp_ms).is_none_or(|(date, time)| date.day() == 1 && time == 0.0)
        };
        let is_whole_days = |timestamp_ms: &f64| timestamp_ms.is_nan() || timestamp_ms % DAY == 0.0;
        let timestamps = &draft.column.values;
        let unit = match self.get_unit_override(draft) {
            Some(selected) => TimeUnit::from_name(selected),
            None if end - start >= MAX_LOG_DURATION => None,
            None if self.kinds[draft.source] == ColumnKind::SchoolYear => None,
            None if end > start && timestamps.iter().all(is_month_start) => Some(TimeUnit::Months),
            None if timestamps.iter().all(is_whole_days) => Some(TimeUnit::Days),
            None => Some(TimeUnit::from_duration(end - start)),
        };
        let column = &mut draft.column;
        column.unit.clear();
        strip_format_suffix(column);
        match unit.or((!has_year).then_some(TimeUnit::Days)) {
            Some(unit) => {
                let origin = if has_year { TimeOrigin::Date } else { TimeOrigin::DayOfYear };
                convert_to_elapsed(column, Timeline { start, origin, unit }, 1.0);
            }
            None => {
                column.column_type = ColumnType::Date;
                convert_values(column, years_from_timestamp);
            }
        }
    }

    fn scale_times(
        &self,
        draft: &mut ColumnDraft,
        shared: (f64, f64),
        (may_be_log, is_joined): (bool, bool),
        is_first: bool,
    ) {
        let selected = self.get_unit_override(draft).and_then(TimeUnit::from_name);
        let is_duration = self.kinds[draft.source] == ColumnKind::MinutesAndSeconds;
        let column = &mut draft.column;
        let heading_unit = TimeUnit::from_name(&std::mem::take(&mut column.unit));
        strip_format_suffix(column);
        let data = column.values.iter().enumerate();
        let data: Vec<f64> = data
            .map(|(row, &second)| if (self.is_excluded)(row) { f64::NAN } else { second })
            .collect();
        let log = unwrap_midnight(&data).filter(|_| !is_duration);
        let log_extent = log.as_ref().and_then(|log| compute_extent(log.iter().copied()));
        let starts_in_daytime = log_extent
            .is_some_and(|(start, _)| (MIN_TIME_OF_DAY..SECONDS_PER_DAY).contains(&start));
        if let Some(log) = &log {
            let values = column.values.make_mut().iter_mut().zip(log);
            values.filter(|(_, new)| !new.is_nan()).for_each(|(old, &new)| *old = new);
        } else if let Some(noon) = find_midnight_split(&data).filter(|_| !is_duration) {
            convert_values(column, |second| {
                Some(second + if second < noon { SECONDS_PER_DAY } else { 0.0 })
            });
        }
        let is_log = may_be_log
            && starts_in_daytime
            && (is_first || log.as_deref().is_some_and(is_evenly_spaced));
        let is_clock = !is_duration
            && shared.0 >= 0.0
            && (starts_in_daytime
                || is_joined
                || (log.is_none() && (MIN_TIME_OF_DAY..=SECONDS_PER_DAY).contains(&shared.1)));
        match log_extent.filter(|_| is_log) {
            Some((start, end)) => {
                let timeline = Timeline {
                    start: start * SECOND,
                    origin: TimeOrigin::TimeOfDay,
                    unit: selected.unwrap_or(TimeUnit::from_duration((end - start) * SECOND)),
                };
                convert_to_elapsed(column, timeline, SECOND);
            }
            None if is_clock && selected.or(heading_unit).is_none() => {
                column.column_type = ColumnType::TimeOfDay;
                convert_values(column, |second| Some(second / SECONDS_PER_HOUR));
            }
            None => {
                let max_seconds = log_extent.map_or(shared.1, |(_, end)| end.max(shared.1));
                let default_unit = match TimeUnit::from_duration(max_seconds * SECOND) {
                    TimeUnit::Seconds if max_seconds > 60.0 => TimeUnit::Minutes,
                    TimeUnit::Days => TimeUnit::Hours,
                    unit => unit,
                };
                let unit = selected.or(heading_unit).unwrap_or(default_unit);
                column.unit = unit.symbol().into();
                convert_values(column, |second| Some(second / (unit.duration_ms() / SECOND)));
            }
        }
    }
}

/// Removes the source format from names such as `Time (mm:ss)`, since it no longer applies.
fn strip_format_suffix(column: &mut Column) {
    let is_format =
        |bracketed: &str| bracketed.contains(':') || bracketed.to_lowercase().contains("yy");
    if let Some((name, bracketed)) = split_brackets(&column.name)
        && is_format(bracketed)
        && !name.is_empty()
    {
        column.name = name.to_owned();
    }
}

/// Whether the first 10 steps are within 25% of the first step, as in a data logger's output.
fn is_evenly_spaced(seconds: &[f64]) -> bool {
    let mut steps = seconds.windows(2).take(10).map(|pair| pair[1] - pair[0]);
    let first = steps.next().unwrap_or_default();
    seconds.len() > 2 && steps.all(|step| (step - first).abs() <= 0.25 * first.abs())
}

/// Converts the values to elapsed time on `timeline`. `scale` converts them to milliseconds.
fn convert_to_elapsed(column: &mut Column, timeline: Timeline, scale: f64) {
    column.column_type = ColumnType::Elapsed(timeline);
    convert_values(column, |value| {
        timeline.elapsed_from_timestamp((value * scale * 1e3).round() / 1e3)
    });
}

fn convert_values(column: &mut Column, convert_values: impl Fn(f64) -> Option<f64>) {
    for value in column.values.make_mut() {
        *value = convert_values(*value).unwrap_or(f64::NAN);
    }
}
