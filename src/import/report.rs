//! Builds the `ImportReport` that the page shows under "How it was read".

use std::collections::BTreeSet;

use super::cell_range::CellRange;
use super::grid::{CellContent, Grid};
use super::layout::TableBlock;
use super::outcome::{ColumnReport, ExcerptRow, ImportReport, RowRole};
use super::overrides::ColumnKind;
use super::schema::TableSchema;
use crate::core::data::{Column, MAX_COLUMNS, Table};
use crate::core::text::cell::{parse_missing_code, truncate_for_display};
use crate::core::text::{ColumnType, TimeOrigin, TimeUnit, format_count};

/// Approximate upper bound on the number of cells sent to the page.
const MAX_EXCERPT_CELLS: usize = 30_000;
const MAX_EXCERPT_ROWS: usize = 300;
/// The rows shown on each side of a table's end, in a file that is too long to show in full.
const MAX_CONTEXT_ROWS: usize = 20;
const MAX_LISTED_TABLES: usize = 50;

/// Builds the report for a grid in which no table was detected.
pub(crate) fn report_raw_grid(grid: &Grid) -> ImportReport {
    let row_count = grid.row_count();
    let head = row_count.min(compute_row_limit(grid));
    let rows = (0..head).chain(row_count.saturating_sub(compute_radius(grid)).max(head)..row_count);
    ImportReport {
        row_count,
        column_count: grid.columns.len(),
        last_row: row_count.saturating_sub(1),
        columns: vec![build_column_report(ColumnKind::Unused, None); grid.columns.len()],
        excerpt: rows
            .map(|row| build_excerpt_row(grid, row, RowRole::Ignored, Vec::new()))
            .collect(),
        ..ImportReport::default()
    }
}

/// Builds the report of `grid` for a selected `range`. `cropped` is the report of the range alone.
pub(crate) fn build_selection_report(
    grid: &Grid,
    (range, is_transposed): (&CellRange, bool),
    cropped: Option<ImportReport>,
) -> ImportReport {
    let mut report = cropped.unwrap_or_default();
    let cropped_rows = if is_transposed { Vec::new() } else { std::mem::take(&mut report.excerpt) };
    let (radius, row_count) = (compute_radius(grid), grid.row_count());
    let ends = [range.rows.start, range.rows.end, row_count].into_iter();
    let rows: BTreeSet<usize> = (0..compute_row_limit(grid))
        .chain(ends.flat_map(|row| row.saturating_sub(radius)..row.saturating_add(radius)))
        .chain(cropped_rows.iter().map(|row| row.row))
        .filter(|&row| row < row_count)
        .collect();
    let build_row = |row: usize| match cropped_rows.iter().find(|cropped| cropped.row == row) {
        Some(cropped) => {
            build_excerpt_row(grid, row, cropped.role, cropped.unparsed_columns.clone())
        }
        None if range.rows.contains(&row) => {
            build_excerpt_row(grid, row, RowRole::Data, Vec::new())
        }
        None => build_excerpt_row(grid, row, RowRole::Ignored, Vec::new()),
    };
    let variable_count = if is_transposed { range.rows.len() } else { grid.columns.len() };
    report
        .columns
        .resize(variable_count.min(MAX_COLUMNS), build_column_report(ColumnKind::Unused, None));
    ImportReport {
        tables: Vec::new(),
        first_row: range.rows.start,
        last_row: range.rows.end.saturating_sub(1),
        row_count,
        column_count: grid.columns.len(),
        range: Some(range.clone()),
        has_row_variables: is_transposed,
        is_transposed,
        excerpt: rows.into_iter().map(build_row).collect(),
        ..report
    }
}

