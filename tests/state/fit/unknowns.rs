//! Lists in Predict, and rows that have one coordinate. Reference values are from statsmodels.

use mse_lab::core::data::{Column, ReplicateBar};
use mse_lab::core::models::Model;
use mse_lab::core::numeric::Axis;
use mse_lab::state::document::{DatasetEdit, DisplayToggle, GroupBy, Preset, Uncertainty};
use mse_lab::state::fit::cards::{
    DerivedCard, PredictCard, UnknownRow, UnknownsCard, format_copied_report,
};
use mse_lab::state::fit::{FitAction, GroupAction};

use super::calculated_columns::add_column;
use super::derived_quantities::export_csv;
use super::support::{FitFixture, assert_near};

const MISSING: f64 = f64::NAN;
/// `(absorbance, concentration, standard error)`.
const UNKNOWNS: [(f64, f64, f64); 3] =
    [(0.15, 2.837261, 0.150429), (0.35, 6.718603, 0.136696), (0.58, 11.182146, 0.150552)];

#[expect(clippy::approx_constant, reason = "0.318 is a reading, not 1/π")]
fn open_calibration(extra_rows: &[(f64, f64)]) -> FitFixture {
    let absorbances = [0.109, 0.204, 0.318, 0.411, 0.527, 0.618];
    let standards = (1..=6).map(|index| 2.0 * f64::from(index)).zip(absorbances);
    let (x, y) = standards.chain(extra_rows.iter().copied()).unzip();
    FitFixture::from_columns(vec![
        Column::new("Concentration", "mg/L", x),
        Column::new("Absorbance", "", y),
    ])
}

pub fn enter_list(lab: &mut FitFixture, axis: Axis, text: &str) {
    let action = PredictCard::new(&lab.analyse()).rows[axis].parse_input(axis, text).unwrap();
    lab.apply(action);
}

fn list_rows(lab: &FitFixture) -> Vec<UnknownRow> {
    UnknownsCard::new(&lab.analyse()).tables.into_iter().flat_map(|table| table.rows).collect()
}

#[track_caller]
fn assert_row(row: &UnknownRow, value: f64, error: f64) {
    let estimate = row.estimate.as_ref().unwrap();
    assert_near(estimate.value.value.unwrap(), value, 1e-6);
    assert_near(estimate.error.as_ref().unwrap().value.unwrap(), error, 1e-5);
}

#[test]
fn a_typed_list_is_solved_saved_reported_and_exported() {
    let mut lab = open_calibration(&[]);
    enter_list(&mut lab, Axis::Y, "0.15, 0.35 0,58");
    let rows = list_rows(lab.reopen_from_link());
    assert_eq!(rows.len(), 3);
    for (row, (_, value, error)) in rows.iter().zip(UNKNOWNS) {
        assert_row(row, value, error);
    }
    assert_eq!(PredictCard::new(&lab.analyse()).rows.y.input_text, "0.15; 0.35; 0.58");
    assert_near(lab.analyse().prediction.unwrap().further_points[1].x, 11.182146, 1e-6);
    let report = format_copied_report(&lab.analyse());
    assert_eq!(report.matches("At Absorbance = ").count(), 3, "{report}");
    assert!(report.contains("At Absorbance = 0.58, Concentration is 11.18 ± 0.15 mg/L."));
    let csv = export_csv(&lab);
    assert!(csv.contains("Concentration (mg/L) at Absorbance = 0.58") && csv.contains("0.15055"));
    assert!(list_rows(lab.apply(FitAction::SwapColumns)).is_empty());
}

#[test]
fn rows_with_one_coordinate_are_filled_in_and_exported() {
    let mut extra_rows = UNKNOWNS.map(|(y, ..)| (MISSING, y)).to_vec();
    extra_rows.extend([(MISSING, 0.9), (5.0, MISSING), (MISSING, MISSING)]);
    let mut lab = open_calibration(&extra_rows);
    let rows = list_rows(&lab);
    let names: Vec<&str> = rows.iter().map(|row| row.name.as_str()).collect();
    assert_eq!(names, ["Row 11", "Row 7", "Row 8", "Row 9", "Row 10"]);
    assert_row(&rows[0], 0.2614428571, 0.00721071);
    for (row, (_, value, error)) in rows[1..].iter().zip(UNKNOWNS) {
        assert_row(row, value, error);
    }
    assert_eq!((rows[3].caveat, rows[4].caveat), ("", "outside the data"));

    let csv = export_csv(&lab);
    let find_cells = |prefix: &str| -> Vec<&str> {
        csv.lines().find(|line| line.contains(prefix)).unwrap().split(',').collect()
    };
    let (header, cells) = (find_cells("Row,"), find_cells("8,,0.35"));
    let get_number = |title: &str| -> f64 {
        cells[header.iter().position(|&other| other == title).unwrap()].parse().unwrap()
    };
    assert_near(get_number("Estimated Concentration (mg/L)"), 6.7186027169, 1e-9);
    assert_near(get_number("Standard error of the estimate"), 0.1366964385, 1e-8);

    lab.apply(DatasetEdit::ToggleExcluded(6));
    assert_eq!(list_rows(&lab).len(), 4);
}

