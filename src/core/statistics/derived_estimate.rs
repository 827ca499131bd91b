//! The estimate of a derived quantity g(θ̂), by the delta method with the full covariance C:
//!
//! ```text
//! SE² = ∇gᵀ C ∇g,   95% interval = g(θ̂) ± t* · SE
//! ```
//!
//! For a function of one fitted parameter, the interval is instead the image of that parameter's
//! interval, which needs no linear approximation.

use super::estimates::{Estimate, compute_parameter_estimates};
use crate::core::fitting::{BestFit, ParameterStatus};
use crate::core::models::DerivedQuantity;
use crate::core::numeric::Interval;

/// The number of steps in which a parameter's interval is checked for a pole or an extremum of g.
const MONOTONICITY_STEPS: u8 = 32;

fn list_dependencies(
    fit: &BestFit,
    quantity: &DerivedQuantity,
    status: ParameterStatus,
) -> Vec<usize> {
    let indices = 0..fit.statuses.len();
    indices.filter(|&index| fit.statuses[index] == status && quantity.depends_on(index)).collect()
}

/// Whether the data determines every parameter on which `quantity` depends.
pub fn is_quantity_determined(fit: &BestFit, quantity: &DerivedQuantity) -> bool {
    list_dependencies(fit, quantity, ParameterStatus::Undetermined).is_empty()
}

/// The image of the interval of `parameter`. `None` unless `quantity` is monotonic on it.
fn transform_interval(
    fit: &BestFit,
    quantity: &DerivedQuantity,
    parameter: usize,
) -> Option<Interval> {
    let interval = compute_parameter_estimates(fit)[parameter].interval?;
    let evaluate = |step: u8| {
        let value = interval.lerp(f64::from(step) / f64::from(MONOTONICITY_STEPS));
        quantity.evaluate(&fit.curve.with_value(parameter, value).values)
    };
    let mut values: Vec<f64> = (0..=MONOTONICITY_STEPS).map(evaluate).collect();
    if !values.is_sorted() {
        values.reverse();
    }
    values.is_sorted().then(|| Interval::new(values[0], values[values.len() - 1]))
}

/// `None` where `quantity` is undefined. It has no standard error if it depends on no fitted
/// parameter, or on an undetermined one.
pub fn compute_derived_estimate(fit: &BestFit, quantity: &DerivedQuantity) -> Option<Estimate> {
    let values = &fit.curve.values;
    let value = Some(quantity.evaluate(values)).filter(|value| value.is_finite())?;
    let fitted = list_dependencies(fit, quantity, ParameterStatus::Fitted);
    let standard_error = (fit.covariance.as_ref())
        .filter(|_| !fitted.is_empty() && is_quantity_determined(fit, quantity))
        .map(|covariance| covariance.propagate_error(&quantity.compute_gradient(values)))
        .filter(|error| error.is_finite());
    let interval = standard_error.and_then(|error| match fitted[..] {
        [parameter] => transform_interval(fit, quantity, parameter),
        _ => {
            let half_width = fit.distribution().compute_critical_value_95() * error;
            Some(Interval::new(value - half_width, value + half_width))
        }
    });
    Some(Estimate {
        value,
        standard_error,
        interval: interval.filter(|interval| interval.width().is_finite()),
        ..Estimate::default()
    })
}
