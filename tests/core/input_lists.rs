//! Lists of values in one field.

use mse_lab::core::text::cell::Interpretation;
use mse_lab::core::text::{ColumnType, InputFormat, Notation};

fn parse_list(format: &InputFormat, text: &str, magnitude: f64) -> Result<Vec<f64>, String> {
    Ok(format.parse_list(text, magnitude, 5)?)
}

#[test]
fn commas_spaces_and_semicolons_separate_numbers() {
    let format = InputFormat::from_unit("s", Notation::default());
    for (text, expected) in [
        ("", &[][..]),
        ("0.15, 0.35, 0.58", &[0.15, 0.35, 0.58]),
        ("0.15,0.35,0.58,", &[0.15, 0.35, 0.58]),
        ("0.15 0.35\t0.58;", &[0.15, 0.35, 0.58]),
        ("0,15; 0,35", &[0.15, 0.35]),
        ("0,15, 0,35 0,5", &[0.15, 0.35, 0.5]),
        ("1,5", &[1.5]),
        ("1, 500", &[1.0, 500.0]),
        ("1,2,3", &[1.0, 2.0, 3.0]),
        ("5 -3 2e1 1/2", &[5.0, -3.0, 20.0, 0.5]),
        ("10 11 12", &[10.0, 11.0, 12.0]),
        ("1 500", &[1500.0]),
        ("100 000", &[100_000.0]),
        ("100 200 300", &[100.0, 200.0, 300.0]),
        ("100,200,300", &[100.0, 200.0, 300.0]),
        ("500 ms, 2 min, 3", &[0.5, 120.0, 3.0]),
        ("250 ms 500 ms", &[0.25, 0.5]),
        ("250, 500 ms", &[0.25, 0.5]),
        ("1,2,3 min", &[60.0, 120.0, 180.0]),
    ] {
        assert_eq!(parse_list(&format, text, 400.0).as_deref(), Ok(expected), "{text}");
    }
    assert_eq!(parse_list(&format, "100 200", 1e5), Ok(vec![100_200.0]));
}

#[test]
fn a_list_round_trips_with_decimal_commas_and_dates() {
    let notation =
        Notation { decimal_separator: Some(Interpretation::Second), ..Notation::default() };
    let format = InputFormat::from_unit("", notation);
    assert_eq!(format.format_list(&[1.5, 0.125]), "1,5; 0,125");
    for text in ["1,5; 0,125", "1,5 0,125", "1,5, 0,125"] {
        assert_eq!(parse_list(&format, text, 2.0), Ok(vec![1.5, 0.125]), "{text}");
    }
    assert!(parse_list(&format, "1,5,2,5", 2.0).is_err());

    let format = InputFormat { column_type: ColumnType::Date, ..InputFormat::default() };
    for text in
        ["2024-03-09 2025-01-02", "March 9, 2024, January 2, 2025", "9 March 2024 2 January 2025"]
    {
        let values = parse_list(&format, text, 2024.0).unwrap();
        assert_eq!(format.format_list(&values), "2024-03-09; 2025-01-02", "{text}");
    }
}

#[test]
fn an_error_names_the_invalid_item() {
    let format = InputFormat::from_unit("s", Notation::default());
    for (text, expected) in [
        ("1, two, 3", "“two” is not a number"),
        ("1, 2 kg", "“2 kg” is in kg"),
        ("3; 1,500", "“1,500” could be 1500 or 1.500"),
        ("1 2 3 4 5 6", "A list can have up to 5 values"),
    ] {
        let message = parse_list(&format, text, 400.0).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
}
