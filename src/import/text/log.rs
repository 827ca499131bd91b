//! Serial logs. Each line has an optional timestamp, then `label: value` pairs or delimited values.
//!
//! The labels become a header row. A record may span several lines, and ends when a label repeats.

use std::collections::BTreeMap;

use super::ROWS_PER_REPORT;
use super::lines::{is_value, iter_lines, parse_comment, split_first_line};
use crate::core::data::MAX_COLUMNS;
use crate::core::text::cell::{Cell, ValueType, unit};
use crate::import::error::ReadError;
use crate::import::grid::{Grid, GridBuilder, LineKind};
use crate::import::limits;
use crate::import::progress::ImportProgress;

const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
const ASSIGNMENT_SIGNS: [char; 2] = [':', '='];
const MIN_RECORDS: usize = 3;
const MAX_LABEL_WORDS: usize = 5;
/// A timestamp such as `Sat 9 Mar 2024 2:05 PM` has this many words.
const MAX_TIMESTAMP_WORDS: usize = 6;
/// A longer line is not part of a log.
const MAX_LINE_BYTES: usize = 4_000;
const TIMESTAMP_LABEL: &str = "Time";

/// A label, and the index among the values that follow it on one line.
type FieldKey<'a> = (&'a str, usize);

struct Field<'a> {
    key: FieldKey<'a>,
    value: &'a str,
    unit: &'a str,
}

struct LogLine<'a> {
    /// Empty if the line has none.
    timestamp: &'a str,
    /// Whether brackets or an arrow delimit `timestamp`.
    is_marked: bool,
    body: &'a str,
}

impl<'a> LogLine<'a> {
    fn parse(line: &'a str) -> Self {
        let line = line.trim();
        let bracketed = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let marked = bracketed.into_iter().chain(line.split_once("->"));
        let mut marked = marked.map(|(timestamp, body)| (timestamp.trim(), body));
        if let Some((timestamp, body)) = marked.find(|(timestamp, _)| is_value(timestamp)) {
            return Self { timestamp, is_marked: true, body: body.trim_start() };
        }
        let word_ends = line.match_indices([' ', '\t']).take(MAX_TIMESTAMP_WORDS);
        let prefixes = word_ends.map(|(end, _)| (line[..end].trim_end_matches([':', ',']), end));
        let timestamps =
            prefixes.filter(|(prefix, _)| prefix.contains([':', '-']) && is_timestamp(prefix));
        let (timestamp, end) = timestamps.last().unwrap_or_default();
        Self { timestamp, is_marked: false, body: line[end..].trim_start() }
    }

