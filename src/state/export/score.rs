//! Writes the Score view's per-row calculations for each model.

use super::rows::{TableWriter, describe_skipped_row};
use crate::core::measures::Measure;
use crate::state::score::{RowError, ScoreAnalysis, ScoredModel};

pub(crate) fn write_calculations(writer: &mut TableWriter, analysis: &ScoreAnalysis) {
    let (table, comparison) = (&analysis.dataset.table, &analysis.comparison);
    let models = &comparison.columns[1..];
    writer.write_text(&analysis.actual_column().label());
    for model in models.iter().map(|&index| analysis.column(index)) {
        writer.write_text(&model.label());
        writer.write_text(&format!("{} residual", model.name));
        writer.write_text(&format!("{} squared error", model.name));
    }
    writer.write_text("Note");
    for row in 0..table.row_count() {
        writer.start_data_row(row);
        let actual = analysis.actual_column().values[row];
        let is_scored = comparison.rows.find_row_index(row).is_some();
        writer.write_number(actual);
        for &model in models {
            let predicted = analysis.column(model).values[row];
            let row_error = RowError { row, actual, predicted };
            writer.write_numbers(match is_scored {
                true => [predicted, row_error.error(), row_error.square()],
                false => [predicted, f64::NAN, f64::NAN],
            });
        }
        if !is_scored {
            writer.write_text(describe_skipped_row(table, row));
        }
    }
    write_totals(writer, analysis, models);
}

/// Writes each metric in its model's squared error column. MAPE is written as a fraction.
fn write_totals(writer: &mut TableWriter, analysis: &ScoreAnalysis, models: &[usize]) {
    let mut write_total = |label: &str, total: &dyn Fn(&ScoredModel) -> Option<f64>| {
        writer.start_summary_row(label);
        writer.write_blanks(1);
        for &column in models {
            let model = analysis.comparison.find_model(column);
            writer.write_blanks(2);
            writer.write_number(model.and_then(|model| total(model)).unwrap_or(f64::NAN));
        }
    };
    write_total("Sum", &|model| Some(model.scores.sum_of_squares));
    write_total("Count", &|model| Some(model.scores.count as f64));
    for measure in Measure::ALL {
        write_total(measure.name(), &|model| model.value(measure));
    }
    if analysis.needs_actual_column() {
        return;
    }
    let (ranking, measure_name) = (&analysis.ranking, analysis.ranking.measure.inline_name());
    let find_entry =
        |model: &ScoredModel| (ranking.models()).find(|entry| entry.model.column == model.column);
    let rank = |model: &ScoredModel| Some(find_entry(model)?.rank? as f64);
    write_total(&format!("Rank by {measure_name} (guessing the mean counts)"), &rank);
    if models.len() > 1 {
        let difference = |model: &ScoredModel| find_entry(model)?.difference;
        write_total(&format!("Gap in {measure_name}"), &|model| Some(difference(model)?.estimate));
        write_total("Its 95% confidence interval, from", &|model| {
            Some(difference(model)?.interval?.low)
        });
        write_total("Its 95% confidence interval, to", &|model| {
            Some(difference(model)?.interval?.high)
        });
    }
}
