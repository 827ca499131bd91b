//! Draws each `CurveOverlay`: a previewed model, or the fits to other samples.

use crate::plot::curve_sampling::sample_curve;
use crate::plot::geometry::Pixel;
use crate::plot::painter::{LineStyle, Painter};
use crate::plot::palette::with_alpha;
use crate::plot::scale::PlotTransform;
use crate::state::fit::FitAnalysis;

/// Returns the name and the polylines of each named overlay, for its label.
pub(super) fn draw_overlays<'a>(
    painter: &mut Painter,
    transform: &PlotTransform,
    analysis: &'a FitAnalysis,
) -> Vec<(&'a str, Vec<Vec<Pixel>>)> {
    let palette = painter.context.palette;
    let mut named_paths = Vec::new();
    for overlay in &analysis.overlays {
        let style = match overlay.name {
            Some(_) => LineStyle::solid(with_alpha(palette.muted, 0.8), 2.2).with_dash(5.0, 4.0),
            None => LineStyle::solid(with_alpha(palette.violet, 0.22), 1.2),
        };
        let mut polylines = Vec::new();
        for curve in &overlay.curves {
            polylines.extend(sample_curve(transform, curve));
        }
        polylines.iter().for_each(|polyline| painter.stroke_path(polyline, style));
        named_paths.extend(overlay.name.as_deref().map(|name| (name, polylines)));
    }
    named_paths
}
