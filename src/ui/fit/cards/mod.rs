//! The cards beside the plot. Each shows a value from `state::fit::cards`.

mod best;
mod equations;
mod estimate;
mod fitted_curve;
mod group_table;
mod line;
mod line_tabs;
mod mse_bar;
mod test_scores;
mod verdict;

pub use best::BestFitPanel;
pub use fitted_curve::FittedCurve;
pub use line::LineCard;
pub use line_tabs::render_line_tab;
pub use test_scores::TestScoreTable;
pub use verdict::VerdictCard;
