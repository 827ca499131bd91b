//! The import report and user overrides.

use mse_lab::core::data::ExclusionReason;
use mse_lab::import::{ColumnKind, OverrideChange, RowRole, Separator, SourceFormat};

use crate::support::*;

const SAMPLE_CSV: &str = "Spring\n\nName,x,y\n,cm,N\nA,1.5,10\nB,2.25,oops\nC,4,35\nD,5,41\nTotal,12.75,86\n\nLoad,Sag\n7,8\n9,11\n";

#[test]
fn the_report_lists_source_cells_and_row_roles() {
    let report = import_report(SAMPLE_CSV);
    let roles: Vec<RowRole> = report.excerpt.iter().map(|row| row.role).collect();
    let data = [RowRole::Data; 4];
    let preamble = [RowRole::Ignored, RowRole::Ignored, RowRole::Header, RowRole::Units];
    let expected = [
        &preamble[..],
        &data,
        &[RowRole::Excluded(ExclusionReason::Total)],
        &[RowRole::Ignored; 4],
    ];
    assert_eq!(roles, expected.concat());
    assert_eq!(report.excerpt[5].cells, ["B", "2.25", "oops"]);
    assert_eq!(report.excerpt[5].unparsed_columns, [2]);
    assert_eq!((report.header, report.first_row, report.last_row), (Some(2), 4, 8));
    assert_eq!(report.tables, ["Rows 3 to 9: Name | x | y", "Rows 11 to 13: Load | Sag"]);
    let columns: Vec<_> =
        report.columns.iter().map(|column| (column.kind, &*column.unit)).collect();
    assert_eq!(
        columns,
        [(ColumnKind::RowLabels, ""), (ColumnKind::Number, "cm"), (ColumnKind::Number, "N")]
    );
}

#[test]
fn the_excerpt_preserves_the_source_text_of_numbers() {
    let cells = ["1,50", "1,234", "-0.10", "007", "1e3", "12 kg", "123456789.123456789"];
    let report = import_report(format!("a;b;c;d;e;f;g\n{}", cells.join(";")));
    assert_eq!(report.excerpt[1].cells[..6], cells[..6]);
}

#[test]
fn the_excerpt_of_a_long_file_has_its_first_and_last_rows() {
    let report = import_report(format!("x,y\n{}", "1,2\n".repeat(100_000)));
    let rows: Vec<_> = report.excerpt.iter().map(|row| row.row).collect();
    assert!(rows.len() < 100 && rows.contains(&0) && rows.contains(&100_000), "{rows:?}");
}

#[test]
fn rows_tables_and_columns_can_be_overridden() {
    let read =
        |overrides: &[OverrideChange]| import_with_overrides(SAMPLE_CSV, overrides).result.unwrap();
    let second_table = read(&[OverrideChange::Table(1)]);
    assert_eq!(get_labels(&second_table), ["Load", "Sag"]);
    assert_values(&second_table, &[&[7.0, 9.0], &[8.0, 11.0]]);
    assert_eq!(get_labels(&read(&[OverrideChange::Header(Some(10))])), ["Load", "Sag"]);
    assert_eq!(get_labels(&read(&[OverrideChange::Header(Some(3))])), ["cm", "N"]);
    assert_values(
        &read(&[OverrideChange::FirstRow(6), OverrideChange::LastRow(7)]),
        &[&[4.0, 5.0], &[35.0, 41.0]],
    );
    assert_eq!(get_labels(&read(&[OverrideChange::Unit(1, "mm".into())])), ["x (mm)", "y (N)"]);
    let renamed = read(&[OverrideChange::Kind(1, ColumnKind::RowLabels)]);
    assert_eq!(
        (renamed.get_row_label(1), get_labels(&renamed)),
        ("2.25", vec!["Row".into(), "y (N)".into()])
    );
    assert_eq!(get_labels(&read(&[OverrideChange::Transposed(true)]))[..2], ["A", "B"]);
}

#[test]
fn a_row_of_numbers_can_be_made_the_header_or_not() {
    let doses = import_with_overrides("10,20\n5,6\n7,9\n", &[OverrideChange::Header(Some(0))])
        .result
        .unwrap();
    assert_eq!((get_labels(&doses), doses.row_count()), (vec!["10".into(), "20".into()], 2));
    let years = import_with_overrides(
        "Peru,2020,2021\nChad,5,6\nMali,7,9\n",
        &[OverrideChange::Header(None)],
    );
    assert_eq!(get_values(&years.result.unwrap())[0], [2020.0, 5.0, 7.0]);
}

#[test]
fn a_column_type_can_be_overridden() {
    let read = |cell: &str, kind| {
        let table =
            import_with_overrides(format!("x\ty\n1\t{cell}\n"), &[OverrideChange::Kind(1, kind)])
                .result
                .unwrap();
        format_cells(&table, 1).remove(0)
    };
    assert_eq!(read("1.234", ColumnKind::NumberWithComma), "1234");
    assert_eq!(read("03/04/2026", ColumnKind::DateMonthFirst), "2026-03-04");
    assert_eq!(read("45360", ColumnKind::Date), "2024-03-09");
    assert_eq!(read("12:30", ColumnKind::MinutesAndSeconds), "12.5");
    let codes = import_with_overrides(
        "x,y\n1,3\n2,-999\n3,4\n4,5\n",
        &[OverrideChange::KeepSentinels(true)],
    );
    assert_eq!(get_values(&codes.result.unwrap())[1][1], -999.0);
}

#[test]
fn the_separator_and_the_encoding_can_be_overridden() {
    let one_column =
        import_with_overrides("1,5\n2,25\n", &[OverrideChange::Separator(Separator::SingleColumn)]);
    assert_eq!(get_values(&one_column.result.unwrap())[1], [1.5, 2.25]);
    let bytes = encoding_rs::WINDOWS_1252.encode("x,d (µm)\n1,2\n").0;
    let outcome = import_with_overrides(bytes, &[OverrideChange::Encoding("windows-1252".into())]);
    assert_eq!(get_labels(&outcome.result.unwrap()), ["x", "d (µm)"]);
    let (encoding, separator) = ("windows-1252".into(), Separator::Comma);
    assert_eq!(outcome.report.unwrap().source_format, SourceFormat::Text { encoding, separator });
}

#[test]
fn an_override_that_selects_no_rows_still_gives_an_excerpt() {
    for row_override in [OverrideChange::FirstRow(usize::MAX), OverrideChange::LastRow(0)] {
        let outcome = import_with_overrides(SAMPLE_CSV, &[row_override]);
        assert!(outcome.result.is_err());
        assert_eq!(outcome.report.unwrap().excerpt.len(), 13);
    }
}
