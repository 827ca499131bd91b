//! Draws each student answer as a marker on the loss surface.

use super::hit_test::find_nearest;
use crate::core::numeric::{Line, Shared};
use crate::plot::fit::LossSurface;
use crate::plot::geometry::Pixel;
use crate::plot::layer::Draw;
use crate::plot::painter::{MarkerShape, Painter, RenderContext};
use crate::state::class::ClassResults;
use crate::state::document::CurveId;
use crate::state::fit::FitAnalysis;

#[derive(Clone, PartialEq)]
pub struct AnswerMarkers {
    pub surface: LossSurface,
    /// Pairs of answer index and line. Answers that use another model are omitted.
    lines: Shared<Vec<(usize, Line)>>,
    average: Option<Line>,
    best: Option<Line>,
}

#[derive(Clone, PartialEq)]
pub struct HoveredMarker {
    surface: LossSurface,
    line: Option<Line>,
}

impl AnswerMarkers {
    /// Returns `None` unless the model is linear or linearisable and an answer uses it.
    pub(crate) fn new(
        results: &ClassResults,
        analysis: &FitAnalysis,
        shows_average: bool,
        best: Option<Line>,
    ) -> Option<Self> {
        let answers = results.answers.iter().enumerate();
        let same_model =
            answers.filter(|(_, answer)| answer.curve.model == analysis.settings.model);
        let indexed_lines: Vec<(usize, Line)> =
            same_model.filter_map(|(index, answer)| Some((index, answer.curve.line()?))).collect();
        let (lines, origin): (Vec<Line>, f64) =
            (indexed_lines.iter().map(|&(_, line)| line).collect(), analysis.settings.origin);
        let mean = |component: &dyn Fn(&Line) -> f64| {
            lines.iter().map(component).sum::<f64>() / lines.len() as f64
        };
        // The mean prediction is a line only if every scored answer is one.
        let has_average = shows_average && lines.len() == results.scored_answers().count();
        Some(Self {
            surface: LossSurface::new(analysis)
                .filter(|_| !lines.is_empty())?
                .zoom_to_lines(&lines),
            average: has_average.then(|| Line {
                slope: mean(&|line| line.slope),
                intercept: mean(&|line| line.evaluate(origin)),
                origin,
            }),
            lines: indexed_lines.into(),
            best,
        })
    }

    pub(crate) fn hit_test(&self, context: &RenderContext, pixel: Pixel) -> Option<usize> {
        let transform = self.surface.compute_transform(context);
        let distance = |line| self.surface.pixel_from_line(&transform, line).distance(pixel);
        find_nearest(self.lines.iter().map(|&(answer, line)| (answer, distance(line))))
    }

    pub(crate) fn to_hover_layer(&self, answer: Option<usize>) -> HoveredMarker {
        let entry = self.lines.iter().find(|(index, _)| Some(*index) == answer);
        HoveredMarker { surface: self.surface.clone(), line: entry.map(|&(_, line)| line) }
    }
}

impl Draw for AnswerMarkers {
    fn draw(&self, painter: &mut Painter) {
        let (transform, palette) =
            (self.surface.compute_transform(&painter.context), painter.context.palette);
        let pixel = |line| self.surface.pixel_from_line(&transform, line);
        let radius = (16.0 / (self.lines.len() as f64).sqrt()).clamp(1.3, 3.2);
        for &(_, line) in self.lines.iter() {
            painter.draw_marker(pixel(line), MarkerShape::Circle, radius, palette.foreground);
        }
        if let Some(line) = self.average {
            painter.draw_outlined_marker(pixel(line), MarkerShape::Square, 5.0, palette.amber);
        }
        if let Some(line) = self.best {
            painter.draw_outlined_marker(
                pixel(line),
                CurveId::BEST.marker_shape(),
                3.5,
                palette.violet,
            );
        }
    }
}

impl Draw for HoveredMarker {
    fn draw(&self, painter: &mut Painter) {
        if let Some(line) = self.line {
            let position = self
                .surface
                .pixel_from_line(&self.surface.compute_transform(&painter.context), line);
            painter.draw_outlined_marker(
                position,
                MarkerShape::Circle,
                6.0,
                painter.context.palette.red,
            );
        }
    }
}
