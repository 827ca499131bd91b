//! Encodes a curve as a student's submission code. docs/sharing.md specifies the layout.

use std::hash::Hasher;

use super::base32::{BitQueue, CodeVersion};
use crate::core::formula::Formula;
use crate::core::models::{Curve, MAX_DEGREE, Model};
use crate::core::text::format_count;
use crate::state::document::{
    CodeBasis, Exercise, ExerciseRole, InitialState, MAX_PARAMETER, Slider, ViewSettings,
};
use crate::state::fit::MAX_INTERACTIVE_POINTS;

/// Limits the time to score every answer on every point, which runs on the main thread.
pub const MAX_CLASS_POINTS: usize = MAX_INTERACTIVE_POINTS;

const FINGERPRINT_BITS: u32 = 15;
const BROWSER_TAG_BITS: u32 = u16::BITS;
const COUNT_BITS: u32 = 9;
/// In place of a count, this means that the count follows in `LONG_COUNT_BITS`.
const COUNT_ESCAPE: u64 = (1 << COUNT_BITS) - 1;
const LONG_COUNT_BITS: u32 = u32::BITS;
/// The decimal places that `TAG_FINE_STEP` has beyond the slider's step, for typed values.
const FINE_STEP_DIGITS: i32 = 2;
const TAG_BITS: u32 = 2;
const STEP_BITS: u32 = 20;
/// Step 0 is this many steps below the slider's minimum, because a slider can be widened.
const STEP_OFFSET: i64 = 1 << (STEP_BITS - 1);
const EXPONENT_BITS: u32 = 10;
const MIN_EXPONENT: i32 = -400;
const WIDTH_BITS: u32 = 6;
const MODEL_BITS: u32 = 4;
const CUSTOM_MODEL_NUMBER: u64 = 8;
const FORMULA_LENGTH_BITS: u32 = 12;

/// Tags that identify the encoding of a parameter value.
const TAG_SLIDER_STEP: u64 = 0;
const TAG_FIXED: u64 = 1;
const TAG_DECIMAL: u64 = 2;
const TAG_FINE_STEP: u64 = 3;

/// The reason why a code cannot be decoded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecodeError {
    Mistyped,
    WrongExercise,
}

/// Identifies the browser that issued a code, and orders that browser's codes for one exercise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    pub browser_tag: u16,
    pub count: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DecodedAnswer {
    pub curve: Curve,
    /// `None` in a version 1 code.
    pub stamp: Option<Stamp>,
    /// Whether the student had one of the `Classroom::draft_bases`, and so other points.
    pub is_from_draft: bool,
}

/// Encodes and decodes curves relative to the exercise settings, which codes therefore omit.
#[derive(Clone, Debug, PartialEq)]
pub struct AnswerCodec {
    pub(super) nonce: u16,
    model: Model,
    fixed_values: Vec<Option<f64>>,
    basis: CodeBasis,
    draft_bases: Vec<CodeBasis>,
}

/// Returns the message for when `AnswerCodec::new` returns `None` in the Fit view.
pub fn format_point_limit_error() -> String {
    format!(
        "Answers can be handed in only for an exercise with 1 to {} points.",
        format_count(MAX_CLASS_POINTS)
    )
}

/// Issued codes hold these numbers, so none may change.
fn model_number(model: &Model) -> u64 {
    match model {
        Model::Line => 0,
        Model::Exponential => 1,
        Model::Power => 2,
        Model::Logarithmic => 3,
        Model::Polynomial(_) => 4,
        Model::LevellingOff => 5,
        Model::Logistic => 6,
        Model::Sine => 7,
        Model::Custom(_) => CUSTOM_MODEL_NUMBER,
        Model::MichaelisMenten => 9,
        Model::DoseResponse => 10,
        Model::GaussianPeak => 11,
        Model::DampedOscillation => 12,
        Model::InversePower => 13,
    }
}

fn encode_model(bits: &mut BitQueue, model: &Model) {
    bits.push(model_number(model), MODEL_BITS);
    if let Model::Polynomial(degree) = *model {
        bits.push(degree.min(MAX_DEGREE).into(), MODEL_BITS);
    } else if let Model::Custom(formula) = model {
        let text = formula.stored_text();
        bits.push(text.len() as u64, FORMULA_LENGTH_BITS);
        text.bytes().for_each(|byte| bits.push(byte.into(), u8::BITS));
    }
}

