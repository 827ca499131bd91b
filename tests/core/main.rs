//! Numerical code, checked against reference values, brute force and invariants.

mod best_for_y;
mod column_formulas;
mod conditions;
mod cross_validation;
mod datasets;
mod degenerate;
mod descent;
mod equations;
mod formula_readings;
mod formulas;
mod generated_fits;
mod global_search;
mod inverse_prediction;
mod least_absolute;
mod least_squares;
mod linear_fits;
mod measures;
mod models;
mod mse_decomposition;
mod named_models;
mod reference_fits;
mod reference_values;
mod residual_patterns;
mod straight_fits;
mod support;
mod units;
