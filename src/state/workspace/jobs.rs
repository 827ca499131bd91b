//! Requests to the browser's storage, and their outcomes.

use crate::state::document::Document;
use crate::state::saved::{DocumentHeader, ItemId, LoadError, Revision};

#[derive(Clone, Debug)]
pub enum StorageJob {
    List,
    Read(ItemId),
    Write(Box<WriteRequest>),
    Remove(RemoveRequest),
}

#[derive(Clone, Debug)]
pub struct WriteRequest {
    pub id: ItemId,
    pub header: DocumentHeader,
    pub document: Document,
    /// Revisions that this tab has read or written. Any other indicates a conflict.
    pub(super) known_revisions: Vec<Revision>,
    pub(super) has_new_tables: bool,
    /// Only view settings changed, so the write creates no copy and restores no deleted item.
    pub(super) is_view_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WriteMode {
    Skip,
    HeaderOnly,
    Full,
}

impl WriteRequest {
    /// Selects what to write, given the `stored` header. Read and write in one transaction.
    pub fn select_mode(&self, stored: Option<&[u8]>) -> WriteMode {
        match stored.map(DocumentHeader::from_record) {
            None if self.is_view_only => WriteMode::Skip,
            None => WriteMode::Full,
            Some(Ok(header))
                if self.known_revisions.contains(&header.summarise(self.id).revision) =>
            {
                match self.has_new_tables || !header.is_current_version() {
                    true => WriteMode::Full,
                    false => WriteMode::HeaderOnly,
                }
            }
            Some(_) => WriteMode::Skip,
        }
    }
}

#[derive(Clone, Debug)]
pub struct RemoveRequest {
    pub id: ItemId,
    /// Revisions to remove: this tab's after an undo, or `None` (any) when the user deletes.
    pub(super) revisions: Option<Vec<Revision>>,
}

impl RemoveRequest {
    pub fn applies_to(&self, stored: &[u8]) -> bool {
        self.revisions.as_ref().is_none_or(|revisions| {
            DocumentHeader::from_record(stored)
                .is_ok_and(|header| revisions.contains(&header.summarise(self.id).revision))
        })
    }
}

/// The reason why a document is not saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StorageError {
    Blocked,
    QuotaExceeded,
    DeletedInOtherTab,
}

impl StorageError {
    pub(crate) fn message(self) -> &'static str {
        match self {
            Self::Blocked => {
                "This browser blocks storage, so your work is kept only while this tab is open. \
                Share gives you a link or a file to keep, and Class a backup of an exercise."
            }
            Self::QuotaExceeded => {
                "This browser’s storage is full, so your work is kept only while this tab is open. \
                Delete something from My work, or use Share for a link or a file to keep, \
                or Class for a backup of an exercise."
            }
            Self::DeletedInOtherTab => {
                "This work was deleted in another tab. Change it or choose “Save again” to keep it."
            }
        }
    }
}

#[derive(Debug)]
pub enum JobOutcome {
    /// The id and encoded header of every record.
    Listed(Vec<(ItemId, Vec<u8>)>),
    Read(Result<Box<(DocumentHeader, Document)>, LoadError>),
    Written(WriteMode),
    Removed,
    /// The job changed nothing.
    Failed(StorageError),
}