fn decode_model(bits: &mut BitQueue) -> Option<Model> {
    let number = bits.take(MODEL_BITS)?;
    if number == CUSTOM_MODEL_NUMBER {
        let bytes = (0..bits.take(FORMULA_LENGTH_BITS)?).map(|_| Some(bits.take(u8::BITS)? as u8));
        let text = String::from_utf8(bytes.collect::<Option<_>>()?).ok()?;
        return Formula::from_stored_text(&text).ok().map(Model::Custom);
    }
    let mut models = Model::list_built_in(1).into_iter();
    let mut model = models.find(|model| model_number(model) == number)?;
    if let Model::Polynomial(degree) = &mut model {
        *degree = (bits.take(MODEL_BITS)? as u8).clamp(1, MAX_DEGREE);
    }
    Some(model)
}

/// Returns the nearest `f64` to `digits` × 10^`exponent`, identically on every platform.
fn from_decimal(digits: i64, exponent: i32) -> Option<f64> {
    format!("{digits}e{exponent}").parse().ok()
}

/// Writes the shortest decimal that round-trips to `value`, so that typed numbers stay short.
fn encode_decimal(bits: &mut BitQueue, value: f64) {
    let text = format!("{:e}", value.abs());
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    let digits = digits.replace('.', "");
    let exponent = exponent.parse().unwrap_or(0) + 1 - digits.len() as i32;
    let digits: u64 = digits.parse().unwrap_or(0);
    let width = u64::BITS - digits.leading_zeros();
    bits.push((value < 0.0).into(), 1);
    bits.push((exponent - MIN_EXPONENT) as u64, EXPONENT_BITS);
    bits.push(width.into(), WIDTH_BITS);
    bits.push(digits, width);
}

fn decode_decimal(bits: &mut BitQueue) -> Option<f64> {
    let sign = if bits.take(1)? == 1 { -1 } else { 1 };
    let exponent = bits.take(EXPONENT_BITS)? as i32 + MIN_EXPONENT;
    let width = bits.take(WIDTH_BITS)? as u32;
    from_decimal(sign * bits.take(width)? as i64, exponent)
}

fn compute_base_step(slider: Slider) -> i64 {
    ((slider.range.low / slider.step()).round() as i64).saturating_sub(STEP_OFFSET)
}

fn decode_step(slider: Slider, step: u64) -> Option<f64> {
    from_decimal(compute_base_step(slider).checked_add_unsigned(step)?, slider.step_exponent)
}

/// `None` for a value between two steps, or far beyond the slider.
fn encode_step(slider: Slider, value: f64) -> Option<u64> {
    let step = ((value / slider.step()).round() as i64).checked_sub(compute_base_step(slider))?;
    let step = u64::try_from(step).ok().filter(|step| step >> STEP_BITS == 0)?;
    (decode_step(slider, step)? == value).then_some(step)
}

fn to_fine_slider(slider: Slider) -> Slider {
    Slider { step_exponent: slider.step_exponent - FINE_STEP_DIGITS, ..slider }
}

fn encode_stamp(bits: &mut BitQueue, stamp: Stamp) {
    let count = u64::from(stamp.count);
    bits.push(stamp.browser_tag.into(), BROWSER_TAG_BITS);
    bits.push(count.min(COUNT_ESCAPE), COUNT_BITS);
    if count >= COUNT_ESCAPE {
        bits.push(count, LONG_COUNT_BITS);
    }
}

fn decode_stamp(bits: &mut BitQueue) -> Option<Stamp> {
    let browser_tag = bits.take(BROWSER_TAG_BITS)? as u16;
    let count = match bits.take(COUNT_BITS)? {
        COUNT_ESCAPE => bits.take(LONG_COUNT_BITS)?,
        count => count,
    };
    Some(Stamp { browser_tag, count: count as u32 })
}

/// `None` for an exercise in Score, or one with no points or more than `MAX_CLASS_POINTS`.
pub(super) fn compute_code_basis(start: &InitialState) -> Option<CodeBasis> {
    let ViewSettings::Fit(settings) = &start.settings else {
        return None;
    };
    let points = settings.partition_visible_points(&start.dataset).training.observations.clone();
    (1..=MAX_CLASS_POINTS).contains(&points.len()).then_some(())?;
    let fixed_values = settings.fixed_values.iter().map(|fixed| fixed.unwrap_or(f64::INFINITY));
    let sliders = (settings.sliders.iter())
        .flat_map(|slider| [slider.range.low, slider.step_exponent.into()]);
    let coordinates = points.x.values.iter().chain(points.y.values.iter()).copied();
    let (mut hasher, mut model) = (fnv::FnvHasher::default(), BitQueue::default());
    encode_model(&mut model, &settings.model);
    hasher.write(model.into_text(CodeVersion::V1).as_bytes());
    for number in coordinates.chain(fixed_values).chain(sliders).chain([settings.origin]) {
        hasher.write(&(number + 0.0).to_le_bytes());
    }
    let (hash, sliders) = (hasher.finish(), settings.sliders.clone());
    Some(CodeBasis { hash, origin: settings.origin, sliders })
}

