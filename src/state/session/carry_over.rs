//! Keeps the user's choice of columns when a file is read again in another way.

use super::memo::Memo;
use crate::core::data::Table;
use crate::state::document::{Document, ScoreSettings, Uncertainty, ViewSettings};

/// Returns the settings of `previous` for the table of `next`, which has inferred settings.
/// `columns` maps column indices from one to the other; a column that it lacks is matched by name.
/// `None` if a column that the view requires has no match.
pub(super) fn carry_over_settings(
    previous: &Document,
    next: &Document,
    columns: &[Option<usize>],
    memo: &Memo,
) -> Option<ViewSettings> {
    let (old_table, table): (&Table, &Table) = (&previous.dataset.table, &next.dataset.table);
    let find_column = |column: usize| {
        let name = &old_table.columns[column].name;
        let find_by_name = || {
            let index = table.columns.iter().position(|other| other.name == *name);
            index.filter(|&index| !columns.contains(&Some(index)))
        };
        let index = columns.get(column).copied().flatten().or_else(find_by_name);
        // A setting that had numbers can't take text.
        index
            .filter(|&index| table.is_numeric_column(index) || !old_table.is_numeric_column(column))
    };
    let is_missing = |column: usize| find_column(column).is_none();
    let mut settings = previous.settings.clone();
    match &mut settings {
        ViewSettings::Fit(fit) => {
            if matches!(fit.data.uncertainty, Uncertainty::Column(column) if is_missing(column))
                || fit.data.uncertainty_subject.is_some_and(is_missing)
            {
                (fit.data.uncertainty, fit.data.uncertainty_subject) = (Uncertainty::None, None);
            }
            fit.grouping.retain_columns(&|column| !is_missing(column));
            let has_new_scale = |column: usize| {
                let old = &old_table.columns[column];
                find_column(column)
                    .map(|index| &table.columns[index])
                    .is_none_or(|new| (new.column_type, &new.unit) != (old.column_type, &old.unit))
            };
            let has_new_kind = |column: usize| {
                let is_categorical = old_table.columns[column].is_categorical();
                find_column(column)
                    .is_some_and(|index| table.columns[index].is_categorical() != is_categorical)
            };
            fit.remove_column_references(&|column| has_new_scale(column) || has_new_kind(column));
            // These are in the units of the columns.
            if fit.data.columns.into_iter().any(has_new_scale) {
                (fit.data.range, fit.axis_limits) = Default::default();
                fit.clear_prediction_inputs();
                fit.fixed_values.fill(None);
                fit.derived_quantities.clear_units();
            }
        }
        ViewSettings::Score(score) if score.is_actual_unconfirmed && score.joins.is_empty() => {
            return None;
        }
        ViewSettings::Score(score) => {
            score.predicted.retain(|&column| !is_missing(column));
            score.order_column.take_if(|column| is_missing(*column));
        }
    }
    for column in settings.columns_mut() {
        *column = find_column(*column)?;
    }
    match (&mut settings, &next.settings) {
        (ViewSettings::Fit(fit), _) => fit.reinitialise(&next.dataset, &memo.fit),
        (ViewSettings::Score(score), ViewSettings::Score(inferred)) => {
            let known: Vec<usize> = (0..old_table.columns.len()).filter_map(find_column).collect();
            add_new_models(score, inferred, &known);
            score.is_valid_for(table).then_some(())?;
        }
        (ViewSettings::Score(_), ViewSettings::Fit(_)) => return None,
    }
    Some(settings)
}

/// Adds the `inferred` models that are not among the `known` columns of the previous reading.
fn add_new_models(settings: &mut ScoreSettings, inferred: &ScoreSettings, known: &[usize]) {
    settings.predicted.extend(inferred.predicted.iter().filter(|column| !known.contains(column)));
    settings.predicted.sort_unstable();
    settings.zooms = Default::default();
}
