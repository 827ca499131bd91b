//! Student codes with arbitrary contents and a valid checksum.

use crc::{CRC_15_CAN, Crc};
use mse_lab::core::formula::Formula;
use mse_lab::core::models::{Curve, Model};
use mse_lab::state::class::{DecodeError, Stamp};
use mse_lab::state::document::{Preset, RevealStage};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::support::*;
use crate::checks::create_seeded_config;

const ALPHABET: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const FINGERPRINT_SYMBOLS: usize = 3;
/// Identifies a version 2 code.
const CHECKSUM_MASK: u16 = 0x5a53;
const CHECKSUM_SYMBOLS: usize = 3;

fn decode_payload(code: &str) -> Vec<u8> {
    let symbols = code["MSE".len()..].chars().filter_map(|character| ALPHABET.find(character));
    let symbols = Vec::from_iter(symbols.map(|symbol| symbol as u8));
    symbols[..symbols.len() - CHECKSUM_SYMBOLS].to_vec()
}

fn encode_payload(mut symbols: Vec<u8>) -> String {
    let checksum =
        Crc::<u16>::new(&CRC_15_CAN).checksum(&[b"MSE", &symbols[..]].concat()) ^ CHECKSUM_MASK;
    symbols.extend([10, 5, 0].map(|shift| (checksum >> shift & 31) as u8));
    let format_group = |group: &[u8]| {
        String::from_iter(
            group.iter().map(|&symbol| char::from(ALPHABET.as_bytes()[usize::from(symbol)])),
        )
    };
    format!("MSE-{}", Vec::from_iter(symbols.chunks(5).map(format_group)).join("-"))
}

proptest! {
    #![proptest_config(create_seeded_config(600))]

    #[test]
    fn a_mutated_code_is_rejected_or_can_be_ranked(
        model_index: Index,
        mutations in vec((any::<Index>(), 0..32u8), 1..4),
    ) {
        let mut models = Model::list_built_in(3).to_vec();
        models.push(Model::Custom(Formula::parse("a sqrt(x) + b").unwrap()));
        let model = model_index.get(&models).clone();
        let teacher = create_preset_exercise(Preset::SixPoints);
        let codec = get_code_key(&teacher);
        let values = vec![1.234_567; model.parameter_count()];
        let mut payload = decode_payload(&codec.encode(&Curve::new(model, values), Stamp::default()));
        for (index, symbol) in mutations {
            *index.get_mut(&mut payload[FINGERPRINT_SYMBOLS..]) = symbol;
        }
        let code = encode_payload(payload);
        let decoded = codec.decode(&code);
        prop_assert_ne!(decoded.as_ref().err(), Some(&DecodeError::Mistyped));
        if let Ok(curve) = decoded.map(|answer| answer.curve) {
            prop_assert!(curve.origin.is_finite() && curve.values.iter().all(|value| value.is_finite()));
            let teacher = add_submissions(&teacher, &[format!("[Ada] {code}")]);
            let stage = RevealStage::TestSet;
            let cards = format!("{:?}", (build_summary(&teacher, stage), build_ranking(&teacher, stage, true)));
            prop_assert!(!cards.contains("\"NaN"), "{}", cards);
        }
    }
}
