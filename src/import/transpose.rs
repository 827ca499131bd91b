//! Transposes a table whose observations are in columns.

use super::assemble::normalise_columns;
use super::error::TransposeError;
use crate::core::data::column_inference::is_unnamed;
use crate::core::data::{
    Column, ImportNote, ImportNoteKind, MAX_COLUMNS, MAX_MAGNITUDE, Table, heading,
};
use crate::core::text::calendar::{HOUR, years_from_timestamp};
use crate::core::text::cell::{self, Cell, Interpretation, Value, ValueType, truncate_for_display};
use crate::core::text::{ColumnType, format_calendar_value};

/// Upper bound on the variables of a table that is transposed without an override.
const MAX_HORIZONTAL_ROWS: usize = 6;
/// Lower bound on the observations of such a table, unless it is two rows without a header.
const MIN_HORIZONTAL_COLUMNS: usize = 4;

fn select_numeric_columns(table: &Table) -> Vec<Column> {
    table.columns.iter().filter(|column| !column.is_categorical()).cloned().collect()
}

/// Returns a note that lists the categorical columns other than the rows' names.
fn describe_omitted_text(table: &Table) -> Option<ImportNote> {
    let (label_column, columns) = (table.find_label_column(), table.columns.iter().enumerate());
    let omitted =
        columns.filter(|&(index, column)| column.is_categorical() && Some(index) != label_column);
    let names = Vec::from_iter(omitted.map(|(_, column)| format!("“{}”", column.name)));
    let text = format!("Columns of text were not swapped: {}.", names.join(", "));
    (!names.is_empty()).then(|| ImportNote::new(ImportNoteKind::TextColumns, text))
}

/// Whether each row of `table` is a named variable, and each column an observation.
pub(super) fn is_horizontal(table: &Table) -> bool {
    let (row_count, columns) = (table.row_count(), &select_numeric_columns(table));
    let label = |row| table.get_row_label(row);
    let has_unique_label = |row| (0..row).all(|other| label(other) != label(row));
    if row_count > MAX_HORIZONTAL_ROWS
        || !(0..row_count).all(|row| !label(row).is_empty() && has_unique_label(row))
    {
        return false;
    }
    let is_wide = columns.len() >= MIN_HORIZONTAL_COLUMNS.max(row_count + 2);
    if !table.has_header {
        let first_row = || columns.iter().map(|column| column.values[0]);
        let is_monotonic =
            first_row().is_sorted_by(|a, b| a < b) || first_row().is_sorted_by(|a, b| a > b);
        let has_units = (0..row_count).any(|row| !heading::split_heading(label(row)).1.is_empty());
        return (row_count == 2 && columns.len() > 2)
            || (row_count > 2 && is_wide && (is_monotonic || has_units));
    }
    match build_header_column(columns, "") {
        Some(_) => is_wide && row_count <= 3,
        // Two points can't be fitted. Columns that differ in unit are variables, however.
        None => {
            row_count == 2
                && columns.len() > MIN_HORIZONTAL_COLUMNS
                && columns.iter().all(|column| column.unit == columns[0].unit)
        }
    }
}

/// Row names become headers. Headers become the first column if they are numbers or dates, and
/// the row names otherwise.
pub fn transpose_table(table: &Table) -> Result<Table, TransposeError> {
    let numeric = select_numeric_columns(table);
    if numeric.is_empty() || table.row_count() == table.list_hidden_rows().len() {
        return Err(TransposeError::Empty);
    }
    // In `dose,10,20` the first column holds the rows' names, although they are numbers.
    let key = numeric.split_first().filter(|(first, rest)| {
        parse_header_value(first).is_none()
            && rest.len() > 1
            && build_header_column(rest, "").is_some()
    });
    let (key, sources) = key.map_or((None, &numeric[..]), |(key, rest)| (Some(key), rest));
    let label_column = table.find_label_column().map(|index| &table.columns[index]);
    let title = label_column.filter(|column| !is_unnamed(column)).map_or("", |column| &column.name);
    let first = build_header_column(sources, title);
    let headings = Vec::from_iter(sources.iter().map(Column::label));
    let labels = (first.is_none() && table.has_header)
        .then(|| Column::from_row_labels("Name", headings.iter().map(String::as_str)));
    if table.row_count() + usize::from(first.is_some() || labels.is_some()) > MAX_COLUMNS {
        return Err(TransposeError::TooManyRows(table.row_count()));
    }
    let rows = (0..table.row_count())
        .filter(|&row| !table.is_hidden(row))
        .map(|row| convert_row_to_column(sources, row, &format_row_label(table, key, row)));
    let mut columns = first.into_iter().chain(rows).collect();
    normalise_columns(&mut columns, Vec::from_iter(labels));
    let build_note = |row| {
        let name = format_row_label(table, key, row);
        let text = format!("The row “{name}” was not swapped: it is hidden in the sheet.");
        ImportNote::new(ImportNoteKind::UnparsedColumn, text)
    };
    let unread = table.notes.iter().filter(|note| note.kind == ImportNoteKind::UnparsedColumn);
    let hidden = table.list_hidden_rows().into_iter().map(build_note);
    let notes = unread.cloned().chain(hidden).chain(describe_omitted_text(table)).collect();
    Ok(Table { notes, ..Table::new(columns) })
}

