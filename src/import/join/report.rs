//! The summary of a join that is shown to the user.

use serde::{Deserialize, Serialize};

pub const MAX_LISTED_IDS: usize = 100;

/// A count of ids, with the first `MAX_LISTED_IDS` of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IdList {
    pub count: usize,
    pub sample: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JoinReport {
    pub file_name: String,
    /// The names of the key columns. Empty if rows were matched by position.
    pub keys: Vec<String>,
    pub matched: usize,
    /// In the table, but not in the file.
    pub missing: IdList,
    /// In the file, but not in the table.
    pub extra: IdList,
    /// Duplicated in the table or the file, so none of their rows was matched.
    pub repeated: IdList,
    pub warnings: Vec<String>,
}

impl IdList {
    pub(super) fn add(&mut self, id: impl FnOnce() -> String) {
        self.count += 1;
        if self.sample.len() < MAX_LISTED_IDS {
            self.sample.push(id());
        }
    }
}
