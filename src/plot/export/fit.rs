//! The Fit view's exported image: the plot, and each curve's equation and scores.

use super::diagnostics::{add_diagnostic_charts, build_influence_layer};
use super::layout::{ExportLayout, LegendEntry, PALETTE};
use crate::core::formula::TypesetText;
use crate::core::models::Model;
use crate::core::numeric::Shared;
use crate::core::text::{format_count, format_count_with_noun};
use crate::plot::fit::{
    CurveLayer, GroupLabelBounds, HighlightState, ResidualPlot, StaticLayer, list_omissions,
};
use crate::plot::group_style::GroupStyle;
use crate::plot::layer::Layer;
use crate::state::display::FormattedValue;
use crate::state::document::{CurveId, DisplayToggle, FitKind, GraphPart};
use crate::state::fit::cards::{
    BestFitCard, Equations, FitReport, FittedCurveCard, GroupTest, InfluenceCard, LineControls,
    LineDetails, PredictCard, ReportRow, UnknownsCard, describe_filter, describe_time_units,
    get_method_name,
};
use crate::state::fit::{FitAnalysis, FitGroup, VisibleCurve};

/// Image width in pixels. Kept small so that text stays legible when scaled to a page width.
const WIDTH: f64 = 760.0;
const CHART_HEIGHT: f64 = 420.0;
const MAX_LISTED_UNKNOWNS: usize = 12;
/// With more groups, the legend omits the best fits' equations. Their parameters follow it.
const MAX_GROUPS_WITH_EQUATIONS: usize = 4;
const TOKEN_SEPARATOR: &str = "   ·   ";

/// The scores that the curve's card shows.
fn collect_scores(analysis: &FitAnalysis, visible: &VisibleCurve) -> Option<Vec<FormattedValue>> {
    let card = match visible.curve_id {
        CurveId::User(user_curve_id) => {
            let details = LineDetails::new(analysis, user_curve_id)?;
            return Some(
                LineControls::new(analysis, user_curve_id)?
                    .mse
                    .into_iter()
                    .chain(details.secondary_scores)
                    .chain(details.other_scores)
                    .collect(),
            );
        }
        CurveId::Fit(kind, index) => {
            let group = analysis.select_group(&analysis.groups[index]);
            match kind {
                FitKind::Best => BestFitCard::new(&group)?.card,
                FitKind::BestForY | FitKind::LeastAbsolute => {
                    FittedCurveCard::new(&group, CurveId::Fit(kind, 0))?
                }
            }
        }
    };
    Some([card.primary_score].into_iter().chain(card.scores).collect())
}

fn build_legend_entry(analysis: &FitAnalysis, visible: &VisibleCurve) -> LegendEntry {
    let mut scores = collect_scores(analysis, visible).unwrap_or_default();
    let test = visible.scores.test.map(|test| test.mse);
    scores.extend((!analysis.rules.hide_mse).then(|| {
        FormattedValue::new(&analysis.format_measure_name("Test MSE"), test, &analysis.mse_unit())
    }));
    if !analysis.settings.includes_graph_part(GraphPart::Mse) {
        scores.retain(|score| !score.label.contains("MSE"));
    }
    if visible.curve_id.find_group_style(analysis).is_some() {
        // Without its RMSE, a group usually fits on one line.
        scores.retain(|score| !score.label.starts_with("RMSE"));
    }
    LegendEntry {
        style: Some(visible.curve_id.plot_line_style(analysis, PALETTE)),
        group: visible.curve_id.find_group_style(analysis),
        name: analysis.format_curve_name(visible.curve_id),
        equation: match visible.curve_id.fit_kind() == Some(FitKind::Best)
            && analysis.visible_groups().count() > MAX_GROUPS_WITH_EQUATIONS
        {
            true => String::new(),
            false => Equations::new(analysis, visible).primary.to_string(),
        },
        scores: scores
            .iter()
            .filter(|score| score.value.is_some())
            .map(FormattedValue::to_plain_text)
            .collect(),
    }
}

/// Lists each curve, and then each visible group that has no curve.
fn build_legend(analysis: &FitAnalysis) -> Vec<LegendEntry> {
    let lacks_curve = |group: &&FitGroup| {
        analysis.is_grouped()
            && analysis
                .curves
                .iter()
                .all(|visible| visible.curve_id.group_index() != Some(group.index))
    };
    let groups = analysis.visible_groups().filter(lacks_curve).map(|group| LegendEntry {
        style: None,
        group: Some(GroupStyle::new(group.index)),
        name: group.name.clone(),
        equation: if analysis.shows_best_fit() { "not fitted" } else { "" }.into(),
        scores: Vec::new(),
    });
    analysis
        .curves
        .iter()
        .map(|visible| build_legend_entry(analysis, visible))
        .chain(groups)
        .collect()
}