fn format_row_label(table: &Table, key: Option<&Column>, row: usize) -> String {
    match (table.get_row_label(row), key) {
        ("", Some(key)) if !key.values[row].is_nan() => {
            format_calendar_value(key.values[row], key.column_type)
                .unwrap_or_else(|| format!("{} {}", key.name, key.values[row]))
        }
        ("", _) => format!("Row {}", row + 1),
        (name, _) => truncate_for_display(name),
    }
}

fn convert_row_to_column(sources: &[Column], row: usize, heading: &str) -> Column {
    let (name, mut unit) = heading::split_heading(heading);
    let first = &sources[0];
    let is_uniform = sources
        .iter()
        .all(|source| source.column_type == first.column_type && source.unit == first.unit);
    if unit.is_empty() && is_uniform {
        unit = &first.unit;
    }
    let unparsed = sources.iter().zip(0..).filter_map(|(source, index)| {
        let (_, text) =
            source.unparsed_cells.iter().find(|(unparsed_row, _)| *unparsed_row as usize == row)?;
        Some((index, text.clone()))
    });
    Column {
        column_type: if is_uniform { first.column_type } else { ColumnType::Number },
        notation: first.notation,
        unparsed_cells: unparsed.collect::<Vec<_>>().into(),
        ..Column::new(name, unit, sources.iter().map(|source| source.values[row]).collect())
    }
}

fn parse_header_value(column: &Column) -> Option<(Value, &str)> {
    match Cell::parse(&column.name) {
        Cell::Value(value, unit) => Some((value, unit)),
        Cell::Empty | Cell::Missing | Cell::Text => None,
    }
}

/// Returns the headers as a column if they are unambiguous values of one type. A non-value last
/// header, such as "Total", becomes NaN.
fn build_header_column(sources: &[Column], title: &str) -> Option<Column> {
    let cells: Vec<_> = sources.iter().map_while(parse_header_value).collect();
    let &(first, unit) = cells.first()?;
    let is_number = |value: Value| value.value_type == ValueType::Number;
    let is_same_type = |&(value, cell_unit): &(Value, &str)| {
        is_number(value) == is_number(first) && cell_unit == unit
    };
    let has_enough_values =
        cells.len() == sources.len() || (cells.len() + 1 == sources.len() && cells.len() > 2);
    if !has_enough_values || !cells.iter().all(is_same_type) {
        return None;
    }
    let read = |interpretation: Interpretation| -> Option<Vec<f64>> {
        let amounts = cells.iter().map(|(value, _)| value.interpret(interpretation));
        amounts.map(|amount| amount.filter(|amount| amount.abs() <= MAX_MAGNITUDE)).collect()
    };
    let is_unambiguous = sources.iter().all(|source| !source.name.contains([',', '/']));
    let mut values = match (read(Interpretation::First), read(Interpretation::Second)) {
        (Some(first_values), Some(second_values))
            if first_values != second_values && !is_unambiguous =>
        {
            return None;
        }
        (first_values, second_values) => first_values.or(second_values)?,
    };
    let (name, kind) = match first.value_type {
        ValueType::Date | ValueType::YearAndTwoDigits | ValueType::DayOfYear => {
            ("Date", ColumnType::Date)
        }
        ValueType::Time => ("Time", ColumnType::TimeOfDay),
        ValueType::Number if values.iter().all(|&value| cell::is_year(value)) => {
            ("Year", ColumnType::Number)
        }
        ValueType::Number if title.is_empty() => ("Header", ColumnType::Number),
        ValueType::Number => (title, ColumnType::Number),
    };
    for value in &mut values {
        *value = match kind {
            ColumnType::Date => years_from_timestamp(*value)?,
            ColumnType::TimeOfDay => *value / HOUR,
            ColumnType::Number | ColumnType::YearsSince(_) | ColumnType::Elapsed(_) => *value,
        };
    }
    values.resize(sources.len(), f64::NAN);
    Some(Column { column_type: kind, ..Column::new(name, unit, values) })
}
