//! Line handling common to all separators: line endings, comments and horizontal rules.

use crate::core::text::cell::{self, Cell};

/// Returns the first line, and its length in bytes including the line ending.
pub(crate) fn split_first_line(text: &str) -> (&str, usize) {
    let bytes = text.as_bytes();
    let end = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
    (&text[..end], end + measure_line_ending(&bytes[end..]))
}

/// Returns the length of a leading line ending. Python's `csv` can write CR CR LF on Windows.
#[inline(always)]
pub(crate) fn measure_line_ending(bytes: &[u8]) -> usize {
    match bytes {
        [b'\n', ..] => 1,
        [b'\r', b'\n', ..] => 2,
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', ..] => 1,
        _ => 0,
    }
}

pub(crate) fn iter_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (line, length) = split_first_line(text);
        text = &text[length..];
        (length > 0).then_some(line)
    })
}

/// Counts the lines up to the last non-blank one, ignoring line breaks between quotation marks.
pub(crate) fn count_records(text: &str) -> usize {
    let is_blank = |character: char| character.is_whitespace() || ",;|".contains(character);
    let bytes = text.trim_end_matches(is_blank).as_bytes();
    let line_break = if memchr::memchr(b'\n', bytes).is_some() { b'\n' } else { b'\r' };
    let count_breaks = |bytes| memchr::memchr_iter(line_break, bytes).count();
    let (mut count, mut start) = (1, 0);
    let mut quotes = memchr::memchr_iter(b'"', bytes);
    while let (Some(opening), Some(closing)) = (quotes.next(), quotes.next()) {
        count += count_breaks(&bytes[start..opening]);
        start = closing;
    }
    count + count_breaks(&bytes[start..])
}

/// Returns the text after a comment marker. `#1` and `#N/A` are cells, not comments.
pub(crate) fn parse_comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let after_hash = line.strip_prefix('#').filter(|rest| {
        let is_error = ["N/A", "DIV/", "VALUE!", "REF!", "NUM!", "NAME?"]
            .iter()
            .any(|error| rest.starts_with(error));
        !is_error
            && !rest.starts_with(|character: char| {
                character.is_ascii_digit() || ",;".contains(character)
            })
    });
    let comment = after_hash.or(line.strip_prefix("//")).or(line.strip_prefix("% "));
    comment.map(|comment| comment.trim_start_matches(['#', ' ']))
}

/// Whether `line` is a horizontal rule, such as the one under a Markdown table header.
pub(crate) fn is_horizontal_rule(line: &str) -> bool {
    let has_only_rule_characters =
        line.bytes().all(|character| b"-=_+|:#, ;\t".contains(&character));
    line.starts_with("```")
        || (has_only_rule_characters && ["---", "===", "___"].iter().any(|run| line.contains(run)))
}

pub fn is_value(text: &str) -> bool {
    matches!(Cell::parse(cell::trim_cell(text)), Cell::Value(..))
}

/// Whether `header` omits the heading of the row labels, as R's `write.table` does.
pub(crate) fn is_first_heading_missing(
    header: &[&str],
    row: &[&str],
    is_quoting_needed: bool,
) -> bool {
    let is_quoted = |cells: &[&str]| cells[0].starts_with('"');
    header.len() > 1
        && header.len() + 1 == row.len()
        && !header.iter().any(|cell| is_value(cell))
        && row.last().is_some_and(|last| !last.is_empty())
        && ((is_quoted(header) && is_quoted(row)) || (!is_quoting_needed && !is_value(row[0])))
}
