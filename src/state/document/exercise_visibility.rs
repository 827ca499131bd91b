//! The controls that an exercise's `ExerciseRules` leave visible.

use super::curve_id::UserCurveId;
use super::dataset::Dataset;
use super::exercise::ExerciseRules;
use super::fit_settings::Section;

impl ExerciseRules {
    pub fn shows_line_card(self, colour: UserCurveId) -> bool {
        colour == UserCurveId::Red || !self.hide_second_line
    }

    /// Whether the list of sections includes `section`. `hide_tools` hides the whole list.
    pub fn lists_section(self, section: Section) -> bool {
        match section {
            Section::Predict | Section::Residuals => true,
            Section::Report | Section::Landscape => !self.hide_best_fit,
            Section::CompareModels => !self.hide_best_fit && !self.hide_mse,
        }
    }

    /// Whether Fit's curves can be opened in Score, which is a tool and displays the MSE.
    pub fn allows_scoring(self) -> bool {
        !self.hide_tools && !self.hide_mse
    }

    /// Whether Fit uses its layout for manual data entry.
    pub fn shows_entry_layout(self, sheet: &Dataset) -> bool {
        sheet.is_manually_entered() && !self.lock_data
    }
}
