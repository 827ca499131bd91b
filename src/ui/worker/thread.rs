//! The page side of one worker. Each job has its own worker, so that dropping it can stop the job.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use js_sys::{Array, Float64Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageEvent, Worker};
use yew::prelude::*;

use super::messages::{
    Job, PostMessageArgs, TaskUpdate, WorkerMessage, decode_message, encode_message,
};
use crate::core::numeric::Values;
use crate::ui::lazy::LOAD_FAILED_MESSAGE;

/// Delay before a worker that grew too large is replaced, so that its result is rendered first.
const REPLACEMENT_DELAY_MS: u32 = 500;
const CRASH_MESSAGE: &str = "The data is damaged, or too large for this browser’s memory.";
const KILLED_MESSAGE: &str = "The browser stopped the calculation, perhaps for lack of memory.";

#[wasm_bindgen]
extern "C" {
    /// web-sys has the Web Locks API only behind an unstable flag.
    #[wasm_bindgen(js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &JsValue, on_granted: &JsValue);
}

#[derive(Clone, Copy, PartialEq)]
enum WorkerState {
    Starting,
    Busy,
    Idle,
    Terminated,
}

struct WorkerThread {
    worker: Worker,
    state: Cell<WorkerState>,
    is_warmed_up: Cell<bool>,
    pending_job: Cell<Option<PostMessageArgs>>,
    /// The column values received ahead of the job's result.
    columns: RefCell<Vec<Values>>,
    on_update: RefCell<Callback<TaskUpdate>>,
    _listeners: [EventListener; 2],
}

thread_local! {
    static IDLE_WORKER: Cell<Option<Rc<WorkerThread>>> = const { Cell::new(None) };
}

impl WorkerThread {
    fn acquire() -> Option<Rc<Self>> {
        let idle = IDLE_WORKER.take();
        if let Some(idle) = idle.filter(|idle| idle.state.get() != WorkerState::Terminated) {
            return Some(idle);
        }
        let worker = Worker::new("worker_loader.js").ok()?;
        let script = document().get_element_by_id("page-script")?;
        let program = Array::of2(&script.get_attribute("href")?.into(), &wasm_bindgen::module());
        worker.post_message(&program).ok()?;
        Some(Rc::new_cyclic(|thread: &Weak<Self>| Self {
            _listeners: ["message", "error"].map(|name| {
                let thread = thread.clone();
                let options = EventListenerOptions::enable_prevent_default();
                EventListener::new_with_options(&worker, name, options, move |event| {
                    if let Some(thread) = thread.upgrade() {
                        thread.handle_message(event);
                    }
                })
            }),
            worker,
            state: Cell::new(WorkerState::Starting),
            is_warmed_up: Cell::new(false),
            pending_job: Cell::new(None),
            columns: RefCell::default(),
            on_update: RefCell::default(),
        }))
    }

    fn send_if_idle(&self) {
        if self.state.get() == WorkerState::Idle
            && let Some(PostMessageArgs { message, transfer }) = self.pending_job.take()
        {
            self.state.set(WorkerState::Busy);
            let _ = self.worker.post_message_with_transfer(&message, &transfer);
        }
    }

    /// Fails the running job once the lock `name`, which the worker holds while it lives, is free.
    fn watch_lifetime_lock(self: &Rc<Self>, name: &JsValue) {
        let thread = Rc::downgrade(self);
        let on_release = Closure::once_into_js(move || {
            if let Some(thread) = thread.upgrade()
                && thread.state.replace(WorkerState::Terminated) != WorkerState::Terminated
            {
                let on_update = thread.on_update.borrow().clone();
                on_update.emit(TaskUpdate::Failed(KILLED_MESSAGE));
            }
        });
        request_lock(name, &on_release);
    }

    fn handle_message(self: &Rc<Self>, event: &Event) {
        let data = event.dyn_ref::<MessageEvent>().map(MessageEvent::data);
        if let Some(values) = data.as_ref().and_then(JsCast::dyn_ref::<Float64Array>) {
            return self.columns.borrow_mut().push(values.to_vec().into());
        }
        if let Some(lock_name) = data.filter(JsValue::is_string) {
            return self.watch_lifetime_lock(&lock_name);
        }
        let update = match decode_message(event) {
            Some((WorkerMessage::Ready, _)) => {
                self.state.set(WorkerState::Idle);
                return self.send_if_idle();
            }
            Some((WorkerMessage::LoadFailed, _)) => {
                self.state.set(WorkerState::Terminated);
                TaskUpdate::Failed(LOAD_FAILED_MESSAGE)
            }
            Some((WorkerMessage::Progress(fraction), _)) => TaskUpdate::Progress(fraction),
            Some((WorkerMessage::Part(bytes), _)) => TaskUpdate::Part(bytes),
            Some((WorkerMessage::Done { mut result, should_restart }, file)) => {
                for (column, values) in result.columns_mut().iter_mut().zip(self.columns.take()) {
                    column.values = values;
                }
                self.state.set(if should_restart {
                    WorkerState::Terminated
                } else {
                    WorkerState::Idle
                });
                if should_restart {
                    let replace = || IDLE_WORKER.set(Self::acquire());
                    Timeout::new(REPLACEMENT_DELAY_MS, replace).forget();
                }
                TaskUpdate::Done(result, file)
            }
            None => {
                // Otherwise the worker's error would propagate to the page.
                event.prevent_default();
                TaskUpdate::Failed(match self.state.replace(WorkerState::Terminated) {
                    WorkerState::Starting => LOAD_FAILED_MESSAGE,
                    _ => CRASH_MESSAGE,
                })
            }
        };
        let on_update = self.on_update.borrow().clone();
        on_update.emit(update);
    }
}

impl Drop for WorkerThread {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

pub fn warm_up_thread() {
    let thread = WorkerThread::acquire();
    if let Some(thread) = &thread
        && !thread.is_warmed_up.replace(true)
    {
        thread.pending_job.set(Some(encode_message(&Job::WarmUp, None)));
        thread.send_if_idle();
    }
    IDLE_WORKER.set(thread);
}

/// Starts `job`, which runs until the returned guard is dropped.
pub fn run_job(job: &Job, file: Option<&Blob>, on_update: Callback<TaskUpdate>) -> Box<dyn Any> {
    let thread = WorkerThread::acquire();
    match &thread {
        Some(thread) => {
            thread.on_update.replace(on_update);
            thread.pending_job.set(Some(encode_message(job, file)));
            thread.send_if_idle();
        }
        None => on_update.emit(TaskUpdate::Failed(LOAD_FAILED_MESSAGE)),
    }
    Box::new(WorkerLease(thread))
}

/// On drop, returns the thread to `IDLE_WORKER`, unless it is busy or terminated.
struct WorkerLease(Option<Rc<WorkerThread>>);

impl Drop for WorkerLease {
    fn drop(&mut self) {
        let is_reusable = |thread: &Rc<WorkerThread>| {
            matches!(thread.state.get(), WorkerState::Starting | WorkerState::Idle)
        };
        if let Some(thread) = self.0.take().filter(is_reusable) {
            thread.pending_job.take();
            thread.on_update.take();
            IDLE_WORKER.set(Some(thread));
        }
    }
}
