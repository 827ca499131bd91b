//! Persists the reader's progress in `localStorage`.

use std::cell::RefCell;

use gloo::utils::window;
use web_sys::Storage;

use crate::state::lesson::LessonProgress;

const STORAGE_KEY: &str = "mse-lab-lesson";

thread_local! {
    /// In-memory fallback for progress that could not be stored. Lost when the page closes.
    static UNSAVED: RefCell<Option<String>> = const { RefCell::new(None) };
}

fn get_local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn load_progress() -> LessonProgress {
    let unsaved = UNSAVED.with_borrow(Option::clone);
    let stored = unsaved.or_else(|| get_local_storage()?.get_item(STORAGE_KEY).ok()?);
    LessonProgress::parse(&stored.unwrap_or_default())
}

pub fn save_progress(progress: &LessonProgress) {
    let text = progress.serialise();
    let is_saved =
        get_local_storage().is_some_and(|storage| storage.set_item(STORAGE_KEY, &text).is_ok());
    UNSAVED.set((!is_saved).then_some(text));
}

pub fn has_save_failed() -> bool {
    UNSAVED.with_borrow(Option::is_some)
}

pub fn clear_progress() {
    UNSAVED.take();
    if let Some(storage) = get_local_storage() {
        let _ = storage.remove_item(STORAGE_KEY);
    }
}
