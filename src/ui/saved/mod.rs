//! The browser's side of saving: its storage, its history, and the My work dialog.

mod backup;
mod database;
mod document_list;
mod history;
pub mod issuer_storage;
pub mod lesson_storage;
mod tab;
mod unload_snapshot;

pub use backup::save_backup;
pub use document_list::{DocumentListDialog, ExerciseStorageNote, UnsavedIndicator};
pub use tab::{SavedItems, Tab, use_saved_items, use_tab};
