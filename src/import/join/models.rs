//! Selects the prediction columns of a joined file and names their models.

use super::keys::is_same_name;
use super::matching::RowMatching;
use super::{JoinResult, JoinTarget};
use crate::core::data::column_inference::{
    ColumnRole, NameHint, infer_column_roles, is_on_same_scale,
};
use crate::core::data::{Column, Table};
use crate::core::text::cell::truncate_for_display;
use crate::core::text::{format_count, format_count_with_noun};
use crate::import::error::JoinError;

const MAX_LISTED_COLUMNS: usize = 8;
/// Two files may round the same actual value differently.
const RELATIVE_TOLERANCE: f64 = 1e-3;

fn reorder_column(column: &Column, rows: &[Option<u32>]) -> Column {
    let value = |row: &Option<u32>| row.map_or(f64::NAN, |row| column.values[row as usize]);
    Column {
        column_type: column.column_type,
        notation: column.notation,
        ..Column::new(&column.name, &column.unit, rows.iter().map(value).collect())
    }
}

/// Returns a warning if `copy`, the file's actual values, differs from `actual` after the join.
fn describe_actual_mismatch(actual: &Column, copy: &Column) -> Option<String> {
    let differs =
        |(a, b): &(&f64, &f64)| (*a - *b).abs() > RELATIVE_TOLERANCE * a.abs().max(b.abs());
    let rows = actual.values.iter().zip(copy.values.iter()).filter(differs);
    Some(rows.count()).filter(|&rows| rows > 0).map(|rows| {
        format!(
            "Its “{}” differs from the table’s “{}” in {}, so rows may be matched wrongly.",
            copy.name,
            actual.name,
            format_count_with_noun(rows, "row")
        )
    })
}

fn describe_ignored_columns(columns: &[Column]) -> Option<String> {
    let names = columns.iter().take(MAX_LISTED_COLUMNS);
    let mut names: Vec<String> = names.map(|column| format!("“{}”", column.name)).collect();
    let omitted_count = columns.len() - names.len();
    names.extend((omitted_count > 0).then(|| format!("{} more", format_count(omitted_count))));
    (!names.is_empty()).then(|| format!("Not taken for predictions: {}.", names.join(", ")))
}

pub(crate) fn extract_models(
    target: &JoinTarget,
    file: &Table,
    file_name: &str,
    matching: RowMatching,
) -> Result<JoinResult, JoinError> {
    let (purposes, actual, mut report) =
        (infer_column_roles(file), target.actual(), matching.report);
    let [key_columns, file_keys] = matching.id_columns;
    let non_id_columns = || (0..purposes.len()).filter(|index| !file_keys.contains(index));
    let mut usable: Vec<usize> =
        non_id_columns().filter(|&index| purposes[index] == ColumnRole::Values).collect();
    // Predictions such as 1, 2, 3 look like an index.
    if usable.is_empty() {
        usable.extend(non_id_columns().rfind(|&index| {
            index > 0 && !matches!(purposes[index], ColumnRole::Empty | ColumnRole::Text)
        }));
    }
    let columns =
        (usable.iter()).map(|&index| reorder_column(&file.columns[index], &matching.rows));
    let is_actual_copy = |column: &Column| {
        NameHint::from_column(column) == NameHint::Actual
            || actual.is_some_and(|actual| is_same_name(&actual.name, &column.name))
    };
    let is_new = |column: &Column| {
        let is_known = |name: &String| is_same_name(name, &column.name);
        !is_actual_copy(column) && !target.other_names.iter().any(is_known)
    };
    let is_model = |column: &Column| {
        NameHint::from_column(column).is_model()
            || (is_new(column) && actual.is_none_or(|actual| is_on_same_scale(actual, column)))
    };
    let (mut columns, mut others): (Vec<Column>, Vec<Column>) = columns.partition(is_model);
    if columns.is_empty() {
        // In competition files, the predictions have the same heading as the actual values.
        let index = (others.iter().rposition(is_actual_copy)).or(others.len().checked_sub(1));
        columns.extend(index.map(|index| others.remove(index)));
    }
    let Some(heading) = columns.first().map(|column| column.name.clone()) else {
        return Err(JoinError::NoPredictions);
    };
    if columns.len() > target.column_capacity {
        return Err(JoinError::TooManyColumns);
    }
    let (copies, others): (Vec<Column>, Vec<Column>) = others.into_iter().partition(is_actual_copy);
    let warning = (actual.zip(copies.first()))
        .and_then(|(actual, copy)| describe_actual_mismatch(actual, copy));
    (report.warnings).extend(warning.into_iter().chain(describe_ignored_columns(&others)));
    report.file_name = truncate_for_display(file_name);
    let stem = file_name.rsplit_once('.').map(|(stem, _)| stem);
    let stem = stem.filter(|stem| !stem.is_empty()).unwrap_or(file_name);
    let is_single_model = columns.len() == 1;
    for column in &mut columns {
        column.name = truncate_for_display(&match is_single_model {
            true => stem.into(),
            false => format!("{stem}: {}", column.name),
        });
    }
    Ok(JoinResult { columns, heading, key_columns, report })
}
