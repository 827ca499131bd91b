//! Splits whitespace-separated text. If a line's token count differs from that of its neighbours,
//! its tokens are assigned to columns by position.

use std::ops::Range;

use super::RowSplitter;
use super::lines::{self, is_horizontal_rule, is_value, parse_comment, split_first_line};
use crate::core::data::MAX_COLUMNS;
use crate::import::error::ReadError;
use crate::import::grid::{GridBuilder, LineKind};
use crate::import::overrides::Separator;

/// The number of lines scanned to detect a paragraph's columns.
const LOOKAHEAD_LINES: usize = 60;
const MAX_HEADER_LINES: usize = 2;
const MIN_WIDE_ROW_COLUMNS: usize = 4;
const TAB_WIDTH: usize = 8;

/// A token's byte range within its line.
type TokenRange = Range<usize>;

pub struct WhitespaceSplitter {
    separator: Separator,
    /// The character range of each column, over the lines that have every column.
    columns: Vec<Range<usize>>,
    /// Lines remaining until the columns are detected again. A blank line resets it to 0.
    lines_until_rescan: usize,
    tokens: Vec<TokenRange>,
}

impl WhitespaceSplitter {
    pub fn new(separator: Separator) -> Self {
        Self { separator, columns: Vec::new(), lines_until_rescan: 0, tokens: Vec::new() }
    }

    /// Detects the columns of the paragraph at the start of `text`. A short paragraph without a
    /// header keeps the previous columns.
    fn detect_columns(&mut self, text: &str) {
        if self.separator == Separator::SingleColumn {
            (self.columns, self.lines_until_rescan) = (vec![Range::default()], usize::MAX);
            return;
        }
        let mut lookahead = lines::iter_lines(text).take(LOOKAHEAD_LINES);
        let mut paragraph = || -> Vec<_> {
            let block = lookahead.by_ref().take_while(|line| !line.trim().is_empty());
            block.map(|line| (line, tokenise(line, self.separator))).collect()
        };
        let is_row = |(line, tokens): &&(&str, Vec<TokenRange>)| {
            parse_comment(line).is_none() && count_values(line, tokens) > 0
        };
        let mut scanned = paragraph();
        // A header can have a blank line under it. Over fewer columns, it could as well be a title.
        if scanned.len() <= MAX_HEADER_LINES && !scanned.iter().any(|line| is_row(&line)) {
            let next = paragraph();
            let is_wide_row = |line: &(&str, Vec<TokenRange>)| {
                is_row(&line) && line.1.len() >= MIN_WIDE_ROW_COLUMNS
            };
            if next.first().is_some_and(is_wide_row) {
                scanned.extend(next);
            }
        }
        let rows: Vec<_> = scanned.iter().filter(is_row).collect();
        let headings = scanned.iter().take_while(|line| !is_row(line));
        let header_widths: Vec<usize> = headings.map(|(_, tokens)| tokens.len()).collect();
        let support = |&width: &usize| {
            let same_width = rows.iter().filter(|(_, tokens)| tokens.len() == width);
            let values = same_width.map(|(line, tokens)| count_values(line, tokens));
            values.sum::<usize>() * if header_widths.contains(&width) { 4 } else { 1 }
        };
        let widths = rows.iter().map(|(_, tokens)| tokens.len());
        let width = widths.max_by_key(|width| (support(width), *width));
        let is_table = rows.len() >= 2 || scanned.len() < LOOKAHEAD_LINES;
        // Rescan early if no table was detected, so that a later one is scanned from its start.
        self.lines_until_rescan = if is_table { usize::MAX } else { LOOKAHEAD_LINES / 2 };
        let Some(width) = width else { return };
        if header_widths.is_empty() && rows.len() < 3 && !self.columns.is_empty() {
            return;
        }
        let complete_rows = rows.iter().filter(|(_, tokens)| tokens.len() == width);
        let column_extent = |column: usize| {
            let ranges = complete_rows
                .clone()
                .map(|(line, tokens)| compute_display_range(line, &tokens[column]));
            ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        };
        self.columns = (0..width).filter_map(column_extent).collect();
    }

    /// Returns the range for each column, then any trailing text. `None` if that is ambiguous.
    fn assign_tokens(&self, line: &str, line_tokens: &[TokenRange]) -> Option<Vec<TokenRange>> {
        let width = self.columns.len();
        let values = count_values(line, line_tokens);
        if values == 0 {
            let tokenisations = [tokenise(line, Separator::MultipleSpaces), tokenise_header(line)];
            if let Some(headings) =
                tokenisations.into_iter().find(|candidate| candidate.len() == width)
            {
                return Some(headings);
            }
            if line_tokens.len() + 1 == width && line.starts_with('"') {
                return Some([&[TokenRange::default()], line_tokens].concat());
            }
        } else if line_tokens.len() > width
            && count_values(line, &line_tokens[width..]) == 0
            && is_value(&line[line_tokens[width - 1].clone()])
        {
            let trailing = line_tokens[width].start..line.len();
            return Some([&line_tokens[..width], &[trailing]].concat());
        }
        let is_sentence = values > 0 && 3 * values < line_tokens.len();
        self.assign_by_position(line, line_tokens).filter(|_| !is_sentence)
    }

