//! Reparameterises a curve in x − origin, which needs fewer digits when x is far from zero.

use std::f64::consts::TAU;

use super::linearising_transform::{INTERCEPT, SLOPE};
use crate::core::numeric::{Interval, get_decimal_exponent, round_to_exponent};

/// A line gets a non-zero origin when the data is more than this many range widths from zero.
/// Other models lose precision sooner, and use a threshold of 1.
const LINE_OFFSET_THRESHOLD: f64 = 5.0;

/// How a model's parameters change with the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OriginShift {
    Line,
    /// The parameters are polynomial coefficients, in ascending degree.
    Polynomial,
    /// The parameter indices of a and k in a·e^(−kx).
    Decay {
        amplitude: usize,
        rate: usize,
    },
    /// The parameter indices of b and c in the angle bx + c.
    Phase {
        frequency: usize,
        phase: usize,
    },
    /// `Decay` and `Phase` together.
    DampedPhase {
        amplitude: usize,
        rate: usize,
        frequency: usize,
        phase: usize,
    },
}

/// Wraps `angle` to [−π, π].
fn wrap_angle(angle: f64) -> f64 {
    angle - TAU * (angle / TAU).round()
}

/// The number in `interval` with the fewest digits, and among those the nearest to `target`.
fn find_shortest_decimal(interval: Interval, target: f64) -> f64 {
    (-1..=2)
        .rev()
        .map(|extra| round_to_exponent(target, get_decimal_exponent(interval.width()) + extra))
        .find(|&origin| interval.contains(origin))
        .unwrap_or(interval.low)
}

impl OriginShift {
    /// The origin at which the parameters are least correlated.
    pub(crate) fn compute_centre(self, extent: Interval) -> f64 {
        match self {
            Self::Line | Self::Polynomial | Self::Phase { .. } => extent.low.midpoint(extent.high),
            Self::Decay { .. } | Self::DampedPhase { .. } => extent.low,
        }
    }

    /// Returns 0, or a round number near `compute_centre` if `extent` is far from 0.
    pub(crate) fn choose_round_origin(self, extent: Interval) -> f64 {
        let width = extent.width();
        let (threshold, allowed) = match self {
            Self::Line => (LINE_OFFSET_THRESHOLD, extent),
            Self::Polynomial | Self::Phase { .. } => (1.0, extent),
            Self::Decay { .. } | Self::DampedPhase { .. } => {
                (1.0, Interval::new(extent.lerp(-0.1), extent.lerp(0.1)))
            }
        };
        if width == 0.0 || extent.clamp(0.0).abs() <= threshold * width {
            return 0.0;
        }
        find_shortest_decimal(allowed, self.compute_centre(extent))
    }

    pub(crate) fn affects_parameter(self, parameter: usize, count: usize) -> bool {
        match self {
            Self::Line => parameter == INTERCEPT,
            Self::Polynomial => parameter + 1 < count,
            Self::Decay { amplitude, .. } => parameter == amplitude,
            Self::Phase { phase, .. } => parameter == phase,
            Self::DampedPhase { amplitude, phase, .. } => [amplitude, phase].contains(&parameter),
        }
    }

    /// Transforms `values` for an origin increased by `offset`.
    pub fn apply(self, values: &mut [f64], offset: f64) {
        match self {
            Self::Line | Self::Polynomial => self.apply_to_perturbation(&[], values, offset),
            Self::Decay { amplitude, rate } => values[amplitude] *= (-values[rate] * offset).exp(),
            Self::Phase { frequency, phase } => {
                values[phase] = wrap_angle(values[phase] + values[frequency] * offset);
            }
            Self::DampedPhase { amplitude, rate, frequency, phase } => {
                Self::Decay { amplitude, rate }.apply(values, offset);
                Self::Phase { frequency, phase }.apply(values, offset);
            }
        }
    }

    /// Transforms the perturbation `delta` to first order. `values` refer to the old origin.
    pub(crate) fn apply_to_perturbation(self, values: &[f64], delta: &mut [f64], offset: f64) {
        match self {
            Self::Line => delta[INTERCEPT] += delta[SLOPE] * offset,
            // Taylor shift: each pass of Horner's rule finalises one coefficient.
            Self::Polynomial => {
                for pass in 1..delta.len() {
                    for power in (pass..delta.len()).rev() {
                        delta[power - 1] += offset * delta[power];
                    }
                }
            }
            Self::Decay { amplitude, rate } => {
                delta[amplitude] -= values[amplitude] * offset * delta[rate];
                delta[amplitude] *= (-values[rate] * offset).exp();
            }
            Self::Phase { frequency, phase } => delta[phase] += delta[frequency] * offset,
            Self::DampedPhase { amplitude, rate, frequency, phase } => {
                Self::Decay { amplitude, rate }.apply_to_perturbation(values, delta, offset);
                Self::Phase { frequency, phase }.apply_to_perturbation(values, delta, offset);
            }
        }
    }
}
