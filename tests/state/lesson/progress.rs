//! Persistence of lesson progress.

use mse_lab::core::numeric::Line;
use mse_lab::state::document::{DatasetEdit, Document};
use mse_lab::state::lesson::{LessonProgress, NamedValues, PracticeProblem, Scene};
use mse_lab::state::session::Memo;

/// Version 1 of the stored format. It exists in users' browsers, so it must remain readable.
const FORMAT_1: &str = "mse-lab lesson 1\nguess=green\nstep=3\nsquare4=-4\nmean=3/2\n\
    verdict=shown\nunit=thousands\nmoore=0.35 7.7\ndegree=5\nunits=a";

fn collect_named_values(progress: &LessonProgress, focused_field: &str) -> NamedValues {
    let mut values = NamedValues::default();
    progress.write_values(focused_field, &mut values);
    values
}

#[test]
fn the_first_format_is_read_and_written() {
    let progress = LessonProgress::parse(FORMAT_1);
    assert_eq!((progress.step(), progress.degree()), (3, 5));
    assert_eq!(progress.moore_line(), Line::new(0.35, 7.7));
    assert!(progress.is_in_thousands());
    let values = collect_named_values(&progress, "");
    for condition in ["guess=green", "square4.hint=negative", "mean.invalid=false"] {
        assert!(values.evaluate_condition(condition), "{condition}");
    }
    assert_eq!(progress.serialise(), FORMAT_1);
}

#[test]
fn unknown_formats_reset_progress_and_invalid_values_are_clamped() {
    for stored in ["", "{\"guess\":1}", "mse-lab lesson 2\nguess=red"] {
        assert_eq!(LessonProgress::parse(stored), LessonProgress::default());
    }
    let clamped =
        LessonProgress::parse("mse-lab lesson 1\nstep=99\ndegree=-1\nproblem=x\nmoore=1\n???");
    assert_eq!((clamped.step(), clamped.degree(), clamped.problem_number()), (7, 1, 0));
    assert_eq!(clamped.moore_line(), Line::new(0.25, 9.0));
}

#[test]
fn an_incomplete_answer_is_not_invalid_while_focused() {
    let mut progress = LessonProgress::default();
    progress.handle_input("mean", "3/");
    assert_eq!(collect_named_values(&progress, "mean").get("mean.invalid"), "");
    assert_eq!(collect_named_values(&progress, "").get("mean.invalid"), "true");
}

#[test]
fn the_verdict_appears_after_the_first_problem_and_persists() {
    let mut progress = LessonProgress::default();
    progress.handle_input("problem", "next");
    progress.handle_input("reveal", "mean");
    assert_eq!(progress.get("mean").parse(), Ok(PracticeProblem::new(1).compute_answer(7)));
    assert_eq!(progress.get("verdict"), "");
    progress.handle_input("problem", "first");
    progress.handle_input("mean", "1,5");
    progress.handle_input("problem", "next");
    progress.handle_input("problem", "next");
    assert_eq!((progress.get("verdict"), progress.get("mean")), ("shown", ""));
    progress.handle_input("clear", "");
    assert_eq!(progress, LessonProgress::default());
}

#[test]
fn answers_are_stored_per_problem() {
    let mut progress = LessonProgress::parse(FORMAT_1);
    progress.handle_input("problem", "next");
    progress.handle_input("sum", "12");
    progress.handle_input("problem", "next");
    progress.handle_input("problem", "back");
    assert_eq!((progress.get("sum"), progress.get("mean")), ("12", ""));
    progress = LessonProgress::parse(&progress.serialise());
    progress.handle_input("problem", "first");
    assert_eq!((progress.get("sum"), progress.get("mean")), ("", "3/2"));
}

#[test]
fn a_moved_point_persists_until_its_figure_is_reset() {
    let (scene, memo, mut progress) =
        (Scene("outlier"), Memo::default(), LessonProgress::default());
    let outlier_y = |progress: &LessonProgress| {
        scene.build_document(progress, &memo).unwrap().dataset.table.columns[1].values[2]
    };
    let figure = scene.build_document(&progress, &memo).unwrap();
    scene.record_changes(&figure, &mut progress);
    assert_eq!(progress, LessonProgress::default());
    let move_action = Scene::move_outlier(&figure, 20.0).unwrap();
    scene.record_changes(&figure.apply_action(move_action.into(), &memo), &mut progress);
    assert_eq!(outlier_y(&LessonProgress::parse(&progress.serialise())), 20.0);
    progress.handle_input("restart", "outlier");
    assert_eq!(outlier_y(&progress), 12.74);
}

#[test]
fn clearing_twice_keeps_the_undo_state() {
    let (answered, empty) = (LessonProgress::parse(FORMAT_1), LessonProgress::default());
    let first = answered.select_undo_state(None);
    assert_eq!(empty.select_undo_state(Some(first)), answered);
    assert_eq!(answered.select_undo_state(Some(empty)), answered);
}

#[test]
fn the_outlier_slider_never_moves_another_point() {
    let memo = Memo::default();
    let figure = Scene("outlier").build_document(&LessonProgress::default(), &memo).unwrap();
    let list_points = |document: &Document| -> Vec<(f64, f64)> {
        let [x, y] = [0, 1].map(|column| document.dataset.table.columns[column].values.to_vec());
        x.into_iter().zip(y).collect()
    };
    for removed_row in 0..figure.dataset.table.row_count() {
        let before = figure.apply_action(DatasetEdit::DeleteRow(removed_row).into(), &memo);
        let after = before.apply_action(Scene::move_outlier(&before, 20.0).unwrap().into(), &memo);
        let (outliers, others): (Vec<_>, Vec<_>) =
            list_points(&after).into_iter().partition(|point| point.0 == 13.0);
        assert_eq!(outliers, [(13.0, 20.0)]);
        assert!(list_points(&before).into_iter().filter(|point| point.0 != 13.0).eq(others));
    }
}
