//! A format-independent grid of cells, each parsed once. Header detection is in `layout`.

mod builder;
mod cells;
mod crop;

use std::borrow::Cow;
use std::ops::Range;

pub use builder::GridBuilder;
pub use cells::{CellContent, CellMetadata, GridColumn, TextStorage};

use crate::core::text::cell::{Value, truncate_for_display};

/// Chunk size of long loops, since browsers switch to optimised wasm only between calls.
pub(crate) const ROWS_PER_CALL: usize = 4096;

/// The text of a cell whose formula has no result.
pub(crate) const UNCALCULATED_TEXT: &str = "formula not calculated";

/// Bitmasks of a row's cells by content, one bit per column. Columns from 63 share the last bit.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RowShape {
    pub values: u64,
    pub texts: u64,
    /// Cells such as `NA`.
    pub missing: u64,
    /// The number of fields in the line of text, including empty ones.
    pub width: u32,
    pub line: LineKind,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum LineKind {
    #[default]
    Data,
    /// Starts with a comment marker such as `#`. Its cells are text, since they may be a header.
    Comment,
    /// A horizontal rule, or prose between lines of whitespace-aligned text.
    Decoration,
    /// Aligned text whose tokens can't be mapped to columns. The first cell holds the whole line.
    Misaligned,
}

/// Consecutive rows with one shape (run-length encoding). A regular file has two or three runs.
pub struct RowRun {
    pub rows: Range<usize>,
    pub shape: RowShape,
    /// The total length, in bytes, of the text parsed as values.
    pub value_bytes: usize,
}

#[derive(Default)]
pub struct Grid {
    pub columns: Vec<GridColumn>,
    /// Sorted by row. Blank rows are omitted.
    pub runs: Vec<RowRun>,
    /// Rows that the sheet hides, in order.
    pub hidden: Vec<Range<usize>>,
    /// Columns that the sheet hides.
    pub hidden_columns: Vec<Range<usize>>,
    /// For a workbook, the timestamp of serial date 0, in milliseconds.
    pub epoch: Option<f64>,
    /// `(row, line number)` for each row that follows a multi-line row.
    line_jumps: Vec<(usize, usize)>,
}

pub(crate) fn column_bit(column: usize) -> u64 {
    1 << column.min(63)
}

impl RowShape {
    pub fn filled(self) -> u64 {
        self.values | self.texts | self.missing
    }
}

impl Grid {
    pub fn row_count(&self) -> usize {
        self.runs.last().map_or(0, |last| last.rows.end)
    }

    pub(crate) fn is_workbook(&self) -> bool {
        self.epoch.is_some()
    }

    /// Returns the runs that overlap `rows`, clipped to `rows`.
    pub(crate) fn iter_shapes(
        &self,
        rows: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, RowShape)> {
        let first = self.runs.partition_point(|run| run.rows.end <= rows.start);
        let clip = move |run: &RowRun| {
            let clipped = run.rows.start.max(rows.start)..run.rows.end.min(rows.end);
            (!clipped.is_empty()).then_some((clipped, run.shape))
        };
        self.runs[first..].iter().map_while(clip)
    }

    pub fn shape(&self, row: usize) -> RowShape {
        let first_run = self.iter_shapes(row..row + 1).next();
        first_run.map_or_else(RowShape::default, |(_, shape)| shape)
    }

    /// Returns the nearest non-blank row before `row`.
    pub(crate) fn find_previous_row(&self, row: usize) -> Option<usize> {
        let before = self.runs.partition_point(|run| run.rows.start < row);
        Some(self.runs[before.checked_sub(1)?].rows.end.min(row) - 1)
    }

    /// Returns the nearest non-blank row after `row`.
    pub(crate) fn find_next_row(&self, row: usize) -> Option<usize> {
        let next = self.iter_shapes(row + 1..usize::MAX).next();
        next.map(|(rows, _)| rows.start)
    }

    /// Whether a blank row precedes `row`, in a file that is not double-spaced.
    pub(crate) fn is_after_blank_row(&self, row: usize) -> bool {
        let gap_above = |row: usize| self.find_previous_row(row).filter(|above| above + 1 < row);
        let is_double_spaced = |above| {
            let is_first = self.find_previous_row(above).is_none();
            (is_first || gap_above(above).is_some())
                && self.find_next_row(row).is_none_or(|below| below > row + 1)
                && gap_above(above).is_none_or(|higher| {
                    self.find_previous_row(higher).is_none() || gap_above(higher).is_some()
                })
        };
        gap_above(row).is_some_and(|above| !is_double_spaced(above))
    }

    /// Returns the 1-based line number at which `row` starts.
    pub(crate) fn get_line_number(&self, row: usize) -> usize {
        let jumps = self.line_jumps.partition_point(|&(jump_row, _)| jump_row <= row);
        let (jump_row, line) = jumps.checked_sub(1).map_or((0, 1), |i| self.line_jumps[i]);
        line + (row - jump_row)
    }

    /// Returns the rows that follow a multi-line row.
    pub(crate) fn iter_line_jump_rows(&self) -> impl Iterator<Item = usize> {
        self.line_jumps.iter().map(|&(row, _)| row)
    }

    pub fn value(&self, row: usize, column: usize) -> Option<Value> {
        self.columns.get(column)?.value(row)
    }

    pub fn text(&self, row: usize, column: usize) -> Cow<'_, str> {
        let cells = self.columns.get(column);
        cells.map_or("".into(), |cells| cells.text(row))
    }

    pub fn texts(&self, row: usize) -> impl Iterator<Item = Cow<'_, str>> {
        self.columns.iter().map(move |cells| cells.text(row))
    }

    /// Joins the non-empty cells of `row` into a truncated line, for messages.
    pub fn format_row(&self, row: usize) -> String {
        let filled: Vec<_> = self.texts(row).filter(|text| !text.is_empty()).collect();
        truncate_for_display(&filled.join(" | "))
    }
}
