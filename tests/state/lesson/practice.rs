//! Grading of practice answers.

use mse_lab::state::document::{CurveId, UserCurveId};
use mse_lab::state::fit::FitAnalysis;
use mse_lab::state::lesson::{Grade, LessonProgress, PracticeProblem, Scene};
use mse_lab::state::session::Memo;

use super::html_bindings::read_lesson_html;

const SUM_FIELD: usize = 6;
const MEAN_FIELD: usize = 7;

#[test]
fn answers_are_compared_as_numbers() {
    let green = PracticeProblem::new(0);
    for (field, input) in ["1", "1.0", "+1", "4", " 1 ", "1", "9"].iter().enumerate() {
        assert_eq!(green.grade_answer(field, input), Grade::Correct, "{field}");
    }
    for input in ["1.5", "1.50", "1,5", "3/2", "9/6", "1,500"] {
        assert_eq!(green.grade_answer(MEAN_FIELD, input), Grade::Correct, "{input}");
    }
    assert_eq!(green.grade_answer(MEAN_FIELD, " "), Grade::Blank);
    assert!(
        matches!(green.grade_answer(0, "one"), Grade::ParseError(message) if message.contains("“one”"))
    );
    assert_eq!(green.format_solution(3), "(4 − 6)² = (−2)² = 4");
    assert_eq!(green.format_solution(MEAN_FIELD), "9 ÷ 6 = 1.5");
}

#[test]
fn each_common_error_has_a_specific_hint() {
    let (green, html) = (PracticeProblem::new(0), read_lesson_html());
    for (field, input, hint) in [
        (3, "-2", "not-squared"),
        (3, "2", "not-squared"),
        (3, "−4", "negative"),
        (0, "-1", "negative"),
        (0, "0.25", "other-line"),
        (2, "2.25", "other-line"),
        (0, "7", "square"),
        (SUM_FIELD, "7", "not-squared"),
        (SUM_FIELD, "-3", "negative"),
        (SUM_FIELD, "6.75", "other-line"),
        (SUM_FIELD, "10", "sum"),
        (MEAN_FIELD, "9", "sum-for-mean"),
        (MEAN_FIELD, "1.8", "one-fewer"),
        (MEAN_FIELD, "1,125", "other-line"),
        (MEAN_FIELD, "1.17", "not-squared"),
        (MEAN_FIELD, "1.501", "nearly"),
        (MEAN_FIELD, "2", "mean"),
    ] {
        assert_eq!(green.grade_answer(field, input), Grade::Incorrect(hint), "{input}");
        assert!(html.contains(&format!("id=\"hint-{hint}\"")), "{hint}");
    }
}

#[test]
fn generated_problems_vary_have_round_answers_and_match_their_figures() {
    let (mut progress, mut previous) = (LessonProgress::default(), PracticeProblem::new(0));
    for number in 1..200 {
        progress.handle_input("problem", "next");
        let (exercise, memo) = (PracticeProblem::new(number), Memo::default());
        assert_ne!(exercise.y, previous.y);
        assert_eq!((exercise.compute_answer(MEAN_FIELD) * 2.0).fract(), 0.0);
        let document = Scene("exercise").build_document(&progress, &memo).unwrap();
        let figure = FitAnalysis::compute_blocking(&document, &memo.fit).unwrap();
        let mse = figure
            .find_curve(CurveId::User(UserCurveId::Green))
            .unwrap()
            .scores
            .mse
            .ready()
            .unwrap();
        assert_eq!(mse, exercise.compute_answer(MEAN_FIELD));
        assert!(!figure.is_zoomed_in());
        previous = exercise;
    }
}
