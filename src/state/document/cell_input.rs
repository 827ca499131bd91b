//! Text that is typed or pasted into a table: cells, and headings.

use super::pasted_block::{BlockLayout, PastedCells, is_header_row, is_heading_of};
use crate::core::data::heading::{self, deduplicate_names};
use crate::core::data::{Column, ExclusionReason, MAX_COLUMNS, MAX_ROWS, Table};
use crate::core::text::calendar::{timestamp_from_years, years_from_timestamp};
use crate::core::text::cell::{self, Cell, Interpretation, ValueType, truncate_for_display};
use crate::core::text::{
    ColumnType, InputError, InputFormat, Notation, TimeOrigin, TimeUnit, Timeline, format_count,
};

/// A larger paste would block the main thread. New data of any size is parsed in the worker.
const MAX_PASTED_CELLS: usize = 50_000;
const MAX_UNPARSED_CELLS: usize = 100;

/// Text for one cell, or a block of cells in a spreadsheet's clipboard format.
#[derive(Clone, Debug, PartialEq)]
pub struct CellInput {
    /// The first target row. If it equals the row count, a row is appended.
    pub row: usize,
    /// The target column indices, left to right. Extra pasted columns are appended to the table.
    pub columns: Vec<usize>,
    pub text: String,
}

/// Whether `text` contains several cells, separated by tabs or line breaks.
pub(crate) fn is_cell_block(text: &str) -> bool {
    text.trim_ascii().contains(['\t', '\n', '\r'])
}

fn is_value(text: &str) -> bool {
    matches!(Cell::parse(text), Cell::Value(..))
}

impl CellInput {
    /// Validates the input against `table`. The error is a user-facing message.
    pub fn validate(&self, table: &Table) -> Result<(), String> {
        match (is_cell_block(&self.text), self.columns.first()) {
            // Any text is a label, and an entry for a deleted column is ignored.
            (false, Some(&column)) if !table.is_numeric_column(column) => Ok(()),
            (false, Some(&column)) => {
                self.parse_value(&mut table.columns[column].clone()).map(drop)
            }
            _ => self.apply(&mut table.clone()).map(drop),
        }
    }

    /// Writes the input to `table`. Returns whether the table changed.
    pub(super) fn apply(&self, table: &mut Table) -> Result<bool, String> {
        if !self.is_within(table) {
            return Ok(false);
        }
        if is_cell_block(&self.text) {
            return self.paste(table, &[]).map(|_| true);
        }
        let column = self.columns[0];
        let previous = table.columns[column].clone();
        let (label, is_categorical) = (self.text.trim(), previous.is_categorical());
        let value =
            if is_categorical { f64::NAN } else { self.parse_value(&mut table.columns[column])? };
        let is_empty = if is_categorical { label.is_empty() } else { value.is_nan() };
        if self.row == table.row_count() && (is_empty || self.row == MAX_ROWS) {
            return Ok(false);
        }
        extend_rows(table, self.row + 1);
        if is_categorical {
            table.columns[column].set_labels(&[(self.row, label)]);
        } else {
            set_cell(&mut table.columns[column], self.row, value);
        }
        Ok(table.columns[column] != previous)
    }

    fn parse_value(&self, column: &mut Column) -> Result<f64, String> {
        column.infer_format(&self.text);
        Ok(column.cell_format(self.row).parse_optional(&self.text)?.unwrap_or(f64::NAN))
    }

    fn is_within(&self, table: &Table) -> bool {
        self.row <= table.row_count()
            && !self.columns.is_empty()
            && self.columns.iter().all(|&column| column < table.columns.len())
    }

