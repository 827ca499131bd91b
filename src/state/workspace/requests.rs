//! Operations on saved items, and the storage jobs that they require.

use super::jobs::{JobOutcome, RemoveRequest, StorageError, StorageJob, WriteMode, WriteRequest};
use super::pane::PendingLoad;
use super::tab::{ReadPurpose, Workspace};
use crate::state::display::{Notification, Operation};
use crate::state::document::{Document, DocumentId, MAX_TITLE_CHARS, View};
use crate::state::saved::{DocumentHeader, ItemId, LoadError, compute_fingerprint};

/// Attempts per job. Safari closes a background tab's connections, and reconnecting succeeds.
const MAX_ATTEMPTS: usize = 3;

impl Workspace {
    pub fn rename(&mut self, id: ItemId, name: &str) {
        let name: String = name.trim().chars().take(MAX_TITLE_CHARS).collect();
        if !name.is_empty() {
            self.request_document(id, ReadPurpose::Rename(name));
        }
    }

    pub fn duplicate(&mut self, id: ItemId) {
        self.request_document(id, ReadPurpose::Duplicate);
    }

    /// Saves a change to a document that is not on screen.
    pub(super) fn save_change(&mut self, previous: Option<&Document>, current: &Document) {
        self.store.record_change(previous, current);
        self.item_cache.take();
        self.schedule_writes();
    }

    fn apply_name(&mut self, document: &Document, name: String) {
        let rename = |state: &mut Document| {
            if state.id == document.id {
                state.name = Some(name.clone());
            }
        };
        // Rename every history entry, or Undo would restore the old name.
        for pane in &mut self.panes {
            pane.last_observed.iter_mut().for_each(rename);
            (pane.session.iter())
                .for_each(|session| session.borrow_mut().history.update_all(&rename));
        }
        let mut renamed = document.clone();
        rename(&mut renamed);
        self.save_change(Some(document), &renamed);
    }

    /// An item's latest state, if this tab has it in memory.
    fn get_cached_document(&self, id: ItemId) -> Option<Document> {
        let mut unsaved = self.store.iter_unsaved();
        let unsaved = unsaved.find(|(tracked, unsaved)| tracked.id == id && !unsaved.is_view_only);
        let is_current = |open: &Document| {
            self.store.find(&open.id).is_some_and(|tracked| {
                let is_same = self.store.stored_revision(id) == Some(tracked.revision);
                tracked.is_item && tracked.id == id && is_same
            })
        };
        (unsaved.map(|(_, unsaved)| unsaved.document.clone()))
            .or_else(|| self.open_documents().into_iter().find(is_current))
    }

    pub(super) fn request_document(&mut self, id: ItemId, purpose: ReadPurpose) {
        self.sync_documents();
        match self.get_cached_document(id) {
            Some(document) => self.complete_request(id, purpose, Ok(document)),
            None => self.pending_reads.push_back((id, purpose)),
        }
    }

    /// Resolves the pending load of `view` against the current item list.
    pub(super) fn resolve_load(&mut self, view: View) {
        let items = self.items();
        let pending = self.panes[view as usize].pending_load.as_mut();
        let Some(pending) = pending.filter(|pending| pending.requested_id.is_none()) else {
            return;
        };
        let view_items = || items.iter().filter(|item| item.summary.view == view);
        let by_id =
            (pending.item_ids.iter()).find_map(|&id| view_items().find(|item| item.id == id));
        // After "Start afresh", a reload must not resume the previous student's answer.
        let linked = (pending.fallback.as_ref())
            .filter(|fallback| pending.is_from_route || fallback.assignment().is_none());
        let link = linked.and_then(compute_fingerprint);
        let by_link = || {
            view_items()
                .find(|item| link.is_some_and(|l| item.summary.link_fingerprints.contains(&l)))
        };
        pending.requested_id = by_id.or_else(by_link).map(|item| item.id);
        match pending.requested_id {
            Some(id) => self.request_document(id, ReadPurpose::Show(view)),
            None if self.is_list_stale => {
                self.finish_load(view, Err(LoadError::StorageUnavailable))
            }
            None => self.finish_load(view, Err(LoadError::NotFound)),
        }
    }

