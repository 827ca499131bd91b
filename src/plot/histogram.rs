//! A histogram, optionally with a marked interval or a normal density curve.

use std::f64::consts::TAU;

use plotters::style::RGBAColor;

use super::axes::Axes;
use super::geometry::{Pixel, Rect};
use super::layer::Draw;
use super::painter::{LineStyle, Painter};
use super::palette::with_alpha;
use super::scale::PlotTransform;
use crate::core::data::AxisViewport;
use crate::core::numeric::{Interval, PerAxis, Point};
use crate::core::statistics::Histogram;
use crate::core::text::ColumnType;

const CURVE_SEGMENTS: u32 = 120;
/// The top of the y axis is at least this, so that no tick is at a fractional count.
const MIN_COUNT_LIMIT: f64 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub struct HistogramChart {
    pub histogram: Histogram,
    pub x_title: String,
    /// The format of the x ticks.
    pub column_type: ColumnType,
    /// Shaded, with a dashed line at each end.
    pub marked_interval: Option<Interval>,
    /// The mean and the standard deviation of a normal curve, drawn with the bars' total area.
    pub normal_curve: Option<(f64, f64)>,
}

impl HistogramChart {
    pub fn new(histogram: Histogram, x_title: String) -> Self {
        Self {
            histogram,
            x_title,
            column_type: ColumnType::Number,
            marked_interval: None,
            normal_curve: None,
        }
    }

    /// Samples `normal_curve` across the bins, in counts per bin.
    fn sample_normal_curve(&self) -> Vec<Point> {
        let Some((mean, deviation)) = self.normal_curve.filter(|curve| curve.1.is_normal()) else {
            return Vec::new();
        };
        let total_count: usize = self.histogram.counts.iter().sum();
        let peak = total_count as f64 * self.histogram.bin_width() / (deviation * TAU.sqrt());
        let sample = |index: u32| {
            let x = self.histogram.range().lerp(f64::from(index) / f64::from(CURVE_SEGMENTS));
            Point::new(x, peak * (-0.5 * ((x - mean) / deviation).powi(2)).exp())
        };
        (0..=CURVE_SEGMENTS).map(sample).collect()
    }

    fn draw_marked_interval(&self, painter: &mut Painter, transform: &PlotTransform) {
        let (area, colour) = (transform.area, painter.context.palette.foreground);
        let Some(Interval { low, high }) = self.marked_interval else {
            return;
        };
        let [left, right] =
            [low, high].map(|end| transform.left_from_x(end).clamp(area.left, area.right));
        painter.fill_rect(Rect { left, right, ..area }, with_alpha(colour, 0.07));
        for x in [left, right] {
            let ends = [area.top, area.bottom].map(|y| Pixel::new(x, y));
            painter.stroke_path(&ends, LineStyle::solid(colour, 1.5).with_dash(4.0, 3.0));
        }
    }

    /// Draws the chart with bars in `colour`.
    pub(crate) fn draw_in_colour(&self, painter: &mut Painter, colour: RGBAColor) {
        let (histogram, curve) = (&self.histogram, self.sample_normal_curve());
        let max_count = histogram.max_count() as f64;
        let peak = curve.iter().map(|point| point.y).fold(max_count, f64::max);
        let counts = Interval::new(0.0, (1.08 * peak.min(2.0 * max_count)).max(MIN_COUNT_LIMIT));
        let axes = Axes::with_column_types(
            PerAxis::new(histogram.range(), counts)
                .map(|interval| AxisViewport { interval, is_log: false }),
            PerAxis::new(self.x_title.clone(), "Count".into()),
            PerAxis::new(self.column_type, ColumnType::Number),
        );
        axes.draw(painter);
        let transform = axes.compute_transform(&painter.context);
        let area = transform.area;
        for (index, &count) in histogram.counts.iter().enumerate().filter(|bin| *bin.1 > 0) {
            let Interval { low, high } = histogram.get_bin(index);
            let [left, right] = [low, high].map(|edge| transform.left_from_x(edge));
            let inset = ((right - left) / 8.0).min(0.5);
            // The minimum height keeps a single outlier among a million values visible.
            let top = transform.top_from_y(count as f64).min(area.bottom - 2.0);
            let bar = Rect { left: left + inset, right: right - inset, top, bottom: area.bottom };
            painter.fill_rect(bar, with_alpha(colour, 0.75));
        }
        let path: Vec<Pixel> =
            curve.iter().map(|&point| area.clamp(transform.pixel_from_point(point))).collect();
        painter.stroke_path(&path, LineStyle::solid(painter.context.palette.foreground, 1.5));
        self.draw_marked_interval(painter, &transform);
    }
}

impl Draw for HistogramChart {
    fn draw(&self, painter: &mut Painter) {
        self.draw_in_colour(painter, painter.context.palette.blue);
    }
}
