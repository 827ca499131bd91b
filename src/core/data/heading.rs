//! Parses column headings into a name and an optional unit.

use std::collections::BTreeMap;

use super::table::Column;
use crate::core::text::UnitScale;
use crate::core::text::cell::{Multiplier, is_listed, truncate_for_display, unit};

const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('（', '）'), ('［', '］')];
/// In `log(m)` and `f(t)` the brackets belong to the name.
const FUNCTIONS: &str = "log ln log10 sqrt exp sin cos f";

/// Splits `text` into the part before its trailing brackets and the part inside them.
pub fn split_brackets(text: &str) -> Option<(&str, &str)> {
    BRACKETS.iter().find_map(|&(open, close)| {
        let (before, inside) = text.strip_suffix(close)?.rsplit_once(open)?;
        (!inside.contains(close)).then(|| (before.trim(), inside.trim()))
    })
}

/// Splits `Length (cm)`, `Length[cm]` or `Length / cm` into a name and a unit, which may be empty.
/// Round brackets may contain remarks, as in `Predicted (tree)`, so they need a recognised unit.
pub fn split_heading(heading: &str) -> (&str, &str) {
    let is_square = heading.ends_with([']', '］']);
    let bracketed = split_brackets(heading).filter(|&(name, inside)| {
        let is_function =
            is_listed(name, FUNCTIONS) && !heading.contains(" (") && !heading.contains(" [");
        let is_index = inside.bytes().all(|byte| byte.is_ascii_digit());
        // In chemistry `[A]` is a concentration, as in `[A]`, `ln [A]` and `1/[A]`.
        let is_operand = is_listed(name, FUNCTIONS) || name.ends_with('/');
        let is_species = inside.starts_with(char::is_uppercase) || !unit::is_known_unit(inside);
        let is_concentration =
            is_square && is_species && (name.is_empty() || (is_operand && name.len() > 1));
        !is_function
            && !is_concentration
            && (unit::is_known_unit(inside) || (is_square && !is_index))
    });
    // `Speed/m` has a unit, but `m/s` and `1/T` are names.
    let split_at_slash = || {
        let (name, unit) = heading.split_once('/')?;
        let is_name = name.ends_with(' ') || (name.len() > 3 && !unit::is_known_unit(name));
        (is_name && unit::is_known_unit(unit.trim())).then(|| (name.trim(), unit.trim()))
    };
    bracketed.or_else(split_at_slash).unwrap_or((heading, ""))
}

/// Returns the multiplier in a heading such as `Revenue ($m)`, `Population in thousands` or `R (kΩ)`.
pub(crate) fn find_heading_multiplier<'a>(name: &'a str, unit: &'a str) -> Option<Multiplier<'a>> {
    let bracketed = split_brackets(name).map_or(unit, |(_, bracketed)| bracketed);
    let is_thousands = bracketed.trim_end_matches('s').ends_with("000");
    let parsed =
        Multiplier::parse(if is_thousands { "k" } else { bracketed.trim_start_matches("in ") });
    let last_word = name.rsplit_once([' ', '_']).map_or("", |(_, word)| word);
    let parse_si_prefix = || {
        let base_unit = unit.strip_prefix(['k', 'M', 'G'])?;
        let exponent = UnitScale::between(unit, base_unit)?.convert(1.0).log10().round() as i32;
        Some(Multiplier { exponent, unit: base_unit, is_certain: true })
    };
    (parsed.or_else(parse_si_prefix))
        .or_else(|| Multiplier::parse(last_word).filter(|multiplier| multiplier.is_certain))
}

/// Makes column names unique by appending the unit where units differ, otherwise a number.
pub fn deduplicate_names(columns: &mut [Column]) {
    // For each name: its first label, and whether another column with that name differs from it.
    let mut labels: BTreeMap<String, (String, bool)> = BTreeMap::new();
    for column in columns.iter() {
        let entry = labels.entry(column.name.clone()).or_insert_with(|| (column.label(), false));
        entry.1 |= entry.0 != column.label();
    }
    // The last number appended to each name in use.
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for column in columns {
        if !column.unit.is_empty() && labels[&column.name].1 {
            column.name = truncate_for_display(&column.label());
        }
        if let Some(mut count) = counts.get(&column.name).copied() {
            let name = column.name.clone();
            while counts.contains_key(&column.name) || labels.contains_key(&column.name) {
                count += 1;
                column.name = format!("{name} {count}");
            }
            counts.insert(name, count);
        }
        counts.insert(column.name.clone(), 1);
    }
}
