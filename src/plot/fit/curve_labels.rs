//! Places each curve's label at the rightmost position that is clear of other curves and points.

use plotters::style::RGBAColor;

use super::static_layer::StaticLayer;
use crate::plot::geometry::{Pixel, Rect, distance_to_path, interpolate_path};
use crate::plot::painter::{HPos, LabelStyle, MarkerShape, Painter, VPos};
use crate::plot::palette::with_alpha;
use crate::plot::scale::PlotTransform;
use crate::plot::text_metrics::truncate_to_width;

/// Candidate label positions, as fractions of the path length, in order of preference.
const CANDIDATE_FRACTIONS: [f64; 9] = [0.98, 0.86, 0.78, 0.7, 0.6, 0.48, 0.35, 0.2, 0.04];

/// The maximum width of a label with a marker, in ems and as a fraction of the plot's width.
const MAX_NAME_EMS: f64 = 14.0;
const MAX_NAME_FRACTION: f64 = 0.3;

/// With more curves, a group's label is drawn only where it is clear of them.
const MAX_ALWAYS_LABELLED: usize = 5;

pub struct LabelledPath<'a> {
    pub name: &'a str,
    pub colour: RGBAColor,
    /// A group's marker, which is drawn before the name.
    pub marker: Option<MarkerShape>,
    /// The curve's polylines. The label is placed beside the one with the most vertices.
    pub polylines: &'a [Vec<Pixel>],
    /// Whether to fill a background behind the label, for legibility over points.
    pub has_background: bool,
}

/// The width to which a group's name is truncated.
pub(super) fn compute_max_name_ems(transform: &PlotTransform, em: f64) -> f64 {
    (MAX_NAME_FRACTION * transform.area.width() / em).min(MAX_NAME_EMS)
}

/// Draws a label for each of `paths`, avoiding the rectangles in `captions`. Returns the
/// index in `paths` and the bounds of each label.
pub fn draw_curve_labels(
    painter: &mut Painter,
    transform: &PlotTransform,
    static_layer: &StaticLayer,
    paths: &[LabelledPath],
    captions: &[Rect],
) -> Vec<(usize, Rect)> {
    let context = painter.context;
    let mut obstacles: Vec<Pixel> = Vec::new();
    let mut labels: Vec<(usize, Rect)> = Vec::new();
    let has_groups = paths.iter().any(|labelled| labelled.marker.is_some());
    if static_layer.is_sparse() || (has_groups && static_layer.is_above_curves()) {
        obstacles.extend(
            static_layer
                .training
                .iter_pixels(transform)
                .chain(static_layer.test.iter_pixels(transform).take(20)),
        );
    }
    for (index, labelled) in paths.iter().enumerate() {
        let Some(path) = labelled.polylines.iter().max_by_key(|polyline| polyline.len()) else {
            continue;
        };
        let max_ems = compute_max_name_ems(transform, context.em);
        let (name, marker_width) = match labelled.marker {
            Some(_) => (truncate_to_width(labelled.name, max_ems), context.em),
            None => (labelled.name.into(), 0.0),
        };
        let (half_width, half_height) =
            ((marker_width + context.estimate_text_width(&name)) / 2.0, 0.6 * context.em);
        let get_bounds = |centre: Pixel| Rect::from_centre(centre, half_width + 2.0, half_height);
        let samples =
            |position: Pixel| [-0.8, 0.0, 0.8].map(|x| position.translate(x * half_width, 0.0));
        // Minimum ratio of actual to required distance from curves and points. 1 means no overlap.
        let clearance = |position: Pixel| {
            if labels.iter().any(|(_, other)| other.overlaps(get_bounds(position))) {
                return -1.0;
            }
            let mut min_ratio = 1.0_f64;
            for position in samples(position) {
                if captions.iter().any(|caption| caption.inflate(half_height).contains(position)) {
                    return -1.0;
                }
                for other in paths {
                    let min_distance =
                        if other.name == labelled.name { 1.0 } else { 2.2 } * half_height;
                    min_ratio = other.polylines.iter().fold(min_ratio, |min_ratio, polyline| {
                        min_ratio.min(distance_to_path(polyline, position) / min_distance)
                    });
                }
                min_ratio = obstacles.iter().fold(min_ratio, |min_ratio, &obstacle| {
                    min_ratio.min(position.distance(obstacle) / (1.7 * half_height))
                });
            }
            min_ratio
        };
        let half_size = Pixel::new(half_width + 2.0, half_height);
        let bounds = Rect::from_corners(
            transform.area.top_left().translate(half_size.x, half_size.y),
            transform.area.bottom_right().translate(-half_size.x, -half_size.y),
        );
        let candidates = CANDIDATE_FRACTIONS.into_iter().filter_map(|fraction| {
            compute_label_centres(path, fraction, half_width, half_height + 0.45 * context.em)
        });
        let mut best: Option<(Pixel, f64)> = None;
        for position in candidates.flatten().map(|position| bounds.clamp(position)) {
            let clearance = clearance(position);
            best = best
                .filter(|&(_, best_clearance)| best_clearance >= clearance)
                .or(Some((position, clearance)));
            if clearance >= 1.0 {
                break;
            }
        }
        // The legend names a group whose label would cover other text or, among many, a curve.
        let min_clearance = if paths.len() > MAX_ALWAYS_LABELLED { 0.4 } else { 0.0 };
        let is_legible = |&(_, clearance): &(Pixel, f64)| {
            clearance >= min_clearance || labelled.marker.is_none()
        };
        let Some((position, _)) = best.filter(is_legible) else { continue };
        if labelled.has_background {
            painter.fill_rect(get_bounds(position), with_alpha(context.palette.background, 0.85));
        }
        let (anchor, alignment) = match labelled.marker {
            Some(shape) => {
                let marker_centre = position.translate(0.35 * marker_width - half_width, 0.0);
                painter.draw_marker(marker_centre, shape, 3.6, labelled.colour);
                (position.translate(marker_width - half_width, 0.0), HPos::Left)
            }
            None => (position, HPos::Center),
        };
        let style = LabelStyle::new(labelled.colour, alignment, VPos::Center).with_bold();
        painter.draw_text(&name, anchor, style);
        obstacles.extend(samples(position));
        labels.push((index, get_bounds(position)));
    }
    labels
}

/// Returns the centres of two label boxes, one on each side of `path` at `fraction` of its length.
fn compute_label_centres(
    path: &[Pixel],
    fraction: f64,
    half_width: f64,
    half_height: f64,
) -> Option<[Pixel; 2]> {
    let (position, before) =
        (interpolate_path(path, fraction)?, interpolate_path(path, fraction - 0.02)?);
    let length = position.distance(before).max(1e-9);
    let (x, y) = ((position.y - before.y) / length, (before.x - position.x) / length);
    let gap = (x.abs() * half_width + y.abs() * half_height).max(half_height) + 2.0;
    Some([gap, -gap].map(|gap| position.translate(x * gap, y * gap)))
}
