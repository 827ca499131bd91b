//! Numbers, dates and encodings.

use mse_lab::core::data::ImportNoteKind;
use mse_lab::core::text::ColumnType;
use mse_lab::import::{ImportOverrides, import_table};

use crate::support::*;

/// Returns a tab-separated file with `cells` as its second column.
fn build_column_file(cells: &[&str]) -> String {
    let rows = cells.iter().enumerate().map(|(row, cell)| format!("{row}\t{cell}\n"));
    format!("x\ty\n{}", rows.collect::<String>())
}

#[test]
fn numbers_are_parsed_in_common_notations() {
    let cases: [(&[&str], &[f64], &str); 15] = [
        (&["-.18", "+2", "5.", "1E-3"], &[-0.18, 2.0, 5.0, 0.001], ""),
        (&["1,5", "-0,25", "1,5E+03"], &[1.5, -0.25, 1500.0], ""),
        (&["1,234.5", "12,34,567"], &[1234.5, 1234567.0], ""),
        (&["1.234,5", "2.000"], &[1234.5, 2000.0], ""),
        (&["1 234,5", "2\u{202f}000", "3'000"], &[1234.5, 2000.0, 3000.0], ""),
        (&["12,104", "0.330"], &[12104.0, 0.33], ""),
        (&["−3", "(4.5)", "6-", "１２"], &[-3.0, -4.5, -6.0, 12.0], ""),
        (&["$1,200", "-$5", "($7)", "$ (8)", "9"], &[1200.0, -5.0, -7.0, -8.0, 9.0], "$"),
        (&["3,50 €", "-1.200,00 €"], &[3.5, -1200.0], "€"),
        (&["12%", "7.5 %"], &[12.0, 7.5], "%"),
        (&["5 kg", "6kg", "300 g"], &[5.0, 6.0, 0.3], "kg"),
        (&["5", "6", "7k", "8 million", "9"], &[5.0, 6.0, 7e3, 8e6, 9.0], ""),
        (
            &["1", "NA", "***", "", "#DIV/0!", "inf"],
            &[1.0, MISSING, MISSING, MISSING, MISSING, MISSING],
            "",
        ),
        (&["1", "2", "3", "<5", "3-4", "1/2"], &[1.0, 2.0, 3.0, MISSING, MISSING, MISSING], ""),
        (&["1e60", "1e61", "1e999"], &[1e60, MISSING, MISSING], ""),
    ];
    for (cells, expected, unit) in cases {
        let column = &parse_table(build_column_file(cells)).columns[1];
        assert_eq!(format!("{:?}", *column.values), format!("{expected:?}"), "{cells:?}");
        assert_eq!(column.unit, unit, "{cells:?}");
    }
}

#[test]
fn unparsed_cells_keep_their_text() {
    let table = parse_table(build_column_file(&["1", "about 2", "", "1e99", "3"]));
    assert_eq!(*table.columns[1].unparsed_cells, [(1, "about 2".into()), (3, "1e99".into())]);
}

#[test]
fn an_adjacent_column_disambiguates_the_decimal_mark() {
    assert_imports("1,5;32,56\n", &[&[1.5], &[32.56]]);
    assert_imports("a;b\n12,104;0.330\n9,500;0.410\n", &[&[12104.0, 9500.0], &[0.33, 0.41]]);
    assert_imports("a;b\n12,104;0,33\n", &[&[12.104], &[0.33]]);
    assert_imports("a;b\n1,5;0.33\n", &[&[1.5], &[0.33]]);
    assert_imports("a,b\n1.234,2.345\n", &[&[1.234], &[2.345]]);
}

#[test]
fn the_last_row_disambiguates_a_long_column() {
    let rows = "1,234;03/04/2026\n".repeat(5000);
    let comma = parse_table(format!("a;b\n{rows}1,5;13/04/2026"));
    assert_eq!((comma.columns[0].values[0], &*format_cells(&comma, 1)[0]), (1.234, "2026-04-03"));
    let point = parse_table(format!("a;b\n{rows}1.5;04/13/2026"));
    assert_eq!((point.columns[0].values[0], &*format_cells(&point, 1)[0]), (1234.0, "2026-03-04"));
}

