//! The dialog that asks the user to resolve an ambiguity in a file.

use yew::prelude::*;

use crate::import::{AmbiguityPrompt, ImportOverrides};
use crate::ui::controls::Dialog;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub file_name: AttrValue,
    pub prompt: AmbiguityPrompt,
    pub on_reply: Callback<ImportOverrides>,
    pub on_cancel: Callback<()>,
}

#[component]
pub fn PromptDialog(props: &Props) -> Html {
    let options = props.prompt.options.iter().map(|option| {
        let overrides = option.overrides.clone();
        html! {
            <button type="button" onclick={props.on_reply.reform(move |_| overrides.clone())}>
                <b>{&option.label}</b>
                <span>{&option.example}</span>
            </button>
        }
    });
    html! {
        <Dialog title={format!("How should “{}” be read?", props.file_name)} class="question" on_close={&props.on_cancel}>
            <p>{&props.prompt.text}</p>
            <div class="replies">{for options}</div>
            <button type="button" onclick={props.on_cancel.reform(|_| ())}>{"Cancel"}</button>
        </Dialog>
    }
}
