//! The state of one browser tab: each view's document, the route and the document store.
//! docs/sharing.md specifies the behaviour.
//!
//! The UI layer only reports events, runs storage jobs one at a time, and updates the URL.

mod backup;
pub mod dataset_options;
mod deletion;
mod document_store;
mod exercises;
mod jobs;
mod listing;
mod navigation;
mod pane;
mod requests;
mod resumed_answer;
mod tab;
mod unload_snapshot;

pub use jobs::{JobOutcome, RemoveRequest, StorageError, StorageJob, WriteMode, WriteRequest};
pub use listing::{ListItem, SaveWarning};
pub use navigation::{HistoryEntry, NavigationEvent};
pub use tab::Workspace;
pub use unload_snapshot::UnloadSnapshot;
