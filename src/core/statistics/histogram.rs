//! Counts of values in equal bins with round edges. The bin count follows the Rice rule, 2·∛n.

use crate::core::numeric::{Interval, NiceStep};

const MAX_BINS: f64 = 60.0;
/// The minimum bin width relative to the values' magnitude, so that the edges are distinct.
const MIN_RELATIVE_WIDTH: f64 = 1e-9;
/// A value this fraction of a bin width below an edge is on that edge, up to rounding error.
const EDGE_TOLERANCE: f64 = 1e-9;

/// Each bin includes its lower edge and excludes its upper edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    step: NiceStep,
    /// The lowest edge, as a multiple of `step`.
    first_multiple: f64,
    pub counts: Vec<usize>,
}

impl Histogram {
    /// Returns empty bins that cover the finite `range`, and suit `sample_size` values.
    pub fn new(range: Interval, sample_size: usize) -> Self {
        let bin_count = (2.0 * (sample_size as f64).cbrt()).clamp(4.0, MAX_BINS);
        // `NiceStep` rounds up, by a factor of 1.5 on average.
        let width =
            (range.width() / (1.5 * bin_count)).max(MIN_RELATIVE_WIDTH * range.max_magnitude());
        let step = NiceStep::from_min_size(if width.is_normal() { width } else { 1.0 });
        let [first_multiple, last_multiple] =
            [range.low, range.high].map(|end| (end / step.size() + EDGE_TOLERANCE).floor());
        Self {
            step,
            first_multiple,
            counts: vec![0; (last_multiple - first_multiple) as usize + 1],
        }
    }

    /// Counts `values` in the same bins. Values outside every bin, and NaN, are not counted.
    pub fn count_values(&self, values: &[f64]) -> Self {
        let (mut counts, width) = (vec![0; self.counts.len()], self.bin_width());
        for value in values {
            let index = (value / width + EDGE_TOLERANCE).floor() - self.first_multiple;
            if index >= 0.0
                && let Some(count) = counts.get_mut(index as usize)
            {
                *count += 1;
            }
        }
        Self { counts, ..*self }
    }

    pub fn bin_width(&self) -> f64 {
        self.step.size()
    }

    pub fn get_bin(&self, index: usize) -> Interval {
        let get_edge = |index: usize| self.step.multiply(self.first_multiple + index as f64);
        Interval::new(get_edge(index), get_edge(index + 1))
    }

    /// From the lowest edge to the highest.
    pub fn range(&self) -> Interval {
        self.get_bin(0).union(self.get_bin(self.counts.len() - 1))
    }

    pub fn max_count(&self) -> usize {
        self.counts.iter().copied().max().unwrap_or(0)
    }
}
