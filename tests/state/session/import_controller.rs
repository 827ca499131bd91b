//! The import state machine, with a synchronous mock of the worker.

use std::cell::{Ref, RefCell};

use mse_lab::core::numeric::Shared;
use mse_lab::import::join::join_predictions;
use mse_lab::import::{
    CellRange, ColumnKind, ImportError, ImportOutcome, OverrideChange, import_table,
    transpose_table,
};
use mse_lab::state::display::Notification;
use mse_lab::state::document::{
    DatasetEdit, Document, ExerciseRole, ExerciseRules, ExerciseSpec, Preset, ViewSettings,
};
use mse_lab::state::fit::FitAction;
use mse_lab::state::saved::ItemId;
use mse_lab::state::session::{
    DocumentAction, ImportController, ImportEvent, ImportHost, ImportJob, JobStatus, Session,
    SourceFile,
};

const POINTS: &str = "x,y\n1,2\n2,4\n3,7\n";
const ACTUAL: &str = "Id,SalePrice\n7,100\n3,250\n12,310\n5,420\n";
const PREDICTED: &str = "Id,SalePrice\n12,313\n7,101\n5,424\n3,252";

type Editor = Shared<RefCell<Session>>;
type Controller = ImportController<MockHost>;

#[derive(Default)]
struct MockHost {
    notice: RefCell<Option<Notification>>,
}

impl ImportHost for MockHost {
    type File = &'static str;
    type Editor = Editor;
    type Task = ();

    fn borrow_session(editor: &Editor) -> Ref<'_, Session> {
        editor.borrow()
    }

    fn apply_action(editor: &Editor, action: DocumentAction) {
        editor.borrow_mut().apply(action, None);
    }

    fn start_task(&self, _: &ImportJob<&'static str>) {}

    fn set_notice(&self, notice: Option<Notification>) {
        self.notice.replace(notice);
    }

    fn open_document(&self, _: Document) {}

    fn open_item(&self, _: ItemId) -> bool {
        false
    }

    fn find_item(&self, _: &Document) -> Option<ItemId> {
        None
    }
}

fn create_fixture(preset: Preset) -> (Controller, Editor) {
    let session = Session::new(|memo| Document::from_preset(preset, memo));
    let editor = Shared::new(RefCell::new(session));
    (Controller::new(MockHost::default(), Some(editor.clone())), editor)
}

