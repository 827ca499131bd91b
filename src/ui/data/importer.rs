//! Imports data, one request at a time: progress, prompts, and the new document or an error.

use gloo::events::EventListener;
use web_sys::Blob;
use yew::prelude::*;

use super::drop_and_paste;
use super::import_dialog::ImportDialog;
use super::import_host::{BrowserHost, render_active_job};
use super::requests::{DataRequest, RequestDispatcher};
use crate::import::OverrideChange;
use crate::state::document::{Document, View};
use crate::state::session::{ImportController, ImportEvent};
use crate::ui::editor::Editor;
use crate::ui::field::DatasetKey;
use crate::ui::lazy::{LOAD_FAILED_MESSAGE, lazy, load_chunk};
use crate::ui::notices::Notifier;
use crate::ui::worker::warm_up_worker;

pub enum Message {
    Request(DataRequest),
    Import(ImportEvent<Blob>),
    /// The chunk with the event handler has loaded, or has failed to.
    HandlerLoaded(Option<EventHandler>),
}

type EventHandler = fn(&mut ImportController<BrowserHost>, ImportEvent<Blob>);

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The editor of the current view, if it has one.
    pub editor: Option<Editor>,
    pub children: Html,
}

pub struct Importer {
    dispatcher: RequestDispatcher,
    on_override: Callback<OverrideChange>,
    controller: ImportController<BrowserHost>,
    handler: Option<EventHandler>,
    /// Events that wait for `handler`.
    queued_events: Vec<ImportEvent<Blob>>,
    is_hovered: bool,
    listeners: Vec<EventListener>,
}

impl Importer {
    fn render_report(&self, context: &Context<Self>, document: &Document) -> Html {
        let unopened_name = self.controller.get_unopened_name(document);
        lazy!(tools: <ImportDialog
                title={unopened_name.unwrap_or(&document.dataset.title).to_owned()}
                table={unopened_name.is_none().then(|| document.dataset.table.clone())}
                import={self.controller.get_report(document)}
                error={self.controller.failure.as_ref().map(|failure| AttrValue::from(failure.message.clone()))}
                is_busy={self.controller.is_running()}
                on_override={&self.on_override}
                on_close={context.link().callback(|()| Message::Import(ImportEvent::ShowReport(false)))}
            />)
    }

    /// Registers the drop and paste listeners, or removes them if the view has no editor (Learn).
    fn update_listeners(&mut self, context: &Context<Self>) {
        match context.props().editor {
            None => self.listeners.clear(),
            Some(_) if self.listeners.is_empty() => {
                self.listeners = drop_and_paste::add_listeners(&self.dispatcher)
            }
            Some(_) => {}
        }
    }
}

impl Component for Importer {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let on_event = context.link().callback(Message::Import);
        let editor = context.props().editor.clone();
        let mut controller = Self {
            dispatcher: RequestDispatcher(context.link().callback(Message::Request)),
            on_override: on_event.reform(ImportEvent::Override),
            controller: ImportController::new(BrowserHost::new(context, on_event), editor),
            handler: None,
            queued_events: Vec::new(),
            is_hovered: false,
            listeners: Vec::new(),
        };
        controller.update_listeners(context);
        controller
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        if context.props().editor != old.editor {
            self.controller.set_editor(context.props().editor.clone());
            self.update_listeners(context);
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        if let Message::Request(request) = &message {
            let is_hovered = matches!(request, DataRequest::Hover(true));
            if std::mem::replace(&mut self.is_hovered, is_hovered) && is_hovered {
                return false;
            }
        }
        match message {
            Message::Import(event) | Message::Request(DataRequest::Import(event)) => {
                self.queued_events.push(event);
                if self.handler.is_none() {
                    let loading =
                        load_chunk!(tools: ImportController::handle_event as EventHandler);
                    context.link().send_future(async { Message::HandlerLoaded(loading.await) });
                }
            }
            Message::HandlerLoaded(Some(handler)) => self.handler = Some(handler),
            Message::HandlerLoaded(None) => {
                self.queued_events.clear();
                Notifier::from_context(context).show_error(LOAD_FAILED_MESSAGE);
            }
            Message::Request(_) if context.props().editor.is_none() => {}
            Message::Request(DataRequest::Hover(_)) => warm_up_worker(),
            Message::Request(DataRequest::Reject(reason)) => {
                Notifier::from_context(context).show_error(reason)
            }
        }
        if let Some(handle_event) = self.handler {
            self.queued_events
                .drain(..)
                .for_each(|event| handle_event(&mut self.controller, event));
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let document = context.props().editor.as_ref().map(Editor::document);
        html! {
            <ContextProvider<RequestDispatcher> context={self.dispatcher.clone()}>
            <ContextProvider<DatasetKey> context={DatasetKey::new(document.as_ref())}>
                {context.props().children.clone()}
                if let Some(document) = document.as_ref().filter(|_| self.controller.is_report_open) {
                    {self.render_report(context, document)}
                }
                {render_active_job(&self.controller).unwrap_or_default()}
                if self.is_hovered {
                    <p class="drop-target">
                        {"Drop the file to open it"}
                        if document.as_ref().is_some_and(|document| document.view() == View::Score) {
                            {", or several to add them as predictions"}
                        }
                    </p>
                }
            </ContextProvider<DatasetKey>>
            </ContextProvider<RequestDispatcher>>
        }
    }
}
