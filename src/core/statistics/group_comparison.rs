//! The extra-sum-of-squares F test of a restricted model (0) against separate fits (1):
//!
//! ```text
//! F = ((RSS₀ − RSS₁) / (ν₀ − ν₁)) / (RSS₁ / ν₁)
//! ```
//!
//! See Motulsky and Christopoulos (2004), "Fitting Models to Biological Data", chapters 22 and 27.

use super::residual_diagnostics::compute_weighted_jacobian;
use crate::core::data::Observations;
use crate::core::fitting::qr::RFactor;
use crate::core::fitting::{BestFit, NestedSums, ResidualSum};
use crate::core::numeric::{compute_f_test_p_value, compute_norm};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FTest {
    pub f: f64,
    /// Of the numerator, then of the denominator.
    pub degrees_of_freedom: [usize; 2],
    pub p: f64,
}

/// The reason that F is undefined.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum FTestError {
    #[error("The separate fits have no extra parameter to test.")]
    NoExtraParameters,
    #[error("There are too few points for an F test: the separate fits use them all up.")]
    NoDegreesOfFreedom,
    #[error("There is no F test, because the separate fits leave no scatter to compare with.")]
    NoScatter,
}

impl FTest {
    pub fn new(NestedSums { separate, restricted }: NestedSums) -> Result<Self, FTestError> {
        let degrees = separate.degrees_of_freedom;
        let extra_count = restricted.degrees_of_freedom.saturating_sub(degrees);
        // Rounding can leave the restricted sum slightly below the separate one.
        let restricted_sum = restricted.sum_of_squares.max(separate.sum_of_squares);
        let ratio = separate.sum_of_squares / restricted_sum;
        let f = (restricted_sum - separate.sum_of_squares) / separate.sum_of_squares
            * (degrees as f64 / extra_count as f64);
        match (extra_count, degrees) {
            (_, 0) => Err(FTestError::NoDegreesOfFreedom),
            (0, _) => Err(FTestError::NoExtraParameters),
            _ if !f.is_finite() => Err(FTestError::NoScatter),
            _ => Ok(Self {
                f,
                degrees_of_freedom: [extra_count, degrees],
                p: compute_f_test_p_value(ratio, extra_count, degrees),
            }),
        }
    }
}

/// The residual sum after one Gauss–Newton step from `fit` on `points`, which must not be empty.
fn compute_linearised_sum(fit: &BestFit, points: &Observations) -> ResidualSum {
    let (jacobian, residuals, _) = compute_weighted_jacobian(fit, points);
    let columns: Vec<&[f64]> = jacobian.iter().chain([&residuals]).map(Vec::as_slice).collect();
    let (independent, factor) = RFactor::from_columns(&columns)
        .select_independent_columns((0..jacobian.len()).collect(), &[jacobian.len()]);
    ResidualSum {
        sum_of_squares: compute_norm(&factor.last_column()[independent.len()..]).powi(2),
        degrees_of_freedom: points.len().saturating_sub(independent.len()),
    }
}

/// Approximates the sums of the separate and pooled fits of the non-empty `groups`, by linearising
/// the model at `pooled`. It needs no search, and is exact for a model that is linear in θ.
pub fn approximate_nested_sums(pooled: &BestFit, groups: &[Observations]) -> NestedSums {
    let all = Observations::concatenate(&groups.iter().collect::<Vec<_>>());
    NestedSums {
        separate: groups.iter().map(|group| compute_linearised_sum(pooled, group)).sum(),
        restricted: compute_linearised_sum(pooled, &all),
    }
}
