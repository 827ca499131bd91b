//! Candidate join keys for two tables, and the dictionary encoding of their ids.

use std::hash::Hash;

use fnv::FnvHashMap;

use super::JoinTarget;
use crate::core::data::column_inference::{
    ColumnRole, NameHint, infer_column_roles, is_integer_column, is_row_counter, is_unnamed,
};
use crate::core::data::{Column, Table};
use crate::core::text::ColumnType;
use crate::core::text::calendar::{SECOND, timestamp_from_years};
use crate::core::text::cell::{is_listed, truncate_for_display};

/// The code of a row without an id.
pub(crate) const NO_ID: u32 = u32::MAX;
/// 2⁵³. From this magnitude, adjacent integers can round to the same `f64`.
const MIN_INEXACT_INTEGER: f64 = (1_u64 << 53) as f64;

/// A column that may hold ids.
#[derive(Clone, Copy)]
pub struct IdColumn<'a> {
    pub column: &'a Column,
    /// Its index in the open table or in the file.
    pub index: usize,
    /// Whether it is an index, a time or the rows' names.
    is_identifier: bool,
}

/// Confidence that two columns contain the same ids, in descending order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum KeyConfidence {
    /// Ids, labels or times with the same heading.
    High,
    /// Integers or other text with the same heading, or ids with different or empty headings.
    Medium,
    /// One column may be row numbers, or not ids at all. Every row must match.
    Low,
}

/// A column of the table and a column of the file.
#[derive(Clone, Copy)]
pub struct JoinKey<'a> {
    pub columns: [IdColumn<'a>; 2],
    pub confidence: KeyConfidence,
}

/// A code for each row of the table and of the file. Equal ids have equal codes.
pub struct EncodedIds {
    pub rows: [Vec<u32>; 2],
    pub count: usize,
}

pub(crate) fn is_same_name(left: &str, right: &str) -> bool {
    let normalise = |name: &str| -> String {
        let characters = name.chars().filter(|character| character.is_alphanumeric());
        characters.flat_map(char::to_lowercase).collect()
    };
    normalise(left) == normalise(right)
}

pub(crate) fn is_identifier(column: &Column, role: ColumnRole) -> bool {
    column.is_id || matches!(role, ColumnRole::Index | ColumnRole::Time)
}

impl<'a> IdColumn<'a> {
    /// Empty if the column has no heading.
    pub fn heading(self) -> &'a str {
        if is_unnamed(self.column) { "" } else { &self.column.name }
    }

    /// Whether the column may be an automatically generated row index.
    fn is_row_numbers(self, table: &Table) -> bool {
        let is_automatic = is_listed(self.heading(), "row index")
            || (self.heading().is_empty() && table.has_header);
        is_automatic && !self.column.is_categorical() && is_row_counter(self.column)
    }

    pub(crate) fn has_precision_loss(self) -> bool {
        let is_inexact = |value: &f64| value.abs() >= MIN_INEXACT_INTEGER;
        self.column.values.iter().any(is_inexact)
    }
}

/// Returns the id's bit pattern. Dates become timestamps, so that the time origin has no effect.
fn encode_numeric_id(column: &Column, row: usize) -> Option<u64> {
    let value = Some(column.values[row]).filter(|value| !value.is_nan())?;
    let id = match column.column_type {
        ColumnType::Number | ColumnType::TimeOfDay | ColumnType::YearsSince(_) => value,
        ColumnType::Date => (timestamp_from_years(value)? / SECOND).round() * SECOND,
        ColumnType::Elapsed(timeline) => timeline.timestamp_from_elapsed(value)?.round(),
    };
    Some((id + 0.0).to_bits())
}

impl EncodedIds {
    fn new<T: Hash + Eq>(row_counts: [usize; 2], id: impl Fn(usize, usize) -> Option<T>) -> Self {
        let mut codes_by_id =
            FnvHashMap::with_capacity_and_hasher(row_counts[0], Default::default());
        let rows = [0, 1].map(|side| {
            let code = |row| {
                let next = codes_by_id.len() as u32;
                id(side, row).map_or(NO_ID, |id| *codes_by_id.entry(id).or_insert(next))
            };
            (0..row_counts[side]).map(code).collect()
        });
        let count = codes_by_id.len();
        Self { rows, count }
    }

    /// Whether any id occurs in both the table and the file.
    pub(crate) fn has_common_id(&self) -> bool {
        // The table's rows are encoded first, so they have the lowest codes.
        let max_table_code = self.rows[0].iter().filter(|&&code| code != NO_ID).max();
        max_table_code.is_some_and(|max| self.rows[1].iter().any(|code| code <= max))
    }

