//! The text and select options of the three Score plots.

use super::error_summary::describe_row;
use crate::core::text::format_count_with_noun;
use crate::state::document::ScorePlot;
use crate::state::score::analysis::ScoreAnalysis;

pub struct PlotText {
    pub name: &'static str,
    /// The text alternative, for screen readers.
    pub description: String,
    /// The description of the hovered row.
    pub hovered_row_text: Option<String>,
}

impl PlotText {
    /// `None` when nothing is scored.
    pub(crate) fn new(
        analysis: &ScoreAnalysis,
        plot: ScorePlot,
        hovered_row: Option<usize>,
    ) -> Option<Self> {
        let errors = analysis.errors.as_ref()?;
        let name = match plot {
            ScorePlot::PredictedByActual => "Predicted against actual",
            ScorePlot::ErrorByPrediction => "Residuals against the prediction",
            ScorePlot::ErrorInOrder => "Residuals in order",
        };
        let describe = |row| describe_row(analysis, errors, row);
        let description = format!(
            "Plot of {} for {}, with the line of perfect prediction. {}",
            name.to_ascii_lowercase(),
            format_count_with_noun(errors.model.scores.count, "row"),
            match errors.find_largest_errors().first() {
                Some(&largest) => format!("Farthest from it is {}", describe(largest)),
                None => "Every point is on it.".into(),
            }
        );
        Some(Self {
            name,
            description,
            hovered_row_text: hovered_row.and_then(|row| errors.get_row_error(row)).map(describe),
        })
    }
}

/// The x-axis options of the ordered error plot: the row number, or an unscored column.
pub struct OrderSelect {
    pub labels: Vec<String>,
    pub columns: Vec<Option<usize>>,
    pub selected_index: usize,
}

impl OrderSelect {
    /// `None` when there is only one option.
    pub(crate) fn new(analysis: &ScoreAnalysis) -> Option<Self> {
        let settings = &analysis.settings;
        let is_selectable = |&index: &usize| {
            let is_scored =
                index == settings.actual || settings.predicted.binary_search(&index).is_ok();
            !is_scored || settings.order_column == Some(index)
        };
        let selectable =
            analysis.dataset.table.list_numeric_columns().into_iter().filter(is_selectable);
        let columns: Vec<Option<usize>> = [None].into_iter().chain(selectable.map(Some)).collect();
        let label = |column: &Option<usize>| {
            format!("By {}", column.map_or("row", |index| &analysis.column(index).name))
        };
        Some(Self {
            labels: columns.iter().map(label).collect(),
            selected_index: (columns.iter()).position(|&column| column == settings.order_column)?,
            columns: Some(columns).filter(|columns| columns.len() > 1)?,
        })
    }
}
