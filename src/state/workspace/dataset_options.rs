//! The options of the "Data set" select: presets, then user data.

use mse_deferred::deferred;

use super::Workspace;
use crate::core::data::datasets::generate_random_points;
use crate::state::document::{Dataset, Document, Preset, RANDOM_TITLE, View};
use crate::state::saved::{ItemId, ItemSummary};
use crate::state::session::Memo;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DatasetOption {
    Preset(Preset),
    Item(ItemId),
    Random,
    Blank,
    /// The open document, when it matches no other option.
    Current,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DatasetOptions {
    pub options: Vec<(String, DatasetOption)>,
    pub selected_index: usize,
}

impl DatasetOptions {
    /// `None` when no document is open.
    pub(crate) fn from_workspace(workspace: &Workspace) -> Option<Self> {
        let (document, items) = (workspace.document()?, workspace.items());
        let presets: &[Preset] = match document.view() {
            View::Fit => &Preset::FIT_PRESETS,
            View::Score => &Preset::SCORE_PRESETS,
        };
        let presets = presets
            .iter()
            .map(|&preset| (preset.metadata().name.into(), DatasetOption::Preset(preset)));
        // A preset's option restores the curves saved on it, so those items are not listed.
        let is_user_data =
            |summary: &ItemSummary| summary.view == document.view() && summary.preset.is_none();
        let user_items = items.iter().filter(|item| is_user_data(&item.summary));
        let mut options: Vec<(String, DatasetOption)> = presets
            .chain(
                (document.view() == View::Fit)
                    .then(|| ("New random points".into(), DatasetOption::Random)),
            )
            .chain(
                user_items.map(|item| (item.format_option_label(), DatasetOption::Item(item.id))),
            )
            .chain([("Type your own…".into(), DatasetOption::Blank)])
            .collect();
        // An option that creates a document stays selected until that document is saved. A new
        // option for it would take the selection, and an arrow key could not get past them.
        let dataset = &document.dataset;
        let is_blank = dataset.is_manually_entered() && dataset.table.row_count() == 0;
        let candidates = [
            workspace.find_item_id(&document).map(DatasetOption::Item),
            document.dataset.unmodified_preset().map(DatasetOption::Preset),
            (dataset.title == RANDOM_TITLE).then_some(DatasetOption::Random),
            is_blank.then_some(DatasetOption::Blank),
        ];
        let find_index = |choice| options.iter().position(|(_, option)| *option == choice);
        let selected_index =
            candidates.into_iter().flatten().find_map(find_index).unwrap_or_else(|| {
                options.push((document.title().into(), DatasetOption::Current));
                options.len() - 1
            });
        Some(Self { options, selected_index })
    }
}

impl DatasetOption {
    #[deferred]
    pub(crate) fn open_in(self, workspace: &mut Workspace) {
        match (self, workspace.document()) {
            (Self::Preset(preset), _) => workspace.open_preset(preset),
            (Self::Item(id), _) => workspace.open_item(id),
            (Self::Blank, Some(current)) => {
                let dataset = Dataset::new_empty(match current.view() {
                    View::Fit => &["x", "y"],
                    View::Score => &["Actual", "Predicted"],
                });
                workspace.open(current.with_dataset(dataset, &Memo::default()));
            }
            (Self::Random, Some(current)) => {
                let dataset = Dataset::from_user_table(
                    RANDOM_TITLE,
                    generate_random_points(workspace.generate_id()),
                );
                workspace.open_as_baseline(
                    current
                        .propagate_assignment(Document::new_manual_fit(dataset, &Memo::default())),
                );
            }
            (Self::Random | Self::Blank, None) | (Self::Current, _) => {}
        }
    }
}
