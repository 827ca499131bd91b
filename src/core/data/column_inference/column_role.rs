//! Infers the role of each column in a predictions file from its name and values.

use super::scale::{is_better_than_mean, is_on_same_scale, sample_pairs};
use super::{has_id_name, sample_column, split_name_words};
use crate::core::data::table::{Column, Table};
use crate::core::text::ColumnType;
use crate::core::text::cell::is_listed;

const ACTUAL_WORDS: &str = "actual actuals true ytrue ytest truth observed measured";
/// These indicate actual values only as a whole name: compare `obs_count` and `real_gdp`.
const WEAK_ACTUAL_WORDS: &str = "obs real";
/// The actual values in machine learning, but a goal in business.
const TARGET_WORDS: &str = "target targets label labels";
/// Words that do not change what a name indicates, as in `y_true` and "Ground truth".
const FILLER_WORDS: &str = "y value values ground";
/// Names of data splits, as in `y_test`.
const SPLIT_WORDS: &str = "test val valid validation holdout train";
const PREDICTION_WORDS: &str = "predicted prediction predictions pred preds ypred yhat hat ŷ \
    forecast fitted estimate estimated model baseline";
const METHOD_WORDS: &str = "linear ols lm glm ridge lasso regression tree forest rf boost boosting \
    gbm xgb xgboost lgbm lightgbm catboost knn svm svr mlp nn neural lstm arima sarima ets prophet \
    naive moving smoothing ensemble";
const ERROR_WORDS: &str = "error errors err residual residuals resid se sd std";
const BOUND_WORDS: &str = "lower upper lwr upr lo hi";
/// Words that qualify an error or a bound, as in `abs_error` and `lower_ci`.
const MODIFIER_WORDS: &str = "abs absolute sq squared pct percent relative standard dev ci pi bound \
    limit";
/// Limits the columns with which a possibly derived column is compared.
const MAX_REFERENCE_COLUMNS: usize = 12;
const CALENDAR_WORDS: &str = "date day weekday week month quarter year period";
const CLOCK_WORDS: &str = "t time timestamp hour epoch step";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnRole {
    /// Actual values, predictions or model inputs.
    Values,
    Index,
    Time,
    /// Residuals or interval bounds computed from predictions.
    Derived,
    Empty,
    /// A categorical column.
    Text,
}

/// The content that a column's name indicates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NameHint {
    Actual,
    Prediction,
    /// The name of a prediction method. Weaker evidence, since `tree` may also be a measurement.
    Method,
    Unknown,
}

/// How a column's name indicates the actual values, in descending order of strength.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ActualEvidence {
    /// Such as "Actual" or `y_test`.
    WholeName,
    /// Such as "Actual sales".
    Qualifier,
    /// "Target" or "label".
    Target,
}

fn has_word(words: &[String], list: &str) -> bool {
    words.iter().any(|word| is_listed(word, list))
}

/// Whether `words` has a word of `list`, and otherwise only numbers and words of `other_lists`.
fn has_only_words(words: &[String], list: &str, other_lists: &[&str]) -> bool {
    let is_allowed = |word: &String| {
        word.bytes().all(|byte| byte.is_ascii_digit())
            || other_lists.iter().chain([&list]).any(|list| is_listed(word, list))
    };
    has_word(words, list) && words.iter().all(is_allowed)
}

impl ActualEvidence {
    pub(super) fn from_column(column: &Column) -> Option<Self> {
        let words = split_name_words(&column.name);
        let is_whole_name =
            |list| has_only_words(&words, list, &[FILLER_WORDS, SPLIT_WORDS, TARGET_WORDS]);
        match &words[..] {
            [y, part] if y == "y" && is_listed(part, SPLIT_WORDS) => Some(Self::WholeName),
            _ if is_whole_name(ACTUAL_WORDS) || is_whole_name(WEAK_ACTUAL_WORDS) => {
                Some(Self::WholeName)
            }
            _ if is_whole_name(TARGET_WORDS) => Some(Self::Target),
            _ if has_word(&words, PREDICTION_WORDS) => None,
            // "Actual tree height" is a measurement, but `xgb_true_scale` is a model.
            [first, ..] if has_word(&words, METHOD_WORDS) && !is_listed(first, ACTUAL_WORDS) => {
                None
            }
            _ => has_word(&words, ACTUAL_WORDS).then_some(Self::Qualifier),
        }
    }
}

