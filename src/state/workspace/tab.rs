//! The state of a browser tab, and change detection for its documents.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::document_store::DocumentStore;
use super::jobs::{StorageError, StorageJob};
use super::listing::{ListItem, SaveWarning};
use super::pane::Pane;
use crate::core::numeric::Shared;
use crate::state::class::{AnswerRouting, CollectionReport};
use crate::state::display::{Notification, Operation};
use crate::state::document::{Document, DocumentId, View};
use crate::state::saved::{ItemId, Route, RouteTarget, can_store_as_text};
use crate::state::session::Session;

/// The operation for which an item's document is read.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum ReadPurpose {
    Show(View),
    Rename(String),
    Duplicate,
    Delete,
    Backup,
    ShowLink,
    Route(Box<AnswerRouting>),
}

/// One deletion by the user, with the state that undoes it.
#[derive(Default)]
pub(super) struct Deletion {
    pub subject: String,
    pub ids: Vec<ItemId>,
    /// The documents that were read before deletion.
    pub documents: Vec<Document>,
    /// The serialised lesson progress. `Some` only for "Delete all".
    pub lesson_progress: Option<String>,
}

pub struct Workspace {
    pub(super) route: Route,
    /// The route failed to open. The URL is kept until the next change, so a reload can retry.
    pub(super) is_route_rejected: bool,
    /// The application switched views, so a new history entry is needed for Back.
    pub(super) needs_history_push: bool,
    pub(super) panes: [Pane; 2],
    pub(super) store: DocumentStore,
    pub(super) needs_list: bool,
    /// Whether to reload open documents modified by another tab after the next list job.
    pub(super) reloads_outdated: bool,
    pub(super) pending_reads: VecDeque<(ItemId, ReadPurpose)>,
    /// The running job and its failure count.
    pub(super) running_job: Option<(StorageJob, usize)>,
    pub(super) retry_job: Option<(StorageJob, usize)>,
    pub(super) is_list_stale: bool,
    pub(super) has_warned: bool,
    /// Oldest first.
    pub(super) deletions: Vec<Deletion>,
    pub(super) notice: Option<Notification>,
    /// The operation of the latest `Notification::Failure`, until it is withdrawn.
    failed_operation: Option<Operation>,
    /// Whether this page has stored user data or an exercise.
    pub(super) has_stored_work: bool,
    /// The document that `request_backup` has read, until `take_backup`.
    pub(super) backup: Option<Document>,
    /// The answer that a link resumed and its modification time, until the user claims it.
    pub(super) resumed: Option<(DocumentId, u64)>,
    /// The outcome of `collect_answers`, with the document that was then on screen.
    pub(super) collection: Option<(Document, Result<CollectionReport, String>)>,
    /// Invalidated on each change, and rebuilt on demand.
    pub(super) item_cache: RefCell<Option<Shared<Vec<ListItem>>>>,
}

impl Workspace {
    /// `seed` must differ between tabs. `clock` gives milliseconds since 1970.
    pub fn new(seed: u64, clock: Rc<dyn Fn() -> u64>) -> Self {
        Self {
            route: Route { target: RouteTarget::View(View::Fit, None), is_embedded: false },
            is_route_rejected: false,
            needs_history_push: false,
            panes: Default::default(),
            store: DocumentStore::new(seed, clock),
            needs_list: true,
            reloads_outdated: false,
            pending_reads: VecDeque::new(),
            running_job: None,
            retry_job: None,
            is_list_stale: false,
            has_warned: false,
            deletions: Vec::new(),
            notice: None,
            failed_operation: None,
            has_stored_work: false,
            backup: None,
            resumed: None,
            collection: None,
            item_cache: RefCell::default(),
        }
    }

    /// Like `load` with an empty fragment and no snapshot, but calls no `#[deferred]` function.
    /// Call `resume_first_visit` once those have loaded.
    pub fn begin_first_visit(&mut self) {
        self.route.target = RouteTarget::View(View::Fit, Some(String::new()));
        let pane = &mut self.panes[View::Fit as usize];
        pane.session = Some(Rc::new(Session::for_first_visit().into()));
        pane.last_observed = pane.document();
    }

    /// Applies the deferred actions, and schedules the saving of every change so far.
    pub fn resume_first_visit(&mut self) {
        let pane = &self.panes[View::Fit as usize];
        if let (Some(session), Some(initial)) = (&pane.session, &pane.last_observed) {
            self.store.track(initial);
            session.borrow_mut().resume_actions();
        }
        self.sync_documents();
    }

    pub fn route(&self) -> &Route {
        &self.route
    }

    pub(crate) fn is_route_rejected(&self) -> bool {
        self.is_route_rejected
    }

    /// `None` until the view has a document.
    pub fn session(&self, view: View) -> Option<&Rc<RefCell<Session>>> {
        self.panes[view as usize].session.as_ref()
    }

    /// The document on screen.
    pub fn document(&self) -> Option<Document> {
        self.panes[self.route.view()? as usize].document()
    }

    pub(super) fn open_documents(&self) -> Vec<Document> {
        self.panes.iter().filter_map(Pane::document).collect()
    }

    pub fn items(&self) -> Shared<Vec<ListItem>> {
        let mut items = self.item_cache.borrow_mut();
        items.get_or_insert_with(|| self.store.list_items().into()).clone()
    }

    pub fn find_item_id(&self, document: &Document) -> Option<ItemId> {
        self.store.find_item_id(document)
    }

