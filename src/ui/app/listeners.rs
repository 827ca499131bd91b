//! Page-level event listeners and observers.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver, ResizeObserverEntry};
use yew::prelude::*;

use crate::ui::browser::set_style;
use crate::ui::editor::Editor;
use crate::ui::saved::Tab;

/// Matches the elements in which the undo shortcut applies to the text, not to the document.
const NATIVE_UNDO_SELECTOR: &str = "[data-draft], textarea, dialog input[type=text]";

fn parse_history_shortcut(event: &Event) -> Option<fn(&Editor)> {
    let event: &KeyboardEvent = event.dyn_ref()?;
    if !(event.ctrl_key() || event.meta_key()) || event.alt_key() {
        return None;
    }
    // On a non-Latin layout, the physical key code identifies the letter.
    let key = match event.key() {
        key if key.is_ascii() => key,
        _ => event.code(),
    };
    let command = match key.as_str() {
        "z" | "Z" | "KeyZ" if event.shift_key() => Editor::redo,
        "z" | "Z" | "KeyZ" => Editor::undo,
        "y" | "Y" | "KeyY" if event.ctrl_key() => Editor::redo,
        _ => return None,
    };
    let target = event.target_dyn_into::<Element>();
    let is_typing = target.is_some_and(|target| target.matches(NATIVE_UNDO_SELECTOR) == Ok(true));
    (!is_typing).then_some(command)
}

/// Registers the undo and redo shortcuts for the lifetime of the page.
pub fn listen_for_undo(tab: &Tab) {
    let tab = tab.clone();
    let handler = move |event: &Event| {
        if let Some((command, editor)) =
            parse_history_shortcut(event).and_then(|command| Some((command, tab.editor()?)))
        {
            event.prevent_default();
            command(&editor);
        }
    };
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "keydown", options, handler).forget();
}

/// Sets `--above` on `main` to the height of `top`, so that a view can fill the remaining height.
pub fn observe_header_height(top: &NodeRef, main: &NodeRef) {
    let main = main.clone();
    let on_resize = Closure::<dyn Fn(Array)>::new(move |entries: Array| {
        let entry: ResizeObserverEntry = entries.pop().unchecked_into();
        let height = entry.content_rect().height();
        set_style(&main, "--above", &format!("{height}px"));
    });
    let observer = ResizeObserver::new(on_resize.into_js_value().unchecked_ref());
    if let (Ok(observer), Some(top)) = (observer, top.cast::<Element>()) {
        observer.observe(&top);
    }
}
