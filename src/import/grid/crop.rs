//! Copies a range of a grid's cells to a grid of their own.

use std::ops::Range;

use super::{CellContent, Grid, GridBuilder, LineKind, TextStorage};
use crate::import::cell_range::{CellPosition, CellRange};
use crate::import::error::ReadError;

/// Returns the parts of `ranges` within `bounds`, less `offset`.
fn clip_ranges(ranges: &[Range<usize>], bounds: &Range<usize>, offset: usize) -> Vec<Range<usize>> {
    let clipped =
        ranges.iter().map(|range| range.start.max(bounds.start)..range.end.min(bounds.end));
    let clipped = clipped.filter(|range| !range.is_empty());
    clipped.map(|range| range.start - offset..range.end - offset).collect()
}

impl Grid {
    fn create_builder(&self) -> GridBuilder {
        self.epoch.map_or_else(GridBuilder::default, GridBuilder::for_sheet)
    }

    /// Appends the cell at `(row, column)` to the current row of `builder`, in column `target`.
    fn copy_cell(
        &self,
        (row, column): CellPosition,
        builder: &mut GridBuilder,
        target: usize,
    ) -> Result<(), ReadError> {
        let Some(cells) = self.columns.get(column) else {
            return Ok(());
        };
        let metadata = cells.metadata(row);
        match (metadata.content, cells.value(row)) {
            (CellContent::Empty, _) => Ok(()),
            (CellContent::Text, _) => builder.push_text(target, &cells.text(row)),
            (CellContent::Missing, _) => builder.push_missing(target, &cells.text(row)),
            (CellContent::Value(..), Some(value))
                if metadata.text_storage == TextStorage::Binary =>
            {
                builder.push_stored(target, value, cells.unit(metadata.unit))
            }
            (CellContent::Value(..), _) => builder.push_cell(target, &cells.text(row)),
        }
    }

    /// Returns a grid with only the cells of `range`, at the same positions. With `has_commas`, a
    /// row that is wider than most is misaligned, since it may contain `1,300`.
    pub(crate) fn crop(&self, range: &CellRange, has_commas: bool) -> Result<Self, ReadError> {
        let mut builder = self.create_builder();
        let runs = || self.iter_shapes(range.rows.clone());
        let typical_runs =
            runs().max_by_key(|(rows, _)| rows.len()).into_iter().chain(runs().next());
        let width = typical_runs.map(|(_, shape)| shape.width).max().unwrap_or(0);
        let width = width.max(range.columns.end as u32);
        for (rows, shape) in runs() {
            let has_too_many =
                has_commas && shape.values.checked_shr(width).is_some_and(|overflow| overflow != 0);
            for row in rows {
                builder.seek_row(row)?;
                builder.set_line(self.get_line_number(row));
                if shape.line == LineKind::Misaligned || has_too_many {
                    builder.push_text(range.columns.start, &self.format_row(row))?;
                    builder.end_line(range.columns.end, LineKind::Misaligned)?;
                    continue;
                }
                for column in range.columns.clone() {
                    self.copy_cell((row, column), &mut builder, column)?;
                }
                builder.end_line(range.columns.end, shape.line)?;
            }
        }
        Ok(Self {
            hidden: clip_ranges(&self.hidden, &range.rows, 0),
            hidden_columns: clip_ranges(&self.hidden_columns, &range.columns, 0),
            ..builder.finish()?
        })
    }

    /// Returns the transpose of `range`. Cell `(row, column)` moves to
    /// `(column, row - range.rows.start)`.
    pub(crate) fn crop_transposed(&self, range: &CellRange) -> Result<Self, ReadError> {
        let mut builder = self.create_builder();
        for column in range.columns.start..range.columns.end.min(self.columns.len()) {
            builder.seek_row(column)?;
            for (target, row) in range.rows.clone().enumerate() {
                self.copy_cell((row, column), &mut builder, target)?;
            }
            builder.end_line(range.rows.len(), LineKind::Data)?;
        }
        Ok(Self {
            hidden: clip_ranges(&self.hidden_columns, &range.columns, 0),
            hidden_columns: clip_ranges(&self.hidden, &range.rows, range.rows.start),
            ..builder.finish()?
        })
    }
}
