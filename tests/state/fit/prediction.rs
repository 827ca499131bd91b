//! The Predict card, checked against ../shared/worked-fits.md.

use mse_lab::core::data::Column;
use mse_lab::core::models::{INTERCEPT, Model};
use mse_lab::core::numeric::Axis;
use mse_lab::core::text::ColumnType;
use mse_lab::plot::export::{build_export_layout, render_svg};
use mse_lab::state::document::{CurveId, DisplayToggle, Preset, UserCurveId};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::{PredictCard, PredictRow, parse_coordinate};

use super::support::{FitFixture, assert_near};

fn request_prediction(lab: &mut FitFixture, axis: Axis, text: &str) -> PredictRow {
    let value = parse_coordinate(text, lab.analyse().column(axis)).unwrap();
    PredictCard::new(&lab.apply(FitAction::SetPredictionInput(axis, value)).analyse()).rows[axis]
        .clone()
}

fn get_predicted_value(row: &PredictRow) -> f64 {
    row.result.as_ref().unwrap().value.unwrap()
}

#[test]
fn the_best_fit_predicts_with_both_intervals() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let row = request_prediction(lab.show(DisplayToggle::BestFit), Axis::X, "4.5");
    assert_near(get_predicted_value(&row), 6.7047619048, 1e-10);
    let bounds =
        row.intervals.iter().flat_map(|(_, bounds)| bounds).map(|bound| bound.value.unwrap());
    bounds
        .zip([2.8138508007, 10.5956730088, 5.0408371771, 8.3686866324])
        .for_each(|(bound, expected)| assert_near(bound, expected, 1e-9));
    assert_eq!((row.intervals.len(), row.note.as_str()), (2, "Within the data."));
}

#[test]
fn only_visible_curves_are_used_for_prediction() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let row = request_prediction(
        lab.apply(FitAction::SetPredictor(CurveId::User(UserCurveId::Green))),
        Axis::X,
        "4.5",
    );
    assert_eq!((get_predicted_value(&row), row.intervals.len()), (6.5, 0));
    assert_eq!(
        get_predicted_value(&request_prediction(
            lab.apply(FitAction::SetHidden(UserCurveId::Green, true)),
            Axis::X,
            "4.5"
        )),
        6.75
    );
    assert_eq!(
        request_prediction(lab.apply(FitAction::SetHidden(UserCurveId::Red, true)), Axis::X, "4.5")
            .result,
        None
    );
}

#[test]
fn inverse_prediction_gives_x_with_its_standard_error() {
    let mut lab = FitFixture::from_preset(Preset::Calibration);
    for (fixed, x, error) in
        [(None, 6.7186027169, 0.1366964385), (Some(0.0), 6.7350391203, 0.1246666875)]
    {
        let row = request_prediction(
            lab.apply(FitAction::FixParameter(INTERCEPT, fixed)),
            Axis::Y,
            "0.35",
        );
        assert_near(get_predicted_value(&row), x, 1e-10);
        assert_near(row.error.unwrap().value.unwrap(), error, 1e-9);
    }
    assert_eq!(
        request_prediction(&mut lab, Axis::Y, "0,35").format_result().unwrap(),
        "6.74 ± 0.12 mg/L"
    );
}

#[test]
fn inverse_prediction_reports_multiple_or_no_solutions() {
    let mut cooling = FitFixture::from_preset(Preset::Cooling);
    assert_near(
        get_predicted_value(&request_prediction(&mut cooling, Axis::Y, "50")),
        18.699773,
        1e-7,
    );
    assert!(request_prediction(&mut cooling, Axis::Y, "10").note.starts_with("There is no answer"));
    let mut parabola =
        FitFixture::from_points(&[(0.0, 0.0), (1.0, 3.0), (2.0, 4.0), (3.0, 3.0), (4.0, 0.0)]);
    let row = request_prediction(
        parabola.show(DisplayToggle::BestFit).apply(FitAction::SetModel(Model::Polynomial(2))),
        Axis::Y,
        "3",
    );
    assert_near(get_predicted_value(&row), 1.0, 1e-9);
    assert!(row.note.ends_with("There are several answers: also 3."), "{}", row.note);
}

#[test]
fn the_viewport_expands_to_include_an_extrapolation() {
    let mut lab = FitFixture::from_preset(Preset::Moore);
    let row = request_prediction(&mut lab, Axis::X, "2040");
    let viewport = lab.analyse().viewport;
    assert!(row.note.starts_with("Outside the data") && row.input_text == "2040");
    assert!(
        viewport.x.interval.contains(69.0)
            && viewport.y.interval.contains(get_predicted_value(&row))
    );
}

#[test]
fn prediction_parses_and_formats_dates() {
    let dates = Column {
        column_type: ColumnType::Date,
        ..Column::new("Day", "", vec![2021.0, 2022.0, 2023.0])
    };
    let mut lab = FitFixture::from_columns(vec![
        dates,
        Column::new("Price", "$", vec![1000.0, 2000.0, 3000.0]),
    ]);
    assert_eq!(
        request_prediction(&mut lab, Axis::X, "1 Jan 2025").format_result().unwrap(),
        "$5,000"
    );
    assert_eq!(request_prediction(&mut lab, Axis::Y, "$4,000").result.unwrap().text, "2024-01-01");
}

#[test]
fn a_precise_prediction_keeps_its_digits_in_the_card_the_report_and_the_graph() {
    let mut lab = FitFixture::from_columns(vec![
        Column::new("Temperature", "°C", vec![20.0, 30.0, 40.0, 50.0, 60.0, 70.0]),
        Column::new("Length", "mm", vec![1000.02, 1000.24, 1000.49, 1000.70, 1000.95, 1001.16]),
    ]);
    let row = request_prediction(&mut lab, Axis::X, "35");
    let bounds = row.intervals.iter().flat_map(|(_, bounds)| bounds).map(|bound| &bound.text);
    assert_eq!(Vec::from_iter(bounds), ["1000.330", "1000.397", "1000.349", "1000.378"]);
    let expected = "1000.364 mm; 95% prediction interval (one new point): 1000.330 to 1000.397";
    assert!(lab.build_report().text.contains(expected));
    let svg = render_svg(&build_export_layout(lab.0.document(), &lab.0.memo));
    // The sentence wraps, so the lines of text are joined.
    let lines: Vec<&str> = svg.lines().filter(|line| !line.starts_with('<')).collect();
    assert!(lines.join(" ").contains(expected), "{lines:?}");
    // A curve without errors resolves the range of the data.
    lab.apply(FitAction::StartManualFit).set_line(UserCurveId::Red, 0.023, 999.56);
    assert_eq!(request_prediction(&mut lab, Axis::X, "35").format_result().unwrap(), "1000.365 mm");
}

#[test]
fn a_predicted_date_is_rounded_to_its_error() {
    let dates = Column {
        column_type: ColumnType::Date,
        ..Column::new("Day", "", vec![2021.0, 2022.0, 2023.0, 2024.0])
    };
    let heights = Column::new("Height", "cm", vec![100.1, 109.9, 119.9, 130.1]);
    let mut lab = FitFixture::from_columns(vec![dates, heights]);
    let row = request_prediction(&mut lab, Axis::Y, "116.5");
    assert_eq!(row.format_result().unwrap(), "2022-08-26 ± 5.8 days");
}
