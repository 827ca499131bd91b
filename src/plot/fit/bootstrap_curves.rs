//! Draws some of the bootstrap's resampled curves.

use crate::plot::curve_sampling::sample_curve;
use crate::plot::painter::{LineStyle, Painter};
use crate::plot::palette::with_alpha;
use crate::plot::scale::PlotTransform;
use crate::state::document::{CurveId, FitKind};
use crate::state::fit::FitAnalysis;

pub(super) fn draw_bootstrap_curves(
    painter: &mut Painter,
    transform: &PlotTransform,
    analysis: &FitAnalysis,
) {
    for group in analysis.visible_groups() {
        let curve_id = CurveId::Fit(FitKind::Best, group.index);
        let colour = curve_id.plot_line_style(analysis, painter.context.palette).colour;
        for curve in analysis.get_drawn_replicates(group) {
            for polyline in sample_curve(transform, curve) {
                painter.stroke_path(&polyline, LineStyle::solid(with_alpha(colour, 0.14), 1.0));
            }
        }
    }
}
