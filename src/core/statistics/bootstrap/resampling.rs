//! Draws resamples of rows, with replacement.
//!
//! The generator is SplitMix64 (Steele, Lea and Flood, 2014). Unlike `fastrand`, it needs no 128-bit
//! product, which wasm emulates, and drawing indices is half the cost of resampling a line.

const SEED: u64 = 1979;
const INCREMENT: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
fn mix_bits(state: u64) -> u64 {
    let bits = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Sets each of `counts` to the number of times that its row is in the resample `resample_index` of
/// the group `group_index`. The result is the same on every platform.
#[inline(never)]
pub fn draw_row_counts(resample_index: usize, group_index: usize, counts: &mut [f64]) {
    let mut state = mix_bits(SEED ^ mix_bits((group_index as u64) << 32 | resample_index as u64));
    let row_count = counts.len() as u64;
    counts.fill(0.0);
    // Each output gives two 32-bit fractions. Their bias is at most `row_count` / 2³².
    for _ in 0..row_count / 2 {
        state = state.wrapping_add(INCREMENT);
        let bits = mix_bits(state);
        counts[(((bits >> 32) * row_count) >> 32) as usize] += 1.0;
        counts[(((bits & 0xffff_ffff) * row_count) >> 32) as usize] += 1.0;
    }
    if row_count % 2 == 1 {
        let bits = mix_bits(state.wrapping_add(INCREMENT));
        counts[(((bits >> 32) * row_count) >> 32) as usize] += 1.0;
    }
}
