//! A straight line.

use serde::{Deserialize, Serialize};

/// `y = slope · (x − origin) + intercept`. An origin near the data avoids cancellation, and makes
/// a change of slope pivot the line within the data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub slope: f64,
    /// The value of y at x = `origin`.
    pub intercept: f64,
    pub origin: f64,
}

impl Line {
    /// Creates a line with `origin` = 0.
    pub const fn new(slope: f64, intercept: f64) -> Self {
        Self { slope, intercept, origin: 0.0 }
    }

    #[inline]
    pub fn evaluate(self, x: f64) -> f64 {
        self.slope * (x - self.origin) + self.intercept
    }

    /// The same line, reparameterised with the given `origin`.
    pub fn with_origin(self, origin: f64) -> Self {
        Self { slope: self.slope, intercept: self.evaluate(origin), origin }
    }
}
