//! Synthetic sheets saved by LibreOffice 7.4 in the US English and German locales.

use mse_lab::core::data::ExclusionReason;

use crate::support::*;

fn read_fixture(name: &str) -> Vec<u8> {
    let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/import/files/libreoffice");
    std::fs::read(format!("{directory}/{name}")).unwrap()
}

#[test]
fn every_format_and_locale_of_one_sheet_gives_the_same_table() {
    let expected: [(&str, [f64; 6]); 8] = [
        ("Date (h since 2026-06-14 22:00)", [0.0, 1.5, 3.0, 4.5, 6.0, 7.5]),
        ("Time", [22.0, 23.5, 25.0, 26.5, 28.0, 29.5]),
        ("Water (mL)", [1250.5, 980.25, 1100.0, 2040.75, 1500.5, 760.0]),
        ("Humidity (%)", [61.5, 64.0, 70.0, 72.5, 68.0, 65.5]),
        ("Cost (€)", [3.5, 4.25, 12.0, 7.5, 1250.0, 9.75]),
        ("Misting (min)", [262.5, 317.5, 370.0, 441.5, 510.0, 565.5].map(|s| s / 60.0)),
        ("Height (cm)", [12.25, 13.5, 15.75, 14.5, 18.25, 21.0]),
        ("Share", [0.1, 0.19, 0.25, 0.39, 0.5, 0.59]),
    ];
    for locale in ["en", "de"] {
        for format in ["xlsx", "xls", "ods", "csv"] {
            let name = format!("greenhouse-{locale}.{format}");
            let table = parse_table(read_fixture(&name));
            assert_eq!(get_labels(&table), expected.map(|(label, _)| label), "{name}");
            assert_eq!(get_values(&table), expected.map(|(_, values)| values), "{name}");
            assert_eq!(*table.excluded_rows, [6], "{name}");
            assert_eq!(table.get_row_label(6), "Bench as a whole", "{name}");
        }
    }
}

#[test]
fn a_hidden_row_is_excluded_and_an_error_cell_is_skipped() {
    for format in ["xlsx", "xls", "ods"] {
        let table = parse_table(read_fixture(&format!("hidden-row.{format}")));
        assert_eq!(*table.auto_excluded_rows, [(2, ExclusionReason::Hidden)], "{format}");
        assert_values(
            &table,
            &[&[1.0, 2.0, 4.0, 5.0, 6.0, 7.0], &[3.0, 5.0, 9.0, 11.0, MISSING, 15.0]],
        );
    }
}
