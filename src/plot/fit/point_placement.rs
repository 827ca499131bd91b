//! Converts a pixel position to data values for the table.

use super::static_layer::StaticLayer;
use crate::core::numeric::{Axis, Point, get_decimal_exponent, round_to_exponent};
use crate::plot::geometry::Pixel;
use crate::plot::scale::PlotTransform;
use crate::state::fit::{FitAction, FitAnalysis};

/// Spacing between a new point and existing points, in pixels.
const SPACING: f64 = 28.0;

/// Returns the point at pixel `to`, rounded to a power of ten that spans a few pixels. A
/// coordinate within 1.5 pixels of `previous` keeps its value.
pub(super) fn round_point(
    to: Pixel,
    previous: Option<Point>,
    transform: &PlotTransform,
    analysis: &FitAnalysis,
) -> Point {
    let to = transform.area.clamp(to);
    let (exact, offset) =
        (transform.point_from_pixel(to), transform.point_from_pixel(to.translate(10.0, -10.0)));
    Axis::BOTH.map(|axis| {
        let (value, ten_pixels) = (exact[axis], offset[axis] - exact[axis]);
        let unchanged = previous
            .map(|previous| previous[axis])
            .filter(|previous| (value - previous).abs() < 0.15 * ten_pixels);
        unchanged.unwrap_or(match analysis.column(axis).column_type.is_calendar() {
            true => value,
            false => round_to_exponent(value, get_decimal_exponent(1.5 * ten_pixels)),
        })
    })
}

pub fn create_placement_action(
    row: usize,
    previous: Option<Point>,
    to: Pixel,
    transform: &PlotTransform,
    analysis: &FitAnalysis,
) -> FitAction {
    let point = round_point(to, previous, transform, analysis);
    FitAction::SetPoint { row, point }
}

/// Returns an unoccupied pixel near the plot's centre, by searching along a Fermat spiral.
pub fn find_free_position(static_layer: &StaticLayer, transform: &PlotTransform) -> Pixel {
    const GOLDEN_ANGLE: f64 = 2.399_963;
    let (centre, occupied): (_, Vec<Pixel>) =
        (transform.area.centre(), static_layer.training.iter_pixels(transform).collect());
    let spiral = (0..500).map(f64::from).map(|step| {
        let (radius, angle) = (SPACING * step.sqrt(), GOLDEN_ANGLE * step);
        centre.translate(radius * angle.cos(), radius * angle.sin())
    });
    let mut inside = spiral.filter(|&position| transform.area.contains(position));
    inside
        .find(|position| occupied.iter().all(|point| point.distance(*position) > 0.8 * SPACING))
        .unwrap_or(centre)
}
