//! The row summary beside the plot: the count of rows in use, and each exclusion with its reason.

use mse_deferred::deferred;

use crate::core::data::{Column, ExclusionReason, ImportNoteKind, Table};
use crate::core::text::cell::parse_missing_code;
use crate::core::text::{ColumnType, format_count, format_count_with_noun};
use crate::state::document::{DatasetEdit, FilteredRows, PartitionedPoints};

const MAX_LISTED_ITEMS: usize = 100;

/// A summary, such as "1 row of totals left out", and the rows or columns that it counts.
#[derive(Clone, Debug, PartialEq)]
pub struct ExclusionGroup {
    pub summary: String,
    pub items: Vec<ExcludedItem>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExcludedItem {
    pub reason: String,
    /// The edit that includes the item again, if there is one.
    pub restore_edit: Option<DatasetEdit>,
}

/// Returns the text that follows `used_count`, such as "points, 4 in the test set".
pub fn format_count_suffix(used_count: usize, held_out_count: usize, noun: &str) -> String {
    let plural = if used_count == 1 { "" } else { "s" };
    match held_out_count {
        0 => format!("{noun}{plural}"),
        _ => format!("{noun}{plural}, {} in the test set", format_count(held_out_count)),
    }
}

/// `included_count` rows are scored or held out. The rest are excluded, filtered out or have NaN in `columns`.
pub fn list_exclusions(
    table: &Table,
    columns: &[usize],
    included_count: usize,
    filtered_rows: &FilteredRows,
) -> Vec<ExclusionGroup> {
    let skipped_count = table
        .row_count()
        .saturating_sub(included_count + table.excluded_rows.len() + filtered_rows.count);
    let groups = [
        (!table.excluded_rows.is_empty()).then(|| list_excluded_rows(table)),
        (skipped_count > 0)
            .then(|| list_incomplete_rows(table, columns, skipped_count, filtered_rows)),
        (!table.notes.is_empty()).then(|| list_unparsed_columns(table)),
    ];
    groups.into_iter().flatten().filter(|group| !group.items.is_empty()).collect()
}

/// What the row summary needs to know about groups. The default is for ungrouped data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupSummary {
    visible_count: usize,
    hidden_point_count: usize,
    /// Empty unless several y columns are plotted.
    y_columns: Vec<usize>,
}

impl GroupSummary {
    pub fn new(points: &PartitionedPoints) -> Self {
        Self {
            visible_count: points.groups.iter().filter(|group| !group.is_hidden).count(),
            hidden_point_count: points.hidden_count,
            y_columns: points.y_columns.clone(),
        }
    }

    /// Extends a result of `format_count_suffix`: "points in 2 groups, 6 hidden".
    pub fn extend_suffix(&self, mut suffix: String) -> String {
        if self.visible_count > 0 {
            let groups = format!(" in {}", format_count_with_noun(self.visible_count, "group"));
            suffix.insert_str(suffix.find(',').unwrap_or(suffix.len()), &groups);
        }
        match self.hidden_point_count {
            0 => suffix,
            count => format!("{suffix}, {} hidden", format_count(count)),
        }
    }

    /// As `list_exclusions`, for `visible_count` points in visible groups.
    pub fn list_exclusions(
        &self,
        table: &Table,
        columns: &[usize],
        visible_count: usize,
        filtered_rows: &FilteredRows,
    ) -> Vec<ExclusionGroup> {
        if self.y_columns.is_empty() {
            return list_exclusions(
                table,
                columns,
                visible_count + self.hidden_point_count,
                filtered_rows,
            );
        }
        // An incomplete row still gives a point for each y column in which it has a number.
        let columns = [columns, &self.y_columns].concat();
        let is_in_use = |&row: &usize| !table.is_excluded(row) && !filtered_rows.contains(row);
        let count = table.list_incomplete_rows(&columns).into_iter().filter(is_in_use).count();
        let mut groups = list_exclusions(table, &columns, table.row_count(), filtered_rows);
        groups.extend((count > 0).then(|| ExclusionGroup {
            summary: format!("{} with a number missing", format_count_with_noun(count, "row")),
            ..list_incomplete_rows(table, &columns, count, filtered_rows)
        }));
        groups
    }
}

/// Whether `table` has import metadata.
pub fn is_from_file(table: &Table) -> bool {
    table.import_id.is_some()
        || !(table.line_runs.is_empty() && table.ignored_lines.is_empty() && table.notes.is_empty())
}

pub fn describe_exclusion_reason(reason: ExclusionReason) -> &'static str {
    match reason {
        ExclusionReason::Total => "it holds the totals of other rows",
        ExclusionReason::Average => "it holds the averages of the rows above",
        ExclusionReason::Extreme => "it holds the highest or lowest values of the rows above",
        ExclusionReason::Dispersion => "it holds the spread of the rows above",
        ExclusionReason::Count => "it counts the rows above",
        ExclusionReason::Note => "it stands among the summaries and notes below the data",
        ExclusionReason::Hidden => "it is hidden in the sheet",
        ExclusionReason::MaxScore => "it holds the highest possible scores",
        ExclusionReason::OtherPeriod => {
            "the file mixes years, quarters or months, and only one kind is fitted"
        }
    }
}

