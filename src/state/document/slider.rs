//! A slider's range and its power-of-ten step.

use crate::core::numeric::{
    Interval, NiceStep, compute_power_of_ten, get_decimal_exponent, round_to_exponent,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slider {
    pub range: Interval,
    /// The step is ten to this power.
    pub step_exponent: i32,
}

impl Default for Slider {
    fn default() -> Self {
        Self { range: Interval::new(-5.0, 5.0), step_exponent: -2 }
    }
}

impl Slider {
    /// Covers `low..=high` in 100 to 100,000 steps, no larger than `max_step` where possible.
    pub(crate) fn from_bounds(low: f64, high: f64, max_step: f64) -> Self {
        // In a narrower range, adjacent steps would be below f64 resolution.
        let width = (high - low).max(1e-11 * high.abs());
        let bound_step = NiceStep::from_min_size(width / 15.0);
        let slider = Self {
            range: Interval::new(bound_step.floor(low), bound_step.ceil(low + width)),
            step_exponent: get_decimal_exponent(max_step.max(width / 1e4).min(width / 100.0)),
        };
        if slider.is_valid() { slider } else { Self::default() }
    }

    pub(crate) fn is_valid(self) -> bool {
        let magnitude = self.range.max_magnitude();
        self.range.width() > 1e-15 * magnitude
            && (1e-250..1e250).contains(&magnitude)
            && (1.0..1e7).contains(&(self.range.width() / self.step()))
    }

    pub fn step(self) -> f64 {
        compute_power_of_ten(self.step_exponent)
    }

    pub fn snap(self, value: f64) -> f64 {
        round_to_exponent(value, self.step_exponent)
    }

    /// Moves `value` by `steps`. For an off-grid value, snapping in that direction counts as a step.
    pub(crate) fn advance_value(self, value: f64, steps: f64) -> f64 {
        let snapped = self.snap(value);
        let snap_steps = f64::from((snapped - value) * steps > 0.0) * steps.signum();
        self.snap(snapped + (steps - snap_steps) * self.step())
    }

    /// Returns the largest step that represents `value` exactly, as a range input snaps to its step.
    pub(crate) fn find_exact_step(self, value: f64) -> f64 {
        let mut exponents = (self.step_exponent - 10..=self.step_exponent).rev();
        let exponent = exponents.find(|&exponent| round_to_exponent(value, exponent) == value);
        compute_power_of_ten(exponent.unwrap_or(self.step_exponent - 10))
    }

    pub(crate) fn expand_to_include(self, value: f64) -> Self {
        if self.range.contains(value) {
            return self;
        }
        let hull = self.range.union(Interval::from_point(value));
        let padded_end = value + (value - self.range.clamp(value)).signum() * hull.width() / 10.0;
        let expanded = hull.union(Interval::from_point(padded_end));
        Self::from_bounds(expanded.low, expanded.high, self.step())
    }
}
