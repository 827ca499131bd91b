//! Matches a pasted block's cells with a table's columns, and replaces the rows' metadata.

use std::ops::Range;

use crate::core::data::heading::split_heading;
use crate::core::data::{Column, ExclusionReason, Table};
use crate::core::text::cell::Cell;

/// The table columns of a block of whole rows.
pub(super) struct BlockLayout {
    /// Each target column, with the offsets in a pasted row of the cells that make its value.
    pub columns: Vec<(usize, Vec<usize>)>,
}

/// Whether `row` is a header. A data row without numbers repeats a word, such as "absent".
pub(super) fn is_header_row(row: &[&str]) -> bool {
    let mut texts = row.iter().filter(|text| !text.is_empty());
    row.iter().all(|&text| matches!(Cell::parse(text), Cell::Text | Cell::Empty))
        && texts.next().is_some()
        && !row.windows(2).any(|pair| pair[0] == pair[1] && pair[0].starts_with(char::is_lowercase))
}

/// Whether `heading` has the name of `column`, and no other unit.
pub(super) fn is_heading_of(heading: &str, column: &Column) -> bool {
    let (name, unit) = split_heading(heading);
    heading == column.label()
        || (name.eq_ignore_ascii_case(&column.name) && (unit.is_empty() || unit == column.unit))
}

/// Joins a date and its time, or the parts of a date from the year down, into one cell's text.
fn join_date_parts(parts: &[&str]) -> String {
    let is_integer = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let [year, month, rest @ ..] = parts else {
        return parts.concat();
    };
    if year.len() != 4 || !is_integer(year) {
        return parts.join(" ");
    }
    let date = match (rest.first(), is_integer(month)) {
        (Some(day), true) => format!("{year}-{month:0>2}-{day:0>2}"),
        (None, true) => format!("{year}-{month:0>2}-01"),
        (day, false) => format!("{} {month} {year}", day.unwrap_or(&"1")),
    };
    let get_part = |index: usize| rest.get(index).copied().unwrap_or_default();
    match rest.len() {
        0 | 1 => date,
        2 if !is_integer(rest[1]) => format!("{date} {}", rest[1]),
        _ => format!("{date} {:0>2}:{:0>2}:{:0>2}", get_part(1), get_part(2), get_part(3)),
    }
}

impl BlockLayout {
    /// Returns the layout of a block of `width` columns, if its `header` names the table's columns
    /// or it is as wide as the file. `None` if it fills the `visible_count` columns at the cursor.
    pub(super) fn detect(
        table: &Table,
        header: &[&str],
        width: usize,
        visible_count: usize,
    ) -> Option<Self> {
        let find_column =
            |heading: &&str| table.columns.iter().position(|column| is_heading_of(heading, column));
        let named: Vec<_> = header.iter().map(find_column).collect();
        let named_count = named.iter().flatten().count();
        let by_position = Self::from_source_columns(table, width, visible_count);
        let has_same_order = |layout: &Self| {
            let mut columns = named.iter().enumerate();
            columns.all(|(offset, column)| {
                column.is_none_or(|column| {
                    layout
                        .columns
                        .iter()
                        .any(|(other, offsets)| *other == column && offsets.contains(&offset))
                })
            })
        };
        // New headings that reach past the last column add columns.
        let adds_columns = !header.is_empty() && named_count == 0 && width > visible_count;
        let is_fully_named = width > 1 && named_count == width;
        by_position.filter(|layout| has_same_order(layout) && !adds_columns).or_else(|| {
            let columns = named.iter().enumerate();
            let columns = columns.filter_map(|(offset, &column)| Some((column?, vec![offset])));
            is_fully_named.then(|| Self { columns: columns.collect() })
        })
    }

    fn from_source_columns(table: &Table, width: usize, visible_count: usize) -> Option<Self> {
        let sources = &table.source_columns;
        let is_required = |link: &&(u32, u32)| {
            table
                .columns
                .get(link.0 as usize)
                .is_some_and(|column| column.is_id || !column.is_categorical())
        };
        let used = sources.links.iter().filter(is_required).map(|link| link.1);
        let (first, last) = (used.clone().min()? as usize, used.max()? as usize);
        let count = sources.count as usize;
        // A block may omit unused columns and remarks on either side, or have empty ones on the right.
        let is_wider = width > visible_count;
        let start = match width {
            0 | 1 => return None,
            _ if width == count => 0,
            _ if is_wider
                && (width == last.saturating_add(1) - first
                    || first.saturating_add(width) == count) =>
            {
                first
            }
            _ if is_wider && width > last && width < count => 0,
            _ => return None,
        };
        let get_offsets = |column| {
            let offsets =
                sources.iter_sources(column).filter_map(|source| source.checked_sub(start));
            Vec::from_iter(offsets.filter(|&offset| offset < width))
        };
        let columns = (0..table.columns.len()).map(|column| (column, get_offsets(column)));
        Some(Self { columns: columns.filter(|(_, offsets)| !offsets.is_empty()).collect() })
    }

    /// Returns the text for each of `columns`. The parts of a date are joined.
    pub(super) fn arrange_row(&self, row: &[&str]) -> Vec<String> {
        let join_cells = |(_, offsets): &(usize, Vec<usize>)| {
            let cells = offsets.iter().filter_map(|&offset| row.get(offset).copied());
            join_date_parts(&Vec::from_iter(cells.filter(|text| !text.is_empty())))
        };
        self.columns.iter().map(join_cells).collect()
    }
}

/// The cells that a paste wrote.
pub(super) struct PastedCells {
    pub rows: Range<usize>,
    pub columns: Vec<usize>,
}

impl PastedCells {
    /// Includes each row of `table` that differs from `previous`, then excludes `aggregate_rows`.
    /// What remains of an overwritten total or hidden row is cleared, since it is not data.
    pub(super) fn update_rows(
        &self,
        table: &mut Table,
        previous: &Table,
        aggregate_rows: &[(u32, ExclusionReason)],
    ) {
        let is_changed = |row: usize| {
            let is_changed_in = |&column: &usize| {
                let old = previous.columns.get(column).and_then(|column| column.values.get(row));
                old.is_some_and(|old| old.to_bits() != table.columns[column].values[row].to_bits())
            };
            self.columns
                .iter()
                .filter(|&&column| table.is_numeric_column(column))
                .any(is_changed_in)
        };
        let changed: Vec<usize> = self.rows.clone().filter(|&row| is_changed(row)).collect();
        let is_retained = |row: u32| changed.binary_search(&(row as usize)).is_err();
        let was_set_aside = |&row: &usize| {
            previous.is_excluded(row) && previous.find_exclusion_reason(row).is_some()
        };
        let cleared: Vec<usize> = changed.iter().copied().filter(was_set_aside).collect();
        for (index, column) in table.columns.iter_mut().enumerate() {
            for &row in cleared.iter().filter(|_| !self.columns.contains(&index)) {
                column.values.make_mut()[row] = f64::NAN;
                column.unparsed_cells.make_mut().retain(|cell| cell.0 as usize != row);
            }
        }
        table.excluded_rows.make_mut().retain(|&row| is_retained(row));
        table.auto_excluded_rows.make_mut().retain(|&(row, _)| is_retained(row));
        for &(row, reason) in aggregate_rows {
            if let Err(index) = table.excluded_rows.binary_search(&row) {
                table.excluded_rows.make_mut().insert(index, row);
            }
            if let Err(index) = table.auto_excluded_rows.binary_search_by_key(&row, |entry| entry.0)
            {
                table.auto_excluded_rows.make_mut().insert(index, (row, reason));
            }
        }
    }
}
