//! Samples a curve adaptively and clips it to the plot area. Plotters would clamp it instead.

use mse_deferred::deferred;

use super::geometry::Pixel;
use super::scale::PlotTransform;
use crate::core::data::ResponseScale;
use crate::core::models::{Curve, LinearisingTransform};
use crate::core::numeric::{Axis, Interval, Line, Point, sort_by_f64_key};

/// Maximum distance between a segment and the true curve, in pixels.
const TOLERANCE_PIXELS: f64 = 0.3;
/// Initial sample spacing, in pixels.
const INITIAL_SPACING: f64 = 6.0;
/// A segment that is not straight after this many bisections spans a discontinuity.
const MAX_SUBDIVISIONS: usize = 14;
/// Limits the cost of a curve that oscillates faster than the pixel resolution.
const MAX_SAMPLES: usize = 6_000;
/// Pixel y coordinates are clamped to this magnitude.
const MAX_PIXEL_Y: f64 = 1e6;

/// Returns the visible polylines, from left to right, split at poles and undefined intervals.
pub fn sample_curve(transform: &PlotTransform, curve: &Curve) -> Vec<Vec<Pixel>> {
    match curve.model.linearising_transform().zip(curve.line()) {
        Some((linearising, line)) => join_segments(
            transform,
            subdivide_line(transform, linearising, line).unwrap_or_default(),
        ),
        None => sample_function(transform, &|x| curve.predict_all(x)),
    }
}

/// Returns y for each x, or NaN where it is undefined.
type BatchFunction<'a> = &'a dyn Fn(&[f64]) -> Vec<f64>;

/// As `sample_curve`, for an arbitrary `function`.
#[deferred]
pub(crate) fn sample_function(
    transform: &PlotTransform,
    function: BatchFunction,
) -> Vec<Vec<Pixel>> {
    join_segments(transform, subdivide_function(transform, function))
}

fn join_segments(transform: &PlotTransform, segments: Vec<[Pixel; 2]>) -> Vec<Vec<Pixel>> {
    let mut paths: Vec<Vec<Pixel>> = Vec::new();
    let clipped =
        segments.into_iter().filter_map(|[from, to]| transform.area.inflate(0.01).clip(from, to));
    for [from, to] in clipped {
        match paths.last_mut() {
            Some(path) if path[path.len() - 1].distance(from) < 1e-3 => path.push(to),
            _ => paths.push(vec![from, to]),
        }
    }
    paths
}

/// Transforms `interval` to linearised coordinates. `floor` replaces ln of a bound ≤ 0.
fn linearise_interval(interval: Interval, log: bool, floor: f64) -> Option<Interval> {
    match log {
        false => Some(interval),
        true if interval.high <= 0.0 => None,
        true if interval.low <= 0.0 => Some(Interval::new(floor, interval.high.ln())),
        true => Some(Interval::new(interval.low.ln(), interval.high.ln())),
    }
}

/// Returns where `line` enters and leaves the viewport, in linearised coordinates. Solving for
/// the endpoints avoids the precision loss of clipping a long segment of a steep line.
fn compute_endpoints(
    transform: &PlotTransform,
    linearising: LinearisingTransform,
    line: Line,
) -> Option<[Point; 2]> {
    let u_bounds =
        linearise_interval(transform.visible_interval(Axis::X), linearising.is_log_x, -700.0)?;
    let v_bounds = linearise_interval(
        transform.visible_interval(Axis::Y),
        linearising.response_scale == ResponseScale::LnY,
        -1e300,
    )?;
    let endpoints = [u_bounds.low, u_bounds.high].map(|u| Point::new(u, line.evaluate(u)));
    if endpoints.iter().all(|end| end.y < v_bounds.low)
        || endpoints.iter().all(|end| end.y > v_bounds.high)
    {
        return None;
    }
    Some(endpoints.map(|end| match v_bounds.clamp(end.y) {
        edge if edge == end.y => end,
        edge => Point::new(line.origin + (edge - line.intercept) / line.slope, edge),
    }))
}

