use mse_lab::core::models::Model;
use mse_lab::state::class::cards::list_submission_issues;
use mse_lab::state::document::ExerciseSource;
use mse_lab::state::document::{
    ClassAction, Classroom, CurveId, DatasetEdit, DisplayToggle, Document, ExerciseRole, HoldOut,
    Preset, RevealStage, UserCurveId,
};
use mse_lab::state::fit::cards::TestSetCard;
use mse_lab::state::fit::{FitAction, FitAnalysis, UpdateRate};
use mse_lab::state::saved::{ShareScope, encode_address_bar, encode_file, redact_document};
use mse_lab::state::session::{
    DocumentAction, ExerciseDialogMode, Memo, PresentationMode, Session,
};

use super::support::*;

fn create_lab_document() -> Document {
    create_user_document(
        (1..=8).map(f64::from).collect(),
        vec![2.0, 4.1, 5.9, 888.25, 10.2, 11.8, 14.1, 777.5],
    )
}

#[test]
fn by_default_a_student_has_one_line_and_no_best_fit() {
    for teacher in
        [create_preset_exercise(Preset::SixPoints), create_exercise(&create_lab_document())]
    {
        let student = open_as_student(&teacher);
        let analysis = FitAnalysis::compute_blocking(&student, &Memo::default().fit).unwrap();
        assert_eq!(
            Vec::from_iter(analysis.curves.iter().map(|curve| curve.curve_id)),
            [CurveId::User(UserCurveId::Red)]
        );
        assert!(!student.can_export());
        for locked in [
            DocumentAction::from(FitAction::SetModel(Model::Power)),
            DatasetEdit::DeleteRow(0).into(),
        ] {
            assert_eq!(student.apply_action(locked, &Memo::default()), student);
        }
    }
}

#[test]
fn links_omit_test_points() {
    let teacher = create_exercise(&apply_action(
        &create_lab_document(),
        FitAction::SetHoldOut(HoldOut::EveryFourth),
    ));
    // The teacher's settings may change after the exercise is created.
    for teacher in [apply_action(&teacher, FitAction::SetHoldOut(HoldOut::None)), teacher] {
        let from_url = open_link(&encode_address_bar(&teacher, Some(7)).unwrap());
        for shared in
            [open_as_student(&teacher), from_url, redact_document(&teacher, ShareScope::AllColumns)]
        {
            assert_eq!(*shared.dataset.table.columns[1].values, [2.0, 4.1, 5.9, 10.2, 11.8, 14.1]);
        }
        assert!(compute_results(&teacher).has_test_set);
    }
}

#[test]
fn submissions_are_saved_but_never_shared() {
    let teacher = create_preset_exercise(Preset::SixPoints);
    let with_submission =
        add_submissions(&teacher, &[create_submission(&teacher, "Alberta", &[1.0, 1.0])]);
    let has_name = |document: &Document| {
        let bytes = encode_file(document).unwrap().collect::<Vec<_>>().concat();
        String::from_utf8_lossy(&bytes).contains("Alberta")
    };
    assert!(has_name(&with_submission) && !with_submission.has_same_content(&teacher));
    assert!(!has_name(&redact_document(&with_submission, ShareScope::AllColumns)));
    assert_eq!(create_student_link(&with_submission), create_student_link(&teacher));
    assert_eq!(encode_address_bar(&with_submission, None), encode_address_bar(&teacher, None));
    assert!(
        apply_action(&with_submission, ClassAction::SetOpen(true))
            .has_same_content(&with_submission)
    );
}

#[test]
fn a_published_exercise_changes_only_by_making_a_new_one() {
    let mut session = Session::new(|_| create_lab_document());
    session.open_exercise_dialog(1);
    session.apply(DocumentAction::SetExerciseHoldOut(HoldOut::EveryFourth), None);
    session.close_exercise_dialog();
    let (link, id) = (create_student_link(session.document()), session.document().id.clone());
    session.apply(FitAction::SetParameter(UserCurveId::Red, 0, 40.0).into(), None);
    session.open_exercise_dialog(2);
    assert_eq!(session.exercise_dialog(), Some(ExerciseDialogMode::Published));
    session.apply(DocumentAction::SetExerciseHoldOut(HoldOut::None), None);
    assert_eq!(create_student_link(session.document()), link);

    for (source, has_teacher_slope) in
        [(ExerciseSource::Original, false), (ExerciseSource::Screen, true)]
    {
        session.begin_next_exercise(source, 3);
        assert_eq!(session.exercise_dialog(), Some(ExerciseDialogMode::Draft));
        assert_ne!(session.document().id, id);
        let student = open_as_student(session.document());
        assert_eq!(student.dataset.table.row_count(), 6);
        assert_eq!(
            get_settings(&student).curve(UserCurveId::Red).values[0] == 40.0,
            has_teacher_slope
        );
        session.close_exercise_dialog();
        session.undo();
        assert_eq!(create_student_link(session.document()), link);
    }
    assert_eq!(session.document().to_exercise_source().unwrap().dataset.table.row_count(), 8);
}

