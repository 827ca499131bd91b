//! Regression error measures. The error is e = actual − predicted, and mean(e) = Σe / n.

mod comparison;
pub mod decomposition;
mod losses;
mod measure;
mod paired_difference;
mod scores;

pub use comparison::{compare_scores, compute_ranks, order_by_rank};
pub use measure::{Direction, Measure, Predictions};
pub use paired_difference::PairedDifference;
pub use scores::{ErrorSums, Scores, compute_variance, evaluate_line_simd};
