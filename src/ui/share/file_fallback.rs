//! Offers a file download when the data is too large for a link.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::state::saved::encode_file;
use crate::state::saved::share::ShareOutput;
use crate::ui::download::save_in_parts;
use crate::ui::notices::{Notifier, use_notifier};

const TOO_LARGE_MESSAGE: &str = "This data is too big for a link, so the address works only in this \
    browser. Send a .mselab file instead: “Open file” opens it as it is now.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sharing: ShareOutput,
}

async fn save_file(sharing: ShareOutput, notifier: Notifier) {
    match encode_file(&sharing.document) {
        Ok(parts) => save_in_parts(&sharing.file_name, parts, &notifier).await,
        Err(reason) => notifier.show_export_failure(&reason),
    }
}

#[component]
pub fn FileFallback(props: &Props) -> Html {
    let (sharing, notifier) = (props.sharing.clone(), use_notifier());
    html! {
        <>
            <p>{TOO_LARGE_MESSAGE}</p>
            <button type="button" onclick={move |_| spawn_local(save_file(sharing.clone(), notifier.clone()))}>{"Save as a file"}</button>
        </>
    }
}
