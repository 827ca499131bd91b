//! A document's data, and the edits that any view can make to it.

use std::collections::VecDeque;
use std::ops::Range;

use super::calculated::{CalculatedColumn, MAX_CALCULATED_COLUMNS, NewColumn};
use super::cell_input::{self, CellInput};
use super::presets::Preset;
use crate::core::data::heading::deduplicate_names;
use crate::core::data::{Column, ExclusionReason, MAX_COLUMNS, MAX_ROWS, Table};
use crate::core::formula::ColumnFormula;
use crate::core::numeric::Shared;
use crate::core::text::format_count;

const MANUAL_ENTRY_TITLE: &str = "Typed data";

#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    pub table: Shared<Table>,
    /// The preset's name or the file name.
    pub title: String,
    /// The preset that the table originates from, even after edits.
    pub preset: Option<Preset>,
    /// False while the table is an unmodified preset.
    pub is_user_data: bool,
    /// In ascending column order.
    pub calculated_columns: Vec<CalculatedColumn>,
}

/// A point on the plot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PointId {
    /// A row index in the dataset.
    Row(usize),
    /// A row index in a preset's read-only test set.
    PresetTestRow(usize),
    /// A point of one of several y columns.
    Cell { row: usize, column: usize },
}

#[derive(Clone, Debug, PartialEq)]
pub enum DatasetEdit {
    /// `(column, value)` pairs. NaN clears a cell. If `row` equals the row count, a row is appended.
    SetCells {
        row: usize,
        cells: Vec<(usize, f64)>,
    },
    /// Text that was typed or pasted.
    EnterText(CellInput),
    /// A block of cells, with its summary rows. See `create_paste_edit`.
    Paste {
        input: CellInput,
        aggregate_rows: Vec<(u32, ExclusionReason)>,
    },
    AddColumn(NewColumn),
    /// Redefines the calculated column at this index.
    ReplaceColumn(usize, NewColumn),
    /// Appends a column of empty cells.
    AddEmptyColumn {
        is_categorical: bool,
    },
    /// `Document::apply_action` also updates the settings that refer to columns.
    DeleteColumn(usize),
    /// Appends columns that have one value per row. Duplicate names get a numeric suffix.
    AppendColumns(Vec<Column>),
    DeleteRow(usize),
    /// Toggles whether a row is excluded from all scores.
    ToggleExcluded(usize),
    /// Replaces the excluded row indices, which must be sorted.
    SetExcludedRows(Vec<u32>),
    /// `label` is a name, optionally followed by a unit.
    RenameColumn {
        column: usize,
        label: String,
    },
}

impl Dataset {
    /// Whether a pass over the rows is long enough to delay input.
    pub(crate) fn is_large(&self) -> bool {
        self.table.row_count() > 100_000
    }

    pub fn from_user_table(title: &str, table: Table) -> Self {
        Self {
            table: table.into(),
            title: title.into(),
            preset: None,
            is_user_data: true,
            calculated_columns: Vec::new(),
        }
    }

    pub fn from_preset(preset: Preset) -> Self {
        let metadata = preset.metadata();
        Self {
            table: (metadata.create_table)().into(),
            title: metadata.name.into(),
            preset: Some(preset),
            is_user_data: false,
            calculated_columns: Vec::new(),
        }
    }

    /// Whether both share one table, or both are the same unmodified preset.
    pub(crate) fn is_same_data(&self, other: &Self) -> bool {
        let preset = self.unmodified_preset();
        self.table == other.table || (preset.is_some() && preset == other.unmodified_preset())
    }

    /// Creates an empty table with these column names, for manual entry.
    pub fn new_empty(columns: &[&str]) -> Self {
        let columns = columns.iter().map(|name| Column::new(name, "", Vec::new()));
        Self::from_user_table(MANUAL_ENTRY_TITLE, Table::new(columns.collect()))
    }

    /// Whether it was created by `new_empty`.
    pub(crate) fn is_manually_entered(&self) -> bool {
        self.title == MANUAL_ENTRY_TITLE
    }

    pub(crate) fn find_calculated_column(&self, column: usize) -> Option<&CalculatedColumn> {
        self.calculated_columns.iter().find(|calculated| calculated.column == column)
    }

    /// Returns `columns`, then their transitive formula dependencies, without duplicates.
    pub(crate) fn with_dependencies(&self, columns: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let (mut visited, mut queue) = (Vec::new(), VecDeque::from_iter(columns));
        while let Some(column) = queue.pop_front() {
            if !visited.contains(&column) {
                visited.push(column);
                queue.extend(
                    self.find_calculated_column(column)
                        .into_iter()
                        .flat_map(|calculated| calculated.formula.columns()),
                );
            }
        }
        visited
    }

