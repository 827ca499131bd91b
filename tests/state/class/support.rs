use std::hash::Hasher;

use mse_lab::core::data::{Column, Table};
use mse_lab::core::models::Curve;
use mse_lab::state::class::cards::{ClassRanking, ClassSummary, ExerciseForm};
use mse_lab::state::class::{
    AnswerCodec, ClassResults, Stamp, create_results_document, format_submission, parse_submissions,
};
use mse_lab::state::document::{
    ClassAction, Dataset, Document, FitSettings, Preset, RevealStage, UserCurveId, ViewSettings,
};
use mse_lab::state::fit::{FitAction, FitAnalysis};
use mse_lab::state::saved::LinkPayload;
use mse_lab::state::session::{DocumentAction, Memo};

pub fn apply_action(document: &Document, action: impl Into<DocumentAction>) -> Document {
    let memo = Memo::default();
    let next = document.apply_action(action.into(), &memo);
    FitAnalysis::compute_blocking(&next, &memo.fit);
    next.apply_action(FitAction::Reconcile.into(), &memo)
}

pub fn get_settings(document: &Document) -> &FitSettings {
    match &document.settings {
        ViewSettings::Fit(settings) => settings,
        ViewSettings::Score(_) => panic!("not a Fit document"),
    }
}

pub fn create_user_document(x: Vec<f64>, y: Vec<f64>) -> Document {
    let table = Table::new(vec![Column::new("x", "", x), Column::new("y", "", y)]);
    Document::new_fit(Dataset::from_user_table("lab.csv", table), &Memo::default())
}

pub fn create_exercise(document: &Document) -> Document {
    apply_action(document, DocumentAction::BeginExercise(2027))
}

pub fn create_preset_exercise(preset: Preset) -> Document {
    create_exercise(&Document::from_preset(preset, &Memo::default()))
}

pub fn create_student_link(teacher: &Document) -> String {
    let card = ExerciseForm::from_document(teacher, "https://example.org/").unwrap();
    card.sharing.links.unwrap().link
}

pub fn open_link(payload: &str) -> Document {
    match LinkPayload::parse(payload.rsplit('/').next().unwrap()).unwrap() {
        LinkPayload::Inline(document, _) => *document,
        LinkPayload::Reference(..) => panic!("the link has no data"),
    }
}

pub fn open_as_student(teacher: &Document) -> Document {
    open_link(&create_student_link(teacher))
}

pub fn get_code_key(document: &Document) -> AnswerCodec {
    AnswerCodec::new(document.exercise.as_ref().unwrap()).unwrap()
}

/// Returns the code that `student` hands in for a curve with parameters `values`.
pub fn create_code(student: &Document, browser_tag: u16, count: u32, values: &[f64]) -> String {
    let curve = Curve { values: values.to_vec(), ..get_settings(student).curve(UserCurveId::Red) };
    get_code_key(student).encode(&curve, Stamp { browser_tag, count })
}

/// Returns the first submission text of student `name`, whose browser tag is derived from `name`.
pub fn create_submission(teacher: &Document, name: &str, values: &[f64]) -> String {
    let code = create_code(&open_as_student(teacher), derive_browser_tag(name), 1, values);
    format_submission(name, &code).unwrap()
}

pub fn derive_browser_tag(name: &str) -> u16 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish() as u16
}

pub fn add_submissions(teacher: &Document, lines: &[String]) -> Document {
    apply_action(teacher, ClassAction::Add(parse_submissions(&lines.join("\n")).unwrap()))
}

pub fn compute_results(teacher: &Document) -> ClassResults {
    ClassResults::new(teacher.teacher_exercise().unwrap()).unwrap()
}

/// Returns each answer's name and parameters, sorted.
pub fn list_answers(teacher: &Document) -> Vec<String> {
    let answers = compute_results(teacher).answers.into_iter();
    let mut texts = Vec::from_iter(answers.map(|a| format!("{} {:?}", a.name, a.curve.values)));
    texts.sort();
    texts
}

pub fn analyse_stage(teacher: &Document, reveal_stage: RevealStage) -> FitAnalysis {
    let document = create_results_document(
        &teacher.exercise.as_ref().unwrap().initial_state,
        reveal_stage == RevealStage::TestSet,
    );
    FitAnalysis::compute_blocking(&document, &Memo::default().fit).unwrap()
}

pub fn build_summary(teacher: &Document, reveal_stage: RevealStage) -> ClassSummary {
    ClassSummary::new(
        &compute_results(teacher),
        &analyse_stage(teacher, reveal_stage),
        reveal_stage,
    )
}

pub fn build_ranking(
    teacher: &Document,
    reveal_stage: RevealStage,
    shows_names: bool,
) -> ClassRanking {
    ClassRanking::new(
        &compute_results(teacher),
        &analyse_stage(teacher, reveal_stage),
        reveal_stage,
        shows_names,
    )
}
