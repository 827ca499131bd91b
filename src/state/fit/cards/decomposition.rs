//! The stacked bar that displays a curve's MSE decomposition.

use crate::core::measures::decomposition::{MseDecomposition, OffsetError, SlopeError};
use crate::core::models::Curve;
use crate::state::display::{Computed, FormattedValue};
use crate::state::fit::analysis::{FitAnalysis, VisibleCurve};

/// The bar's full width is at least this multiple of the minimum MSE, so that the bar still
/// shrinks as the worse curve approaches the best fit.
const MIN_SCALE_FACTOR: f64 = 1.43;

#[derive(Clone, Debug, PartialEq)]
pub struct BarSegment {
    /// "scatter", "tilt", "height", or "excess" for a nonlinear curve.
    pub kind: &'static str,
    /// In thousandths of the bar's width.
    pub width: u16,
    /// The longest label that fits the segment.
    pub caption: &'static str,
    pub amount: FormattedValue,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DecompositionBar {
    pub segments: Vec<BarSegment>,
}

/// Decomposes the MSE of a line. For weighted data, multiply by `total_weight` to get χ².
pub fn decompose_mse(analysis: &FitAnalysis, curve: &Curve) -> Option<MseDecomposition> {
    let (moments, line) = (analysis.problem.moments?, curve.line()?);
    let decomposition =
        match analysis.best.solution().filter(|_| analysis.settings.has_fixed_parameters()) {
            Some(best) => MseDecomposition::from_reference(&moments, line, best.curve.line()?),
            None => MseDecomposition::new(&moments, line),
        };
    decomposition.total().is_finite().then_some(decomposition)
}

/// Describes the larger of the slope error and the offset error.
pub fn describe_main_error(decomposition: &MseDecomposition) -> Option<&'static str> {
    let is_slope_dominant = decomposition.slope_term >= decomposition.offset_term;
    Some(
        match (decomposition.slope_error.filter(|_| is_slope_dominant), decomposition.offset_error)
        {
            (Some(SlopeError::WrongSign), _) => "tilted the wrong way",
            (Some(SlopeError::TooSteep), _) => "too steep",
            (Some(SlopeError::TooShallow), _) => "too flat",
            (None, Some(OffsetError::TooHigh)) => "too high",
            (None, Some(OffsetError::TooLow)) => "too low",
            (None, None) => return None,
        },
    )
}

/// Returns each component's kind, long and short labels, and value.
fn compute_components(
    analysis: &FitAnalysis,
    visible: &VisibleCurve,
) -> Option<Vec<(&'static str, [&'static str; 2], f64)>> {
    if let Some((decomposition, moments)) =
        decompose_mse(analysis, &visible.curve).zip(analysis.problem.moments)
    {
        let weight = if analysis.problem.is_weighted() { moments.total_weight } else { 1.0 };
        return Some(vec![
            (
                "scatter",
                ["scatter that no line removes", "scatter"],
                decomposition.irreducible * weight,
            ),
            ("tilt", ["wrong tilt", "tilt"], decomposition.slope_term * weight),
            ("height", ["wrong height", "height"], decomposition.offset_term * weight),
        ]);
    }
    let (min_loss, loss) =
        (analysis.best.fit()?.scores.loss(), visible.scores.training.ready()?.loss());
    Some(vec![
        ("scatter", ["scatter that no such curve removes", "scatter"], min_loss.min(loss)),
        ("excess", ["yours to remove", "the rest"], (loss - min_loss).max(0.0)),
    ])
}

impl DecompositionBar {
    /// `None` when the loss is undefined or the best fit is pending.
    pub(crate) fn new(analysis: &FitAnalysis, visible: &VisibleCurve) -> Option<Self> {
        let segments = compute_components(analysis, visible)?;
        let totals =
            analysis.user_curves().filter_map(|(_, other)| compute_components(analysis, other));
        let totals = totals.map(|segments| segments.iter().map(|segment| segment.2).sum::<f64>());
        let scale = totals.fold(MIN_SCALE_FACTOR * segments[0].2, f64::max).max(f64::MIN_POSITIVE);
        let unit = if analysis.problem.is_weighted() { String::new() } else { analysis.mse_unit() };
        let segment = |(kind, names, amount): (&'static str, [&'static str; 2], f64)| {
            let fraction = amount / scale;
            // The narrowest bar is about 52 characters wide.
            let fits = |name: &&str| name.len() as f64 + 1.5 <= 52.0 * fraction;
            BarSegment {
                kind,
                width: (fraction * 1e3).round() as u16,
                caption: names.into_iter().find(fits).unwrap_or_default(),
                amount: FormattedValue::new(names[0], Computed::Ready(amount), &unit)
                    .with_id(analysis.format_dom_id(visible.curve_id, kind)),
            }
        };
        Some(Self { segments: segments.into_iter().map(segment).collect() })
    }
}
