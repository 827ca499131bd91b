//! The import state machine: opens a file, swaps a table or joins predictions, one job at a time.

use std::cell::Ref;
use std::collections::VecDeque;
use std::rc::Rc;

use super::Session;
use crate::core::text::cell::is_listed;
use crate::import::join::{JoinResult, JoinTarget};
use crate::import::{
    AmbiguityPrompt, ImportError, ImportOutcome, ImportOverrides, ImportReport, OverrideChange,
};
use crate::state::display::Notification;
use crate::state::document::{Dataset, Document, View, ViewSettings};
use crate::state::saved::{DocumentSnapshot, ItemId};
use crate::state::score::ScoreAction;
use crate::state::session::opened_files::{OpenedFiles, SourceFile, format_import_notes};
use crate::state::session::reducer::DocumentAction;

const DATA_LOCKED_MESSAGE: &str = "This exercise’s data is locked, so it takes no other.";
const ACTUAL_FILE_WORDS: &str = "actual actuals truth true observed solution labels";
const STALE: &str = "Nothing was swapped, because the table changed in the meantime.";

/// The controller's side effects, implemented by the browser and by tests.
pub trait ImportHost {
    /// A handle to a file's bytes.
    type File;
    /// A handle to one view's session.
    type Editor: Clone + PartialEq;
    /// A handle to a running job. Dropping it cancels the job.
    type Task;

    fn borrow_session(editor: &Self::Editor) -> Ref<'_, Session>;
    fn apply_action(editor: &Self::Editor, action: DocumentAction);
    fn start_task(&self, job: &ImportJob<Self::File>) -> Self::Task;
    /// `None` dismisses the current notice.
    fn set_notice(&self, notice: Option<Notification>);
    fn open_document(&self, document: Document);
    /// Opens `item` of My work. Returns false if it has been deleted.
    fn open_item(&self, item: ItemId) -> bool;
    fn find_item(&self, document: &Document) -> Option<ItemId>;
}

type SharedFile<H> = Rc<SourceFile<<H as ImportHost>::File>>;

/// Each `Sheet` is the data set at the start of the job, for detecting a concurrent edit.
pub enum ImportJob<F> {
    Read(Rc<SourceFile<F>>, ImportOverrides),
    Swap(Dataset),
    Join(Rc<SourceFile<F>>, ImportOverrides, Dataset, Box<JoinTarget>),
}

/// A user request or, from `Progress` on, a worker message.
pub enum ImportEvent<F> {
    Open(SourceFile<F>),
    /// Several files were dropped or pasted.
    OpenSeveral(Vec<SourceFile<F>>),
    Swap,
    AddPredictions(Vec<SourceFile<F>>),
    /// Opens or closes "How it was read".
    ShowReport(bool),
    /// Opens "How it was read" on the latest file in which no table was found.
    ShowRejected,
    Override(OverrideChange),
    PromptReply(ImportOverrides),
    Cancel,
    Progress(f32),
    Read(Box<ImportOutcome>),
    Joined(Box<Result<JoinResult, ImportError>>),
    /// The file was a saved document.
    Decoded(DocumentSnapshot),
    Failed(&'static str),
}

pub enum JobStatus<Task> {
    /// With the progress, from 0 to 1.
    Running(f32, Task),
    AwaitingReply(AmbiguityPrompt),
}

/// A job with the editor of the view that requested it, since the user may switch views.
pub type ActiveJob<H> = (
    <H as ImportHost>::Editor,
    ImportJob<<H as ImportHost>::File>,
    JobStatus<<H as ImportHost>::Task>,
);

/// An import that produced no table.
pub struct FailedImport<F> {
    pub message: String,
    file: Rc<SourceFile<F>>,
    report: Option<(Rc<ImportReport>, ImportOverrides)>,
}

pub struct ImportController<H: ImportHost> {
    pub host: H,
    /// The visible view's editor. Without one, requests are ignored.
    editor: Option<H::Editor>,
    files: OpenedFiles<H::File>,
    /// Prediction files that wait for the active job.
    join_queue: VecDeque<SourceFile<H::File>>,
    /// Accumulated over one queue, so that a later file's result does not hide an error.
    join_errors: Vec<String>,
    pub active_job: Option<ActiveJob<H>>,
    pub is_report_open: bool,
    /// The failure that "How it was read" shows.
    pub failure: Option<FailedImport<H::File>>,
    /// The latest file that had cells but no table.
    rejected: Option<FailedImport<H::File>>,
}

impl<F> Clone for FailedImport<F> {
    fn clone(&self) -> Self {
        Self { message: self.message.clone(), file: self.file.clone(), report: self.report.clone() }
    }
}

/// Returns the index of the only file that is named as holding actual values, such as `truth.csv`.
fn find_actual_file<F>(files: &[SourceFile<F>]) -> Option<usize> {
    let is_actual = |&index: &usize| {
        let mut words = files[index].name.split(|character: char| !character.is_alphabetic());
        words.any(|word| is_listed(word, ACTUAL_FILE_WORDS))
    };
    let mut matches = (0..files.len()).filter(is_actual);
    matches.next().filter(|_| matches.next().is_none())
}

impl<H: ImportHost> ImportController<H> {
    pub fn new(host: H, editor: Option<H::Editor>) -> Self {
        Self {
            host,
            editor,
            files: OpenedFiles::default(),
            join_queue: VecDeque::new(),
            join_errors: Vec::new(),
            active_job: None,
            is_report_open: false,
            failure: None,
            rejected: None,
        }
    }

