//! Converts a typed date or time to a column's scale. `anchor` is `InputFormat::anchor`.

use crate::core::text::calendar::{DAY, HOUR, replace_year, split_timestamp, years_from_timestamp};
use crate::core::text::cell::{Interpretation, Value, ValueType, is_year};
use crate::core::text::column_type::ColumnType;
use crate::core::text::timeline::{TimeOrigin, TimeUnit};

const MAX_ANCHOR_DISTANCE_YEARS: f64 = 25.0;

/// Adds the whole number of days that brings `time_ms` nearest to `anchor_ms`.
fn find_nearest_occurrence(time_ms: f64, anchor_ms: f64) -> f64 {
    time_ms + DAY * ((anchor_ms - time_ms) / DAY).round()
}

/// `fields` selects h:mm or m:ss. If it is `None`, a duration follows its `unit`.
pub(super) fn convert_time(
    time: Value,
    (column_type, unit): (ColumnType, &str),
    fields: Option<Interpretation>,
    anchor: Option<f64>,
) -> Option<f64> {
    match column_type {
        ColumnType::TimeOfDay => {
            let time_ms = time.interpret(Interpretation::First)?;
            let nearest = anchor.map(|hours| find_nearest_occurrence(time_ms, hours * HOUR));
            Some(nearest.map_or(time_ms, |nearest| nearest.max(time_ms)) / HOUR)
        }
        ColumnType::Elapsed(timeline)
            if timeline.unit < TimeUnit::Days || timeline.origin == TimeOrigin::TimeOfDay =>
        {
            let time_ms = time.interpret(Interpretation::First).unwrap_or(time.amount);
            let anchor_ms = timeline.timestamp_from_elapsed(anchor.unwrap_or(0.0))?;
            // A time such as 25:30 already counts the days.
            let is_absolute = time_ms > DAY && timeline.origin == TimeOrigin::TimeOfDay;
            timeline.elapsed_from_timestamp(match is_absolute {
                true => time_ms,
                false => find_nearest_occurrence(time_ms, anchor_ms),
            })
        }
        ColumnType::Number => {
            let unit = TimeUnit::from_name(unit)?;
            let fields = fields.unwrap_or(match unit < TimeUnit::Hours {
                true => Interpretation::Second,
                false => Interpretation::First,
            });
            Some(time.interpret(fields).unwrap_or(time.amount) / unit.duration_ms())
        }
        ColumnType::Date | ColumnType::YearsSince(_) | ColumnType::Elapsed(_) => None,
    }
}

/// Moves a date with a two-digit year back by whole centuries, if that brings it near the anchor.
fn resolve_century(timestamp_ms: f64, column_type: ColumnType, anchor: f64) -> Option<f64> {
    let anchor_year = match column_type {
        ColumnType::Date | ColumnType::Number => anchor,
        ColumnType::YearsSince(start) => anchor + f64::from(start),
        ColumnType::Elapsed(timeline) => {
            years_from_timestamp(timeline.timestamp_from_elapsed(anchor)?)?
        }
        ColumnType::TimeOfDay => return None,
    };
    let year = years_from_timestamp(timestamp_ms)?.floor();
    let nearest_year = year + 100.0 * ((anchor_year - year) / 100.0).round();
    (nearest_year < year && (nearest_year - anchor_year).abs() <= MAX_ANCHOR_DISTANCE_YEARS)
        .then(|| replace_year(timestamp_ms, nearest_year as i16))?
}

pub(super) fn convert_date(
    mut date: Value,
    has_century: bool,
    column_type: ColumnType,
    anchor: Option<f64>,
) -> Option<f64> {
    let has_year = date.value_type != ValueType::DayOfYear;
    if has_year && !has_century {
        let resolved = anchor.and_then(|anchor| resolve_century(date.amount, column_type, anchor));
        date.amount = resolved.unwrap_or(date.amount);
    }
    let years = || years_from_timestamp(date.amount).filter(|_| has_year);
    match column_type {
        ColumnType::Date => years(),
        ColumnType::YearsSince(start) => Some(years()? - f64::from(start)),
        ColumnType::Number => {
            years().filter(|_| anchor.is_some_and(|value| is_year(value.floor())))
        }
        ColumnType::Elapsed(timeline) => match timeline.origin {
            TimeOrigin::Date if has_year => timeline.elapsed_from_timestamp(date.amount),
            TimeOrigin::Date | TimeOrigin::DayOfYear => {
                let anchor_ms = timeline.timestamp_from_elapsed(anchor.unwrap_or(0.0))?;
                let year = split_timestamp(anchor_ms)?.0.year();
                let distance = |timestamp_ms: &f64| (timestamp_ms - anchor_ms).abs();
                let nearest = (year - 1..=year + 1)
                    .filter_map(|year| replace_year(date.amount, year))
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)));
                timeline.elapsed_from_timestamp(nearest?)
            }
            TimeOrigin::TimeOfDay => None,
        },
        ColumnType::TimeOfDay => None,
    }
}
