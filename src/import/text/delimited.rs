//! Splits delimiter-separated text, such as CSV.
//!
//! A strict CSV parser treats all rows after an unmatched quotation mark as one field. Here a
//! quotation mark that does not close its field is literal text.

use super::RowSplitter;
use super::lines::{
    self, is_horizontal_rule, is_value, measure_line_ending, parse_comment, split_first_line,
};
use crate::core::text::cell;
use crate::import::error::ReadError;
use crate::import::grid::{GridBuilder, LineKind};

pub struct DelimiterSplitter {
    delimiter: u8,
    /// 1 for the first row if it lacks a heading for the first column; otherwise 0.
    skipped_columns: usize,
    /// The field count of the previous row.
    width: usize,
}

impl DelimiterSplitter {
    pub fn new(delimiter: u8, text: &str) -> Self {
        let start = &text[..text.floor_char_boundary(1 << 16)];
        let mut rows = lines::iter_lines(start).map(|line| split_line(line, delimiter));
        let (header, row) = (rows.next(), rows.next());
        let is_short = |(header, row): (Vec<_>, Vec<_>)| {
            lines::is_first_heading_missing(&header, &row, delimiter != b'\t')
        };
        Self {
            delimiter,
            skipped_columns: usize::from(header.zip(row).is_some_and(is_short)),
            width: 0,
        }
    }

    /// Splits comments, rules and points such as `(1, 2)`. Returns `None` for any other line.
    #[inline(never)]
    fn split_special_line(
        &self,
        text: &str,
        grid: &mut GridBuilder,
    ) -> Result<Option<usize>, ReadError> {
        let (line, length) = split_first_line(text);
        let point = line.trim().trim_end_matches(',').strip_prefix('(');
        let point = point.and_then(|rest| rest.strip_suffix(')'));
        let point = point.filter(|content| content.contains(',') && !content.contains(')'));
        let (body, kind) = match (parse_comment(line), point) {
            _ if is_horizontal_rule(line) => (line, LineKind::Decoration),
            (Some(comment), _) => (comment, LineKind::Comment),
            (_, Some(content)) if self.delimiter == b',' => (content, LineKind::Data),
            _ => return Ok(None),
        };
        let cells = split_line(body, self.delimiter);
        for (column, cell) in cells.iter().enumerate() {
            match kind {
                LineKind::Data => grid.push_cell(column, cell)?,
                _ => grid.push_text(column, cell)?,
            }
        }
        // Store a bare `#`, so that the line does not count as blank.
        if body.is_empty() {
            grid.push_text(0, line)?;
        }
        grid.end_line(cells.len(), kind)?;
        Ok(Some(length))
    }

    /// Stores a cell that is not a bare decimal literal. Returns its length and line break count.
    #[inline(never)]
    fn split_cell(
        &self,
        text: &str,
        column: usize,
        grid: &mut GridBuilder,
    ) -> Result<(usize, usize), ReadError> {
        if let Some((content, length)) = parse_quoted_cell(text, self.delimiter) {
            let line_breaks = match memchr::memchr2(b'\n', b'\r', content.as_bytes()) {
                Some(_) => lines::iter_lines(&text[..length]).count() - 1,
                None => 0,
            };
            if line_breaks == 0 || !self.contains_data_row(content, column) {
                match content.contains('"') {
                    true => grid.push_cell(column, &content.replace("\"\"", "\""))?,
                    false => grid.push_cell(column, content)?,
                }
                return Ok((length, line_breaks));
            }
        }
        let length = measure_unquoted_cell(text, self.delimiter);
        grid.push_cell(column, &text[..length])?;
        Ok((length, 0))
    }

    /// Whether the quoted `content` is really data rows between two ditto or inch marks.
    fn contains_data_row(&self, content: &str, column: usize) -> bool {
        lines::iter_lines(content).enumerate().any(|(index, line)| {
            let cells = line.split(char::from(self.delimiter));
            let preceding = if index == 0 { column } else { 0 };
            preceding + cells.clone().count() == self.width && self.width > 1 && {
                let mut cells = cells;
                cells.any(is_value)
            }
        })
    }
}

impl RowSplitter for DelimiterSplitter {
    fn split_row(&mut self, text: &str, grid: &mut GridBuilder) -> Result<usize, ReadError> {
        let (bytes, delimiter) = (text.as_bytes(), self.delimiter);
        let may_be_special = match bytes {
            [b'-', b'0'..=b'9', ..] => false,
            _ => matches!(
                bytes[0],
                b'#' | b'/' | b'%' | b' ' | b'(' | b'-' | b'=' | b'_' | b'+' | b'|' | b':' | b'`'
            ),
        };
        if may_be_special && let Some(length) = self.split_special_line(text, grid)? {
            self.skipped_columns = 0;
            return Ok(length);
        }
        let (mut offset, mut line_breaks) = (0, 0);
        let mut column = std::mem::take(&mut self.skipped_columns);
        loop {
            match cell::parse_decimal_literal(&bytes[offset..], delimiter != b',') {
                Some(literal) if is_cell_end(bytes.get(offset + literal.length), delimiter) => {
                    grid.push_literal(column, literal)?;
                    offset += literal.length;
                }
                _ => {
                    let (length, cell_breaks) = self.split_cell(&text[offset..], column, grid)?;
                    (offset, line_breaks) = (offset + length, line_breaks + cell_breaks);
                }
            }
            column += 1;
            if bytes.get(offset) != Some(&delimiter) {
                break;
            }
            offset += 1;
        }
        if offset > 0 {
            self.width = column;
        }
        grid.end_line(column, LineKind::Data)?;
        if line_breaks > 0 {
            grid.skip_lines(line_breaks);
        }
        Ok(offset + measure_line_ending(&bytes[offset..]))
    }
}

#[inline(always)]
fn is_cell_end(next: Option<&u8>, delimiter: u8) -> bool {
    next.is_none_or(|&next| next == delimiter || next == b'\n' || next == b'\r')
}

fn measure_unquoted_cell(text: &str, delimiter: u8) -> usize {
    let end = text.bytes().position(|byte| is_cell_end(Some(&byte), delimiter));
    end.unwrap_or(text.len())
}

/// If the first cell is quoted, returns its content and its total length in bytes.
fn parse_quoted_cell(text: &str, delimiter: u8) -> Option<(&str, usize)> {
    let bytes = text.as_bytes();
    let count_spaces =
        |offset: usize| bytes[offset..].iter().take_while(|&&byte| byte == b' ').count();
    let start = count_spaces(0) + 1;
    if bytes.get(start - 1) != Some(&b'"') {
        return None;
    }
    let mut offset = start;
    loop {
        offset += memchr::memchr(b'"', &bytes[offset..])? + 1;
        if bytes.get(offset) != Some(&b'"') {
            let end = offset + count_spaces(offset);
            return is_cell_end(bytes.get(end), delimiter).then(|| (&text[start..offset - 1], end));
        }
        offset += 1;
    }
}

/// Splits `line` into fields, keeping their quotation marks.
fn split_line(mut line: &str, delimiter: u8) -> Vec<&str> {
    let mut cells = Vec::new();
    loop {
        let length = parse_quoted_cell(line, delimiter)
            .map_or_else(|| measure_unquoted_cell(line, delimiter), |quoted| quoted.1);
        cells.push(&line[..length]);
        match line.get(length + 1..) {
            Some(rest) if cells.len() <= crate::core::data::MAX_COLUMNS => line = rest,
            _ => return cells,
        }
    }
}
