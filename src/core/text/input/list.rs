//! Parses and formats a list of values. Commas and spaces separate values, but also occur within
//! one, as in `1,5`, `10 ms` and `9 March 2024`, so the longest run of words that is one value wins.

use super::error::InputError;
use super::format::InputFormat;
use super::value::parse_value;
use crate::core::text::cell::{Interpretation, ValueType};

/// `Saturday, 9 March 2024 2:05 PM UTC` has seven.
const MAX_WORDS_PER_VALUE: usize = 7;
/// `100 200` is two values if, as one, it would exceed the data's magnitude by more than this factor.
const MAX_MAGNITUDE_RATIO: f64 = 100.0;

struct ListParser<'a> {
    format: &'a InputFormat,
    max_magnitude: f64,
}

impl ListParser<'_> {
    /// The unit of `text`, which may be empty. `None` unless `text` is a number.
    fn find_unit<'t>(&self, text: &'t str) -> Option<&'t str> {
        let (value, unit) = parse_value(text, self.format.notation).ok()?;
        (value.value_type == ValueType::Number).then_some(unit)
    }

    fn is_one_value(&self, text: &str) -> bool {
        let Ok(value) = self.format.parse_optional(text) else {
            return false;
        };
        let is_plausible_item = |part: &str| {
            !part.starts_with('0')
                && part.parse().is_ok_and(|value: f64| value.abs() <= self.max_magnitude)
        };
        let mut parts = text.split([' ', ',']).filter(|part| part.contains(char::is_numeric));
        let is_list_of_numbers = text.contains(", ")
            || (value.is_some_and(|value| value.abs() > self.max_magnitude)
                && parts.clone().count() > 1
                && parts.all(is_plausible_item));
        !is_list_of_numbers || self.find_unit(text).is_none()
    }

    /// Splits `word` at its commas. `None` if one of them could be a decimal separator.
    fn split_commas(&self, word: &str) -> Option<Vec<String>> {
        let has_decimal_comma =
            self.format.notation.decimal_separator == Some(Interpretation::Second);
        let is_ambiguous = matches!(self.format.parse(word), Err(InputError::AmbiguousComma(_)));
        let parts: Vec<String> = word.split(',').map(String::from).collect();
        let is_list = parts.iter().all(|part| self.format.parse(part).is_ok());
        (is_list && !is_ambiguous && !has_decimal_comma).then_some(parts)
    }

    /// Returns the text of each value in `text`, which has no semicolon. `None` if one is invalid.
    fn split_items(&self, text: &str) -> Option<Vec<String>> {
        let words: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
        let (mut items, mut rest) = (Vec::new(), &words[..]);
        while !rest.is_empty() {
            let join_words =
                |count: usize| rest[..count].join(" ").trim_end_matches(',').to_owned();
            let mut counts = (1..=rest.len().min(MAX_WORDS_PER_VALUE)).rev();
            let count = counts.find(|&count| self.is_one_value(&join_words(count)));
            match count {
                Some(count) => items.push(join_words(count)),
                None => {
                    // A unit may follow, as in `1,2,3 mm`, so the parts are read again as words.
                    let mut parts = self.split_commas(&join_words(1))?;
                    let last = parts.pop()?;
                    let comma = if rest[0].ends_with(',') { "," } else { "" };
                    items.extend(parts);
                    items.extend(
                        self.split_items(&format!("{last}{comma} {}", rest[1..].join(" ")))?,
                    );
                    return Some(items);
                }
            }
            rest = &rest[count?..];
        }
        Some(items)
    }

    /// The error for `text`, which `split_items` rejects.
    fn find_error(&self, text: &str) -> InputError {
        let invalid = text.split(", ").find(|part| self.split_items(part).is_none());
        let invalid = invalid.unwrap_or(text);
        (self.format.parse(invalid).err()).unwrap_or(InputError::NotANumber(invalid.trim().into()))
    }

    /// Gives the unit of the last item to the others, if they have none: `100, 200, 300 ms`.
    fn distribute_unit(&self, items: &mut [String]) {
        if let [others @ .., last] = items
            && let Some(unit) = self.find_unit(last).filter(|unit| !unit.is_empty())
            && others.iter().all(|item| self.find_unit(item) == Some(""))
        {
            others.iter_mut().for_each(|item| *item = format!("{item} {unit}"));
        }
    }
}

impl InputFormat {
    /// Parses up to `max_count` values, separated by semicolons, commas or spaces. Missing-value
    /// markers are skipped. `data_magnitude` is that of the largest value in the data.
    pub fn parse_list(
        &self,
        text: &str,
        data_magnitude: f64,
        max_count: usize,
    ) -> Result<Vec<f64>, InputError> {
        if text.split_whitespace().count() > MAX_WORDS_PER_VALUE * max_count {
            return Err(InputError::TooManyValues(max_count));
        }
        let parser =
            ListParser { format: self, max_magnitude: MAX_MAGNITUDE_RATIO * data_magnitude };
        let mut items = Vec::new();
        for part in text.split([';', '\t', '\r', '\n']) {
            items.extend(parser.split_items(part).ok_or_else(|| parser.find_error(part))?);
        }
        parser.distribute_unit(&mut items);
        let mut values = Vec::new();
        for item in &items {
            values.extend(self.parse_optional(item)?);
        }
        (values.len() <= max_count).then_some(values).ok_or(InputError::TooManyValues(max_count))
    }

    /// The inverse of `parse_list`.
    pub fn format_list(&self, values: &[f64]) -> String {
        values.iter().map(|&value| self.format(Some(value))).collect::<Vec<_>>().join("; ")
    }
}
