//! Presentation mode for Fit. The style sheet enlarges the page while this bar is mounted.

use gloo::events::EventListener;
use gloo::utils::{document, document_element};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::state::session::PresentationMode;
use crate::state::workspace::SaveWarning;
use crate::ui::browser::focus_main;
use crate::ui::controls::render_checkbox;
use crate::ui::editor::Editor;
use crate::ui::saved::UnsavedIndicator;

/// Must be called from a click handler: browsers allow full screen only during user activation.
pub fn start_presentation(editor: &Editor) {
    if document().fullscreen_enabled() {
        let _ = document_element().request_fullscreen();
    }
    editor.set_presentation(Some(PresentationMode::default()));
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub title: AttrValue,
    /// `None` in the class view, which has its own reveal stages.
    pub hides_scores: Option<bool>,
    pub save_status: Option<SaveWarning>,
}

/// In full screen, browsers consume Escape and fire only `fullscreenchange`.
fn is_exit_event(event: &Event) -> bool {
    match event.dyn_ref::<KeyboardEvent>() {
        Some(event) => event.key() == "Escape",
        None => document().fullscreen_element().is_none(),
    }
}

#[component]
pub fn PresentationBar(props: &Props) -> Html {
    use_effect_with(props.editor.clone(), |editor| {
        let listeners = ["keydown", "fullscreenchange"].map(|name| {
            let editor = editor.clone();
            EventListener::new(&document(), name, move |event| {
                if is_exit_event(event) {
                    editor.set_presentation(None);
                }
            })
        });
        focus_main();
        let editor = editor.clone();
        move || {
            drop(listeners);
            if document().fullscreen_element().is_some() {
                document().exit_fullscreen();
            }
            // History navigation may have unmounted the view during the presentation.
            editor.set_presentation(None);
        }
    });
    let (toggle_editor, exit_editor) = (props.editor.clone(), props.editor.clone());
    html! {
        <header class="present-bar">
            <h1>{&props.title}</h1>
            <UnsavedIndicator save_status={props.save_status.clone()} />
            if let Some(checked) = props.hides_scores {
                {render_checkbox("Hide the scores", checked, Callback::from(move |hides_scores| toggle_editor.set_presentation(Some(PresentationMode { hides_scores }))))}
            }
            <button type="button" class="small" onclick={move |_| exit_editor.set_presentation(None)}>{"Stop presenting"}</button>
        </header>
    }
}
