//! Finds peaks and troughs at every scale, by comparing the weighted mean of a run of points with
//! that of its two flanks. For total weights W, the contrast reduces the sum of squares by
//!
//! ```text
//! (ȳ_run − ȳ_flanks)² / (1/W_run + 1/W_flanks)
//! ```

use std::ops::Range;

use super::binning::WeightedPoint;
use crate::core::numeric::sort_by_f64_key;

const MAX_EXTREMA: usize = 8;
/// Approximate limit on the number of runs of one length, which bounds the cost for large samples.
const MAX_POSITIONS: usize = 8_192;
/// The length of each flank, as a multiple of that of the run.
const FLANK_RATIO: usize = 2;

pub struct Extremum {
    pub indices: Range<usize>,
    pub x: f64,
    pub half_width: f64,
}

/// Returns up to `MAX_EXTREMA` distinct extrema of the sorted `points`, the strongest first. Each
/// has at most `max_length` points and reduces the sum of squares by more than `min_reduction`.
pub(crate) fn find_extrema(
    points: &[WeightedPoint],
    max_length: usize,
    min_reduction: f64,
) -> Vec<Extremum> {
    // Prefix sums of the weights and of the weighted y.
    let mut sums = vec![[0.0; 2]];
    sums.extend(points.iter().scan([0.0; 2], |sum, point| {
        *sum = [sum[0] + point.weight, sum[1] + point.weight * point.y];
        Some(*sum)
    }));
    let sum_range = |start: usize, end: usize| [0, 1].map(|i| sums[end][i] - sums[start][i]);
    let mut runs: Vec<(Range<usize>, f64)> = Vec::new();
    let min_stride = (points.len() / MAX_POSITIONS).max(1);
    let mut length = min_stride;
    while length <= max_length.min(points.len() / 2) {
        let flank = FLANK_RATIO * length;
        for start in (0..=points.len() - length).step_by(length.div_ceil(4).max(min_stride)) {
            let end = start + length;
            let [weight, sum] = sum_range(start, end);
            let outer = sum_range(start.saturating_sub(flank), points.len().min(end + flank));
            // The module's formula, with the flanks as the difference of `outer` and the run.
            let contrast = sum - weight * (outer[1] / outer[0]);
            let reduction = contrast * contrast / (weight * (1.0 - weight / outer[0]));
            if reduction > min_reduction && reduction.is_finite() {
                runs.push((start..end, reduction.copysign(contrast)));
            }
        }
        length += length.div_ceil(2);
    }
    sort_by_f64_key(&mut runs, |(_, reduction)| -reduction.abs());
    let mut selected: Vec<(Range<usize>, f64)> = Vec::new();
    for (run, reduction) in runs {
        // A run within a much longer one, or of the opposite sign, is a separate feature.
        let is_duplicate = |(other, other_reduction): &(Range<usize>, f64)| {
            run.start < other.end
                && other.start < run.end
                && (reduction > 0.0) == (*other_reduction > 0.0)
                && 4 * run.len() > other.len()
        };
        if !selected.iter().any(is_duplicate) {
            selected.push((run, reduction));
        }
        if selected.len() == MAX_EXTREMA {
            break;
        }
    }
    // The x halfway between the point at `index` and the one before it.
    let find_boundary = |index: usize| {
        points[index.saturating_sub(1)].x.midpoint(points[index.min(points.len() - 1)].x)
    };
    let to_extremum = |(indices, _): (Range<usize>, f64)| {
        let (low, high) = (find_boundary(indices.start), find_boundary(indices.end));
        // Off centre, because a curve such as sin(x − m)/(x − m) is undefined if m is a point's x.
        Extremum { indices, x: low + 0.513 * (high - low), half_width: (high - low) / 2.0 }
    };
    selected.into_iter().map(to_extremum).collect()
}
