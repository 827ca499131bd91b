//! The table of per-row errors and squares from which the MSE is computed.

use super::error_summary::format_intermediate_value;
use crate::core::text::{UNDEFINED_PLACEHOLDER, format_count, format_percent, format_score};
use crate::state::score::analysis::ScoreAnalysis;
use crate::state::table::{ColumnFormat, ComputedCell};

pub const HEADINGS: [&str; 3] = ["Residual", "Squared error", "Share"];
/// The maximum total width of the data columns that keeps the squared errors visible.
const MAX_WIDTH_CHARS: usize = 56;
const CELL_PADDING: usize = 3;

/// Returns the dataset columns to display. If they exceed `MAX_WIDTH_CHARS`, keeps only the ids,
/// the actual column, the active model and the last empty model column.
pub fn list_table_columns(analysis: &ScoreAnalysis) -> Vec<usize> {
    let (actual, models) = (analysis.settings.actual, &analysis.settings.predicted);
    let width = |&index: &usize| {
        let column = analysis.column(index);
        let value = ColumnFormat::from_data(column, 0..0).format_cell(column, 0);
        column.label().chars().count().max(value.len()).max(8) + CELL_PADDING
    };
    // A preset's names are in the row headings.
    let ids = if analysis.dataset.preset.is_some() { &[][..] } else { &analysis.id_columns };
    let mut columns = [ids, &[actual][..], models].concat();
    if columns.len() * CELL_PADDING > MAX_WIDTH_CHARS
        || columns.iter().map(width).sum::<usize>() > MAX_WIDTH_CHARS
    {
        let active = analysis.errors.as_ref().map(|errors| &errors.column);
        let empty_column = analysis.comparison.empty_columns.last();
        let required = [Some(&actual), active.or(models.first()), empty_column];
        columns.retain(|column| ids.contains(column) || required.contains(&Some(column)));
    }
    columns
}

/// A row's cells under `HEADINGS`.
pub fn build_residual_row(analysis: &ScoreAnalysis, row: usize) -> Vec<ComputedCell> {
    let Some(errors) = &analysis.errors else {
        return Vec::new();
    };
    let Some(row_error) = errors.get_row_error(row) else {
        return Vec::from(["", "skipped", ""].map(|text| ComputedCell::Text(text.into())));
    };
    let fraction = errors.compute_fraction(row_error.square());
    vec![
        ComputedCell::Number(row_error.error()),
        ComputedCell::Number(row_error.square()),
        ComputedCell::Text(fraction.map_or(UNDEFINED_PLACEHOLDER.into(), format_percent)),
    ]
}

pub fn build_footer(analysis: &ScoreAnalysis) -> Vec<(String, Vec<String>)> {
    let Some(errors) = &analysis.errors else {
        return Vec::new();
    };
    let scores = errors.model.scores;
    let footer_cells = |text| vec![String::new(), text, String::new()];
    let division = format!("÷ {} = MSE", format_count(scores.count));
    vec![
        ("Sum".into(), footer_cells(format_intermediate_value(scores.sum_of_squares))),
        (division, footer_cells(format_score(scores.mse))),
    ]
}
