//! Builds a `Grid` in row-major order and enforces the size limits.

use std::ops::Range;

use super::cells::{CellContent, CellMetadata, GridColumn, TextStorage};
use super::{Grid, LineKind, RowRun, RowShape, UNCALCULATED_TEXT, column_bit};
use crate::core::data::MAX_COLUMNS;
use crate::core::text::cell::{self, Cell, DecimalLiteral, Value};
use crate::import::error::ReadError;
use crate::import::limits::{self, MAX_CELL_BYTES};

#[derive(Default)]
pub struct GridBuilder {
    grid: Grid,
    row: usize,
    shape: RowShape,
    value_bytes: usize,
    /// Shared strings can repeat without limit, so the file size does not bound this.
    retained_bytes: usize,
}

impl GridBuilder {
    pub(crate) fn for_sheet(epoch: f64) -> Self {
        let mut builder = Self::default();
        builder.grid.epoch = Some(epoch);
        builder
    }

    pub fn row(&self) -> usize {
        self.row
    }

    fn line(&self) -> usize {
        self.grid.get_line_number(self.row)
    }

    /// Checks the limits for a final `row_count` and the columns so far, before memory is used.
    pub(crate) fn check_row_count(&self, row_count: usize) -> Result<(), ReadError> {
        let column_count = self.grid.columns.len();
        limits::check_rows(row_count, column_count, limits::compute_max_rows(column_count) + 1)
    }

    /// Reserves exact capacity in the active columns, since doubling would waste up to half.
    pub(crate) fn reserve_rows(&mut self, rows: usize) {
        let rows = rows.min(limits::compute_max_rows(self.grid.columns.len()));
        for cells in &mut self.grid.columns {
            if cells.metadata.len() >= self.row {
                let additional = rows.saturating_sub(cells.metadata.len());
                cells.metadata.reserve_exact(additional);
                cells.amounts.reserve_exact(additional);
            }
        }
    }

    #[inline(always)]
    fn get_column_mut(&mut self, column: usize) -> Result<&mut GridColumn, ReadError> {
        if column >= self.grid.columns.len() {
            self.add_columns(column + 1)?;
        }
        Ok(&mut self.grid.columns[column])
    }

