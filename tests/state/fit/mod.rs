//! The Fit view's state and charts, without a browser.

mod actions;
mod calculated_columns;
mod compare_models;
mod descent;
mod edge_cases;
mod equations;
mod estimate_format;
mod filters;
mod formula_input;
mod game;
mod number_format;
mod prediction;
mod presets;
mod properties;
mod reported_forms;
mod reports;
mod residuals;
mod settings;
mod support;
mod test_set;
mod uncertainties;
mod verdicts;
mod warnings;
mod worker_requests;
