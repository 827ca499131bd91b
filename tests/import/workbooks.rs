//! Import of xlsx, xls and ods. The three `class` files contain the same two sheets.

use std::io::{Cursor, Read, Write};

use mse_lab::core::data::{ExclusionReason, ImportNoteKind};
use mse_lab::import::{ImportError, OverrideChange, SourceFormat};
use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::*;

pub const CLASS_FILES: [&[u8]; 3] = [
    include_bytes!("files/class.xlsx"),
    include_bytes!("files/class.xls"),
    include_bytes!("files/class.ods"),
];

fn build_xlsx(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet());
    workbook.save_to_buffer().unwrap()
}

fn build_zip(name: &str, chunk: &[u8], repeat_count: usize) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    (0..repeat_count).for_each(|_| zip.write_all(chunk).unwrap());
    zip.finish().unwrap().into_inner()
}

fn build_ods_of_ones(rows: usize, columns: usize) -> Vec<u8> {
    let xml = format!(
        r#"<table:table table:name="Ones"><table:table-row table:number-rows-repeated="{rows}">
        <table:table-cell table:number-columns-repeated="{columns}" office:value-type="float"
        office:value="1"/></table:table-row></table:table>"#
    );
    build_zip("content.xml", xml.as_bytes(), 1)
}

#[test]
fn each_format_opens_on_its_first_sheet_with_a_table() {
    for file in CLASS_FILES {
        let sheets = vec!["Notes".into(), "Measurements".into()];
        assert_eq!(import_report(file).source_format, SourceFormat::Workbook { sheets, sheet: 1 });
        let table = parse_table(file);
        assert_eq!(
            get_labels(&table)[..4],
            ["Height (cm)", "Arm span (cm)", "Measured (days since 2026-03-04 09:00)", "Start"]
        );
        assert_eq!(get_values(&table)[0], [150.0, 160.0, 170.0, 165.0, 180.0]);
        assert_eq!(table.columns[1].values[1], 161.125);
        assert_eq!(*table.columns[1].unparsed_cells, [(3, "absent".into())]);
        assert_eq!(get_values(&table)[2][..2], [0.0, 24.5 / 24.0]);
        assert_eq!(get_values(&table)[3], [9.0, 9.5, 10.25, 11.0, 14.75]);
        assert_eq!([table.get_row_label(1), table.get_row_label(2)], ["Ben", "Cléo"]);
        assert_eq!(table.find_source_line(0), Some(4));
        assert_eq!(table.ignored_lines, [(1, "Class survey".into())]);
        assert_eq!(*table.auto_excluded_rows, [(5, ExclusionReason::Average)]);
    }
}

#[test]
fn percentages_are_imported_as_displayed() {
    for file in CLASS_FILES {
        let column = &parse_table(file).columns[4];
        assert_eq!((&*column.unit, &column.values[..2]), ("%", &[7.0, 95.0][..]));
    }
}

#[test]
fn a_selected_sheet_without_a_table_is_rejected_by_name() {
    for (sheet, cause) in [(0, "“Notes”"), (2, "no sheet 3")] {
        let outcome = import_with_overrides(CLASS_FILES[0], &[OverrideChange::Sheet(sheet)]).result;
        assert!(
            matches!(&outcome, Err(ImportError::Rejected(reason)) if reason.contains(cause)),
            "{outcome:?}"
        );
    }
}

#[test]
fn stored_numbers_are_exact_beside_numbers_typed_as_text() {
    let file = build_xlsx(|sheet| {
        let euros = Format::new().set_num_format("#,##0.00 [$€-407]");
        sheet.write_row(2, 1, ["a", "b"]).unwrap();
        sheet.write_row(3, 1, [1.234, 1e-300]).unwrap();
        sheet.write(4, 1, "2,5").unwrap();
        sheet.write_with_format(4, 2, 0.1 + 0.2, &euros).unwrap();
        sheet.write(4, 5, "a note at the side").unwrap();
    });
    let table = parse_table(file);
    assert_eq!(get_labels(&table), ["a", "b (€)"]);
    assert_values(&table, &[&[1.234, 2.5], &[1e-300, 0.1 + 0.2]]);
}