#[test]
fn a_column_that_starts_empty_is_still_read() {
    let table = parse_table(format!("a,b,c\n{}1,2,3\n", "1,2,\n".repeat(5000)));
    assert_eq!(table.columns[2].values[5000], 3.0);
}

#[test]
fn each_ambiguity_type_prompts_once() {
    let file = "day;a;b\n03/04/2026;1,234;5,678\n05/04/2026;2,000;6,000\n";
    let examples = |selections| -> Vec<_> {
        let options = expect_prompt(file, selections).options.into_iter();
        options.map(|option| format!("{}: {}", option.label, option.example)).collect()
    };
    assert_eq!(
        examples(&[]),
        ["Thousands separator: 1,234 is 1234", "Decimal comma: 1,234 is 1.234"]
    );
    assert_eq!(
        examples(&[1]),
        ["Day first: 03/04/2026 is 3 April 2026", "Month first: 03/04/2026 is 4 March 2026"]
    );
    let table = import_with_selections(file, &[1, 0]);
    assert_eq!(format_cells(&table, 0), ["2026-04-03", "2026-04-05"]);
    assert_eq!(get_values(&table)[1..], [[1.234, 2.0], [5.678, 6.0]]);
}

#[test]
fn mixed_decimal_marks_cause_a_prompt() {
    let file = build_column_file(&["1.5", "2,5"]);
    assert!(expect_prompt(&file, &[]).text.contains("mixes"));
    assert_values(&import_with_selections(&file, &[1]), &[&[0.0, 1.0], &[MISSING, 2.5]]);
}

#[test]
fn a_comma_that_may_be_a_delimiter_or_decimal_mark_causes_a_prompt() {
    for file in ["Height\n1,5\n2,25\n", "1,5\n2\n3,25\n", "1,050\n2,5\n"] {
        assert!(expect_prompt(file, &[]).text.contains("What does the comma do?"));
    }
    assert_values(
        &import_with_selections("Height\n1,5\n2,25\n", &[1]),
        &[&[1.0, 2.0], &[1.5, 2.25]],
    );
    assert_imports("1,5\n2,25\n", &[&[1.0, 2.0], &[5.0, 25.0]]);
}

#[test]
fn dates_are_parsed_in_common_formats() {
    for (cell, expected) in [
        ("2024-03-09", "2024-03-09"),
        ("2024/3/9", "2024-03-09"),
        ("09.03.2024", "2024-03-09"),
        ("3/19/24", "2024-03-19"),
        ("19-03-1999", "1999-03-19"),
        ("9 Mar 2024", "2024-03-09"),
        ("09-MAR-98", "1998-03-09"),
        ("Saturday, March 9th, 2024", "2024-03-09"),
        ("2024-03", "2024-03-01"),
        ("3001-05", "3001-05-01"),
        ("9. März 2024", "2024-03-09"),
        ("Mittwoch, 9. Oktober 2024", "2024-10-09"),
        ("1er août 2024", "2024-08-01"),
        ("févr.-24", "2024-02-01"),
        ("9 de enero de 2024", "2024-01-09"),
        ("Dicembre 2024", "2024-12-01"),
        ("9 mrt 2024", "2024-03-09"),
        ("set/2024", "2024-09-01"),
        ("9 października 2024", "2024-10-09"),
        ("9 МАЯ 2024", "2024-05-09"),
        ("2024-T2", "2024-04-01"),
        ("3/19/2024 2:05 PM UTC+2", "2024-03-19 12:05"),
        ("Sept 2024", "2024-09-01"),
        ("2024-Q3", "2024-07-01"),
        ("2024Q4", "2024-10-01"),
        ("Q1 2024", "2024-01-01"),
        ("3/19/2024 2:05 PM", "2024-03-19 14:05"),
        ("2024-03-09T14:05:30Z", "2024-03-09 14:05:30"),
        ("2024-01-01 01:00:00+05:30", "2023-12-31 19:30"),
    ] {
        let table = parse_table(build_column_file(&[cell, "1900-01-01"]));
        assert_eq!(format_cells(&table, 1)[0], expected, "{cell}");
    }
    assert_imports(
        &build_column_file(&["2024-07-02", "2023-02-29", "2020-01-01"]),
        &[&[0.0, 1.0, 2.0], &[2024.5, MISSING, 2020.0]],
    );
}

