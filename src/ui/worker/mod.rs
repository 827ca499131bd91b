//! Both ends of the web worker, which runs the slow or rarely used jobs off the main thread.

mod blob_writer;
mod exporting;
mod messages;
mod reading;
mod serve;
mod streaming;
mod task;
mod thread;

pub(super) use messages::{Job, JobResult, TaskUpdate};
pub(super) use serve::start_worker;
pub(super) use streaming::use_streaming_job;
pub(super) use task::{Task, warm_up_worker};
