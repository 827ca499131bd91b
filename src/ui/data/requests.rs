//! The requests that any component can send to `Importer`.

use js_sys::Array;
use web_sys::{Blob, File};
use yew::prelude::*;

use crate::state::session::{ImportEvent, SourceFile};

pub enum DataRequest {
    Import(ImportEvent<Blob>),
    /// Whether a file is being dragged over the page.
    Hover(bool),
    Reject(&'static str),
}

impl DataRequest {
    pub fn open_file(file: File) -> Self {
        let (name, content) = (file.name(), file.into());
        Self::Import(ImportEvent::Open(SourceFile { name, content }))
    }

    pub fn open_text(text: &str) -> Self {
        match Blob::new_with_str_sequence(&Array::of1(&text.into())) {
            Ok(content) => {
                Self::Import(ImportEvent::Open(SourceFile { name: "Pasted data".into(), content }))
            }
            Err(_) => Self::Reject("The browser could not take in what was pasted."),
        }
    }
}

/// The context through which components send a `DataRequest`.
#[derive(Clone, Default, PartialEq)]
pub struct RequestDispatcher(pub Callback<DataRequest>);

#[hook]
pub fn use_request_dispatcher() -> RequestDispatcher {
    use_context().unwrap_or_default()
}
