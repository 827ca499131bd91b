//! Derives each parameter's unit from the units of x and y.

use super::model::Model;
use crate::core::data::ResponseScale;
use crate::core::formula::Dimension;
use crate::core::text::{CompoundUnit, SUPERSCRIPT_DIGITS, format_superscript};

/// Formats `unit` to `power`: `s²`, `(km/s)²`. Brackets a compound unit unless it stands alone.
fn format_unit_power(unit: &str, power: f64, is_alone: bool) -> String {
    // `s²` needs no brackets in `s²/m`, but does in `(s²)²`.
    let base = match power {
        1.0 => unit.trim_end_matches(SUPERSCRIPT_DIGITS),
        _ => unit,
    };
    let is_simple =
        base.chars().count() == 1 || base.chars().all(|c| c.is_alphabetic() || c == '°');
    let unit = match is_simple || (is_alone && power == 1.0) {
        true => unit.into(),
        false => format!("({unit})"),
    };
    match power {
        1.0 => unit,
        _ => unit + &format_superscript(power as i32),
    }
}

/// The singular form of a time unit, for denominators: `1/year`, not `1/years`.
fn to_singular(unit: &str) -> &str {
    match unit {
        "years" | "days" | "hours" => unit.trim_end_matches('s'),
        _ => unit,
    }
}

/// `None` if `dimension` involves a unit that is `None`, or has a non-integer exponent.
fn format_unit(dimension: Dimension, x_unit: Option<&str>, y_unit: Option<&str>) -> Option<String> {
    let x_unit = x_unit.or((dimension.x == 0.0).then_some(""))?;
    let y_unit = y_unit.or((dimension.y == 0.0).then_some(""))?;
    // A reciprocal or a root simplifies: kPa/(1/mL) is kPa·mL.
    if [x_unit, y_unit].iter().any(|unit| unit.starts_with("1/") || unit.contains('√')) {
        let unit = CompoundUnit::parse(y_unit).raise(dimension.y);
        let unit = unit.multiply(&CompoundUnit::parse(x_unit), dimension.x);
        return unit.is_printable().then(|| unit.to_string());
    }
    let mut factors = match x_unit == y_unit {
        true => vec![(y_unit, dimension.x + dimension.y)],
        false => vec![(y_unit, dimension.y), (x_unit, dimension.x)],
    };
    factors.retain(|(unit, power)| !unit.is_empty() && *power != 0.0);
    if factors.iter().any(|(_, power)| power.fract() != 0.0) {
        return None;
    }
    // The reciprocal of mg/L is L/mg.
    if let [(unit, -1.0)] = factors[..]
        && let Some((numerator, denominator)) =
            unit.split_once('/').filter(|(_, denominator)| !denominator.contains('/'))
    {
        return Some(format!("{denominator}/{}", format_unit_power(numerator, 1.0, false)));
    }
    let format_factors = |sign: f64| -> Vec<String> {
        let matching = factors.iter().filter(|(_, power)| power * sign > 0.0);
        let is_alone = factors.len() == 1 && sign > 0.0;
        matching
            .map(|(unit, power)| {
                format_unit_power(
                    if sign < 0.0 { to_singular(unit) } else { unit },
                    power.abs(),
                    is_alone,
                )
            })
            .collect()
    };
    Some(match (format_factors(1.0).join("·"), &format_factors(-1.0)[..]) {
        (numerator, []) => numerator,
        (numerator, [denominator]) if numerator.is_empty() => format!("1/{denominator}"),
        (numerator, [denominator]) => format!("{numerator}/{denominator}"),
        (_, denominators) => format!("1/({})", denominators.join("·")),
    })
}

impl Model {
    /// Each parameter's unit: `g/mL`, `1/min`, `m/s²`. Empty if it is dimensionless, undetermined
    /// or has a non-integer exponent, or if it depends on a unit that is `None`.
    pub fn format_parameter_units<'a>(
        &self,
        x_unit: impl Into<Option<&'a str>>,
        y_unit: impl Into<Option<&'a str>>,
    ) -> Vec<String> {
        let x_unit = x_unit.into();
        let y_unit = match self.response_scale() {
            ResponseScale::Y => y_unit.into(),
            ResponseScale::LnY => Some(""),
        };
        let text = |dimension: &Option<Dimension>| format_unit((*dimension)?, x_unit, y_unit);
        let formula = self.formula();
        let units = formula.dimensions().iter().map(text);
        units.map(Option::unwrap_or_default).collect()
    }
}
