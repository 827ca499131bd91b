//! A table of numeric and categorical columns, from a preset, a file or typed input.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::categories::{Categories, CategoryEncoder};
use super::source_columns::SourceColumns;
use crate::core::numeric::{Shared, Values, sort_by_f64_key};
use crate::core::text::{ColumnType, Notation, format_calendar_value, format_for_input};

pub const MAX_ROWS: usize = 5_000_000;
pub const MAX_COLUMNS: usize = 2_000;
pub const MAX_FILE_BYTES: usize = 200_000_000;

/// The reason that the importer excluded a row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExclusionReason {
    Total,
    Average,
    Extreme,
    Dispersion,
    Count,
    /// An unrecognised row among or below the summary rows.
    Note,
    /// The row is hidden in the worksheet.
    Hidden,
    /// The highest possible scores, as in a row labelled "Out of".
    MaxScore,
    /// A year or quarter in a series that also has a finer frequency.
    OtherPeriod,
}

/// A user-facing message from the importer about a table's source file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportNote {
    pub kind: ImportNoteKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ImportNoteKind {
    /// A text column that may have been intended as numeric.
    UnparsedColumn,
    TextColumns,
    /// An uncertain inference by the importer.
    Assumption,
}

impl ExclusionReason {
    pub const ALL: [Self; 9] = [
        Self::Total,
        Self::Average,
        Self::Extreme,
        Self::Dispersion,
        Self::Count,
        Self::Note,
        Self::Hidden,
        Self::MaxScore,
        Self::OtherPeriod,
    ];

    /// The reason's id. Saved documents store these strings, so they must not change.
    pub fn id(self) -> &'static str {
        match self {
            Self::Total => "totals",
            Self::Average => "averages",
            Self::Extreme => "extremes",
            Self::Dispersion => "spreads",
            Self::Count => "counts",
            Self::Note => "notes",
            Self::Hidden => "hidden",
            Self::MaxScore => "maximum scores",
            Self::OtherPeriod => "other periods",
        }
    }
}

impl ImportNote {
    pub fn new(kind: ImportNoteKind, text: String) -> Self {
        Self { kind, text }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The header, without its unit.
    pub name: String,
    /// Such as `mm` or `$`. Empty when unknown.
    pub unit: String,
    pub column_type: ColumnType,
    pub notation: Notation,
    /// One for each row: NaN if the cell is empty, else a number no larger than `MAX_MAGNITUDE`,
    /// which in a categorical column is an index into `categories`.
    #[serde(with = "crate::core::numeric::as_bytes")]
    pub values: Values,
    /// `(row, text)` of the first few non-numeric cells, sorted by row.
    pub unparsed_cells: Shared<Vec<(u32, String)>>,
    /// `None` for a numeric column.
    pub categories: Option<Shared<Categories>>,
    /// Whether the column identifies the rows: it holds their names, or was a key of a join.
    pub is_id: bool,
}

impl Column {
    pub fn new(name: &str, unit: &str, values: Vec<f64>) -> Self {
        Self { name: name.into(), unit: unit.into(), values: values.into(), ..Self::default() }
    }

    /// Creates a categorical column. An empty label is an empty cell.
    pub fn from_labels<'a>(name: &str, labels: impl IntoIterator<Item = &'a str>) -> Self {
        let mut encoder = CategoryEncoder::default();
        let values = labels.into_iter().map(|label| encoder.encode(label)).collect();
        Self { categories: Some(encoder.finish().into()), ..Self::new(name, "", values) }
    }

