//! Column type inference, value extraction and unit conversion.

mod centuries;
mod date_parts;
mod extract;
mod frequencies;
mod inference;
mod multipliers;
mod notation;
mod numeric_dates;
mod sentinels;
mod time;
mod type_counts;
mod units;

pub use date_parts::add_date_from_parts;
pub use extract::extract_column;
pub use frequencies::find_other_frequency_rows;
pub use inference::{InferenceContext, InferredKinds, infer_kinds};
pub use notation::share_notation;
pub use sentinels::{clear_sentinels, may_have_sentinels};
pub use time::{TimeScaler, apply_time_scales};
pub use type_counts::TypeCounts;

use crate::core::data::Column;
use crate::core::text::cell::ValueType;

/// An extracted column, before sentinel removal and time scaling.
pub struct ColumnDraft {
    /// The column index in the grid.
    pub source: usize,
    /// Whether the column combines several of the grid's, of which `source` is the last.
    pub is_derived: bool,
    /// The grid columns whose joined texts give a value, from the year down. Empty if none do.
    pub parts: Vec<usize>,
    /// Before time scaling, dates are in milliseconds and times in seconds.
    pub value_type: ValueType,
    pub column: Column,
    /// A user-facing message for each uncertain inference about the values.
    pub assumptions: Vec<String>,
}
