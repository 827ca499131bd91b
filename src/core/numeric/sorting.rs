//! A shared sort routine. Each instantiation of `slice::sort_by` adds about 6 KB of wasm.

/// A stable sort, smallest key first.
pub fn sort_by_f64_key<T>(items: &mut Vec<T>, key: impl FnMut(&T) -> f64) {
    let order = sort_indices(items.iter().map(key).collect());
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|index| unsorted[index].take()));
}

/// Returns the indices of `keys` in the order of `f64::total_cmp`, with ties by index.
fn sort_indices(keys: Vec<f64>) -> Vec<usize> {
    // One integer comparison has no branches, unlike a comparison of keys and then of indices.
    let pack = |(index, key): (usize, f64)| {
        let mask = if key.is_sign_negative() { u64::MAX } else { 1 << 63 };
        u128::from(key.to_bits() ^ mask) << 64 | index as u128
    };
    let mut packed: Vec<u128> = keys.into_iter().enumerate().map(pack).collect();
    packed.sort_unstable();
    packed.into_iter().map(|entry| entry as usize).collect()
}
