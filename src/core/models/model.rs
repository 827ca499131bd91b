//! Model definitions. A new model needs a variant, a definition and an entry in `list_built_in`.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::built_in_quantities::{
    BuiltInQuantity, DAMPED_OSCILLATION_QUANTITIES, EXPONENTIAL_QUANTITIES,
    LEVELLING_OFF_QUANTITIES, SINE_QUANTITIES,
};
use super::forms::{
    EXPONENTIAL_BASE_FORM, EXPONENTIAL_FORM, EXPONENTIAL_OVERFLOW_FORM, FormDefinition, LINE_FORM,
    LOGARITHMIC_FORM, LOGISTIC_FACTOR_FORM, POWER_FORM, POWER_OVERFLOW_FORM,
};
use super::linearising_transform::LinearisingTransform;
use super::origin::OriginShift;
use crate::core::data::ResponseScale;
use crate::core::formula::Formula;
use crate::core::numeric::Interval;

pub const MAX_DEGREE: u8 = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Model {
    #[default]
    Line,
    Exponential,
    Power,
    Logarithmic,
    /// The payload is the degree, clamped to `MAX_DEGREE`.
    Polynomial(u8),
    LevellingOff,
    Logistic,
    Sine,
    MichaelisMenten,
    DoseResponse,
    GaussianPeak,
    DampedOscillation,
    InversePower,
    Custom(Formula),
}

/// The x values for which a model without a linearising transform is defined.
#[derive(Clone, Copy)]
pub(super) struct XDomain {
    pub contains: fn(f64) -> bool,
    /// The start of the error message, which the list of rows completes.
    pub error_prefix: &'static str,
}

pub(super) struct ModelDefinition {
    name: &'static str,
    group: &'static str,
    /// The formula on the response scale. Empty for a custom model.
    pub formula: &'static str,
    linearising_transform: Option<LinearisingTransform>,
    /// The form in which results are reported. `None` to use `formula` and its parameter names.
    pub primary_form: Option<FormDefinition>,
    /// Replaces `primary_form` when its factor overflows or underflows.
    pub overflow_form: Option<FormDefinition>,
    /// A second parameterisation that textbooks and graphing calculators use.
    pub secondary_form: Option<FormDefinition>,
    /// `None` when the origin is always zero.
    pub shift: Option<OriginShift>,
    pub derived_quantities: &'static [BuiltInQuantity],
    /// `None` when every x is valid.
    pub x_domain: Option<XDomain>,
    /// Selects among parameter values that give the same curve, by the model's convention. The
    /// solver only prefers positive values.
    canonicalise: fn(&mut [f64]),
}

const STRAIGHT_GROUP: &str = "Straight or straightened";
const LIMIT_GROUP: &str = "Approaching a limit";
const PEAK_GROUP: &str = "Peaks and waves";

const DEFAULT_DEFINITION: ModelDefinition = ModelDefinition {
    name: "",
    group: "",
    formula: "",
    linearising_transform: None,
    primary_form: None,
    overflow_form: None,
    secondary_form: None,
    shift: None,
    derived_quantities: &[],
    x_domain: None,
    canonicalise: |_| {},
};

const fn define_transform(
    logs_x: bool,
    response_scale: ResponseScale,
) -> Option<LinearisingTransform> {
    Some(LinearisingTransform { is_log_x: logs_x, response_scale })
}

/// Makes A and ω of A·e^(−kx)·cos(ωx + φ) + c positive.
fn canonicalise_oscillation(values: &mut [f64]) {
    let [amplitude, _, frequency, phase, _] = values else { return };
    if *frequency < 0.0 {
        (*frequency, *phase) = (-*frequency, -*phase);
    }
    if *amplitude < 0.0 {
        (*amplitude, *phase) = (-*amplitude, *phase - std::f64::consts::PI.copysign(*phase));
    }
}

