//! View models for the "My work" list.

use std::cmp::Reverse;

use super::document_store::DocumentStore;
use super::jobs::StorageError;
use crate::core::text::{format_count_with_noun, format_significant};
use crate::state::saved::{ItemId, ItemSummary};

#[derive(Clone, Debug, PartialEq)]
pub struct ListItem {
    pub id: ItemId,
    /// The title, with a numeric suffix if other items have the same title.
    pub label: String,
    pub summary: ItemSummary,
    pub error: Option<StorageError>,
}

/// The header's warning about unsaved documents.
#[derive(Clone, Debug, PartialEq)]
pub struct SaveWarning {
    pub label: String,
    pub error: StorageError,
}

impl ListItem {
    /// Returns text such as `Fit · 30 rows · 480 bytes`.
    pub fn format_description(&self) -> String {
        let summary = &self.summary;
        let kind = match summary.is_teacher_role {
            Some(true) => "Exercise that you set",
            Some(false) => "Your answer to an exercise",
            None => summary.view.name(),
        };
        let size = match summary.table_bytes as f64 {
            0.0 => String::new(),
            ..1e3 => format!(" · {} bytes", summary.table_bytes),
            bytes @ ..1e6 => format!(" · {} KB", format_significant(bytes / 1e3, 3)),
            bytes => format!(" · {} MB", format_significant(bytes / 1e6, 3)),
        };
        format!("{kind} · {}{size}", format_count_with_noun(summary.row_count, "row"))
    }

    /// Returns text such as `5 minutes ago`. `now_ms` is in milliseconds since the Unix epoch.
    pub fn format_age(&self, now_ms: u64) -> String {
        format_age(self.summary.modified_ms, now_ms)
    }

    /// Returns the label for the "Data set" selector.
    pub fn format_option_label(&self) -> String {
        match self.error {
            Some(_) => format!("{} (not saved)", self.label),
            None => self.label.clone(),
        }
    }
}

impl DocumentStore {
    /// Returns all items, most recently modified first.
    pub(crate) fn list_items(&self) -> Vec<ListItem> {
        let unsaved = self.iter_unsaved().filter(|(_, unsaved)| !unsaved.is_view_only);
        let unsaved = unsaved.map(|(tracked, unsaved)| {
            let summary = tracked.build_header(&unsaved.document).summarise(tracked.id);
            (tracked.id, summary, unsaved.error)
        });
        let stored = (self.stored.iter()).map(|(id, summary)| (*id, summary.clone(), None));
        let mut items: Vec<ListItem> = Vec::new();
        for (id, summary, error) in unsaved.chain(stored) {
            if items.iter().all(|item| item.id != id) {
                let index = items
                    .partition_point(|item| to_sort_key(&item.summary) < to_sort_key(&summary));
                let label = summary.title.clone();
                items.insert(index, ListItem { id, label, summary, error });
            }
        }
        for index in 0..items.len() {
            let title = &items[index].summary.title;
            let count_same_title =
                |slice: &[ListItem]| slice.iter().filter(|i| i.summary.title == *title).count();
            if count_same_title(&items) > 1 {
                items[index].label = format!("{title} #{}", count_same_title(&items[index..]));
            }
        }
        items
    }

    pub(crate) fn save_warning(&self) -> Option<SaveWarning> {
        let unsaved = self.iter_unsaved().filter(|(_, unsaved)| !unsaved.is_view_only);
        let errors: Vec<StorageError> = unsaved.filter_map(|(_, unsaved)| unsaved.error).collect();
        Some(SaveWarning {
            error: *errors.last()?,
            label: match errors.len() {
                1 => "Not saved".into(),
                count => format!("{count} not saved"),
            },
        })
    }
}

fn to_sort_key(summary: &ItemSummary) -> Reverse<u64> {
    Reverse(summary.modified_ms)
}

pub(super) fn format_age(modified_ms: u64, now_ms: u64) -> String {
    let minutes = (now_ms.saturating_sub(modified_ms) / 60_000) as usize;
    let age = match minutes {
        0 => return "just now".into(),
        1..60 => format_count_with_noun(minutes, "minute"),
        60..1440 => format_count_with_noun(minutes / 60, "hour"),
        _ => format_count_with_noun(minutes / 1440, "day"),
    };
    format!("{age} ago")
}
