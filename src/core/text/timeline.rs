//! Elapsed time from the start of a time series, in a unit suited to its duration.

use mse_deferred::deferred;
use serde::{Deserialize, Serialize};

use super::calendar::{
    DAY, HOUR, MINUTE, SECOND, format_day_and_month, format_time_of_day, format_timestamp,
    split_timestamp, timestamp_from_years, years_from_timestamp,
};
use super::cell::is_listed;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum TimeUnit {
    Seconds,
    Minutes,
    Hours,
    Days,
    Weeks,
    /// Twelfths of a calendar year.
    Months,
}

/// Which components of a timeline's start are known.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TimeOrigin {
    Date,
    /// A day and a month, with a placeholder year.
    DayOfYear,
    TimeOfDay,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// In milliseconds since 1970, or since midnight for a time of day.
    pub start: f64,
    pub origin: TimeOrigin,
    pub unit: TimeUnit,
}

impl TimeUnit {
    pub const ALL: [Self; 6] =
        [Self::Seconds, Self::Minutes, Self::Hours, Self::Days, Self::Weeks, Self::Months];

    /// Space-separated names of the unit. The first is the display symbol.
    fn aliases(self) -> &'static str {
        match self {
            Self::Seconds => "s sec secs second seconds",
            Self::Minutes => "min mins minute minutes",
            Self::Hours => "h hr hrs hour hours",
            Self::Days => "days day d",
            Self::Weeks => "weeks week",
            Self::Months => "months month",
        }
    }

    pub fn symbol(self) -> &'static str {
        self.aliases().split(' ').next().unwrap_or_default()
    }

    pub fn from_name(text: &str) -> Option<Self> {
        let mut units = Self::ALL.into_iter();
        units.find(|unit| is_listed(text, unit.aliases()))
    }

    /// The unit's duration in milliseconds. For months, the mean duration.
    pub fn duration_ms(self) -> f64 {
        match self {
            Self::Seconds => SECOND,
            Self::Minutes => MINUTE,
            Self::Hours => HOUR,
            Self::Days => DAY,
            Self::Weeks => 7.0 * DAY,
            Self::Months => 365.25 / 12.0 * DAY,
        }
    }

    /// Selects the display unit for a time series that lasts `duration_ms`.
    pub(crate) fn from_duration(duration_ms: f64) -> Self {
        match duration_ms {
            _ if duration_ms <= 3.0 * MINUTE => Self::Seconds,
            _ if duration_ms <= 3.0 * HOUR => Self::Minutes,
            _ if duration_ms <= 3.0 * DAY => Self::Hours,
            _ => Self::Days,
        }
    }
}

impl Timeline {
    /// Whether values are displayed as dates. Units shorter than a day display as elapsed time.
    pub fn is_displayed_as_date(self) -> bool {
        self.origin == TimeOrigin::Date && self.unit >= TimeUnit::Days
    }

    pub fn elapsed_from_timestamp(self, timestamp_ms: f64) -> Option<f64> {
        Some(match self.unit {
            TimeUnit::Months => {
                12.0 * (years_from_timestamp(timestamp_ms)? - years_from_timestamp(self.start)?)
            }
            unit => (timestamp_ms - self.start) / unit.duration_ms(),
        })
    }

    #[deferred]
    pub fn timestamp_from_elapsed(self, elapsed: f64) -> Option<f64> {
        match self.unit {
            TimeUnit::Months => {
                timestamp_from_years(years_from_timestamp(self.start)? + elapsed / 12.0)
            }
            unit => Some(self.start + (elapsed * unit.duration_ms() * 1e3).round() / 1e3),
        }
    }

    /// Formats the unit and start, such as `min since 21:00`.
    pub fn description(self) -> String {
        let start = match self.origin {
            TimeOrigin::Date => format_timestamp(self.start),
            TimeOrigin::DayOfYear => {
                split_timestamp(self.start).map(|(date, _)| format_day_and_month(date))
            }
            TimeOrigin::TimeOfDay => Some(format_time_of_day((self.start / SECOND) as u32)),
        };
        format!("{} since {}", self.unit.symbol(), start.unwrap_or_default())
    }
}
