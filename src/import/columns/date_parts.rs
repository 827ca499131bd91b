//! Combines columns such as year, month and day into an additional date column.

use super::ColumnDraft;
use crate::core::data::Column;
use crate::core::text::calendar::{DAY, DatePart, HOUR, MINUTE, SECOND, timestamp_from_date};
use crate::core::text::cell::{ValueType, is_year, parse_month_name};
use crate::import::grid::{CellContent, Grid};
use crate::import::layout::TableRows;

const DATE_HEADING: &str = "Date";
const SAMPLE_ROWS: usize = 500;

/// The grid column of each part that the headings name.
struct PartColumns<'a> {
    grid: &'a Grid,
    columns: Vec<(DatePart, usize)>,
}

impl PartColumns<'_> {
    fn find_column(&self, part: DatePart) -> Option<usize> {
        self.columns.iter().find(|(other, _)| *other == part).map(|&(_, column)| column)
    }

    /// The columns from the year down to the smallest consecutive part. Empty without a month.
    fn list_joinable_columns(&self) -> Vec<usize> {
        use DatePart::{Day, Hour, Minute, Month, Second, Year};
        let parts = [Year, Month, Day, Hour, Minute, Second].into_iter();
        let columns: Vec<usize> = parts.map_while(|part| self.find_column(part)).collect();
        if columns.len() > 1 { columns } else { Vec::new() }
    }

    fn read_number(&self, part: DatePart, row: usize) -> Option<f64> {
        let value = self.grid.value(row, self.find_column(part)?)?;
        (value.value_type == ValueType::Number).then_some(value.amount)
    }

    fn read_integer(&self, part: DatePart, row: usize, max: f64) -> Option<f64> {
        self.read_number(part, row)
            .filter(|number| number.fract() == 0.0 && (0.0..=max).contains(number))
    }

    /// Returns the text of the month, quarter or period in `row`.
    fn read_period(&self, row: usize) -> Option<String> {
        let parts = [DatePart::Month, DatePart::Quarter, DatePart::Period].into_iter();
        let mut columns =
            parts.filter_map(|part| Some(&self.grid.columns[self.find_column(part)?]));
        let cells = columns.find(|cells| cells.metadata(row).content == CellContent::Text)?;
        Some(cells.text(row).trim_end_matches('.').into())
    }

    fn read_month(&self, row: usize) -> Option<i8> {
        self.read_integer(DatePart::Month, row, 12.0).map(|month| month as i8).or_else(|| {
            let text = self.read_period(row)?;
            parse_month_name(&text).or_else(|| text.strip_prefix('M')?.parse().ok())
        })
    }

    /// Returns the first month of the quarter in `row`.
    fn read_quarter(&self, row: usize) -> Option<i8> {
        let number = self.read_integer(DatePart::Quarter, row, 4.0).map(|quarter| quarter as i8);
        let quarter = number
            .or_else(|| self.read_period(row)?.strip_prefix(['Q', 'T', 'K'])?.parse().ok())?;
        (1..=4).contains(&quarter).then(|| 3 * quarter - 2)
    }

    fn read_date(&self, row: usize, is_monthly: bool) -> Option<f64> {
        let year = self.read_number(DatePart::Year, row).filter(|&year| is_year(year))? as i16;
        if is_monthly {
            let day = match self.find_column(DatePart::Day) {
                Some(_) => self.read_integer(DatePart::Day, row, 31.0)?,
                None => 1.0,
            };
            return timestamp_from_date(year, self.read_month(row)?, day as i8);
        }
        match self.read_integer(DatePart::DayOfYear, row, 366.0) {
            Some(day) => Some(timestamp_from_date(year, 1, 1)? + (day - 1.0) * DAY),
            None => timestamp_from_date(year, self.read_quarter(row)?, 1),
        }
    }

    /// Returns the milliseconds since midnight, from as many time fields as `row` has.
    fn read_time(&self, row: usize) -> f64 {
        let has_day =
            self.find_column(DatePart::Day).or(self.find_column(DatePart::DayOfYear)).is_some();
        let fields = [
            (DatePart::Hour, 24.0, HOUR),
            (DatePart::Minute, 59.0, MINUTE),
            (DatePart::Second, 60.0, SECOND),
        ];
        let fields = fields.into_iter().take_while(|_| has_day);
        fields
            .map_while(|(part, max, duration)| Some(self.read_integer(part, row, max)? * duration))
            .sum()
    }
}

/// Inserts a date column after the last of its parts, unless `drafts` has one already.
pub fn add_date_from_parts(
    grid: &Grid,
    rows: &TableRows,
    headings: &[(String, String)],
    drafts: &mut Vec<ColumnDraft>,
) {
    let mut parts = PartColumns { grid, columns: Vec::new() };
    for (column, (name, _)) in headings.iter().enumerate() {
        // In `MM DD hh mm` the second `mm` is the minute.
        let is_minute = name == "mm" && parts.find_column(DatePart::Hour).is_some();
        let part = if is_minute { Some(DatePart::Minute) } else { DatePart::from_name(name) };
        parts.columns.extend(part.map(|part| (part, column)));
    }
    let has_year =
        drafts.iter().any(|draft| Some(draft.source) == parts.find_column(DatePart::Year));
    if !has_year || drafts.iter().any(|draft| draft.value_type == ValueType::Date) {
        return;
    }
    let is_monthly = rows.iter().take(SAMPLE_ROWS).any(|row| parts.read_month(row).is_some());
    let read = |row| Some(parts.read_date(row, is_monthly)? + parts.read_time(row));
    let sample = rows.iter().take(SAMPLE_ROWS);
    if 2 * sample.clone().filter_map(read).count() <= sample.count() {
        return;
    }
    let timestamps = rows.iter().map(|row| read(row).unwrap_or(f64::NAN)).collect();
    let source = parts.columns.last().map_or(0, |&(_, column)| column);
    let draft = ColumnDraft {
        source,
        is_derived: true,
        parts: parts.list_joinable_columns(),
        value_type: ValueType::Date,
        column: Column::new(DATE_HEADING, "", timestamps),
        assumptions: Vec::new(),
    };
    drafts.insert(drafts.partition_point(|draft| draft.source <= source), draft);
}
