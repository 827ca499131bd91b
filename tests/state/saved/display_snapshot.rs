//! Snapshot of a document's displayed values, in the JSON format of `samples.json`.

use mse_lab::core::text::format_cell;
use mse_lab::state::class::{AnswerScores, ClassResults};
use mse_lab::state::document::{CurveId, DisplayToggle, Document, Section, UserCurveId};
use mse_lab::state::fit::FitAnalysis;
use mse_lab::state::score::ScoreAnalysis;
use mse_lab::state::session::Memo;
use serde_json::{Value, json};

pub fn capture_snapshot(document: &Document) -> Value {
    let (table, memo) = (&document.dataset.table, Memo::default());
    let last = table.row_count() - 1;
    let numeric = table.with_columns(&table.list_numeric_columns());
    let mut snapshot = json!({
        "title": document.dataset.title,
        "rows": table.row_count(),
        "columns": Vec::from_iter(numeric.columns.iter().map(|column| column.label())),
        "last row": Vec::from_iter(numeric.columns.iter().map(|c| format_cell(c.values[last], c.column_type))),
        "last name": table.get_row_label(last),
    });
    if let Some(exercise) = document.assignment() {
        let spec = &exercise.spec;
        snapshot["exercise"] = json!({
            "title": spec.title,
            "instruction": spec.instruction,
            "lock data": spec.rules.lock_data,
            "hide best fit": spec.rules.hide_best_fit,
        });
    }
    if let Some(exercise) = document.teacher_exercise() {
        let results = ClassResults::new(exercise).unwrap();
        let submissions = results.answers.iter();
        snapshot["answers"] = submissions
            .map(|submission| json!([submission.name, submission.curve.values]))
            .collect();
        let mses =
            |scores: AnswerScores| [scores.training, scores.test].map(|set| set.map(|s| s.mse));
        let submissions = results.answers.iter();
        snapshot["answer MSEs"] =
            submissions.map(|submission| json!(mses(submission.scores))).collect();
        snapshot["rejected codes"] = results.rejected.len().into();
    }
    match FitAnalysis::compute_blocking(document, &memo.fit) {
        Some(analysis) => describe_fit(&analysis, &mut snapshot),
        None => describe_score(&ScoreAnalysis::new(document, &memo.score).unwrap(), &mut snapshot),
    }
    snapshot
}

fn describe_fit(analysis: &FitAnalysis, snapshot: &mut Value) {
    let (settings, display) = (&analysis.settings, analysis.settings.display);
    let toggles = [
        ("Log scale", display.is_on(DisplayToggle::LogY)),
        ("Squares", display.is_on(DisplayToggle::Squares)),
        ("Best fit", display.is_on(DisplayToggle::BestFit)),
        ("Least absolute error", display.is_on(DisplayToggle::LeastAbsolute)),
        ("Mean square", display.is_on(DisplayToggle::MeanSquare)),
        ("Residual plot", display.is_on(DisplayToggle::Residuals)),
        ("Error landscape", display.is_open(Section::Landscape)),
        ("Green is chosen", display.active_curve == Some(CurveId::User(UserCurveId::Green))),
        ("Show red line", !settings.curves[0].is_hidden),
        ("Show green line", !settings.curves[1].is_hidden),
    ];
    snapshot["on"] = toggles.iter().filter(|toggle| toggle.1).map(|toggle| toggle.0).collect();
    snapshot["model"] = settings.model.name().into();
    snapshot["parameters"] = settings.model.parameters().into();
    snapshot["learning rate"] = settings.learning_rate.into();
    snapshot["zoom"] = json!(Vec::from_iter(
        settings.zoom.map(|zoom| { zoom.map(|interval| [interval.low, interval.high]) })
    ));
    let values = &mut snapshot["figures"];
    values["point-count"] = analysis.problem.point_count().into();
    for id in UserCurveId::ALL {
        let (curve, points) = (settings.curve(id), &analysis.problem.points);
        values[format!("{}-mse", id.lowercase_name())] =
            curve.compute_scores(&points.training.observations).unwrap().mse.into();
        if let Some(test) = curve.compute_scores(&points.test.observations) {
            values[format!("{}-mse-unseen", id.lowercase_name())] = test.mse.into();
        }
    }
    if let Some(best) = analysis.best.fit() {
        values["best-mse"] = best.scores.mse.into();
    }
    if let Some(lad) = analysis.find_curve(CurveId::LEAST_ABSOLUTE) {
        values["lad-mae"] = lad.scores.training.ready().unwrap().mae.into();
    }
}

fn describe_score(analysis: &ScoreAnalysis, snapshot: &mut Value) {
    let ranking = analysis.ranking.models().map(|model| &model.model);
    snapshot["actual"] = analysis.settings.actual.into();
    snapshot["examined"] = analysis.settings.active_model.into();
    snapshot["models"] = ranking.map(|model| json!([model.column, model.scores.mse])).collect();
}

/// Compares numbers with relative tolerance 1e-12. Ignores keys absent from `expected`.
fn json_matches(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Number(actual), Value::Number(expected)) => {
            let [actual, expected] = [actual, expected].map(|number| number.as_f64().unwrap());
            (actual - expected).abs() <= 1e-12 * expected.abs()
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(a, b)| json_matches(a, b))
        }
        (_, Value::Object(expected)) => {
            expected.iter().all(|(key, value)| json_matches(&actual[key], value))
        }
        _ => actual == expected,
    }
}

pub fn assert_snapshot(document: &Document, expected: &Value, name: &str) {
    let (actual, mut expected) = (capture_snapshot(document), expected.clone());
    // In version 1, the least-MAE toggle also enabled the best fit. They are now independent.
    if let Some(enabled) = expected.get_mut("on").and_then(Value::as_array_mut)
        && let Some(index) = enabled.iter().position(|name| name == "Least absolute error")
        && !enabled.contains(&"Best fit".into())
    {
        enabled.insert(index, "Best fit".into());
    }
    assert!(json_matches(&actual, &expected), "{name}:\n{actual}\n{expected}");
}
