//! Notes on the scores, and the reasons that any are undefined.

use std::cmp::Ordering::{self, Equal, Less};

use crate::core::measures::Measure;
use crate::core::text::{format_count, format_row_list};
use crate::state::score::analysis::ScoreAnalysis;
use crate::state::score::comparison::ScoredModel;

/// The maximum number of models for which an undefined measure is explained.
const MAX_EXPLAINED_MODELS: usize = 3;

/// Returns the reason that there are no scores.
pub fn describe_missing_scores(analysis: &ScoreAnalysis) -> String {
    if analysis.settings.predicted.is_empty() {
        format!(
            "There are no predictions of {} yet. Add predictions from a file, or tick a column.",
            analysis.actual_column().name
        )
    } else if analysis.dataset.table.row_count() == 0 {
        "Type an actual value and its prediction into the table, or open a file.".into()
    } else {
        "No row in use has both an actual value and a prediction from each model.".into()
    }
}

fn describe_undefined_r_squared(analysis: &ScoreAnalysis) -> String {
    let comparison = &analysis.comparison;
    let reason = match comparison.actual.extent {
        _ if comparison.rows.len() == 1 => "there is only one row",
        Some(extent) if extent.width() > 0.0 => "the actual values hardly differ",
        _ => "all the actual values are equal",
    };
    format!("R² is undefined: {reason}, so there is no variation to explain.")
}

/// Explains why `measure` is undefined for `model`, and lists the rows outside its domain.
pub(super) fn describe_undefined_measure(
    analysis: &ScoreAnalysis,
    measure: Measure,
    model: &ScoredModel,
) -> String {
    let (comparison, name) = (&analysis.comparison, measure.name());
    let Some(domain) = measure.invalid_domain() else {
        return describe_undefined_r_squared(analysis);
    };
    let describe_rows = |(column_name, values): (&str, &[f64])| {
        let indices = (0..values.len()).filter(|&index| (domain.contains)(values[index]));
        let total = Some(indices.clone().count()).filter(|&total| total > 0)?;
        let mut rows = indices.map(|index| comparison.rows.to_table_row(index));
        Some(format!(
            "{name} is undefined: {}, and {column_name} is {} in {}.",
            domain.reason,
            domain.description,
            format_row_list(&mut rows, total)
        ))
    };
    let actual = (analysis.actual_column().name.as_str(), &comparison.actual.values[..]);
    let predicted = (analysis.model_name(model), &model.predicted[..]);
    describe_rows(actual)
        .or_else(|| domain.applies_to_predictions.then(|| describe_rows(predicted))?)
        .unwrap_or_else(|| format!("{name} is undefined: it is too large to hold."))
}

/// Explains why the ranking falls back to MSE, or leaves some models unranked.
fn list_ranking_notes(analysis: &ScoreAnalysis) -> Vec<String> {
    let requested = analysis.settings.rank_by;
    let unranked = (analysis.comparison.models()).filter(|model| model.value(requested).is_none());
    let explained = unranked.clone().take(MAX_EXPLAINED_MODELS);
    let mut reasons: Vec<_> =
        (explained.map(|model| describe_undefined_measure(analysis, requested, model))).collect();
    reasons.dedup();
    if let Some(last) = reasons.last_mut() {
        *last += &match (analysis.ranking.measure == requested, unranked.count()) {
            (false, _) => " The ranking is by MSE instead.".into(),
            (true, 1) => " That model has no rank.".into(),
            (true, model_count) => format!(" {} models have no rank.", format_count(model_count)),
        };
    }
    reasons
}

/// Returns the ordering of `first` relative to `second` by MSE and by MAE.
fn compare_mse_and_mae(first: &ScoredModel, second: &ScoredModel) -> [Ordering; 2] {
    let (first, second) = (first.scores, second.scores);
    [
        Measure::Mse.compare_values(first.mse, second.mse),
        Measure::Mae.compare_values(first.mae, second.mae),
    ]
}

/// Describes the first model that MSE and MAE order differently relative to the best model.
fn describe_rank_disagreement(analysis: &ScoreAnalysis) -> Option<String> {
    let best: &ScoredModel = analysis.best_model().filter(|_| !analysis.needs_actual_column())?;
    let mut others = analysis.ranking.models().map(|other| &*other.model);
    let other = others
        .find(|other| compare_mse_and_mae(best, other)[0] != compare_mse_and_mae(best, other)[1])?;
    let (better, worse) = match compare_mse_and_mae(best, other)[0].is_le() {
        true => (best, other),
        false => (other, best),
    };
    let [first, second] = [better, worse].map(|model| analysis.model_name(model));
    let (by_mse, by_mae) = match compare_mse_and_mae(better, worse) {
        [Equal, Less] => (format!("has {first} level with"), format!("puts {first} ahead")),
        [Equal, _] => (format!("has {first} level with"), format!("puts {second} ahead")),
        [_, Equal] => (format!("puts {first} ahead of"), "has them level".into()),
        _ => (format!("puts {first} ahead of"), format!("puts {second} ahead")),
    };
    Some(format!(
        "MSE {by_mse} {second}, but MAE {by_mae}: squaring makes large residuals count for more."
    ))
}

pub fn list_notes(analysis: &ScoreAnalysis) -> Vec<String> {
    let comparison = &analysis.comparison;
    let Some(best) = analysis.best_model() else {
        return Vec::new();
    };
    let mut notes = list_ranking_notes(analysis);
    notes.extend(describe_rank_disagreement(analysis));
    if best.value(Measure::RSquared).is_none() && analysis.settings.rank_by != Measure::RSquared {
        notes.push(describe_undefined_r_squared(analysis));
    }
    if let Some(&column) = comparison.empty_columns.last() {
        let subject = match comparison.empty_columns.len() {
            1 => format!("{} has no predictions, so it is", analysis.column(column).name),
            model_count => {
                format!("{} models have no predictions, so they are", format_count(model_count))
            }
        };
        notes.push(format!("{subject} not scored yet."));
    }
    let unit = analysis.error_unit();
    let mut columns = comparison.columns.iter().map(|&index| analysis.column(index));
    let mismatched = columns.find(|column| !["", unit].contains(&column.effective_unit()));
    if let Some(mismatched) = mismatched.filter(|_| !unit.is_empty()) {
        notes.push(format!(
            "{} is in {}, but the actual values are in {unit}. Nothing is converted.",
            mismatched.name,
            mismatched.effective_unit()
        ));
    }
    notes
}
