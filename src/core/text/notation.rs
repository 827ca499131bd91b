//! How a column's source writes its values, which decides what ambiguous input means.

use serde::{Deserialize, Serialize};

use super::cell::{DigitOrder, Interpretation, ValueType};

/// Each `Interpretation` is documented at its `ValueType`, and is `None` while it is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notation {
    pub decimal_separator: Option<Interpretation>,
    pub date_order: Option<Interpretation>,
    /// Whether `2005-06` is a month or an academic year.
    pub year_and_two_digits: Option<Interpretation>,
    /// Whether `4:22` is h:mm or m:ss.
    pub time_fields: Option<Interpretation>,
    /// `Some` if dates are written as numbers, such as `20240309`. The order applies to six digits.
    pub numeric_dates: Option<DigitOrder>,
    /// Whether numbers carry footnote flags, as in `520 b`.
    pub has_footnote_flags: bool,
    /// Whether a bare `K`, `m`, `M` or `b` after a number is a multiplier.
    pub has_multiplier_symbols: bool,
}

impl Notation {
    pub fn get_interpretation(self, value_type: ValueType) -> Option<Interpretation> {
        match value_type {
            ValueType::Number => self.decimal_separator,
            ValueType::Date | ValueType::DayOfYear => self.date_order,
            ValueType::YearAndTwoDigits => self.year_and_two_digits,
            ValueType::Time => self.time_fields,
        }
    }

    pub fn set_interpretation(&mut self, value_type: ValueType, interpretation: Interpretation) {
        *match value_type {
            ValueType::Number => &mut self.decimal_separator,
            ValueType::Date | ValueType::DayOfYear => &mut self.date_order,
            ValueType::YearAndTwoDigits => &mut self.year_and_two_digits,
            ValueType::Time => &mut self.time_fields,
        } = Some(interpretation);
    }

    /// Rewrites `number`, which has a decimal point and no grouping, with this decimal separator.
    pub fn localise_number(self, number: String) -> String {
        match self.decimal_separator {
            Some(Interpretation::Second) => number.replace('.', ","),
            Some(Interpretation::First) | None => number,
        }
    }
}
