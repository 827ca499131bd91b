//! Joins on several keys, and the ids in Score's labels and exports.

use mse_lab::state::document::{DatasetEdit, Document};
use mse_lab::state::export::{SheetFormat, export_calculations};
use mse_lab::state::saved::{DocumentSnapshot, ShareScope, redact_document};
use mse_lab::state::session::Memo;

use super::support::{add_predictions, analyse_session, apply_action, list_model_mses, open_file};

/// Returns a table of actual values with every combination of two values of each key, and a file
/// of predictions in reverse order that are 2 too high.
fn create_files(keys: &[(&str, [&str; 2])]) -> (String, String) {
    let header: String = keys.iter().map(|(name, _)| format!("{name},")).collect();
    let format_line = |row: usize, offset: usize| {
        let cells = keys.iter().enumerate().map(|(bit, (_, values))| values[row >> bit & 1]);
        format!("{},{}\n", Vec::from_iter(cells).join(","), 90 + row * row % 23 + offset)
    };
    let rows = 0..1 << keys.len();
    let actual: String = rows.clone().map(|row| format_line(row, 0)).collect();
    let predicted: String = rows.rev().map(|row| format_line(row, 2)).collect();
    (format!("{header}actual\n{actual}"), format!("{header}forecast\n{predicted}"))
}

/// Exports as the worker does, from a snapshot without the unused columns.
fn export_csv(document: &Document) -> String {
    let document = DocumentSnapshot::for_export(document).into_document().unwrap();
    let mut bytes = Vec::new();
    export_calculations(&document, &Memo::default(), SheetFormat::Csv, &mut bytes, &mut |_| ())
        .unwrap();
    String::from_utf8(bytes).unwrap().trim_start_matches('\u{feff}').into()
}

#[test]
fn rows_are_matched_on_any_number_of_text_integer_and_date_keys() {
    let keys = [
        ("store", ["North", "South"]),
        ("item", ["101", "102"]),
        ("date", ["2024-04-01", "2024-04-02"]),
        ("size", ["small", "large"]),
        ("till", ["3", "8"]),
        ("colour", ["red", "blue"]),
        ("floor", ["2", "5"]),
        ("shelf", ["7", "4"]),
    ];
    for key_count in 2..=keys.len() {
        let (actual, predicted) = create_files(&keys[..key_count]);
        let analysis = add_predictions(&mut open_file(&actual), "tree.csv", &predicted).unwrap();
        let report = &analysis.settings.joins[0].1;
        assert_eq!((report.keys.len(), report.matched), (key_count, 1 << key_count));
        assert_eq!(list_model_mses(&analysis), [("tree", 4.0)], "{key_count} keys");
    }
}

#[test]
fn a_key_need_not_be_the_column_that_names_the_rows() {
    let mut session = open_file("city,ref,y\nOslo,ab,1.5\nRome,cd,7");
    let analysis = add_predictions(&mut session, "tree.csv", "ref,p\ncd,9\nab,3.5").unwrap();
    assert_eq!(analysis.settings.joins[0].1.keys, ["ref"]);
    assert_eq!(list_model_mses(&analysis), [("tree", 4.0)]);
}

#[test]
fn the_keys_of_a_join_are_in_labels_and_exports_but_not_in_a_link() {
    let (actual, predicted) = create_files(&[
        ("store", ["North", "South"]),
        ("item", ["101", "102"]),
        ("date", ["2024-04-01", "2024-04-02"]),
    ]);
    let mut session = open_file(&actual);
    let analysis = add_predictions(&mut session, "tree.csv", &predicted).unwrap();
    assert_eq!(analysis.format_row_label(5), "South / item 101 / 2024-04-02");
    let csv = export_csv(session.document());
    assert!(csv.starts_with("Row,store,item,date,actual,tree,"), "{csv}");
    assert!(csv.contains("\n6,South,101,2024-04-02,92,94,-2,4"), "{csv}");
    let shared = redact_document(session.document(), ShareScope::UsedColumns).dataset.table;
    assert!(shared.columns.iter().all(|column| column.name != "store" && column.name != "item"));
}

#[test]
fn ids_are_inferred_until_they_distinguish_the_rows() {
    for (file, label, header) in [
        ("Id,actual,pred\n7,10,11\n3,25,22\n", "Id 3", "Row,Id,actual,"),
        ("Id,actual,pred\n1,10,11\n2,25,22\n3,9,9\n", "Id 2", "Row,Id,actual,"),
        (",actual,pred\n0,10,11\n1,25,22\n2,9,9\n", "Row 2", "Row,actual,"),
        (
            "shop,owner,item,actual,pred\nN,Al,tea,10,11\nN,Al,jam,25,22\nS,Bo,tea,9,9\n",
            "N / jam",
            "Row,shop,item,actual,",
        ),
    ] {
        let session = open_file(file);
        assert_eq!(analyse_session(&session).format_row_label(1), label);
        assert!(export_csv(session.document()).starts_with(header), "{file}");
    }
}

#[test]
fn the_models_follow_a_deleted_column() {
    let mut session = open_file("week,actual,tree,ridge\n1,10,11,12\n2,25,24,27\n3,18,19,16\n");
    let analysis = apply_action(&mut session, DatasetEdit::DeleteColumn(0));
    assert_eq!(list_model_mses(&analysis), [("tree", 1.0), ("ridge", 4.0)]);
    assert_eq!(analysis.settings.order_column, None);
    let analysis = apply_action(&mut session, DatasetEdit::DeleteColumn(1));
    assert_eq!(list_model_mses(&analysis), [("ridge", 4.0)]);
    session.undo();
    let analysis = apply_action(&mut session, DatasetEdit::DeleteColumn(0));
    assert!(
        analysis.needs_actual_column() && analysis.settings.is_valid_for(&analysis.dataset.table)
    );
}
