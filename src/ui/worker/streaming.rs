//! A hook that runs a `StreamingJob` in a worker of its own, so that no fit waits for it.

use std::rc::Rc;

use yew::prelude::*;

use super::messages::{Job, TaskUpdate};
use super::task::Task;
use crate::state::fit::UpdateRate;
use crate::state::session::JobController;
use crate::state::streaming_job::{JobOutput, JobState, StreamingJob};

pub struct JobHandle<Part> {
    pub output: JobOutput<Part>,
    on_cancel: Callback<MouseEvent>,
    on_restart: Callback<MouseEvent>,
}

impl<Part> JobHandle<Part> {
    /// Renders `progress` with a Cancel button, or why the job stopped, or nothing once finished.
    pub fn render_status(&self, progress: &str) -> Html {
        let (text, role, label, onclick) = match self.output.state {
            JobState::Finished => return Html::default(),
            JobState::Pending => (progress, None, "Cancel", &self.on_cancel),
            JobState::Stopped(reason) => (reason, Some("alert"), "Try again", &self.on_restart),
        };
        html! {
            <p class="search-status muted">
                <span {role}>{text}</span>
                <button type="button" class="small" {onclick}>{label}</button>
            </p>
        }
    }
}

/// Runs `request`, and renders the component again for each partial result. A different request,
/// or unmounting the component, cancels the job. `to_job` is the request's variant of `Job`.
#[hook]
pub fn use_streaming_job<Request>(
    request: Option<Request>,
    update_rate: UpdateRate,
    to_job: fn(Request) -> Job,
) -> JobHandle<Request::Part>
where
    Request: StreamingJob,
{
    let controller = use_mut_ref(JobController::<Request, Task>::default);
    let renderer = use_force_update();
    // A weak reference, since the controller owns the task that owns this callback.
    let weak_controller = Rc::downgrade(&controller);
    let update = move |change: &dyn Fn(&mut JobController<Request, Task>)| {
        if let Some(controller) = weak_controller.upgrade() {
            change(&mut controller.borrow_mut());
            renderer.force_update();
        }
    };
    let (cancel, restart) = (update.clone(), update.clone());
    let on_update = move |message: TaskUpdate| {
        update(&|controller| match &message {
            TaskUpdate::Part(bytes) => {
                controller.add_part(postcard::from_bytes(bytes).expect("the worker sends parts"));
            }
            TaskUpdate::Done(..) => controller.end_job(JobState::Finished),
            TaskUpdate::Failed(reason) => controller.end_job(JobState::Stopped(reason)),
            TaskUpdate::Progress(_) => {}
        });
    };
    let mut controller = controller.borrow_mut();
    controller.sync_request(request.as_ref(), update_rate, |request| {
        Task::start(to_job(request), None, on_update.into())
    });
    JobHandle {
        output: controller.output().clone(),
        on_cancel: Callback::from(move |_| cancel(&JobController::cancel_job)),
        on_restart: Callback::from(move |_| restart(&JobController::restart_job)),
    }
}
