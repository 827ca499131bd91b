//! Input of submissions: pasted text, or a form's export file, selected or dropped.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{File, HtmlTextAreaElement};
use yew::prelude::*;

use super::backup::{has_backup_extension, open_backup};
use crate::state::class::{
    CollectionReport, MAX_TEXT_BYTES, format_text_limit_error, parse_submissions,
};
use crate::state::document::ClassAction;
use crate::ui::browser::get_target_input;
use crate::ui::saved::{SavedItems, Tab};
use crate::ui::worker::{Job, JobResult, Task, TaskUpdate};

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Additional buttons.
    #[prop_or_default]
    pub children: Html,
}

pub enum Message {
    AddPasted,
    OpenFile(File),
    TaskUpdate(TaskUpdate),
    Restore(Vec<usize>),
    WorkspaceChanged,
}

enum Status {
    Message(Result<String, String>),
    /// The workspace has the submissions, and reports the outcome.
    Submitted,
}

pub struct SubmissionCollector {
    tab: Tab,
    field: NodeRef,
    status: Status,
    /// Whether the field's text has been submitted, and is to be cleared once that succeeds.
    is_field_submitted: bool,
    read_task: Option<Task>,
    _listeners: [EventListener; 2],
    _items_subscription: Option<ContextHandle<SavedItems>>,
}

impl SubmissionCollector {
    fn submit_text(&self, text: Result<String, String>) -> Status {
        match text.and_then(|text| parse_submissions(&text)) {
            Ok(submissions) => {
                self.tab.update_workspace(|workspace| workspace.collect_answers(submissions));
                Status::Submitted
            }
            Err(reason) => Status::Message(Err(reason)),
        }
    }

    fn get_report(&self) -> Option<Result<CollectionReport, String>> {
        match &self.status {
            Status::Message(message) => Some(
                message
                    .clone()
                    .map(|message| CollectionReport { message, removed_indices: Vec::new() }),
            ),
            Status::Submitted => self.tab.workspace().collection_report(),
        }
    }
}

fn get_dropped_file(event: &DragEvent) -> Option<File> {
    let data = event.data_transfer()?;
    data.types().includes(&"Files".into(), 0).then(|| event.prevent_default())?;
    // The page would otherwise also open the file as data.
    event.stop_propagation();
    data.files()?.get(0).filter(|_| event.type_() == "drop")
}

impl Component for SubmissionCollector {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let listen = |name| {
            let (open, options) = (
                context.link().callback(Message::OpenFile),
                EventListenerOptions { phase: EventListenerPhase::Capture, passive: false },
            );
            EventListener::new_with_options(&document(), name, options, move |event| {
                get_dropped_file(event.unchecked_ref()).into_iter().for_each(|file| open.emit(file))
            })
        };
        let (link, tab) = (context.link(), Tab::from_context(context));
        let subscription = link.context(link.callback(|_: SavedItems| Message::WorkspaceChanged));
        // The exercise picker's collector may have opened this exercise.
        let has_succeeded = tab.workspace().collection_report().is_some_and(|r| r.is_ok());
        Self {
            tab,
            field: NodeRef::default(),
            status: if has_succeeded {
                Status::Submitted
            } else {
                Status::Message(Ok(String::new()))
            },
            is_field_submitted: false,
            _items_subscription: subscription.map(|(_, handle)| handle),
            read_task: None,
            _listeners: ["dragover", "drop"].map(listen),
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        self.status = match message {
            Message::AddPasted => {
                let Some(field) = self.field.cast::<HtmlTextAreaElement>() else {
                    return false;
                };
                self.is_field_submitted = true;
                self.submit_text(Ok(field.value()))
            }
            Message::OpenFile(file) if has_backup_extension(&file) => {
                self.read_task = Some(open_backup(&file, context));
                return false;
            }
            Message::OpenFile(file) if file.size() > MAX_TEXT_BYTES as f64 => {
                Status::Message(Err(format_text_limit_error()))
            }
            Message::OpenFile(file) => {
                self.read_task = Some(Task::start(
                    Job::ReadText,
                    Some(&file),
                    context.link().callback(Message::TaskUpdate),
                ));
                Status::Message(Ok(format!("Reading {}…", file.name())))
            }
            Message::TaskUpdate(TaskUpdate::Done(JobResult::Text(text), _)) => {
                self.submit_text(text)
            }
            Message::TaskUpdate(TaskUpdate::Failed(reason)) => Status::Message(Err(reason.into())),
            Message::TaskUpdate(
                TaskUpdate::Done(..) | TaskUpdate::Progress(_) | TaskUpdate::Part(_),
            ) => return false,
            Message::Restore(indices) => {
                self.tab.editor().inspect(|editor| editor.apply(ClassAction::Restore(indices)));
                Status::Message(Ok("The removed answers count again.".into()))
            }
            Message::WorkspaceChanged => return true,
        };
        true
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        // Rejected text stays in the field so that it can be corrected.
        if let Some(report) = self.get_report()
            && std::mem::take(&mut self.is_field_submitted)
            && let (Ok(_), Some(field)) = (report, self.field.cast::<HtmlTextAreaElement>())
        {
            field.set_value("");
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let onchange = link.batch_callback(|event: Event| {
            let input = get_target_input(&event);
            let file = input.files()?.get(0);
            // Otherwise selecting the same file again would fire no `change` event.
            input.set_value("");
            file.map(Message::OpenFile)
        });
        let report =
            self.get_report().filter(|report| !report.as_ref().is_ok_and(|r| r.message.is_empty()));
        html! {
            <div class="card collector for-teacher">
                <textarea ref={&self.field} rows="2" aria-label="Answers" spellcheck="false" placeholder="Paste any text with codes in it" />
                <div class="tools">
                    <button type="button" class="primary" onclick={link.callback(|_| Message::AddPasted)}>{"Add answers"}</button>
                    <label class="button open-file">{"Open file"}<input type="file" {onchange} /></label>
                    {context.props().children.clone()}
                </div>
                <p role="status" class="note">
                    if let Some(Ok(CollectionReport { message, removed_indices })) = report.clone() {
                        {message}
                        if !removed_indices.is_empty() {
                            {" "}<button type="button" class="link" onclick={link.callback(move |_| Message::Restore(removed_indices.clone()))}>{"Bring back"}</button>
                        }
                    }
                </p>
                if let Some(Err(reason)) = report {
                    <p class="refusal" role="alert">{reason}</p>
                }
            </div>
        }
    }
}
