//! Random operations in two tabs: each document's latest state is stored or marked as unsaved.

use mse_lab::state::document::{Document, DocumentId, Preset};
use mse_lab::state::saved::ItemId;
use mse_lab::state::session::Session;
use mse_lab::state::workspace::{StorageError, Workspace};
use proptest::collection::vec;
use proptest::prelude::*;

use super::mock_browser::MockBrowser;
use super::support::*;

#[derive(Clone, Debug)]
enum Operation {
    SetSlope,
    EditCell,
    Zoom,
    Undo,
    OpenData,
    SelectPreset,
    OpenItem(usize),
    Rename(usize),
    Delete(usize),
    FollowLink(usize),
    OpenOtherTabUrl,
    OpenLesson,
    GoBack,
    Reload,
    ReplaceTab(bool),
    Resume,
    RunJob,
    RunAllJobs,
    InjectError(StorageError, usize),
}

fn generate_operation() -> impl Strategy<Value = Operation> {
    use Operation::*;
    let error = prop_oneof![Just(StorageError::QuotaExceeded), Just(StorageError::Blocked)];
    prop_oneof![
        6 => Just(SetSlope),
        4 => Just(EditCell),
        1 => Just(Zoom),
        2 => Just(Undo),
        1 => Just(OpenData),
        1 => Just(SelectPreset),
        3 => (0..4usize).prop_map(OpenItem),
        1 => (0..4usize).prop_map(Rename),
        1 => (0..4usize).prop_map(Delete),
        2 => (0..2usize).prop_map(FollowLink),
        2 => Just(OpenOtherTabUrl),
        1 => Just(OpenLesson),
        2 => Just(GoBack),
        2 => Just(Reload),
        2 => any::<bool>().prop_map(ReplaceTab),
        2 => Just(Resume),
        8 => Just(RunJob),
        6 => Just(RunAllJobs),
        1 => (error, 1..5usize).prop_map(|(error, count)| InjectError(error, count)),
    ]
}

/// Bits of the red slope and first y cell. Each edit writes a value that no other does.
type Fingerprint = (u64, u64);

fn compute_fingerprint(document: &Document) -> Fingerprint {
    let cell = document.dataset.table.columns[1].values[0];
    (get_red_slope(document).to_bits(), cell.to_bits())
}

struct Simulation {
    browser: MockBrowser,
    links: [String; 2],
    /// User-created states that have not since been changed, undone or deleted.
    latest: Vec<(Fingerprint, DocumentId)>,
    counter: f64,
}

impl Simulation {
    fn edit_session(&mut self, tab: usize, edit_session: impl FnOnce(&mut Session)) {
        let Some(before) = self.browser.tabs[tab].workspace.document() else {
            return;
        };
        self.browser.edit_session(tab, edit_session);
        let (workspace, after) =
            (&self.browser.tabs[tab].workspace, self.browser.get_document(tab));
        if before.id == after.id && compute_fingerprint(&before) != compute_fingerprint(&after) {
            self.latest.retain(|(other, _)| *other != compute_fingerprint(&before));
            if workspace.find_item_id(&after).is_some() {
                self.latest.push((compute_fingerprint(&after), after.id));
            }
        }
    }

    fn get_item_id(&self, tab: usize, index: usize) -> Option<ItemId> {
        Some(self.browser.tabs[tab].workspace.items().get(index)?.id)
    }

    fn run_all_jobs(&mut self) {
        while self.browser.run_job(0) || self.browser.run_job(1) {}
    }

    /// Stops tracking only the deleted item's state: later edits in the other tab must persist.
    fn delete_item(&mut self, tab: usize, index: usize) {
        self.run_all_jobs();
        let Some(id) = self.get_item_id(tab, index) else {
            return;
        };
        let stored = self
            .browser
            .records
            .contains_key(&id)
            .then(|| compute_fingerprint(&self.browser.load_document(id)));
        let workspace = &self.browser.tabs[tab].workspace;
        let is_unsaved_here = workspace.items()[index].error.is_some();
        let probe = |document_id: &DocumentId| Document {
            id: document_id.clone(),
            ..create_preset_document(Preset::SixPoints)
        };
        self.latest.retain(|(fingerprint, document_id)| {
            Some(*fingerprint) != stored && workspace.find_item_id(&probe(document_id)) != Some(id)
        });
        self.browser.update_workspace(tab, |workspace| workspace.delete(id));
        self.run_all_jobs();
        if is_unsaved_here {
            // The item may predate a reload, so read the deleted states from the undo buffer.
            let deleted =
                self.browser.tabs[tab].workspace.iter_deleted_documents().map(compute_fingerprint);
            let deleted: Vec<Fingerprint> = deleted.collect();
            self.latest.retain(|(fingerprint, _)| !deleted.contains(fingerprint));
        }
    }

