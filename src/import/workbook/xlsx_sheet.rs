//! The cells of one sheet of an xlsx file.

use std::collections::BTreeMap;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::container::format_corrupt_error;
use super::merges::MergedRanges;
use super::number_format::NumberFormat;
use super::xml::{XmlReader, get_attribute, iter_tags, read_text};
use crate::core::data::Categories;
use crate::core::text::cell;
use crate::import::error::ReadError;
use crate::import::grid::{Grid, GridBuilder};
use crate::import::progress::ImportProgress;

/// The shared strings, number formats and epoch of a workbook.
pub struct SharedParts {
    pub strings: Categories,
    /// Indexed by cell style.
    pub formats: Vec<NumberFormat>,
    pub epoch: f64,
    /// Whether the workbook asks for a full calculation on load, as libraries that write one do.
    pub needs_calculation: bool,
}

struct SheetReader<'a> {
    xml: XmlReader<'a>,
    parts: &'a SharedParts,
    grid: GridBuilder,
    merges: MergedRanges,
    /// The default position of a row or cell without an `r` attribute.
    next_row: usize,
    next_column: usize,
    text: String,
    /// For each column with formulas, whether every stored result is 0.
    formula_columns: BTreeMap<usize, bool>,
    /// The columns in which a formula's result of 0 is a placeholder.
    placeholder_columns: &'a [usize],
}

pub(crate) fn read_sheet(
    xml: &str,
    parts: &SharedParts,
    progress: &mut ImportProgress,
) -> Result<Grid, ReadError> {
    let (grid, zero_columns) = read_cells(xml, parts, &[], progress)?;
    if zero_columns.is_empty() || !parts.needs_calculation {
        return Ok(grid);
    }
    drop(grid);
    Ok(read_cells(xml, parts, &zero_columns, progress)?.0)
}

/// Returns the grid, and the sorted columns in which the result of every formula is 0.
fn read_cells(
    xml: &str,
    parts: &SharedParts,
    placeholder_columns: &[usize],
    progress: &mut ImportProgress,
) -> Result<(Grid, Vec<usize>), ReadError> {
    let mut sheet = SheetReader {
        formula_columns: BTreeMap::new(),
        placeholder_columns,
        xml: Reader::from_str(xml),
        parts,
        grid: GridBuilder::for_sheet(parts.epoch),
        merges: parse_merged_ranges(xml),
        next_row: 0,
        next_column: 0,
        text: String::new(),
    };
    while sheet.read_row()? {
        progress.report(sheet.xml.buffer_position() as usize, xml.len());
    }
    let zero_columns = sheet.formula_columns.into_iter().filter(|&(_, is_zero)| is_zero);
    Ok((sheet.grid.finish()?, zero_columns.map(|(column, _)| column).collect()))
}

/// Reads a rich-text string into `text`, skipping phonetic (`rPh`) elements.
pub(crate) fn read_string(xml: &mut XmlReader, text: &mut String) -> Result<(), ReadError> {
    text.clear();
    read_text(xml, text, "rPh", |_| false)?;
    if text.contains("_x00") {
        *text = text.replace("_x000D_", "").replace("_x005F_", "_");
    }
    Ok(())
}

