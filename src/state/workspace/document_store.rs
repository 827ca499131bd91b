//! Tracks which documents are items of "My work", and their stored and unsaved states.

use std::rc::Rc;

use fastrand::Rng;
use mse_deferred::deferred;

use super::jobs::{RemoveRequest, StorageError, StorageJob, WriteMode, WriteRequest};
use crate::state::document::{Document, DocumentId, UNDO_BUDGET_BYTES};
use crate::state::saved::{DocumentHeader, ItemId, ItemSummary, Revision, build_record_header};
use crate::state::session::Memo;

/// Tables up to this size may have been pasted and have no file, so they are never evicted.
const MAX_UNEVICTABLE_BYTES: u64 = 100_000;

/// The latest state of an item, until it is written to storage.
pub struct UnsavedState {
    pub document: Document,
    pub has_new_tables: bool,
    pub is_view_only: bool,
    /// Whether the write is scheduled. False during a drag, until the pointer pauses.
    pub is_due: bool,
    pub error: Option<StorageError>,
}

/// A document that this tab has opened.
pub struct TrackedDocument {
    pub document_id: DocumentId,
    /// Assigned before the first save, so that history entries can refer to it.
    pub id: ItemId,
    /// Unmodified states, which are not saved: a preset, or a link as it was opened.
    pub baselines: Vec<Document>,
    pub is_item: bool,
    /// Whether the user has changed it since it was opened.
    pub is_modified: bool,
    pub revision: Revision,
    /// Last modification time, in milliseconds since the Unix epoch.
    pub modified_ms: u64,
    /// The revisions that storage may have from this tab.
    pub written_revisions: Vec<Revision>,
    pub unsaved: Option<UnsavedState>,
}

pub struct DocumentStore {
    /// Summaries of the stored items, as of the last storage response.
    pub stored: Vec<(ItemId, ItemSummary)>,
    /// Records that are damaged, or of a later version.
    pub unreadable: Vec<ItemId>,
    pub tracked: Vec<TrackedDocument>,
    pub removals: Vec<RemoveRequest>,
    rng: Rng,
    clock: Rc<dyn Fn() -> u64>,
}

impl TrackedDocument {
    fn mark_dirty(&mut self, document: &Document, has_new_tables: bool, is_view_only: bool) {
        let previous = self.unsaved.take();
        let error = previous.as_ref().and_then(|unsaved| unsaved.error);
        self.unsaved = Some(UnsavedState {
            document: document.clone(),
            has_new_tables: has_new_tables || previous.as_ref().is_some_and(|e| e.has_new_tables),
            is_view_only: is_view_only && previous.is_none_or(|previous| previous.is_view_only),
            is_due: false,
            error: error.filter(|&error| error != StorageError::DeletedInOtherTab || is_view_only),
        });
    }

    #[deferred]
    pub(crate) fn build_header(&self, document: &Document) -> DocumentHeader {
        build_record_header(document, self.revision, self.modified_ms)
    }
}

impl DocumentStore {
    pub(super) fn new(seed: u64, clock: Rc<dyn Fn() -> u64>) -> Self {
        Self {
            stored: Vec::new(),
            unreadable: Vec::new(),
            tracked: Vec::new(),
            removals: Vec::new(),
            rng: Rng::with_seed(seed),
            clock,
        }
    }

    pub(crate) fn now_ms(&self) -> u64 {
        (self.clock)()
    }

    pub(crate) fn generate_id(&mut self) -> u64 {
        self.rng.u64(1..1 << 53)
    }

    pub(crate) fn find(&self, document_id: &DocumentId) -> Option<&TrackedDocument> {
        self.tracked.iter().find(|tracked| tracked.document_id == *document_id)
    }

    /// Returns the id of the item that `document` belongs to.
    pub(crate) fn find_item_id(&self, document: &Document) -> Option<ItemId> {
        let item = self.find(&document.id).filter(|tracked| tracked.is_item);
        item.map(|tracked| tracked.id)
    }

    pub(crate) fn stored_revision(&self, id: ItemId) -> Option<Revision> {
        let stored = self.stored.iter().find(|(other, _)| *other == id);
        stored.map(|(_, summary)| summary.revision)
    }

