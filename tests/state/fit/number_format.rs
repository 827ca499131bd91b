use mse_lab::core::text::{ColumnType, *};
use mse_lab::core::text::{InputFormat, parse_number};
use proptest::prelude::*;

use super::support::create_seeded_config;

#[test]
fn scores_are_formatted_with_rounding_and_digit_grouping() {
    for (value, text) in [
        (1.125, "1.125"),
        (7.0 / 6.0, "1.167"),
        (0.15625, "0.1563"),
        (-0.0, "0"),
        (-2.0, "−2"),
        (9.99996, "10"),
        (16431.676725, "16,432"),
        (270e6, "270,000,000"),
        (6.601908792e18, "6.602 × 10¹⁸"),
        (3.7e-15, "3.7 × 10⁻¹⁵"),
        (f64::NAN, UNDEFINED_PLACEHOLDER),
        (f64::INFINITY, UNDEFINED_PLACEHOLDER),
    ] {
        assert_eq!(format_score(value), text);
    }
}

#[test]
fn only_exact_fractions_format_as_0_or_100_percent() {
    assert_eq!([0.0, 0.25, 1.0].map(format_percent), ["0%", "25%", "100%"]);
    assert_eq!(
        [1e-9, 0.996, 1.0 - 1e-9].map(format_percent),
        ["under 0.001%", "99.6%", "over 99.99%"]
    );
    assert_eq!(format_r_squared(0.999_993_745), "0.9999937");
}

#[test]
fn numbers_are_parsed_in_every_supported_notation() {
    for (text, value) in [
        ("1.50", 1.5),
        ("1,5", 1.5),
        ("3/2", 1.5),
        (" −2 ", -2.0),
        ("+.5", 0.5),
        ("3.7E-15", 3.7e-15),
        ("0,125", 0.125),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234 567", 1_234_567.0),
        ("1,234,567", 1_234_567.0),
        ("28%", 0.28),
    ] {
        assert_eq!(parse_number(text), Ok(value), "{text}");
    }
}

#[test]
fn invalid_numbers_are_rejected_with_the_input_quoted() {
    assert_eq!(parse_number(" ").unwrap_err().to_string(), "Type a number.");
    for text in ["-", "abc", "NaN", "inf", "1e", "1 2", "1.2.3", "1e999", "1/0", "0/0", "--1"] {
        assert!(
            parse_number(text).unwrap_err().to_string().contains(&format!("“{text}”")),
            "{text}"
        );
    }
    assert!(parse_number("1,234").unwrap_err().to_string().contains("1234 or 1.234"));
}

#[test]
fn dates_and_times_round_trip_through_cells() {
    let parse_cell =
        |text, column_type| InputFormat { column_type, ..InputFormat::default() }.parse(text);
    for (text, column_type) in [
        ("2024-02-29", ColumnType::Date),
        ("1999-12-31 23:59:59", ColumnType::Date),
        ("07:05", ColumnType::TimeOfDay),
    ] {
        assert_eq!(format_cell(parse_cell(text, column_type).unwrap(), column_type), text);
    }
    assert_eq!(parse_cell("2024-07-02", ColumnType::Date), Ok(2024.5));
    assert!(parse_cell("2023-02-29", ColumnType::Date).is_err());
}

proptest! {
    #![proptest_config(create_seeded_config(2000))]

    #[test]
    fn input_formatting_round_trips(mantissa in -10.0..10.0_f64, exponent in -59..59) {
        let value = mantissa * 10_f64.powi(exponent);
        prop_assert_eq!(parse_number(&format_for_input(value)), Ok(value));
    }
}

#[test]
fn a_sum_or_a_prediction_is_never_padded_with_zeros() {
    assert_eq!(format_with_resolution(79_813_557.0, 233_373.0), "79,813,557");
    assert_eq!(format_with_resolution(-15_013.2, 15_022.2), "−15,013");
}
