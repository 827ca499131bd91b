//! Lets a touch drag its target, and scroll the page from anywhere else.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use yew::NodeRef;

/// Prevents touch scrolling on `element` while `is_captured` is set. `touch-action` cannot vary
/// within a canvas, and Yew's touch listeners are passive. Each pointer event fires before its
/// touch event, so its handler can set `is_captured` in time.
pub fn capture_touches(element: &NodeRef, is_captured: Rc<Cell<bool>>) -> Vec<EventListener> {
    let listen = |name| {
        let (is_captured, options) =
            (is_captured.clone(), EventListenerOptions::enable_prevent_default());
        Some(EventListener::new_with_options(&*element.get()?, name, options, move |event| {
            if is_captured.get() && event.cancelable() {
                event.prevent_default();
            }
        }))
    };
    ["touchstart", "touchmove"].into_iter().filter_map(listen).collect()
}
