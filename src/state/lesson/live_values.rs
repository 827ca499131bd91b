//! Computes the lesson values that change when the reader edits a figure.

use super::named_values::NamedValues;
use super::scene::{Scene, find_outlier_row};
use crate::core::data::Table;
use crate::core::measures::Scores;
use crate::core::text::{format_for_input, format_percent};
use crate::state::document::{CurveId, Document, PointId, UserCurveId};
use crate::state::fit::FitAnalysis;

/// Maximum relative excess over the minimum MSE that passes the Moore's Law challenge.
pub(super) const CHALLENGE_MARGIN: f64 = 0.05;

/// Sets `prefix.mse` and similar keys for each name in the space-separated `measures`.
pub(super) fn set_scores(
    values: &mut NamedValues,
    prefix: &str,
    scores: Option<Scores>,
    measures: &str,
) {
    for measure in measures.split(' ') {
        let value = scores.map_or(f64::NAN, |scores| match measure {
            "sum" => scores.sum_of_squares,
            "rmse" => scores.rmse(),
            "mae" => scores.mae,
            _ => scores.mse,
        });
        values.set_number(prefix, measure, value);
    }
}

pub(super) fn get_scores(analysis: &FitAnalysis, curve_id: CurveId) -> Option<Scores> {
    analysis.find_curve(curve_id)?.scores.training.ready()
}

pub(super) fn compute_house_scores(table: &Table) -> Option<Scores> {
    Scores::from_predictions(&table.columns[0].values, &table.columns[1].values)
}

/// Writes the values for `scene`. `analysis` is that of `document`, or `None` in the Score view.
pub fn update_live_values(
    scene: Scene,
    document: &Document,
    analysis: Option<&FitAnalysis>,
    values: &mut NamedValues,
) {
    match (scene.0, analysis) {
        ("houses", _) => set_house_values(&document.dataset.table, values),
        ("even" | "uneven", Some(analysis)) => {
            let scores = get_scores(analysis, CurveId::User(UserCurveId::Red));
            set_scores(values, scene.0, scores, "mae mse rmse");
        }
        ("outlier", Some(analysis)) => set_outlier_values(analysis, values),
        ("challenge", Some(analysis)) => {
            let (advice, excess) = evaluate_challenge(analysis).unwrap_or(("far", f64::NAN));
            values.set("challenge.advice", advice);
            values.set("challenge.excess", &format_percent(excess));
        }
        _ => {}
    }
}

fn set_house_values(table: &Table, values: &mut NamedValues) {
    let [actual, predicted] = [0, 1].map(|column| &table.columns[column].values);
    for row in 0..table.row_count() {
        let (house, error) = (format!("house{}", row + 1), actual[row] - predicted[row]);
        values.set_number(&house, "actual", actual[row]);
        values.set_number(&house, "predicted", predicted[row]);
        values.set_number(&house, "error", error);
        values.set_number(&house, "square", error * error);
    }
    set_scores(values, "houses", compute_house_scores(table), "sum mse rmse mae");
}

fn set_outlier_values(analysis: &FitAnalysis, values: &mut NamedValues) {
    let point =
        find_outlier_row(&analysis.dataset.table).and_then(|row| analysis.point(PointId::Row(row)));
    values.set("outlier", &point.map_or("removed".into(), |point| format_for_input(point.y)));
    for (prefix, curve_id) in [("least-mse", CurveId::BEST), ("least-mae", CurveId::LEAST_ABSOLUTE)]
    {
        let equation = analysis
            .find_curve(curve_id)
            .map(|visible| visible.rounded_curve.format_equation().to_string());
        values.set_field(prefix, "equation", &equation.unwrap_or_default());
        set_scores(values, prefix, get_scores(analysis, curve_id), "mse mae");
    }
}

/// Returns the hint id for the green line, and its MSE's relative excess over the minimum.
fn evaluate_challenge(analysis: &FitAnalysis) -> Option<(&'static str, f64)> {
    let (moments, line) =
        (analysis.problem.moments?, analysis.settings.curve(UserCurveId::Green).line()?);
    let excess = moments.mse(line) / moments.min_mse - 1.0;
    excess.is_finite().then_some(())?;
    let best = moments.optimum;
    let slope_error = line.slope - best.slope;
    // Hints correct the slope first, leaving half of the margin for the intercept.
    let is_slope_wrong =
        moments.variance_x * slope_error * slope_error > 0.5 * CHALLENGE_MARGIN * moments.min_mse;
    let advice = match is_slope_wrong {
        _ if excess <= CHALLENGE_MARGIN => "done",
        true if slope_error < 0.0 => "steeper",
        true => "flatter",
        false if line.evaluate(best.origin) < best.intercept => "higher",
        false => "lower",
    };
    Some((advice, excess))
}
