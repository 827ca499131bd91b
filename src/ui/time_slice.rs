//! Runs a cooperative task in time slices, between which the browser handles input.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::task::Poll;

use gloo::timers::callback::Timeout;
use js_sys::Date;
use yew::Callback;

use crate::state::cooperative::{Task, run_step};

const TIME_SLICE_MS: f64 = 16.0;

/// The timer of the next slice. `None` once the task has finished.
type NextSlice = RefCell<Option<Timeout>>;

/// A task that runs on timers. Dropping it cancels the task.
///
/// The slices are not Yew messages, because a message also runs any render that Yew has postponed.
pub struct SlicedTask(Rc<NextSlice>);

/// Runs steps of `task`, at least one, until `budget_ms` has elapsed. Returns its output if it finishes.
pub fn run_slice<T>(task: &mut Task<'static, T>, budget_ms: f64) -> Option<T> {
    let start_ms = Date::now();
    loop {
        match run_step(task.as_mut()) {
            Poll::Ready(output) => return Some(output),
            Poll::Pending if Date::now() - start_ms >= budget_ms => return None,
            Poll::Pending => {}
        }
    }
}

fn schedule_slice<T: 'static>(
    next_slice: &Rc<NextSlice>,
    mut task: Task<'static, T>,
    on_finish: Callback<T>,
) {
    let weak = Rc::downgrade(next_slice);
    let run = move || match (run_slice(&mut task, TIME_SLICE_MS), Weak::upgrade(&weak)) {
        (None, Some(next_slice)) => schedule_slice(&next_slice, task, on_finish),
        (Some(output), Some(next_slice)) => {
            next_slice.take();
            on_finish.emit(output);
        }
        (_, None) => {}
    };
    next_slice.replace(Some(Timeout::new(0, run)));
}

impl SlicedTask {
    /// The first slice runs in a later browser task.
    pub fn spawn<T: 'static>(task: Task<'static, T>, on_finish: Callback<T>) -> Self {
        let next_slice = Rc::default();
        schedule_slice(&next_slice, task, on_finish);
        Self(next_slice)
    }

    /// A message from `on_finish` is stale unless this is true, since it may follow a restart.
    pub fn is_finished(&self) -> bool {
        self.0.borrow().is_none()
    }
}
