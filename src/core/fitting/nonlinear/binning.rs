//! Data reduction by binning along x, so that the global search evaluates a few hundred points.
//! Each bin is replaced by its weighted mean:
//!
//! ```text
//! W = Σwᵢ,   x̄ = Σwᵢxᵢ / W,   ȳ = Σwᵢyᵢ / W,   σ = 1/√W
//! ```

use std::ops::Range;

use crate::core::data::{Observations, ResponseScale, sample_stratified_indices};
use crate::core::numeric::{Interval, sort_by_f64_key};

/// Datasets of up to this many points are not binned.
pub(crate) const MAX_UNBINNED_POINTS: usize = 400;
const SAMPLE_SIZE: usize = 32_768;
/// Approximate number of equal-count bins, excluding the narrower bins in the tails.
pub(crate) const BIN_COUNT: usize = 200;
const BINS_PER_DETAIL: usize = 6;
/// Number of sampled points at each end whose x range is included in full, without sampling.
const TAIL_POINTS: usize = 4;

#[derive(Clone, Copy)]
pub struct WeightedPoint {
    pub x: f64,
    pub y: f64,
    pub weight: f64,
}

impl WeightedPoint {
    fn merge(&mut self, other: &Self) {
        self.weight += other.weight;
        let fraction = other.weight / self.weight;
        self.x += fraction * (other.x - self.x);
        self.y += fraction * (other.y - self.y);
    }
}

/// Returns a sample sorted by x, with all tail points, since they determine a steep curve's fit.
pub(crate) fn sample_sorted_points(observations: &Observations) -> Vec<WeightedPoint> {
    let (x, y) = (&observations.x.values, &observations.y.values);
    let weights = observations.weights(ResponseScale::Y);
    let point = |row: usize, multiplicity: f64| WeightedPoint {
        x: x[row],
        y: y[row],
        weight: multiplicity * weights.map_or(1.0, |weights| weights[row]),
    };
    let sort = |points: &mut Vec<WeightedPoint>| sort_by_f64_key(points, |point| point.x);
    let multiplicity = (x.len() as f64 / SAMPLE_SIZE as f64).max(1.0);
    let rows = sample_stratified_indices(x.len(), SAMPLE_SIZE);
    let mut middle: Vec<_> = rows.map(|row| point(row, multiplicity)).collect();
    sort(&mut middle);
    if x.len() <= SAMPLE_SIZE {
        return middle;
    }
    let inner = Interval::new(middle[TAIL_POINTS].x, middle[middle.len() - 1 - TAIL_POINTS].x);
    middle.retain(|point| inner.contains(point.x));
    let outer = x.iter().enumerate().filter(|&(_, &x)| !inner.contains(x));
    let mut points: Vec<_> = outer.map(|(row, _)| point(row, 1.0)).collect();
    sort(&mut points);
    let insert_index = points.partition_point(|point| point.x < inner.low);
    points.splice(insert_index..insert_index, middle);
    points
}

/// Returns weighted bin means of the sorted `points`. Bins narrow to single x values at both ends,
/// and to a fraction of each index range in `details`.
pub(crate) fn bin_points(points: &[WeightedPoint], details: &[Range<usize>]) -> Observations {
    let mut bins: Vec<WeightedPoint> = Vec::new();
    let (mut start, mut end) = (0, 0);
    for equal_x in points.chunk_by(|a, b| a.x == b.x) {
        let next_end = end + equal_x.len();
        let capacity =
            (start.min(points.len() - next_end) / 2).min(points.len().div_ceil(BIN_COUNT));
        let capacity = details.iter().fold(capacity, |capacity, detail| {
            let distance = detail.start.saturating_sub(next_end) + start.saturating_sub(detail.end);
            capacity.min((detail.len() + 2 * distance) / BINS_PER_DETAIL)
        });
        let mut members = equal_x.iter();
        if next_end - start > capacity {
            bins.extend(members.next());
            start = end;
        }
        if let Some(bin) = bins.last_mut() {
            members.for_each(|point| bin.merge(point));
        }
        end = next_end;
    }
    let column = |field: fn(&WeightedPoint) -> f64| bins.iter().map(field).collect::<Vec<_>>();
    let uncertainties = column(|bin| bin.weight.sqrt().recip());
    Observations::from_columns(column(|bin| bin.x), column(|bin| bin.y))
        .with_uncertainties_unchecked(Some(uncertainties.into()))
}

/// Selects the central quarter of the points by x. `None` if tied x values prevent a reduction.
pub(crate) fn select_central_quarter(observations: &Observations) -> Option<Observations> {
    let x = &observations.x.values;
    let mut sample: Vec<f64> =
        sample_stratified_indices(x.len(), MAX_UNBINNED_POINTS).map(|row| x[row]).collect();
    sample.sort_unstable_by(f64::total_cmp);
    let middle = Interval::new(sample[sample.len() * 3 / 8], sample[sample.len() * 5 / 8]);
    let rows: Vec<usize> = (0..x.len()).filter(|&row| middle.contains(x[row])).collect();
    (middle.width() > 0.0 && rows.len() <= x.len() / 2).then(|| observations.select_rows(&rows))
}
