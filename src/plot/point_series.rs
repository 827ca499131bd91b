//! A series of points, drawn as markers, or as a density image above `MAX_MARKERS` in view.

use std::f64::consts::GOLDEN_RATIO;

use mse_deferred::deferred;
use plotters::style::RGBAColor;

use super::density::DenseSeries;
use super::geometry::Pixel;
use super::group_style::GroupStyle;
use super::painter::{MarkerShape, Painter, RenderContext};
use super::palette::{Palette, with_alpha};
use super::scale::{PlotTransform, Scale};
use crate::core::data::{Series, Viewport};
use crate::core::numeric::{PerAxis, Point, Shared, Values};

/// More points than this in view are drawn as density.
pub(crate) const MAX_MARKERS: usize = 2_000;
/// Over dense groups, up to this many markers of each are drawn, from `SAMPLE_SIZE` candidates.
const MAX_SAMPLE_MARKERS: usize = 16;
const SAMPLE_SIZE: u16 = 4_000;

#[derive(Clone, Debug, PartialEq)]
pub struct PointSeries {
    x: Shared<Series>,
    y: Shared<Series>,
    /// Coordinates in scale space: natural logarithms on a log axis.
    scaled: PerAxis<Values>,
    /// Indices of the points in the viewport. `None` if there are more than `MAX_MARKERS`.
    visible_indices: Option<Shared<Vec<usize>>>,
    /// Each point's group, whose style replaces the colour of the series.
    group_indices: Option<Shared<Vec<u8>>>,
}

impl PointSeries {
    pub(crate) fn new(x: &Shared<Series>, y: &Shared<Series>, viewport: Viewport) -> Self {
        let scaled = PerAxis::new(
            x.scaled_values(viewport.x.is_log).clone(),
            y.scaled_values(viewport.y.is_log).clone(),
        );
        let PerAxis { x: x_bounds, y: y_bounds } = viewport.map(|axis| Scale::new(axis).bounds);
        let mut indices = Vec::new();
        for (index, (&x, &y)) in scaled.x.iter().zip(scaled.y.iter()).enumerate() {
            if x_bounds.contains(x) && y_bounds.contains(y) {
                indices.push(index);
                if indices.len() > MAX_MARKERS {
                    break;
                }
            }
        }
        Self {
            x: x.clone(),
            y: y.clone(),
            scaled,
            visible_indices: (indices.len() <= MAX_MARKERS).then(|| indices.into()),
            group_indices: None,
        }
    }

    pub(crate) fn with_groups(self, group_indices: Option<&Shared<Vec<u8>>>) -> Self {
        Self { group_indices: group_indices.cloned(), ..self }
    }

    /// `None` if the series is not grouped.
    pub(crate) fn get_group_index(&self, index: usize) -> Option<usize> {
        Some(self.group_indices.as_ref()?[index].into())
    }

    /// Returns the marker of the point at `index`: its group's, or else a circle of `colour`.
    pub(crate) fn get_marker(
        &self,
        index: usize,
        colour: RGBAColor,
        palette: &Palette,
    ) -> (MarkerShape, RGBAColor) {
        let style = self.get_group_index(index).map(GroupStyle::new);
        style.map_or((MarkerShape::Circle, colour), |style| {
            (style.marker_shape(), style.colour(palette))
        })
    }

    /// Number of points in the viewport, or `None` if they are drawn as density.
    pub fn marker_count(&self) -> Option<usize> {
        self.visible_indices.as_ref().map(|indices| indices.len())
    }

    pub(crate) fn is_dense(&self) -> bool {
        self.visible_indices.is_none()
    }

    pub(crate) fn point(&self, index: usize) -> Point {
        Point::new(self.x.values[index], self.y.values[index])
    }

    /// Indices of the points that are drawn as markers.
    pub(crate) fn visible_indices(&self) -> &[usize] {
        self.visible_indices.as_ref().map_or(&[], |indices| indices)
    }

    /// `None` if the points are drawn as markers.
    pub(crate) fn to_dense_series(
        &self,
        transform: &PlotTransform,
        context: &RenderContext,
        colour: RGBAColor,
    ) -> Option<DenseSeries> {
        self.is_dense().then(|| DenseSeries {
            coordinates: self.scaled.clone(),
            group_indices: self.group_indices.clone(),
            transform: *transform,
            context: *context,
            colour,
        })
    }

