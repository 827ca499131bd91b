//! Connects the tab's `Workspace` to the browser. Components access it as a context.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::rc::{Rc, Weak};

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use js_sys::{Date, Math};
use mse_deferred::deferred;
use wasm_bindgen_futures::spawn_local;
use web_sys::{BroadcastChannel, EventTarget};
use yew::prelude::*;

use super::database::{Database, request_persistent_storage};
use super::history;
use super::unload_snapshot::{SnapshotStorage, has_unsaved_items, is_reload};
use crate::core::numeric::Shared;
use crate::state::document::Document;
use crate::state::saved::{ItemId, Route};
use crate::state::workspace::dataset_options::DatasetOption;
use crate::state::workspace::{
    JobOutcome, ListItem, NavigationEvent, StorageJob, UnloadSnapshot, Workspace,
};
use crate::ui::deferred::{is_deferred_loaded, run_when_loaded};
use crate::ui::editor::Editor;
use crate::ui::notices::Notifier;
use crate::ui::pending_commit::run_pending_commits;

/// Safari allows 100 history updates in 30 seconds, so URL updates are debounced during a drag.
const DEBOUNCE_MS: u32 = 350;
/// The initial and maximum delay of the exponential backoff for storage retries.
const RETRY_MS: [u32; 2] = [1_000, 60_000];

struct TabInner {
    workspace: RefCell<Workspace>,
    editors: [OnceCell<Editor>; 2],
    database: Database,
    snapshot_storage: SnapshotStorage,
    last_snapshot: RefCell<UnloadSnapshot>,
    channel: Option<BroadcastChannel>,
    /// The URL fragment as last read or written. `identity` identifies the document it was for.
    fragment: RefCell<String>,
    identity: Cell<Option<(ItemId, bool)>>,
    /// The time of the last document change, until the debounce elapses.
    changed_at_ms: Cell<Option<f64>>,
    retry_ms: Cell<u32>,
    is_retry_scheduled: Cell<bool>,
    has_requested_persistence: Cell<bool>,
    notifier: Notifier,
    on_change: Callback<()>,
}

#[derive(Clone)]
pub struct Tab(Rc<TabInner>);

/// The context that holds the list of saved documents.
pub type SavedItems = Shared<Vec<ListItem>>;

impl PartialEq for Tab {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[hook]
pub fn use_tab() -> Tab {
    use_context().expect("the app provides it")
}

#[hook]
pub fn use_saved_items() -> SavedItems {
    use_context().unwrap_or_default()
}

impl Tab {
    /// Loads the route in the URL. `on_change` should re-render the page.
    pub fn new(notifier: Notifier, on_change: Callback<()>) -> Self {
        let navigation = history::read_navigation();
        let seed = Math::random().to_bits() ^ Date::now().to_bits();
        let tab = Self(Rc::new(TabInner {
            workspace: Workspace::new(seed, Rc::new(|| Date::now() as u64)).into(),
            editors: Default::default(),
            database: Database::default(),
            snapshot_storage: SnapshotStorage::new(&navigation.fragment),
            last_snapshot: RefCell::default(),
            channel: BroadcastChannel::new("mse-lab").ok(),
            fragment: navigation.fragment.clone().into(),
            identity: Cell::new(None),
            changed_at_ms: Cell::new(None),
            retry_ms: Cell::new(RETRY_MS[0]),
            is_retry_scheduled: Cell::new(false),
            has_requested_persistence: Cell::new(false),
            notifier,
            on_change,
        }));
        match is_deferred_loaded() {
            true => tab.load_route(),
            false => tab.begin_first_visit(),
        }
        tab
    }

    /// Calls `start` as soon as `Tab::new` can open the route: at once on a first visit, and
    /// otherwise when the deferred code has loaded.
    pub fn when_ready(start: fn()) {
        let has_navigation = history::read_navigation() != NavigationEvent::default();
        match has_navigation || is_reload() || has_unsaved_items() {
            true => run_when_loaded(start),
            false => start(),
        }
    }

    #[deferred]
    fn load_route(&self) {
        let navigation = history::read_navigation();
        self.0.fragment.replace(navigation.fragment.clone());
        let is_embedded = Route::parse(&navigation.fragment).is_some_and(|route| route.is_embedded);
        let snapshot = self.0.snapshot_storage.take_snapshot(is_embedded);
        self.update_workspace(|workspace| workspace.load(&navigation, &snapshot, is_reload()));
        self.add_listeners();
    }

