//! A seeded random choice of test rows. Saved documents depend on the exact choice.

use mse_deferred::deferred;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RandomSplit {
    /// The size of the test set, as a percentage of the points.
    pub percent: u32,
    pub seed: u32,
}

impl RandomSplit {
    pub const DEFAULT: Self = Self { percent: 20, seed: 1 };
    pub const MAX_PERCENT: u32 = 90;

    pub(crate) fn is_valid(self) -> bool {
        (1..=Self::MAX_PERCENT).contains(&self.percent)
    }

    /// SplitMix64 of the seed and `index`. A library's generator may change between releases.
    fn hash_index(self, index: usize) -> u64 {
        let key = u64::from(self.seed) << 32 | index as u64;
        let mut hash = key.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        hash = (hash ^ hash >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        hash = (hash ^ hash >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        hash ^ hash >> 31
    }

    /// Returns whether each point is in the test set, by selection sampling (Knuth's Algorithm S).
    /// The size is rounded up, as in scikit-learn, but leaves a training point. Table rows play no
    /// part, because a link omits the rows that are not in use.
    #[deferred]
    pub(super) fn select_test_points(self, point_count: usize) -> Vec<bool> {
        let total = point_count as u64;
        let mut needed =
            (total * u64::from(self.percent)).div_ceil(100).min(total.saturating_sub(1));
        let select = |index: usize| {
            let remaining = total - index as u64;
            let is_test = ((self.hash_index(index) >> 32) * remaining) >> 32 < needed;
            needed -= u64::from(is_test);
            is_test
        };
        (0..point_count).map(select).collect()
    }
}
