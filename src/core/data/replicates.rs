//! The mean and scatter of replicates: readings of one group that have the same x.

use super::observations::Observations;
use crate::core::numeric::{Interval, Point};

/// The statistic that the error bars of replicates show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReplicateBar {
    /// The sample standard deviation, with divisor n − 1.
    StandardDeviation,
    /// The standard error of the mean, s/√n.
    StandardError,
}

impl ReplicateBar {
    pub const ALL: [Self; 2] = [Self::StandardDeviation, Self::StandardError];

    pub fn abbreviation(self) -> &'static str {
        match self {
            Self::StandardDeviation => "SD",
            Self::StandardError => "SEM",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReplicateSet {
    pub group_index: u8,
    /// The common x, and the mean of y.
    pub mean: Point,
    pub count: u32,
    /// Σ(y − ȳ)².
    sum_of_squares: f64,
}

impl ReplicateSet {
    /// The length of the bar on each side of the mean. `None` for a single reading.
    pub fn compute_half_width(&self, bar: ReplicateBar) -> Option<f64> {
        let count = f64::from(self.count);
        let variance = (self.count > 1).then(|| self.sum_of_squares / (count - 1.0))?;
        Some(match bar {
            ReplicateBar::StandardDeviation => variance.sqrt(),
            ReplicateBar::StandardError => (variance / count).sqrt(),
        })
    }

    pub fn compute_bar_interval(&self, bar: ReplicateBar) -> Option<Interval> {
        let half_width = self.compute_half_width(bar)?;
        Some(Interval::new(self.mean.y - half_width, self.mean.y + half_width))
    }
}

/// Collects the first `point_count` points into sets, ordered by x and then by group, with
/// Welford's update. `None` if there are more than `max_set_count` sets.
pub fn collect_replicates(
    observations: &Observations,
    group_indices: Option<&[u8]>,
    point_count: usize,
    max_set_count: usize,
) -> Option<Vec<ReplicateSet>> {
    let mut sets: Vec<ReplicateSet> = Vec::new();
    let points = observations.x.values.iter().zip(observations.y.values.iter());
    for (index, (&x, &y)) in points.enumerate().take(point_count) {
        let group_index = group_indices.map_or(0, |groups| groups[index]);
        let position = sets.partition_point(|set| (set.mean.x, set.group_index) < (x, group_index));
        match sets.get_mut(position) {
            Some(set) if (set.mean.x, set.group_index) == (x, group_index) => {
                let deviation = y - set.mean.y;
                set.count += 1;
                set.mean.y += deviation / f64::from(set.count);
                set.sum_of_squares += deviation * (y - set.mean.y);
            }
            Some(_) | None => {
                (sets.len() < max_set_count).then_some(())?;
                let mean = Point::new(x, y);
                sets.insert(
                    position,
                    ReplicateSet { group_index, mean, count: 1, sum_of_squares: 0.0 },
                );
            }
        }
    }
    Some(sets)
}