#[test]
fn each_unknown_uses_the_fit_of_its_group() {
    let mut lab = FitFixture::from_columns(vec![
        Column::new("x", "", vec![1.0, 2.0, 3.0, 1.0, 2.0, 3.0, MISSING, MISSING]),
        Column::new("y", "", vec![1.0, 2.0, 3.0, 2.0, 4.0, 6.0, 3.0, 3.0]),
        Column::from_labels("Day", ["A", "A", "A", "B", "B", "B", "B", "A"]),
    ]);
    lab.apply(FitAction::SetColumn(Axis::X, 0)).apply(FitAction::SetColumn(Axis::Y, 1));
    enter_list(
        lab.apply(FitAction::Group(GroupAction::SetGroupBy(GroupBy::Column(2)))),
        Axis::X,
        "1 2",
    );
    let describe = |row: &UnknownRow| {
        (row.group.clone().unwrap().1, row.estimate.clone().unwrap().value.value.unwrap())
    };
    let expected = [("A", 1.0), ("B", 2.0), ("A", 2.0), ("B", 4.0), ("B", 1.5), ("A", 3.0)];
    assert_eq!(
        list_rows(&lab).iter().map(describe).collect::<Vec<_>>(),
        expected.map(|(name, value)| (name.to_owned(), value))
    );
}

#[test]
fn a_row_uses_its_own_uncertainty_and_a_typed_value_that_of_the_nearest_point() {
    let mut lab = FitFixture::from_columns(vec![
        Column::new("x", "", vec![1.0, 3.0, 2.0, MISSING]),
        Column::new("y", "", vec![2.0, 6.0, 4.0, 4.0]),
        Column::new("Spread", "", vec![1e-6, 2e-6, 0.2, 0.6]),
    ]);
    lab.apply(FitAction::SetColumn(Axis::X, 0)).apply(FitAction::SetColumn(Axis::Y, 1));
    enter_list(lab.apply(FitAction::SetUncertainty(Uncertainty::Column(2))), Axis::Y, "4.9; 3.1");
    let rows = list_rows(&lab);
    assert_row(&rows[0], 2.45, 0.1);
    assert_row(&rows[1], 1.55, 0.1);
    assert_row(&rows[2], 2.0, 0.3);
}

#[test]
fn a_curve_reports_values_that_it_misses_or_reaches_twice() {
    let mut lab = FitFixture::from_preset(Preset::Cooling);
    enter_list(lab.show(DisplayToggle::BestFit), Axis::Y, "50, 10");
    let rows = list_rows(&lab);
    assert_near(rows[0].estimate.as_ref().unwrap().value.value.unwrap(), 18.699773, 1e-7);
    assert_eq!((&rows[1].estimate, rows[1].caveat), (&None, "no single x gives this y"));

    let points = [(-2.0, 4.1), (-1.0, 0.9), (0.0, 0.0), (1.0, 1.1), (2.0, 3.9), (MISSING, 2.0)];
    let mut lab = FitFixture::from_points(&points);
    lab.apply(FitAction::SetModel(Model::Polynomial(2))).show(DisplayToggle::BestFit);
    assert_eq!(list_rows(&lab)[0].caveat, "one of several answers");
}

#[test]
fn the_section_lists_the_first_hundred_rows() {
    let lab = open_calibration(&[(MISSING, 0.35); 130]);
    assert_eq!(list_rows(&lab).len(), 100);
    assert!(UnknownsCard::new(&lab.analyse()).note.contains("has 30 more unknowns"));
    assert_eq!(export_csv(&lab).matches("6.7186027").count(), 130);
}

#[test]
fn pooled_replicates_give_one_unknown_for_their_mean() {
    let mut lab = FitFixture::from_columns(vec![
        Column::new("x", "", vec![1.0, 2.0, 3.0, MISSING, MISSING]),
        Column::new("Trial 1", "", vec![1.9, 4.1, MISSING, 3.9, 4.0]),
        Column::new("Trial 2", "", vec![2.1, 3.9, 6.0, 4.1, MISSING]),
    ]);
    lab.apply(FitAction::SetColumn(Axis::X, 0)).apply(FitAction::SetColumn(Axis::Y, 1));
    lab.apply(FitAction::Group(GroupAction::SetGroupBy(GroupBy::YColumns(vec![2]))));
    let rows = list_rows(lab.apply(FitAction::Group(GroupAction::SetReplicates {
        bar: Some(ReplicateBar::StandardDeviation),
        pools_y_columns: true,
    })));
    // s² = 0.04 / 3, and the leverage at x = 2 is 1/5 + 0.04 / 2.8.
    let compute_error = |count: f64| (0.04 / 3.0 * (1.0 / count + 0.2 + 0.04 / 2.8)).sqrt() / 2.0;
    assert_eq!(rows.len(), 2);
    assert_row(&rows[0], 2.0, compute_error(2.0));
    assert_row(&rows[1], 2.0, compute_error(1.0));
}

#[test]
fn an_exercise_that_hides_the_best_fit_fills_in_no_rows() {
    let mut analysis = open_calibration(&[(MISSING, 0.35)]).analyse();
    analysis.rules.hide_best_fit = true;
    assert_eq!(UnknownsCard::new(&analysis), UnknownsCard::default());
    assert_eq!(DerivedCard::new(&analysis), None);
}

#[test]
fn a_calculated_value_is_rounded_and_a_group_name_is_not_repeated() {
    let mut lab = FitFixture::from_columns(vec![
        Column::new("t", "", vec![1.0, 2.0, 7.0, 3.0]),
        Column::new("v", "", vec![1.0, 2.0, 4.0, MISSING]),
        Column::from_row_labels("State", ["dry"; 4]),
    ]);
    add_column(&mut lab, "1/t")
        .apply(FitAction::Group(GroupAction::SetGroupBy(GroupBy::Column(2))));
    let row = &list_rows(&lab)[0];
    assert_eq!((row.name.as_str(), row.known_text.as_str()), ("Row 4", "0.333333"));
    let report = format!("{:?}", format_copied_report(&lab.analyse()));
    assert!(report.contains("from 0.142857 to 1"), "{report}");
}
