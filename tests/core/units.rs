use mse_lab::core::text::{CompoundUnit, UnitScale};

#[test]
fn prefixes_and_time_units_are_converted_exactly() {
    for (amount, source, target, expected) in [
        (981.0, "cm/s²", "m/s²", 9.81),
        (981.0, "cm s^-2", "m/s2", 9.81),
        (10.0, "ms", "s", 0.01),
        (70.0, "g", "kg", 0.07),
        (250.0, "µL", "ml", 0.25),
        (250.0, "cm³", "L", 0.25),
        (0.1, "mol dm-3", "mmol/L", 100.0),
        (1013.25, "hPa", "kPa", 101.325),
        (4.7, "kΩ", "ohm", 4700.0),
        (4.2, "kJ/(kg·K)", "J/kg K", 4200.0),
        (36.0, "km/h", "m/s", 10.0),
        (90.0, "s", "min", 1.5),
        (6.0, "months", "years", 0.5),
        (2.0, "1/s", "1/min", 120.0),
        (3.0, "kilometres", "m", 3000.0),
        (20.0, "C", "°C", 20.0),
    ] {
        let scale = UnitScale::between(source, target);
        assert_eq!(scale.map(|scale| scale.convert(amount)), Some(expected), "{source}");
    }
}

#[test]
fn units_of_different_dimensions_are_not_converted() {
    for (source, target) in [
        ("cm/s", "m/s²"),
        ("K", "°C"),
        ("mS", "s"),
        ("min", "in"),
        ("$", "€"),
        ("%", ""),
        ("", "m"),
    ] {
        assert_eq!(UnitScale::between(source, target), None, "{source}");
    }
}

#[test]
fn products_of_units_are_simplified_and_parse_back() {
    for (left, right, power, expected) in [
        ("", "s", 2.0, "s²"),
        ("m", "s²", -1.0, "m/s²"),
        ("m/s", "s", 1.0, "m"),
        ("", "mg/L", -1.0, "L/mg"),
        ("J/kg", "K", -1.0, "J/(kg·K)"),
        ("s", "m", -0.5, "s/√m"),
        ("$", "years", -1.0, "$/year"),
        ("kg", "thousand people", -1.0, "kg/(thousand people)"),
        ("cm", "cm", -1.0, ""),
    ] {
        let product = CompoundUnit::parse(left).multiply(&CompoundUnit::parse(right), power);
        assert_eq!(product.to_string(), expected);
        assert_eq!(CompoundUnit::parse(expected).to_string(), expected);
    }
}
