//! Carries the user's edits over to another reading of the same file: a three-way merge of the
//! table as imported (`base`), as edited, and as imported again (`next`).

use super::calculated::CalculatedColumn;
use super::cell_input::{extend_rows, set_cell};
use super::dataset::Dataset;
use crate::core::data::heading::deduplicate_names;
use crate::core::data::{Column, MAX_COLUMNS, MAX_ROWS, Table};
use crate::core::text::calendar::{timestamp_from_years, years_from_timestamp};
use crate::core::text::{ColumnType, TimeUnit};

/// Limit on consecutive deleted rows. A longer run is merged as changed cells instead.
const MAX_DELETED_RUN: usize = 1_000;
/// Allows for rounding in a conversion between time units.
const RELATIVE_TOLERANCE: f64 = 1e-9;

/// For each index in one table, the corresponding index in another.
pub type IndexMap = Vec<Option<usize>>;

/// Converts a `value` of column `from` to the time scale of column `to`.
pub(super) fn convert_value(value: f64, from: &Column, to: &Column) -> f64 {
    let timestamp = match from.column_type {
        _ if from.column_type == to.column_type || value.is_nan() => return value,
        ColumnType::Date => timestamp_from_years(value),
        ColumnType::Elapsed(timeline) => timeline.timestamp_from_elapsed(value),
        ColumnType::Number | ColumnType::TimeOfDay | ColumnType::YearsSince(_) => return value,
    };
    let converted = match to.column_type {
        ColumnType::Date => timestamp.and_then(years_from_timestamp),
        ColumnType::Elapsed(timeline) => {
            timestamp.and_then(|timestamp| timeline.elapsed_from_timestamp(timestamp))
        }
        ColumnType::Number | ColumnType::TimeOfDay | ColumnType::YearsSince(_) => Some(value),
    };
    converted.unwrap_or(f64::NAN)
}

fn is_same_cell((left, left_row): (&Column, usize), (right, right_row): (&Column, usize)) -> bool {
    if left.is_categorical() || right.is_categorical() {
        return left.format_text(left_row) == right.format_text(right_row);
    }
    let (a, b) = (convert_value(left.values[left_row], left, right), right.values[right_row]);
    let is_converted = left.column_type != right.column_type;
    a == b
        || (a.is_nan() && b.is_nan())
        || (is_converted && (a - b).abs() <= RELATIVE_TOLERANCE * b.abs().max(1.0))
}

