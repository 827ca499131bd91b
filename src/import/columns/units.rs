//! Infers a numeric column's unit, and the conversion for cells with a different unit suffix.

use super::TypeCounts;
use super::multipliers::{find_multipliers, infer_micro_unit};
use crate::core::data::heading::find_heading_multiplier;
use crate::core::text::UnitScale;
use crate::core::text::cell::{Multiplier, ValueType, unit};
use crate::import::grid::GridColumn;
use crate::import::layout::TableRows;

/// Sample size for deciding whether unitless values among percentages are fractions.
const SAMPLE_CELLS: usize = 200;
/// The letters that statistical offices combine into flags, such as `ep`.
const FLAG_LETTERS: &str = "bcdefnprsuz";

#[derive(Clone, Copy, PartialEq)]
pub enum UnitConversion {
    Keep,
    /// Multiplies by ten to this power.
    Shift(i32),
    /// As `Shift`, but only for a cell such as `$5m`, whose amount includes its multiplier.
    ShiftIfScaled(i32),
    Scale(UnitScale),
    /// The suffix of `5 s` may be a flag or another unit, so the value is kept only if in range.
    KeepIfInRange,
    Skip,
}

pub struct ColumnUnits {
    pub unit: String,
    /// Indexed by `CellMetadata::unit`.
    pub conversions: Vec<UnitConversion>,
    /// `(suffix, meaning)` of each suffix whose meaning was inferred from the numbers.
    pub assumptions: Vec<(String, String)>,
}

/// Whether `suffix` may be a unit. A misdetected encoding turns `µg` into other non-ASCII letters.
fn is_unit_like(suffix: &str) -> bool {
    unit::is_known_unit(suffix)
        || suffix.contains(|letter: char| letter.is_alphabetic() && !letter.is_ascii())
}

/// Selects the conversion to `column_unit` for numbers with `suffix`. `has_cell_unit` means that
/// the cells, and not only the heading, state that unit.
fn select_conversion(
    suffix: &str,
    column_unit: &str,
    has_cell_unit: bool,
    is_stored: bool,
) -> UnitConversion {
    if suffix.is_empty() || suffix == column_unit {
        return UnitConversion::Keep;
    }
    let is_letter = suffix.len() == 1 && suffix.chars().all(char::is_lowercase);
    // Statistical tables flag ages in years with `d` and `s`.
    let is_flag = is_letter && column_unit.starts_with("year");
    match UnitScale::between(suffix, column_unit).filter(|_| !is_flag) {
        Some(scale) => UnitConversion::Scale(scale),
        None if is_stored => UnitConversion::Keep,
        None if is_unit_like(suffix) && column_unit.is_empty() => UnitConversion::KeepIfInRange,
        None if is_unit_like(suffix) && (has_cell_unit || suffix.len() > 1) => UnitConversion::Skip,
        None if is_letter || (unit::is_footnote_flag(suffix) && suffix.len() > 1) => {
            UnitConversion::Keep
        }
        None => UnitConversion::KeepIfInRange,
    }
}

