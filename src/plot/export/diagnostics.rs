//! The residual charts and influence marks of the Fit view's exported image.

use super::layout::ExportLayout;
use crate::plot::axes::Axes;
use crate::plot::fit::{DistributionChart, InfluenceMarks, ResidualPlot};
use crate::plot::layer::Layer;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::{DistributionKind, InfluenceCard, ResidualDistribution};

const RESIDUALS_HEIGHT: f64 = 130.0;
const X_TITLE_HEIGHT: f64 = 20.0;
const DISTRIBUTION_HEIGHT: f64 = 220.0;

pub(super) fn build_influence_layer(analysis: &FitAnalysis, axes: &Axes) -> Option<Layer> {
    Some(Layer::new(InfluenceMarks::new(&InfluenceCard::new(analysis)?, axes)))
}

/// Adds the residual plot, then the histograms and Q–Q plots that are switched on, two to a row.
pub(super) fn add_diagnostic_charts(
    layout: &mut ExportLayout,
    analysis: &FitAnalysis,
    residuals: Option<ResidualPlot>,
) {
    if let Some(residuals) = residuals {
        let title_height = if residuals.x_title().is_empty() { 0.0 } else { X_TITLE_HEIGHT };
        layout.add_charts([(Layer::new(residuals), [0.0, 1.0])], RESIDUALS_HEIGHT + title_height);
    }
    let charts: Vec<Layer> = DistributionKind::iter_selected(analysis)
        .flat_map(|kind| ResidualDistribution::list(analysis, kind))
        .map(|distribution| Layer::new(DistributionChart(distribution)))
        .collect();
    for row in charts.chunks(2) {
        layout.add_charts(row.iter().cloned().zip([[0.0, 0.5], [0.5, 1.0]]), DISTRIBUTION_HEIGHT);
    }
}