    /// Returns the composite key: two codes are equal only if both components are.
    pub(crate) fn combine(&self, other: &Self) -> Self {
        Self::new(self.rows.each_ref().map(Vec::len), |side, row| {
            let [left, right] = [self, other].map(|codes| codes.rows[side][row]);
            (left != NO_ID && right != NO_ID).then_some(u64::from(left) << 32 | u64::from(right))
        })
    }
}

impl JoinKey<'_> {
    pub(crate) fn encode_ids(&self, row_counts: [usize; 2]) -> EncodedIds {
        let columns = self.columns.map(|ids| ids.column);
        match columns.into_iter().any(Column::is_categorical) {
            false => EncodedIds::new(row_counts, |side, row| encode_numeric_id(columns[side], row)),
            true => EncodedIds::new(row_counts, |side, row| {
                Some(columns[side].format_text(row)).filter(|id| !id.is_empty())
            }),
        }
    }

    pub(crate) fn has_same_heading(&self) -> bool {
        is_same_name(self.columns[0].heading(), self.columns[1].heading())
    }

    pub(crate) fn format_name(&self) -> String {
        match self.columns.map(IdColumn::heading) {
            ["", ""] => "the first column".into(),
            [left, right] if is_same_name(left, right) || right.is_empty() => {
                truncate_for_display(left)
            }
            ["", right] => truncate_for_display(right),
            [left, right] => {
                format!("{} = {}", truncate_for_display(left), truncate_for_display(right))
            }
        }
    }
}

fn find_candidates(file: &Table) -> Vec<IdColumn<'_>> {
    let purposes = infer_column_roles(file);
    let has_values = |&index: &usize| purposes[index] == ColumnRole::Values;
    let is_model = |&index: &usize| NameHint::from_column(&file.columns[index]).is_model();
    let values = || (0..purposes.len()).filter(has_values);
    let predictions = values().find(is_model).or(values().next_back());
    let candidate = |(index, column): (usize, _)| {
        let is_integer =
            Some(index) != predictions && !is_model(&index) && is_integer_column(column);
        // Without a header, only the first column can be identified as ids.
        let is_identifier = is_identifier(column, purposes[index])
            || (is_integer && index == 0 && !file.has_header);
        (is_identifier || is_integer).then_some(IdColumn { column, index, is_identifier })
    };
    file.columns.iter().enumerate().filter_map(candidate).collect()
}

/// Returns an identifier column of `file` that is not a row index.
pub(crate) fn find_id_column(file: &Table) -> Option<IdColumn<'_>> {
    find_candidates(file).into_iter().find(|ids| ids.is_identifier && !ids.is_row_numbers(file))
}

/// Returns the candidate keys, by descending confidence.
pub(crate) fn find_join_keys<'a>(target: &'a JoinTarget, file: &'a Table) -> Vec<JoinKey<'a>> {
    let table = &target.table;
    let (file_candidates, mut keys) = (find_candidates(file), Vec::new());
    for (column, &(index, is_identifier)) in table.columns.iter().zip(&target.key_candidates) {
        let table_ids = IdColumn { column, index, is_identifier };
        for &file_ids in &file_candidates {
            let is_file_identifier = file_ids.is_identifier;
            let names_rows = is_identifier || (column.is_categorical() && is_file_identifier);
            let is_row_number =
                match (table_ids.is_row_numbers(table), file_ids.is_row_numbers(file)) {
                    // Two row indices are equivalent to matching by position.
                    (true, true) => continue,
                    (left, right) => left || right,
                };
            let confidence = match is_same_name(table_ids.heading(), file_ids.heading()) {
                true if is_row_number => KeyConfidence::Low,
                true if names_rows && !table_ids.heading().is_empty() => KeyConfidence::High,
                true => KeyConfidence::Medium,
                false if is_identifier && is_file_identifier && !is_row_number => {
                    KeyConfidence::Medium
                }
                // In a predictions file, the first column is usually the id, whatever its heading.
                false if (is_file_identifier || file_ids.index == 0) && !is_row_number => {
                    KeyConfidence::Low
                }
                false => continue,
            };
            keys.push(JoinKey { columns: [table_ids, file_ids], confidence });
        }
    }
    let order = |key: &JoinKey| {
        // pandas writes its index even beside a column that names the rows.
        (key.confidence as u8, key.columns[1].heading().is_empty(), !key.has_same_heading())
    };
    keys.sort_by_key(order);
    keys
}
