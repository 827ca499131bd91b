//! Statistical inference for a least-squares fit, from the linear approximation
//! θ̂ ~ N(θ, σ²(JᵀWJ)⁻¹): estimates, intervals, inverse prediction and residual diagnostics.

mod bootstrap;
mod derived_estimate;
mod estimates;
mod fit_diagnostics;
mod group_comparison;
mod histogram;
mod influence;
mod inverse_prediction;
mod normal_quantiles;
mod prediction;
mod residual_diagnostics;
mod unknowns;

pub use bootstrap::{
    BootstrapProblem, BootstrapSamples, RESAMPLE_COUNT, compute_percentile_interval,
    draw_row_counts,
};
pub use derived_estimate::{compute_derived_estimate, is_quantity_determined};
pub use estimates::{Estimate, GoodnessOfFit, compute_form_estimate, compute_parameter_estimates};
pub use fit_diagnostics::{find_scatter_ratio, find_unconstrained_parameters, is_worse_than_mean};
pub use group_comparison::{FTest, FTestError, approximate_nested_sums};
pub use histogram::Histogram;
pub use influence::{Influence, InfluenceError, PointInfluence, find_dominant_x};
pub use inverse_prediction::{InversePrediction, find_nearby_x, find_x};
pub use normal_quantiles::NormalQuantiles;
pub use prediction::{
    PredictionEstimate, compute_confidence_band, compute_inverse_prediction_error, predict_y,
};
pub use residual_diagnostics::has_residual_pattern;
pub use unknowns::{Unknown, UnknownEstimate, estimate_unknowns};
