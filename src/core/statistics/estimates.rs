//! Wald tests and intervals, delta-method standard errors, and goodness of fit:
//!
//! ```text
//! t = θ̂ / SE(θ̂),   95% interval = θ̂ ± t* · SE(θ̂),   SE(g(θ̂)) = |g′(θ̂)| · SE(θ̂)
//! R² = 1 − MSE / var(y),   s = √(Σe² / (n − p))
//! ```
//!
//! t* is the critical value of Student's t, or of the normal distribution for weighted fits.

use crate::core::data::Observations;
use crate::core::fitting::{BestFit, ParameterStatus};
use crate::core::models::ParameterSource;
use crate::core::numeric::{Interval, Moments};

/// A point estimate, with its uncertainty statistics where they are defined.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub standard_error: Option<f64>,
    /// The t statistic for the hypothesis value = 0. `None` for derived values and perfect fits.
    pub t: Option<f64>,
    pub p: Option<f64>,
    /// The 95% confidence interval.
    pub interval: Option<Interval>,
}

/// Returns one estimate per parameter. For the form at origin 0, pass `fit.with_origin(0.0)`.
pub fn compute_parameter_estimates(fit: &BestFit) -> Vec<Estimate> {
    let distribution = fit.distribution();
    let critical_value = distribution.compute_critical_value_95();
    let estimate = |(parameter, &value): (usize, &f64)| {
        let error = fit.standard_error(parameter);
        let t = error.map(|error| value / error).filter(|t| t.is_finite());
        Estimate {
            value,
            standard_error: error,
            t,
            p: t.map(|t| distribution.compute_p_value(t)),
            interval: error.map(|error| {
                Interval::new(value - critical_value * error, value + critical_value * error)
            }),
        }
    };
    fit.curve.values.iter().enumerate().map(estimate).collect()
}

/// Estimates a parameter of a textbook form. The interval of e^g is the transformed interval of g.
pub fn compute_form_estimate(fit: &BestFit, source: ParameterSource) -> Estimate {
    let values = &fit.curve.values;
    let mut gradient = vec![0.0; values.len()];
    match source {
        ParameterSource::Value(index) => return compute_parameter_estimates(fit)[index],
        ParameterSource::Exponential(index) => gradient[index] = 1.0,
        ParameterSource::ExponentialOfProduct(first, second) => {
            (gradient[first], gradient[second]) = (values[second], values[first]);
        }
    }
    let covariance =
        fit.covariance.as_ref().filter(|_| fit.find_status(source) == ParameterStatus::Fitted);
    let log_error = covariance.map(|covariance| covariance.propagate_error(&gradient));
    let value = source.evaluate(values);
    let interval = log_error.map(|error| {
        let ratio = (fit.distribution().compute_critical_value_95() * error).exp();
        Interval::new(value / ratio, value * ratio)
    });
    Estimate {
        value,
        standard_error: log_error.map(|error| value * error).filter(|error| error.is_finite()),
        interval: interval.filter(|interval| interval.low.is_normal() && interval.high.is_finite()),
        ..Estimate::default()
    }
}

/// Goodness-of-fit statistics on the fit's response scale. Only χ² is weighted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GoodnessOfFit {
    pub count: usize,
    pub degrees_of_freedom: usize,
    /// Pearson's correlation of the transformed x and y. `None` unless the model is linearisable.
    pub r: Option<f64>,
    /// 1 − MSE / variance, also when the intercept is fixed.
    pub r_squared: Option<f64>,
    /// √(Σe² / degrees of freedom).
    pub s: Option<f64>,
    pub chi_squared: Option<f64>,
}

impl GoodnessOfFit {
    pub fn new(fit: &BestFit, observations: &Observations) -> Self {
        let transform = fit.curve.model.linearising_transform();
        let transform =
            transform.filter(|transform| transform.response_scale == fit.response_scale);
        let moments = fit.compute_moments(&observations.without_uncertainties());
        let variance = moments.map(|moments| moments.variance_y);
        let correlation = |moments: Moments| {
            let slope = moments.least_squares_line()?.slope;
            let r = slope * moments.variance_x.sqrt() / moments.variance_y.sqrt();
            r.is_finite().then(|| r.clamp(-1.0, 1.0) + 0.0)
        };
        let s = (fit.variance_scores().sum_of_squares / fit.degrees_of_freedom as f64).sqrt();
        Self {
            count: fit.scores.count,
            degrees_of_freedom: fit.degrees_of_freedom,
            r: transform.and(moments).and_then(correlation),
            r_squared: variance.and_then(|variance| fit.scores.r_squared(variance)),
            s: s.is_finite().then_some(s),
            chi_squared: fit.variance_scores().chi_squared,
        }
    }
}