#[test]
fn a_code_from_a_draft_link_counts_after_the_hold_out_changes() {
    let draft = create_exercise(&create_lab_document());
    let early = create_submission(&draft, "Ada", &[2.0, 0.0]);
    let teacher = apply_action(&draft, DocumentAction::SetExerciseHoldOut(HoldOut::EveryFourth));
    let teacher = add_submissions(&teacher, &[early]);
    assert_eq!(list_answers(&teacher), ["Ada [2.0, 0.0]"]);
    let issues = list_submission_issues(&compute_results(&teacher), false);
    assert!(issues[0].message.contains("before you changed Keep back"));
}

#[test]
fn an_exercise_of_an_earlier_release_shares_and_presents_no_test_row_after_an_edit() {
    let source = apply_action(&create_lab_document(), FitAction::SetHoldOut(HoldOut::EveryFourth));
    let mut stored = Document { exercise: create_exercise(&source).exercise, ..source };
    stored.exercise.as_mut().unwrap().role =
        ExerciseRole::Teacher(Classroom { has_test_rows_in_dataset: true, ..Classroom::default() });
    let edited = apply_action(&stored, DatasetEdit::DeleteRow(0));
    let shared = redact_document(&edited, ShareScope::AllColumns);
    assert_eq!(*shared.dataset.table.columns[1].values, [4.1, 5.9, 10.2, 11.8, 14.1]);
    let mut session = Session::new(|_| edited);
    session.presentation = Some(PresentationMode::default());
    assert_eq!(session.analysis(UpdateRate::Idle).unwrap().dataset.table.row_count(), 5);
}

#[test]
fn the_teacher_sees_no_best_fit_or_test_point_before_the_reveal() {
    let mut session = Session::new(|_| create_lab_document());
    session.open_exercise_dialog(1);
    session.apply(DocumentAction::SetExerciseHoldOut(HoldOut::EveryFourth), None);
    session.close_exercise_dialog();
    let shows_best_fit = |session: &Session| {
        let analysis = session.analysis(UpdateRate::Idle).unwrap();
        assert_eq!(analysis.dataset.table.row_count(), 6);
        analysis.curves.iter().any(|curve| curve.curve_id == CurveId::BEST)
    };
    assert!(!shows_best_fit(&session));
    session.apply(FitAction::SetToggle(DisplayToggle::BestFit, true).into(), None);
    assert!(shows_best_fit(&session));
    session.presentation = Some(PresentationMode::default());
    assert!(!shows_best_fit(&session));
    session.apply(ClassAction::Reveal(RevealStage::BestFit).into(), None);
    assert!(shows_best_fit(&session));
}

#[test]
fn a_student_cannot_reveal_the_test_set_of_a_preset() {
    let hold_out = DocumentAction::SetExerciseHoldOut(HoldOut::PresetTestSet);
    let teacher = apply_action(&create_preset_exercise(Preset::Parabola), hold_out);
    assert!(compute_results(&teacher).has_test_set);
    let student =
        apply_action(&open_as_student(&teacher), FitAction::SetHoldOut(HoldOut::PresetTestSet));
    let analysis = FitAnalysis::compute_blocking(&student, &Memo::default().fit).unwrap();
    assert!(analysis.problem.points.test.is_empty());
    let options = format!("{:?}", TestSetCard::new(&analysis).hold_out);
    assert!(options.contains("Every fourth row") && !options.contains("Reveal"), "{options}");
}

#[test]
fn the_student_link_is_sufficient_to_collect_submissions() {
    let teacher = create_exercise(&create_lab_document());
    let collector =
        Document::from_exercise_link(&format!(" {}.", create_student_link(&teacher))).unwrap();
    let collector = add_submissions(&collector, &[create_submission(&teacher, "Ada", &[2.0, 0.0])]);
    assert!(collector.is_collecting_submissions());
    assert_eq!(compute_results(&collector).answers[0].curve.values, [2.0, 0.0]);
    assert!(
        Document::from_exercise_link("https://example.org/#learn")
            .unwrap_err()
            .contains("not the link of an exercise")
    );
}
