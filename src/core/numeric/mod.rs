//! SIMD kernels, rounding, intervals, moments and distributions.

mod distribution;
mod interval;
mod line;
mod moments;
mod plane;
pub mod raster;
mod rounding;
mod shared;
mod simd;
mod sorting;

pub use distribution::{Distribution, compute_chi_squared_cdf, compute_f_test_p_value};
pub use interval::{Interval, is_in_log_domain};
pub use line::Line;
pub use moments::Moments;
pub use plane::{Axis, PerAxis, Point};
pub use rounding::{
    NiceStep, compose_decimal, compute_power_of_ten, get_decimal_exponent, round_to_digits,
    round_to_exponent,
};
pub use shared::{Shared, Values, as_bytes};
pub use simd::{
    BLOCK_SIZE, LANE_COUNT, compute_exponentials, compute_ln, compute_logarithms, compute_norm,
    f64x4, find_min_max, is_in_safe_range, map_values, splat, sum_terms, sum_terms_of_three,
};
pub use sorting::sort_by_f64_key;

/// The maximum absolute value of data. Its fourth power still fits in an `f64`.
pub const MAX_MAGNITUDE: f64 = 1e60;
