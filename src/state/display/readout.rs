//! A formatted number with its label and unit, for display on a card.

use super::computed::Computed;
use crate::core::text::{UNDEFINED_PLACEHOLDER, format_score};

/// Units that are written before the amount.
pub(super) const CURRENCIES: [&str; 6] = ["$", "€", "£", "¥", "₹", "₩"];

/// `label text unit`, such as "MSE 1.5 g²".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FormattedValue {
    pub label: String,
    /// The DOM id, for scripts that read the page. design.md lists the ids.
    pub id: Option<String>,
    /// Unrounded. `None` while it is undefined or pending.
    pub value: Option<f64>,
    pub text: String,
    pub unit: String,
}

/// `1.5 g`, or `−$3,235`.
pub fn format_with_unit(number: &str, unit: &str) -> String {
    let (sign, magnitude) =
        number.strip_prefix('−').map_or(("", number), |magnitude| ("−", magnitude));
    // Other numbers get thousands separators only from five digits, so that a year has none.
    let has_four_digits = magnitude.bytes().take_while(u8::is_ascii_digit).count() == 4;
    match CURRENCIES.contains(&unit) {
        true if has_four_digits => format!("{sign}{unit}{},{}", &magnitude[..1], &magnitude[1..]),
        true => format!("{sign}{unit}{magnitude}"),
        false if unit.is_empty() => number.into(),
        false => format!("{number} {unit}"),
    }
}

impl FormattedValue {
    /// Formats `value` with the default rounding for scores.
    pub(crate) fn new(label: &str, value: Computed<f64>, unit: &str) -> Self {
        Self::with_formatter(label, value, unit, &format_score)
    }

    pub(crate) fn with_formatter(
        label: &str,
        value: Computed<f64>,
        unit: &str,
        formatter: &dyn Fn(f64) -> String,
    ) -> Self {
        let (text, unit) = match value {
            Computed::Ready(value) if CURRENCIES.contains(&unit) => {
                (format_with_unit(&formatter(value), unit), "")
            }
            Computed::Ready(value) => (formatter(value), unit),
            Computed::Pending => ("pending…".into(), ""),
            Computed::Undefined => (UNDEFINED_PLACEHOLDER.into(), ""),
        };
        Self { label: label.into(), id: None, value: value.ready(), text, unit: unit.into() }
    }

    pub(crate) fn with_id(self, id: Option<String>) -> Self {
        Self { id, ..self }
    }

    /// Whether the unit is too long for several values to fit on one row.
    pub(crate) fn has_long_unit(&self) -> bool {
        self.unit.chars().count() > 8
    }

    /// As plain text: `MSE = 1.5 g²`.
    pub(crate) fn to_plain_text(&self) -> String {
        format!("{} = {}", self.label, format_with_unit(&self.text, &self.unit))
    }
}
