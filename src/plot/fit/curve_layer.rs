//! The plot's dynamic layer: curves, residuals, predictions, labels and handles.

use std::cell::RefCell;

use super::bootstrap_curves::draw_bootstrap_curves;
use super::curve_labels::{LabelledPath, compute_max_name_ems, draw_curve_labels};
use super::drag::compute_handles;
use super::guides::{Obstacles, draw_confidence_band, draw_predictions};
use super::overlays::draw_overlays;
use super::residual_marks::{ResidualMarks, draw_mean_square};
use super::static_layer::StaticLayer;
use crate::core::numeric::{Point, Shared};
use crate::plot::curve_sampling::sample_curve;
use crate::plot::geometry::{Pixel, Rect};
use crate::plot::group_style::GroupStyle;
use crate::plot::layer::Draw;
use crate::plot::painter::{LineStyle, Painter};
use crate::plot::palette::{Palette, with_alpha};
use crate::plot::scale::PlotTransform;
use crate::plot::text_metrics::estimate_char_width;
use crate::state::document::{CurveId, DisplayToggle, FitKind, PointId, UserCurveId};
use crate::state::fit::{FitAnalysis, VisibleCurve};

/// The hover and drag state that affects drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HighlightState {
    pub point: Option<PointId>,
    /// The curve under the pointer, which is drawn with a translucent outline.
    pub hovered: Option<UserCurveId>,
    /// The curve being dragged. Its predictions are drawn, as a hovered curve's are.
    pub dragged: Option<UserCurveId>,
    /// Whether every curve's predictions are drawn, as in the lesson.
    pub shows_all_predictions: bool,
    /// Whether the lines can be dragged.
    pub shows_handles: bool,
    /// Exported images omit residual lines unless a user curve is visible.
    pub is_export: bool,
}

/// The group index and bounds of each group's name, as last drawn. Clones share their content.
#[derive(Clone, Default, PartialEq)]
pub struct GroupLabelBounds(Shared<RefCell<Vec<(usize, Rect)>>>);

impl GroupLabelBounds {
    pub fn find_group_index(&self, pixel: Pixel) -> Option<usize> {
        self.0.borrow().iter().find(|(_, bounds)| bounds.contains(pixel)).map(|&(index, _)| index)
    }
}

#[derive(Clone, PartialEq)]
pub struct CurveLayer {
    pub analysis: Shared<FitAnalysis>,
    pub static_layer: StaticLayer,
    pub highlight: HighlightState,
    /// Written by `draw`, for hit testing.
    pub group_labels: GroupLabelBounds,
}

impl Draw for CurveLayer {
    fn draw(&self, painter: &mut Painter) {
        let (analysis, palette, display) =
            (&*self.analysis, painter.context.palette, self.analysis.settings.display);
        let transform = self.static_layer.axes.compute_transform(&painter.context);
        let shows_bands = display.is_on(DisplayToggle::ConfidenceBand) && analysis.shows_best_fit();
        for group in analysis.visible_groups().filter(|_| shows_bands) {
            if let Some(fit) = group.best.fit() {
                let style =
                    CurveId::Fit(FitKind::Best, group.index).plot_line_style(analysis, palette);
                draw_confidence_band(painter, &transform, fit, style.colour);
            }
        }
        draw_bootstrap_curves(painter, &transform, analysis);
        let overlay_paths = draw_overlays(painter, &transform, analysis);
        let marks = self.build_residual_marks(&transform, palette);
        let point_count = self.static_layer.training.visible_indices().len();
        marks.iter().for_each(|marks| {
            marks.draw(painter, display.is_on(DisplayToggle::Squares), point_count)
        });
        let mut captions = Vec::from_iter(
            display
                .is_on(DisplayToggle::MeanSquare)
                .then(|| draw_mean_square(painter, analysis, &transform))
                .flatten(),
        );
        let stale_colour = if analysis.is_grouped() { palette.muted } else { palette.violet };
        for polyline in analysis.stale_best.iter().flat_map(|curve| sample_curve(&transform, curve))
        {
            painter.stroke_path(&polyline, LineStyle::solid(with_alpha(stale_colour, 0.3), 2.0));
        }
        let paths: Vec<_> = analysis
            .curves
            .iter()
            .map(|visible| (visible.curve_id, sample_curve(&transform, &visible.curve)))
            .collect();
        self.draw_curves(painter, &paths);
        let HighlightState { hovered, dragged, shows_all_predictions, .. } = self.highlight;
        for marks in marks.iter().filter(|marks| marks.curve_id.user_curve_id().is_some()) {
            if shows_all_predictions || [hovered, dragged].contains(&marks.curve_id.user_curve_id())
            {
                marks.draw_predictions(painter);
            }
        }
        self.draw_handles(painter, &paths);
        if analysis.prediction.is_some() {
            let obstacles = Obstacles::new(&self.static_layer, &transform, &paths);
            captions.extend(draw_predictions(painter, &transform, analysis, &obstacles));
        }
        self.draw_labels(painter, &transform, &paths, &overlay_paths, &captions);
        if let Some(id) = self.highlight.point {
            self.draw_highlighted_point(painter, &transform, id);
        }
    }
}