impl NameHint {
    pub fn from_column(column: &Column) -> Self {
        let words = split_name_words(&column.name);
        match ActualEvidence::from_column(column) {
            Some(_) => Self::Actual,
            None if has_word(&words, PREDICTION_WORDS) => Self::Prediction,
            None if has_word(&words, METHOD_WORDS) => Self::Method,
            None => Self::Unknown,
        }
    }

    pub fn is_model(self) -> bool {
        matches!(self, Self::Prediction | Self::Method)
    }
}

/// Whether the column's name is empty or a generated placeholder.
pub fn is_unnamed(column: &Column) -> bool {
    let name = &column.name;
    name.is_empty() || name.starts_with("Column ") || name.starts_with("Unnamed:")
}

fn sample_present_values(column: &Column) -> impl Iterator<Item = (usize, f64)> + Clone {
    sample_column(column).filter(|(_, value)| !value.is_nan())
}

pub fn is_integer_column(column: &Column) -> bool {
    sample_present_values(column).all(|(_, value)| value.fract() == 0.0)
}

/// Whether the values are consecutive integers, from any starting value.
fn is_consecutive(column: &Column) -> bool {
    let mut starts = sample_present_values(column).map(|(row, value)| value - row as f64);
    let first = starts.next();
    column.values.len() > 2 && starts.all(|start| Some(start) == first) && is_integer_column(column)
}

pub(super) fn is_time(column: &Column, words: &[String]) -> bool {
    let values = sample_present_values(column).map(|(_, value)| value);
    let is_monotonic = || values.clone().is_sorted() || values.clone().is_sorted_by(|a, b| a >= b);
    let is_named = |list| words.len() <= 2 && has_word(words, list);
    column.column_type != ColumnType::Number
        || (words.len() == 1 && is_named(CALENDAR_WORDS) && is_integer_column(column))
        || ((is_named(CALENDAR_WORDS) || is_named(CLOCK_WORDS)) && is_monotonic())
}

/// Whether another column is named as its prediction, as `predicted_price` is for `price`.
pub(super) fn has_prediction_column(table: &Table, index: usize) -> bool {
    let name = split_name_words(&table.columns[index].name);
    let is_named_after = |other: &Column| {
        let longer = split_name_words(&other.name);
        longer.len() > name.len()
            && name.iter().all(|word| longer.contains(word))
            && has_word(&longer, PREDICTION_WORDS)
    };
    let mut numeric = table.columns.iter().filter(|other| !other.is_categorical());
    !name.is_empty() && numeric.any(is_named_after)
}

/// Whether another column has a mean absolute difference of at most 1 from column `index`.
fn is_tracked_by_other_column(table: &Table, index: usize) -> bool {
    let column = &table.columns[index];
    let is_tracking = |other: &Column| {
        let errors =
            sample_present_values(column).map(|(row, value)| (value - other.values[row]).abs());
        let (count, sum) =
            errors.fold((0.0, 0.0), |(count, sum), error| (count + 1.0, sum + error));
        sum <= count && !has_id_name(other) && !other.is_categorical()
    };
    let mut others = table.columns.iter().enumerate();
    others.any(|(other_index, other)| other_index != index && is_tracking(other))
}

