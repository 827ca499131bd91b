//! The Fit view. The lesson's figures reuse its components.

mod add_column;
mod arithmetic;
mod cards;
mod choice;
mod filter;
mod grouping;
mod input_uncertainties;
mod model_formula;
mod plot;
mod score_lines;
mod sections;
mod slider;
mod throttle;
mod toolbar;
mod view;

pub use cards::{LineCard, TestScoreTable};
pub use plot::{Plot, PlotMode};
pub use sections::{LandscapePanel, PredictSection};
pub use throttle::use_throttled_cards;
pub use view::render_fit_view;
