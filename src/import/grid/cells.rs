//! One column of a grid, packed so that a plain number takes 13 bytes.

use std::borrow::Cow;

use crate::core::text::calendar::{SECOND, format_timestamp};
use crate::core::text::cell::{Ambiguity, Interpretation, Value, ValueType, find_utc_offset};
use crate::core::text::format_for_input;

/// Limit on distinct suffixes. A column with more contains labels, not numbers with units.
const MAX_UNITS: usize = 60;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CellContent {
    #[default]
    Empty,
    Missing,
    Text,
    Value(ValueType, Ambiguity),
}

/// How a cell's source text is stored or reconstructed.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum TextStorage {
    #[default]
    Verbatim,
    /// A decimal literal with this many decimal places.
    DecimalPoint(u8),
    DecimalComma(u8),
    /// A workbook's binary value, which has no source text.
    Binary,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct CellMetadata {
    pub content: CellContent,
    pub text_storage: TextStorage,
    /// The index for `GridColumn::unit`. Zero means no unit.
    pub unit: u8,
}

/// Rows past the end are empty.
#[derive(Default)]
pub struct GridColumn {
    pub metadata: Vec<CellMetadata>,
    pub amounts: Vec<f64>,
    units: Vec<String>,
    /// The concatenated verbatim texts. `text_ends` has each text's row and end offset.
    text_buffer: String,
    text_ends: Vec<(u32, u32)>,
}

impl GridColumn {
    /// `row` must increase between calls.
    #[inline(always)]
    pub(super) fn push(&mut self, row: usize, metadata: CellMetadata, amount: f64) {
        if self.metadata.len() != row {
            self.pad_to(row);
        }
        self.metadata.push(metadata);
        self.amounts.push(amount);
    }

    fn pad_to(&mut self, rows: usize) {
        self.metadata.resize(rows, CellMetadata::default());
        self.amounts.resize(rows, f64::NAN);
    }

    pub(super) fn store_text(&mut self, row: usize, text: &str) {
        self.text_buffer.push_str(text);
        self.text_ends.push((row as u32, self.text_buffer.len() as u32));
    }

    pub(super) fn intern_unit(&mut self, unit: &str) -> Option<u8> {
        if unit.is_empty() {
            return Some(0);
        }
        let existing = self.units.iter().position(|existing| existing == unit);
        if existing.is_none() && self.units.len() < MAX_UNITS {
            self.units.push(unit.into());
            return Some(self.units.len() as u8);
        }
        Some(existing? as u8 + 1)
    }

    pub fn unit(&self, index: u8) -> &str {
        let index = usize::from(index).checked_sub(1);
        index.map_or("", |index| &self.units[index])
    }

    /// One more than the highest index of a unit.
    pub(crate) fn unit_count(&self) -> usize {
        self.units.len() + 1
    }

    pub fn metadata(&self, row: usize) -> CellMetadata {
        self.metadata.get(row).copied().unwrap_or_default()
    }

    pub fn value(&self, row: usize) -> Option<Value> {
        let CellContent::Value(value_type, ambiguity) = self.metadata(row).content else {
            return None;
        };
        // The offset is needed only to swap day and month, so it is not stored.
        let utc_offset_minutes = match (value_type, ambiguity) {
            (ValueType::Date, Ambiguity::Ambiguous) => find_utc_offset(self.get_verbatim_text(row)),
            _ => 0,
        };
        Some(Value { value_type, ambiguity, amount: self.amounts[row], utc_offset_minutes })
    }

    /// Returns the source text of the cell in `row`.
    pub fn text(&self, row: usize) -> Cow<'_, str> {
        let metadata = self.metadata(row);
        let format_digits = |interpretation, decimal_places: u8| {
            let amount = self.value(row).and_then(|value| value.interpret(interpretation));
            format!("{:.*}", usize::from(decimal_places), amount.unwrap_or_default())
        };
        match (metadata.text_storage, self.value(row)) {
            _ if metadata.content == CellContent::Empty => "".into(),
            (TextStorage::DecimalPoint(decimal_places), _) => {
                format_digits(Interpretation::First, decimal_places).into()
            }
            (TextStorage::DecimalComma(decimal_places), _) => {
                format_digits(Interpretation::Second, decimal_places).replace('.', ",").into()
            }
            (TextStorage::Binary, Some(value)) => {
                format_stored_value(value, self.unit(metadata.unit)).into()
            }
            (TextStorage::Verbatim | TextStorage::Binary, _) => self.get_verbatim_text(row).into(),
        }
    }

    fn get_verbatim_text(&self, row: usize) -> &str {
        let ends = &self.text_ends;
        // A label column stores every row's text, so direct indexing usually avoids the search.
        let guess = ends.first().map(|&(entry_row, _)| row.wrapping_sub(entry_row as usize));
        let is_match = |&index: &usize| {
            ends.get(index).is_some_and(|&(entry_row, _)| entry_row as usize == row)
        };
        let search = || ends.binary_search_by_key(&(row as u32), |&(entry_row, _)| entry_row).ok();
        guess.filter(is_match).or_else(search).map_or("", |index| {
            let start = index.checked_sub(1).map_or(0, |previous| ends[previous].1);
            &self.text_buffer[start as usize..ends[index].1 as usize]
        })
    }
}

fn format_stored_value(value: Value, unit: &str) -> String {
    match value.value_type {
        ValueType::Number => format!("{} {unit}", format_for_input(value.amount)).trim_end().into(),
        ValueType::Time => {
            let (sign, magnitude) = (if value.amount < 0.0 { "-" } else { "" }, value.amount.abs());
            let (minutes, seconds) = ((magnitude / 60_000.0) as u64, magnitude % 60_000.0 / SECOND);
            let padding = if seconds < 10.0 { "0" } else { "" };
            let (hours, minutes) = (minutes / 60, minutes % 60);
            format!("{sign}{hours}:{minutes:02}:{padding}{}", format_for_input(seconds))
        }
        ValueType::Date | ValueType::YearAndTwoDigits | ValueType::DayOfYear => {
            format_timestamp(value.amount).unwrap_or_default()
        }
    }
}
