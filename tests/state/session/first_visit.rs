//! The session of a first visit, before and after its reducer has loaded.

use mse_lab::state::document::{Document, Gesture, UserCurveId, View};
use mse_lab::state::fit::FitAction;
use mse_lab::state::session::{DocumentAction, Session};

#[test]
fn the_document_equals_the_default_preset() {
    let session = Session::for_first_visit();
    assert_eq!(session.document().settings, Document::default_for_view(View::Fit).settings);
}

#[test]
fn a_curve_moves_at_once_and_other_actions_wait_for_the_reducer() {
    let apply_move = |session: &mut Session| {
        let action = FitAction::MoveSlider(UserCurveId::Red, 0, 1.25);
        session.apply(action.into(), Some(Gesture::Drag));
        session.end_gesture(false);
    };
    let later_actions: [DocumentAction; 2] =
        [FitAction::SetLogScale(true).into(), FitAction::SetLearningRate(0.5).into()];
    let mut expected = Session::new(Document::for_first_visit);
    let mut actual = Session::for_first_visit();
    apply_move(&mut expected);
    apply_move(&mut actual);
    later_actions.iter().for_each(|action| actual.apply(action.clone(), None));
    assert_eq!(actual.document().settings, expected.document().settings);

    later_actions.iter().for_each(|action| expected.apply(action.clone(), None));
    assert_ne!(actual.document().settings, expected.document().settings);
    actual.resume_actions();
    assert_eq!(actual.document().settings, expected.document().settings);
    assert_eq!(actual.history.iter_undo_stack().count(), 3);
}
