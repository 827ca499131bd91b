//! Selects the columns that the table shows, and which of them can be changed.

use crate::core::data::MAX_COLUMNS;
use crate::core::text::format_count;
use crate::state::document::{Dataset, RANDOM_TITLE};

/// A table with at most this many columns is shown whole by default.
const MAX_DEFAULT_COLUMNS: usize = 6;
/// Every visible cell is a text field, so a wider table is shown in pages.
const PAGE_COLUMNS: usize = 20;

/// Whether the user typed, pasted or opened the data.
fn is_custom_data(dataset: &Dataset) -> bool {
    dataset.preset.is_none() && dataset.title != RANDOM_TITLE
}

pub fn get_table_title(dataset: &Dataset) -> &'static str {
    if is_custom_data(dataset) { "Data" } else { "The arithmetic" }
}

/// Returns the columns that Fit shows by default: `used_columns` and the rows' names, or all of a
/// narrow table. A preset shows `used_columns` and the added ones.
pub fn list_default_columns(dataset: &Dataset, used_columns: Vec<usize>) -> Vec<usize> {
    let (table, preset_columns) = (&dataset.table, dataset.list_preset_columns());
    let is_narrow = table.columns.len() <= MAX_DEFAULT_COLUMNS;
    let label_column = table.find_label_column();
    let mut columns = table.list_columns_in_file_order();
    columns.retain(|column| {
        let is_optional = is_narrow || Some(*column) == label_column;
        used_columns.contains(column) || (is_optional && !preset_columns.contains(column))
    });
    columns
}

/// Returns the page on which `column` is shown among all columns.
pub fn find_column_page(dataset: &Dataset, column: usize) -> usize {
    let order = dataset.table.list_columns_in_file_order();
    order.iter().position(|&other| other == column).unwrap_or(0) / PAGE_COLUMNS
}

/// A button that changes which columns are shown.
#[derive(Clone, Debug, PartialEq)]
pub struct PageButton {
    pub label: String,
    /// The `page` argument of `TableLayout::new` that it selects.
    pub page: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableLayout {
    /// The indices of the columns whose cells can be typed into.
    pub editable: Vec<usize>,
    /// Read-only columns, shown after `editable`.
    pub calculated: Vec<usize>,
    /// The column of the rows' names, if it is shown in the row headings instead of in `editable`.
    pub heading_column: Option<usize>,
    /// The preset's own columns, which can't be renamed or deleted.
    pub preset_columns: Vec<usize>,
    pub page_buttons: Vec<PageButton>,
}

impl TableLayout {
    /// `page` is a page of all columns, or `None` for `default_columns`.
    pub fn new(dataset: &Dataset, default_columns: &[usize], page: Option<usize>) -> Self {
        let (table, label_column) = (&dataset.table, dataset.table.find_label_column());
        let column_count = table.columns.len();
        let has_hidden_columns = (0..column_count)
            .any(|column| !default_columns.contains(&column) && Some(column) != label_column);
        let last_page = column_count.saturating_sub(1) / PAGE_COLUMNS;
        let create_page_button = |page: usize| PageButton {
            label: format!(
                "Columns {} to {}",
                format_count(page * PAGE_COLUMNS + 1),
                format_count(column_count.min((page + 1) * PAGE_COLUMNS))
            ),
            page: Some(page),
        };
        let (columns, page_buttons) = match page.map(|page| page.min(last_page)) {
            _ if !has_hidden_columns => (default_columns.to_vec(), Vec::new()),
            None => {
                let label = format!("Show all {} columns", format_count(column_count));
                (default_columns.to_vec(), vec![PageButton { label, page: Some(0) }])
            }
            Some(page) => {
                let all = table.list_columns_in_file_order().into_iter();
                let mut buttons =
                    vec![PageButton { label: "Show fewer columns".into(), page: None }];
                buttons.extend(page.checked_sub(1).map(create_page_button));
                buttons.extend((page < last_page).then(|| create_page_button(page + 1)));
                (all.skip(page * PAGE_COLUMNS).take(PAGE_COLUMNS).collect(), buttons)
            }
        };
        let heading_column = label_column.filter(|column| !columns.contains(column));
        let (editable, calculated) = columns
            .into_iter()
            .partition(|&column| dataset.find_calculated_column(column).is_none());
        let preset_columns = dataset.list_preset_columns();
        Self { editable, calculated, heading_column, preset_columns, page_buttons }
    }

    /// The visible columns, left to right.
    pub fn iter_columns(&self) -> impl Iterator<Item = usize> {
        self.editable.iter().chain(&self.calculated).copied()
    }
}

/// Whether the table offers new columns. A built-in data set does so once it has been edited.
pub fn can_add_columns(dataset: &Dataset) -> bool {
    dataset.is_user_data && dataset.table.columns.len() < MAX_COLUMNS
}

/// Whether the heading of `column` has a delete button. The last two numeric columns have none.
pub fn can_offer_deletion(dataset: &Dataset, column: usize) -> bool {
    !dataset.table.is_numeric_column(column) || dataset.table.list_numeric_columns().len() > 2
}
