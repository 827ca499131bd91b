//! The saved groups of the Fit view.

use prost::Message;

use crate::state::document::{GroupBy, Grouping};

#[derive(Clone, PartialEq, Message)]
pub struct SavedGrouping {
    /// The one group column, or the further y columns.
    #[prost(uint32, repeated, tag = 1)]
    pub columns: Vec<u32>,
    #[prost(bool, tag = 2)]
    pub has_y_columns: bool,
    #[prost(string, repeated, tag = 3)]
    pub hidden_names: Vec<String>,
    #[prost(uint32, repeated, tag = 4)]
    pub shared_parameters: Vec<u32>,
    #[prost(bool, tag = 120)]
    pub pools_y_columns: bool,
}

impl SavedGrouping {
    /// `None` for ungrouped data.
    pub(super) fn from_grouping(grouping: &Grouping) -> Option<Self> {
        let encode = |indices: &[usize]| indices.iter().map(|&index| index as u32).collect();
        (grouping.group_by != GroupBy::None).then(|| Self {
            columns: encode(grouping.group_by.columns()),
            has_y_columns: matches!(grouping.group_by, GroupBy::YColumns(_)),
            hidden_names: grouping.hidden_names.clone(),
            shared_parameters: encode(&grouping.shared_parameters),
            pools_y_columns: grouping.pools_y_columns,
        })
    }

    pub(super) fn into_grouping(self) -> Grouping {
        let decode = |indices: &[u32]| indices.iter().map(|&index| index as usize).collect();
        Grouping {
            group_by: match self.columns.first() {
                _ if self.has_y_columns => GroupBy::YColumns(decode(&self.columns)),
                Some(&column) => GroupBy::Column(column as usize),
                None => return Grouping::default(),
            },
            hidden_names: self.hidden_names,
            shared_parameters: decode(&self.shared_parameters),
            pools_y_columns: self.pools_y_columns,
        }
    }
}
