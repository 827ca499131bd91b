//! Imports the range of cells that the user selected, as one table.

use std::ops::Range;

use super::cell_range::CellRange;
use super::error::{ReadError, TransposeError};
use super::grid::Grid;
use super::outcome::{ImportError, ImportOutcome, ImportReport, SourceFormat};
use super::overrides::{ImportOverrides, Separator};
use super::report;
use super::transpose::is_horizontal;
use crate::core::data::{MAX_COLUMNS, SourceColumns};

/// Imports a whole grid with the given overrides.
pub(super) type GridImporter<'a> = &'a dyn Fn(&Grid, &ImportOverrides) -> ImportOutcome;

/// The outcome's report shows all of `grid`, so that the selection can be changed.
pub(super) fn import_selection(
    (grid, source_format): (&Grid, &SourceFormat),
    range: &CellRange,
    overrides: &ImportOverrides,
    import_grid: GridImporter,
) -> ImportOutcome {
    let clip =
        |span: &Range<usize>, count: usize| span.start..span.end.min(count.max(span.start + 1));
    let range = &CellRange {
        rows: clip(&range.rows, grid.row_count()),
        columns: clip(&range.columns, grid.columns.len()),
    };
    let has_commas =
        matches!(source_format, SourceFormat::Text { separator: Separator::Comma, .. });
    let import_range = |is_transposed: bool| {
        let cropped = match is_transposed {
            true if range.rows.len() > MAX_COLUMNS => {
                Err(ImportError::from(TransposeError::TooManyRows(range.rows.len())))
            }
            true => grid.crop_transposed(range).map_err(ImportError::from),
            false => grid.crop(range, has_commas).map_err(ImportError::from),
        };
        match cropped {
            Ok(cropped) if cropped.runs.iter().any(|run| run.shape.values != 0) => {
                import_grid(&cropped, &select_all_rows(&cropped, overrides))
            }
            Ok(_) => ImportOutcome { result: Err(ReadError::NoNumericColumn.into()), report: None },
            Err(error) => ImportOutcome { result: Err(error), report: None },
        }
    };
    let mut is_transposed = overrides.is_transposed == Some(true);
    let mut outcome = import_range(is_transposed);
    if overrides.is_transposed.is_none() && outcome.result.as_ref().is_ok_and(is_horizontal) {
        (is_transposed, outcome) = (true, import_range(true));
    }
    match &mut outcome.result {
        // The rows were columns of the file, so they have no line numbers.
        Ok(table) if is_transposed => {
            (table.line_runs, table.ignored_lines) = (Vec::new(), Vec::new());
            table.source_columns = SourceColumns::default();
        }
        Ok(table) => table.source_columns.count = grid.columns.len() as u32,
        Err(ImportError::Ambiguous(prompt)) => {
            for option in &mut prompt.options {
                let kinds = std::mem::take(&mut option.overrides.kinds);
                let is_transposed = Some(is_transposed);
                option.overrides = ImportOverrides { kinds, is_transposed, ..overrides.clone() };
            }
        }
        Err(ImportError::Rejected(_)) => {}
    }
    let report = ImportReport {
        source_format: source_format.clone(),
        ..report::build_selection_report(grid, (range, is_transposed), outcome.report)
    };
    ImportOutcome { result: outcome.result, report: Some(report) }
}

/// Returns the overrides that read all of `cropped` under its first header.
fn select_all_rows(cropped: &Grid, overrides: &ImportOverrides) -> ImportOverrides {
    ImportOverrides {
        table: Some(0),
        last_row: cropped.row_count().checked_sub(1),
        is_transposed: Some(false),
        ..overrides.clone()
    }
}
