//! Confidence and prediction intervals by the delta method. With g = ∂f/∂θ at x, the standard
//! deviation σ of one observation, and the 95% critical value t*:
//!
//! ```text
//! SE² = gᵀ Cov(θ̂) g
//! mean: f(x) ± t* · SE      new observation: f(x) ± t* · √(SE² + σ²)
//! inverse prediction: SE(x) = √(SE² + σ²) / |f′(x)|
//! ```

use crate::core::data::{Observations, ResponseScale};
use crate::core::fitting::{BestFit, ParameterStatus};
use crate::core::formula::Output;
use crate::core::numeric::{Interval, compute_norm, sort_by_f64_key};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PredictionEstimate {
    pub y: f64,
    /// The 95% intervals for the mean of y at this x, and for one new point.
    pub confidence_interval: Option<Interval>,
    pub prediction_interval: Option<Interval>,
}

/// The fitted value and its x derivative at one x, on the fit's response scale.
pub(super) struct LinearisedPrediction {
    pub value: f64,
    pub x_derivative: f64,
    /// The standard error of `value`.
    pub standard_error: f64,
}

/// `None` if the fit has no covariance or has an undetermined parameter.
pub(super) fn linearise_predictions(fit: &BestFit, x: &[f64]) -> Option<Vec<LinearisedPrediction>> {
    let covariance = fit.covariance.as_ref();
    let covariance =
        covariance.filter(|_| !fit.statuses.contains(&ParameterStatus::Undetermined))?;
    let derivative_outputs = (0..fit.statuses.len()).map(Output::ParameterDerivative);
    let outputs: Vec<Output> =
        [Output::Value, Output::XDerivative].into_iter().chain(derivative_outputs).collect();
    let columns = fit.curve.evaluate(&outputs, x);

    let prediction = |row: usize| {
        let gradient: Vec<f64> = columns[2..].iter().map(|column| column[row]).collect();
        let (value, derivative) = fit.to_response_scale(columns[0][row]);
        LinearisedPrediction {
            value,
            x_derivative: derivative * columns[1][row],
            standard_error: derivative * covariance.propagate_error(&gradient),
        }
    };
    Some((0..x.len()).map(prediction).collect())
}

/// Returns the index of the entry of `points` that is nearest to each of `targets`, or the lowest
/// such index. It reads `points`, which is not empty, once.
fn find_nearest_indices(points: &[f64], targets: &[f64]) -> Vec<usize> {
    let mut sorted = targets.to_vec();
    sort_by_f64_key(&mut sorted, |&target| target);
    let find_gap = |value: f64| sorted.partition_point(|&target| target <= value);
    // The indices of the lowest and the highest point in each gap between targets.
    let mut extremes: Vec<Option<[usize; 2]>> = vec![None; sorted.len() + 1];
    for (index, &point) in points.iter().enumerate() {
        let [lowest, highest] = extremes[find_gap(point)].get_or_insert([index; 2]);
        if point < points[*lowest] {
            *lowest = index;
        } else if point > points[*highest] {
            *highest = index;
        }
    }
    let candidates: Vec<usize> = extremes.into_iter().flatten().flatten().collect();
    let find_nearest = |&target: &f64| {
        let position = candidates.partition_point(|&index| points[index] < target);
        let [below, above] = [position.saturating_sub(1), position.min(candidates.len() - 1)]
            .map(|position| candidates[position])
            .map(|index| ((points[index] - target).abs(), index));
        if below <= above { below.1 } else { above.1 }
    };
    targets.iter().map(find_nearest).collect()
}

/// The standard deviation of one new observation at each `x`: s, or the uncertainty of the nearest
/// point.
pub(super) fn estimate_observation_errors(
    fit: &BestFit,
    observations: &Observations,
    x: &[f64],
) -> Vec<f64> {
    match observations.weights(fit.response_scale) {
        Some(weights) => (find_nearest_indices(&observations.x.values, x).into_iter())
            .map(|index| weights[index].sqrt().recip())
            .collect(),
        None => vec![
            (fit.variance_scores().sum_of_squares / fit.degrees_of_freedom as f64).sqrt();
            x.len()
        ],
    }
}

pub(super) fn back_transform_interval(
    scale: ResponseScale,
    value: f64,
    half_width: f64,
) -> Option<Interval> {
    let interval = Interval::new(scale.to_y(value - half_width), scale.to_y(value + half_width));
    interval.width().is_finite().then_some(interval)
}

/// `None` where the curve is undefined.
pub fn predict_y(fit: &BestFit, observations: &Observations, x: f64) -> Option<PredictionEstimate> {
    let prediction = linearise_predictions(fit, &[x]).and_then(|mut predictions| predictions.pop());
    let prediction_interval = |prediction: LinearisedPrediction| {
        let error = compute_norm(&[
            prediction.standard_error,
            estimate_observation_errors(fit, observations, &[x])[0],
        ]);
        back_transform_interval(
            fit.response_scale,
            prediction.value,
            fit.distribution().compute_critical_value_95() * error,
        )
    };
    Some(PredictionEstimate {
        y: fit.curve.predict(x)?,
        confidence_interval: compute_confidence_band(fit, &[x])[0],
        prediction_interval: prediction.and_then(prediction_interval),
    })
}

/// The pointwise 95% confidence interval for the mean of y at each x. `None` where undefined.
pub fn compute_confidence_band(fit: &BestFit, x: &[f64]) -> Vec<Option<Interval>> {
    let Some(predictions) = linearise_predictions(fit, x) else {
        return vec![None; x.len()];
    };
    let critical_value = fit.distribution().compute_critical_value_95();
    let band = |prediction: &LinearisedPrediction| {
        back_transform_interval(
            fit.response_scale,
            prediction.value,
            critical_value * prediction.standard_error,
        )
    };
    predictions.iter().map(band).collect()
}

/// The standard error of an `x` inferred from one new observation of y. `None` if the fit has no
/// covariance, or f′(x) is zero.
pub fn compute_inverse_prediction_error(
    fit: &BestFit,
    observations: &Observations,
    x: f64,
) -> Option<f64> {
    let prediction = linearise_predictions(fit, &[x])?.pop()?;
    let error = compute_norm(&[
        prediction.standard_error,
        estimate_observation_errors(fit, observations, &[x])[0],
    ]);
    Some(error / prediction.x_derivative.abs()).filter(|error| error.is_finite())
}
