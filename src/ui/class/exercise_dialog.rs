//! The "Set an exercise" dialog: the exercise form, and the students' link and QR code.
//! The form is read-only once the link is out.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::state::class::QrImage;
use crate::state::class::cards::{ExerciseForm, HoldOutSelector};
use crate::state::document::{
    Exercise, ExerciseSource, ExerciseSpec, Gesture, MAX_INSTRUCTION_CHARS, MAX_TITLE_CHARS,
};
use crate::state::session::{DocumentAction, ExerciseDialogMode, Session};
use crate::ui::browser::generate_random_u16;
use crate::ui::controls::{Dialog, Select, render_checkbox};
use crate::ui::editor::Editor;
use crate::ui::saved::ExerciseStorageNote;
use crate::ui::share::{CopyableText, FileFallback, get_page_url};

const QR_TOO_LARGE_MESSAGE: &str = "This exercise is too big for a QR code that scans. Send the link \
    instead, or use fewer points, fewer digits or a shorter instruction.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    /// The exercise of the editor's document, so that a change to it re-renders the dialog.
    pub exercise: Exercise,
    pub mode: ExerciseDialogMode,
}

fn get_spec(editor: &Editor) -> ExerciseSpec {
    editor.document().exercise.map(|exercise| exercise.spec).unwrap_or_default()
}

fn render_hold_out_select(
    editor: &Editor,
    choice: HoldOutSelector,
    on_change: Callback<()>,
) -> Html {
    let (labels, options): (Vec<String>, Vec<_>) = choice.options.into_iter().unzip();
    let editor = editor.clone();
    let on_select = move |index: usize| {
        editor.apply(DocumentAction::SetExerciseHoldOut(options[index]));
        on_change.emit(());
    };
    html! {
        <div>
            <Select name="Keep back" caption="Keep back" options={labels} selected={choice.selected_index} {on_select} />
            <p class="note">{choice.note.unwrap_or_else(|| "Points that you keep back can test the class’s lines afterwards.".into())}</p>
        </div>
    }
}

fn render_form(
    editor: &Editor,
    form: &ExerciseForm,
    is_published: bool,
    on_change: &Callback<()>,
) -> Html {
    let on_text = |field: fn(&mut ExerciseSpec) -> &mut String| {
        let (editor, on_change) = (editor.clone(), on_change.clone());
        move |event: InputEvent| {
            let mut spec = get_spec(&editor);
            *field(&mut spec) = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            editor.apply_gesture(Gesture::Typing, DocumentAction::SetExercise(spec));
            on_change.emit(());
        }
    };
    let on_rule = |spec: ExerciseSpec| {
        let (editor, on_change) = (editor.clone(), on_change.clone());
        move |_: bool| {
            editor.apply(DocumentAction::SetExercise(spec.clone()));
            on_change.emit(());
        }
    };
    let (spec, gesture_editor) = (form.spec.clone(), editor.clone());
    html! {
        <fieldset class="stack exercise-form" disabled={is_published} onchange={move |_| gesture_editor.commit_gesture()}>
            <label class="writable">
                {"Title"}
                <textarea rows="1" maxlength={MAX_TITLE_CHARS.to_string()} value={spec.title} oninput={on_text(|spec| &mut spec.title)} />
            </label>
            <label class="writable">
                {"Instruction"}
                <textarea rows="3" maxlength={MAX_INSTRUCTION_CHARS.to_string()} value={spec.instruction} oninput={on_text(|spec| &mut spec.instruction)} />
            </label>
            <fieldset class="rules">
                <legend>{"For the students"}</legend>
                for rule in form.rules.clone() {
                    {render_checkbox(rule.label, rule.is_checked, on_rule(rule.toggled_spec).into())}
                }
            </fieldset>
            if let Some(choice) = form.hold_out.clone() {
                {render_hold_out_select(editor, choice, on_change.clone())}
            }
            if let Some(warning) = &form.warning {
                <p class="refusal">{warning}</p>
            }
            <p class="note">{&form.sharing.content_summary}</p>
            <ExerciseStorageNote />
        </fieldset>
    }
}

