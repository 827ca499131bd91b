//! Writes a small in-memory grid of cells as a spreadsheet.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::SheetFormat;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SheetCell {
    Text(String),
    Number(f64),
}

impl From<Option<f64>> for SheetCell {
    fn from(number: Option<f64>) -> Self {
        number.filter(|number| number.is_finite()).map_or(Self::Text(String::new()), Self::Number)
    }
}

pub fn write_cells(
    rows: &[Vec<SheetCell>],
    format: SheetFormat,
    output: &mut dyn Write,
) -> io::Result<()> {
    let mut writer = format.create_writer(output)?;
    for row in rows {
        for cell in row {
            match cell {
                SheetCell::Text(text) => writer.write_text(text),
                SheetCell::Number(number) => writer.write_value(*number),
            }
        }
        writer.end_row()?;
    }
    writer.finish()
}
