//! Selected ranges of cells, and hidden columns.

use mse_lab::core::data::column_inference::infer_fit_columns;
use mse_lab::core::data::{ImportNoteKind, Table};
use mse_lab::import::{CellRange, ColumnKind, ImportError, OverrideChange, RowRole, import_table};
use rust_xlsxwriter::Workbook;

use crate::support::*;

const SIDE_BY_SIDE: &str =
    "Run 7,,,,\nLoad,Sag,,Time (s),Speed\n1,9,,2,10\n2,7,,4,31\n3,2,,8,35\nchecked,12,,9,50\n";
const PLATE: &str = "Reader,M200,,\nGain,80,,\n,,,\nCycle,1,2,3\nTime,0:00:00,0:10:00,0:25:00\nA1 (mV),11,25,32\nA2,7,OVER,19\n,,,\nEnd,17,,\n";

fn select(text: &str) -> OverrideChange {
    OverrideChange::Range(Some(CellRange::parse(text).unwrap()))
}

#[test]
fn a_range_round_trips_through_its_notation() {
    for (text, expected) in [("B3:F20", "B3:F20"), (" $ab$12 : a1", "A1:AB12")] {
        assert_eq!(CellRange::parse(text).unwrap().to_string(), expected);
    }
    for text in ["", "B3", "B0:C4", "3:20", "B:F", "é1:B2", "AAAA1:B2", "A1:B99999999999"] {
        assert_eq!(CellRange::parse(text), None, "{text}");
    }
}

#[test]
fn only_the_selected_cells_are_read_and_the_report_shows_all() {
    let outcome = import_with_overrides(SIDE_BY_SIDE, &[select("D2:E5")]);
    let (table, report) = (outcome.result.unwrap(), outcome.report.unwrap());
    assert_eq!(get_labels(&table), ["Time (s)", "Speed"]);
    assert_values(&table, &[&[2.0, 4.0, 8.0], &[10.0, 31.0, 35.0]]);
    assert_eq!(table.find_source_line(0), Some(3));
    assert_eq!(report.excerpt[2].cells, ["1", "9", "", "2", "10"]);
    let roles = [0, 1, 2, 5].map(|row| report.excerpt[row].role);
    assert_eq!(roles, [RowRole::Ignored, RowRole::Header, RowRole::Data, RowRole::Ignored]);
}

#[test]
fn a_swapped_range_reads_each_row_with_its_own_type_and_unit() {
    let changes = [select("A5:D7"), OverrideChange::Transposed(true)];
    let outcome = import_with_overrides(PLATE, &changes);
    let (table, report) = (outcome.result.unwrap(), outcome.report.unwrap());
    assert_eq!(get_labels(&table), ["Time (min)", "A1 (mV)", "A2"]);
    assert_values(&table, &[&[0.0, 10.0, 25.0], &[11.0, 25.0, 32.0], &[7.0, MISSING, 19.0]]);
    assert!(report.has_row_variables && report.columns.len() == 3 && report.column_count == 4);
}

#[test]
fn a_range_without_numbers_is_rejected_and_can_be_changed() {
    for range in ["A1:A9", "X50:Z60", "A3:D3"] {
        for is_transposed in [false, true] {
            let changes = [select(range), OverrideChange::Transposed(is_transposed)];
            let outcome = import_with_overrides(PLATE, &changes);
            assert!(matches!(outcome.result, Err(ImportError::Rejected(_))), "{range}");
            assert_eq!(outcome.report.unwrap().excerpt.len(), 9);
        }
    }
}

#[test]
fn a_reply_to_a_prompt_keeps_the_range() {
    let file = "a;b;c\n1;1,250;7\n2;2,500;9\n5;3,750;4\n";
    let Err(ImportError::Ambiguous(prompt)) =
        import_with_overrides(file, &[select("A1:B3")]).result
    else {
        panic!("expected a prompt");
    };
    let outcome = import_table(file.as_bytes(), &prompt.options[1].overrides, &mut |_| ());
    assert_values(&outcome.result.unwrap(), &[&[1.0, 2.0], &[1.25, 2.5]]);
}

#[test]
fn a_row_with_an_unquoted_comma_is_skipped_in_a_range() {
    let file = "x,y\n1,700\n2,900\n3,1,300\n4,950\n";
    let changes = [OverrideChange::Separator(mse_lab::import::Separator::Comma), select("A1:B5")];
    let table = import_with_overrides(file, &changes).result.unwrap();
    assert_eq!(format!("{:?}", get_values(&table)[1]), "[700.0, 900.0, NaN, 950.0]");
}

/// The columns "Pupil" and "Salary" are hidden, and so is the second row of data.
fn build_workbook_with_hidden_cells() -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["Pupil", "Salary", "Height", "Span"]).unwrap();
    let rows = [[501, 150, 148], [777, 163, 166], [640, 171, 170], [912, 184, 189]];
    for (row, values) in (1..).zip(rows) {
        sheet.write(row, 0, format!("Name {row}")).unwrap().write_row(row, 1, values).unwrap();
    }
    sheet.set_column_range_hidden(0, 1).unwrap().set_row_hidden(2).unwrap();
    workbook.save_to_buffer().unwrap()
}

fn import_hidden_cells(changes: &[OverrideChange]) -> Table {
    import_with_overrides(build_workbook_with_hidden_cells(), changes).result.unwrap()
}

#[test]
fn a_hidden_column_is_read_only_after_it_is_given_a_kind() {
    let table = import_hidden_cells(&[]);
    assert_eq!(
        (get_labels(&table), infer_fit_columns(&table)),
        (vec!["Height".into(), "Span".into()], (0, 1))
    );
    assert!(table.find_label_column().is_none());
    assert_eq!(
        get_notes(&table, ImportNoteKind::UnparsedColumn)[1],
        "The column “Salary” was not read: it is hidden in the sheet."
    );
    assert_eq!(get_labels(&import_hidden_cells(&[select("A1:D5")])), ["Height", "Span"]);
    let restored = import_hidden_cells(&[OverrideChange::Kind(1, ColumnKind::Number)]);
    assert_eq!(get_labels(&restored), ["Salary", "Height", "Span"]);
}

#[test]
fn a_hidden_row_does_not_become_a_column() {
    let swap = OverrideChange::Transposed(true);
    for table in [
        import_hidden_cells(std::slice::from_ref(&swap)),
        import_hidden_cells(&[select("B1:D5"), swap]),
    ] {
        assert_values(&table, &[&[150.0, 148.0], &[171.0, 170.0], &[184.0, 189.0]]);
    }
}

#[test]
fn hidden_columns_are_detected_in_each_workbook_format() {
    let files: [&[u8]; 3] = [
        include_bytes!("files/libreoffice/hidden-column.xlsx"),
        include_bytes!("files/libreoffice/hidden-column.xls"),
        include_bytes!("files/libreoffice/hidden-column.ods"),
    ];
    for file in files {
        let table = parse_table(file);
        let names = Vec::from_iter(table.columns.iter().map(|column| column.name.as_str()));
        assert_eq!(names, ["Height", "Arm span", "Name"]);
    }
}
