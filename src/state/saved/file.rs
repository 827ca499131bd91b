//! A document as a `.mselab` file, for data that is too big for a link.

use super::body::{DocumentHeader, decode_body, encode_body};
use super::envelope::{FormatVersion, LoadError, VERSION, append_checksum, verify_checksum};
use crate::core::data::MAX_FILE_BYTES;
use crate::state::document::Document;

pub const FILE_EXTENSION: &str = "mselab";
/// No text file starts with this byte.
const SIGNATURE: &[u8] = b"\x89MSELAB\n";

/// Upper bound on the size of the headings and settings of the widest table.
const METADATA_RESERVE_BYTES: usize = 4_000_000;

pub fn is_document_file(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// Encodes `document` lazily, in chunks. Fails if the file would exceed `MAX_FILE_BYTES`.
pub fn encode_file(document: &Document) -> Result<impl Iterator<Item = Vec<u8>>, String> {
    if document.table_bytes() > (MAX_FILE_BYTES - METADATA_RESERVE_BYTES) as u64 {
        let limit = MAX_FILE_BYTES / 1_000_000;
        return Err(format!(
            "The file would pass the limit of {limit} MB. Send the original file instead."
        ));
    }
    let prefix = [SIGNATURE, &[VERSION]].concat();
    Ok(std::iter::once(prefix)
        .chain(append_checksum(encode_body(&DocumentHeader::from_document(document), document))))
}

pub fn decode_file(bytes: &[u8]) -> Result<Document, String> {
    let read = || {
        let (version, rest) =
            FormatVersion::split_prefix(bytes.strip_prefix(SIGNATURE).unwrap_or_default())?;
        Ok(decode_body(version, verify_checksum(rest)?)?.1)
    };
    read().map_err(|error: LoadError| error.format_message("file"))
}
