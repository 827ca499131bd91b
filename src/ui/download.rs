//! Saves a file as a browser download.

use std::time::Duration;

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};
use yew::platform::time::sleep;

use super::notices::Notifier;

/// Delay before the object URL is revoked: a browser may prompt the user before it reads the file.
const URL_LIFETIME_MS: u32 = 60_000;

pub fn create_blob(media_type: &str, bytes: &[u8]) -> Option<Blob> {
    concat_blobs(media_type, &Array::of1(&Uint8Array::from(bytes)))
}

pub fn concat_blobs(media_type: &str, parts: &Array) -> Option<Blob> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_u8_array_sequence_and_options(parts, &options).ok()
}

/// Downloads `parts` as one file called `name`, yielding to the event loop after each part.
pub async fn save_in_parts(name: &str, parts: impl Iterator<Item = Vec<u8>>, notifier: &Notifier) {
    let blobs = Array::new();
    for part in parts {
        let Some(blob) = create_blob("", &part) else {
            return save_blob(name, None, notifier);
        };
        blobs.push(&blob);
        sleep(Duration::ZERO).await;
    }
    save_blob(name, concat_blobs("application/octet-stream", &blobs), notifier);
}

pub fn save_blob(name: &str, file: Option<Blob>, notifier: &Notifier) {
    match file.and_then(|file| trigger_download(name, &file)) {
        Some(()) => notifier.withdraw_export_failure(),
        None => notifier
            .show_export_failure("The browser could not make the file. It may be out of memory."),
    }
}

fn trigger_download(name: &str, file: &Blob) -> Option<()> {
    let url = Url::create_object_url_with_blob(file).ok()?;
    let link: HtmlAnchorElement = document().create_element("a").ok()?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(URL_LIFETIME_MS, move || drop(Url::revoke_object_url(&url))).forget();
    Some(())
}
