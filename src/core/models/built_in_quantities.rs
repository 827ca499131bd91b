//! The derived quantities that models report without being asked.

/// An interval of x. It applies to a curve for which `formula` is positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BuiltInQuantity {
    pub name: &'static str,
    /// In the parameters of the model's printed formula, as a user would type it.
    pub formula: &'static str,
    /// Precedes "every 1.97 years".
    pub phrase: &'static str,
}

const fn define_quantity(
    name: &'static str,
    formula: &'static str,
    phrase: &'static str,
) -> BuiltInQuantity {
    BuiltInQuantity { name, formula, phrase }
}

pub(super) const EXPONENTIAL_QUANTITIES: &[BuiltInQuantity] = &[
    define_quantity("Doubling time", "ln(2)/b", "doubles"),
    define_quantity("Half-time", "-ln(2)/b", "halves"),
];
pub(super) const LEVELLING_OFF_QUANTITIES: &[BuiltInQuantity] = &[
    define_quantity("Half-time", "ln(2)/k", "the gap to c halves"),
    define_quantity("Doubling time", "-ln(2)/k", "the gap to c doubles"),
];
pub(super) const SINE_QUANTITIES: &[BuiltInQuantity] =
    &[define_quantity("Period", "2pi/|b|", "repeats")];
pub(super) const DAMPED_OSCILLATION_QUANTITIES: &[BuiltInQuantity] = &[
    define_quantity("Period", "2pi/|omega|", "repeats"),
    define_quantity("Half-time", "ln(2)/k", "the amplitude halves"),
    define_quantity("Doubling time", "-ln(2)/k", "the amplitude doubles"),
];
