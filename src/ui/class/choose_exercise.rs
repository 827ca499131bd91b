//! The dialog that asks which exercise a Class menu item applies to, when none is open.

use yew::prelude::*;

use super::backup::BackupInput;
use super::collector::SubmissionCollector;
use crate::state::document::{ClassAction, Document, View};
use crate::state::saved::ItemId;
use crate::ui::browser::get_target_input;
use crate::ui::controls::Dialog;
use crate::ui::saved::{use_saved_items, use_tab};

#[derive(Clone, Copy, PartialEq)]
pub enum PickerPurpose {
    ShowLink,
    CollectAnswers,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub purpose: PickerPurpose,
    pub on_close: Callback<()>,
}

#[component]
pub fn ExercisePicker(Props { purpose, on_close }: &Props) -> Html {
    let (tab, _, is_collecting) =
        (use_tab(), use_saved_items(), *purpose == PickerPurpose::CollectAnswers);
    let (link, error) = (use_state(String::new), use_state(|| None::<String>));
    // The selected exercise loads asynchronously, and the item list then triggers a re-render.
    let exercise_editor = tab.editor().filter(|editor| editor.document().classroom().is_some());
    let (on_close_handle, render) = (on_close.clone(), use_force_update());
    use_effect_with(exercise_editor, move |exercise_editor| {
        if let Some(editor) = exercise_editor {
            if is_collecting {
                editor.apply(ClassAction::SetOpen(true));
            }
            on_close_handle.emit(());
        }
    });
    let make_open_handler = |id: ItemId| {
        let (tab, render) = (tab.clone(), render.clone());
        move |_| {
            tab.update_workspace(|workspace| match is_collecting {
                true => workspace.open_item(id),
                false => workspace.show_exercise_link(id),
            });
            render.force_update();
        }
    };
    let onsubmit = {
        let (tab, link, error) = (tab.clone(), link.clone(), error.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            let document = Document::from_exercise_link(&link);
            error.set(
                document
                    .map(|document| tab.update_workspace(|workspace| workspace.open(document)))
                    .err(),
            );
        }
    };
    let link_setter = link.setter();
    let mut exercises = tab.workspace().list_exercises();
    exercises.retain(|item| !is_collecting || item.summary.view == View::Fit);
    html! {
        <Dialog title="Which exercise?" class="narrow" {on_close}>
            <div class="stack">
                if exercises.is_empty() {
                    <p>{"You have set none in this browser. Class → Set an exercise makes one of what is on screen."}</p>
                } else if is_collecting {
                    <p class="muted">{"Paste the answers, and each goes to its exercise. Or choose one below."}</p>
                    <SubmissionCollector />
                }
                for item in &exercises {
                    <p class="tools ends">
                        <button type="button" class="link" onclick={make_open_handler(item.id)}>{&item.label}</button>
                        <span class="note">{item.format_age(tab.workspace().now_ms())}</span>
                    </p>
                }
                if is_collecting {
                    <form class="stack" {onsubmit}>
                        <label class="muted" for="exercise-link">{"Set on another computer? Paste the students’ link"}</label>
                        <div class="copyable">
                            <input id="exercise-link" type="text" value={(*link).clone()} oninput={move |event: InputEvent| link_setter.set(get_target_input(&event).value())} />
                            <button>{"Use it"}</button>
                        </div>
                    </form>
                }
                if let Some(error) = &*error {
                    <p class="refusal" role="alert">{error}</p>
                }
                <BackupInput />
            </div>
        </Dialog>
    }
}
