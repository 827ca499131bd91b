//! The buttons whose requests `Importer` handles.

use yew::prelude::*;

use super::requests::{DataRequest, use_request_dispatcher};
use crate::state::session::ImportEvent;
use crate::ui::browser::get_target_input;
use crate::ui::worker::warm_up_worker;

#[component]
pub fn OpenFileButton() -> Html {
    let dispatcher = use_request_dispatcher();
    let onchange = move |event: Event| {
        let input = get_target_input(&event);
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            dispatcher.0.emit(DataRequest::open_file(file));
        }
        // Otherwise selecting the same file again would fire no `change` event.
        input.set_value("");
    };
    // The worker starts while the file picker is open.
    html! {
        <label class="button open-file">
            {"Open file"}
            <input type="file" {onchange} onclick={|_| warm_up_worker()} />
        </label>
    }
}

#[component]
pub fn SwapButton() -> Html {
    let onclick = use_request_dispatcher().0.reform(|_| DataRequest::Import(ImportEvent::Swap));
    html! { <button type="button" {onclick}>{"Swap rows and columns"}</button> }
}

/// Opens "How it was read" on the file that was just rejected.
#[component]
pub fn RejectedFileButton() -> Html {
    let onclick =
        use_request_dispatcher().0.reform(|_| DataRequest::Import(ImportEvent::ShowRejected));
    html! { <button type="button" {onclick}>{"How it was read"}</button> }
}
