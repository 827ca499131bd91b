//! Page-wide click handling: double clicks on buttons, links to Help, and forms in a sandboxed frame.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::state::glossary::HELP_PREFIX;
use crate::ui::browser::matches_media_query;

/// Marks a button whose action a double click or a held key must not repeat, such as a deletion.
const ONCE_SELECTOR: &str = "[data-once]";
/// Bounds on the interval and the offset between the taps of a double tap. Safari on iOS reports
/// a click count of 1 for both.
const DOUBLE_TAP_MS: f64 = 350.0;
const DOUBLE_TAP_PX: i32 = 12;

/// The first click of a sequence, on a button.
struct ButtonClick {
    event: MouseEvent,
    button: Element,
    /// Read at the time of the click, since rendering may reuse `button` for another control.
    acts_once: bool,
}

fn find_target(event: &Event, selector: &str) -> Option<Element> {
    event.target_dyn_into::<Element>()?.closest(selector).ok()?
}

fn cancel_event(event: &Event) {
    event.prevent_default();
    event.stop_immediate_propagation();
}

fn listen_in_capture_phase(name: &'static str, handler: impl FnMut(&Event) + 'static) {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&window(), name, options, handler).forget();
}

fn is_double_tap(first: &MouseEvent, second: &MouseEvent) -> bool {
    second.time_stamp() - first.time_stamp() < DOUBLE_TAP_MS
        && (second.client_x() - first.client_x()).abs() < DOUBLE_TAP_PX
        && (second.client_y() - first.client_y()).abs() < DOUBLE_TAP_PX
        && matches_media_query("(pointer: coarse)")
}

/// Cancels the later clicks of a multiple click on a button, if the button matches `ONCE_SELECTOR`
/// or the first click has put another element under the pointer.
pub fn suppress_repeated_clicks() {
    let mut first_click: Option<ButtonClick> = None;
    listen_in_capture_phase("click", move |event| {
        // The keyboard and scripts produce clicks with a count of 0.
        let Some(event) = event.dyn_ref::<MouseEvent>().filter(|event| event.detail() > 0) else {
            return;
        };
        let button = find_target(event, "button");
        match &first_click {
            Some(first)
                if first.acts_once && is_double_tap(&first.event, event)
                    || event.detail() > 1
                        && (first.acts_once || button.as_ref() != Some(&first.button)) =>
            {
                cancel_event(event);
                // The second click is followed by `dblclick`, which adds a point on the plot.
                if event.detail() == 2 {
                    cancel_next_double_click();
                }
            }
            _ if event.detail() > 1 => {}
            _ => {
                let acts_once = find_target(event, ONCE_SELECTOR).is_some();
                first_click =
                    button.map(|button| ButtonClick { event: event.clone(), button, acts_once });
            }
        }
    });
    listen_in_capture_phase("keydown", |event| {
        let is_held_enter = event
            .dyn_ref::<KeyboardEvent>()
            .is_some_and(|key| key.repeat() && key.key() == "Enter");
        if is_held_enter && find_target(event, ONCE_SELECTOR).is_some() {
            cancel_event(event);
        }
    });
}

fn cancel_next_double_click() {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let listener = EventListener::new_with_options(&window(), "dblclick", options, cancel_event);
    gloo::timers::callback::Timeout::new(0, move || drop(listener)).forget();
}

/// Passes the address of a clicked link to Help to `on_open`, instead of following it. A click
/// with a modifier key still opens the page in another tab.
pub fn intercept_help_links(on_open: Callback<String>) {
    listen_in_capture_phase("click", move |event| {
        let click: &MouseEvent = event.unchecked_ref();
        if let Some(address) = find_target(event, "a").and_then(|link| link.get_attribute("href"))
            && address.starts_with(HELP_PREFIX)
            && !(click.ctrl_key() || click.meta_key() || click.shift_key())
        {
            event.prevent_default();
            on_open.emit(address);
        }
    });
}

/// Dispatches a form's `submit` event from the click on its submit button, which Enter in a field
/// also produces. In a sandbox without `allow-forms`, the browser does not dispatch that event.
pub fn submit_forms_by_script() {
    let handler = |event: &Event| {
        if find_target(event, "form button:not([type=button])").is_some()
            && let (Some(form), Ok(submit)) = (find_target(event, "form"), Event::new("submit"))
        {
            event.prevent_default();
            let _ = form.dispatch_event(&submit);
        }
    };
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "click", options, handler).forget();
}
