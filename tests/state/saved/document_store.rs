//! Persistence rules of the document store.

use mse_lab::core::data::Column;
use mse_lab::state::display::{Notification, Operation};
use mse_lab::state::document::{Document, Preset};
use mse_lab::state::fit::FitAction;
use mse_lab::state::saved::*;
use mse_lab::state::session::{DocumentAction, Session};
use mse_lab::state::workspace::{StorageError, Workspace, WriteMode};

use super::mock_browser::MockBrowser;
use super::support::*;

/// Returns a mock browser with `document` open in its only tab.
pub fn open_in_browser(document: Document) -> MockBrowser {
    let mut browser = MockBrowser::default();
    browser.open_tab("");
    browser.update_workspace(0, |workspace| workspace.open(document));
    browser
}

pub fn get_single_item_id(browser: &MockBrowser) -> ItemId {
    assert_eq!(browser.records.len(), 1);
    *browser.records.keys().next().unwrap()
}

fn create_pupil_document() -> Document {
    let mut document = create_user_document("class.csv", vec![1.0, 2.0, 3.0], vec![2.0, 4.0, 7.0]);
    let table = document.dataset.table.make_mut();
    table.columns.push(Column::new("Absences", "", vec![0.0, 9.0, 1.0]));
    table.columns.push(Column::from_row_labels("Pupil", ["Alberta", "Bo", "Cy"]));
    document
}

#[test]
fn curve_edits_write_only_the_header_and_cell_edits_write_the_table() {
    let mut browser = open_in_browser(create_large_document("Mine", 4));
    let id = get_single_item_id(&browser);
    browser.replace_tab(0, "");
    browser.update_workspace(0, |workspace| workspace.open_item(id));
    browser.apply(0, set_slope_action(2.2));
    browser.apply(0, set_cell_action(0, 1, 7.0));
    assert_eq!(browser.writes, [WriteMode::Full, WriteMode::HeaderOnly, WriteMode::Full]);
    assert_eq!(get_red_slope(&browser.load_document(get_single_item_id(&browser))), 2.2);
}

#[test]
fn a_preset_is_stored_only_while_modified_and_reopens_with_its_changes() {
    let mut browser = open_in_browser(create_preset_document(Preset::Moore));
    browser.apply(0, FitAction::Zoom(Default::default()));
    for _ in 0..10 {
        browser.apply(0, set_cell_action(3, 1, 5.0));
        assert_eq!(browser.list_item_labels(0), ["Edited: Moore’s Law"]);
        browser.edit_session(0, Session::undo);
    }
    assert!(browser.records.is_empty() && browser.list_item_labels(0).is_empty());
    browser.apply(0, set_slope_action(0.3));
    browser.replace_tab(0, "");
    browser.update_workspace(0, |workspace| workspace.open_preset(Preset::Moore));
    assert_eq!(get_red_slope(&browser.get_document(0)), 0.3);
    browser.apply(0, DocumentAction::Reset);
    assert!(browser.records.is_empty());
}

#[test]
fn urls_contain_only_used_columns_and_local_storage_restores_the_rest() {
    let mut browser = open_in_browser(create_pupil_document());
    let link =
        create_link_fragment(&redact_document(&create_pupil_document(), ShareScope::UsedColumns));
    for fragment in [browser.get_fragment(0), link] {
        let text =
            String::from_utf8_lossy(&decode_link_body(&fragment["#fit/".len()..])).into_owned();
        assert!(!text.contains("Alberta") && !text.contains("Absences"));
        browser.replace_tab(0, &fragment);
        let table = browser.get_document(0).dataset.table;
        assert_eq!((table.get_row_label(0), table.columns.len()), ("Alberta", 4));
        let mut other_browser = MockBrowser::default();
        other_browser.open_tab(&fragment);
        assert_eq!(other_browser.get_document(0).dataset.table.columns.len(), 2);
        assert!(other_browser.records.is_empty());
    }
    let edited = create_preset_document(Preset::Planets)
        .apply_action(set_cell_action(0, 0, 50.0), &Default::default());
    assert_eq!(
        redact_document(&edited, ShareScope::UsedColumns).dataset.table.get_row_label(2),
        "Earth"
    );
}

