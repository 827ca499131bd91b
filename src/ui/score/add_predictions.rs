//! "Add predictions": joins each selected file to the table in the worker, sequentially.

use web_sys::Blob;
use yew::prelude::*;

use crate::state::document::DocumentId;
use crate::state::session::{ImportController, ImportEvent, SourceFile};
use crate::ui::browser::get_target_input;
use crate::ui::data::{BrowserHost, render_active_job};
use crate::ui::editor::Editor;
use crate::ui::worker::warm_up_worker;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    /// A change resets the queue, so files selected for one document are never added to another.
    pub document_id: DocumentId,
}

pub struct PredictionImporter(ImportController<BrowserHost>);

impl Component for PredictionImporter {
    type Message = ImportEvent<Blob>;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let host = BrowserHost::new(context, context.link().callback(|event: Self::Message| event));
        let editor = context.props().editor.clone();
        Self(ImportController::new(host, Some(editor)))
    }

    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        *self = Component::create(context);
        true
    }

    fn update(&mut self, _: &Context<Self>, event: Self::Message) -> bool {
        self.0.handle_event(event);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let onchange = context.link().callback(|event: Event| {
            let input = get_target_input(&event);
            let list = input.files();
            let files = (0..).map_while(|index| list.as_ref()?.get(index));
            let files = files.map(|file| SourceFile { name: file.name(), content: file.into() });
            let files = files.collect();
            // Otherwise selecting the same file again would fire no `change` event.
            input.set_value("");
            ImportEvent::AddPredictions(files)
        });
        html! {
            <>
                <label class="button open-file">
                    {"Add predictions"}
                    <input type="file" multiple=true {onchange} onclick={|_| warm_up_worker()} />
                </label>
                {render_active_job(&self.0).unwrap_or_default()}
            </>
        }
    }
}
