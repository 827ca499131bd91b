//! Draws each student's curve, the class average and the best fit.

use super::hit_test::{HIT_RADIUS, find_nearest};
use crate::core::models::Curve;
use crate::core::numeric::Shared;
use crate::plot::curve_sampling::{sample_curve, sample_function};
use crate::plot::fit::{LabelledPath, StaticLayer, draw_curve_labels};
use crate::plot::geometry::Pixel;
use crate::plot::layer::Draw;
use crate::plot::painter::{LineStyle, Painter, RenderContext};
use crate::plot::palette::with_alpha;
use crate::state::class::ClassResults;
use crate::state::document::CurveId;

const MAX_WIDE_CURVES: usize = 200;

#[derive(Clone, PartialEq)]
pub struct AnswerCurves {
    pub static_layer: StaticLayer,
    pub results: Shared<ClassResults>,
    pub shows_average: bool,
    pub best: Option<Curve>,
}

/// A separate layer, so that hovering does not redraw every answer.
#[derive(Clone, PartialEq)]
pub struct HoveredCurve {
    pub static_layer: StaticLayer,
    /// The hovered curve and its label.
    pub curve: Option<(Curve, String)>,
}

impl AnswerCurves {
    pub(crate) fn hit_test(&self, context: &RenderContext, pixel: Pixel) -> Option<usize> {
        let transform = self.static_layer.axes.compute_transform(context);
        transform.area.contains(pixel).then_some(())?;
        let pixel_xs = [pixel.x - HIT_RADIUS, pixel.x, pixel.x + HIT_RADIUS];
        let x = pixel_xs.map(|left| transform.point_from_pixel(Pixel::new(left, pixel.y)).x);
        let distance = |curve: &Curve| {
            let y = curve.predict_all(&x);
            let [before, centre, after] =
                [0, 1, 2].map(|index| Pixel::new(pixel_xs[index], transform.top_from_y(y[index])));
            pixel.distance_to_segment(before, centre).min(pixel.distance_to_segment(centre, after))
        };
        find_nearest(self.results.answers.iter().map(|answer| distance(&answer.curve)).enumerate())
    }
}

impl Draw for AnswerCurves {
    fn draw(&self, painter: &mut Painter) {
        let (transform, palette) =
            (self.static_layer.axes.compute_transform(&painter.context), painter.context.palette);
        let answers = &self.results.answers;
        // Opacity falls with the answer count, so that overlap shows the density of curves.
        let opacity = (2.0 / (answers.len() as f64).sqrt()).clamp(0.07, 0.7);
        // A browser rasterises a line of one device pixel several times as fast as a wider one.
        let hairline = painter.context.pixel_ratio.recip() / painter.context.scale_length(1.0);
        let width = if answers.len() > MAX_WIDE_CURVES { hairline } else { 1.3 };
        let style = LineStyle::solid(with_alpha(palette.muted, opacity), width);
        for polyline in answers.iter().flat_map(|answer| sample_curve(&transform, &answer.curve)) {
            painter.stroke_path(&polyline, style);
        }
        let average = self.shows_average.then(|| {
            let polylines = sample_function(&transform, &|x| self.results.predict_average(x));
            ("Class average", LineStyle::solid(palette.amber, 3.4), polylines)
        });
        let best = self.best.as_ref().map(|curve| {
            let style = LineStyle::solid(palette.violet, 2.6).with_dash(10.0, 6.0);
            (CurveId::BEST.name(), style, sample_curve(&transform, curve))
        });
        let mut labelled = Vec::new();
        for (name, style, polylines) in average.iter().chain(&best) {
            polylines.iter().for_each(|polyline| painter.stroke_path(polyline, *style));
            labelled.push(LabelledPath {
                name,
                colour: style.colour,
                marker: None,
                polylines,
                has_background: true,
            });
        }
        draw_curve_labels(painter, &transform, &self.static_layer, &labelled, &[]);
    }
}

impl Draw for HoveredCurve {
    fn draw(&self, painter: &mut Painter) {
        let (transform, palette) =
            (self.static_layer.axes.compute_transform(&painter.context), painter.context.palette);
        let Some((curve, name)) = &self.curve else {
            return;
        };
        let polylines = &sample_curve(&transform, curve);
        for polyline in polylines {
            painter
                .stroke_path(polyline, LineStyle::solid(with_alpha(palette.background, 0.85), 6.0));
            painter.stroke_path(polyline, LineStyle::solid(palette.red, 2.6));
        }
        let labelled = LabelledPath {
            name,
            colour: palette.red,
            marker: None,
            polylines,
            has_background: true,
        };
        draw_curve_labels(painter, &transform, &self.static_layer, &[labelled], &[]);
    }
}
