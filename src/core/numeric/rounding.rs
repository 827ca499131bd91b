//! Decimal rounding. Each result equals the `f64` parsed from its decimal representation.

/// The power of ten of the first digit: 2 for 345, −1 for 0.5, and 0 for 0.
pub fn get_decimal_exponent(value: f64) -> i32 {
    if value == 0.0 || !value.is_finite() {
        return 0;
    }
    let estimate = value.abs().log10().floor() as i32;
    // The logarithm of 999.9999999999999 rounds up to 3.
    estimate - i32::from(value.abs() < compute_power_of_ten(estimate))
}

/// Returns `multiple × 10^exponent`, for an integer `multiple`.
pub fn compose_decimal(multiple: f64, exponent: i32) -> f64 {
    // These powers are exact in an `f64`, so one operation rounds just as parsing would.
    let exact_power = || 10_u64.pow(exponent.unsigned_abs()) as f64;
    0.0 + match exponent {
        0..=19 => multiple * exact_power(),
        -19..0 => multiple / exact_power(),
        _ => format!("{multiple}e{exponent}").parse().unwrap_or(multiple),
    }
}

pub fn compute_power_of_ten(exponent: i32) -> f64 {
    compose_decimal(1.0, exponent)
}

/// Rounds `value` to the nearest multiple of `10^exponent`.
pub fn round_to_exponent(value: f64, exponent: i32) -> f64 {
    let multiple = (value / compute_power_of_ten(exponent)).round();
    if multiple.abs() < 1e15 { compose_decimal(multiple, exponent) } else { value }
}

pub fn round_to_digits(value: f64, digits: usize) -> f64 {
    let text = format!("{value:.*e}", digits.clamp(1, 17) - 1);
    text.parse().unwrap_or(value) + 0.0
}

/// A step of 1, 2 or 5 times a power of ten.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NiceStep {
    factor: f64,
    pub exponent: i32,
}

impl NiceStep {
    pub fn from_min_size(min_size: f64) -> Self {
        let exponent = get_decimal_exponent(min_size);
        let leading = min_size / compute_power_of_ten(exponent);
        match [1.0, 2.0, 5.0].into_iter().find(|&f| f >= leading - 1e-9) {
            Some(factor) => Self { factor, exponent },
            None => Self { factor: 1.0, exponent: exponent + 1 },
        }
    }

    pub fn size(self) -> f64 {
        self.multiply(1.0)
    }

    pub fn multiply(self, multiple: f64) -> f64 {
        compose_decimal(multiple * self.factor, self.exponent)
    }

    pub fn floor(self, value: f64) -> f64 {
        self.multiply((value / self.size() + 1e-9).floor())
    }

    pub fn ceil(self, value: f64) -> f64 {
        self.multiply((value / self.size() - 1e-9).ceil())
    }
}
