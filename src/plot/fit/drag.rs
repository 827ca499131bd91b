//! Hit testing on the plot, and the actions that a drag dispatches.

use super::point_placement::{create_placement_action, round_point};
use super::static_layer::StaticLayer;
use crate::core::models::{Curve, INTERCEPT, SLOPE};
use crate::core::numeric::{Axis, Interval, Line, Point};
use crate::plot::curve_sampling::sample_curve;
use crate::plot::geometry::{Pixel, distance_to_path, interpolate_path};
use crate::plot::pan_zoom::PointerPress;
use crate::plot::scale::PlotTransform;
use crate::state::document::{PointId, UserCurveId};
use crate::state::fit::{FitAction, FitAnalysis};

/// Returns a line's two rotation handles, staggered between red and green to avoid overlap.
/// Returns `None` if the model is not linearisable or the slope is fixed.
pub(crate) fn compute_handles(
    analysis: &FitAnalysis,
    polylines: &[Vec<Pixel>],
    user_curve_id: UserCurveId,
) -> Option<[Pixel; 2]> {
    analysis
        .settings
        .model
        .linearising_transform()
        .filter(|_| analysis.settings.fixed_values[SLOPE].is_none())?;
    let [first, second] = match user_curve_id {
        UserCurveId::Red => [0.06, 0.96],
        UserCurveId::Green => [0.1, 0.92],
    };
    Some([
        interpolate_path(polylines.first()?, first)?,
        interpolate_path(polylines.first()?, second)?,
    ])
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HitTarget {
    Point(PointId),
    /// Dragging rotates the line about `pivot`, its other handle.
    Handle {
        user_curve_id: UserCurveId,
        pivot: Pixel,
    },
    Line(UserCurveId),
    /// The name of the group with this index. A click hides the group.
    GroupLabel(usize),
    /// Dragging selects the x interval that is fitted.
    Range,
    Background,
}

impl HitTarget {
    /// Returns the target at `pixel`. `hit_radius` is the pointer tolerance in pixels.
    pub fn from_pixel(
        pixel: Pixel,
        hit_radius: f64,
        analysis: &FitAnalysis,
        static_layer: &StaticLayer,
        transform: &PlotTransform,
    ) -> Self {
        let point = Self::find_nearest_point(pixel, hit_radius, analysis, static_layer, transform);
        // In dense data a point is always near, so points are penalised to keep lines draggable.
        let penalty = if static_layer.is_sparse() { 0.0 } else { 0.6 * hit_radius };
        let point = point.map(|(id, distance)| (Self::Point(id), distance + penalty));
        let candidates = point.into_iter().chain(Self::find_nearest_line(
            pixel,
            hit_radius,
            analysis,
            static_layer,
            transform,
        ));
        candidates.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(Self::Background, |(target, _)| target)
    }

    fn find_nearest_point(
        pixel: Pixel,
        hit_radius: f64,
        analysis: &FitAnalysis,
        static_layer: &StaticLayer,
        transform: &PlotTransform,
    ) -> Option<(PointId, f64)> {
        let points = &analysis.problem.points;
        let all_series = [
            (&static_layer.training, &points.training),
            (&static_layer.test, &points.test),
            (&static_layer.out_of_range, &points.out_of_range),
        ];
        let series_hits = all_series.into_iter().filter_map(|(series, sample)| {
            let (index, distance) = series.find_nearest(transform, pixel, hit_radius)?;
            Some((points.point_id(sample, index), distance))
        });
        let excluded = static_layer
            .excluded
            .iter()
            .map(|&(id, point)| (id, transform.pixel_from_point(point).distance(pixel)));
        series_hits
            .chain(excluded)
            .filter(|hit| hit.1 <= hit_radius)
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Returns the nearest handle or line, with a cost comparable to a point's distance.
    pub(crate) fn find_nearest_line(
        pixel: Pixel,
        hit_radius: f64,
        analysis: &FitAnalysis,
        static_layer: &StaticLayer,
        transform: &PlotTransform,
    ) -> Option<(Self, f64)> {
        let mut candidates: Vec<(Self, f64)> = Vec::new();
        for (user_curve_id, visible) in analysis.user_curves() {
            let polylines = sample_curve(transform, &visible.curve);
            for [handle, pivot] in compute_handles(analysis, &polylines, user_curve_id)
                .into_iter()
                .flat_map(|[a, b]| [[a, b], [b, a]])
            {
                let distance = handle.distance(pixel);
                candidates.extend(
                    (distance <= hit_radius)
                        .then_some((Self::Handle { user_curve_id, pivot }, distance)),
                );
            }
            let distance = polylines
                .iter()
                .map(|polyline| distance_to_path(polyline, pixel))
                .fold(f64::INFINITY, f64::min);
            let cost = match static_layer.training.is_dense() {
                true => 0.5 * hit_radius + distance / 10.0,
                false if static_layer.is_sparse() => hit_radius + distance,
                false => 0.75 * hit_radius + distance,
            };
            candidates.extend(
                (distance <= 0.7 * hit_radius).then_some((Self::Line(user_curve_id), cost)),
            );
        }
        candidates.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub(crate) fn point_id(self) -> Option<PointId> {
        match self {
            Self::Point(id) => Some(id),
            Self::Handle { .. }
            | Self::Line(_)
            | Self::GroupLabel(_)
            | Self::Range
            | Self::Background => None,
        }
    }

    pub(crate) fn user_curve_id(self) -> Option<UserCurveId> {
        match self {
            Self::Handle { user_curve_id, .. } | Self::Line(user_curve_id) => Some(user_curve_id),
            Self::Point(_) | Self::GroupLabel(_) | Self::Range | Self::Background => None,
        }
    }
}

/// The target of a drag, and its state when the drag started.
#[derive(Clone, Copy, Debug)]
pub struct DragState {
    pub target: HitTarget,
    pub press: PointerPress,
    line: Option<Line>,
    point: Option<Point>,
}

impl DragState {
    pub fn new(
        target: HitTarget,
        start: Pixel,
        analysis: &FitAnalysis,
        transform: &PlotTransform,
    ) -> Self {
        Self {
            target,
            press: PointerPress::new(start, *transform),
            line: target
                .user_curve_id()
                .and_then(|user_curve_id| analysis.settings.curve(user_curve_id).line()),
            point: target.point_id().and_then(|id| analysis.point(id)),
        }
    }

    /// Extends the viewport if the dragged point is released at its edge.
    pub(crate) fn release_action(&self, analysis: &FitAnalysis) -> Option<FitAction> {
        let point = analysis.point(self.target.point_id()?)?;
        Some(FitAction::Zoom(Axis::BOTH.map(|axis| {
            let scale = self.press.transform.scales[axis];
            Some(match scale.fraction_from_value(point[axis]) {
                0.985.. => scale.interval_from_fractions(0.0, 1.4),
                ..0.015 => scale.interval_from_fractions(-0.4, 1.0),
                _ => analysis.viewport[axis].interval,
            })
        })))
    }

    /// Returns the action for a pointer move to `pixel`.
    pub fn move_action(&self, pixel: Pixel, analysis: &FitAnalysis) -> Option<FitAction> {
        let PointerPress { start, transform, .. } = &self.press;
        match self.target {
            HitTarget::Point(PointId::Row(row)) => {
                let to = transform
                    .pixel_from_point(self.point?)
                    .translate(pixel.x - start.x, pixel.y - start.y);
                Some(create_placement_action(row, self.point, to, transform, analysis))
            }
            HitTarget::Point(PointId::PresetTestRow(_) | PointId::Cell { .. }) => None,
            HitTarget::Line(user_curve_id) | HitTarget::Handle { user_curve_id, .. } => {
                let line = self.compute_dragged_line(pixel, analysis)?;
                Some(FitAction::SetCurve(
                    user_curve_id,
                    Curve::from_line(analysis.settings.model.clone(), line),
                ))
            }
            HitTarget::Range => {
                let [from, to] =
                    [*start, pixel].map(|end| round_point(end, None, transform, analysis).x);
                Some(FitAction::SetRange(Some(Interval::new(from.min(to), from.max(to)))))
            }
            HitTarget::GroupLabel(_) | HitTarget::Background => {
                Some(FitAction::Zoom(self.press.pan_to(pixel)))
            }
        }
    }

    /// Returns the line for a drag to `pixel`, with its parameters snapped to the slider steps.
    fn compute_dragged_line(&self, pixel: Pixel, analysis: &FitAnalysis) -> Option<Line> {
        let (settings, line, transform) = (&analysis.settings, self.line?, &self.press.transform);
        let linearising = settings.model.linearising_transform()?;
        let linearise = |pixel: Pixel| {
            let Point { x, y } = transform.point_from_pixel(transform.area.clamp(pixel));
            Some(Point::new(linearising.u_from_x(x), linearising.v_from_y(y)))
                .filter(|point| (point.x + point.y).is_finite())
        };
        let to = linearise(pixel)?;
        let (slope, anchor) = match (self.target, settings.fixed_values[INTERCEPT]) {
            // A fixed intercept is always the pivot.
            (_, Some(intercept)) => (None, Point::new(settings.origin, intercept)),
            (HitTarget::Handle { pivot, .. }, None) => (None, linearise(pivot)?),
            (_, None) => {
                let from = linearise(self.press.start)?;
                (Some(line.slope), Point::new(to.x, to.y - (from.y - line.evaluate(from.x))))
            }
        };
        let slope = slope
            .unwrap_or_else(|| settings.sliders[SLOPE].snap((to.y - anchor.y) / (to.x - anchor.x)));
        slope.is_finite().then(|| Line {
            slope,
            intercept: settings.sliders[INTERCEPT]
                .snap(anchor.y + slope * (settings.origin - anchor.x)),
            origin: settings.origin,
        })
    }
}
