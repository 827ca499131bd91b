//! The case-resampling bootstrap, stratified by group, with percentile intervals. See Efron and
//! Tibshirani (1993), "An Introduction to the Bootstrap", sections 9.5 and 13.3.

mod group_terms;
mod normal_equations;
mod resampling;
mod samples;
mod solver;

pub use resampling::draw_row_counts;
pub use samples::{
    BootstrapProblem, BootstrapSamples, RESAMPLE_COUNT, compute_percentile_interval,
};
