//! Text entered into a column is read as the column's file was.

use mse_lab::core::numeric::PerAxis;
use mse_lab::import::{ImportError, ImportOverrides, import_table};
use mse_lab::state::document::{Dataset, DatasetEdit, Document, NewColumn};
use mse_lab::state::saved::{LinkPayload, encode_link};
use mse_lab::state::session::Memo;
use mse_lab::state::table::{ColumnFormat, ComputedCell};
use proptest::prelude::*;

use super::support::*;
use crate::checks::create_seeded_config;

const GERMAN_FILE: &str = "Tag;Umsatz\n1;1.012,50\n2;1.025,75\n3;1.038,00\n";
const DAY_FIRST_FILE: &str = "Datum;Wert\n16/03/2026;0,395\n17/03/2026;0,412\n18/03/2026;0,43\n";

/// Appends `text` to `column`, and returns the value that it became.
fn append_text(dataset: &Dataset, column: usize, text: &str) -> f64 {
    let row = dataset.table.row_count();
    enter_text(dataset, row, &[column], text).unwrap().table.columns[column].values[row]
}

#[test]
fn a_point_is_a_group_separator_in_a_file_with_decimal_commas() {
    let dataset = import_dataset(GERMAN_FILE);
    for (column, text) in [(1, "1.372"), (1, "1.372\n1.385"), (0, "1.372")] {
        assert_eq!(append_text(&dataset, column, text), 1372.0, "{text}");
    }
    assert_eq!(append_text(&dataset, 1, "1.5"), 1.5);
}

#[test]
fn ambiguous_numbers_and_dates_follow_the_file() {
    let dataset = import_dataset(DAY_FIRST_FILE);
    assert_eq!(append_text(&dataset, 1, "1,973"), 1.973);
    assert_eq!(append_text(&dataset, 0, "01/04/2026"), 16.0);
    let american = import_dataset("Date,y\n03/16/2026,0.5\n03/17/2026,1.5\n");
    assert_eq!(append_text(&american, 0, "04/01/2026"), 16.0);
    assert_eq!(append_text(&american, 1, "1,973"), 1973.0);
}

#[test]
fn calculated_and_arithmetic_columns_have_the_decimal_comma_of_their_table() {
    let dataset = import_dataset(GERMAN_FILE);
    let formula = NewColumn::parse_formula("Tag/4", &dataset.table, PerAxis::new(0, 1)).unwrap();
    let new = NewColumn { name: String::new(), unit: String::new(), formula };
    let table = dataset.apply_edit(DatasetEdit::AddColumn(new)).unwrap().table.clone();
    assert_eq!(
        ColumnFormat::from_data(&table.columns[2], 0..3).format_cell(&table.columns[2], 0),
        "0,25"
    );
    let format = ColumnFormat::from_computed([ComputedCell::Number(-12_345.5)].iter());
    assert_eq!(format.with_separator_from(&table).format_for_display(-12_345.5), "−12345,5");
}

#[test]
fn the_notation_is_saved() {
    let document = Document::new_fit(import_dataset(DAY_FIRST_FILE), &Memo::default());
    let link = encode_link(&document).unwrap();
    let Ok(LinkPayload::Inline(decoded, _)) = LinkPayload::parse(&link) else { panic!("{link}") };
    assert_eq!(append_text(&decoded.dataset, 1, "1,973"), 1.973);
    assert_eq!(append_text(&decoded.dataset, 0, "01/04/2026"), 16.0);
}

#[test]
fn cells_and_fields_show_text_that_reads_back_unchanged() {
    let edited = enter_text(&import_dataset(DAY_FIRST_FILE), 0, &[1], "1,973").unwrap();
    let column = &edited.table.columns[1];
    assert_eq!(ColumnFormat::from_data(column, 0..3).format_cell(column, 0), "1,973");
    assert_eq!(column.input_format().format(Some(1.372)), "1,372");
    assert_eq!(column.input_format().parse("1,372"), Ok(1.372));
    // A parameter may be copied from a card, which prints a decimal point.
    let parse_parameter = |text| column.input_format().parse_parameter(text).map_err(String::from);
    let message = "“12.912” could be 12912 or 12,912. Type one of those.";
    assert_eq!(parse_parameter("12.912"), Err(message.into()));
    assert_eq!(parse_parameter("12,912"), Ok(Some(12.912)));
    assert_eq!(parse_parameter("12.91"), Ok(Some(12.91)));
}

