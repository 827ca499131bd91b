//! The worker's job: fits and cross-validates each candidate, then ranks them as Score does.

use serde::{Deserialize, Serialize};

use super::candidates::{Candidate, SuitabilityError, list_candidates};
use crate::core::data::{Column, Observations, Table};
use crate::core::fitting::cross_validation::{FoldError, FoldScheme, predict_held_out};
use crate::core::measures::{Measure, Scores};
use crate::core::models::Curve;
use crate::core::numeric::{Interval, find_min_max};
use crate::state::document::Section;
use crate::state::fit::FitAnalysis;
use crate::state::score::{ModelComparison, Ranking};
use crate::state::streaming_job::StreamingJob;

/// A smaller group is omitted, since not even a line could be cross-validated on it.
pub(super) const MIN_GROUP_POINTS: usize = 3;
/// An RMSE below this fraction of the range of y is rounding error, so that exact models tie.
const EXACT_FIT_TOLERANCE: f64 = 1e-10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ComparisonRequest {
    pub(super) candidates: Vec<Candidate>,
    /// The training set of each group. Groups are fitted separately, and scored together.
    pub(super) training_sets: Vec<Observations>,
    /// The test set of each group, which may be empty.
    pub(super) test_sets: Vec<Observations>,
}

/// A model's fit, and its unweighted MSEs of y.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelScores {
    /// The curve of each group.
    pub curves: Vec<Curve>,
    pub training_mse: f64,
    pub cross_validated_mse: Result<f64, FoldError>,
    pub test_mse: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RankedModel {
    pub candidate_index: usize,
    pub rank: usize,
    /// Whether the 95% interval of its paired difference from the best model excludes zero.
    pub is_clearly_worse: bool,
}

/// One `Model` is emitted for each candidate, in order, and then the `Ranking`, best first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ComparisonPart {
    Model(Result<ModelScores, SuitabilityError>),
    Ranking(Vec<RankedModel>),
}

fn concatenate_y(groups: &[Observations]) -> Vec<f64> {
    groups.iter().flat_map(|group| group.y.values.iter().copied()).collect()
}

fn predict_groups(curves: &[Curve], groups: &[Observations]) -> Vec<f64> {
    let pairs = curves.iter().zip(groups);
    pairs.flat_map(|(curve, group)| curve.predict_all(&group.x.values)).collect()
}

/// Returns the MSE of `predicted`, which is set to `actual` if they differ only by rounding error.
fn score_predictions(actual: &[f64], predicted: &mut [f64]) -> Option<f64> {
    let scores = Scores::from_predictions(actual, predicted)?;
    let extent = find_min_max(actual).map(|(low, high)| Interval::new(low, high))?;
    let rounding_error = 64.0 * f64::EPSILON * extent.max_magnitude();
    if scores.rmse() > EXACT_FIT_TOLERANCE * extent.width() + rounding_error {
        return Some(scores.mse);
    }
    predicted.copy_from_slice(actual);
    Some(0.0)
}

/// Ranks the columns of `table` after the first, which holds the actual values.
/// `candidate_indices` has the candidate of each of those columns.
fn rank_predictions(table: &Table, candidate_indices: &[usize]) -> Vec<RankedModel> {
    let columns: Vec<usize> = (1..table.columns.len()).collect();
    let ranking = Ranking::new(&ModelComparison::new(table, 0, &columns), Measure::Mse);
    let ranked = ranking.models().filter_map(|entry| {
        Some(RankedModel {
            candidate_index: candidate_indices[entry.model.column? - 1],
            rank: entry.rank?,
            is_clearly_worse: entry.difference.is_some_and(|gap| gap.is_significant()),
        })
    });
    ranked.collect()
}

impl ComparisonRequest {
    /// `None` if there are no points, some lack a valid uncertainty, or an exercise hides the fit.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let points = &analysis.problem.points;
        let can_compare = analysis.rules.lists_section(Section::CompareModels)
            && !points.training.is_empty()
            && points.rows_without_weight.is_empty();
        let groups = points.groups.iter().map(|group| &group.points);
        let mut parts: Vec<_> = groups.filter(|part| !part.training.is_empty()).collect();
        if parts.is_empty() {
            parts.push(points);
        } else if parts.iter().any(|part| part.training.len() >= MIN_GROUP_POINTS) {
            parts.retain(|part| part.training.len() >= MIN_GROUP_POINTS);
        }
        can_compare.then(|| Self {
            candidates: list_candidates(&analysis.settings),
            training_sets: parts.iter().map(|part| part.training.observations.clone()).collect(),
            test_sets: parts.iter().map(|part| part.test.observations.clone()).collect(),
        })
    }

    pub(super) fn count_points(&self) -> usize {
        self.training_sets.iter().map(Observations::len).sum()
    }

    pub(super) fn fold_scheme(&self) -> FoldScheme {
        FoldScheme::from_point_count(self.count_points())
    }

    /// Returns the scores of `candidate`, and its held-out predictions of `actual` if it has any.
    fn evaluate_candidate(
        &self,
        candidate: &Candidate,
        actual: &[f64],
    ) -> Result<(ModelScores, Vec<f64>), SuitabilityError> {
        let fits = candidate.fit_groups(&self.training_sets)?;
        let curves: Vec<Curve> = fits.into_iter().map(|fit| fit.curve).collect();
        let training_mse =
            score_predictions(actual, &mut predict_groups(&curves, &self.training_sets))
                .ok_or(SuitabilityError::OutsideDomain)?;
        let test_mse = score_predictions(
            &concatenate_y(&self.test_sets),
            &mut predict_groups(&curves, &self.test_sets),
        );
        let mut held_out = Vec::with_capacity(actual.len());
        let cross_validated_mse = (curves.iter().zip(&self.training_sets))
            .try_for_each(|(curve, group)| {
                let problem = candidate.create_problem(group);
                held_out.extend(predict_held_out(&problem, curve, self.fold_scheme())?);
                Ok(())
            })
            .and_then(|()| score_predictions(actual, &mut held_out).ok_or(FoldError::Undefined));
        Ok((ModelScores { curves, training_mse, cross_validated_mse, test_mse }, held_out))
    }
}

impl StreamingJob for ComparisonRequest {
    type Part = ComparisonPart;

    fn run(&self, emit: &mut dyn FnMut(ComparisonPart)) {
        let mut columns = vec![Column::new("", "", concatenate_y(&self.training_sets))];
        let (actual, mut candidate_indices) = (columns[0].values.clone(), Vec::new());
        for (index, candidate) in self.candidates.iter().enumerate() {
            let result = self.evaluate_candidate(candidate, &actual).map(|(scores, held_out)| {
                if scores.cross_validated_mse.is_ok() {
                    columns.push(Column::new("", "", held_out));
                    candidate_indices.push(index);
                }
                scores
            });
            emit(ComparisonPart::Model(result));
        }
        emit(ComparisonPart::Ranking(rank_predictions(&Table::new(columns), &candidate_indices)));
    }
}
