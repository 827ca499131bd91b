//! Detects the separator by parsing a sample with each candidate and comparing the tables.

use super::lines::{iter_lines, parse_comment};
use crate::import::error::ReadError;
use crate::import::grid::Grid;
use crate::import::layout::{self, TableBlock};
use crate::import::outcome::{AmbiguityPrompt, ImportError, PromptOption};
use crate::import::overrides::{ImportOverrides, OverrideChange, Separator};
use crate::import::progress::ImportProgress;

const SAMPLE_LINES: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 18;
/// On a tie, the later entry is selected.
const SEPARATORS: [Separator; 6] = [
    Separator::MultipleSpaces,
    Separator::Spaces,
    Separator::Comma,
    Separator::Pipe,
    Separator::Semicolon,
    Separator::Tab,
];

/// The best table in the sample under one separator.
struct SeparatorCandidate {
    separator: Separator,
    grid: Grid,
    block: TableBlock,
}

impl SeparatorCandidate {
    fn evaluate(sample: &str, separator: Separator) -> Result<Option<Self>, ReadError> {
        let grid = super::parse_grid(sample, separator, &mut ImportProgress::new(&mut |_| {}))?;
        let mut blocks = layout::detect_blocks(&grid);
        let block = layout::select_best_block(&blocks).map(|index| blocks.swap_remove(index));
        Ok(block.map(|block| Self { separator, grid, block }))
    }

    fn row_count(&self) -> usize {
        self.block.value_row_count
    }

    fn value_bytes(&self) -> usize {
        self.block.value_bytes
    }

    /// Returns the header row if it is all text. One with numbers could be a wrongly split row.
    fn find_text_header(&self) -> Option<usize> {
        let row = self.block.header?.row;
        let shape = self.grid.shape(row);
        (shape.values == 0 && shape.texts.count_ones() > 1).then_some(row)
    }

    fn is_valid_split(&self) -> bool {
        // Split at the space, `1, 2` would be parsed as a label and a number.
        let ends_with_delimiter = |text: &str| {
            let stripped = text.strip_suffix([',', ';']);
            stripped.is_some_and(|stripped| !stripped.ends_with(char::is_alphabetic))
        };
        let mut first_row = self.grid.texts(self.block.first_value_row);
        self.block.filled.count_ones() > 1
            && !(self.separator.is_whitespace() && first_row.any(|text| ends_with_delimiter(&text)))
    }
}

pub fn detect_separator(text: &str, overrides: &ImportOverrides) -> Result<Separator, ImportError> {
    let sample = &sample_lines(text);
    if super::log::is_log(sample) {
        return Ok(Separator::Log);
    }
    let single = SeparatorCandidate::evaluate(sample, Separator::SingleColumn)?;
    let (mut candidates, mut error) = (Vec::new(), None);
    for separator in SEPARATORS {
        let occurs = |delimiter| memchr::memchr(delimiter, sample.as_bytes()).is_some();
        if separator.delimiter().map_or(occurs(b' ') || occurs(b'\t'), occurs) {
            match SeparatorCandidate::evaluate(sample, separator) {
                Ok(candidate) => {
                    candidates.extend(candidate.filter(SeparatorCandidate::is_valid_split))
                }
                Err(reason) => error = Some(reason),
            }
        }
    }
    let max_rows = candidates.iter().chain(&single).map(SeparatorCandidate::row_count).max();
    match (select_best_candidate(candidates, max_rows.unwrap_or(0)), single) {
        (Some(split), Some(single)) => resolve_split_ambiguity(&split, &single, overrides),
        (Some(split), None) => Ok(split.separator),
        (None, _) => error.map_or(Ok(Separator::SingleColumn), |reason| Err(reason.into())),
    }
}

/// Returns the first `SAMPLE_LINES` lines, not counting comments. Oversized lines become blank.
fn sample_lines(text: &str) -> String {
    let (mut sample, mut line_count) = (String::new(), 0);
    for line in iter_lines(text) {
        if line.len() <= SAMPLE_BYTES {
            sample.push_str(line);
        }
        sample.push('\n');
        line_count += usize::from(parse_comment(line).is_none());
        if line_count == SAMPLE_LINES
            || sample.len() > SAMPLE_BYTES * if line_count < 10 { 16 } else { 1 }
        {
            break;
        }
    }
    sample
}

