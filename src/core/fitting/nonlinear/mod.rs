//! Separable nonlinear least squares: variable projection, multistart and Levenberg–Marquardt.

mod binning;
mod canonical_form;
mod components;
mod extrema;
mod global_search;
mod grid_scan;
mod initial_estimate;
mod initial_values;
mod joint;
mod local_solver;
mod multistart;
mod periodogram;
mod reduced_search;
mod residuals;
mod solver;
mod variable_projection;
mod warm_start;

pub use initial_estimate::compute_initial_estimate;
pub(super) use joint::JointObjective;
pub use solver::fit_nonlinear;
pub(super) use warm_start::refit_from_start;
