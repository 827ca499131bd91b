//! The selection in the grid of "How it was read", before it is applied.

use crate::import::{CellPosition, CellRange, ImportReport};

/// The rows that Page Up and Page Down move by.
const PAGE_ROWS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RangeSelection {
    /// The corner that stays fixed while the selection is extended.
    pub anchor: CellPosition,
    pub cursor: CellPosition,
}

impl RangeSelection {
    pub fn from_cell(cell: CellPosition) -> Self {
        Self { anchor: cell, cursor: cell }
    }

    /// The selected range of `report`, or else its first cell of data.
    pub fn from_report(report: &ImportReport) -> Self {
        match &report.range {
            Some(CellRange { rows, columns }) => Self {
                anchor: (rows.start, columns.start),
                cursor: (rows.end.saturating_sub(1), columns.end.saturating_sub(1)),
            },
            None => Self::from_cell((report.header.unwrap_or(report.first_row), 0)),
        }
    }

    /// Moves the cursor to `cell`, and the anchor too unless `is_extending`.
    pub fn move_to(self, cell: CellPosition, is_extending: bool) -> Self {
        Self { anchor: if is_extending { self.anchor } else { cell }, cursor: cell }
    }

    /// Returns the cell of `report`'s excerpt that `key` moves the cursor to. `has_control` moves
    /// to the edge of the filled cells, as in a spreadsheet. `None` for any other key.
    pub fn find_key_target(
        self,
        report: &ImportReport,
        key: &str,
        has_control: bool,
    ) -> Option<CellPosition> {
        let excerpt = &report.excerpt;
        let (last_index, last_column) =
            (excerpt.len().checked_sub(1)?, report.column_count.checked_sub(1)?);
        let index = excerpt.partition_point(|row| row.row < self.cursor.0).min(last_index);
        let column = self.cursor.1.min(last_column);
        let step = |direction: (isize, isize)| {
            let advance = |&(index, column): &CellPosition| {
                let next = (
                    index.checked_add_signed(direction.0)?,
                    column.checked_add_signed(direction.1)?,
                );
                (next.0 <= last_index && next.1 <= last_column).then_some(next)
            };
            let is_filled =
                |&(index, column): &CellPosition| !excerpt[index].cells[column].is_empty();
            let path = std::iter::successors(Some((index, column)), advance);
            let mut ahead = path.clone().skip(1);
            match has_control {
                false => ahead.next(),
                true if path.clone().take(2).all(|cell| is_filled(&cell)) => {
                    ahead.take_while(is_filled).last()
                }
                true => ahead.find(is_filled).or_else(|| path.last()),
            }
            .unwrap_or((index, column))
        };
        let (index, column) = match key {
            "ArrowUp" => step((-1, 0)),
            "ArrowDown" => step((1, 0)),
            "ArrowLeft" => step((0, -1)),
            "ArrowRight" => step((0, 1)),
            "PageUp" => (index.saturating_sub(PAGE_ROWS), column),
            "PageDown" => ((index + PAGE_ROWS).min(last_index), column),
            "Home" => (if has_control { 0 } else { index }, 0),
            "End" => (if has_control { last_index } else { index }, last_column),
            _ => return None,
        };
        Some((excerpt[index].row, column))
    }

    /// `None` for a single cell, which is not a table.
    pub fn to_range(self) -> Option<CellRange> {
        (self.anchor != self.cursor).then(|| CellRange::from_corners(self.anchor, self.cursor))
    }
}
