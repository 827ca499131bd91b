use std::cell::RefCell;
use std::rc::Rc;

use mse_lab::core::data::{Column, Table};
use mse_lab::core::numeric::{Axis, PerAxis};
use mse_lab::state::cooperative::{block_on, run_step};
use mse_lab::state::document::{Dataset, Document, GroupBy, RowFilter, ViewSettings};
use mse_lab::state::fit::{FitAction, GroupAction, UpdateRate};
use mse_lab::state::saved::{ShareScope, encode_address_bar, encode_link, redact_document};
use mse_lab::state::session::Session;

const ROW_COUNT: usize = 120_000;

/// Group A has the slope 1, B has 100 and C has 200.
fn open_large_table() -> Rc<RefCell<Session>> {
    let get_x = |row: usize| (row / 3) as f64;
    let get_y = |row: usize| [1.0, 100.0, 200.0][row % 3] * get_x(row) + (row as f64).sin();
    let table = Table::new(vec![
        Column::new("x", "", (0..ROW_COUNT).map(get_x).collect()),
        Column::new("y", "", (0..ROW_COUNT).map(get_y).collect()),
        Column::from_labels("site", (0..ROW_COUNT).map(|row| ["A", "B", "C"][row % 3])),
    ]);
    let mut session =
        Session::new(|memo| Document::new_fit(Dataset::from_user_table("test.csv", table), memo));
    session.apply(FitAction::SetColumn(Axis::X, 0).into(), None);
    session.apply(FitAction::SetColumn(Axis::Y, 1).into(), None);
    Rc::new(session.into())
}

fn apply_filter(session: &RefCell<Session>, text: &str) {
    let table = session.borrow().document().dataset.table.clone();
    let filter = RowFilter::parse(text, &table, PerAxis::new(0, 1)).unwrap();
    session.borrow_mut().apply(FitAction::SetFilter(filter).into(), None);
}

fn apply_grouping(session: &RefCell<Session>) {
    let action = FitAction::Group(GroupAction::SetGroupBy(GroupBy::Column(2)));
    session.borrow_mut().apply(action.into(), None);
}

fn list_slopes(session: &RefCell<Session>) -> Vec<f64> {
    let analysis = session.borrow().analysis(UpdateRate::Idle).unwrap();
    analysis.groups.iter().map(|group| group.best.fit().unwrap().curve.values[0].round()).collect()
}

fn has_slope_in_slider(session: &RefCell<Session>, slope: f64) -> bool {
    let ViewSettings::Fit(settings) = session.borrow().document().settings.clone() else {
        panic!("expected a Fit document")
    };
    let range = settings.sliders[0].range;
    range.contains(slope) && range.width() < 10.0 * slope
}

#[test]
fn preparation_reconciles_the_sliders_within_the_same_undo_step() {
    let session = open_large_table();
    let original = session.borrow().document().clone();
    apply_filter(&session, "site = A");
    assert!(session.borrow().document().is_costly_change_from(&original));
    assert!(!has_slope_in_slider(&session, 1.0));
    block_on(Session::prepare_analysis(session.clone()));
    assert!(has_slope_in_slider(&session, 1.0));
    session.borrow_mut().undo();
    assert!(*session.borrow().document() == original);
}

#[test]
fn the_next_action_reconciles_the_sliders_if_no_preparation_ran() {
    let session = open_large_table();
    apply_filter(&session, "site = A");
    session.borrow_mut().apply(FitAction::ResetZoom.into(), None);
    assert!(has_slope_in_slider(&session, 1.0));
}

#[test]
fn a_change_between_any_two_steps_gives_the_results_of_the_new_document() {
    for step_count in 0.. {
        let session = open_large_table();
        apply_grouping(&session);
        let mut task = Session::prepare_analysis(session.clone());
        if (0..step_count).any(|_| run_step(task.as_mut()).is_ready()) {
            return assert!(step_count > 10, "only {step_count} steps");
        }
        assert_eq!(list_slopes(&session), [1.0, 100.0, 200.0]);
        apply_filter(&session, "site = B or site = C");
        block_on(task);
        assert_eq!(list_slopes(&session), [100.0, 200.0]);
    }
}

#[test]
fn a_filtered_large_table_has_a_link_but_no_inline_address() {
    let session = open_large_table();
    apply_filter(&session, "x < 10");
    let document = session.borrow().document().clone();
    assert_eq!(encode_address_bar(&document, None), None);
    let shared = redact_document(&document, ShareScope::UsedColumns);
    assert_eq!(shared.dataset.table.row_count(), 30);
    assert!(encode_link(&shared).is_some());
}