fn get_polynomial_formula(degree: u8) -> &'static str {
    const MAX_DEGREE_FORMULA: &str = "a0 + a1 x + a2 x^2 + a3 x^3 + a4 x^4 + a5 x^5 + a6 x^6 + a7 x^7 + a8 x^8 + a9 x^9 + a10 x^10";
    let end = MAX_DEGREE_FORMULA.match_indices(" + ").nth(degree.into());
    end.map_or(MAX_DEGREE_FORMULA, |(end, _)| &MAX_DEGREE_FORMULA[..end])
}

/// Parses the built-in formula `text`, and caches the result.
pub(super) fn get_built_in_formula(text: &'static str, leading_names: &[&str]) -> Formula {
    thread_local!(static FORMULA_CACHE: RefCell<Vec<Formula>> = RefCell::new(vec![Formula::create_line()]));
    FORMULA_CACHE.with_borrow_mut(|cache| {
        let cached = cache.iter().find(|formula| formula.source() == text);
        cached.cloned().unwrap_or_else(|| {
            let Ok(formula) = Formula::parse_with_order(text, leading_names) else {
                unreachable!("a built-in formula is valid");
            };
            cache.push(formula.clone());
            formula
        })
    })
}

impl Model {
    /// All models except `Custom`, in the order of the Model select.
    pub const fn list_built_in(degree: u8) -> [Self; 13] {
        [
            Self::Line,
            Self::Exponential,
            Self::Power,
            Self::Logarithmic,
            Self::Polynomial(degree),
            Self::LevellingOff,
            Self::Logistic,
            Self::MichaelisMenten,
            Self::DoseResponse,
            Self::InversePower,
            Self::Sine,
            Self::DampedOscillation,
            Self::GaussianPeak,
        ]
    }

    /// `degree` is used only for a polynomial.
    pub fn find_built_in(id: &str, degree: u8) -> Option<Self> {
        Self::list_built_in(degree).into_iter().find(|model| model.id() == id)
    }

