//! The name and description of a teacher's backup file, which holds the unredacted document.

use crate::state::document::Document;
use crate::state::export::to_file_stem;
use crate::state::saved::FILE_EXTENSION;

pub fn format_backup_name(document: &Document) -> String {
    format!("{}-PRIVATE-backup.{FILE_EXTENSION}", to_file_stem(document.title()))
}

/// Returns the notice that accompanies the download of the backup called `file_name`.
pub fn format_backup_notice(file_name: &str) -> String {
    format!(
        "“{file_name}” is private: it holds the students’ names and answers, the kept-back points \
        and all your columns. “Open file” opens it on any computer."
    )
}
