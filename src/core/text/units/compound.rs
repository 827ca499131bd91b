//! A unit as a product of powers of symbols, such as m¹·s⁻².

use std::fmt;

use mse_deferred::deferred;

use crate::core::text::cell::unit::is_known_unit;
use crate::core::text::format::{SUPERSCRIPT_DIGITS, format_superscript};

const MULTIPLICATION_SIGNS: [char; 4] = ['·', '⋅', '*', ' '];
const MAX_BRACKET_DEPTH: usize = 4;
/// Larger exponents occur in no physical unit.
const MAX_EXPONENT: f64 = 99.0;
/// Plural symbols, which are singular in a denominator: `1/year`, not `1/years`.
const PLURAL_SYMBOLS: [&str; 5] = ["years", "months", "weeks", "days", "hours"];

/// Distinct symbols with non-zero exponents, in order of first appearance. Empty if dimensionless.
#[derive(Clone, Debug, Default)]
pub struct CompoundUnit(Vec<(String, f64)>);

impl CompoundUnit {
    /// Parses `m/s²`, `m s^-2`, `mol dm-3` or `J/(kg·K)`. Other text, such as `thousand people`,
    /// becomes a single symbol.
    #[deferred]
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let normalised = text.replace(" per ", "/").replace('−', "-");
        let mut parser = UnitParser { rest: &normalised, has_space_product: false };
        let unit = parser.parse_quotient(0).filter(|unit| {
            let has_known_symbols = || unit.factors().all(|(symbol, _)| is_known_unit(symbol));
            parser.rest.is_empty() && (!parser.has_space_product || has_known_symbols())
        });
        unit.unwrap_or_else(|| Self::from_symbol(text))
    }

    fn from_symbol(symbol: &str) -> Self {
        Self((!symbol.is_empty()).then(|| (symbol.into(), 1.0)).into_iter().collect())
    }

    pub(super) fn factors(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(symbol, exponent)| (symbol.as_str(), *exponent))
    }

    pub fn is_dimensionless(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns `self` × `other`^`power`.
    pub fn multiply(mut self, other: &Self, power: f64) -> Self {
        for (symbol, exponent) in other.factors() {
            match self.0.iter_mut().find(|(own, _)| to_singular(own) == to_singular(symbol)) {
                Some((_, own_exponent)) => *own_exponent += exponent * power,
                None => self.0.push((symbol.into(), exponent * power)),
            }
        }
        self.0.retain(|(_, exponent)| exponent.abs() > 1e-9);
        self
    }

    pub fn raise(&self, power: f64) -> Self {
        Self::default().multiply(self, power)
    }

    /// Whether each exponent is a multiple of ½, up to `MAX_EXPONENT`.
    pub fn is_printable(&self) -> bool {
        self.factors().all(|(_, exponent)| {
            exponent.abs() <= MAX_EXPONENT
                && (2.0 * exponent - (2.0 * exponent).round()).abs() < 1e-9
        })
    }
}

impl PartialEq for CompoundUnit {
    fn eq(&self, other: &Self) -> bool {
        self.clone().multiply(other, -1.0).is_dimensionless()
    }
}

impl fmt::Display for CompoundUnit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let [(symbol, 1.0)] = &self.0[..] {
            return formatter.write_str(symbol);
        }
        let format_factors = |sign: f64| -> Vec<String> {
            let factors = self.factors().filter(|(_, exponent)| exponent * sign > 0.0);
            let format = |(symbol, exponent): (_, f64)| {
                format_power(if sign < 0.0 { to_singular(symbol) } else { symbol }, exponent.abs())
            };
            factors.map(format).collect()
        };
        let (numerator, denominators) = (format_factors(1.0).join("·"), format_factors(-1.0));
        let dividend = if numerator.is_empty() { "1" } else { &numerator };
        match &denominators[..] {
            [] => formatter.write_str(&numerator),
            [denominator] => write!(formatter, "{dividend}/{denominator}"),
            _ => write!(formatter, "{dividend}/({})", denominators.join("·")),
        }
    }
}

