//! Moves the keyboard focus to the nearest visible ancestor of a button that a click removes.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::TargetCast;

use super::browser::{focus_without_scrolling, get_focused_element};

/// Long enough for the page to re-render after the click.
const RENDER_DELAY_MS: u32 = 30;

fn is_visible(element: &Element) -> bool {
    element.get_bounding_client_rect().height() > 0.0
}

/// `ancestors` holds the button and then its ancestors, as they were before the click.
fn restore_focus(ancestors: Vec<Element>) -> Option<()> {
    let is_lost = get_focused_element().is_none_or(|element| {
        Some(&element) == document().body().as_ref() || !is_visible(&element)
    });
    (is_lost && !is_visible(ancestors.first()?)).then_some(())?;
    let nearest: HtmlElement = ancestors.into_iter().find(is_visible)?.dyn_into().ok()?;
    if !nearest.has_attribute("tabindex") {
        nearest.set_tab_index(-1);
    }
    focus_without_scrolling(Some(nearest));
    Some(())
}

pub fn install_listener() {
    let listener = EventListener::new_with_options(
        &document(),
        "click",
        EventListenerOptions::run_in_capture_phase(),
        |event| {
            let button = event
                .target_dyn_into::<Element>()
                .and_then(|target| target.closest("button").ok()?);
            let ancestors =
                std::iter::successors(button, |element| element.parent_element()).collect();
            Timeout::new(RENDER_DELAY_MS, move || _ = restore_focus(ancestors)).forget();
        },
    );
    listener.forget();
}
