//! Persists the student's `CodeIssuer` in `localStorage`, or else for as long as the page is open.

use std::cell::RefCell;

use gloo::utils::window;
use web_sys::Storage;

use crate::core::models::Curve;
use crate::state::class::{AnswerCodec, CodeIssuer};
use crate::ui::browser::generate_random_u16;

const STORAGE_KEY: &str = "mse-lab-hand-in";

thread_local! {
    /// In-memory fallback for an issuer that could not be stored.
    static UNSAVED: RefCell<Option<CodeIssuer>> = const { RefCell::new(None) };
}

fn get_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn save_issuer(issuer: CodeIssuer) {
    let text = issuer.serialise();
    let is_saved =
        get_storage().is_some_and(|storage| storage.set_item(STORAGE_KEY, &text).is_ok());
    UNSAVED.set((!is_saved).then_some(issuer));
}

/// Returns the code for `curve`. It counts as a hand-in only if `is_final`, unlike a drag's frames.
pub fn issue_code(codec: &AnswerCodec, curve: &Curve, is_final: bool) -> String {
    let load = || CodeIssuer::parse(&get_storage()?.get_item(STORAGE_KEY).ok()??);
    let stored = UNSAVED.with_borrow(Option::clone).or_else(load);
    let mut issuer = stored.unwrap_or_else(|| CodeIssuer::new(generate_random_u16()));
    let code = issuer.issue_code(codec, curve);
    if is_final {
        save_issuer(issuer);
    }
    code
}

/// Gives the browser a new tag at the next hand-in, for the next student at a shared computer.
pub fn clear_issuer() {
    UNSAVED.take();
    if let Some(storage) = get_storage() {
        let _ = storage.remove_item(STORAGE_KEY);
    }
}
