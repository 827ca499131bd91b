//! A rectangle of a sheet's cells, and its A1 notation.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A cell's 0-based `(row, column)`.
pub type CellPosition = (usize, usize);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellRange {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// Formats the 0-based `column` index as spreadsheet letters: A, B, …, Z, AA.
pub fn format_column_letters(column: usize) -> String {
    let prefix = (column / 26).checked_sub(1).map(format_column_letters);
    format!("{}{}", prefix.unwrap_or_default(), char::from(b'A' + (column % 26) as u8))
}

/// Parses a reference such as `B12` or `$b$12`.
fn parse_position(text: &str) -> Option<CellPosition> {
    let text = text.trim().replace('$', "").to_ascii_uppercase();
    let (letters, digits) = text.split_at(text.bytes().take_while(u8::is_ascii_uppercase).count());
    let add_letter = |number: usize, letter: u8| number * 26 + usize::from(letter - b'A') + 1;
    let column = (letters.len() <= 3).then(|| letters.bytes().fold(0, add_letter))?;
    Some((digits.parse::<u32>().ok()?.checked_sub(1)? as usize, column.checked_sub(1)?))
}

impl CellRange {
    /// The smallest range that contains both cells.
    pub fn from_corners(first: CellPosition, second: CellPosition) -> Self {
        let span = |a: usize, b: usize| a.min(b)..a.max(b) + 1;
        Self { rows: span(first.0, second.0), columns: span(first.1, second.1) }
    }

    /// Parses two opposite corners, such as `B3:F20`.
    pub fn parse(text: &str) -> Option<Self> {
        let (first, second) = text.split_once(':')?;
        Some(Self::from_corners(parse_position(first)?, parse_position(second)?))
    }

    pub fn contains(&self, (row, column): CellPosition) -> bool {
        self.rows.contains(&row) && self.columns.contains(&column)
    }
}

impl fmt::Display for CellRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let left = format_column_letters(self.columns.start);
        let right = format_column_letters(self.columns.end.saturating_sub(1));
        write!(formatter, "{left}{}:{right}{}", self.rows.start + 1, self.rows.end)
    }
}
