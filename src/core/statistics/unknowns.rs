//! Estimates the missing coordinate of many new observations. The standard errors are those of
//! `prediction`, so each includes the scatter of one observation.

use super::inverse_prediction::find_x;
use super::prediction::{
    back_transform_interval, estimate_observation_errors, linearise_predictions,
};
use crate::core::data::{Observations, ResponseScale};
use crate::core::fitting::BestFit;
use crate::core::models::Curve;
use crate::core::numeric::{Axis, Interval, compute_norm};

/// An observation of which one coordinate is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unknown {
    pub known_axis: Axis,
    pub known_value: f64,
    /// The stated uncertainty of a known y. Only a weighted fit uses it.
    pub uncertainty: Option<f64>,
    /// The number of readings of which a known y is the mean.
    pub reading_count: usize,
}

impl Unknown {
    pub fn new(known_axis: Axis, known_value: f64) -> Self {
        Self { known_axis, known_value, uncertainty: None, reading_count: 1 }
    }

    pub fn output_axis(self) -> Axis {
        match self.known_axis {
            Axis::X => Axis::Y,
            Axis::Y => Axis::X,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnknownEstimate {
    pub value: f64,
    pub standard_error: Option<f64>,
    /// The 95% prediction interval.
    pub interval: Option<Interval>,
    /// Whether x is outside the range of the fitted points.
    pub is_extrapolated: bool,
    /// Whether another x within that range has the same y, or any other x if there is none within.
    pub is_ambiguous: bool,
}

/// Returns the x and the estimate without its errors. Of several x, takes the nearest to the data.
fn solve_unknown(
    curve: &Curve,
    range: Interval,
    unknown: Unknown,
) -> Option<(f64, UnknownEstimate)> {
    let (x, value, is_ambiguous) = match unknown.known_axis {
        Axis::X => (unknown.known_value, curve.predict(unknown.known_value)?, false),
        Axis::Y => {
            let roots = find_x(curve, unknown.known_value, range).x;
            let distance = |x: f64| (x - range.clamp(x)).abs();
            let x = roots.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
            let rivals = roots.iter().filter(|&&root| range.contains(root) == range.contains(x));
            (x, x, rivals.count() > 1)
        }
    };
    let is_extrapolated = !range.contains(x);
    let (standard_error, interval) = (None, None);
    Some((x, UnknownEstimate { value, standard_error, interval, is_extrapolated, is_ambiguous }))
}

/// Returns an estimate for each of `unknowns`, or `None` where `curve` has no such point. `fit` is
/// given if `curve` is a best fit to `observations`, and provides the errors.
pub fn estimate_unknowns(
    curve: &Curve,
    fit: Option<&BestFit>,
    observations: &Observations,
    unknowns: &[Unknown],
) -> Vec<Option<UnknownEstimate>> {
    let range = observations.x.extent.unwrap_or(Interval::new(0.0, 10.0));
    let (x, mut estimates): (Vec<f64>, Vec<_>) = (unknowns.iter())
        .map(|&unknown| solve_unknown(curve, range, unknown).unzip())
        .map(|(x, estimate)| (x.unwrap_or(range.low), estimate))
        .unzip();
    let Some((fit, predictions)) = fit.and_then(|fit| Some((fit, linearise_predictions(fit, &x)?)))
    else {
        return estimates;
    };
    let critical_value = fit.distribution().compute_critical_value_95();
    let observation_errors = estimate_observation_errors(fit, observations, &x);
    for (index, (unknown, prediction)) in unknowns.iter().zip(predictions).enumerate() {
        let Some(estimate) = &mut estimates[index] else {
            continue;
        };
        // dy/dv, for the response v = y or ln y.
        let y_derivative = match fit.response_scale {
            ResponseScale::Y => 1.0,
            ResponseScale::LnY => prediction.value.exp(),
        };
        let stated = unknown.uncertainty.filter(|_| fit.is_weighted());
        let scatter = stated.map_or(observation_errors[index], |sigma| sigma / y_derivative);
        let response_error = compute_norm(&[
            prediction.standard_error,
            scatter / (unknown.reading_count as f64).sqrt(),
        ]);
        let (error, scale, centre, interval_error) = match unknown.known_axis {
            Axis::X => (
                response_error * y_derivative,
                fit.response_scale,
                prediction.value,
                response_error,
            ),
            Axis::Y => {
                let error = response_error / prediction.x_derivative.abs();
                (error, ResponseScale::Y, estimate.value, error)
            }
        };
        estimate.standard_error = Some(error).filter(|error| error.is_finite());
        estimate.interval = back_transform_interval(scale, centre, critical_value * interval_error);
    }
    estimates
}
