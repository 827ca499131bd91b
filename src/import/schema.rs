//! The schema of a grid: the table's location and each column's kind, inferred and then
//! overridden by the user's settings.

use std::ops::Range;

use super::columns::{InferenceContext, InferredKinds, TypeCounts, infer_kinds};
use super::error::ReadError;
use super::grid::Grid;
use super::layout::{self, Header, TableBlock, TableRows};
use super::limits;
use super::outcome::AmbiguityPrompt;
use super::overrides::{ColumnKind, ImportOverrides, Separator};

pub struct TableSchema {
    pub header: Option<Header>,
    /// From the first row of data to the last.
    pub range: Range<usize>,
    pub rows: TableRows,
    /// Each column's name and unit, as the header gives them.
    pub headings: Vec<(String, String)>,
    pub type_counts: Vec<TypeCounts>,
    pub kinds: Vec<ColumnKind>,
    /// `(column, assumption text)` for each column whose inferred kind is uncertain.
    pub assumptions: Vec<(usize, &'static str)>,
    /// An ambiguity that the user must resolve before the table is built.
    pub prompt: Option<AmbiguityPrompt>,
}

/// Returns the block below an overridden header, else the overridden index, else the best block.
pub(crate) fn select_block(blocks: &[TableBlock], overrides: &ImportOverrides) -> Option<usize> {
    let block_below = |row: usize| blocks.iter().position(|block| block.rows.end > row + 1);
    let by_header = overrides.header.flatten().and_then(block_below);
    let by_index = overrides.table.filter(|&table| table < blocks.len());
    by_header.or(by_index).or_else(|| layout::select_best_block(blocks))
}

impl TableSchema {
    /// `separator` is `None` for a workbook.
    pub(crate) fn infer(
        grid: &Grid,
        blocks: &[TableBlock],
        index: usize,
        separator: Option<Separator>,
        overrides: &ImportOverrides,
    ) -> Self {
        let block = &blocks[index];
        let next = blocks.get(index + 1);
        let limit = next.map_or(grid.row_count(), |next| {
            next.header.map_or(next.rows.start, |header| header.row)
        });
        let inferred = block.compute_row_range(grid, limit);
        let (header, start) = match overrides.header {
            Some(Some(row)) => {
                let first = overrides.first_row.unwrap_or(block.first_value_row);
                let header = layout::build_header(grid, row, first.max(row + 1));
                (Some(header), header.end)
            }
            Some(None) => (None, block.header.map_or(inferred.start, |header| header.row)),
            None => (block.header, inferred.start),
        };
        let start = overrides.first_row.unwrap_or(start);
        let header = header.filter(|header| header.row < start);
        let end = overrides.last_row.map_or(inferred.end, |last| last.saturating_add(1));
        let range = start..end.min(grid.row_count()).max(start);
        let has_commas = separator == Some(Separator::Comma);
        let rows = TableRows::new(grid, block, header, range.clone(), has_commas);
        let headings = layout::parse_headings(grid, header);
        let type_counts: Vec<_> =
            grid.columns.iter().map(|cells| TypeCounts::new(cells, &rows)).collect();
        let InferredKinds { kinds, assumptions, prompt } = infer_kinds(&InferenceContext {
            grid,
            rows: &rows,
            type_counts: &type_counts,
            headings: &headings,
            separator,
            overrides,
        });
        Self { header, range, rows, headings, type_counts, kinds, assumptions, prompt }
    }

    /// Checks that a table can be built. The error is a user-facing message.
    pub fn validate(&self, grid: &Grid) -> Result<(), ReadError> {
        limits::check_table_rows(self.rows.count())?;
        let misaligned = &self.rows.misaligned_rows;
        if let Some(header) = self.header.filter(|_| 2 * misaligned.len() > self.rows.count()) {
            let row = self.rows.to_grid_row(misaligned[0]);
            return Err(ReadError::RowWidthMismatch {
                line: grid.get_line_number(row),
                width: grid.shape(row).width,
                header_line: grid.get_line_number(header.row),
                header_width: grid.shape(header.row).width,
            });
        }
        match self.rows.count() > 0
            && self.kinds.iter().any(|kind| kind.to_value_format().is_some())
        {
            true => Ok(()),
            false => Err(ReadError::NoNumericColumn),
        }
    }

    pub(crate) fn get_column_name(&self, column: usize) -> String {
        match self.headings[column].0.as_str() {
            "" => format!("Column {}", column + 1),
            name => name.into(),
        }
    }
}