    /// Returns the fields of a body that starts with a `label: value` pair, or with one number and
    /// then a pair. Returns none for any other body.
    fn parse_pairs(&self) -> Vec<Field<'a>> {
        let mut fields: Vec<Field> = Vec::new();
        if self.body.len() > MAX_LINE_BYTES
            || !self.body.contains(ASSIGNMENT_SIGNS)
            || parse_comment(self.body).is_some()
        {
            return fields;
        }
        let mut rest = self.body;
        while !rest.is_empty() {
            let is_number = is_value(split_word(rest).0);
            let (key, text) = match split_label(rest).filter(|_| !is_number) {
                Some((label, text)) => ((label, 0), text),
                None if is_number => {
                    let previous = fields.last().map(|field| field.key);
                    (previous.map_or(("", 0), |(label, index)| (label, index + 1)), rest)
                }
                None if fields.is_empty() => break,
                None => {
                    rest = split_word(rest).1.trim_start_matches(is_gap);
                    continue;
                }
            };
            let (value, after) = split_word(text);
            let (unit, after) = split_unit(after);
            fields.push(Field { key, value, unit });
            rest = after.trim_start_matches(is_gap);
        }
        let first_pair = fields.iter().take(2).find(|field| !field.key.0.is_empty());
        if first_pair.is_none() || !fields.iter().any(|field| is_value(field.value)) {
            fields.clear();
        }
        fields
    }

    /// Splits the body at its delimiter, or else at spaces.
    fn split_values(&self) -> Vec<&'a str> {
        let has_decimal_commas = self.body.contains(' ') && !self.body.contains(", ");
        let is_used = |delimiter: &char| {
            self.body.contains(*delimiter) && !(*delimiter == ',' && has_decimal_commas)
        };
        match DELIMITERS.into_iter().find(is_used) {
            Some(delimiter) => {
                self.body.trim_end_matches(delimiter).split(delimiter).take(MAX_COLUMNS).collect()
            }
            None if is_value(self.body) => vec![self.body],
            None => self.body.split_whitespace().take(MAX_COLUMNS).collect(),
        }
    }

    /// Splits a line such as `x: 1, 2, 3` into its label and its values.
    fn parse_list(&self) -> Option<Vec<&'a str>> {
        let (label, body) = split_label(self.body)
            .filter(|_| self.timestamp.is_empty() && self.body.len() <= MAX_LINE_BYTES)?;
        let values = Self { body, ..*self }.split_values();
        let is_list = values.len() >= MIN_RECORDS && values.iter().all(|value| is_value(value));
        is_list.then(|| [&[label], &values[..]].concat())
    }

    /// Whether the timestamp and the values are delimited differently, as in `14:02 21.5,48.6`.
    fn has_prefixed_values(&self, line: &str) -> bool {
        if self.timestamp.is_empty() {
            return false;
        }
        let values = self.split_values();
        let has_other_delimiter = || {
            let gap = &line.trim()[self.timestamp.len()..line.trim().len() - self.body.len()];
            let delimiter = DELIMITERS.into_iter().find(|&delimiter| self.body.contains(delimiter));
            delimiter.is_some_and(|delimiter| !gap.contains(delimiter))
                && values.len() > 1
                && !is_timestamp(values[0])
                && !is_value(self.body)
                && !self.body.replace(", ", ",").contains(' ')
        };
        is_value(values.first().unwrap_or(&"")) && (self.is_marked || has_other_delimiter())
    }
}

fn is_timestamp(text: &str) -> bool {
    matches!(Cell::parse(text), Cell::Value(value, _) if value.value_type != ValueType::Number)
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || character == '"' || DELIMITERS.contains(&character)
}

/// Splits `text` at the first gap. A comma between digits belongs to the number, unless the number
/// has a decimal point.
fn split_word(text: &str) -> (&str, &str) {
    let is_digit = |character: char| character.is_ascii_digit();
    let is_in_number = |&(index, gap): &(usize, &str)| {
        gap == ","
            && text[..index].ends_with(is_digit)
            && text[index + 1..].starts_with(is_digit)
            && !text[..index].contains('.')
    };
    let end = text.match_indices(is_gap).find(|gap| !is_in_number(gap));
    text.split_at(end.map_or(text.len(), |(index, _)| index))
}

/// Splits `label: rest` or `label = rest`.
fn split_label(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|sign| ASSIGNMENT_SIGNS.contains(&sign) || DELIMITERS.contains(&sign))?;
    let (label, rest) = (text[..end].trim_end(), text[end..].strip_prefix(ASSIGNMENT_SIGNS)?);
    let rest = rest.trim_start();
    // In `INFO: temp=21` the first word is a prefix, not a label.
    let next_word = split_word(rest).0;
    let is_prefix = next_word.contains(ASSIGNMENT_SIGNS) && !is_timestamp(next_word);
    if is_prefix && next_word.starts_with(char::is_alphabetic) {
        return split_label(rest);
    }
    let is_label = label.contains(char::is_alphabetic)
        && label.split_whitespace().count() <= MAX_LABEL_WORDS
        && !next_word.is_empty();
    is_label.then_some((label.trim_start_matches(['>', '"']), rest))
}

/// Splits a unit from the `text` that follows a value, unless that word is the next label.
fn split_unit(text: &str) -> (&str, &str) {
    let (word, rest) = split_word(text.strip_prefix(' ').unwrap_or_default());
    let is_label =
        word.contains(ASSIGNMENT_SIGNS) || rest.trim_start().starts_with(ASSIGNMENT_SIGNS);
    let ends_field = rest.starts_with("  ") || rest.trim_start_matches(' ').starts_with(DELIMITERS);
    let is_unit = unit::is_known_unit(word.trim_start_matches('*'))
        || ((ends_field || rest.is_empty()) && word.chars().all(char::is_alphabetic));
    match !word.is_empty() && is_unit && !is_label && !is_value(word) {
        true => (word, rest),
        false => ("", text),
    }
}

