use mse_lab::state::document::{DatasetEdit, ExerciseRules, ScoreSettings};
use mse_lab::state::score::ScoreAction;
use mse_lab::state::score::cards::{describe_missing_scores, list_notes, list_table_columns};
use mse_lab::state::session::Session;

use super::support::{analyse_session, apply_action, create_houses_session, create_session};

#[test]
fn selecting_the_model_column_as_actual_swaps_the_columns() {
    let settings = apply_action(&mut create_houses_session(), ScoreAction::SetActual(1)).settings;
    assert_eq!((settings.actual, settings.predicted), (1, vec![0]));
}

#[test]
fn models_are_sorted_and_exclude_the_actual_column() {
    let mut session = create_session(&[&[1.0], &[2.0], &[3.0], &[4.0]]);
    let mut models = |action| apply_action(&mut session, action).settings.predicted;
    assert_eq!(models(ScoreAction::SetActual(2)), [1, 3]);
    assert_eq!(models(ScoreAction::ToggleModel(0)), [0, 1, 3]);
    assert_eq!(models(ScoreAction::ToggleModel(1)), [0, 3]);
    assert_eq!(models(ScoreAction::ToggleModel(2)), [0, 3]);
    assert_eq!(models(ScoreAction::ToggleModel(4)), [0, 3]);
    assert_eq!(models(ScoreAction::SetAllModels(true)), [0, 1, 3]);
    let none = apply_action(&mut session, ScoreAction::SetAllModels(false));
    assert!(describe_missing_scores(&none).starts_with("There are no predictions of B"));
}

#[test]
fn the_table_displays_the_active_model_when_there_are_many() {
    let mut session = create_session(&[&[0.0], &[1.0], &[2.0], &[3.0], &[4.0], &[5.0], &[6.0]]);
    assert_eq!(list_table_columns(&analyse_session(&session)), [0, 1]);
    let analysis = apply_action(&mut session, ScoreAction::SetActiveModel(5));
    assert_eq!(list_table_columns(&analysis), [0, 5]);
    assert_eq!(analysis.errors.unwrap().model.scores.mse, 25.0);
    let analysis = apply_action(&mut session, ScoreAction::ToggleModel(5));
    assert_eq!(analysis.format_title("Errors"), "Errors: A");
}

#[test]
fn a_new_model_is_unscored_until_it_has_a_prediction() {
    let mut session = create_houses_session();
    let analysis = apply_action(&mut session, ScoreAction::AddModel);
    assert_eq!(analysis.column(3).label(), "Model 2 ($)");
    assert_eq!(analysis.dataset.unmodified_preset(), None);
    assert_eq!(analysis.best_model().unwrap().scores.mse, 270e6);
    assert_eq!(list_notes(&analysis), ["Model 2 has no predictions, so it is not scored yet."]);
    let cells = vec![(3, 200_000.0)];
    let comparison = apply_action(&mut session, DatasetEdit::SetCells { row: 0, cells }).comparison;
    assert_eq!((comparison.models().count(), comparison.rows.len()), (2, 1));
}

#[test]
fn a_new_model_can_be_typed_into_however_many_there_are() {
    let mut session = create_session(&[&[0.0, 0.0][..]; 6]);
    assert_eq!(list_table_columns(&apply_action(&mut session, ScoreAction::AddModel)), [0, 1, 6]);
    let cells = vec![(6, 1.0)];
    let analysis = apply_action(&mut session, DatasetEdit::SetCells { row: 0, cells });
    assert_eq!(list_table_columns(&analysis), [0, 6]);
}

#[test]
fn locked_data_gains_no_model() {
    let mut locked = create_houses_session().document().clone();
    locked = locked.with_rules(ExerciseRules { lock_data: true, ..ExerciseRules::default() });
    let mut session = Session::new(|_| locked.clone());
    apply_action(&mut session, ScoreAction::AddModel);
    assert_eq!(*session.document(), locked);
}

#[test]
fn decoded_settings_are_validated_against_the_table() {
    let table = analyse_session(&create_session(&[&[1.0], &[2.0], &[3.0]])).dataset.table;
    let is_valid =
        |actual, models: &[usize]| ScoreSettings::new(actual, models.into()).is_valid_for(&table);
    assert!(is_valid(1, &[0, 2]) && is_valid(0, &[]));
    for (actual, models) in [(3, &[1][..]), (0, &[3]), (0, &[0]), (0, &[1, 1]), (0, &[2, 1])] {
        assert!(!is_valid(actual, models), "{actual} {models:?}");
    }
}

#[test]
fn changing_the_actual_column_and_back_restores_the_models() {
    for models in [&[1][..], &[1, 2], &[2, 3], &[1, 2, 3]] {
        for intermediates in [&[1][..], &[2], &[3], &[2, 3]] {
            let mut session = create_session(&[&[1.0], &[2.0], &[3.0], &[4.0]]);
            for deselected in (1..4).filter(|column| !models.contains(column)) {
                apply_action(&mut session, ScoreAction::ToggleModel(deselected));
            }
            for &column in intermediates {
                apply_action(&mut session, ScoreAction::SetActual(column));
            }
            assert_eq!(
                apply_action(&mut session, ScoreAction::SetActual(0)).settings.predicted,
                models
            );
        }
    }
}

#[test]
fn long_headers_reduce_the_number_of_displayed_models() {
    let mut session = create_session(&[&[0.0], &[2.0], &[1.0]]);
    assert_eq!(list_table_columns(&analyse_session(&session)), [0, 1, 2]);
    let label = "Gradient boosting with early stopping, second run".into();
    let analysis = apply_action(&mut session, DatasetEdit::RenameColumn { column: 1, label });
    assert_eq!(list_table_columns(&analysis), [0, 2]);
}
