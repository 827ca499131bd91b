//! Opens the document for a route, and computes the route for the open document.

use super::pane::PendingLoad;
use super::tab::Workspace;
use crate::state::display::{Notification, Operation};
use crate::state::document::{Document, Preset, View};
use crate::state::saved::{
    ItemId, LinkPayload, LoadError, Route, RouteTarget, encode_address_bar, encode_link,
};
use crate::state::session::Memo;

/// A browser navigation to a URL fragment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NavigationEvent {
    pub fragment: String,
    /// The `HistoryEntry::item_id`, if this page wrote the history entry.
    pub item_id: Option<ItemId>,
}

/// An entry to write to the browser's history.
#[derive(Clone, Debug, PartialEq)]
pub struct HistoryEntry {
    pub fragment: String,
    /// Lets Back restore a document whose id was not yet in the URL when the user left.
    pub item_id: ItemId,
    pub is_new: bool,
}

impl Workspace {
    pub fn navigate(&mut self, event: &NavigationEvent) {
        self.sync_documents();
        (self.is_route_rejected, self.needs_history_push) = (false, false);
        match Route::parse(&event.fragment) {
            Some(route) => self.route = route,
            None => return self.reject_route(LoadError::Corrupt),
        }
        let RouteTarget::View(view, payload) = self.route.target.clone() else {
            return;
        };
        let pane = &mut self.panes[view as usize];
        let tracked = pane.last_observed.as_ref().and_then(|open| self.store.find(&open.id));
        if event.item_id.is_some() && event.item_id == tracked.map(|tracked| tracked.id) {
            pane.pending_load = None;
            return;
        }
        match parse_pending_load(view, payload.as_deref(), event.item_id) {
            Ok(Some(pending)) => self.begin_load(view, pending),
            Ok(None) => self.ensure_document(view),
            Err(error) => self.reject_route(error),
        }
    }

    pub(super) fn begin_load(&mut self, view: View, pending: PendingLoad) {
        // Only user data and exercises can have stored state that their link lacks.
        let has_stored_state =
            |linked: &Document| linked.dataset.is_user_data || linked.exercise.is_some();
        let needs_list =
            !pending.item_ids.is_empty() || pending.fallback.as_ref().is_some_and(has_stored_state);
        self.panes[view as usize].pending_load = Some(pending);
        match needs_list && !self.route.is_embedded {
            true => self.needs_list = true,
            false => self.resolve_load(view),
        }
    }

    /// Opens the default preset in `view` if it has no session and no pending load.
    pub(super) fn ensure_document(&mut self, view: View) {
        let pane = &mut self.panes[view as usize];
        if pane.session.is_none() && pane.pending_load.is_none() {
            pane.set_document(Document::default_for_view(view));
            self.sync_documents();
        }
    }

    pub(super) fn reject_route(&mut self, error: LoadError) {
        if let Some(view) = self.route.view() {
            self.ensure_document(view);
        }
        self.is_route_rejected = true;
        match error {
            LoadError::NotFound | LoadError::StorageUnavailable => {
                self.report_failure(Operation::Load, error.format_message("link’s data"));
            }
            LoadError::Corrupt
            | LoadError::Invalid
            | LoadError::UnsupportedVersion
            | LoadError::Oversized => {
                self.notice = Some(Notification::Error(error.format_message("link")));
            }
        }
    }

    /// Returns the history entry to write, or `None` if the URL must not change.
    pub fn take_history_entry(&mut self) -> Option<HistoryEntry> {
        let view = self.route.view().filter(|_| !self.is_route_rejected)?;
        let pane = &self.panes[view as usize];
        let document = pane.last_observed.as_ref().filter(|_| pane.pending_load.is_none())?;
        let item = self.find_item_id(document).filter(|_| !self.route.is_embedded);
        let payload = encode_address_bar(document, item);
        let is_root = self.route.target == RouteTarget::View(View::Fit, Some(String::new()));
        // A first visit keeps an empty fragment until the document changes.
        let encode_default = || encode_link(&Document::for_first_visit(&Memo::default()));
        let fragment = match is_root && payload == encode_default() {
            true => String::new(),
            false => {
                self.route.target = RouteTarget::View(view, payload);
                self.route.to_fragment()
            }
        };
        Some(HistoryEntry {
            fragment,
            item_id: self.store.find(&document.id)?.id,
            is_new: std::mem::take(&mut self.needs_history_push),
        })
    }

