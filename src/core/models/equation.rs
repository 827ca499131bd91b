//! Formats equations with enough digits to reproduce the displayed scores.

use mse_deferred::deferred;

use super::curve::Curve;
use super::display_rounding::{MIN_DIGITS, ROUND_TRIP_DIGITS};
use super::forms::FormDefinition;
use super::model::{Model, get_built_in_formula};
use crate::core::data::{Observations, ResponseScale};
use crate::core::formula::TypesetText;
use crate::core::numeric::round_to_digits;

/// Up to this point count, rounding is validated on all points, even during a drag.
const MAX_CHECKED_POINTS: usize = 20_000;
/// Larger datasets are validated on a sample, with `MIN_SAMPLED_DIGITS` as a safety margin.
const SAMPLE_SIZE: usize = 2_000;
const MIN_SAMPLED_DIGITS: usize = 9;

impl Model {
    /// Formats the equation with parameter names: `y = c + a·e^(−k·x)`.
    #[deferred]
    pub fn format_equation(&self) -> TypesetText {
        self.formula().to_typeset(self.response_scale().name())
    }
}

impl Curve {
    /// Formats the sliders' parameterisation at full precision: `y = 1.5x + 2`, `ln y = 9 + 0.25x`.
    pub fn format_equation(&self) -> TypesetText {
        let left = self.model.response_scale().name();
        self.model.formula().typeset_with_values(left, &self.values, self.origin)
    }

    /// The exponentiated and zero-origin equations, where they exist.
    #[deferred]
    pub fn format_alternative_equations(&self, observations: &Observations) -> Vec<TypesetText> {
        let forms = [
            self.format_exponentiated_equation(observations),
            self.format_zero_origin_equation(observations),
        ];
        forms.into_iter().flatten().collect()
    }

    /// Formats the curve at origin 0. `None` if the origin is already 0, or if no precision
    /// reproduces the scores, as for a high-degree polynomial in calendar years.
    fn format_zero_origin_equation(&self, observations: &Observations) -> Option<TypesetText> {
        let shifted = self.with_origin_rounded(0.0).filter(|_| self.origin != 0.0)?;
        let (checked, min_digits) = select_validation_points(observations);
        if self.line().is_some() {
            return self.create_score_matcher(&checked, None, None)(&shifted)
                .then(|| shifted.format_equation());
        }
        let is_unchanged = |parameter| !self.model.depends_on_origin(parameter);
        let keep_exact: Vec<bool> = (0..self.values.len()).map(is_unchanged).collect();
        let digits = min_digits..=ROUND_TRIP_DIGITS;
        let rounded =
            shifted.find_shortest_rounding(self, &checked, None, None, &keep_exact, digits)?;
        Some(rounded.format_equation())
    }

    /// `y = a·e^(bx)` or `y = a·x^b`, for a model that scores ln y.
    pub fn format_exponentiated_equation(
        &self,
        observations: &Observations,
    ) -> Option<TypesetText> {
        let has_log_response = self.model.response_scale() == ResponseScale::LnY;
        let definition = has_log_response.then(|| self.model.definition())?;
        let mut forms = [definition.primary_form, definition.overflow_form].into_iter().flatten();
        forms.find_map(|form| self.format_form(form, observations, ROUND_TRIP_DIGITS))
    }

    /// Formats the curve in `form`. Each exponential parameter gets the fewest digits that preserve
    /// the scores. `None` if one overflows, underflows or needs more than `max_digits`.
    pub(super) fn format_form(
        &self,
        form: FormDefinition,
        observations: &Observations,
        max_digits: usize,
    ) -> Option<TypesetText> {
        let (checked, min_digits) = select_validation_points(observations);
        let has_same_scores = self.create_score_matcher(&checked, None, None);
        let (mut curve, mut values) = (self.clone(), Vec::new());
        for &(.., source) in form.parameters {
            let mut value = source.evaluate(&self.values);
            if source.is_exponential() {
                source.is_representable(&self.values).then_some(())?;
                let substitute = |digits| {
                    let rounded = round_to_digits(value, digits);
                    let (index, inverse) = source.invert(&curve.values, rounded);
                    let candidate = curve.with_value(index, inverse);
                    (digits == ROUND_TRIP_DIGITS || has_same_scores(&candidate))
                        .then_some((candidate, rounded))
                };
                (curve, value) = (min_digits..=max_digits).find_map(substitute)?;
            }
            values.push(value);
        }
        Some(get_built_in_formula(form.formula, &[]).typeset_with_values("y", &values, self.origin))
    }
}

/// Returns the points on which to validate rounding, and the minimum significant digits.
fn select_validation_points(observations: &Observations) -> (Observations, usize) {
    match observations.len() <= MAX_CHECKED_POINTS {
        true => (observations.clone(), MIN_DIGITS),
        false => (observations.subsample(SAMPLE_SIZE), MIN_SAMPLED_DIGITS),
    }
}
