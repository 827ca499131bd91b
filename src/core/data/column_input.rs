//! A column's input format, and what a column infers from the first text entered into it.

use super::heading::find_heading_multiplier;
use super::table::Column;
use crate::core::text::calendar::{DAY, HOUR};
use crate::core::text::cell::{self, Ambiguity, Interpretation, Multiplier, ValueType, unit};
use crate::core::text::input::parse_value;
use crate::core::text::{ColumnType, InputFormat, TimeOrigin, TimeUnit, Timeline};

/// The number of values from which a column's typical magnitude is estimated.
const SAMPLE_VALUES: usize = 200;

impl Column {
    fn iter_values(&self) -> impl DoubleEndedIterator<Item = f64> {
        self.values.iter().copied().filter(|value| !value.is_nan())
    }

    /// The format of a field that takes a value of this column, anchored mid-way through its rows.
    pub fn input_format(&self) -> InputFormat {
        let ends = self.iter_values().next().zip(self.iter_values().next_back());
        self.create_input_format(ends.map(|(first, last)| first.midpoint(last)))
    }

    /// The format of the cell in `row`, anchored at its value or else between its neighbours.
    pub fn cell_format(&self, row: usize) -> InputFormat {
        let is_filled = |value: &f64| !value.is_nan();
        let above = self.values[..self.values.len().min(row + 1)].iter().copied().rfind(is_filled);
        let below = self.values.iter().skip(row).copied().find(is_filled);
        self.create_input_format(above.into_iter().chain(below).reduce(f64::midpoint))
    }

    fn create_input_format(&self, anchor: Option<f64>) -> InputFormat {
        // Times of day continue past midnight only in a column that already does.
        let is_within_one_day = self.column_type == ColumnType::TimeOfDay
            && self.iter_values().all(|hours| hours < DAY / HOUR);
        InputFormat {
            column_type: self.column_type,
            unit: self.effective_unit().into(),
            multiplier_exponent: find_heading_multiplier(&self.name, &self.unit)
                .filter(|multiplier| multiplier.is_certain || self.notation.has_multiplier_symbols)
                .map_or(0, |multiplier| multiplier.exponent),
            notation: self.notation,
            anchor: anchor.filter(|_| !is_within_one_day),
        }
    }

    /// Sets whichever of the notation, unit and type is still unknown from the entered `text`.
    pub fn infer_format(&mut self, text: &str) {
        let mut notation = self.notation;
        for value_type in [ValueType::Number, ValueType::Date] {
            let known = notation.get_interpretation(value_type);
            notation.set_interpretation(value_type, known.unwrap_or(Interpretation::First));
        }
        let Ok((value, unit)) = parse_value(cell::trim_cell(text), notation) else {
            return;
        };
        let is_empty = self.iter_values().next().is_none();
        // Existing fractions have been displayed with a decimal point, so they keep it.
        let can_set_notation = match value.value_type {
            ValueType::Number => self.iter_values().all(|value| value.fract() == 0.0),
            ValueType::Date => true,
            ValueType::YearAndTwoDigits | ValueType::DayOfYear | ValueType::Time => false,
        };
        if let Some(interpretation) = value.ambiguity.get_required_interpretation()
            && can_set_notation
            && self.notation.get_interpretation(value.value_type).is_none()
        {
            self.notation.set_interpretation(value.value_type, interpretation);
        }
        if self.column_type != ColumnType::Number || !self.unit.is_empty() {
            return;
        }
        let elapsed_type = |origin| {
            let start = (value.amount / DAY).floor() * DAY;
            ColumnType::Elapsed(Timeline { start, origin, unit: TimeUnit::Days })
        };
        match value.value_type {
            ValueType::Number if unit == "%" && self.has_fractions_of(value.amount) => {}
            ValueType::Number if self.notation.has_footnote_flags => {}
            ValueType::Number
                if self.notation.has_multiplier_symbols && Multiplier::parse(unit).is_some() => {}
            ValueType::Number if unit::is_known_unit(unit) => self.unit = unit.into(),
            ValueType::Number => {}
            _ if !is_empty => {}
            ValueType::Date | ValueType::YearAndTwoDigits => {
                self.column_type = elapsed_type(TimeOrigin::Date)
            }
            ValueType::DayOfYear => self.column_type = elapsed_type(TimeOrigin::DayOfYear),
            ValueType::Time
                if value.ambiguity == Ambiguity::SecondOnly || value.amount < 5.0 * HOUR =>
            {
                self.unit = TimeUnit::Minutes.symbol().into();
            }
            ValueType::Time => self.column_type = ColumnType::TimeOfDay,
        }
    }

    /// Whether `percentage` exceeds 10 times the mean magnitude of the values, as 28% does 0.25.
    fn has_fractions_of(&self, percentage: f64) -> bool {
        let magnitudes: Vec<f64> = self.iter_values().take(SAMPLE_VALUES).map(f64::abs).collect();
        percentage.abs() * magnitudes.len() as f64 > 10.0 * magnitudes.iter().sum::<f64>()
    }
}