    pub(super) fn definition(&self) -> ModelDefinition {
        match self {
            Self::Line => ModelDefinition {
                name: "Line",
                group: STRAIGHT_GROUP,
                formula: Formula::LINE_SOURCE,
                linearising_transform: define_transform(false, ResponseScale::Y),
                primary_form: Some(LINE_FORM),
                shift: Some(OriginShift::Line),
                ..DEFAULT_DEFINITION
            },
            Self::Exponential => ModelDefinition {
                name: "Exponential",
                group: STRAIGHT_GROUP,
                formula: "intercept + slope x",
                linearising_transform: define_transform(false, ResponseScale::LnY),
                primary_form: Some(EXPONENTIAL_FORM),
                overflow_form: Some(EXPONENTIAL_OVERFLOW_FORM),
                secondary_form: Some(EXPONENTIAL_BASE_FORM),
                shift: Some(OriginShift::Line),
                derived_quantities: EXPONENTIAL_QUANTITIES,
                ..DEFAULT_DEFINITION
            },
            Self::Power => ModelDefinition {
                name: "Power",
                group: STRAIGHT_GROUP,
                formula: "intercept + slope ln x",
                linearising_transform: define_transform(true, ResponseScale::LnY),
                primary_form: Some(POWER_FORM),
                overflow_form: Some(POWER_OVERFLOW_FORM),
                ..DEFAULT_DEFINITION
            },
            Self::Logarithmic => ModelDefinition {
                name: "Logarithmic",
                group: STRAIGHT_GROUP,
                formula: "intercept + slope ln x",
                linearising_transform: define_transform(true, ResponseScale::Y),
                primary_form: Some(LOGARITHMIC_FORM),
                ..DEFAULT_DEFINITION
            },
            Self::Polynomial(degree) => ModelDefinition {
                name: "Polynomial",
                group: "Quadratic, cubic and higher",
                formula: get_polynomial_formula(*degree),
                shift: Some(OriginShift::Polynomial),
                ..DEFAULT_DEFINITION
            },
            Self::LevellingOff => ModelDefinition {
                name: "Levelling off",
                group: LIMIT_GROUP,
                formula: "c + a e^(-k x)",
                shift: Some(OriginShift::Decay { amplitude: 1, rate: 2 }),
                derived_quantities: LEVELLING_OFF_QUANTITIES,
                ..DEFAULT_DEFINITION
            },
            Self::Logistic => ModelDefinition {
                name: "Logistic",
                group: LIMIT_GROUP,
                formula: "L / (1 + e^(-k (x - x0)))",
                secondary_form: Some(LOGISTIC_FACTOR_FORM),
                ..DEFAULT_DEFINITION
            },
            Self::Sine => ModelDefinition {
                name: "Sine",
                group: PEAK_GROUP,
                formula: "a sin(b x + c) + d",
                shift: Some(OriginShift::Phase { frequency: 1, phase: 2 }),
                derived_quantities: SINE_QUANTITIES,
                ..DEFAULT_DEFINITION
            },
            Self::MichaelisMenten => ModelDefinition {
                name: "Michaelis–Menten",
                group: LIMIT_GROUP,
                formula: "Vmax x / (Km + x)",
                ..DEFAULT_DEFINITION
            },
            Self::DoseResponse => ModelDefinition {
                name: "Dose–response",
                group: LIMIT_GROUP,
                formula: "Bottom + (Top - Bottom) / (1 + (EC50 / x)^Hill)",
                x_domain: Some(XDomain {
                    contains: |x| x >= 0.0,
                    error_prefix: "The dose–response model needs the dose, not its logarithm, but x is negative in",
                }),
                // Top is the upper plateau, so a falling curve has a negative Hill slope.
                canonicalise: |values| {
                    if let [bottom, top, _, hill] = values
                        && top < bottom
                    {
                        (*bottom, *top, *hill) = (*top, *bottom, -*hill);
                    }
                },
                ..DEFAULT_DEFINITION
            },
            Self::GaussianPeak => ModelDefinition {
                name: "Gaussian peak",
                group: PEAK_GROUP,
                formula: "A e^(-(x - mu)^2 / (2 sigma^2)) + c",
                canonicalise: |values| values[2] = values[2].abs(),
                ..DEFAULT_DEFINITION
            },
            Self::DampedOscillation => ModelDefinition {
                name: "Damped oscillation",
                canonicalise: canonicalise_oscillation,
                group: PEAK_GROUP,
                formula: "A e^(-k x) cos(omega x + phi) + c",
                shift: Some(OriginShift::DampedPhase {
                    amplitude: 0,
                    rate: 1,
                    frequency: 2,
                    phase: 3,
                }),
                derived_quantities: DAMPED_OSCILLATION_QUANTITIES,
                ..DEFAULT_DEFINITION
            },
            Self::InversePower => ModelDefinition {
                name: "Inverse power",
                group: LIMIT_GROUP,
                formula: "a / x^n",
                x_domain: Some(XDomain {
                    contains: |x| x > 0.0,
                    error_prefix: "The inverse power model divides by a power of x, but x is zero or less in",
                }),
                ..DEFAULT_DEFINITION
            },
            Self::Custom(_) => ModelDefinition { name: "Your own", ..DEFAULT_DEFINITION },
        }
    }

