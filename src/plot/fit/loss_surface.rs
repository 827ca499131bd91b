//! Contour plot of MSE over slope and intercept. It uses only the moments, so it is O(1) in n.

use plotters::style::RGBAColor;

use crate::core::data::AxisViewport;
use crate::core::models::{INTERCEPT, SLOPE};
use crate::core::numeric::{Axis, Interval, Line, Moments, PerAxis, Point, round_to_digits};
use crate::core::text::format_significant;
use crate::plot::axes::Axes;
use crate::plot::geometry::{Pixel, Rect};
use crate::plot::layer::Draw;
use crate::plot::painter::{
    HPos, LabelStyle, LineStyle, MarkerShape, Painter, RenderContext, VPos,
};
use crate::plot::palette::{Palette, blend_colours, with_alpha};
use crate::plot::scale::PlotTransform;
use crate::state::document::CurveId;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::{format_intercept_label, format_slope_label};

const BAND_COUNT: usize = 7;

#[derive(Clone, Debug, PartialEq)]
pub struct LossSurface {
    axes: Axes,
    moments: Moments,
    origin: f64,
    legend_title: String,
}

fn compute_band_colour(palette: &Palette, band: usize) -> RGBAColor {
    blend_colours(palette.background, palette.blue, 0.62 - 0.57 * band as f64 / BAND_COUNT as f64)
}

impl LossSurface {
    /// Covers the slider ranges. Returns `None` unless the model is a line with points to score.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let (moments, settings) = (analysis.problem.moments?, &analysis.settings);
        let viewport = PerAxis::new(SLOPE, INTERCEPT).map(|parameter| AxisViewport {
            interval: settings.sliders[parameter].range,
            is_log: false,
        });
        let metric_name = if analysis.problem.is_weighted() { "Weighted MSE" } else { "MSE" };
        Some(Self {
            axes: Axes::new(
                viewport,
                format_slope_label(&settings.model),
                &format_intercept_label(settings.origin),
            ),
            moments,
            origin: settings.origin,
            legend_title: analysis.format_measure_name(metric_name),
        })
    }

    /// Sets the viewport to the bounding box of `lines` and the optimum, plus a margin.
    pub(crate) fn zoom_to_lines(mut self, lines: &[Line]) -> Self {
        let lines = lines.iter().chain([&self.moments.optimum]);
        let points: Vec<Point> = lines.map(|&line| self.to_parameter_point(line)).collect();
        for axis in Axis::BOTH {
            let full_range = self.axes.viewport[axis].interval;
            let intervals =
                points.iter().map(|point| Interval::from_point(full_range.clamp(point[axis])));
            let extent = intervals.reduce(Interval::union).unwrap_or(full_range);
            let margin = 0.12 * extent.width() + 0.03 * full_range.width();
            self.axes.viewport[axis].interval =
                Interval::new(extent.low - margin, extent.high + margin);
        }
        self
    }

    fn to_parameter_point(&self, line: Line) -> Point {
        Point::new(line.slope, line.evaluate(self.origin))
    }

    /// Returns the transform for the plot area above the legend.
    pub(crate) fn compute_transform(&self, context: &RenderContext) -> PlotTransform {
        self.axes.compute_transform(&reserve_legend_space(context))
    }

    /// Returns the pixel for `line`, clamped to the plot area so that it stays draggable.
    pub(crate) fn pixel_from_line(&self, transform: &PlotTransform, line: Line) -> Pixel {
        transform.area.clamp(self.unclamped_pixel_from_line(transform, line))
    }

    fn unclamped_pixel_from_line(&self, transform: &PlotTransform, line: Line) -> Pixel {
        transform.pixel_from_point(self.to_parameter_point(line))
    }

    pub(crate) fn line_from_pixel(&self, transform: &PlotTransform, pixel: Pixel) -> Line {
        let Point { x: slope, y: intercept } =
            transform.point_from_pixel(transform.area.clamp(pixel));
        Line { slope, intercept, origin: self.origin }
    }

    /// The MSE at each contour, lowest first, as short decimals.
    pub fn compute_levels(&self) -> [f64; BAND_COUNT] {
        let PerAxis { x: slopes, y: intercepts } = self.axes.viewport.map(|axis| axis.interval);
        let corners = [slopes.low, slopes.high].into_iter().flat_map(|slope| {
            [intercepts.low, intercepts.high].map(|intercept| Line {
                slope,
                intercept,
                origin: self.origin,
            })
        });
        let max_excess = corners.map(|line| self.moments.excess_mse(line)).fold(0.0, f64::max);
        std::array::from_fn(|band| {
            let excess = max_excess * 0.4_f64.powi((BAND_COUNT - band) as i32);
            let level = self.moments.min_mse + excess;
            let mut roundings = (1..15).map(|digits| round_to_digits(level, digits));
            roundings.find(|rounded| (rounded - level).abs() < 0.15 * excess).unwrap_or(level)
        })
    }

    /// Returns the contour at MSE = `level`: an ellipse, clipped to the plot area.
    fn compute_contour(&self, transform: &PlotTransform, level: f64) -> Vec<Pixel> {
        const HALF_SEGMENT_COUNT: u8 = 48;
        let Moments { optimum, variance_x, min_mse: least_mse, .. } = self.moments;
        let excess = level - least_mse;
        let (slopes, half_width) =
            (transform.visible_interval(Axis::X), (excess / variance_x).sqrt());
        let slopes = Interval::new(
            slopes.clamp(optimum.slope - half_width),
            slopes.clamp(optimum.slope + half_width),
        );
        (0..=2 * HALF_SEGMENT_COUNT)
            .map(|index| {
                let angle = f64::from(index) / f64::from(HALF_SEGMENT_COUNT) * std::f64::consts::PI;
                let slope = slopes.lerp((1.0 - angle.cos()) / 2.0);
                let offset =
                    (excess - self.moments.excess_mse(Line { slope, ..optimum })).max(0.0).sqrt();
                let intercept =
                    optimum.intercept + if index <= HALF_SEGMENT_COUNT { offset } else { -offset };
                Line { slope, intercept, ..optimum }
            })
            .map(|line| self.unclamped_pixel_from_line(transform, line))
            .collect::<Vec<_>>()
            .windows(2)
            .flat_map(|pair| {
                // Insert a vertex at each edge crossing, or clamping would cut the corner.
                let inside = transform.area.clip(pair[0], pair[1]).into_iter().flatten();
                [pair[0]].into_iter().chain(inside).chain([pair[1]])
            })
            .map(|pixel| transform.area.clamp(pixel))
            .collect()
    }

    fn draw_legend(&self, painter: &mut Painter, transform: &PlotTransform) {
        let (context, palette) = (painter.context, painter.context.palette);
        let top = context.area.bottom - 2.1 * context.em;
        let title = LabelStyle::new(palette.muted, HPos::Left, VPos::Center);
        painter.draw_text(
            &self.legend_title,
            Pixel::new(context.area.left, top + 0.3 * context.em),
            title,
        );
        let left =
            context.area.left + context.estimate_text_width(&self.legend_title) + 0.7 * context.em;
        let width = (transform.area.right - left) / (BAND_COUNT + 1) as f64;
        let (levels, mut min_left) = (self.compute_levels(), context.area.left);
        for band in 0..=BAND_COUNT {
            let corner = Pixel::new(left + band as f64 * width, top);
            let bottom_right = corner.translate(width, 0.65 * context.em);
            painter.fill_rect(
                Rect::from_corners(corner, bottom_right),
                compute_band_colour(palette, band),
            );
            let text =
                levels.get(band).map_or_else(String::new, |&level| format_significant(level, 6));
            let half_width = 0.9 * context.estimate_text_width(&text) / 2.0;
            if bottom_right.x - half_width >= min_left
                && bottom_right.x + half_width <= context.area.right
            {
                let label = LabelStyle { font_scale: 0.85, h_align: HPos::Center, ..title };
                painter.draw_text(&text, bottom_right.translate(0.0, 0.8 * context.em), label);
                min_left = bottom_right.x + half_width + 0.3 * context.em;
            }
        }
    }
}

