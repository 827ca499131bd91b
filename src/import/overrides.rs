//! The user's import settings. Each value that is `None` is inferred.

use serde::{Deserialize, Serialize};

use super::cell_range::CellRange;
use crate::core::text::cell::{Interpretation, ValueType};

/// Row and column indices are 0-based, and refer to the file's grid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportOverrides {
    pub sheet: Option<usize>,
    /// A WHATWG encoding label, such as `windows-1252`.
    pub encoding: Option<String>,
    /// The ISO 3166 region of the user's locale, such as `GB`. It informs encoding detection.
    pub region: Option<String>,
    pub separator: Option<Separator>,
    /// The cells to read. If `is_transposed`, then `header` is a column of the sheet, and `kinds`
    /// and `units` count the rows of the range.
    pub range: Option<CellRange>,
    /// The index among the detected tables, from top to bottom.
    pub table: Option<usize>,
    /// `Some(None)` means that there is no header.
    pub header: Option<Option<usize>>,
    pub first_row: Option<usize>,
    pub last_row: Option<usize>,
    /// The last entry for a column takes precedence.
    pub kinds: Vec<(usize, ColumnKind)>,
    pub units: Vec<(usize, String)>,
    /// Whether sentinels such as −999 are kept as numbers.
    pub keeps_sentinels: bool,
    pub is_transposed: Option<bool>,
}

/// A single change to `ImportOverrides`.
#[derive(Clone, Debug, PartialEq)]
pub enum OverrideChange {
    Sheet(usize),
    Encoding(String),
    Separator(Separator),
    /// `None` detects the table again.
    Range(Option<CellRange>),
    Table(usize),
    Header(Option<usize>),
    FirstRow(usize),
    LastRow(usize),
    Kind(usize, ColumnKind),
    Unit(usize, String),
    KeepSentinels(bool),
    Transposed(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Separator {
    Comma,
    Semicolon,
    Tab,
    Pipe,
    Spaces,
    /// A tab or two or more spaces, so that a cell can hold several words.
    MultipleSpaces,
    /// Each line is one cell.
    SingleColumn,
    /// A serial log: `label: value` pairs, or a timestamp followed by delimited values.
    Log,
}

/// A column's data type and text format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ColumnKind {
    Number,
    NumberWithComma,
    Date,
    DateMonthFirst,
    SchoolYear,
    HoursAndMinutes,
    MinutesAndSeconds,
    /// Text that identifies each row.
    RowLabels,
    Text,
    Unused,
}

impl ImportOverrides {
    /// Applies `change`. A new sheet, separator, table or range resets the row and column overrides.
    pub fn with_change(&self, change: OverrideChange) -> Self {
        let file_overrides = Self {
            sheet: self.sheet,
            encoding: self.encoding.clone(),
            region: self.region.clone(),
            separator: self.separator,
            ..Self::default()
        };
        let mut next = match change {
            OverrideChange::Sheet(_) | OverrideChange::Separator(_) | OverrideChange::Table(_) => {
                file_overrides
            }
            OverrideChange::Range(ref range) => {
                // A swap belongs to the selection, and persists while it is adjusted.
                let is_adjusted = range.is_some() && self.range.is_some();
                Self { is_transposed: self.is_transposed.filter(|_| is_adjusted), ..file_overrides }
            }
            OverrideChange::Transposed(_) if self.range.is_some() => {
                Self { range: self.range.clone(), ..file_overrides }
            }
            _ => self.clone(),
        };
        match change {
            OverrideChange::Sheet(sheet) => next.sheet = Some(sheet),
            OverrideChange::Encoding(name) => next.encoding = Some(name),
            OverrideChange::Separator(separator) => next.separator = Some(separator),
            OverrideChange::Range(range) => next.range = range,
            OverrideChange::Table(table) => next.table = Some(table),
            OverrideChange::Header(header) => (next.header, next.first_row) = (Some(header), None),
            OverrideChange::FirstRow(row) => next.first_row = Some(row),
            OverrideChange::LastRow(row) => next.last_row = Some(row),
            OverrideChange::Kind(column, kind) => {
                let is_replaced = |&(other, previous_kind): &(usize, ColumnKind)| {
                    other == column || (previous_kind == kind && kind == ColumnKind::RowLabels)
                };
                next.kinds.retain(|entry| !is_replaced(entry));
                next.units.retain(|(other, _)| *other != column);
                next.kinds.push((column, kind));
            }
            OverrideChange::Unit(column, unit) => next.units.push((column, unit)),
            OverrideChange::KeepSentinels(keeps_sentinels) => {
                next.keeps_sentinels = keeps_sentinels
            }
            OverrideChange::Transposed(is_transposed) => next.is_transposed = Some(is_transposed),
        }
        next
    }

