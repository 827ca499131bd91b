//! The keys that a phone's number keypad lacks. They act on the focused cell.

use wasm_bindgen::JsCast;
use web_sys::{EventInit, HtmlInputElement};
use yew::prelude::*;

use super::type_ahead::dispatch_key;
use crate::state::table::toggle_sign;
use crate::ui::browser::{get_focused_element, scroll_into_view, wait_for_element};

fn negate_cell(cell: &HtmlInputElement) -> Option<()> {
    cell.set_value(&toggle_sign(&cell.value()));
    let init = EventInit::new();
    init.set_bubbles(true);
    cell.dispatch_event(&Event::new_with_event_init_dict("input", &init).ok()?).ok().map(drop)
}

fn focus_next_cell(_: &HtmlInputElement) -> Option<()> {
    wait_for_element("td input:focus", |cell| scroll_into_view(Some(cell.into())));
    dispatch_key("Enter")
}

/// For units, dates and exponents.
fn show_letters(cell: &HtmlInputElement) -> Option<()> {
    cell.set_attribute("inputmode", "text").ok()
}

fn render_key(
    label: &'static str,
    name: &'static str,
    handler: fn(&HtmlInputElement) -> Option<()>,
) -> Html {
    let onclick = move |_| _ = get_focused_element().and_then(|cell| handler(cell.dyn_ref()?));
    // Cancelling `mousedown` keeps the focus in the cell, and so keeps the keypad open.
    html! {
        <button type="button" tabindex="-1" aria-label={name} onmousedown={|event: MouseEvent| event.prevent_default()} {onclick}>{label}</button>
    }
}

/// Renders the bar that stays above a table during typing: `summary`, then the keys.
pub fn render_entry_bar(summary: Html) -> Html {
    html! {
        <div class="entry-bar">
            {summary}
            <div class="keypad">
                {render_key("±", "Minus sign", negate_cell)}
                {render_key("abc", "abc: show letters", show_letters)}
                {render_key("Next", "Next cell", focus_next_cell)}
            </div>
        </div>
    }
}
