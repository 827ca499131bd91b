//! Connects an `ImportController` to the worker and the page, and renders its active job.

use std::cell::Ref;

use web_sys::Blob;
use yew::prelude::*;

use super::progress::render_progress_panel;
use super::prompt::PromptDialog;
use crate::core::data::Table;
use crate::state::display::Notification;
use crate::state::document::Document;
use crate::state::saved::ItemId;
use crate::state::session::{
    DocumentAction, ImportController, ImportEvent, ImportHost, ImportJob, JobStatus, Session,
};
use crate::ui::editor::Editor;
use crate::ui::lazy::lazy;
use crate::ui::notices::Notifier;
use crate::ui::saved::Tab;
use crate::ui::worker::{Job, JobResult, Task, TaskUpdate};

pub struct BrowserHost {
    tab: Tab,
    notifier: Notifier,
    on_event: Callback<ImportEvent<Blob>>,
}

impl BrowserHost {
    pub fn new<C: BaseComponent>(
        context: &Context<C>,
        on_event: Callback<ImportEvent<Blob>>,
    ) -> Self {
        Self {
            tab: Tab::from_context(context),
            notifier: Notifier::from_context(context),
            on_event,
        }
    }
}

impl ImportHost for BrowserHost {
    type File = Blob;
    type Editor = Editor;
    type Task = Task;

    fn borrow_session(editor: &Editor) -> Ref<'_, Session> {
        editor.session()
    }

    fn apply_action(editor: &Editor, action: DocumentAction) {
        editor.apply(action);
    }

    fn start_task(&self, job: &ImportJob<Blob>) -> Task {
        let (job, file) = match job {
            ImportJob::Read(file, overrides) => (Job::Read(overrides.clone()), Some(file)),
            ImportJob::Swap(sheet) => (Job::Swap(Table::clone(&sheet.table)), None),
            ImportJob::Join(file, overrides, _, target) => {
                let job = Job::Join(*target.clone(), file.name.clone(), overrides.clone());
                (job, Some(file))
            }
        };
        let on_update = self.on_event.reform(|update| match update {
            TaskUpdate::Progress(fraction) => ImportEvent::Progress(fraction),
            TaskUpdate::Done(JobResult::Read(outcome), _) => ImportEvent::Read(outcome),
            TaskUpdate::Done(JobResult::Joined(result), _) => ImportEvent::Joined(result),
            TaskUpdate::Done(JobResult::Document(snapshot), _) => ImportEvent::Decoded(snapshot),
            TaskUpdate::Done(..) | TaskUpdate::Part(_) => ImportEvent::Cancel,
            TaskUpdate::Failed(message) => ImportEvent::Failed(message),
        });
        Task::start(job, file.map(|file| &file.content), on_update)
    }

    fn set_notice(&self, notice: Option<Notification>) {
        self.notifier.0.emit(notice);
    }

    fn open_document(&self, document: Document) {
        self.tab.update_workspace(|workspace| workspace.open_file(document));
    }

    fn open_item(&self, id: ItemId) -> bool {
        let is_listed = (self.tab.workspace().items().iter()).any(|item| item.id == id);
        if is_listed {
            self.tab.update_workspace(|workspace| workspace.open_item(id));
        }
        is_listed
    }

    fn find_item(&self, document: &Document) -> Option<ItemId> {
        self.tab.workspace().find_item_id(document)
    }
}

/// Renders the active job's question, or its progress unless the report is open.
pub fn render_active_job(controller: &ImportController<BrowserHost>) -> Option<Html> {
    let ((_, job, status), on_event) = (controller.active_job.as_ref()?, &controller.host.on_event);
    let on_cancel = on_event.reform(|()| ImportEvent::Cancel);
    let (verb, name) = match job {
        ImportJob::Read(file, _) => ("Reading", file.name.as_str()),
        ImportJob::Join(file, ..) => ("Matching", file.name.as_str()),
        ImportJob::Swap(_) => ("Swapping", "rows and columns"),
    };
    match status {
        JobStatus::Running(..) if controller.is_report_open => None,
        JobStatus::Running(progress, _) => Some(html! {
            {render_progress_panel(&format!("{verb} {name}"), *progress, on_cancel)}
        }),
        JobStatus::AwaitingReply(question) => Some(lazy!(tools: <PromptDialog
            file_name={name.to_owned()}
            prompt={question.clone()}
            on_reply={on_event.reform(ImportEvent::PromptReply)}
            {on_cancel}
        />)),
    }
}