    pub(crate) fn get_kind(&self, column: usize) -> Option<ColumnKind> {
        let entry = self.kinds.iter().rfind(|(index, _)| *index == column);
        entry.map(|&(_, kind)| kind)
    }

    pub(crate) fn get_unit(&self, column: usize) -> Option<&str> {
        let entry = self.units.iter().rfind(|(index, _)| *index == column);
        entry.map(|(_, unit)| unit.trim())
    }

    /// Whether the user has specified the table's location, which bypasses the check for prose.
    pub(super) fn specifies_table(&self) -> bool {
        let rows = self.table.or(self.first_row).or(self.last_row);
        rows.is_some() || self.header.is_some() || self.separator.is_some()
    }
}

impl Separator {
    pub const ALL: [Self; 8] = [
        Self::Comma,
        Self::Semicolon,
        Self::Tab,
        Self::Pipe,
        Self::Spaces,
        Self::MultipleSpaces,
        Self::Log,
        Self::SingleColumn,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Comma => "Comma",
            Self::Semicolon => "Semicolon",
            Self::Tab => "Tab",
            Self::Pipe => "Bar (|)",
            Self::Spaces => "Any spaces",
            Self::MultipleSpaces => "Two or more spaces",
            Self::Log => "Log (label: value)",
            Self::SingleColumn => "None",
        }
    }

    pub(super) fn delimiter(self) -> Option<u8> {
        match self {
            Self::Comma => Some(b','),
            Self::Semicolon => Some(b';'),
            Self::Tab => Some(b'\t'),
            Self::Pipe => Some(b'|'),
            Self::Spaces | Self::MultipleSpaces | Self::SingleColumn | Self::Log => None,
        }
    }

    pub(super) fn is_whitespace(self) -> bool {
        matches!(self, Self::Spaces | Self::MultipleSpaces)
    }
}

impl ColumnKind {
    pub const ALL: [Self; 10] = [
        Self::Number,
        Self::NumberWithComma,
        Self::Date,
        Self::DateMonthFirst,
        Self::SchoolYear,
        Self::HoursAndMinutes,
        Self::MinutesAndSeconds,
        Self::RowLabels,
        Self::Text,
        Self::Unused,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "Number",
            Self::NumberWithComma => "Number 1,5",
            Self::Date => "Date",
            Self::DateMonthFirst => "Date m/d/y",
            Self::SchoolYear => "Year 2005-06",
            Self::HoursAndMinutes => "Time h:mm",
            Self::MinutesAndSeconds => "Time m:ss",
            Self::RowLabels => "Row names",
            Self::Text => "Text",
            Self::Unused => "Not used",
        }
    }

    /// Whether the column is imported as categorical.
    pub fn is_text(self) -> bool {
        matches!(self, Self::RowLabels | Self::Text)
    }

    /// Returns the value type and the interpretation of ambiguous cells. `None` for text.
    pub(super) fn to_value_format(self) -> Option<(ValueType, Interpretation)> {
        match self {
            Self::Number => Some((ValueType::Number, Interpretation::First)),
            Self::NumberWithComma => Some((ValueType::Number, Interpretation::Second)),
            Self::Date => Some((ValueType::Date, Interpretation::First)),
            Self::DateMonthFirst => Some((ValueType::Date, Interpretation::Second)),
            Self::SchoolYear => Some((ValueType::YearAndTwoDigits, Interpretation::Second)),
            Self::HoursAndMinutes => Some((ValueType::Time, Interpretation::First)),
            Self::MinutesAndSeconds => Some((ValueType::Time, Interpretation::Second)),
            Self::RowLabels | Self::Text | Self::Unused => None,
        }
    }
}