fn reserve_legend_space(context: &RenderContext) -> RenderContext {
    let mut context = *context;
    context.area.bottom -= 2.5 * context.em;
    context
}

impl Draw for LossSurface {
    fn draw(&self, painter: &mut Painter) {
        let context = painter.context;
        let transform = self.compute_transform(&context);
        painter.fill_rect(transform.area, compute_band_colour(context.palette, BAND_COUNT));
        for (band, level) in self.compute_levels().into_iter().enumerate().rev() {
            painter.fill_polygon(
                &self.compute_contour(&transform, level),
                compute_band_colour(context.palette, band),
            );
        }
        self.draw_legend(painter, &transform);
        painter.context = reserve_legend_space(&context);
        self.axes.draw(painter);
        painter.context = context;
    }
}

/// A marker for each line on the loss surface, and the gradient descent path.
#[derive(Clone, PartialEq)]
pub struct LossSurfaceMarkers {
    surface: LossSurface,
    markers: Vec<(CurveId, Line)>,
    path: Vec<Line>,
}

impl LossSurfaceMarkers {
    pub fn new(surface: LossSurface, analysis: &FitAnalysis, path: Vec<Line>) -> Self {
        let markers = analysis
            .curves
            .iter()
            .filter_map(|visible| Some((visible.curve_id, visible.curve.line()?)));
        Self { surface, markers: markers.collect(), path }
    }
}

impl Draw for LossSurfaceMarkers {
    fn draw(&self, painter: &mut Painter) {
        let (context, palette) = (painter.context, painter.context.palette);
        let transform = self.surface.compute_transform(&context);
        let steps: Vec<Pixel> = self
            .path
            .iter()
            .map(|&line| self.surface.unclamped_pixel_from_line(&transform, line))
            .collect();
        for pair in steps.windows(2) {
            if let Some(segment) = transform.area.clip(pair[0], pair[1]) {
                painter.stroke_path(
                    &segment,
                    LineStyle::solid(with_alpha(palette.foreground, 0.8), 1.3),
                );
            }
            if transform.area.contains(pair[0]) {
                painter.draw_marker(pair[0], MarkerShape::Circle, 1.8, palette.foreground);
            }
        }
        // The minimum's marker is smaller and on top, so that a coincident user marker is visible.
        for &(curve_id, line) in &self.markers {
            let position = self.surface.pixel_from_line(&transform, line);
            let (colour, is_user_curve) =
                (curve_id.line_style(palette).colour, matches!(curve_id, CurveId::User(_)));
            painter.draw_outlined_marker(
                position,
                curve_id.marker_shape(),
                if is_user_curve { 7.0 } else { 3.5 },
                colour,
            );
        }
    }
}