fn subdivide_line(
    transform: &PlotTransform,
    linearising: LinearisingTransform,
    line: Line,
) -> Option<Vec<[Pixel; 2]>> {
    let [mut from, last] = compute_endpoints(transform, linearising, line)?;
    let pixel = |point: Point| {
        transform.pixel_from_point(Point::new(
            linearising.x_from_u(point.x),
            linearising.y_from_v(point.y),
        ))
    };
    let (mut segments, mut stack) = (Vec::new(), vec![last]);
    while let Some(&to) = stack.last() {
        let middle = Axis::BOTH.map(|axis| from[axis].midpoint(to[axis]));
        let (start, end) = (pixel(from), pixel(to));
        let is_curved = pixel(middle).distance(start.lerp(end, 0.5)) > TOLERANCE_PIXELS;
        if is_curved && middle != from && middle != to && stack.len() < 800 {
            stack.push(middle);
        } else {
            segments.push([start, end]);
            from = to;
            stack.pop();
        }
    }
    Some(segments)
}

/// A fraction of the x axis, from 0 to 1, and the curve's pixel there if it is defined.
type CurveSample = (f64, Option<Pixel>);

fn evaluate_samples(
    transform: &PlotTransform,
    function: BatchFunction,
    fractions: Vec<f64>,
) -> Vec<CurveSample> {
    let x: Vec<f64> = fractions
        .iter()
        .map(|&fraction| transform.scales.x.value_from_fraction(fraction))
        .collect();
    let pixel = |(&x, y): (&f64, f64)| {
        (!y.is_nan()).then(|| {
            Pixel::new(
                transform.left_from_x(x),
                transform.top_from_y(y).clamp(-MAX_PIXEL_Y, MAX_PIXEL_Y),
            )
        })
    };
    fractions.into_iter().zip(x.iter().zip(function(&x)).map(pixel)).collect()
}

/// Bisects each segment until it is straight, with one call of `function` per level.
fn subdivide_function(transform: &PlotTransform, function: BatchFunction) -> Vec<[Pixel; 2]> {
    let (area, count) =
        (transform.area, (transform.area.width() / INITIAL_SPACING).ceil().max(8.0) as u32);
    let first = evaluate_samples(
        transform,
        function,
        (0..=count).map(|index| f64::from(index) / f64::from(count)).collect(),
    );
    let mut pending: Vec<[CurveSample; 2]> =
        first.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    let mut accepted: Vec<[Pixel; 2]> = Vec::new();
    for _ in 0..MAX_SUBDIVISIONS {
        if pending.is_empty() {
            break;
        }
        let midpoints = evaluate_samples(
            transform,
            function,
            pending.iter().map(|[from, to]| from.0.midpoint(to.0)).collect(),
        );
        let is_within_budget = accepted.len() + 2 * pending.len() < MAX_SAMPLES;
        for ([from, to], middle) in std::mem::take(&mut pending).into_iter().zip(midpoints) {
            match [from.1, middle.1, to.1] {
                [None, None, None] => {}
                [Some(a), Some(b), Some(c)] if [a, b, c].iter().all(|point| point.y < area.top) => {
                }
                [Some(a), Some(b), Some(c)]
                    if [a, b, c].iter().all(|point| point.y > area.bottom) => {}
                [Some(a), Some(b), Some(c)] if !is_within_budget || is_straight(a, b, c) => {
                    accepted.push([a, c])
                }
                _ if is_within_budget => pending.extend([[from, middle], [middle, to]]),
                _ => {}
            }
        }
    }
    sort_by_f64_key(&mut accepted, |segment| segment[0].x);
    accepted
}

/// Whether `middle` is near the chord's centre. At a jump it is near the chord, but at one end.
fn is_straight(from: Pixel, middle: Pixel, to: Pixel) -> bool {
    let is_central = middle.distance(from.lerp(to, 0.5)) <= 1.0 + 0.25 * from.distance(to);
    is_central && middle.distance_to_segment(from, to) <= TOLERANCE_PIXELS
}