    /// Returns an error message if no more columns can be added.
    pub(crate) fn check_column_limit(&self) -> Option<String> {
        match (self.calculated_columns.len(), self.table.columns.len()) {
            (MAX_CALCULATED_COLUMNS.., _) => Some(format!(
                "A table can have at most {MAX_CALCULATED_COLUMNS} calculated columns."
            )),
            (_, MAX_COLUMNS..) => {
                Some(format!("A table can have at most {} columns.", format_count(MAX_COLUMNS)))
            }
            _ => None,
        }
    }

    /// Returns an error message if `formula` can't be that of the calculated `column`.
    pub fn check_formula_inputs(&self, column: usize, formula: &ColumnFormula) -> Option<String> {
        let input = *formula.columns().iter().find(|&&input| input >= column)?;
        let name = &self.table.columns.get(input)?.name;
        Some(match input == column {
            true => format!("The formula of “{name}” can’t use “{name}” itself."),
            false => format!("“{name}” was added after this column, so this formula can’t use it."),
        })
    }

    /// Returns an error message if `column` can't be deleted.
    pub fn check_column_deletion(&self, column: usize) -> Option<String> {
        let name = &self.table.columns.get(column)?.name;
        let mut calculated = self.calculated_columns.iter();
        match calculated.find(|other| other.formula.columns().contains(&column)) {
            Some(dependent) => Some(format!(
                "“{}” is calculated from “{name}”. Edit or delete it first.",
                self.table.columns[dependent.column].name
            )),
            None => (self.table.is_numeric_column(column)
                && self.table.list_numeric_columns().len() <= 2)
                .then(|| {
                    format!("“{name}” can’t be deleted: a table needs two columns of numbers.")
                }),
        }
    }

    /// The indices of the columns that the preset has, by name.
    pub(crate) fn list_preset_columns(&self) -> Vec<usize> {
        let Some(preset) = self.preset else { return Vec::new() };
        let indices = 0..self.table.columns.len();
        if !self.is_user_data {
            return indices.collect();
        }
        let originals = (preset.metadata().create_table)().columns;
        let is_original = |&index: &usize| {
            originals.iter().any(|original| original.name == self.table.columns[index].name)
        };
        indices.filter(is_original).collect()
    }

    /// Whether `column`, or one that it depends on, had another formula or time scale in `previous`.
    pub(crate) fn redefines_column(&self, previous: &Self, column: usize) -> bool {
        self.with_dependencies([column]).into_iter().any(|index| {
            let was_rescaled = previous.table.columns.get(index).is_some_and(|old| {
                old.column_type != self.table.columns[index].column_type
                    && old.values.iter().any(|value| !value.is_nan())
            });
            was_rescaled
                || self.find_calculated_column(index) != previous.find_calculated_column(index)
        })
    }

    /// Returns the table with `values` in `column`, and the later calculated columns updated.
    pub(super) fn recalculate_with_values(&self, column: usize, values: Vec<f64>) -> Table {
        let mut table = Table::clone(&self.table);
        table.columns[column].values = values.into();
        for calculated in self.calculated_columns.iter().filter(|other| other.column > column) {
            calculated.recalculate(&mut table, &self.table);
        }
        table
    }

    /// `None` if `column` does not exist, or `check_column_deletion` rejects it.
    pub(super) fn without_column(&self, column: usize) -> Option<Self> {
        (column < self.table.columns.len() && self.check_column_deletion(column).is_none())
            .then_some(())?;
        let remap = |index: usize| index - usize::from(index > column);
        let others = self.calculated_columns.iter().filter(|other| other.column != column);
        let calculated_columns = others
            .map(|old| CalculatedColumn::from_text(remap(old.column), &old.to_text(&remap)))
            .collect::<Option<_>>()?;
        let mut table = Table::clone(&self.table);
        table.columns.remove(column);
        table.source_columns.delete_column(column);
        Some(self.create_edited(table, calculated_columns))
    }

    /// The preset, if its data is unmodified.
    pub fn unmodified_preset(&self) -> Option<Preset> {
        self.preset.filter(|_| !self.is_user_data)
    }

    /// `rows` must be sorted.
    pub(crate) fn without_rows(&self, rows: &[usize]) -> Self {
        let mut table = Table::clone(&self.table);
        delete_rows(&mut table, rows);
        Self { table: table.into(), is_user_data: true, ..self.clone() }
    }

