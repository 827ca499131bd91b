//! Conversion of dates and times to elapsed time.

use mse_lab::core::data::ImportNoteKind;
use mse_lab::import::{ColumnKind, OverrideChange};

use crate::support::*;

/// Imports a file whose first column has `header` and `cells`. Returns its label and values.
fn import_first_column(header: &str, cells: &[&str]) -> (String, Vec<f64>) {
    let row = |(row, cell)| format!("{cell};{row},5\n");
    let rows: String = cells.iter().enumerate().map(row).collect();
    let table = parse_table(format!("{header};y\n{rows}"));
    (get_labels(&table).remove(0), get_values(&table).remove(0))
}

#[test]
fn timestamps_become_elapsed_time_in_a_suitable_unit() {
    let cases: [(&[&str], &str, &[f64]); 10] = [
        (&["23:00", "23:30", "0:00", "0:30"], "min since 23:00", &[0.0, 30.0, 60.0, 90.0]),
        (&["01:00", "00:00", "23:00", "20:00"], "h since 20:00", &[5.0, 4.0, 3.0, 0.0]),
        (
            &["8:00", "20:00", "8:00", "20:00", "8:00"],
            "h since 08:00",
            &[0.0, 12.0, 24.0, 36.0, 48.0],
        ),
        (&["22:00:00", "24:00:00", "27:00:00"], "h since 22:00", &[0.0, 2.0, 5.0]),
        (&["11:59:58 PM", "12:00:01 AM"], "s since 23:59:58", &[0.0, 3.0]),
        (
            &["2026-03-04 10:00:00", "2026-03-04 10:04:00"],
            "min since 2026-03-04 10:00",
            &[0.0, 4.0],
        ),
        (
            &["2026-03-04T10:00:00.125", "2026-03-04T10:00:00.250"],
            "s since 2026-03-04 10:00",
            &[0.0, 0.125],
        ),
        (&["30.12.2025", "02.01.2026"], "days since 2025-12-30", &[0.0, 3.0]),
        (
            &["20251230", "20251231", "20260101", "20260102", "20260105"],
            "days since 2025-12-30",
            &[0.0, 1.0, 2.0, 3.0, 6.0],
        ),
        (&["30.12", "02.01", "28.02", "01.03"], "days since 30 December", &[0.0, 3.0, 60.0, 61.0]),
    ];
    for (cells, unit, expected) in cases {
        let actual = import_first_column("When", cells);
        assert_eq!(actual, (format!("When ({unit})"), expected.to_vec()), "{cells:?}");
    }
}

#[test]
fn two_years_or_more_are_calendar_years() {
    let actual = import_first_column("When", &["01.2022", "01.2023", "01.2025"]);
    assert_eq!(actual, ("When".into(), vec![2022.0, 2023.0, 2025.0]));
}

#[test]
fn stopwatch_times_are_minutes_and_seconds() {
    let cases: [(&str, &[&str], &str, &[f64]); 6] = [
        ("Time", &["4:30.0", "3:15.0"], "Time (min)", &[4.5, 3.25]),
        ("Time", &["0:00", "0:30", "1:00", "1:30"], "Time (min)", &[0.0, 0.5, 1.0, 1.5]),
        ("Time", &["24:30", "31:15", "22:45"], "Time (min)", &[24.5, 31.25, 22.75]),
        ("Time", &["58:30", "1:02:15", "55:00"], "Time (min)", &[58.5, 62.25, 55.0]),
        ("Time (mm:ss)", &["12:30", "14:15"], "Time (min)", &[12.5, 14.25]),
        ("Time (s)", &["1:05.5", "0:59.0"], "Time (s)", &[65.5, 59.0]),
    ];
    for (header, cells, label, expected) in cases {
        assert_eq!(
            import_first_column(header, cells),
            (label.into(), expected.to_vec()),
            "{cells:?}"
        );
    }
    assert_eq!(
        get_notes(&parse_table("km,Time\n5,24:30\n10,51:00\n"), ImportNoteKind::Assumption),
        ["The column “Time” was read as minutes and seconds."]
    );
}

#[test]
fn clock_times_are_unwrapped_across_midnight() {
    let actual = import_first_column("Bed", &["23:00", "0:30", "22:15", "1:00", "23:30"]);
    assert_eq!(actual.1, [23.0, 24.5, 22.25, 25.0, 23.5]);
}

