use std::io::Cursor;

use calamine::{Data, Range, Reader, Xlsx};
use mse_lab::core::data::{Column, Table};
use mse_lab::core::models::{Curve, Model};
use mse_lab::core::numeric::Line;
use mse_lab::state::document::{
    Dataset, DatasetEdit, DisplayToggle, Document, ExerciseRules, HoldOut, Preset, UserCurveId,
};
use mse_lab::state::export::{SheetFormat, export_calculations, to_file_stem};
use mse_lab::state::fit::FitAction;
use mse_lab::state::session::Memo;

use super::support::{
    create_fit_document, create_labelled_documents, create_preset_document, get_settings_mut,
    parse_table, round_trip_snapshot,
};

fn export_bytes(document: &Document, format: SheetFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    export_calculations(
        &round_trip_snapshot(document),
        &Memo::default(),
        format,
        &mut bytes,
        &mut |_| {},
    )
    .unwrap();
    bytes
}

fn export_csv(document: &Document) -> String {
    String::from_utf8(export_bytes(document, SheetFormat::Csv)).unwrap()
}

/// Exports `document` as CSV and parses it. Panics unless all rows have the same field count.
fn export_cells(document: &Document) -> Vec<Vec<String>> {
    let text = export_csv(document);
    let mut reader = ::csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

fn find_cell(cells: &[Vec<String>], row: &str, column: &str) -> String {
    let column = cells[0].iter().position(|cell| cell == column).unwrap();
    cells.iter().find(|cells| cells[0] == row).unwrap()[column].clone()
}

fn create_single_curve_document(file: &str, model: Model, line: Line) -> Document {
    let actions = [
        FitAction::StartManualFit,
        FitAction::SetModel(model.clone()),
        FitAction::SetCurve(UserCurveId::Red, Curve::from_line(model, line)),
    ];
    actions.into_iter().fold(create_fit_document(parse_table(file)), |document, action| {
        document.apply_action(action.into(), &Memo::default())
    })
}

#[test]
fn every_row_is_listed_and_unscored_rows_have_a_reason() {
    let file = "t (s),d (m)\n2,1\n-3,-7\n5,\n7,9\n9,30\n";
    let mut document = create_single_curve_document(file, Model::Line, Line::new(2.0, 0.0));
    document.dataset = document.dataset.apply_edit(DatasetEdit::ToggleExcluded(4)).unwrap();
    get_settings_mut(&mut document).data.hold_out = HoldOut::EveryFourth;
    assert_eq!(
        export_csv(&document),
        "\u{feff}Row,t (s),d (m),Red predicted y,Red residual,Red squared error,Note,\
         Estimated t (s),Estimated d (m),Standard error of the estimate,\
         95% prediction interval from,95% prediction interval to,Note on the estimate\n\
         1,2,1,4,-3,9,,,,,,,\n\
         2,-3,-7,-6,-1,1,,,,,,,\n\
         3,5,,,,,skipped: a number is missing,,10,,,,outside the data\n\
         4,7,9,,,,in the test set,,,,,,\n\
         5,9,30,,,,left out,,,,,,\n\
         Sum,,,,,10,,,,,,,\n\
         Count,,,,,2,,,,,,,\n\
         MSE,,,,,5,,,,,,,\n\
         RMSE,,,,,2.23606797749979,,,,,,,\n\
         MAE,,,,,2,,,,,,,\n\
         Equation,,,y = 2x,,,,,,,,,\n"
    );
}

#[test]
fn values_keep_full_precision() {
    let file = "a,b\n0.1,0.12345678901234568\n0.7,1e-200\n";
    let cells = export_cells(&create_single_curve_document(file, Model::Line, Line::new(3.0, 0.0)));
    let number = |row, column| find_cell(&cells, row, column).parse::<f64>().unwrap();
    assert_eq!(number("1", "Red predicted y"), 3.0 * 0.1);
    assert_eq!(number("1", "Red residual"), 0.12345678901234568 - 3.0 * 0.1);
    assert_eq!(number("2", "b"), 1e-200);
}

#[test]
fn under_a_log_model_the_errors_are_of_ln_y() {
    let document =
        create_single_curve_document("a,b\n2,8\n5,20\n", Model::Power, Line::new(1.0, 0.0));
    let cells = export_cells(&document);
    let number = |row, column| find_cell(&cells, row, column).parse::<f64>().unwrap();
    assert_eq!(number("1", "ln y"), 8_f64.ln());
    assert_eq!(number("1", "Red predicted ln y"), 2_f64.ln());
    assert!((number("MSE", "Red squared error") - 4_f64.ln().powi(2)).abs() < 1e-14);
}

#[test]
fn the_best_fit_is_omitted_when_the_rules_hide_it() {
    let mut document = create_preset_document(Preset::SixPoints);
    get_settings_mut(&mut document).display.set(DisplayToggle::BestFit, true);
    assert_eq!(find_cell(&export_cells(&document), "MSE", "Red squared error"), "1.125");
    assert!(export_csv(&document).contains("Best fit residual"));
    document =
        document.with_rules(ExerciseRules { hide_best_fit: true, ..ExerciseRules::default() });
    assert!(!export_csv(&document).contains("Best fit"));
}

#[test]
fn models_are_scored_on_the_same_rows() {
    let file = "id,actual,predicted a,predicted b\n1,10,12,9\n2,20,25,\n3,35,31,35\n";
    let cells =
        export_cells(&Document::new_score(Dataset::from_user_table("Mine", parse_table(file))));
    assert_eq!(find_cell(&cells, "1", "predicted a residual"), "-2");
    assert_eq!(find_cell(&cells, "2", "predicted a squared error"), "");
    assert_eq!(find_cell(&cells, "MSE", "predicted a squared error"), "10");
    assert_eq!(find_cell(&cells, "MSE", "predicted b squared error"), "0.5");
}

#[test]
fn no_cell_starts_a_formula_and_negative_numbers_stay_numbers() {
    let formulas = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t=1", "a;=1", "a\n=1", "\",=1"];
    for document in formulas.into_iter().flat_map(create_labelled_documents) {
        let cells = export_cells(&document);
        assert_eq!(cells[1][2], "-1.5");
        let texts = cells.iter().flatten();
        let texts = texts.filter(|cell| cell.parse::<f64>().is_err());
        for field in texts.flat_map(|text| text.split([';', '\t', '\n'])) {
            let starts_formula = field.trim_start().starts_with(['=', '+', '-', '@']);
            assert!(!starts_formula, "{field:?}");
        }
    }
    let [ordinary, _] = create_labelled_documents("Cléo, \"A-1\"");
    assert_eq!(export_cells(&ordinary)[1][1], "Cléo, \"A-1\"");
}

