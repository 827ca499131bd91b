//! Selects the origin about which a curve is reported: 0, unless that form is numerically unusable.

use super::curve::Curve;
use super::curve_form::{CurveForm, FormParameter};
use super::display_rounding::MIN_DIGITS;
use super::forms::CALCULATOR_RANGE;
use crate::core::data::Observations;
use crate::core::formula::TypesetText;

/// The significant digits that a pocket calculator keeps.
const MAX_CURVE_DIGITS: usize = 12;
/// The significant digits that a spreadsheet keeps. Users expect a line's intercept at x = 0.
const MAX_LINE_DIGITS: usize = 15;

/// A curve as the cards, the report and the exports state it.
#[derive(Clone, Debug, PartialEq)]
pub struct ReportedCurve {
    /// Unrounded, about the reported origin.
    pub curve: Curve,
    /// `curve`, rounded to the digits that preserve its displayed scores.
    pub rounded_curve: Curve,
    pub form: CurveForm,
    /// `form`, with rounded values.
    pub equation: TypesetText,
    /// The model's second form and its equation. `None` if it overflows or loses its digits.
    pub secondary: Option<(CurveForm, TypesetText)>,
}

impl Curve {
    /// Returns the curve about origin 0, unrounded and rounded. `None` if that form overflows, or
    /// needs too many digits to reproduce the scores.
    pub fn convert_to_zero_origin(
        &self,
        observations: &Observations,
        test_set: Option<&Observations>,
        keep_exact: &[bool],
    ) -> Option<(Self, Self)> {
        let shifted = self.with_origin_rounded(0.0)?;
        let parameters = shifted.build_primary_form().parameters;
        let has_primary_form = self
            .model
            .definition()
            .primary_form
            .is_none_or(|form| shifted.build_form(form).is_some());
        let is_in_range = |parameter: &FormParameter| {
            parameter.value == 0.0
                || CALCULATOR_RANGE.contains(&parameter.value.abs())
                || !self.model.depends_on_origin(parameter.source.indices()[0])
        };
        if !has_primary_form || !parameters.iter().all(is_in_range) {
            return None;
        }
        let max_digits = if self.line().is_some() { MAX_LINE_DIGITS } else { MAX_CURVE_DIGITS };
        let digits = MIN_DIGITS..=max_digits;
        let rounded = shifted.find_shortest_rounding(
            self,
            observations,
            None,
            test_set,
            keep_exact,
            digits,
        )?;
        Some((shifted, rounded))
    }
}

impl ReportedCurve {
    /// `rounded_curve` is `curve` as displayed about its own origin, which is kept if one of
    /// `fixed_values` refers to it.
    pub fn new(
        curve: &Curve,
        rounded_curve: &Curve,
        fixed_values: &[Option<f64>],
        observations: &Observations,
        test_set: Option<&Observations>,
    ) -> Self {
        let is_exact = |parameter: usize| {
            !curve.model.depends_on_origin(parameter)
                && curve.values[parameter] == rounded_curve.values[parameter]
        };
        let keep_exact: Vec<bool> = (0..curve.values.len()).map(is_exact).collect();
        let can_shift = curve.origin != 0.0 && !curve.model.is_origin_locked(fixed_values);
        let (curve, rounded_curve) = can_shift
            .then(|| curve.convert_to_zero_origin(observations, test_set, &keep_exact))
            .flatten()
            .unwrap_or_else(|| (curve.clone(), rounded_curve.clone()));
        let secondary = curve.model.definition().secondary_form.and_then(|definition| {
            let form = curve.build_form(definition)?;
            let is_in_range = |parameter: &FormParameter| {
                !parameter.source.is_exponential() || CALCULATOR_RANGE.contains(&parameter.value)
            };
            form.parameters.iter().all(is_in_range).then_some(())?;
            Some((form, rounded_curve.format_form(definition, observations, MAX_LINE_DIGITS)?))
        });
        Self {
            form: curve.build_primary_form(),
            equation: (rounded_curve.format_exponentiated_equation(observations))
                .unwrap_or_else(|| rounded_curve.format_equation()),
            secondary,
            curve,
            rounded_curve,
        }
    }
}
