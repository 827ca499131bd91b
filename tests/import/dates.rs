//! Dates whose meaning depends on their column: centuries, offsets, frequencies and parts.

use mse_lab::core::data::column_inference::infer_fit_columns;
use mse_lab::core::data::{ExclusionReason, ImportNoteKind, Table};

use crate::support::*;

/// Imports the `|`-separated `cells` as the first column of a table.
fn import_dates(cells: &str) -> Table {
    let rows = cells.split('|').zip(1..).map(|(cell, row)| format!("{cell};{}\n", row * row % 11));
    parse_table(format!("Date;y\n{}", rows.collect::<String>()))
}

#[test]
fn two_digit_years_follow_the_order_of_their_column() {
    for (cells, expected) in [
        ("1/15/13|1/15/41|1/15/69|1/15/97|1/15/11", &[1913, 1941, 1969, 1997, 2011][..]),
        ("15.01.11|15.01.80|15.01.50|15.01.20", &[2011, 1980, 1950, 1920]),
        ("Jan-90|Jan-20|Jan-50|Jan-80|Jan-10", &[1890, 1920, 1950, 1980, 2010]),
        ("15.01.1899|15.01.00|15.01.01|15.01.02", &[1899, 1900, 1901, 1902]),
        ("130115|410115|690115|970115", &[1913, 1941, 1969, 1997]),
        ("15.01.85|15.01.05|15.01.62|15.01.99|15.01.71", &[1985, 2005, 1962, 1999, 1971]),
        (
            "Jan-30|Jan-40|Jan-50|Jan-60|Jan-30|Jan-40|Jan-50",
            &[1930, 1940, 1950, 1960, 1930, 1940, 1950],
        ),
    ] {
        let table = import_dates(cells);
        let years: Vec<i32> = table.columns[0].values.iter().map(|&year| year as i32).collect();
        assert_eq!(years, expected, "{cells}");
        let range = format!("{} to {}.", years.iter().min().unwrap(), years.iter().max().unwrap());
        let notes = get_notes(&table, ImportNoteKind::Assumption);
        assert!(notes.iter().any(|note| note.ends_with(&range)), "{notes:?}");
    }
    assert!(import_dates("15.01.1913|2011-01-15").notes.is_empty());
}

#[test]
fn a_utc_offset_applies_to_every_row_in_either_date_order() {
    for cells in [
        "02/03/2024 02:00 +10:00|03/03/2024 02:00 +10:00|13/03/2024 02:00 +10:00",
        "03/02/2024 02:00 +1000|03/03/2024 2:00 AM +10:00|03/13/2024 02:00 GMT+10",
    ] {
        let table = import_dates(cells);
        assert_eq!(get_labels(&table)[0], "Date (days since 2024-03-01 16:00)");
        assert_eq!(get_values(&table)[0], [0.0, 1.0, 11.0], "{cells}");
    }
}

#[test]
fn only_the_finest_of_stacked_frequencies_is_included() {
    for (cells, expected) in [
        ("2022|2022 Q1|2022 Q2|2022 JAN|2022 FEB|2022 MAR|2022 APR", &[0, 1, 2][..]),
        ("2022-Q1|2022-Q2|2022-Q3|2022-Q4|2022|2023-Q1", &[4]),
        ("2022M01|2022M02|2022M03|2022Q1|2022M04", &[3]),
        ("Nov 1971|1974|Jun 1978|Feb 1982|Oct 1985", &[]),
    ] {
        let expected: Vec<_> =
            expected.iter().map(|&row| (row, ExclusionReason::OtherPeriod)).collect();
        assert_eq!(*import_dates(cells).auto_excluded_rows, expected, "{cells}");
    }
}

#[test]
fn date_parts_are_combined_into_the_default_x_column() {
    for (file, label, expected) in [
        (
            "Year,Month,Day,v\n2023,12,30,5\n2024,1,2,9\n2024,1,9,7",
            "days since 2023-12-30",
            [0.0, 3.0, 10.0],
        ),
        (
            "Tag;Monat;Jahr;v\n30;Dez;2023;5\n2;Jan;2024;9\n9;Jan;2024;7",
            "days since 2023-12-30",
            [0.0, 3.0, 10.0],
        ),
        ("YEAR,DOY,v\n2023,364,5\n2024,2,9\n2024,9,7", "days since 2023-12-30", [0.0, 3.0, 10.0]),
        (
            "YY MM DD hh mm v\n2024 1 1 23 30 5\n2024 1 2 0 0 9\n2024 1 2 0 30 7",
            "min since 2024-01-01 23:30",
            [0.0, 30.0, 60.0],
        ),
        (
            "Year,Period,v\n2023,M01,5\n2024,M01,9\n2023,M01,7",
            "months since 2023-01-01",
            [0.0, 12.0, 0.0],
        ),
        (
            "Année;Trimestre;v\n2023;T1;5\n2024;T1;9\n2023;T1;7",
            "months since 2023-01-01",
            [0.0, 12.0, 0.0],
        ),
    ] {
        let table = parse_table(file);
        let (x, y) = infer_fit_columns(&table);
        assert_eq!(table.columns[x].label(), format!("Date ({label})"), "{file}");
        assert_eq!(
            (&table.columns[x].values[..], &*table.columns[y].name),
            (&expected[..], "v"),
            "{file}"
        );
    }
    let ages = parse_table("Year,Month,v\n3,4,5\n5,11,9\n6,2,7");
    assert_eq!(get_labels(&ages), ["Year", "Month", "v"]);
}
