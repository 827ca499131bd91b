//! Encodes a document as the payload that follows the view name in the URL fragment.

use std::hash::Hasher;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::body::{DocumentHeader, decode_body, encode_body};
use super::envelope::{FormatVersion, LoadError, VERSION, compute_checksum};
use super::privacy::{ShareScope, redact_document};
use super::v1;
use crate::state::document::Document;

pub const MAX_LINK_CHARS: usize = 16_000;
const REFERENCE_PREFIX: &str = "saved/";
/// In hexadecimal, so that a link ends in a letter or digit: Markdown cuts off a final `_`.
const CHECKSUM_CHARS: usize = 8;

/// The key of a "My work" item in one browser. Below 2⁵³, since IndexedDB's keys are floats.
pub type ItemId = u64;

#[derive(Debug)]
pub enum LinkPayload {
    /// An encoded document. In the address bar, it has the id of the item with all its columns.
    Inline(Box<Document>, Option<ItemId>),
    /// A stored item that is too large for a URL. Version 1 also put the latest header in the URL.
    Reference(ItemId, Option<Box<DocumentHeader>>),
}

fn encode_payload(document: &Document, item: Option<ItemId>) -> Option<String> {
    // Each value takes at least one character, so large tables are rejected without encoding.
    let tables = document.list_user_tables();
    let may_fit = (tables.iter())
        .all(|table| table.row_count() <= MAX_LINK_CHARS / table.columns.len().max(1));
    let text = may_fit.then(|| {
        let mut header = DocumentHeader::from_document(document);
        header.saved.item = item;
        let body: Vec<u8> = encode_body(&header, document).flatten().collect();
        let (code, sum) = (URL_SAFE_NO_PAD.encode(&body), compute_checksum(&body));
        format!("{VERSION}.{code}{sum:0CHECKSUM_CHARS$x}")
    });
    text.filter(|text| text.len() <= MAX_LINK_CHARS)
}

/// Encodes the whole document. `None` if the result exceeds `MAX_LINK_CHARS`.
pub fn encode_link(document: &Document) -> Option<String> {
    encode_payload(document, None)
}

/// Encodes the columns in use and the id `item`. Falls back to a reference if that is too long, and
/// for any large dataset, since this runs on every change and redaction passes over all rows.
pub fn encode_address_bar(document: &Document, item: Option<ItemId>) -> Option<String> {
    let inline = match document.dataset.is_user_data && document.dataset.is_large() {
        true => None,
        false => encode_payload(&redact_document(document, ShareScope::UsedColumns), item),
    };
    inline.or_else(|| Some(format!("{REFERENCE_PREFIX}{}", item?)))
}

/// Returns a hash that is equal for a document and its default link, in any format version.
pub fn compute_fingerprint(document: &Document) -> Option<u64> {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(encode_address_bar(document, None)?.as_bytes());
    Some(hasher.finish())
}

fn decode_link_body(text: &str) -> Result<(FormatVersion, Vec<u8>), LoadError> {
    let (number, code) = text.split_once('.').unwrap_or_default();
    let version = FormatVersion::from_number(number.parse().ok())?;
    let body = match version {
        _ if text.len() > MAX_LINK_CHARS => Err(LoadError::Oversized),
        FormatVersion::V1 => v1::decode_link_body(code),
        FormatVersion::V2 => {
            let end = code.len().saturating_sub(CHECKSUM_CHARS);
            let (code, sum) = code.split_at_checked(end).ok_or(LoadError::Corrupt)?;
            let body = URL_SAFE_NO_PAD.decode(code).or(Err(LoadError::Corrupt))?;
            let is_intact = format!("{:0CHECKSUM_CHARS$x}", compute_checksum(&body)) == sum;
            is_intact.then_some(body).ok_or(LoadError::Corrupt)
        }
    };
    Ok((version, body?))
}

impl LinkPayload {
    pub fn parse(text: &str) -> Result<Self, LoadError> {
        let parse_id = |parse_id: &str| parse_id.parse().or(Err(LoadError::Corrupt));
        if let Some(item) = text.strip_prefix(REFERENCE_PREFIX) {
            return Ok(Self::Reference(parse_id(item)?, None));
        }
        if let Some(rest) = text.strip_prefix(v1::REFERENCE_PREFIX) {
            let (item, header) = rest.split_once('/').ok_or(LoadError::Corrupt)?;
            let (version, body) = decode_link_body(header)?;
            let header = DocumentHeader::decode(version, &mut &body[..])?;
            return Ok(Self::Reference(parse_id(item)?, Some(Box::new(header))));
        }
        let (version, body) = decode_link_body(text)?;
        let (header, document) = decode_body(version, &body)?;
        Ok(Self::Inline(Box::new(document), header.saved.item))
    }
}
