//! The tiles that display the best model's measures.

use super::notes::describe_undefined_measure;
use crate::core::measures::{Measure, PairedDifference, compare_scores};
use crate::core::numeric::Interval;
use crate::core::text::{EstimateInput, format_with_resolution};
use crate::state::display::{Computed, FormattedEstimate, FormattedValue};
use crate::state::score::analysis::ScoreAnalysis;

/// Above this row count, measures that need their own pass are computed between frames.
const MAX_SYNCHRONOUS_ROWS: usize = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub struct MeasureTile {
    pub value: FormattedValue,
    /// When to use the measure, or the reason that it is undefined.
    pub note: String,
}

fn build_tile(analysis: &ScoreAnalysis, measure: Measure, value: Computed<f64>) -> MeasureTile {
    let unit = measure.unit(analysis.error_unit());
    let formatted = FormattedValue::with_formatter(measure.name(), value, &unit, &|value| {
        measure.format_value(value)
    });
    MeasureTile {
        value: formatted.with_id(Some(format!("score-{}", measure.id()))),
        note: measure.description().into(),
    }
}

/// Returns the heading that names the scored model. `None` for a compact two-column table.
pub fn format_tiles_heading(analysis: &ScoreAnalysis) -> Option<String> {
    let name = analysis.model_name(analysis.best_model()?);
    let heading = format!("Scores of {name} against {}", analysis.actual_column().name);
    match analysis.comparison.models().count() {
        1 if analysis.is_compact() && analysis.dataset.table.list_numeric_columns().len() == 2 => {
            None
        }
        _ if analysis.needs_actual_column() => Some(heading),
        1 => Some(heading),
        _ => Some(format!(
            "Scores of {name}, the leading model by {}",
            analysis.ranking.measure.inline_name()
        )),
    }
}

pub fn build_primary_tiles(analysis: &ScoreAnalysis) -> [MeasureTile; 4] {
    Measure::PRIMARY.map(|measure| {
        let value = analysis.best_model().and_then(|best| best.value(measure));
        build_tile(analysis, measure, value.into())
    })
}

fn iter_secondary_measures() -> impl Iterator<Item = Measure> {
    (Measure::ALL.into_iter()).filter(|measure| !Measure::PRIMARY.contains(measure))
}

/// Pending tiles become ready through `compute_next_measure`.
pub fn build_secondary_tiles(analysis: &ScoreAnalysis) -> Vec<MeasureTile> {
    let to_tile = |measure| match analysis.best_model() {
        Some(best) if best.scores.count > MAX_SYNCHRONOUS_ROWS && !best.is_cached(measure) => {
            build_tile(analysis, measure, Computed::Pending)
        }
        Some(best) if best.value(measure).is_none() => MeasureTile {
            note: describe_undefined_measure(analysis, measure, best),
            ..build_tile(analysis, measure, Computed::Undefined)
        },
        best => {
            let value = best.and_then(|best| best.value(measure));
            build_tile(analysis, measure, value.into())
        }
    };
    iter_secondary_measures().map(to_tile).collect()
}

/// Computes one pending measure. Returns `None` if none is pending.
pub fn compute_next_measure(analysis: &ScoreAnalysis) -> Option<()> {
    let best = analysis.best_model()?;
    best.value(iter_secondary_measures().find(|&measure| !best.is_cached(measure))?);
    Some(())
}

/// Formats `value` with enough digits to distinguish it from each unequal value in `others`.
pub fn format_distinguishable(measure: Measure, value: f64, others: &[f64]) -> String {
    let distinct = others.iter().filter(|&&other| compare_scores(other, value).is_ne());
    let gap = distinct.fold(f64::INFINITY, |gap, other| gap.min((other - value).abs()));
    let default_text = measure.format_value(value);
    if default_text != measure.format_value(value + gap)
        && default_text != measure.format_value(value - gap)
    {
        return default_text;
    }
    match measure.is_percentage() {
        true => format!("{}%", format_with_resolution(100.0 * value, 1e4 * gap)),
        false => format_with_resolution(value, 100.0 * gap),
    }
}

/// Formats a difference of two values of `measure` with its interval, without its unit.
pub(super) fn format_difference(measure: Measure, gap: PairedDifference) -> FormattedEstimate {
    let scale = if measure.is_percentage() { 100.0 } else { 1.0 };
    let scale_interval = |range: Interval| Interval::new(scale * range.low, scale * range.high);
    let input = EstimateInput {
        value: scale * gap.estimate,
        intervals: gap.interval.map(scale_interval).into_iter().collect(),
        ..EstimateInput::default()
    };
    FormattedEstimate::new(&input, "")
}

pub(super) fn format_difference_unit(analysis: &ScoreAnalysis, measure: Measure) -> String {
    match measure.is_percentage() {
        true => "percentage points".into(),
        false => measure.unit(analysis.error_unit()),
    }
}
