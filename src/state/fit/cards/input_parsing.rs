//! Parsers for the Fit view's input fields. Each error is a user-facing message.

use crate::core::data::Column;
use crate::core::fitting::gradient_descent::MAX_REQUESTED_STEPS;
use crate::core::text::{format_count, parse_number};

/// Parses a coordinate in the format of the column's axis: a date, a calendar year or a number.
pub fn parse_coordinate(text: &str, column: &Column) -> Result<Option<f64>, String> {
    Ok(column.input_format().parse_optional(text)?)
}

/// The inverse of `parse_coordinate`.
pub fn format_coordinate(value: Option<f64>, column: &Column) -> String {
    column.input_format().format(value)
}

pub fn parse_learning_rate(text: &str) -> Result<f64, String> {
    let rate = parse_number(text).map_err(|error| error.to_string())?;
    (rate > 0.0 && rate <= 100.0)
        .then_some(rate)
        .ok_or("It must be above 0, and at most 100.".into())
}

/// Parses a number of descent steps, which may have thousands separators. Empty text gives `None`.
pub fn parse_step_count(text: &str) -> Result<Option<u32>, String> {
    let text = text.trim();
    if text.is_empty() {
        return Ok(None);
    }
    // A count has no decimal separator, so "1,500" and "1.500" are both 1500.
    let separators = [',', '.', ' '];
    let is_grouped = text.split(separators).skip(1).all(|group| group.len() == 3);
    let digits = if is_grouped && !text.starts_with('0') {
        text.replace(separators, "")
    } else {
        text.into()
    };
    let count = parse_number(&digits).map_err(|error| error.to_string())?;
    let is_valid = count.fract() == 0.0 && (1.0..=f64::from(MAX_REQUESTED_STEPS)).contains(&count);
    is_valid.then_some(Some(count as u32)).ok_or_else(|| {
        let max_count = format_count(MAX_REQUESTED_STEPS as usize);
        format!("It must be a whole number from 1 to {max_count}, or empty to run to the bottom.")
    })
}