    fn assign_by_position(
        &self,
        line: &str,
        line_tokens: &[TokenRange],
    ) -> Option<Vec<TokenRange>> {
        let columns = &self.columns;
        let is_aligned = columns.is_sorted_by(|left, right| left.end <= right.start);
        let mut cells = vec![0..0; columns.len() + 1];
        for token in line_tokens {
            let position = compute_display_range(line, token);
            // Negative where they overlap.
            let distance = |column: &Range<usize>| {
                position.start.max(column.start) as isize - position.end.min(column.end) as isize
            };
            let nearest = (0..columns.len()).min_by_key(|&index| distance(&columns[index]))?;
            let is_number = is_value(&line[token.clone()]);
            let is_trailing = !is_number
                && position.start > columns.last()?.end + 1
                && !cells[columns.len() - 1].is_empty();
            let cell = &mut cells[if is_trailing { columns.len() } else { nearest }];
            let is_occupied = is_number && is_value(&line[cell.clone()]);
            if !is_aligned || is_occupied || (is_number && distance(&columns[nearest]) > 1) {
                return None;
            }
            let start = if cell.end == 0 { token.start } else { cell.start };
            *cell = start..token.end;
        }
        Some(cells)
    }

    fn split_irregular_line(&self, line: &str, grid: &mut GridBuilder) -> Result<(), ReadError> {
        let body = parse_comment(line).filter(|body| !body.is_empty());
        let (body, mut kind) = match body {
            _ if is_horizontal_rule(line) || (body.is_none() && parse_comment(line).is_some()) => {
                (line, LineKind::Decoration)
            }
            Some(body) => (body, LineKind::Comment),
            None => (line, LineKind::Data),
        };
        let line_tokens = tokenise(body, self.separator);
        let values = count_values(body, &line_tokens);
        let cells = match kind {
            LineKind::Decoration => None,
            _ if self.columns.is_empty() => None,
            _ if line_tokens.len() == self.columns.len() => Some(line_tokens.clone()),
            LineKind::Comment => Some(tokenise_header(body)),
            // Do not split prose, since it could be mistaken for a header.
            _ if values == 0 && line_tokens.len() > 3 * self.columns.len() => None,
            _ => self.assign_tokens(body, &line_tokens),
        };
        if cells.is_none() && kind == LineKind::Data {
            kind = match 3 * values >= line_tokens.len() {
                true => LineKind::Misaligned,
                false => LineKind::Decoration,
            };
        }
        let cells = cells.filter(|cells| cells.len() <= self.columns.len() + 1);
        let cells = cells.unwrap_or_else(|| std::iter::once(0..body.len()).collect());
        for (column, cell) in cells.iter().enumerate() {
            match kind {
                LineKind::Data => grid.push_cell(column, &body[cell.clone()])?,
                _ => grid.push_text(column, &body[cell.clone()])?,
            }
        }
        grid.end_line(self.columns.len(), kind)
    }
}

impl RowSplitter for WhitespaceSplitter {
    fn split_row(&mut self, text: &str, grid: &mut GridBuilder) -> Result<usize, ReadError> {
        let (line, length) = split_first_line(text);
        if line.trim_ascii().is_empty() {
            self.lines_until_rescan = 0;
            grid.end_line(0, LineKind::Data)?;
            return Ok(length);
        }
        if self.lines_until_rescan == 0 {
            self.detect_columns(text);
        }
        self.lines_until_rescan -= 1;
        tokenise_into(&mut self.tokens, line, self.separator);
        if self.tokens.len() != self.columns.len()
            || parse_comment(line).is_some()
            || is_horizontal_rule(line)
        {
            self.split_irregular_line(line, grid)?;
            return Ok(length);
        }
        for (column, token) in self.tokens.iter().enumerate() {
            grid.push_cell(column, &line[token.clone()])?;
        }
        grid.end_line(self.tokens.len(), LineKind::Data)?;
        Ok(length)
    }
}

fn count_values(line: &str, tokens: &[TokenRange]) -> usize {
    let values = tokens.iter().filter(|&token| is_value(&line[token.clone()]));
    values.count()
}

/// Returns the character positions of `token`, with tabs expanded.
fn compute_display_range(line: &str, token: &TokenRange) -> Range<usize> {
    let display_offset = |end: usize| {
        line[..end].chars().fold(0, |position, character| match character {
            '\t' => (position / TAB_WIDTH + 1) * TAB_WIDTH,
            _ => position + 1,
        })
    };
    display_offset(token.start)..display_offset(token.end)
}

/// Tokenises a header: joins bracketed units to their names, and drops a prefix such as `Data:`.
fn tokenise_header(line: &str) -> Vec<TokenRange> {
    let mut names: Vec<TokenRange> = Vec::new();
    for token in tokenise(line, Separator::Spaces) {
        let text = &line[token.clone()];
        match names.last_mut() {
            Some(name) if text.starts_with(['(', '[']) => name.end = token.end,
            None if text.ends_with(':') => {}
            _ => names.push(token),
        }
    }
    names
}

fn tokenise(line: &str, separator: Separator) -> Vec<TokenRange> {
    let mut tokens = Vec::new();
    tokenise_into(&mut tokens, line, separator);
    tokens
}

fn tokenise_into(tokens: &mut Vec<TokenRange>, line: &str, separator: Separator) {
    let bytes = line.trim_ascii_end().as_bytes();
    let ends_token = |&position: &usize| match &bytes[position..] {
        [b'\t', ..] | [b' ', b' ' | b'\t', ..] => separator.is_whitespace(),
        [b' ', ..] => separator == Separator::Spaces,
        _ => false,
    };
    tokens.clear();
    let mut end = 0;
    while end < bytes.len() && tokens.len() <= MAX_COLUMNS {
        let start = bytes.len() - bytes[end..].trim_ascii_start().len();
        let quoted = bytes[start..].strip_prefix(b"\"");
        let quoted = quoted.and_then(|rest| memchr::memchr(b'"', rest));
        end = (start + quoted.map_or(0, |length| length + 1)..bytes.len())
            .find(ends_token)
            .unwrap_or(bytes.len());
        tokens.push(start..end);
    }
}