#[test]
fn a_pasted_block_in_another_notation_is_read_in_its_own() {
    let dataset = import_dataset(GERMAN_FILE);
    let pasted = enter_text(&dataset, 3, &[0, 1], "4.5\t1.372\n5\t1.385").unwrap();
    assert_eq!(pasted.table.columns[1].values[3..], [1.372, 1.385]);
    assert_eq!(append_text(&pasted, 1, "1.372"), 1372.0);
}

#[test]
fn a_typed_column_takes_its_notation_from_its_first_entries() {
    let empty = Dataset::new_empty(&["x", "y"]);
    assert_eq!(append_text(&enter_text(&empty, 0, &[0], "0,395").unwrap(), 0, "1,973"), 1.973);
    let dated = enter_text(&empty, 0, &[0], "16/03/2026").unwrap();
    assert_eq!(append_text(&dated, 0, "01/04/2026"), 16.0);
}

#[test]
fn a_time_falls_on_the_day_nearest_to_the_log() {
    let log = import_dataset("Time,y\n22:30,1\n23:00,2\n23:30,4\n00:00,5\n00:30,7\n");
    assert_eq!(append_text(&log, 0, "22:00"), -30.0);
    assert_eq!(append_text(&log, 0, "1:00"), 150.0);
    assert_eq!(log.table.columns[0].input_format().parse("22:00"), Ok(-30.0));
}