    /// Writes the block to `table`, and excludes its `aggregate_rows`. Whole rows fill the file's
    /// columns. A header names the columns at the first row, and is skipped at any other.
    pub(super) fn paste(
        &self,
        table: &mut Table,
        aggregate_rows: &[(u32, ExclusionReason)],
    ) -> Result<PastedCells, String> {
        if !self.is_within(table) {
            return Err("The table changed in the meantime.".into());
        }
        let starts_in_text = table.columns[self.columns[0]].is_categorical();
        let mut rows = split_block(&self.text, !starts_in_text)?;
        let has_header =
            rows.len() > 1 && is_header_row(&rows[0]) && self.can_have_header(table, &rows);
        let header = if has_header { rows.remove(0) } else { Vec::new() };
        // In a single column of labels, one may equal the heading.
        rows.retain(|row| *row != header || !has_header || (starts_in_text && row.len() == 1));
        if !starts_in_text && !rows.iter().flatten().any(|text| is_value(text)) {
            return Err("There is no number in what was pasted.".into());
        }
        let count_cells = |row: &Vec<&str>| row.len();
        let count_filled = |row: &Vec<&str>| {
            row.iter().rposition(|text| !text.is_empty()).map_or(0, |last| last + 1)
        };
        let measure_width = |count: &dyn Fn(&Vec<&str>) -> usize| {
            rows.iter().chain([&header]).map(count).max().unwrap_or(0)
        };
        let detect_layout = |width| BlockLayout::detect(table, &header, width, self.columns.len());
        let layout = detect_layout(measure_width(&count_cells))
            .or_else(|| detect_layout(measure_width(&count_filled)));
        let previous = table.clone();
        let columns = match layout {
            Some(layout) => {
                let arranged: Vec<Vec<String>> =
                    rows.iter().map(|row| layout.arrange_row(row)).collect();
                let cells: Vec<Vec<&str>> =
                    arranged.iter().map(|row| row.iter().map(String::as_str).collect()).collect();
                let get_heading = |(_, offsets): &(usize, Vec<usize>)| match offsets[..] {
                    [offset] => header.get(offset).copied().unwrap_or_default(),
                    _ => "",
                };
                let headings: Vec<&str> = layout.columns.iter().map(get_heading).collect();
                let targets: Vec<usize> =
                    layout.columns.iter().map(|(column, _)| *column).collect();
                self.fill_columns(table, &targets, &headings, &cells)?
            }
            None => self.fill_columns(table, &self.columns, &header, &rows)?,
        };
        let pasted = PastedCells { rows: self.row..self.row + rows.len(), columns };
        pasted.update_rows(table, &previous, aggregate_rows);
        Ok(pasted)
    }

    /// Whether a first row of text may be a header. Above labels alone it is one only if it names
    /// a column, or if the other rows exactly fill an empty column.
    fn can_have_header(&self, table: &Table, rows: &[Vec<&str>]) -> bool {
        let is_label = |offset: usize| {
            self.columns.get(offset).is_some_and(|&index| table.columns[index].is_categorical())
        };
        let mut cells = rows.iter().flat_map(|row| row.iter().enumerate());
        let names_column =
            |text: &&str| table.columns.iter().any(|column| is_heading_of(text, column));
        let is_empty = || table.columns[self.columns[0]].values.iter().all(|value| value.is_nan());
        cells.any(|(offset, text)| !is_label(offset) && is_value(text))
            || rows[0].iter().any(names_column)
            || (self.row == 0 && rows.len() == table.row_count() + 1 && is_empty())
    }

    /// Writes `rows` to the `targets` columns and to new ones. Returns the columns that it wrote.
    fn fill_columns(
        &self,
        table: &mut Table,
        targets: &[usize],
        header: &[&str],
        rows: &[Vec<&str>],
    ) -> Result<Vec<usize>, String> {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let added_count = width.saturating_sub(targets.len());
        if self.row + rows.len() > MAX_ROWS || table.columns.len() + added_count > MAX_COLUMNS {
            return Err("The table has no room for that many cells.".into());
        }
        extend_rows(table, self.row + rows.len());
        let notations = targets.iter().map(|&index| table.columns[index].notation);
        let block_notation = detect_foreign_notation(rows, &notations.collect::<Vec<_>>());
        let mut written = Vec::new();
        for offset in 0..width {
            let texts: Vec<&str> = rows.iter().map(|row| *row.get(offset).unwrap_or(&"")).collect();
            let index = match targets.get(offset) {
                Some(&index) => index,
                None if texts.iter().all(|text| text.is_empty()) => continue,
                None => add_column(table, is_text_column(&texts)),
            };
            let heading =
                header.get(offset).filter(|heading| !is_heading_of(heading, &table.columns[index]));
            match heading.map(|heading| (*heading, heading::split_heading(heading).1)) {
                Some((heading, _)) if self.row == 0 || offset >= targets.len() => {
                    rename_column(table, index, heading);
                }
                // The heading's unit applies to the cells, which are converted or rejected.
                Some((_, unit))
                    if !unit.is_empty()
                        && !table.columns[index].unit.is_empty()
                        && table.is_numeric_column(index) =>
                {
                    let add_unit = |text: &&str| match Cell::parse(text) {
                        Cell::Value(_, "") => format!("{text} {unit}"),
                        Cell::Value(..) | Cell::Empty | Cell::Missing | Cell::Text => {
                            text.to_string()
                        }
                    };
                    let texts: Vec<String> = texts.iter().map(add_unit).collect();
                    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
                    fill_column(&mut table.columns[index], self.row, &texts, block_notation)?;
                    written.push(index);
                    continue;
                }
                Some(_) | None => {}
            }
            fill_column(&mut table.columns[index], self.row, &texts, block_notation)?;
            written.push(index);
        }
        Ok(written)
    }
}

