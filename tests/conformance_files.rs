//! Imports and fits unmodified published files with the code of the `fit` example.
//! Run with `MSE_LAB_CONFORMANCE=DIRECTORY cargo test --test conformance_files -- --ignored`.

#[expect(dead_code, reason = "the example's main is not called")]
#[path = "../examples/fit.rs"]
mod fit;

use std::path::{Path, PathBuf};

use fit::{FitOptions, FitOutput};
use mse_lab::core::models::{INTERCEPT, SLOPE};
use mse_lab::import::join::join_predictions;
use mse_lab::import::{ImportOverrides, import_table};
use mse_lab::state::document::{Dataset, Document, ViewSettings};
use mse_lab::state::score::{ScoreAction, ScoreAnalysis};
use mse_lab::state::session::Memo;
use serde_json::Value;

fn resolve_path(file: &str) -> PathBuf {
    let directory = std::env::var_os("MSE_LAB_CONFORMANCE");
    PathBuf::from(directory.expect("MSE_LAB_CONFORMANCE names the folder of conformance files"))
        .join(file)
}

fn read_json(file: &str) -> Value {
    serde_json::from_slice(&std::fs::read(resolve_path(file)).unwrap()).unwrap()
}

fn fit_file(file: &str, arguments: &[&str]) -> FitOutput {
    let arguments = arguments.iter().map(|argument| argument.to_string());
    let arguments = [resolve_path(file).display().to_string()].into_iter().chain(arguments);
    let fit = FitOptions::parse(arguments).unwrap().run_fit();
    fit.unwrap_or_else(|message| panic!("{file}: {message}"))
}

fn assert_close(actual: f64, expected: f64, label: &str) {
    let error = ((actual - expected) / expected).abs();
    assert!(error < 1e-10, "{label}: {actual} instead of {expected}");
}

fn assert_fit(fit: &FitOutput, expected: &Value, file: &str) {
    assert_eq!(expected["n"], fit.used_row_count, "{file}");
    for (key, actual) in [
        ("slope", fit.best.curve.values[SLOPE]),
        ("intercept", fit.best.curve.values[INTERCEPT]),
        ("mse", fit.mse),
    ] {
        assert_close(actual, expected[key].as_f64().unwrap(), &format!("{file} {key}"));
    }
}

#[test]
#[ignore = "needs MSE_LAB_CONFORMANCE"]
fn published_files_give_their_expected_fits() {
    let cases = read_json("published/expected.json");
    assert!(!cases.as_array().unwrap().is_empty());
    for case in cases.as_array().unwrap() {
        let [file, x, y] = ["file", "x", "y"].map(|key| case[key].as_str().unwrap());
        let fit = fit_file(&format!("published/{file}"), &[x, y]);
        assert_fit(&fit, case, file);
        assert_eq!(case["rows_skipped"], fit.skipped_row_count, "{file}");
    }
}

#[test]
#[ignore = "needs MSE_LAB_CONFORMANCE"]
fn the_world_bank_file_gives_its_fit_with_rows_and_columns_swapped() {
    const KEY: &str = "rows_and_columns_swapped_World_against_year";
    let cases = read_json("published/expected.json");
    let case = cases.as_array().unwrap().iter().find(|case| case.get(KEY).is_some()).unwrap();
    let file = format!("published/{}", case["file"].as_str().unwrap());
    let fit = fit_file(&file, &["Year", "World", "--swap"]);
    assert_fit(&fit, &case[KEY], &file);
    assert_close(fit.r_squared.unwrap(), case[KEY]["r2"].as_f64().unwrap(), "R²");
}

#[test]
#[ignore = "needs MSE_LAB_CONFORMANCE"]
fn nist_files_are_imported_without_their_preamble() {
    let certified = read_json("nist/certified.json");
    for (name, case) in certified.as_object().unwrap() {
        let fit = fit_file(&format!("nist/{name}.dat"), &["x", "y"]);
        assert_eq!(case["n"], fit.used_row_count, "{name}");
        assert_eq!(fit.skipped_row_count, 0, "{name}");
    }
    let norris = fit_file("nist/Norris.dat", &["x", "y"]);
    let coefficient =
        |key: &str| certified["Norris"]["coefficients"][key].as_str().unwrap().parse().unwrap();
    assert_close(norris.best.curve.values[INTERCEPT], coefficient("B0"), "Norris B0");
    assert_close(norris.best.curve.values[SLOPE], coefficient("B1"), "Norris B1");
}

/// Whether `text` contains the string `key` of `case`.
fn contains_field(text: &str, case: &Value, key: &str) -> bool {
    case[key].as_str().is_some_and(|substring| text.contains(substring))
}

