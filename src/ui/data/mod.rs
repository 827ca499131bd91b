//! Choosing and opening data, for any view.

mod column_controls;
mod controls;
mod drop_and_paste;
mod file_grid;
mod import_dialog;
mod import_host;
mod importer;
mod own_data;
mod picker;
mod progress;
mod prompt;
mod requests;
mod row_count;

pub use controls::RejectedFileButton;
pub use import_host::{BrowserHost, render_active_job};
pub use importer::Importer;
pub use picker::DataPicker;
pub use progress::render_progress_panel;
pub use row_count::RowCount;
