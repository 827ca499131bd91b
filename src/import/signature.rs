//! Detects unsupported file types from their leading bytes, so that the error can name the type.

use super::error::ReadError;

const MAGIC_NUMBERS: [(&[u8], &str); 14] = [
    (b"%PDF", "a PDF document"),
    (b"\x89PNG", "a picture"),
    (b"\xFF\xD8\xFF", "a picture"),
    (b"GIF8", "a picture"),
    (b"II*\0", "a picture"),
    (b"MM\0*", "a picture"),
    (b"ID3\x03", "a sound recording"),
    (b"ID3\x04", "a sound recording"),
    (b"\x1F\x8B", "a compressed file that has to be unpacked first"),
    (b"7z\xBC\xAF", "a compressed file that has to be unpacked first"),
    (b"Rar!\x1A", "a compressed file that has to be unpacked first"),
    (b"SQLite format", "a database"),
    (b"PAR1\x15", "a Parquet file"),
    (b"{\\rtf", "a text document"),
];

pub(crate) fn check_bytes(bytes: &[u8]) -> Result<(), ReadError> {
    let listed = MAGIC_NUMBERS.iter().find(|(magic, _)| bytes.starts_with(magic));
    let file_type = match (bytes.get(..4), bytes.get(4..8), bytes.get(8..12)) {
        (Some(b"RIFF"), _, Some(b"WEBP")) | (_, Some(b"ftyp"), Some(b"heic" | b"avif")) => {
            Some("a picture")
        }
        (Some(b"RIFF"), ..) | (_, Some(b"ftyp"), _) => Some("a video or a sound recording"),
        _ => listed.map(|&(_, file_type)| file_type),
    };
    file_type.map_or(Ok(()), |file_type| Err(ReadError::UnsupportedFormat(file_type)))
}

pub(crate) fn check_text(text: &str) -> Result<(), ReadError> {
    let start = text[..text.floor_char_boundary(2000)].trim_start();
    let has_prefix = |tag: &str| {
        let prefix = start.get(..tag.len());
        prefix.is_some_and(|prefix| prefix.eq_ignore_ascii_case(tag))
    };
    // A header can contain markup, so require tags on most lines.
    let lines = || start.lines().filter(|line| !line.trim().is_empty());
    let tagged = lines().filter(|line| line.contains('<') && line.contains('>'));
    let is_markup = start.starts_with('<') && 2 * tagged.count() > lines().count();
    let in_list = start.strip_prefix('[').map_or("", str::trim_start);
    let is_binary = |character: &char| character.is_control() && !character.is_whitespace();
    let file_type = if has_prefix("BEGIN:VCALENDAR") {
        "a calendar"
    } else if has_prefix("BEGIN:VCARD") {
        "a contact card"
    } else if start.starts_with('{') || in_list.starts_with(['{', '[']) {
        "a JSON file"
    } else if is_markup || ["<?xml", "<!doctype", "<html"].into_iter().any(has_prefix) {
        "a web page or an XML file"
    } else if start.chars().filter(is_binary).count() > 4 + start.len() / 25 {
        "a program’s own kind of file, or text in an unmarked encoding such as UTF-16"
    } else {
        return Ok(());
    };
    Err(ReadError::UnsupportedFormat(file_type))
}