/// Counts the lines of `text` on which each field occurs, in order of first occurrence.
fn count_fields(text: &str) -> Vec<(FieldKey<'_>, usize)> {
    let (mut counts, mut indices) = (Vec::new(), BTreeMap::new());
    for field in iter_lines(text).flat_map(|line| LogLine::parse(line).parse_pairs()) {
        let index = *indices.entry(field.key).or_insert(counts.len());
        if index == counts.len() {
            counts.push((field.key, 0));
        }
        counts[index].1 += 1;
    }
    counts
}

/// Whether most lines of `sample` are log records.
pub(super) fn is_log(sample: &str) -> bool {
    let lines =
        || iter_lines(sample).filter(|line| line.contains(|sign: char| sign.is_ascii_digit()));
    let counts = count_fields(sample);
    let is_recurring =
        |field: &Field| counts.iter().any(|&(key, count)| key == field.key && count >= MIN_RECORDS);
    let is_record = |line: &&str| {
        let parsed = LogLine::parse(line);
        let fields = parsed.parse_pairs();
        fields.first().is_some_and(is_recurring) || parsed.has_prefixed_values(line)
    };
    let record_count = lines().filter(is_record).count();
    (record_count >= MIN_RECORDS && 2 * record_count > lines().count()) || has_only_lists(sample)
}

/// Whether `text` has several lines, and each is a labelled list of values.
fn has_only_lists(text: &str) -> bool {
    let mut lines = iter_lines(text).filter(|line| !line.trim().is_empty());
    lines.by_ref().take(2).filter_map(|line| LogLine::parse(line).parse_list()).count() == 2
        && lines.all(|line| LogLine::parse(line).parse_list().is_some())
}

pub(super) fn parse_log(text: &str, progress: &mut ImportProgress) -> Result<Grid, ReadError> {
    let counts = count_fields(text);
    let max_count = counts.iter().map(|&(_, count)| count).max().unwrap_or_default();
    // A label that occurs once is a setting or a message.
    let recurring = counts.iter().filter(|&&(_, count)| count >= max_count.min(2));
    let keys: Vec<FieldKey> = recurring.map(|&(key, _)| key).collect();
    limits::check_columns(keys.len() + 1, 1)?;
    let has_pairs = max_count >= MIN_RECORDS && !has_only_lists(text);
    let mut builder = LogBuilder::new(text, if has_pairs { &keys } else { &[] })?;
    let mut offset = 0;
    for line_number in 1.. {
        let (line, length) = split_first_line(&text[offset..]);
        if length == 0 {
            break;
        }
        match has_pairs {
            true => builder.add_pairs(line, line_number)?,
            false => builder.add_values(line, &text[offset + length..])?,
        }
        offset += length;
        if usize::is_multiple_of(line_number, ROWS_PER_REPORT) {
            progress.report(offset, text.len());
        }
    }
    builder.end_record()?;
    builder.grid.finish()
}

struct LogBuilder<'a> {
    grid: GridBuilder,
    columns: BTreeMap<FieldKey<'a>, usize>,
    /// The cells of the current record. The first is its timestamp if `has_timestamps`.
    record: Vec<String>,
    has_timestamps: bool,
    /// The line at which the current record starts, if it has any field.
    start_line: Option<usize>,
}