    /// Returns the visible document's id and whether it is an item. When this changes, the URL must
    /// be updated immediately. Other URL updates can be debounced.
    pub(crate) fn current_item(&self) -> Option<(ItemId, bool)> {
        let document = self.panes[self.route.view()? as usize].last_observed.as_ref()?;
        let tracked = self.store.find(&document.id)?;
        Some((tracked.id, tracked.is_item))
    }

    /// Returns the fragment that opens an embedded view's document as a full page.
    pub(crate) fn to_standalone_fragment(&self) -> String {
        let target = match self.document() {
            Some(document) => {
                let payload =
                    encode_link(&document).or_else(|| encode_address_bar(&document, None));
                RouteTarget::View(document.view(), payload)
            }
            None => self.route.target.clone(),
        };
        let is_embedded = false;
        Route { target, is_embedded }.to_fragment()
    }

    pub(super) fn switch_view(&mut self, view: View) {
        self.is_route_rejected = false;
        if self.route.view() != Some(view) {
            (self.route.target, self.needs_history_push) = (RouteTarget::View(view, None), true);
        }
    }

    /// Opens `document` as one undo step, and switches to its view.
    pub fn open(&mut self, document: Document) {
        self.sync_documents();
        self.switch_view(document.view());
        self.panes[document.view() as usize].set_document(document);
        self.sync_documents();
    }

    /// As `open`, but `document` is not saved until the user modifies it.
    pub fn open_as_baseline(&mut self, document: Document) {
        self.store.add_baseline(&document);
        self.open(document);
    }

    /// Opens a preset, with the lines that the user last left on it.
    pub fn open_preset(&mut self, preset: Preset) {
        let fresh = Document::from_preset(preset, &Memo::default());
        let items = self.items();
        let saved = items.iter().find(|item| item.summary.preset == Some(preset));
        match (self.document().filter(|open| open.assignment().is_some()), saved) {
            (Some(exercise), _) => self.open_as_baseline(exercise.propagate_assignment(fresh)),
            (None, Some(item)) => self.open_item(item.id),
            (None, None) => self.open(fresh),
        }
    }

    pub fn open_item(&mut self, id: ItemId) {
        let items = self.items();
        if let Some(view) = items.iter().find(|item| item.id == id).map(|item| item.summary.view) {
            self.switch_view(view);
            self.panes[view as usize].pending_load =
                Some(PendingLoad { item_ids: vec![id], ..PendingLoad::default() });
            self.resolve_load(view);
        }
    }

    /// Reopens the document that preceded the exercise. The answer remains in "My work".
    pub(crate) fn leave_exercise(&mut self) {
        let Some(view) = self.route.view() else {
            return;
        };
        let previous = self.session(view).and_then(|session| {
            let session = session.borrow();
            let is_deleted =
                |past: &Document| past.dataset.is_user_data && self.find_item_id(past).is_none();
            let mut past = session.history.iter_undo_stack();
            past.find(|past| past.assignment().is_none() && !is_deleted(past)).cloned()
        });
        self.open(previous.unwrap_or_else(|| Document::default_for_view(view)));
    }
}

/// Parses a route's `payload`. Returns `Ok(None)` if there is none, to keep the current document.
pub(super) fn parse_pending_load(
    view: View,
    payload: Option<&str>,
    item_id: Option<ItemId>,
) -> Result<Option<PendingLoad>, LoadError> {
    let (item, snapshot, header) = match payload {
        None => return Ok(None),
        Some("") => (None, Some(Document::default_for_view(view)), None),
        Some(text) => match LinkPayload::parse(text)? {
            LinkPayload::Inline(document, _) if document.view() != view => {
                return Err(LoadError::Invalid);
            }
            LinkPayload::Inline(document, item) => (item, Some(*document), None),
            LinkPayload::Reference(item, header) => (Some(item), None, header),
        },
    };
    Ok(Some(PendingLoad {
        item_ids: item_id.into_iter().chain(item).collect(),
        fallback: snapshot,
        header,
        requested_id: None,
        is_from_route: true,
        is_bookmark: item.is_some(),
    }))
}
