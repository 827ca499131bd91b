//! The editable table: its columns, its cursor, its number formats and its count of skipped rows.

mod column_format;
mod cursor;
mod keypad;
mod layout;
mod range_selection;
mod skipped_rows;

pub use column_format::{ColumnFormat, ComputedCell};
pub use cursor::{CellCursor, TableView};
pub use keypad::{toggle_sign, uses_number_keypad};
pub use layout::{
    PageButton, TableLayout, can_add_columns, can_offer_deletion, find_column_page,
    get_table_title, list_default_columns,
};
pub use range_selection::RangeSelection;
pub use skipped_rows::{
    ExcludedItem, ExclusionGroup, GroupSummary, describe_exclusion_reason, format_count_suffix,
    get_unparsed_text, is_from_file, list_exclusions,
};
