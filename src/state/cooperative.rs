//! Cooperative multitasking for passes over many rows.
//!
//! Such a pass is a future that yields between its steps and waits for nothing else. The page polls
//! it in time slices, so that input is handled meanwhile. Every other caller uses `block_on`.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// The number of rows that a simple loop handles in one step, which takes a few milliseconds.
pub const ROWS_PER_STEP: usize = 1 << 16;

/// The return type of a `#[deferred]` function that yields, since it can't be `async`.
pub type Task<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// Ends the current step.
pub fn yield_now() -> impl Future<Output = ()> {
    let mut has_yielded = false;
    poll_fn(move |_| match std::mem::replace(&mut has_yielded, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
}

/// Runs one step of `task`.
pub fn run_step<T>(task: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    task.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs all steps of `task`.
pub fn block_on<T>(task: impl Future<Output = T>) -> T {
    let mut task = pin!(task);
    loop {
        if let Poll::Ready(output) = run_step(task.as_mut()) {
            return output;
        }
    }
}
