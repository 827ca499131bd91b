//! A document as a link, a file or a record in the browser. docs/sharing.md describes the format.
//!
//! All input is decoded to version 2's structs, and then passes through `validation`.

mod body;
mod envelope;
mod file;
mod limits;
mod link;
mod privacy;
mod record;
mod route;
pub mod share;
mod snapshot;
mod v1;
mod v2;
mod validation;

pub use body::{DocumentDecoder, DocumentHeader};
pub use envelope::{LoadError, VERSION};
pub use file::{FILE_EXTENSION, decode_file, encode_file, is_document_file};
pub use link::{
    ItemId, LinkPayload, MAX_LINK_CHARS, compute_fingerprint, encode_address_bar, encode_link,
};
pub use privacy::{ShareScope, describe_shared_content, has_unshared_data, redact_document};
pub use record::{
    ItemSummary, Revision, build_record_header, can_store_as_text, decode_text,
    encode_record_batches, encode_text,
};
pub use route::{Route, RouteTarget};
pub use snapshot::DocumentSnapshot;
