//! Closed intervals of real numbers.

use serde::{Deserialize, Serialize};

/// A closed interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub const fn from_point(value: f64) -> Self {
        Self::new(value, value)
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn clamp(self, value: f64) -> f64 {
        value.max(self.low).min(self.high)
    }

    /// Interpolates linearly: `low` at `fraction` 0, and `high` at 1.
    pub fn lerp(self, fraction: f64) -> f64 {
        self.low + fraction * self.width()
    }

    pub fn max_magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }
}

pub fn is_in_log_domain(value: f64) -> bool {
    value > 0.0
}
