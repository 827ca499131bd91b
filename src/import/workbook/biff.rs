//! Parses the xls records that calamine does not expose: number formats, hidden rows and columns.
//! Names and layouts are those of Microsoft's [MS-XLS], section 2.4.

use std::collections::BTreeMap;
use std::ops::Range;

use super::container::format_corrupt_error;
use super::number_format::NumberFormat;
use crate::import::error::ReadError;

const BOF: u16 = 0x0809;
const EOF: u16 = 0x000A;
const FILE_PASS: u16 = 0x002F;
const BOUND_SHEET: u16 = 0x0085;
const FORMAT: u16 = 0x041E;
const XF: u16 = 0x00E0;
const ROW: u16 = 0x0208;
const COL_INFO: u16 = 0x007D;
const FORMULA: u16 = 0x0006;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027E;
const MUL_RK: u16 = 0x00BD;
const MERGE_CELLS: u16 = 0x00E5;
const BIFF8: u16 = 0x0600;
const ROW_IS_HIDDEN: u16 = 0x0020;
const COLUMN_IS_HIDDEN: u16 = 0x0001;

#[derive(Default)]
pub struct WorkbookStyles {
    /// Indexed by cell style (XF index).
    formats: Vec<NumberFormat>,
    sheets: Vec<SheetStyles>,
}

#[derive(Default)]
struct SheetStyles {
    hidden_rows: Vec<u16>,
    hidden_columns: Vec<Range<usize>>,
    /// `(row, column, style)` of each numeric cell, sorted.
    styles: Vec<(u16, u16, u16)>,
}

fn read_u16(data: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*data.get(offset..)?.first_chunk()?))
}

/// Returns each record's type and data, up to the end of the substream at the start of `bytes`.
/// Skips nested substreams, such as charts.
fn iter_records(mut bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, length) = (read_u16(bytes, 0)?, usize::from(read_u16(bytes, 2)?));
            let data;
            (data, bytes) = bytes[4..].split_at_checked(length)?;
            match kind {
                BOF => depth += 1,
                EOF if depth <= 1 => return None,
                EOF => depth -= 1,
                _ => {}
            }
            if depth == 1 && kind != EOF {
                return Some((kind, data));
            }
        }
    })
}

/// The text of a Format record. Before BIFF8 its length took one byte, and it had no flags.
fn parse_format_code(data: &[u8], is_biff8: bool) -> Option<String> {
    let (is_wide, text) = match is_biff8 {
        true => (data.get(4)? & 1 == 1, data.get(5..)?),
        false => (false, data.get(3..)?),
    };
    let units: Vec<u16> = match is_wide {
        true => text.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
        false => text.iter().map(|&byte| u16::from(byte)).collect(),
    };
    Some(String::from_utf16_lossy(&units))
}

impl WorkbookStyles {
    pub fn parse(bytes: &[u8]) -> Result<Self, ReadError> {
        let (mut codes, mut format_ids, mut offsets) = (BTreeMap::new(), Vec::new(), Vec::new());
        let mut is_biff8 = true;
        for (kind, data) in iter_records(bytes) {
            match kind {
                BOF => is_biff8 = read_u16(data, 0) == Some(BIFF8),
                FILE_PASS => return Err(ReadError::PasswordProtected),
                FORMAT => codes.extend(read_u16(data, 0).zip(parse_format_code(data, is_biff8))),
                XF => format_ids.push(read_u16(data, 2).unwrap_or(0)),
                BOUND_SHEET => {
                    offsets.push(data.first_chunk().map_or(0, |&offset| u32::from_le_bytes(offset)))
                }
                _ => {}
            }
        }
        let format = |id: u16| NumberFormat::new(id.into(), codes.get(&id));
        // Parse each offset only once, which bounds the running time.
        let mut seen = std::collections::BTreeSet::new();
        let sheet = |start: u32| {
            let bytes = bytes.get(start as usize..).filter(|_| seen.insert(start));
            SheetStyles::parse(bytes.unwrap_or_default())
        };
        Ok(Self {
            formats: format_ids.into_iter().map(format).collect(),
            sheets: offsets.into_iter().map(sheet).collect::<Result<_, _>>()?,
        })
    }

    pub(crate) fn hidden_rows(&self, sheet: usize) -> impl Iterator<Item = usize> {
        let rows = self.sheets.get(sheet).map(|sheet| &sheet.hidden_rows);
        rows.into_iter().flatten().map(|&row| usize::from(row))
    }

    pub(crate) fn hidden_columns(&self, sheet: usize) -> impl Iterator<Item = Range<usize>> {
        self.sheets.get(sheet).into_iter().flat_map(|sheet| sheet.hidden_columns.iter().cloned())
    }

    pub(crate) fn get_format(
        &self,
        sheet: usize,
        row: usize,
        column: usize,
    ) -> Option<&NumberFormat> {
        let styles = &self.sheets.get(sheet)?.styles;
        let position =
            |&(row, column, _): &(u16, u16, u16)| (usize::from(row), usize::from(column));
        let index = styles.binary_search_by_key(&(row, column), position).ok()?;
        self.formats.get(usize::from(styles[index].2))
    }
}

impl SheetStyles {
    fn parse(bytes: &[u8]) -> Result<Self, ReadError> {
        if read_u16(bytes, 0).is_some_and(|kind| kind != BOF) {
            return Err(format_corrupt_error("a sheet has no start"));
        }
        let mut sheet = Self::default();
        for (kind, data) in iter_records(bytes) {
            // calamine panics on a truncated record, and in wasm a panic terminates the worker.
            let is_truncated = |count: u16| data.len() < 2 + 8 * usize::from(count);
            if kind == MERGE_CELLS && read_u16(data, 0).is_none_or(is_truncated) {
                return Err(format_corrupt_error("a list of merged cells is cut short"));
            }
            let (Some(row), Some(column)) = (read_u16(data, 0), read_u16(data, 2)) else {
                continue;
            };
            match kind {
                ROW if read_u16(data, 12).is_some_and(|flags| flags & ROW_IS_HIDDEN != 0) => {
                    sheet.hidden_rows.push(row);
                }
                // This record starts with its first and last column.
                COL_INFO
                    if read_u16(data, 8).is_some_and(|flags| flags & COLUMN_IS_HIDDEN != 0) =>
                {
                    sheet.hidden_columns.push(usize::from(row)..usize::from(column) + 1);
                }
                FORMULA | NUMBER | RK => {
                    sheet.styles.extend(read_u16(data, 4).map(|style| (row, column, style)))
                }
                MUL_RK => {
                    let styles =
                        data[4..].as_chunks::<6>().0.iter().filter_map(|cell| read_u16(cell, 0));
                    let column_styles = (column..=u16::MAX).zip(styles);
                    sheet.styles.extend(column_styles.map(|(column, style)| (row, column, style)));
                }
                _ => {}
            }
        }
        sheet.styles.sort_unstable();
        Ok(sheet)
    }
}