#[test]
fn sparse_or_repeated_cells_over_the_limits_are_rejected() {
    let corners = |column| {
        build_xlsx(|sheet| {
            sheet.write(0, 0, 1).unwrap().write(1_048_575, column, 2).unwrap();
        })
    };
    assert_rejected(corners(16_383), "limit of 2000");
    assert_rejected(corners(1_999), "50 million cells");
    assert_values(&parse_table(build_ods_of_ones(3, 2)), &[&[1.0; 3], &[1.0; 3]]);
    assert_rejected(build_ods_of_ones(1, 16_384), "limit of 2000");
    assert_rejected(build_ods_of_ones(1_000_000, 2_000), "50 million cells");
}

#[test]
fn oversized_and_non_workbook_archives_are_rejected() {
    assert_rejected(build_zip("content.xml", &vec![b' '; 1_000_000], 201), "200 MB");
    assert_rejected(build_zip("data.csv", b"1,2\n", 1), "Unzip it");
}

#[test]
fn a_hidden_sheet_is_not_selected_by_default() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for is_hidden in [true, false] {
        let sheet = workbook.add_worksheet().set_hidden(is_hidden).set_active(!is_hidden);
        sheet.write_row_matrix(0, 0, [[1, 2], [3, 5], [4, 9]]).unwrap();
    }
    let source_format = import_report(workbook.save_to_buffer().unwrap()).source_format;
    assert!(matches!(source_format, SourceFormat::Workbook { sheet: 1, .. }));
}

#[test]
fn a_format_changes_no_value() {
    type FormattedCells = &'static [(f64, &'static str)];
    let cases: [(FormattedCells, &str, &[f64]); 9] = [
        (&[(1.6e6, "0.0,,\"M\""), (2_450_001.0, "0.0,,\"M\"")], "y", &[1.6e6, 2_450_001.0]),
        (&[(1500.0, "$#,##0,\"K\""), (900.0, "$#,##0")], "y ($)", &[1500.0, 900.0]),
        (&[(1500.0, "0.0,\" kg\""), (250.0, "0.0,\" kg\"")], "y (kg)", &[1.5, 0.25]),
        (&[(0.1, ""), (0.275, "0%"), (0.5, "")], "y", &[0.1, 0.275, 0.5]),
        (&[(0.1, "0%"), (0.275, ""), (0.5, "0%")], "y (%)", &[10.0, 27.5, 50.0]),
        (&[(2.0, r"_-* #,##0.00\ _€_-"), (3.5, r"0.0\%")], "y", &[2.0, 3.5]),
        (&[(2.0, "0.0 \"kg\""), (3.5, "[Red]0.0 \"kg\"")], "y (kg)", &[2.0, 3.5]),
        (&[(40.0, ""), (45.0, "d-mmm"), (52.0, "")], "y", &[40.0, 45.0, 52.0]),
        (&[(0.5 / 24.0, "[h]:mm"), (30.0 / 24.0, "[h]:mm")], "y (h)", &[0.5, 30.0]),
    ];
    for (cells, label, expected) in cases {
        let table = parse_table(build_xlsx(|sheet| {
            sheet.write_row(0, 0, ["x", "y"]).unwrap();
            for (row, &(number, code)) in (1..).zip(cells) {
                let format = Format::new().set_num_format(code);
                sheet.write(row, 0, row).unwrap();
                sheet.write_with_format(row, 1, number, &format).unwrap();
            }
        }));
        assert_eq!(
            (&*get_labels(&table)[1], &*get_values(&table)[1]),
            (label, expected),
            "{cells:?}"
        );
    }
}

#[test]
fn errors_name_the_unsupported_document_type() {
    assert_rejected(build_zip("word/document.xml", b"<w/>", 1), "a Word file");
    assert_rejected(build_zip("ppt/presentation.xml", b"<p/>", 1), "a presentation");
    for file in CLASS_FILES {
        assert_rejected(&file[..1500], "cut off");
    }
}

/// Random corruption rarely preserves xls framing, so this changes one record type at a time.
#[test]
fn a_record_of_the_wrong_length_never_panics() {
    const RECORD_TYPES: [u16; 25] = [
        0x0006, 0x000A, 0x0017, 0x0018, 0x0022, 0x002F, 0x003C, 0x0042, 0x0085, 0x00BD, 0x00D6,
        0x00E0, 0x00E5, 0x00FC, 0x00FD, 0x0200, 0x0203, 0x0204, 0x0205, 0x0207, 0x0221, 0x027E,
        0x041E, 0x04BC, 0x0809,
    ];
    let original = include_bytes!("files/libreoffice/hidden-row.xls");
    let open = || cfb::CompoundFile::open(Cursor::new(original.to_vec())).unwrap();
    let mut records = Vec::new();
    open().open_stream("Workbook").unwrap().read_to_end(&mut records).unwrap();
    let (mut offset, mut success_count) = (0, 0);
    while let Some(&[_, _, low, high]) = records.get(offset..offset + 4) {
        for record_type in RECORD_TYPES {
            let mut file = open();
            let corrupt =
                [&records[..offset], &record_type.to_le_bytes(), &records[offset + 2..]].concat();
            file.open_stream("Workbook").unwrap().write_all(&corrupt).unwrap();
            success_count +=
                usize::from(run_import(file.into_inner().into_inner(), &[]).result.is_ok());
        }
        offset += 4 + usize::from(u16::from_le_bytes([low, high]));
    }
    assert!(success_count > 100, "the damage must get past the file's outer checks");
}