fn to_singular(symbol: &str) -> &str {
    if PLURAL_SYMBOLS.contains(&symbol) { symbol.trim_end_matches('s') } else { symbol }
}

fn format_power(symbol: &str, exponent: f64) -> String {
    let is_simple = symbol.chars().count() == 1
        || symbol.chars().all(|character| character.is_alphabetic() || character == '°');
    let base = if is_simple { symbol.into() } else { format!("({symbol})") };
    match (2.0 * exponent).round() as i32 {
        1 => format!("√{base}"),
        2 => base,
        halves if halves % 2 == 0 => base + &format_superscript(halves / 2),
        halves => format!("{base}^{}.5", halves / 2),
    }
}

struct UnitParser<'a> {
    rest: &'a str,
    /// Whether two factors were separated by a space alone.
    has_space_product: bool,
}

impl UnitParser<'_> {
    fn consume(&mut self, character: char) -> bool {
        self.rest.strip_prefix(character).map(|rest| self.rest = rest).is_some()
    }

    /// Every factor after a `/` is in the denominator, as in `J/mol K`.
    fn parse_quotient(&mut self, depth: usize) -> Option<CompoundUnit> {
        let (mut unit, mut sign) = (CompoundUnit::default(), 1.0);
        for index in 0.. {
            let operand = self.rest.trim_start_matches(|character| {
                character == '/' || MULTIPLICATION_SIGNS.contains(&character)
            });
            let operator = &self.rest[..self.rest.len() - operand.len()];
            if index > 0 && operator.is_empty() {
                break;
            }
            self.has_space_product |= index > 0 && operator.trim().is_empty();
            sign = if operator.contains('/') { -1.0 } else { sign };
            self.rest = operand;
            unit = unit.multiply(&self.parse_factor(depth)?, sign);
        }
        Some(unit)
    }

    fn parse_factor(&mut self, depth: usize) -> Option<CompoundUnit> {
        let root = if self.consume('√') { 0.5 } else { 1.0 };
        let base = if self.consume('(') {
            (depth < MAX_BRACKET_DEPTH).then_some(())?;
            self.parse_quotient(depth + 1).filter(|_| self.consume(')'))?
        } else {
            self.parse_symbol()?
        };
        Some(base.raise(root * self.parse_exponent()?))
    }

    fn parse_symbol(&mut self) -> Option<CompoundUnit> {
        let is_delimiter = |character: char| {
            "/()^⁻".contains(character)
                || MULTIPLICATION_SIGNS.contains(&character)
                || SUPERSCRIPT_DIGITS.contains(&character)
        };
        let symbol;
        (symbol, self.rest) =
            self.rest.split_at(self.rest.find(is_delimiter).unwrap_or(self.rest.len()));
        let base = symbol.trim_end_matches(|character| matches!(character, '0'..='9' | '-'));
        match (symbol, symbol[base.len()..].parse()) {
            ("1", _) => Some(CompoundUnit::default()),
            _ if base.is_empty() => None,
            // The digits in `m2` and `dm-3` are exponents; the digit in `CO2` is not.
            (_, Ok(exponent)) if is_known_unit(base) => {
                Some(CompoundUnit::from_symbol(base).raise(exponent))
            }
            _ => Some(CompoundUnit::from_symbol(symbol)),
        }
    }

    /// Parses `^-2` or `⁻²`. Returns 1 if there is no exponent.
    fn parse_exponent(&mut self) -> Option<f64> {
        let has_caret = self.consume('^');
        let to_ascii = |character: char| match character {
            '0'..='9' | '-' | '.' if has_caret => Some(character),
            '⁻' => Some('-'),
            _ => {
                let digit = SUPERSCRIPT_DIGITS.iter().position(|&digit| digit == character)?;
                char::from_digit(digit as u32, 10)
            }
        };
        let digits: String = self.rest.chars().map_while(to_ascii).collect();
        self.rest = self.rest.trim_start_matches(|character| to_ascii(character).is_some());
        if digits.is_empty() && !has_caret { Some(1.0) } else { digits.parse().ok() }
    }
}
