//! Persistence of import metadata in documents, storage and links.

use std::rc::Rc;

use mse_lab::core::data::ExclusionReason;
use mse_lab::import::{ImportOverrides, OverrideChange, import_table};
use mse_lab::state::document::{Dataset, DatasetEdit, Document, View};
use mse_lab::state::saved::{ShareScope, redact_document};
use mse_lab::state::session::{Memo, OpenedFiles, SourceFile};

use super::support::*;

#[test]
fn exclusion_reasons_notes_and_time_units_are_saved() {
    let file = "n,Time,y,Mark\nAna,23:00,10,1/9\nBen,23:30,31,2/9\nCy,0:10,35,7/9\nTotal,,76,\n";
    let document = Document::new_fit(import_dataset(file), &Memo::default());
    let (before, after) = (&document.dataset, round_trip_link(&document).dataset);
    assert_eq!(
        format_columns(&after),
        [
            "Time (min since 23:00) [0.0, 30.0, 70.0, NaN]",
            "y [10.0, 31.0, 35.0, 76.0]",
            "n [Ana|Ben|Cy|Total]",
            "Mark [1/9|2/9|7/9|]"
        ]
    );
    assert_eq!(*after.table.auto_excluded_rows, [(3, ExclusionReason::Total)]);
    assert_eq!((after.table.notes.len(), &after.table.notes), (1, &before.table.notes));
}

#[test]
fn shared_links_omit_notes_and_hidden_rows() {
    let mut table = parse_table("x,y,Secret\n1,10,1/9\n2,31,2/9\n4,35,7/9\n");
    (table.excluded_rows, table.auto_excluded_rows) =
        (vec![1].into(), vec![(1, ExclusionReason::Hidden)].into());
    let document = Document::new_fit(Dataset::from_user_table("Mine", table), &Memo::default());
    let shared = round_trip_link(&redact_document(&document, ShareScope::UsedColumns)).dataset;
    assert_eq!(format_columns(&shared), ["x [1.0, NaN, 4.0]", "y [10.0, NaN, 35.0]"]);
    assert!(shared.table.notes.is_empty());
}

#[test]
fn a_hidden_row_is_shared_with_all_columns_only_after_it_is_included() {
    let mut table = parse_table("Name,x,y,z\nAna,1,10,5\nSecret,2,31,3\nCy,4,35,9\n");
    (table.excluded_rows, table.auto_excluded_rows) =
        (vec![1].into(), vec![(1, ExclusionReason::Hidden)].into());
    let memo = Memo::default();
    let document = Document::new_fit(Dataset::from_user_table("Mine", table), &memo);
    let share_row = |document: &Document| {
        let table =
            round_trip_link(&redact_document(document, ShareScope::AllColumns)).dataset.table;
        let values = Vec::from_iter(
            table.list_numeric_columns().into_iter().map(|index| table.columns[index].values[1]),
        );
        format!("{} {values:?} {}", table.get_row_label(1), table.get_row_label(2))
    };
    assert_eq!(share_row(&document), " [NaN, NaN, NaN] Cy");
    let included = document.apply_action(DatasetEdit::ToggleExcluded(1).into(), &memo);
    assert_eq!(share_row(&included), "Secret [2.0, 31.0, 3.0] Cy");
}

#[test]
fn reimporting_keeps_the_document_id_and_each_import_keeps_its_report() {
    let (mut files, memo) = (OpenedFiles::default(), Memo::default());
    let content = "a,b\n1,10\n2,31\n4,35\n";
    let file = Rc::new(SourceFile { name: "f.csv".into(), content });
    let mut open = |before: &Document, overrides: ImportOverrides| {
        let outcome = import_table(content.as_bytes(), &overrides, &mut |_| {});
        let read = (outcome.result.unwrap(), outcome.report.unwrap().into());
        files.create_document(before, (file.clone(), overrides), read, &memo)
    };
    let preset = Document::default_for_view(View::Fit);
    let first = open(&preset, ImportOverrides::default());
    let second = open(&first, ImportOverrides::default().with_change(OverrideChange::LastRow(2)));
    assert!(first.id == second.id && first.id != preset.id);
    let edited = first.apply_action(DatasetEdit::DeleteRow(0).into(), &memo);
    let last_row = |document| files.find_import(document).map(|import| import.report.last_row);
    assert_eq!([&edited, &second, &preset].map(last_row), [Some(3), Some(2), None]);
}
