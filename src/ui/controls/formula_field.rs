//! A formula input. After a debounce, it shows how the text was read, or the parse error.

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::equation::render_stacked_equation;
use crate::core::formula::{AlternativeReading, FormulaReading};
use crate::state::document::FormulaDiagnostic;
use crate::ui::browser::focus_element;
use crate::ui::pending_commit::PendingCommit;

const DEBOUNCE_MS: u32 = 500;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: &'static str,
    /// The formula that is currently applied.
    pub value: AttrValue,
    pub placeholder: AttrValue,
    /// Applies the text, or returns the parse error.
    pub on_entry: Callback<String, Result<(), FormulaDiagnostic>>,
    /// Returns how the text is read, or `None` if it is invalid.
    pub describe_reading: Callback<String, Option<FormulaReading>>,
}

pub enum Message {
    Input(String),
    Commit,
    /// Replaces the text with that of an alternative reading, and commits it.
    Replace(String),
    Cancel,
}

#[derive(Default)]
pub struct FormulaField {
    /// The input text, until `value` replaces it.
    draft: Option<String>,
    /// The last committed text, if it was valid.
    accepted: Option<String>,
    error: Option<FormulaDiagnostic>,
    debounce: Option<Timeout>,
    pending_commit: PendingCommit,
    reading_element: NodeRef,
}

pub fn render_formula_error(diagnostic: &FormulaDiagnostic) -> Html {
    let FormulaDiagnostic { message, prefix, highlighted, suffix } = diagnostic;
    html! {
        <p class="formula-error" role="alert">
            if !(prefix.is_empty() && highlighted.is_empty() && suffix.is_empty()) {
                <code>{prefix}<mark>{highlighted}</mark>{suffix}</code>
            }
            {format!(" {message}")}
        </p>
    }
}

impl FormulaField {
    fn commit_text(&mut self, context: &Context<Self>, text: String) {
        self.error = context.props().on_entry.emit(text.clone()).err();
        self.accepted = self.error.is_none().then_some(text);
    }

    fn render_reading(&self, context: &Context<Self>) -> Option<Html> {
        let props = context.props();
        let text = self.accepted.clone().unwrap_or_else(|| props.value.to_string());
        let FormulaReading { layout, x_name, alternatives } = props.describe_reading.emit(text)?;
        let render_alternative = |AlternativeReading { text, layout }: AlternativeReading| {
            let label = format!("Read as {}", layout.to_inline());
            let onclick = context.link().callback(move |_| Message::Replace(text.clone()));
            html! { <button type="button" aria-label={label} {onclick}>{render_stacked_equation(&layout)}</button> }
        };
        Some(html! {
            <>
                <p ref={&self.reading_element} class="understood" tabindex="-1">
                    <span class="muted">{"Read as "}</span>
                    {render_stacked_equation(&layout)}
                    if let Some(name) = x_name {
                        <span class="muted">{", with x for "}<i translate="no">{name}</i></span>
                    }
                </p>
                if !alternatives.is_empty() && self.error.is_none() {
                    <p class="other-readings">
                        <span class="muted">{"Or did you mean"}</span>
                        {for alternatives.into_iter().map(render_alternative)}
                    </p>
                }
            </>
        })
    }
}

impl Component for FormulaField {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        if context.props().value != old.value && self.debounce.is_none() {
            *self = Self { pending_commit: self.pending_commit.clone(), ..Self::default() };
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        if !matches!(message, Message::Input(_)) {
            self.pending_commit.clear();
        }
        match (message, &self.draft) {
            (Message::Input(text), _) => {
                let link = context.link().clone();
                self.debounce =
                    Some(Timeout::new(DEBOUNCE_MS, move || link.send_message(Message::Commit)));
                self.draft = Some(text);
            }
            (Message::Commit, Some(text)) if self.debounce.take().is_some() => {
                self.commit_text(context, text.clone());
            }
            (Message::Replace(text), _) => {
                (self.draft, self.debounce) = (Some(text.clone()), None);
                self.commit_text(context, text);
                // The focused button is about to be removed.
                focus_element(self.reading_element.cast());
            }
            (Message::Commit, _) => return false,
            (Message::Cancel, _) => *self = Self::default(),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let onkeydown = link.batch_callback(|event: KeyboardEvent| match event.key().as_str() {
            "Enter" => Some(Message::Commit),
            "Escape" => Some(Message::Cancel),
            _ => None,
        });
        let on_entry = props.on_entry.clone();
        let on_commit = Callback::from(move |text| _ = on_entry.emit(text));
        let oninput =
            self.pending_commit.create_input_handler(on_commit, link.callback(Message::Input));
        html! {
            <>
                <input
                    type="text"
                    class="formula-input"
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    autofocus={props.value.is_empty()}
                    aria-label={props.name}
                    aria-invalid={self.error.is_some().then_some("true")}
                    placeholder={&props.placeholder}
                    value={self.draft.clone().map_or(props.value.clone(), AttrValue::from)}
                    {oninput}
                    onchange={link.callback(|_| Message::Commit)}
                    {onkeydown}
                />
                {self.error.as_ref().map(render_formula_error).unwrap_or_default()}
                {self.render_reading(context).unwrap_or_default()}
            </>
        }
    }
}
