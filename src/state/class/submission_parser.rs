//! Formats a submission as `[name] code`, and extracts submissions from arbitrary text.

use super::base32::{PREFIX, is_valid_code, repair_code};
use super::name_column::list_row_names;
use crate::state::document::{
    MAX_ANSWERS, MAX_CODE_CHARS, MAX_NAME_CHARS, Submission, format_answer_limit_error, is_dash,
};

pub const MAX_TEXT_BYTES: usize = 2_000_000;
/// Pattern of the shortest code. `#` matches any ASCII letter or digit.
const CODE_PATTERN: &str = "MSE-#####-#####-#####";
/// Maximum mismatches with `CODE_PATTERN` for text to count as a mistyped code.
const MAX_TYPOS: usize = 2;
/// Minimum length for other text that starts with `PREFIX` to count as a mistyped code.
const MIN_MISTYPED_CHARS: usize = 14;
/// Maximum groups in a code that was typed with spaces instead of dashes.
const MAX_CODE_WORDS: usize = 12;
const LOOKBEHIND_CHARS: usize = 3 * MAX_NAME_CHARS;
/// Replaces a line break within a code, which keeps the code invalid until it is corrected.
pub(super) const LINE_BREAK_MARK: char = '↵';

fn normalise_name(name: &str) -> String {
    let words = name.split(|character: char| character.is_whitespace() || character.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(MAX_NAME_CHARS).collect()
}

/// Returns `[name] code`, or `None` if `name` is blank. Brackets delimit it from chat prefixes.
pub fn format_submission(name: &str, code: &str) -> Option<String> {
    let name = normalise_name(name).replace('[', "(").replace(']', ")");
    (!name.is_empty()).then(|| format!("[{name}] {code}"))
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\u{a0}')
}

fn is_line_break(character: &char) -> bool {
    matches!(character, '\n' | '\r')
}

/// Returns the number of leading letters, digits and dashes in `text`.
fn measure_token(text: &[char]) -> usize {
    let is_part = |character: &&char| character.is_ascii_alphanumeric() || is_dash(**character);
    text.iter().take_while(is_part).count()
}

/// Returns the number of characters of `pattern` that `text` does not match.
fn count_mismatches(text: &[char], pattern: &str) -> usize {
    let is_match = |(index, expected): &(usize, char)| {
        text.get(*index).is_some_and(|&character| match expected {
            '#' => character.is_ascii_alphanumeric(),
            '-' => is_dash(character) || is_space(character),
            letter => character.eq_ignore_ascii_case(letter),
        })
    };
    pattern.chars().enumerate().filter(|entry| !is_match(entry)).count()
}

/// Returns the length of the code at the start of `text`, if its checksum is valid.
fn match_valid_code(text: &[char]) -> Option<usize> {
    let with_next_word = |&end: &usize| {
        text.get(end).filter(|&&character| is_space(character))?;
        Some(end + 1 + measure_token(&text[end + 1..]))
    };
    let mut ends =
        std::iter::successors(Some(measure_token(text)), with_next_word).take(MAX_CODE_WORDS);
    ends.find(|&end| is_valid_code(&String::from_iter(&text[..end])))
}

/// Returns the length of the code at the start of `text`, if line breaks are its only damage.
fn match_wrapped_code(text: &[char]) -> Option<usize> {
    let with_next_line = |&end: &usize| {
        // A mail client marks a quoted line with `>`.
        let gap = text[end..].iter().take_while(|&&c| c.is_whitespace() || c == '>');
        let start = end + gap.count();
        let length = measure_token(&text[start..]);
        (length > 0 && text[end..start].iter().any(is_line_break)).then_some(start + length)
    };
    let first_end = (count_mismatches(text, PREFIX) == 0).then(|| measure_token(text));
    let mut ends = std::iter::successors(first_end, with_next_line).take(MAX_CODE_WORDS).skip(1);
    ends.find(|&end| repair_code(&String::from_iter(&text[..end])).is_some())
}

/// Returns the length of the code at the start of `text`, if a wrong or missing prefix is its only
/// damage.
fn match_misprefixed_code(text: &[char]) -> Option<usize> {
    let end = Some(measure_token(text)).filter(|&end| end >= MIN_MISTYPED_CHARS)?;
    let token = String::from_iter(&text[..end]).to_ascii_uppercase();
    // Other text may directly precede a valid code, which is then matched from its own start.
    let has_valid_code = token.match_indices(PREFIX).any(|(at, _)| is_valid_code(&token[at..]));
    (!has_valid_code && repair_code(&token).is_some()).then_some(end)
}

/// Returns the length of the mistyped code at the start of `text`, if there is one.
fn match_mistyped_code(text: &[char]) -> Option<usize> {
    let end = if count_mismatches(text, CODE_PATTERN) <= MAX_TYPOS {
        let end = CODE_PATTERN.len().min(text.len());
        end + measure_token(&text[end..])
    } else {
        Some(measure_token(text))
            .filter(|&end| end >= MIN_MISTYPED_CHARS && count_mismatches(text, PREFIX) == 0)?
    };
    // Reject prose that matches the pattern, such as "MSE about three times".
    let dashes = text[..end].iter().filter(|&&character| is_dash(character)).count();
    let has_digit = text[..end].iter().any(char::is_ascii_digit);
    (dashes >= 2 || (has_digit && count_mismatches(text, PREFIX) == 0)).then_some(end)
}

/// Returns the length of the code at the start of `text`, if its prefix lacks one letter.
fn match_truncated_prefix(text: &[char]) -> Option<usize> {
    let is_truncated = ["ME", "MS", "SE"].iter().any(|start| count_mismatches(text, start) == 0);
    (is_truncated && count_mismatches(&text[2..], &CODE_PATTERN[PREFIX.len()..]) == 0)
        .then(|| measure_token(text))
        .filter(|&end| end >= MIN_MISTYPED_CHARS)
}

/// Returns the length of the valid or damaged code at the start of `text`.
fn match_code(text: &[char], is_word_start: bool) -> Option<usize> {
    let has_prefix = count_mismatches(text, PREFIX) <= 1;
    let prefixed = has_prefix.then(|| {
        (match_valid_code(text).or_else(|| match_wrapped_code(text)))
            .or_else(|| match_mistyped_code(text))
    });
    (prefixed.flatten().or_else(|| match_truncated_prefix(text)))
        .or_else(|| is_word_start.then(|| match_misprefixed_code(text))?)
}

/// Returns `code` in upper case, with one `LINE_BREAK_MARK` between its lines.
fn normalise_code(code: &[char]) -> String {
    let trim = |line: &[char]| String::from_iter(line).trim_matches([' ', '\t', '>']).to_owned();
    let lines: Vec<_> = code.split(is_line_break).map(trim).filter(|l| !l.is_empty()).collect();
    lines.join(&LINE_BREAK_MARK.to_string()).to_ascii_uppercase()
}

/// Returns the name in brackets at the end of `before`.
fn extract_bracketed_name(before: &str) -> Option<String> {
    let trimmed = before.trim_end_matches(|character: char| {
        character.is_whitespace() || "*_`:>".contains(character)
    });
    let (_, name) = trimmed.strip_suffix(']')?.rsplit_once('[')?;
    // Chat programs put a message's time in brackets.
    let is_time = |&[hour, colon, minute]: &[u8; 3]| {
        hour.is_ascii_digit() && colon == b':' && minute.is_ascii_digit()
    };
    // CSV doubles a quotation mark.
    Some(normalise_name(&name.replace("\"\"", "\"")))
        .filter(|name| !name.is_empty() && !name.as_bytes().array_windows().any(is_time))
}

pub fn format_text_limit_error() -> String {
    format!(
        "That is more than {} MB. Add only the part that has the answers.",
        MAX_TEXT_BYTES / 1_000_000
    )
}

/// Returns every code in `text` in order, including mistyped ones, or a user-facing error.
pub fn parse_submissions(text: &str) -> Result<Vec<Submission>, String> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(format_text_limit_error());
    }
    // Web pages and mail clients insert these invisible characters to control line breaks.
    let is_visible =
        |character: &char| !matches!(character, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}');
    let text: String = text.chars().filter(is_visible).collect();
    let (row_names, text) = (list_row_names(&text), Vec::from_iter(text.chars()));
    let (mut submissions, mut index, mut last_end) = (Vec::new(), 0, 0);
    let (mut byte_offset, mut last_start) = (0, 0);
    while index < text.len() {
        let rest = &text[index..text.len().min(index + MAX_CODE_CHARS)];
        let is_word_start = measure_token(&text[index.saturating_sub(1)..index]) == 0;
        let Some(length) = match_code(rest, is_word_start) else {
            index += 1;
            continue;
        };
        byte_offset += text[last_start..index].iter().map(|c| c.len_utf8()).sum::<usize>();
        let before =
            String::from_iter(&text[index.saturating_sub(LOOKBEHIND_CHARS).max(last_end)..index]);
        let entered_name = extract_bracketed_name(&before);
        let row = row_names.iter().find(|(bytes, _)| bytes.contains(&byte_offset));
        let column_name = row.filter(|_| entered_name.is_none()).map(|(_, n)| normalise_name(n));
        submissions.push(Submission {
            is_name_from_column: column_name.is_some(),
            name: entered_name.or(column_name).unwrap_or_default(),
            code: normalise_code(&rest[..length]),
            ..Submission::default()
        });
        if submissions.len() > MAX_ANSWERS {
            return Err(format_answer_limit_error());
        }
        (last_start, index, last_end) = (index, index + length, index + length);
    }
    Ok(submissions)
}
