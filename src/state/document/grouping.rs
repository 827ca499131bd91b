//! The user's choice of groups, and of the parameters that they share.

/// The number of groups that have a distinct colour and marker.
pub const MAX_GROUPS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum GroupBy {
    #[default]
    None,
    /// One group for each distinct value in this column.
    Column(usize),
    /// One group for the y column, and one for each of these further columns.
    YColumns(Vec<usize>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grouping {
    pub group_by: GroupBy,
    /// The names of the groups that are neither drawn nor fitted. A name stays valid when a filter
    /// or an edit renumbers the groups.
    pub hidden_names: Vec<String>,
    /// Ascending indices of the parameters that have one value for all groups.
    pub shared_parameters: Vec<usize>,
    /// Whether the visible points have one fit, as y columns that are replicates do.
    pub pools_y_columns: bool,
}

impl GroupBy {
    pub fn columns(&self) -> &[usize] {
        match self {
            Self::None => &[],
            Self::Column(column) => std::slice::from_ref(column),
            Self::YColumns(columns) => columns,
        }
    }

    pub(crate) fn columns_mut(&mut self) -> &mut [usize] {
        match self {
            Self::None => &mut [],
            Self::Column(column) => std::slice::from_mut(column),
            Self::YColumns(columns) => columns,
        }
    }

    /// Whether it is valid for a table of `column_count` columns.
    pub(crate) fn is_valid(&self, column_count: usize) -> bool {
        let columns = self.columns();
        columns.len() < MAX_GROUPS && columns.iter().all(|&column| column < column_count)
    }
}

impl Grouping {
    /// Removes the columns that `is_retained` rejects. Ends the grouping if that leaves none.
    pub(crate) fn retain_columns(&mut self, is_retained: &dyn Fn(usize) -> bool) {
        let has_columns = !self.group_by.columns().is_empty();
        if has_columns && !self.group_by.columns().iter().any(|&column| is_retained(column)) {
            *self = Self::default();
        } else if let GroupBy::YColumns(columns) = &mut self.group_by {
            columns.retain(|&column| is_retained(column));
        }
    }
}
