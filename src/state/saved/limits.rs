//! Bounds the memory that decoding can allocate. A valid checksum does not make input trustworthy,
//! and two bytes of input can decode to a struct of hundreds.

use std::fmt;
use std::marker::PhantomData;

use prost::encoding::{DecodeContext, WireType, decode_key, skip_field};
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use crate::core::data::{MAX_COLUMNS, MAX_FILE_BYTES};

/// A document has its own table and that of its exercise's initial state.
pub(super) const MAX_TABLES: usize = 2;
/// No link or file is encoded with more values than this, in all its tables.
pub(super) const MAX_SHARED_VALUES: u64 = (MAX_FILE_BYTES / size_of::<f64>()) as u64;
/// Limit on the nested messages and strings of one protobuf message. The widest table has 2,000
/// columns of 100 unparsed cells, which take two each.
const MAX_NESTED_FIELDS: usize = 500_000;
/// Above the nesting depth of every saved message.
const MAX_DEPTH: usize = 8;

fn take_length_delimited<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = prost::decode_length_delimiter(&mut *bytes).ok()?;
    bytes.split_off(..length)
}

/// Adds the length-delimited fields of `message` to `count`, recursively. It has no schema, so it
/// also scans strings. Returns `None` at the first malformed field, where a decoder stops too.
fn count_nested_fields(mut message: &[u8], depth: usize, count: &mut usize) -> Option<()> {
    while !message.is_empty() && depth < MAX_DEPTH && *count <= MAX_NESTED_FIELDS {
        let (tag, wire_type) = decode_key(&mut message).ok()?;
        if wire_type == WireType::LengthDelimited {
            *count += 1;
            count_nested_fields(take_length_delimited(&mut message)?, depth + 1, count);
        } else {
            skip_field(wire_type, tag, &mut message, DecodeContext::default()).ok()?;
        }
    }
    Some(())
}

/// Whether the length-delimited protobuf message at the start of `bytes` is complete and has at
/// most `MAX_NESTED_FIELDS`. Allocates nothing.
pub(super) fn is_message_within_limits(mut bytes: &[u8]) -> bool {
    let mut count = 0;
    take_length_delimited(&mut bytes).is_some_and(|message| {
        count_nested_fields(message, 0, &mut count).is_some() && count <= MAX_NESTED_FIELDS
    })
}

struct BoundedListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for BoundedListVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Vec<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element()? {
            if items.len() == MAX_COLUMNS {
                return Err(A::Error::custom("the list exceeds MAX_COLUMNS items"));
            }
            items.push(item);
        }
        Ok(items)
    }
}

/// Deserialises a version 1 list of columns or texts, none of which exceeds `MAX_COLUMNS` items.
pub(super) fn deserialize_bounded_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_seq(BoundedListVisitor(PhantomData))
}
