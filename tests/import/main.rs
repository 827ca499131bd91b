//! The file reader, through its public API.

mod aggregate_rows;
mod column_inference;
mod dates;
mod errors;
mod formats;
mod layouts;
mod libreoffice;
mod logs;
mod overrides;
mod properties;
mod selection;
mod support;
mod text_columns;
mod times;
mod transpose;
mod workbooks;
