//! An exercise: its specification, its initial state and the user's role.

use super::classroom::{Classroom, RevealStage};
use super::dataset::Dataset;
use super::view_settings::{View, ViewSettings};
use crate::core::numeric::Shared;

pub const MAX_TITLE_CHARS: usize = 100;
pub const MAX_INSTRUCTION_CHARS: usize = 1_000;

/// What students may not see or change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExerciseRules {
    pub lock_data: bool,
    /// Also prevents fixing or freeing parameters.
    pub lock_model: bool,
    /// Also hides what would reveal the best fit: least MAE, Report and the loss landscape.
    pub hide_best_fit: bool,
    /// Hides the MSE decomposition bar and the verdict's comparison with the best fit.
    pub hide_hints: bool,
    /// Hides all scores, for visual fitting.
    pub hide_mse: bool,
    /// Hides the green curve.
    pub hide_second_line: bool,
    /// Hides the display toggles, the sections and the table.
    pub hide_tools: bool,
    /// Hides a preset's separate test set. Not saved: `Document::rules` sets it for every student.
    pub hide_preset_test_set: bool,
}

impl ExerciseRules {
    /// The default rules of a new exercise: locked data and, in Fit, one curve and no best fit.
    pub(crate) fn default_for_view(view: View) -> Self {
        let is_fit = view == View::Fit;
        Self {
            lock_data: true,
            lock_model: is_fit,
            hide_best_fit: is_fit,
            hide_second_line: is_fit,
            hide_tools: is_fit,
            ..Self::default()
        }
    }

    /// Adds the restrictions of presentation mode, which shows only the plot and the cards.
    pub(crate) fn with_presentation_mode(self, hides_scores: bool) -> Self {
        Self {
            lock_data: true,
            lock_model: true,
            hide_tools: true,
            hide_mse: self.hide_mse || hides_scores,
            hide_best_fit: self.hide_best_fit || hides_scores,
            ..self
        }
    }

    pub(crate) fn shows_hints(self) -> bool {
        !self.hide_hints && !self.hide_mse
    }
}

/// The title, instruction and rules that the teacher sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExerciseSpec {
    pub title: String,
    pub instruction: String,
    pub rules: ExerciseRules,
}

/// The dataset and settings that an exercise starts from. The teacher's include the test rows.
#[derive(Clone, Debug, PartialEq)]
pub struct InitialState {
    pub dataset: Dataset,
    pub settings: ViewSettings,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExerciseRole {
    /// The exercise's author, to whom its rules do not apply.
    Teacher(Classroom),
    Student,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exercise {
    pub spec: ExerciseSpec,
    pub initial_state: Shared<InitialState>,
    pub role: ExerciseRole,
    /// A random number that distinguishes the codes of exercises with equal data and model.
    /// Zero in exercises of earlier releases.
    pub nonce: u16,
}

impl Exercise {
    /// Returns the rules that bind the teacher's presentation until the reveal lifts them.
    pub(crate) fn get_unrevealed_rules(&self, stage: RevealStage) -> ExerciseRules {
        let (rules, hides_best_fit) = (self.spec.rules, stage < RevealStage::BestFit);
        ExerciseRules {
            hide_mse: rules.hide_mse && stage < RevealStage::Scores,
            hide_best_fit: rules.hide_best_fit && hides_best_fit,
            hide_hints: rules.hide_hints && hides_best_fit,
            ..ExerciseRules::default()
        }
    }

    /// Whether `self` and `other` are equal, ignoring the submissions' display options.
    pub(crate) fn has_same_content(&self, other: &Self) -> bool {
        let has_same_submissions = match (&self.role, &other.role) {
            (ExerciseRole::Teacher(left), ExerciseRole::Teacher(right)) => {
                left.submissions == right.submissions
            }
            (left, right) => left == right,
        };
        has_same_submissions
            && (&self.spec, &self.initial_state) == (&other.spec, &other.initial_state)
    }
}

impl ExerciseSpec {
    pub(crate) fn is_within_limits(&self) -> bool {
        self.title.chars().count() <= MAX_TITLE_CHARS
            && self.instruction.chars().count() <= MAX_INSTRUCTION_CHARS
    }
}

/// What a new exercise that succeeds an existing one starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExerciseSource {
    /// The existing exercise's initial state, with its test rows.
    Original,
    /// The teacher's current dataset and settings, without the existing test rows.
    Screen,
}
