//! The page's API for running a job. The code that communicates with a worker is loaded lazily.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use mse_deferred::deferred;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;
use yew::Callback;

use super::messages::{Job, TaskUpdate};
use super::thread;
use crate::ui::lazy::{LOAD_FAILED_MESSAGE, load_chunk};

/// Starts a worker in advance of a likely file import.
pub fn warm_up_worker() {
    spawn_local(async {
        if let Some(warm_up) = load_chunk!(tools: thread::warm_up_thread as fn()).await {
            warm_up();
        }
    });
}

/// A running job. Dropping it cancels the job, and no further updates are emitted.
pub struct Task {
    _running: Rc<OnceCell<Box<dyn Any>>>,
}

impl Task {
    #[deferred]
    pub fn start(job: Job, file: Option<&Blob>, on_update: Callback<TaskUpdate>) -> Self {
        let running = Rc::new(OnceCell::new());
        let (weak_running, file) = (Rc::downgrade(&running), file.cloned());
        spawn_local(async move {
            let run = load_chunk!(tools: thread::run_job as fn(&Job, Option<&Blob>, Callback<TaskUpdate>) -> Box<dyn Any>);
            match (run.await, weak_running.upgrade()) {
                (Some(run), Some(running)) => _ = running.set(run(&job, file.as_ref(), on_update)),
                (None, Some(_)) => on_update.emit(TaskUpdate::Failed(LOAD_FAILED_MESSAGE)),
                (_, None) => {}
            }
        });
        Self { _running: running }
    }
}
