//! Downloads a teacher's backup file.

use wasm_bindgen_futures::spawn_local;

use crate::state::class::{format_backup_name, format_backup_notice};
use crate::state::document::Document;
use crate::state::saved::encode_file;
use crate::ui::download::save_in_parts;
use crate::ui::notices::Notifier;

pub fn save_backup(document: Document, notifier: Notifier) {
    spawn_local(async move {
        let name = format_backup_name(&document);
        match encode_file(&document) {
            Ok(parts) => {
                // A failed download replaces this notice.
                notifier.show_info(&format_backup_notice(&name));
                save_in_parts(&name, parts, &notifier).await;
            }
            Err(reason) => notifier.show_export_failure(&reason),
        }
    });
}
