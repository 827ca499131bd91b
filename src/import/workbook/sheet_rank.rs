//! Ranks a workbook's sheets by how likely each is to hold the data.

use crate::core::text::cell::is_listed;
use crate::import::grid::Grid;
use crate::import::layout::{self, TableBlock};

/// Words in the names of sheets that describe the data.
const NOTES_WORDS: &str = "notes note readme read about contents cover metadata meta info \
    information instructions legend description toc settings parameters hinweise inhalt notizen \
    deckblatt sommaire lisez notas léeme índice";
/// A table with this many rows is data, whatever its shape.
const MIN_LARGE_TABLE_ROWS: usize = 100;

/// In ascending order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SheetRank {
    NoValues,
    FewValues,
    /// A table on a sheet that is hidden, or named as notes.
    Auxiliary,
    /// A table that may be a list of settings, or numbers within notes.
    List,
    /// A table with several numbers in most rows.
    Table,
}

impl SheetRank {
    pub(super) fn new(grid: &Grid, name: &str, is_hidden: bool) -> Self {
        let blocks = layout::detect_blocks(grid);
        let Some(block) = layout::select_best_block(&blocks).map(|index| &blocks[index]) else {
            return Self::NoValues;
        };
        let name = name.to_lowercase();
        let is_notes = name
            .split(|character: char| !character.is_alphabetic())
            .any(|word| is_listed(word, NOTES_WORDS));
        if !block.is_substantial() || layout::check_is_table(grid, Some(block), false).is_err() {
            Self::FewValues
        } else if is_hidden || is_notes {
            Self::Auxiliary
        } else if block.value_row_count >= MIN_LARGE_TABLE_ROWS || is_dense(grid, block) {
            Self::Table
        } else {
            Self::List
        }
    }
}

fn is_dense(grid: &Grid, block: &TableBlock) -> bool {
    let runs = grid.iter_shapes(block.rows.clone());
    let row_count: usize =
        runs.filter(|(_, shape)| shape.values.count_ones() > 1).map(|(rows, _)| rows.len()).sum();
    2 * row_count > block.value_row_count
}
