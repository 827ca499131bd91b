//! Dates as timestamps (milliseconds since the Unix epoch) and as decimal years:
//! year + (day of year − 1) / days in that year.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use mse_deferred::deferred;

pub const SECONDS_PER_DAY: f64 = 86_400.0;
/// Durations in milliseconds.
pub(crate) const SECOND: f64 = 1000.0;
pub(crate) const MINUTE: f64 = 60.0 * SECOND;
pub(crate) const HOUR: f64 = 60.0 * MINUTE;
pub(crate) const DAY: f64 = 24.0 * HOUR;
pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Timestamp of midnight UTC on the given date. `None` if the date is invalid.
pub(crate) fn timestamp_from_date(year: i16, month: i8, day: i8) -> Option<f64> {
    let since_epoch = Date::new(year, month, day).ok()?.duration_since(Date::constant(1970, 1, 1));
    Some(since_epoch.as_secs() as f64 * SECOND)
}

/// Splits `timestamp_ms` into its date and the milliseconds since midnight.
pub fn split_timestamp(timestamp_ms: f64) -> Option<(Date, f64)> {
    let days = Some((timestamp_ms / DAY).floor()).filter(|days| days.is_finite())?;
    let midnight = Timestamp::from_second((days * SECONDS_PER_DAY) as i64).ok()?;
    Some((Offset::UTC.to_datetime(midnight).date(), timestamp_ms - days * DAY))
}

pub fn years_from_timestamp(timestamp_ms: f64) -> Option<f64> {
    split_timestamp(timestamp_ms).map(|(date, time)| to_decimal_year(date, time / SECOND))
}

/// Converts a decimal year to a timestamp, rounded to the nearest second.
pub fn timestamp_from_years(years: f64) -> Option<f64> {
    let (date, seconds) = split_decimal_year(years)?;
    Some(timestamp_from_date(date.year(), date.month(), date.day())? + f64::from(seconds) * SECOND)
}

/// Moves `timestamp_ms` to `year`. `None` for 29 February in a non-leap year.
pub(crate) fn replace_year(timestamp_ms: f64, year: i16) -> Option<f64> {
    let (date, time) = split_timestamp(timestamp_ms)?;
    Some(timestamp_from_date(year, date.month(), date.day())? + time)
}

/// Formats `date` as `9 March`.
pub(crate) fn format_day_and_month(date: Date) -> String {
    format!("{} {}", date.day(), MONTHS[date.month() as usize - 1])
}

/// Converts `date` and `seconds` since midnight to a decimal year.
pub fn to_decimal_year(date: Date, seconds: f64) -> f64 {
    let days = f64::from(date.day_of_year() - 1) + seconds / SECONDS_PER_DAY;
    f64::from(date.year()) + days / f64::from(date.days_in_year())
}

/// Splits a decimal year into its date and the whole seconds since midnight.
pub fn split_decimal_year(years: f64) -> Option<(Date, u32)> {
    // Add half a second, so that truncation rounds to the nearest second.
    let years = years + 0.5 / (366.0 * SECONDS_PER_DAY);
    if !(1.0..9999.0).contains(&years) {
        return None;
    }
    let year = years as i16;
    let mut days = years.fract() * f64::from(Date::new(year, 1, 1).ok()?.days_in_year());
    for month in 1..=12 {
        let month_days = f64::from(Date::new(year, month, 1).ok()?.days_in_month());
        if days < month_days {
            let date = Date::new(year, month, days as i8 + 1).ok()?;
            return Some((date, (days.fract() * SECONDS_PER_DAY) as u32));
        }
        days -= month_days;
    }
    None
}

/// Formats `seconds` since midnight as `14:05`, or `14:05:30` if the seconds are non-zero.
pub fn format_time_of_day(seconds: u32) -> String {
    let hours_and_minutes = format!("{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    match seconds % 60 {
        0 => hours_and_minutes,
        rest => format!("{hours_and_minutes}:{rest:02}"),
    }
}

/// Formats a decimal year as `2024-03-09`, followed by the time unless it is midnight.
#[deferred]
pub(crate) fn format_date(years: f64) -> Option<String> {
    let (date, seconds) = split_decimal_year(years)?;
    let day = format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day());
    Some(match seconds {
        0 => day,
        _ => format!("{day} {}", format_time_of_day(seconds)),
    })
}

#[deferred]
pub(crate) fn format_timestamp(timestamp_ms: f64) -> Option<String> {
    format_date(years_from_timestamp(timestamp_ms)?)
}

/// A field of a date or time that a table may hold in a column of its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum DatePart {
    Year,
    Quarter,
    Month,
    /// A month or a quarter, written as `M01`, `Jan` or `Q1`.
    Period,
    Day,
    DayOfYear,
    Hour,
    Minute,
    Second,
}

impl DatePart {
    /// Returns the part that the column heading `name` denotes.
    pub fn from_name(name: &str) -> Option<Self> {
        const NAMES: [(DatePart, &str); 9] = [
            (DatePart::Year, "year yr yy yyyy jahr année annee año ano anno jaar år rok год"),
            (DatePart::Quarter, "quarter qtr quartal trimestre kwartaal kvartal kwartał"),
            (
                DatePart::Month,
                "month mon mo mm monat mois mes mês mese maand månad måned miesiąc месяц",
            ),
            (DatePart::Period, "period periode période periodo"),
            (DatePart::Day, "day dy dd tag jour día dia giorno dag dzień день"),
            (DatePart::DayOfYear, "doy yday"),
            (DatePart::Hour, "hour hr hh stunde heure hora ora uur"),
            (DatePart::Minute, "minute min mn minuto minuut"),
            (DatePart::Second, "second sec ss sekunde seconde segundo"),
        ];
        let name = name.to_lowercase();
        let entry = NAMES.iter().find(|(_, names)| names.split(' ').any(|other| other == name));
        entry.map(|&(part, _)| part)
    }
}