/// Describes how the fit of the file at `path` differs from the result in `case`, if it does.
fn find_fit_mismatch(path: &Path, case: &Value) -> Option<String> {
    let arguments = [path.display().to_string(), "--region".into(), "GB".into()];
    let fit = match FitOptions::parse(arguments.into_iter()).unwrap().run_fit() {
        Err(message) if case["refused"] == true || contains_field(&message, case, "or_says") => {
            return None;
        }
        Err(message) => return Some(message),
        Ok(_) if case["refused"] == true => return Some("not refused".into()),
        Ok(fit) => fit,
    };
    let label_matches =
        |index: usize, key: &str| fit.labels[index].starts_with(case[key].as_str().unwrap());
    let (r_squared, slope) = (fit.r_squared.unwrap_or(f64::NAN), fit.best.curve.values[SLOPE]);
    let mut slopes_by_unit = case["slope_by_unit"].as_object().into_iter().flatten();
    let slope_in_unit = slopes_by_unit.find(|(unit, _)| fit.labels[1].contains(*unit));
    let expected_slope = slope_in_unit.map_or(&case["slope"], |(_, slope)| slope).as_f64();
    let is_expected = label_matches(0, "x")
        && label_matches(1, "y")
        && case["n"] == fit.used_row_count
        && (r_squared - case["r_squared"].as_f64().unwrap()).abs() < 1e-9
        && expected_slope.is_none_or(|expected| (slope / expected - 1.0).abs() < 1e-9)
        && (case["unit"].is_null() || contains_field(&fit.labels[1], case, "unit"))
        && (case["says"].is_null() || contains_field(&fit.notes.concat(), case, "says"));
    (!is_expected).then(|| {
        let FitOutput { labels, used_row_count, notes, .. } = &fit;
        format!("{labels:?}, n = {used_row_count}, R² = {r_squared}, slope = {slope}, {notes:?}")
    })
}

/// Describes how Score's view of the file at `path` differs from `case`, if it does.
fn find_score_mismatch(path: &Path, case: &Value) -> Option<String> {
    let bytes = std::fs::read(path).unwrap();
    let table = import_table(&bytes, &ImportOverrides::default(), &mut |_| ()).result.unwrap();
    let notes: String = table.notes.iter().map(|note| note.text.as_str()).collect();
    let mut document = Document::new_score(Dataset::from_user_table("Test", table));
    if let (Some(name), ViewSettings::Score(settings)) = (case["add"].as_str(), &document.settings)
    {
        let bytes = std::fs::read(path.with_file_name(name)).unwrap();
        let target = settings.join_target(&document.dataset.table);
        let join = match join_predictions(&target, (name, &bytes), &Default::default(), &mut |_| ())
        {
            Ok(join) if case["n"] == join.report.matched => join,
            Ok(join) => return Some(format!("{:?}", join.report)),
            Err(error) => return Some(error.to_string()),
        };
        let action = ScoreAction::AddPredictions(join.into());
        document = document.apply_action(action.into(), &Memo::default());
    }
    let analysis = ScoreAnalysis::new(&document, &Memo::default().score).unwrap();
    let models = analysis.comparison.models();
    let models: Vec<_> =
        models.map(|model| (analysis.model_name(model), model.scores.mse)).collect();
    let has_expected_mse = |&(name, mse): &(&str, f64)| {
        case["models"][name].as_f64().is_some_and(|expected| (mse / expected - 1.0).abs() < 1e-10)
    };
    let actual = &analysis.actual_column().name;
    let is_expected = case["actual"] == *actual
        && !analysis.needs_actual_column()
        && models.len() == case["models"].as_object().unwrap().len()
        && models.iter().all(has_expected_mse)
        && (case["says"].is_null() || contains_field(&notes, case, "says"));
    (!is_expected).then(|| format!("actual = {actual}, {models:?}, {notes}"))
}

/// Checks each file of `directory` against its `expected.json`.
fn assert_directory_conforms(directory: &str) {
    let cases = read_json(&format!("{directory}/expected.json"));
    let cases = cases.as_array().unwrap();
    assert!(!cases.is_empty());
    let find_mismatch = |case: &Value| {
        let path = resolve_path(directory).join(case["file"].as_str().unwrap());
        let mismatch = match case["view"] == "Score" {
            true => find_score_mismatch(&path, case),
            false => find_fit_mismatch(&path, case),
        };
        Some(format!("{}: {}", case["file"], mismatch?))
    };
    let mismatches: Vec<_> = cases.iter().filter_map(find_mismatch).collect();
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
#[ignore = "needs MSE_LAB_CONFORMANCE"]
fn typical_files_open_with_their_expected_results() {
    assert_directory_conforms("everyday");
}

#[test]
#[ignore = "needs MSE_LAB_CONFORMANCE"]
fn awkward_files_open_with_their_expected_results() {
    assert_directory_conforms("awkward-files");
}
