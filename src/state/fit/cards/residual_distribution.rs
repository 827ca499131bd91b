//! The distribution of the active curve's residuals in each group, as a histogram or a Q–Q plot.

use crate::core::data::ResponseScale;
use crate::core::measures::compute_variance;
use crate::core::numeric::{Interval, find_min_max};
use crate::core::statistics::{Histogram, NormalQuantiles};
use crate::core::text::{format_count_with_noun, format_score};
use crate::state::document::DisplayToggle;
use crate::state::fit::analysis::{FitAnalysis, FitGroup};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DistributionKind {
    Histogram,
    NormalQuantiles,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DistributionShape {
    /// With the mean and the standard deviation.
    Histogram(Histogram, (f64, f64)),
    /// With the range of all groups' residuals.
    NormalQuantiles(NormalQuantiles, Interval),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ResidualDistribution {
    /// The group's index and name. `None` for ungrouped data.
    pub group: Option<(usize, String)>,
    /// `Residual (g)`, or `Red residual ÷ uncertainty`.
    pub title: String,
    pub shape: DistributionShape,
    /// The text alternative, for screen readers.
    pub description: String,
}

impl DistributionKind {
    /// Yields the kinds that are switched on.
    pub fn iter_selected(analysis: &FitAnalysis) -> impl Iterator<Item = Self> {
        let kinds = [
            (Self::Histogram, DisplayToggle::ResidualHistogram),
            (Self::NormalQuantiles, DisplayToggle::NormalQuantiles),
        ];
        kinds.into_iter().filter(|kind| analysis.settings.display.is_on(kind.1)).map(|kind| kind.0)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Histogram => "Histogram",
            Self::NormalQuantiles => "Normal Q–Q plot",
        }
    }

    /// How to read the chart.
    pub fn note(self) -> &'static str {
        match self {
            Self::Histogram => "The curve is the normal distribution that fits them best.",
            Self::NormalQuantiles => {
                "Residuals from a normal distribution lie near the line. A bend shows skew, and an S shows unusual tails."
            }
        }
    }
}

/// The residuals of `group`'s training points, divided by their uncertainties if they have any.
/// `None` unless an active curve applies to the group and has a score.
fn compute_residuals(analysis: &FitAnalysis, group: &FitGroup) -> Option<Vec<f64>> {
    let visible = (analysis.active_curves())
        .find(|visible| visible.curve_id.group_index().is_none_or(|index| index == group.index))?;
    visible.scores.training.ready()?;
    let observations = group.problem.observations();
    let mut residuals = visible.curve.compute_errors(observations);
    let weights = observations.weights(visible.curve.model.response_scale()).unwrap_or_default();
    residuals.iter_mut().zip(weights).for_each(|(residual, weight)| *residual *= weight.sqrt());
    Some(residuals)
}

fn format_title(analysis: &FitAnalysis) -> String {
    let has_other_curves = analysis.curves.len() > analysis.active_curves().count();
    let name = match analysis.active_curve().filter(|_| has_other_curves) {
        Some(visible) => format!("{} residual", visible.curve_id.name()),
        None => "Residual".into(),
    };
    match (analysis.settings.model.response_scale(), analysis.error_unit()) {
        _ if analysis.problem.is_weighted() => name + " ÷ uncertainty",
        (ResponseScale::LnY, _) => name + " of ln y",
        (ResponseScale::Y, "") => name,
        (ResponseScale::Y, unit) => format!("{name} ({unit})"),
    }
}

impl ResidualDistribution {
    /// Returns one for each visible group that has residuals, all on the same scale.
    pub fn list(analysis: &FitAnalysis, kind: DistributionKind) -> Vec<Self> {
        let measure_group = |group| {
            let residuals = compute_residuals(analysis, group)?;
            let (low, high) = find_min_max(&residuals)?;
            (high - low).is_finite().then_some((group, residuals, Interval::new(low, high)))
        };
        let groups: Vec<(&FitGroup, Vec<f64>, Interval)> =
            analysis.visible_groups().filter_map(measure_group).collect();
        let Some(range) = groups.iter().map(|group| group.2).reduce(Interval::union) else {
            return Vec::new();
        };
        let max_count = groups.iter().map(|group| group.1.len()).max().unwrap_or(0);
        let describe_group = |(group, residuals, extent): (&FitGroup, Vec<f64>, Interval)| {
            let mean = residuals.iter().sum::<f64>() / residuals.len() as f64;
            let deviation = compute_variance(&residuals)?.sqrt();
            let shape = match kind {
                DistributionKind::Histogram => DistributionShape::Histogram(
                    Histogram::new(range, max_count).count_values(&residuals),
                    (mean, deviation),
                ),
                DistributionKind::NormalQuantiles => {
                    DistributionShape::NormalQuantiles(NormalQuantiles::new(&residuals)?, range)
                }
            };
            let group = analysis.is_grouped().then(|| (group.index, group.name.clone()));
            let description = format!(
                "{} of {}{}, from {} to {}.",
                kind.name(),
                format_count_with_noun(residuals.len(), "residual"),
                group.as_ref().map_or_else(String::new, |(_, name)| format!(" of {name}")),
                format_score(extent.low),
                format_score(extent.high),
            );
            Some(Self { group, title: format_title(analysis), shape, description })
        };
        groups.into_iter().filter_map(describe_group).collect()
    }
}
