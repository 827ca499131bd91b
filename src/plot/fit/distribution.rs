//! One group's residuals, as a histogram or a normal Q–Q plot.

use crate::core::data::AxisViewport;
use crate::core::numeric::{Interval, PerAxis, Point};
use crate::core::statistics::NormalQuantiles;
use crate::plot::axes::Axes;
use crate::plot::group_style::GroupStyle;
use crate::plot::histogram::HistogramChart;
use crate::plot::layer::Draw;
use crate::plot::painter::{LineStyle, Painter};
use crate::plot::palette::with_alpha;
use crate::state::fit::cards::{DistributionShape, ResidualDistribution};

/// The x axis of a Q–Q plot spans at least this many standard deviations on each side.
const MIN_QUANTILE_LIMIT: f64 = 2.2;

#[derive(Clone, PartialEq)]
pub struct DistributionChart(pub ResidualDistribution);

impl DistributionChart {
    fn style(&self) -> GroupStyle {
        GroupStyle::new(self.0.group.as_ref().map_or(0, |group| group.0))
    }

    fn format_x_title(&self, title: &str) -> String {
        self.0.group.as_ref().map_or(title.into(), |(_, name)| format!("{name}: {title}"))
    }

    fn draw_quantiles(&self, painter: &mut Painter, quantiles: &NormalQuantiles, range: Interval) {
        let (palette, line) = (painter.context.palette, quantiles.reference_line);
        let x_limit =
            quantiles.points.last().map_or(0.0, |last| 1.1 * last.x).max(MIN_QUANTILE_LIMIT);
        let margin =
            if range.width() > 0.0 { 0.1 * range.width() } else { range.max_magnitude().max(1.0) };
        let y_range = Interval::new(range.low - margin, range.high + margin);
        let viewport = PerAxis::new(Interval::new(-x_limit, x_limit), y_range)
            .map(|interval| AxisViewport { interval, is_log: false });
        let axes = Axes::new(viewport, &self.format_x_title("Normal quantile"), &self.0.title);
        axes.draw(painter);
        let transform = axes.compute_transform(&painter.context);
        // An end beyond the y range moves along the line to the edge.
        let ends = [-x_limit, x_limit].map(|x| {
            let y = y_range.clamp(line.evaluate(x));
            let x = if y == line.evaluate(x) { x } else { (y - line.intercept) / line.slope };
            transform.pixel_from_point(Point::new(x, y))
        });
        painter.stroke_path(&ends, LineStyle::solid(palette.foreground, 1.5));
        let (radius, alpha) = if quantiles.points.len() <= 40 { (3.8, 1.0) } else { (2.4, 0.7) };
        let colour = with_alpha(self.style().colour(palette), alpha);
        for &point in &quantiles.points {
            let pixel = transform.pixel_from_point(point);
            painter.draw_marker(pixel, self.style().marker_shape(), radius, colour);
        }
    }
}

impl Draw for DistributionChart {
    fn draw(&self, painter: &mut Painter) {
        match &self.0.shape {
            DistributionShape::Histogram(histogram, normal_curve) => {
                let mut chart =
                    HistogramChart::new(histogram.clone(), self.format_x_title(&self.0.title));
                chart.normal_curve = Some(*normal_curve);
                chart.draw_in_colour(painter, self.style().colour(painter.context.palette));
            }
            DistributionShape::NormalQuantiles(quantiles, range) => {
                self.draw_quantiles(painter, quantiles, *range);
            }
        }
    }
}
