//! View models for the Class screens, with formatted numbers and messages.

mod exercise_form;
mod issues;
mod ranking;
mod summary;

pub use exercise_form::{ExerciseForm, HoldOutSelector, RuleCheckbox};
pub use issues::{SubmissionIssue, list_submission_issues};
pub use ranking::{ClassRanking, RankedAnswer, build_results_sheet};
pub use summary::ClassSummary;
