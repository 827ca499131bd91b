//! Linearising transforms: v = slope · u + intercept, where u is x or ln x, and v is y or ln y.

use crate::core::data::{Observations, ResponseScale};
use crate::core::numeric::{Interval, Moments, Values};

/// The parameter indices of a linearisable model.
pub const SLOPE: usize = 0;
pub const INTERCEPT: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinearisingTransform {
    pub is_log_x: bool,
    /// Whether v is y or ln y.
    pub response_scale: ResponseScale,
}

impl LinearisingTransform {
    pub fn u_from_x(self, x: f64) -> f64 {
        if self.is_log_x { x.ln() } else { x }
    }

    pub fn x_from_u(self, u: f64) -> f64 {
        if self.is_log_x { u.exp() } else { u }
    }

    pub fn v_from_y(self, y: f64) -> f64 {
        self.response_scale.transform_y(y)
    }

    pub fn y_from_v(self, v: f64) -> f64 {
        self.response_scale.to_y(v)
    }

    pub fn u_values(self, observations: &Observations) -> &Values {
        observations.x.scaled_values(self.is_log_x)
    }

    pub fn v_values(self, observations: &Observations) -> &Values {
        observations.responses(self.response_scale)
    }

    /// The ranges of u and v. `None` if there are no points, or a required logarithm is undefined.
    pub fn extents(self, observations: &Observations) -> Option<(Interval, Interval)> {
        let u = observations.x.scaled_extent(self.is_log_x);
        u.zip(observations.extent(self.response_scale))
    }

    /// The moments of (u, v), weighted if there are uncertainties. `min_mse` is exactly 0 for a
    /// perfect fit. `None` if `extents` is `None` or the moments overflow.
    pub fn compute_moments(self, observations: &Observations) -> Option<Moments> {
        self.extents(observations)?;
        let mut moments = observations.compute_moments(self.is_log_x, self.response_scale)?;
        let tolerance = self.compute_rounding_tolerance(observations, moments.optimum.slope);
        if moments.min_mse <= tolerance * tolerance {
            moments.min_mse = 0.0;
        }
        let sum = moments.variance_x + moments.variance_y + moments.min_mse;
        sum.is_finite().then_some(moments)
    }

    /// The largest error of v that rounding explains, for a line of this slope.
    pub(super) fn compute_rounding_tolerance(self, observations: &Observations, slope: f64) -> f64 {
        let Some((u, v)) = self.extents(observations) else {
            return 0.0;
        };
        // A relative error ε in a value is an absolute error ε in its logarithm.
        let u_magnitude = u.max_magnitude() + f64::from(self.is_log_x);
        let v_magnitude = v.max_magnitude() + f64::from(self.response_scale == ResponseScale::LnY);
        estimate_rounding_error(v_magnitude + slope.abs() * u_magnitude, v)
    }
}

/// The rounding error of a sum whose terms' absolute values total `magnitude`. Capped relative to
/// `extent`, so that real residuals of data far from zero are not classified as rounding error.
pub(super) fn estimate_rounding_error(magnitude: f64, extent: Interval) -> f64 {
    let tolerance = 4.0 * f64::EPSILON * magnitude;
    match extent.width() {
        0.0 => tolerance.min(1e-10 * (1.0 + extent.max_magnitude())),
        width => tolerance.min(1e-10 * width),
    }
}
