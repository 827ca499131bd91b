//! The replicates among the training points.

use mse_deferred::deferred;

use super::points::{PartitionedPoints, Sample};
use crate::core::data::{ReplicateSet, collect_replicates};
use crate::core::numeric::Shared;

/// The maximum number of means that are drawn.
pub const MAX_REPLICATE_SETS: usize = 1_000;

impl PartitionedPoints {
    /// The group index of each point of `sample`. `None` if the points are fitted as one group.
    pub fn get_group_indices<'a>(&self, sample: &'a Sample) -> Option<&'a Shared<Vec<u8>>> {
        sample.group_indices.as_ref().filter(|_| !self.groups.is_empty())
    }

    /// `None` if there are more than `MAX_REPLICATE_SETS`.
    #[deferred]
    pub fn replicate_sets(&self) -> Option<&Shared<Vec<ReplicateSet>>> {
        let collect = || {
            let (sample, groups) = (&self.training, self.get_group_indices(&self.training));
            let groups = groups.map(|groups| groups.as_slice());
            collect_replicates(&sample.observations, groups, sample.len(), MAX_REPLICATE_SETS)
                .map(Shared::new)
        };
        self.replicate_sets.get_or_init(collect).as_ref()
    }

    /// Whether two rows of one group have the same x. Only the first points are examined: without
    /// a repeated x among them, there are more than `MAX_REPLICATE_SETS` sets.
    pub(crate) fn has_repeated_x(&self) -> bool {
        *self.has_repeated_x.get_or_init(|| {
            let (sample, count) = (&self.training, self.training.len().min(MAX_REPLICATE_SETS + 1));
            let groups = sample.group_indices.as_ref().map(|groups| groups.as_slice());
            collect_replicates(&sample.observations, groups, count, count.saturating_sub(1))
                .is_some_and(|sets| !sets.is_empty())
        })
    }
}
