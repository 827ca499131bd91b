//! Runs the Fit view's pending fit requests in the worker. It renders nothing.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::state::fit::{FitAnalysis, Problem};
use crate::state::session::SolverController;
use crate::ui::editor::Editor;
use crate::ui::worker::{Job, JobResult, Task, TaskUpdate};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
}

pub struct FitRunner(SolverController<Task>);

impl Component for FitRunner {
    type Message = (Shared<Problem>, TaskUpdate);
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let mut runner = Self(SolverController::IDLE);
        Component::changed(&mut runner, context, context.props());
        runner
    }

    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        let (analysis, link) = (&context.props().analysis, context.link());
        self.0.sync_search(analysis, |request| {
            let problem = analysis.problem.clone();
            let on_update = link.callback(move |update| (problem.clone(), update));
            Task::start(Job::Fit(request), None, on_update)
        });
        false
    }

    fn update(&mut self, context: &Context<Self>, (problem, update): Self::Message) -> bool {
        let result = match update {
            TaskUpdate::Done(JobResult::Fit(solution), _) => Ok(*solution),
            TaskUpdate::Failed(message) => Err(message),
            TaskUpdate::Done(..) | TaskUpdate::Progress(_) | TaskUpdate::Part(_) => return false,
        };
        if self.0.finish_search(&problem, result) {
            context.props().editor.apply_fit_results();
        }
        false
    }

    fn view(&self, _: &Context<Self>) -> Html {
        Html::default()
    }
}
