//! Handles file drops and pastes anywhere on the page, except pastes that the table handles.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, HtmlElement};
use yew::prelude::*;

use super::requests::{DataRequest, RequestDispatcher};
use crate::state::document::cell_input::is_cell_block;
use crate::state::session::{ImportEvent, SourceFile};

pub fn add_listeners(dispatcher: &RequestDispatcher) -> Vec<EventListener> {
    let listen = |name| {
        let (dispatcher, options) =
            (dispatcher.0.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(&document(), name, options, move |event| {
            let request = match name {
                "paste" => handle_paste(event.unchecked_ref()),
                _ => handle_drag(name, event.unchecked_ref()),
            };
            request.into_iter().for_each(|request| dispatcher.emit(request));
        })
    };
    ["dragover", "dragleave", "drop", "paste"].map(listen).into()
}

fn handle_drag(name: &str, event: &DragEvent) -> Option<DataRequest> {
    let data = event.data_transfer()?;
    data.types().includes(&"Files".into(), 0).then_some(())?;
    event.prevent_default();
    Some(match name {
        "drop" => create_open_request(&data).unwrap_or(DataRequest::Hover(false)),
        _ => DataRequest::Hover(name == "dragover" || event.related_target().is_some()),
    })
}

fn create_open_request(data: &DataTransfer) -> Option<DataRequest> {
    let files = data.files()?;
    Some(match files.length() {
        2.. => {
            let files = (0..).map_while(|index| files.get(index));
            let files = files.map(|file| SourceFile { name: file.name(), content: file.into() });
            DataRequest::Import(ImportEvent::OpenSeveral(files.collect()))
        }
        _ => DataRequest::open_file(files.get(0)?),
    })
}

fn handle_paste(event: &ClipboardEvent) -> Option<DataRequest> {
    let data = event.clipboard_data()?;
    let target: HtmlElement = event.target_dyn_into().or_else(|| document().body())?;
    let is_in = |selector| matches!(target.closest(selector), Ok(Some(_)));
    // A spreadsheet also puts an image file of the cells on the clipboard, so text takes priority.
    let text = data.get_data("text/plain").ok()?;
    let is_typing = is_in("input[type=text]") && !is_cell_block(&text);
    if event.default_prevented() || is_typing || is_in("textarea, dialog") {
        return None;
    }
    event.prevent_default();
    Some(match is_cell_block(&text) || text.trim_ascii().contains([',', ';', ' ']) {
        true => DataRequest::open_text(&text),
        false => create_open_request(&data).unwrap_or(DataRequest::Reject(
            "There is no table to paste. Copy several cells or lines first.",
        )),
    })
}
