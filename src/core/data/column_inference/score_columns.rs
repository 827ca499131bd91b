//! Infers the default actual-value and model columns for the Score view.

use super::column_role::{
    ActualEvidence, ColumnRole, NameHint, has_prediction_column, infer_column_roles,
    is_integer_column,
};
use super::scale::{estimate_mse, is_better_than_mean, is_on_same_scale};
use crate::core::data::table::Table;

/// Limits the candidates for the actual column, since each is compared with every other column.
const MAX_CANDIDATES: usize = 12;
/// This many columns off the scale of the actual values indicate that the table has model inputs.
const MIN_INPUT_COLUMNS: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct ScoreColumns {
    pub actual: usize,
    pub models: Vec<usize>,
    /// Index of the time column.
    pub time: Option<usize>,
    /// Whether the inference is uncertain and needs the user's confirmation.
    pub is_uncertain: bool,
}

fn find_value_columns(roles: &[ColumnRole]) -> Vec<usize> {
    let indices = 0..roles.len();
    let has_values = |&index: &usize| roles[index] == ColumnRole::Values;
    indices.filter(has_values).collect()
}

/// Indices of the columns that have a model name, or an uninformative name and the scale of `actual`.
pub fn find_model_columns(table: &Table, actual: usize) -> Vec<usize> {
    filter_model_columns(table, find_value_columns(&infer_column_roles(table)), actual)
}

fn filter_model_columns(table: &Table, mut columns: Vec<usize>, actual: usize) -> Vec<usize> {
    columns.retain(|&index| index != actual);
    let (candidate_count, actual) = (columns.len(), &table.columns[actual]);
    let hint = |index: usize| NameHint::from_column(&table.columns[index]);
    let is_named = |index: usize| hint(index).is_model();
    columns.retain(|&index| is_named(index) || is_on_same_scale(actual, &table.columns[index]));
    // Some input columns are on the scale of the actual values by chance.
    if candidate_count - columns.len() >= MIN_INPUT_COLUMNS {
        columns
            .retain(|&index| is_named(index) || is_better_than_mean(actual, &table.columns[index]));
    }
    // A goal, or a second version of the actual values, is not a prediction.
    columns.retain(|&index| hint(index) != NameHint::Actual);
    columns
}

/// Whether column `target`, which is named "Target", may be a goal: an unnamed column on its scale
/// has integer values, is in a time series, or is nearer to a model.
fn has_rival_column(table: &Table, target: usize, unnamed: &[usize], models: &[usize]) -> bool {
    let columns = &table.columns;
    let is_time_series = infer_column_roles(table).contains(&ColumnRole::Time);
    let is_rival = |&rival: &usize| {
        let is_nearer = |&model: &usize| {
            estimate_mse(&columns[rival], &columns[model])
                < estimate_mse(&columns[target], &columns[model])
        };
        is_on_same_scale(&columns[target], &columns[rival])
            && is_better_than_mean(&columns[target], &columns[rival])
            && (is_time_series
                || is_integer_column(&columns[rival])
                || models.iter().any(is_nearer))
    };
    !models.is_empty() && unnamed.iter().any(is_rival)
}

/// Returns the most likely actual-value column among `usable`, and whether it is certain.
fn select_actual_column(table: &Table, usable: &[usize]) -> Option<(usize, bool)> {
    let columns = &table.columns;
    let hint = |index: usize| NameHint::from_column(&columns[index]);
    let select = |predicate: &dyn Fn(usize) -> bool| -> Vec<usize> {
        let matches = usable.iter().copied().filter(|&index| predicate(index));
        matches.take(MAX_CANDIDATES).collect()
    };
    let named_models = select(&|index| hint(index).is_model());
    let has_evidence =
        |index: usize, evidence| ActualEvidence::from_column(&columns[index]) == Some(evidence);
    let is_predicted = |index: usize| {
        hint(index) != NameHint::Prediction
            && (columns[index].name.eq_ignore_ascii_case("y")
                || (!named_models.is_empty() && has_prediction_column(table, index)))
    };
    // In descending order of evidence.
    let tests: [&dyn Fn(usize) -> bool; 4] = [
        &|index| has_evidence(index, ActualEvidence::WholeName),
        &|index| has_evidence(index, ActualEvidence::Qualifier),
        &|index| has_evidence(index, ActualEvidence::Target) || is_predicted(index),
        &|index| hint(index) == NameHint::Unknown,
    ];
    let Some(mut candidates) =
        tests.into_iter().map(select).find(|candidates| !candidates.is_empty())
    else {
        let method_columns = select(&|index| hint(index) == NameHint::Method);
        let first = method_columns.first().or(usable.first())?;
        return Some((*first, usable.len() <= 1 + method_columns.len().min(1)));
    };
    let references = match named_models.is_empty() {
        true => usable,
        false => &named_models,
    };
    let is_supported = |&index: &usize| {
        let is_close =
            |&other: &usize| other != index && is_on_same_scale(&columns[index], &columns[other]);
        references.iter().any(is_close)
    };
    let has_support = candidates.iter().any(is_supported);
    candidates.retain(|index| !has_support || is_supported(index));
    let first = candidates[0];
    let is_named = hint(first) == NameHint::Actual || is_predicted(first);
    if candidates.len() == 1 {
        let is_contested = has_evidence(first, ActualEvidence::Target) && {
            let unnamed = select(&|index| hint(index) == NameHint::Unknown);
            has_rival_column(table, first, &unnamed, &named_models)
        };
        return Some((first, (is_named || has_support || usable.len() <= 2) && !is_contested));
    }
    // Actual counts and prices are integers, whereas their predictions usually are not.
    let is_only_integer =
        candidates.iter().all(|&index| is_integer_column(&columns[index]) == (index == first));
    if has_support && (usable.len() == 2 || (is_only_integer && !is_named)) {
        return Some((first, true));
    }
    let Some(&model) = named_models.first() else {
        return Some((first, false));
    };
    let mse = |&index: &usize| estimate_mse(&columns[index], &columns[model]);
    let nearest = candidates.iter().min_by(|a, b| mse(a).total_cmp(&mse(b)))?;
    Some((*nearest, false))
}

pub fn infer_score_columns(table: &Table) -> ScoreColumns {
    let roles = infer_column_roles(table);
    let usable = find_value_columns(&roles);
    let fallback = (roles.iter().rposition(|&role| role != ColumnRole::Text).unwrap_or(0), false);
    let (actual, mut is_certain) = select_actual_column(table, &usable).unwrap_or(fallback);
    let mut models = filter_model_columns(table, usable.clone(), actual);
    // A test set has named actual values and inputs, and its predictions are in other files.
    let is_named = |column| NameHint::from_column(column) == NameHint::Actual;
    let is_test_set =
        usable.len() > MIN_INPUT_COLUMNS && table.columns.get(actual).is_some_and(is_named);
    if models.is_empty() && !is_test_set {
        let mse = |&index: &usize| estimate_mse(&table.columns[actual], &table.columns[index]);
        let others = usable.into_iter().filter(|&index| index != actual);
        models.extend(others.min_by(|a, b| mse(a).total_cmp(&mse(b))));
        is_certain &= models.is_empty();
    }
    let is_time = |&index: &usize| roles[index] == ColumnRole::Time && index != actual;
    ScoreColumns { actual, models, time: (0..roles.len()).find(is_time), is_uncertain: !is_certain }
}
