//! The protocol between the page and the worker: an array of postcard bytes and an optional file.
//! Each column of a result precedes it as a `Float64Array`, since one message for all would block the page.

use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::{Blob, Event, MessageEvent};

use crate::core::data::{Column, Table};
use crate::core::fitting::FitError;
use crate::import::join::{JoinResult, JoinTarget};
use crate::import::{ImportError, ImportOutcome, ImportOverrides};
use crate::state::compare::ComparisonRequest;
use crate::state::export::{SheetCell, SheetFormat};
use crate::state::fit::{BootstrapRequest, FitRequest, FitResponse};
use crate::state::saved::DocumentSnapshot;

#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Loads and warms up the import code. It has no result.
    WarmUp,
    /// Reads the file that comes with the message.
    Read(ImportOverrides),
    /// Reads the attached file as plain text.
    ReadText,
    Swap(Table),
    /// Adds the predictions in the file that comes with the message, which has this name.
    Join(JoinTarget, String, ImportOverrides),
    Fit(FitRequest),
    Compare(ComparisonRequest),
    Bootstrap(BootstrapRequest),
    Svg(DocumentSnapshot),
    Arithmetic(DocumentSnapshot, SheetFormat),
    Cells(Vec<Vec<SheetCell>>, SheetFormat),
}

#[derive(Serialize, Deserialize)]
pub enum JobResult {
    Read(Box<ImportOutcome>),
    Joined(Box<Result<JoinResult, ImportError>>),
    /// The file was a saved document.
    Document(DocumentSnapshot),
    Text(Result<String, String>),
    Fit(Box<Result<FitResponse, FitError>>),
    /// The file that comes with the message.
    File,
    /// The job has sent all of its results as `WorkerMessage::Part`.
    Streamed,
}

impl JobResult {
    /// Returns the columns of the result's table, or an empty slice if it has none.
    pub fn columns_mut(&mut self) -> &mut [Column] {
        match self {
            Self::Read(outcome) => {
                outcome.result.as_mut().map_or(&mut [], |table| &mut table.columns)
            }
            Self::Joined(joined) => {
                (**joined).as_mut().map_or(&mut [], |joined| &mut joined.columns)
            }
            Self::Document(snapshot) => {
                snapshot.tables.first_mut().map_or(&mut [], |table| &mut table.columns)
            }
            _ => &mut [],
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum WorkerMessage {
    /// The worker starts asynchronously, and would miss a job that was sent before this.
    Ready,
    /// The code for the job could not be downloaded.
    LoadFailed,
    Progress(f32),
    /// A `StreamingJob::Part`, as postcard bytes.
    Part(Vec<u8>),
    Done {
        result: JobResult,
        /// Wasm memory never shrinks, so a worker that has grown large is not used again.
        should_restart: bool,
    },
}

pub enum TaskUpdate {
    Progress(f32),
    /// A `StreamingJob::Part`, as postcard bytes.
    Part(Vec<u8>),
    /// With the file that the worker made, if it made one.
    Done(JobResult, Option<Blob>),
    Failed(&'static str),
}

/// The two arguments of `postMessage`.
pub struct PostMessageArgs {
    pub message: Array,
    pub transfer: Array,
}

pub fn encode_message(content: &impl Serialize, file: Option<&Blob>) -> PostMessageArgs {
    // Growing by doubling would use up to twice the memory, and wasm memory never shrinks.
    let mut bytes = vec![0; postcard::experimental::serialized_size(content).unwrap_or(0)];
    let bytes = postcard::to_slice(content, &mut bytes).unwrap_or_default();
    let bytes = Uint8Array::from(&bytes[..]);
    PostMessageArgs {
        message: Array::of2(&bytes, &file.cloned().into()),
        transfer: Array::of1(&bytes.buffer()),
    }
}

/// Returns `None` if `event` is not a message from `encode_message`.
pub fn decode_message<T: DeserializeOwned>(event: &Event) -> Option<(T, Option<Blob>)> {
    let message: Array = event.dyn_ref::<MessageEvent>()?.data().dyn_into().ok()?;
    let bytes = message.get(0).unchecked_into::<Uint8Array>().to_vec();
    let content = postcard::from_bytes(&bytes).ok()?;
    Some((content, message.get(1).dyn_into().ok()))
}
