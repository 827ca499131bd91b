//! Workbook import: selects the format's reader and the sheet.

mod biff;
mod container;
mod merges;
mod number_format;
mod ods;
mod sheet_rank;
mod xls;
mod xlsx;
mod xlsx_sheet;
mod xml;

use super::error::ReadError;
use super::grid::Grid;
use super::limits;
use super::outcome::SourceFormat;
use super::progress::ImportProgress;
use container::Container;
use sheet_rank::SheetRank;

pub use container::is_container;

/// A sheet's name, and whether it is hidden.
type SheetInfo = (String, bool);

/// A reader for one workbook format. Each error is a user-facing message.
trait Workbook {
    fn list_sheets(&self) -> Vec<SheetInfo>;
    fn read_grid(&mut self, sheet: usize, progress: &mut ImportProgress)
    -> Result<Grid, ReadError>;
}

/// Reads the sheet `selected`, or else the first sheet of the highest `SheetRank`.
pub(crate) fn read_workbook(
    bytes: &[u8],
    selected: Option<usize>,
    progress: &mut ImportProgress,
) -> Result<(Grid, SourceFormat), ReadError> {
    let mut workbook: Box<dyn Workbook> = match container::open_container(bytes)? {
        Container::Xlsx(archive) => Box::new(xlsx::XlsxReader::open(archive)?),
        Container::Ods(archive) => Box::new(ods::OdsReader::open(archive)?),
        Container::Xls(stream) => Box::new(xls::XlsReader::open(bytes, &stream)?),
    };
    let (sheets, hidden): (Vec<String>, Vec<bool>) = workbook.list_sheets().into_iter().unzip();
    let mut order: Vec<usize> = (0..sheets.len()).collect();
    order.retain(|&sheet| selected.is_none_or(|selected| selected == sheet));
    order.sort_by_key(|&sheet| hidden[sheet]);
    let (mut best, mut cell_count) = (None::<(SheetRank, usize, Grid)>, 0);
    for sheet in order {
        progress.begin_stage(0.9);
        let has_table = best.as_ref().is_some_and(|(rank, _, _)| *rank >= SheetRank::List);
        let grid = match workbook.read_grid(sheet, progress) {
            Err(_) if has_table => break,
            grid => grid?,
        };
        let rank = SheetRank::new(&grid, &sheets[sheet], hidden[sheet]);
        cell_count += grid.columns.iter().map(|cells| cells.metadata.len()).sum::<usize>();
        if best.as_ref().is_none_or(|(best, _, _)| rank > *best) {
            best = Some((rank, sheet, grid));
        }
        if rank == SheetRank::Table || !limits::is_within_limits(cell_count / 10, 10) {
            break;
        }
    }
    match (best, selected) {
        (Some((_, sheet, grid)), _) => Ok((grid, SourceFormat::Workbook { sheets, sheet })),
        (None, Some(sheet)) => {
            Err(ReadError::SheetNotFound { index: sheet, sheet_count: sheets.len() })
        }
        (None, None) => Err(container::format_corrupt_error(())),
    }
}
