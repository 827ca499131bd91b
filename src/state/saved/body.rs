//! The body common to links, files and records: a header, then the chunks of each table.

use std::iter::once;

use prost::Message;

use super::envelope::{FormatVersion, LoadError};
use super::limits::{MAX_SHARED_VALUES, MAX_TABLES, is_message_within_limits};
use super::v1;
use super::v2::document::SavedDocument;
use super::v2::table::{TableChunk, TableDecoder, encode_chunks};
use super::validation::{is_valid_table, validate_document};
use crate::core::data::Table;
use crate::core::numeric::Shared;
use crate::state::document::Document;

/// A document without its tables: small enough to write at every change.
#[derive(Clone, Debug, PartialEq)]
pub struct DocumentHeader {
    pub(super) version: FormatVersion,
    pub(super) saved: SavedDocument,
}

/// Decodes the length-delimited message at the start of `bytes`, and advances `bytes` past it.
fn decode_message<M: Message + Default>(bytes: &mut &[u8]) -> Result<M, LoadError> {
    let message = is_message_within_limits(bytes).then(|| M::decode_length_delimited(bytes).ok());
    message.flatten().ok_or(LoadError::Invalid)
}

impl DocumentHeader {
    pub fn from_document(document: &Document) -> Self {
        Self { version: FormatVersion::V2, saved: SavedDocument::from_document(document) }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.saved.encode_length_delimited_to_vec()
    }

    pub(crate) fn from_bytes(mut bytes: &[u8]) -> Result<Self, LoadError> {
        Self::decode(FormatVersion::V2, &mut bytes)
    }

    /// Decodes the header at the start of `bytes`, and advances `bytes` past it.
    pub(super) fn decode(version: FormatVersion, bytes: &mut &[u8]) -> Result<Self, LoadError> {
        let saved = match version {
            FormatVersion::V1 => v1::decode_header(bytes)?,
            FormatVersion::V2 => decode_message(bytes)?,
        };
        Ok(Self { version, saved })
    }

    /// The only conversion from saved data to a `Document`, so every result is validated.
    /// `tables` are the document's user tables, in the order in which they were encoded.
    pub(crate) fn into_document(
        mut self,
        tables: Vec<Shared<Table>>,
    ) -> Result<Document, LoadError> {
        if self.version == FormatVersion::V1 {
            v1::set_data_source(&mut self.saved, tables.len());
        }
        validate_document(self.saved.into_document(&mut tables.into_iter())?)
    }
}

pub(super) fn encode_tables(document: &Document) -> impl Iterator<Item = Vec<u8>> {
    let tables = document.list_user_tables().into_iter();
    let chunks = tables.flat_map(|table| encode_chunks(table));
    chunks.map(|chunk| chunk.encode_length_delimited_to_vec())
}

pub(super) fn encode_body<'a>(
    header: &DocumentHeader,
    document: &'a Document,
) -> impl Iterator<Item = Vec<u8>> + use<'a> {
    once(header.to_bytes()).chain(encode_tables(document))
}

/// Decodes `body` into its header and the complete document.
pub(super) fn decode_body(
    version: FormatVersion,
    mut body: &[u8],
) -> Result<(DocumentHeader, Document), LoadError> {
    let header = DocumentHeader::decode(version, &mut body)?;
    let mut decoder =
        DocumentDecoder { value_budget: MAX_SHARED_VALUES, ..DocumentDecoder::new(header.clone()) };
    decoder.decode_chunks(version, body)?;
    Ok((header, decoder.finish()?))
}

/// Incrementally decodes a document from its header and table chunks.
pub struct DocumentDecoder {
    pub(super) header: DocumentHeader,
    tables: Vec<TableDecoder>,
    /// The number of values that further tables may declare. Unlimited for a stored record, whose
    /// table can outgrow a file.
    value_budget: u64,
}

impl DocumentDecoder {
    pub fn new(header: DocumentHeader) -> Self {
        Self { header, tables: Vec::new(), value_budget: u64::MAX }
    }

    /// Decodes `bytes`, which must contain a whole number of chunks.
    pub(super) fn decode_chunks(
        &mut self,
        version: FormatVersion,
        mut bytes: &[u8],
    ) -> Result<(), LoadError> {
        while !bytes.is_empty() {
            let chunk = match version {
                FormatVersion::V1 => v1::take_piece(&mut bytes, self.tables.is_empty())?,
                FormatVersion::V2 => decode_message::<TableChunk>(&mut bytes)?,
            };
            if let Some(metadata) = chunk.metadata {
                let value_count = u64::from(metadata.row_count) * metadata.columns.len() as u64;
                if self.tables.len() == MAX_TABLES || value_count > self.value_budget {
                    return Err(LoadError::Invalid);
                }
                self.value_budget -= value_count;
                self.tables.push(TableDecoder::new(metadata)?);
            }
            let table = self.tables.last_mut().ok_or(LoadError::Invalid)?;
            if let Some(block) = chunk.values {
                table.add_values(&block).ok_or(LoadError::Invalid)?;
            }
            if let Some(block) = chunk.categories {
                table.add_categories(&block).ok_or(LoadError::Invalid)?;
            }
            if let Some(block) = chunk.labels {
                table.add_labels(&block).ok_or(LoadError::Invalid)?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Document, LoadError> {
        let finish_table =
            |table: TableDecoder| table.finish().filter(is_valid_table).map(Shared::new);
        let tables = self.tables.into_iter().map(finish_table).collect::<Option<_>>();
        self.header.into_document(tables.ok_or(LoadError::Invalid)?)
    }
}
