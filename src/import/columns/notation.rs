//! Records how the file writes each column, so that later input to the column is read alike.

use super::units::UnitConversion;
use super::{ColumnDraft, TypeCounts};
use crate::core::text::Notation;
use crate::core::text::cell::{Ambiguity, DigitOrder, Interpretation, Multiplier, ValueType, unit};
use crate::import::grid::GridColumn;

/// Returns the notation of `cells`, which were read as `value_type` under `interpretation`.
pub(super) fn detect_notation(
    cells: &GridColumn,
    (counts, conversions): (&TypeCounts, &[UnitConversion]),
    (value_type, interpretation): (ValueType, Interpretation),
    numeric_dates: Option<DigitOrder>,
    column_unit: &str,
) -> Notation {
    let is_flag = |index: usize| {
        let suffix = cells.unit(index as u8);
        let is_dropped =
            matches!(conversions[index], UnitConversion::Keep | UnitConversion::KeepIfInRange);
        counts.units[index] > 0
            && is_dropped
            && suffix != column_unit
            && unit::is_footnote_flag(suffix)
    };
    let has_footnote_flags = (1..counts.units.len()).any(is_flag);
    let is_multiplier_symbol = |index: usize| {
        matches!(conversions[index], UnitConversion::Shift(_))
            && Multiplier::parse(cells.unit(index as u8)).is_some_and(|symbol| !symbol.is_certain)
    };
    let has_multiplier_symbols = (1..counts.units.len()).any(is_multiplier_symbol);
    let mut notation = Notation {
        numeric_dates,
        has_footnote_flags,
        has_multiplier_symbols,
        ..Notation::default()
    };
    // Integers, ISO dates and a workbook's binary values are no evidence for either interpretation.
    let unambiguous_count = counts.count_with_ambiguity(value_type, Ambiguity::Unambiguous);
    let has_evidence = counts.count(value_type) > unambiguous_count.max(counts.stored);
    if has_evidence || interpretation == Interpretation::Second {
        notation.set_interpretation(value_type, interpretation);
    }
    notation
}

/// Gives each column without a decimal separator or date order the one that all others agree on.
pub fn share_notation(drafts: &mut [ColumnDraft]) {
    for value_type in [ValueType::Number, ValueType::Date] {
        let get_known = |draft: &ColumnDraft| draft.column.notation.get_interpretation(value_type);
        let mut known = drafts.iter().filter_map(get_known);
        if let Some(consensus) = known.next().filter(|&first| known.all(|other| other == first)) {
            for draft in drafts.iter_mut() {
                draft.column.notation.set_interpretation(value_type, consensus);
            }
        }
    }
}
