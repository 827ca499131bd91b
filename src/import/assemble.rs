//! Builds a `Table` from a `TableSchema`: values, automatically excluded rows and import notes.

use super::aggregate_rows::{self, SearchInput};
use super::columns::{self, ColumnDraft, TimeScaler};
use super::grid::Grid;
use super::notes;
use super::overrides::{ColumnKind, ImportOverrides};
use super::schema::TableSchema;
use crate::core::data::heading::deduplicate_names;
use crate::core::data::{
    CategoryEncoder, Column, ExclusionReason, ImportNote, ImportNoteKind, SourceColumns, Table,
};
use crate::core::text::cell::ValueType;

/// Returns the table and each column's source index in `grid` (`None` for added row numbers).
pub(crate) fn assemble_table(
    grid: &Grid,
    schema: &TableSchema,
    overrides: &ImportOverrides,
) -> (Table, Vec<Option<usize>>) {
    let mut drafts = extract_drafts(grid, schema);
    columns::share_notation(&mut drafts);
    let auto_excluded = find_excluded_rows(grid, schema, &drafts);
    columns::add_date_from_parts(grid, &schema.rows, &schema.headings, &mut drafts);
    let excluded_rows: Vec<u32> = auto_excluded.iter().map(|&(row, _)| row).collect();
    let is_excluded = |row: usize| excluded_rows.binary_search(&(row as u32)).is_ok();

    let mut notes = notes::build_column_notes(grid, schema, overrides);
    let mut add_assumption = |text| notes.push(ImportNote::new(ImportNoteKind::Assumption, text));
    for ColumnDraft { source, column, value_type, assumptions, .. } in &mut drafts {
        assumptions.drain(..).for_each(&mut add_assumption);
        if *value_type != ValueType::Number {
            continue;
        }
        if let Some(unit) = overrides.get_unit(*source) {
            column.unit = crate::core::text::cell::truncate_for_display(unit);
        }
        if !overrides.keeps_sentinels
            && columns::may_have_sentinels(column, !excluded_rows.is_empty())
        {
            for (code, cell_count) in columns::clear_sentinels(column, &is_excluded) {
                add_assumption(notes::describe_sentinel(&column.name, code, cell_count));
            }
        }
    }
    let scaler = TimeScaler { overrides, kinds: &schema.kinds, is_excluded: &is_excluded };
    columns::apply_time_scales(&mut drafts, &scaler).into_iter().for_each(&mut add_assumption);
    let text_sources =
        Vec::from_iter((0..schema.kinds.len()).filter(|&source| schema.kinds[source].is_text()));
    let text_columns = Vec::from_iter(
        text_sources.iter().map(|&source| extract_text_column(grid, schema, source)),
    );
    let is_unused = |row: usize| {
        is_excluded(row) || drafts.iter().all(|draft| draft.column.values[row].is_nan())
    };
    let labels = text_columns.iter().find(|column| column.is_id);
    labels.and_then(|labels| notes::describe_false_total(labels, &is_unused)).map(add_assumption);

    let source_columns = link_source_columns(schema, &drafts, &text_sources);
    let (mut sources, mut columns): (Vec<_>, Vec<_>) = drafts
        .into_iter()
        .map(|draft| ((!draft.is_derived).then_some(draft.source), draft.column))
        .unzip();
    sources.extend(text_sources.into_iter().map(Some));
    if normalise_columns(&mut columns, text_columns) {
        sources.insert(0, None);
    }
    let table = Table {
        columns,
        has_header: schema.header.is_some(),
        line_runs: compute_line_runs(grid, schema),
        ignored_lines: notes::collect_ignored_lines(grid, schema),
        excluded_rows: excluded_rows.into(),
        auto_excluded_rows: auto_excluded.into(),
        notes,
        source_columns,
        import_id: None,
    };
    (table, sources)
}

fn link_source_columns(
    schema: &TableSchema,
    drafts: &[ColumnDraft],
    text_sources: &[usize],
) -> SourceColumns {
    // `normalise_columns` inserts row numbers before a single column.
    let columns = u32::from(drafts.len() == 1)..;
    let parts = drafts.iter().map(|draft| &draft.parts[..]).chain(text_sources.chunks(1));
    let mut links = Vec::new();
    for (column, parts) in columns.zip(parts) {
        links.extend(parts.iter().map(|&source| (column, source as u32)));
    }
    SourceColumns { count: schema.kinds.len() as u32, links, deletions: Vec::new() }
}

