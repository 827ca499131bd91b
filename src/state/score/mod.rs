//! The Score view's settings and derived state.

mod actions;
mod analysis;
pub mod cards;
mod comparison;
mod errors;
mod from_fit;
mod ranking;

pub use actions::ScoreAction;
pub use analysis::ScoreAnalysis;
pub use analysis::ScoreMemo;
pub use comparison::{ModelComparison, ScoredModel};
pub use errors::{MAX_BARS, ModelErrors, RowError};
pub use from_fit::create_score_document;
pub use ranking::{Ranking, RankingEntry};
