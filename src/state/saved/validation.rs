//! Validates a decoded document before the page uses it.

use super::envelope::LoadError;
use crate::core::data::{MAX_COLUMNS, MAX_MAGNITUDE, Table};
use crate::core::fitting::gradient_descent::MAX_REQUESTED_STEPS;
use crate::core::numeric::Axis;
use crate::state::document::{
    Dataset, Document, FitSettings, InitialState, MAX_CALCULATED_COLUMNS, MAX_PARAMETER, Preset,
    Slider, UserCurveId, ViewSettings, is_valid_axis_range, is_valid_prediction_list,
};

/// Far above the importer's own limit. The page renders every ignored line.
const MAX_IGNORED_LINES: usize = 10_000;

/// Whether the row indices and line runs in the metadata of `table` are sorted and in bounds.
pub(super) fn is_valid_table(table: &Table) -> bool {
    let rows = table.row_count();
    let (excluded_rows, runs) = (&table.excluded_rows, &table.line_runs);
    excluded_rows.is_sorted_by(|a, b| a < b)
        && excluded_rows.last().is_none_or(|&row| (row as usize) < rows)
        && table.auto_excluded_rows.last().is_none_or(|&(row, _)| (row as usize) < rows)
        && table.ignored_lines.len() + table.notes.len() <= MAX_IGNORED_LINES
        && table.source_columns.links.len() <= 2 * MAX_COLUMNS
        && table.source_columns.count as usize <= MAX_COLUMNS
        && runs.is_sorted_by(|a, b| a.0 <= b.0)
        && runs.iter().all(|&(_, line)| line <= u32::MAX / 2)
}

pub(super) fn validate_document(mut document: Document) -> Result<Document, LoadError> {
    validate_settings(&mut document.settings, &document.dataset)?;
    let view = document.view();
    if document.classroom().is_some_and(|classroom| !classroom.is_within_limits()) {
        return Err(LoadError::Invalid);
    }
    if let Some(exercise) = &mut document.exercise {
        let (dataset, mut settings) =
            (exercise.initial_state.dataset.clone(), exercise.initial_state.settings.clone());
        validate_settings(&mut settings, &dataset)?;
        if !exercise.spec.is_within_limits() || settings.view() != view {
            return Err(LoadError::Invalid);
        }
        exercise.initial_state = InitialState { dataset, settings }.into();
    }
    Ok(document)
}

fn validate_settings(settings: &mut ViewSettings, dataset: &Dataset) -> Result<(), LoadError> {
    let is_for_score = |preset| Preset::SCORE_PRESETS.contains(&preset);
    let is_valid = match settings {
        ViewSettings::Fit(settings) => {
            let is_valid = is_valid_fit_settings(settings, dataset)
                && !dataset.preset.is_some_and(is_for_score);
            is_valid.then(|| replace_unusable_ranges(settings, dataset)).is_some()
        }
        ViewSettings::Score(settings) => {
            settings.is_valid_for(&dataset.table) && dataset.preset.is_none_or(is_for_score)
        }
    };
    (is_valid && has_valid_calculations(dataset)).then_some(()).ok_or(LoadError::Invalid)
}

fn has_valid_calculations(dataset: &Dataset) -> bool {
    let calculated = &dataset.calculated_columns;
    let is_numeric = |&column: &usize| dataset.table.is_numeric_column(column);
    calculated.len() <= MAX_CALCULATED_COLUMNS
        && calculated.is_sorted_by(|a, b| a.column < b.column)
        && calculated.iter().all(|calculated| {
            is_numeric(&calculated.column) && calculated.formula.columns().iter().all(is_numeric)
        })
}

fn is_valid_fit_settings(settings: &FitSettings, dataset: &Dataset) -> bool {
    let is_bounded = |value: &f64| value.abs() <= MAX_PARAMETER;
    let is_valid_curve = |curve_id| {
        let curve = settings.curve(curve_id);
        curve.is_valid() && curve.values.iter().all(is_bounded)
    };
    let shared = &settings.grouping.shared_parameters;
    let (data, table) = (settings.data, &dataset.table);
    let has_uncertainty = data.uncertainty.is_valid(table)
        && data.uncertainty_subject.is_none_or(|column| table.is_numeric_column(column));
    UserCurveId::ALL.into_iter().all(is_valid_curve)
        && has_uncertainty
        && data.hold_out.is_valid()
        && settings.filter.is_valid(table.columns.len())
        && settings.input_uncertainties.len() <= table.columns.len()
        && (settings.input_uncertainties.iter())
            .all(|input| table.is_numeric_column(input.column) && input.uncertainty.is_valid(table))
        && data.columns.into_iter().all(|column| table.is_numeric_column(column))
        && settings.grouping.group_by.is_valid(table.columns.len())
        && shared.is_sorted_by(|a, b| a < b)
        && shared.iter().all(|&parameter| parameter < settings.fixed_values.len())
        && data.range.is_none_or(|range| range.low <= range.high)
        && settings.origin.abs() <= MAX_MAGNITUDE
        && settings.fixed_values.iter().flatten().all(is_bounded)
        && Axis::BOTH
            .into_iter()
            .all(|axis| is_valid_prediction_list(&settings.list_prediction_inputs(axis)))
        && settings.axis_limits.into_iter().all(|limits| limits.is_valid())
        && settings.derived_quantities.is_within_limits()
        && settings.chart_labels.is_within_limits()
        && settings.learning_rate > 0.0
        && settings.learning_rate.is_finite()
        && settings.descent_steps.is_none_or(|count| (1..=MAX_REQUESTED_STEPS).contains(&count))
}

/// Resets invalid zoom and slider ranges instead of failing, since they affect no result.
fn replace_unusable_ranges(settings: &mut FitSettings, dataset: &Dataset) {
    settings.zoom =
        settings.zoom.map(|zoom| zoom.filter(|&interval| is_valid_axis_range(interval)));
    let count = settings.model.parameter_count();
    let are_usable = |sliders: &[Slider]| {
        sliders.len() == count && sliders.iter().all(|slider| slider.is_valid())
    };
    if !are_usable(&settings.sliders)
        || !settings.curves.iter().all(|curve| are_usable(&curve.sliders))
    {
        settings.reset_sliders(dataset);
    }
}
