//! Weighted least-squares fitting, by closed form, QR or multistart variable projection:
//!
//! ```text
//! θ̂ = argmin Σ wᵢ (yᵢ − f(xᵢ; θ))²,   wᵢ = 1/σᵢ², or 1 without uncertainties
//! ```
//!
//! docs/maths.md describes the methods.

pub mod cross_validation;
mod dispatch;
pub mod gradient_descent;
mod grouped;
pub mod least_absolute_deviation;
mod linear;
mod linearisation;
mod nonlinear;
mod objective;
mod problem;
pub(super) mod qr;
mod result;
mod shared_parameters;
mod solver_result;

pub use dispatch::compute_best_fit;
pub use grouped::{GroupedFit, GroupedProblem, NestedSums, ResidualSum, Solver};
pub use linear::{fit_closed_form, fit_linear};
pub use nonlinear::{compute_initial_estimate, fit_nonlinear};
pub use problem::{FitError, FitProblem, Method};
pub use result::{BestFit, Covariance, ParameterStatus};
