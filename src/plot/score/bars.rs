//! Bar chart of squared errors, with each row's name, squared error and percentage of the total.

use crate::core::text::{UNDEFINED_PLACEHOLDER, format_percent};
use crate::plot::geometry::{Pixel, Rect};
use crate::plot::layer::Draw;
use crate::plot::painter::{HPos, LabelStyle, Painter, RenderContext, VPos};
use crate::plot::palette::with_alpha;
use crate::state::score::cards::format_intermediate_value;
use crate::state::score::{RowError, ScoreAnalysis};

#[derive(Clone, Debug, PartialEq)]
struct Bar {
    row: usize,
    name: String,
    square_text: String,
    percent_text: String,
    /// Bar length as a fraction of the longest bar.
    length: f64,
    is_highlighted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SquaredErrorChart {
    bars: Vec<Bar>,
    /// Index of the table row under the pointer.
    pub hovered_row: Option<usize>,
}

impl SquaredErrorChart {
    /// `None` when nothing is scored.
    pub fn new(analysis: &ScoreAnalysis) -> Option<Self> {
        let errors = analysis.errors.as_ref()?;
        let worst = errors.find_largest_errors();
        let bar = |row_error: &RowError| Bar {
            row: row_error.row,
            name: analysis.format_row_label(row_error.row),
            square_text: format_intermediate_value(row_error.square()),
            percent_text: errors
                .compute_fraction(row_error.square())
                .map_or(UNDEFINED_PLACEHOLDER.into(), format_percent),
            length: worst.first().map_or(0.0, |worst| row_error.square() / worst.square()),
            is_highlighted: worst == [*row_error],
        };
        Some(Self { bars: errors.bars.iter().map(bar).collect(), hovered_row: None })
    }

    /// Returns the full-width bounds of the bar at `index`.
    fn compute_row_bounds(&self, context: &RenderContext, index: usize) -> Rect {
        let area = context.area;
        let height = (area.height() / self.bars.len() as f64).min(4.0 * context.em);
        let top = area.top + height * index as f64;
        Rect { top, bottom: top + height, ..area }
    }

    pub fn hit_test(&self, context: &RenderContext, pixel: Pixel) -> Option<usize> {
        let index = (0..self.bars.len())
            .find(|&index| self.compute_row_bounds(context, index).contains(pixel))?;
        Some(self.bars[index].row)
    }

    fn compute_column_width(&self, context: &RenderContext, text: fn(&Bar) -> &str) -> f64 {
        let widths = self.bars.iter().map(|bar| context.estimate_text_width(text(bar)));
        widths.fold(0.0, f64::max) + context.em
    }
}

impl Draw for SquaredErrorChart {
    fn draw(&self, painter: &mut Painter) {
        let context = painter.context;
        let (area, em, palette) = (context.area, context.em, context.palette);
        let name_width =
            self.compute_column_width(&context, |bar| &bar.name).min(0.36 * area.width());
        let (start, percent_width) =
            (area.left + name_width, self.compute_column_width(&context, |bar| &bar.percent_text));
        let available = area.width() - name_width - percent_width - 0.6 * em;
        // A narrow chart omits the squared error labels, which the table also shows.
        let square_width = Some(self.compute_column_width(&context, |bar| &bar.square_text))
            .filter(|&width| width < 0.4 * available);
        let max_length = (available - square_width.unwrap_or(0.0)).max(1.0);
        for (index, bar) in self.bars.iter().enumerate() {
            let bounds = self.compute_row_bounds(&context, index);
            let (middle, half_height) = (bounds.centre().y, (0.34 * bounds.height()).min(em));
            if self.hovered_row == Some(bar.row) {
                painter.fill_rect(bounds, with_alpha(palette.blue, 0.12));
            }
            let (fill, text_colour) = match bar.is_highlighted {
                true => (palette.amber, palette.foreground),
                false => (palette.blue, palette.muted),
            };
            let end = start + bar.length * max_length;
            let corners = [(start, middle - half_height), (end, middle + half_height)];
            let [from, to] = corners.map(|(x, y)| Pixel::new(x, y));
            painter.fill_rect(Rect::from_corners(from, to), fill);
            let label = |align| LabelStyle {
                is_bold: bar.is_highlighted,
                ..LabelStyle::new(text_colour, align, VPos::Center)
            };
            let position = |x| Pixel::new(x, middle);
            let name_position = position(area.left + 0.3 * em);
            painter.draw_truncated_text(
                &bar.name,
                name_position,
                label(HPos::Left),
                name_width - em,
            );
            if square_width.is_some() {
                painter.draw_text(&bar.square_text, position(end + 0.5 * em), label(HPos::Left));
            }
            painter.draw_text(
                &bar.percent_text,
                position(area.right - 0.3 * em),
                label(HPos::Right),
            );
        }
        let bottom = self.compute_row_bounds(&context, self.bars.len()).top;
        let [from, to] = [area.top, bottom].map(|y| Pixel::new(start, y));
        painter.draw_hairline(from, to, with_alpha(palette.muted, 0.55));
    }
}
