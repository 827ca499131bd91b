//! Caches the Fit view's expensive results until their inputs change.

use super::prediction::Prediction;
use super::problem::Problem;
use crate::core::data::{Table, Viewport};
use crate::core::measures::Scores;
use crate::core::models::{Curve, Model};
use crate::core::numeric::{Interval, PerAxis, Shared};
use crate::state::cooperative::{block_on, yield_now};
use crate::state::display::Computed;
use crate::state::document::{
    CurveId, Dataset, FitKind, FitSettings, GroupBy, MAX_GROUPS, PartitionedPoints, PointSelection,
};
use crate::state::memo_cell::MemoCell;

/// Above this point count, even throttled scoring (10 passes per second) would delay a drag.
const MAX_POINTS_DURING_DRAG: usize = 1_200_000;

/// How often the results are recomputed, which limits the cost of each update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UpdateRate {
    /// On every animation frame of a drag.
    EveryFrame,
    /// A few times per second during a drag.
    Throttled,
    Idle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurveScores {
    /// Often ready while `training` is still pending.
    pub mse: Computed<f64>,
    /// Scores of the model's response (y or ln y) on the training points.
    pub training: Computed<Scores>,
    pub test: Computed<Scores>,
    /// For a model of ln y, the scores on the original y scale.
    pub original: Computed<Scores>,
}

type PointsKey = (Shared<Table>, PointSelection);
type ProblemKey = (Shared<PartitionedPoints>, Model, f64, Vec<Option<f64>>, Vec<usize>);
/// The ungrouped points, the groups' source, the names of the hidden groups and `pools_y_columns`.
type GroupsKey = (Shared<PartitionedPoints>, GroupBy, Vec<String>, bool);
type CurveKey = (Shared<Problem>, Curve);
/// The curve, its id and the prediction inputs.
type PredictionKey = (CurveKey, CurveId, PerAxis<Option<f64>>, PerAxis<Vec<f64>>);
/// The points, the zoom and the log-scale flag of each axis.
type ViewportKey = (Shared<PartitionedPoints>, PerAxis<Option<Interval>>, PerAxis<bool>);

#[derive(Default)]
pub struct FitMemo {
    points: MemoCell<PointsKey, Shared<PartitionedPoints>>,
    grouped_points: MemoCell<GroupsKey, Shared<PartitionedPoints>>,
    problem: MemoCell<ProblemKey, Shared<Problem>>,
    user_scores: [MemoCell<CurveKey, CurveScores>; 2],
    /// Indexed by `FitKind`, then by group.
    fit_scores: [[MemoCell<CurveKey, CurveScores>; MAX_GROUPS]; 3],
    pub(super) prediction: MemoCell<PredictionKey, Shared<Prediction>>,
    /// The last idle viewport, reused while a curve is dragged.
    pub(super) viewport: MemoCell<ViewportKey, Viewport>,
    /// Each group's last best fit, displayed while the next is pending.
    pub(super) last_best: MemoCell<(Model, PerAxis<usize>), Vec<Curve>>,
}

impl FitMemo {
    pub(crate) fn get_points(
        &self,
        dataset: &Dataset,
        settings: &FitSettings,
    ) -> Shared<PartitionedPoints> {
        block_on(self.select_points(dataset, settings))
    }

    async fn select_points(
        &self,
        dataset: &Dataset,
        settings: &FitSettings,
    ) -> Shared<PartitionedPoints> {
        let (selection, grouping) = (settings.to_point_selection(), &settings.grouping);
        let task = async { PartitionedPoints::new(dataset, selection.clone()).await.into() };
        let key = (dataset.table.clone(), selection.clone());
        let points = self.points.get_or_await(key, task).await;
        let key = (
            points.clone(),
            grouping.group_by.clone(),
            grouping.hidden_names.clone(),
            grouping.pools_y_columns,
        );
        let task = PartitionedPoints::apply_grouping(&points, dataset, &selection, grouping);
        self.grouped_points.get_or_await(key, task).await
    }

    /// Caches the points, the problem and any best fit that needs no worker.
    pub(crate) async fn prepare_fit(&self, dataset: &Dataset, settings: &FitSettings) {
        self.select_points(dataset, settings).await;
        yield_now().await;
        let problem = self.get_problem(dataset, settings);
        yield_now().await;
        problem.poll_status(FitKind::Best);
        yield_now().await;
    }

    pub(crate) fn get_problem(&self, dataset: &Dataset, settings: &FitSettings) -> Shared<Problem> {
        let key = (
            self.get_points(dataset, settings),
            settings.model.clone(),
            settings.origin,
            settings.fixed_values.clone(),
            settings.grouping.shared_parameters.clone(),
        );
        let (points, model, origin, fixed_values, shared_parameters) = key.clone();
        self.problem.get_or_compute(key, || {
            // Results for the old problem would keep its columns alive.
            self.user_scores.iter().chain(self.fit_scores.as_flattened()).for_each(MemoCell::clear);
            self.prediction.clear();
            Problem::new(points, model, origin, fixed_values, shared_parameters).into()
        })
    }

    /// `known_scores` are those of the training points, if the solver has computed them.
    pub(super) fn get_scores(
        &self,
        curve_id: CurveId,
        problem: &Shared<Problem>,
        curve: &Curve,
        known_scores: Option<Scores>,
        update_rate: UpdateRate,
    ) -> CurveScores {
        let cell = match curve_id {
            CurveId::User(user_id) => &self.user_scores[user_id as usize],
            CurveId::Fit(kind, group) => &self.fit_scores[kind as usize][group],
        };
        let key = (problem.clone(), curve.clone());
        let can_compute = match update_rate {
            UpdateRate::EveryFrame => problem.is_small(),
            UpdateRate::Throttled => problem.point_count() <= MAX_POINTS_DURING_DRAG,
            UpdateRate::Idle => true,
        };
        match can_compute || !problem.can_score() {
            true => cell.get_or_compute(key, || compute_all_scores(problem, curve, known_scores)),
            false => {
                cell.get_cached(&key).unwrap_or_else(|| compute_mse_from_moments(problem, curve))
            }
        }
    }
}

fn compute_all_scores(
    problem: &Problem,
    curve: &Curve,
    known_scores: Option<Scores>,
) -> CurveScores {
    let compute = |scores: &dyn Fn() -> Option<Scores>| {
        Computed::from(problem.can_score().then(scores).flatten())
    };
    let training =
        compute(&|| known_scores.or_else(|| curve.compute_scores(problem.observations())));
    CurveScores {
        mse: training.map(|scores| scores.mse),
        training,
        test: compute(&|| curve.compute_scores(&problem.points.test.observations)),
        original: compute(&|| curve.compute_back_transformed_scores(problem.observations())),
    }
}

/// Computes an unweighted line's MSE from the moments in O(1). All other scores are pending.
fn compute_mse_from_moments(problem: &Problem, curve: &Curve) -> CurveScores {
    let line = problem.moments.filter(|_| !problem.is_weighted()).zip(curve.line());
    let mse = line.map(|(moments, line)| moments.mse(line)).filter(|mse| mse.is_finite());
    CurveScores {
        mse: mse.map_or(Computed::Pending, Computed::Ready),
        training: Computed::Pending,
        test: Computed::Pending,
        original: Computed::Pending,
    }
}
