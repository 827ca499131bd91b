//! Decides when the worker starts and cancels the search for a fit.

use crate::core::fitting::FitError;
use crate::core::numeric::Shared;
use crate::state::fit::{FitAnalysis, FitRequest, FitResponse, Problem, UpdateRate};

/// The solver's result, or the error message of a worker that failed.
pub type WorkerResult = Result<Result<FitResponse, FitError>, &'static str>;

/// Holds the running search, if any. Dropping its `Task` handle cancels it.
pub struct SolverController<Task>(Option<(Shared<Problem>, FitRequest, Task)>);

impl<Task> SolverController<Task> {
    pub const IDLE: Self = Self(None);

    /// Cancels the running search if `analysis` has another problem or pending goal. Starts the
    /// pending search with `start_task`, unless one is running or a drag is in progress.
    pub fn sync_search(
        &mut self,
        analysis: &FitAnalysis,
        start_task: impl FnOnce(FitRequest) -> Task,
    ) {
        let (problem, pending) = (&analysis.problem, analysis.next_fit_request());
        let goal = pending.as_ref().map(|search| search.kind);
        (self.0).take_if(|(running, search, _)| running != problem || Some(search.kind) != goal);
        let can_start = self.0.is_none() && analysis.update_rate == UpdateRate::Idle;
        if let Some(search) = pending.filter(|_| can_start) {
            self.0 = Some((problem.clone(), search.clone(), start_task(search)));
        }
    }

    /// Stores `result` in `problem`. Returns false instead if no search of `problem` is running.
    pub fn finish_search(&mut self, problem: &Shared<Problem>, result: WorkerResult) -> bool {
        let Some((_, search, _)) = self.0.take_if(|(running, ..)| running == problem) else {
            return false;
        };
        match result {
            Ok(solution) => problem.store_result(&search, solution),
            Err(message) => problem.mark_stopped(search.kind, message),
        }
        true
    }
}
