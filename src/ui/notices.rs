//! One message at a time, shown over whichever view is open.

use yew::prelude::*;

use crate::state::display::{Notification, Operation};

/// The context through which any component shows a message.
#[derive(Clone, Default, PartialEq)]
pub struct Notifier(pub Callback<Option<Notification>>);

impl Notifier {
    pub fn from_context<C: BaseComponent>(context: &Context<C>) -> Self {
        let provided = context.link().context::<Self>(Callback::noop());
        provided.map(|(notifier, _)| notifier).unwrap_or_default()
    }

    /// Shows `text` as an error until it is dismissed or replaced.
    pub fn show_error(&self, text: &str) {
        self.0.emit(Some(Notification::Error(text.into())));
    }

    /// Shows that nothing was exported for `reason`, until an export succeeds.
    pub fn show_export_failure(&self, reason: &str) {
        let text = format!("Nothing was exported. {reason}");
        self.0.emit(Some(Notification::Failure(Operation::Export, text)));
    }

    pub fn withdraw_export_failure(&self) {
        self.0.emit(Some(Notification::Recovered(Operation::Export)));
    }

    /// Shows `text` as a status message.
    pub fn show_info(&self, text: &str) {
        self.0.emit(Some(Notification::Status(text.into())));
    }

    pub fn dismiss(&self) {
        self.0.emit(None);
    }
}

#[hook]
pub fn use_notifier() -> Notifier {
    use_context().unwrap_or_default()
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub notice: Option<Notification>,
    /// Controls beside the message.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn NoticeBar(props: &Props) -> Html {
    let notifier = use_notifier();
    let visible = props.notice.clone().and_then(|notice| match notice {
        Notification::Error(text)
        | Notification::NoTable(text)
        | Notification::Failure(_, text) => Some((text, "notice refusal", Some("alert"))),
        Notification::Status(text) => Some((text, "notice", None)),
        Notification::Recovered(_) => None,
    });
    html! {
        <div class="notices" aria-live="polite">
            if let Some((text, class, role)) = visible {
                <div {class}>
                    <p {role}>{text}</p>
                    {props.children.clone()}
                    <button type="button" class="icon" aria-label="Dismiss" onclick={move |_| notifier.dismiss()}>{"×"}</button>
                </div>
            }
        </div>
    }
}
