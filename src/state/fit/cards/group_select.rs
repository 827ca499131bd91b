//! The Group by select, and the choice of several y columns.

use super::toolbar::SelectOptions;
use crate::core::data::group_indices::GroupKeys;
use crate::core::data::{Column, sample_stratified_indices};
use crate::core::numeric::Axis;
use crate::state::document::{GroupBy, MAX_GROUPS, Uncertainty};
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::group_actions::GroupAction;

/// The number of rows in which a numeric column's distinct values are counted.
const SAMPLE_SIZE: usize = 400;
/// A numeric column with more distinct values is not offered. A filter can bring the rest within
/// `MAX_GROUPS`.
const MAX_NUMERIC_VALUES: usize = 2 * MAX_GROUPS;
/// The maximum number of y columns that get a checkbox.
const MAX_LISTED_COLUMNS: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct YColumnOption {
    pub label: String,
    pub is_checked: bool,
    /// `None` for the y column itself, and while the limit on groups prevents the change.
    pub toggle_action: Option<FitAction>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupSelect {
    pub select: SelectOptions,
    /// Empty unless several y columns are plotted.
    pub y_columns: Vec<YColumnOption>,
    /// States the limit on groups, if the choice has reached it.
    pub limit_message: Option<String>,
    /// Whether `limit_message` reports that the choice has no effect.
    pub is_rejected: bool,
}

fn create_action(group_by: GroupBy) -> FitAction {
    FitAction::Group(GroupAction::SetGroupBy(group_by))
}

/// Whether the numeric `column` has few distinct values, which occur twice each on average.
fn has_few_values(column: &Column) -> bool {
    let (mut keys, rows) = (GroupKeys::default(), column.values.len());
    let max_count = MAX_NUMERIC_VALUES.min(rows / 2);
    let mut sample = sample_stratified_indices(rows, SAMPLE_SIZE);
    sample.all(|row| keys.insert(column.values[row], max_count).is_some()) && keys.count() > 1
}

/// The other columns that can share the y axis, since they have y's unit and type.
fn list_y_candidates(analysis: &FitAnalysis) -> Vec<usize> {
    let (columns, data) = (&analysis.dataset.table.columns, analysis.settings.data);
    let y = &columns[data.columns.y];
    let is_candidate = |&index: &usize| {
        let column = &columns[index];
        data.columns.into_iter().all(|plotted| plotted != index)
            && data.uncertainty != Uncertainty::Column(index)
            && !column.is_categorical()
            && (&column.unit, column.column_type) == (&y.unit, y.column_type)
    };
    (0..columns.len()).filter(is_candidate).take(MAX_LISTED_COLUMNS).collect()
}

/// The `candidates` to plot at first: those named like y (Trial 1, Trial 2), or else those of the
/// same kind as y, measured or calculated.
fn select_default_columns(analysis: &FitAnalysis, candidates: &[usize]) -> Vec<usize> {
    let (dataset, y) = (&analysis.dataset, analysis.settings.data.columns.y);
    let get_stem = |index: usize| dataset.table.columns[index].name.replace(char::is_numeric, "");
    let is_calculated = |index: usize| dataset.find_calculated_column(index).is_some();
    let criteria: [&dyn Fn(usize) -> bool; 3] = [
        &|index| get_stem(index) == get_stem(y),
        &|index| is_calculated(index) == is_calculated(y),
        &|_| true,
    ];
    let select = |accepts: &dyn Fn(usize) -> bool| -> Vec<usize> {
        candidates.iter().copied().filter(|&index| accepts(index)).take(MAX_GROUPS - 1).collect()
    };
    criteria.into_iter().map(select).find(|columns| !columns.is_empty()).unwrap_or_default()
}

fn list_y_options(
    analysis: &FitAnalysis,
    candidates: &[usize],
    selected: &[usize],
) -> Vec<YColumnOption> {
    let (columns, y) = (&analysis.dataset.table.columns, analysis.settings.data.columns.y);
    let build_option = |index: usize| {
        let is_checked = index == y || selected.contains(&index);
        let is_allowed = index != y && (is_checked || selected.len() + 1 < MAX_GROUPS);
        YColumnOption {
            label: columns[index].name.clone(),
            is_checked,
            toggle_action: is_allowed
                .then_some(FitAction::Group(GroupAction::SetYColumn(index, !is_checked))),
        }
    };
    let is_listed =
        |index: &usize| *index == y || candidates.contains(index) || selected.contains(index);
    (0..columns.len()).filter(is_listed).map(build_option).collect()
}

impl GroupSelect {
    /// `None` if there is nothing to group by.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let (table, settings) = (&analysis.dataset.table, &analysis.settings);
        let current = &settings.grouping.group_by;
        let option = |label: &str, group_by: GroupBy| {
            (label.to_owned(), create_action(group_by.clone()), group_by == *current)
        };
        let is_offered = |&index: &usize| {
            let column = &table.columns[index];
            let is_plotted =
                Axis::BOTH.into_iter().any(|axis| settings.data.columns[axis] == index)
                    || settings.data.uncertainty == Uncertainty::Column(index);
            *current == GroupBy::Column(index)
                || column.is_categorical()
                || (!is_plotted && has_few_values(column))
        };
        let columns = table.list_columns_in_file_order().into_iter().filter(is_offered);
        let candidates = list_y_candidates(analysis);
        let (y_columns, y_options) = match current {
            GroupBy::YColumns(selected) => {
                (selected.clone(), list_y_options(analysis, &candidates, selected))
            }
            GroupBy::None | GroupBy::Column(_) => {
                (select_default_columns(analysis, &candidates), Vec::new())
            }
        };
        let is_full = !y_options.is_empty()
            && y_columns.len() + 1 == MAX_GROUPS
            && y_options.len() > MAX_GROUPS;
        let options = [option("none", GroupBy::None)]
            .into_iter()
            .chain(columns.map(|index| option(&table.columns[index].name, GroupBy::Column(index))))
            .chain(
                (!y_columns.is_empty())
                    .then(|| option("several y columns", GroupBy::YColumns(y_columns))),
            );
        let is_rejected = analysis.problem.points.has_too_many_groups;
        Some(Self {
            select: SelectOptions::from_options(options).filter_multiple()?,
            y_columns: y_options,
            limit_message: match current {
                GroupBy::Column(index) if is_rejected => Some(format!(
                    "“{}” has more than {MAX_GROUPS} different values, and the limit is {MAX_GROUPS} groups, so the points are not grouped. Use Filter rows to keep fewer.",
                    table.columns[*index].name
                )),
                GroupBy::None | GroupBy::Column(_) | GroupBy::YColumns(_) => {
                    is_full.then(|| format!("The limit is {MAX_GROUPS} columns."))
                }
            },
            is_rejected,
        })
    }
}
