//! What a teacher does after an exercise's link is out.

use mse_lab::core::models::Model;
use mse_lab::state::class::parse_submissions;
use mse_lab::state::document::ExerciseSource;
use mse_lab::state::document::{
    ClassAction, DatasetEdit, Document, ExerciseSpec, HoldOut, Preset, RevealStage, UserCurveId,
};
use mse_lab::state::fit::FitAction;
use mse_lab::state::saved::{ItemId, ShareScope, encode_link, redact_document};
use mse_lab::state::session::{DocumentAction, Session};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::support::*;
use crate::checks::create_seeded_config;
use crate::saved::mock_browser::MockBrowser;

#[derive(Clone, Debug)]
enum Step {
    Apply(DocumentAction),
    /// Opens the dialog, optionally begins a new exercise, chooses a hold-out and closes it.
    Dialog(Option<ExerciseSource>, HoldOut),
    ShowLink(Index),
    Collect(Index),
    Undo,
    Reload,
    Restart,
    OpenPreset,
}

/// An exercise whose link is out.
struct Published {
    id: ItemId,
    link: String,
    /// One for each link that the dialog displayed.
    submissions: Vec<String>,
    test_values: Vec<f64>,
}

#[derive(Default)]
struct Teacher {
    browser: MockBrowser,
    published: Vec<Published>,
}

impl Teacher {
    fn new() -> Self {
        let mut teacher = Self::default();
        let x = Vec::from_iter((1..=12).map(f64::from));
        let y = x.iter().map(|x| 2.0 * x + (x * x) % 7.0 / 8.0).collect();
        teacher.browser.open_tab("");
        teacher.browser.update_workspace(0, |workspace| workspace.open(create_user_document(x, y)));
        teacher
    }

    fn get_open_id(&self) -> Option<ItemId> {
        self.browser.tabs[0].workspace.find_item_id(&self.browser.get_document(0))
    }

    fn use_dialog(&mut self, source: Option<ExerciseSource>, hold_out: HoldOut) {
        let nonce = 1 + self.published.len() as u16;
        self.browser.edit_session(0, |session| {
            session.open_exercise_dialog(nonce);
            source.into_iter().for_each(|source| session.begin_next_exercise(source, nonce + 100));
        });
        let draft = self.browser.get_document(0);
        self.browser.apply(0, DocumentAction::SetExerciseHoldOut(hold_out));
        self.browser.edit_session(0, Session::close_exercise_dialog);
        let (id, document) = (self.get_open_id().unwrap(), self.browser.get_document(0));
        if self.published.iter().any(|exercise| exercise.id == id) {
            return;
        }
        let get_y = |document: &Document| document.dataset.table.columns[1].values.to_vec();
        let mut test_values = get_y(&document.to_exercise_source().unwrap());
        test_values.retain(|y| !get_y(&open_as_student(&document)).contains(y));
        let submit = |(document, name)| create_submission(document, name, &[2.0, 0.5]);
        self.published.push(Published {
            id,
            link: create_student_link(&document),
            submissions: [(&draft, "Early"), (&document, "Late")].map(submit).into(),
            test_values,
        });
    }

    fn collect(&mut self, text: &str) -> Result<String, String> {
        let submissions = parse_submissions(text).unwrap();
        self.browser.update_workspace(0, |workspace| workspace.collect_answers(submissions));
        self.browser.tabs[0].workspace.collection_report().unwrap().map(|report| report.message)
    }

    fn run_step(&mut self, step: Step) {
        match step {
            Step::Apply(action) => self.browser.apply(0, action),
            Step::Dialog(source, hold_out) => self.use_dialog(source, hold_out),
            Step::ShowLink(index) => {
                let id = index.get(&self.published).id;
                self.browser.update_workspace(0, |workspace| workspace.show_exercise_link(id));
                assert_eq!(self.get_open_id(), Some(id));
                self.browser.edit_session(0, |session| {
                    assert!(session.exercise_dialog().is_some());
                    session.close_exercise_dialog();
                });
            }
            Step::Collect(index) => {
                self.collect(&index.get(&self.published).submissions[1].clone()).unwrap();
            }
            Step::Undo => self.browser.edit_session(0, Session::undo),
            Step::Reload => self.browser.reload(0),
            Step::Restart => self.browser.replace_tab(0, &self.browser.get_fragment(0)),
            Step::OpenPreset => self.browser.update_workspace(0, |w| w.open_preset(Preset::Hubble)),
        }
    }

    fn assert_links(&self) {
        for exercise in &self.published {
            assert_eq!(
                create_student_link(&self.browser.load_document(exercise.id)),
                exercise.link
            );
        }
        let (id, document) = (self.get_open_id(), self.browser.get_document(0));
        let Some(exercise) = self.published.iter().find(|exercise| Some(exercise.id) == id) else {
            return;
        };
        assert_eq!(create_student_link(&document), exercise.link);
        let shared = encode_link(&redact_document(&document, ShareScope::AllColumns)).unwrap();
        for link in [&exercise.link, &shared, &self.browser.get_fragment(0)] {
            let y = open_link(link).dataset.table.columns[1].values.clone();
            assert!(exercise.test_values.iter().all(|value| !y.contains(value)), "{y:?}");
        }
    }
}

