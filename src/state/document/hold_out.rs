//! Removal of the test set from a dataset.

use std::collections::BTreeSet;

use super::dataset::Dataset;
use super::exercise::{Exercise, ExerciseRole};
use super::fit_settings::FitSettings;
use super::points::HoldOut;
use super::view_settings::ViewSettings;

/// Removes the rows that the hold-out of `settings` selects from `dataset`, and clears it.
pub fn remove_test_rows(dataset: &mut Dataset, settings: &mut FitSettings) {
    if settings.data.hold_out == HoldOut::None {
        return;
    }
    let points = settings.partition_points(dataset);
    if points.is_test_from_dataset() && !points.test.is_empty() {
        let rows = (0..points.test.len()).map(|index| points.test.rows.to_table_row(index));
        *dataset = dataset.without_rows(&rows.collect::<Vec<_>>());
    }
    settings.data.hold_out = HoldOut::None;
}

/// Removes the test points of a teacher's `exercise` from `dataset`, which may have been edited
/// since the exercise was set.
pub(super) fn remove_test_points(
    exercise: &Exercise,
    dataset: &mut Dataset,
    settings: &mut FitSettings,
) {
    let start = &exercise.initial_state;
    let (ExerciseRole::Teacher(classroom), ViewSettings::Fit(initial)) =
        (&exercise.role, &start.settings)
    else {
        return;
    };
    if initial.data.hold_out == HoldOut::None {
        return;
    }
    settings.data.hold_out = HoldOut::None;
    if !classroom.has_test_rows_in_dataset {
        return;
    }
    let test = initial.partition_points(&start.dataset).test;
    if test.table != start.dataset.table {
        return;
    }
    let rows: Vec<usize> = if dataset.is_same_data(&start.dataset) {
        (0..test.len()).map(|index| test.rows.to_table_row(index)).collect()
    } else {
        // Deleting a row shifts the indices, so the rows of an edited table are matched by value.
        let to_key = |x: f64, y: f64| (x.to_bits(), y.to_bits());
        let keys: BTreeSet<_> =
            (0..test.len()).map(|index| test.point(index)).map(|p| to_key(p.x, p.y)).collect();
        let columns = initial.data.columns.map(|index| {
            let (columns, name) =
                (&dataset.table.columns, &start.dataset.table.columns[index].name);
            columns.iter().find(|column| column.name == *name).or(columns.get(index))
        });
        let is_test_row = |&row: &usize| {
            let pair = columns.x.zip(columns.y);
            pair.is_some_and(|(x, y)| keys.contains(&to_key(x.values[row], y.values[row])))
        };
        (0..dataset.table.row_count()).filter(is_test_row).collect()
    };
    if !rows.is_empty() {
        *dataset = dataset.without_rows(&rows);
    }
}