    pub(crate) fn now_ms(&self) -> u64 {
        self.store.now_ms()
    }

    pub(crate) fn generate_id(&mut self) -> u64 {
        self.store.generate_id()
    }

    pub fn save_warning(&self) -> Option<SaveWarning> {
        self.store.save_warning()
    }

    /// Returns the sentence that says whether the visible exercise is in storage, or why not.
    pub fn describe_exercise_storage(&self) -> Result<&'static str, String> {
        let tracked = self.document().and_then(|document| self.store.find(&document.id));
        let tracked = tracked.filter(|tracked| tracked.is_item);
        match tracked.and_then(|tracked| tracked.unsaved.as_ref()?.error) {
            Some(error) => Err(format!("The exercise is not saved. {}", error.message())),
            None if tracked.is_some_and(|t| self.store.stored_revision(t.id).is_some()) => {
                Ok("The exercise is saved in My work, in this browser only.")
            }
            None => Ok(""),
        }
    }

    pub fn take_notice(&mut self) -> Option<Notification> {
        if self.failed_operation == Some(Operation::Save) && self.save_warning().is_none() {
            self.has_warned = false;
            self.report_recovery(Operation::Save);
        }
        let mut sessions = self.panes.iter().flat_map(|pane| &pane.session);
        self.notice.take().or_else(|| {
            let text = sessions.find_map(|session| session.try_borrow_mut().ok()?.notice.take());
            text.map(Notification::Status)
        })
    }

    pub(super) fn report_failure(&mut self, operation: Operation, message: String) {
        self.failed_operation = Some(operation);
        self.notice = Some(Notification::Failure(operation, message));
    }

    /// Withdraws the message of `report_failure`, if the latest one was for `operation`.
    pub(super) fn report_recovery(&mut self, operation: Operation) {
        if self.failed_operation.take_if(|failed| *failed == operation).is_some() {
            let recovered = Some(Notification::Recovered(operation));
            self.notice =
                Notification::supersede(self.notice.take(), recovered.clone()).or(recovered);
        }
    }

    /// Whether to ask the browser to exempt the site's storage from eviction. Curves on a preset
    /// do not count, since the URL holds them and Firefox prompts the user.
    pub fn needs_persistent_storage(&self) -> bool {
        self.has_stored_work
    }

    /// Whether leaving the page could lose work, whichever item is open.
    pub fn can_lose_work(&self) -> bool {
        let mut unsaved = self.store.iter_unsaved().filter(|(_, state)| !state.is_view_only);
        !self.route.is_embedded
            && unsaved
                .any(|(_, state)| state.error.is_some() || !can_store_as_text(&state.document))
    }

    /// Call this after any change to a session. Returns whether a document has changed.
    pub fn sync_documents(&mut self) -> bool {
        let mut has_changed = false;
        for view in View::ALL {
            has_changed |= self.sync_view(view);
        }
        let mut sessions = self.panes.iter().flat_map(|pane| &pane.session);
        if sessions.all(|session| session.borrow().history.gesture().is_none()) {
            self.schedule_writes();
        }
        has_changed
    }

    fn sync_view(&mut self, view: View) -> bool {
        let pane = &mut self.panes[view as usize];
        let Some(current) =
            pane.document().filter(|current| Some(current) != pane.last_observed.as_ref())
        else {
            return false;
        };
        let previous = pane.last_observed.replace(current.clone());
        let is_other_document = previous.as_ref().is_none_or(|previous| previous.id != current.id);
        let item = self.store.find_item_id(&current);
        self.store.record_change(previous.as_ref(), &current);
        self.is_route_rejected &= previous.is_none();
        if is_other_document {
            // Cancel the pending load, because the user has opened another document.
            pane.pending_load = None;
            if let Some(title) = self.store.evict_over_budget(&self.open_documents()) {
                self.notice = Some(Notification::Status(format!(
                    "“{title}” is not saved, and was closed to free memory. Its file is unchanged."
                )));
            }
        }
        if is_other_document || item != self.store.find_item_id(&current) {
            self.item_cache.take();
        }
        true
    }

    /// Schedules every unsaved state without an error, including one from a paused drag.
    pub(crate) fn schedule_writes(&mut self) {
        self.store.schedule_writes(|error| error.is_none());
    }

    /// Whether a storage job has failed, so that `retry_failed_jobs` should be called later.
    pub(crate) fn has_failures(&self) -> bool {
        self.is_list_stale || self.store.iter_unsaved().any(|(_, state)| is_failure(state.error))
    }

    pub fn retry_failed_jobs(&mut self) {
        self.needs_list |= self.is_list_stale;
        self.store.schedule_writes(is_failure);
    }

    /// Schedules all unsaved states, including failed writes and items deleted in another tab.
    pub fn save_again(&mut self) {
        self.store.schedule_writes(|_| true);
    }

    /// Requests a new item list. Call this when another tab has written to storage.
    pub fn request_list(&mut self) {
        self.needs_list = true;
    }

    /// Call this when the tab regains focus, to reload documents that another tab has modified.
    pub fn resume(&mut self) {
        (self.needs_list, self.reloads_outdated) = (true, true);
        self.retry_failed_jobs();
    }
}

fn is_failure(error: Option<StorageError>) -> bool {
    matches!(error, Some(StorageError::Blocked | StorageError::QuotaExceeded))
}