/// Whether at most a third of the filled cells are values, which is the importer's rule.
fn is_text_column(texts: &[&str]) -> bool {
    let text_count = texts.iter().filter(|text| matches!(Cell::parse(text), Cell::Text)).count();
    text_count > 0 && 2 * texts.iter().filter(|text| is_value(text)).count() <= text_count
}

/// Splits `text` on tabs. Without tabs, uses `;`, `,` or, if `splits_on_space`, a space, if that
/// splits most lines into values and those lines are not values themselves.
fn split_block(text: &str, splits_on_space: bool) -> Result<Vec<Vec<&str>>, String> {
    let is_separator = |byte: &u8| matches!(byte, b'\t' | b'\n');
    if text.len() > 100 * MAX_PASTED_CELLS
        || text.bytes().filter(is_separator).count() > MAX_PASTED_CELLS
    {
        return Err(format!(
            "At most {} cells can be pasted into the table. Paste outside it to open them as new data.",
            format_count(MAX_PASTED_CELLS)
        ));
    }
    let lines: Vec<&str> = text.trim_end_matches(['\r', '\n']).lines().collect();
    let is_delimiter = |delimiter: char| {
        let split =
            lines.iter().filter(|line| line.trim().contains(delimiter) && !is_value(line.trim()));
        2 * split.filter(|line| line.split(delimiter).any(|text| is_value(text.trim()))).count()
            > lines.len()
    };
    let delimiter = [';', ',', ' ']
        .into_iter()
        .filter(|&delimiter| delimiter != ' ' || splits_on_space)
        .find(|&delimiter| !text.contains('\t') && is_delimiter(delimiter));
    let split_line = |line| {
        let cells = str::split(line, delimiter.unwrap_or('\t')).map(cell::trim_cell);
        cells.filter(|text| delimiter != Some(' ') || !text.is_empty()).collect()
    };
    Ok(lines.iter().copied().map(split_line).collect())
}

/// Returns the type of `text` and the interpretation that it requires, if only one is valid.
fn find_required_interpretation(text: &str) -> Option<(ValueType, Interpretation)> {
    match Cell::parse(text) {
        Cell::Value(value, _) => {
            Some((value.value_type, value.ambiguity.get_required_interpretation()?))
        }
        Cell::Empty | Cell::Missing | Cell::Text => None,
    }
}

/// Returns the interpretations that cells of `block` require and their `targets` do not have. They
/// show that the block comes from a source with another notation.
fn detect_foreign_notation(block: &[Vec<&str>], targets: &[Notation]) -> Notation {
    let mut notation = Notation::default();
    for (offset, text) in block.iter().rev().flat_map(|row| row.iter().enumerate()) {
        if let Some((value_type, required)) = find_required_interpretation(text)
            && targets.get(offset).and_then(|target| target.get_interpretation(value_type))
                != Some(required)
        {
            notation.set_interpretation(value_type, required);
        }
    }
    notation
}

/// Writes `texts` from `first_row`. Ambiguous values follow the other `texts`, then `block_notation`,
/// then the column. Text becomes NaN and is kept; an ambiguous value or a wrong unit is an error.
fn fill_column(
    column: &mut Column,
    first_row: usize,
    texts: &[&str],
    block_notation: Notation,
) -> Result<(), InputError> {
    if column.is_categorical() {
        column.set_labels(&Vec::from_iter((first_row..).zip(texts.iter().copied())));
        return Ok(());
    }
    let own_notation = column.notation;
    let required: Vec<_> =
        texts.iter().filter_map(|text| find_required_interpretation(text)).collect();
    for value_type in [ValueType::Number, ValueType::Date, ValueType::YearAndTwoDigits] {
        let first = required.iter().find(|(other, _)| *other == value_type).map(|pair| pair.1);
        if let Some(interpretation) = first.or(block_notation.get_interpretation(value_type)) {
            column.notation.set_interpretation(value_type, interpretation);
        }
    }
    let first_value = texts.iter().find(|text| is_value(text));
    let is_empty = column.values.iter().all(|value| value.is_nan());
    first_value.into_iter().for_each(|text| column.infer_format(text));
    let mut format = column.cell_format(first_row);
    if !is_empty {
        column.notation = own_notation;
    }
    for (row, text) in (first_row..).zip(texts) {
        // A cell's own text keeps its day or year, however far that is from the row above.
        let current = Some(column.values[row]).filter(|value| !value.is_nan());
        let anchored = InputFormat { anchor: format.anchor.and(current), ..format.clone() };
        if current.is_some() && anchored.parse(text).ok() == current {
            format.anchor = anchored.anchor;
            continue;
        }
        let value =
            match format.parse_optional(text) {
                Ok(value) => value,
                Err(
                    InputError::NotANumber(_) | InputError::NotADate(_) | InputError::NotATime(_),
                ) if first_value != Some(text) => None,
                Err(error) => return Err(error),
            };
        if format.anchor.is_some() || column.column_type != ColumnType::TimeOfDay {
            format.anchor = value.or(format.anchor);
        }
        set_cell(column, row, value.unwrap_or(f64::NAN));
        if value.is_none() && !text.is_empty() && column.unparsed_cells.len() < MAX_UNPARSED_CELLS {
            column.unparsed_cells.make_mut().push((row as u32, truncate_for_display(text)));
        }
    }
    Ok(())
}

