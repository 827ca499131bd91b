//! Long computations that run in a worker and report their results in parts.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::core::numeric::Shared;

/// A self-contained request. It is compared on every render, so its data must be `Shared`.
pub trait StreamingJob: Clone + PartialEq + 'static {
    /// A partial result. Each one costs a message and a render, so small results are batched.
    type Part: Serialize + DeserializeOwned;

    fn run(&self, emit: &mut dyn FnMut(Self::Part));

    /// Runs the job on the current thread, as for an export or a test.
    fn run_blocking(&self) -> JobOutput<Self::Part> {
        let mut parts = Vec::new();
        self.run(&mut |part| parts.push(Shared::new(part)));
        JobOutput { parts, state: JobState::Finished }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JobState {
    /// Running, or waiting for a drag to end.
    Pending,
    Finished,
    /// Cancelled or failed, with the message to display.
    Stopped(&'static str),
}

/// The parts received so far, in the order of emission.
#[derive(Debug)]
pub struct JobOutput<Part> {
    pub parts: Vec<Shared<Part>>,
    pub state: JobState,
}

impl<Part> Default for JobOutput<Part> {
    fn default() -> Self {
        Self { parts: Vec::new(), state: JobState::Pending }
    }
}

impl<Part> Clone for JobOutput<Part> {
    fn clone(&self) -> Self {
        Self { parts: self.parts.clone(), state: self.state }
    }
}

impl<Part> PartialEq for JobOutput<Part> {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts && self.state == other.state
    }
}
