//! Undo and redo, within a memory budget.

use std::collections::{BTreeSet, VecDeque};
use std::mem::replace;

use super::Document;
use crate::core::data::Table;
use crate::core::numeric::Shared;

/// The memory limit for undo states, excluding data shared with the current document.
pub const UNDO_BUDGET_BYTES: usize = 128_000_000;
/// An upper estimate of a document's size, excluding its columns.
const DOCUMENT_BYTES: usize = 2_000;
/// An upper estimate of a column's size, excluding its values.
const COLUMN_BYTES: usize = 100;

/// A sequence of changes that is coalesced into one undo step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Drag,
    Typing,
    Zoom,
    Descent,
}

impl Gesture {
    /// Whether it changes the document on every frame, so expensive computations are deferred.
    pub(crate) fn is_continuous(self) -> bool {
        matches!(self, Self::Drag | Self::Descent)
    }
}

pub struct History {
    undo_stack: VecDeque<Document>,
    current: Document,
    redo_stack: Vec<Document>,
    gesture: Option<Gesture>,
}

impl History {
    pub(crate) fn new(current: Document) -> Self {
        Self { undo_stack: VecDeque::new(), current, redo_stack: Vec::new(), gesture: None }
    }

    pub(crate) fn current(&self) -> &Document {
        &self.current
    }

    /// The gesture in progress.
    pub(crate) fn gesture(&self) -> Option<Gesture> {
        self.gesture
    }

    /// Earlier documents, the latest first.
    pub fn iter_undo_stack(&self) -> impl Iterator<Item = &Document> {
        self.undo_stack.iter().rev()
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Makes `next` current. Pushes an undo step unless `gesture` continues the one in progress.
    pub(crate) fn record(&mut self, next: Document, gesture: Option<Gesture>) {
        if next == self.current {
            return;
        }
        let previous = replace(&mut self.current, next);
        if gesture.is_none() || gesture != self.gesture {
            let has_new_data = previous.dataset.table != self.current.dataset.table;
            self.undo_stack.push_back(previous);
            self.redo_stack.clear();
            // Steps that share their table are small, so check the budget only every 256 steps.
            if has_new_data || self.undo_stack.len().is_multiple_of(256) {
                self.enforce_memory_budget();
            }
        }
        self.gesture = gesture;
    }

    /// Applies `update` to every document in the history, without adding an undo step.
    pub(crate) fn update_all(&mut self, update: &dyn Fn(&mut Document)) {
        let others = self.undo_stack.iter_mut().chain(&mut self.redo_stack);
        others.chain([&mut self.current]).for_each(update);
    }

    pub(crate) fn replace_current(&mut self, current: Document) {
        self.current = current;
    }

    /// Removes the other revisions of the current document from the undo and redo stacks.
    pub(crate) fn discard_revisions(&mut self) {
        self.undo_stack.retain(|document| document.id != self.current.id);
        self.redo_stack.retain(|document| document.id != self.current.id);
    }

    /// Clears the undo and redo stacks.
    pub(crate) fn clear(&mut self) {
        *self = Self::new(self.current.clone());
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some(previous) = self.undo_stack.pop_back() {
            self.redo_stack.push(replace(&mut self.current, previous));
        }
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        if let Some(next) = self.redo_stack.pop() {
            self.undo_stack.push_back(replace(&mut self.current, next));
        }
    }

    fn enforce_memory_budget(&mut self) {
        let mut seen = BTreeSet::new();
        count_unseen_bytes(&self.current, &mut seen);
        let mut total = 0;
        let retained = self.undo_stack.iter().rev().take_while(|document| {
            total += count_unseen_bytes(document, &mut seen);
            total <= UNDO_BUDGET_BYTES
        });
        let excess = self.undo_stack.len() - retained.count();
        self.undo_stack.drain(..excess);
    }
}

/// Returns the bytes of the allocations of `document` that are not in `seen`, and adds them to it.
fn count_unseen_bytes(document: &Document, seen: &mut BTreeSet<usize>) -> usize {
    let table = &document.dataset.table;
    DOCUMENT_BYTES + count_table_bytes(table, &mut |identity| seen.insert(identity))
}

/// Returns the bytes of the allocations of `table` whose identity `is_new` accepts.
fn count_table_bytes(table: &Shared<Table>, is_new: &mut dyn FnMut(usize) -> bool) -> usize {
    if !is_new(table.identity()) {
        return 0;
    }
    let columns = table.columns.iter().map(|column| &column.values);
    let categories = table.columns.iter().filter_map(|column| column.categories.as_ref());
    let shared = columns
        .map(|values| (values.identity(), 8 * values.len()))
        .chain(categories.map(|categories| (categories.identity(), categories.byte_size())))
        .chain([
            (table.excluded_rows.identity(), 4 * table.excluded_rows.len()),
            (table.auto_excluded_rows.identity(), 8 * table.auto_excluded_rows.len()),
        ])
        .filter(|&(identity, _)| is_new(identity));
    let unshared_bytes = COLUMN_BYTES * table.columns.len() + 8 * table.line_runs.len();
    unshared_bytes + shared.map(|(_, bytes)| bytes).sum::<usize>()
}
