//! Saves a teacher's exercise, with its answers and kept-back points, as a file, and opens one.

use web_sys::File;
use yew::prelude::*;

use crate::import::ImportOverrides;
use crate::state::saved::FILE_EXTENSION;
use crate::ui::browser::get_target_input;
use crate::ui::notices::{Notifier, use_notifier};
use crate::ui::saved::{Tab, save_backup, use_tab};
use crate::ui::worker::{Job, JobResult, Task, TaskUpdate};

/// A menu item that saves the visible exercise.
#[component]
pub fn BackupButton() -> Html {
    let (tab, notifier) = (use_tab(), use_notifier());
    let onclick = move |_| {
        if let Some(editor) = tab.editor() {
            save_backup(editor.document(), notifier.clone());
        }
    };
    html! { <button type="button" data-once="" {onclick}>{"Save a private backup"}</button> }
}

pub fn has_backup_extension(file: &File) -> bool {
    file.name().rsplit('.').next() == Some(FILE_EXTENSION)
}

/// Decodes `file` in the worker and opens its document. Dropping the task cancels that.
fn start_opening(file: &File, tab: Tab, on_error: Callback<String>) -> Task {
    let name = file.name();
    let on_update = Callback::from(move |update| {
        let reason = match update {
            TaskUpdate::Progress(_) | TaskUpdate::Part(_) => return,
            TaskUpdate::Done(JobResult::Document(snapshot), _) => match snapshot.into_document() {
                Ok(document) => {
                    return tab.update_workspace(|workspace| workspace.open_file(document));
                }
                Err(error) => error.format_message("file"),
            },
            TaskUpdate::Done(JobResult::Read(outcome), _) if outcome.report.is_none() => {
                outcome.result.err().map(|error| error.to_string()).unwrap_or_default()
            }
            TaskUpdate::Done(..) => "It is not a backup of an exercise.".into(),
            TaskUpdate::Failed(reason) => reason.into(),
        };
        on_error.emit(format!("“{name}” was not opened. {reason}"));
    });
    Task::start(Job::Read(ImportOverrides::default()), Some(file), on_update)
}

/// As `start_opening`, with errors in the notice bar.
pub fn open_backup<C: BaseComponent>(file: &File, context: &Context<C>) -> Task {
    let notifier = Notifier::from_context(context);
    let on_error = Callback::from(move |message: String| notifier.show_error(&message));
    start_opening(file, Tab::from_context(context), on_error)
}

/// A file input for a dialog, which covers the notice bar and so shows errors itself.
#[component]
pub fn BackupInput() -> Html {
    let (tab, task, error) = (use_tab(), use_mut_ref(|| None), use_state(|| None::<String>));
    let set_error = error.setter();
    let onchange = move |event: Event| {
        let (input, set_error) = (get_target_input(&event), set_error.clone());
        set_error.set(None);
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            let on_error = Callback::from(move |message| set_error.set(Some(message)));
            task.replace(Some(start_opening(&file, tab.clone(), on_error)));
        }
        // Otherwise selecting the same file again would fire no `change` event.
        input.set_value("");
    };
    html! {
        <>
            <p class="tools ends">
                <span class="muted">{"Saved a private backup?"}</span>
                <label class="button open-file">{"Open a backup"}<input type="file" {onchange} /></label>
            </p>
            if let Some(message) = &*error {
                <p class="refusal" role="alert">{message}</p>
            }
        </>
    }
}
