//! SIMD reductions and element-wise maps over columns, with blocked summation.

use mse_deferred::deferred;

pub use wide::f64x4;

pub const LANE_COUNT: usize = 4;
/// Values per call of an inner loop. Browsers switch to optimised wasm only between calls.
pub const BLOCK_SIZE: usize = 4096;
/// Summing in blocks keeps the rounding error of millions of terms near that of thousands.
const BLOCK_VECTORS: usize = BLOCK_SIZE / LANE_COUNT;

/// Replaces `f64x4::splat`, which compiles to a loop through memory in a size-optimised build.
#[inline(always)]
pub fn splat(value: f64) -> f64x4 {
    f64x4::from_array([value, value, value, value])
}

/// The natural logarithm. Not finite where the value is zero or negative.
pub fn compute_ln(values: f64x4) -> f64x4 {
    // `wide` treats subnormal numbers as zero.
    if values.simd_lt(splat(f64::MIN_POSITIVE)).any() {
        f64x4::from_array(values.to_array().map(f64::ln))
    } else {
        values.ln()
    }
}

type Chunk = [f64; LANE_COUNT];

pub(super) fn pad_chunk(rest: &[f64]) -> Chunk {
    let mut chunk = [rest[0]; LANE_COUNT];
    chunk[..rest.len()].copy_from_slice(rest);
    chunk
}

/// Not inlined: one call per block, because browsers tier up wasm only between calls.
#[inline(never)]
fn sum_block<const N: usize>(
    x: &[Chunk],
    y: &[Chunk],
    z: &[Chunk],
    terms: &impl Fn(f64x4, f64x4, f64x4) -> [f64x4; N],
) -> [f64x4; N] {
    let mut sums = [f64x4::ZERO; N];
    for ((x, y), z) in x.iter().zip(y).zip(z) {
        let terms = terms(f64x4::from_array(*x), f64x4::from_array(*y), f64x4::from_array(*z));
        // Unrolled by hand: a size-optimised build keeps the loop, and spills the sums to memory.
        const { assert!(N <= 6) };
        macro_rules! accumulate {
            ($($index:literal)*) => { $(if let (Some(sum), Some(term)) = (sums.get_mut($index), terms.get($index)) { *sum += *term; })* };
        }
        accumulate!(0 1 2 3 4 5);
    }
    sums
}

#[inline(never)]
fn map_block(chunks: &[Chunk], mapped: &mut Vec<Chunk>, transform: &impl Fn(f64x4) -> f64x4) {
    mapped.extend(chunks.iter().map(|chunk| transform(f64x4::from_array(*chunk)).to_array()));
}

/// Sums each of the `N` values of `terms` over the rows of `x` and `y`, which have equal lengths.
#[inline(always)]
pub fn sum_terms<const N: usize>(
    x: &[f64],
    y: &[f64],
    terms: impl Fn(f64x4, f64x4) -> [f64x4; N],
) -> [f64; N] {
    sum_terms_of_three(x, y, y, |x, y, _| terms(x, y))
}

/// Like `sum_terms`, over three columns such as x, y and weight.
#[inline(always)]
pub fn sum_terms_of_three<const N: usize>(
    x: &[f64],
    y: &[f64],
    z: &[f64],
    terms: impl Fn(f64x4, f64x4, f64x4) -> [f64x4; N],
) -> [f64; N] {
    let (x_chunks, x_rest) = x.as_chunks::<LANE_COUNT>();
    let (y_chunks, y_rest) = y.as_chunks::<LANE_COUNT>();
    let (z_chunks, z_rest) = z.as_chunks::<LANE_COUNT>();
    let mut totals = [0.0; N];
    for start in (0..x_chunks.len()).step_by(BLOCK_VECTORS) {
        let x = &x_chunks[start..x_chunks.len().min(start + BLOCK_VECTORS)];
        let sums = sum_block(x, &y_chunks[start..], &z_chunks[start..], &terms);
        for index in 0..N {
            totals[index] += sums[index].reduce_add();
        }
    }
    if !x_rest.is_empty() {
        let terms =
            sum_block(&[pad_chunk(x_rest)], &[pad_chunk(y_rest)], &[pad_chunk(z_rest)], &terms);
        for index in 0..N {
            totals[index] += terms[index].as_array()[..x_rest.len()].iter().sum::<f64>();
        }
    }
    totals
}

/// Applies `transform` to each element of `values`.
#[inline(always)]
pub fn map_values(values: &[f64], transform: impl Fn(f64x4) -> f64x4) -> Vec<f64> {
    let (chunks, rest) = values.as_chunks::<LANE_COUNT>();
    let mut mapped = Vec::with_capacity(chunks.len() + 1);
    for block in chunks.chunks(BLOCK_VECTORS) {
        map_block(block, &mut mapped, &transform);
    }
    if !rest.is_empty() {
        map_block(&[pad_chunk(rest)], &mut mapped, &transform);
    }
    let mut mapped = mapped.into_flattened();
    mapped.truncate(values.len());
    mapped
}

#[deferred]
pub fn compute_logarithms(values: &[f64]) -> Vec<f64> {
    map_values(values, compute_ln)
}

#[deferred]
pub fn compute_exponentials(values: &[f64]) -> Vec<f64> {
    map_values(values, f64x4::exp)
}

/// The Euclidean norm of `values`, rescaled if the squares would overflow or underflow.
pub fn compute_norm(values: &[f64]) -> f64 {
    let squares: f64 = values.iter().map(|value| value * value).sum();
    if is_in_safe_range(squares) || squares.is_nan() {
        return squares.sqrt();
    }
    match values.iter().fold(0.0, |largest, value| value.abs().max(largest)) {
        0.0 => 0.0,
        largest => {
            let ratios = values.iter().map(|value| value / largest);
            largest * ratios.map(|ratio| ratio * ratio).sum::<f64>().sqrt()
        }
    }
}

/// Whether a sum of squares is safely far from overflow and underflow.
pub fn is_in_safe_range(sum_of_squares: f64) -> bool {
    (1e-280..1e280).contains(&sum_of_squares)
}

/// The minimum and maximum of `values`. `None` if it is empty.
pub fn find_min_max(values: &[f64]) -> Option<(f64, f64)> {
    let (chunks, rest) = values.as_chunks::<LANE_COUNT>();
    let first = splat(*values.first()?);
    let (mut low, mut high) = (first, first);
    for chunk in chunks {
        low = low.fast_min(f64x4::from_array(*chunk));
        high = high.fast_max(f64x4::from_array(*chunk));
    }
    let candidates = low.as_array().iter().chain(high.as_array()).chain(rest);
    Some(
        candidates
            .fold((values[0], values[0]), |(low, high), &value| (low.min(value), high.max(value))),
    )
}
