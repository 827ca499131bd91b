//! The points of a normal Q–Q plot, with the conventions of R's `qqnorm` and `qqline`. The i-th
//! smallest of n values is plotted against Φ⁻¹((i − a) / (n + 1 − 2a)), where a is 3/8 for n ≤ 10
//! and otherwise 1/2.

use std::f64::consts::SQRT_2;

use statrs::function::erf::{erfc, erfc_inv};

use crate::core::numeric::{Line, Point, find_min_max};

/// Larger samples are thinned to at most this many ranks, evenly spaced in the normal quantile.
const MAX_POINTS: usize = 500;
/// Order statistics are found by counting, which is O(n). Each is a value of the sample, within
/// 1/`BUCKET_COUNT` of the range from the exact one: far less than a pixel.
const BUCKET_COUNT: usize = 1 << 14;

#[derive(Clone, Debug, PartialEq)]
pub struct NormalQuantiles {
    /// (normal quantile, value), in ascending order.
    pub points: Vec<Point>,
    /// Through the first and third quartiles.
    pub reference_line: Line,
}

fn compute_normal_quantile(probability: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * probability)
}

/// Returns, for each bucket in ascending order, the number of values up to its end and one of them.
fn count_in_buckets(values: &[f64]) -> Option<Vec<(usize, f64)>> {
    let (low, high) = find_min_max(values)?;
    let scale = (BUCKET_COUNT - 1) as f64 / (high - low);
    let mut buckets = vec![(0, low); BUCKET_COUNT];
    for &value in values {
        let bucket = &mut buckets[(((value - low) * scale) as usize).min(BUCKET_COUNT - 1)];
        *bucket = (bucket.0 + 1, value);
    }
    for index in 1..BUCKET_COUNT {
        buckets[index].0 += buckets[index - 1].0;
    }
    Some(buckets)
}

impl NormalQuantiles {
    /// `values` must be finite. `None` if there are none.
    pub fn new(values: &[f64]) -> Option<Self> {
        let (buckets, last_rank) = (count_in_buckets(values)?, values.len().checked_sub(1)?);
        let find_value =
            |rank: usize| buckets[buckets.partition_point(|bucket| bucket.0 <= rank)].1;
        let offset = if values.len() <= 10 { 0.375 } else { 0.5 };
        let divisor = values.len() as f64 + 1.0 - 2.0 * offset;
        let to_quantile =
            |rank: usize| compute_normal_quantile((rank as f64 + 1.0 - offset) / divisor);
        let thin_rank = |index: usize| {
            let quantile = to_quantile(0) * (1.0 - 2.0 * index as f64 / (MAX_POINTS - 1) as f64);
            let probability = erfc(-quantile / SQRT_2) / 2.0;
            ((probability * divisor + offset - 1.0).round() as usize).min(last_rank)
        };
        let mut ranks: Vec<usize> = match values.len() <= MAX_POINTS {
            true => (0..=last_rank).collect(),
            false => (0..MAX_POINTS).map(thin_rank).collect(),
        };
        ranks.dedup();
        let [lower, upper] = [0.25, 0.75].map(|probability: f64| {
            let rank = probability * last_rank as f64;
            let [below, above] = [rank.floor(), rank.ceil()].map(|rank| find_value(rank as usize));
            below + rank.fract() * (above - below)
        });
        let slope = (upper - lower) / (2.0 * compute_normal_quantile(0.75));
        Some(Self {
            points: ranks
                .iter()
                .map(|&rank| Point::new(to_quantile(rank), find_value(rank)))
                .collect(),
            reference_line: Line { slope, intercept: lower.midpoint(upper), origin: 0.0 },
        })
    }
}
