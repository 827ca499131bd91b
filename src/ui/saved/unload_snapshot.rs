//! Keeps an `UnloadSnapshot` in Web Storage, which unlike IndexedDB can be written during unload.
//!
//! It is stored only between an unload and the next load, so a duplicated tab inherits nothing.

use gloo::utils::window;
use js_sys::Reflect;
use web_sys::Storage;

use crate::state::workspace::UnloadSnapshot;
use crate::ui::browser::is_in_iframe;

const UNSAVED_KEY_PREFIX: &str = "mse-lab unsaved ";

pub struct SnapshotStorage {
    views_key: String,
}

fn get_session_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

fn get_local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn take_item(storage: &Storage, key: &str) -> Option<String> {
    let text = storage.get_item(key).ok()?;
    storage.remove_item(key).ok()?;
    text
}

/// Also true in an iframe, which restarts from its initial URL when its parent page is reloaded.
pub fn is_reload() -> bool {
    let navigation_type = || {
        let entries = window().performance()?.get_entries_by_type("navigation");
        Reflect::get(&entries.get(0), &"type".into()).ok()
    };
    is_in_iframe() || navigation_type().is_some_and(|navigation_type| navigation_type == "reload")
}

fn list_keys(storage: &Storage) -> Vec<String> {
    (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
}

pub fn has_unsaved_items() -> bool {
    let keys = get_local_storage().as_ref().map(list_keys).unwrap_or_default();
    keys.iter().any(|key| key.starts_with(UNSAVED_KEY_PREFIX))
}

impl SnapshotStorage {
    /// Iframes on one page share the storage, so each key includes the frame's `first_fragment`.
    pub fn new(first_fragment: &str) -> Self {
        let path = window().location().pathname().unwrap_or_default();
        let frame = if is_in_iframe() { first_fragment } else { "" };
        Self { views_key: format!("mse-lab views {path}{frame}") }
    }

    pub fn save_snapshot(&self, snapshot: &UnloadSnapshot) {
        if let Some(storage) = get_session_storage() {
            let _ = storage.set_item(&self.views_key, &snapshot.views);
        }
        for ((key, text), storage) in
            snapshot.unsaved.iter().zip(get_local_storage().iter().cycle())
        {
            let _ = storage.set_item(&format!("{UNSAVED_KEY_PREFIX}{key}"), text);
        }
    }

    /// Removes and returns the snapshot. If `is_embedded`, unsaved items stay in storage.
    pub fn take_snapshot(&self, is_embedded: bool) -> UnloadSnapshot {
        let views = get_session_storage().and_then(|storage| take_item(&storage, &self.views_key));
        let mut unsaved = Vec::new();
        if let Some(storage) = get_local_storage().filter(|_| !is_embedded) {
            for key in list_keys(&storage) {
                let number =
                    key.strip_prefix(UNSAVED_KEY_PREFIX).and_then(|number| number.parse().ok());
                unsaved
                    .extend(number.and_then(|number| Some((number, take_item(&storage, &key)?))));
            }
        }
        UnloadSnapshot { views: views.unwrap_or_default(), unsaved }
    }

    /// Removes the stored `snapshot` when the page is restored from the back/forward cache.
    pub fn discard_snapshot(&self, snapshot: &UnloadSnapshot) {
        get_session_storage().and_then(|storage| take_item(&storage, &self.views_key));
        for (key, _) in &snapshot.unsaved {
            get_local_storage()
                .and_then(|storage| take_item(&storage, &format!("{UNSAVED_KEY_PREFIX}{key}")));
        }
    }
}
