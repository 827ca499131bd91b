//! Documents round-trip through links, files and records, and no link causes a panic.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use mse_lab::core::data::Column;
use mse_lab::state::document::{Document, Preset, View};
use mse_lab::state::saved::*;
use mse_lab::state::session::Memo;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::support::*;

/// Generates bytes that overwrite part of a link: one byte, a large varint or an extreme `f64`.
fn generate_corruption() -> impl Strategy<Value = Vec<u8>> {
    let edge_values = vec![f64::NAN, f64::INFINITY, f64::MAX, -1e199, 1e99, 1e-200, 5e-324, 0.0];
    prop_oneof![
        vec(any::<u8>(), 1),
        vec(0..4u8, 1),
        Just(vec![0xff, 0xff, 0xff, 0xff, 0x07]),
        select(edge_values).prop_map(|value| value.to_le_bytes().to_vec()),
    ]
}

proptest! {
    #![proptest_config(create_seeded_config(1500))]

    #[test]
    fn a_document_round_trips_through_a_link_and_a_file(document in generate_document()) {
        let link = encode_link(&document).unwrap();
        prop_assert_eq!(format_document(&open_link(&link).unwrap()), format_document(&document));
        prop_assert!(link.ends_with(|last: char| last.is_ascii_alphanumeric()));
        let file: Vec<u8> = encode_file(&document).unwrap().flatten().collect();
        prop_assert!(is_document_file(&file));
        prop_assert_eq!(format_document(&decode_file(&file).unwrap()), format_document(&document));
    }

    #[test]
    fn a_truncated_or_mistyped_link_is_rejected(document in generate_document(), offset: Index, character in "[A-Za-z0-9]") {
        let link = encode_link(&document).unwrap();
        prop_assert_eq!(open_link(&link[..offset.index(link.len())]).err(), Some(LoadError::Corrupt));
        let offset = 2 + offset.index(link.len() - 2);
        let mistyped = format!("{}{character}{}", &link[..offset], &link[offset + 1..]);
        prop_assert!(mistyped == link || open_link(&mistyped).err() == Some(LoadError::Corrupt));
    }

    #[test]
    fn arbitrary_text_and_bytes_are_rejected(
        text in "(#?(embed/)?(fit/)?((kept|saved)/[0-9]{0,22}/?)?[12]?\\.?)\\PC{0,40}",
        bytes in vec(any::<u8>(), 0..300),
    ) {
        if let Some(Route { target: RouteTarget::View(_, Some(payload)), .. }) = Route::parse(&text) {
            prop_assert!(open_link(&payload).is_err());
        }
        prop_assert!(open_link(&text).is_err() && open_link(&encode_link_body(&bytes)).is_err());
        let checksummed = [&bytes[..], &adler2::adler32_slice(&bytes).to_le_bytes()].concat();
        let version_1 = format!("1.{}", URL_SAFE_NO_PAD.encode(checksummed));
        prop_assert!(open_link(&version_1).is_err());
        prop_assert!(decode_file(&bytes).is_err() && DocumentHeader::from_record(&bytes).is_err());
    }
}

proptest! {
    #![proptest_config(create_seeded_config(6000))]

    #[test]
    fn a_forged_link_is_rejected_or_gives_an_editable_document(
        document in generate_document(),
        corruptions in vec((any::<Index>(), generate_corruption()), 1..3),
        actions in vec(generate_action(), 2),
    ) {
        let mut body = decode_link_body(&encode_link(&document).unwrap());
        for (offset, bytes) in corruptions {
            let offset = offset.index(body.len());
            body.splice(offset..body.len().min(offset + bytes.len()), bytes);
        }
        let memo = Memo::default();
        match open_link(&encode_link_body(&body)) {
            Ok(mut forged) => {
                render_document(&forged, &memo);
                for action in actions {
                    forged = forged.apply_action(action, &memo);
                }
                render_document(&forged, &memo);
            }
            // A corrupt id is indistinguishable from one added by a later release.
            Err(error) => prop_assert!(matches!(error, LoadError::Invalid | LoadError::UnsupportedVersion)),
        }
    }
}

