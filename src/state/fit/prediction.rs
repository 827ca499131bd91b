//! Prediction (y from x) and inverse prediction (x from y).

use mse_deferred::deferred;

use super::problem::Problem;
use crate::core::fitting::BestFit;
use crate::core::models::Curve;
use crate::core::numeric::{Axis, Interval, PerAxis, Point, sort_by_f64_key};
use crate::core::statistics::{
    InversePrediction, PredictionEstimate, compute_inverse_prediction_error, find_x, predict_y,
};
use crate::state::document::CurveId;

#[derive(Debug)]
pub struct Prediction {
    pub curve_id: CurveId,
    pub inputs: PerAxis<Option<f64>>,
    /// `None` when there is no x input, or the curve is undefined there.
    pub y: Option<PredictionEstimate>,
    /// Sorted by distance from `x_range`, so those within it come first.
    pub crossings: Option<InversePrediction>,
    /// The standard error of the first crossing.
    pub x_error: Option<f64>,
    /// The range of the training x values.
    pub x_range: Option<Interval>,
    /// The predicted points for the rest of each typed list.
    pub further_points: Vec<Point>,
}

impl Prediction {
    /// `fit` is given if `curve` is a best fit, and provides standard errors and intervals.
    #[deferred]
    pub(super) fn new(
        problem: &Problem,
        curve_id: CurveId,
        curve: &Curve,
        fit: Option<&BestFit>,
        inputs: PerAxis<Option<f64>>,
    ) -> Self {
        let (observations, x_range) = (problem.observations(), problem.observations().x.extent);
        let predict_at = |x: f64| match fit {
            Some(fit) => predict_y(fit, observations, x),
            None => Some(PredictionEstimate {
                y: curve.predict(x)?,
                confidence_interval: None,
                prediction_interval: None,
            }),
        };
        let crossings = inputs.y.map(|y| {
            let x_range = x_range.unwrap_or(Interval::new(0.0, 10.0));
            let mut crossings = find_x(curve, y, x_range);
            let distance = |x: &f64| (x - x_range.clamp(*x)).abs();
            sort_by_f64_key(&mut crossings.x, distance);
            crossings
        });
        let first = crossings.as_ref().and_then(|crossings| crossings.x.first());
        Self {
            curve_id,
            inputs,
            y: inputs.x.and_then(predict_at),
            x_error: fit
                .zip(first)
                .and_then(|(fit, &x)| compute_inverse_prediction_error(fit, observations, x)),
            crossings,
            x_range,
            further_points: Vec::new(),
        }
    }

    /// Adds the points that `curve` gives for each of `inputs`.
    #[deferred]
    pub(super) fn add_further_points(
        &mut self,
        problem: &Problem,
        curve: &Curve,
        inputs: &PerAxis<Vec<f64>>,
    ) {
        for axis in Axis::BOTH {
            for &value in &inputs[axis] {
                let mut input = PerAxis::default();
                input[axis] = Some(value);
                let prediction = Self::new(problem, self.curve_id, curve, None, input);
                self.further_points.extend(prediction.points());
            }
        }
    }

    pub(crate) fn is_within_data(&self, x: f64) -> bool {
        self.x_range.is_some_and(|x_range| x_range.contains(x))
    }

    pub(crate) fn y_point(&self) -> Option<Point> {
        Some(Point::new(self.inputs.x?, self.y.as_ref()?.y))
    }

    /// The first crossing, and any others within the data.
    pub(crate) fn x_points(&self) -> impl Iterator<Item = Point> {
        let crossings = self.crossings.iter().flat_map(|crossings| crossings.x.iter().enumerate());
        let visible = crossings.filter(|&(index, &x)| index == 0 || self.is_within_data(x));
        visible.filter_map(|(_, &x)| Some(Point::new(x, self.inputs.y?)))
    }

    /// The predicted points to mark on the plot.
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        self.y_point().into_iter().chain(self.x_points()).chain(self.further_points.iter().copied())
    }
}
