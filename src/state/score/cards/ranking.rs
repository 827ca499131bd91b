//! The ranking as a table.

use super::measure_tiles::{format_difference, format_difference_unit, format_distinguishable};
use crate::core::data::Column;
use crate::core::measures::{Measure, PairedDifference};
use crate::core::text::format_count;
use crate::state::display::{FormattedValue, NumberPair};
use crate::state::score::analysis::ScoreAnalysis;
use crate::state::score::ranking::RankingEntry;

#[derive(Clone, Debug, PartialEq)]
pub struct RankingCard {
    pub caption: String,
    /// Measure names with units. The ranking's measure is first.
    pub headings: Vec<String>,
    pub difference_heading: String,
    pub has_intervals: bool,
    pub rows: Vec<RankingRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RankingRow {
    /// `None` for the baseline.
    pub column: Option<usize>,
    pub is_active: bool,
    /// `2`, or `2=` in a tie. Empty for an unranked model.
    pub rank: String,
    pub name: String,
    /// The length of its bar, from 0 to 1.
    pub bar_fraction: f64,
    /// One value per heading.
    pub values: Vec<FormattedValue>,
    pub difference: Option<DifferenceCell>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DifferenceCell {
    pub estimate: FormattedValue,
    /// `−225 to 395`.
    pub interval: Option<String>,
    pub is_inconclusive: bool,
}

impl DifferenceCell {
    /// `gap +85 (−225 to 395), too close to call`.
    pub(crate) fn to_plain_text(&self) -> String {
        let mut text = format!("gap {}", NumberPair::from_estimate(&self.estimate, None));
        text.extend(self.interval.iter().map(|interval| format!(" ({interval})")));
        text.extend(self.is_inconclusive.then_some(", too close to call"));
        text
    }
}

/// False for a compact table with one model ranked by MSE: its ranking is in a collapsed section.
pub fn is_ranking_visible(analysis: &ScoreAnalysis) -> bool {
    let settings = &analysis.settings;
    !analysis.is_compact() || settings.predicted.len() > 1 || settings.rank_by != Measure::Mse
}

fn format_heading(name: &str, unit: &str) -> String {
    Column::new(name, unit, Vec::new()).label()
}

fn build_difference_cell(measure: Measure, gap: PairedDifference) -> DifferenceCell {
    let formatted = format_difference(measure, gap);
    let interval = formatted.format_interval();
    let mut estimate = FormattedValue { value: Some(gap.estimate), ..formatted.value };
    if gap.estimate > 0.0 && estimate.text.contains(|digit| matches!(digit, '1'..='9')) {
        estimate.text.insert(0, '+');
    }
    DifferenceCell {
        estimate,
        interval,
        is_inconclusive: gap.interval.is_some() && !gap.is_significant(),
    }
}

impl RankingCard {
    /// `None` when nothing is scored, or the actual column is unconfirmed.
    pub fn new(analysis: &ScoreAnalysis) -> Option<Self> {
        let (ranking, unit) = (&analysis.ranking, analysis.error_unit());
        let best = analysis.best_model().filter(|_| !analysis.needs_actual_column())?;
        let (rank_by, entries) = (ranking.measure, &ranking.entries);
        let others = Measure::PRIMARY.into_iter().filter(|&other| other != rank_by);
        let collect_values = |measure| {
            let values = entries.iter().filter_map(|entry| entry.model.value(measure));
            (measure, values.collect())
        };
        let measures: Vec<(Measure, Vec<f64>)> =
            [rank_by].into_iter().chain(others).map(collect_values).collect();
        let loss =
            |entry: &RankingEntry| entry.value.map_or(0.0, |v| rank_by.distance_from_ideal(v));
        let max_loss = entries.iter().map(loss).fold(f64::MIN_POSITIVE, f64::max);
        let active = analysis.errors.as_ref().map(|errors| errors.column);
        let row = |entry: &RankingEntry| {
            let model = &entry.model;
            let format_value = |(measure, others): &(Measure, Vec<f64>)| {
                let formatter = |value| format_distinguishable(*measure, value, others);
                FormattedValue::with_formatter(
                    measure.name(),
                    model.value(*measure).into(),
                    "",
                    &formatter,
                )
            };
            let tie = if ranking.is_tied(entry) { "=" } else { "" };
            RankingRow {
                column: model.column,
                is_active: model.column == active,
                rank: entry.rank.map_or_else(String::new, |rank| format_count(rank) + tie),
                name: analysis.model_name(model).into(),
                bar_fraction: loss(entry) / max_loss,
                values: measures.iter().map(format_value).collect(),
                difference: entry.difference.map(|gap| build_difference_cell(rank_by, gap)),
            }
        };
        let label =
            |(measure, _): &(Measure, _)| format_heading(measure.name(), &measure.unit(unit));
        let has_intervals = (entries.iter())
            .any(|entry| entry.difference.is_some_and(|gap| gap.interval.is_some()));
        let heading = format!("Behind {}", analysis.model_name(best));
        let heading = format_heading(&heading, &format_difference_unit(analysis, rank_by));
        Some(Self {
            caption: format!("Models, ranked by {}", rank_by.inline_name()),
            headings: measures.iter().map(label).collect(),
            difference_heading: heading
                + if has_intervals { ", with 95% confidence interval" } else { "" },
            has_intervals,
            rows: entries.iter().map(row).collect(),
        })
    }
}
