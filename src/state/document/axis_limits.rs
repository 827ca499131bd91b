//! The limits that the user typed for an axis. Unlike a zoom, they last until its column changes.

use crate::core::numeric::{Interval, is_in_log_domain};

/// An end that is `None` follows the data.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AxisLimits {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// Whether `interval` is wide enough for f64 to resolve adjacent pixels, with a magnitude in
/// 1e-100..1e100.
pub fn is_valid_axis_range(interval: Interval) -> bool {
    let magnitude = interval.max_magnitude();
    interval.width() > 1e-13 * magnitude && (1e-100..1e100).contains(&magnitude)
}

impl AxisLimits {
    pub(crate) fn is_valid(self) -> bool {
        match (self.min, self.max) {
            (Some(low), Some(high)) => is_valid_axis_range(Interval { low, high }),
            (low, high) => low.or(high).is_none_or(f64::is_finite),
        }
    }

    /// Replaces the ends of `automatic`. A free end that a limit passes keeps its distance from it.
    /// A log axis ignores limits that are not above zero.
    pub(crate) fn apply_to(self, automatic: Interval, is_log: bool) -> Interval {
        let [min, max] = [self.min, self.max]
            .map(|limit| limit.filter(|&limit| !is_log || is_in_log_domain(limit)));
        let offset = |limit: f64, sign: f64| match is_log {
            true => limit * (automatic.high / automatic.low).powf(sign),
            false => limit + sign * automatic.width(),
        };
        let (low, high) = match (min, max) {
            (Some(low), None) if low >= automatic.high => (low, offset(low, 1.0)),
            (None, Some(high)) if high <= automatic.low => (offset(high, -1.0), high),
            _ => (min.unwrap_or(automatic.low), max.unwrap_or(automatic.high)),
        };
        Some(Interval { low, high })
            .filter(|&range| is_valid_axis_range(range))
            .unwrap_or(automatic)
    }
}