    /// Shows the default document. Nothing can be saved until `resume_first_visit`.
    fn begin_first_visit(&self) {
        self.0.workspace.borrow_mut().begin_first_visit();
        let (editor, options) = (self.editor(), EventListenerOptions::enable_prevent_default());
        let unload_listener =
            EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
                if editor.as_ref().is_some_and(|editor| editor.session().history.can_undo()) {
                    event.prevent_default();
                }
            });
        let tab = self.clone();
        run_when_loaded(move || {
            drop(unload_listener);
            tab.resume_first_visit();
        });
    }

    #[deferred]
    fn resume_first_visit(&self) {
        self.0.snapshot_storage.take_snapshot(true);
        self.update_workspace(Workspace::resume_first_visit);
        if !self.is_fragment_current() {
            self.handle_navigation();
        }
        self.add_listeners();
    }

    /// Opens an option of the "Data set" select.
    pub fn open_option(&self, option: DatasetOption) {
        let tab = self.clone();
        run_when_loaded(move || tab.update_workspace(|workspace| option.open_in(workspace)));
    }

    pub fn from_context<C: BaseComponent>(context: &Context<C>) -> Self {
        let provided = context.link().context::<Self>(Callback::noop());
        provided.expect("the app provides it").0
    }

    pub fn workspace(&self) -> Ref<'_, Workspace> {
        self.0.workspace.borrow()
    }

    /// The editor of the view on screen, once that has a document.
    pub fn editor(&self) -> Option<Editor> {
        let workspace = self.workspace();
        let view = workspace.route().view()?;
        let (session, tab) = (workspace.session(view)?, Rc::downgrade(&self.0));
        let on_change = move |()| match Weak::upgrade(&tab).map(Self) {
            Some(tab) if is_deferred_loaded() => tab.handle_document_change(),
            Some(tab) => tab.0.on_change.emit(()),
            None => {}
        };
        let editor = || Editor::from_shared_session(session.clone(), on_change.into());
        Some(self.0.editors[view as usize].get_or_init(editor).clone())
    }

    /// Applies `change` to the workspace, then updates the URL and runs the pending effects.
    pub fn update_workspace(&self, change: impl FnOnce(&mut Workspace)) {
        change(&mut self.0.workspace.borrow_mut());
        self.write_url();
        self.run_effects();
    }

    /// Returns a callback that passes `change` to `update_workspace`.
    pub fn workspace_callback<E>(&self, change: impl Fn(&mut Workspace) + 'static) -> Callback<E> {
        let tab = self.clone();
        Callback::from(move |_| tab.update_workspace(&change))
    }

    /// Returns the document that `Workspace::request_backup` has read, once.
    pub fn take_backup(&self) -> Option<Document> {
        self.0.workspace.borrow_mut().take_backup()
    }

    /// Saves the changed documents, and renders the page.
    #[deferred]
    pub fn handle_document_change(&self) {
        if self.0.workspace.borrow_mut().sync_documents()
            && self.0.changed_at_ms.replace(Some(Date::now())).is_none()
        {
            self.schedule_debounce(DEBOUNCE_MS);
        }
        if self.workspace().current_item() != self.0.identity.get() {
            self.write_url();
        }
        self.run_effects();
    }

    /// Uses one timer for a whole drag, instead of creating one on every frame.
    fn schedule_debounce(&self, wait_ms: u32) {
        let tab = self.clone();
        let check = move || {
            let idle_ms =
                tab.0.changed_at_ms.get().map_or(f64::MAX, |time_ms| Date::now() - time_ms);
            if (0.0..f64::from(DEBOUNCE_MS)).contains(&idle_ms) {
                return tab.schedule_debounce(DEBOUNCE_MS - idle_ms as u32);
            }
            tab.0.changed_at_ms.take();
            tab.update_workspace(Workspace::schedule_writes);
        };
        Timeout::new(wait_ms, check).forget();
    }

    /// False if the URL fragment has changed and its `hashchange` event is still pending.
    fn is_fragment_current(&self) -> bool {
        history::get_fragment() == *self.0.fragment.borrow()
    }

    #[deferred]
    fn write_url(&self) {
        let mut workspace = self.0.workspace.borrow_mut();
        self.0.identity.set(workspace.current_item());
        if self.is_fragment_current()
            && let Some(entry) = workspace.take_history_entry()
            && history::write_entry(&entry)
        {
            self.0.fragment.replace(entry.fragment);
            if entry.is_new {
                window().scroll_to_with_x_and_y(0.0, 0.0);
            }
        }
    }

    #[deferred]
    fn run_effects(&self) {
        let (job, notice) = {
            let mut workspace = self.0.workspace.borrow_mut();
            (workspace.start_next_job(), workspace.take_notice())
        };
        if let Some(job) = job {
            spawn_local(self.clone().run_storage_job(job));
        }
        if notice.is_some() {
            self.0.notifier.0.emit(notice);
        }
        self.0.on_change.emit(());
    }

    async fn run_storage_job(self, job: StorageJob) {
        let outcome = self.0.database.run_job(&job).await;
        if let (JobOutcome::Written(_) | JobOutcome::Removed, Some(channel)) =
            (&outcome, &self.0.channel)
        {
            let _ = channel.post_message(&true.into());
        }
        self.0.workspace.borrow_mut().finish_job(outcome);
        self.handle_document_change();
        self.schedule_retry();
        let needs_persistence = self.workspace().needs_persistent_storage();
        if needs_persistence && !self.0.has_requested_persistence.replace(true) {
            request_persistent_storage().await;
        }
    }

    fn schedule_retry(&self) {
        if !self.workspace().has_failures() {
            self.0.retry_ms.set(RETRY_MS[0]);
        } else if !self.0.is_retry_scheduled.replace(true) {
            let (tab, wait_ms) = (self.clone(), self.0.retry_ms.get());
            self.0.retry_ms.set(RETRY_MS[1].min(2 * wait_ms));
            let retry = move || {
                tab.0.is_retry_scheduled.set(false);
                tab.update_workspace(Workspace::retry_failed_jobs);
            };
            Timeout::new(wait_ms, retry).forget();
        }
    }

    /// Registers the navigation, lifecycle and cross-tab listeners for the lifetime of the page.
    fn add_listeners(&self) {
        let listen = |target: &EventTarget, name: &'static str, handle_event: fn(&Self, &Event)| {
            let tab = self.clone();
            let handler = move |event: &Event| {
                // After a panic the workspace may remain borrowed permanently.
                if tab.0.workspace.try_borrow_mut().is_ok() {
                    handle_event(&tab, event);
                }
            };
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(target, name, options, handler).forget();
        };
        listen(&window(), "hashchange", |tab, _| tab.handle_navigation());
        listen(&window(), "visibilitychange", |tab, _| match document().hidden() {
            true => tab.update_workspace(Workspace::schedule_writes),
            false => tab.update_workspace(Workspace::resume),
        });
        for name in ["beforeunload", "pagehide"] {
            // A separate listener, so that the field commits its text before the next one runs.
            listen(&window(), name, |_, _| run_pending_commits());
        }
        listen(&window(), "beforeunload", |tab, event| {
            tab.update_workspace(Workspace::schedule_writes);
            if tab.workspace().can_lose_work() {
                event.prevent_default();
            }
        });
        listen(&window(), "pagehide", |tab, _| {
            let mut workspace = tab.0.workspace.borrow_mut();
            let snapshot = workspace
                .create_unload_snapshot(&history::get_fragment(), tab.is_fragment_current());
            tab.0.snapshot_storage.save_snapshot(&snapshot);
            tab.0.last_snapshot.replace(snapshot);
        });
        listen(&window(), "pageshow", |tab, _| {
            tab.0.snapshot_storage.discard_snapshot(&tab.0.last_snapshot.take())
        });
        if let Some(channel) = &self.0.channel {
            listen(channel, "message", |tab, _| tab.update_workspace(Workspace::request_list));
        }
    }

    fn handle_navigation(&self) {
        let (navigation, previous_view) =
            (history::read_navigation(), self.workspace().route().view());
        self.0.fragment.replace(navigation.fragment.clone());
        if self.workspace().is_route_rejected() {
            self.0.notifier.dismiss();
        }
        self.update_workspace(|workspace| workspace.navigate(&navigation));
        if self.workspace().route().view() != previous_view {
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    }
}
