//! How a table's columns correspond to those of its file.

use serde::{Deserialize, Serialize};

/// A source is a 0-based column index in the file. The default describes a table without a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceColumns {
    /// The number of columns in the file.
    pub count: u32,
    /// `(column, source)` pairs. A date may have several sources, such as its day and its time.
    pub links: Vec<(u32, u32)>,
    /// The index that each deleted column had when it was deleted, oldest first.
    pub deletions: Vec<u32>,
}

impl SourceColumns {
    /// Records that table column `column` was deleted, and reindexes the later ones.
    pub fn delete_column(&mut self, column: usize) {
        let column = column as u32;
        self.links.retain(|link| link.0 != column);
        self.links.iter_mut().for_each(|link| link.0 -= u32::from(link.0 > column));
        self.deletions.push(column);
    }

    /// The index that table column `column` would have if none had been deleted.
    pub fn find_original_index(&self, column: usize) -> usize {
        let deletions = self.deletions.iter().rev();
        deletions.fold(column, |index, &deleted| index + usize::from(index >= deleted as usize))
    }

    /// The sources of table column `column`, in the order in which their texts are joined.
    pub fn iter_sources(&self, column: usize) -> impl Iterator<Item = usize> + Clone {
        let links = self.links.iter().filter(move |link| link.0 as usize == column);
        links.map(|link| link.1 as usize)
    }
}