impl CurveLayer {
    /// Returns no marks if there are too many points, or the scale would distort the residuals.
    fn build_residual_marks(
        &self,
        transform: &PlotTransform,
        palette: &Palette,
    ) -> Vec<ResidualMarks> {
        let (analysis, static_layer) = (&self.analysis, &self.static_layer);
        if !analysis.can_draw_residuals()
            || !static_layer.is_above_curves()
            || !static_layer.shows_readings()
            || static_layer.axes.transition.is_some()
        {
            return Vec::new();
        }
        let build_marks = |visible: &VisibleCurve| {
            let (series, curve_group) = (&static_layer.training, visible.curve_id.group_index());
            let is_scored = |&&index: &&usize| {
                series.get_group_index(index).zip(curve_group).is_none_or(|(a, b)| a == b)
            };
            let indices = series.visible_indices().iter().filter(is_scored);
            let points: Vec<Point> = indices.map(|&index| series.point(index)).collect();
            let colour = visible.curve_id.plot_line_style(analysis, palette).colour;
            ResidualMarks::new(visible, colour, transform, &points)
        };
        // Residual lines could be mistaken for error bars.
        let is_requested = !self.highlight.is_export || analysis.user_curves().next().is_some();
        let is_unambiguous = analysis.settings.display.is_on(DisplayToggle::Squares)
            || (is_requested
                && static_layer.uncertainties.is_none()
                && static_layer.replicates.is_none());
        analysis.residual_curves().filter(|_| is_unambiguous).map(build_marks).collect()
    }

    fn draw_curves(&self, painter: &mut Painter, paths: &[(CurveId, Vec<Vec<Pixel>>)]) {
        let palette = painter.context.palette;
        let polylines = || {
            paths.iter().flat_map(|(curve_id, polylines)| {
                polylines.iter().map(move |polyline| (*curve_id, polyline))
            })
        };
        for (curve_id, polyline) in polylines() {
            let style = curve_id.plot_line_style(&self.analysis, palette);
            if self.highlight.hovered.map(CurveId::User) == Some(curve_id) {
                painter
                    .stroke_path(polyline, LineStyle::solid(with_alpha(style.colour, 0.16), 10.0));
            } else if !self.static_layer.is_above_curves() {
                painter.stroke_path(
                    polyline,
                    LineStyle::solid(with_alpha(palette.background, 0.85), style.width + 2.5),
                );
            }
        }
        for (curve_id, polyline) in polylines() {
            painter.stroke_path(polyline, curve_id.plot_line_style(&self.analysis, palette));
        }
    }

    fn draw_labels(
        &self,
        painter: &mut Painter,
        transform: &PlotTransform,
        paths: &[(CurveId, Vec<Vec<Pixel>>)],
        overlay_paths: &[(&str, Vec<Vec<Pixel>>)],
        captions: &[Rect],
    ) {
        let (analysis, palette) = (&self.analysis, painter.context.palette);
        let max_ems = compute_max_name_ems(transform, painter.context.em);
        let format_name = |curve_id: CurveId| match curve_id {
            CurveId::Fit(FitKind::Best, group) if analysis.is_grouped() => {
                let max_chars = (max_ems / estimate_char_width('n')) as usize;
                analysis.problem.points.format_group_label(group, max_chars)
            }
            CurveId::Fit(..) | CurveId::User(_) => analysis.format_curve_name(curve_id),
        };
        let names: Vec<String> = paths.iter().map(|&(id, _)| format_name(id)).collect();
        let labelled = paths.iter().zip(&names).map(|((curve_id, polylines), name)| LabelledPath {
            name,
            colour: curve_id.plot_line_style(analysis, palette).colour,
            marker: curve_id.find_group_style(analysis).map(GroupStyle::marker_shape),
            polylines,
            has_background: !self.static_layer.is_above_curves() || analysis.is_grouped(),
        });
        let overlays = overlay_paths.iter().map(|(name, polylines)| LabelledPath {
            name,
            colour: palette.muted,
            marker: None,
            polylines,
            has_background: !self.static_layer.is_above_curves(),
        });
        let labelled: Vec<_> = labelled.chain(overlays).collect();
        let labels = draw_curve_labels(painter, transform, &self.static_layer, &labelled, captions);
        let group_labels = labels.into_iter().filter_map(|(index, bounds)| {
            Some((paths.get(index)?.0.group_index().filter(|_| analysis.is_grouped())?, bounds))
        });
        self.group_labels.0.replace(group_labels.collect());
    }

    fn draw_handles(&self, painter: &mut Painter, paths: &[(CurveId, Vec<Vec<Pixel>>)]) {
        for (curve_id, polylines) in paths.iter().filter(|_| self.highlight.shows_handles) {
            let handles = curve_id.user_curve_id().and_then(|user_curve_id| {
                compute_handles(&self.analysis, polylines, user_curve_id)
            });
            for handle in handles.into_iter().flatten() {
                painter.draw_hollow_marker(
                    handle,
                    curve_id.marker_shape(),
                    6.0,
                    curve_id.line_style(painter.context.palette).colour,
                );
            }
        }
    }

    fn draw_highlighted_point(
        &self,
        painter: &mut Painter,
        transform: &PlotTransform,
        id: PointId,
    ) -> Option<()> {
        let (analysis, point) = (&self.analysis, self.analysis.point(id)?);
        let pixel = Some(transform.pixel_from_point(point))
            .filter(|&pixel| transform.area.contains(pixel))?;
        let curves = analysis.iter_curves_for_group(analysis.find_point_group(id));
        for visible in curves.filter(|_| analysis.can_draw_residuals()) {
            let colour = visible.curve_id.plot_line_style(analysis, painter.context.palette).colour;
            let marks = ResidualMarks::new(visible, colour, transform, &[point]);
            if analysis.settings.display.is_on(DisplayToggle::Squares) {
                marks.draw_squares(painter, 0.22);
            }
            marks.draw_lines(painter, 2.0, 1.0);
            marks.draw_predictions(painter);
        }
        painter.draw_ring(pixel, 10.5, LineStyle::solid(painter.context.palette.foreground, 2.0));
        Some(())
    }
}