impl<'a> LogBuilder<'a> {
    /// Writes the header row for `keys`, if there are any.
    fn new(text: &str, keys: &[FieldKey<'a>]) -> Result<Self, ReadError> {
        let mut lines = iter_lines(text).take(ROWS_PER_REPORT).map(LogLine::parse);
        let has_timestamps = lines.any(|line| !line.timestamp.is_empty());
        let first_column = usize::from(has_timestamps);
        let mut grid = GridBuilder::default();
        if !keys.is_empty() {
            let labels = keys.iter().map(|&(label, _)| label);
            for (column, label) in
                has_timestamps.then_some(TIMESTAMP_LABEL).into_iter().chain(labels).enumerate()
            {
                grid.push_text(column, label)?;
            }
            grid.end_line(first_column + keys.len(), LineKind::Data)?;
        }
        Ok(Self {
            grid,
            columns: keys.iter().copied().zip(first_column..).collect(),
            record: vec![String::new(); first_column + keys.len()],
            has_timestamps,
            start_line: None,
        })
    }

    /// Prefers an exact match, since `t` and `T` may be two labels.
    fn find_column(&self, key: FieldKey<'a>) -> Option<usize> {
        let find_in_any_case = || {
            let mut entries = self.columns.iter();
            entries.find(|((label, index), _)| *index == key.1 && label.eq_ignore_ascii_case(key.0))
        };
        self.columns.get_key_value(&key).or_else(find_in_any_case).map(|(_, &column)| column)
    }

    fn add_pairs(&mut self, line: &'a str, line_number: usize) -> Result<(), ReadError> {
        let parsed = LogLine::parse(line);
        let to_cell = |field: Field<'a>| Some((self.find_column(field.key)?, field));
        let cells: Vec<_> = parsed.parse_pairs().into_iter().filter_map(to_cell).collect();
        let Some(&(first_column, _)) = cells.first() else {
            if line.contains(char::is_alphanumeric) {
                self.end_record()?;
                self.grid.set_line(line_number);
                self.add_message(line)?;
            }
            return Ok(());
        };
        if self.record[first_column..].iter().any(|cell| !cell.is_empty()) {
            self.end_record()?;
        }
        if self.start_line.is_none() && self.has_timestamps {
            self.record[0].push_str(parsed.timestamp);
        }
        self.start_line.get_or_insert(line_number);
        for (column, Field { value, unit, .. }) in cells {
            // Arduino sketches print `*C` for `°C`.
            self.record[column] = format!("{value} {unit}").replace("*C", "°C").replace("*F", "°F");
        }
        Ok(())
    }

    fn end_record(&mut self) -> Result<(), ReadError> {
        let Some(line_number) = self.start_line.take() else {
            return Ok(());
        };
        self.grid.set_line(line_number);
        for (column, cell) in self.record.iter_mut().enumerate() {
            self.grid.push_cell(column, &std::mem::take(cell))?;
        }
        self.grid.end_line(self.record.len(), LineKind::Data)
    }

    /// Adds a line of delimited values, or their headings. `following` is the text after `line`.
    fn add_values(&mut self, line: &str, following: &str) -> Result<(), ReadError> {
        let parsed = LogLine::parse(line);
        let mut cells = parsed.split_values();
        if let Some(list) = parsed.parse_list() {
            cells = list;
        } else if !parsed.timestamp.is_empty() && cells.first().is_some_and(|cell| is_value(cell)) {
            cells.insert(0, parsed.timestamp);
        } else {
            let next = LogLine::parse(split_first_line(following).0);
            let width = next.split_values().len();
            let is_header = !next.timestamp.is_empty()
                && parsed.body.contains(DELIMITERS) == next.body.contains(DELIMITERS);
            let comma_separated: Vec<_> = parsed.body.split(DELIMITERS).collect();
            let words: Vec<_> = parsed.body.split(is_gap).filter(|word| !word.is_empty()).collect();
            cells = match (comma_separated.len(), words.len()) {
                _ if !is_header || words.is_empty() || words.iter().any(|word| is_value(word)) => {
                    return self.add_message(line);
                }
                (count, _) if count == width + 1 => comma_separated,
                (count, _) if count == width => [&[TIMESTAMP_LABEL], &comma_separated[..]].concat(),
                (_, count) if count == width + 1 => words,
                (_, count) if count == width => [&[TIMESTAMP_LABEL], &words[..]].concat(),
                _ => return self.add_message(line),
            };
        }
        for (column, cell) in cells.iter().enumerate() {
            self.grid.push_cell(column, cell)?;
        }
        self.grid.end_line(cells.len(), LineKind::Data)
    }

    /// Adds a line that is not a record, so that it is listed among the ignored lines.
    fn add_message(&mut self, line: &str) -> Result<(), ReadError> {
        self.grid.push_text(0, line)?;
        self.grid.end_line(1, LineKind::Decoration)
    }
}