impl ColumnUnits {
    pub fn new(
        cells: &GridColumn,
        rows: &TableRows,
        type_counts: &TypeCounts,
        (name, heading_unit): (&str, &str),
    ) -> Self {
        let (counts, total) = (&type_counts.units, type_counts.count(ValueType::Number));
        let multipliers = find_multipliers(cells, rows, type_counts, (name, heading_unit));
        let micro_unit = infer_micro_unit(cells, rows, type_counts);
        let text = |index: usize| match (&micro_unit, multipliers[index]) {
            (Some((micro_index, unit)), _) if *micro_index == index => unit.as_str(),
            (_, Some(multiplier)) => multiplier.unit,
            (_, None) => cells.unit(index as u8),
        };
        let present =
            || (1..counts.len()).filter(|&index| counts[index] > 0 && !text(index).is_empty());
        let is_convertible =
            |index: usize, target: &str| UnitScale::between(text(index), target).is_some();
        // Financial tables show the currency on a few rows only, but a single `5 g` is not a unit.
        let can_be_unit = |&index: &usize| {
            let convertible = present().filter(|&other| is_convertible(other, text(index)));
            let count: usize = convertible.map(|other| counts[other]).sum();
            let is_symbol = text(index) == "%" || unit::is_currency(text(index));
            let is_common = count >= counts[0] && 3 * count >= total && is_unit_like(text(index));
            let is_on_all = count == total && !text(index).starts_with(['(', '[']);
            is_symbol || is_common || is_on_all || text(index) == heading_unit
        };
        // If every number has a word after it, the words are units, even if they are not known.
        let is_word =
            |index: usize| text(index).len() > 1 && text(index).chars().all(char::is_alphabetic);
        let is_flag =
            |index: usize| text(index).chars().all(|letter| FLAG_LETTERS.contains(letter));
        let are_all_words = counts[0] == 0 && present().all(is_word) && !present().all(is_flag);
        let dominant = present().filter(|index| are_all_words || can_be_unit(index)).rev();
        let dominant = dominant.max_by_key(|&index| counts[index]);
        let cell_unit =
            dominant.filter(|&index| !is_convertible(index, heading_unit)).map_or("", text);
        let column_unit = if cell_unit.is_empty() { heading_unit } else { cell_unit };
        let is_stored = 2 * type_counts.stored > total;

        // A number with a multiplier is converted to the heading's multiplier, if that has one.
        let has_scaled_money = unit::is_currency(cell_unit)
            && rows.iter().take(SAMPLE_CELLS).any(|row| Multiplier::is_suffix_of(&cells.text(row)));
        let heading_multiplier = find_heading_multiplier(name, heading_unit).filter(|heading| {
            let is_comparable =
                |cell: &Multiplier| heading.is_certain || cell.exponent >= heading.exponent;
            has_scaled_money || multipliers.iter().flatten().any(is_comparable)
        });
        let heading_exponent = heading_multiplier.map_or(0, |multiplier| multiplier.exponent);
        let conversion = |index: usize| {
            let conversion =
                match select_conversion(text(index), column_unit, dominant.is_some(), is_stored) {
                    UnitConversion::Keep | UnitConversion::KeepIfInRange
                        if are_all_words
                            && !is_stored
                            && !["", column_unit].contains(&text(index)) =>
                    {
                        UnitConversion::Skip
                    }
                    conversion => conversion,
                };
            match (multipliers[index], conversion) {
                (Some(multiplier), UnitConversion::Keep | UnitConversion::KeepIfInRange) => {
                    UnitConversion::Shift(multiplier.exponent - heading_exponent)
                }
                (Some(_), _) => UnitConversion::Skip,
                (None, UnitConversion::Keep) if heading_exponent != 0 && index > 0 => {
                    UnitConversion::ShiftIfScaled(-heading_exponent)
                }
                (None, conversion) => conversion,
            }
        };
        let to_assumption = |(index, multiplier): (usize, &Option<Multiplier>)| {
            let multiplier = multiplier.filter(|multiplier| !multiplier.is_certain)?;
            Some((
                cells.unit(index as u8).into(),
                Multiplier::get_name(multiplier.exponent)?.into(),
            ))
        };
        let mut units = Self {
            unit: if heading_multiplier.is_some() { "" } else { cell_unit }.into(),
            conversions: (0..counts.len()).map(conversion).collect(),
            assumptions: (multipliers.iter().enumerate().filter_map(to_assumption))
                .chain(
                    micro_unit
                        .iter()
                        .map(|(index, unit)| (cells.unit(*index as u8).into(), unit.clone())),
                )
                .collect(),
        };
        let percent = present().find(|&index| text(index) == "%");
        if let Some(percent) = percent.filter(|&percent| counts[percent] < total)
            && (is_stored || are_unitless_values_fractions(cells, rows, percent as u8))
        {
            units.normalise_percentages(percent, 2 * counts[percent] > total);
        } else if is_stored && dominant.is_some_and(|dominant| 4 * counts[dominant] < total) {
            units.unit.clear();
        }
        units
    }

    /// Converts to the majority notation: a single 28% to 0.28, or a single 0.1 to 10%.
    fn normalise_percentages(&mut self, percent: usize, is_in_percent: bool) {
        if is_in_percent {
            self.conversions.fill(UnitConversion::Shift(2));
            (self.conversions[percent], self.unit) = (UnitConversion::Keep, "%".into());
        } else {
            self.conversions[percent] = UnitConversion::Shift(-2);
            if self.unit == "%" {
                self.unit.clear();
            }
        }
    }

    /// Estimates how many numbers will be parsed. Returns 0 for labels such as 5A and 5B.
    pub(crate) fn count_readable(&self, type_counts: &TypeCounts) -> usize {
        let count = |predicate: fn(UnitConversion) -> bool| -> usize {
            let counts = self.conversions.iter().zip(&type_counts.units);
            counts.filter(|(conversion, _)| predicate(**conversion)).map(|(_, count)| count).sum()
        };
        let certain = count(|conversion| {
            !matches!(conversion, UnitConversion::KeepIfInRange | UnitConversion::Skip)
        });
        let tentative = count(|conversion| conversion == UnitConversion::KeepIfInRange);
        let is_letter_suffix = self.unit.len() == 1 && self.unit.starts_with(char::is_uppercase);
        match type_counts.units[0] == 0
            && is_letter_suffix
            && 4 * certain < 3 * type_counts.count(ValueType::Number)
        {
            true => 0,
            false => certain + tentative.min(certain),
        }
    }
}

/// Whether the mean magnitude of the percentages exceeds 10 times that of the unitless values.
fn are_unitless_values_fractions(cells: &GridColumn, rows: &TableRows, percent: u8) -> bool {
    let mean_magnitude = |unit: u8| {
        let with_unit = rows.iter().filter(|&row| cells.metadata(row).unit == unit);
        let magnitudes = with_unit.filter_map(|row| Some(cells.value(row)?.amount.abs()));
        let magnitudes: Vec<f64> = magnitudes.take(SAMPLE_CELLS).collect();
        magnitudes.iter().sum::<f64>() / magnitudes.len() as f64
    };
    mean_magnitude(percent) > 10.0 * mean_magnitude(0)
}
