//! The class's answers, scored on the exercise's points.

use super::base32::repair_code;
use super::code::{AnswerCodec, DecodeError};
use super::students::{Entry, group_by_student};
use crate::core::data::{Observations, ResponseScale};
use crate::core::measures::{ErrorSums, Scores};
use crate::core::models::Curve;
use crate::state::document::{
    Exercise, ExerciseRole, PartitionedPoints, RevealStage, Submission, ViewSettings,
};

pub(super) const NO_NAME: &str = "No name";

/// A score is `None` where there are no such points, or the curve is undefined at one of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AnswerScores {
    pub training: Option<Scores>,
    pub test: Option<Scores>,
}

#[derive(Clone, Debug)]
pub struct ScoredAnswer {
    pub name: String,
    pub curve: Curve,
    pub scores: AnswerScores,
    /// Indices of all this student's submissions, including copies of one code.
    pub submission_indices: Vec<usize>,
    /// Indices of one submission for each distinct code. The last is the one that is scored.
    pub version_indices: Vec<usize>,
    pub is_from_draft: bool,
}

#[derive(Debug)]
pub struct ClassResults {
    /// Each student's latest answer, in order of first submission.
    pub answers: Vec<ScoredAnswer>,
    /// Submissions that could not be decoded, each with its index and error.
    pub rejected: Vec<(usize, Submission, DecodeError)>,
    pub average: AnswerScores,
    pub has_test_set: bool,
    /// The response scale of the exercise's model. Answers with other models are scored on it too.
    response_scale: ResponseScale,
}

fn predict_on_scale(curve: &Curve, response_scale: ResponseScale, x: &[f64]) -> Vec<f64> {
    match curve.model.response_scale() == response_scale {
        true => curve.evaluate_responses(x),
        false => curve.predict_all(x).into_iter().map(|y| response_scale.transform_y(y)).collect(),
    }
}

fn compute_scores(
    predicted: &[f64],
    response_scale: ResponseScale,
    points: &Observations,
) -> Option<Scores> {
    let mut sums = ErrorSums::default();
    sums.add(
        predicted,
        points.responses(response_scale),
        points.weights(response_scale),
        |value| value,
    );
    sums.to_scores()
}

fn compute_answer_scores(
    points: &PartitionedPoints,
    score: &dyn Fn(&Observations) -> Option<Scores>,
) -> AnswerScores {
    AnswerScores {
        training: score(&points.training.observations),
        test: score(&points.test.observations),
    }
}

impl ClassResults {
    /// Returns `None` if the exercise accepts no submissions: see `AnswerCodec::new`.
    pub fn new(exercise: &Exercise) -> Option<Self> {
        let (start, codec) = (&exercise.initial_state, AnswerCodec::new(exercise)?);
        let (ExerciseRole::Teacher(classroom), ViewSettings::Fit(settings)) =
            (&exercise.role, &start.settings)
        else {
            return None;
        };
        let (points, response_scale) =
            (settings.partition_visible_points(&start.dataset), settings.model.response_scale());
        let mut results = Self {
            answers: Vec::new(),
            rejected: Vec::new(),
            average: AnswerScores::default(),
            has_test_set: !points.test.is_empty(),
            response_scale,
        };
        results.decode_submissions(&classroom.submissions, &codec);
        for answer in &mut results.answers {
            let curve = &answer.curve;
            answer.scores =
                compute_answer_scores(&points, &|observations| match curve.model.response_scale()
                    == response_scale
                {
                    // Use the student's code path, so that the scores are identical.
                    true => curve.compute_scores(observations),
                    false => compute_scores(
                        &predict_on_scale(curve, response_scale, &observations.x.values),
                        response_scale,
                        observations,
                    ),
                });
        }
        results.average = compute_answer_scores(&points, &|observations| {
            compute_scores(
                &results.compute_mean_predictions(&observations.x.values),
                response_scale,
                observations,
            )
        });
        Some(results)
    }

    fn decode_submissions(&mut self, submissions: &[Submission], codec: &AnswerCodec) {
        let mut entries = Vec::new();
        for (index, submission) in submissions.iter().enumerate() {
            match codec.decode(&submission.code) {
                Ok(answer) => entries.push(Entry::new(index, submission, answer)),
                Err(_) if submission.is_removed => {}
                Err(error) => self.rejected.push((index, submission.clone(), error)),
            }
        }
        // A damaged code needs no attention once its intact copy is present.
        self.rejected.retain(|(_, damaged, _)| {
            repair_code(&damaged.code).is_none_or(|code| {
                let repaired = Submission { code, ..damaged.clone() };
                let (name_key, code_key) = (repaired.name_key(), repaired.code_key());
                let mut copies = entries.iter().filter(|entry| entry.code_key == code_key);
                !copies.any(|copy| name_key.is_empty() || copy.name_key == name_key)
            })
        });
        let to_indices = |entries: &[&Entry]| entries.iter().map(|entry| entry.index).collect();
        for student in group_by_student(&entries) {
            let (name, latest) = (student.name(), &student.latest().answer);
            self.answers.push(ScoredAnswer {
                name: if name.is_empty() { NO_NAME } else { name }.into(),
                curve: latest.curve.clone(),
                scores: AnswerScores::default(),
                submission_indices: to_indices(&student.entries),
                version_indices: to_indices(&student.versions),
                is_from_draft: latest.is_from_draft,
            });
        }
    }

    /// Returns `stage`, limited to `BestFit` if the exercise has no test set.
    pub(crate) fn clamp_stage(&self, stage: RevealStage) -> RevealStage {
        match stage == RevealStage::TestSet && !self.has_test_set {
            true => RevealStage::BestFit,
            false => stage,
        }
    }

    /// The answers that have a score, and so count towards the average.
    pub(crate) fn scored_answers(&self) -> impl Iterator<Item = &ScoredAnswer> {
        self.answers.iter().filter(|answer| answer.scores.training.is_some())
    }

    /// Returns the scored answers' mean prediction at each `x`, on the response scale. NaN if none.
    fn compute_mean_predictions(&self, x: &[f64]) -> Vec<f64> {
        let (mut sums, count) = (vec![0.0; x.len()], self.scored_answers().count() as f64);
        for answer in self.scored_answers() {
            for (sum, value) in
                sums.iter_mut().zip(predict_on_scale(&answer.curve, self.response_scale, x))
            {
                *sum += value;
            }
        }
        sums.into_iter().map(|sum| sum / count).collect()
    }

    /// The class's average curve: y at each x.
    pub(crate) fn predict_average(&self, x: &[f64]) -> Vec<f64> {
        self.compute_mean_predictions(x)
            .into_iter()
            .map(|mean| self.response_scale.to_y(mean))
            .collect()
    }
}
