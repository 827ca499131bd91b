//! Deletes items of "My work", and undoes the deletions in reverse order.

use super::jobs::StorageJob;
use super::tab::{Deletion, ReadPurpose, Workspace};
use crate::core::text::format_count_with_noun;
use crate::state::display::Operation;
use crate::state::document::{Document, UNDO_BUDGET_BYTES, View};
use crate::state::saved::ItemId;

/// Maximum total size of the deleted documents that are kept in memory while the list is open.
const MAX_UNDOABLE_BYTES: u64 = 1_000_000_000;

impl Workspace {
    /// Does nothing if the deletion of `id` is already in progress.
    pub fn delete(&mut self, id: ItemId) {
        let items = self.items();
        if let Some(item) = items.iter().find(|item| item.id == id && !self.is_deleting(id)) {
            let subject = format!("“{}” is", item.label);
            self.begin_deletion(Deletion { subject, ids: vec![id], ..Deletion::default() });
        }
    }

    /// For a shared computer: also empties both views and their undo histories. The caller clears
    /// the serialised `lesson_progress`, and `undo_deletion` returns it.
    pub fn delete_all(&mut self, lesson_progress: String) {
        let ids: Vec<ItemId> = self.items().iter().map(|item| item.id).collect();
        let subject =
            format!("{} and the lesson’s answers are", format_count_with_noun(ids.len(), "item"));
        let lesson_progress = Some(lesson_progress);
        self.begin_deletion(Deletion { subject, ids, lesson_progress, documents: Vec::new() });
        for id in self.store.unreadable.clone() {
            self.store.delete(id);
        }
        for (view, pane) in View::ALL.into_iter().zip(&mut self.panes) {
            if let Some(session) = pane.session.clone() {
                pane.set_document(Document::default_for_view(view));
                session.borrow_mut().history.clear();
            }
        }
        self.sync_documents();
    }

    fn is_deleting(&self, id: ItemId) -> bool {
        let mut jobs = self.running_job.iter().chain(&self.retry_job);
        self.pending_reads.contains(&(id, ReadPurpose::Delete))
            || self.store.removals.iter().any(|removal| removal.id == id)
            || jobs.any(|(job, _)| matches!(job, StorageJob::Remove(removal) if removal.id == id))
    }

    fn begin_deletion(&mut self, deletion: Deletion) {
        self.report_recovery(Operation::Delete);
        let (items, ids, mut bytes) = (self.items(), deletion.ids.clone(), 0);
        // An earlier deletion of the same item has failed, or the view's Undo has reverted it.
        self.deletions.retain(|earlier| earlier.lesson_progress.is_some() || earlier.ids != ids);
        self.deletions.push(deletion);
        for item in items.iter().filter(|item| ids.contains(&item.id)) {
            bytes += item.summary.table_bytes;
            match bytes <= MAX_UNDOABLE_BYTES {
                _ if self.is_deleting(item.id) => {}
                true => self.request_document(item.id, ReadPurpose::Delete),
                false => self.remove(item.id, None),
            }
        }
        self.trim_deletions(MAX_UNDOABLE_BYTES.saturating_sub(bytes), 1);
    }

    /// Removes item `id` from storage and from its view, and keeps its `document` for Undo.
    pub(super) fn remove(&mut self, id: ItemId, document: Option<Document>) {
        if let Some(deletion) = self.deletions.iter_mut().rfind(|d| d.ids.contains(&id)) {
            deletion.documents.extend(document);
        }
        for (view, pane) in View::ALL.into_iter().zip(&mut self.panes) {
            if pane.document().and_then(|open| self.store.find_item_id(&open)) == Some(id) {
                pane.set_document(Document::default_for_view(view));
            }
        }
        self.store.delete(id);
        self.item_cache.take();
        self.sync_documents();
    }

    /// Returns the index of the latest deletion whose items have all left the list.
    fn find_completed_deletion(&self) -> Option<usize> {
        let items = self.items();
        (self.deletions.iter()).rposition(|d| items.iter().all(|item| !d.ids.contains(&item.id)))
    }

    /// Returns the message of the latest completed deletion, and whether it can be undone.
    pub fn deletion_status(&self) -> Option<(String, bool)> {
        let deletion = &self.deletions[self.find_completed_deletion()?];
        let can_undo = !deletion.documents.is_empty() || deletion.lesson_progress.is_some();
        Some((format!("{} deleted from this browser.", deletion.subject), can_undo))
    }

    /// Returns the documents that repeated calls of `undo_deletion` would restore.
    pub fn iter_deleted_documents(&self) -> impl Iterator<Item = &Document> {
        self.deletions.iter().flat_map(|deletion| &deletion.documents)
    }

    /// Undoes the deletion of `deletion_status`. Returns the lesson progress to restore, if any.
    pub fn undo_deletion(&mut self) -> Option<String> {
        let deletion = self.deletions.remove(self.find_completed_deletion()?);
        // The oldest is restored first, so that the list keeps its order.
        for document in deletion.documents.iter().rev() {
            self.save_change(None, document);
        }
        deletion.lesson_progress
    }

    /// Call this when the list closes. Makes "Delete all" final, since the next user of a shared
    /// computer must not undo it, and frees the deleted documents beyond `UNDO_BUDGET_BYTES`.
    pub fn release_deletions(&mut self) {
        let last_purge = self.deletions.iter().rposition(|d| d.lesson_progress.is_some());
        self.deletions.drain(..last_purge.map_or(0, |index| index + 1));
        self.trim_deletions(UNDO_BUDGET_BYTES as u64, 0);
    }

    /// Drops the oldest deletions until the rest, but for the latest `exempt_count`, fit `max_bytes`.
    fn trim_deletions(&mut self, max_bytes: u64, exempt_count: usize) {
        let mut total_bytes = 0;
        let counted = &self.deletions[..self.deletions.len() - exempt_count];
        let last_excess = counted.iter().rposition(|deletion| {
            total_bytes += deletion.documents.iter().map(Document::table_bytes).sum::<u64>();
            total_bytes > max_bytes
        });
        self.deletions.drain(..last_excess.map_or(0, |index| index + 1));
    }
}
