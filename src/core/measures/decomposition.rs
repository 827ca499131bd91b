//! Orthogonal decomposition of a line's MSE into irreducible, slope and offset terms.
//! For slope b and prediction h at x̄, and the least-squares values b̂ and ĥ:
//!
//! ```text
//! MSE(b, h) = MSE(b̂, ĥ) + var(x) · (b − b̂)² + (h − ĥ)²
//! ```

use crate::core::numeric::{Line, Moments};

/// The three terms sum to the line's MSE, which is weighted if the `Moments` are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MseDecomposition {
    /// The best line's MSE.
    pub irreducible: f64,
    pub slope_term: f64,
    pub offset_term: f64,
    /// `None` when the corresponding term is zero.
    pub slope_error: Option<SlopeError>,
    pub offset_error: Option<OffsetError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlopeError {
    TooSteep,
    TooShallow,
    /// The slope has the opposite sign to the best line's.
    WrongSign,
}

/// The direction of the line's offset from the best line at the mean of x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffsetError {
    TooHigh,
    TooLow,
}

impl MseDecomposition {
    /// Decomposes relative to the unconstrained least-squares line.
    pub fn new(moments: &Moments, line: Line) -> Self {
        Self::from_reference(moments, line, moments.optimum)
    }

    /// Decomposes relative to `best`, a constrained optimum whose constraint `line` also satisfies.
    pub fn from_reference(moments: &Moments, line: Line, best: Line) -> Self {
        let mean_x = moments.optimum.origin;
        let slope_difference = line.slope - best.slope;
        let mean_difference = line.evaluate(mean_x) - best.evaluate(mean_x);
        let (slope_term, offset_term) = (
            moments.variance_x * slope_difference * slope_difference,
            mean_difference * mean_difference,
        );
        let slope_error = if line.slope * best.slope.signum() < 0.0 && best.slope != 0.0 {
            SlopeError::WrongSign
        } else if line.slope.abs() > best.slope.abs() {
            SlopeError::TooSteep
        } else {
            SlopeError::TooShallow
        };
        let offset_error = match mean_difference > 0.0 {
            true => OffsetError::TooHigh,
            false => OffsetError::TooLow,
        };
        Self {
            irreducible: moments.mse(best),
            slope_term,
            offset_term,
            slope_error: (slope_term > 0.0).then_some(slope_error),
            offset_error: (offset_term > 0.0).then_some(offset_error),
        }
    }

    /// The line's MSE minus the best line's, computed without cancellation.
    pub fn excess(&self) -> f64 {
        self.slope_term + self.offset_term
    }

    pub fn total(&self) -> f64 {
        self.irreducible + self.excess()
    }
}
