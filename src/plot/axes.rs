//! Draws a chart's grid, tick labels and axis titles, and computes the plot area inside them.

use super::geometry::{Pixel, Rect};
use super::layer::Draw;
use super::painter::{HPos, LabelStyle, Painter, RenderContext, VPos};
use super::palette::with_alpha;
use super::scale::{PlotTransform, Scale};
use super::ticks::{Tick, compute_ticks};
use crate::core::data::Viewport;
use crate::core::numeric::PerAxis;
use crate::core::text::ColumnType;

#[derive(Clone, Debug, PartialEq)]
pub struct Axes {
    pub viewport: Viewport,
    pub titles: PerAxis<String>,
    pub column_types: PerAxis<ColumnType>,
    /// During a scale animation: the previous viewport and its blend weight, from 1 to 0.
    pub transition: Option<(Viewport, f64)>,
    /// Characters reserved for y tick labels. Charts with equal values align horizontally.
    pub y_label_chars: usize,
    /// Whether x is a row number, so that only integer ticks are drawn.
    pub is_x_integer: bool,
}

impl Axes {
    pub(crate) fn new(viewport: Viewport, x_title: &str, y_title: &str) -> Self {
        Self::with_column_types(
            viewport,
            PerAxis::new(x_title.into(), y_title.into()),
            PerAxis::splat(ColumnType::Number),
        )
    }

    pub(crate) fn with_column_types(
        viewport: Viewport,
        titles: PerAxis<String>,
        column_types: PerAxis<ColumnType>,
    ) -> Self {
        let labels = compute_ticks(Scale::new(viewport.y), column_types.y, 10).into_iter();
        let max_chars = labels.map(|tick| tick.label.chars().count()).max();
        Self {
            viewport,
            titles,
            column_types,
            transition: None,
            y_label_chars: max_chars.unwrap_or(0).max(2),
            is_x_integer: false,
        }
    }

    pub fn compute_transform(&self, context: &RenderContext) -> PlotTransform {
        let (area, em) = (context.area, context.em);
        let label_width = context.estimate_text_width("0") * self.y_label_chars as f64;
        let bottom_margin = if self.titles.x.is_empty() { 1.7 } else { 3.0 };
        let top_left =
            area.top_left().translate((2.0 * em + label_width).round(), (0.6 * em).round());
        let bottom_right =
            area.bottom_right().translate(-em.round(), -(bottom_margin * em).round());
        let bottom_right =
            Pixel::new(bottom_right.x.max(top_left.x + 1.0), bottom_right.y.max(top_left.y + 1.0));
        PlotTransform::new(
            Rect::from_corners(top_left, bottom_right),
            self.viewport,
            self.transition,
        )
    }

    fn compute_x_ticks(&self, transform: &PlotTransform, context: &RenderContext) -> Vec<Tick> {
        let width = transform.area.width();
        let ticks_for_spacing = |spacing: f64| {
            let max_count = (width / spacing).min(12.0) as usize;
            let mut ticks = compute_ticks(transform.scales.x, self.column_types.x, max_count);
            ticks.retain(|tick| !self.is_x_integer || tick.value.fract() == 0.0);
            ticks
        };
        let ticks = ticks_for_spacing(2.6 * context.em);
        let widths = ticks.iter().map(|tick| context.estimate_text_width(&tick.label));
        let spacing = widths.fold(0.0, f64::max) + 1.5 * context.em;
        if spacing * ticks.len() as f64 > width { ticks_for_spacing(spacing) } else { ticks }
    }
}

impl Draw for Axes {
    fn draw(&self, painter: &mut Painter) {
        let context = painter.context;
        let (transform, em, muted) =
            (self.compute_transform(&context), context.em, context.palette.muted);
        let area = transform.area;
        // Translucent, because the grid may lie over the lines or over dense points.
        let grid_colour = |tick: &Tick, column_type: ColumnType| {
            let is_zero = tick.value == 0.0 && column_type == ColumnType::Number;
            with_alpha(muted, if is_zero { 0.4 } else { 0.13 })
        };
        let mut min_left = context.area.left;
        for tick in self.compute_x_ticks(&transform, &context) {
            let base = Pixel::new(transform.left_from_x(tick.value), area.bottom);
            if !area.contains(base) {
                continue;
            }
            painter.draw_hairline(
                Pixel::new(base.x, area.top),
                base,
                grid_colour(&tick, self.column_types.x),
            );
            let half_width = context.estimate_text_width(&tick.label) / 2.0;
            let centre = base.x.min(context.area.right - half_width);
            if centre - half_width >= min_left {
                let position = Pixel::new(centre, base.y + 1.05 * em);
                painter.draw_text(
                    &tick.label,
                    position,
                    LabelStyle::new(muted, HPos::Center, VPos::Center),
                );
                min_left = centre + half_width + 0.3 * em;
            }
        }
        let mut max_y = f64::INFINITY;
        let max_count = (area.height() / (2.4 * em)).clamp(4.0, 10.0) as usize;
        for tick in compute_ticks(transform.scales.y, self.column_types.y, max_count) {
            let start = Pixel::new(area.left, transform.top_from_y(tick.value));
            if !area.contains(start) {
                continue;
            }
            painter.draw_hairline(
                start,
                Pixel::new(area.right, start.y),
                grid_colour(&tick, self.column_types.y),
            );
            if start.y <= max_y {
                let position = start.translate(-0.5 * em, 0.0);
                painter.draw_text(
                    &tick.label,
                    position,
                    LabelStyle::new(muted, HPos::Right, VPos::Center),
                );
                max_y = start.y - em;
            }
        }
        let corner = Pixel::new(area.left, area.bottom);
        painter.draw_hairline(area.top_left(), corner, with_alpha(muted, 0.55));
        painter.draw_hairline(corner, area.bottom_right(), with_alpha(muted, 0.55));
        let title_style = LabelStyle::new(muted, HPos::Center, VPos::Center);
        let position = Pixel::new(area.centre().x, area.bottom + 2.35 * em);
        painter.draw_truncated_text(&self.titles.x, position, title_style, area.width());
        let position = Pixel::new(context.area.left + 0.55 * em, area.centre().y);
        let y_style = LabelStyle { is_rotated: self.titles.y.chars().count() > 1, ..title_style };
        painter.draw_truncated_text(&self.titles.y, position, y_style, area.height() + 2.0 * em);
    }
}