/// Renders the steps that remain once the exercise is published.
fn render_next_steps(editor: &Editor, has_test_set: bool, on_status: &Callback<String>) -> Html {
    let begin_next = |source| {
        let (editor, on_status) = (editor.clone(), on_status.clone());
        move |_| {
            editor.update_session(|s| s.begin_next_exercise(source, generate_random_u16()));
            on_status.emit("This is a new link.".into());
        }
    };
    let source_editor = editor.clone();
    let open_source = move |_| {
        source_editor
            .document()
            .to_exercise_source()
            .into_iter()
            .for_each(|d| source_editor.apply(d))
    };
    html! {
        <div class="card stack exercise-published">
            <p><b>{"This exercise is fixed."}</b>{" A change makes a new one, and this one keeps its link and its answers."}</p>
            <div class="tools">
                <button type="button" class="small" data-once="" onclick={begin_next(ExerciseSource::Original)}>{"Change a copy"}</button>
                <button type="button" class="small" data-once="" onclick={begin_next(ExerciseSource::Screen)}>{"New from my screen"}</button>
                if has_test_set {
                    <button type="button" class="small" onclick={open_source}>{"Open all the data"}</button>
                }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct QrCodeProps {
    link: AttrValue,
    is_large: bool,
    on_resize: Callback<MouseEvent>,
}

#[component]
fn QrCode(props: &QrCodeProps) -> Html {
    let Some(QrImage { size: side, path }) = QrImage::from_link(&props.link) else {
        return html! { <p class="refusal">{QR_TOO_LARGE_MESSAGE}</p> };
    };
    html! {
        <div class="qr">
            <svg role="img" aria-label="QR code of the exercise" viewBox={format!("0 0 {side} {side}")}><path d={path} /></svg>
            <button type="button" class="small" onclick={&props.on_resize}>{if props.is_large { "Shrink" } else { "Enlarge for the projector" }}</button>
        </div>
    }
}

#[component]
pub fn ExerciseDialog(Props { editor, mode, .. }: &Props) -> Html {
    let (status, is_large) = (use_state(String::new), use_state(|| false));
    let Some(form) = ExerciseForm::from_document(&editor.document(), &get_page_url()) else {
        return Html::default();
    };
    let (setter, size_setter, was_large) = (status.setter(), is_large.setter(), *is_large);
    let on_status = Callback::from(move |text| setter.set(text));
    let on_change = on_status.reform(|()| "The link has changed.".into());
    let make_session_callback = |change: fn(&mut Session)| {
        let editor = editor.clone();
        Callback::from(move |()| editor.update_session(change))
    };
    let on_close = make_session_callback(Session::close_exercise_dialog);
    let publish = make_session_callback(Session::publish_exercise);
    let on_copied = publish.reform({
        let on_status = on_status.clone();
        move |text| on_status.emit(text)
    });
    let on_resize = publish.reform(move |_| size_setter.set(!was_large));
    let is_published = *mode == ExerciseDialogMode::Published;
    let has_test_set = form.hold_out.as_ref().is_some_and(|choice| choice.note.is_some());
    html! {
        <Dialog title="Set an exercise" class={if was_large { "exercise enlarged" } else { "exercise" }} {on_close}>
            <div class="exercise-maker">
                <div class="stack">
                    if is_published {
                        {render_next_steps(editor, has_test_set, &on_status)}
                    } else {
                        <p class="note">{"Once you copy the link, enlarge the QR code or close this, the exercise is fixed."}</p>
                    }
                    {render_form(editor, &form, is_published, &on_change)}
                </div>
                <div class="stack handout" oncopy={publish.reform(|_| ())}>
                    if let Some(links) = form.sharing.links.clone() {
                        <QrCode link={links.link.clone()} is_large={was_large} {on_resize} />
                        <CopyableText name="Link" text={links.link.clone()} on_status={&on_copied} />
                        <CopyableText name="Embed code" text={links.embed_code} on_status={&on_copied} />
                        if let Some(warning) = links.warning {
                            <p class="note">{warning}</p>
                        }
                        <div class="tools ends">
                            <a href={links.link} target="_blank" rel="noopener">{"See it as a student"}</a>
                            <p role="status" class="muted">{(*status).clone()}</p>
                        </div>
                    } else {
                        <FileFallback sharing={form.sharing.clone()} />
                    }
                </div>
            </div>
        </Dialog>
    }
}