    pub fn name(&self) -> &'static str {
        self.definition().name
    }

    /// The stable id used in saved documents and DOM ids. It must never change.
    pub fn id(&self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Exponential => "exponential",
            Self::Power => "power",
            Self::Logarithmic => "logarithmic",
            Self::Polynomial(_) => "polynomial",
            Self::LevellingOff => "levelling-off",
            Self::Logistic => "logistic",
            Self::Sine => "sine",
            Self::MichaelisMenten => "michaelis-menten",
            Self::DoseResponse => "dose-response",
            Self::GaussianPeak => "gaussian-peak",
            Self::DampedOscillation => "damped-oscillation",
            Self::InversePower => "inverse-power",
            Self::Custom(_) => "own",
        }
    }

    /// Like `name`, but distinguishes polynomials: `Quadratic`, `Cubic`, `Degree 4`.
    pub fn format_full_name(&self) -> String {
        match *self {
            Self::Polynomial(2) => "Quadratic".into(),
            Self::Polynomial(3) => "Cubic".into(),
            Self::Polynomial(degree) => format!("Degree {degree}"),
            _ => self.name().into(),
        }
    }

    /// The heading above the model in the Model select.
    pub fn group_name(&self) -> &'static str {
        self.definition().group
    }

    /// Replaces `values` by the conventional ones for the same curve, unless that would change one
    /// of `fixed_values`. Returns whether they changed.
    pub fn canonicalise_values(&self, values: &mut [f64], fixed_values: &[Option<f64>]) -> bool {
        let mut canonical = values.to_vec();
        (self.definition().canonicalise)(&mut canonical);
        let mut pairs = fixed_values.iter().zip(&canonical);
        let is_changed = canonical != values
            && pairs.all(|(fixed, &value)| fixed.is_none_or(|fixed| fixed == value));
        if is_changed {
            values.copy_from_slice(&canonical);
        }
        is_changed
    }

    /// The formula on the response scale, as a function of x − origin.
    pub fn formula(&self) -> Formula {
        if let Self::Custom(formula) = self {
            return formula.clone();
        }
        let definition = self.definition();
        let leading_names: &[&str] = match definition.linearising_transform {
            Some(_) => &["slope", "intercept"],
            None => &[],
        };
        get_built_in_formula(definition.formula, leading_names)
    }

    /// The parameter names, in the order of `Curve::values`.
    pub fn parameters(&self) -> Vec<String> {
        self.formula().parameters().to_vec()
    }

    pub fn parameter_count(&self) -> usize {
        self.formula().parameters().len()
    }

    /// `Some` for linearisable models, which support the MSE landscape, descent and drag handles.
    pub fn linearising_transform(&self) -> Option<LinearisingTransform> {
        self.definition().linearising_transform
    }

    /// Whether "Log scale" applies to the x axis too: the curve is straight on log–log axes.
    pub fn is_log_log(&self) -> bool {
        self.linearising_transform() == define_transform(true, ResponseScale::LnY)
    }

    /// The scale, y or ln y, on which the model's errors are measured.
    pub fn response_scale(&self) -> ResponseScale {
        self.linearising_transform().map_or(ResponseScale::Y, |transform| transform.response_scale)
    }

    /// Whether its curves can have an origin other than zero.
    pub fn supports_origin(&self) -> bool {
        self.definition().shift.is_some()
    }

    /// The origin for sliders and equations: 0, unless `x` is far from 0, as calendar years are.
    pub fn choose_display_origin(&self, x: Option<Interval>) -> f64 {
        let shift = self.definition().shift.zip(x);
        shift.map_or(0.0, |(shift, x)| shift.choose_round_origin(x))
    }

    /// The origin that gives the best-conditioned fit for data in the range `x`.
    pub(crate) fn choose_solver_origin(&self, x: Interval) -> f64 {
        self.definition().shift.map_or(0.0, |shift| shift.compute_centre(x))
    }

    /// Whether the value of `parameter` changes when the origin is shifted.
    pub fn depends_on_origin(&self, parameter: usize) -> bool {
        let shift = self.definition().shift;
        shift.is_some_and(|shift| shift.affects_parameter(parameter, self.parameter_count()))
    }

    /// Whether one of `fixed_values` changes its meaning when the origin is shifted.
    pub fn is_origin_locked(&self, fixed_values: &[Option<f64>]) -> bool {
        let mut parameters = fixed_values.iter().enumerate();
        parameters.any(|(parameter, fixed)| fixed.is_some() && self.depends_on_origin(parameter))
    }
}