    /// Switches to another view, which closes the report. The active job continues.
    pub fn set_editor(&mut self, editor: Option<H::Editor>) {
        (self.editor, self.is_report_open, self.failure) = (editor, false, None);
    }

    pub fn is_running(&self) -> bool {
        matches!(self.active_job, Some((.., JobStatus::Running(..))))
    }

    /// Returns the report of the failed override, or else of the import that produced `document`.
    pub fn get_report(&self, document: &Document) -> Option<(Rc<ImportReport>, ImportOverrides)> {
        let failed = (self.failure.as_ref()).and_then(|failure| failure.report.clone());
        let source = self.files.find_import(document);
        failed.or_else(|| source.map(|source| (source.report.clone(), source.overrides.clone())))
    }

    /// The name of the file in the report, if `document` is not from that file.
    pub fn get_unopened_name(&self, document: &Document) -> Option<&str> {
        let file = &self.failure.as_ref()?.file;
        let source = self.files.find_import(document);
        source.is_none_or(|source| !Rc::ptr_eq(&source.file, file)).then_some(file.name.as_str())
    }

    pub fn handle_event(&mut self, event: ImportEvent<H::File>) {
        _ = self.try_handle_event(event);
    }

    /// Returns `None` if `event` does not apply to the current state.
    fn try_handle_event(&mut self, event: ImportEvent<H::File>) -> Option<()> {
        let editor = self.editor.clone();
        match event {
            ImportEvent::Open(file) => {
                (self.is_report_open, self.failure, self.rejected) = (false, None, None);
                self.join_queue.clear();
                self.start_job(editor?, ImportJob::Read(file.into(), ImportOverrides::default()));
            }
            ImportEvent::OpenSeveral(files) => self.open_several(&editor?, files),
            ImportEvent::ShowRejected => {
                self.failure = editor.and(self.rejected.clone());
                self.is_report_open = self.failure.is_some();
                self.host.set_notice(None);
            }
            ImportEvent::Swap => {
                let sheet = Self::get_document(editor.as_ref()?).dataset;
                self.start_job(editor?, ImportJob::Swap(sheet));
            }
            ImportEvent::AddPredictions(files) if self.active_job.is_some() => {
                self.join_queue.extend(files)
            }
            ImportEvent::AddPredictions(files) => {
                (self.join_queue, self.join_errors) = (files.into(), Vec::new());
                self.host.set_notice(None);
                self.start_next_join(editor?);
            }
            ImportEvent::ShowReport(true) => self.is_report_open = editor.is_some(),
            ImportEvent::ShowReport(false) => (self.is_report_open, self.failure) = (false, None),
            ImportEvent::Override(change) => self.apply_override(editor?, change)?,
            ImportEvent::PromptReply(overrides) => match self.take_job(false)? {
                (editor, ImportJob::Join(file, ..)) => self.start_join(editor, file, overrides),
                (editor, ImportJob::Read(file, _)) => {
                    self.start_job(editor, ImportJob::Read(file, overrides))
                }
                (_, ImportJob::Swap(_)) => {}
            },
            ImportEvent::Cancel => (self.active_job, self.join_queue) = (None, VecDeque::new()),
            ImportEvent::Progress(fraction) => {
                if let (.., JobStatus::Running(progress, _)) = self.active_job.as_mut()? {
                    *progress = fraction;
                }
            }
            ImportEvent::Read(outcome) => self.finish_read(*outcome)?,
            ImportEvent::Joined(result) => self.finish_join(*result)?,
            ImportEvent::Decoded(snapshot) => {
                self.take_job(true)?;
                self.host.set_notice(None);
                match snapshot.into_document() {
                    Ok(document) => self.host.open_document(document),
                    Err(error) => self.show_error(error.format_message("file")),
                }
            }
            ImportEvent::Failed(message) => match self.active_job.as_ref()?.1 {
                ImportJob::Join(..) => {
                    self.finish_join(Err(ImportError::Rejected(message.into())))?
                }
                ImportJob::Read(..) | ImportJob::Swap(_) => {
                    self.finish_read(ImportOutcome::from_error(message.into()))?
                }
            },
        }
        Some(())
    }

