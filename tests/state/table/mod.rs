//! The editable table: cell entry, pasting, cursor movement and number formatting.

mod cell_entry;
mod columns;
mod display;
mod import_metadata;
mod notation;
mod paste;
mod range_selection;
mod support;
mod text_columns;
