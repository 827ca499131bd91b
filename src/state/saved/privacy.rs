//! Removes private data from a document before it is shared as a link or file.

use crate::core::data::Table;
use crate::core::numeric::Shared;
use crate::core::text::format_count_with_noun;
use crate::state::cooperative::block_on;
use crate::state::document::{
    CalculatedColumn, Dataset, Document, Exercise, FitSettings, InitialState, RowFilter,
    ViewSettings,
};
use crate::state::fit::FitMemo;

const MAX_LISTED_COLUMNS: usize = 12;

/// How much of a table is shared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ShareScope {
    #[default]
    UsedColumns,
    /// Every column, including text such as the rows' names.
    AllColumns,
}

/// Returns the indices of the shared columns. A preset's original columns are public.
fn select_shared_columns(
    dataset: &Dataset,
    all_settings: &[&mut ViewSettings],
    scope: ShareScope,
) -> Vec<usize> {
    let used = dataset
        .with_dependencies(all_settings.iter().flat_map(|settings| settings.list_used_columns()));
    let public = dataset.list_preset_columns();
    let is_shared = |column: &usize| {
        scope == ShareScope::AllColumns || used.contains(column) || public.contains(column)
    };
    (0..dataset.table.columns.len()).filter(is_shared).collect()
}

fn get_filter(settings: &ViewSettings) -> Option<&RowFilter> {
    match settings {
        ViewSettings::Fit(settings) => Some(&settings.filter),
        ViewSettings::Score(_) => None,
    }
}

/// Removes the settings that would share a column or a label that the fit does not show.
fn redact_fit_settings(settings: &mut FitSettings, dataset: &Dataset) {
    let inputs = settings.list_other_inputs(dataset);
    settings.input_uncertainties.retain(|input| inputs.contains(&input.column));
    if !settings.grouping.hidden_names.is_empty() {
        let points = FitMemo::default().get_points(dataset, settings);
        let is_group = |name: &String| points.groups.iter().any(|group| group.name == *name);
        settings.grouping.hidden_names.retain(is_group);
    }
    settings.filter = RowFilter::default();
}

/// Reduces `dataset` to `scope` and to the rows that pass the filter, which `all_settings` must
/// have in common. Remaps their column indices. An unmodified preset is public, as is its filter.
fn redact_dataset(
    dataset: &mut Dataset,
    all_settings: &mut [&mut ViewSettings],
    scope: ShareScope,
) {
    if !dataset.is_user_data {
        return;
    }
    let filtered_rows = (all_settings.first().and_then(|settings| get_filter(settings)))
        .map(|filter| block_on(filter.find_filtered_rows(&dataset.table)));
    for settings in all_settings.iter_mut() {
        match settings {
            ViewSettings::Fit(settings) => redact_fit_settings(settings, dataset),
            ViewSettings::Score(settings) => settings.redact_join_reports(),
        }
    }
    let retained = select_shared_columns(dataset, all_settings, scope);
    let remap = |column: usize| retained.partition_point(|&other| other < column);
    for column in all_settings.iter_mut().flat_map(|settings| settings.columns_mut()) {
        *column = remap(*column);
    }
    let calculated = dataset
        .calculated_columns
        .iter()
        .filter(|calculated| retained.contains(&calculated.column));
    dataset.calculated_columns = calculated
        .filter_map(|old| CalculatedColumn::from_text(remap(old.column), &old.to_text(&remap)))
        .collect();
    let mut table = dataset.table.with_columns(&retained);
    // Ignored lines, notes and unparsed cell text are never shared.
    table.ignored_lines.clear();
    table.notes.clear();
    table.source_columns = Default::default();
    for column in &mut table.columns {
        column.unparsed_cells = Shared::default();
    }
    clear_hidden_rows(&mut table);
    dataset.table = table.into();
    // A label that no remaining row uses is not encoded.
    let rows = filtered_rows.map_or_else(Vec::new, |rows| rows.iter().collect());
    if !rows.is_empty() {
        *dataset = dataset.without_rows(&rows);
    }
}

/// Clears the values and labels of hidden rows: the user may not know that they were imported.
fn clear_hidden_rows(table: &mut Table) {
    let hidden = table.list_hidden_rows();
    if hidden.is_empty() {
        return;
    }
    for column in &mut table.columns {
        let values = column.values.make_mut();
        hidden.iter().for_each(|&row| values[row] = f64::NAN);
    }
}

/// Returns the copy of `document` that is shared. A teacher's exercise is removed, since it has a
/// separate link. Its submissions and test points are never shared.
pub fn redact_document(document: &Document, scope: ShareScope) -> Document {
    let mut shared = document.without_test_points();
    shared.name = None;
    if let Some(name) = document.name.clone().filter(|_| shared.exercise.is_none()) {
        shared.dataset.title = name;
    }
    let Some(exercise) = document.assignment() else {
        shared.exercise = None;
        redact_dataset(&mut shared.dataset, &mut [&mut shared.settings], scope);
        return shared;
    };
    let (mut dataset, mut settings) =
        (exercise.initial_state.dataset.clone(), exercise.initial_state.settings.clone());
    if dataset.table == shared.dataset.table
        && get_filter(&settings) == get_filter(&shared.settings)
    {
        redact_dataset(&mut dataset, &mut [&mut settings, &mut shared.settings], scope);
        shared.dataset = dataset.clone();
    } else {
        redact_dataset(&mut dataset, &mut [&mut settings], scope);
        redact_dataset(&mut shared.dataset, &mut [&mut shared.settings], scope);
    }
    shared.exercise = Some(Exercise {
        initial_state: InitialState { dataset, settings }.into(),
        ..exercise.clone()
    });
    shared
}

/// Whether `ShareScope::AllColumns` would share more than `ShareScope::UsedColumns`.
pub fn has_unshared_data(document: &Document) -> bool {
    let (all, used) =
        (&document.dataset.table, redact_document(document, ShareScope::UsedColumns).dataset.table);
    all.columns.len() > used.columns.len()
}

/// Returns a user-facing description of the data in the redacted document `shared`.
pub fn describe_shared_content(shared: &Document) -> String {
    let (title, table) = (&shared.dataset.title, &shared.dataset.table);
    if !shared.dataset.is_user_data {
        return format!("It holds this view’s settings on the built-in “{title}”.");
    }
    let text_columns = table.columns.iter().filter(|column| column.is_categorical());
    let names = Vec::from_iter(text_columns.map(|column| format!("“{}”", column.name)));
    let names = match names.is_empty() {
        true => String::new(),
        false => format!(", including the text in {}", names.join(", ")),
    };
    let columns = table.columns.iter().take(MAX_LISTED_COLUMNS);
    let mut headings: Vec<&str> = columns.map(|column| column.name.as_str()).collect();
    headings.extend((table.columns.len() > MAX_LISTED_COLUMNS).then_some("…"));
    format!(
        "It holds this view’s settings and, of “{title}”, {} of {} ({}){names}.",
        format_count_with_noun(table.row_count() - table.list_hidden_rows().len(), "row"),
        format_count_with_noun(table.columns.len(), "column"),
        headings.join(", "),
    )
}