    #[cold]
    fn add_columns(&mut self, columns: usize) -> Result<(), ReadError> {
        limits::check_columns(columns, self.line())?;
        limits::check_rows(self.row + 1, columns, self.line())?;
        self.grid.columns.resize_with(columns, GridColumn::default);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn push_literal(
        &mut self,
        column: usize,
        literal: DecimalLiteral,
    ) -> Result<(), ReadError> {
        let metadata = CellMetadata {
            content: CellContent::Value(literal.value.value_type, literal.value.ambiguity),
            text_storage: match literal.has_comma {
                true => TextStorage::DecimalComma(literal.decimal_places),
                false => TextStorage::DecimalPoint(literal.decimal_places),
            },
            unit: 0,
        };
        let row = self.row;
        self.get_column_mut(column)?.push(row, metadata, literal.value.amount);
        self.shape.values |= column_bit(column);
        self.value_bytes += literal.length;
        Ok(())
    }

    /// Trims and parses `text`, and stores it in `column` of the current row.
    pub(crate) fn push_cell(&mut self, column: usize, text: &str) -> Result<(), ReadError> {
        let text = cell::trim_cell(text);
        match cell::parse_decimal_literal(text.as_bytes(), true) {
            Some(literal) if literal.length == text.len() => self.push_literal(column, literal),
            _ => self.push_parsed(column, text, Cell::parse(text)),
        }
    }

    /// Stores `text` as text, without parsing it as a value.
    pub(crate) fn push_text(&mut self, column: usize, text: &str) -> Result<(), ReadError> {
        match cell::trim_cell(text) {
            "" => Ok(()),
            text => self.push_parsed(column, text, Cell::Text),
        }
    }

    /// Stores a formula that has no result, as a missing value.
    pub(crate) fn push_uncalculated(&mut self, column: usize) -> Result<(), ReadError> {
        self.push_parsed(column, UNCALCULATED_TEXT, Cell::Missing)
    }

    /// Stores `text` as a marker of a missing value.
    pub(super) fn push_missing(&mut self, column: usize, text: &str) -> Result<(), ReadError> {
        self.push_parsed(column, text, Cell::Missing)
    }

    fn push_parsed(&mut self, column: usize, text: &str, cell: Cell) -> Result<(), ReadError> {
        let (content, unit, amount) = match cell {
            Cell::Empty => return Ok(()),
            Cell::Missing => (CellContent::Missing, 0, f64::NAN),
            Cell::Text => (CellContent::Text, 0, f64::NAN),
            Cell::Value(value, unit) => match self.get_column_mut(column)?.intern_unit(unit) {
                Some(unit) => {
                    (CellContent::Value(value.value_type, value.ambiguity), unit, value.amount)
                }
                None => (CellContent::Text, 0, f64::NAN),
            },
        };
        match content {
            CellContent::Value(..) => {
                self.shape.values |= column_bit(column);
                self.value_bytes += text.len();
            }
            CellContent::Missing => self.shape.missing |= column_bit(column),
            CellContent::Text | CellContent::Empty => self.shape.texts |= column_bit(column),
        }
        let (row, text) = (self.row, &text[..text.floor_char_boundary(MAX_CELL_BYTES)]);
        self.retained_bytes += text.len();
        let cells = self.get_column_mut(column)?;
        let text_storage = TextStorage::Verbatim;
        let metadata = CellMetadata { content, text_storage, unit };
        cells.push(row, metadata, amount);
        cells.store_text(row, text);
        limits::check_text(self.retained_bytes)
    }

    /// Stores a workbook's binary value, with the unit from its number format.
    pub(crate) fn push_stored(
        &mut self,
        column: usize,
        value: Value,
        unit: &str,
    ) -> Result<(), ReadError> {
        let row = self.row;
        let cells = self.get_column_mut(column)?;
        let metadata = CellMetadata {
            content: CellContent::Value(value.value_type, value.ambiguity),
            text_storage: TextStorage::Binary,
            unit: cells.intern_unit(unit).unwrap_or(0),
        };
        cells.push(row, metadata, value.amount);
        self.shape.values |= column_bit(column);
        Ok(())
    }

    /// Ends a row of text that was split into `width` cells.
    #[inline]
    pub(crate) fn end_line(&mut self, width: usize, line: LineKind) -> Result<(), ReadError> {
        (self.shape.width, self.shape.line) = (width as u32, line);
        self.advance_to_row(self.row + 1)
    }

    /// Records that the row just ended contained `count` embedded line breaks.
    pub(crate) fn skip_lines(&mut self, count: usize) {
        self.grid.line_jumps.push((self.row, self.line() + count));
    }

    /// Records that the current row starts at the 1-based `line`.
    pub(crate) fn set_line(&mut self, line: usize) {
        if line != self.line() {
            self.grid.line_jumps.push((self.row, line));
        }
    }

    /// Ends the current row. Any rows before `row` are blank.
    fn advance_to_row(&mut self, row: usize) -> Result<(), ReadError> {
        let shape = std::mem::take(&mut self.shape);
        let value_bytes = std::mem::take(&mut self.value_bytes);
        if shape.filled() != 0 {
            match self.grid.runs.last_mut() {
                Some(last) if last.rows.end == self.row && last.shape == shape => {
                    last.rows.end += 1;
                    last.value_bytes += value_bytes;
                }
                _ => {
                    self.grid.runs.push(RowRun { rows: self.row..self.row + 1, shape, value_bytes })
                }
            }
            if !limits::is_within_limits(self.row + 1, self.grid.columns.len()) {
                limits::check_rows(self.row + 1, self.grid.columns.len(), self.line())?;
            }
        }
        self.row = row;
        Ok(())
    }

    /// Advances to `row` and checks the row limit, since a sheet can skip any number of rows.
    pub(crate) fn seek_row(&mut self, row: usize) -> Result<(), ReadError> {
        self.advance_to_row(row)?;
        let rows = row.saturating_add(1);
        limits::check_rows(rows, self.grid.columns.len(), rows)
    }

    pub(crate) fn hide_rows(&mut self, rows: Range<usize>) {
        match self.grid.hidden.last_mut() {
            Some(last) if last.end == rows.start => last.end = rows.end,
            _ => self.grid.hidden.push(rows),
        }
    }

    pub(crate) fn hide_columns(&mut self, columns: Range<usize>) {
        // A valid sheet lists each column once, in order.
        if self.grid.hidden_columns.len() < MAX_COLUMNS {
            self.grid.hidden_columns.push(columns);
        }
    }

    pub fn finish(mut self) -> Result<Grid, ReadError> {
        self.advance_to_row(self.row + 1)?;
        self.grid.hidden.sort_by_key(|rows| rows.start);
        Ok(self.grid)
    }
}