    /// Returns the entry for `document`, creating it if necessary.
    pub(crate) fn track(&mut self, document: &Document) -> &mut TrackedDocument {
        let existing = self.tracked.iter().position(|t| t.document_id == document.id);
        let index = existing.unwrap_or_else(|| {
            let preset = document.dataset.unmodified_preset();
            let preset = preset.map(|preset| Document::from_preset(preset, &Memo::default()));
            let blank = (document.dataset.table.row_count() == 0).then(|| document.clone());
            let id = self.generate_id();
            self.tracked.push(TrackedDocument {
                document_id: document.id.clone(),
                id,
                baselines: preset.into_iter().chain(blank).collect(),
                is_item: false,
                is_modified: false,
                revision: 0,
                modified_ms: 0,
                written_revisions: Vec::new(),
                unsaved: None,
            });
            self.tracked.len() - 1
        });
        &mut self.tracked[index]
    }

    /// Records `document` as a baseline, so that it is not saved until the user modifies it.
    pub(crate) fn add_baseline(&mut self, document: &Document) {
        self.track(document).baselines.push(document.clone());
    }

    /// Records a view's change from `previous` to `current`, whose document ids may differ.
    pub(crate) fn record_change(&mut self, previous: Option<&Document>, current: &Document) {
        let (revision, timestamp_ms) = (self.generate_id(), self.now_ms());
        let previous = previous.filter(|previous| previous.id == current.id);
        let tracked = self.track(current);
        let id = tracked.id;
        if tracked.baselines.iter().any(|baseline| baseline.has_same_content(current)) {
            if std::mem::take(&mut tracked.is_item) {
                tracked.unsaved = None;
                let revisions = Some(tracked.written_revisions.clone());
                self.removals.push(RemoveRequest { id, revisions });
            }
            return;
        }
        let is_new = !std::mem::replace(&mut tracked.is_item, true);
        if !is_new && previous.is_none() {
            return;
        }
        let is_view_only =
            !is_new && previous.is_some_and(|previous| previous.has_same_content(current));
        let has_new_tables =
            is_new || previous.is_some_and(|b| b.list_user_tables() != current.list_user_tables());
        tracked.mark_dirty(current, has_new_tables, is_view_only);
        if !is_view_only {
            (tracked.revision, tracked.modified_ms) = (revision, timestamp_ms);
            tracked.is_modified |= previous.is_some();
            self.removals.retain(|removal| removal.id != id);
        }
    }

    /// Registers `document`, read from storage, as the latest state of item `id`.
    pub(crate) fn register_loaded(
        &mut self,
        id: ItemId,
        summary: ItemSummary,
        document: &mut Document,
    ) {
        let is_same =
            |t: &&TrackedDocument| t.is_item && (t.id, t.revision) == (id, summary.revision);
        if let Some(same) = self.tracked.iter().find(is_same) {
            document.id = same.document_id.clone();
        }
        let tracked = self.track(document);
        tracked.baselines.retain(|baseline| !baseline.has_same_content(document));
        (tracked.id, tracked.is_item, tracked.is_modified) = (id, true, true);
        (tracked.revision, tracked.modified_ms) = (summary.revision, summary.modified_ms);
        tracked.written_revisions = vec![summary.revision];
        self.update_stored_summary(id, Some(summary));
    }

    pub(crate) fn update_stored_summary(&mut self, id: ItemId, summary: Option<ItemSummary>) {
        self.stored.retain(|(other, _)| *other != id);
        self.stored.extend(summary.map(|summary| (id, summary)));
    }

    pub(crate) fn delete(&mut self, id: ItemId) {
        for tracked in self.tracked.iter_mut().filter(|tracked| tracked.id == id) {
            (tracked.is_item, tracked.unsaved) = (false, None);
        }
        self.removals.push(RemoveRequest { id, revisions: None });
    }

    pub(crate) fn iter_unsaved(&self) -> impl Iterator<Item = (&TrackedDocument, &UnsavedState)> {
        (self.tracked.iter()).filter_map(|tracked| Some((tracked, tracked.unsaved.as_ref()?)))
    }

    /// Schedules each unsaved state whose last error satisfies `predicate`.
    pub(crate) fn schedule_writes(&mut self, predicate: fn(Option<StorageError>) -> bool) {
        for unsaved in self.tracked.iter_mut().flat_map(|tracked| &mut tracked.unsaved) {
            unsaved.is_due |= predicate(unsaved.error);
        }
    }

