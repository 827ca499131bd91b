//! A read-only text field with a copy button.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use wasm_bindgen::prelude::{JsCast, JsValue, wasm_bindgen};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::ClipboardEvent;
use yew::prelude::*;

use crate::ui::browser::{get_target_input, is_in_iframe};

const COPY_FAILED_MESSAGE: &str =
    "This browser won’t copy for the page. Select the text and copy it.";

/// Returns the page's URL without the fragment or the query, which is specific to the visitor.
pub fn get_page_url() -> String {
    let href = window().location().href().unwrap_or_default();
    href.split(['?', '#']).next().unwrap_or_default().into()
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = document, js_name = execCommand)]
    fn exec_command(name: &str) -> Result<bool, JsValue>;
}

/// Copies `text` with the editing command, which needs only a user gesture. Returns whether it did.
fn copy_with_command(text: &str) -> bool {
    let (text, is_written) = (text.to_owned(), Rc::new(Cell::new(false)));
    let result = is_written.clone();
    let options = EventListenerOptions::enable_prevent_default();
    // Without a selection, WebKit enables the command only if `beforecopy` is cancelled.
    let _listeners = [
        EventListener::new_with_options(&document(), "beforecopy", options, Event::prevent_default),
        EventListener::new_with_options(&document(), "copy", options, move |event| {
            let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
            result.set(data.is_some_and(|data| data.set_data("text/plain", &text).is_ok()));
            event.prevent_default();
        }),
    ];
    exec_command("copy") == Ok(true) && is_written.get()
}

/// Copies `text` to the clipboard, then emits to `on_status` a message that refers to it as `name`.
pub fn copy_text(name: &str, text: &str, on_status: Callback<String>) {
    let (clipboard, success_message) =
        (window().navigator().clipboard(), format!("{name} copied."));
    // A cross-origin frame has the Clipboard API, but may use it only with `allow=clipboard-write`.
    if is_in_iframe() && !clipboard.is_undefined() && copy_with_command(text) {
        return on_status.emit(success_message);
    }
    // Browsers allow the write only in a click handler, so it starts before it is awaited.
    let write_result =
        (!clipboard.is_undefined()).then(|| JsFuture::from(clipboard.write_text(text)));
    spawn_local(async move {
        let is_copied = match write_result {
            Some(write_result) => write_result.await.is_ok(),
            None => false,
        };
        on_status.emit(if is_copied { success_message } else { COPY_FAILED_MESSAGE.into() });
    });
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: &'static str,
    pub text: AttrValue,
    pub on_status: Callback<String>,
}

#[component]
pub fn CopyableText(props: &Props) -> Html {
    let (name, text, on_status) = (props.name, props.text.clone(), props.on_status.clone());
    html! {
        <div class="copyable">
            <input type="text" readonly=true aria-label={name} value={&props.text} onfocus={|event: FocusEvent| get_target_input(&event).select()} />
            <button type="button" onclick={move |_| copy_text(name, &text, on_status.clone())}>
                {format!("Copy {}", name.to_ascii_lowercase())}
            </button>
        </div>
    }
}
