//! Detects the header row of a block of values, and any row of units below it.

use std::borrow::Cow;

use crate::core::data::heading;
use crate::core::text::cell::{self, Value, ValueType, truncate_for_display, unit};
use crate::import::grid::{CellContent, Grid, LineKind, RowShape, column_bit};

/// Limit on the rows searched above the first row of values.
const MAX_ROWS_ABOVE: usize = 40;

#[derive(Clone, Copy)]
pub struct Header {
    pub row: usize,
    pub units: Option<usize>,
    /// The first row after the header.
    pub end: usize,
}

impl Header {
    pub(crate) fn is_repeated_by(self, grid: &Grid, row: usize) -> bool {
        let mut header_rows = [Some(self.row), self.units].into_iter().flatten();
        header_rows.any(|header_row| grid.texts(header_row).eq(grid.texts(row)))
    }
}

/// Searches from `min_row` for the header of the values that start at row `first`. Returns it with
/// the first row of values, which is after `first` if `first` is itself the header.
pub(crate) fn find_header(grid: &Grid, min_row: usize, first: usize) -> (Option<Header>, usize) {
    let data = grid.shape(first);
    let above = collect_rows_above(grid, min_row, first);
    let text_header =
        select_header_row(grid, &above, data).map(|row| build_header(grid, row, first));
    let labels_all_columns = text_header.is_some_and(|header| {
        let named = grid.shape(header.row).texts;
        named.count_ones() > 1 && (data.values & !named).count_ones() <= 1 || data.values == named
    });
    let next = find_next_value_row(grid, first).filter(|_| !labels_all_columns);
    if let Some(next) = next.filter(|&next| is_value_header(grid, first, next)) {
        return (Some(build_header(grid, first, next)), next);
    }
    (text_header.or_else(|| find_comment_header(grid, &above, data)), first)
}

fn find_next_value_row(grid: &Grid, row: usize) -> Option<usize> {
    let mut below = grid.iter_shapes(row + 1..usize::MAX).take(3);
    let (rows, _) = below.find(|(_, shape)| shape.values != 0)?;
    // A text row in between is either a row of units or the real header.
    let is_direct = |between| between == rows.start || is_unit_row(grid, between, u64::MAX);
    grid.find_next_row(row).is_some_and(is_direct).then_some(rows.start)
}

/// Returns the rows without values above `first`, nearest first.
fn collect_rows_above(grid: &Grid, min_row: usize, first: usize) -> Vec<usize> {
    let rows =
        std::iter::successors(grid.find_previous_row(first), |&row| grid.find_previous_row(row));
    let rows = rows.take_while(|&row| row >= min_row && grid.shape(row).values == 0);
    rows.take(MAX_ROWS_ABOVE).collect()
}

/// Returns the non-empty texts of `row` in the bitmask `columns`.
fn collect_texts(grid: &Grid, row: usize, columns: u64) -> Vec<Cow<'_, str>> {
    let cells = grid.texts(row).enumerate();
    let selected =
        cells.filter(|(column, text)| columns & column_bit(*column) != 0 && !text.is_empty());
    selected.map(|(_, text)| text).collect()
}

/// Whether `row` has the same text, such as "sick", in each non-empty cell of `columns`.
pub(crate) fn has_repeated_text(grid: &Grid, row: usize, columns: u64) -> bool {
    let texts = collect_texts(grid, row, columns);
    texts.len() > 1 && texts.iter().all(|text| *text == texts[0])
}

pub(crate) fn is_lower_case_under(grid: &Grid, row: usize, upper: usize, columns: u64) -> bool {
    let has_capitals = |row| {
        let texts = collect_texts(grid, row, columns);
        texts.iter().any(|text| text.starts_with(char::is_uppercase))
    };
    has_capitals(upper) && !has_capitals(row)
}

/// Parses a cell of a row of units, such as `kg`, `(cm)`, `in (%)` or `2015=100`.
fn parse_unit_cell(text: &str) -> Option<&str> {
    match heading::split_brackets(text) {
        Some((prefix, bracketed)) if prefix.len() <= 2 && unit::is_known_unit(prefix) => {
            Some(bracketed)
        }
        Some(("", bracketed)) => Some(bracketed),
        _ => (unit::is_known_unit(text) || text.ends_with("=100") || text.ends_with("= 100"))
            .then_some(text),
    }
}