impl SheetReader<'_> {
    /// Reads to the end of a row. Returns `false` at the end of the sheet data.
    #[inline(never)]
    fn read_row(&mut self) -> Result<bool, ReadError> {
        loop {
            match self.xml.read_event().map_err(format_corrupt_error)? {
                Event::Start(tag) => match tag.local_name().as_ref() {
                    "c" => self.read_cell(&tag)?,
                    "row" => self.start_row(&tag)?,
                    "col" => self.read_column_properties(&tag),
                    _ => {}
                },
                Event::Empty(tag) => match tag.local_name().as_ref() {
                    "c" => self.next_column += 1,
                    "row" => self.start_row(&tag)?,
                    "col" => self.read_column_properties(&tag),
                    _ => {}
                },
                Event::End(tag) if tag.local_name().as_ref() == "row" => return Ok(true),
                Event::End(tag) if tag.local_name().as_ref() == "sheetData" => return Ok(false),
                Event::Eof => return Ok(false),
                _ => {}
            }
        }
    }

    fn read_column_properties(&mut self, tag: &BytesStart) {
        let get_number = |name| get_attribute(tag, name)?.parse::<usize>().ok();
        if let (Some(first), Some(last)) = (get_number("min"), get_number("max"))
            && matches!(get_attribute(tag, "hidden").as_deref(), Some("1" | "true"))
        {
            self.grid.hide_columns(first.saturating_sub(1)..last);
        }
    }

    fn start_row(&mut self, tag: &BytesStart) -> Result<(), ReadError> {
        let (mut line, mut is_hidden) = (self.next_row.saturating_add(1), false);
        for attribute in tag.attributes().with_checks(false).flatten() {
            match attribute.key.as_ref() {
                "r" => line = attribute.value.parse().map_err(format_corrupt_error)?,
                "hidden" => is_hidden = matches!(&*attribute.value, "1" | "true"),
                _ => {}
            }
        }
        if line <= self.next_row {
            return Err(format_corrupt_error("its rows are out of order"));
        }
        if is_hidden {
            self.grid.hide_rows(line - 1..line);
        }
        (self.next_row, self.next_column) = (line, 0);
        Ok(())
    }

    fn read_cell(&mut self, tag: &BytesStart) -> Result<(), ReadError> {
        let (mut column, mut style, mut kind) = (self.next_column, 0, None);
        for attribute in tag.attributes().with_checks(false).flatten() {
            match attribute.key.as_ref() {
                "r" => column = parse_column_index(&attribute.value).unwrap_or(column),
                "s" => style = attribute.value.parse().unwrap_or(0),
                "t" => kind = Some(attribute.value),
                _ => {}
            }
        }
        self.text.clear();
        let has_formula = match kind.as_deref() {
            Some("inlineStr") => self.read_inline_string().map(|()| false)?,
            _ => read_text(&mut self.xml, &mut self.text, "f", |_| false)?,
        };
        // A formula whose result is empty text has the type `str`.
        let is_uncalculated = has_formula
            && match self.text.trim_ascii() {
                "" => matches!(kind.as_deref(), None | Some("n")),
                result => {
                    *self.formula_columns.entry(column).or_insert(true) &= result == "0";
                    self.placeholder_columns.binary_search(&column).is_ok()
                }
            };
        let row = self.next_row.saturating_sub(1);
        let (text, parts, grid) = (self.text.trim_ascii(), self.parts, &mut self.grid);
        if (text.is_empty() && !is_uncalculated) || self.merges.is_covered(row, column) {
            self.next_column = self.next_column.max(column + 1);
            return Ok(());
        } else if column < self.next_column || self.next_row == 0 {
            return Err(format_corrupt_error("its cells are out of order"));
        } else if row != grid.row() {
            grid.seek_row(row)?;
        }
        self.next_column = column + 1;
        match (kind.as_deref(), parse_number(text)) {
            _ if is_uncalculated => grid.push_uncalculated(column),
            (Some("s"), Some(index)) => grid.push_cell(column, parts.strings.get(index as usize)),
            (Some("b"), _) => grid.push_cell(column, if text == "0" { "FALSE" } else { "TRUE" }),
            (None | Some("n"), Some(number)) => match parts.formats.get(style) {
                Some(format) => format.push_value(number, parts.epoch, column, grid),
                None => NumberFormat::default().push_value(number, parts.epoch, column, grid),
            },
            _ => grid.push_cell(column, text),
        }
    }

    /// Reads the `is` element, ignoring any formula or value, which duplicate its text.
    fn read_inline_string(&mut self) -> Result<(), ReadError> {
        loop {
            match self.xml.read_event().map_err(format_corrupt_error)? {
                Event::Start(tag) if tag.local_name().as_ref() == "is" => {
                    read_string(&mut self.xml, &mut self.text)?
                }
                Event::End(tag) if tag.local_name().as_ref() == "c" => return Ok(()),
                Event::Eof => return Err(format_corrupt_error("it ends within a cell")),
                _ => {}
            }
        }
    }
}

fn parse_number(text: &str) -> Option<f64> {
    let literal = cell::parse_decimal_literal(text.as_bytes(), false)
        .filter(|literal| literal.length == text.len());
    literal.map(|literal| literal.value.amount).or_else(|| text.parse().ok())
}

/// Parses the `mergeCell` elements, which follow `sheetData`.
fn parse_merged_ranges(xml: &str) -> MergedRanges {
    let end_of_cells = memchr::memmem::rfind(xml.as_bytes(), b"sheetData>");
    let trailer = end_of_cells.map_or("", |offset| &xml[offset + "sheetData>".len()..]);
    let parse_position = |name: &str| {
        let row: usize = name.trim_start_matches(char::is_alphabetic).parse().ok()?;
        Some((row.checked_sub(1)?, parse_column_index(name)?))
    };
    let merged = iter_tags(trailer).filter(|tag| tag.local_name().as_ref() == "mergeCell");
    let ranges = merged.filter_map(|tag| {
        let range = get_attribute(&tag, "ref")?;
        let (first, last) = range.split_once(':')?;
        Some((parse_position(first)?, parse_position(last)?))
    });
    MergedRanges::new(ranges.collect())
}

/// Returns the 0-based column index of a reference such as `B12`.
fn parse_column_index(name: &str) -> Option<usize> {
    let letters = name.bytes().take(3).take_while(u8::is_ascii_uppercase);
    let number = letters.fold(0, |number, letter| number * 26 + usize::from(letter - b'A') + 1);
    number.checked_sub(1)
}
