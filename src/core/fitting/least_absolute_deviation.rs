//! Least absolute deviations (LAD) regression by Kelley's cutting-plane method on the slope b:
//!
//! ```text
//! F(b) = Σ |yᵢ − b·xᵢ − a(b)|,   a(b) = median(yᵢ − b·xᵢ)
//! subgradient: −Σ sᵢxᵢ,   sᵢ = sign of residual i, with Σ sᵢ = 0
//! ```
//!
//! F is convex and piecewise linear. The search keeps one tangent of negative and one of positive
//! gradient, and evaluates F where they intersect, until that slope repeats. Any balanced choice
//! of sᵢ in [−1, 1] for zero residuals gives a valid subgradient, so ties need no tolerance.

use crate::core::numeric::{Line, f64x4, find_min_max, map_values, splat, sum_terms};

/// A partition of the points by the line of a given slope through the median residual.
#[derive(Clone, Copy, Default)]
struct MedianSplit {
    /// Infinite for a vertical line.
    slope: f64,
    /// A point's offset from the line through the centre is `run · y − rise · x`.
    run: f64,
    rise: f64,
    median_offset: f64,
    /// The sign in [−1, 1] assigned to points on the line, so that all signs sum to zero.
    tied_sign: f64,
    /// Σ sign · x: the negative subgradient of F at `slope`.
    descent_rate: f64,
}

impl MedianSplit {
    /// Must round identically to the offset in `compute_sign`.
    #[inline(always)]
    fn compute_offset(&self, x: f64, y: f64) -> f64 {
        self.run * y - self.rise * x
    }

    /// Returns 1 above the line, −1 below it and `tied_sign` on it.
    #[inline(always)]
    fn compute_sign(&self, x: f64x4, y: f64x4) -> f64x4 {
        let offset = splat(self.run) * y - splat(self.rise) * x;
        let median = splat(self.median_offset);
        let tied = splat(self.tied_sign);
        let not_above = offset.simd_lt(median).select(-f64x4::ONE, tied);
        offset.simd_gt(median).select(f64x4::ONE, not_above)
    }
}

/// Returns the value of zero-based `rank` in ascending order. Reorders `values`.
fn select_order_statistic(values: &mut [f64], rank: usize) -> f64 {
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// The points whose residual sign at the optimum is not yet known.
struct ActiveSet {
    /// Relative to `centre`, so that a large offset or an outlier causes no loss of precision.
    x: Vec<f64>,
    y: Vec<f64>,
    /// The medians of x and y.
    centre: (f64, f64),
    scratch: Vec<f64>,
    /// The rank, within the active set, of the median of all points.
    median_rank: usize,
    /// Σ sign and Σ sign · x over the pruned points.
    pruned_sign_sum: f64,
    pruned_moment: f64,
}

impl ActiveSet {
    fn new(x: &[f64], y: &[f64]) -> Self {
        let median_rank = x.len() / 2;
        let mut scratch = x.to_vec();
        let mut centred = |values: &[f64]| {
            scratch.copy_from_slice(values);
            let median = select_order_statistic(&mut scratch, median_rank);
            let centred = map_values(values, |values| values - splat(median));
            (median, centred)
        };
        let ((median_x, x), (median_y, y)) = (centred(x), centred(y));
        Self {
            x,
            y,
            centre: (median_x, median_y),
            scratch,
            median_rank,
            pruned_sign_sum: 0.0,
            pruned_moment: 0.0,
        }
    }

    fn split_at_median(&mut self, slope: f64) -> MedianSplit {
        let is_vertical = slope.is_infinite();
        let mut split = MedianSplit {
            slope,
            run: if is_vertical { 0.0 } else { 1.0 },
            rise: if is_vertical { slope.signum() } else { slope },
            ..MedianSplit::default()
        };
        let offsets = &mut self.scratch[..self.x.len()];
        for ((offset, &x), &y) in offsets.iter_mut().zip(&self.x).zip(&self.y) {
            *offset = split.compute_offset(x, y);
        }
        split.median_offset = select_order_statistic(offsets, self.median_rank);
        let [sign_sum, moment, tie_count, tied_moment] = sum_terms(&self.x, &self.y, |x, y| {
            let sign = split.compute_sign(x, y);
            let tied = f64x4::ONE - sign.abs();
            [sign, sign * x, tied, tied * x]
        });
        split.tied_sign = -(self.pruned_sign_sum + sign_sum) / tie_count;
        split.descent_rate = self.pruned_moment + moment + split.tied_sign * tied_moment;
        split
    }

    /// The slope at which the tangents of `low` and `high` intersect. Points with the same sign in
    /// both cancel exactly, so distant outliers add no rounding error.
    fn intersect_tangents(&self, low: &MedianSplit, high: &MedianSplit) -> f64 {
        let [run, rise] = sum_terms(&self.x, &self.y, |x, y| {
            let change = low.compute_sign(x, y) - high.compute_sign(x, y);
            [change * x, change * y]
        });
        rise / run
    }

    /// Removes the points whose sign is constant for slope changes up to `max_slope_change`.
    fn prune_points(&mut self, split: &MedianSplit, max_slope_change: f64) {
        let (min, max) = find_min_max(&self.x).unwrap_or_default();
        // The 25% margin stops rounding from pruning a point that ties at the maximum change.
        let bound = 1.25 * max_slope_change * (max - min);
        if !bound.is_finite() {
            return;
        }
        let (mut kept_count, mut moment) = (0, 0.0);
        for index in 0..self.x.len() {
            let (x, y) = (self.x[index], self.y[index]);
            let residual = split.compute_offset(x, y) - split.median_offset;
            // Branchless, since unsorted points would cause frequent branch mispredictions.
            let (above, below) = (residual > bound, residual < -bound);
            let sign = f64::from(i32::from(above) - i32::from(below));
            self.pruned_sign_sum += sign;
            moment += sign * x;
            self.median_rank -= usize::from(below);
            (self.x[kept_count], self.y[kept_count]) = (x, y);
            kept_count += usize::from(above == below);
        }
        self.pruned_moment += moment;
        self.x.truncate(kept_count);
        self.y.truncate(kept_count);
    }

    fn find_optimal_split(&mut self) -> MedianSplit {
        let (mut low, mut high) =
            (self.split_at_median(f64::NEG_INFINITY), self.split_at_median(f64::INFINITY));
        loop {
            let slope = self.intersect_tangents(&low, &high);
            if slope >= high.slope {
                return high;
            }
            if slope <= low.slope || slope.is_nan() {
                return low;
            }
            let split = self.split_at_median(slope);
            if split.descent_rate > 0.0 {
                low = split;
            } else if split.descent_rate < 0.0 {
                high = split;
            } else {
                return split;
            }
            self.prune_points(&split, high.slope - low.slope);
        }
    }
}

/// Returns a line of minimum MAE (not always unique), with its origin at a point on it.
/// `None` if all x are equal, since every slope then ties.
pub fn fit_least_absolute_line(x: &[f64], y: &[f64]) -> Option<Line> {
    find_min_max(x).filter(|(min, max)| min < max)?;
    let mut points = ActiveSet::new(x, y);
    let split = points.find_optimal_split();
    let (centre_x, centre_y) = points.centre;
    let (&origin, &intercept) = (x.iter().zip(y))
        .find(|&(x, y)| split.compute_offset(x - centre_x, y - centre_y) == split.median_offset)?;
    split.slope.is_finite().then_some(Line { slope: split.slope, intercept, origin })
}