fn format_point_counts(analysis: &FitAnalysis) -> String {
    let (points, table) = (&analysis.problem.points, &analysis.dataset.table);
    let mut note = format_count_with_noun(points.training.len(), "point");
    if analysis.is_grouped() {
        note +=
            &format!(" in {}", format_count_with_noun(analysis.visible_groups().count(), "group"));
    }
    if !points.test.is_empty() {
        note += &format!(", and {} in the test set", format_count(points.test.len()));
    }
    if !points.out_of_range.is_empty() {
        note += &format!(
            "; {} outside the fitted range, in grey",
            format_count(points.out_of_range.len())
        );
    }
    if points.hidden_count > 0 {
        note += &format!("; {} in hidden groups", format_count(points.hidden_count));
    }
    let row_count = table.row_count() - points.filtered_rows.count;
    let (total, noun) = match points.y_columns.len() {
        0 => (row_count, "row"),
        column_count => (row_count * column_count, "cell"),
    };
    let used = points.training.len() + points.held_out_count() + points.hidden_count;
    if let skipped @ 1.. = total.saturating_sub(used) {
        note += &format!("; {} not used", format_count_with_noun(skipped, noun));
    }
    note + "."
}

/// Returns `Name: `, to precede a group's results. Empty for ungrouped data.
fn format_group_prefix(group: &FitAnalysis) -> String {
    group.selected_group.as_ref().map(|group| format!("{}: ", group.name)).unwrap_or_default()
}

/// Adds `formula` and each group's estimates. `reports` has each group's prefix and rows.
fn add_estimates(
    layout: &mut ExportLayout,
    formula: Option<&TypesetText>,
    reports: &[(&str, &[ReportRow])],
) {
    let mut tokens = Vec::from_iter(formula.map(ToString::to_string));
    for &(prefix, rows) in reports {
        let separator = if prefix.is_empty() { ":" } else { " =" };
        if !prefix.is_empty() {
            layout.add_result(&std::mem::take(&mut tokens), TOKEN_SEPARATOR);
        }
        for (index, row) in rows.iter().enumerate() {
            let prefix = if index == 0 { prefix } else { "" };
            tokens.push(format!("{prefix}{}{separator} {}", row.label, row.estimate));
        }
    }
    layout.add_result(&tokens, TOKEN_SEPARATOR);
}

/// `groups` is the result of `FitAnalysis::list_group_analyses`.
fn add_results(layout: &mut ExportLayout, analysis: &FitAnalysis, groups: &[FitAnalysis]) {
    let build_report = |group| Some((format_group_prefix(group), FitReport::new(group)?));
    let reports: Vec<(String, FitReport)> = groups.iter().filter_map(build_report).collect();
    if let Some((_, first)) = reports.first() {
        // A line's parameters are named by their roles, so its formula adds nothing.
        let formula = (analysis.settings.model != Model::Line).then_some(&first.formula);
        let rows = reports.iter().map(|(prefix, report)| (prefix.as_str(), &report.rows[..]));
        add_estimates(layout, formula, &rows.collect::<Vec<_>>());
        let rows = (reports.iter()).filter_map(|(prefix, report)| {
            Some((prefix.as_str(), &report.secondary.as_ref()?.1[..]))
        });
        let formula = first.secondary.as_ref().map(|(formula, _)| formula);
        add_estimates(layout, formula, &rows.collect::<Vec<_>>());
    }
    if let Some(test) = GroupTest::new(analysis) {
        layout.add_sentence(&test.to_plain_text());
    }
    let predicts_by_group =
        analysis.predictor().is_some_and(|visible| visible.curve_id.fit_kind().is_some());
    for source in if predicts_by_group { groups } else { std::slice::from_ref(analysis) } {
        for sentence in PredictCard::new(source).format_summaries() {
            layout.add_sentence(&(format_group_prefix(source) + &sentence));
        }
    }
    for sentence in UnknownsCard::new(analysis).format_summaries(MAX_LISTED_UNKNOWNS) {
        layout.add_sentence(&sentence);
    }
}