/// `assembled` is the table and, for each of its columns, the source column index in `grid`.
pub(crate) fn build_report(
    grid: &Grid,
    (blocks, table): (&[TableBlock], usize),
    schema: &TableSchema,
    assembled: Option<&(Table, Vec<Option<usize>>)>,
) -> ImportReport {
    let find_column = |source: usize| {
        let (table, sources) = assembled?;
        table.columns.get(sources.iter().position(|&candidate| candidate == Some(source))?)
    };
    let columns: Vec<Option<&Column>> = (0..grid.columns.len()).map(find_column).collect();
    let auto_excluded = assembled.map_or(&[][..], |(table, _)| &table.auto_excluded_rows);
    let row = |row: usize| {
        let table_row = schema.rows.to_table_row(row);
        let role = match (table_row, schema.header) {
            (Some(table_row), _) => assembled
                .and_then(|(table, _)| table.find_exclusion_reason(table_row))
                .map_or(RowRole::Data, RowRole::Excluded),
            (None, Some(header)) if header.row == row => RowRole::Header,
            (None, Some(header)) if header.units == Some(row) => RowRole::Units,
            (None, _) => RowRole::Ignored,
        };
        let is_unparsed = |&source: &usize| {
            let is_missing =
                |(column, table_row): (&Column, usize)| column.values[table_row].is_nan();
            columns[source].zip(table_row).is_some_and(is_missing)
                && grid.columns[source].metadata(row).content != CellContent::Empty
        };
        build_excerpt_row(grid, row, role, (0..columns.len()).filter(is_unparsed).collect())
    };
    let anchor_rows = auto_excluded.iter().map(|&(row, _)| schema.rows.to_grid_row(row as usize));
    let listed_blocks = blocks.iter().take(MAX_LISTED_TABLES.max(table + 1));
    ImportReport {
        source_format: Default::default(),
        tables: listed_blocks.map(|block| describe_block(grid, block)).collect(),
        table,
        header: schema.header.map(|header| header.row),
        first_row: schema.range.start,
        last_row: schema.range.end.saturating_sub(1),
        row_count: grid.row_count(),
        column_count: grid.columns.len(),
        range: None,
        has_row_variables: false,
        columns: schema
            .kinds
            .iter()
            .zip(&columns)
            .map(|(&kind, &column)| build_column_report(kind, column))
            .collect(),
        has_sentinels: columns.iter().flatten().any(|column| {
            column.unparsed_cells.iter().any(|(_, text)| parse_missing_code(text).is_some())
        }),
        is_transposed: false,
        excerpt: select_excerpt_rows(grid, schema, anchor_rows).into_iter().map(row).collect(),
    }
}

fn compute_row_limit(grid: &Grid) -> usize {
    (MAX_EXCERPT_CELLS / grid.columns.len().max(1)).clamp(12, MAX_EXCERPT_ROWS)
}

fn compute_radius(grid: &Grid) -> usize {
    (compute_row_limit(grid) / 10).clamp(2, MAX_CONTEXT_ROWS)
}

/// Returns every row of a short file; otherwise the rows near the table's ends and `anchor_rows`.
fn select_excerpt_rows(
    grid: &Grid,
    schema: &TableSchema,
    anchor_rows: impl Iterator<Item = usize>,
) -> BTreeSet<usize> {
    let (row_limit, range) = (compute_row_limit(grid), &schema.range);
    if grid.row_count() <= row_limit {
        return (0..grid.row_count()).collect();
    }
    let neighbourhood =
        |row: usize, radius: usize| row.saturating_sub(radius)..row.saturating_add(radius);
    let radius = compute_radius(grid);
    let ends = [0, range.start, range.end, grid.row_count()].into_iter();
    let ends = ends.flat_map(|row| neighbourhood(row, radius));
    let header = schema.header.map(|header| header.row);
    let anchor_rows = anchor_rows.take(row_limit / 10).flat_map(|row| neighbourhood(row + 1, 2));
    let rows = ends.chain(header).chain(anchor_rows);
    rows.filter(|&row| row < grid.row_count()).collect()
}

fn build_excerpt_row(grid: &Grid, row: usize, role: RowRole, unparsed: Vec<usize>) -> ExcerptRow {
    ExcerptRow {
        row,
        role,
        cells: grid.texts(row).map(|text| truncate_for_display(&text)).collect(),
        unparsed_columns: unparsed,
    }
}

fn describe_block(grid: &Grid, block: &TableBlock) -> String {
    let start = block.header.map_or(block.rows.start, |header| header.row);
    let preview: String = grid.format_row(start).chars().take(40).collect();
    format!("Rows {} to {}: {preview}", format_count(start + 1), format_count(block.rows.end))
}

fn build_column_report(kind: ColumnKind, column: Option<&Column>) -> ColumnReport {
    let symbols = |units: &[TimeUnit]| units.iter().map(|unit| unit.symbol().to_owned()).collect();
    let with_years = || [symbols(&TimeUnit::ALL), vec!["years".to_owned()]].concat();
    let is_time = matches!(kind, ColumnKind::HoursAndMinutes | ColumnKind::MinutesAndSeconds);
    let (unit, unit_options) = match column.map(|column| (column, column.column_type)) {
        None => ("", Vec::new()),
        Some((_, ColumnType::TimeOfDay)) => {
            (TimeUnit::Hours.symbol(), symbols(&TimeUnit::ALL[..4]))
        }
        Some((column, _)) if is_time => (column.effective_unit(), symbols(&TimeUnit::ALL[..4])),
        Some((column, ColumnType::Elapsed(timeline)))
            if timeline.origin == TimeOrigin::DayOfYear =>
        {
            (column.effective_unit(), symbols(&TimeUnit::ALL))
        }
        Some((column, ColumnType::Elapsed(_) | ColumnType::Date)) => {
            (column.effective_unit(), with_years())
        }
        Some((column, ColumnType::Number | ColumnType::YearsSince(_))) => {
            (column.effective_unit(), Vec::new())
        }
    };
    ColumnReport { kind, unit: unit.into(), unit_options }
}
