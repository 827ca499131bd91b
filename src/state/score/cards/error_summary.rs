//! Sentences about one model's errors.

use crate::core::text::{
    format_cell, format_count, format_percent, format_score, format_significant,
};
use crate::state::score::analysis::ScoreAnalysis;
use crate::state::score::errors::{ModelErrors, RowError};

/// Formats `value` with six significant digits, or its whole integer part if that is longer.
pub fn format_intermediate_value(value: f64) -> String {
    match value.abs() {
        1e5..1e10 => format_score(value),
        _ => format_significant(value, 6),
    }
}

/// Describes how much the largest errors contribute to the sum of squares.
pub fn describe_error_concentration(analysis: &ScoreAnalysis, errors: &ModelErrors) -> String {
    let row_count = errors.model.scores.count;
    let format_fraction = |squares| format_percent(errors.compute_fraction(squares).unwrap_or(0.0));
    match &errors.find_largest_errors()[..] {
        [] => "Every squared error is zero.".into(),
        _ if !errors.has_bar_for_every_row() => {
            let outlier_text = match errors.outliers {
                (0, _) => "No row is off by more than twice the RMSE.".into(),
                (outlier_count, squares) => format!(
                    "Residuals above twice the RMSE are {} of the rows and {} of the sum.",
                    format_percent(outlier_count as f64 / row_count as f64),
                    format_fraction(squares)
                ),
            };
            format!(
                "The {} largest of {} make up {} of the sum. {outlier_text}",
                errors.bars.len(),
                format_count(row_count),
                format_fraction(errors.bars.iter().map(RowError::square).sum())
            )
        }
        [largest] => format!(
            "{} alone makes up {} of the sum.",
            analysis.format_row_label(largest.row),
            format_fraction(largest.square())
        ),
        tied => format!(
            "{} rows tie for the largest squared error, each with {} of the sum.",
            tied.len(),
            format_fraction(tied[0].square())
        ),
    }
}

/// Describes one row's actual value, prediction, error and fraction of the sum of squares.
pub(crate) fn describe_row(
    analysis: &ScoreAnalysis,
    errors: &ModelErrors,
    row_error: RowError,
) -> String {
    let column_type = analysis.actual_column().column_type;
    let fraction = errors.compute_fraction(row_error.square());
    format!(
        "{}: actual {}, predicted {}, residual {}{}.",
        analysis.format_row_label(row_error.row),
        format_cell(row_error.actual, column_type),
        format_cell(row_error.predicted, analysis.column(errors.column).column_type),
        format_intermediate_value(row_error.error()),
        fraction.map_or_else(String::new, |fraction| format!(
            ", {} of the sum",
            format_percent(fraction)
        ))
    )
}
