//! The card of a user curve.

use super::decomposition::DecompositionBar;
use super::equation::Equations;
use crate::core::data::ResponseScale;
use crate::core::measures::Scores;
use crate::core::models::{INTERCEPT, Model};
use crate::core::numeric::Axis;
use crate::core::text::{InputFormat, format_exact, format_score, format_squared_unit};
use crate::state::display::{Computed, FormattedValue};
use crate::state::document::{CurveId, FitSettings, Slider, UserCurveId};
use crate::state::fit::analysis::{FitAnalysis, VisibleCurve};

#[derive(Clone, Debug, PartialEq)]
pub struct ParameterControl {
    /// As in the names of controls: `slope`, `k`.
    pub name: String,
    pub label: String,
    pub slider: Slider,
    pub value: f64,
    pub is_fixed: bool,
    pub input_format: InputFormat,
    /// The slider step nearest to the best fit. `None` if there is none, or the rules give no hints.
    optimal_step: Option<f64>,
}

impl ParameterControl {
    /// Returns the value for a pointer at `value` on a track of `track_width` pixels. A pixel can
    /// span several steps. The one that spans `optimal_step` selects it, so that no drag skips it.
    pub fn resolve_pixel(&self, value: f64, track_width: f64) -> f64 {
        let (pixel_span, step) = (self.slider.range.width() / track_width, self.slider.step());
        let is_in_pixel = |optimum: &f64| {
            pixel_span > step && (optimum - value).abs() <= pixel_span.midpoint(step)
        };
        self.optimal_step.filter(is_in_pixel).unwrap_or(value)
    }
}

/// The values that update on every frame of a drag.
#[derive(Clone, Debug, PartialEq)]
pub struct LineControls {
    /// "plain", "shifted" for a line with a non-zero origin, or "curved".
    pub css_class: &'static str,
    pub parameters: Vec<ParameterControl>,
    /// `None` when the exercise hides it.
    pub mse: Option<FormattedValue>,
}

/// The values whose updates are throttled during a drag.
#[derive(Clone, Debug, PartialEq)]
pub struct LineDetails {
    pub equations: Equations,
    /// `Some` for a line with a non-zero origin.
    pub intercept_at_zero: Option<f64>,
    /// Displayed beside the MSE; `other_scores` are on a separate row.
    pub secondary_scores: Vec<FormattedValue>,
    pub other_scores: Vec<FormattedValue>,
    pub decomposition: Option<DecompositionBar>,
    /// The reason that the MSE is undefined.
    pub error_message: Option<&'static str>,
}

pub fn format_intercept_label(origin: f64) -> String {
    match origin {
        0.0 => "Intercept".into(),
        _ => format!("Height at {}", format_exact(origin)),
    }
}

pub fn format_slope_label(model: &Model) -> &'static str {
    if model.is_log_log() { "Exponent" } else { "Slope" }
}

fn format_slider_label(settings: &FitSettings, parameter: usize, name: &str) -> String {
    match (settings.model.linearising_transform(), parameter) {
        (None, _) => name.into(),
        (Some(_), INTERCEPT) => format_intercept_label(settings.origin),
        (Some(_), _) => format_slope_label(&settings.model).into(),
    }
}

pub(super) fn format_mse(analysis: &FitAnalysis, visible: &VisibleCurve) -> FormattedValue {
    FormattedValue::new(
        &analysis.format_measure_name("MSE"),
        visible.scores.mse,
        &analysis.mse_unit(),
    )
    .with_id(analysis.format_dom_id(visible.curve_id, "mse"))
}