#[test]
fn a_bookmark_opens_the_latest_state_and_a_shared_link_a_snapshot() {
    let mut browser = open_in_browser(create_large_document("Mine", 4));
    browser.apply(0, set_slope_action(2.0));
    let (bookmark, link) =
        (browser.get_fragment(0), create_link_fragment(&browser.get_document(0)));
    browser.apply(0, set_slope_action(3.0));
    for (fragment, slope) in [(bookmark, 3.0), (link, 2.0)] {
        browser.replace_tab(0, &fragment);
        assert_eq!(get_red_slope(&browser.get_document(0)), slope);
    }
    get_single_item_id(&browser);
}

#[test]
fn an_exercise_link_resumes_progress_and_reset_restores_the_initial_state() {
    let first = create_link_fragment(&create_student_document(
        create_large_document("First", 5),
        "Same title",
    ));
    let teacher_document =
        create_large_document("Second", 7).apply_action(set_slope_action(0.5), &Default::default());
    let second = create_link_fragment(&create_student_document(teacher_document, "Same title"));
    let mut browser = MockBrowser::default();
    browser.open_tab(&first);
    browser.navigate(0, &second);
    browser.apply(0, set_slope_action(4.0));
    browser.replace_tab(0, &second);
    assert_eq!(get_red_slope(&browser.get_document(0)), 4.0);
    browser.apply(0, DocumentAction::Reset);
    let reset = browser.get_document(0);
    assert_eq!((get_red_slope(&reset), reset.dataset.table.row_count()), (0.5, 7));
}

#[test]
fn back_navigation_restores_the_exercise() {
    let mut browser = MockBrowser::default();
    browser.open_tab(&create_link_fragment(&create_student_document(
        create_large_document("Homework", 5),
        "Week 3",
    )));
    browser.apply(0, set_slope_action(4.0));
    browser.navigate(0, "#learn");
    browser.update_workspace(0, |workspace| {
        workspace.open_as_baseline(create_preset_document(Preset::SixPoints))
    });
    browser.go_back(0);
    browser.go_back(0);
    browser.reload(0);
    assert_eq!(
        (browser.get_document(0).title(), get_red_slope(&browser.get_document(0))),
        ("Week 3", 4.0)
    );
}

#[test]
fn a_copy_is_made_only_when_two_tabs_both_change_an_item() {
    let mut browser = open_in_browser(create_large_document("Mine", 4));
    browser.open_tab(&browser.get_fragment(0));
    browser.apply(0, set_slope_action(2.0));
    browser.update_workspace(1, Workspace::resume);
    assert_eq!(get_red_slope(&browser.get_document(1)), 2.0);
    browser.apply(1, set_slope_action(3.0));
    browser.apply(0, create_zoom_action());
    assert_eq!(get_red_slope(&browser.load_document(get_single_item_id(&browser))), 3.0);

    browser.apply(0, set_slope_action(4.0));
    let notice = browser.tabs[0].workspace.take_notice();
    assert!(matches!(notice, Some(Notification::Status(text)) if text.contains("another tab")));
    assert_eq!(browser.list_item_labels(1), ["Mine (copy)", "Mine"]);
    let items = browser.tabs[1].workspace.items();
    assert_eq!(
        [0, 1].map(|index| get_red_slope(&browser.load_document(items[index].id))),
        [4.0, 3.0]
    );
}

#[test]
fn items_are_renamed_duplicated_deleted_and_restored() {
    let mut browser = open_in_browser(create_large_document("Mine", 4));
    let id = get_single_item_id(&browser);
    browser.apply(0, set_slope_action(2.0));
    browser.update_workspace(0, |workspace| workspace.rename(id, " Pendulum "));
    browser.edit_session(0, Session::undo);
    browser.replace_tab(0, "");
    browser.update_workspace(0, |workspace| workspace.duplicate(id));
    assert_eq!(browser.list_item_labels(0), ["Pendulum (copy)", "Pendulum"]);
    let item = &browser.tabs[0].workspace.items()[1];
    assert_eq!(item.format_description(), "Fit · 4 rows · 64 bytes");
    assert_eq!(item.format_age(item.summary.modified_ms + 7_500_000), "2 hours ago");

    browser.update_workspace(0, |workspace| workspace.delete(id));
    let expected = ("“Pendulum” is deleted from this browser.".into(), true);
    assert_eq!(
        (browser.tabs[0].workspace.deletion_status(), browser.records.len()),
        (Some(expected), 1)
    );
    browser.update_workspace(0, |workspace| _ = workspace.undo_deletion());
    browser.update_workspace(0, |workspace| workspace.open_item(id));
    browser.update_workspace(0, |workspace| workspace.delete_all(String::new()));
    browser.edit_session(0, Session::undo);
    assert!(browser.records.is_empty() && !browser.get_document(0).dataset.is_user_data);
    browser.update_workspace(0, |workspace| _ = workspace.undo_deletion());
    assert_eq!(browser.records.len(), 2);
}

