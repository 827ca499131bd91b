use mse_lab::state::document::{Dataset, DatasetEdit};
use mse_lab::state::table::{CellCursor, TableView};

use super::support::*;

#[test]
fn the_first_entry_determines_the_column_type_and_unit() {
    for (texts, expected) in [
        (["50 g", "60"], "x (g) [50.0, 60.0]"),
        (["₹5", "₹1,20,000"], "x (₹) [5.0, 120000.0]"),
        (["04.01.2024", "11 Jan 2024"], "x (days since 2024-01-04) [0.0, 7.0]"),
        (["4:30", "12:15"], "x (min) [4.5, 12.25]"),
        (["9:30", "2:15 PM"], "x [9.5, 14.25]"),
    ] {
        let first = enter_text(&Dataset::new_empty(&["x", "y"]), 0, &[0], texts[0]).unwrap();
        assert_eq!(format_columns(&enter_text(&first, 1, &[0], texts[1]).unwrap())[0], expected);
    }
}

#[test]
fn input_of_the_wrong_type_or_unit_is_rejected_with_the_reason() {
    let dataset = import_dataset("Mass (kg),Day\n1,2026-01-01\n2,2026-01-05\n");
    for (column, text, reason) in [
        (0, "50 mL", "is in mL, which can’t be converted to kg"),
        (0, "5 apples", "is in apples"),
        (0, "7x", "is not a number"),
        (0, "2026-01-01", "is not a number"),
        (0, "1,234", "1234 or 1.234"),
        (1, "03/04/2026", "the day or the month first"),
        (1, "soon", "is not a date"),
    ] {
        let error = enter_text(&dataset, 0, &[column], text).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_date_or_time_is_converted_to_the_column_unit() {
    for (file, text, expected) in [
        ("Year,y\n2001,1\n2005,2\n", "2024-07-02", 2024.5),
        ("Day,y\n2026-01-01,1\n2026-01-05,2\n", "15 Jan", 14.0),
        ("Time,y\n23:00,1\n23:30,2\n0:10,3\n", "1:00", 120.0),
        ("Time (min),y\n1,1\n2,2\n", "90 s", 1.5),
    ] {
        assert_eq!(parse_table(file).columns[0].input_format().parse(text), Ok(expected), "{text}");
    }
}

#[test]
fn a_paste_fills_from_its_cell_and_adds_rows_and_columns() {
    let dataset = import_dataset("a,b\n1,10\n2,20\n");
    let paste = |row, columns: &[usize], text| {
        format_columns(&enter_text(&dataset, row, columns, text).unwrap())
    };
    assert_eq!(
        paste(1, &[1], "5\r\n\r\n7\r\n"),
        ["a [1.0, 2.0, NaN, NaN]", "b [10.0, 5.0, NaN, 7.0]"]
    );
    assert_eq!(paste(0, &[1], "1,250\n2,5"), ["a [1.0, 2.0]", "b [1.25, 2.5]"]);
    assert_eq!(
        paste(2, &[0, 1], "3\t30\n4\toops"),
        ["a [1.0, 2.0, 3.0, 4.0]", "b [10.0, 20.0, 30.0, NaN]"]
    );
    assert_eq!(paste(0, &[0, 1], "3.5, 4\n5, 6.5"), ["a [3.5, 5.0]", "b [4.0, 6.5]"]);
    assert_eq!(
        paste(0, &[1], "Tree\tMass (g)\n7\t8\n9\t11"),
        ["a [1.0, 2.0]", "Tree [7.0, 9.0]", "Mass (g) [8.0, 11.0]"]
    );
    assert!(enter_text(&dataset, 0, &[1], "1,250\n2,500").unwrap_err().contains("1250 or 1.250"));
    assert!(enter_text(&dataset, 0, &[1], "red\nblue").unwrap_err().contains("no number"));
    assert!(enter_text(&dataset, 0, &[1], &"1\n".repeat(60_000)).unwrap_err().contains("50,000"));
}

fn rename_column(dataset: &Dataset, column: usize, label: &str) -> Dataset {
    let label = label.into();
    dataset.apply_edit(DatasetEdit::RenameColumn { column, label }).unwrap()
}

#[test]
fn header_units_are_parsed_in_common_notations() {
    let dataset = import_dataset("a,b\n1,10\n2,20\n");
    for label in ["Length(cm)", "Length [cm]", "Length / cm"] {
        let column = &rename_column(&dataset, 0, label).table.columns[0];
        assert_eq!((&*column.name, &*column.unit), ("Length", "cm"), "{label}");
    }
    assert_eq!(
        format_columns(&rename_column(&dataset, 0, "b")),
        ["b 2 [1.0, 2.0]", "b [10.0, 20.0]"]
    );
}

#[test]
fn changing_the_unit_of_a_time_column_converts_its_values() {
    let log = import_dataset("Day,y\n2026-01-01,1\n2026-01-15,2\n");
    let in_weeks = rename_column(&log, 0, "Day (weeks since 2026-01-01)");
    assert_eq!(format_columns(&in_weeks)[0], "Day (weeks since 2026-01-01) [0.0, 2.0]");
    let in_years = rename_column(&in_weeks, 0, "When (years)");
    assert_eq!(*in_years.table.columns[0].values, [2026.0, 2026.0 + 14.0 / 365.0]);
    assert_eq!(
        format_columns(&rename_column(&in_years, 0, "When / days"))[0],
        "When (days since 2026-01-01) [0.0, 14.0]"
    );
}

#[test]
fn deleting_a_row_reindexes_labels_and_exclusion_reasons() {
    let dataset = import_dataset("n,x,y\nAna,1.5,10\nBenedikt,2.5,31\nCy,4.5,35\nTotal,8.5,76\n");
    let table = dataset.apply_edit(DatasetEdit::DeleteRow(1)).unwrap().table;
    assert_eq!([0, 1, 2].map(|row| table.get_row_label(row)), ["Ana", "Cy", "Total"]);
    assert!(table.is_excluded(2) && table.find_exclusion_reason(2).is_some());
}

#[test]
fn tab_and_enter_move_the_cursor() {
    let view = TableView {
        table: parse_table("a,b\n1,10\n2,20\n3,30\n").into(),
        columns: vec![0, 1],
        visible_rows: 0..2,
    };
    let press_key = |(row, field), key, has_shift, draft| {
        let cursor = view.move_cursor(CellCursor { row, field }, key, has_shift, draft);
        cursor.map(|cursor| (cursor.row, cursor.field))
    };
    assert_eq!(press_key((0, 0), "Tab", false, None), Some((0, 1)));
    assert_eq!(press_key((0, 1), "Tab", false, None), Some((1, 0)));
    assert_eq!(press_key((1, 0), "Tab", true, None), Some((0, 1)));
    assert_eq!(press_key((1, 1), "Tab", false, Some("5")), Some((2, 0)));
    assert_eq!(press_key((1, 1), "Tab", false, None), None);
    assert_eq!(press_key((0, 1), "Enter", false, None), Some((1, 1)));
    assert_eq!(press_key((2, 1), "Enter", false, None), Some((3, 0)));
    assert_eq!(press_key((0, 1), "Enter", false, Some("oops")), Some((0, 1)));
}

#[test]
fn the_sign_key_adds_or_removes_one_minus_sign() {
    for (text, expected) in [("", "-"), ("2.5", "-2.5"), ("-2.5", "2.5"), ("−2", "2"), ("+2", "-2")]
    {
        assert_eq!(mse_lab::state::table::toggle_sign(text), expected);
    }
}