/// Lists the best fits' notes and warnings. One that applies to every group is listed once.
fn list_fit_notes(groups: &[FitAnalysis]) -> Vec<String> {
    let list_notes = |group| {
        BestFitCard::new(group)
            .map(|best| [best.card.notes, best.card.warnings].concat())
            .unwrap_or_default()
    };
    let (by_group, mut notes) = (Vec::from_iter(groups.iter().map(list_notes)), Vec::new());
    for (index, group_notes) in by_group.iter().enumerate() {
        for note in group_notes {
            match by_group.iter().all(|others| others.contains(note)) {
                true => notes.extend((index == 0).then(|| note.clone())),
                false => notes.push(format_group_prefix(&groups[index]) + note),
            }
        }
    }
    notes
}

fn add_caption(
    layout: &mut ExportLayout,
    analysis: &FitAnalysis,
    groups: &[FitAnalysis],
    static_layer: &StaticLayer,
) {
    let mut notes = vec![format_point_counts(analysis)];
    if static_layer.uncertainties.is_some() {
        notes.push(match static_layer.is_above_curves() {
            true => "The bars are the stated uncertainties.".into(),
            false => "The stated uncertainties are not drawn.".into(),
        });
    }
    notes.extend(list_fit_notes(groups));
    let has_errors =
        |group: &FitAnalysis| group.best.fit().is_some_and(|fit| fit.covariance.is_some());
    if groups.iter().any(has_errors) && analysis.shows_best_fit() {
        notes.push(format!("{}; each ± is one standard error.", get_method_name(analysis)));
        notes.extend(
            analysis
                .settings
                .display
                .is_on(DisplayToggle::ConfidenceBand)
                .then(|| "The band is the mean’s 95% confidence interval.".into()),
        );
    }
    let includes_mse = analysis.settings.includes_graph_part(GraphPart::Mse);
    if includes_mse && !analysis.rules.hide_mse && !analysis.curves.is_empty() {
        notes.push("MSE is the mean squared error.".into());
    }
    if InfluenceCard::new(analysis).is_some_and(|card| !card.points.is_empty()) {
        notes.push(
            "Ringed points, with their row numbers, have a Cook’s distance above 4/n.".into(),
        );
    }
    if analysis.groups.iter().any(|group| !analysis.get_drawn_replicates(group).is_empty()) {
        notes.push("Each faint curve is the fit to a bootstrap resample.".into());
    }
    notes.extend(describe_filter(analysis));
    notes.extend(describe_time_units(analysis));
    notes.extend(
        analysis
            .next_fit_request()
            .filter(|_| !analysis.requested_fits.is_empty())
            .map(|_| "A line that was still being found is not shown.".into()),
    );
    notes.extend(analysis.problem.domain_error.as_ref().map(|error| error.message.clone()));
    notes.extend(
        list_omissions(analysis, static_layer).into_iter().map(|omission| omission.message),
    );
    layout.add_note(&notes.join(" "));
}

pub(super) fn populate_layout(layout: &mut ExportLayout, analysis: Shared<FitAnalysis>) {
    let mut static_layer = StaticLayer::new(&analysis);
    static_layer.replicates.iter_mut().for_each(|means| means.shows_readings = false);
    let has_residual_plot = analysis.settings.includes_graph_part(GraphPart::ResidualPlot);
    if has_residual_plot {
        static_layer.reserve_residual_label_width();
    }
    layout.width = WIDTH;
    layout.legend = build_legend(&analysis);
    let groups = analysis.list_group_analyses();
    add_results(layout, &analysis, &groups);
    if analysis.settings.includes_graph_part(GraphPart::Caption) {
        add_caption(layout, &analysis, &groups, &static_layer);
    }
    let residuals = has_residual_plot.then(|| ResidualPlot::new(&analysis, &static_layer, None));
    let curve_layer = CurveLayer {
        analysis: analysis.clone(),
        static_layer: static_layer.clone(),
        group_labels: GroupLabelBounds::default(),
        highlight: HighlightState { is_export: true, ..HighlightState::default() },
    };
    let mut layers = [Layer::new(static_layer.clone()), Layer::new(curve_layer)];
    if static_layer.is_above_curves() {
        layers.reverse();
    }
    let layers = layers.into_iter().chain(build_influence_layer(&analysis, &static_layer.axes));
    layout.add_charts(layers.map(|layer| (layer, [0.0, 1.0])), CHART_HEIGHT);
    add_diagnostic_charts(layout, &analysis, residuals.flatten());
}