type NamedScore = (&'static str, fn(&Scores) -> f64);

pub(super) const RMSE: NamedScore = ("RMSE", |scores| scores.rmse());
pub(super) const MAE: NamedScore = ("MAE", |scores| scores.mae);

/// Formats a measure of the training points that has the unit of a residual. It takes no `Measure`,
/// which would link the code of every measure into the first load.
pub(super) fn format_measure(
    analysis: &FitAnalysis,
    visible: &VisibleCurve,
    (name, compute): NamedScore,
) -> FormattedValue {
    let value = match visible.scores.training {
        Computed::Ready(scores) => Some(compute(&scores)).into(),
        Computed::Pending => Computed::Pending,
        Computed::Undefined => Computed::Undefined,
    };
    let id = analysis.format_dom_id(visible.curve_id, &name.to_ascii_lowercase());
    FormattedValue::with_formatter(name, value, analysis.error_unit(), &format_score).with_id(id)
}

/// For a model of ln y, formats the MSE on the original y scale.
pub(super) fn format_original_mse(
    analysis: &FitAnalysis,
    visible: &VisibleCurve,
) -> Option<FormattedValue> {
    (analysis.settings.model.response_scale() != ResponseScale::Y).then(|| {
        let (mse, unit) = (
            visible.scores.original.map(|scores| scores.mse),
            analysis.column(Axis::Y).effective_unit(),
        );
        let mut formatted = FormattedValue::new("MSE of y", mse, &format_squared_unit(unit));
        if mse == Computed::Undefined && analysis.problem.can_score() {
            formatted.text = "too large to compute".into();
        }
        formatted.with_id(analysis.format_dom_id(visible.curve_id, "mse-original"))
    })
}

/// Returns the curve whose sliders a phone shows: `preferred` if it is visible, or else the other.
pub fn choose_slider_curve(analysis: &FitAnalysis, preferred: UserCurveId) -> Option<UserCurveId> {
    let visible_ids = || analysis.user_curves().map(|(curve_id, _)| curve_id);
    visible_ids().find(|&curve_id| curve_id == preferred).or_else(|| visible_ids().next())
}

/// Spells out the label of `mse`, with its unit: `Mean squared error (MSE) of ln y`.
pub fn format_mse_caption(mse: &FormattedValue) -> String {
    let name = mse.label.replacen("MSE", "Mean squared error (MSE)", 1);
    if mse.unit.is_empty() { name } else { format!("{name}, in {}", mse.unit) }
}

impl LineControls {
    pub fn new(analysis: &FitAnalysis, curve_id: UserCurveId) -> Option<Self> {
        let (visible, settings) =
            (analysis.find_curve(CurveId::User(curve_id))?, &analysis.settings);
        let user = settings.user_curve(curve_id);
        let units = analysis.format_parameter_units();
        let best = analysis.best.solution().filter(|_| analysis.rules.shows_hints());
        let best = best.and_then(|best| best.curve.with_origin(settings.origin));
        let control = |(parameter, name): (usize, String)| ParameterControl {
            label: format_slider_label(settings, parameter, &name),
            name,
            slider: user.sliders[parameter],
            value: user.values[parameter],
            is_fixed: settings.fixed_values[parameter].is_some(),
            input_format: analysis.create_parameter_format(&units[parameter]),
            optimal_step: (best.as_ref().and_then(|best| best.values.get(parameter)))
                .map(|&optimum| user.sliders[parameter].snap(optimum)),
        };
        Some(Self {
            css_class: match (settings.model.linearising_transform(), settings.origin) {
                (None, _) => "curved",
                (Some(_), 0.0) => "plain",
                (Some(_), _) => "shifted",
            },
            parameters: settings.model.parameters().into_iter().enumerate().map(control).collect(),
            mse: (!analysis.rules.hide_mse).then(|| format_mse(analysis, visible)),
        })
    }
}

impl LineDetails {
    pub fn new(analysis: &FitAnalysis, curve_id: UserCurveId) -> Option<Self> {
        let (visible, rules) = (analysis.find_curve(CurveId::User(curve_id))?, analysis.rules);
        let at_zero = (visible.curve.origin != 0.0 && visible.curve.line().is_some())
            .then(|| visible.curve.with_origin_rounded(0.0));
        let chi_squared = analysis.problem.is_weighted().then(|| {
            FormattedValue::new(
                &analysis.loss_name(),
                visible.scores.training.map(|scores| scores.loss()),
                "",
            )
        });
        let is_unscored = visible.scores.mse == Computed::Undefined && analysis.problem.can_score();
        let scores = |all: Vec<FormattedValue>| if rules.hide_mse { Vec::new() } else { all };
        Some(Self {
            equations: Equations::new(analysis, visible),
            intercept_at_zero: at_zero.flatten().map(|curve| curve.values[INTERCEPT]),
            secondary_scores: scores(
                [RMSE, MAE].map(|measure| format_measure(analysis, visible, measure)).into(),
            ),
            other_scores: scores(
                chi_squared.into_iter().chain(format_original_mse(analysis, visible)).collect(),
            ),
            decomposition: DecompositionBar::new(analysis, visible).filter(|_| rules.shows_hints()),
            error_message: is_unscored.then_some(match visible.curve.line() {
                Some(_) => "It is too far off to compute.",
                None => "It is undefined at one of the points, or too far off to compute.",
            }),
        })
    }
}
