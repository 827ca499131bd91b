//! The submissions for an exercise. They are stored in records and backups, never in links.

use prost::Message;

use super::fit::{SavedSlider, decode_sliders, encode_sliders};
use crate::state::document::{Classroom, CodeBasis, RevealStage, Submission};

#[derive(Clone, PartialEq, Message)]
pub struct SavedClassroom {
    #[prost(message, repeated, tag = 1)]
    pub submissions: Vec<SavedSubmission>,
    #[prost(bool, tag = 2)]
    pub is_open: bool,
    #[prost(string, tag = 3)]
    pub stage: String,
    #[prost(bool, tag = 4)]
    pub hides_average: bool,
    #[prost(message, repeated, tag = 80)]
    pub draft_bases: Vec<SavedCodeBasis>,
    /// Whether only the exercise's initial dataset has the test rows.
    #[prost(bool, tag = 81)]
    pub has_separate_test_rows: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct SavedCodeBasis {
    #[prost(uint64, tag = 1)]
    pub hash: u64,
    #[prost(double, tag = 2)]
    pub origin: f64,
    #[prost(message, repeated, tag = 3)]
    pub sliders: Vec<SavedSlider>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SavedSubmission {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(string, tag = 2)]
    pub code: String,
    #[prost(bool, tag = 3)]
    pub is_distinct: bool,
    #[prost(bool, tag = 80)]
    pub is_name_from_column: bool,
    #[prost(bool, tag = 81)]
    pub is_removed: bool,
}

fn get_stage_id(stage: RevealStage) -> &'static str {
    match stage {
        RevealStage::Lines => "",
        RevealStage::Scores => "scores",
        RevealStage::BestFit => "best-fit",
        RevealStage::TestSet => "kept-back",
    }
}

impl SavedClassroom {
    pub(crate) fn from_classroom(classroom: &Classroom) -> Self {
        let to_saved = |Submission { name, is_name_from_column, code, is_distinct, is_removed }| {
            SavedSubmission { name, code, is_distinct, is_name_from_column, is_removed }
        };
        let to_saved_basis = |&CodeBasis { hash, origin, ref sliders }| SavedCodeBasis {
            hash,
            origin,
            sliders: encode_sliders(sliders),
        };
        Self {
            draft_bases: classroom.draft_bases.iter().map(to_saved_basis).collect(),
            has_separate_test_rows: !classroom.has_test_rows_in_dataset,
            submissions: classroom.submissions.iter().cloned().map(to_saved).collect(),
            is_open: classroom.is_open,
            stage: get_stage_id(classroom.stage).into(),
            hides_average: classroom.hides_average,
        }
    }

    pub(crate) fn into_classroom(self) -> Classroom {
        let from_saved =
            |SavedSubmission { name, code, is_distinct, is_name_from_column, is_removed }| {
                Submission { name, is_name_from_column, code, is_distinct, is_removed }
            };
        let from_saved_basis = |&SavedCodeBasis { hash, origin, ref sliders }| CodeBasis {
            hash,
            origin,
            sliders: decode_sliders(sliders),
        };
        Classroom {
            draft_bases: self.draft_bases.iter().map(from_saved_basis).collect(),
            has_test_rows_in_dataset: !self.has_separate_test_rows,
            submissions: Vec::from_iter(self.submissions.into_iter().map(from_saved)).into(),
            is_open: self.is_open,
            stage: RevealStage::ALL
                .into_iter()
                .find(|&stage| get_stage_id(stage) == self.stage)
                .unwrap_or_default(),
            hides_average: self.hides_average,
        }
    }
}
