//! Text files: bytes to text, and text to a grid.

mod delimited;
mod lines;
mod log;
mod separator;
mod whitespace;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

pub use separator::detect_separator;

use super::error::ReadError;
use super::grid::{Grid, GridBuilder};
use super::overrides::Separator;
use super::progress::ImportProgress;
use delimited::DelimiterSplitter;
use whitespace::WhitespaceSplitter;

const ROWS_PER_REPORT: usize = 1024;
/// The number of bytes that the encoding detector reads, from the first non-ASCII byte.
const DETECTION_BYTES: usize = 1 << 16;

/// Returns the decoded text and the name of its encoding. `selected` overrides detection, and
/// `region` is the detector's hint.
pub fn decode_text<'a>(
    bytes: &'a [u8],
    selected: Option<&str>,
    region: Option<&str>,
) -> (Cow<'a, str>, &'static str) {
    let selected = selected.and_then(|name| Encoding::for_label(name.as_bytes()));
    let encoding = selected.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTION_BYTES);
        detector.feed(&bytes[..end], end == bytes.len());
        // `guess` takes the region as a top-level domain, and panics unless it is lower-case ASCII.
        let letters =
            |region: &str| region.bytes().filter(u8::is_ascii_alphabetic).collect::<Vec<_>>();
        let domain = region.map(|region| letters(region).to_ascii_lowercase());
        detector.guess(domain.as_deref(), Utf8Detection::Allow)
    });
    let (text, encoding, _) = encoding.decode(bytes);
    (text, encoding.name())
}

/// Parses one row from the start of a text.
trait RowSplitter {
    /// Returns the row's length in bytes, including its line ending.
    fn split_row(&mut self, text: &str, grid: &mut GridBuilder) -> Result<usize, ReadError>;
}

pub(crate) fn parse_grid(
    text: &str,
    separator: Separator,
    progress: &mut ImportProgress,
) -> Result<Grid, ReadError> {
    if separator == Separator::Log {
        return log::parse_log(text, progress);
    }
    let mut splitter: Box<dyn RowSplitter> = match separator.delimiter() {
        Some(delimiter) => Box::new(DelimiterSplitter::new(delimiter, text)),
        None => Box::new(WhitespaceSplitter::new(separator)),
    };
    let (mut grid, mut offset, mut row_count) = (GridBuilder::default(), 0, None);
    while offset < text.len() {
        offset += splitter.split_row(&text[offset..], &mut grid)?;
        if grid.row().is_multiple_of(ROWS_PER_REPORT) {
            progress.report(offset, text.len());
            let row_count = *row_count.get_or_insert_with(|| lines::count_records(text));
            grid.check_row_count(row_count)?;
            if grid.row() == ROWS_PER_REPORT {
                grid.reserve_rows(row_count);
            }
        }
    }
    grid.finish()
}
