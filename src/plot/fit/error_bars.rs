//! Draws error bars, and the means of replicates.

use mse_deferred::deferred;
use plotters::style::RGBAColor;

use crate::core::data::{ReplicateBar, ReplicateSet};
use crate::core::numeric::{Interval, Point, Shared};
use crate::plot::group_style::GroupStyle;
use crate::plot::painter::{LineStyle, Painter};
use crate::plot::scale::PlotTransform;
use crate::state::fit::FitAnalysis;

/// Above this count of bars, they have no caps and their markers are smaller.
pub(super) const MAX_CAPPED_BARS: usize = 100;

/// Draws a vertical bar over `interval`, with a cap on each end that is in view if `has_caps`.
#[deferred]
pub(super) fn draw_error_bar(
    painter: &mut Painter,
    transform: &PlotTransform,
    x: f64,
    interval: Interval,
    colour: RGBAColor,
    has_caps: bool,
) {
    let (style, cap) = (LineStyle::solid(colour, 1.2), painter.context.scale_length(5.0));
    let ends = [interval.low, interval.high].map(|y| transform.pixel_from_point(Point::new(x, y)));
    painter.stroke_path(&ends.map(|end| transform.area.clamp(end)), style);
    for end in ends.into_iter().filter(|&end| has_caps && transform.area.contains(end)) {
        painter.stroke_path(&[end.translate(-cap, 0.0), end.translate(cap, 0.0)], style);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReplicateMeans {
    sets: Shared<Vec<ReplicateSet>>,
    bar: ReplicateBar,
    /// Whether each reading is drawn faintly too, so that it can be pointed at.
    pub shows_readings: bool,
}

impl ReplicateMeans {
    /// `None` unless the settings request means, and there are replicates to draw.
    pub(super) fn new(analysis: &FitAnalysis) -> Option<Self> {
        let (bar, points) = (analysis.settings.replicate_bar?, &analysis.problem.points);
        let sets = points.replicate_sets().filter(|sets| sets.len() < points.training.len())?;
        Some(Self { sets: sets.clone(), bar, shows_readings: true })
    }

    #[deferred]
    pub(super) fn draw(&self, painter: &mut Painter, transform: &PlotTransform) {
        let is_sparse = self.sets.len() <= MAX_CAPPED_BARS;
        for set in self.sets.iter() {
            let (style, pixel) =
                (GroupStyle::new(set.group_index.into()), transform.pixel_from_point(set.mean));
            let (colour, area) = (style.colour(painter.context.palette), transform.area);
            if let Some(interval) = set.compute_bar_interval(self.bar)
                && (area.left - 0.5..=area.right + 0.5).contains(&pixel.x)
            {
                draw_error_bar(painter, transform, set.mean.x, interval, colour, is_sparse);
            }
            if area.contains(pixel) {
                painter.draw_marker(
                    pixel,
                    style.marker_shape(),
                    if is_sparse { 4.2 } else { 3.0 },
                    colour,
                );
            }
        }
    }
}