#[test]
fn times_are_hours_and_plain_numbers_are_never_dates() {
    let times = parse_table(build_column_file(&["9:30", "12:15 AM", "14:00:36"]));
    assert_eq!(times.columns[1].column_type, ColumnType::TimeOfDay);
    assert_eq!(*times.columns[1].values, [9.5, 0.25, 14.01]);
    let plain = parse_table("date,time\n20240309,1710000000\n2024.03,45000\n");
    assert!(plain.columns.iter().all(|column| column.column_type == ColumnType::Number));
}

#[test]
fn every_encoding_gives_the_same_headers() {
    let text = "Température (°C);Prix\n1,5;3 €\n2,5;4 €\n";
    let units = || format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>().into_iter();
    for bytes in [
        text.as_bytes().to_vec(),
        format!("\u{feff}{text}").into_bytes(),
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
    ] {
        assert_eq!(get_labels(&parse_table(bytes)), ["Température (°C)", "Prix (€)"]);
    }
}

#[test]
fn a_misdetected_encoding_does_not_affect_numbers() {
    for (text, expected) in [
        ("x,y\n1,£5.50\n2,£7.25\n", [5.5, 7.25]),
        ("x,d (µm)\n1,2\n2,3\n", [2.0, 3.0]),
        ("x;y\n1;¥5\n2;¥7\n", [5.0, 7.0]),
        ("x;y\n1;1\u{a0}234,5\u{a0}€\n2;12\u{a0}345,5\u{a0}€\n", [1234.5, 12345.5]),
    ] {
        let bytes = encoding_rs::WINDOWS_1252.encode(text).0;
        assert_values(&parse_table(bytes), &[&[1.0, 2.0], &expected]);
    }
}

#[test]
fn school_years_are_not_parsed_as_months() {
    let school_years = parse_table("year,n\n2011-12,5\n2012-13,6\n2013-14,8");
    assert_eq!(get_values(&school_years)[0], [2011.0, 2012.0, 2013.0]);
    let months = parse_table("month,n\n2005-05,5\n2005-06,6");
    assert_eq!(format_cells(&months, 0), ["2005-05-01", "2005-06-01"]);

    let ambiguous = "year,n\n2005-06,5\n2006-07,6";
    assert!(expect_prompt(ambiguous, &[]).text.contains("2005-06"));
    assert_eq!(get_values(&import_with_selections(ambiguous, &[1]))[0], [2005.0, 2006.0]);
}

#[test]
fn powers_of_ten_dashes_for_zero_and_minutes_are_read() {
    assert_imports("f,cost\n5.2×10^14,$4.50\n6 x 10^-3, $-   ", &[&[5.2e14, 6e-3], &[4.5, 0.0]]);
    let laps = parse_table("Lap (m),Time (min:s)\n400,0:45\n800,2:15");
    assert_eq!(get_labels(&laps), ["Lap (m)", "Time (min)"]);
    assert_eq!(get_values(&laps)[1], [0.75, 2.25]);
}

#[test]
fn an_unparsed_column_is_reported_with_the_reason() {
    for (file, expected) in [
        (
            "Name,Hours,Mark\nAl,2,12/20\nBo,3,14/20",
            &[
                "The column “Mark” was not read as numbers: “12/20” on line 2 is not one plain number, date or time.",
            ][..],
        ),
        ("x,y\n1,\n2,\n4,", &["The column “y” was not read: it holds no values."]),
        ("Name,Hours,Mark,\nAl,2,12,\nBo,3,14,", &[]),
    ] {
        assert_eq!(get_notes(&parse_table(file), ImportNoteKind::UnparsedColumn), expected);
    }
}

