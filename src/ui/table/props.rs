//! The properties of `DataTable`.

use yew::prelude::*;

use crate::state::document::{Dataset, FilteredRows};
use crate::state::session::InteractionState;
use crate::state::table::ComputedCell;
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub dataset: Dataset,
    pub interaction: InteractionState,
    /// The accessible name.
    pub name: &'static str,
    /// Indices of the dataset columns to show by default.
    pub columns: Vec<usize>,
    /// The heading and CSS class of each view-specific column, shown after the dataset's.
    pub headers: Vec<(String, &'static str)>,
    /// Returns a row's view-specific cells. Each column is formatted to equal decimal places.
    pub cells: Callback<usize, Vec<ComputedCell>>,
    /// Rows of totals: a heading, then a value for each view-specific column.
    pub footer: Vec<(String, Vec<String>)>,
    #[prop_or_default]
    pub filtered_rows: FilteredRows,
    #[prop_or_default]
    pub is_locked: bool,
}

impl Props {
    /// Includes the empty input row at the end, unless the table is locked.
    pub fn row_count(&self) -> usize {
        self.dataset.table.row_count() + usize::from(!self.is_locked)
    }
}
