//! Size limits for imported files. Each error is a user-facing message.

use super::error::{MAX_CELLS, ReadError};
use crate::core::data::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS};

/// Longer cell text is truncated. The limit fits a student code in a form response.
pub(crate) const MAX_CELL_BYTES: usize = 2_000;
/// Allowance for header and note rows, in addition to `MAX_ROWS`.
const MAX_NON_DATA_ROWS: usize = 1_000;
fn check_limit(size: usize, limit: usize, error: ReadError) -> Result<(), ReadError> {
    if size > limit {
        return Err(error);
    }
    Ok(())
}

pub(crate) fn check_bytes(bytes: usize) -> Result<(), ReadError> {
    check_limit(bytes, MAX_FILE_BYTES, ReadError::FileTooLarge)
}

pub(crate) fn check_decompressed_size(bytes: usize) -> Result<(), ReadError> {
    check_limit(bytes, MAX_FILE_BYTES, ReadError::WorkbookTooLarge)
}

pub(crate) fn check_text(bytes: usize) -> Result<(), ReadError> {
    check_limit(bytes, MAX_FILE_BYTES, ReadError::TextTooLong)
}

pub(crate) fn check_columns(columns: usize, line: usize) -> Result<(), ReadError> {
    check_limit(columns, MAX_COLUMNS, ReadError::TooManyColumns { line })
}

pub(crate) fn compute_max_rows(columns: usize) -> usize {
    MAX_ROWS.min(MAX_CELLS / columns.max(1)) + MAX_NON_DATA_ROWS
}

/// Whether a grid of this size is within the limits.
#[inline]
pub fn is_within_limits(rows: usize, columns: usize) -> bool {
    let rows = rows.saturating_sub(MAX_NON_DATA_ROWS);
    rows <= MAX_ROWS && rows as u64 * columns as u64 <= MAX_CELLS as u64
}

pub(crate) fn check_rows(rows: usize, columns: usize, line: usize) -> Result<(), ReadError> {
    check_table_rows(rows.saturating_sub(MAX_NON_DATA_ROWS))?;
    match is_within_limits(rows, columns) {
        true => Ok(()),
        false => Err(ReadError::TooManyCells { line }),
    }
}

pub(crate) fn check_table_rows(rows: usize) -> Result<(), ReadError> {
    check_limit(rows, MAX_ROWS, ReadError::TooManyRows)
}
