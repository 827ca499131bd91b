//! The type of a numeric column, which selects how its values are parsed and formatted.

use serde::{Deserialize, Serialize};

use super::timeline::Timeline;

/// The meaning of a column's numbers. It affects formatting only, not computation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ColumnType {
    #[default]
    Number,
    /// Calendar dates, with or without a time, in decimal years.
    Date,
    /// Times of day, in hours since midnight.
    TimeOfDay,
    /// Years since the given one. An axis shows calendar years.
    YearsSince(u16),
    /// Time elapsed since the first row of a time series.
    Elapsed(Timeline),
}

impl ColumnType {
    /// Whether its values are shown as dates or times, and not as the numbers that they count.
    pub fn is_calendar(self) -> bool {
        match self {
            Self::Date | Self::TimeOfDay => true,
            Self::Elapsed(timeline) => timeline.is_displayed_as_date(),
            Self::Number | Self::YearsSince(_) => false,
        }
    }
}
