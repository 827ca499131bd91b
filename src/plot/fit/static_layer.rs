//! The plot's axes and points, which are not redrawn while a curve moves.

use mse_deferred::deferred;

use super::error_bars::{MAX_CAPPED_BARS, ReplicateMeans, draw_error_bar};
use crate::core::numeric::{Axis, Interval, Point, Shared, Values};
use crate::plot::axes::Axes;
use crate::plot::density::DenseSeries;
use crate::plot::geometry::{Pixel, Rect};
use crate::plot::layer::Draw;
use crate::plot::painter::{LineStyle, MarkerShape, Painter, RenderContext};
use crate::plot::palette::{Palette, blend_colours, with_alpha};
use crate::plot::point_series::{MAX_MARKERS, PointSeries};
use crate::plot::scale::PlotTransform;
use crate::state::document::{DisplayToggle, PartitionedPoints, PointId, Sample};
use crate::state::fit::FitAnalysis;

/// Maximum points in view for which residuals, squares and error bars are drawn.
pub const MAX_RESIDUAL_MARKS: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub struct StaticLayer {
    pub axes: Axes,
    pub training: PointSeries,
    pub test: PointSeries,
    pub out_of_range: PointSeries,
    /// The points of excluded rows in the viewport.
    pub excluded: Shared<Vec<(PointId, Point)>>,
    /// Uncertainties in y of the training points.
    pub uncertainties: Option<Values>,
    pub replicates: Option<ReplicateMeans>,
    /// The x interval that is fitted.
    pub range: Option<Interval>,
}

fn compute_grey(palette: &Palette) -> plotters::style::RGBAColor {
    blend_colours(palette.background, palette.muted, 0.5)
}

impl StaticLayer {
    fn build_axes(analysis: &FitAnalysis) -> Axes {
        let titles =
            Axis::BOTH.map(|axis| match analysis.settings.chart_labels.axes[axis].trim() {
                "" => analysis.column(axis).title(),
                custom => custom.into(),
            });
        Axes::with_column_types(
            analysis.viewport,
            titles,
            Axis::BOTH.map(|axis| analysis.column(axis).column_type),
        )
    }

    /// Widens the y labels' margin for the residual plot, whose labels have signs and decimals.
    pub(crate) fn reserve_residual_label_width(&mut self) {
        self.axes.y_label_chars = self.axes.y_label_chars.max(6);
    }

    pub fn new(analysis: &FitAnalysis) -> Self {
        let (viewport, PartitionedPoints { training, test, out_of_range, .. }) =
            (analysis.viewport, &*analysis.problem.points);
        let rows = analysis.dataset.table.excluded_rows.iter().map(|&row| row as usize);
        let excluded = rows
            .flat_map(|row| analysis.iter_point_ids(row))
            .filter_map(|id| Some((id, analysis.point(id)?)))
            .filter(|(_, point)| {
                viewport.x.interval.contains(point.x) && viewport.y.interval.contains(point.y)
            });
        let series = |sample: &Sample| {
            PointSeries::new(&sample.observations.x, &sample.observations.y, viewport)
                .with_groups(analysis.problem.points.get_group_indices(sample))
        };
        let mut layer = Self {
            axes: Self::build_axes(analysis),
            training: series(training),
            test: series(test),
            out_of_range: series(out_of_range).with_groups(None),
            excluded: Shared::new(excluded.take(MAX_MARKERS).collect()),
            uncertainties: training.observations.uncertainties().cloned(),
            replicates: ReplicateMeans::new(analysis),
            range: analysis.settings.data.range,
        };
        if analysis.settings.display.is_on(DisplayToggle::Residuals) {
            layer.reserve_residual_label_width();
        }
        layer
    }

    /// Whether `a` and `b` give the same layer, which is expensive to build for large datasets.
    pub(crate) fn has_same_inputs(a: &FitAnalysis, b: &FitAnalysis) -> bool {
        let inputs = |analysis: &FitAnalysis| {
            (analysis.viewport, analysis.settings.display.is_on(DisplayToggle::Residuals))
        };
        a.problem.points == b.problem.points
            && a.settings.replicate_bar == b.settings.replicate_bar
            && inputs(a) == inputs(b)
            && a.settings.chart_labels.axes == b.settings.chart_labels.axes
    }

    /// Whether each training point is drawn, rather than only the means of replicates.
    pub(crate) fn shows_readings(&self) -> bool {
        self.replicates.as_ref().is_none_or(|means| means.shows_readings)
    }

