//! Parameter scales from sensitivity analysis: scaleⱼ = sd(y) / rms(∂f/∂θⱼ).

use super::curve::Curve;
use crate::core::data::Observations;
use crate::core::formula::Output;
use crate::core::measures::compute_variance;
use crate::core::numeric::compute_norm;

/// Sample size, sufficient for an order-of-magnitude estimate.
const SCALE_SAMPLE_SIZE: usize = 512;

/// The standard deviation of `values`. If that is 0, half the first magnitude, or else 1.
fn estimate_spread(values: &[f64]) -> f64 {
    let first = values.first().map(|value| value.abs() / 2.0);
    let candidates = [compute_variance(values).map(f64::sqrt), first].into_iter();
    candidates.flatten().find(|magnitude| magnitude.is_normal()).unwrap_or(1.0)
}

impl Curve {
    /// For each parameter, the change that moves the curve by about the spread of the data, as a
    /// root mean square over the points. Always positive and finite.
    pub fn compute_parameter_scales(&self, observations: &Observations) -> Vec<f64> {
        let sample = observations.subsample(SCALE_SAMPLE_SIZE);
        let x_spread = estimate_spread(&sample.x.values);
        let y_spread = estimate_spread(sample.responses(self.model.response_scale()));
        let formula = self.model.formula();
        let outputs: Vec<Output> =
            (0..self.values.len()).map(Output::ParameterDerivative).collect();
        let columns = self.evaluate(&outputs, &sample.x.values).into_iter();
        let scale = |(parameter, mut derivatives): (usize, Vec<f64>)| {
            derivatives.retain(|derivative| derivative.is_finite());
            let derivative_scale =
                y_spread * (derivatives.len() as f64).sqrt() / compute_norm(&derivatives);
            let dimension_scale = formula.dimensions()[parameter]
                .map_or(1.0, |unit| x_spread.powf(unit.x) * y_spread.powf(unit.y));
            let typical = dimension_scale.max(self.values[parameter].abs());
            // The derivative is only valid locally, so cap the scale of a nonlinear parameter.
            let limit = match formula.select_linear_parameters(&[parameter]).is_empty() {
                true => 2.0 * typical,
                false => f64::INFINITY,
            };
            let candidates = [derivative_scale.min(limit), typical].into_iter();
            candidates.into_iter().find(|magnitude| magnitude.is_normal()).unwrap_or(1.0)
        };
        columns.enumerate().map(scale).collect()
    }
}
