//! The result of an import. It is sent from the web worker to the page.

use serde::{Deserialize, Serialize};

use super::cell_range::CellRange;
use super::error::{JoinError, ReadError, TransposeError};
use super::overrides::{ColumnKind, ImportOverrides, Separator};
use crate::core::data::{ExclusionReason, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportOutcome {
    /// A table has at least two numeric columns and one row.
    pub result: Result<Table, ImportError>,
    /// `None` if the file has no cells to show.
    pub report: Option<ImportReport>,
}

/// The reason why an import produced no table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum ImportError {
    #[error("{}", .0.text)]
    Ambiguous(AmbiguityPrompt),
    /// A user-facing message with the cause and the remedy.
    #[error("{0}")]
    Rejected(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AmbiguityPrompt {
    pub text: String,
    pub options: Vec<PromptOption>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PromptOption {
    /// Such as "Thousands separator".
    pub label: String,
    /// Such as "1,234 is 1234".
    pub example: String,
    /// The overrides for importing the file again if the user selects this option.
    pub overrides: ImportOverrides,
}

/// The import settings that were used, with an excerpt of the cells. Row indices are 0-based.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportReport {
    pub source_format: SourceFormat,
    /// A description of each detected table. `table` is the index of the imported one.
    pub tables: Vec<String>,
    pub table: usize,
    pub header: Option<usize>,
    pub first_row: usize,
    pub last_row: usize,
    /// The number of rows in the file.
    pub row_count: usize,
    pub column_count: usize,
    /// The cells that the user selected.
    pub range: Option<CellRange>,
    /// Whether `range` was read with rows as variables. Then `columns` has an entry for each of its
    /// rows, and `header` is a column.
    pub has_row_variables: bool,
    pub columns: Vec<ColumnReport>,
    /// Whether any cell was treated as a missing-value sentinel.
    pub has_sentinels: bool,
    /// Whether rows and columns were swapped, by an override or by inference.
    pub is_transposed: bool,
    /// The rows near the header, the table's ends and the excluded rows.
    pub excerpt: Vec<ExcerptRow>,
}

/// The file format, with its format-specific settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SourceFormat {
    Text { encoding: String, separator: Separator },
    Workbook { sheets: Vec<String>, sheet: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnReport {
    pub kind: ColumnKind,
    pub unit: String,
    /// The units available for a date or time column. Empty if any text is accepted.
    pub unit_options: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExcerptRow {
    pub row: usize,
    pub role: RowRole,
    pub cells: Vec<String>,
    /// The imported columns whose text in this row could not be parsed.
    pub unparsed_columns: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum RowRole {
    Header,
    Units,
    Data,
    Excluded(ExclusionReason),
    /// A title, a note, a blank row, or part of another table.
    Ignored,
}

impl Default for SourceFormat {
    fn default() -> Self {
        Self::Workbook { sheets: Vec::new(), sheet: 0 }
    }
}

/// Formats the error, since the page only displays what the worker sends.
impl From<ReadError> for ImportError {
    fn from(error: ReadError) -> Self {
        Self::Rejected(error.to_string())
    }
}

impl From<TransposeError> for ImportError {
    fn from(error: TransposeError) -> Self {
        Self::Rejected(error.to_string())
    }
}

impl From<JoinError> for ImportError {
    fn from(error: JoinError) -> Self {
        Self::Rejected(error.to_string())
    }
}

impl ImportOutcome {
    pub fn from_error(reason: String) -> Self {
        Self { result: Err(ImportError::Rejected(reason)), report: None }
    }
}
