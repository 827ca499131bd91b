//! Format-independent row output for the exported calculations.

use std::io;

use crate::core::data::{Column, ExclusionReason, Table};
use crate::core::measures::Scores;
use crate::core::text::ColumnType;

const ROWS_PER_PROGRESS_UPDATE: usize = 8_192;

type TotalAccessor = fn(&Scores) -> f64;

/// Summary rows: each label, and the accessor for its value in the squared error column.
pub(crate) const TOTALS: [(&str, TotalAccessor); 5] = [
    ("Sum", |scores| scores.sum_of_squares),
    ("Count", |scores| scores.count as f64),
    ("MSE", |scores| scores.mse),
    ("RMSE", Scores::rmse),
    ("MAE", |scores| scores.mae),
];

pub(crate) fn describe_skipped_row(table: &Table, row: usize) -> &'static str {
    match (table.is_excluded(row), table.find_exclusion_reason(row)) {
        (true, Some(ExclusionReason::Hidden)) => "left out: hidden in the sheet",
        (true, Some(_)) => "left out: a summary of other rows",
        (true, None) => "left out",
        (false, _) => "skipped: a number is missing",
    }
}

/// A streaming writer, so that the file is never buffered in full.
pub trait RowWriter {
    /// Writes a text cell. An empty `text` gives an empty cell.
    fn write_text(&mut self, text: &str);
    /// Writes a numeric cell. `digits` is a finite number in locale-independent notation.
    fn write_number(&mut self, digits: &str);
    fn end_row(&mut self) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;

    /// Writes a finite `value` at full precision.
    fn write_value(&mut self, value: f64) {
        let mut buffer = ryu::Buffer::new();
        // Adding zero turns −0 into 0.
        let digits = buffer.format_finite(value + 0.0);
        self.write_number(digits.strip_suffix(".0").unwrap_or(digits));
    }
}

/// Writes rows that start with a label, followed by the cells that identify the row.
pub struct TableWriter<'a> {
    writer: Box<dyn RowWriter + 'a>,
    /// The first failure, after which nothing more is written.
    result: io::Result<()>,
    table: &'a Table,
    id_columns: Vec<&'a Column>,
    progress: &'a mut dyn FnMut(f32),
    /// Cell counts of the header and of the current row.
    column_count: Option<usize>,
    cell_count: usize,
    /// Whether the current row is hidden in its source sheet, so its name and numbers are omitted.
    is_hidden_row: bool,
}

impl<'a> TableWriter<'a> {
    pub(crate) fn new(
        table: &'a Table,
        id_columns: &[usize],
        writer: Box<dyn RowWriter + 'a>,
        progress: &'a mut dyn FnMut(f32),
    ) -> Self {
        let mut table_writer = Self {
            writer,
            result: Ok(()),
            table,
            id_columns: id_columns.iter().map(|&index| &table.columns[index]).collect(),
            progress,
            column_count: None,
            cell_count: 0,
            is_hidden_row: false,
        };
        table_writer.write_text("Row");
        id_columns.iter().for_each(|&index| table_writer.write_text(&table.columns[index].title()));
        table_writer
    }

    /// Writes a label as text, and any other cell as the number that is fitted.
    pub(crate) fn write_cell(&mut self, column: &Column, row: usize) {
        match column.is_categorical() && !self.is_hidden_row {
            true => self.write_text(column.get_label(row)),
            false => self.write_number(column.values[row]),
        }
    }

    /// Writes a date as text, so that it can be matched with its file's.
    fn write_id(&mut self, column: &Column, row: usize) {
        match column.column_type == ColumnType::Number || self.is_hidden_row {
            true => self.write_cell(column, row),
            false => self.write_text(&column.format_text(row)),
        }
    }

    fn end_row(&mut self) {
        let column_count = *self.column_count.get_or_insert(self.cell_count);
        self.write_blanks(column_count - self.cell_count);
        if self.result.is_ok() {
            self.result = self.writer.end_row();
        }
        (self.cell_count, self.is_hidden_row) = (0, false);
    }

    pub(crate) fn write_text(&mut self, text: &str) {
        if self.result.is_ok() {
            self.writer.write_text(text);
        }
        self.cell_count += 1;
    }

    /// Writes `value` at full precision, or an empty cell if it is not finite.
    pub(crate) fn write_number(&mut self, value: f64) {
        if !value.is_finite() || self.is_hidden_row || self.result.is_err() {
            return self.write_text("");
        }
        self.writer.write_value(value);
        self.cell_count += 1;
    }

    pub(crate) fn write_numbers(&mut self, values: [f64; 3]) {
        values.into_iter().for_each(|value| self.write_number(value));
    }

    /// The number of cells in the current row so far.
    pub(crate) fn cell_count(&self) -> usize {
        self.cell_count
    }

    pub(crate) fn write_blanks(&mut self, count: usize) {
        (0..count).for_each(|_| self.write_text(""));
    }

    /// Ends the current row and starts a summary row with `label`.
    pub(crate) fn start_summary_row(&mut self, label: &str) {
        self.end_row();
        self.write_text(label);
        self.write_blanks(self.id_columns.len());
    }

    pub(crate) fn start_data_row(&mut self, row: usize) {
        self.end_row();
        self.write_number((row + 1) as f64);
        self.is_hidden_row = self.table.is_hidden(row);
        (0..self.id_columns.len()).for_each(|index| self.write_id(self.id_columns[index], row));
        if row.is_multiple_of(ROWS_PER_PROGRESS_UPDATE) {
            (self.progress)(row as f32 / self.table.row_count() as f32);
        }
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.end_row();
        self.result?;
        self.writer.finish()
    }
}
