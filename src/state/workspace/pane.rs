//! The session and pending load of one view.

use std::cell::RefCell;
use std::rc::Rc;

use crate::state::document::Document;
use crate::state::saved::{DocumentHeader, ItemId};
use crate::state::session::Session;

/// A request to open a document in a view, pending a storage response.
#[derive(Default)]
pub struct PendingLoad {
    /// Candidate item ids. The first that exists is opened.
    pub item_ids: Vec<ItemId>,
    /// The document to open if no candidate exists.
    pub fallback: Option<Document>,
    /// The header from a version 1 URL, which contained curves that the stored record lacked.
    pub header: Option<Box<DocumentHeader>>,
    /// The item whose read has been requested.
    pub requested_id: Option<ItemId>,
    pub is_from_route: bool,
    /// Whether the URL names an item, so that opening `fallback` instead must be reported.
    pub is_bookmark: bool,
}

#[derive(Default)]
pub struct Pane {
    /// Created on first use, and shared with the components that modify it.
    pub session: Option<Rc<RefCell<Session>>>,
    /// The document as last reported to the document store.
    pub last_observed: Option<Document>,
    pub pending_load: Option<PendingLoad>,
}

impl Pane {
    pub(crate) fn document(&self) -> Option<Document> {
        Some(self.session.as_ref()?.borrow().document().clone())
    }

    /// Replaces the document as one undo step, or creates the session if there is none.
    pub(crate) fn set_document(&mut self, document: Document) {
        self.pending_load = None;
        match &self.session {
            Some(session) => session.borrow_mut().apply(document.into(), None),
            None => self.session = Some(Rc::new(Session::new(|_| document).into())),
        }
    }
}
