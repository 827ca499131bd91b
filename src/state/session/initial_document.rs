//! The initial document for a preset or for new data.

use super::memo::Memo;
use crate::core::data::ResponseScale;
use crate::core::data::column_inference::infer_fit_columns;
use crate::core::models::Model;
use crate::core::numeric::PerAxis;
use crate::state::document::{
    Dataset, DisplayToggle, Document, FitSettings, GroupBy, Preset, ScoreSettings, View,
    ViewSettings,
};

impl Document {
    /// Creates a Fit document with inferred columns and the best fit visible.
    pub fn new_fit(dataset: Dataset, memo: &Memo) -> Self {
        let mut document = Self::new_manual_fit(dataset, memo);
        if let ViewSettings::Fit(settings) = &mut document.settings {
            settings.show_only_best_fit();
        }
        document
    }

    /// Like `new_fit`, with the user curves visible instead of the best fit.
    pub fn new_manual_fit(dataset: Dataset, memo: &Memo) -> Self {
        let (x, y) = infer_fit_columns(&dataset.table);
        let settings = FitSettings::new(&dataset, PerAxis::new(x, y), Model::Line, &memo.fit);
        Self::new(dataset, ViewSettings::Fit(Box::new(settings)))
    }

    /// Creates a Score document with inferred columns.
    pub fn new_score(dataset: Dataset) -> Self {
        let settings = ScoreSettings::infer_from_table(&dataset.table);
        Self::new(dataset, ViewSettings::Score(Box::new(settings)))
    }

    /// Creates a document for `dataset` in the same view as `self`, with a new `DocumentId`.
    pub fn with_dataset(&self, dataset: Dataset, memo: &Memo) -> Self {
        self.propagate_assignment(match self.view() {
            View::Fit if self.rules().hide_best_fit => Self::new_manual_fit(dataset, memo),
            View::Fit => Self::new_fit(dataset, memo),
            View::Score => Self::new_score(dataset),
        })
    }

    /// Creates a document in the initial state of `preset`.
    pub fn from_preset(from_preset: Preset, memo: &Memo) -> Self {
        let (metadata, dataset) = (from_preset.metadata(), Dataset::from_preset(from_preset));
        if Preset::SCORE_PRESETS.contains(&from_preset) {
            return Self::new_score(dataset);
        }
        let mut settings =
            FitSettings::new(&dataset, PerAxis::new(0, 1), metadata.model.clone(), &memo.fit);
        settings.grouping.group_by = metadata.group_column.map_or(GroupBy::None, GroupBy::Column);
        let is_log_scale =
            metadata.model.response_scale() == ResponseScale::LnY && !metadata.shows_best_fit;
        settings.display.set(DisplayToggle::LogY, is_log_scale);
        settings.display.set(DisplayToggle::LogX, is_log_scale && metadata.model.is_log_log());
        settings.display.set(DisplayToggle::Squares, metadata.shows_squares);
        // This preset exists to compare the fit of ln y with the fit of y.
        settings.display.set(DisplayToggle::BestForY, from_preset == Preset::Moore);
        if metadata.shows_best_fit {
            settings.show_only_best_fit();
        }
        Self::new(dataset, ViewSettings::Fit(Box::new(settings)))
    }

    /// Equals the default document of the Fit view, but links no solver and no column inference.
    pub fn for_first_visit(memo: &Memo) -> Self {
        let dataset = Dataset::from_preset(Preset::SixPoints);
        let lines = Preset::SixPoints.metadata().initial_lines;
        let settings =
            FitSettings::from_lines(&dataset, lines.as_slice().as_flattened(), &memo.fit);
        Self::new(dataset, ViewSettings::Fit(Box::new(settings)))
    }

    /// Returns the default document of `view`.
    pub fn default_for_view(view: View) -> Self {
        let preset = match view {
            View::Fit => Preset::SixPoints,
            View::Score => Preset::FiveHouses,
        };
        Self::from_preset(preset, &Memo::default())
    }
}
