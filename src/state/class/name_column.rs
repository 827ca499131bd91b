//! Reads the students' names from the name columns of any tables within a text.

use std::ops::Range;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::base32::PREFIX;

const DELIMITERS: [u8; 3] = *b"\t,;";
const NAME_WORDS: [&str; 8] =
    ["name", "names", "nickname", "fullname", "naam", "nom", "nombre", "nome"];
const GIVEN_NAME_WORDS: [&str; 6] =
    ["first", "given", "firstname", "forename", "prénom", "vorname"];
const FAMILY_NAME_WORDS: [&str; 7] =
    ["last", "family", "lastname", "surname", "apellido", "apellidos", "nachname"];
/// Headings that mean a name only on their own, unlike "Student answer".
const PERSON_HEADINGS: [&str; 3] = ["student", "pupil", "learner"];
/// Words that make a heading the name of something other than the student.
const OTHER_OWNER_WORDS: [&str; 11] = [
    "class", "course", "exercise", "file", "form", "group", "quiz", "school", "teacher", "team",
    "tutor",
];

#[derive(Clone, Copy, PartialEq)]
enum NamePart {
    Whole,
    Given,
    Family,
}

/// A header line that has a name column.
struct Header {
    byte_offset: usize,
    delimiter: u8,
    parts: Vec<Option<NamePart>>,
}

fn classify_heading(heading: &str) -> Option<NamePart> {
    let heading = heading.to_lowercase();
    let words: Vec<&str> =
        heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has_any = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let is_name = has_any(&NAME_WORDS) || (words.len() == 1 && has_any(&PERSON_HEADINGS));
    let is_part = is_name || words.len() == 1 || words.first() == Some(&"your");
    match (has_any(&GIVEN_NAME_WORDS), has_any(&FAMILY_NAME_WORDS)) {
        _ if has_any(&OTHER_OWNER_WORDS) => None,
        (true, false) if is_part => Some(NamePart::Given),
        (false, true) if is_part => Some(NamePart::Family),
        _ => is_name.then_some(NamePart::Whole),
    }
}

fn create_reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn has_code(text: &str) -> bool {
    text.to_ascii_uppercase().contains(&[PREFIX, "-"].concat())
}

fn parse_header(line: &str, byte_offset: usize) -> Option<Header> {
    // Constructing a CSV reader is slow, so most lines are rejected without one.
    let mut words = line.split(|character: char| !character.is_alphabetic());
    if has_code(line) || !words.any(|word| classify_heading(word).is_some()) {
        return None;
    }
    let delimiter = DELIMITERS.into_iter().rev().max_by_key(|&delimiter| {
        (delimiter == b'\t' && line.contains('\t'), line.matches(char::from(delimiter)).count())
    })?;
    let headings = create_reader(line, delimiter).into_records().next()?.ok()?;
    let parts: Vec<_> = headings.iter().map(classify_heading).collect();
    // A row of data usually has a time or a number.
    let has_number = headings.iter().any(|text| text.starts_with(|c: char| c.is_ascii_digit()));
    (parts.len() > 1 && !has_number && parts.iter().any(Option::is_some)).then_some(Header {
        byte_offset,
        delimiter,
        parts,
    })
}

impl Header {
    fn read_name(&self, row: &StringRecord) -> Option<String> {
        let find_cell = |part| {
            let cells = row.iter().zip(&self.parts).filter(|(_, other)| **other == Some(part));
            // Microsoft Forms fills its own Name column with "anonymous" unless students sign in.
            cells.map(|(cell, _)| cell.trim()).find(|cell| {
                !cell.is_empty() && !cell.eq_ignore_ascii_case("anonymous") && !has_code(cell)
            })
        };
        let parts = match [NamePart::Given, NamePart::Whole, NamePart::Family].map(find_cell) {
            [Some(given), _, Some(family)] => [Some(given), Some(family)],
            // Beside a column for one part, "Name" may hold the other part or both.
            [Some(part), Some(whole), None] | [None, Some(whole), Some(part)]
                if whole.contains(part) =>
            {
                [Some(whole), None]
            }
            [None, whole, family] => [whole, family],
            [given, whole, None] => [given, whole],
        };
        parts.into_iter().flatten().map(str::to_owned).reduce(|left, right| left + " " + &right)
    }
}

/// Returns the byte range in `text` and the name of each table row that has a name.
pub(super) fn list_row_names(text: &str) -> Vec<(Range<usize>, String)> {
    let (mut headers, mut byte_offset) = (Vec::new(), 0);
    for line in text.split_inclusive(['\n', '\r']) {
        headers.extend(parse_header(line, byte_offset));
        byte_offset += line.len();
    }
    let mut names = Vec::new();
    for (index, header) in headers.iter().enumerate() {
        let table_end = headers.get(index + 1).map_or(text.len(), |next| next.byte_offset);
        let mut reader = create_reader(&text[header.byte_offset..table_end], header.delimiter);
        let (mut row, mut row_start) = (StringRecord::new(), header.byte_offset);
        while reader.read_record(&mut row).unwrap_or(false) {
            let row_end = header.byte_offset + reader.position().byte() as usize;
            if row_start > header.byte_offset && row.len() == header.parts.len() {
                names.extend(header.read_name(&row).map(|name| (row_start..row_end, name)));
            }
            row_start = row_end;
        }
    }
    names
}
