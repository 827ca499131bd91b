//! Draws predictions with their guide lines, and the confidence band.

use mse_deferred::deferred;
use plotters::style::RGBAColor;

use super::static_layer::StaticLayer;
use crate::core::fitting::BestFit;
use crate::core::numeric::{Interval, Point};
use crate::core::statistics::compute_confidence_band;
use crate::plot::geometry::{Pixel, Rect, distance_to_path};
use crate::plot::painter::{HPos, LabelStyle, LineStyle, MarkerShape, Painter, VPos};
use crate::plot::palette::with_alpha;
use crate::plot::scale::PlotTransform;
use crate::state::document::CurveId;
use crate::state::fit::cards::PredictCard;
use crate::state::fit::{FitAnalysis, Prediction};

const BAND_SAMPLES: u16 = 120;
/// With more groups, the labels of their predictions would overlap.
const MAX_LABELLED_GROUPS: usize = 4;

/// A value's label, with the corners beside which it may be drawn, in order of preference.
struct ValueLabel {
    text: String,
    /// The position of the prediction.
    marker: Pixel,
    corners: Vec<Pixel>,
}

/// The markers and curves that a label should not cover.
pub(crate) struct Obstacles<'a> {
    markers: Vec<Pixel>,
    paths: &'a [(CurveId, Vec<Vec<Pixel>>)],
}

impl<'a> Obstacles<'a> {
    pub fn new(
        static_layer: &StaticLayer,
        transform: &PlotTransform,
        paths: &'a [(CurveId, Vec<Vec<Pixel>>)],
    ) -> Self {
        let series = [&static_layer.training, &static_layer.test];
        let markers = series.into_iter().flat_map(|series| series.iter_pixels(transform));
        Self { markers: markers.collect(), paths }
    }

    /// A marker counts twice, because it is drawn over the text. So does `own_marker`.
    fn count_overlaps(&self, bounds: Rect, own_marker: Pixel) -> usize {
        let margin = bounds.height() / 2.0;
        let samples = [0.1, 0.3, 0.5, 0.7, 0.9]
            .map(|fraction| bounds.top_left().translate(fraction * bounds.width(), margin));
        let polylines = self.paths.iter().flat_map(|(_, polylines)| polylines);
        let crossings = polylines.filter(|polyline| {
            samples.iter().any(|&sample| distance_to_path(polyline, sample) < margin)
        });
        let markers = self
            .markers
            .iter()
            .chain([&own_marker])
            .filter(|&&marker| bounds.inflate(4.0).contains(marker));
        2 * markers.count() + crossings.count()
    }
}

#[deferred]
pub(crate) fn draw_confidence_band(
    painter: &mut Painter,
    transform: &PlotTransform,
    fit: &BestFit,
    colour: RGBAColor,
) {
    let fractions = (0..=BAND_SAMPLES).map(|index| f64::from(index) / f64::from(BAND_SAMPLES));
    let x: Vec<f64> =
        fractions.map(|fraction| transform.scales.x.value_from_fraction(fraction)).collect();
    let pixels = |(&x, interval): (&f64, Option<Interval>)| {
        interval.map(|interval| {
            [interval.low, interval.high]
                .map(|y| transform.area.clamp(transform.pixel_from_point(Point::new(x, y))))
        })
    };
    let edges: Vec<Option<[Pixel; 2]>> =
        x.iter().zip(compute_confidence_band(fit, &x)).map(pixels).collect();
    for run in edges.split(Option::is_none).filter(|run| run.len() > 1) {
        let (lower, upper) = (run.iter().flatten(), run.iter().flatten().rev());
        let outline: Vec<Pixel> =
            lower.map(|ends| ends[0]).chain(upper.map(|ends| ends[1])).collect();
        painter.fill_polygon(&outline, with_alpha(colour, 0.14));
    }
}

/// Draws the prediction of a user curve, or of each group's fit. Returns the labels' bounds.
#[deferred]
pub(crate) fn draw_predictions(
    painter: &mut Painter,
    transform: &PlotTransform,
    analysis: &FitAnalysis,
    obstacles: &Obstacles,
) -> Vec<Rect> {
    let (mut labels, mut occupied) = (Vec::new(), Vec::new());
    let is_by_group = (analysis.predictor())
        .is_some_and(|predictor| predictor.curve_id.find_group_style(analysis).is_some());
    let groups = if is_by_group { analysis.list_group_analyses() } else { Vec::new() };
    for source in if is_by_group { &groups[..] } else { std::slice::from_ref(analysis) } {
        if let Some(prediction) = &source.prediction {
            labels.extend(draw_prediction(painter, transform, source, prediction));
        }
    }
    // Labels are drawn last, so that no guide line crosses them. The groups share the input's label.
    for (index, label) in labels.iter().enumerate() {
        let is_repeated = |other: &ValueLabel| {
            other.text == label.text && other.corners[0].distance(label.corners[0]) < 1.0
        };
        if groups.len() <= MAX_LABELLED_GROUPS && !labels[..index].iter().any(is_repeated) {
            occupied.push(draw_label(painter, label, transform.area, &occupied, obstacles));
        }
    }
    occupied
}