    /// Returns the next removal or scheduled write. Removals come first, because they free space.
    pub(crate) fn take_next_job(&mut self) -> Option<StorageJob> {
        if !self.removals.is_empty() {
            return Some(StorageJob::Remove(self.removals.remove(0)));
        }
        self.tracked.iter_mut().find_map(|tracked| {
            let unsaved = tracked.unsaved.as_mut().filter(|unsaved| unsaved.is_due)?;
            unsaved.is_due = false;
            if !tracked.written_revisions.contains(&tracked.revision) {
                tracked.written_revisions.push(tracked.revision);
            }
            Some(StorageJob::Write(Box::new(WriteRequest {
                id: tracked.id,
                header: build_record_header(
                    &unsaved.document,
                    tracked.revision,
                    tracked.modified_ms,
                ),
                document: unsaved.document.clone(),
                known_revisions: tracked.written_revisions.clone(),
                has_new_tables: unsaved.has_new_tables,
                is_view_only: unsaved.is_view_only,
            })))
        })
    }

    /// Records the `outcome` of `write`. The document may have changed again since it started.
    /// Returns true on a conflict with another tab, in which case the document gets a new item id.
    pub(crate) fn handle_write_result(
        &mut self,
        write: &WriteRequest,
        outcome: Result<WriteMode, StorageError>,
    ) -> bool {
        let (summary, new_id) = (write.header.summarise(write.id), self.generate_id());
        let revision = summary.revision;
        if matches!(outcome, Ok(WriteMode::HeaderOnly | WriteMode::Full)) {
            self.update_stored_summary(write.id, Some(summary));
        }
        let tracked = self.track(&write.document);
        let Some(unsaved) = &mut tracked.unsaved else {
            return false;
        };
        let is_latest = unsaved.document == write.document && tracked.revision == revision;
        match outcome {
            Err(error) => (unsaved.error, unsaved.is_due) = (Some(error), false),
            Ok(WriteMode::Skip) if unsaved.is_view_only => tracked.unsaved = None,
            Ok(WriteMode::Skip) if write.is_view_only => {}
            Ok(WriteMode::Skip) => {
                (unsaved.has_new_tables, unsaved.error) = (true, None);
                (tracked.id, tracked.written_revisions) = (new_id, Vec::new());
                return true;
            }
            Ok(WriteMode::HeaderOnly | WriteMode::Full) => {
                unsaved.has_new_tables =
                    unsaved.document.list_user_tables() != write.document.list_user_tables();
                unsaved.error = None;
                tracked.written_revisions = vec![revision];
                tracked.unsaved.take_if(|_| is_latest);
            }
        }
        false
    }

    /// Replaces the stored summaries. Flags documents in `open` that another tab has deleted.
    pub(crate) fn handle_list_result(&mut self, headers: &[(ItemId, Vec<u8>)], open: &[Document]) {
        (self.stored, self.unreadable) = (Vec::new(), Vec::new());
        for (id, bytes) in headers {
            match DocumentHeader::from_record(bytes) {
                Ok(header) => self.stored.push((*id, header.summarise(*id))),
                Err(_) => self.unreadable.push(*id),
            }
        }
        for tracked in &mut self.tracked {
            let has_edits = tracked.unsaved.as_ref().is_some_and(|u| !u.is_view_only);
            if !tracked.is_item || has_edits || headers.iter().any(|(id, _)| *id == tracked.id) {
                continue;
            }
            let document = open.iter().find(|document| document.id == tracked.document_id);
            tracked.is_item = document.is_some();
            tracked.unsaved = document.map(|document| UnsavedState {
                document: document.clone(),
                has_new_tables: true,
                is_view_only: false,
                is_due: false,
                error: Some(StorageError::DeletedInOtherTab),
            });
        }
    }

    /// Bounds memory use when writes fail: evicts the oldest large, unmodified documents that
    /// exceed `UNDO_BUDGET_BYTES`. Returns the title of one evicted document.
    pub(crate) fn evict_over_budget(&mut self, open: &[Document]) -> Option<String> {
        let (mut total, mut evicted) = (0, None);
        for tracked in self.tracked.iter_mut().rev() {
            let is_open = open.iter().any(|document| document.id == tracked.document_id);
            let Some(unsaved) = tracked.unsaved.as_ref().filter(|_| !is_open) else {
                continue;
            };
            let bytes = unsaved.document.table_bytes();
            total += bytes;
            let is_evictable =
                unsaved.error.is_some() && !tracked.is_modified && bytes > MAX_UNEVICTABLE_BYTES;
            if is_evictable && total > UNDO_BUDGET_BYTES as u64 {
                evicted = Some(unsaved.document.title().into());
                (tracked.is_item, tracked.unsaved) = (false, None);
            }
        }
        evicted
    }
}
