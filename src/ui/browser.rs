//! Helpers for DOM queries, focus and scrolling.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Element, FocusOptions, HtmlElement, HtmlInputElement, Response, ScrollIntoViewOptions,
    ScrollLogicalPosition,
};
use yew::{Event, NodeRef, TargetCast, hook, use_force_update, use_memo};

use crate::plot::geometry::Pixel;

/// Matches when Fit has its phone layout. Equals the query in phone.css.
pub const PHONE_QUERY: &str = "(width < 40em), (height <= 480px)";
/// Matches when Fit's controls are in one column with the plot. Equals the query in fit.css.
const ONE_COLUMN_QUERY: &str = "(max-width: 53.75em), (max-height: 480px)";
const POLL_INTERVAL_MS: u32 = 20;
const MAX_POLL_COUNT: u32 = 250;

pub fn matches_media_query(query: &str) -> bool {
    let list = window().match_media(query).ok().flatten();
    list.is_some_and(|list| list.matches())
}

/// Whether `query` matches. The component re-renders when that changes.
#[hook]
pub fn use_media_query(query: &'static str) -> bool {
    let render = use_force_update();
    let list = use_memo((), |()| {
        let list = window().match_media(query).ok()??;
        let listener = EventListener::new(&list, "change", move |_| render.force_update());
        Some((list, listener))
    });
    (*list).as_ref().is_some_and(|(list, _)| list.matches())
}

pub fn prefers_reduced_motion() -> bool {
    matches_media_query("(prefers-reduced-motion: reduce)")
}

/// Returns the target of `event`, cast to an input element.
pub fn get_target_input(event: &Event) -> HtmlInputElement {
    event.target_unchecked_into()
}

/// Converts client coordinates to pixels relative to the top-left corner of `element`.
pub fn to_local_pixel(element: &NodeRef, client_x: i32, client_y: i32) -> Pixel {
    let client = Pixel::new(f64::from(client_x), f64::from(client_y));
    element.cast::<Element>().map_or(client, |element| {
        let bounds = element.get_bounding_client_rect();
        client.translate(-bounds.left(), -bounds.top())
    })
}

pub fn find_element(root: &NodeRef, selector: &str) -> Option<HtmlElement> {
    let element = root.cast::<Element>()?.query_selector(selector).ok()??;
    Some(element.unchecked_into())
}

/// Sets a CSS property. The content security policy forbids `style` attributes.
pub fn set_style(element: &NodeRef, name: &str, value: &str) {
    if let Some(element) = element.cast::<HtmlElement>() {
        let _ = element.style().set_property(name, value);
    }
}

/// Scrolls `element` into view by the minimum distance, after the next render.
pub fn scroll_into_view(element: Option<Element>) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    if let Some(element) = element {
        Timeout::new(0, move || element.scroll_into_view_with_scroll_into_view_options(&options))
            .forget();
    }
}

/// Calls `on_found` with the first match of `selector` once it is rendered, which may wait for a
/// lazy chunk. Gives up after `MAX_POLL_COUNT` polls.
pub fn wait_for_element(selector: &'static str, on_found: fn(HtmlElement)) {
    fn poll(selector: &'static str, on_found: fn(HtmlElement), remaining_count: u32) {
        let check = move || match document().query_selector(selector) {
            Ok(Some(element)) => on_found(element.unchecked_into()),
            Ok(None) if remaining_count > 0 => poll(selector, on_found, remaining_count - 1),
            Ok(None) | Err(_) => {}
        };
        Timeout::new(POLL_INTERVAL_MS, check).forget();
    }
    poll(selector, on_found, MAX_POLL_COUNT);
}

/// In the one-column layout, scrolls the match of `selector` into view once it is rendered.
pub fn reveal_in_column(selector: &'static str) {
    if matches_media_query(ONE_COLUMN_QUERY) {
        wait_for_element(selector, |element| scroll_into_view(Some(element.into())));
    }
}

/// Returns the direction of an arrow key as (right, up), or `None` for any other key.
pub fn parse_arrow_key(key: &str) -> Option<(f64, f64)> {
    match key {
        "ArrowLeft" => Some((-1.0, 0.0)),
        "ArrowRight" => Some((1.0, 0.0)),
        "ArrowUp" => Some((0.0, 1.0)),
        "ArrowDown" => Some((0.0, -1.0)),
        _ => None,
    }
}

pub fn is_in_iframe() -> bool {
    window().top().is_ok_and(|top| top != Some(window()))
}

pub fn get_focused_element() -> Option<HtmlElement> {
    document().active_element()?.dyn_into().ok()
}

pub fn focus_element(element: Option<HtmlElement>) {
    if let Some(element) = element {
        let _ = element.focus();
    }
}

pub fn focus_without_scrolling(element: Option<HtmlElement>) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    if let Some(element) = element {
        let _ = element.focus_with_options(&options);
    }
}

/// Focuses `<main>`. For use when the focused control and its container are about to be removed.
pub fn focus_main() {
    let main = document().query_selector("main").ok().flatten();
    focus_without_scrolling(main.map(JsCast::unchecked_into));
}

/// Starts a request for `path` at once. The future gives `None` if it fails.
pub fn fetch_text(path: &str) -> impl Future<Output = Option<String>> + use<> {
    let request = JsFuture::from(window().fetch_with_str(path));
    async move {
        let response: Response = request.await.ok()?.unchecked_into();
        let text: js_sys::Promise = response.text().ok().filter(|_| response.ok())?;
        JsFuture::from(text).await.ok()?.as_string()
    }
}

pub fn generate_random_u16() -> u16 {
    (js_sys::Math::random() * 65_536.0) as u16
}
