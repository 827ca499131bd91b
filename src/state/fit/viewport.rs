//! The Fit plot's viewport: the zoom, or else the typed limits and the extent of the data.

use crate::core::data::{AxisViewport, Viewport};
use crate::core::numeric::{Axis, Interval, Point, is_in_log_domain};
use crate::state::document::{FitSettings, PartitionedPoints};

/// These limits bound the cost of `compute_viewport`, which runs on every frame of a drag.
const MAX_EXCLUDED_POINTS: usize = 100;
const MAX_ERROR_BARS: usize = 400;

pub(super) fn compute_viewport(
    points: &PartitionedPoints,
    settings: &FitSettings,
    markers: &[Point],
) -> Viewport {
    Axis::BOTH.map(|axis| {
        let column = &points.training.table.columns[settings.data.columns[axis]];
        let has_extent = |log| compute_extent(points, axis, log).is_some();
        let log = settings.display.log_axes()[axis] && (has_extent(true) || !has_extent(false));
        if let Some(range) = settings.zoom[axis].filter(|range| !log || is_in_log_domain(range.low))
        {
            return AxisViewport { interval: range, is_log: log };
        }
        let is_drawable = |value: &f64| value.abs() < 1e100 && (!log || is_in_log_domain(*value));
        let width = |range: Interval| {
            if log { (range.high / range.low).ln() } else { range.width() }
        };
        let expand = |extent: Interval| {
            // Keep an excluded point visible, to be restored, unless it would triple the range.
            let rows = points.training.table.excluded_rows.iter().take(MAX_EXCLUDED_POINTS);
            let rows = rows.filter(|&&row| !points.is_filtered_out(row as usize));
            let excluded = rows.map(|&row| column.values[row as usize]).filter(is_drawable);
            let excluded = excluded.filter(|&value| {
                width(extent.union(Interval::from_point(value))) <= 3.0 * width(extent)
            });
            let bars = iter_error_bar_ends(points).chain(iter_replicate_bar_ends(points, settings));
            let bars = bars.filter(|_| axis == Axis::Y);
            let others = markers.iter().map(|marker| marker[axis]).chain(bars).filter(is_drawable);
            excluded.chain(others).map(Interval::from_point).fold(extent, Interval::union)
        };
        let extent = compute_extent(points, axis, log).map(expand);
        let automatic = AxisViewport::from_extent(extent, log, column.column_type).interval;
        AxisViewport { interval: settings.axis_limits[axis].apply_to(automatic, log), is_log: log }
    })
}

fn compute_extent(points: &PartitionedPoints, axis: Axis, log: bool) -> Option<Interval> {
    let samples = [&points.training, &points.test, &points.out_of_range].into_iter();
    let series = samples.map(|sample| match axis {
        Axis::X => &sample.observations.x,
        Axis::Y => &sample.observations.y,
    });
    series.filter_map(|series| series.drawable_extent(log)).reduce(Interval::union)
}

fn iter_error_bar_ends(points: &PartitionedPoints) -> impl Iterator<Item = f64> {
    let observations = &points.training.observations;
    let sigmas = observations.uncertainties().into_iter().flat_map(|sigmas| sigmas.iter());
    let bars = observations.y.values.iter().zip(sigmas).take(MAX_ERROR_BARS);
    bars.flat_map(|(y, sigma)| [y - sigma, y + sigma])
}

fn iter_replicate_bar_ends(
    points: &PartitionedPoints,
    settings: &FitSettings,
) -> impl Iterator<Item = f64> {
    let sets = settings.replicate_bar.and_then(|_| points.replicate_sets());
    let (sets, bar) = (sets.map_or(&[][..], |sets| sets), settings.replicate_bar);
    let bars = sets.iter().filter_map(move |set| set.compute_bar_interval(bar?));
    bars.flat_map(|interval| [interval.low, interval.high])
}
