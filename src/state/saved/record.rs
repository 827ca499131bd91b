//! A document's record in browser storage: a header, and table chunks in batches.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mse_deferred::deferred;

use super::body::{DocumentDecoder, DocumentHeader, encode_tables};
use super::envelope::{FormatVersion, LoadError, VERSION, append_checksum, verify_checksum};
use super::file::{decode_file, encode_file};
use super::link::{ItemId, compute_fingerprint};
use super::v1;
use super::v2::document::SavedItemMetadata;
use crate::state::document::{Document, Preset, View};

/// Approximate batch size. Control returns to the event loop after each batch.
const BATCH_BYTES: usize = 1_000_000;
/// Limit for text storage, which is synchronous and has a small quota.
const MAX_TEXT_BYTES: u64 = 800_000;

/// A random number that is new after each change to an item. Version 1's records have 0.
pub type Revision = u64;

/// An item's metadata, available without reading its tables.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemSummary {
    pub title: String,
    pub view: View,
    /// The preset, if the item is an unnamed document on unmodified preset data.
    pub preset: Option<Preset>,
    /// For an exercise, whether the user is its teacher or a student. Otherwise `None`.
    pub is_teacher_role: Option<bool>,
    pub row_count: usize,
    /// The size of the user tables. Zero for a version 1 record.
    pub table_bytes: u64,
    /// Milliseconds since 1970.
    pub modified_ms: u64,
    pub revision: Revision,
    /// Fingerprints of the item's link and, for a student's item, of the exercise's link.
    pub link_fingerprints: Vec<u64>,
}

/// Builds the header of the record for `document`.
pub fn build_record_header(
    document: &Document,
    revision: Revision,
    modified_ms: u64,
) -> DocumentHeader {
    let start = document.assignment().and_then(|_| document.to_student_document());
    // Other items need no fingerprint: their link is complete, or omits the teacher's exercise.
    let is_fingerprinted =
        start.is_some() || (document.exercise.is_none() && document.dataset.is_user_data);
    let fingerprinted = is_fingerprinted.then_some(document);
    let mut header = DocumentHeader::from_document(document);
    header.saved.metadata = Some(SavedItemMetadata {
        revision,
        modified_ms,
        row_count: document.dataset.table.row_count() as u32,
        table_bytes: document.table_bytes(),
        link_fingerprints: fingerprinted
            .into_iter()
            .chain(&start)
            .filter_map(compute_fingerprint)
            .collect(),
    });
    header
}

/// Encodes the table chunks in batches. Each batch starts with the version byte.
pub fn encode_record_batches(document: &Document) -> impl Iterator<Item = Vec<u8>> {
    let mut parts = encode_tables(document).peekable();
    std::iter::from_fn(move || {
        parts.peek()?;
        let mut batch = vec![VERSION];
        while batch.len() < BATCH_BYTES
            && let Some(part) = parts.next()
        {
            batch.extend(part);
        }
        Some(batch)
    })
}

impl DocumentHeader {
    pub fn to_record(&self) -> Vec<u8> {
        let checksummed = append_checksum(std::iter::once(self.to_bytes()));
        [VERSION].into_iter().chain(checksummed.flatten()).collect()
    }

    pub fn from_record(bytes: &[u8]) -> Result<Self, LoadError> {
        let (version, rest) = FormatVersion::split_prefix(bytes)?;
        Self::decode(version, &mut verify_checksum(rest)?)
    }

    /// Whether the header can be overwritten without rewriting the table chunks.
    pub(crate) fn is_current_version(&self) -> bool {
        self.version == FormatVersion::V2
    }

    #[deferred]
    pub(crate) fn summarise(&self, id: ItemId) -> ItemSummary {
        let saved = &self.saved;
        let (metadata, exercise) =
            (saved.metadata.clone().unwrap_or_default(), saved.exercise.as_ref());
        let custom_title = saved.name.as_deref().or(exercise.map(|exercise| exercise.title.trim()));
        let is_preset_only =
            !saved.dataset.is_user_data && exercise.is_none() && saved.name.is_none();
        let preset = saved.dataset.preset.as_deref().filter(|_| is_preset_only);
        ItemSummary {
            title: custom_title
                .filter(|title| !title.is_empty())
                .unwrap_or(&saved.dataset.title)
                .into(),
            view: match saved.settings.fit {
                Some(_) => View::Fit,
                None => View::Score,
            },
            preset: preset.and_then(Preset::from_id),
            is_teacher_role: exercise.map(|exercise| exercise.classroom.is_some()),
            row_count: metadata.row_count as usize,
            table_bytes: metadata.table_bytes,
            modified_ms: match self.version {
                FormatVersion::V1 => v1::creation_time_ms(id),
                FormatVersion::V2 => metadata.modified_ms,
            },
            revision: metadata.revision,
            link_fingerprints: metadata.link_fingerprints,
        }
    }
}

impl DocumentDecoder {
    /// Decodes the record's next batch of chunks.
    pub fn decode_batch(&mut self, batch: &[u8]) -> Result<(), LoadError> {
        let (version, chunks) = match self.header.version {
            FormatVersion::V1 => (FormatVersion::V1, batch),
            FormatVersion::V2 => FormatVersion::split_prefix(batch)?,
        };
        self.decode_chunks(version, chunks)
    }
}

pub fn can_store_as_text(document: &Document) -> bool {
    document.table_bytes() <= MAX_TEXT_BYTES
}

/// Encodes as Base64, for synchronous storage during unload. `None` if `document` is too large.
pub fn encode_text(document: &Document) -> Option<String> {
    let parts = can_store_as_text(document).then(|| encode_file(document))?;
    Some(STANDARD.encode(parts.ok()?.collect::<Vec<_>>().concat()))
}

pub fn decode_text(text: &str) -> Option<Document> {
    decode_file(&STANDARD.decode(text).ok()?).ok()
}