    /// `None` when the edit does not apply, or changes nothing.
    pub fn apply_edit(&self, edit: DatasetEdit) -> Option<Self> {
        let mut table = Table::clone(&self.table);
        let (rows, mut calculated) = (table.row_count(), self.calculated_columns.clone());
        match edit {
            DatasetEdit::AddColumn(new) if self.check_column_limit().is_none() => {
                calculated.push(new.write_to_table(&mut table, self.table.columns.len())?)
            }
            DatasetEdit::ReplaceColumn(column, new) => {
                let replaced = calculated.iter_mut().find(|other| other.column == column)?;
                *replaced = new.write_to_table(&mut table, column)?;
            }
            DatasetEdit::DeleteColumn(column) => return self.without_column(column),
            DatasetEdit::AddEmptyColumn { is_categorical } if table.columns.len() < MAX_COLUMNS => {
                cell_input::add_column(&mut table, is_categorical);
            }
            DatasetEdit::AppendColumns(columns) => append_columns(&mut table, columns)?,
            DatasetEdit::SetCells { row, cells } if row <= rows && row < MAX_ROWS => {
                set_cells(&mut table, row, &cells)?;
            }
            DatasetEdit::EnterText(input) => input.apply(&mut table).ok()?.then_some(())?,
            DatasetEdit::Paste { input, aggregate_rows } => {
                input.paste(&mut table, &aggregate_rows).ok()?;
            }
            DatasetEdit::DeleteRow(row) if row < rows => delete_rows(&mut table, &[row]),
            DatasetEdit::ToggleExcluded(row) if row < rows => {
                let excluded_rows = table.excluded_rows.make_mut();
                match excluded_rows.binary_search(&(row as u32)) {
                    Ok(index) => drop(excluded_rows.remove(index)),
                    Err(index) => excluded_rows.insert(index, row as u32),
                }
            }
            DatasetEdit::SetExcludedRows(rows) if rows != *table.excluded_rows => {
                table.excluded_rows = rows.into()
            }
            DatasetEdit::RenameColumn { column, label } => {
                cell_input::rename_column(&mut table, column, &label).then_some(())?;
            }
            _ => return None,
        }
        for column in calculated.iter().take(self.calculated_columns.len()) {
            column.recalculate(&mut table, &self.table);
        }
        let mut edited = self.create_edited(table, calculated);
        edited.update_derived_units(self);
        Some(edited)
    }

    fn create_edited(&self, table: Table, calculated_columns: Vec<CalculatedColumn>) -> Self {
        Self {
            calculated_columns,
            table: table.into(),
            title: match self.unmodified_preset() {
                Some(_) => format!("Edited: {}", self.title),
                None => self.title.clone(),
            },
            preset: self.preset,
            is_user_data: true,
        }
    }
}

fn append_columns(table: &mut Table, columns: Vec<Column>) -> Option<()> {
    let has_equal_lengths = (columns.iter()).all(|column| column.values.len() == table.row_count());
    table.columns.extend(columns);
    deduplicate_names(&mut table.columns);
    (has_equal_lengths && table.columns.len() <= MAX_COLUMNS).then_some(())
}

fn set_cells(table: &mut Table, row: usize, cells: &[(usize, f64)]) -> Option<()> {
    let mut changed = row == table.row_count();
    if changed {
        cell_input::extend_rows(table, row + 1);
    }
    for &(column, value) in cells {
        table.is_numeric_column(column).then_some(())?;
        changed |= cell_input::set_cell(&mut table.columns[column], row, value);
    }
    changed.then_some(())
}

/// `rows` must be sorted.
fn delete_rows(table: &mut Table, rows: &[usize]) {
    let reindex = |index: &mut u32| match rows.binary_search(&(*index as usize)) {
        Ok(_) => false,
        Err(deleted_before) => {
            *index -= deleted_before as u32;
            true
        }
    };
    let starts = [0].into_iter().chain(rows.iter().map(|row| row + 1));
    let ends = rows.iter().copied().chain([table.row_count()]);
    let retained: Vec<Range<usize>> = starts.zip(ends).map(|(start, end)| start..end).collect();
    for column in &mut table.columns {
        let runs: Vec<&[f64]> = retained.iter().map(|run| &column.values[run.clone()]).collect();
        column.values = runs.concat().into();
        column.unparsed_cells.make_mut().retain_mut(|(index, _)| reindex(index));
    }
    table.excluded_rows.make_mut().retain_mut(reindex);
    table.auto_excluded_rows.make_mut().retain_mut(|(index, _)| reindex(index));
    // The mapping from rows to source lines is no longer valid.
    table.line_runs.clear();
}
