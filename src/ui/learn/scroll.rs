//! Saves the lesson's scroll position, so that Back and a reload restore it.

use gloo::events::EventListener;
use gloo::utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Storage;

use crate::state::saved::Route;
use crate::ui::browser::{focus_without_scrolling, is_in_iframe};

const STORAGE_KEY: &str = "mse-lab lesson place";
/// The state of a browser history entry at which the lesson has been shown.
const VISITED_STATE: &str = "lesson";

fn get_session_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

/// Saves the scroll position until the returned listener is dropped.
pub fn track_position() -> EventListener {
    EventListener::new(&window(), "scroll", |_| {
        // When navigating to another view, the browser scrolls before `hashchange` fires.
        let route = Route::parse(&window().location().hash().unwrap_or_default());
        let storage =
            get_session_storage().filter(|_| route.is_some_and(|route| route.view().is_none()));
        if let (Some(storage), Ok(top)) = (storage, window().scroll_y()) {
            let _ = storage.set_item(STORAGE_KEY, &(top as u32).to_string());
        }
    })
}

/// Scrolls to `chapter`, or to the saved position if the reader is returning to the lesson.
/// Only this window scrolls: `scrollIntoView` would also move a course page around it.
pub fn restore_position(chapter: Option<&str>, is_first_scroll: bool) -> Option<()> {
    let history = window().history().ok()?;
    let is_return = chapter.is_none() || history.state() == Ok(JsValue::from(VISITED_STATE));
    let _ = history.replace_state(&VISITED_STATE.into(), "");
    let saved_position = || get_session_storage()?.get_item(STORAGE_KEY).ok()??.parse::<u32>().ok();
    let top = match saved_position().filter(|_| is_first_scroll && is_return) {
        Some(top) => f64::from(top),
        None => {
            let section = document().get_element_by_id(&format!("learn/{}", chapter?))?;
            let top = section.get_bounding_client_rect().top() + window().scroll_y().ok()?;
            let can_focus = !is_in_iframe() || document().has_focus() == Ok(true);
            focus_without_scrolling(can_focus.then(|| section.unchecked_into()));
            top
        }
    };
    window().scroll_to_with_x_and_y(0.0, top);
    Some(())
}
