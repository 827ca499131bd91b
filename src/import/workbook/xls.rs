//! xls. calamine reads the cells' values, and `biff` their formats and which rows are hidden.

use std::io::Cursor;

use calamine::{Data, Reader, SheetVisible, XlsError, XlsOptions};

use super::biff::WorkbookStyles;
use super::container::format_corrupt_error;
use super::merges::MergedRanges;
use super::number_format::{EPOCH_1900, EPOCH_1904, NumberFormat};
use super::{SheetInfo, Workbook};
use crate::import::error::{MAX_XLS_CELLS, ReadError};
use crate::import::grid::{Grid, GridBuilder};
use crate::import::progress::ImportProgress;

pub struct XlsReader<'a> {
    workbook: calamine::Xls<Cursor<&'a [u8]>>,
    styles: WorkbookStyles,
}

impl<'a> XlsReader<'a> {
    pub fn open(bytes: &'a [u8], records: &[u8]) -> Result<Self, ReadError> {
        let styles = WorkbookStyles::parse(records)?;
        let mut options = XlsOptions::default();
        options.max_cells = MAX_XLS_CELLS;
        let workbook = calamine::Xls::new_with_options(Cursor::new(bytes), options);
        let workbook = workbook.map_err(|error| match error {
            XlsError::CellLimitExceeded { .. } => ReadError::TooManyXlsCells,
            XlsError::Password => ReadError::PasswordProtected,
            error => format_corrupt_error(error),
        })?;
        Ok(Self { workbook, styles })
    }
}

impl Workbook for XlsReader<'_> {
    fn list_sheets(&self) -> Vec<SheetInfo> {
        let sheets = self.workbook.sheets_metadata().iter();
        sheets.map(|sheet| (sheet.name.clone(), sheet.visible != SheetVisible::Visible)).collect()
    }

    fn read_grid(
        &mut self,
        sheet: usize,
        progress: &mut ImportProgress,
    ) -> Result<Grid, ReadError> {
        let name = self.workbook.sheets_metadata()[sheet].name.clone();
        let range = self.workbook.worksheet_range(&name).map_err(format_corrupt_error)?;
        let merged =
            self.workbook.merge_cells_by_sheet_name(&name).map_err(format_corrupt_error)?;
        let to_position = |(row, column): (u32, u32)| (row as usize, column as usize);
        let merged = merged.iter().map(|merge| (to_position(merge.start), to_position(merge.end)));
        let mut merges = MergedRanges::new(merged.collect());
        let epoch = if self.workbook.has_1904_epoch() { EPOCH_1904 } else { EPOCH_1900 };
        let mut grid = GridBuilder::for_sheet(epoch);
        self.styles.hidden_rows(sheet).for_each(|row| grid.hide_rows(row..row + 1));
        self.styles.hidden_columns(sheet).for_each(|columns| grid.hide_columns(columns));
        let (top, left) = to_position(range.start().unwrap_or_default());
        for (row, column, data) in range.used_cells() {
            let (row, column) = (top + row, left + column);
            if row != grid.row() {
                grid.seek_row(row)?;
                progress.report(row - top, range.height());
            }
            let format = self.styles.get_format(sheet, row, column);
            let mut push_number = |number, fallback: &NumberFormat| {
                format.unwrap_or(fallback).push_value(number, epoch, column, &mut grid)
            };
            match data {
                _ if merges.is_covered(row, column) => {}
                Data::Float(number) => push_number(*number, &NumberFormat::default())?,
                Data::Int(number) => push_number(*number as f64, &NumberFormat::default())?,
                Data::DateTime(days) => push_number(days.as_f64(), &NumberFormat::Date)?,
                other => grid.push_cell(column, &other.to_string())?,
            }
        }
        grid.finish()
    }
}
