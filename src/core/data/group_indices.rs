//! Assigns a group index to each point, and the loops over those indices.

use super::table_selection::TableSelection;
use crate::core::numeric::BLOCK_SIZE;

const CACHE_SIZE: usize = 64;

/// The distinct values of a column, in order of insertion. NaN is one value.
#[derive(Clone, Debug, Default)]
pub struct GroupKeys(Vec<u64>);

impl GroupKeys {
    fn to_key(value: f64) -> u64 {
        if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() }
    }

    pub fn find_index(&self, value: f64) -> Option<usize> {
        let key = Self::to_key(value);
        self.0.iter().position(|&other| other == key)
    }

    /// Returns the index of `value`. `None` if adding it would exceed `max_count` keys.
    pub fn insert(&mut self, value: f64, max_count: usize) -> Option<usize> {
        self.find_index(value).or_else(|| {
            (self.0.len() < max_count).then(|| {
                self.0.push(Self::to_key(value));
                self.0.len() - 1
            })
        })
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Inserts the `values` of the table rows in `selection`, and returns their indices. `None` if
    /// that exceeds `max_count` keys, which must be at most 256.
    pub fn encode_rows(
        &mut self,
        values: &[f64],
        selection: &TableSelection,
        max_count: usize,
    ) -> Option<Vec<u8>> {
        let (mut indices, mut cache) = (vec![0; selection.len()], [(f64::NAN, 0); CACHE_SIZE]);
        for (block, indices) in indices.chunks_mut(BLOCK_SIZE).enumerate() {
            let start = block * BLOCK_SIZE;
            self.encode_block((values, selection), start, indices, &mut cache, max_count)?;
        }
        Some(indices)
    }

    /// `cache` is a hash table of recent values with their indices, which avoids a mispredicted search.
    #[inline(never)]
    fn encode_block(
        &mut self,
        (values, selection): (&[f64], &TableSelection),
        start: usize,
        indices: &mut [u8],
        cache: &mut [(f64, u8); CACHE_SIZE],
        max_count: usize,
    ) -> Option<()> {
        for (offset, index) in indices.iter_mut().enumerate() {
            let value = values[selection.to_table_row(start + offset)];
            let hash = value.to_bits().wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let entry = &mut cache[(hash >> (u64::BITS - CACHE_SIZE.ilog2())) as usize];
            if entry.0 != value {
                *entry = (value, self.insert(value, max_count)? as u8);
            }
            *index = entry.1;
        }
        Some(())
    }
}

/// Replaces each of `groups` by its entry in `new_indices`.
pub fn renumber_groups(groups: &mut [u8], new_indices: &[u8]) {
    let is_identity = new_indices.iter().zip(0..).all(|(&new_index, index)| new_index == index);
    if !is_identity {
        groups.iter_mut().for_each(|group| *group = new_indices[usize::from(*group)]);
    }
}

/// Returns the point indices of each of `part_count` parts. `parts` has each group's part.
pub fn partition_by_group(groups: &[u8], parts: &[usize], part_count: usize) -> Vec<Vec<u32>> {
    #[inline(never)]
    fn append_block(indices: &mut [Vec<u32>], groups: &[u8], parts: &[usize], start: usize) {
        for (offset, &group) in groups.iter().enumerate() {
            if let Some(part) = indices.get_mut(parts[usize::from(group)]) {
                part.push((start + offset) as u32);
            }
        }
    }
    let mut indices = vec![Vec::new(); part_count];
    for (block, groups) in groups.chunks(BLOCK_SIZE).enumerate() {
        append_block(&mut indices, groups, parts, block * BLOCK_SIZE);
    }
    indices
}

/// Returns the entries of `groups` at `indices`.
pub fn select_groups(groups: &[u8], indices: &[u32]) -> Vec<u8> {
    indices.iter().map(|&index| groups[index as usize]).collect()
}
