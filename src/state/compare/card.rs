//! The rows and sentences of "Compare models", from the results received so far.

use super::candidates::{Candidate, SuitabilityError};
use super::request::{
    ComparisonPart, ComparisonRequest, MIN_GROUP_POINTS, ModelScores, RankedModel,
};
use super::verdict::{ModelVerdict, VerdictEntry, join_names};
use crate::core::data::ResponseScale;
use crate::core::fitting::cross_validation::{FoldScheme, MAX_LEAVE_ONE_OUT_POINTS};
use crate::core::measures::{compute_ranks, order_by_rank};
use crate::core::models::Model;
use crate::core::numeric::{Axis, Interval, Shared, find_min_max};
use crate::core::text::{format_count, format_count_with_noun, format_squared_unit};
use crate::state::display::{Computed, FormattedValue};
use crate::state::fit::{CurveOverlay, FitAction, FitAnalysis};
use crate::state::streaming_job::{JobOutput, JobState};

#[derive(Clone, Debug, PartialEq)]
pub struct ModelRow {
    pub name: String,
    pub is_selected: bool,
    pub is_best: bool,
    /// `None` when an exercise locks the model.
    pub action: Option<FitAction>,
    pub preview: Option<Shared<CurveOverlay>>,
    pub training_mse: FormattedValue,
    pub cross_validated_mse: FormattedValue,
    /// `None` without a test set.
    pub test_mse: Option<FormattedValue>,
    /// The training and cross-validated MSE on the rows' common log axis, from 0 to 1.
    pub positions: Option<[f64; 2]>,
    /// Replaces the cross-validated MSE of a model that has no rank. `notes` has the reason.
    pub failure: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ComparisonCard {
    /// `None` until every model is ranked.
    pub verdict: Option<ModelVerdict>,
    /// By rank, followed by the models that have none yet.
    pub rows: Vec<ModelRow>,
    pub mse_unit: String,
    pub has_test_set: bool,
    pub progress: String,
    /// The method, then the models that fail on a fold, then those that don't suit the data.
    pub notes: Vec<String>,
}

type ModelResult = Result<ModelScores, SuitabilityError>;

fn format_candidate_name(candidate: &Candidate) -> String {
    let name = match &candidate.model {
        Model::Custom(_) => "Your formula".into(),
        model => model.format_full_name(),
    };
    match candidate.count_fixed_parameters() {
        0 => name,
        count => format!("{name} ({count} held)"),
    }
}

fn format_model_id(prefix: &str, model: &Model) -> String {
    match model {
        Model::Polynomial(degree) => format!("{prefix}-{}-{degree}", model.id()),
        model => format!("{prefix}-{}", model.id()),
    }
}

fn get_mse_pair(result: Option<&ModelResult>) -> Option<[f64; 2]> {
    let scores = result?.as_ref().ok()?;
    Some([scores.training_mse, scores.cross_validated_mse.ok()?])
}

/// The range of the logarithms of the positive MSEs.
fn compute_log_axis(results: &[&ModelResult]) -> Interval {
    let values = results.iter().filter_map(|result| get_mse_pair(Some(result))).flatten();
    let logarithms: Vec<f64> = values.filter(|&mse| mse > 0.0).map(f64::ln).collect();
    let (low, high) = find_min_max(&logarithms).unwrap_or_default();
    Interval::new(low, high.max(low + f64::EPSILON.sqrt()))
}

fn describe_method(
    analysis: &FitAnalysis,
    request: &ComparisonRequest,
    has_test_set: bool,
) -> String {
    let noun = if has_test_set { "training point" } else { "point" };
    let points = format_count_with_noun(request.count_points(), noun);
    let limit = format_count(MAX_LEAVE_ONE_OUT_POINTS);
    let mut text = match request.fold_scheme() {
        FoldScheme::LeaveOneOut => {
            format!("Leave-one-out cross-validation on {points} (10-fold above {limit})")
        }
        FoldScheme::TenFold => {
            format!("Seeded 10-fold cross-validation on {points} (leave-one-out up to {limit})")
        }
    };
    text += ", scored on y.";
    if analysis.settings.model.response_scale() == ResponseScale::LnY {
        text += &format!(" {} is fitted to ln y.", analysis.settings.model.name());
    }
    if analysis.problem.points.filtered_rows.count > 0 {
        text += " Only rows that pass the filter are used.";
    }
    if request.training_sets.len() > 1 {
        text += " Each group has its own curve, with no shared parameter.";
    }
    if request.count_points() < analysis.problem.points.training.len() {
        text += &format!(" Groups of fewer than {MIN_GROUP_POINTS} points are omitted.");
    }
    if analysis.problem.is_weighted() {
        text += " The fits are weighted, and the MSEs are not.";
    }
    text
}

/// Lists the (name, reason) pairs of `failures` by reason. `None` if there are none.
fn describe_failures(heading: &str, failures: &[(String, String)]) -> Option<String> {
    let mut clauses = Vec::new();
    for (index, (_, reason)) in failures.iter().enumerate() {
        if failures[..index].iter().all(|(_, other)| other != reason) {
            let matching = failures.iter().filter(|(_, other)| other == reason);
            let names: Vec<&str> = matching.map(|(name, _)| name.as_str()).collect();
            clauses.push(format!("{} ({reason})", join_names(&names)));
        }
    }
    (!clauses.is_empty()).then(|| format!("{heading}: {}.", clauses.join("; ")))
}

fn build_verdict(
    request: &ComparisonRequest,
    results: &[&ModelResult],
    ranking: &[RankedModel],
) -> Option<ModelVerdict> {
    let entries = request.candidates.iter().enumerate().filter_map(|(index, candidate)| {
        let [training_mse, cross_validated_mse] = get_mse_pair(results.get(index).copied())?;
        Some(VerdictEntry {
            name: format_candidate_name(candidate),
            ranked: *ranking.iter().find(|ranked| ranked.candidate_index == index)?,
            parameter_count: candidate.count_free_parameters(),
            training_mse,
            cross_validated_mse,
        })
    });
    ModelVerdict::new(&entries.collect::<Vec<_>>(), request.count_points())
}

impl ComparisonCard {
    pub fn new(
        analysis: &FitAnalysis,
        request: &ComparisonRequest,
        output: &JobOutput<ComparisonPart>,
    ) -> Self {
        let (mut results, mut ranking) = (Vec::new(), &[][..]);
        for part in &output.parts {
            match &**part {
                ComparisonPart::Model(result) => results.push(result),
                ComparisonPart::Ranking(ranked) => ranking = ranked,
            }
        }
        let candidates = &request.candidates;
        let get_loss = |index: usize| Some(get_mse_pair(results.get(index).copied())?[1]);
        let ranks = compute_ranks(&(0..candidates.len()).map(get_loss).collect::<Vec<_>>());
        let has_test_set = request.test_sets.iter().any(|group| !group.is_empty());
        let axis = compute_log_axis(&results);
        let (mut rows, mut failed, mut unsuitable) = (Vec::new(), Vec::new(), Vec::new());
        for index in order_by_rank(&ranks) {
            let (candidate, result) = (&candidates[index], results.get(index).copied());
            let (model, name) = (&candidate.model, format_candidate_name(candidate));
            let is_selected = *model == analysis.settings.model;
            let failure = match result {
                Some(Err(reason)) => {
                    unsuitable.push((name.clone(), reason.message().into()));
                    if !is_selected {
                        continue;
                    }
                    Some("not suited")
                }
                Some(Ok(ModelScores { cross_validated_mse: Err(reason), .. })) => {
                    failed.push((name.clone(), reason.to_string()));
                    Some("fails on a fold")
                }
                Some(Ok(_)) | None => None,
            };
            let scores = result.and_then(|result| result.as_ref().ok());
            let format_mse = |prefix: &str, mse: Option<f64>| {
                let mut value = FormattedValue::new("", Computed::from(mse), "");
                if result.is_none() && output.state == JobState::Pending {
                    value.text = "…".into();
                }
                value.with_id(Some(format_model_id(prefix, model)))
            };
            let to_position = |mse: f64| ((mse.ln() - axis.low) / axis.width()).clamp(0.0, 1.0);
            rows.push(ModelRow {
                is_selected,
                is_best: ranks[index] == Some(1),
                action: (!analysis.rules.lock_model).then(|| FitAction::ChooseModel(model.clone())),
                preview: scores.filter(|_| !(is_selected && analysis.shows_best_fit())).map(
                    |scores| {
                        CurveOverlay { name: Some(name.clone()), curves: scores.curves.clone() }
                            .into()
                    },
                ),
                training_mse: format_mse("training", scores.map(|scores| scores.training_mse)),
                cross_validated_mse: format_mse("cv", get_loss(index)),
                test_mse: has_test_set
                    .then(|| format_mse("test", scores.and_then(|scores| scores.test_mse))),
                positions: get_mse_pair(result).map(|pair| pair.map(to_position)),
                name,
                failure,
            });
        }
        Self {
            verdict: build_verdict(request, &results, ranking),
            rows,
            mse_unit: format_squared_unit(analysis.column(Axis::Y).effective_unit()),
            has_test_set,
            progress: format!("Compared {} of {} models…", results.len(), candidates.len()),
            notes: [describe_method(analysis, request, has_test_set)]
                .into_iter()
                .chain(describe_failures("Not ranked, since a fold fails", &failed))
                .chain(describe_failures("Not suited", &unsuitable))
                .collect(),
        }
    }
}
