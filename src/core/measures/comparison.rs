//! Comparison of scores with a relative tolerance ε: a ties with b if |a − b| ≤ ε · max(|a|, |b|).

use std::cmp::Ordering;

/// Absorbs rounding error: 0.3 − 0.2 and 0.4 − 0.3 differ in `f64`.
const TIE_RELATIVE_TOLERANCE: f64 = 1e-9;

/// Orders two scores. Returns `Equal` if they agree within `TIE_RELATIVE_TOLERANCE`.
pub fn compare_scores(left: f64, right: f64) -> Ordering {
    let difference = (left - right).abs();
    if left == right
        || (difference.is_finite()
            && difference <= TIE_RELATIVE_TOLERANCE * left.abs().max(right.abs()))
    {
        Ordering::Equal
    } else {
        left.total_cmp(&right)
    }
}

/// Returns the competition rank (1, 1, 3) of each of `losses`, lowest first. `None` has no rank.
pub fn compute_ranks(losses: &[Option<f64>]) -> Vec<Option<usize>> {
    let mut sorted: Vec<f64> = losses.iter().flatten().copied().collect();
    sorted.sort_by(f64::total_cmp);
    let find_rank = |loss| 1 + sorted.partition_point(|&other| compare_scores(other, loss).is_lt());
    losses.iter().map(|loss| loss.map(find_rank)).collect()
}

/// Returns the indices of `ranks` by ascending rank, with ties in input order and `None` last.
pub fn order_by_rank(ranks: &[Option<usize>]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..ranks.len()).collect();
    indices.sort_by_key(|&index| ranks[index].unwrap_or(usize::MAX));
    indices
}
