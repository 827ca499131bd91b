//! Links and files with arbitrary contents and a valid checksum decode within bounded memory.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use mse_lab::core::data::MAX_ROWS;
use mse_lab::state::document::Document;
use mse_lab::state::saved::{DocumentHeader, LoadError, decode_file, encode_file, encode_link};
use mse_lab::state::session::Memo;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use prost::encoding::{bytes, encode_varint, uint32};

use super::allocation::measure_peak_bytes;
use super::support::*;

/// For inputs of a few kilobytes. One column of `MAX_ROWS` values would take 40 MB.
const MAX_PEAK_BYTES: usize = 2_000_000;
const SIGNATURE: &[u8] = b"\x89MSELAB\n";

fn append_checksum(body: &[u8]) -> Vec<u8> {
    [body, &adler2::adler32_slice(body).to_le_bytes()].concat()
}

fn encode_file_body(version: u8, body: &[u8]) -> Vec<u8> {
    [SIGNATURE, &[version], &append_checksum(body)].concat()
}

fn get_file_body(file: &[u8]) -> Vec<u8> {
    file[SIGNATURE.len() + 1..file.len() - 4].to_vec()
}

fn encode_field(tag: u32, content: Vec<u8>) -> Vec<u8> {
    let mut field = Vec::new();
    bytes::encode(tag, &content, &mut field);
    field
}

fn prefix_length(message: Vec<u8>) -> Vec<u8> {
    let mut prefixed = Vec::new();
    encode_varint(message.len() as u64, &mut prefixed);
    [prefixed, message].concat()
}

/// Encodes a chunk that declares a table of this size and holds `value_count` zeros.
fn encode_table_chunk(row_count: usize, column_count: usize, value_count: usize) -> Vec<u8> {
    let mut metadata = encode_field(2, Vec::new()).repeat(column_count);
    uint32::encode(1, &(row_count as u32), &mut metadata);
    let values = encode_field(2, vec![0; value_count]);
    prefix_length([encode_field(1, metadata), encode_field(2, values)].concat())
}

fn encode_header() -> Vec<u8> {
    let document = create_user_document("Two", vec![1.0, 2.0], vec![3.0, 5.0]);
    let record = DocumentHeader::from_document(&document).to_record();
    record[1..record.len() - 4].to_vec()
}

/// Decodes `body` as a file and as a link. Renders the document, if it is valid.
fn check_body(version: u8, body: &[u8]) -> Result<(), TestCaseError> {
    let file = encode_file_body(version, body);
    let link = match version {
        1 => format!("1.{}", URL_SAFE_NO_PAD.encode(append_checksum(body))),
        _ => encode_link_body(body),
    };
    let ((from_file, from_link), peak_bytes) =
        measure_peak_bytes(|| (decode_file(&file), open_link(&link)));
    prop_assert!(peak_bytes < MAX_PEAK_BYTES, "{} bytes", peak_bytes);
    prop_assert_ne!(from_link.as_ref().err(), Some(&LoadError::Corrupt));
    prop_assert_eq!(from_file.is_ok(), from_link.is_ok());
    from_file.iter().for_each(|document| render_document(document, &Memo::default()));
    Ok(())
}

/// `(offset, number of bytes to remove, bytes to insert)`.
type Mutation = (Index, usize, Vec<u8>);

fn generate_mutations() -> impl Strategy<Value = Vec<Mutation>> {
    let insertion = prop_oneof![
        3 => vec(any::<u8>(), 0..3),
        3 => vec(0..4u8, 1),
        // `MAX_ROWS` and `u32::MAX` as varints.
        1 => select(vec![vec![0xc0, 0x96, 0xb1, 0x02], vec![0xff, 0xff, 0xff, 0xff, 0x0f]]),
        1 => select(vec![f64::NAN, f64::INFINITY, 1e99, 5e-324]).prop_map(|value| value.to_le_bytes().to_vec()),
    ];
    let mutation = (any::<Index>(), prop::option::weighted(0.3, 0..4usize), insertion);
    let mutation = mutation.prop_map(|(offset, removed_count, inserted)| {
        (offset, removed_count.unwrap_or(inserted.len()), inserted)
    });
    vec(mutation, 1..4)
}

fn apply_mutations(mut body: Vec<u8>, mutations: Vec<Mutation>) -> Vec<u8> {
    for (offset, removed_count, inserted) in mutations {
        let offset = offset.index(body.len());
        body.splice(offset..body.len().min(offset + removed_count), inserted);
    }
    body
}

fn encode_document_body(document: &Document) -> Vec<u8> {
    get_file_body(&Vec::from_iter(encode_file(document).unwrap().flatten()))
}

fn load_version_1_body() -> Vec<u8> {
    let samples: serde_json::Value =
        serde_json::from_str(include_str!("samples/1/samples.json")).unwrap();
    get_file_body(&STANDARD.decode(samples["file"]["bytes"].as_str().unwrap()).unwrap())
}

proptest! {
    #![proptest_config(create_seeded_config(400))]

    #[test]
    fn a_mutated_document_is_rejected_or_renders(
        document in generate_document(),
        mutations in generate_mutations(),
    ) {
        prop_assume!(encode_link(&document).is_some_and(|link| link.len() < 10_000));
        check_body(2, &apply_mutations(encode_document_body(&document), mutations))?;
    }

    #[test]
    fn a_mutated_version_1_document_is_rejected_or_renders(mutations in generate_mutations()) {
        check_body(1, &apply_mutations(load_version_1_body(), mutations))?;
    }

    #[test]
    fn declared_table_sizes_allocate_nothing(
        tables in vec((select(vec![0, 1, 2, 250_000, MAX_ROWS, MAX_ROWS + 1]), 0..6usize, 0..3usize), 1..130),
    ) {
        let chunks = tables.into_iter().flat_map(|(rows, columns, values)| encode_table_chunk(rows, columns, values));
        check_body(2, &Vec::from_iter(encode_header().into_iter().chain(chunks)))?;
    }
}

#[test]
fn a_link_of_many_long_empty_tables_is_invalid() {
    let body = [encode_header(), encode_table_chunk(MAX_ROWS, 1, 0).repeat(120)].concat();
    let (result, peak_bytes) = measure_peak_bytes(|| open_link(&encode_link_body(&body)));
    assert_eq!(result.err(), Some(LoadError::Invalid));
    assert!(peak_bytes < 100_000, "{peak_bytes}");
}

#[test]
fn a_file_of_millions_of_empty_messages_is_rejected_before_they_are_decoded() {
    let curves = encode_field(5, Vec::new()).repeat(2_000_000);
    let header = prefix_length(encode_field(2, encode_field(1, curves)));
    let columns = [encode_header(), encode_table_chunk(0, 2_000_000, 0)].concat();
    for body in [header, columns] {
        let file = encode_file_body(2, &body);
        let (result, peak_bytes) = measure_peak_bytes(|| decode_file(&file));
        assert!(result.unwrap_err().contains("not valid"));
        assert!(peak_bytes < 100_000, "{peak_bytes}");
    }
}

#[test]
fn a_file_that_declares_more_values_than_the_limit_is_rejected_before_they_are_stored() {
    let file =
        encode_file_body(2, &[encode_header(), encode_table_chunk(MAX_ROWS, 6, 250_000)].concat());
    let (result, peak_bytes) = measure_peak_bytes(|| decode_file(&file));
    assert!(result.is_err() && peak_bytes < MAX_PEAK_BYTES, "{peak_bytes}");
}