    /// Marker radius in pixels. It decreases with the marker count and on small plots.
    pub(crate) fn marker_radius(&self, transform: &PlotTransform) -> f64 {
        let radius = match self.visible_indices().len() {
            ..=15 => 6.0,
            16..=100 => 4.5,
            101..=500 => 3.2,
            _ => 2.2,
        };
        let is_small = transform.area.width().min(transform.area.height()) < 250.0;
        radius * if is_small { 0.8 } else { 1.0 }
    }

    /// Yields the index and position of each marker.
    pub(crate) fn iter_markers(
        &self,
        transform: &PlotTransform,
    ) -> impl Iterator<Item = (usize, Pixel)> {
        let indices = self.visible_indices().iter();
        let markers = indices.map(|&index| (index, transform.pixel_from_point(self.point(index))));
        markers.filter(|&(_, pixel)| transform.area.contains(pixel))
    }

    pub fn iter_pixels(&self, transform: &PlotTransform) -> impl Iterator<Item = Pixel> {
        self.iter_markers(transform).map(|(_, pixel)| pixel)
    }

    pub(crate) fn draw(&self, painter: &mut Painter, transform: &PlotTransform, colour: RGBAColor) {
        let radius = self.marker_radius(transform);
        for (index, pixel) in self.iter_markers(transform) {
            let (shape, colour) = self.get_marker(index, colour, painter.context.palette);
            match self.visible_indices().len() {
                ..=100 => painter.draw_outlined_marker(pixel, shape, radius, colour),
                _ => painter.draw_marker(pixel, shape, radius, with_alpha(colour, 0.72)),
            }
        }
        if let Some(groups) = self.group_indices.as_ref().filter(|_| self.is_dense()) {
            self.draw_sample_markers(painter, transform, groups);
        }
    }

    /// Draws a few points of each group over the density image, which shows only their colours.
    #[deferred]
    fn draw_sample_markers(&self, painter: &mut Painter, transform: &PlotTransform, groups: &[u8]) {
        let mut marker_counts = [0; 256];
        for step in 0..SAMPLE_SIZE {
            // Every prefix of the golden-ratio sequence is spread evenly over the rows.
            let index = ((f64::from(step) * GOLDEN_RATIO).fract() * groups.len() as f64) as usize;
            let (group, pixel) =
                (usize::from(groups[index]), transform.pixel_from_point(self.point(index)));
            if marker_counts[group] < MAX_SAMPLE_MARKERS && transform.area.contains(pixel) {
                marker_counts[group] += 1;
                let style = GroupStyle::new(group);
                let colour = style.colour(painter.context.palette);
                painter.draw_outlined_marker(pixel, style.marker_shape(), 3.8, colour);
            }
        }
    }

    /// Returns the index and distance of the nearest point within `hit_radius` pixels of `pixel`.
    pub(crate) fn find_nearest(
        &self,
        transform: &PlotTransform,
        pixel: Pixel,
        hit_radius: f64,
    ) -> Option<(usize, f64)> {
        let PerAxis { x: x_bounds, y: y_bounds } = transform.scales.map(|scale| scale.bounds);
        let PerAxis { x: x_fraction, y: y_fraction } = transform.fractions_from_pixel(pixel);
        let (x, y) = (x_bounds.lerp(x_fraction), y_bounds.lerp(y_fraction));
        let x_scale = transform.area.width() / x_bounds.width();
        let y_scale = transform.area.height() / y_bounds.width();
        let (mut nearest, mut min_squared) = (None, hit_radius * hit_radius);
        for (index, (&point_x, &point_y)) in
            self.scaled.x.iter().zip(self.scaled.y.iter()).enumerate()
        {
            let (dx, dy) = ((point_x - x) * x_scale, (point_y - y) * y_scale);
            let squared = dx * dx + dy * dy;
            if squared < min_squared && x_bounds.contains(point_x) && y_bounds.contains(point_y) {
                (nearest, min_squared) = (Some(index), squared);
            }
        }
        nearest.map(|index| (index, min_squared.sqrt()))
    }
}
