//! Which points are on the plot, in which order, and their residuals by group.

use super::analysis::{FitAnalysis, VisibleCurve};
use crate::state::document::{PartitionedPoints, PointId, Sample};

impl FitAnalysis {
    /// Yields the ids of the points in `row` that no filter or hidden group removes from the plot.
    pub(crate) fn iter_point_ids(&self, row: usize) -> impl DoubleEndedIterator<Item = PointId> {
        let points = &self.problem.points;
        let is_visible = !points.is_filtered_out(row) && !points.is_in_hidden_group(row);
        points.list_point_ids(row).filter(move |_| is_visible)
    }

    /// Returns the drawn point after `from`, or before it, in table order. It wraps around.
    pub fn find_adjacent_point(&self, from: Option<PointId>, is_forward: bool) -> Option<PointId> {
        let (table, points) = (&self.dataset.table, &self.problem.points);
        let (row_count, from) =
            (table.row_count(), from.filter(|id| !matches!(id, PointId::PresetTestRow(_))));
        let last_row = row_count.checked_sub(1)?;
        let from = from.filter(|&id| self.source_row(id).1 < row_count);
        let first_row =
            from.map_or(if is_forward { 0 } else { last_row }, |id| self.source_row(id).1);
        let is_drawn = |row: usize| {
            let contains_row = |sample: &Sample| {
                sample.table == *table && sample.rows.find_row_index(row).is_some()
            };
            table.is_excluded(row)
                || [&points.training, &points.test, &points.out_of_range]
                    .into_iter()
                    .any(contains_row)
        };
        (0..=row_count).find_map(|offset| {
            let row =
                (first_row + if is_forward { offset } else { row_count - offset }) % row_count;
            let mut ids: Vec<PointId> =
                is_drawn(row).then(|| self.iter_point_ids(row).collect())?;
            if !is_forward {
                ids.reverse();
            }
            let position = ids.iter().position(|&id| offset == 0 && Some(id) == from);
            let mut remaining = ids.into_iter().skip(position.map_or(0, |position| position + 1));
            remaining.find(|&id| self.point(id).is_some())
        })
    }

    /// The group of the point `id`. `None` if the points are fitted as one group.
    pub(crate) fn find_point_group(&self, id: PointId) -> Option<usize> {
        self.problem.points.find_group_index(id).filter(|_| self.is_grouped())
    }

    /// Yields those of `residual_curves` that apply to a point of the group `group_index`.
    pub(crate) fn iter_curves_for_group(
        &self,
        group_index: Option<usize>,
    ) -> impl Iterator<Item = &VisibleCurve> {
        self.residual_curves().filter(move |visible| {
            let curve_group = visible.curve_id.group_index().filter(|_| self.is_grouped());
            curve_group.is_none() || curve_group == group_index
        })
    }

    /// Returns the residual of each point of the selected sample from the active curve of its
    /// group. It is NaN in a group that has no such curve.
    pub fn compute_active_residuals(&self, select: fn(&PartitionedPoints) -> &Sample) -> Vec<f64> {
        let (points, sample) = (&self.problem.points, select(&self.problem.points));
        let compute = |visible: &VisibleCurve| {
            let points = &self.get_curve_problem(visible.curve_id).points;
            visible.curve.compute_errors(&select(points).observations)
        };
        let active = self.active_curve();
        match (active.and_then(|active| active.curve_id.group_index()), self.is_grouped()) {
            (Some(_), true) => {
                let mut by_group = vec![Vec::new().into_iter(); points.groups.len()];
                for visible in self.active_curves() {
                    by_group[visible.curve_id.group_index().unwrap_or(0)] =
                        compute(visible).into_iter();
                }
                let groups = sample.group_indices.as_ref();
                let take_residual = |index: usize| by_group[usize::from(groups?[index])].next();
                (0..sample.len())
                    .map(take_residual)
                    .map(|value| value.unwrap_or(f64::NAN))
                    .collect()
            }
            (None, _) | (_, false) => active.map_or_else(|| vec![f64::NAN; sample.len()], compute),
        }
    }
}
