//! Conversion between units that differ by SI prefixes or by units of time.

use mse_deferred::deferred;

use super::compound::CompoundUnit;
use crate::core::text::calendar::{DAY, SECOND};
use crate::core::text::cell::is_listed;
use crate::core::text::timeline::TimeUnit;

/// `(symbol, name, decimal exponent)`. U+00B5, U+03BC and `u` all mean micro.
const PREFIXES: [(&str, &str, i32); 15] = [
    ("", "", 0),
    ("f", "femto", -15),
    ("p", "pico", -12),
    ("n", "nano", -9),
    ("\u{b5}", "micro", -6),
    ("\u{3bc}", "micro", -6),
    ("u", "micro", -6),
    ("m", "milli", -3),
    ("c", "centi", -2),
    ("d", "deci", -1),
    ("h", "hecto", 2),
    ("k", "kilo", 3),
    ("M", "mega", 6),
    ("G", "giga", 9),
    ("T", "tera", 12),
];
/// Case-sensitive symbols that take a prefix.
const BASE_SYMBOLS: &str =
    "m g s L mol M N J W Wh V A Ah Hz Pa bar K C F T H S B eV cal Ω rad Bq Gy Sv pc lx mHg";
/// Other spellings of `BASE_SYMBOLS`. U+2126 is the ohm sign.
const SYMBOL_ALIASES: [(&str, &str); 4] =
    [("l", "L"), ("ohm", "Ω"), ("\u{2126}", "Ω"), ("sec", "s")];
/// Case-insensitive names, which take a prefix's name and a plural s.
const BASE_NAMES: [(&str, &str); 10] = [
    ("metre meter", "m"),
    ("gram", "g"),
    ("second", "s"),
    ("litre liter", "L"),
    ("newton", "N"),
    ("joule", "J"),
    ("watt", "W"),
    ("volt", "V"),
    ("amp ampere", "A"),
    ("ohm", "Ω"),
];
/// Spellings of units that take no prefix. The first of each list is canonical.
const SYNONYMS: [&str; 8] = [
    "°C ℃ degC",
    "°F ℉ degF",
    "° deg degree degrees",
    "% percent",
    "lb lbs",
    "in inch inches",
    "ft foot feet",
    "mi mile miles",
];

/// Returns `number` × 10^`exponent` by way of decimal text, since 0.07 × 100 ≠ 7 in `f64`.
pub fn shift_decimal_point(number: f64, exponent: i32) -> f64 {
    format!("{number}e{exponent}").parse().unwrap_or(f64::NAN)
}

/// The factor 10^`decimal_exponent` × `multiplier` / `divisor` from one unit to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitScale {
    decimal_exponent: i32,
    multiplier: f64,
    divisor: f64,
}

impl UnitScale {
    pub const IDENTITY: Self = Self { decimal_exponent: 0, multiplier: 1.0, divisor: 1.0 };

    /// The scale from `source` to `target`, such as `cm/s²` to `m/s²` or `min` to `h`. `None` if
    /// their dimensions differ, or only one of them is empty.
    #[deferred]
    pub fn between(source: &str, target: &str) -> Option<Self> {
        if source.trim_start_matches('°') == target.trim_start_matches('°') {
            return (source.is_empty() == target.is_empty()).then_some(Self::IDENTITY);
        }
        if source.is_empty() || target.is_empty() {
            return None;
        }
        let ratio = CompoundUnit::parse(source).multiply(&CompoundUnit::parse(target), -1.0);
        let (mut scale, mut decimal_exponent) = (Self::IDENTITY, 0.0);
        let mut dimension = CompoundUnit::default();
        for (symbol, power) in ratio.factors() {
            let (base, prefix_exponent, multiple) = resolve_symbol(symbol);
            // 1 L = 10⁻³ m³.
            let (base, prefix_exponent) =
                if base == "L" { ("m³", prefix_exponent - 3) } else { (base, prefix_exponent) };
            dimension = dimension.multiply(&CompoundUnit::parse(base), power);
            decimal_exponent += f64::from(prefix_exponent) * power;
            let side = if power > 0.0 { &mut scale.multiplier } else { &mut scale.divisor };
            *side *= multiple.powf(power.abs());
        }
        scale.decimal_exponent = decimal_exponent as i32;
        scale.multiplier *= 10_f64.powf(decimal_exponent.fract());
        dimension.is_dimensionless().then_some(scale)
    }

    /// Converts `amount`. A change of prefix alone is exact in decimal.
    pub fn convert(self, amount: f64) -> f64 {
        let shifted = match self.decimal_exponent {
            0 => amount,
            exponent => shift_decimal_point(amount, exponent),
        };
        if self.multiplier == self.divisor {
            shifted
        } else {
            shifted * self.multiplier / self.divisor
        }
    }
}

/// Returns `(base, exponent, multiple)` such that `symbol` = 10^`exponent` × `multiple` × `base`.
fn resolve_symbol(symbol: &str) -> (&str, i32, f64) {
    let lowercase = symbol.to_ascii_lowercase();
    let singular = lowercase.strip_suffix('s').unwrap_or(&lowercase);
    for (prefix, prefix_name, exponent) in PREFIXES {
        let by_symbol = symbol.strip_prefix(prefix).and_then(|rest| {
            let alias = SYMBOL_ALIASES.iter().find(|(alias, _)| *alias == rest);
            alias.map(|(_, base)| *base).or(BASE_SYMBOLS.split(' ').find(|base| *base == rest))
        });
        let by_name = || {
            let rest = singular.strip_prefix(prefix_name)?;
            Some(BASE_NAMES.iter().find(|(names, _)| is_listed(rest, names))?.1)
        };
        if let Some(base) = by_symbol.or_else(by_name) {
            return (base, exponent, 1.0);
        }
    }
    let duration_ms = TimeUnit::from_name(symbol).map(TimeUnit::duration_ms);
    match duration_ms.or(is_listed(singular, "year yr").then_some(365.25 * DAY)) {
        Some(duration_ms) => ("s", 0, duration_ms / SECOND),
        None => {
            let synonyms = SYNONYMS.iter().find(|synonyms| is_listed(symbol, synonyms));
            (synonyms.and_then(|synonyms| synonyms.split(' ').next()).unwrap_or(symbol), 0, 1.0)
        }
    }
}
