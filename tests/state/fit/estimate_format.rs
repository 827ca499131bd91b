//! The formatter of estimates: rounding, the shared exponent, dates and intervals.

use mse_lab::core::numeric::Interval;
use mse_lab::core::text::{ColumnType, EstimateInput};
use mse_lab::state::display::{FormattedEstimate, FormattedValue};
use proptest::prelude::*;

use super::support::create_seeded_config;

fn create_input(value: f64, error: f64, intervals: &[[f64; 2]]) -> EstimateInput {
    EstimateInput {
        value,
        standard_error: Some(error),
        intervals: intervals.iter().map(|&[low, high]| Interval::new(low, high)).collect(),
        ..EstimateInput::default()
    }
}

fn format_estimate(value: f64, error: f64, intervals: &[[f64; 2]]) -> FormattedEstimate {
    FormattedEstimate::new(&create_input(value, error, intervals), "")
}

/// Parses the displayed digits and power of ten of a value that has no unit.
fn parse_displayed_number(formatted: &FormattedValue) -> f64 {
    let mut text = format!("{} {}", formatted.text, formatted.unit)
        .replace("× 10", "e")
        .replace(['−', '⁻'], "-")
        .replace([',', ' '], "");
    for (digit, superscript) in "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().enumerate() {
        text = text.replace(superscript, &digit.to_string());
    }
    text.parse().expect(&text)
}

#[test]
fn a_value_is_rounded_to_its_errors_second_digit() {
    for (value, error, text) in [
        (124.433_928, 0.003_754, "124.4339 ± 0.0038"),
        (2.010_04, 0.006_5, "2.0100 ± 0.0065"),
        (1.234_5, 0.099_6, "1.23 ± 0.10"),
        (9.999_6, 0.02, "10.000 ± 0.020"),
        (-5_780.83, 305.8, "−5780 ± 310"),
        (85e6, 111_970_978.0, "90,000,000 ± 110,000,000"),
        (-0.000_4, 0.52, "0.00 ± 0.52"),
        (-0.007, 0.52, "−0.01 ± 0.52"),
        (3.0, 4_200.0, "0 ± 4200"),
        (0.0, 1.0, "0.0 ± 1.0"),
        (6.626_07e-34, 1.0e-36, "(6.626 ± 0.010) × 10⁻³⁴"),
        (1e-12, 3.1e-9, "(0.0 ± 3.1) × 10⁻⁹"),
        (6.022e23, 4.4e21, "(6.022 ± 0.044) × 10²³"),
        (2.5, 0.0, "2.5 ± 0"),
    ] {
        assert_eq!(format_estimate(value, error, &[]).format_with_error(), text);
    }
    assert_eq!(format_estimate(0.530_662, 0.302_8, &[]).format_value(), "0.53");
    assert_eq!(format_estimate(1.5e-9, 2e-11, &[]).format_value(), "1.500 × 10⁻⁹");
}

#[test]
fn the_value_error_and_bounds_share_one_exponent() {
    let input = create_input(9.6e-6, 2.3e-6, &[[3.1e-6, 1.61e-5]]);
    let estimate = FormattedEstimate::new(&input, "m");
    assert_eq!(estimate.format_with_error(), "(9.6 ± 2.3) × 10⁻⁶ m");
    assert_eq!(estimate.format_interval().unwrap(), "(3.1 to 16.1) × 10⁻⁶");
}

#[test]
fn an_interval_over_many_decades_has_an_exponent_for_each_bound() {
    let estimate = format_estimate(3e-26, 4.5e-25, &[[1.23e-39, 7.3e-13]]);
    assert_eq!(estimate.format_with_error(), "(0.30 ± 4.50) × 10⁻²⁵");
    assert_eq!(estimate.format_interval().unwrap(), "1.2 × 10⁻³⁹ to 7.3 × 10⁻¹³");
}

#[test]
fn dates_and_times_are_rounded_to_their_error() {
    // 2024-03-09 14:23:11.
    let (date, day) = (2024.0 + (68.0 + 51_791.0 / 86_400.0) / 366.0, 1.0 / 365.25);
    for (column_type, value, error, expected) in [
        (ColumnType::Date, date, 14.2, "2024 ± 14 years"),
        (ColumnType::Date, date, 2.5, "2024-03 ± 2.5 years"),
        (ColumnType::Date, date, 12.3 * day, "2024-03-10 ± 12 days"),
        (ColumnType::Date, date, 0.5 * day, "2024-03-09 14:00 ± 12 hours"),
        (ColumnType::Date, date, 0.01 * day, "2024-03-09 14:23 ± 14 min"),
        (ColumnType::Date, date, 1e-4 * day, "2024-03-09 14:23:11 ± 8.6 s"),
        (ColumnType::TimeOfDay, 14.386, 0.2, "14:23 ± 12 min"),
        (ColumnType::YearsSince(1971), 59.4321, 1.23, "2030.4 ± 1.2 years"),
    ] {
        let input = EstimateInput { column_type, ..create_input(value, error, &[]) };
        assert_eq!(FormattedEstimate::new(&input, "years").format_with_error(), expected);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(3000))]

    #[test]
    fn a_printed_interval_contains_its_printed_estimate_and_has_a_width(
        mantissa in prop_oneof![8 => -10.0..10.0_f64, 1 => Just(0.0), 1 => Just(9.999_999_6)],
        exponent in -40..40,
        error_decades in -18.0..4.0_f64,
        critical_value in 1.96..12.8_f64,
        is_multiplicative: bool,
        has_error: bool,
    ) {
        let value = mantissa * 10_f64.powi(exponent);
        let error = 10_f64.powf(f64::from(exponent) + error_decades);
        let ratio = (critical_value * error / value).min(100.0).exp();
        let bounds = match is_multiplicative && value > 0.0 {
            true => [value / ratio, value * ratio],
            false => [value - critical_value * error, value + critical_value * error],
        };
        let mut input = create_input(value, error, &[bounds]);
        // A prediction has intervals only.
        input.standard_error.take_if(|_| !has_error && bounds[0] < bounds[1]);
        let estimate = FormattedEstimate::new(&input, "");
        let [low, high] = estimate.intervals[0].each_ref().map(parse_displayed_number);
        let printed = parse_displayed_number(&estimate.value);
        prop_assert!(low <= printed && printed <= high && low < high, "{estimate:?}");
        prop_assert!((printed - value).abs() <= error + 1e-13 * value.abs(), "{estimate:?}");
        prop_assert!(estimate.error.iter().all(|error| parse_displayed_number(error) > 0.0));
    }

    #[test]
    fn a_printed_date_interval_contains_its_printed_date_and_has_a_width(
        year in 1900.0..2100.0_f64,
        half_width_decades in -10.0..2.5_f64,
    ) {
        let half_width = 10_f64.powf(half_width_decades);
        let input = EstimateInput {
            value: year,
            intervals: vec![Interval::new(year - half_width, year + half_width)],
            column_type: ColumnType::Date,
            ..EstimateInput::default()
        };
        let estimate = FormattedEstimate::new(&input, "years");
        // ISO 8601 dates sort chronologically as text.
        let ([low, high], date) = (&estimate.intervals[0], &estimate.value.text);
        prop_assert!(low.text <= *date && *date <= high.text && low.text < high.text, "{estimate:?}");
    }
}