#[test]
fn a_large_table_round_trips_through_chunks() {
    let mut document = create_large_document("Big", 600_000);
    let names: Vec<String> = (0..600_000).map(|row| format!("é{row}")).collect();
    let labels = Column::from_row_labels("Name", names.iter().map(String::as_str));
    document.dataset.table.make_mut().columns.push(labels);
    let batches: Vec<Vec<u8>> = encode_record_batches(&document).collect();
    assert!(batches.iter().all(|batch| batch.len() < 3_000_100 && batch[0] == VERSION));
    let decode = |batches: &[Vec<u8>]| {
        let mut decoder = DocumentDecoder::new(DocumentHeader::from_document(&document));
        batches.iter().try_for_each(|batch| decoder.decode_batch(batch))?;
        decoder.finish()
    };
    let (table, decoded) = (&document.dataset.table, decode(&batches).unwrap().dataset.table);
    assert!((0..2).all(|index| *decoded.columns[index].values == *table.columns[index].values));
    assert_eq!(decoded.get_row_label(599_999), "é599999");
    assert_eq!(decode(&batches[..3]).err(), Some(LoadError::Invalid));
    assert_eq!(decode(&[vec![VERSION + 1]]).err(), Some(LoadError::UnsupportedVersion));
}

#[test]
fn an_unknown_protobuf_field_is_ignored() {
    let document = create_preset_document(Preset::SixPoints);
    let body = decode_link_body(&encode_link(&document).unwrap());
    let mut header = &body[..];
    prost::decode_length_delimiter(&mut header).unwrap();
    // Protobuf tag 15, with varint value 7.
    let (header, mut length_prefix) = ([header, &[15 << 3, 7]].concat(), Vec::new());
    prost::encode_length_delimiter(header.len(), &mut length_prefix).unwrap();
    let opened = open_link(&encode_link_body(&[length_prefix, header].concat())).unwrap();
    assert_eq!(format_document(&opened), format_document(&document));
}

#[test]
fn link_lengths_match_the_manual() {
    let length = |document| encode_link(&document).map(|link| link.len());
    for preset in Preset::FIT_PRESETS {
        assert!(length(Document::from_preset(preset, &Memo::default())).unwrap() < 400);
    }
    let measured = |rows: u32| {
        let column = |step: u32| (0..rows).map(|row| f64::from(row * step % 9999) / 10.0).collect();
        create_user_document("Measurements", column(77), column(131))
    };
    assert!(length(measured(30)).unwrap() < 600);
    assert!(length(measured(2_500)).is_some() && length(measured(3_000)).is_none());
    assert!(
        length(create_large_document("Exact", 700)).is_some()
            && length(create_large_document("Exact", 750)).is_none()
    );
}

#[test]
fn shared_documents_omit_unparsed_source_text() {
    let mut document = create_user_document("Marks", vec![1.0, f64::NAN], vec![2.0, 3.0]);
    let table = document.dataset.table.make_mut();
    table.ignored_lines = vec![(1, "secret note".into())];
    table.columns[0].unparsed_cells = vec![(1, "secret cell".into())].into();
    let secrets = |document| {
        let body = decode_link_body(&encode_link(document).unwrap());
        String::from_utf8_lossy(&body).matches("secret").count()
    };
    let shared = redact_document(&document, ShareScope::AllColumns);
    assert_eq!((secrets(&document), secrets(&shared)), (2, 0));
    assert_eq!(*shared.dataset.table.columns[1].values, [2.0, 3.0]);
}

#[test]
fn routes_round_trip_through_url_fragments() {
    for fragment in ["#fit", "#score/1.AB", "#learn/squares", "#embed/fit/kept/7/1.AB"] {
        assert_eq!(Route::parse(fragment).unwrap().to_fragment(), fragment);
    }
    for suffix in [".", ").", "]", "%29,"] {
        assert_eq!(Route::parse(&format!("#fit/2.AB{suffix}")), Route::parse("#fit/2.AB"));
    }
    assert_eq!(Route::parse("").unwrap().view(), Some(View::Fit));
    assert_eq!([Route::parse("#fi"), Route::parse("#embed/")], [None, None]);
}
