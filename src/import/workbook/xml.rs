//! Small helpers for the XML of xlsx and ods.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::container::format_corrupt_error;
use crate::import::error::ReadError;

pub type XmlReader<'a> = Reader<&'a [u8]>;

pub fn get_attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let attribute = tag.try_get_attribute(name).ok()??;
    Some(unescape(&attribute.value).ok()?.into())
}

/// Returns each start tag in order, until the end of `xml` or the first parse error.
pub(crate) fn iter_tags(xml: &str) -> impl Iterator<Item = BytesStart<'_>> {
    let mut reader = Reader::from_str(xml);
    std::iter::from_fn(move || {
        loop {
            match reader.read_event().ok()? {
                Event::Start(tag) | Event::Empty(tag) => return Some(tag),
                Event::Eof => return None,
                _ => {}
            }
        }
    })
}

/// Appends the text of the current element to `text`. Skips elements named `skipped_name`, and
/// inserts a space at each element whose name satisfies `is_separator`. Returns whether it skipped one.
pub fn read_text(
    reader: &mut XmlReader,
    text: &mut String,
    skipped_name: &str,
    is_separator: fn(&str) -> bool,
) -> Result<bool, ReadError> {
    let (mut depth, mut has_skipped) = (1, false);
    while depth > 0 {
        match reader.read_event().map_err(format_corrupt_error)? {
            Event::Start(tag) if tag.local_name().as_ref() == skipped_name => {
                reader.read_to_end(tag.name()).map_err(format_corrupt_error)?;
                has_skipped = true;
            }
            Event::Empty(tag) => has_skipped |= tag.local_name().as_ref() == skipped_name,
            Event::Start(tag) => {
                depth += 1;
                text.extend(is_separator(tag.local_name().as_ref()).then_some(' '));
            }
            Event::Text(part) => text.push_str(&part),
            Event::CData(part) => text.push_str(&part),
            Event::GeneralRef(name) => {
                text.push_str(&unescape(&format!("&{};", &*name)).map_err(format_corrupt_error)?);
            }
            Event::End(_) => depth -= 1,
            Event::Eof => return Err(format_corrupt_error("it ends within an element")),
            _ => {}
        }
    }
    Ok(has_skipped)
}
