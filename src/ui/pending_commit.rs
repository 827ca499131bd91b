//! Commits the text that is still being typed when the page unloads.
//!
//! This bypasses component messages, because Yew may postpone those to a task that never runs.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use yew::{Callback, InputEvent};

use super::browser::get_target_input;

type Slot = Cell<Option<(Callback<String>, String)>>;

thread_local! {
    /// In order of last input.
    static SLOTS: RefCell<Vec<Weak<Slot>>> = const { RefCell::new(Vec::new()) };
}

/// One field's text, with the callback that would commit it. Clones share it.
#[derive(Clone, Default)]
pub struct PendingCommit(Rc<Slot>);

impl PendingCommit {
    /// Returns an `input` handler that records the text, and then passes it to `on_input`.
    pub fn create_input_handler(
        &self,
        on_commit: Callback<String>,
        on_input: Callback<String>,
    ) -> Callback<InputEvent> {
        let pending_commit = self.clone();
        Callback::from(move |event: InputEvent| {
            let text = get_target_input(&event).value();
            pending_commit.set(&on_commit, &text);
            on_input.emit(text);
        })
    }

    pub fn set(&self, on_commit: &Callback<String>, text: &str) {
        self.0.set(Some((on_commit.clone(), text.into())));
        SLOTS.with_borrow_mut(|slots| {
            slots.retain(|slot| slot.upgrade().is_some_and(|slot| !Rc::ptr_eq(&slot, &self.0)));
            slots.push(Rc::downgrade(&self.0));
        });
    }

    pub fn clear(&self) {
        self.0.take();
    }
}

pub fn run_pending_commits() {
    for (on_commit, text) in SLOTS.take().iter().filter_map(|slot| slot.upgrade()?.take()) {
        on_commit.emit(text);
    }
}
