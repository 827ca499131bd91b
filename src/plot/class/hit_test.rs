//! Hit testing of a class's lines and dots.

/// Maximum distance from the pointer to a line or a dot, in pixels.
pub(crate) const HIT_RADIUS: f64 = 14.0;

/// Returns the index of the nearest `(answer index, distance)` pair within `HIT_RADIUS`.
pub(crate) fn find_nearest(distances: impl Iterator<Item = (usize, f64)>) -> Option<usize> {
    let hits = distances.filter(|&(_, distance)| distance <= HIT_RADIUS);
    Some(hits.min_by(|left, right| left.1.total_cmp(&right.1))?.0)
}