    fn finish_load(&mut self, view: View, item: Result<Document, LoadError>) {
        self.sync_documents();
        let Some(pending) = self.panes[view as usize].pending_load.take() else {
            return;
        };
        let mut bookmark_error = None;
        let document = match (item, pending.fallback) {
            (Ok(item), _) => self.apply_legacy_header(item, pending.header),
            (Err(error), Some(snapshot)) => {
                bookmark_error = pending.is_bookmark.then_some(error);
                self.store.add_baseline(&snapshot);
                snapshot
            }
            (Err(error), None) if pending.is_from_route => return self.reject_route(error),
            (Err(error), None) => {
                self.report_failure(Operation::Load, error.format_message("item"));
                return self.ensure_document(view);
            }
        };
        let item = self.store.find(&document.id).filter(|tracked| tracked.is_item);
        if let Some(item) = item.filter(|_| pending.is_from_route) {
            self.resumed = document.is_answered().then(|| (document.id.clone(), item.modified_ms));
        } else if self.route.is_embedded && !pending.is_from_route && document.is_answered() {
            self.resumed = Some((document.id.clone(), 0));
        }
        self.panes[view as usize].set_document(document);
        self.sync_documents();
        if let Some(error) = bookmark_error.filter(|_| !self.route.is_embedded) {
            // Keep the item's id in the URL, so that a reload can retry.
            self.is_route_rejected = true;
            self.notice = Some(Notification::Status(format_bookmark_message(error)));
        }
    }

    /// Applies the `header` of a version 1 URL, which overrides a record still at revision 0.
    fn apply_legacy_header(&self, item: Document, header: Option<Box<DocumentHeader>>) -> Document {
        let is_unchanged = self.store.find(&item.id).is_some_and(|t| t.revision == 0);
        let merged =
            header.and_then(|header| header.into_document(vec![item.dataset.table.clone()]).ok());
        match merged.filter(|merged| is_unchanged && merged.view() == item.view()) {
            Some(merged) => Document { id: item.id, ..merged },
            None => item,
        }
    }

    fn complete_request(
        &mut self,
        id: ItemId,
        purpose: ReadPurpose,
        document: Result<Document, LoadError>,
    ) {
        match (purpose, document) {
            (ReadPurpose::Show(view), document) => {
                let pending = self.panes[view as usize].pending_load.as_ref();
                if pending.is_some_and(|pending| pending.requested_id == Some(id)) {
                    self.finish_load(view, document);
                }
            }
            (ReadPurpose::Rename(name), Ok(document)) => self.apply_name(&document, name),
            (ReadPurpose::Duplicate, Ok(document)) => {
                let (name, document_id) =
                    (Some(format_copy_name(&document)), DocumentId::default());
                self.save_change(None, &Document { name, id: document_id, ..document });
            }
            (ReadPurpose::Backup, Ok(document)) => self.backup = Some(document),
            (ReadPurpose::ShowLink, Ok(document)) => self.open_with_exercise_dialog(document),
            (ReadPurpose::Route(routing), document) => {
                self.continue_routing(*routing, document.ok())
            }
            (
                ReadPurpose::Rename(_)
                | ReadPurpose::Duplicate
                | ReadPurpose::Backup
                | ReadPurpose::ShowLink,
                Err(error),
            ) => {
                self.report_failure(Operation::Load, error.format_message("item"));
            }
            (ReadPurpose::Delete, Err(error @ LoadError::StorageUnavailable)) => {
                self.report_failure(Operation::Delete, error.format_message("item"));
            }
            (ReadPurpose::Delete, document) => self.remove(id, document.ok()),
        }
    }

    /// Returns the next storage job. `None` while a job is running.
    pub fn start_next_job(&mut self) -> Option<StorageJob> {
        if self.running_job.is_some() || self.route.is_embedded {
            return None;
        }
        // Writes come first, so that a list or a read never sees what this tab has replaced.
        self.running_job = self.retry_job.take().or_else(|| {
            let list = || std::mem::take(&mut self.needs_list).then_some(StorageJob::List);
            let read = || self.pending_reads.front().map(|&(id, _)| StorageJob::Read(id));
            Some((self.store.take_next_job().or_else(list).or_else(read)?, 0))
        });
        self.running_job.as_ref().map(|(job, _)| job.clone())
    }

    pub fn finish_job(&mut self, outcome: JobOutcome) {
        self.sync_documents();
        let Some((job, failures)) = self.running_job.take() else {
            return;
        };
        self.item_cache.take();
        match (job, outcome) {
            (job, JobOutcome::Failed(StorageError::Blocked)) if failures + 1 < MAX_ATTEMPTS => {
                self.retry_job = Some((job, failures + 1));
            }
            (StorageJob::List, JobOutcome::Listed(headers)) => {
                self.handle_list_result(Some(&headers))
            }
            (StorageJob::List, _) => self.handle_list_result(None),
            (StorageJob::Read(id), JobOutcome::Read(record)) => self.handle_read_result(id, record),
            (StorageJob::Read(id), _) => {
                self.handle_read_result(id, Err(LoadError::StorageUnavailable))
            }
            (StorageJob::Write(write), JobOutcome::Written(mode)) => {
                self.handle_write_result(&write, Ok(mode))
            }
            (StorageJob::Write(write), JobOutcome::Failed(error)) => {
                self.handle_write_result(&write, Err(error))
            }
            (StorageJob::Write(write), _) => {
                self.handle_write_result(&write, Err(StorageError::Blocked))
            }
            (StorageJob::Remove(removal), outcome) => {
                self.handle_remove_result(&removal, matches!(outcome, JobOutcome::Removed))
            }
        }
        self.item_cache.take();
    }

