//! Decides when a worker starts and cancels a `StreamingJob`, and collects its partial results.

use crate::state::fit::UpdateRate;
use crate::state::streaming_job::{JobOutput, JobState, StreamingJob};

/// Holds the output of the latest request. Dropping the `Task` handle cancels the job.
pub struct JobController<Job: StreamingJob, Task> {
    request: Option<Job>,
    output: JobOutput<Job::Part>,
    task: Option<Task>,
}

impl<Job: StreamingJob, Task> Default for JobController<Job, Task> {
    fn default() -> Self {
        Self { request: None, output: JobOutput::default(), task: None }
    }
}

impl<Job: StreamingJob, Task> JobController<Job, Task> {
    /// Discards the running job and its output if `request` has changed. Starts a pending job with
    /// `start_task`, unless a drag is in progress.
    pub fn sync_request(
        &mut self,
        request: Option<&Job>,
        update_rate: UpdateRate,
        start_task: impl FnOnce(Job) -> Task,
    ) {
        if self.request.as_ref() != request {
            *self = Self { request: request.cloned(), ..Self::default() };
        }
        let is_waiting = self.task.is_none() && self.output.state == JobState::Pending;
        if is_waiting && update_rate == UpdateRate::Idle {
            self.task = self.request.clone().map(start_task);
        }
    }

    pub fn output(&self) -> &JobOutput<Job::Part> {
        &self.output
    }

    pub fn add_part(&mut self, part: Job::Part) {
        self.output.parts.push(part.into());
    }

    /// Ends a pending job with `state`, and keeps the parts received so far.
    pub fn end_job(&mut self, state: JobState) {
        if self.output.state == JobState::Pending {
            (self.task, self.output.state) = (None, state);
        }
    }

    pub fn cancel_job(&mut self) {
        self.end_job(JobState::Stopped("Cancelled."));
    }

    /// Makes the next `sync_request` start the job from the beginning.
    pub fn restart_job(&mut self) {
        *self = Self::default();
    }
}
