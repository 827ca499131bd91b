//! Starting, cancelling and restarting a job with partial results.

use std::rc::{Rc, Weak};

use mse_lab::state::fit::UpdateRate;
use mse_lab::state::session::JobController;
use mse_lab::state::streaming_job::{JobState, StreamingJob};

/// Emits the integers below its value.
#[derive(Clone, PartialEq)]
struct CountJob(u8);

impl StreamingJob for CountJob {
    type Part = u8;

    fn run(&self, emit: &mut dyn FnMut(u8)) {
        (0..self.0).for_each(emit);
    }
}

type Controller = JobController<CountJob, Rc<CountJob>>;

/// Returns the task that was started, if any. It can be upgraded until it is cancelled.
fn sync_request(
    controller: &mut Controller,
    count: u8,
    rate: UpdateRate,
) -> Option<Weak<CountJob>> {
    let mut started = None;
    controller.sync_request(Some(&CountJob(count)), rate, |job| {
        let task = Rc::new(job);
        started = Some(Rc::downgrade(&task));
        task
    });
    started
}

#[test]
fn a_job_starts_once_after_the_drag_and_collects_its_parts() {
    let mut controller = Controller::default();
    assert!(sync_request(&mut controller, 3, UpdateRate::Throttled).is_none());
    let job = sync_request(&mut controller, 3, UpdateRate::Idle).unwrap().upgrade().unwrap();
    job.run(&mut |part| controller.add_part(part));
    controller.end_job(JobState::Finished);
    assert!(sync_request(&mut controller, 3, UpdateRate::Idle).is_none());
    assert!(controller.output().parts.iter().map(|part| **part).eq(0..3));
}

#[test]
fn a_new_request_cancels_the_job_and_discards_its_parts() {
    let mut controller = Controller::default();
    let stale_task = sync_request(&mut controller, 3, UpdateRate::Idle).unwrap();
    controller.add_part(0);
    assert!(sync_request(&mut controller, 4, UpdateRate::Idle).is_some());
    assert_eq!((stale_task.strong_count(), controller.output().parts.len()), (0, 0));
}

#[test]
fn a_cancelled_job_keeps_its_parts_until_it_is_restarted() {
    let mut controller = Controller::default();
    let task = sync_request(&mut controller, 3, UpdateRate::Idle).unwrap();
    controller.add_part(0);
    controller.cancel_job();
    assert!(sync_request(&mut controller, 3, UpdateRate::Idle).is_none());
    assert_eq!((task.strong_count(), controller.output().parts.len()), (0, 1));
    controller.restart_job();
    assert!(sync_request(&mut controller, 3, UpdateRate::Idle).is_some());
    assert!(controller.output().parts.is_empty());
}
