//! Rings around the influential points, each with its row number.

use crate::core::numeric::Point;
use crate::plot::axes::Axes;
use crate::plot::geometry::{Pixel, Rect};
use crate::plot::layer::Draw;
use crate::plot::painter::{HPos, LabelStyle, LineStyle, Painter, VPos};
use crate::state::fit::cards::InfluenceCard;

const RING_RADIUS: f64 = 11.0;

#[derive(Clone, PartialEq)]
pub struct InfluenceMarks {
    axes: Axes,
    /// Each point with its row index.
    points: Vec<(Point, usize)>,
}

impl InfluenceMarks {
    /// `axes` are those of the plot that the marks lie over.
    pub fn new(card: &InfluenceCard, axes: &Axes) -> Self {
        let points = card.points.iter().map(|listed| (listed.point, listed.row)).collect();
        Self { axes: axes.clone(), points }
    }
}

impl Draw for InfluenceMarks {
    fn draw(&self, painter: &mut Painter) {
        let context = painter.context;
        let (transform, colour) = (self.axes.compute_transform(&context), context.palette.amber);
        let radius = context.scale_length(RING_RADIUS + 1.0);
        let marks: Vec<(Pixel, usize)> = (self.points.iter())
            .map(|&(point, row)| (transform.pixel_from_point(point), row))
            .filter(|&(pixel, _)| transform.area.contains(pixel))
            .collect();
        let mut obstacles: Vec<Rect> =
            marks.iter().map(|&(pixel, _)| Rect::from_centre(pixel, radius, radius)).collect();
        for (pixel, row) in marks {
            painter.draw_ring(pixel, RING_RADIUS, LineStyle::solid(colour, 2.0));
            let label = (row + 1).to_string();
            let (half_width, half_height) =
                (context.estimate_text_width(&label) / 2.0, context.em / 2.0);
            let (dx, dy) = (radius + half_width + 2.0, radius + half_height + 1.0);
            let candidates = [(0.0, -dy), (dx, 0.0), (-dx, 0.0), (0.0, dy)]
                .map(|(x, y)| Rect::from_centre(pixel.translate(x, y), half_width, half_height));
            // A label with no free position is omitted. The table of points still has it.
            let free_bounds = candidates.into_iter().find(|&bounds| {
                transform.area.contains(bounds.top_left())
                    && transform.area.contains(bounds.bottom_right())
                    && !obstacles.iter().any(|obstacle| obstacle.overlaps(bounds))
            });
            if let Some(bounds) = free_bounds {
                let style = LabelStyle::new(colour, HPos::Center, VPos::Center).with_bold();
                painter.draw_text(&label, bounds.centre(), style);
                obstacles.push(bounds);
            }
        }
    }
}