fn create_file(name: &str, content: &'static str) -> SourceFile<&'static str> {
    let name = name.into();
    SourceFile { name, content }
}

/// Runs the active job as the worker does, and delivers its result.
fn run_job(controller: &mut Controller) {
    let event = match &controller.active_job.as_ref().unwrap().1 {
        ImportJob::Read(file, overrides) => {
            ImportEvent::Read(import_table(file.content.as_bytes(), overrides, &mut |_| ()).into())
        }
        ImportJob::Swap(sheet) => ImportEvent::Read(Box::new(ImportOutcome {
            result: transpose_table(&sheet.table).map_err(ImportError::from),
            report: None,
        })),
        ImportJob::Join(file, overrides, _, target) => {
            let source = (file.name.as_str(), file.content.as_bytes());
            ImportEvent::Joined(join_predictions(target, source, overrides, &mut |_| ()).into())
        }
    };
    controller.handle_event(event);
}

fn open_file(controller: &mut Controller, content: &'static str) {
    controller.handle_event(ImportEvent::Open(create_file("data.csv", content)));
    run_job(controller);
}

fn get_document(editor: &Editor) -> Document {
    editor.borrow().document().clone()
}

#[track_caller]
fn assert_notice(controller: &Controller, expected: &str) {
    let actual = format!("{:?}", controller.host.notice.borrow());
    assert!(actual.contains(expected), "{actual} lacks {expected}");
}

#[test]
fn an_ambiguous_file_opens_after_the_reply() {
    let (mut controller, editor) = create_fixture(Preset::SixPoints);
    open_file(&mut controller, "Height\n1,5\n2,25\n");
    let Some((.., JobStatus::AwaitingReply(question))) = &controller.active_job else {
        panic!("expected a question");
    };
    controller.handle_event(ImportEvent::PromptReply(question.options[1].overrides.clone()));
    run_job(&mut controller);
    assert_eq!(get_document(&editor).title(), "data.csv");
    assert!(controller.active_job.is_none());
}

#[test]
fn a_result_after_cancel_is_ignored() {
    let (mut controller, editor) = create_fixture(Preset::SixPoints);
    let expected = get_document(&editor);
    controller.handle_event(ImportEvent::Open(create_file("data.csv", POINTS)));
    controller.handle_event(ImportEvent::Cancel);
    let outcome = import_table(POINTS.as_bytes(), &Default::default(), &mut |_| ());
    controller.handle_event(ImportEvent::Read(outcome.into()));
    assert_eq!(get_document(&editor), expected);
}

#[test]
fn a_file_opens_in_the_view_that_requested_it() {
    let (mut controller, editor) = create_fixture(Preset::SixPoints);
    controller.handle_event(ImportEvent::Open(create_file("data.csv", POINTS)));
    controller.set_editor(None);
    run_job(&mut controller);
    assert_eq!(get_document(&editor).title(), "data.csv");
    assert_notice(&controller, "“data.csv” is open in Fit.");
}

#[test]
fn locked_data_rejects_a_file() {
    let (mut controller, editor) = create_fixture(Preset::SixPoints);
    let rules = ExerciseRules { lock_data: true, ..ExerciseRules::default() };
    MockHost::apply_action(&editor, DocumentAction::BeginExercise(0));
    let mut document = get_document(&editor);
    let exercise = document.exercise.as_mut().unwrap();
    (exercise.role, exercise.spec) =
        (ExerciseRole::Student, ExerciseSpec { rules, ..ExerciseSpec::default() });
    editor.replace(Session::new(|_| document));
    controller.handle_event(ImportEvent::Open(create_file("data.csv", POINTS)));
    assert!(controller.active_job.is_none());
    assert_notice(&controller, "locked");
}

#[test]
fn overrides_accumulate_and_a_failure_stays_in_the_report() {
    let (mut controller, editor) = create_fixture(Preset::SixPoints);
    open_file(&mut controller, POINTS);
    controller.handle_event(ImportEvent::ShowReport(true));
    controller.handle_event(ImportEvent::Override(OverrideChange::Transposed(true)));
    controller.handle_event(ImportEvent::Override(OverrideChange::KeepSentinels(true)));
    assert!(
        matches!(&controller.active_job, Some((_, ImportJob::Read(_, overrides), _)) if overrides.is_transposed == Some(true))
    );
    controller.handle_event(ImportEvent::Failed("Worker failed."));
    assert_eq!(controller.failure.as_ref().unwrap().message, "Worker failed.");
    assert!(controller.get_report(&get_document(&editor)).is_some());
    controller.handle_event(ImportEvent::ShowReport(false));
    assert!(controller.failure.is_none());
}

#[test]
fn an_edit_during_a_swap_rejects_the_swap() {
    let (mut controller, editor) = create_fixture(Preset::SixPoints);
    open_file(&mut controller, POINTS);
    controller.handle_event(ImportEvent::Swap);
    MockHost::apply_action(&editor, DatasetEdit::DeleteRow(0).into());
    run_job(&mut controller);
    assert_notice(&controller, "the table changed");
}

#[test]
fn queued_predictions_continue_after_an_error_and_restart_after_an_edit() {
    let (mut controller, editor) = create_fixture(Preset::FiveHouses);
    open_file(&mut controller, ACTUAL);
    let count_columns = || get_document(&editor).dataset.table.columns.len();
    let column_count = count_columns();
    let files = vec![create_file("a.csv", ""), create_file("b.csv", PREDICTED)];
    controller.handle_event(ImportEvent::AddPredictions(files));
    controller.handle_event(ImportEvent::Failed("Worker failed."));
    MockHost::apply_action(&editor, DatasetEdit::ToggleExcluded(0).into());
    run_job(&mut controller);
    assert!(controller.is_running() && count_columns() == column_count);
    run_job(&mut controller);
    assert!(!controller.is_running() && count_columns() == column_count + 1);
    assert_notice(&controller, "“a.csv” was not added. Worker failed.");
}

fn change_reading(controller: &mut Controller, change: OverrideChange) {
    controller.handle_event(ImportEvent::Override(change));
    run_job(controller);
}

fn select_range(controller: &mut Controller, text: &str) {
    change_reading(controller, OverrideChange::Range(CellRange::parse(text)));
}

/// Formats the columns in use: x and y, or the actual values and the models.
fn format_used_columns(editor: &Editor) -> Vec<String> {
    let document = get_document(editor);
    let indices = match &document.settings {
        ViewSettings::Fit(fit) => vec![fit.data.columns.x, fit.data.columns.y],
        ViewSettings::Score(score) => [&[score.actual], &score.predicted[..]].concat(),
    };
    let columns = indices.into_iter().map(|index| &document.dataset.table.columns[index]);
    columns.map(|column| format!("{} {:?}", column.name, *column.values)).collect()
}

#[test]
fn a_rejected_file_opens_from_a_selection_of_its_cells() {
    let (mut controller, editor) = create_fixture(Preset::SixPoints);
    let expected = get_document(&editor);
    open_file(&mut controller, "x,y\n1,2,a,5\n2,4,b,6\n3,7,c,9\n");
    assert_notice(&controller, "NoTable(\"“data.csv” was not opened.");
    controller.handle_event(ImportEvent::ShowRejected);
    assert_eq!(controller.get_unopened_name(&expected), Some("data.csv"));
    select_range(&mut controller, "C2:C4");
    assert!(controller.failure.is_some() && get_document(&editor) == expected);
    select_range(&mut controller, "A1:B4");
    assert!(controller.is_report_open && controller.failure.is_none());
    assert_eq!(format_used_columns(&editor), ["x [1.0, 2.0, 3.0]", "y [2.0, 4.0, 7.0]"]);
}

#[test]
fn a_file_without_cells_offers_no_report() {
    let (mut controller, _) = create_fixture(Preset::SixPoints);
    open_file(&mut controller, "");
    assert_notice(&controller, "Error(");
    controller.handle_event(ImportEvent::ShowRejected);
    assert!(!controller.is_report_open);
}

#[test]
fn another_reading_keeps_the_chosen_columns_and_the_edits() {
    let (mut controller, editor) = create_fixture(Preset::SixPoints);
    open_file(&mut controller, "a,b,c\n1,15,107\n2,22,290\n4,31,350\n7,48,410\n9,53,580\n");
    MockHost::apply_action(
        &editor,
        FitAction::SetColumn(mse_lab::core::numeric::Axis::Y, 2).into(),
    );
    MockHost::apply_action(
        &editor,
        FitAction::SetColumn(mse_lab::core::numeric::Axis::X, 1).into(),
    );
    for edit in [
        DatasetEdit::SetCells { row: 5, cells: vec![(1, 60.0), (2, 600.0)] },
        DatasetEdit::SetCells { row: 3, cells: vec![(2, 444.0)] },
        DatasetEdit::DeleteRow(1),
        DatasetEdit::ToggleExcluded(1),
    ] {
        MockHost::apply_action(&editor, edit.into());
    }
    let expected = format_used_columns(&editor);
    change_reading(&mut controller, OverrideChange::Kind(0, ColumnKind::Unused));
    assert_eq!(format_used_columns(&editor), expected);
    select_range(&mut controller, "B1:C4");
    assert_eq!(format_used_columns(&editor), ["b [15.0, 31.0, 60.0]", "c [107.0, 350.0, 600.0]"]);
    change_reading(&mut controller, OverrideChange::Transposed(true));
    select_range(&mut controller, "");
    assert_eq!(format_used_columns(&editor), expected);
    assert_eq!(*get_document(&editor).dataset.table.excluded_rows, [1]);
}

#[test]
fn a_typed_date_follows_a_change_of_the_time_scale() {
    let (mut controller, editor) = create_fixture(Preset::SixPoints);
    open_file(&mut controller, "Day,y\n2026-01-01,1\n2026-01-08,5\n2026-01-15,7\n2026-01-22,8\n");
    let typed = DatasetEdit::SetCells { row: 4, cells: vec![(0, 35.0), (1, 12.0)] };
    MockHost::apply_action(&editor, typed.into());
    change_reading(&mut controller, OverrideChange::FirstRow(2));
    change_reading(&mut controller, OverrideChange::Unit(0, "weeks".into()));
    assert_eq!(format_used_columns(&editor)[0], "Day [0.0, 1.0, 2.0, 4.0]");
}

#[test]
fn several_files_on_score_are_added_as_predictions_and_survive_another_reading() {
    let (mut controller, editor) = create_fixture(Preset::FiveHouses);
    let files = [("a.csv", PREDICTED), ("truth.csv", ACTUAL), ("b.csv", PREDICTED)];
    let files = files.map(|(name, content)| create_file(name, content));
    controller.handle_event(ImportEvent::OpenSeveral(files.into()));
    (0..3).for_each(|_| run_job(&mut controller));
    let files = ["c.csv", "d.csv"].map(|name| create_file(name, PREDICTED));
    controller.handle_event(ImportEvent::OpenSeveral(files.into()));
    (0..2).for_each(|_| run_job(&mut controller));
    let expected = format_used_columns(&editor);
    assert_eq!((expected.len(), &*expected[4]), (5, "d [101.0, 252.0, 313.0, 424.0]"));
    change_reading(&mut controller, OverrideChange::FirstRow(2));
    assert_eq!(format_used_columns(&editor)[1], "a [252.0, 313.0, 424.0]");
    change_reading(&mut controller, OverrideChange::FirstRow(1));
    assert_eq!(format_used_columns(&editor), expected);
}

#[test]
fn several_files_on_fit_are_rejected() {
    let (mut controller, _) = create_fixture(Preset::SixPoints);
    let files = ["a.csv", "b.csv"].map(|name| create_file(name, POINTS));
    controller.handle_event(ImportEvent::OpenSeveral(files.into()));
    assert_notice(&controller, "Only one file");
}
