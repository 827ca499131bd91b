//! Solvers for models that are linear in their free parameters.

mod closed_form;
mod least_squares;

pub use closed_form::fit_closed_form;
pub use least_squares::fit_linear;
