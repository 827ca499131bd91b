//! A text field for one value. It keeps the user's draft, which a render would overwrite.

use yew::prelude::*;

use super::deferred::{is_deferred_loaded, run_when_loaded};
use super::editor::Editor;
use super::notices::Notifier;
use super::pending_commit::PendingCommit;
use crate::state::document::{Document, DocumentId, Gesture};
use crate::state::fit::FitAction;

/// The context that identifies the open dataset. A draft is discarded when it changes.
#[derive(Clone, Default, PartialEq)]
pub struct DatasetKey(Option<(DocumentId, Option<u32>)>);

impl DatasetKey {
    pub fn new(document: Option<&Document>) -> Self {
        Self(document.map(|document| (document.id.clone(), document.dataset.table.import_id)))
    }
}

/// The field's text, and whether the user has committed it.
pub enum TextEntry {
    /// The user is still typing, so a validation error is not shown yet.
    Draft(String),
    Commit(String),
}

type EntryCallback = Callback<TextEntry, Result<(), String>>;

/// Returns a callback that applies `parse(text)` on every keystroke, as one undo step per entry.
pub fn create_entry_callback(
    editor: &Editor,
    parse: impl Fn(&str) -> Result<FitAction, String> + 'static,
) -> EntryCallback {
    let editor = editor.clone();
    Callback::from(move |entry| {
        let (TextEntry::Draft(text) | TextEntry::Commit(text)) = &entry;
        editor.apply_gesture(Gesture::Typing, parse(text)?);
        if matches!(entry, TextEntry::Commit(_)) {
            editor.commit_gesture();
        }
        Ok(())
    })
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: AttrValue,
    pub value: String,
    /// Applies the text, or returns an error message.
    pub on_entry: EntryCallback,
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
    #[prop_or_default]
    pub is_read_only: bool,
    #[prop_or_default]
    pub has_number_keypad: bool,
}

pub enum Message {
    Input(String),
    Commit,
    Cancel,
    DataChanged(DatasetKey),
}

#[derive(Default)]
pub struct TextField {
    input: NodeRef,
    /// The text being typed, and the value before the first keystroke.
    draft: Option<(String, String)>,
    pending_commit: PendingCommit,
    is_invalid: bool,
    notifier: Notifier,
    dataset_key: DatasetKey,
    _subscription: Option<ContextHandle<DatasetKey>>,
}

impl Props {
    fn create_commit_callback(&self) -> Callback<String> {
        let on_entry = self.on_entry.clone();
        Callback::from(move |text| _ = on_entry.emit(TextEntry::Commit(text)))
    }
}

impl TextField {
    fn discard_draft(&mut self) {
        self.pending_commit.clear();
        self.draft = None;
        if std::mem::take(&mut self.is_invalid) {
            self.notifier.dismiss();
        }
    }
}

impl Component for TextField {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let (dataset_key, subscription) = link.context(link.callback(Message::DataChanged)).unzip();
        Self {
            notifier: Notifier::from_context(context),
            dataset_key: dataset_key.unwrap_or_default(),
            _subscription: subscription,
            ..Self::default()
        }
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        let has_changed = props.value != old.value || props.name != old.name;
        let has_focus = || gloo::utils::document().active_element() == self.input.cast();
        if has_changed && self.draft.is_some() && !has_focus() {
            self.discard_draft();
        }
        has_changed
            || (&props.placeholder, props.is_read_only) != (&old.placeholder, old.is_read_only)
            || props.has_number_keypad != old.has_number_keypad
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        // The parser is deferred. Meanwhile the input element keeps the text.
        if !is_deferred_loaded() {
            let link = context.link().clone();
            run_when_loaded(move || link.send_message(message));
            return false;
        }
        self.pending_commit.clear();
        match (message, self.draft.take()) {
            (Message::DataChanged(dataset_key), _) => {
                self.dataset_key = dataset_key;
                self.is_invalid = false;
            }
            (Message::Input(text), draft) => {
                let original = draft.map_or_else(|| props.value.clone(), |(_, original)| original);
                let _ = props.on_entry.emit(TextEntry::Draft(text.clone()));
                self.pending_commit.set(&props.create_commit_callback(), &text);
                self.draft = Some((text, original));
            }
            (Message::Commit, Some((text, original))) => {
                match props.on_entry.emit(TextEntry::Commit(text.clone())) {
                    Ok(()) => self.discard_draft(),
                    Err(reason) => {
                        // Revert any intermediate value that was applied before the invalid entry.
                        if original != props.value {
                            let _ = props.on_entry.emit(TextEntry::Commit(original.clone()));
                        }
                        self.notifier.show_error(&format!("{}: {reason}", props.name));
                        (self.draft, self.is_invalid) = (Some((text, original)), true);
                    }
                }
            }
            (Message::Cancel, Some((_, original))) => {
                if original != props.value {
                    let _ = props.on_entry.emit(TextEntry::Commit(original));
                }
                self.discard_draft();
            }
            (_, None) => return false,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let value = self.draft.as_ref().map_or(&props.value, |(text, _)| text).clone();
        let hint = props.placeholder.as_deref().filter(|_| value.is_empty());
        let size = hint.unwrap_or(&value).chars().count().clamp(2, 40).to_string();
        let onkeydown = link.batch_callback(|event: KeyboardEvent| match event.key().as_str() {
            "Enter" | "Tab" => Some(Message::Commit),
            "Escape" => Some(Message::Cancel),
            _ => None,
        });
        let oninput = (self.pending_commit)
            .create_input_handler(props.create_commit_callback(), link.callback(Message::Input));
        html! {
            <input
                ref={&self.input}
                type="text"
                inputmode={props.has_number_keypad.then_some("decimal")}
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                {size}
                readonly={props.is_read_only}
                aria-label={&props.name}
                aria-invalid={self.is_invalid.then_some("true")}
                placeholder={props.placeholder.clone()}
                data-value={props.value.clone()}
                data-draft={self.draft.is_some().then_some("")}
                {value}
                {oninput}
                onchange={link.callback(|_| Message::Commit)}
                onfocusout={link.callback(|_| Message::Commit)}
                {onkeydown}
            />
        }
    }

    /// Commits the draft or reports its error on unmount, as when a table cell scrolls out of view.
    fn destroy(&mut self, context: &Context<Self>) {
        let current = context.link().context::<DatasetKey>(Callback::noop());
        let should_commit = !self.is_invalid
            && current.is_none_or(|(dataset_key, _)| dataset_key == self.dataset_key);
        if let Some((text, _)) = self.draft.take().filter(|_| should_commit)
            && let Err(reason) = context.props().on_entry.emit(TextEntry::Commit(text))
        {
            self.notifier.show_error(&format!("{}: {reason}", context.props().name));
        }
    }
}
