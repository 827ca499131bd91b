//! The choice of error bars for replicates, and the sentences about them.

use crate::core::data::ReplicateBar;
use crate::core::text::{
    format_count, format_count_with_noun, format_score, format_with_resolution,
};
use crate::state::document::MAX_REPLICATE_SETS;
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::group_actions::GroupAction;

/// Returns the error bar options that suit the data, as `(label, action, is_selected)`.
pub(super) fn list_replicate_options(analysis: &FitAnalysis) -> Vec<(String, FitAction, bool)> {
    let (settings, points, mut options) =
        (&analysis.settings, &analysis.problem.points, Vec::new());
    let is_pooled = settings.grouping.pools_y_columns;
    for (pools_y_columns, source, is_available) in [
        (true, "across y columns", points.y_columns.len() > 1),
        (false, "of replicates", points.has_repeated_x()),
    ] {
        let selected_bar = settings.replicate_bar.filter(|_| pools_y_columns == is_pooled);
        for bar in ReplicateBar::ALL.into_iter().filter(|_| is_available || selected_bar.is_some())
        {
            options.push((
                format!("{} {source}", bar.abbreviation()),
                FitAction::Group(GroupAction::SetReplicates { bar: Some(bar), pools_y_columns }),
                selected_bar == Some(bar),
            ));
        }
    }
    options
}

/// States what the markers and bars are. `None` unless replicates are to be drawn as means.
pub fn describe_replicates(analysis: &FitAnalysis) -> Option<String> {
    let (bar, points) = (analysis.settings.replicate_bar?, &analysis.problem.points);
    let Some(sets) = points.replicate_sets() else {
        let limit = format_count(MAX_REPLICATE_SETS);
        return Some(format!("Each reading is drawn, as there would be more than {limit} means."));
    };
    let counts = || sets.iter().map(|set| set.count as usize);
    let count = match (counts().min()?, counts().max()?) {
        (_, 1) => return Some("Each reading is drawn, as no two have the same x.".into()),
        (min, max) if min == max => format_count(max),
        (min, max) => format!("{} to {}", format_count(min), format_count(max)),
    };
    Some(format!(
        "Markers and bars are the mean ± {} of {count} readings. The fit uses all {}.",
        bar.abbreviation(),
        format_count_with_noun(points.training.len(), "reading"),
    ))
}

/// Gives the mean and bar of the replicates at `x` in the group `group_index`, if they are drawn.
pub(super) fn describe_mean(analysis: &FitAnalysis, x: f64, group_index: usize) -> Option<String> {
    let (bar, sets) = (analysis.settings.replicate_bar?, analysis.problem.points.replicate_sets()?);
    let set = sets.iter().find(|set| (set.mean.x, set.group_index.into()) == (x, group_index))?;
    let half_width = set.compute_half_width(bar)?;
    Some(format!(
        "Mean of {} readings: {}, {} {}",
        format_count(set.count as usize),
        format_with_resolution(set.mean.y, half_width),
        bar.abbreviation(),
        format_score(half_width),
    ))
}