    fn apply_operation(&mut self, tab: usize, operation: Operation) {
        self.counter += 1.0;
        let (counter, browser) = (self.counter, &mut self.browser);
        match operation {
            Operation::SetSlope => {
                self.edit_session(tab, |session| session.apply(set_slope_action(counter), None))
            }
            Operation::EditCell => self
                .edit_session(tab, |session| session.apply(set_cell_action(0, 1, counter), None)),
            Operation::Undo => self.edit_session(tab, Session::undo),
            Operation::Zoom => browser.apply(tab, create_zoom_action()),
            Operation::OpenData => {
                let document =
                    create_user_document("Data", vec![1.0, 2.0, 3.0], vec![counter, 4.0, 5.0]);
                self.latest.push((compute_fingerprint(&document), document.id.clone()));
                browser.update_workspace(tab, |workspace| workspace.open(document));
            }
            Operation::SelectPreset => {
                browser.update_workspace(tab, |workspace| workspace.open_preset(Preset::Hubble))
            }
            Operation::OpenItem(index) => {
                let id = self.get_item_id(tab, index).unwrap_or(0);
                self.browser.update_workspace(tab, |workspace| workspace.open_item(id));
            }
            Operation::Rename(index) => {
                let id = self.get_item_id(tab, index).unwrap_or(0);
                self.browser
                    .update_workspace(tab, |workspace| workspace.rename(id, &counter.to_string()));
            }
            Operation::Delete(index) => self.delete_item(tab, index),
            Operation::FollowLink(index) => browser.navigate(tab, &self.links[index]),
            Operation::OpenOtherTabUrl => browser.navigate(tab, &browser.get_fragment(1 - tab)),
            Operation::OpenLesson => browser.navigate(tab, "#learn"),
            Operation::GoBack => browser.go_back(tab),
            Operation::Reload => browser.reload(tab),
            Operation::ReplaceTab(false) => browser.replace_tab(tab, ""),
            Operation::ReplaceTab(true) => browser.replace_tab(tab, &browser.get_fragment(tab)),
            Operation::Resume => browser.update_workspace(tab, Workspace::resume),
            Operation::RunJob => drop(browser.run_job(tab)),
            Operation::RunAllJobs => self.run_all_jobs(),
            Operation::InjectError(error, count) => browser.failures = Some((error, count)),
        }
    }

    fn count_unsaved_states(&self) -> usize {
        let ids = self.browser.records.keys();
        let stored: Vec<Fingerprint> =
            ids.map(|&id| compute_fingerprint(&self.browser.load_document(id))).collect();
        self.latest.iter().filter(|(fingerprint, _)| !stored.contains(fingerprint)).count()
    }
}

proptest! {
    #![proptest_config(create_seeded_config(3000))]

    #[test]
    fn the_latest_state_is_stored_or_marked_unsaved(operations in vec((0..2usize, generate_operation()), 0..60)) {
        let mut simulation = Simulation {
            browser: MockBrowser::default(),
            links: [create_large_document("Linked", 4), create_student_document(create_preset_document(Preset::SixPoints), "Homework")].map(|d| create_link_fragment(&d)),
            latest: Vec::new(),
            counter: 100.0,
        };
        for _ in 0..2 {
            simulation.browser.open_tab("");
        }
        simulation.browser.defers_jobs = true;
        for (tab, operation) in operations {
            simulation.apply_operation(tab, operation);
        }
        simulation.run_all_jobs();
        let is_marked = |tab: &super::mock_browser::MockTab| tab.workspace.save_warning().is_some() && tab.workspace.can_lose_work();
        prop_assert!(simulation.count_unsaved_states() == 0 || simulation.browser.tabs.iter().any(is_marked));

        // After storage recovers, every tracked state must be stored.
        simulation.browser.failures = None;
        for tab in 0..2 {
            simulation.browser.update_workspace(tab, Workspace::save_again);
        }
        simulation.run_all_jobs();
        prop_assert_eq!(simulation.count_unsaved_states(), 0);
    }
}
