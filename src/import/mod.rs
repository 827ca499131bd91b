//! Parses file bytes into a table, without browser APIs. See docs/data.md.
//!
//! All formats share one pipeline. `text` or `workbook` builds a `grid` of cells. `layout` detects
//! its tables and `columns` infers their types, giving the `schema`, in which the user's `overrides`
//! replace inferred values. `assemble` builds the table, and `report` describes the import.

mod aggregate_rows;
mod assemble;
mod cell_range;
mod columns;
mod error;
mod grid;
mod hidden_columns;
pub mod join;
mod layout;
mod limits;
mod notes;
mod outcome;
mod overrides;
mod progress;
mod report;
mod schema;
mod selection;
mod signature;
mod text;
mod transpose;
mod workbook;

pub use cell_range::{CellPosition, CellRange, format_column_letters};
pub use error::{ReadError, TransposeError};
pub use outcome::{
    AmbiguityPrompt, ColumnReport, ExcerptRow, ImportError, ImportOutcome, ImportReport,
    PromptOption, RowRole, SourceFormat,
};
pub use overrides::{ColumnKind, ImportOverrides, OverrideChange, Separator};
pub use transpose::transpose_table;

use grid::Grid;
use progress::ImportProgress;
use schema::TableSchema;

/// Imports a file of any supported format. `progress` receives increasing fractions in 0..=1.
pub fn import_table(
    bytes: &[u8],
    overrides: &ImportOverrides,
    progress: &mut dyn FnMut(f32),
) -> ImportOutcome {
    match parse_grid(bytes, overrides, &mut ImportProgress::new(progress)) {
        Ok((grid, source_format)) => {
            let import = |grid: &Grid, overrides: &ImportOverrides| {
                import_grid(grid, source_format.clone(), overrides)
            };
            match &overrides.range {
                Some(range) => {
                    selection::import_selection((&grid, &source_format), range, overrides, &import)
                }
                None => import(&grid, overrides),
            }
        }
        Err(error) => ImportOutcome { result: Err(error), report: None },
    }
}

/// Returns a file's text, for extracting student submissions. A sheet's rows become lines.
/// `region` is as in `ImportOverrides`.
pub fn read_text(bytes: &[u8], region: Option<&str>) -> Result<String, ReadError> {
    if !workbook::is_container(bytes) {
        signature::check_bytes(bytes)?;
        return Ok(text::decode_text(bytes, None, region).0.into());
    }
    let (grid, _) = workbook::read_workbook(bytes, None, &mut ImportProgress::new(&mut |_| ()))?;
    // Cells are quoted as in CSV, so that one with a line break stays in its row.
    let quote = |text: std::borrow::Cow<str>| match text.contains(['"', '\t', '\n', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.into_owned(),
    };
    let line = |row| grid.texts(row).map(quote).collect::<Vec<_>>().join("\t") + "\n";
    Ok((0..grid.row_count()).map(line).collect())
}

/// Returns an error message if `bytes` exceeds the file size limit, so loading can be skipped.
pub fn get_size_error(bytes: usize) -> Option<ReadError> {
    limits::check_bytes(bytes).err()
}

fn parse_grid(
    bytes: &[u8],
    overrides: &ImportOverrides,
    progress: &mut ImportProgress,
) -> Result<(Grid, SourceFormat), ImportError> {
    limits::check_bytes(bytes.len())?;
    if workbook::is_container(bytes) {
        return Ok(workbook::read_workbook(bytes, overrides.sheet, progress)?);
    }
    signature::check_bytes(bytes)?;
    let (text, encoding) =
        text::decode_text(bytes, overrides.encoding.as_deref(), overrides.region.as_deref());
    signature::check_text(&text)?;
    let separator = match overrides.separator {
        Some(separator) => separator,
        None => text::detect_separator(&text, overrides)?,
    };
    progress.begin_stage(0.9);
    let source_format = SourceFormat::Text { encoding: encoding.into(), separator };
    Ok((text::parse_grid(&text, separator, progress)?, source_format))
}

fn import_grid(
    grid: &Grid,
    source_format: SourceFormat,
    overrides: &ImportOverrides,
) -> ImportOutcome {
    let separator = match source_format {
        SourceFormat::Text { separator, .. } => Some(separator),
        SourceFormat::Workbook { .. } => None,
    };
    let overrides = &hidden_columns::exclude_hidden_columns(grid, overrides);
    let blocks = layout::detect_blocks(grid);
    let index = schema::select_block(&blocks, overrides);
    let is_whitespace_separated = separator.is_some_and(Separator::is_whitespace);
    let table_check = match index.filter(|_| overrides.specifies_table()) {
        Some(_) => Ok(()),
        None => {
            layout::check_is_table(grid, index.map(|index| &blocks[index]), is_whitespace_separated)
        }
    };
    let add_sheet_name = |cause: ReadError| match &source_format {
        SourceFormat::Workbook { sheets, sheet } if sheets.len() > 1 => {
            ReadError::InvalidSheet { name: sheets[*sheet].clone(), cause: cause.into() }
        }
        SourceFormat::Workbook { .. } | SourceFormat::Text { .. } => cause,
    };
    let (result, report) = match (index, table_check) {
        (Some(index), Ok(())) => {
            let schema = TableSchema::infer(grid, &blocks, index, separator, overrides);
            let mut assembled = match (schema.validate(grid), &schema.prompt) {
                (Err(error), _) => Err(add_sheet_name(error).into()),
                (Ok(()), Some(prompt)) => Err(ImportError::Ambiguous(prompt.clone())),
                (Ok(()), None) => Ok(assemble::assemble_table(grid, &schema, overrides)),
            };
            if let Ok((table, _)) = &mut assembled {
                table.notes.extend(hidden_columns::build_notes(grid, &schema));
                table.notes.extend(notes::build_other_tables_note(&blocks, index, overrides));
            }
            let report =
                report::build_report(grid, (&blocks, index), &schema, assembled.as_ref().ok());
            (assembled.map(|(table, _)| table), report)
        }
        (_, table_check) => (
            Err(add_sheet_name(table_check.err().unwrap_or(ReadError::Empty)).into()),
            report::report_raw_grid(grid),
        ),
    };
    let is_inferred =
        overrides.is_transposed.is_none() && result.as_ref().is_ok_and(transpose::is_horizontal);
    let is_transposed = overrides.is_transposed.unwrap_or(is_inferred);
    let result = match result {
        Ok(table) if is_transposed => transpose_table(&table)
            .map(|mut transposed| {
                transposed.notes.extend(is_inferred.then(notes::build_transposed_note));
                transposed
            })
            .map_err(ImportError::from),
        result => result,
    };
    ImportOutcome { result, report: Some(ImportReport { source_format, is_transposed, ..report }) }
}
