//! OpenDocument spreadsheets, streamed from their XML.
//!
//! calamine expands every repeated cell of every sheet on opening, with no limit that can be
//! lowered, so a 1 KB file can fill the memory. It also drops percent and currency types.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::container::{Archive, format_corrupt_error, read_entry};
use super::number_format::{self, EPOCH_1900, NumberFormat};
use super::xml::{XmlReader, get_attribute, iter_tags, read_text};
use super::{SheetInfo, Workbook};
use crate::core::text::calendar::{DAY, SECOND};
use crate::core::text::cell::{Ambiguity, Cell, Interpretation, Value, ValueType};
use crate::import::error::ReadError;
use crate::import::grid::{Grid, GridBuilder};
use crate::import::limits;
use crate::import::progress::ImportProgress;

pub struct OdsReader {
    xml: String,
    /// Each sheet, with the byte range of its rows in `xml`.
    sheets: Vec<(SheetInfo, Range<usize>)>,
}

enum OdsCell {
    Text(String),
    Number(f64, NumberFormat),
    DateTime(Value),
}

impl OdsReader {
    pub fn open(mut archive: Archive) -> Result<Self, ReadError> {
        let content = read_entry(&mut archive, "content.xml")?.unwrap_or_default();
        let xml = String::from_utf8(content).map_err(format_corrupt_error)?;
        let mut reader = Reader::from_str(&xml);
        let (mut sheets, mut style, mut hidden_styles) = (Vec::new(), None, Vec::new());
        loop {
            match reader.read_event().map_err(format_corrupt_error)? {
                Event::Start(tag) if tag.name().as_ref() == "table:table" => {
                    let range = reader.read_to_end(tag.name()).map_err(format_corrupt_error)?;
                    let name = get_attribute(&tag, "table:name").unwrap_or_default();
                    let is_hidden =
                        hidden_styles.contains(&get_attribute(&tag, "table:style-name"));
                    sheets.push(((name, is_hidden), range.start as usize..range.end as usize));
                }
                Event::Start(tag) if tag.name().as_ref() == "style:style" => {
                    style = get_attribute(&tag, "style:name");
                }
                Event::Empty(tag)
                    if get_attribute(&tag, "table:display").as_deref() == Some("false") =>
                {
                    hidden_styles.push(style.clone());
                }
                Event::Eof => return Ok(Self { xml, sheets }),
                _ => {}
            }
        }
    }
}

impl Workbook for OdsReader {
    fn list_sheets(&self) -> Vec<SheetInfo> {
        self.sheets.iter().map(|(name, _)| name.clone()).collect()
    }

    fn read_grid(
        &mut self,
        sheet: usize,
        progress: &mut ImportProgress,
    ) -> Result<Grid, ReadError> {
        let xml = self.xml.get(self.sheets[sheet].1.clone()).unwrap_or("");
        let mut grid = GridBuilder::for_sheet(EPOCH_1900);
        read_hidden_columns(xml, &mut grid);
        let (mut cell_count, mut is_size_checked) = (0, false);
        visit_rows(xml, &mut |tag, rows, entries, offset| {
            // Repeats can expand a few bytes to the limit, so check it before they fill the memory.
            cell_count += rows.len() * entries.last().map_or(0, |(columns, _)| columns.end);
            if cell_count > xml.len() && !std::mem::replace(&mut is_size_checked, true) {
                visit_rows(xml, &mut |_, _, _, _| Ok(()))?;
            }
            rows.clone().try_for_each(|row| push_row(&mut grid, row, entries))?;
            if is_hidden(tag) {
                grid.hide_rows(rows);
            }
            progress.report(offset, xml.len());
            Ok(())
        })?;
        grid.finish()
    }
}

/// Receives a row element, the rows that it repeats over, its cells and its end offset in bytes.
type RowVisitor<'a> = dyn FnMut(&BytesStart, Range<usize>, &[(Range<usize>, OdsCell)], usize) -> Result<(), ReadError>
    + 'a;

