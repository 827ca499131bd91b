//! Reads a teacher's exercise for a backup file, and opens such a file.

use super::tab::{ReadPurpose, Workspace};
use crate::state::display::Notification;
use crate::state::document::Document;
use crate::state::saved::ItemId;

impl Workspace {
    /// Reads item `id`, which `take_backup` then returns.
    pub fn request_backup(&mut self, id: ItemId) {
        self.request_document(id, ReadPurpose::Backup);
    }

    pub fn take_backup(&mut self) -> Option<Document> {
        self.backup.take()
    }

    /// Opens the `document` of a `.mselab` file as a new item, so that it overwrites nothing.
    pub fn open_file(&mut self, document: Document) {
        if document.classroom().is_some() {
            self.notice = Some(Notification::Status(format!(
                "Opened the private backup of “{}”. Keep the file from the students: it holds \
                their answers and any kept-back points.",
                document.title()
            )));
        }
        self.open(document);
    }
}
