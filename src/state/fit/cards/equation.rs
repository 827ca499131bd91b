//! A curve's equation and its alternative forms.

use crate::core::formula::TypesetText;
use crate::core::numeric::Axis;
use crate::core::text::format_significant;
use crate::state::document::{CurveId, DisplayToggle};
use crate::state::fit::analysis::{FitAnalysis, VisibleCurve};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Equations {
    pub primary: TypesetText,
    /// A fitted curve's second textbook form, such as a·b^x.
    pub secondary: Option<TypesetText>,
    /// Empty unless `DisplayToggle::AlternativeForms` is on.
    pub alternatives: Vec<TypesetText>,
    /// The state of the "Other forms" checkbox, which only the first curve's equation has.
    pub alternatives_toggle: Option<bool>,
    /// Such as "doubles every 1.97 years".
    pub rate_description: Option<String>,
}

impl Equations {
    /// Returns the equation to show while data is typed: the best fit's, or else the first curve's.
    pub fn find_main(analysis: &FitAnalysis) -> Option<(CurveId, TypesetText)> {
        let best = analysis.find_curve(CurveId::BEST).filter(|_| !analysis.is_grouped());
        let visible = best.or(analysis
            .curves
            .first()
            .filter(|first| !analysis.is_grouped() || first.curve_id.fit_kind().is_none()))?;
        Some((visible.curve_id, Self::new(analysis, visible).primary))
    }

    /// A formula with parameter names, which has no other forms.
    pub(super) fn from_formula(primary: TypesetText) -> Self {
        Self { primary, ..Self::default() }
    }

    /// User curves use the sliders' parameterisation. Fitted curves use the reported form.
    pub fn new(analysis: &FitAnalysis, visible: &VisibleCurve) -> Self {
        let problem = analysis.get_curve_problem(visible.curve_id);
        let (curve, observations) = (&visible.rounded_curve, problem.observations());
        let reported = (analysis.find_solution(visible.curve_id))
            .map(|solution| solution.reported_curve(problem));
        let primary =
            reported.map_or_else(|| curve.format_equation(), |reported| reported.equation.clone());
        let secondary = reported.and_then(|reported| Some(reported.secondary.as_ref()?.1.clone()));
        let mut alternatives = Vec::new();
        if analysis.settings.display.is_on(DisplayToggle::AlternativeForms) {
            alternatives.push(curve.format_equation());
            alternatives.extend(match reported {
                Some(reported) => vec![reported.rounded_curve.format_equation()],
                None => curve.format_alternative_equations(observations),
            });
            alternatives.dedup();
            alternatives.retain(|other| *other != primary);
        }
        let mark_radians = |equation| match curve.line() {
            Some(_) => equation,
            None => analysis.mark_radians(equation),
        };
        let settings = &analysis.settings;
        let has_forms = settings.origin != 0.0 || settings.model.response_scale().name() != "y";
        let is_first =
            analysis.curves.first().map(|first| first.curve_id) == Some(visible.curve_id);
        Self {
            alternatives_toggle: (has_forms && is_first && !analysis.rules.hide_tools)
                .then(|| settings.display.is_on(DisplayToggle::AlternativeForms)),
            primary: mark_radians(primary),
            secondary,
            alternatives: alternatives.into_iter().map(mark_radians).collect(),
            rate_description: describe_rate(analysis, visible),
        }
    }
}

fn describe_rate(analysis: &FitAnalysis, visible: &VisibleCurve) -> Option<String> {
    let unit = match analysis.column(Axis::X).effective_unit() {
        "" => "units of x",
        unit => unit,
    };
    let (quantity, time) = visible.curve.find_built_in_quantity()?;
    let time = match time {
        1.0..9.99 => format!("{time:.2}"),
        _ => format_significant(time, 3),
    };
    Some(format!("{} every {time} {unit}", quantity.phrase))
}
