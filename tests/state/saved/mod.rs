//! Links, files, stored records and undo.

mod allocation;
mod decode_errors;
mod display_snapshot;
mod document_store;
mod fuzz;
mod links;
pub mod mock_browser;
mod recovery;
mod samples;
mod support;
mod two_tabs;
mod undo;
