//! The Class menu.

use yew::prelude::*;

use super::backup::BackupButton;
use super::choose_exercise::{ExercisePicker, PickerPurpose};
use super::present::start_presentation;
use crate::state::document::{ClassAction, View};
use crate::state::session::Session;
use crate::ui::browser::generate_random_u16;
use crate::ui::controls::Menu;
use crate::ui::editor::Editor;
use crate::ui::lazy::lazy;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
}

#[component]
pub fn ClassMenu(Props { editor }: &Props) -> Html {
    let picker = use_state(|| None);
    // `handler` returns the purpose for which to open the exercise picker, if any.
    let on_click = |handler: fn(&Editor) -> Option<PickerPurpose>| {
        let (editor, picker) = (editor.clone(), picker.setter());
        Callback::from(move |_: MouseEvent| picker.set(handler(&editor)))
    };
    let on_set = on_click(|editor| {
        editor.update_session(|session| session.open_exercise_dialog(generate_random_u16()));
        None
    });
    let on_show_link = on_click(|editor| {
        editor.update_session(Session::publish_exercise);
        editor.document().classroom().is_none().then_some(PickerPurpose::ShowLink)
    });
    let on_collect = on_click(|editor| {
        editor.apply(ClassAction::SetOpen(true));
        editor.document().classroom().is_none().then_some(PickerPurpose::CollectAnswers)
    });
    let on_present = on_click(|editor| {
        start_presentation(editor);
        None
    });
    let picker_setter = picker.setter();
    let on_close = Callback::from(move |()| picker_setter.set(None));
    html! {
        <>
            <Menu name="Class" class="choices">
                <button type="button" onclick={on_set}>{"Set an exercise"}</button>
                <button type="button" onclick={on_show_link}>{"Link and QR code"}</button>
                if editor.session().document().view() == View::Fit {
                    <button type="button" onclick={on_collect}>{"Collect answers"}</button>
                    <button type="button" onclick={on_present}>{"Present"}</button>
                }
                if editor.session().document().classroom().is_some() {
                    {lazy!(sharing: <BackupButton />)}
                }
            </Menu>
            if let Some(purpose) = *picker {
                {lazy!(sharing: <ExercisePicker {purpose} {on_close} />)}
            }
        </>
    }
}
