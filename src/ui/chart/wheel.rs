//! Zooming with the wheel.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::plot::pan_zoom::PanZoom;
use crate::ui::browser::to_local_pixel;

/// Emits `on_zoom` for Ctrl or ⌘ with the wheel, and for a trackpad pinch. A plain wheel scrolls.
pub fn listen_for_zoom(root: &NodeRef, on_zoom: Callback<PanZoom>) -> Option<EventListener> {
    let (node, root) = (root.get()?, root.clone());
    let on_wheel = move |event: &Event| {
        let event: &WheelEvent = event.unchecked_ref();
        if event.ctrl_key() || event.meta_key() {
            event.prevent_default();
            let pixels = match event.delta_mode() {
                WheelEvent::DOM_DELTA_PIXEL => event.delta_y(),
                _ => 30.0 * event.delta_y(),
            };
            let anchor = to_local_pixel(&root, event.client_x(), event.client_y());
            let magnification = (-pixels.clamp(-30.0, 30.0) / 120.0).exp();
            on_zoom.emit(PanZoom::ZoomAt(anchor, magnification));
        }
    };
    let options = EventListenerOptions::enable_prevent_default();
    let listener = EventListener::new_with_options(&node, "wheel", options, on_wheel);
    Some(listener)
}
