//! Draws a curve's residuals as vertical lines, as squares, and as their mean square.

use mse_deferred::deferred;
use plotters::style::RGBAColor;

use crate::core::numeric::Point;
use crate::core::text::format_score;
use crate::plot::geometry::{Pixel, Rect};
use crate::plot::painter::{HPos, LabelStyle, LineStyle, Painter, VPos};
use crate::plot::palette::with_alpha;
use crate::plot::scale::PlotTransform;
use crate::state::display::format_with_unit;
use crate::state::document::{CurveId, UserCurveId};
use crate::state::fit::{FitAnalysis, VisibleCurve};

const MAX_PREDICTION_MARKERS: usize = 100;

/// Pixel positions of points and their predictions. A prediction may be outside the plot area.
pub struct ResidualMarks {
    pub curve_id: CurveId,
    colour: RGBAColor,
    area: Rect,
    endpoints: Vec<[Pixel; 2]>,
}

impl ResidualMarks {
    pub(crate) fn new(
        visible: &VisibleCurve,
        colour: RGBAColor,
        transform: &PlotTransform,
        points: &[Point],
    ) -> Self {
        let x: Vec<f64> = points.iter().map(|point| point.x).collect();
        let pairs = points.iter().zip(visible.curve.predict_all(&x)).filter(|(_, y)| !y.is_nan());
        let endpoints = |(&point, predicted): (&Point, f64)| {
            let actual = transform.pixel_from_point(point);
            [actual, Pixel::new(actual.x, transform.top_from_y(predicted).clamp(-1e6, 1e6))]
        };
        Self {
            curve_id: visible.curve_id,
            colour,
            area: transform.area,
            endpoints: pairs.map(endpoints).collect(),
        }
    }

    /// Returns −1 (left) for the red curve and 1 (right) for the others, to avoid overlap.
    fn x_direction(&self) -> f64 {
        if self.curve_id == CurveId::User(UserCurveId::Red) { -1.0 } else { 1.0 }
    }

    pub(crate) fn draw_lines(&self, painter: &mut Painter, width: f64, opacity: f64) {
        let colour = with_alpha(self.colour, opacity);
        let x_offset = self.x_direction() * painter.context.scale_length(width);
        for &[actual, predicted] in &self.endpoints {
            let bar =
                Rect::from_corners(actual, self.area.clamp(predicted).translate(x_offset, 0.0));
            painter.fill_rect(painter.context.snap_to_pixels(bar), colour);
        }
    }

    pub(crate) fn draw_squares(&self, painter: &mut Painter, opacity: f64) {
        let style = LineStyle::solid(self.colour, 1.0);
        for &[actual, predicted] in &self.endpoints {
            let x_offset = self.x_direction() * (actual.y - predicted.y).abs();
            draw_clipped_square(
                painter,
                Rect::from_corners(actual, predicted.translate(x_offset, 0.0)),
                self.area,
                style,
                opacity,
            );
        }
    }

    /// Draws lines, or squares if `as_squares`. Opacity decreases with the plot's `point_count`.
    pub(crate) fn draw(&self, painter: &mut Painter, as_squares: bool, point_count: usize) {
        let (opacity, width) = match point_count {
            ..=15 => (0.12, 1.5),
            16..=100 => (0.08, 1.0),
            _ => (0.035, 1.0),
        };
        match as_squares {
            true => self.draw_squares(painter, opacity),
            false => self.draw_lines(painter, width, 0.02 + 5.0 * opacity),
        }
    }

    pub(crate) fn draw_predictions(&self, painter: &mut Painter) {
        let radius = match self.endpoints.len() {
            ..=15 => 3.4,
            16..=MAX_PREDICTION_MARKERS => 2.2,
            _ => return,
        };
        for &[_, predicted] in
            self.endpoints.iter().filter(|endpoints| self.area.contains(endpoints[1]))
        {
            painter.draw_marker(
                predicted,
                self.curve_id.marker_shape(),
                radius,
                painter.context.palette.foreground,
            );
        }
    }
}

/// Draws `square` clipped to `area`. Clipped sides have no outline, to show the truncation.
fn draw_clipped_square(
    painter: &mut Painter,
    square: Rect,
    area: Rect,
    style: LineStyle,
    opacity: f64,
) {
    let clipped =
        Rect::from_corners(area.clamp(square.top_left()), area.clamp(square.bottom_right()));
    painter.fill_rect(clipped, with_alpha(style.colour, opacity));
    let style = LineStyle { colour: with_alpha(style.colour, (4.0 * opacity).min(1.0)), ..style };
    if clipped == square {
        return painter.stroke_rect(square, style);
    }
    let Rect { left, top, right, bottom } = square;
    let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
    for side in corners.map(|(x, y)| Pixel::new(x, y)).windows(2) {
        if let Some(side) = area.clip(side[0], side[1]) {
            painter.stroke_path(&side, style);
        }
    }
}

/// Draws a square with area MSE and side RMSE in the top corner away from the fitted curve.
/// Returns the bounds of its caption.
#[deferred]
pub(crate) fn draw_mean_square(
    painter: &mut Painter,
    analysis: &FitAnalysis,
    transform: &PlotTransform,
) -> Option<Rect> {
    let visible = analysis
        .active_curve()
        .filter(|_| analysis.can_draw_residuals() && !analysis.rules.hide_mse)?;
    let (mse, area, context) = (visible.scores.mse.ready()?, transform.area, painter.context);
    let side = (mse.sqrt() / transform.scales.y.bounds.width() * area.height()).min(1e6);
    let (best, data) = (analysis.best.solution(), analysis.problem.observations().x.extent?);
    let is_decreasing = best.is_some_and(|best| {
        best.curve.evaluate_response(data.high) < best.curve.evaluate_response(data.low)
    });
    let (edge, direction, align) = match is_decreasing {
        false => (area.left, 1.0, HPos::Left),
        true => (area.right, -1.0, HPos::Right),
    };
    let corner = Pixel::new(edge + direction * context.em, area.top + 3.3 * context.em);
    let colour = visible.curve_id.plot_line_style(analysis, context.palette).colour;
    let square = Rect::from_corners(corner, corner.translate(direction * side, side));
    draw_clipped_square(painter, square, area, LineStyle::solid(colour, 2.0), 0.25);
    let label = LabelStyle::new(colour, align, VPos::Center);
    let group_name = match visible.curve_id.find_group_style(analysis) {
        Some(_) => format!(" of {}", analysis.format_curve_name(visible.curve_id)),
        None => String::new(),
    };
    let area_text = format!(
        "Area: {} {}{group_name}",
        analysis.format_measure_name("MSE"),
        format_with_unit(&format_score(mse), &analysis.mse_unit())
    );
    let side_text = format!(
        "Side: RMSE {}",
        format_with_unit(&format_score(mse.sqrt()), analysis.error_unit())
    );
    painter.draw_text(&area_text, corner.translate(0.0, -2.1 * context.em), label.with_bold());
    painter.draw_text(&side_text, corner.translate(0.0, -0.9 * context.em), label);
    let width =
        context.estimate_text_width(&area_text).max(context.estimate_text_width(&side_text));
    Some(Rect::from_corners(corner, corner.translate(direction * width, -3.0 * context.em)))
}
