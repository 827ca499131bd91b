//! The Score view's exported image: the active model's charts, and the ranking.

use super::layout::{ExportLayout, LegendEntry};
use crate::core::measures::Measure;
use crate::core::text::{format_count, format_count_with_noun};
use crate::plot::layer::Layer;
use crate::plot::score::{ScatterPlot, SquaredErrorChart};
use crate::state::display::{FormattedValue, format_with_unit};
use crate::state::document::ScorePlot;
use crate::state::score::ScoreAnalysis;
use crate::state::score::cards::{
    ComparisonVerdict, DifferenceCell, INDEPENDENCE_NOTE, RankingCard, RankingRow,
    describe_error_concentration, list_notes,
};

const WIDTH: f64 = 1000.0;
const CHART_HEIGHT: f64 = 380.0;
const ERROR_PLOT_HEIGHT: f64 = 220.0;
const MAX_MODELS: usize = 20;

fn build_legend_entry(analysis: &ScoreAnalysis, row: &RankingRow) -> LegendEntry {
    let score = |readout: &FormattedValue| {
        let measure = (Measure::ALL.into_iter()).find(|measure| measure.name() == readout.label);
        let unit = measure?.unit(analysis.error_unit());
        (readout.value)
            .map(|_| format!("{} = {}", readout.label, format_with_unit(&readout.text, &unit)))
    };
    let mut scores: Vec<String> = row.values.iter().filter_map(score).collect();
    scores.extend(row.difference.as_ref().map(DifferenceCell::to_plain_text));
    LegendEntry {
        style: None,
        group: None,
        name: format!("{}  {}", row.rank, row.name).trim().into(),
        equation: String::new(),
        scores,
    }
}

fn add_ranking(layout: &mut ExportLayout, analysis: &ScoreAnalysis) {
    let Some(card) = RankingCard::new(analysis) else {
        let actual = &analysis.actual_column().name;
        return layout.add_note(&format!(
            "No model is ranked until {actual} is confirmed as the actual values."
        ));
    };
    let listed = (card.rows.iter().enumerate())
        .filter(|(index, row)| *index < MAX_MODELS || row.column.is_none());
    layout.legend = listed.map(|(_, row)| build_legend_entry(analysis, row)).collect();
    if let omitted @ 1.. = card.rows.len() - layout.legend.len() {
        layout.add_note(&format!("Models not listed: {}.", format_count(omitted)));
    }
    if let Some(ComparisonVerdict { headline: verdict, detail }) = ComparisonVerdict::new(analysis)
    {
        let text = format!("{}. {verdict} {detail}", card.caption);
        layout.add_sentence(&text);
    }
    layout.add_note(&format!("Gap: {}.", card.difference_heading));
    if card.has_intervals {
        layout.add_note(INDEPENDENCE_NOTE);
    }
}

pub(super) fn populate_layout(layout: &mut ExportLayout, analysis: &ScoreAnalysis) {
    layout.width = WIDTH;
    let plots = ScorePlot::ALL.map(|plot| ScatterPlot::new(analysis, plot));
    let (Some(bars), [Some(by_actual), Some(by_prediction), Some(in_order)], Some(errors)) =
        (SquaredErrorChart::new(analysis), plots, &analysis.errors)
    else {
        return layout.add_note("Nothing is scored.");
    };
    add_ranking(layout, analysis);
    let used = errors.model.scores.count;
    let mut rows = format_count_with_noun(used, "row");
    if let skipped @ 1.. = analysis.dataset.table.row_count() - used {
        rows += &format!(" used, {} skipped", format_count(skipped));
    }
    layout.add_note(&format!(
        "{rows}. The charts are of {}, and the bars are its squared errors. {} {}",
        analysis.column(errors.column).name,
        describe_error_concentration(analysis, errors),
        by_actual.caption(),
    ));
    layout.add_note(&list_notes(analysis).join(" "));
    let (left, right) = ([0.0, 0.47], [0.5, 1.0]);
    let charts = [(Layer::new(bars), left), (Layer::new(by_actual), right)];
    layout.add_charts(charts, CHART_HEIGHT);
    let charts = [(Layer::new(by_prediction), left), (Layer::new(in_order), right)];
    layout.add_charts(charts, ERROR_PLOT_HEIGHT);
}
