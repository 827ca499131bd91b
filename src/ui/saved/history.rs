//! Access to the browser's URL fragment and session history.

use gloo::utils::window;

use crate::state::saved::ItemId;
use crate::state::workspace::{HistoryEntry, NavigationEvent};

pub fn get_fragment() -> String {
    window().location().hash().unwrap_or_default()
}

pub fn read_navigation() -> NavigationEvent {
    let state = window().history().and_then(|history| history.state());
    NavigationEvent {
        fragment: get_fragment(),
        item_id: state.ok().and_then(|state| state.as_f64()).map(|id| id as ItemId),
    }
}

/// Pushes `entry`, or replaces the current entry with it. Returns whether that succeeded.
pub fn write_entry(entry: &HistoryEntry) -> bool {
    let current = read_navigation();
    if !entry.is_new
        && (&current.fragment, current.item_id) == (&entry.fragment, Some(entry.item_id))
    {
        return true;
    }
    let (state, url) =
        ((entry.item_id as f64).into(), Some(&*entry.fragment).filter(|url| !url.is_empty()));
    let result = window().history().and_then(|history| match entry.is_new {
        true => history.push_state_with_url(&state, "", url),
        false => history.replace_state_with_url(&state, "", url),
    });
    result.is_ok()
}