#[test]
fn a_failed_deletion_reports_an_error() {
    let mut browser = open_in_browser(create_large_document("Mine", 4));
    let id = get_single_item_id(&browser);
    browser.failures = Some((StorageError::Blocked, 99));
    browser.update_workspace(0, |workspace| workspace.delete(id));
    assert_eq!(
        (browser.tabs[0].workspace.deletion_status(), browser.list_item_labels(0).len()),
        (None, 1)
    );
    assert!(matches!(
        browser.tabs[0].workspace.take_notice(),
        Some(Notification::Failure(Operation::Delete, _))
    ));
}

#[test]
fn a_failed_write_marks_the_document_unsaved_until_retried() {
    let mut browser = open_in_browser(create_large_document("Big", 100_000));
    browser.failures = Some((StorageError::QuotaExceeded, 1));
    browser.apply(0, set_cell_action(0, 0, 9.0));
    browser.update_workspace(0, |workspace| workspace.open_preset(Preset::Moore));
    assert_eq!(browser.list_item_labels(0), ["Big (not saved)"]);
    assert!(browser.tabs[0].workspace.can_lose_work());
    browser.update_workspace(0, Workspace::retry_failed_jobs);
    assert!(!browser.tabs[0].workspace.can_lose_work());
    assert_eq!(
        browser.load_document(get_single_item_id(&browser)).dataset.table.columns[0].values[0],
        9.0
    );
}

#[test]
fn a_document_deleted_by_another_tab_is_marked_unsaved_and_can_be_resaved() {
    let mut browser = open_in_browser(create_large_document("Big", 100_000));
    let id = get_single_item_id(&browser);
    browser.open_tab("");
    browser.update_workspace(1, |workspace| workspace.delete(id));
    browser.update_workspace(0, Workspace::resume);
    assert_eq!(browser.list_item_labels(0), ["Big (not saved)"]);
    assert!(browser.tabs[0].workspace.can_lose_work() && browser.records.is_empty());
    browser.update_workspace(0, Workspace::save_again);
    assert_eq!(browser.list_item_labels(1), ["Big"]);
}

#[test]
fn a_transient_storage_error_is_retried() {
    let mut browser = open_in_browser(create_large_document("Big", 100_000));
    browser.failures = Some((StorageError::Blocked, 1));
    browser.reload(0);
    assert_eq!(browser.get_document(0).title(), "Big");
    assert_eq!(browser.tabs[0].workspace.take_notice(), None);
}

#[test]
fn without_storage_only_unmodified_documents_are_evicted_from_memory() {
    let mut browser = MockBrowser::default();
    browser.failures = Some((StorageError::QuotaExceeded, usize::MAX));
    browser.open_tab("");
    for file in 1..=20 {
        browser.update_workspace(0, |workspace| {
            workspace.open(create_large_document(&file.to_string(), 1_100_000))
        });
        if file == 2 {
            browser.apply(0, set_slope_action(2.0));
        }
    }
    let expected = (13..=20).rev().chain([2]).map(|file| format!("{file} (not saved)"));
    assert_eq!(browser.list_item_labels(0), expected.collect::<Vec<_>>());
}

#[test]
fn an_embedded_view_saves_nothing_and_survives_a_reload() {
    let mut browser = MockBrowser::default();
    browser.open_tab(&create_link_fragment(&create_pupil_document()).replace('#', "#embed/"));
    browser.apply(0, set_slope_action(2.0));
    browser.reload(0);
    assert_eq!(get_red_slope(&browser.get_document(0)), 2.0);
    assert_eq!(browser.get_document(0).dataset.table.get_row_label(1), "Bo");
    assert!(browser.records.is_empty() && browser.unsaved.is_empty());
}