#[test]
fn flags_and_units_are_stripped_from_numbers() {
    let cases: [(&[&str], &[f64], &str); 10] = [
        (&["510", "520 b", "530 ep", "540 s"], &[510.0, 520.0, 530.0, 540.0], ""),
        (&["9.2*", "9.4**", "9.5†", "9.7 (p)", "9.9[1]"], &[9.2, 9.4, 9.5, 9.7, 9.9], ""),
        (&["26.7C", "27C", "-1.5C"], &[26.7, 27.0, -1.5], "C"),
        (&["12,-", "3,50", "1.200,– €"], &[12.0, 3.5, 1200.0], "€"),
        (&["₹5", "₹1,20,000"], &[5.0, 120_000.0], "₹"),
        (&["2.5D+02", "1.0d-01"], &[250.0, 0.1], ""),
        (&["5 kg*", "6 kg", "7 e"], &[5.0, 6.0, 7.0], "kg"),
        (&["1.2", "1.5", "900 g", "1.4"], &[1.2, 1.5, MISSING, 1.4], ""),
        (&["0.1", "28%", "0.35"], &[0.1, 0.28, 0.35], ""),
        (&["10%", "0.28", "35%"], &[10.0, 28.0, 35.0], "%"),
    ];
    for (cells, expected, unit) in cases {
        let column = &parse_table(build_column_file(cells)).columns[1];
        assert_eq!(format!("{:?}", *column.values), format!("{expected:?}"), "{cells:?}");
        assert_eq!(column.unit, unit, "{cells:?}");
    }
    assert_eq!(get_labels(&parse_table("Class,x,y\n5A,1,2\n5A,2,3\n5B,3,5\n6C,4,4\n")), ["x", "y"]);
}

#[test]
fn a_missing_value_sentinel_is_excluded_if_it_is_an_outlier() {
    for (cells, expected) in [
        (["3.5", "-999", "4", "-2"], [3.5, MISSING, 4.0, -2.0]),
        (["315.7", "-99.99", "317", "316.1"], [315.7, MISSING, 317.0, 316.1]),
        (["1013", "9999", "1009", "1021"], [1013.0, MISSING, 1009.0, 1021.0]),
        (["-1200", "-999", "300", "-40"], [-1200.0, -999.0, 300.0, -40.0]),
        (["850", "999", "720", "940"], [850.0, 999.0, 720.0, 940.0]),
        (["19", "999", "49", "29"], [19.0, 999.0, 49.0, 29.0]),
    ] {
        let table = parse_table(build_column_file(&cells));
        assert_eq!(format!("{:?}", *table.columns[1].values), format!("{expected:?}"));
        assert_eq!(
            get_notes(&table, ImportNoteKind::Assumption).len(),
            usize::from(expected[1].is_nan())
        );
    }
}

#[test]
fn the_region_informs_encoding_detection() {
    use encoding_rs::{UTF_8, WINDOWS_1250, WINDOWS_1252, WINDOWS_1254};
    for (region, encoding, heading) in [
        ("GB", WINDOWS_1252, "Length (µm)"),
        ("us", WINDOWS_1252, "Volume (cm³)"),
        ("PL", WINDOWS_1250, "Długość"),
        ("TR", WINDOWS_1254, "Sıcaklık"),
        ("419", UTF_8, "Año"),
    ] {
        let overrides = ImportOverrides { region: Some(region.into()), ..Default::default() };
        let text = format!("x,{heading}\n1,2\n2,3\n");
        let table = import_table(&encoding.encode(&text).0, &overrides, &mut |_| ()).result;
        assert_eq!(get_labels(&table.unwrap()), ["x", heading]);
    }
}

