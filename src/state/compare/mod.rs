//! "Compare models": fits every model that suits the data, and ranks them by cross-validated MSE.

mod candidates;
mod card;
mod request;
mod verdict;

pub use card::{ComparisonCard, ModelRow};
pub use request::{ComparisonPart, ComparisonRequest};