    /// Creates a categorical column that names the rows.
    pub fn from_row_labels<'a>(name: &str, labels: impl IntoIterator<Item = &'a str>) -> Self {
        Self { is_id: true, ..Self::from_labels(name, labels) }
    }

    pub fn is_categorical(&self) -> bool {
        self.categories.is_some()
    }

    /// The text in `row`. Empty for an empty cell, and in a numeric column.
    pub fn get_label(&self, row: usize) -> &str {
        match (&self.categories, self.values.get(row)) {
            (Some(categories), Some(&index)) if !index.is_nan() => categories.get(index as usize),
            _ => "",
        }
    }

    /// The cell in `row` as text: a label, a date or an unrounded number. Empty if it is.
    pub fn format_text(&self, row: usize) -> Cow<'_, str> {
        let value = self.values[row];
        match self.is_categorical() || value.is_nan() {
            true => self.get_label(row).into(),
            false => format_calendar_value(value, self.column_type)
                .unwrap_or_else(|| format_for_input(value))
                .into(),
        }
    }

    /// Writes each `(row, label)`, and adds new labels to `categories`. Does nothing to a numeric
    /// column, and leaves `values` shared if no cell changes.
    pub fn set_labels(&mut self, cells: &[(usize, &str)]) {
        let is_changed = |&(row, label): &(usize, &str)| self.get_label(row) != label;
        let Some(categories) = self.categories.clone().filter(|_| cells.iter().any(is_changed))
        else {
            return;
        };
        // A single cell needs no hash table.
        if let [(row, label)] = *cells {
            let index = categories.find_index(label).unwrap_or(categories.len());
            self.values.make_mut()[row] = if label.is_empty() { f64::NAN } else { index as f64 };
            if !label.is_empty() && index == categories.len() {
                self.categories.get_or_insert_default().make_mut().push(label);
            }
            return;
        }
        let mut encoder = CategoryEncoder::from_categories(Categories::clone(&categories));
        let values = self.values.make_mut();
        cells.iter().for_each(|&(row, label)| values[row] = encoder.encode(label));
        self.categories = Some(encoder.finish().into());
    }

    /// The unit of `values`, including the implicit unit of dates and times.
    pub fn effective_unit(&self) -> &str {
        match self.column_type {
            ColumnType::Number => &self.unit,
            ColumnType::Date | ColumnType::YearsSince(_) => "years",
            ColumnType::TimeOfDay => "hours",
            ColumnType::Elapsed(timeline) => timeline.unit.symbol(),
        }
    }

    /// The name with its unit, as on an axis.
    pub fn label(&self) -> String {
        match self.column_type {
            ColumnType::YearsSince(start) => return format!("Years since {start}"),
            ColumnType::Elapsed(timeline) => {
                return format!("{} ({})", self.name, timeline.description());
            }
            ColumnType::Number | ColumnType::Date | ColumnType::TimeOfDay => {}
        }
        // "Transistors per chip" needs no "(transistors)".
        let first_word = self.name.split_once(' ').map_or("", |(word, _)| word);
        let includes_unit = (first_word.len() > 3 && first_word.eq_ignore_ascii_case(&self.unit))
            || self.name.contains(&format!("({})", self.unit));
        if self.unit.is_empty() || includes_unit {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, self.unit)
        }
    }

    /// The heading for displayed values. Omits the unit for dates and times.
    pub fn title(&self) -> String {
        match self.column_type {
            ColumnType::Number => self.label(),
            ColumnType::Elapsed(timeline) if !timeline.is_displayed_as_date() => self.label(),
            ColumnType::Date
            | ColumnType::TimeOfDay
            | ColumnType::YearsSince(_)
            | ColumnType::Elapsed(_) => self.name.clone(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// All columns have the same length.
    pub columns: Vec<Column>,
    /// False if the column names were generated.
    pub has_header: bool,
    /// `(row, line)` wherever a row is not on the file line after the row before. Lines count
    /// from 1. Empty when the table is not from a file.
    pub line_runs: Vec<(u32, u32)>,
    /// `(line, text)` of the first few skipped titles, comments and notes.
    pub ignored_lines: Vec<(u32, String)>,
    /// Sorted indices of the rows that the user or the importer excluded from scoring.
    pub excluded_rows: Shared<Vec<u32>>,
    /// The rows that the importer excluded, sorted. The user may have included some again.
    pub auto_excluded_rows: Shared<Vec<(u32, ExclusionReason)>>,
    pub notes: Vec<ImportNote>,
    pub source_columns: SourceColumns,
    /// Identifies the import, within this session, that produced the table. Not serialised.
    #[serde(skip)]
    pub import_id: Option<u32>,
}

impl Table {
    pub fn new(columns: Vec<Column>) -> Self {
        Self { columns, has_header: true, ..Self::default() }
    }

    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    /// Whether `column` exists and is not categorical.
    pub fn is_numeric_column(&self, column: usize) -> bool {
        self.columns.get(column).is_some_and(|column| !column.is_categorical())
    }

    pub fn list_numeric_columns(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| self.is_numeric_column(column)).collect()
    }

    /// All column indices in display order: that of the file, then the added columns. The importer
    /// stores categorical columns after the numeric ones.
    pub fn list_columns_in_file_order(&self) -> Vec<usize> {
        let (mut positions, mut previous) = (vec![None; self.columns.len()], -1.0);
        for &(column, source) in &self.source_columns.links {
            if let Some(position) = positions.get_mut(column as usize) {
                *position = Some(f64::from(source));
            }
        }
        // Without a file, the rows' names come first.
        let label_column =
            self.find_label_column().filter(|_| self.source_columns.links.is_empty());
        let last_linked = positions.iter().rposition(Option::is_some);
        let mut order = Vec::new();
        for (index, position) in positions.into_iter().enumerate() {
            previous =
                position.unwrap_or(if Some(index) > last_linked { f64::MAX } else { previous });
            order.push((index as u32, if label_column == Some(index) { -1.0 } else { previous }));
        }
        sort_by_f64_key(&mut order, |&(_, position)| position);
        order.into_iter().map(|(index, _)| index as usize).collect()
    }

    /// Returns a copy with only `columns`, in that order. `source_columns` is not remapped.
    pub fn with_columns(&self, columns: &[usize]) -> Self {
        let columns = columns.iter().map(|&index| self.columns[index].clone()).collect();
        Self { columns, ..self.clone() }
    }

    /// The index of the categorical column that names the rows.
    pub fn find_label_column(&self) -> Option<usize> {
        self.columns.iter().position(|column| column.is_id && column.is_categorical())
    }

    /// Empty for a row without a name.
    pub fn get_row_label(&self, row: usize) -> &str {
        self.find_label_column().map_or("", |column| self.columns[column].get_label(row))
    }

    /// The line of the file that a row came from.
    pub fn find_source_line(&self, row: usize) -> Option<usize> {
        let runs_before = self.line_runs.partition_point(|&(start, _)| start as usize <= row);
        let (start, line) = self.line_runs[runs_before.checked_sub(1)?];
        Some(line as usize + (row - start as usize))
    }

    pub fn is_excluded(&self, row: usize) -> bool {
        self.excluded_rows.binary_search(&(row as u32)).is_ok()
    }

    /// The reason that the importer excluded `row`, if it did.
    pub fn find_exclusion_reason(&self, row: usize) -> Option<ExclusionReason> {
        let position = self
            .auto_excluded_rows
            .binary_search_by_key(&(row as u32), |&(excluded_row, _)| excluded_row);
        position.ok().map(|index| self.auto_excluded_rows[index].1)
    }

    /// Whether `row` is hidden in its source sheet and the user has not included it.
    pub fn is_hidden(&self, row: usize) -> bool {
        self.find_exclusion_reason(row) == Some(ExclusionReason::Hidden) && self.is_excluded(row)
    }

    /// The rows that satisfy `is_hidden`, ascending.
    pub fn list_hidden_rows(&self) -> Vec<usize> {
        let rows = self.auto_excluded_rows.iter().map(|&(row, _)| row as usize);
        rows.filter(|&row| self.is_hidden(row)).collect()
    }
}