/// Ensures at least two numeric `columns`, appends `text_columns` and makes all names distinct.
/// Returns whether it inserted a column of row numbers.
pub(crate) fn normalise_columns(columns: &mut Vec<Column>, text_columns: Vec<Column>) -> bool {
    let is_single_column = columns.len() == 1;
    if is_single_column {
        let numbers = (1..=columns[0].values.len()).map(|row| row as f64);
        columns.insert(0, Column::new("Row", "", numbers.collect()));
    }
    columns.extend(text_columns);
    deduplicate_names(columns);
    is_single_column
}

fn extract_drafts(grid: &Grid, schema: &TableSchema) -> Vec<ColumnDraft> {
    let draft = |(source, kind): (usize, &ColumnKind)| {
        let column = (source, &schema.type_counts[source]);
        let heading = (schema.get_column_name(source), schema.headings[source].1.clone());
        Some(columns::extract_column(grid, &schema.rows, column, kind.to_value_format()?, heading))
    };
    schema.kinds.iter().enumerate().filter_map(draft).collect()
}

fn find_excluded_rows(
    grid: &Grid,
    schema: &TableSchema,
    drafts: &[ColumnDraft],
) -> Vec<(u32, ExclusionReason)> {
    let rows = &schema.rows;
    let in_range = |hidden: &std::ops::Range<usize>| hidden.start..hidden.end.min(schema.range.end);
    let hidden = grid.hidden.iter().flat_map(in_range);
    let hidden: Vec<usize> = hidden.filter_map(|row| rows.to_table_row(row)).collect();
    let is_text_column = |&column: &usize| {
        schema.kinds[column].to_value_format().is_none()
            && 2 * schema.type_counts[column].count_filled() > rows.count()
    };
    // Skip columns that are at most a quarter filled, such as side notes.
    let is_used =
        |draft: &&ColumnDraft| 4 * schema.type_counts[draft.source].count_filled() > rows.count();
    let find_aggregates = |ignored| {
        aggregate_rows::find_aggregate_rows(&SearchInput {
            grid,
            rows,
            columns: drafts.iter().filter(is_used).map(|draft| &draft.column.values[..]).collect(),
            text_columns: (0..schema.kinds.len()).filter(is_text_column).collect(),
            ignored,
        })
    };
    // A sum includes hidden rows and a filter's subtotal does not, so search both ways.
    let other_periods = columns::find_other_frequency_rows(grid, rows, drafts);
    let mut exclusions: Vec<_> =
        other_periods.iter().map(|&row| (row, ExclusionReason::OtherPeriod)).collect();
    exclusions.extend(find_aggregates(&other_periods));
    if !hidden.is_empty() && hidden.len() < rows.count() {
        exclusions.extend(find_aggregates(&hidden));
        exclusions.extend(hidden.iter().map(|&row| (row, ExclusionReason::Hidden)));
    }
    exclusions.sort_by_key(|&(row, reason)| (row, reason != ExclusionReason::Hidden));
    exclusions.dedup_by_key(|&mut (row, _)| row);
    exclusions.into_iter().map(|(row, reason)| (row as u32, reason)).collect()
}

fn extract_text_column(grid: &Grid, schema: &TableSchema, source: usize) -> Column {
    let (cells, mut encoder) = (&grid.columns[source], CategoryEncoder::default());
    let mut values = Vec::with_capacity(schema.rows.count());
    schema.rows.iter().for_each(|row| values.push(encoder.encode(cells.text(row).trim())));
    Column {
        categories: Some(encoder.finish().into()),
        is_id: schema.kinds[source] == ColumnKind::RowLabels,
        ..Column::new(&schema.get_column_name(source), &schema.headings[source].1, values)
    }
}

fn compute_line_runs(grid: &Grid, schema: &TableSchema) -> Vec<(u32, u32)> {
    let run_starts = schema.rows.runs().map(|(_, run)| run.start);
    let starts = run_starts.chain(grid.iter_line_jump_rows());
    let run = |row| Some((schema.rows.to_table_row(row)? as u32, grid.get_line_number(row) as u32));
    let mut runs: Vec<_> = starts.filter_map(run).collect();
    runs.sort_unstable();
    runs.dedup();
    runs
}
