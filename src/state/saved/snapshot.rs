//! A serialisable document, for messages to and from the worker.

use serde::{Deserialize, Serialize};

use crate::core::data::Table;
use crate::core::numeric::Shared;
use crate::state::document::Document;
use crate::state::saved::{DocumentHeader, LoadError};

#[derive(Serialize, Deserialize)]
pub struct DocumentSnapshot {
    header: Vec<u8>,
    pub tables: Vec<Table>,
}

impl DocumentSnapshot {
    pub(crate) fn from_document(document: &Document) -> Self {
        let tables = document.list_user_tables().into_iter();
        Self {
            header: DocumentHeader::from_document(document).to_bytes(),
            tables: tables.map(|table| Table::clone(table)).collect(),
        }
    }

    /// Omits the values of unused columns, so that the transfer cost is independent of them.
    pub fn for_export(document: &Document) -> Self {
        let (mut snapshot, mut used) = (
            Self::from_document(document),
            document.dataset.with_dependencies(document.settings.list_used_columns()),
        );
        used.extend(document.list_id_columns());
        if let Some(table) = snapshot.tables.first_mut().filter(|_| document.dataset.is_user_data) {
            // The first column is kept because it defines the row count.
            for (index, column) in table.columns.iter_mut().enumerate().skip(1) {
                if !used.contains(&index) {
                    column.values = Shared::default();
                    column.categories = column.categories.as_ref().map(|_| Shared::default());
                }
            }
        }
        snapshot
    }

    pub fn into_document(self) -> Result<Document, LoadError> {
        DocumentHeader::from_bytes(&self.header)?
            .into_document(self.tables.into_iter().map(Shared::new).collect())
    }
}
