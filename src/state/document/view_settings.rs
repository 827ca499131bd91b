//! The view-specific settings of a document.

use super::fit_settings::FitSettings;
use super::score_settings::ScoreSettings;

#[derive(Clone, Debug, PartialEq)]
pub enum ViewSettings {
    Fit(Box<FitSettings>),
    Score(Box<ScoreSettings>),
}

/// A view that has a document.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Fit,
    Score,
}

impl View {
    pub(crate) const ALL: [Self; 2] = [Self::Fit, Self::Score];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Fit => "Fit",
            Self::Score => "Score",
        }
    }
}

impl ViewSettings {
    pub(crate) fn view(&self) -> View {
        match self {
            Self::Fit(_) => View::Fit,
            Self::Score(_) => View::Score,
        }
    }

    /// Whether `self` and `other` are equal, ignoring display options such as zoom and toggles.
    pub(crate) fn has_same_content(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fit(left), Self::Fit(right)) => left.has_same_content(right),
            (Self::Score(left), Self::Score(right)) => left.has_same_content(right),
            (Self::Fit(_), Self::Score(_)) | (Self::Score(_), Self::Fit(_)) => false,
        }
    }

    /// Mutable references to every column index in the settings, for reindexing.
    pub(crate) fn columns_mut(&mut self) -> Vec<&mut usize> {
        match self {
            Self::Fit(fit) => fit.columns_mut(),
            Self::Score(score) => score.columns_mut(),
        }
    }

    /// Returns the distinct indices of the columns in use, in ascending order.
    pub(crate) fn list_used_columns(&self) -> Vec<usize> {
        let mut columns: Vec<usize> =
            (self.clone().columns_mut().iter()).map(|column| **column).collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }
}
