//! Spreadsheet and image export.

mod spreadsheets;
mod support;
