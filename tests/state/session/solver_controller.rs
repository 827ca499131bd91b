//! Starting, cancelling and finishing a search.

use std::rc::{Rc, Weak};

use mse_lab::core::models::Model;
use mse_lab::state::document::{Document, Gesture, Preset, UserCurveId};
use mse_lab::state::fit::{FitAction, FitRequest, FitStatus, UpdateRate};
use mse_lab::state::session::{Session, SolverController};

type Controller = SolverController<Rc<FitRequest>>;

fn create_fixture() -> (Controller, Session) {
    let session = Session::new(|memo| Document::from_preset(Preset::Cooling, memo));
    (Controller::IDLE, session)
}

/// Returns the task that was started, if any. It can be upgraded until it is cancelled.
fn sync_search(controller: &mut Controller, session: &Session) -> Option<Weak<FitRequest>> {
    let mut started = None;
    controller.sync_search(&session.analysis(UpdateRate::EveryFrame).unwrap(), |search| {
        let task = Rc::new(search);
        started = Some(Rc::downgrade(&task));
        task
    });
    started
}

#[test]
fn a_search_starts_once_and_stores_its_result() {
    let (mut controller, mut session) = create_fixture();
    let task = sync_search(&mut controller, &session).unwrap();
    assert!(sync_search(&mut controller, &session).is_none());
    let problem = session.analysis(UpdateRate::EveryFrame).unwrap().problem.clone();
    assert!(controller.finish_search(&problem, Ok(task.upgrade().unwrap().run())));
    session.reconcile_with_fit();
    assert!(session.analysis(UpdateRate::EveryFrame).unwrap().best.fit().is_some());
}

#[test]
fn a_new_problem_cancels_the_search_and_discards_its_result() {
    let (mut controller, mut session) = create_fixture();
    let stale_task = sync_search(&mut controller, &session).unwrap();
    let stale_problem = session.analysis(UpdateRate::EveryFrame).unwrap().problem.clone();
    session.apply(FitAction::SetModel(Model::Logistic).into(), None);
    let task = sync_search(&mut controller, &session).unwrap();
    assert!(!controller.finish_search(&stale_problem, Err("Worker failed.")));
    assert_eq!((stale_task.strong_count(), task.strong_count()), (0, 1));
}

#[test]
fn cancelling_drops_the_task() {
    let (mut controller, mut session) = create_fixture();
    let task = sync_search(&mut controller, &session).unwrap();
    session.cancel_fit();
    assert!(sync_search(&mut controller, &session).is_none());
    assert_eq!(task.strong_count(), 0);
}

#[test]
fn no_search_starts_during_a_drag() {
    let (mut controller, mut session) = create_fixture();
    session.apply(FitAction::SetParameter(UserCurveId::Red, 0, 1.0).into(), Some(Gesture::Drag));
    assert!(sync_search(&mut controller, &session).is_none());
    session.end_gesture(false);
    assert!(sync_search(&mut controller, &session).is_some());
}

#[test]
fn a_worker_failure_stops_the_search_with_its_message() {
    let (mut controller, mut session) = create_fixture();
    sync_search(&mut controller, &session);
    let problem = session.analysis(UpdateRate::EveryFrame).unwrap().problem.clone();
    assert!(controller.finish_search(&problem, Err("Worker failed.")));
    session.reconcile_with_fit();
    let analysis = session.analysis(UpdateRate::EveryFrame).unwrap();
    assert!(analysis.best == FitStatus::Stopped("Worker failed.".into()));
}
