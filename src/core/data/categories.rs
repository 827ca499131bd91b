//! The dictionary of a categorical column.

use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

/// Labels, packed into one string so that any count needs two allocations. Those that a column's
/// rows use are distinct and not empty. An unused label keeps its index, but is saved as empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Categories {
    text: String,
    end_offsets: Vec<u32>,
}

impl Categories {
    pub fn push(&mut self, label: &str) {
        self.text.push_str(label);
        self.end_offsets.push(self.text.len() as u32);
    }

    /// Empty if `index` is out of range.
    pub fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).and_then(|before| self.end_offsets.get(before));
        let start = start.map_or(0, |&start| start as usize);
        let end = self.end_offsets.get(index);
        end.and_then(|&end| self.text.get(start..end as usize)).unwrap_or("")
    }

    pub fn len(&self) -> usize {
        self.end_offsets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.end_offsets.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The index of `label`, by linear search.
    pub fn find_index(&self, label: &str) -> Option<usize> {
        self.iter().position(|category| category == label)
    }

    pub fn byte_size(&self) -> usize {
        self.text.len() + size_of_val(self.end_offsets.as_slice())
    }
}

/// Dictionary-encodes labels, in order of first appearance.
///
/// The hash table stores only indices into `categories`, so no label is allocated separately.
#[derive(Default)]
pub struct CategoryEncoder {
    categories: Categories,
    /// Open addressing with linear probing. Each slot is `(hash, index + 1)`, or zeros if vacant.
    slots: Vec<(u32, u32)>,
}

fn hash_label(label: &str) -> u32 {
    let mut hasher = FnvHasher::default();
    hasher.write(label.as_bytes());
    (hasher.finish() ^ (hasher.finish() >> 32)) as u32
}

/// Returns a hash table of `entries` with `slot_count` slots, which must be a power of two.
fn build_slots(entries: &[(u32, u32)], slot_count: usize) -> Vec<(u32, u32)> {
    let (mut slots, mask) = (vec![(0, 0); slot_count], slot_count - 1);
    for &(hash, number) in entries.iter().filter(|(_, number)| *number > 0) {
        let mut position = hash as usize & mask;
        while slots[position].1 > 0 {
            position = (position + 1) & mask;
        }
        slots[position] = (hash, number);
    }
    slots
}

impl CategoryEncoder {
    /// Continues `categories`, whose indices stay valid.
    pub fn from_categories(categories: Categories) -> Self {
        let numbered = categories.iter().zip(1..).filter(|(label, _)| !label.is_empty());
        let entries = Vec::from_iter(numbered.map(|(label, number)| (hash_label(label), number)));
        let slots = build_slots(&entries, (2 * categories.len() + 1).next_power_of_two());
        Self { categories, slots }
    }

    /// Returns the cell value for `label`: its category index, or NaN if it is empty.
    pub fn encode(&mut self, label: &str) -> f64 {
        if label.is_empty() {
            return f64::NAN;
        }
        if 2 * self.categories.len() >= self.slots.len() {
            self.slots = build_slots(&self.slots, (4 * self.slots.len()).max(64));
        }
        let hash = hash_label(label);
        let mask = self.slots.len() - 1;
        let mut position = hash as usize & mask;
        while let (slot_hash, number @ 1..) = self.slots[position] {
            if slot_hash == hash && self.categories.get(number as usize - 1) == label {
                return f64::from(number - 1);
            }
            position = (position + 1) & mask;
        }
        self.categories.push(label);
        self.slots[position] = (hash, self.categories.len() as u32);
        (self.categories.len() - 1) as f64
    }

    pub fn finish(self) -> Categories {
        self.categories
    }
}