#[test]
fn a_scaled_format_agrees_with_its_heading() {
    let table = parse_table(build_xlsx(|sheet| {
        let millions = Format::new().set_num_format("0.0,,");
        sheet.write_row(0, 0, ["Sales (£m)", "Cost (£)"]).unwrap();
        sheet.write_row_with_format(1, 0, [1.6e6, 1.2e6], &millions).unwrap();
    }));
    assert_eq!(get_labels(&table), ["Sales (£m)", "Cost (£)"]);
    assert_values(&table, &[&[1.6], &[1.2e6]]);
    let format_row = |number: u32| {
        format!(
            r#"<table:table-row><table:table-cell office:value-type="float" office:value="{number}">
            <text:p>{:.1}M</text:p></table:table-cell></table:table-row>"#,
            f64::from(number) / 1e6
        )
    };
    let xml =
        format!("<table:table>{}</table:table>", [1_600_000, 2_450_000].map(format_row).concat());
    let column = &parse_table(build_zip("content.xml", xml.as_bytes(), 1)).columns[1];
    assert_eq!((&*column.unit, &column.values[..]), ("", &[1.6e6, 2.45e6][..]));
}

#[test]
fn placeholder_results_of_formulas_are_not_values() {
    let table = parse_table(build_xlsx(|sheet| {
        sheet.write_row(0, 0, ["x", "Calculated", "Uncalculated", "Zero"]).unwrap();
        for row in 1..4 {
            let formula = Formula::new(format!("=A{}-1", row + 1));
            sheet.write(row, 0, row).unwrap().write(row, 3, 0).unwrap();
            sheet.write(row, 1, formula.clone().set_result((row - 1).to_string())).unwrap();
            sheet.write(row, 2, formula).unwrap();
        }
    }));
    assert_eq!(get_labels(&table), ["x", "Calculated", "Zero"]);
    assert_values(&table, &[&[1.0, 2.0, 3.0], &[0.0, 1.0, 2.0], &[0.0; 3]]);
    let notes = get_notes(&table, ImportNoteKind::UnparsedColumn);
    assert!(notes[0].contains("“Uncalculated” was not read: its formulas were never"), "{notes:?}");
}

#[test]
fn a_first_sheet_of_notes_or_settings_is_not_selected() {
    for (name, column_count, expected) in [("Sheet1", 1, 1), ("Read me", 2, 1), ("Run 1", 2, 0)] {
        let mut workbook = Workbook::new();
        let first = workbook.add_worksheet().set_name(name).unwrap();
        for row in 0..9 {
            first.write(row, 0, format!("Setting {row}")).unwrap();
            first.write_row(row, 1, vec![row * row % 7; column_count]).unwrap();
        }
        workbook.add_worksheet().write_row_matrix(0, 0, [[1, 2], [3, 5], [4, 9]]).unwrap();
        let source_format = import_report(workbook.save_to_buffer().unwrap()).source_format;
        assert!(
            matches!(source_format, SourceFormat::Workbook { sheet, .. } if sheet == expected),
            "{name}"
        );
    }
}

#[test]
fn a_part_that_many_sheets_share_is_read_once() {
    let sheets: String =
        (0..100).map(|index| format!(r#"<sheet name="{index}" r:id="a"/>"#)).collect();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("xl/workbook.xml", sheets),
        ("xl/_rels/workbook.xml.rels", r#"<Relationship Id="a" Target="s.xml"/>"#.into()),
        ("xl/s.xml", format!("<sheetData>{}</sheetData>", " ".repeat(3_000_000))),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    // Reading the part for each sheet would pass the limit of 200 MB.
    assert_rejected(zip.finish().unwrap().into_inner(), "It is empty");
}