fn select_best_candidate(
    candidates: Vec<SeparatorCandidate>,
    max_rows: usize,
) -> Option<SeparatorCandidate> {
    // Spaces and commas often occur inside cells; tabs, semicolons and pipes rarely do.
    let explicit = candidates.iter().filter(|candidate| {
        !candidate.separator.is_whitespace() && candidate.separator != Separator::Comma
    });
    let explicit = explicit.map(|candidate| (candidate.row_count(), candidate.value_bytes())).max();
    let (explicit_rows, explicit_bytes) = explicit.unwrap_or_default();
    let is_eligible = |candidate: &SeparatorCandidate| {
        let is_dominated = candidate.row_count() <= explicit_rows
            && match candidate.separator {
                Separator::Comma => candidate.value_bytes() < explicit_bytes,
                // Tabs that only pad a column are doubled on some lines.
                Separator::MultipleSpaces => candidate.value_bytes() != explicit_bytes,
                other => other.is_whitespace(),
            };
        !is_dominated
            && (2 * candidate.row_count() > max_rows || candidate.find_text_header().is_some())
    };
    let eligible: Vec<_> = candidates.into_iter().filter(is_eligible).collect();
    let largest = eligible.iter().max_by_key(|candidate| candidate.value_bytes())?;
    let first_row = largest.block.first_value_row;
    eligible.into_iter().max_by_key(|candidate| {
        // Split wrongly, a row of data can look like a header.
        let header = candidate.find_text_header().filter(|&row| row < first_row);
        let has_header = header.is_some() && 4 * candidate.row_count() > max_rows;
        let labels_all_columns = header
            .is_some_and(|row| candidate.block.values & !candidate.grid.shape(row).filled() <= 1);
        (has_header, candidate.value_bytes(), labels_all_columns)
    })
}

/// Resolves lines such as `1,5` or `1 234`, which can be two cells or one number.
fn resolve_split_ambiguity(
    split: &SeparatorCandidate,
    single: &SeparatorCandidate,
    overrides: &ImportOverrides,
) -> Result<Separator, ImportError> {
    if split.find_text_header().is_some() || single.row_count() < split.row_count() {
        return Ok(split.separator);
    }
    let row = split.block.first_value_row;
    let line = single.grid.text(row, 0);
    let delimiter_name = match split.separator {
        Separator::Comma => "comma",
        // Such as `12 g` and `9 March 2024`.
        Separator::Spaces
            if line.contains(|character: char| character.is_alphabetic() || character == ':') =>
        {
            return Ok(Separator::SingleColumn);
        }
        Separator::Spaces => "space",
        other => return Ok(other),
    };
    let heading = single.block.header.map(|header| single.grid.text(header.row, 0));
    // The `050` of `1,050`.
    let has_leading_zero = split
        .block
        .rows
        .clone()
        .any(|row| matches!(split.grid.text(row, 1).as_bytes(), [b'0', b'0'..=b'9', ..]));
    // A leading or trailing comma marks an unnamed column, such as a pandas index.
    let is_single_heading = heading.is_some_and(|heading| heading.trim_matches(',') == heading);
    let is_ragged = split.grid.iter_shapes(split.block.rows.clone()).count() > 1
        && split.block.values != split.block.values_in_every_row;
    if !is_single_heading && !is_ragged && !has_leading_zero {
        return Ok(split.separator);
    }
    let cells: Vec<_> = split.grid.texts(row).filter(|text| !text.is_empty()).collect();
    let build_option = |label: &str, meaning: &str, separator| PromptOption {
        label: label.into(),
        example: format!("{line} is {meaning}"),
        overrides: overrides.with_change(OverrideChange::Separator(separator)),
    };
    Err(ImportError::Ambiguous(AmbiguityPrompt {
        text: format!("Line {} holds {line}. What does the {delimiter_name} do?", row + 1),
        options: vec![
            build_option("Separates columns", &cells.join(" and "), split.separator),
            build_option("Belongs to the number", "one number", Separator::SingleColumn),
        ],
    }))
}