#[test]
fn file_names_are_sanitised() {
    assert_eq!(to_file_stem("Moore’s law"), "moores-law-mse");
    assert_eq!(to_file_stem("../Größe: 1/2?"), "größe-1-2-mse");
    assert_eq!(to_file_stem("?"), "mse");
}

fn export_sheets(document: &Document) -> Vec<(String, Range<Data>)> {
    let file = Cursor::new(export_bytes(document, SheetFormat::Xlsx));
    Xlsx::new(file).unwrap().worksheets()
}

#[test]
fn the_workbook_has_the_numbers_of_the_csv_as_numbers() {
    let document = create_preset_document(Preset::SixPoints);
    let (csv, sheet) = (export_cells(&document), export_sheets(&document).remove(0).1);
    assert_eq!(sheet.height(), csv.len());
    for (row, column, cell) in sheet.cells() {
        let text = csv[row][column].as_str();
        let expected = match text.parse() {
            Ok(number) => Data::Float(number),
            Err(_) if text.is_empty() => Data::Empty,
            Err(_) => Data::String(text.into()),
        };
        assert_eq!(*cell, expected);
    }
}

#[test]
fn text_in_the_workbook_stays_text() {
    for text in ["=1+1", "<b>&amp;</b>", "_x0041_", "007", "1/2"] {
        for document in create_labelled_documents(text) {
            let sheet = export_sheets(&document).remove(0).1;
            assert_eq!(sheet[(1, 1)], Data::String(text.into()));
        }
    }
}

#[test]
fn rows_beyond_the_sheet_limit_continue_on_a_second_sheet() {
    let create_column = || Column::new("x", "", (0..1_048_580).map(f64::from).collect());
    let document = Document::new_score(Dataset::from_user_table(
        "Long",
        Table::new(vec![create_column(), create_column()]),
    ));
    let mut workbook = Xlsx::new(Cursor::new(export_bytes(&document, SheetFormat::Xlsx))).unwrap();
    let second = workbook.worksheet_range("MSE Lab 2").unwrap();
    assert_eq!(
        [&second[(0, 0)], &second[(1, 0)]],
        [&Data::String("Row".into()), &Data::Float(1_048_576.0)]
    );
}

fn export_sheet_xml(document: &Document) -> String {
    let bytes = export_bytes(document, SheetFormat::Xlsx);
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    std::io::read_to_string(archive.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap()
}

#[test]
fn only_character_codes_are_escaped_in_xlsx_text() {
    let table = parse_table("acc_x,a_x0041_b\n1,2\n2,5\n4,6\n");
    let xml = export_sheet_xml(&create_fit_document(table));
    assert!(xml.contains(">acc_x<") && xml.contains(">a_x005F_x0041_b<"), "{xml}");
}

#[test]
fn each_xlsx_column_is_wider_than_its_cells() {
    let file = "t,Concentration of dissolved oxygen\n1,2\n2,5\n4,6\n";
    let xml = export_sheet_xml(&create_fit_document(parse_table(file)));
    let sheet = roxmltree::Document::parse(&xml).unwrap();
    let find_all = |name| sheet.descendants().filter(move |node| node.has_tag_name(name));
    let widths: Vec<usize> =
        find_all("col").map(|column| column.attribute("width").unwrap().parse().unwrap()).collect();
    assert_eq!(widths[1..3], [10, 35]);
    for row in find_all("row") {
        assert_eq!(row.children().count(), widths.len());
        for (cell, &width) in row.children().zip(&widths) {
            let text = cell.descendants().find(|node| node.is_text()).and_then(|node| node.text());
            assert!(text.unwrap_or_default().chars().count() < width, "{text:?}");
        }
    }
}

#[test]
fn a_hidden_row_is_exported_without_its_cells() {
    let mut table = parse_table("Name,x,y\nAna,1,10\nSecret,2,777\nCy,4,35\nDi,5,38\n");
    (table.excluded_rows, table.auto_excluded_rows) =
        (vec![1].into(), vec![(1, mse_lab::core::data::ExclusionReason::Hidden)].into());
    let cells = export_cells(&create_fit_document(table));
    assert_eq!(cells[2].concat(), "2left out: hidden in the sheet");
    assert_eq!(cells[3][..4], ["3", "Cy", "4", "35"]);
}
