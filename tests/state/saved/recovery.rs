//! Undo of deletions, backups, storage messages and shared computers.

use mse_lab::state::class::format_backup_name;
use mse_lab::state::display::{Notification, Operation};
use mse_lab::state::document::{Document, ExerciseSpec, Preset};
use mse_lab::state::saved::{decode_file, encode_file};
use mse_lab::state::session::DocumentAction;
use mse_lab::state::workspace::{StorageError, Workspace};

use super::document_store::{get_single_item_id, open_in_browser};
use super::mock_browser::MockBrowser;
use super::support::*;

/// Returns a browser with one stored item for each of `titles`, none of them open.
fn create_browser_with_items(titles: &[&str]) -> MockBrowser {
    let mut browser = MockBrowser::default();
    browser.open_tab("");
    for title in titles {
        browser.update_workspace(0, |workspace| workspace.open(create_large_document(title, 4)));
    }
    browser.replace_tab(0, "");
    browser
}

fn delete_first_item(browser: &mut MockBrowser) {
    browser.update_workspace(0, |workspace| workspace.delete(workspace.items()[0].id));
}

fn undo_deletion(browser: &mut MockBrowser) -> Option<String> {
    let mut progress = None;
    browser.update_workspace(0, |workspace| progress = workspace.undo_deletion());
    progress
}

fn take_notice(browser: &mut MockBrowser) -> Option<Notification> {
    browser.tabs[0].workspace.take_notice()
}

fn set_exercise(browser: &mut MockBrowser) {
    let spec = ExerciseSpec { title: "Week 3".into(), ..ExerciseSpec::default() };
    browser.apply(0, DocumentAction::SetExercise(spec));
}

#[test]
fn every_deletion_is_undone_in_reverse_order_also_after_the_list_closes() {
    let mut browser = create_browser_with_items(&["A", "B", "C"]);
    for _ in 0..3 {
        delete_first_item(&mut browser);
    }
    assert!(browser.records.is_empty());
    browser.update_workspace(0, Workspace::release_deletions);
    for title in ["A", "B", "C"] {
        let expected = (format!("“{title}” is deleted from this browser."), true);
        assert_eq!(browser.tabs[0].workspace.deletion_status(), Some(expected));
        undo_deletion(&mut browser);
    }
    browser.replace_tab(0, "");
    assert_eq!(browser.list_item_labels(0), ["C", "B", "A"]);
}

#[test]
fn a_repeated_deletion_acts_once_at_every_stage_of_the_first() {
    for completed_job_count in 0..3 {
        let mut browser = create_browser_with_items(&["A", "B"]);
        let id = browser.tabs[0].workspace.items()[0].id;
        browser.defers_jobs = true;
        browser.update_workspace(0, |workspace| workspace.delete(id));
        for _ in 0..completed_job_count {
            browser.run_job(0);
        }
        browser.defers_jobs = false;
        browser.update_workspace(0, |workspace| workspace.delete(id));
        assert_eq!(browser.list_item_labels(0), ["A"]);
        undo_deletion(&mut browser);
        assert_eq!(browser.records.len(), 2, "after {completed_job_count} jobs");
    }
}

#[test]
fn delete_all_is_undone_with_the_lesson_progress_until_the_list_closes() {
    let mut browser = create_browser_with_items(&["A", "B", "C"]);
    browser.update_workspace(0, |workspace| workspace.delete_all("progress".into()));
    assert_eq!(undo_deletion(&mut browser).as_deref(), Some("progress"));
    assert_eq!(browser.list_item_labels(0), ["C", "B", "A"]);
    delete_first_item(&mut browser);
    browser.update_workspace(0, |workspace| workspace.delete_all("progress".into()));
    browser.update_workspace(0, Workspace::release_deletions);
    assert_eq!((undo_deletion(&mut browser), browser.records.len()), (None, 0));
}

#[test]
fn a_failure_message_is_withdrawn_when_the_retry_succeeds() {
    let mut browser = open_in_browser(create_preset_document(Preset::SixPoints));
    browser.failures = Some((StorageError::QuotaExceeded, 2));
    set_exercise(&mut browser);
    let failure = take_notice(&mut browser);
    assert!(matches!(failure, Some(Notification::Failure(Operation::Save, _))));
    browser.update_workspace(0, Workspace::retry_failed_jobs);
    assert_eq!(take_notice(&mut browser), None);
    let status = browser.tabs[0].workspace.describe_exercise_storage();
    assert!(status.unwrap_err().starts_with("The exercise is not saved."));

    browser.update_workspace(0, Workspace::retry_failed_jobs);
    let recovery = take_notice(&mut browser);
    assert_eq!(Notification::supersede(failure, recovery.clone()), None);
    let unrelated = Some(Notification::Failure(Operation::Export, "No memory.".into()));
    assert_eq!(Notification::supersede(unrelated.clone(), recovery), unrelated);
    let status = browser.tabs[0].workspace.describe_exercise_storage();
    assert!(status.unwrap().starts_with("The exercise is saved"));

    browser.failures = Some((StorageError::QuotaExceeded, 1));
    browser.apply(0, set_slope_action(2.0));
    assert!(matches!(take_notice(&mut browser), Some(Notification::Failure(..))));
}

