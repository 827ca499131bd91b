//! Mock browser: tabs with navigation history, and storage with injectable delays and errors.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use mse_lab::state::document::Document;
use mse_lab::state::saved::{
    DocumentDecoder, DocumentHeader, ItemId, LoadError, encode_record_batches,
};
use mse_lab::state::session::{DocumentAction, Session};
use mse_lab::state::workspace::*;

pub struct StoredRecord {
    pub header: Vec<u8>,
    pub chunks: Vec<Vec<u8>>,
}

pub struct MockTab {
    pub workspace: Workspace,
    pub history: Vec<NavigationEvent>,
    pub history_index: usize,
    /// The storage job that is submitted but not yet executed.
    pending_job: Option<StorageJob>,
}

#[derive(Default)]
pub struct MockBrowser {
    pub records: BTreeMap<ItemId, StoredRecord>,
    pub tabs: Vec<MockTab>,
    /// The injected storage error and the number of remaining failures.
    pub failures: Option<(StorageError, usize)>,
    /// If true, jobs stay pending until `run_job` is called.
    pub defers_jobs: bool,
    /// The mode of each completed write, in order.
    pub writes: Vec<WriteMode>,
    pub unsaved: Vec<(u64, String)>,
    clock: Rc<Cell<u64>>,
}

impl StoredRecord {
    fn decode(&self) -> Result<Box<(DocumentHeader, Document)>, LoadError> {
        let header = DocumentHeader::from_record(&self.header)?;
        let mut decoder = DocumentDecoder::new(header.clone());
        self.chunks.iter().try_for_each(|batch| decoder.decode_batch(batch))?;
        Ok(Box::new((header, decoder.finish()?)))
    }
}

impl MockBrowser {
    pub fn load_document(&self, id: ItemId) -> Document {
        self.records[&id].decode().unwrap().1
    }

    pub fn get_document(&self, tab: usize) -> Document {
        self.tabs[tab].workspace.document().unwrap()
    }

    pub fn get_fragment(&self, tab: usize) -> String {
        self.tabs[tab].history[self.tabs[tab].history_index].fragment.clone()
    }

    pub fn list_item_labels(&self, tab: usize) -> Vec<String> {
        self.tabs[tab].workspace.items().iter().map(ListItem::format_option_label).collect()
    }

    fn load_workspace(&mut self, event: &NavigationEvent, views: String) -> Workspace {
        let clock = self.clock.clone();
        let tick = move || clock.replace(clock.get() + 1);
        let mut workspace = Workspace::new(tick(), Rc::new(tick));
        let (is_reload, unsaved) = (!views.is_empty(), std::mem::take(&mut self.unsaved));
        workspace.load(event, &UnloadSnapshot { views, unsaved }, is_reload);
        workspace
    }

    pub fn open_tab(&mut self, fragment: &str) -> usize {
        let (fragment, document_id) = (fragment.into(), None);
        let event = NavigationEvent { fragment, item_id: document_id };
        let workspace = self.load_workspace(&event, String::new());
        self.tabs.push(MockTab {
            workspace,
            history: vec![event],
            history_index: 0,
            pending_job: None,
        });
        self.update_workspace(self.tabs.len() - 1, |_| ());
        self.tabs.len() - 1
    }

    /// Drops the pending job. Returns the serialised views that the tab restores after a reload.
    fn unload_page(&mut self, tab: usize) -> String {
        let fragment = self.get_fragment(tab);
        let UnloadSnapshot { views, unsaved } =
            self.tabs[tab].workspace.create_unload_snapshot(&fragment, true);
        self.unsaved.extend(unsaved);
        self.tabs[tab].pending_job = None;
        views
    }

    pub fn reload(&mut self, tab: usize) {
        let views = self.unload_page(tab);
        let event = self.tabs[tab].history[self.tabs[tab].history_index].clone();
        self.tabs[tab].workspace = self.load_workspace(&event, views);
        self.update_workspace(tab, |_| ());
    }

    /// Closes `tab` and opens `fragment` in a new tab at the same index.
    pub fn replace_tab(&mut self, tab: usize, fragment: &str) {
        self.unload_page(tab);
        let new_tab = self.open_tab(fragment);
        self.tabs.swap(tab, new_tab);
        self.tabs.pop();
    }

