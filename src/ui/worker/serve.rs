//! The worker side of the protocol. A panic reaches the page as an `error` event.

use gloo::events::EventListener;
use js_sys::{Array, Date, Float64Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, DedicatedWorkerGlobalScope};

use super::messages::{
    Job, JobResult, PostMessageArgs, WorkerMessage, decode_message, encode_message,
};
use super::{exporting, reading};
use crate::core::data::Table;
use crate::import::ImportOverrides;
use crate::import::join::JoinTarget;
use crate::state::export::{SheetCell, SheetFormat};
use crate::state::saved::DocumentSnapshot;
use crate::state::streaming_job::StreamingJob;
use crate::ui::lazy::load_chunk;

const MAX_IDLE_BYTES: usize = 32_000_000;
/// Each report makes the page draw a frame, which competes with the work.
const PROGRESS_INTERVAL_MS: f64 = 100.0;
const WASM_PAGE_BYTES: usize = 65_536;

/// Receives the job's progress as increasing fractions from 0 to 1.
pub type OnProgress<'a> = &'a mut dyn FnMut(f32);

fn get_global_scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send_message(content: &WorkerMessage, file: Option<&Blob>) {
    let PostMessageArgs { message, transfer } = encode_message(content, file);
    let _ = get_global_scope().post_message_with_transfer(&message, &transfer);
}

fn create_progress_reporter() -> impl FnMut(f32) {
    let mut next_report_ms = 0.0;
    move |fraction| {
        let now = Date::now();
        if now >= next_report_ms {
            next_report_ms = now + PROGRESS_INTERVAL_MS;
            send_message(&WorkerMessage::Progress(fraction), None);
        }
    }
}

/// Runs `job`, and sends each partial result to the page.
fn stream_parts(job: &impl StreamingJob) -> JobResult {
    job.run(&mut |part| {
        let bytes = postcard::to_allocvec(&part).expect("a part is serialisable");
        send_message(&WorkerMessage::Part(bytes), None);
    });
    JobResult::Streamed
}

/// Loads the `worker` chunk and runs it. This is the only worker code in the main module.
pub fn start_worker() {
    spawn_local(async {
        match load_chunk!(worker: serve_jobs as fn()).await {
            Some(serve) => serve(),
            // The page treats any message that is not a `WorkerMessage` as a failure.
            None => drop(get_global_scope().post_message(&false.into())),
        }
    });
}

fn serve_jobs() {
    let listener = EventListener::new(&get_global_scope(), "message", |event| {
        let (job, file) = decode_message(event).expect("the page sends only jobs");
        spawn_local(async {
            if run_job(job, file).await.is_none() {
                send_message(&WorkerMessage::LoadFailed, None);
            }
        });
    });
    listener.forget();
    send_message(&WorkerMessage::Ready, None);
}

/// `None` if the job's code could not be downloaded.
async fn run_job(job: Job, file: Option<Blob>) -> Option<()> {
    let progress = &mut create_progress_reporter();
    let (mut result, file) = match job {
        Job::WarmUp => {
            load_chunk!(reading: reading::warm_up_jit as fn()).await?();
            send_message(&WorkerMessage::Ready, None);
            return Some(());
        }
        Job::Read(overrides) => {
            let open = load_chunk!(reading: reading::open_file as fn(Option<Blob>, &ImportOverrides, OnProgress) -> JobResult);
            (open.await?(file, &overrides, progress), None)
        }
        Job::ReadText => {
            let open =
                load_chunk!(reading: reading::read_text_file as fn(Option<Blob>) -> JobResult);
            (open.await?(file), None)
        }
        Job::Swap(table) => {
            let swap = load_chunk!(reading: reading::run_transpose as fn(&Table) -> JobResult);
            (swap.await?(&table), None)
        }
        Job::Join(target, name, overrides) => {
            let join = load_chunk!(reading: reading::run_join as fn(&JoinTarget, (&str, Option<Blob>), &ImportOverrides, OnProgress) -> JobResult);
            (join.await?(&target, (&name, file), &overrides, progress), None)
        }
        Job::Fit(search) => (JobResult::Fit(search.run().into()), None),
        Job::Compare(request) => (stream_parts(&request), None),
        Job::Bootstrap(request) => (stream_parts(&request), None),
        Job::Svg(snapshot) => {
            let draw =
                load_chunk!(sharing: exporting::export_svg as fn(DocumentSnapshot) -> Option<Blob>);
            (JobResult::File, draw.await?(snapshot))
        }
        Job::Arithmetic(snapshot, format) => {
            let write = load_chunk!(sharing: exporting::export_arithmetic as fn(DocumentSnapshot, SheetFormat, OnProgress) -> Option<Blob>);
            (JobResult::File, write.await?(snapshot, format, progress))
        }
        Job::Cells(rows, format) => {
            let write = load_chunk!(sharing: exporting::export_cells as fn(&[Vec<SheetCell>], SheetFormat) -> Option<Blob>);
            (JobResult::File, write.await?(&rows, format))
        }
    };
    for column in result.columns_mut() {
        let values = Float64Array::from(&std::mem::take(&mut column.values)[..]);
        let _ =
            get_global_scope().post_message_with_transfer(&values, &Array::of1(&values.buffer()));
    }
    let should_restart = core::arch::wasm32::memory_size(0) > MAX_IDLE_BYTES / WASM_PAGE_BYTES;
    send_message(&WorkerMessage::Done { result, should_restart }, file.as_ref());
    Some(())
}