/// Appends an empty column, and returns its index. The first categorical one names the rows.
pub(super) fn add_column(table: &mut Table, is_categorical: bool) -> usize {
    let mut names = (table.columns.len() + 1..).map(|number| format!("Column {number}"));
    let name = names.find(|name| table.columns.iter().all(|column| column.name != *name));
    table.columns.push(Column {
        categories: is_categorical.then(Default::default),
        is_id: is_categorical && table.find_label_column().is_none(),
        ..Column::new(&name.unwrap_or_default(), "", vec![f64::NAN; table.row_count()])
    });
    table.columns.len() - 1
}

/// Appends empty rows until `table` has at least `rows` rows.
pub(super) fn extend_rows(table: &mut Table, rows: usize) {
    let padding = vec![f64::NAN; rows.saturating_sub(table.row_count())];
    if !padding.is_empty() {
        for column in &mut table.columns {
            column.values = [&column.values[..], &padding].concat().into();
        }
        table.line_runs.clear();
    }
}

/// Returns whether the cell changed.
pub(super) fn set_cell(column: &mut Column, row: usize, value: f64) -> bool {
    let had_text = column.unparsed_cells.iter().any(|&(index, _)| index == row as u32);
    if had_text {
        column.unparsed_cells.make_mut().retain(|&(index, _)| index != row as u32);
    }
    let is_changed = column.values[row].to_bits() != value.to_bits();
    if is_changed {
        column.values.make_mut()[row] = value;
    }
    is_changed || had_text
}

/// Sets a column's name and unit from a `label` such as `Length / cm`. Changing the unit of a date
/// or time column converts its values. Returns whether the table changed.
pub(super) fn rename_column(table: &mut Table, index: usize, label: &str) -> bool {
    let label = truncate_for_display(label);
    let Some(column) = table.columns.get_mut(index) else {
        return false;
    };
    if label.is_empty() || label == column.label() {
        return false;
    }
    let (name, unit) = match column.column_type {
        ColumnType::Number | ColumnType::YearsSince(_) => heading::split_heading(&label),
        ColumnType::Date | ColumnType::TimeOfDay | ColumnType::Elapsed(_) => {
            let (name, bracketed) =
                heading::split_brackets(&label).unwrap_or(heading::split_heading(&label));
            let unit = bracketed.split(' ').next().unwrap_or_default();
            match change_time_unit(column, unit) {
                true => (name, ""),
                false => (label.as_str(), ""),
            }
        }
    };
    if !name.is_empty() {
        column.name = name.into();
    }
    column.unit = unit.into();
    // Move the renamed column last, so that it gets the suffix if names collide.
    let renamed = table.columns.remove(index);
    table.columns.push(renamed);
    deduplicate_names(&mut table.columns);
    table.columns[index..].rotate_right(1);
    true
}

/// Converts `column` to `unit`. Returns false if the column type does not support that unit.
fn change_time_unit(column: &mut Column, unit: &str) -> bool {
    let old_type = column.column_type;
    let to_timestamp = |value: f64| match old_type {
        ColumnType::Elapsed(timeline) => timeline.timestamp_from_elapsed(value),
        _ => timestamp_from_years(value),
    };
    let column_type = match (old_type, TimeUnit::from_name(unit)) {
        (ColumnType::Elapsed(timeline), Some(unit)) => {
            ColumnType::Elapsed(Timeline { unit, ..timeline })
        }
        (ColumnType::Elapsed(timeline), None)
            if unit == "years" && timeline.origin == TimeOrigin::Date =>
        {
            ColumnType::Date
        }
        (ColumnType::Date, Some(unit)) => {
            let min_value = column.values.iter().copied().fold(f64::NAN, f64::min);
            let Some(start) = to_timestamp(min_value) else {
                return false;
            };
            let origin = TimeOrigin::Date;
            ColumnType::Elapsed(Timeline { start, origin, unit })
        }
        _ => return false,
    };
    if column_type != old_type {
        let convert = |value| match column_type {
            ColumnType::Elapsed(timeline) => timeline.elapsed_from_timestamp(to_timestamp(value)?),
            _ => years_from_timestamp(to_timestamp(value)?),
        };
        let values = column.values.iter().map(|&value| convert(value).unwrap_or(f64::NAN));
        (column.values, column.column_type) = (values.collect::<Vec<_>>().into(), column_type);
    }
    true
}