    pub fn navigate(&mut self, tab: usize, fragment: &str) {
        let (fragment, document_id) = (fragment.into(), None);
        self.tabs[tab].push_history(NavigationEvent { fragment, item_id: document_id });
        self.dispatch_navigation(tab);
    }

    pub fn go_back(&mut self, tab: usize) {
        if self.tabs[tab].history_index > 0 {
            self.tabs[tab].history_index -= 1;
            self.dispatch_navigation(tab);
        }
    }

    fn dispatch_navigation(&mut self, tab: usize) {
        let event = self.tabs[tab].history[self.tabs[tab].history_index].clone();
        self.update_workspace(tab, |workspace| workspace.navigate(&event));
    }

    pub fn apply(&mut self, tab: usize, action: impl Into<DocumentAction>) {
        self.edit_session(tab, |session| session.apply(action.into(), None));
    }

    pub fn edit_session(&mut self, tab: usize, change: impl FnOnce(&mut Session)) {
        self.update_workspace(tab, |workspace| {
            if let Some(session) = workspace.route().view().and_then(|view| workspace.session(view))
            {
                change(&mut session.borrow_mut());
            }
            workspace.sync_documents();
        });
    }

    pub fn update_workspace(&mut self, tab: usize, change: impl FnOnce(&mut Workspace)) {
        change(&mut self.tabs[tab].workspace);
        self.tabs[tab].poll_workspace();
        while !self.defers_jobs && (0..self.tabs.len()).any(|tab| self.run_job(tab)) {}
    }

    /// Executes the pending job of `tab`. Returns false if there is none.
    pub fn run_job(&mut self, tab: usize) -> bool {
        let Some(job) = self.tabs[tab].pending_job.take() else {
            return false;
        };
        let outcome = self.execute_job(&job);
        let is_mutation = matches!(outcome, JobOutcome::Written(_) | JobOutcome::Removed);
        self.tabs[tab].workspace.finish_job(outcome);
        for (index, other) in self.tabs.iter_mut().enumerate() {
            if is_mutation && index != tab {
                other.workspace.request_list();
            }
            other.poll_workspace();
        }
        true
    }

    fn execute_job(&mut self, job: &StorageJob) -> JobOutcome {
        if let Some((error, remaining @ 1..)) = &mut self.failures
            && (*error == StorageError::Blocked || matches!(job, StorageJob::Write(_)))
        {
            *remaining -= 1;
            return JobOutcome::Failed(*error);
        }
        let records = &mut self.records;
        match job {
            StorageJob::List => {
                JobOutcome::Listed(records.iter().map(|(id, r)| (*id, r.header.clone())).collect())
            }
            StorageJob::Read(id) => JobOutcome::Read(
                records.get(id).map_or(Err(LoadError::NotFound), StoredRecord::decode),
            ),
            StorageJob::Remove(removal) => {
                records
                    .retain(|id, record| *id != removal.id || !removal.applies_to(&record.header));
                JobOutcome::Removed
            }
            StorageJob::Write(write) => {
                let mode =
                    write.select_mode(records.get(&write.id).map(|record| &record.header[..]));
                let header = write.header.to_record();
                match mode {
                    WriteMode::Skip => {}
                    WriteMode::HeaderOnly => records.get_mut(&write.id).unwrap().header = header,
                    WriteMode::Full => {
                        let chunks = encode_record_batches(&write.document).collect();
                        records.insert(write.id, StoredRecord { header, chunks });
                    }
                }
                self.writes.push(mode);
                JobOutcome::Written(mode)
            }
        }
    }
}

impl MockTab {
    fn push_history(&mut self, event: NavigationEvent) {
        self.history.truncate(self.history_index + 1);
        self.history.push(event);
        self.history_index += 1;
    }

    fn poll_workspace(&mut self) {
        if let Some(HistoryEntry { fragment, item_id: document_id, is_new }) =
            self.workspace.take_history_entry()
        {
            let event = NavigationEvent { fragment, item_id: Some(document_id) };
            match is_new {
                true => self.push_history(event),
                false => self.history[self.history_index] = event,
            }
        }
        self.pending_job = self.pending_job.take().or_else(|| self.workspace.start_next_job());
    }
}
