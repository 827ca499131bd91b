//! Adds another file's predictions to a table's rows. See docs/scoring.md.
//!
//! `keys` finds the ids that both have, `matching` pairs the rows, and `models` decides which of
//! the file's columns are predictions.

mod keys;
mod matching;
mod models;
mod report;

use serde::{Deserialize, Serialize};

pub use report::{IdList, JoinReport, MAX_LISTED_IDS};

use super::{
    ColumnKind, ImportError, ImportOutcome, ImportOverrides, OverrideChange, RowRole, import_table,
};
use crate::core::data::column_inference::{NameHint, infer_column_roles, is_integer_column};
use crate::core::data::{Column, ImportNoteKind, MAX_COLUMNS, Table};

/// The candidate keys are copied to the worker. They are limited to this many values in total,
/// or to `MIN_KEY_COLUMNS` columns if that is more.
const MAX_KEY_VALUES: usize = 4_000_000;
const MIN_KEY_COLUMNS: usize = 8;

/// The part of the open table that a join needs. It is sent from the page to the web worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JoinTarget {
    /// Only the columns that may be ids, and then the actual values.
    table: Table,
    /// For each column but the last: its index in the open table, and whether it is an index, a
    /// time or the rows' names.
    key_candidates: Vec<(usize, bool)>,
    /// False while the column of actual values is only inferred.
    is_actual_confirmed: bool,
    /// The names of the columns that are neither actual values nor models.
    other_names: Vec<String>,
    column_capacity: usize,
}

/// A column for each model of a file, in the order of the open table's rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JoinResult {
    pub columns: Vec<Column>,
    /// The file's heading for the first of `columns`.
    pub heading: String,
    /// The open table's columns on which the rows were matched.
    pub key_columns: Vec<usize>,
    pub report: JoinReport,
}

impl JoinTarget {
    pub fn new(table: &Table, actual: usize, models: &[usize], is_actual_confirmed: bool) -> Self {
        let (purposes, columns) = (infer_column_roles(table), &table.columns);
        let is_identifier = |index: usize| keys::is_identifier(&columns[index], purposes[index]);
        let is_unassigned =
            |&index: &usize| !is_actual_confirmed || (index != actual && !models.contains(&index));
        let unassigned = || (0..columns.len()).filter(is_unassigned);
        // An integer key on the scale of the actual values may have been inferred to be a model.
        let may_be_key = |index: &usize| {
            is_unassigned(index)
                || (*index != actual && !NameHint::from_column(&columns[*index]).is_model())
        };
        // Category indices are integers too.
        let others = (0..columns.len()).filter(may_be_key).filter(|&index| {
            !(is_identifier(index) && is_unassigned(&index)) && is_integer_column(&columns[index])
        });
        let limit = MIN_KEY_COLUMNS.max(MAX_KEY_VALUES / table.row_count().max(1));
        let identifiers = unassigned().filter(|&index| is_identifier(index));
        let keys: Vec<usize> = identifiers.chain(others).take(limit).collect();
        Self {
            table: table.with_columns(&[&keys[..], &[actual]].concat()),
            key_candidates: keys.into_iter().map(|index| (index, is_identifier(index))).collect(),
            is_actual_confirmed,
            other_names: unassigned().map(|index| columns[index].name.clone()).collect(),
            column_capacity: MAX_COLUMNS.saturating_sub(columns.len()),
        }
    }

    fn actual(&self) -> Option<&Column> {
        self.table.columns.last().filter(|_| self.is_actual_confirmed)
    }
}

/// Reads a file of predictions and matches its rows with the target's.
pub fn join_predictions(
    target: &JoinTarget,
    (file_name, bytes): (&str, &[u8]),
    overrides: &ImportOverrides,
    progress: &mut dyn FnMut(f32),
) -> Result<JoinResult, ImportError> {
    let mut outcome = import_table(bytes, overrides, &mut |fraction| progress(0.6 * fraction));
    let retyped = list_retyped_columns(&outcome, &target.table);
    if !retyped.is_empty() {
        let overrides = retyped.into_iter().fold(overrides.clone(), |overrides, column| {
            overrides.with_change(OverrideChange::Kind(column, ColumnKind::Text))
        });
        outcome = import_table(bytes, &overrides, &mut |_| ());
    }
    let mut file = outcome.result?;
    let numbered_header = exclude_numeric_header(&mut file, &target.table);
    let matching = matching::match_rows(target, &file)?;
    progress(0.9);
    let mut result = models::extract_models(target, &file, file_name, matching)?;
    let notes = file.notes.into_iter();
    let notes = notes.filter(|note| note.kind != ImportNoteKind::TextColumns);
    (result.report.warnings).extend(notes.map(|note| note.text).chain(numbered_header).take(5));
    Ok(result)
}

/// Lists the file's columns that were not parsed as text, although the table's column with the
/// same heading is categorical.
fn list_retyped_columns(outcome: &ImportOutcome, table: &Table) -> Vec<usize> {
    let Some(report) = &outcome.report else { return Vec::new() };
    let header = (report.excerpt.iter()).find(|row| row.role == RowRole::Header);
    let is_categorical_in_table = |heading: &str| {
        let mut categorical = table.columns.iter().filter(|column| column.is_categorical());
        !heading.is_empty() && categorical.any(|column| keys::is_same_name(heading, &column.name))
    };
    let columns = header.iter().flat_map(|row| &row.cells).zip(&report.columns).enumerate();
    columns
        .filter(|(_, (heading, column))| !column.kind.is_text() && is_categorical_in_table(heading))
        .map(|(index, _)| index)
        .collect()
}

/// Excludes a first row that is the header `0` written by pandas for an unnamed column.
fn exclude_numeric_header(file: &mut Table, table: &Table) -> Option<String> {
    let numeric = file.columns.iter().filter(|column| !column.is_categorical());
    let first_row = numeric.skip(1).map(|column| column.values[0]);
    let is_numbered = first_row.enumerate().all(|(index, value)| value == index as f64);
    let has_no_id = file.columns[0].values[0].is_nan();
    let has_one_extra_row =
        file.row_count() == table.row_count() - table.auto_excluded_rows.len() + 1;
    let is_heading = has_no_id || (file.columns[0].name == "Row" && has_one_extra_row);
    (!file.has_header && is_numbered && is_heading).then(|| {
        for column in &mut file.columns {
            column.values.make_mut()[0] = f64::NAN;
        }
        file.excluded_rows.make_mut().insert(0, 0);
        file.columns[0].name = "Row".into();
        "Its first line, 0, was taken for a heading, as pandas writes one.".into()
    })
}
