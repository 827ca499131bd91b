//! Exports the per-row calculations as xlsx or CSV, and defines helpers common to all exports.

mod cells;
mod csv;
mod fit;
mod labelled_values;
mod rows;
mod score;
mod unknowns;
mod xlsx;

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

pub use cells::{SheetCell, write_cells};
pub(crate) use labelled_values::{find_labelled_value, list_distinct_labels};

use self::csv::CsvWriter;
use super::document::Document;
use super::fit::{FitAnalysis, UpdateRate};
use super::score::ScoreAnalysis;
use crate::state::session::Memo;
use rows::{RowWriter, TableWriter};
use xlsx::XlsxWriter;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SheetFormat {
    Xlsx,
    Csv,
}

impl SheetFormat {
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Xlsx => "xlsx",
            Self::Csv => "csv",
        }
    }

    pub(crate) fn media_type(self) -> &'static str {
        match self {
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Self::Csv => "text/csv",
        }
    }

    fn create_writer(self, output: &mut dyn Write) -> io::Result<Box<dyn RowWriter + '_>> {
        Ok(match self {
            Self::Xlsx => Box::new(XlsxWriter::new(output)),
            Self::Csv => Box::new(CsvWriter::new(output)?),
        })
    }
}

/// Writes each row's error and square, their sum and the MSE. Calls `progress` with 0 to 1.
pub fn export_calculations(
    document: &Document,
    memo: &Memo,
    format: SheetFormat,
    output: &mut dyn Write,
    progress: &mut dyn FnMut(f32),
) -> io::Result<()> {
    let mut writer = TableWriter::new(
        &document.dataset.table,
        &document.list_id_columns(),
        format.create_writer(output)?,
        progress,
    );
    if let Some(analysis) = FitAnalysis::new(document, &memo.fit, UpdateRate::Idle) {
        fit::write_calculations(&mut writer, &analysis);
    } else if let Some(analysis) = ScoreAnalysis::new(document, &memo.score) {
        score::write_calculations(&mut writer, &analysis);
    }
    writer.finish()
}

/// Converts `title` to a portable file name, without the extension.
pub fn to_file_stem(title: &str) -> String {
    let mut stem = String::new();
    for character in title.chars().take(60) {
        if character.is_ascii_alphanumeric() || !(character.is_ascii() || character == '’') {
            stem.push(character.to_ascii_lowercase());
        } else if !(stem.is_empty() || stem.ends_with('-') || matches!(character, '’' | '\'')) {
            stem.push('-');
        }
    }
    let separator = if stem.is_empty() || stem.ends_with('-') { "" } else { "-" };
    format!("{stem}{separator}mse")
}