/// Draws the prediction's markers and guide lines. Returns the labels of their values.
fn draw_prediction(
    painter: &mut Painter,
    transform: &PlotTransform,
    analysis: &FitAnalysis,
    prediction: &Prediction,
) -> Vec<ValueLabel> {
    let (rows, context, area) = (PredictCard::new(analysis).rows, painter.context, transform.area);
    let (foreground, mut labels) = (context.palette.foreground, Vec::new());
    let from_x = prediction.y_point().map(|point| {
        (point, Some([rows.x.first_input().into(), rows.x.format_result().unwrap_or_default()]))
    });
    let first_texts = [rows.y.format_result().unwrap_or_default(), rows.y.first_input().into()];
    let from_y = prediction
        .x_points()
        .enumerate()
        .map(|(index, point)| (point, (index == 0).then(|| first_texts.clone())));
    let further = prediction.further_points.iter().map(|&point| (point, None));
    for (point, texts) in from_x.into_iter().chain(from_y).chain(further) {
        let position = transform.pixel_from_point(point);
        if !area.contains(position) {
            continue;
        }
        let (on_y_axis, on_x_axis) =
            (Pixel::new(area.left, position.y), Pixel::new(position.x, area.bottom));
        for end in [on_y_axis, on_x_axis] {
            painter.stroke_path(
                &[position, end],
                LineStyle::solid(foreground, 1.1).with_dash(3.0, 3.0),
            );
        }
        painter.draw_hollow_marker(position, MarkerShape::Circle, 5.5, foreground);
        let corners = [vec![on_x_axis], vec![on_y_axis, position.translate(3.0, 0.0)]];
        let pairs = texts.into_iter().flatten().zip(corners);
        labels.extend(pairs.map(|(text, corners)| ValueLabel { text, marker: position, corners }));
    }
    labels
}

/// Draws `label` inside `area`, clear of `occupied` and over the fewest `obstacles`. Returns its bounds.
fn draw_label(
    painter: &mut Painter,
    ValueLabel { text, marker, corners }: &ValueLabel,
    area: Rect,
    occupied: &[Rect],
    obstacles: &Obstacles,
) -> Rect {
    let context = painter.context;
    let (width, height, gap) =
        (context.estimate_text_width(text), 1.3 * context.em, 0.45 * context.em);
    let create_candidate = |corner: Pixel, row_offset: f64| {
        let (left, align) = match corner.x + gap + width <= area.right {
            true => (corner.x + gap, HPos::Left),
            false => (corner.x - gap - width, HPos::Right),
        };
        let top_left = Pixel::new(left, corner.y - (row_offset + 1.0) * height - 2.0);
        (Rect::from_corners(top_left, top_left.translate(width, height)), align)
    };
    let is_free = |(bounds, _): &(Rect, HPos)| {
        (bounds.top >= area.top && bounds.bottom <= area.bottom)
            && !occupied.iter().any(|other| other.overlaps(*bounds))
    };
    let count_overlaps = |&(bounds, _): &(Rect, HPos)| obstacles.count_overlaps(bounds, *marker);
    // Above or below the guide line, or else in a second row.
    let candidates = (corners.iter())
        .flat_map(|&corner| [0.0, -1.2].map(|row_offset| create_candidate(corner, row_offset)));
    let (bounds, align) = (candidates.filter(is_free).min_by_key(count_overlaps))
        .or(Some(create_candidate(corners[0], 1.0)).filter(is_free))
        .unwrap_or(create_candidate(corners[0], 0.0));
    let x = if matches!(align, HPos::Left) { bounds.left } else { bounds.right };
    painter.fill_rect(bounds, with_alpha(context.palette.background, 0.85));
    painter.draw_text(
        text,
        Pixel::new(x, bounds.centre().y),
        LabelStyle::new(context.palette.foreground, align, VPos::Center).with_bold(),
    );
    bounds
}
