//! Loads the chunk `deferred`, which holds every function that is marked `#[deferred]`.
//!
//! A first visit draws its plot before that chunk has loaded, and must not call one until then.

use std::cell::RefCell;

use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;

/// The initial and maximum delay of the exponential backoff for a failed download.
const RETRY_MS: [u32; 2] = [500, 8_000];

type Operation = Box<dyn FnOnce()>;

thread_local! {
    /// The operations that wait for the chunk, in order. `None` once it has loaded.
    static QUEUE: RefCell<Option<Vec<Operation>>> = const { RefCell::new(Some(Vec::new())) };
}

#[cfg(feature = "split")]
#[wasm_split_helpers::wasm_split(deferred, fallible)]
fn download_chunk() -> Result<(), wasm_split_helpers::SplitLoaderError> {
    Ok(())
}

#[cfg(not(feature = "split"))]
async fn download_chunk() -> Result<(), ()> {
    Ok(())
}

/// Loads the chunk, and runs the operations that wait for it. `None` if the download fails.
pub async fn try_load_deferred() -> Option<()> {
    download_chunk().await.ok()?;
    QUEUE.take().into_iter().flatten().for_each(|operation| operation());
    Some(())
}

/// Starts the download, and retries it until it succeeds.
pub fn start_loading_deferred() {
    load_with_retry(RETRY_MS[0]);
}

fn load_with_retry(delay_ms: u32) {
    spawn_local(async move {
        if try_load_deferred().await.is_none() {
            Timeout::new(delay_ms, move || load_with_retry(RETRY_MS[1].min(2 * delay_ms))).forget();
        }
    });
}

pub fn is_deferred_loaded() -> bool {
    QUEUE.with_borrow(Option::is_none)
}

/// Runs `operation` now if the chunk has loaded, or else once it has.
pub fn run_when_loaded(operation: impl FnOnce() + 'static) {
    match is_deferred_loaded() {
        true => operation(),
        false => QUEUE.with_borrow_mut(|queue| {
            queue.get_or_insert_default().push(Box::new(operation));
        }),
    }
}
