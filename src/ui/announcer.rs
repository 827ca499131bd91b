//! A debounced ARIA live region that announces the current state to screen readers.

use gloo::timers::callback::Timeout;
use yew::prelude::*;

const DEBOUNCE_MS: u32 = 600;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Returns the text to announce. Called only after the debounce, not on every frame of a drag.
    pub describe: Callback<(), String>,
    /// For `aria-describedby`.
    #[prop_or_default]
    pub id: Option<AttrValue>,
}

pub struct Announcer {
    text: String,
    debounce: Option<Timeout>,
}

impl Component for Announcer {
    type Message = ();
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Self { text: context.props().describe.emit(()), debounce: None }
    }

    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        let link = context.link().clone();
        self.debounce = Some(Timeout::new(DEBOUNCE_MS, move || link.send_message(())));
        false
    }

    fn update(&mut self, context: &Context<Self>, (): ()) -> bool {
        self.text = context.props().describe.emit(());
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let id = context.props().id.clone();
        html! { <p class="visually-hidden" role="status" {id}>{self.text.clone()}</p> }
    }
}