fn format_row_label(table: &Table, row: usize) -> String {
    let line = table.find_source_line(row).map(|line| format!(" (line {line})"));
    let name = match table.get_row_label(row) {
        "" => String::new(),
        name => format!(", “{name}”"),
    };
    format!("Row {}{}{name}", row + 1, line.unwrap_or_default())
}

fn truncate_items(items: impl Iterator<Item = ExcludedItem>, total: usize) -> Vec<ExcludedItem> {
    let mut items: Vec<_> = items.take(total.min(MAX_LISTED_ITEMS)).collect();
    if total > MAX_LISTED_ITEMS {
        let reason = format!("…and {} more.", format_count(total - MAX_LISTED_ITEMS));
        items.push(ExcludedItem { reason, restore_edit: None });
    }
    items
}

#[deferred]
fn list_excluded_rows(table: &Table) -> ExclusionGroup {
    let (rows, total) =
        (table.excluded_rows.iter().map(|&row| row as usize), table.excluded_rows.len());
    let all_match = |predicate: &dyn Fn(ExclusionReason) -> bool| {
        rows.clone().all(|row| table.find_exclusion_reason(row).is_some_and(predicate))
    };
    let subject = match rows.clone().next().and_then(|row| table.find_exclusion_reason(row)) {
        Some(ExclusionReason::Hidden) if all_match(&|reason| reason == ExclusionReason::Hidden) => {
            format_count_with_noun(total, "hidden row")
        }
        Some(first) if all_match(&|reason| reason == first) => {
            format!("{} of {}", format_count_with_noun(total, "row"), first.id())
        }
        Some(_) if all_match(&|reason| reason != ExclusionReason::Hidden) => {
            format_count_with_noun(total, "summary row")
        }
        Some(_) | None => format_count_with_noun(total, "row"),
    };
    let item = |row| ExcludedItem {
        reason: format!(
            "{}: {}.",
            format_row_label(table, row),
            table.find_exclusion_reason(row).map_or("left out by you", describe_exclusion_reason)
        ),
        restore_edit: Some(DatasetEdit::ToggleExcluded(row)),
    };
    ExclusionGroup {
        summary: format!("{subject} left out"),
        items: truncate_items(rows.clone().map(item), total),
    }
}

#[deferred]
fn list_incomplete_rows(
    table: &Table,
    columns: &[usize],
    skipped_count: usize,
    filtered_rows: &FilteredRows,
) -> ExclusionGroup {
    let item = |row: usize| {
        let &index = columns.iter().find(|&&index| table.columns[index].values[row].is_nan())?;
        let column = &table.columns[index];
        let code = get_unparsed_text(column, row).and_then(parse_missing_code);
        (!table.is_excluded(row) && !filtered_rows.contains(row)).then(|| ExcludedItem {
            reason: format!(
                "{}: {}.",
                format_row_label(table, row),
                describe_missing_value(table, column, row)
            ),
            restore_edit: code
                .map(|code| DatasetEdit::SetCells { row, cells: vec![(index, code)] }),
        })
    };
    ExclusionGroup {
        summary: format!("{} skipped", format_count_with_noun(skipped_count, "row")),
        items: truncate_items(
            table.list_incomplete_rows(columns).into_iter().filter_map(item),
            skipped_count,
        ),
    }
}

#[deferred]
fn list_unparsed_columns(table: &Table) -> ExclusionGroup {
    let notes = table.notes.iter().filter(|note| note.kind == ImportNoteKind::UnparsedColumn);
    let total = notes.clone().count();
    let items = notes.map(|note| ExcludedItem { reason: note.text.clone(), restore_edit: None });
    ExclusionGroup {
        summary: format!("{} not read", format_count_with_noun(total, "column")),
        items: truncate_items(items, total),
    }
}

/// Returns the source text of a cell that could not be parsed.
pub fn get_unparsed_text(column: &Column, row: usize) -> Option<&str> {
    let entry = column.unparsed_cells.iter().find(|(index, _)| *index as usize == row);
    entry.map(|(_, text)| text.as_str())
}

fn describe_missing_value(table: &Table, column: &Column, row: usize) -> String {
    let name = &column.name;
    let Some(cell) = get_unparsed_text(column, row) else {
        return format!("{name} has no number");
    };
    if parse_missing_code(cell).is_some() {
        return format!("{name} holds {cell}, a code for a missing value");
    }
    let has_digit = cell.bytes().any(|byte| byte.is_ascii_digit());
    // The importer stores a line that it cannot split in every column.
    let has_same_text = |other: &Column| {
        other.is_categorical()
            || (other.values[row].is_nan()
                && get_unparsed_text(other, row).is_none_or(|text| text == cell))
    };
    if has_digit && cell.contains(' ') && table.columns.iter().all(has_same_text) {
        return format!("“{cell}” has too many or too few cells for the table’s columns");
    }
    let noun = match column.column_type {
        ColumnType::Date | ColumnType::Elapsed(_) => "date or time",
        ColumnType::TimeOfDay => "time",
        ColumnType::Number | ColumnType::YearsSince(_) => "number",
    };
    let qualifier = if has_digit { " like its others" } else { "" };
    format!("{name} holds “{cell}”, which is not a {noun}{qualifier}")
}