    fn get_document(editor: &H::Editor) -> Document {
        H::borrow_session(editor).document().clone()
    }

    fn show_error(&self, message: impl Into<String>) {
        self.host.set_notice(Some(Notification::Error(message.into())));
    }

    fn start_job(&mut self, editor: H::Editor, job: ImportJob<H::File>) {
        if Self::get_document(&editor).rules().lock_data {
            return self.show_error(DATA_LOCKED_MESSAGE);
        }
        let task = self.host.start_task(&job);
        self.active_job = Some((editor, job, JobStatus::Running(0.0, task)));
    }

    /// Adds `files` as predictions. Over a preset, first opens the one with the actual values.
    fn open_several(&mut self, editor: &H::Editor, mut files: Vec<SourceFile<H::File>>) {
        let document = Self::get_document(editor);
        if document.view() != View::Score {
            return self.show_error("Only one file can be opened at a time.");
        }
        match find_actual_file(&files).filter(|_| !document.dataset.is_user_data) {
            Some(index) => {
                self.handle_event(ImportEvent::Open(files.remove(index)));
                (self.join_queue, self.join_errors) = (files.into(), Vec::new());
            }
            None => self.handle_event(ImportEvent::AddPredictions(files)),
        }
    }

    fn start_join(&mut self, editor: H::Editor, file: SharedFile<H>, overrides: ImportOverrides) {
        let Document { dataset: sheet, settings: setup, .. } = Self::get_document(&editor);
        if let ViewSettings::Score(settings) = setup {
            let target = settings.join_target(&sheet.table).into();
            self.start_job(editor, ImportJob::Join(file, overrides, sheet, target));
        }
    }

    fn start_next_join(&mut self, editor: H::Editor) {
        if let Some(file) = self.join_queue.pop_front() {
            self.start_join(editor, file.into(), ImportOverrides::default());
        }
    }

    /// Removes the active job and drops its task, if `self.is_running()` equals `is_running`.
    fn take_job(&mut self, is_running: bool) -> Option<(H::Editor, ImportJob<H::File>)> {
        let is_expected = self.is_running() == is_running;
        let (editor, job, _) = self.active_job.take_if(|_| is_expected)?;
        Some((editor, job))
    }

    /// Rereads the file with `change` added to the latest overrides. A worksheet that is already
    /// in My work is opened from there, with its edits.
    fn apply_override(&mut self, editor: H::Editor, change: OverrideChange) -> Option<()> {
        let source = self.files.find_import(&Self::get_document(&editor));
        let failure = self.failure.as_ref();
        let file = failure.map(|failure| &failure.file).or(source.map(|source| &source.file))?;
        if let OverrideChange::Sheet(index) = change
            && let Some(item) = self.files.find_sheet_item(file, index)
            && self.host.open_item(item)
        {
            (self.active_job, self.failure) = (None, None);
            return Some(());
        }
        let failed = failure.and_then(|failure| failure.report.as_ref());
        let latest = match &self.active_job {
            Some((_, ImportJob::Read(_, overrides), JobStatus::Running(..))) => overrides,
            _ => {
                failed.map(|(_, overrides)| overrides).or(source.map(|source| &source.overrides))?
            }
        };
        let job = ImportJob::Read(file.clone(), latest.with_change(change));
        self.start_job(editor, job);
        Some(())
    }