fn is_unit_row(grid: &Grid, row: usize, columns: u64) -> bool {
    let texts = collect_texts(grid, row, columns & grid.shape(row).texts);
    let units = texts.iter().filter(|text| parse_unit_cell(text).is_some());
    2 * units.count() >= texts.len().max(1)
}

/// Selects the header from `above` (nearest first) for value rows with the shape `data`.
fn select_header_row(grid: &Grid, above: &[usize], data: RowShape) -> Option<usize> {
    let named = |row: usize| (grid.shape(row).texts & data.values).count_ones();
    let mut candidates = above.iter().copied().filter(|&row| {
        let shape = grid.shape(row);
        // A title fills only the first cell.
        let is_title = shape.filled().count_ones() == 1
            && data.filled().count_ones() > 1
            && shape.filled().trailing_zeros() <= data.filled().trailing_zeros();
        let is_sentence = shape.width < data.width && 2 * named(row) < data.values.count_ones();
        shape.line == LineKind::Data && named(row) > 0 && !is_title && !is_sentence
    });
    let mut best = candidates.next()?;
    for upper in candidates {
        let has_label = grid.shape(best).texts & data.texts != 0;
        let is_repeated_text = has_repeated_text(grid, best, data.values);
        let is_lower_case = is_lower_case_under(grid, best, upper, data.values);
        // A blank row may separate a header from data, but not from its row of units.
        let is_separated =
            above.iter().any(|&row| upper < row && row <= best && grid.is_after_blank_row(row));
        if is_separated && !(is_repeated_text || (has_label && is_lower_case)) {
            break;
        }
        // Unrecognised units are accepted only directly below the single row of names.
        let is_second_of_two = grid.find_next_row(upper) == Some(best)
            && (grid.find_previous_row(upper).is_none() || grid.is_after_blank_row(upper))
            && collect_texts(grid, best, data.values).iter().any(|text| text.len() > 2);
        // Neither a unit nor a row's label is called "id".
        let has_id = grid.texts(best).any(|text| text.eq_ignore_ascii_case("id"));
        let is_weak = is_unit_row(grid, best, data.values)
            || is_repeated_text
            || (is_lower_case && !has_id && (has_label || is_second_of_two));
        let is_strong = !is_unit_row(grid, upper, data.values) || named(upper) > named(best);
        let is_better = match is_weak {
            true => named(upper) + 1 >= named(best) && 2 * named(upper) > named(best),
            false => 2 * named(best) <= named(upper),
        };
        if is_better && (is_strong || is_weak) && !has_repeated_text(grid, upper, data.values) {
            best = upper;
        }
    }
    Some(best)
}

/// Builds the header at `row`, including the non-data rows between it and `first`.
pub fn build_header(grid: &Grid, row: usize, first: usize) -> Header {
    let data = grid.shape(first);
    let mut header = Header { row, units: None, end: row + 1 };
    let between = grid.iter_shapes(row + 1..first);
    for (below, shape) in between.flat_map(|(rows, shape)| rows.map(move |row| (row, shape))) {
        let is_dashes =
            shape.texts == 0 && grid.texts(below).all(|text| text.len() <= 1 && text != "?");
        let is_units = is_unit_row(grid, below, data.values);
        let is_second_line = below == row + 1
            && grid.find_next_row(below) == Some(first)
            && grid.is_after_blank_row(first);
        // A data row with text in place of values, such as "sick", also has a row label.
        let is_data = (shape.texts & data.texts != 0 && !is_second_line)
            || shape.texts == 0
            || (header.units.is_none() && has_repeated_text(grid, below, data.values));
        match shape.line {
            LineKind::Decoration | LineKind::Comment => {}
            LineKind::Data if is_dashes => {}
            LineKind::Data if is_units || !is_data => {
                header.units.get_or_insert(below);
            }
            LineKind::Data | LineKind::Misaligned => break,
        }
        header.end = below + 1;
    }
    header
}

