//! The offer to group by a column of labels that clearly changes the fit.

use crate::core::data::group_indices::GroupKeys;
use crate::core::data::{Column, Observations, sample_stratified_indices};
use crate::core::statistics::{FTest, approximate_nested_sums};
use crate::state::document::{GroupBy, MAX_GROUPS};
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::group_actions::GroupAction;

/// These two limits bound the cost, whatever the size of the table.
const SAMPLE_SIZE: usize = 1_500;
const MAX_TESTED_COLUMNS: usize = 8;
/// The false-positive rate over all tested columns.
const SIGNIFICANCE_LEVEL: f64 = 0.01;
/// The fraction of the residual variance that separate fits must remove.
const MIN_VARIANCE_REDUCTION: f64 = 0.15;

#[derive(Clone, Debug, PartialEq)]
pub struct GroupOffer {
    pub message: String,
    pub button_label: String,
    pub action: FitAction,
}

/// Divides a sample of the training points by `column`. `None` unless that gives a few groups.
fn sample_groups(analysis: &FitAnalysis, column: &Column) -> Option<Vec<Observations>> {
    let training = &analysis.problem.points.training;
    let (mut keys, mut members) = (GroupKeys::default(), vec![Vec::new(); MAX_GROUPS]);
    for index in sample_stratified_indices(training.len(), SAMPLE_SIZE) {
        let value = column.values[training.rows.to_table_row(index)];
        members[keys.insert(value, MAX_GROUPS)?].push(index);
    }
    let groups = members[..keys.count()].iter().map(|rows| training.observations.select_rows(rows));
    (keys.count() > 1 && training.len() >= 3 * keys.count()).then(|| groups.collect())
}

impl GroupOffer {
    /// `None` unless the best fit is shown for ungrouped data, and a column changes it.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let is_available = analysis.shows_best_fit()
            && !analysis.rules.lock_data
            && analysis.dataset.preset.is_none()
            && analysis.settings.grouping.group_by == GroupBy::None;
        let pooled = analysis.best.fit().filter(|_| is_available)?;
        let columns = &analysis.dataset.table.columns;
        let candidates: Vec<(usize, Vec<Observations>)> = (0..columns.len())
            .filter(|&index| columns[index].is_categorical())
            .filter_map(|index| Some((index, sample_groups(analysis, &columns[index])?)))
            .take(MAX_TESTED_COLUMNS)
            .collect();
        let compute_variance_ratio = |(index, groups): &(usize, Vec<Observations>)| {
            let sums = approximate_nested_sums(pooled, groups);
            let [separate, restricted] = [sums.separate, sums.restricted]
                .map(|sum| sum.sum_of_squares / sum.degrees_of_freedom as f64);
            let is_significant = match FTest::new(sums) {
                Ok(test) => test.p * (candidates.len() as f64) < SIGNIFICANCE_LEVEL,
                Err(_) => separate == 0.0,
            };
            let ratio = separate / restricted;
            (is_significant && pooled.scores.mse > 0.0 && ratio <= 1.0 - MIN_VARIANCE_REDUCTION)
                .then_some((*index, ratio))
        };
        let ratios = candidates.iter().filter_map(compute_variance_ratio);
        let (index, _) = ratios.reduce(|best, next| if next.1 < best.1 { next } else { best })?;
        let (name, noun) = (&columns[index].name, analysis.curve_noun());
        Some(Self {
            message: format!("A {noun} for each “{name}” fits clearly better than one for all."),
            button_label: format!("Group by {name}"),
            action: FitAction::Group(GroupAction::SetGroupBy(GroupBy::Column(index))),
        })
    }
}