/// Whether column `index`, whose name has `words`, holds errors or interval bounds. One word in a
/// longer name is weak evidence (`svr_std`, `hi_res_cnn`), so the values must agree with it.
fn is_derived(table: &Table, index: usize, words: &[String]) -> bool {
    let column = &table.columns[index];
    let is_marked = |words: &[String]| has_word(words, ERROR_WORDS) || has_word(words, BOUND_WORDS);
    let is_whole_name =
        |list| has_only_words(words, list, &[ERROR_WORDS, MODIFIER_WORDS, FILLER_WORDS]);
    // `.hat` is the leverage column of R's broom package.
    if column.name == ".hat" || is_whole_name(ERROR_WORDS) || is_whole_name(BOUND_WORDS) {
        return true;
    } else if !is_marked(words) {
        return false;
    }
    let others = table.columns.iter().enumerate();
    let others = others.filter(|&(other, column)| other != index && !column.is_categorical());
    let others = others.map(|(_, other)| (other, split_name_words(&other.name)));
    let mut references = (others.clone())
        .filter(|(other, words)| !is_marked(words) && !has_id_name(other))
        .take(MAX_REFERENCE_COLUMNS);
    // `mlp` is the source of `mlp_residual`.
    let is_source =
        |name: &[String]| !name.is_empty() && name.iter().all(|word| words.contains(word));
    let has_source = references.clone().any(|(_, name)| is_source(&name));
    let hint = NameHint::from_column(column);
    if has_word(words, BOUND_WORDS) {
        let is_bound_of = |other: &Column| {
            let (values, bounds) = sample_pairs(other, column);
            let mut pairs = values.iter().zip(&bounds);
            pairs.clone().all(|(value, bound)| value <= bound)
                || pairs.all(|(value, bound)| value >= bound)
        };
        let has_opposite_bound = (others.take(4 * MAX_REFERENCE_COLUMNS))
            .any(|(other, name)| has_word(&name, BOUND_WORDS) && is_bound_of(other));
        return hint != NameHint::Actual
            && (has_source || has_opposite_bound || has_word(words, MODIFIER_WORDS));
    }
    let is_named_as_model = hint == NameHint::Method && !has_source;
    !references.any(|(other, _)| {
        // The errors of a weak model follow actual values that are centred on zero.
        let is_signed = || sample_present_values(other).any(|(_, value)| value < 0.0);
        is_on_same_scale(other, column)
            && (is_named_as_model || is_better_than_mean(other, column))
            && !(has_source && is_signed())
    })
}

fn infer_column_role(table: &Table, index: usize) -> ColumnRole {
    let column = &table.columns[index];
    let (words, hint) = (split_name_words(&column.name), NameHint::from_column(column));
    // pandas and R export their row index as an unnamed first column.
    let is_exported_index = index == 0 && table.has_header && is_unnamed(column);
    // `xgb_5_fold` ends in an id word, but its values are not integers.
    let is_id = has_id_name(column) && (words.len() <= 1 || !hint.is_model());
    match hint {
        _ if column.is_categorical() => ColumnRole::Text,
        _ if is_id || ((is_exported_index || has_id_name(column)) && is_integer_column(column)) => {
            ColumnRole::Index
        }
        _ if is_derived(table, index, &words) => ColumnRole::Derived,
        NameHint::Actual | NameHint::Prediction | NameHint::Method => {
            let is_temporal = |column: &&Column| column.column_type != ColumnType::Number;
            // A lone temporal column such as `forecast_date` is a time axis, not a prediction.
            match is_temporal(&column) && table.columns.iter().filter(is_temporal).count() == 1 {
                true => ColumnRole::Time,
                false => ColumnRole::Values,
            }
        }
        _ if table.row_count() == 0 => ColumnRole::Values,
        _ if column.values.iter().all(|value| value.is_nan()) => ColumnRole::Empty,
        _ if is_time(column, &words) && !has_prediction_column(table, index) => ColumnRole::Time,
        _ if is_consecutive(column)
            && column.unit.is_empty()
            && words != ["y"]
            && !is_tracked_by_other_column(table, index)
            && !has_prediction_column(table, index) =>
        {
            ColumnRole::Index
        }
        NameHint::Unknown => ColumnRole::Values,
    }
}

/// Returns the role of each column of `table`.
pub fn infer_column_roles(table: &Table) -> Vec<ColumnRole> {
    let indices = 0..table.columns.len();
    indices.map(|index| infer_column_role(table, index)).collect()
}