#[test]
fn a_unit_is_converted_or_rejected_by_name() {
    let dataset = import_dataset("Mass (kg),Fraction\n1,0.25\n2,0.31\n");
    assert_eq!(append_text(&dataset, 0, "70 g"), 0.07);
    assert_eq!(append_text(&dataset, 0, "1/2 kg"), 0.5);
    assert_eq!(append_text(&dataset, 0, "70 g\n80 g"), 0.07);
    assert_eq!(append_text(&dataset, 1, "28%"), 0.28);
    for (column, text, expected) in [
        (0, "3 lb", "is in lb, which can’t be converted to kg"),
        (0, "3\n4 lb", "is in lb"),
        (0, "3 cc", "is in cc"),
        (1, "3 apples", "is in apples, but this value has no unit"),
    ] {
        let error = enter_text(&dataset, 0, &[column], text).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_typed_multiplier_is_converted_to_that_of_the_heading() {
    let dataset = import_dataset("Count,Sales ($m),R (kΩ),Length (m)\n1,2,4.7k,4\n2,3,5,6\n");
    assert_eq!(dataset.table.columns[2].values[0], 4.7);
    for (column, text, expected) in [
        (0, "7k", 7000.0),
        (1, "$1.5b", 1500.0),
        (1, "2 billion", 2000.0),
        (2, "4.7k", 4.7),
        (2, "470 Ω", 0.47),
        (3, "5m", 5.0),
        (3, "5k", 5000.0),
    ] {
        assert_eq!(append_text(&dataset, column, text), expected, "{text}");
    }
    assert!(enter_text(&dataset, 0, &[3], "$5m").unwrap_err().contains("is in $"));
}

#[test]
fn a_typed_two_digit_year_takes_the_century_of_its_neighbours() {
    let dataset = import_dataset("Date,y\n13/1/1913,1\n13/1/1916,2\n13/1/1919,4\n");
    assert_eq!(append_text(&dataset, 0, "1/1/22"), 1922.0);
    assert_eq!(append_text(&dataset, 0, "1/1/2022"), 2022.0);
}

const STYLE_COUNT: usize = 29;

/// Writes the increasing integer `step` in one of the styles that files use.
fn write_cell(style: usize, step: u32) -> String {
    let (year, month, day) = (2026, 2 + step / 28, 1 + step % 28);
    let (whole, fraction) = (1 + step % 40, step * 37 % 1000);
    let minutes = 22 * 60 + 30 + step;
    match style {
        0 => format!("{whole}.{fraction:03}"),
        1 => format!("{whole},{fraction:03}"),
        2 if step.is_multiple_of(2) => format!("{whole}.{fraction:03},50"),
        2 => format!("{whole}.{fraction:03}"),
        3 if step.is_multiple_of(2) => format!("{whole},{fraction:03}.50"),
        3 => format!("{whole},{fraction:03}"),
        4 => format!("{whole} {fraction:03},5 €"),
        5 => format!("(${whole},{fraction:03})"),
        6 => format!("{whole},{fraction}%"),
        7 => format!("{whole}.5e-{}", step % 9),
        8 if step.is_multiple_of(3) => format!("{step} (p)"),
        8 => step.to_string(),
        9 => format!("{whole}.5 kg"),
        10 => format!("{day:02}/{month:02}/{year}"),
        11 => format!("{month}/{day}/{year}"),
        12 => format!("{day:02}.{month:02}.{year} 08:15"),
        13 => format!("{year}{month:02}{day:02}"),
        14 => format!("{day:02}{month:02}{}", year % 100),
        15 => (46_000 + step).to_string(),
        16 => (1_770_000_000 + 7 * step).to_string(),
        17 => format!("{}-{:02}", 1800 + step, (1801 + step) % 100),
        18 => format!("{:02}:{:02}", minutes / 60 % 24, minutes % 60),
        19 => format!("{}:{:02}.5", step / 60, step % 60),
        20 => format!("{}:{:02}", step / 60, step % 60),
        22 | 23 if step.is_multiple_of(2) => format!("${step}m"),
        22 | 23 => format!("${whole}.5b"),
        24 if step.is_multiple_of(2) => format!("{whole}.5K"),
        24 => format!("{whole}.5M"),
        25 => format!("{whole},5 Mio. €"),
        26 if step.is_multiple_of(3) => format!("{whole}.5"),
        26 => format!("{whole}.5k"),
        27 => format!("{}/{}/{:02}", 13 + step % 15, month, (30 + step / 7) % 100),
        28 => format!("{whole}.5 million"),
        _ => format!(
            "{day} {}",
            ["Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
                [month as usize - 2]
        ),
    }
}

proptest! {
    #![proptest_config(create_seeded_config(400))]

    #[test]
    fn a_cell_that_the_reader_accepts_means_the_same_when_typed_or_pasted(
        style in 0..STYLE_COUNT,
        prompt_option in 0..2_usize,
        steps in prop::collection::btree_set(0..300_u32, 5..12),
    ) {
        let texts: Vec<String> = steps.iter().map(|&step| write_cell(style, step)).collect();
        let heading = match style {
            10..=16 | 21 | 27 => "Date",
            23 => "Sales ($m)",
            26 => "Resistance (kΩ)",
            20 => "Duration (h:mm)",
            _ => "Value",
        };
        let lines = texts.iter().zip(0..).map(|(text, row)| format!("{text};{}\n", row * row % 7));
        let file = format!("{heading};y\n{}", lines.collect::<String>());
        let import = |overrides| import_table(file.as_bytes(), &overrides, &mut |_| {}).result;
        let table = match import(ImportOverrides::default()) {
            Err(ImportError::Ambiguous(prompt)) => import(prompt.options[prompt_option].overrides.clone()),
            result => result,
        };
        let table = table.unwrap();
        let dataset = Dataset::from_user_table("Mine", table);
        let expected = &dataset.table.columns[0].values;
        prop_assert_eq!(&dataset.table.columns[0].name[..4], &heading[..4]);
        let is_same = |actual: f64, row: usize| {
            expected[row].is_nan() || (actual - expected[row]).abs() <= 1e-12 * expected[row].abs()
        };
        for (row, text) in texts.iter().enumerate().filter(|(row, _)| !expected[*row].is_nan()) {
            let cleared = enter_text(&dataset, row, &[0], "").unwrap();
            let typed = enter_text(&cleared, row, &[0], text).unwrap().table.columns[0].values[row];
            prop_assert!(is_same(typed, row), "{} was typed as {} in {}", text, typed, file);
        }
        let pasted = enter_text(&dataset, 0, &[0], &texts.join("\n")).unwrap();
        for (row, &value) in pasted.table.columns[0].values.iter().enumerate() {
            prop_assert!(is_same(value, row), "{} was pasted as {} in {}", texts[row], value, file);
        }
    }
}
