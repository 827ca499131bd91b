//! The cell grammar, the calendar, units and number formatting.

pub mod calendar;
pub mod cell;
mod column_type;
mod estimate;
mod format;
pub mod input;
mod notation;
mod timeline;
mod units;

pub use column_type::ColumnType;
pub use estimate::{EstimateInput, EstimateText, NumberText, format_estimate};
pub use format::{
    SUPERSCRIPT_DIGITS, UNDEFINED_PLACEHOLDER, format_calendar_value, format_cell, format_count,
    format_count_with_noun, format_exact, format_for_input, format_percent, format_power_of_ten,
    format_r_squared, format_row_list, format_score, format_significant, format_squared_unit,
    format_superscript, format_uniformly, format_with_resolution,
};
pub use input::{InputError, InputFormat, parse_number};
pub use notation::Notation;
pub use timeline::{TimeOrigin, TimeUnit, Timeline};
pub use units::{CompoundUnit, UnitScale, shift_decimal_point};
