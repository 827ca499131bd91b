//! Exports the class's results, or deletes them.

use yew::prelude::*;

use super::backup::BackupButton;
use crate::state::document::ClassAction;
use crate::state::export::{SheetCell, SheetFormat, to_file_stem};
use crate::ui::controls::Menu;
use crate::ui::download::save_blob;
use crate::ui::editor::Editor;
use crate::ui::notices::use_notifier;
use crate::ui::worker::{Job, Task, TaskUpdate};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    /// Returns the rows of the results spreadsheet.
    pub get_rows: Callback<(), Vec<Vec<SheetCell>>>,
}

#[component]
pub fn ResultsMenu(Props { editor, get_rows }: &Props) -> Html {
    let (notifier, export_task) = (use_notifier(), use_mut_ref(|| None::<Task>));
    let export = |format: SheetFormat| {
        let name =
            format!("{}-class.{}", to_file_stem(editor.document().title()), format.extension());
        let (notifier, export_task, get_rows) =
            (notifier.clone(), export_task.clone(), get_rows.clone());
        let on_update = Callback::from(move |update| match update {
            TaskUpdate::Done(_, file) => save_blob(&name, file, &notifier),
            TaskUpdate::Failed(reason) => notifier.show_export_failure(reason),
            TaskUpdate::Progress(_) | TaskUpdate::Part(_) => {}
        });
        move |_| {
            _ = export_task.replace(Some(Task::start(
                Job::Cells(get_rows.emit(()), format),
                None,
                on_update.clone(),
            )))
        }
    };
    let (delete_editor, delete_notifier) = (editor.clone(), notifier.clone());
    let on_delete = move |_| {
        delete_editor.apply(ClassAction::RemoveAll);
        delete_notifier.show_info("The answers are deleted. Undo brings them back.");
    };
    html! {
        <Menu name="Results" class="choices">
            <button type="button" onclick={export(SheetFormat::Xlsx)}>{"Export as xlsx"}</button>
            <button type="button" onclick={export(SheetFormat::Csv)}>{"Export as CSV"}</button>
            <BackupButton />
            <button type="button" onclick={on_delete}>{"Delete all answers"}</button>
        </Menu>
    }
}
