//! Decides which suffixes of a column scale their numbers, since `m` or `b` may be a unit or a flag.

use super::TypeCounts;
use crate::core::data::heading::find_heading_multiplier;
use crate::core::text::UnitScale;
use crate::core::text::cell::{Multiplier, unit};
use crate::import::grid::GridColumn;
use crate::import::layout::TableRows;

const SAMPLE_CELLS: usize = 200;
/// Upper bound, in powers of ten, on a scaled value's distance from the values without a suffix.
const MAX_DECADES: f64 = 2.0;

/// Returns the decimal logarithms of the smallest and largest magnitude in a sample of the numbers
/// whose suffix index satisfies `is_selected`.
fn compute_magnitudes(
    cells: &GridColumn,
    rows: &TableRows,
    is_selected: &dyn Fn(usize) -> bool,
) -> Option<(f64, f64)> {
    let selected = rows.iter().filter(|&row| is_selected(cells.metadata(row).unit.into()));
    let magnitudes = selected.filter_map(|row| Some(cells.value(row)?.amount.abs().log10()));
    let magnitudes = magnitudes.filter(|magnitude| magnitude.is_finite()).take(SAMPLE_CELLS);
    magnitudes.map(|magnitude| (magnitude, magnitude)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Infers an unrecognised non-ASCII suffix beside a unit such as `mg` or `nF` to be the same unit
/// with the only non-ASCII prefix, micro, if the magnitudes agree. Returns its index and that unit.
pub(super) fn infer_micro_unit(
    cells: &GridColumn,
    rows: &TableRows,
    counts: &TypeCounts,
) -> Option<(usize, String)> {
    let suffix = |index: usize| cells.unit(index as u8);
    let present = || (1..counts.units.len()).filter(|&index| counts.units[index] > 0);
    let mut unrecognised = present().filter(|&index| !unit::is_known_unit(suffix(index)));
    let index = unrecognised
        .next()
        .filter(|&index| !suffix(index).is_ascii() && unrecognised.next().is_none())?;
    present().find_map(|known| {
        let micro_unit = format!("µ{}", suffix(known).strip_prefix(['m', 'n'])?);
        let shift = UnitScale::between(&micro_unit, suffix(known))?.convert(1.0).log10();
        let (low, high) = compute_magnitudes(cells, rows, &|other| other == index)?;
        let (known_low, known_high) = compute_magnitudes(cells, rows, &|other| other == known)?;
        let distance = |shift: f64| (known_low - high - shift).max(low + shift - known_high);
        let is_as_short = suffix(index).chars().count() <= suffix(known).chars().count();
        (is_as_short && distance(shift) < distance(0.0)).then_some((index, micro_unit))
    })
}

/// Returns the multiplier of each suffix of `cells`, indexed by `CellMetadata::unit`.
pub(super) fn find_multipliers<'a>(
    cells: &'a GridColumn,
    rows: &TableRows,
    counts: &TypeCounts,
    (name, heading_unit): (&str, &str),
) -> Vec<Option<Multiplier<'a>>> {
    let suffix = |index: usize| cells.unit(index as u8);
    let present = || (0..counts.units.len()).filter(|&index| counts.units[index] > 0);
    let parse = |index| Multiplier::parse(suffix(index)).filter(|_| counts.units[index] > 0);
    let mut multipliers: Vec<_> = (0..counts.units.len()).map(parse).collect();
    let symbols: Vec<(usize, i32)> = present()
        .filter_map(|index| {
            Some((index, multipliers[index].filter(|symbol| !symbol.is_certain)?.exponent))
        })
        .collect();
    let is_plain = |index: usize| {
        multipliers[index].is_none() && (index == 0 || unit::is_currency(suffix(index)))
    };
    let heading = find_heading_multiplier(name, heading_unit);
    let heading_exponent = heading.map_or(0, |heading| heading.exponent);
    let are_symbols_multipliers = || {
        let mut exponents = multipliers.iter().flatten().map(|multiplier| multiplier.exponent);
        let has_several =
            exponents.next().is_some_and(|first| exponents.any(|other| other != first));
        let Some(plain) = compute_magnitudes(cells, rows, &is_plain) else {
            return has_several || unit::is_currency(heading_unit);
        };
        symbols.iter().any(|&(index, exponent)| {
            compute_magnitudes(cells, rows, &|other| other == index).is_some_and(|(low, high)| {
                let distance =
                    |shift: f64| (plain.0 - high - shift).max(low + shift - plain.1).max(0.0);
                let (unscaled, scaled) =
                    (distance(0.0), distance((exponent - heading_exponent).into()));
                (scaled < unscaled && scaled <= MAX_DECADES) || (has_several && unscaled > 1.0)
            })
        })
    };
    let has_other_suffix = present().any(|index| multipliers[index].is_none() && !is_plain(index));
    let has_physical_unit = unit::is_known_unit(heading_unit)
        && !unit::is_currency(heading_unit)
        && Multiplier::parse(heading_unit).is_none();
    if !symbols.is_empty()
        && (has_other_suffix
            || has_physical_unit
            || 2 * counts.stored > counts.count_filled()
            || !are_symbols_multipliers())
    {
        symbols.iter().for_each(|&(index, _)| multipliers[index] = None);
    }
    multipliers
}
