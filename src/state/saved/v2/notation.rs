//! The saved form of a column's notation.

use prost::Message;

use crate::core::text::Notation;
use crate::core::text::cell::{DigitOrder, Interpretation};

#[derive(Clone, Copy, PartialEq, Message)]
pub struct SavedNotation {
    #[prost(bool, optional, tag = 1)]
    pub has_decimal_comma: Option<bool>,
    #[prost(bool, optional, tag = 2)]
    pub has_month_first: Option<bool>,
    #[prost(bool, optional, tag = 3)]
    pub has_academic_years: Option<bool>,
    #[prost(bool, optional, tag = 4)]
    pub has_minutes_and_seconds: Option<bool>,
    /// An index in `DigitOrder::ALL`.
    #[prost(uint32, optional, tag = 5)]
    pub numeric_dates: Option<u32>,
    #[prost(bool, tag = 6)]
    pub has_footnote_flags: bool,
    #[prost(bool, tag = 7)]
    pub has_multiplier_symbols: bool,
}

impl SavedNotation {
    /// `None` for the default notation.
    pub(super) fn from_notation(notation: Notation) -> Option<Self> {
        let encode = |interpretation| interpretation == Interpretation::Second;
        (notation != Notation::default()).then(|| Self {
            has_decimal_comma: notation.decimal_separator.map(encode),
            has_month_first: notation.date_order.map(encode),
            has_academic_years: notation.year_and_two_digits.map(encode),
            has_minutes_and_seconds: notation.time_fields.map(encode),
            numeric_dates: notation.numeric_dates.map(|order| order as u32),
            has_footnote_flags: notation.has_footnote_flags,
            has_multiplier_symbols: notation.has_multiplier_symbols,
        })
    }

    pub(super) fn into_notation(self) -> Notation {
        let decode =
            |is_second| if is_second { Interpretation::Second } else { Interpretation::First };
        Notation {
            decimal_separator: self.has_decimal_comma.map(decode),
            date_order: self.has_month_first.map(decode),
            year_and_two_digits: self.has_academic_years.map(decode),
            time_fields: self.has_minutes_and_seconds.map(decode),
            numeric_dates: self
                .numeric_dates
                .and_then(|index| DigitOrder::ALL.get(index as usize).copied()),
            has_footnote_flags: self.has_footnote_flags,
            has_multiplier_symbols: self.has_multiplier_symbols,
        }
    }
}
