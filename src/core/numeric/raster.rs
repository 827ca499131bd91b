//! Counts points in the pixels of an image, and smooths the counts.

use super::interval::Interval;
use super::plane::PerAxis;
use super::simd::{LANE_COUNT, f64x4, pad_chunk, splat};

/// A pixel's row in the high 16 bits, and its column in the low 16 bits.
pub type PackedPixel = u32;

/// The `PackedPixel` of a point that is out of view. Its row is beyond any image.
const OUT_OF_VIEW: f64 = u32::MAX as f64;
/// Adding 2⁵² to a whole number puts that number in the low bits of the sum.
const INTEGER_SHIFT: f64 = (1_u64 << 52) as f64;

/// Writes the pixel of each point to `pixels`, for an image of `size` that shows `bounds`.
#[inline(never)]
pub fn locate_pixels(
    points: PerAxis<&[f64]>,
    bounds: PerAxis<Interval>,
    size: PerAxis<usize>,
    pixels: &mut Vec<PackedPixel>,
) {
    let (columns, rows) = (size.x as f64, size.y as f64);
    // Subtracting 1e-6 puts a point on the upper bound in the last pixel.
    let (x_scale, y_scale) =
        ((columns - 1e-6) / bounds.x.width(), (rows - 1e-6) / bounds.y.width());
    let locate = |(x, y): (&[f64; LANE_COUNT], &[f64; LANE_COUNT])| {
        let column = ((f64x4::from_array(*x) - splat(bounds.x.low)) * splat(x_scale)).floor();
        let row = ((splat(bounds.y.high) - f64x4::from_array(*y)) * splat(y_scale)).floor();
        let is_in_view = column.simd_ge(f64x4::ZERO)
            & column.simd_lt(splat(columns))
            & row.simd_ge(f64x4::ZERO)
            & row.simd_lt(splat(rows));
        let packed = is_in_view.select(row * splat(65_536.0) + column, splat(OUT_OF_VIEW));
        (packed + splat(INTEGER_SHIFT)).to_array().map(|sum| sum.to_bits() as PackedPixel)
    };
    let ((x_chunks, x_rest), (y_chunks, y_rest)) = (points.x.as_chunks(), points.y.as_chunks());
    pixels.resize(x_chunks.len() * LANE_COUNT, 0);
    for (chunk, pair) in pixels.as_chunks_mut().0.iter_mut().zip(x_chunks.iter().zip(y_chunks)) {
        *chunk = locate(pair);
    }
    if !x_rest.is_empty() {
        pixels.extend(&locate((&pad_chunk(x_rest), &pad_chunk(y_rest)))[..x_rest.len()]);
    }
}

/// Increments the entry of `counts`, a row-major image, for each of `pixels` that is in view.
#[inline(never)]
pub fn count_pixels(pixels: &[PackedPixel], width: usize, counts: &mut [u32]) {
    for &pixel in pixels {
        if let Some(count) = counts.get_mut(to_cell_index(pixel, 0, width)) {
            *count += 1;
        }
    }
}

/// Like `count_pixels`, in square cells of 2^`shift` pixels, with one image for each group.
#[inline(never)]
pub fn count_group_cells(
    pixels: &[PackedPixel],
    group_indices: &[u8],
    (shift, column_count): (u32, usize),
    images: &mut Vec<Vec<u32>>,
    cell_count: usize,
) {
    let group_count = group_indices.iter().max().map_or(0, |&index| usize::from(index) + 1);
    images.resize_with(images.len().max(group_count), || vec![0; cell_count]);
    for (&pixel, &group) in pixels.iter().zip(group_indices) {
        let index = to_cell_index(pixel, shift, column_count);
        if let Some(count) = images[usize::from(group)].get_mut(index) {
            *count += 1;
        }
    }
}

fn to_cell_index(pixel: PackedPixel, shift: u32, column_count: usize) -> usize {
    (pixel >> 16 >> shift) as usize * column_count + ((pixel & 0xFFFF) >> shift) as usize
}

/// Replaces each count by the sum over a square kernel of `radius` cells. Returns the maximum.
#[inline(never)]
pub fn apply_box_filter(counts: &mut [u32], width: usize, radius: usize) -> u32 {
    let source = counts.to_vec();
    let zeros = vec![0; width];
    let row = |index: usize| source.chunks_exact(width).nth(index).unwrap_or(&zeros);
    // Running column sums of the kernel, zero-padded on both sides.
    let mut columns = vec![0_u32; width + 2 * radius];
    for index in 0..radius {
        update_column_sums(&mut columns[radius..], row(index), &zeros);
    }
    let mut max_count = 0;
    for (index, counts) in counts.chunks_exact_mut(width).enumerate() {
        let leaving = index.checked_sub(radius + 1).map_or(&zeros[..], row);
        update_column_sums(&mut columns[radius..], row(index + radius), leaving);
        max_count = max_count.max(compute_row_sums(&columns, 2 * radius, counts));
    }
    max_count
}

#[inline(never)]
fn update_column_sums(columns: &mut [u32], entering: &[u32], leaving: &[u32]) {
    for (sum, (entering, leaving)) in columns.iter_mut().zip(entering.iter().zip(leaving)) {
        *sum = *sum + entering - leaving;
    }
}

#[inline(never)]
fn compute_row_sums(columns: &[u32], diameter: usize, counts: &mut [u32]) -> u32 {
    let (mut sum, mut max_count) = (columns[..diameter].iter().sum::<u32>(), 0);
    for (count, (leaving, entering)) in
        counts.iter_mut().zip(columns.iter().zip(&columns[diameter..]))
    {
        *count = sum + entering;
        (sum, max_count) = (*count - leaving, max_count.max(*count));
    }
    max_count
}