/// Yields each column of `edited` that was imported, with its index in `base`. They precede the
/// added columns.
fn iter_imported_columns<'a>(
    edited: &'a Table,
    base: &Table,
) -> impl Iterator<Item = (&'a Column, usize)> + use<'a> {
    let base_count = base.columns.len();
    let indices = (0..).map(|column| edited.source_columns.find_original_index(column));
    edited.columns.iter().zip(indices).take_while(move |&(_, index)| index < base_count)
}

/// Maps each row of `edited` to its row in `base`. Typed rows map to `None`.
fn align_edited_rows(edited: &Table, base: &Table) -> IndexMap {
    let (row_count, base_count) = (edited.row_count(), base.row_count());
    // Adding or deleting a row clears `line_runs`.
    if !edited.line_runs.is_empty() && row_count == base_count {
        return (0..row_count).map(Some).collect();
    }
    let columns = Vec::from_iter(iter_imported_columns(edited, base));
    let compare_cells = |row: usize, base_row: usize| {
        columns.iter().map(move |&(column, index)| {
            is_same_cell((column, row), (&base.columns[index], base_row))
        })
    };
    let is_same_row = |row: usize, base_row: usize| {
        row < row_count
            && base_row < base_count
            && compare_cells(row, base_row).all(|is_same| is_same)
    };
    let mut next_base_row = 0;
    let align_row = |row: usize| {
        let start = next_base_row;
        let is_changed_in_place = is_same_row(row, start) || is_same_row(row + 1, start + 1);
        let mut candidates = start..base_count.min(start + MAX_DELETED_RUN);
        let after_deletion = match is_changed_in_place {
            true => None,
            false => candidates.find(|&base_row| is_same_row(row, base_row)),
        };
        let base_row = after_deletion.unwrap_or(start);
        next_base_row = base_row + 1;
        (base_row < base_count).then_some(base_row)
    };
    let mut rows: IndexMap = (0..row_count).map(align_row).collect();
    // A final row with no cell in common was typed after the original was deleted.
    for (row, entry) in rows.iter_mut().enumerate().rev() {
        if entry.is_some_and(|base_row| compare_cells(row, base_row).any(|is_same| is_same)) {
            break;
        }
        *entry = None;
    }
    rows
}

/// Maps each row of `base` to the row of `next` from the same line of the file. Transposed tables
/// have no lines, so their rows are matched by label and first value.
fn match_imported_rows(base: &Table, next: &Table) -> IndexMap {
    let rows = 0..base.row_count();
    match (base.line_runs.is_empty(), next.line_runs.is_empty()) {
        (false, false) => {
            let mut candidates = (0..next.row_count()).peekable();
            let match_row = |row: usize| {
                let line = base.find_source_line(row);
                while candidates.next_if(|&other| next.find_source_line(other) < line).is_some() {}
                candidates.next_if(|&other| next.find_source_line(other) == line)
            };
            rows.map(match_row).collect()
        }
        (true, true) => {
            let mut start = 0;
            let match_row = |row: usize| {
                let found = (start..next.row_count()).find(|&other| {
                    base.get_row_label(row) == next.get_row_label(other)
                        && is_same_cell((&base.columns[0], row), (&next.columns[0], other))
                })?;
                start = found + 1;
                Some(found)
            };
            rows.map(match_row).collect()
        }
        (true, false) | (false, true) => rows.map(|_| None).collect(),
    }
}

/// Maps each column of `base` to the column of `next` with the same source, or else the same name.
fn match_imported_columns(base: &Table, next: &Table, has_same_cells: bool) -> IndexMap {
    let list_sources = |table: &Table| -> Vec<Vec<usize>> {
        let columns = 0..table.columns.len();
        columns.map(|column| table.source_columns.iter_sources(column).collect()).collect()
    };
    let next_sources = list_sources(next);
    let match_column = |(column, sources): (&Column, Vec<usize>)| match sources.is_empty() {
        false if has_same_cells => next_sources.iter().position(|other| *other == sources),
        _ => next.columns.iter().position(|other| other.name == column.name),
    };
    base.columns.iter().zip(list_sources(base)).map(match_column).collect()
}

/// Returns the factor by which a new time unit scaled the file's values. A unit that was only
/// relabelled gives 1.
fn compute_unit_factor(base: &Column, next: &Column, imported_rows: &IndexMap) -> f64 {
    let units = TimeUnit::from_name(&base.unit).zip(TimeUnit::from_name(&next.unit));
    let is_changed = |(row, next_row): (usize, &Option<usize>)| {
        next_row.is_some_and(|next_row| !is_same_cell((base, row), (next, next_row)))
    };
    match units {
        Some((from, to)) if imported_rows.iter().enumerate().any(is_changed) => {
            from.duration_ms() / to.duration_ms()
        }
        Some(_) | None => 1.0,
    }
}

/// The rows of the edited table, in the base table and in the merged one.
struct RowMaps {
    to_base: IndexMap,
    to_merged: IndexMap,
}

impl RowMaps {
    /// Yields `(edited row, base row, merged row)` for each edited row that is retained.
    fn iter(&self) -> impl Iterator<Item = (usize, Option<usize>, usize)> {
        let rows = self.to_base.iter().zip(&self.to_merged).enumerate();
        rows.filter_map(|(row, (&base_row, &merged_row))| Some((row, base_row, merged_row?)))
    }
}

/// Applies the changes from `base` to `edited` to `merged`: the heading, and the cells.
fn merge_column(
    merged: &mut Column,
    (base, edited): (&Column, &Column),
    rows: &RowMaps,
    factor: f64,
) {
    if merged.name == base.name {
        merged.name.clone_from(&edited.name);
    }
    if merged.unit == base.unit {
        merged.unit.clone_from(&edited.unit);
    }
    let mut labels = Vec::new();
    for (row, base_row, merged_row) in rows.iter() {
        if base_row.is_some_and(|base_row| is_same_cell((edited, row), (base, base_row))) {
            continue;
        }
        let value = match (merged.is_categorical(), edited.is_categorical()) {
            (true, _) => {
                labels.push((merged_row, edited.format_text(row)));
                continue;
            }
            (false, true) => {
                merged.cell_format(merged_row).parse(edited.get_label(row)).unwrap_or(f64::NAN)
            }
            (false, false) => factor * convert_value(edited.values[row], edited, merged),
        };
        set_cell(merged, merged_row, value);
    }
    merged.set_labels(&Vec::from_iter(labels.iter().map(|(row, label)| (*row, &**label))));
}

/// Applies the changed exclusions to `merged`.
fn merge_exclusions(merged: &mut Table, (base, edited): (&Table, &Table), rows: &RowMaps) {
    let mut is_excluded = vec![false; merged.row_count()];
    merged.excluded_rows.iter().for_each(|&row| is_excluded[row as usize] = true);
    for (row, base_row, merged_row) in rows.iter() {
        if edited.is_excluded(row) != base_row.is_some_and(|base_row| base.is_excluded(base_row)) {
            is_excluded[merged_row] = edited.is_excluded(row);
        }
    }
    let excluded_rows = (0..is_excluded.len() as u32).filter(|&row| is_excluded[row as usize]);
    merged.excluded_rows = Vec::from_iter(excluded_rows).into();
}

impl Dataset {
    /// Returns `next` with the edits that made `self` from `base`, and the index in it of each of
    /// `self`'s columns. `has_same_cells` is whether both imports split the file into the same
    /// cells. If they have no row or no column in common, no edit applies.
    pub(crate) fn merge_reimport(
        &self,
        base: &Table,
        next: &Self,
        has_same_cells: bool,
    ) -> (Self, IndexMap) {
        let (edited, mut merged) = (&*self.table, Table::clone(&next.table));
        let imported_rows = match_imported_rows(base, &merged);
        let imported_columns = match_imported_columns(base, &merged, has_same_cells);
        let has_overlap =
            [&imported_rows, &imported_columns].iter().all(|map| map.iter().any(Option::is_some));
        if !has_overlap {
            return (next.clone(), vec![None; edited.columns.len()]);
        }
        let to_base = align_edited_rows(edited, base);
        let mut row_count = merged.row_count();
        let locate_row = |base_row: &Option<usize>| match *base_row {
            Some(base_row) => imported_rows[base_row],
            None => (row_count < MAX_ROWS).then(|| {
                row_count += 1;
                row_count - 1
            }),
        };
        let rows = RowMaps { to_merged: to_base.iter().map(locate_row).collect(), to_base };
        extend_rows(&mut merged, row_count);
        let (mut columns, mut deleted_columns) = (IndexMap::new(), imported_columns.clone());
        for (column, index) in iter_imported_columns(edited, base) {
            let original = &base.columns[index];
            columns.push(deleted_columns[index].take());
            if let Some(target) = imported_columns[index] {
                let factor = compute_unit_factor(original, &merged.columns[target], &imported_rows);
                merge_column(&mut merged.columns[target], (original, column), &rows, factor);
            }
        }
        merge_exclusions(&mut merged, (base, edited), &rows);

        // Added columns: joined predictions, pasted columns and calculated columns.
        for column in &edited.columns[columns.len()..] {
            let mut values = vec![f64::NAN; row_count];
            rows.iter().for_each(|(row, _, merged_row)| values[merged_row] = column.values[row]);
            let target = Some(merged.columns.len()).filter(|&target| target < MAX_COLUMNS);
            let unparsed_cells = Default::default();
            let column = Column { values: values.into(), unparsed_cells, ..column.clone() };
            merged.columns.extend(target.map(|_| column));
            columns.push(target);
        }
        deduplicate_names(&mut merged.columns);
        // A formula that has lost an input leaves its values as a plain column.
        let remap_formula = |calculated: &CalculatedColumn| {
            calculated
                .formula
                .columns()
                .iter()
                .all(|&input| columns[input].is_some_and(|input| merged.is_numeric_column(input)))
                .then_some(())?;
            let text =
                calculated.to_text(&|column| columns[column].unwrap_or(MAX_COLUMNS + column));
            CalculatedColumn::from_text(columns[calculated.column]?, &text)
        };
        let calculated_columns: Vec<_> =
            self.calculated_columns.iter().filter_map(remap_formula).collect();
        for calculated in &calculated_columns {
            calculated.recalculate(&mut merged, &Table::default());
        }

        let mut deleted_rows = imported_rows;
        rows.to_base.iter().flatten().for_each(|&base_row| deleted_rows[base_row] = None);
        let deleted_rows: Vec<usize> = deleted_rows.into_iter().flatten().collect();
        let mut dataset = Self { table: merged.into(), calculated_columns, ..next.clone() };
        for deleted in (0..next.table.columns.len()).rev() {
            if deleted_columns.contains(&Some(deleted))
                && let Some(reduced) = dataset.without_column(deleted)
            {
                dataset = reduced;
                columns
                    .iter_mut()
                    .flatten()
                    .for_each(|index| *index -= usize::from(*index > deleted));
            }
        }
        (
            if deleted_rows.is_empty() { dataset } else { dataset.without_rows(&deleted_rows) },
            columns,
        )
    }
}
