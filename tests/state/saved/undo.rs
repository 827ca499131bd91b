//! Undo step grouping and the history's memory budget.

use mse_lab::state::document::{Gesture, UNDO_BUDGET_BYTES};
use mse_lab::state::session::{DocumentAction, Session};
use proptest::collection::vec;
use proptest::prelude::*;

use super::support::*;

fn undo_all(session: &mut Session) -> usize {
    let mut steps = 0;
    while session.history.can_undo() {
        session.history.undo();
        steps += 1;
    }
    steps
}

proptest! {
    #![proptest_config(create_seeded_config(100))]

    #[test]
    fn undo_restores_the_start_and_redo_the_end(start in generate_initial_document(), actions in vec(generate_action(), 60)) {
        let before = format_document(&start);
        let mut session = Session::new(|_| start);
        let undoable = actions.into_iter().filter(|action| !matches!(action, DocumentAction::SetExercise(_)));
        undoable.for_each(|action| session.apply(action, None));
        let after = format_document(session.document());
        let steps = undo_all(&mut session);
        prop_assert_eq!(format_document(session.document()), before);
        (0..steps).for_each(|_| session.history.redo());
        prop_assert_eq!(format_document(session.document()), after);
    }
}

#[test]
fn undo_stops_at_the_creation_of_an_exercise() {
    let mut session = Session::new(|_| create_large_document("Small", 5));
    session.apply(set_slope_action(10.0), None);
    session.apply(DocumentAction::BeginExercise(1), None);
    let published = session.document().clone();
    session.apply(set_slope_action(20.0), None);
    assert_eq!(undo_all(&mut session), 1);
    assert_eq!(*session.document(), published);
}

#[test]
fn each_drag_is_one_step() {
    let mut session = Session::new(|_| create_large_document("Small", 5));
    for drag in [10.0, 20.0] {
        (0..50).for_each(|frame| {
            session.apply(set_slope_action(drag + f64::from(frame)), Some(Gesture::Drag))
        });
        session.history.end_gesture();
    }
    assert_eq!(undo_all(&mut session), 2);
}

#[test]
fn history_of_large_files_is_limited_by_the_memory_budget() {
    let mut session = Session::new(|_| create_large_document("Small", 5));
    (1..=20).for_each(|file| {
        session.apply(create_large_document(&file.to_string(), 1_100_000).into(), None)
    });
    assert_eq!(undo_all(&mut session), UNDO_BUDGET_BYTES / 17_600_000);
    assert_eq!(session.document().dataset.title, "13");
}

#[test]
fn only_changed_columns_count_towards_the_budget() {
    let mut session = Session::new(|_| create_large_document("Big", 1_000_000));
    (0..300).for_each(|step| session.apply(set_slope_action(f64::from(step)), None));
    assert_eq!(session.history.iter_undo_stack().count(), 300);
    (0..20).for_each(|row| session.apply(set_cell_action(row, 1, 0.5), None));
    // Each step retains one 8 MB column, plus overhead.
    assert_eq!(undo_all(&mut session), 15);
}
