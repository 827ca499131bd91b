//! View models of the Score view: the formatted values and text of each card.

mod columns;
mod error_summary;
mod joins;
mod measure_tiles;
mod notes;
mod plots;
mod ranking;
mod residual_table;
mod verdict;

pub use columns::{ActualColumnPrompt, UnscoredColumn, UnscoredColumns};
pub use error_summary::{describe_error_concentration, format_intermediate_value};
pub use joins::{JoinIdList, JoinSummary};
pub use measure_tiles::{
    MeasureTile, build_primary_tiles, build_secondary_tiles, compute_next_measure,
    format_distinguishable, format_tiles_heading,
};
pub use notes::{describe_missing_scores, list_notes};
pub use plots::{OrderSelect, PlotText};
pub use ranking::{DifferenceCell, RankingCard, RankingRow, is_ranking_visible};
pub use residual_table::{HEADINGS, build_footer, build_residual_row, list_table_columns};
pub use verdict::{ComparisonVerdict, INDEPENDENCE_NOTE, format_score_announcement};
