//! Notes and warnings about a fit, shared by its card, the report and the exported image.

use super::parameters::ReportedQuantity;
use crate::core::fitting::{BestFit, ParameterStatus};
use crate::core::statistics::find_scatter_ratio;
use crate::core::text::{format_count_with_noun, format_significant};
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::problem::FitSolution;

pub(super) const RESIDUAL_PATTERN_WARNING: &str = "The residuals form a clear pattern, so this model is missing something, and these figures may mislead.";

/// Returns notes about convergence, identifiability and missing standard errors.
pub(super) fn list_fit_notes(fit: &BestFit) -> Vec<String> {
    let mut notes = Vec::new();
    if !fit.has_converged {
        notes.push(
            "The search has not converged, so this is only the best that was found, and has no standard errors. \
            This model may not suit the data."
                .into(),
        );
    }
    if let names @ [_, ..] = &fit.list_undetermined_names()[..] {
        notes.push(format!(
            "The data can’t determine {}: other values fit just as well.",
            names.join(" and ")
        ));
    } else if fit.has_converged
        && fit.covariance.is_none()
        && fit.statuses.contains(&ParameterStatus::Fitted)
    {
        notes.push("Standard errors need more points than there are parameters.".into());
    }
    notes
}

/// `None` unless χ² is far from its degrees of freedom.
fn describe_scatter_mismatch(analysis: &FitAnalysis, solution: &FitSolution) -> Option<String> {
    let fit = solution.reported_fit(&analysis.problem)?;
    let ratio = find_scatter_ratio(fit)?;
    let (direction, cause) = match ratio > 1.0 {
        true => ("above", "Either they are too small, or the model does not fit."),
        false => ("below", "They may be too large."),
    };
    let mut text = format!(
        "χ² is far {direction} its {} of freedom: the scatter is {} times the stated uncertainties. {cause}",
        format_count_with_noun(fit.degrees_of_freedom, "degree"),
        format_significant(ratio, 2),
    );
    let form = &solution.reported_curve(&analysis.problem).form;
    let format_parameter = |quantity: &ReportedQuantity| {
        Some(format!("{} = {}", quantity.label, quantity.format_with_scaled_error(ratio)?))
    };
    let quantities = ReportedQuantity::list(analysis, fit, form);
    let estimates: Vec<String> = quantities.iter().filter_map(format_parameter).collect();
    if !estimates.is_empty() {
        text += &format!(" With standard errors from the scatter: {}.", estimates.join("; "));
    }
    Some(text)
}

/// Returns the reasons to distrust `solution` or its standard errors.
pub(super) fn list_fit_warnings(analysis: &FitAnalysis, solution: &FitSolution) -> Vec<String> {
    let problem = &analysis.problem;
    let mean_warning = solution.is_worse_than_mean(problem).then(|| {
        let cause = match analysis.settings.has_fixed_parameters() {
            true => "the model or a held value does",
            false => "the model does",
        };
        format!("This fit is worse than always guessing the mean, so {cause} not suit the data.")
    });
    let pattern_warning =
        solution.has_residual_pattern(problem).then(|| RESIDUAL_PATTERN_WARNING.into());
    [mean_warning, pattern_warning, describe_scatter_mismatch(analysis, solution)]
        .into_iter()
        .flatten()
        .collect()
}