#[test]
fn persistent_storage_is_requested_once_there_is_work_to_keep() {
    let mut browser = open_in_browser(create_preset_document(Preset::SixPoints));
    browser.apply(0, set_slope_action(2.0));
    assert!(!browser.tabs[0].workspace.needs_persistent_storage());
    set_exercise(&mut browser);
    assert!(browser.tabs[0].workspace.needs_persistent_storage());
}

#[test]
fn a_bookmark_or_reload_whose_item_is_gone_says_so() {
    for is_reload in [false, true] {
        let mut browser = open_in_browser(create_large_document("Mine", 4));
        set_exercise(&mut browser);
        let bookmark = browser.get_fragment(0);
        browser.replace_tab(0, &bookmark);
        assert_eq!(take_notice(&mut browser), None);
        browser.records.clear();
        match is_reload {
            true => browser.reload(0),
            false => browser.replace_tab(0, &bookmark),
        }
        let notice = take_notice(&mut browser);
        assert!(matches!(notice, Some(Notification::Status(text)) if text.contains("not in this")));
        assert_eq!(browser.get_document(0).dataset.table.row_count(), 4);
        assert_eq!(browser.get_fragment(0), bookmark);
    }
}

#[test]
fn a_backup_of_a_closed_item_opens_in_another_browser() {
    let mut browser = open_in_browser(create_large_document("Mine", 8));
    set_exercise(&mut browser);
    let (id, original) = (get_single_item_id(&browser), browser.get_document(0));
    browser.replace_tab(0, "");
    browser.update_workspace(0, |workspace| workspace.request_backup(id));
    let backup = browser.tabs[0].workspace.take_backup().unwrap();
    assert_eq!(format_backup_name(&backup), "week-3-mse-PRIVATE-backup.mselab");
    let bytes: Vec<u8> = encode_file(&backup).unwrap().flatten().collect();

    let mut other = create_browser_with_items(&[]);
    other.update_workspace(0, |workspace| workspace.open_file(decode_file(&bytes).unwrap()));
    let notice = take_notice(&mut other);
    assert!(matches!(notice, Some(Notification::Status(text)) if text.contains("private")));
    let restored = other.load_document(get_single_item_id(&other));
    assert_eq!(format_document(&restored), format_document(&original));
}

#[test]
fn the_next_student_is_told_of_a_resumed_answer_and_can_start_afresh() {
    let start: Document = create_student_document(create_large_document("Data", 5), "Week 3");
    let link = create_link_fragment(&start);
    let is_reported =
        |browser: &MockBrowser| browser.tabs[0].workspace.describe_resumed_answer().is_some();
    let mut browser = MockBrowser::default();
    browser.open_tab(&link);
    browser.apply(0, set_slope_action(4.0));
    browser.reload(0);
    assert!(!is_reported(&browser));

    browser.replace_tab(0, &link);
    assert!(is_reported(&browser));
    browser.update_workspace(0, Workspace::start_afresh);
    browser.reload(0);
    assert!(!is_reported(&browser));
    assert_eq!(get_red_slope(&browser.get_document(0)), get_red_slope(&start));
    browser.apply(0, set_slope_action(5.0));
    let items = browser.tabs[0].workspace.items();
    let slopes = items.iter().map(|item| get_red_slope(&browser.load_document(item.id)));
    assert_eq!(slopes.collect::<Vec<_>>(), [5.0, 4.0]);

    browser.navigate(0, &link);
    assert!(is_reported(&browser));
    browser.update_workspace(0, Workspace::keep_resumed_answer);
    assert!(!is_reported(&browser));
    assert_eq!(get_red_slope(&browser.get_document(0)), 5.0);
}

#[test]
fn an_embedded_answer_that_survives_a_reload_is_reported() {
    let start = create_student_document(create_large_document("Data", 5), "Week 3");
    let mut browser = MockBrowser::default();
    browser.open_tab(&create_link_fragment(&start).replace('#', "#embed/"));
    browser.reload(0);
    assert_eq!(browser.tabs[0].workspace.describe_resumed_answer(), None);
    browser.apply(0, set_slope_action(4.0));
    browser.reload(0);
    assert!(browser.tabs[0].workspace.describe_resumed_answer().is_some());
}
