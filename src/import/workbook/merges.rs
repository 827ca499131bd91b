//! Merged cell ranges. A sheet can store invisible values in the covered cells.

/// A row and a column.
type CellPosition = (usize, usize);

/// Limit on the merged ranges that intersect one row. Further ranges are ignored.
const MAX_ACTIVE_RANGES: usize = 2_000;

pub struct MergedRanges {
    /// The first and last cell of each range not yet reached, by descending row.
    pending: Vec<(CellPosition, CellPosition)>,
    active: Vec<(CellPosition, CellPosition)>,
}

impl MergedRanges {
    pub fn new(mut ranges: Vec<(CellPosition, CellPosition)>) -> Self {
        ranges.sort_unstable_by(|a, b| b.cmp(a));
        Self { pending: ranges, active: Vec::new() }
    }

    /// Whether a merged range covers the cell and starts elsewhere. `row` must not decrease.
    pub(crate) fn is_covered(&mut self, row: usize, column: usize) -> bool {
        if self.pending.is_empty() && self.active.is_empty() {
            return false;
        }
        while let Some(merge) = self.pending.pop_if(|(first, _)| first.0 <= row) {
            if merge.1.0 >= row && self.active.len() < MAX_ACTIVE_RANGES {
                self.active.push(merge);
            }
        }
        self.active.retain(|(_, last)| last.0 >= row);
        let mut active = self.active.iter();
        active.any(|&(first, last)| (first.1..=last.1).contains(&column) && first != (row, column))
    }
}