fn generate_step() -> impl Strategy<Value = Step> {
    let generate_hold_out = || select(HoldOut::ALL.to_vec());
    let actions: Vec<DocumentAction> = vec![
        DatasetEdit::DeleteRow(0).into(),
        DatasetEdit::DeleteRow(3).into(),
        DatasetEdit::ToggleExcluded(1).into(),
        DatasetEdit::SetCells { row: 2, cells: vec![(1, -3.3)] }.into(),
        FitAction::SetParameter(UserCurveId::Red, 0, 40.0).into(),
        FitAction::SetModel(Model::Polynomial(1)).into(),
        FitAction::FixParameter(1, Some(0.5)).into(),
        ClassAction::SetOpen(true).into(),
        ClassAction::Reveal(RevealStage::TestSet).into(),
        DocumentAction::Reset,
    ];
    let sources = vec![None, None, Some(ExerciseSource::Original), Some(ExerciseSource::Screen)];
    prop_oneof![
        6 => select(actions).prop_map(Step::Apply),
        1 => generate_hold_out().prop_map(|hold_out| Step::Apply(FitAction::SetHoldOut(hold_out).into())),
        3 => (select(sources), generate_hold_out()).prop_map(|(source, hold_out)| Step::Dialog(source, hold_out)),
        1 => any::<Index>().prop_map(Step::ShowLink),
        2 => any::<Index>().prop_map(Step::Collect),
        5 => select(vec![Step::Undo, Step::Undo, Step::Reload, Step::Restart, Step::OpenPreset]),
    ]
}

proptest! {
    #![proptest_config(create_seeded_config(60))]

    #[test]
    fn every_issued_code_is_accepted_and_no_link_has_a_test_point(
        hold_out in select(vec![HoldOut::EveryFourth, HoldOut::LargestX]),
        steps in vec(generate_step(), 0..16),
    ) {
        let mut teacher = Teacher::new();
        teacher.use_dialog(None, hold_out);
        prop_assert_eq!(teacher.published[0].test_values.len(), 3);
        for step in steps {
            teacher.run_step(step);
            teacher.assert_links();
        }
        let lines = Vec::from_iter(teacher.published.iter().flat_map(|e| e.submissions.clone()));
        teacher.collect(&lines.join("\n")).unwrap();
        for exercise in &teacher.published {
            let stored = teacher.browser.load_document(exercise.id);
            prop_assert_eq!(list_answers(&stored), ["Early [2.0, 0.5]", "Late [2.0, 0.5]"]);
            prop_assert!(compute_results(&stored).rejected.is_empty());
        }
    }
}

#[test]
fn codes_for_another_exercise_are_reported_and_survive_undo() {
    let mut teacher = Teacher::new();
    for title in ["9A", "9B"] {
        teacher.browser.edit_session(0, |session| {
            session.open_exercise_dialog(1);
            if title == "9B" {
                session.begin_next_exercise(ExerciseSource::Original, 2);
            }
            let spec = ExerciseSpec { title: title.into(), ..ExerciseSpec::default() };
            session.apply(DocumentAction::SetExercise(spec), None);
        });
        teacher.use_dialog(None, HoldOut::None);
    }
    let text = [0, 1].map(|index| teacher.published[index].submissions[1].clone()).join("\n");
    assert_eq!(
        teacher.collect(&text).unwrap(),
        "Found 1 code. 1 code went to your other exercise “9A”, in My work."
    );
    while teacher.browser.get_document(0).title() != "9A" {
        teacher.run_step(Step::Undo);
    }
    teacher.run_step(Step::Apply(DatasetEdit::DeleteRow(0).into()));
    assert_eq!(list_answers(&teacher.browser.load_document(teacher.published[0].id)).len(), 1);

    teacher.run_step(Step::OpenPreset);
    let foreign = create_submission(&create_preset_exercise(Preset::Moore), "Bo", &[0.3, 8.0]);
    assert!(teacher.collect(&foreign).unwrap_err().starts_with("None of these codes"));
    assert!(teacher.collect(&text).unwrap().starts_with("Opened “9A”."));
}

#[test]
fn adding_a_removed_answer_again_is_reported_and_can_be_reverted() {
    let mut teacher = Teacher::new();
    teacher.use_dialog(None, HoldOut::None);
    let text = teacher.published[0].submissions.join("\n");
    teacher.collect(&text).unwrap();
    teacher.browser.apply(0, ClassAction::Remove(vec![0]));
    teacher.run_step(Step::Restart);
    assert_eq!(
        teacher.collect(&text).unwrap(),
        "Found 0 new codes, and 1 that you had already. Left out 1 code that you removed."
    );
    assert_eq!(list_answers(&teacher.browser.get_document(0)).len(), 1);
    let report = teacher.browser.tabs[0].workspace.collection_report().unwrap().unwrap();
    teacher.browser.apply(0, ClassAction::Restore(report.removed_indices));
    assert_eq!(list_answers(&teacher.browser.get_document(0)).len(), 2);
}