/// The last comment is the header if it has a name for each column.
fn find_comment_header(grid: &Grid, above: &[usize], data: RowShape) -> Option<Header> {
    let has_text = |&&row: &&usize| {
        let is_bare = grid.text(row, 0) == "#";
        grid.shape(row).line != LineKind::Decoration && !is_bare && grid.shape(row).texts != 0
    };
    let row = *above.iter().find(has_text)?;
    let shape = grid.shape(row);
    let is_header = shape.line == LineKind::Comment
        && data.filled() & !shape.texts == 0
        && shape.texts.count_ones() <= data.width
        && grid.texts(row).all(|text| cell::parse_decimal_literal(text.as_bytes(), true).is_none());
    is_header.then_some(Header { row, units: None, end: row + 1 })
}

/// Whether `row`, which contains values, is a header such as `dose,10,20`, years or dates.
fn is_value_header(grid: &Grid, row: usize, next: usize) -> bool {
    let (shape, data) = (grid.shape(row), grid.shape(next));
    if shape.texts & data.values != 0 {
        // A metadata row such as `Rate,50` is narrower than the table, or followed by a blank row.
        let is_setting = data.values & !shape.filled() != 0 || grid.is_after_blank_row(next);
        let has_same_shape_above = grid
            .find_previous_row(row)
            .is_some_and(|above| !grid.is_after_blank_row(row) && grid.shape(above) == shape);
        return !is_setting && !has_same_shape_above;
    }
    let values = |row| (0..grid.columns.len()).map(move |column| grid.value(row, column));
    let row_values: Vec<Value> = values(row).flatten().collect();
    let is_year =
        |value: &Value| value.value_type == ValueType::Number && cell::is_year(value.amount);
    let is_monotonic = row_values.is_sorted_by(|a, b| a.amount < b.amount)
        || row_values.is_sorted_by(|a, b| a.amount > b.amount);
    let are_years = row_values.iter().all(is_year)
        && is_monotonic
        && shape.filled().count_ones() >= 3
        && (row_values.len() >= 5 || !values(next).flatten().any(|value| is_year(&value)));
    let are_dates = values(row).zip(values(next)).all(|pair| match pair {
        (Some(value), Some(below)) => {
            value.value_type != ValueType::Number && below.value_type == ValueType::Number
        }
        _ => true,
    });
    row_values.len() >= 2 && (are_years || (are_dates && shape.values & data.values != 0))
}

/// Each column's name and unit. Either may be empty.
pub fn parse_headings(grid: &Grid, header: Option<Header>) -> Vec<(String, String)> {
    let Some(header) = header else {
        return vec![Default::default(); grid.columns.len()];
    };
    let names: Vec<_> = grid.texts(header.row).collect();
    let groups = collect_group_names(grid, header.row);
    let heading = |(column, text): (usize, &Cow<str>)| {
        let (name, bracketed) = heading::split_heading(text);
        let is_unit =
            |&row: &usize| grid.columns[column].metadata(row).content == CellContent::Text;
        let below = header.units.filter(is_unit).map(|row| grid.text(row, column));
        let unit = match &below {
            Some(below) if bracketed.is_empty() => parse_unit_cell(below).unwrap_or(below),
            _ => bracketed,
        };
        let is_duplicate = names.iter().filter(|other| *other == text).count() > 1;
        let name = match &*groups[column] {
            group if (is_duplicate || name.is_empty()) && !group.is_empty() => {
                format!("{group} {name}")
            }
            _ => name.into(),
        };
        (truncate_for_display(&name), truncate_for_display(unit))
    };
    names.iter().enumerate().map(heading).collect()
}

/// Returns group names such as `Trial 1` from the row above `header`, forward-filled by column.
fn collect_group_names(grid: &Grid, header: usize) -> Vec<Cow<'_, str>> {
    let is_groups = |&row: &usize| {
        let shape = grid.shape(row);
        shape.line == LineKind::Data && shape.values == 0 && shape.texts.count_ones() > 1
    };
    let above = header.checked_sub(1).filter(is_groups);
    let mut group = Cow::Borrowed("");
    let forward_fill = |column| {
        let text = above.map_or("".into(), |row| grid.text(row, column));
        let is_spacer = grid.text(header, column).is_empty();
        if !text.is_empty() || is_spacer {
            group = text;
        }
        group.clone()
    };
    (0..grid.columns.len()).map(forward_fill).collect()
}
