//! A streaming xlsx writer. Unlike CSV, its numeric cells are independent of the locale.
//!
//! rust_xlsxwriter holds every cell in memory unless it has temporary files, which a browser lacks.

use std::io::{self, Write};

use quick_xml::escape::escape;
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, StreamWriter, ZipWriter};

use super::rows::RowWriter;

/// Excel's row limit. Further rows continue on new sheets, with the header repeated.
const MAX_SHEET_ROWS: usize = 1_048_576;
const BYTES_PER_WRITE: usize = 1 << 16;
const XML_DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
const MAIN_NAMESPACE: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE_NAMESPACE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONSHIPS_NAMESPACE: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const CONTENT_TYPE_PREFIX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
/// Freezes the header row.
const SHEET_VIEWS: &str = r#"<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>"#;
/// Column widths, in characters. The minimum fits a number in scientific notation.
const MIN_COLUMN_WIDTH: usize = 10;
const MAX_COLUMN_WIDTH: usize = 60;
const COLUMN_PADDING: usize = 2;

pub struct XlsxWriter<W: Write> {
    zip: ZipWriter<StreamWriter<W>>,
    /// Cell XML of the current row and of the header row.
    row: String,
    header: String,
    /// Rows that have yet to be compressed.
    buffer: String,
    sheet_count: usize,
    rows_in_sheet: usize,
    /// Whether the current sheet's part has been started. It begins with the column widths, so it
    /// is deferred until the first rows are known.
    is_part_started: bool,
    /// The length of each column's longest cell so far, in characters.
    cell_lengths: Vec<usize>,
    /// The index of the next cell in the current row.
    column: usize,
}

/// Escapes the underscore of each `_xHHHH_`, which a spreadsheet would decode as a character.
fn escape_character_codes(text: &str) -> String {
    let mut escaped = String::new();
    for (index, character) in text.char_indices() {
        escaped.push(character);
        if let [b'_', b'x', digits @ .., b'_'] =
            text.as_bytes().get(index..index + 7).unwrap_or(&[])
            && digits.iter().all(u8::is_ascii_hexdigit)
        {
            escaped.push_str("x005F_");
        }
    }
    escaped
}

impl<W: Write> XlsxWriter<W> {
    pub(crate) fn new(output: W) -> Self {
        Self {
            zip: ZipWriter::new_stream(output),
            row: String::new(),
            header: String::new(),
            buffer: String::new(),
            sheet_count: 0,
            rows_in_sheet: MAX_SHEET_ROWS,
            is_part_started: false,
            cell_lengths: Vec::new(),
            column: 0,
        }
    }

    fn start_part(&mut self, name: &str, xml: &str) -> io::Result<()> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        self.zip.start_file(name, options.compression_level(Some(1)))?;
        write!(self.zip, "{XML_DECLARATION}{xml}")
    }

    fn record_cell_length(&mut self, length: usize) {
        match self.cell_lengths.get_mut(self.column) {
            Some(max_length) => *max_length = length.max(*max_length),
            None => self.cell_lengths.push(length),
        }
        self.column += 1;
    }

    fn start_sheet_part(&mut self) -> io::Result<()> {
        let format_column = |(length, n): (&usize, usize)| {
            let width = (length + COLUMN_PADDING).clamp(MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH);
            format!(r#"<col min="{n}" max="{n}" width="{width}" customWidth="1"/>"#)
        };
        let columns: String = self.cell_lengths.iter().zip(1..).map(format_column).collect();
        self.start_part(
            &format!("xl/worksheets/sheet{}.xml", self.sheet_count),
            &format!(
                r#"<worksheet xmlns="{MAIN_NAMESPACE}">{SHEET_VIEWS}<cols>{columns}</cols><sheetData>"#
            ),
        )
    }

    fn flush_buffer(&mut self) -> io::Result<()> {
        if !std::mem::replace(&mut self.is_part_started, true) {
            self.start_sheet_part()?;
        }
        self.zip.write_all(self.buffer.as_bytes())?;
        self.buffer.clear();
        Ok(())
    }

    fn end_sheet(&mut self) -> io::Result<()> {
        self.buffer.push_str("</sheetData></worksheet>");
        self.flush_buffer()
    }

    fn start_sheet(&mut self) -> io::Result<()> {
        match self.sheet_count {
            0 => self.header = self.row.clone(),
            _ => self.end_sheet()?,
        }
        (self.sheet_count, self.rows_in_sheet) = (self.sheet_count + 1, 0);
        if self.sheet_count > 1 {
            self.buffer.extend(["<row>", &self.header, "</row>"]);
            self.rows_in_sheet = 1;
        }
        self.is_part_started = false;
        Ok(())
    }

    fn concat_per_sheet(&self, xml: impl Fn(usize) -> String) -> String {
        (1..=self.sheet_count).map(xml).collect()
    }
}

