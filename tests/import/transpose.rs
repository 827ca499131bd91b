//! Table transposition.

use mse_lab::core::data::Table;
use mse_lab::core::text::ColumnType;
use mse_lab::import::{OverrideChange, transpose_table};

use crate::support::*;

fn import_transposed(file: &str) -> Table {
    import_with_overrides(file, &[OverrideChange::Transposed(true)]).result.unwrap()
}

#[test]
fn row_names_become_headers() {
    let table = import_transposed("x (s),1,2,3\ny,2,NA,6");
    assert_eq!(get_labels(&table), ["x (s)", "y"]);
    assert_values(&table, &[&[1.0, 2.0, 3.0], &[2.0, MISSING, 6.0]]);
    assert_eq!(*table.columns[1].unparsed_cells, [(1, "NA".into())]);
    assert_values(&transpose_table(&table).unwrap(), &[&[1.0, 2.0], &[2.0, MISSING], &[3.0, 6.0]]);
}

#[test]
fn headers_of_numbers_or_dates_become_the_first_column() {
    let years = import_transposed("Country,2019,2020,2021\nPeru,5,6,7\n");
    assert_eq!(get_labels(&years), ["Year", "Peru"]);
    assert_values(&years, &[&[2019.0, 2020.0, 2021.0], &[5.0, 6.0, 7.0]]);
    let days = import_transposed("Town,2020-01-01,2020-02-01\nA,5,6\nB,7,8\n");
    assert_eq!(days.columns[0].column_type, ColumnType::Date);
    assert_eq!(format_cells(&days, 0), ["2020-01-01", "2020-02-01"]);
    let doses = import_transposed("dose,-10,20\n1,5,6\n2,7,8\n");
    assert_eq!(get_labels(&doses)[1..], ["dose 1", "dose 2"]);
    assert_values(&doses, &[&[-10.0, 20.0], &[5.0, 6.0], &[7.0, 8.0]]);
}

#[test]
fn text_headers_become_row_labels() {
    let table = import_transposed("Pupil,Ana,Ben\nHeight,150,160\nSpan,148,161\n");
    assert_eq!(get_labels(&table), ["Height", "Span"]);
    assert_eq!([table.get_row_label(0), table.get_row_label(1)], ["Ana", "Ben"]);
}

#[test]
fn too_many_rows_are_rejected() {
    assert!(
        transpose_table(&parse_table("1,2\n".repeat(2001)))
            .unwrap_err()
            .to_string()
            .contains("2001 rows")
    );
    assert!(transpose_table(&Table::default()).unwrap_err().to_string().contains("empty"));
}

#[test]
fn a_horizontal_table_is_transposed_unless_overridden() {
    for (file, labels) in [
        ("x,1,2,3,4,5\nf(x),2,4,7,8,9\n", &["x", "f(x)"][..]),
        ("Load (N)\t1\t2\t3\t4\t5\nSag (mm)\t2\t4\t7\t8\t9\n", &["Load (N)", "Sag (mm)"]),
        ("x: 1, 2, 3, 4, 5\ny: 2, 4, 7, 8, 9\n", &["x", "y"]),
        ("t;1;2;3;4;5\nu;2;4;7;8;9\nv;5;1;4;2;3\n", &["t", "u", "v"]),
        ("Year,2019,2020,2021,2022,2023\nSales,2,4,7,8,9\n", &["Year", "Sales"]),
        ("Pupil,A,B,C,D,E\nHours,1,2,3,4,5\nMark,2,4,7,8,9\n", &["Hours", "Mark"]),
    ] {
        let table = parse_table(file);
        assert_eq!(get_labels(&table), labels, "{file}");
        assert_eq!(get_values(&table)[1], [2.0, 4.0, 7.0, 8.0, 9.0], "{file}");
        assert!(import_report(file).is_transposed && table.notes[0].text.contains("swapped"));
        let original = import_with_overrides(file, &[OverrideChange::Transposed(false)]);
        assert_eq!(original.result.unwrap().list_numeric_columns().len(), 5, "{file}");
    }
    for file in
        ["Ana,1,2\nBen,3,5\n", "Ana,7,2,5,1,4\nBen,3,5,1,1,2\nCy,4,9,2,8,3\n", "1,2,3,4\n2,4,7,8"]
    {
        assert!(!import_report(file).is_transposed, "{file}");
    }
}