    fn handle_list_result(&mut self, headers: Option<&[(ItemId, Vec<u8>)]>) {
        self.is_list_stale = headers.is_none();
        if let Some(headers) = headers {
            self.store.handle_list_result(headers, &self.open_documents());
            self.item_cache.take();
        }
        let reloads_outdated = std::mem::take(&mut self.reloads_outdated);
        for view in View::ALL {
            let pane = &mut self.panes[view as usize];
            let tracked = pane.last_observed.as_ref().and_then(|open| self.store.find(&open.id));
            let outdated = tracked.filter(|tracked| {
                let stored = self.store.stored_revision(tracked.id);
                tracked.is_item && tracked.unsaved.is_none() && stored != Some(tracked.revision)
            });
            if let Some(outdated) = outdated.filter(|_| reloads_outdated) {
                pane.pending_load.get_or_insert_with(|| PendingLoad {
                    item_ids: vec![outdated.id],
                    ..PendingLoad::default()
                });
            }
            self.resolve_load(view);
        }
    }

    fn handle_read_result(
        &mut self,
        id: ItemId,
        record: Result<Box<(DocumentHeader, Document)>, LoadError>,
    ) {
        let Some((_, purpose)) = self.pending_reads.pop_front() else {
            return;
        };
        let document = self.get_cached_document(id).map(Ok).unwrap_or_else(|| {
            let (header, mut document) = *record?;
            self.store.register_loaded(id, header.summarise(id), &mut document);
            Ok(document)
        });
        self.needs_list |= matches!(document, Err(LoadError::NotFound));
        if document.is_ok() {
            self.report_recovery(Operation::Load);
        }
        self.complete_request(id, purpose, document);
    }

    fn handle_write_result(
        &mut self,
        write: &WriteRequest,
        outcome: Result<WriteMode, StorageError>,
    ) {
        self.needs_list |= outcome == Ok(WriteMode::Skip);
        if self.store.handle_write_result(write, outcome) {
            let id = self.store.find_item_id(&write.document);
            if let Some(copy) = id.and_then(|id| self.get_cached_document(id)) {
                let (title, name) = (copy.title(), format_copy_name(&copy));
                self.notice = Some(Notification::Status(format!(
                    "“{title}” was also changed in another tab, so both are kept. This one is now “{name}”."
                )));
                self.apply_name(&copy, name);
            }
        }
        // Curves on a preset are fully encoded in the URL, so the header's warning suffices.
        let needs_storage =
            write.document.dataset.is_user_data || write.document.exercise.is_some();
        self.has_stored_work |= needs_storage && outcome.is_ok();
        if let Err(error) = outcome
            && needs_storage
            && !write.is_view_only
            && !std::mem::replace(&mut self.has_warned, true)
        {
            self.report_failure(Operation::Save, error.message().into());
        }
    }

    fn handle_remove_result(&mut self, removal: &RemoveRequest, is_done: bool) {
        let stored = self.store.stored_revision(removal.id);
        if is_done {
            self.store.update_stored_summary(removal.id, None);
            // A revision written by another tab may remain in storage.
            self.needs_list |= removal.revisions.is_some();
            self.has_warned = false;
            self.retry_failed_jobs();
        } else if removal.revisions.is_none() && stored.is_some() {
            let message =
                "The browser’s storage did not answer, so not everything was deleted. Try again.";
            self.report_failure(Operation::Delete, message.into());
        }
    }
}

/// Explains that `error` prevented opening a bookmark's item, so its inline snapshot is shown.
fn format_bookmark_message(error: LoadError) -> String {
    let cause = match error {
        LoadError::NotFound => {
            "is not in this browser’s storage: it was deleted, cleared by the browser, or saved on \
            another computer"
        }
        LoadError::StorageUnavailable => {
            "could not be read, because the browser’s storage did not answer"
        }
        LoadError::UnsupportedVersion => "needs a newer version of MSE Lab",
        LoadError::Corrupt | LoadError::Invalid | LoadError::Oversized => "is damaged",
    };
    format!(
        "The saved work that this address refers to {cause}. You see only what the address holds, \
        without later changes, other columns, a class’s answers or kept-back points."
    )
}

fn format_copy_name(document: &Document) -> String {
    format!("{} (copy)", document.title())
}
