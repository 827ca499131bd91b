//! Counts of a column's cells by value type and ambiguity.

use crate::core::text::cell::{Ambiguity, Interpretation, ValueType};
use crate::import::grid::{CellContent, CellMetadata, GridColumn, ROWS_PER_CALL, TextStorage};
use crate::import::layout::TableRows;

const VALUE_TYPE_COUNT: usize = ValueType::Time as usize + 1;
const AMBIGUITY_COUNT: usize = Ambiguity::Ambiguous as usize + 1;

#[derive(Default)]
pub struct TypeCounts {
    pub texts: usize,
    pub missing: usize,
    values: [[usize; AMBIGUITY_COUNT]; VALUE_TYPE_COUNT],
    /// The count of numbers with each unit, by unit index.
    pub units: Vec<usize>,
    /// The count of values that a workbook stored in binary form.
    pub stored: usize,
}

impl TypeCounts {
    pub fn new(cells: &GridColumn, rows: &TableRows) -> Self {
        let mut counts = Self { units: vec![0; cells.unit_count()], ..Self::default() };
        let mut misaligned =
            rows.misaligned_rows.iter().map(|&row| rows.to_grid_row(row)).peekable();
        for (_, mut run) in rows.runs() {
            while !run.is_empty() {
                let end = misaligned.next_if(|&row| row < run.end).unwrap_or(run.end);
                let cell_count = cells.metadata.len();
                let metadata = &cells.metadata[run.start.min(cell_count)..end.min(cell_count)];
                metadata.chunks(ROWS_PER_CALL).for_each(|metadata| counts.add(metadata));
                run.start = end + 1;
            }
        }
        counts
    }

    #[inline(never)]
    fn add(&mut self, metadata: &[CellMetadata]) {
        for cell in metadata {
            match cell.content {
                CellContent::Empty => {}
                CellContent::Missing => self.missing += 1,
                CellContent::Text => self.texts += 1,
                CellContent::Value(value_type, ambiguity) => {
                    self.values[value_type as usize][ambiguity as usize] += 1;
                    self.units[usize::from(cell.unit)] +=
                        usize::from(value_type == ValueType::Number);
                    self.stored += usize::from(cell.text_storage == TextStorage::Binary);
                }
            }
        }
    }

    pub fn count(&self, value_type: ValueType) -> usize {
        self.values[value_type as usize].iter().sum()
    }

    pub(crate) fn count_with_ambiguity(
        &self,
        value_type: ValueType,
        ambiguity: Ambiguity,
    ) -> usize {
        self.values[value_type as usize][ambiguity as usize]
    }

    pub(crate) fn count_dates(&self) -> usize {
        let date_types = [ValueType::Date, ValueType::YearAndTwoDigits, ValueType::DayOfYear];
        date_types.into_iter().map(|date_type| self.count(date_type)).sum()
    }

    /// Returns the number of cells that contain a value or text.
    pub fn count_filled(&self) -> usize {
        self.texts + self.values.as_flattened().iter().sum::<usize>()
    }

    /// Returns the interpretation that the cells require by more than 3 to 1, which tolerates typos.
    pub(crate) fn find_majority_interpretation(
        &self,
        value_type: ValueType,
    ) -> Option<Interpretation> {
        let [first, second] = self.count_unambiguous(value_type);
        match () {
            () if first > 3 * second => Some(Interpretation::First),
            () if second > 3 * first => Some(Interpretation::Second),
            () => None,
        }
    }

    /// Counts the cells valid only under the first interpretation, and only under the second.
    pub(crate) fn count_unambiguous(&self, value_type: ValueType) -> [usize; 2] {
        [Ambiguity::FirstOnly, Ambiguity::SecondOnly]
            .map(|ambiguity| self.count_with_ambiguity(value_type, ambiguity))
    }
}
