//! The list of unscored columns, and the prompt to select the actual column.

use crate::core::data::column_inference::{
    ColumnRole, NameHint, find_model_columns, infer_column_roles, is_on_same_scale,
};
use crate::core::text::format_count;
use crate::state::score::analysis::ScoreAnalysis;

const MAX_SUMMARY_NAMES: usize = 5;
const MAX_LISTED_COLUMNS: usize = 100;
const MAX_PROMPT_OPTIONS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct UnscoredColumns {
    /// Such as "Not scored: id, Week".
    pub summary: String,
    pub columns: Vec<UnscoredColumn>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct UnscoredColumn {
    pub column: usize,
    pub reason: String,
}

impl UnscoredColumns {
    /// `None` when every numeric column is scored.
    pub fn new(analysis: &ScoreAnalysis) -> Option<Self> {
        let (table, settings, actual) =
            (&analysis.dataset.table, &analysis.settings, analysis.actual_column());
        let is_unscored = |index: &usize| {
            *index != settings.actual && settings.predicted.binary_search(index).is_err()
        };
        let unscored: Vec<usize> =
            table.list_numeric_columns().into_iter().filter(is_unscored).collect();
        let purposes = unscored.first().map(|_| infer_column_roles(table))?;
        let models = find_model_columns(table, settings.actual);
        let describe = |&index: &usize| {
            let column = analysis.column(index);
            let reason = match purposes[index] {
                ColumnRole::Values if column.is_id => "identifies the rows".into(),
                ColumnRole::Index => "is an index or an id".into(),
                ColumnRole::Time => "is a time".into(),
                ColumnRole::Derived => "is named as an error or a bound".into(),
                ColumnRole::Empty | ColumnRole::Text => "has no numbers".into(),
                ColumnRole::Values if models.contains(&index) => "is not ticked".into(),
                ColumnRole::Values if NameHint::from_column(column) == NameHint::Actual => {
                    "is named as a target or as actual values".into()
                }
                ColumnRole::Values if is_on_same_scale(actual, column) => {
                    "seems to be an input: it does worse than guessing the mean".into()
                }
                ColumnRole::Values => format!("lies far from {}", actual.name),
            };
            UnscoredColumn { column: index, reason: format!("{} {reason}.", column.name) }
        };
        let columns: Vec<_> = unscored.iter().take(MAX_LISTED_COLUMNS).map(describe).collect();
        let named = columns.iter().take(MAX_SUMMARY_NAMES);
        let names: Vec<&str> =
            named.map(|column| analysis.column(column.column).name.as_str()).collect();
        let more = match unscored.len() - names.len() {
            0 => String::new(),
            more => format!(" and {} more", format_count(more)),
        };
        Some(Self { summary: format!("Not scored: {}{more}", names.join(", ")), columns })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ActualColumnPrompt {
    pub question: &'static str,
    pub detail: String,
    /// `(column index, name)` pairs. Other columns are available in the Actual select.
    pub options: Vec<(usize, String)>,
}

impl ActualColumnPrompt {
    pub fn new(analysis: &ScoreAnalysis) -> Option<Self> {
        let (table, actual) = (&analysis.dataset.table, analysis.settings.actual);
        let purposes = analysis.needs_actual_column().then(|| infer_column_roles(table))?;
        let is_candidate =
            |&index: &usize| index != actual && purposes[index] == ColumnRole::Values;
        let mut columns: Vec<usize> = (0..purposes.len()).filter(is_candidate).collect();
        // Keep the last column, which often contains a test set's actual values.
        if columns.len() >= MAX_PROMPT_OPTIONS {
            columns.drain(MAX_PROMPT_OPTIONS - 2..columns.len() - 1);
        }
        columns.insert(columns.partition_point(|&other| other < actual), actual);
        let option = |index: usize| (index, analysis.column(index).name.clone());
        Some(Self {
            question: "Which column holds the actual values?",
            detail: format!(
                "The names and the numbers leave it open. Until you choose, the figures assume {}.",
                analysis.actual_column().name
            ),
            options: columns.into_iter().map(option).collect(),
        })
    }
}
