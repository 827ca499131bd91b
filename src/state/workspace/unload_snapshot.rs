//! Serialises state as text on page unload, because a database write may not finish.

use super::document_store::UnsavedState;
use super::navigation::{NavigationEvent, parse_pending_load};
use super::pane::PendingLoad;
use super::tab::Workspace;
use crate::state::document::View;
use crate::state::saved::{ItemId, Route, RouteTarget, decode_text, encode_text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnloadSnapshot {
    /// For this tab's next page load: the URL fragment, then one line per view.
    pub views: String,
    /// For any tab's next page load: each unsaved item, keyed by its revision.
    pub unsaved: Vec<(u64, String)>,
}

impl Workspace {
    /// `fragment` is the current URL's. `is_handled` is false if `navigate` has not received it.
    pub fn create_unload_snapshot(&mut self, fragment: &str, is_handled: bool) -> UnloadSnapshot {
        self.sync_documents();
        let route = Route::parse(fragment);
        let is_loaded = is_handled && !self.is_route_rejected;
        let requested_view = route.and_then(|route| route.view()).filter(|_| !is_loaded);
        let mut views = fragment.to_owned();
        for view in View::ALL {
            views.push('\n');
            views.extend(self.serialise_view(view).filter(|_| requested_view != Some(view)));
        }
        let unsaved = self.store.iter_unsaved().filter(|_| !self.route.is_embedded);
        let unsaved = unsaved.filter_map(|(tracked, unsaved)| {
            let numbers =
                [tracked.id, tracked.modified_ms, tracked.revision, unsaved.is_view_only.into()];
            let numbers = numbers.iter().chain(&tracked.written_revisions).map(|n| format!(" {n}"));
            let text = encode_text(&unsaved.document)? + &numbers.collect::<String>();
            Some((tracked.revision, text))
        });
        UnloadSnapshot { views, unsaved: unsaved.collect() }
    }

    /// Returns the item id of `view`, followed by its document if that is not in storage.
    fn serialise_view(&self, view: View) -> Option<String> {
        let pane = &self.panes[view as usize];
        let (id, document) = match (&pane.pending_load, &pane.last_observed) {
            (Some(pending), _) if self.route.view() == Some(view) && pending.is_from_route => {
                return None;
            }
            (Some(pending), _) => (pending.item_ids.first().copied(), pending.fallback.as_ref()),
            (None, observed) => (self.find_item_id(observed.as_ref()?), observed.as_ref()),
        };
        let is_stored = id.is_some_and(|id| self.store.stored_revision(id).is_some());
        let text = document.filter(|_| !is_stored).and_then(encode_text);
        (id.is_some() || text.is_some())
            .then(|| format!("{} {}", id.unwrap_or(0), text.unwrap_or_default()))
    }

    /// Initialises the workspace. `is_reload` is true if the reloaded page wrote `snapshot`.
    pub fn load(&mut self, event: &NavigationEvent, snapshot: &UnloadSnapshot, is_reload: bool) {
        for (_, text) in &snapshot.unsaved {
            self.restore_unsaved(text);
        }
        self.schedule_writes();
        let mut lines = snapshot.views.split('\n');
        let is_same = lines.next() == Some(&event.fragment) && !event.fragment.is_empty();
        let lines = lines.filter(|_| is_reload || is_same);
        let restored: Vec<_> = (View::ALL.into_iter().zip(lines))
            .filter_map(|(view, line)| Some((view, parse_view_line(line)?)))
            .collect();
        let is_restored =
            |route: &Route| restored.iter().any(|(view, _)| route.view() == Some(*view));
        match Route::parse(&event.fragment).filter(is_restored) {
            Some(route) => self.route = route,
            None => self.navigate(event),
        }
        for (view, mut pending) in restored {
            // The item was stored at unload. If it has since gone, the URL is all that remains.
            if pending.fallback.is_none()
                && let RouteTarget::View(route_view, payload) = &self.route.target
                && *route_view == view
                && let Ok(Some(linked)) = parse_pending_load(view, payload.as_deref(), None)
            {
                (pending.fallback, pending.is_bookmark) = (linked.fallback, true);
            }
            self.begin_load(view, pending);
        }
    }

    fn restore_unsaved(&mut self, text: &str) -> Option<()> {
        let mut fields = text.split(' ');
        let document = decode_text(fields.next()?)?;
        let numbers: Vec<u64> = fields.map(|field| field.parse().ok()).collect::<Option<_>>()?;
        let [id, modified_ms, revision, is_view_only, ref revisions @ ..] = numbers[..] else {
            return None;
        };
        let tracked = self.store.track(&document);
        (tracked.id, tracked.modified_ms, tracked.revision) = (id, modified_ms, revision);
        (tracked.is_item, tracked.is_modified, tracked.written_revisions) =
            (true, true, revisions.to_vec());
        tracked.unsaved = Some(UnsavedState {
            document,
            has_new_tables: true,
            is_view_only: is_view_only != 0,
            is_due: true,
            error: None,
        });
        Some(())
    }
}

fn parse_view_line(line: &str) -> Option<PendingLoad> {
    let (id, text) = line.split_once(' ')?;
    let id: ItemId = id.parse().ok()?;
    Some(PendingLoad {
        item_ids: Vec::from_iter((id > 0).then_some(id)),
        fallback: decode_text(text),
        ..PendingLoad::default()
    })
}
