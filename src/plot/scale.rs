//! Transforms between data coordinates and pixels.

use super::geometry::{Pixel, Rect};
use crate::core::data::{AxisViewport, Viewport};
use crate::core::numeric::{Axis, Interval, PerAxis, Point};

/// A linear or logarithmic axis scale. `new` replaces empty or non-finite bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub is_log: bool,
    /// The bounds, as natural logarithms on a log axis.
    pub bounds: Interval,
}

impl Scale {
    pub fn new(viewport: AxisViewport) -> Self {
        let AxisViewport { interval, is_log } = viewport;
        let bounds =
            if is_log { Interval::new(interval.low.ln(), interval.high.ln()) } else { interval };
        let bounds = match bounds.width() {
            width if !width.is_finite() => Interval::new(0.0, 1.0),
            width if width > 0.0 => bounds,
            _ => {
                let half_width = (bounds.low.abs() / 10.0).max(1.0);
                Interval::new(bounds.low - half_width, bounds.low + half_width)
            }
        };
        Self { is_log, bounds }
    }

    /// Maps `value` to a fraction of the axis. On a log axis, values ≤ 0 map to −100.
    pub(crate) fn fraction_from_value(self, value: f64) -> f64 {
        match self.is_log {
            true if value <= 0.0 => -100.0,
            true => (value.ln() - self.bounds.low) / self.bounds.width(),
            false => (value - self.bounds.low) / self.bounds.width(),
        }
    }

    pub(crate) fn value_from_fraction(self, fraction: f64) -> f64 {
        let value = self.bounds.lerp(fraction);
        if self.is_log { value.exp() } else { value }
    }

    /// The values between two fractions of the axis.
    pub(crate) fn interval_from_fractions(self, from: f64, to: f64) -> Interval {
        Interval::new(self.value_from_fraction(from), self.value_from_fraction(to))
    }
}

/// The plot's rectangle with its two scales.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlotTransform {
    pub area: Rect,
    pub scales: PerAxis<Scale>,
    /// During a scale animation: the previous scales and their blend weight, from 1 to 0.
    transition: Option<(PerAxis<Scale>, f64)>,
}

impl PlotTransform {
    pub fn new(area: Rect, viewport: Viewport, transition: Option<(Viewport, f64)>) -> Self {
        Self {
            area,
            scales: viewport.map(Scale::new),
            transition: transition.map(|(viewport, weight)| (viewport.map(Scale::new), weight)),
        }
    }

    fn compute_fraction(&self, axis: Axis, value: f64) -> f64 {
        let fraction = self.scales[axis].fraction_from_value(value);
        self.transition.map_or(fraction, |(old, weight)| {
            fraction * (1.0 - weight) + old[axis].fraction_from_value(value) * weight
        })
    }

    pub(crate) fn left_from_x(&self, x: f64) -> f64 {
        self.area.left + self.compute_fraction(Axis::X, x) * self.area.width()
    }

    pub(crate) fn top_from_y(&self, y: f64) -> f64 {
        self.area.bottom - self.compute_fraction(Axis::Y, y) * self.area.height()
    }

    pub fn pixel_from_point(&self, point: Point) -> Pixel {
        Pixel::new(self.left_from_x(point.x), self.top_from_y(point.y))
    }

    pub(crate) fn fractions_from_pixel(&self, pixel: Pixel) -> PerAxis<f64> {
        PerAxis::new(
            (pixel.x - self.area.left) / self.area.width(),
            (self.area.bottom - pixel.y) / self.area.height(),
        )
    }

    pub(crate) fn point_from_pixel(&self, pixel: Pixel) -> Point {
        let fractions = self.fractions_from_pixel(pixel);
        Axis::BOTH.map(|axis| self.scales[axis].value_from_fraction(fractions[axis]))
    }

    /// Returns the visible interval of `axis`, including the previous one during an animation.
    pub(crate) fn visible_interval(&self, axis: Axis) -> Interval {
        let interval = self.scales[axis].interval_from_fractions(0.0, 1.0);
        self.transition.map_or(interval, |(old, _)| {
            interval.union(old[axis].interval_from_fractions(0.0, 1.0))
        })
    }

    /// Returns the axis intervals after zooming by `magnification` and panning `anchor` to `to`.
    pub(crate) fn compute_zoom_intervals(
        &self,
        anchor: Pixel,
        to: Pixel,
        magnification: f64,
    ) -> PerAxis<Option<Interval>> {
        let [anchor, to] = [anchor, to].map(|pixel| self.fractions_from_pixel(pixel));
        Axis::BOTH.map(|axis| {
            let low = anchor[axis] - to[axis] / magnification;
            Some(self.scales[axis].interval_from_fractions(low, low + 1.0 / magnification))
        })
    }
}
