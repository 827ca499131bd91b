//! The student's "Hand in" form. The name is not saved, since the computer may be shared.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::state::class::{AnswerCodec, format_submission};
use crate::state::document::{Exercise, MAX_NAME_CHARS, UserCurveId};
use crate::state::fit::{FitAction, FitAnalysis, UpdateRate};
use crate::ui::browser::{focus_element, get_target_input, scroll_into_view};
use crate::ui::controls::Select;
use crate::ui::saved::issuer_storage::issue_code;
use crate::ui::saved::use_tab;
use crate::ui::share::copy_text;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub exercise: Exercise,
    pub analysis: Shared<FitAnalysis>,
}

#[component]
pub fn SubmissionCard(Props { exercise, analysis }: &Props) -> Html {
    let tab = use_tab();
    let key = use_memo(exercise.clone(), AnswerCodec::new);
    // `None` until the student first presses "Hand in".
    let name = use_state(|| None::<String>);
    let (selected_index, field, card) = (use_state(|| 0), use_node_ref(), use_node_ref());
    // The text that was last copied, and the resulting status message.
    let copied = use_state(|| None::<(String, String)>);
    // After "Start afresh", the form must not keep the previous student's name.
    use_effect_with(tab.editor().map(|editor| editor.document().id), {
        let (name, copied) = (name.clone(), copied.setter());
        move |_| {
            if name.is_some() {
                name.set(None);
                copied.set(None);
            }
        }
    });
    let curve_ids: Vec<UserCurveId> = analysis.settings.visible_curve_ids().collect();
    let curve_id = curve_ids.get(*selected_index).or(curve_ids.first());
    let issue_text = {
        let curve = curve_id.map(|&curve_id| analysis.settings.curve(curve_id));
        let (key, name, is_final) =
            (key.clone(), name.clone(), analysis.update_rate == UpdateRate::Idle);
        move || {
            let name = name.as_ref().filter(|name| !name.trim().is_empty())?;
            format_submission(name, &issue_code(Option::as_ref(&key)?, curve.as_ref()?, is_final))
        }
    };
    let text = issue_text();
    use_effect_with(
        (name.is_some(), text.is_some(), field.clone(), card.clone()),
        |(is_open, _, field, card)| {
            if *is_open {
                focus_element(field.cast());
                scroll_into_view(card.cast());
            }
        },
    );
    if key.is_none() {
        return Html::default();
    }
    let is_hidden = curve_ids.is_empty();
    let onsubmit = {
        let (name, field, copied) = (name.clone(), field.clone(), copied.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            if is_hidden && let Some(editor) = tab.editor() {
                editor.apply(FitAction::SetHidden(UserCurveId::Red, false));
            }
            name.set(Some((*name).clone().unwrap_or_default()));
            let copied = copied.clone();
            // Another tab may have issued a later code since the last render.
            match issue_text() {
                Some(text) => copy_text(
                    "Your answer is",
                    &text.clone(),
                    Callback::from(move |message| copied.set(Some((text.clone(), message)))),
                ),
                None => focus_element(field.cast()),
            }
        }
    };
    let status = match (&text, &*copied) {
        (None, _) if is_hidden => "Your line is hidden. Hand in shows it again.".into(),
        (None, _) => "A nickname will do, if your teacher will know it.".into(),
        (Some(_), None) => "Hand in copies this line. Paste it where your teacher asked.".into(),
        (Some(text), Some((copied_text, message))) if text == copied_text => {
            format!("{message} Paste it where your teacher asked.")
        }
        (Some(_), Some(_)) => "Your answer has changed. Hand in again to copy it.".to_owned(),
    };
    let (name_setter, index_setter) = (name.setter(), selected_index.setter());
    html! {
        <form ref={card} class={classes!("hand-in", name.is_some().then_some("card"))} {onsubmit}>
            <div class="tools">
                if let Some(value) = (*name).clone() {
                    <label class="labelled">
                        <span>{"Your name"}</span>
                        <input ref={field} type="text" autocomplete="off" maxlength={MAX_NAME_CHARS.to_string()} {value} oninput={move |event: InputEvent| name_setter.set(Some(get_target_input(&event).value()))} />
                    </label>
                    if curve_ids.len() > 1 {
                        <Select name="Line to send" options={Vec::from_iter(curve_ids.iter().map(|curve_id| curve_id.name().to_owned()))} selected={*selected_index} on_select={move |index| index_setter.set(index)} />
                    }
                }
                <button class="primary">{"Hand in"}</button>
            </div>
            if let Some(text) = text {
                <p id="hand-in">{text}</p>
            }
            if name.is_some() {
                <p role="status" class="note">{status}</p>
            }
        </form>
    }
}