/// Calls `visit` for each non-blank row element of a sheet's `xml`, after checking the limits.
fn visit_rows(xml: &str, visit: &mut RowVisitor) -> Result<(), ReadError> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut row, mut column_count) = (0_usize, 0);
    loop {
        match reader.read_event().map_err(format_corrupt_error)? {
            Event::Start(tag) if tag.name().as_ref() == "table:table-row" => {
                let entries = read_row(&mut reader, row.saturating_add(1))?;
                let end = row.saturating_add(get_repeat_count(&tag, "table:number-rows-repeated"));
                if let Some((last, _)) = entries.last() {
                    column_count = last.end.max(column_count);
                    limits::check_rows(end, column_count, end)?;
                    visit(&tag, row..end, &entries, reader.buffer_position() as usize)?;
                }
                row = end;
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// Whether a row or column element is collapsed or filtered out.
fn is_hidden(tag: &BytesStart) -> bool {
    get_attribute(tag, "table:visibility").is_some_and(|visibility| visibility != "visible")
}

/// Reads the column elements, which precede a sheet's rows.
fn read_hidden_columns(xml: &str, grid: &mut GridBuilder) {
    let tags = iter_tags(xml).take_while(|tag| tag.name().as_ref() != "table:table-row");
    let mut column: usize = 0;
    for tag in tags.filter(|tag| tag.name().as_ref() == "table:table-column") {
        let end = column.saturating_add(get_repeat_count(&tag, "table:number-columns-repeated"));
        if is_hidden(&tag) {
            grid.hide_columns(column..end);
        }
        column = end;
    }
}

fn push_row(
    grid: &mut GridBuilder,
    row: usize,
    entries: &[(Range<usize>, OdsCell)],
) -> Result<(), ReadError> {
    grid.seek_row(row)?;
    for (columns, entry) in entries {
        columns.clone().try_for_each(|column| match entry {
            OdsCell::Text(text) => grid.push_cell(column, text),
            OdsCell::Number(number, format) => format.push_value(*number, EPOCH_1900, column, grid),
            OdsCell::DateTime(value) => grid.push_stored(column, *value, ""),
        })?;
    }
    Ok(())
}

/// The filled cells of a row, each with the columns that it repeats over.
fn read_row(
    reader: &mut XmlReader,
    line: usize,
) -> Result<Vec<(Range<usize>, OdsCell)>, ReadError> {
    let mut entries = Vec::new();
    let mut column: usize = 0;
    while let event @ (Event::Start(_) | Event::Text(_) | Event::Comment(_)) =
        reader.read_event().map_err(format_corrupt_error)?
    {
        let Event::Start(tag) = event else { continue };
        let end = column.saturating_add(get_repeat_count(&tag, "table:number-columns-repeated"));
        let display = read_cell_text(reader)?;
        let entry = parse_stored_value(&tag, &display)
            .or((!display.is_empty()).then_some(OdsCell::Text(display)));
        if let Some(entry) = entry.filter(|_| tag.name().as_ref() != "table:covered-table-cell") {
            limits::check_columns(end, line)?;
            entries.push((column..end, entry));
        }
        column = end;
    }
    Ok(entries)
}

/// Reads the text up to the end of the current cell, skipping annotations.
fn read_cell_text(reader: &mut XmlReader) -> Result<String, ReadError> {
    let mut text = String::new();
    read_text(reader, &mut text, "annotation", |name| !matches!(name, "span" | "a"))?;
    Ok(text.trim().into())
}

/// Parses the cell's number, date or time from its locale-independent attributes.
fn parse_stored_value(cell: &BytesStart, display: &str) -> Option<OdsCell> {
    // Excel writes an error as the number 0, with the error as its text.
    let is_error = display.starts_with('#') && display.contains(char::is_alphabetic);
    if is_error || display.starts_with("Err:") {
        return None;
    }
    let number = || get_attribute(cell, "office:value")?.parse().ok();
    let (display_value, display_unit) = match Cell::parse(display) {
        Cell::Value(value, unit) => (Some(value), unit),
        Cell::Empty | Cell::Missing | Cell::Text => (None, ""),
    };
    Some(match get_attribute(cell, "office:value-type")?.as_str() {
        "float" | "currency" => {
            let number: f64 = number()?;
            let exponent = display_value.map_or(0, |shown| detect_scale(number, shown));
            OdsCell::Number(number, NumberFormat::from_literal(display_unit, exponent))
        }
        "percentage" => OdsCell::Number(number()?, NumberFormat::Percent),
        "date" => match Cell::parse(&get_attribute(cell, "office:date-value")?) {
            Cell::Value(date, _) => OdsCell::DateTime(date),
            Cell::Empty | Cell::Missing | Cell::Text => return None,
        },
        "time" => {
            let milliseconds = parse_duration(&get_attribute(cell, "office:time-value")?)?;
            let display = display_value.filter(|value| value.value_type == ValueType::Time);
            let ambiguity = match display.map(|time| (time.ambiguity, time.amount)) {
                Some((Ambiguity::Ambiguous, hours))
                    if (hours / 60.0 - milliseconds).abs() <= SECOND && hours > 0.0 =>
                {
                    Ambiguity::SecondOnly
                }
                display => display.map_or(Ambiguity::Unambiguous, |(ambiguity, _)| ambiguity),
            };
            OdsCell::DateTime(number_format::build_time_value(milliseconds, ambiguity))
        }
        _ => return None,
    })
}

/// Returns the power of ten by which a format divides `number` to show it as `shown`.
fn detect_scale(number: f64, shown: Value) -> i32 {
    let amounts = [Interpretation::First, Interpretation::Second]
        .map(|interpretation| shown.interpret(interpretation));
    let is_shown_at = |&exponent: &i32| {
        let scaled = number / 10_f64.powi(exponent);
        amounts.iter().flatten().any(|amount| (scaled - amount).abs() <= 0.5)
    };
    [0, 3, 6, 9, 12].into_iter().find(is_shown_at).unwrap_or(0)
}

/// Parses an ISO 8601 duration, such as `PT14H30M` or `P1DT2H`, to milliseconds.
fn parse_duration(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let (days, time) = text.strip_prefix('P')?.split_once('D').unwrap_or(("0", &text[1..]));
    let time: jiff::SignedDuration = match time {
        "" => jiff::SignedDuration::ZERO,
        time => format!("P{time}").parse().ok()?,
    };
    let days = f64::from(days.parse::<u32>().ok()?);
    Some(sign * (days * DAY + time.as_secs_f64() * SECOND).round())
}

fn get_repeat_count(tag: &BytesStart, name: &str) -> usize {
    get_attribute(tag, name).map_or(1, |count| count.parse().unwrap_or(usize::MAX).max(1))
}