    /// Whether points are drawn above the curves. Over `MAX_RESIDUAL_MARKS`, they would hide them.
    pub(crate) fn is_above_curves(&self) -> bool {
        (self.training.marker_count().is_some_and(|count| count <= MAX_RESIDUAL_MARKS)
            || !self.shows_readings())
            && !self.out_of_range.is_dense()
    }

    /// Whether at most `MAX_CAPPED_BARS` training points are in the viewport.
    pub(crate) fn is_sparse(&self) -> bool {
        self.training.marker_count().is_some_and(|count| count <= MAX_CAPPED_BARS)
    }

    #[deferred]
    fn draw_range(&self, painter: &mut Painter, transform: &PlotTransform, range: Interval) {
        let (area, muted) = (transform.area, painter.context.palette.muted);
        for (end, edge) in [(range.low, area.left), (range.high, area.right)] {
            let left = transform.left_from_x(end).clamp(area.left, area.right);
            let (top, bottom) = (Pixel::new(left, area.top), Pixel::new(left, area.bottom));
            if left != edge {
                painter.fill_rect(
                    Rect::from_corners(top, Pixel::new(edge, area.bottom)),
                    with_alpha(muted, 0.08),
                );
                painter.stroke_path(
                    &[top, bottom],
                    LineStyle::solid(with_alpha(muted, 0.7), 1.2).with_dash(4.0, 4.0),
                );
            }
        }
    }

    fn draw_training_points(&self, painter: &mut Painter, transform: &PlotTransform, radius: f64) {
        let (series, palette) = (&self.training, painter.context.palette);
        let get_marker = |index| series.get_marker(index, palette.blue, palette);
        if let Some(means) = &self.replicates {
            for (index, pixel) in series.iter_markers(transform).filter(|_| means.shows_readings) {
                let (shape, colour) = get_marker(index);
                painter.draw_marker(pixel, shape, 2.2, with_alpha(colour, 0.3));
            }
            means.draw(painter, transform);
        } else if let Some(sigmas) = self.uncertainties.as_ref().filter(|_| self.is_above_curves())
        {
            for &index in series.visible_indices() {
                let (Point { x, y }, (_, colour)) = (series.point(index), get_marker(index));
                let interval = Interval::new(y - sigmas[index], y + sigmas[index]);
                draw_error_bar(painter, transform, x, interval, colour, self.is_sparse());
            }
            for (index, pixel) in series.iter_markers(transform) {
                let (shape, colour) = get_marker(index);
                // The radius is capped so that a marker does not hide a short error bar.
                painter.draw_marker(pixel, shape, radius.min(3.2), colour);
            }
        } else {
            series.draw(painter, transform, palette.blue);
        }
    }

    pub(super) fn draw_points(&self, painter: &mut Painter) {
        let (transform, palette) =
            (self.axes.compute_transform(&painter.context), painter.context.palette);
        let radius = match self.training.is_dense() {
            true => 3.0,
            false => self.training.marker_radius(&transform).max(3.5),
        };
        for &(_, point) in self.excluded.iter() {
            let pixel = transform.pixel_from_point(point);
            if transform.area.contains(pixel) {
                painter.draw_hollow_marker(pixel, MarkerShape::Circle, radius, palette.muted);
            }
        }
        for pixel in self.out_of_range.iter_pixels(&transform) {
            painter.draw_marker(pixel, MarkerShape::Circle, 0.8 * radius, compute_grey(palette));
        }
        self.draw_training_points(painter, &transform, radius);
        for (index, pixel) in self.test.iter_markers(&transform) {
            let (shape, colour) = self.test.get_marker(index, palette.amber, palette);
            match self.test.get_group_index(index) {
                Some(_) => painter.draw_hollow_marker(pixel, shape, radius.max(4.5), colour),
                None => painter.draw_marker(pixel, MarkerShape::Diamond, radius, colour),
            }
        }
    }
}

impl Draw for StaticLayer {
    fn list_dense_series(&self, context: &RenderContext) -> Vec<DenseSeries> {
        let (transform, palette) = (self.axes.compute_transform(context), context.palette);
        let all_series = [
            (&self.training, palette.blue),
            (&self.test, palette.amber),
            (&self.out_of_range, compute_grey(palette)),
        ];
        all_series
            .into_iter()
            .skip(usize::from(self.replicates.is_some()))
            .filter_map(|(series, colour)| series.to_dense_series(&transform, context, colour))
            .collect()
    }

    fn draw(&self, painter: &mut Painter) {
        self.axes.draw(painter);
        if let Some(range) = self.range {
            self.draw_range(painter, &self.axes.compute_transform(&painter.context), range);
        }
        self.draw_points(painter);
    }
}
