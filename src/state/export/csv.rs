//! A CSV writer that keeps full precision and prevents formula injection.

use std::io::{self, Write};

use csv::ByteRecord;

use super::rows::RowWriter;

/// Without it, Excel decodes UTF-8 with the system's legacy code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    row: ByteRecord,
}

/// Inserts an apostrophe before any character that could start a formula, including after a
/// semicolon or tab: a spreadsheet that splits at those delimiters ignores the quoting.
fn escape_formula(text: &str) -> String {
    let mut escaped = String::new();
    let mut at_start = true;
    for character in text.chars() {
        if at_start && "=+-@＝＋－＠".contains(character) {
            escaped.push('\'');
        }
        let is_padding = character.is_whitespace() || character.is_control() || character == '"';
        at_start = ";\t\r\n".contains(character) || (at_start && is_padding);
        escaped.push(character);
    }
    escaped
}

impl<W: Write> CsvWriter<W> {
    pub(crate) fn new(mut output: W) -> io::Result<Self> {
        output.write_all(BYTE_ORDER_MARK.as_bytes())?;
        Ok(Self { writer: csv::Writer::from_writer(output), row: ByteRecord::new() })
    }
}

impl<W: Write> RowWriter for CsvWriter<W> {
    fn write_text(&mut self, text: &str) {
        self.row.push_field(escape_formula(text).as_bytes());
    }

    fn write_number(&mut self, digits: &str) {
        self.row.push_field(digits.as_bytes());
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.writer.write_byte_record(&self.row)?;
        self.row.clear();
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.writer.flush()
    }
}
