//! The errors of reading, transposing and joining tables.

use crate::core::data::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS};
use crate::core::text::{format_count, format_count_with_noun};

/// 400 MB of numbers. A 200 MB file of single digits would need twice that.
pub(crate) const MAX_CELLS: usize = 50_000_000;
/// calamine holds all of an xls file's sheets at once, at up to 32 bytes a cell.
pub(crate) const MAX_XLS_CELLS: usize = 10_000_000;
pub(crate) const MILLION: usize = 1_000_000;

const MAX_FILE_MEGABYTES: usize = MAX_FILE_BYTES / MILLION;
const LAYOUT_HINT: &str = "Put each number in a cell of its own, with one row for each point.";
const SAVE_AS_TABLE_HINT: &str = "Save the table as CSV or xlsx, or copy its cells and paste them.";
const ROW_LABELS_HINT: &str = "In the open table, choose “How it was read”, set that column to \
    “Row names”, and add the file again.";

/// Why a file yields no table. Line numbers are 1-based.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error(
        "The file is larger than the limit of {MAX_FILE_MEGABYTES} MB. Save fewer rows or columns."
    )]
    FileTooLarge,
    #[error(
        "Unpacked, the workbook is larger than the limit of {MAX_FILE_MEGABYTES} MB. \
        Copy the columns you need to a new file."
    )]
    WorkbookTooLarge,
    #[error(
        "Its text is longer than the limit of {MAX_FILE_MEGABYTES} MB. \
        Delete the columns you don't need."
    )]
    TextTooLong,
    #[error(
        "Line {line} has more columns than the limit of {MAX_COLUMNS}. \
        Delete the columns you don't need."
    )]
    TooManyColumns { line: usize },
    #[error("By line {line} the table passes the limit of {} million cells. \
        Save fewer rows or columns.", MAX_CELLS / MILLION)]
    TooManyCells { line: usize },
    #[error("The table is longer than the limit of {} million rows. Save fewer rows.", MAX_ROWS / MILLION)]
    TooManyRows,
    #[error("The sheets of this xls file span more than the limit of {} million cells. \
        Save it as xlsx or CSV.", MAX_XLS_CELLS / MILLION)]
    TooManyXlsCells,
    #[error("This is {0}, which can’t be read as a table. {SAVE_AS_TABLE_HINT}")]
    UnsupportedFormat(&'static str),
    #[error("This is a zip archive. Unzip it, and open the table that is in it.")]
    ZipArchive,
    #[error(
        "The workbook is protected by a password. \
        Open it in a spreadsheet and save a copy without one."
    )]
    PasswordProtected,
    #[error(
        "The workbook is cut off, as happens when a download stops early. \
        Download or save it again."
    )]
    TruncatedWorkbook,
    #[error("The workbook is damaged. Open it in a spreadsheet and save it again as xlsx or CSV.")]
    CorruptWorkbook,
    #[error("There is no sheet {}: the workbook has {sheet_count}. Choose one of those.", .index.saturating_add(1))]
    SheetNotFound { index: usize, sheet_count: usize },
    #[error("The sheet “{name}” can’t be used. {cause}")]
    InvalidSheet { name: String, cause: Box<Self> },
    #[error("It is empty. Choose a file or sheet with a table.")]
    Empty,
    #[error("No table of numbers was found. Line {line} reads “{text}”. {LAYOUT_HINT}")]
    NoTable { line: usize, text: String },
    #[error("No column of numbers was found in the table’s rows. {LAYOUT_HINT}")]
    NoNumericColumn,
    #[error(
        "Line {line} has {width} cells, but the header on line {header_line} has {header_width}. \
        If its numbers or names hold commas, put them in quotes or save with semicolons; \
        otherwise name every column."
    )]
    RowWidthMismatch { line: usize, width: u32, header_line: usize, header_width: u32 },
}

/// Why a table cannot be transposed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TransposeError {
    #[error("The table is empty, so there is nothing to swap.")]
    Empty,
    #[error(
        "Swapping would turn {0} rows into columns, and the limit is {MAX_COLUMNS} columns. \
        Keep only the rows you need."
    )]
    TooManyRows(usize),
}

/// Why a predictions file cannot be joined to the open table.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum JoinError {
    #[error("It has {} and the table has {}, and they share no id column to match rows on. \
        Give both an id column under the same heading.", format_count_with_noun(*.file_rows, "row"), format_count(*.table_rows))]
    RowCountMismatch { file_rows: usize, table_rows: usize },
    #[error(
        "None of its ids in “{key}” is in the table. It has ids such as “{file_id}”, and the \
        table such as “{table_id}”."
    )]
    DisjointIds { key: String, file_id: String, table_id: String },
    #[error(
        "No id in “{key}” stands once in the file and once in the table, so no row could be \
        matched. Give both a column with a different id for each row."
    )]
    NoUniqueIds { key: String },
    #[error(
        "The ids in “{key}” have too many digits to be told apart as numbers. {ROW_LABELS_HINT}"
    )]
    IdPrecisionLoss { key: String },
    #[error("Its ids are in “{key}”, which the open table has not kept. {ROW_LABELS_HINT}")]
    IdColumnDropped { key: String },
    #[error("It has ids, but no column of predictions.")]
    NoPredictions,
    #[error("A table can have at most {} columns.", format_count(MAX_COLUMNS))]
    TooManyColumns,
}