#[test]
fn adjacent_date_and_time_columns_are_merged() {
    let diary =
        parse_table("Day,Time,Temp\n2026-06-14,9:00,5\n,21:00,6\n2026-06-16,9:00,8\n,15:00,7\n");
    assert_eq!(get_labels(&diary)[0], "Day (h since 2026-06-14 09:00)");
    assert_eq!(get_values(&diary)[0], [0.0, 12.0, 48.0, 54.0]);
    let sunrise = parse_table("Day,Sunrise\n2026-03-01,6:45\n2026-03-08,6:30\n");
    assert_values(&sunrise, &[&[0.0, 7.0], &[6.75, 6.5]]);
}

#[test]
fn a_merged_time_column_is_not_selected_as_y() {
    let row = |hour: usize| {
        format!("01/{}/1988,{:02}:00,{}\n", 13 + hour / 24, 1 + hour % 24, hour * hour % 17)
    };
    let rows: String = (0..48).map(row).collect();
    let log = parse_table(format!("Date (MM/DD/YYYY),Time (HH:MM),Wind\n{rows}"));
    assert_eq!(log.columns[0].name, "Date");
    assert_eq!(mse_lab::core::data::column_inference::infer_fit_columns(&log), (0, 2));
}

#[test]
fn dates_that_can_be_compared_share_one_scale() {
    let table = parse_table("due,done\n2026-03-01,2026-03-03\n2026-03-10,2026-03-09\n");
    assert_values(&table, &[&[0.0, 9.0], &[2.0, 8.0]]);
}

#[test]
fn the_time_unit_can_be_overridden() {
    let file = "Day,y\n2026-01-01,5\n2026-01-15,6\n";
    let in_unit = |unit: &str| {
        let table =
            import_with_overrides(file, &[OverrideChange::Unit(0, unit.into())]).result.unwrap();
        get_values(&table).remove(0)
    };
    assert_eq!(in_unit("weeks"), [0.0, 2.0]);
    assert_eq!(in_unit("h"), [0.0, 336.0]);
    assert_eq!(in_unit("years"), [2026.0, 2026.0 + 14.0 / 365.0]);
}

#[test]
fn decimals_that_resemble_dates_stay_decimals() {
    assert_imports("x,y\n10.11,1\n12.05,2\n", &[&[10.11, 12.05], &[1.0, 2.0]]);
    assert_imports("x;y\n10.11;1\n12.05;2\n", &[&[10.11, 12.05], &[1.0, 2.0]]);
}

#[test]
fn six_digit_dates_use_the_field_order_that_gives_a_sequence() {
    let read = |cells: &str| {
        let rows: String = cells.split(' ').map(|cell| format!("{cell},5.5\n")).collect();
        format_cells(&parse_table(format!("Date,y\n{rows}")), 0)
    };
    let expected = read("1958-03-29 1999-12-25 2001-12-15");
    assert_eq!(read("580329 991225 011215"), expected);
    assert_eq!(read("29/03/58 25/12/99 15/12/01"), expected);
    let expected = read("2024-03-01 2024-03-02 2024-03-03");
    for cells in ["240301 240302 240303", "010324 020324 030324", "030124 030224 030324"] {
        assert_eq!(read(cells), expected, "{cells}");
    }
    assert_imports("Count,y\n240301,1\n240302,5\n", &[&[240_301.0, 240_302.0], &[1.0, 5.0]]);
}

#[test]
fn invalid_six_digit_dates_are_not_parsed_as_serial_dates() {
    let as_dates = [OverrideChange::Kind(0, ColumnKind::Date)];
    let table = import_with_overrides("a,x,y\n019945,1,2\n018877,2,3\n", &as_dates).result.unwrap();
    assert!(get_values(&table)[0].iter().all(|value| value.is_nan()));
}

#[test]
fn a_second_header_line_above_a_blank_line_is_not_data() {
    let table = parse_table(
        "Station Sample Weight  CO2\n code   date          (ppmv)\n\n\
        MLO    580329   4     316.1\nMLO    580405   6     317.3\nMLO    991225   7     368.0\n",
    );
    assert_eq!(table.row_count(), 3);
    assert_eq!(get_labels(&table), ["Sample", "Weight", "CO2 (ppmv)"]);
}
