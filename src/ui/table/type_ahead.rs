//! Buffers the keys that are pressed while the focus is moving to a row that is not rendered yet.
//!
//! Yew yields to the event loop during a long render, so they would reach the previous cell.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{EventInit, HtmlInputElement, KeyboardEventInit, SelectionMode};
use yew::prelude::*;

use crate::ui::browser::get_focused_element;

/// The buffered keys, or `None` while no focus change is pending.
#[derive(Clone, Default)]
pub struct TypeAheadBuffer(Rc<RefCell<Option<Vec<String>>>>);

impl TypeAheadBuffer {
    pub fn start_buffering(&self) {
        self.0.borrow_mut().get_or_insert_default();
    }

    /// Buffers the key of `event` if a focus change is pending. Returns whether it was buffered.
    pub fn try_buffer(&self, event: &KeyboardEvent) -> bool {
        let key = event.key();
        let is_bufferable = !event.ctrl_key()
            && !event.meta_key()
            && (key.chars().count() == 1 || matches!(key.as_str(), "Tab" | "Enter"));
        let mut buffer = self.0.borrow_mut();
        let Some(keys) = buffer.as_mut().filter(|_| is_bufferable) else {
            return false;
        };
        keys.push(key);
        event.prevent_default();
        true
    }

    /// Dispatches the buffered keys to the newly focused cell. If one starts another focus change,
    /// the rest are buffered again.
    pub fn replay(&self) {
        for key in self.0.take().unwrap_or_default() {
            dispatch_key(&key);
        }
    }
}

pub(super) fn dispatch_key(key: &str) -> Option<()> {
    let input: HtmlInputElement = get_focused_element()?.dyn_into().ok()?;
    let (key_init, input_init) = (KeyboardEventInit::new(), EventInit::new());
    key_init.set_key(key);
    key_init.set_bubbles(true);
    key_init.set_cancelable(true);
    input_init.set_bubbles(true);
    let event = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &key_init).ok()?;
    if input.dispatch_event(&event).ok()? && key.chars().count() == 1 {
        let (start, end) = (input.selection_start().ok()??, input.selection_end().ok()??);
        input
            .set_range_text_with_start_and_end_and_selection_mode(
                key,
                start,
                end,
                SelectionMode::End,
            )
            .ok()?;
        input.dispatch_event(&Event::new_with_event_init_dict("input", &input_init).ok()?).ok()?;
    }
    Some(())
}