impl AnswerCodec {
    /// `None` for an exercise in Score, or one with no points or more than `MAX_CLASS_POINTS`.
    pub fn new(exercise: &Exercise) -> Option<Self> {
        let ViewSettings::Fit(settings) = &exercise.initial_state.settings else {
            return None;
        };
        Some(Self {
            nonce: exercise.nonce,
            model: settings.model.clone(),
            fixed_values: settings.fixed_values.clone(),
            basis: compute_code_basis(&exercise.initial_state)?,
            draft_bases: match &exercise.role {
                ExerciseRole::Teacher(classroom) => classroom.draft_bases.clone(),
                ExerciseRole::Student => Vec::new(),
            },
        })
    }

    fn compute_fingerprint(&self, basis: &CodeBasis, version: CodeVersion) -> u64 {
        // FNV mixes its highest bits best.
        let hash_bits = basis.hash >> (u64::BITS - FINGERPRINT_BITS);
        match version {
            CodeVersion::V1 => hash_bits,
            CodeVersion::V2 => hash_bits ^ (u64::from(self.nonce) % (1 << FINGERPRINT_BITS)),
        }
    }

    pub fn encode(&self, curve: &Curve, stamp: Stamp) -> String {
        let (mut bits, basis) = (BitQueue::default(), &self.basis);
        bits.push(self.compute_fingerprint(basis, CodeVersion::V2), FINGERPRINT_BITS);
        encode_stamp(&mut bits, stamp);
        // These differ only if the exercise leaves the model or the data unlocked.
        let overrides_model = (&curve.model, curve.origin) != (&self.model, basis.origin);
        bits.push(overrides_model.into(), 1);
        if overrides_model {
            encode_model(&mut bits, &curve.model);
            encode_decimal(&mut bits, curve.origin);
        }
        for (parameter, &value) in curve.values.iter().enumerate() {
            let tagged_step = basis.sliders.get(parameter).and_then(|&slider| {
                let grids = [(TAG_SLIDER_STEP, slider), (TAG_FINE_STEP, to_fine_slider(slider))];
                grids.into_iter().find_map(|(tag, grid)| Some((tag, encode_step(grid, value)?)))
            });
            if self.fixed_values.get(parameter) == Some(&Some(value)) {
                bits.push(TAG_FIXED, TAG_BITS);
            } else if let Some((tag, step)) = tagged_step {
                bits.push(tag, TAG_BITS);
                bits.push(step, STEP_BITS);
            } else {
                bits.push(TAG_DECIMAL, TAG_BITS);
                encode_decimal(&mut bits, value);
            }
        }
        bits.into_text(CodeVersion::V2)
    }

    pub fn decode(&self, code: &str) -> Result<DecodedAnswer, DecodeError> {
        let (mut bits, version) = BitQueue::from_text(code).ok_or(DecodeError::Mistyped)?;
        self.decode_bits(&mut bits, version).ok_or(DecodeError::WrongExercise)
    }

    fn decode_bits(&self, bits: &mut BitQueue, version: CodeVersion) -> Option<DecodedAnswer> {
        let fingerprint = bits.take(FINGERPRINT_BITS)?;
        let mut bases = [&self.basis].into_iter().chain(&self.draft_bases);
        let basis = bases.find(|basis| self.compute_fingerprint(basis, version) == fingerprint)?;
        let stamp = match version {
            CodeVersion::V1 => None,
            CodeVersion::V2 => Some(decode_stamp(bits)?),
        };
        let curve = self.decode_curve(bits, basis)?;
        Some(DecodedAnswer { curve, stamp, is_from_draft: *basis != self.basis })
    }

    fn decode_curve(&self, bits: &mut BitQueue, basis: &CodeBasis) -> Option<Curve> {
        let (model, origin) = match bits.take(1)? == 1 {
            true => (decode_model(bits)?, decode_decimal(bits)?),
            false => (self.model.clone(), basis.origin),
        };
        let values = (0..model.parameter_count()).map(|parameter| {
            let slider = basis.sliders.get(parameter).copied();
            let value = match bits.take(TAG_BITS)? {
                TAG_FIXED => *self.fixed_values.get(parameter)?,
                TAG_SLIDER_STEP => decode_step(slider?, bits.take(STEP_BITS)?),
                TAG_FINE_STEP => decode_step(to_fine_slider(slider?), bits.take(STEP_BITS)?),
                TAG_DECIMAL => decode_decimal(bits),
                _ => None,
            };
            value.filter(|value| value.abs() <= MAX_PARAMETER)
        });
        let values = values.collect::<Option<_>>()?;
        Some(Curve { model, values, origin })
            .filter(|curve| curve.is_valid() && bits.is_exhausted())
    }
}