    fn finish_join(&mut self, result: Result<JoinResult, ImportError>) -> Option<()> {
        let (editor, job) = self.take_job(true)?;
        let ImportJob::Join(file, overrides, sheet, _) = &job else {
            return None;
        };
        match result {
            // The table was edited during the job, so the matched row indices may be stale.
            Ok(_) if *sheet != Self::get_document(&editor).dataset => {
                self.start_join(editor, file.clone(), overrides.clone());
            }
            Ok(joined) => {
                H::apply_action(&editor, ScoreAction::AddPredictions(joined.into()).into());
                self.start_next_join(editor);
            }
            Err(ImportError::Ambiguous(prompt)) => {
                self.active_job = Some((editor, job, JobStatus::AwaitingReply(prompt)));
            }
            Err(ImportError::Rejected(reason)) => {
                (self.join_errors).push(format!("“{}” was not added. {reason}", file.name));
                self.show_error(self.join_errors.join(" "));
                self.start_next_join(editor);
            }
        }
        Some(())
    }

    fn finish_read(&mut self, outcome: ImportOutcome) -> Option<()> {
        let (editor, job) = self.take_job(true)?;
        let (current, report) = (Self::get_document(&editor), outcome.report.map(Rc::new));
        match (outcome.result, job) {
            (_, ImportJob::Join(..)) => {}
            (Ok(_), ImportJob::Swap(sheet)) if sheet != current.dataset => self.show_error(STALE),
            (Err(ImportError::Ambiguous(_)), ImportJob::Swap(_)) => self.show_error(STALE),
            (Ok(_), _) if current.rules().lock_data => self.show_error(DATA_LOCKED_MESSAGE),
            (Ok(table), ImportJob::Read(file, overrides)) => {
                let notes = format_import_notes(&table).filter(|_| !self.is_report_open);
                let (source, result) = ((file, overrides), (table, report.unwrap_or_default()));
                let document = (self.files).create_document(
                    &current,
                    source,
                    result,
                    &H::borrow_session(&editor).memo,
                );
                self.commit_document(&editor, document, notes);
                self.start_next_join(editor);
            }
            (Ok(table), ImportJob::Swap(_)) => {
                let document = (self.files).create_transposed_document(
                    &current,
                    table,
                    &H::borrow_session(&editor).memo,
                );
                self.commit_document(&editor, document, None);
            }
            (Err(ImportError::Ambiguous(question)), job) => {
                self.active_job = Some((editor, job, JobStatus::AwaitingReply(question)));
            }
            (Err(ImportError::Rejected(message)), ImportJob::Read(file, overrides)) => {
                self.join_queue.clear();
                let report = report.map(|report| (report, overrides));
                self.reject_file(FailedImport { message, file, report });
            }
            (Err(ImportError::Rejected(reason)), ImportJob::Swap(_)) => {
                self.show_error(format!("Nothing was swapped. {reason}"));
            }
        }
        Some(())
    }

    /// Shows `failure` in the open report, or else in a notice that offers the file's cells.
    fn reject_file(&mut self, mut failure: FailedImport<H::File>) {
        if self.is_report_open {
            failure.report =
                failure.report.or(self.failure.take().and_then(|previous| previous.report));
            self.failure = Some(failure);
            return;
        }
        let message = format!("“{}” was not opened. {}", failure.file.name, failure.message);
        let has_cells = failure.report.as_ref().is_some_and(|(report, _)| report.row_count > 0);
        self.rejected = has_cells.then_some(failure);
        match has_cells {
            true => self.host.set_notice(Some(Notification::NoTable(message))),
            false => self.show_error(message),
        }
    }

    /// Opens `document` in `editor`, and shows `notes`, after the view's name if it is not visible.
    fn commit_document(&mut self, editor: &H::Editor, document: Document, notes: Option<String>) {
        let (title, view) = (document.title(), document.view().name());
        let is_hidden = self.editor.as_ref() != Some(editor);
        let location = is_hidden.then(|| format!("“{title}” is open in {view}."));
        let messages = location.into_iter().chain(notes);
        let message = messages.reduce(|first, second| format!("{first} {second}"));
        self.host.set_notice(message.map(Notification::Status));
        (self.failure, self.rejected) = (None, None);
        H::apply_action(editor, document.clone().into());
        self.files.set_latest_item(self.host.find_item(&document));
    }
}