impl<W: Write> RowWriter for XlsxWriter<W> {
    /// Writes an inline string, which is never evaluated as a formula.
    fn write_text(&mut self, text: &str) {
        self.record_cell_length(text.chars().count());
        if text.is_empty() {
            return self.row.push_str("<c/>");
        }
        // These characters are invalid in XML.
        let is_invalid = |character: char| {
            (character.is_control() && character != '\n')
                || matches!(character, '\u{fffe}' | '\u{ffff}')
        };
        let text = escape_character_codes(&text.replace(is_invalid, " "));
        let start = r#"<c t="inlineStr"><is><t xml:space="preserve">"#;
        self.row.extend([start, &escape(&text), "</t></is></c>"]);
    }

    fn write_number(&mut self, digits: &str) {
        self.record_cell_length(digits.len());
        self.row.extend(["<c><v>", digits, "</v></c>"]);
    }

    fn end_row(&mut self) -> io::Result<()> {
        if self.rows_in_sheet == MAX_SHEET_ROWS {
            self.start_sheet()?;
        }
        self.buffer.extend(["<row>", &self.row, "</row>"]);
        self.rows_in_sheet += 1;
        self.row.clear();
        self.column = 0;
        match self.buffer.len() >= BYTES_PER_WRITE {
            true => self.flush_buffer(),
            false => Ok(()),
        }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.end_sheet()?;
        let sheets = self.concat_per_sheet(|n| {
            let number = if n > 1 { format!(" {n}") } else { String::new() };
            format!(r#"<sheet name="MSE Lab{number}" sheetId="{n}" r:id="rId{n}"/>"#)
        });
        let links = self.concat_per_sheet(|n| {
            format!(r#"<Relationship Id="rId{n}" Type="{RELATIONSHIPS_NAMESPACE}/worksheet" Target="worksheets/sheet{n}.xml"/>"#)
        });
        let types = self.concat_per_sheet(|n| {
            format!(r#"<Override PartName="/xl/worksheets/sheet{n}.xml" ContentType="{CONTENT_TYPE_PREFIX}.worksheet+xml"/>"#)
        });
        let wrap_relationships = |links: &str| {
            format!(
                r#"<Relationships xmlns="{PACKAGE_NAMESPACE}/relationships">{links}</Relationships>"#
            )
        };
        let parts = [
            (
                "xl/workbook.xml",
                format!(
                    r#"<workbook xmlns="{MAIN_NAMESPACE}" xmlns:r="{RELATIONSHIPS_NAMESPACE}"><bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>"#
                ),
            ),
            ("xl/_rels/workbook.xml.rels", wrap_relationships(&links)),
            (
                "_rels/.rels",
                wrap_relationships(&format!(
                    r#"<Relationship Id="rId1" Type="{RELATIONSHIPS_NAMESPACE}/officeDocument" Target="xl/workbook.xml"/>"#
                )),
            ),
            (
                "[Content_Types].xml",
                format!(
                    r#"<Types xmlns="{PACKAGE_NAMESPACE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Override PartName="/xl/workbook.xml" ContentType="{CONTENT_TYPE_PREFIX}.sheet.main+xml"/>{types}</Types>"#
                ),
            ),
        ];
        for (name, xml) in parts {
            self.start_part(name, &xml)?;
        }
        self.zip.finish()?.flush()
    }
}