#[test]
fn the_detector_prefix_may_end_within_a_character() {
    for padding in ["", "a", "aa"] {
        let table = parse_table(format!("é{padding},x,y\n{}", "€€€,1,2\n".repeat(10_000)));
        assert_eq!(table.get_row_label(9_999), "€€€");
    }
}

#[test]
fn labels_that_resemble_foreign_month_names_stay_labels() {
    for label in ["Set", "Gen", "Out"] {
        let table = parse_table(format!("Name,x,y\n{label} 1,1,5\n{label} 2,2,7\n{label} 3,4,8\n"));
        assert_eq!(get_labels(&table), ["x", "y"]);
    }
}

#[test]
fn multipliers_and_prefixes_scale_their_numbers() {
    let cases: [(&str, &[&str], &[f64], &str); 20] = [
        ("y", &["$777m", "$1.97b", "-$5k", "$1,250m"], &[777e6, 1.97e9, -5e3, 1.25e9], "y ($)"),
        ("y", &["£900 million", "£1.2bn"], &[9e8, 1.2e9], "y (£)"),
        ("y", &["850 Mio. €", "1,2 Mrd. €", "40 k€"], &[8.5e8, 1.2e9, 4e4], "y (€)"),
        ("y", &["777m", "1.97b"], &[777e6, 1.97e9], "y"),
        ("y", &["950", "1.2K", "3.4M"], &[950.0, 1200.0, 3.4e6], "y"),
        ("y", &["850000", "1.2M", "1.5M"], &[8.5e5, 1.2e6, 1.5e6], "y"),
        ("y ($m)", &["510", "$777m", "$1.97b"], &[510.0, 777.0, 1970.0], "y ($m)"),
        ("y (millions)", &["67", "330", "1.4bn"], &[67.0, 330.0, 1400.0], "y (millions)"),
        ("y", &["900 µg", "1.2 mg", "340 µg"], &[900.0, 1200.0, 340.0], "y (µg)"),
        ("y", &["5 nF", "2 µF", "470 pF", "8 nF"], &[5.0, 2000.0, 0.47, 8.0], "y (nF)"),
        ("y (g)", &["900 mg", "2", "1.2 kg"], &[0.9, 2.0, 1200.0], "y (g)"),
        ("y", &["800 m", "1.5 km", "400 m"], &[800.0, 1500.0, 400.0], "y (m)"),
        ("y", &["30 min", "2 h", "45 min"], &[30.0, 120.0, 45.0], "y (min)"),
        ("y", &["290 K", "300 K"], &[290.0, 300.0], "y (K)"),
        ("y", &["5 mN", "7 mN"], &[5.0, 7.0], "y (mN)"),
        ("y", &["510", "520 b", "530 m", "540"], &[510.0, 520.0, 530.0, 540.0], "y"),
        ("y", &["3 tsp", "1 cup", "2 tsp"], &[3.0, MISSING, 2.0], "y (tsp)"),
        ("y", &["900 ľg", "1.2 mg", "340 ľg"], &[900.0, 1200.0, 340.0], "y (µg)"),
        ("y", &["90 мин", "1.5 ч", "40 мин"], &[90.0, MISSING, 40.0], "y (мин)"),
        ("y ($m)", &["510", "777", "1.97b"], &[510.0, 777.0, 1970.0], "y ($m)"),
    ];
    for (heading, cells, expected, label) in cases {
        let column = &parse_table(build_column_file(cells).replacen('y', heading, 1)).columns[1];
        assert_eq!(format!("{:?}", *column.values), format!("{expected:?}"), "{cells:?}");
        assert_eq!(column.label(), label, "{cells:?}");
    }
    let table = parse_table(build_column_file(&["950", "1.2K"]));
    assert!(!table.columns[1].notation.has_footnote_flags);
    assert_eq!(
        get_notes(&table, ImportNoteKind::Assumption),
        ["In “y”, “K” was read as thousand."]
    );
}
