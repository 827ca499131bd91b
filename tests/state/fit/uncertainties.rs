//! Stated uncertainties: their units, and their propagation through calculated columns.

use mse_lab::core::data::Column;
use mse_lab::core::numeric::Axis;
use mse_lab::state::document::{Preset, Uncertainty};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::{InputUncertaintyControls, Toolbar, UncertaintyField};

use super::calculated_columns::{add_column, create_cell_edit};
use super::reports::assert_reported_value;
use super::support::{FitFixture, set_formula_action};

fn get_field(lab: &FitFixture) -> UncertaintyField {
    UncertaintyField::new(&lab.analyse()).unwrap()
}

fn type_uncertainty(lab: &mut FitFixture, text: &str) {
    let action =
        get_field(lab.apply(FitAction::SetUncertainty(Uncertainty::Blank))).parse_input(text);
    lab.apply(action.unwrap());
}

fn assert_estimate(lab: &FitFixture, name: &str, value: f64, error: f64) {
    assert_reported_value(lab, &format!("best-{name}"), value, 1e-6);
    assert_reported_value(lab, &format!("best-{name}-se"), error, 2e-5);
}

#[test]
fn a_percentage_is_relative_and_a_prefixed_unit_is_converted() {
    for (text, shown, g, error) in
        [("1%", "1%", 9.771866, 0.079789), ("± 10 ms", "0.01", 9.801668, 0.052211)]
    {
        let mut lab = FitFixture::from_preset(Preset::Pendulum);
        type_uncertainty(lab.apply(set_formula_action("2 pi sqrt(x/g)")), text);
        assert_estimate(&lab, "g", g, error);
        assert_eq!(get_field(&lab).text, shown);
        assert_estimate(lab.reopen_from_link(), "g", g, error);
        assert!(get_field(&lab).parse_input("10 mm").unwrap_err().contains("is in mm"));
        assert!(get_field(&lab).parse_input("0%").unwrap_err().contains("above zero"));
    }
}

#[test]
fn adding_error_bars_shows_an_empty_field_and_leaves_the_fit_unweighted() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    let unweighted = lab.build_best_card().parameters;
    lab.apply(Toolbar::new(&lab.analyse()).add_uncertainty.unwrap());
    assert_eq!(get_field(lab.reopen_from_link()).text, "");
    assert_eq!(lab.build_best_card().parameters, unweighted);
}

#[test]
fn a_calculated_column_carries_uncertainties_chosen_before_or_after_it() {
    let select_column = FitAction::SetUncertainty(Uncertainty::Column(2));
    let mut before = FitFixture::from_preset(Preset::Pendulum);
    add_column(before.apply(select_column.clone()), "T^2");
    let mut after = FitFixture::from_preset(Preset::Pendulum);
    add_column(&mut after, "T^2").apply(select_column.clone());
    let mut chained = FitFixture::from_preset(Preset::Pendulum);
    add_column(add_column(chained.apply(select_column), "T^4"), "sqrt(y)");
    for mut lab in [before, after, chained] {
        assert_estimate(lab.reopen_from_link(), "slope", 3.984776, 0.073674);
        assert_eq!(lab.build_best_card().parameters[0].unit, "s²/m");
    }
}

#[test]
fn a_carried_value_follows_edits_and_returns_with_its_column() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    type_uncertainty(&mut lab, "1%");
    add_column(&mut lab, "T^2").apply(create_cell_edit(0, 1, 0.9));
    assert_eq!(get_field(&lab).caption.as_deref(), Some("of T"));
    let carried = lab.build_best_card().parameters[0].error.value.unwrap();
    lab.apply(FitAction::SetColumn(Axis::Y, 1));
    assert_eq!((get_field(&lab).text, get_field(&lab).caption), ("1%".into(), None));
    lab.apply(FitAction::SetUncertainty(Uncertainty::None)).apply(FitAction::SetColumn(Axis::Y, 3));
    type_uncertainty(&mut lab, "2%");
    assert_reported_value(&lab, "best-slope-se", carried, 1e-8);
}

#[test]
fn a_column_of_uncertainties_is_converted_to_the_unit_of_y() {
    let compute_slope_error = |unit, sigmas: [f64; 3]| {
        let mut lab = FitFixture::from_columns(vec![
            Column::new("L", "m", vec![1.0, 2.0, 3.0]),
            Column::new("T", "s", vec![2.0, 4.0, 5.0]),
            Column::new("Error", unit, sigmas.into()),
        ]);
        lab.apply(FitAction::SetColumn(Axis::X, 0)).apply(FitAction::SetColumn(Axis::Y, 1));
        lab.apply(FitAction::SetUncertainty(Uncertainty::Column(2)));
        format!("{:.9}", lab.build_best_card().parameters[0].error.value.unwrap())
    };
    let expected = compute_slope_error("s", [0.02, 0.04, 0.1]);
    assert_eq!(compute_slope_error("ms", [20.0, 40.0, 100.0]), expected);
    assert_eq!(compute_slope_error("%", [1.0, 1.0, 2.0]), expected);
}

#[track_caller]
fn assert_uncertainties(lab: &FitFixture, expected: &[f64]) {
    let analysis = lab.analyse();
    let actual = analysis.problem.observations().uncertainties().unwrap();
    assert_eq!(format!("{:.6?}", &actual[..]), format!("{expected:.6?}"));
}

/// t, V and I, then `extra_columns`, with V on the y axis.
fn create_circuit(extra_columns: Vec<Column>) -> FitFixture {
    let mut columns = vec![
        Column::new("t", "s", vec![1.0, 2.0, 3.0]),
        Column::new("V", "V", vec![10.0, 20.0, 40.0]),
        Column::new("I", "A", vec![2.0, 2.0, 5.0]),
    ];
    columns.extend(extra_columns);
    let mut lab = FitFixture::from_columns(columns);
    lab.apply(FitAction::SetColumn(Axis::X, 0)).apply(FitAction::SetColumn(Axis::Y, 1));
    lab
}

#[test]
fn a_calculated_column_carries_the_uncertainties_of_all_its_inputs() {
    // For R = V/I, 3% and 4% add in quadrature to 5%.
    let expected = [0.25, 0.5, 0.4];
    let mut typed_before = create_circuit(Vec::new());
    type_uncertainty(&mut typed_before, "3%");
    type_uncertainty(typed_before.apply(FitAction::SetColumn(Axis::Y, 2)), "4%");
    add_column(&mut typed_before, "V/I");

    let mut typed_after = create_circuit(Vec::new());
    add_column(&mut typed_after, "V/I")
        .apply(FitAction::SetInputUncertainty(1, Uncertainty::Relative(0.03)));
    assert_uncertainties(&typed_after, &[0.15, 0.3, 0.24]);
    let controls = InputUncertaintyControls::list(&typed_after.analyse()).remove(0);
    assert_eq!(controls.name, "I");
    typed_after.apply(controls.field.unwrap().parse_input("4%").unwrap());

    let mut from_columns = create_circuit(vec![
        Column::new("V error", "V", vec![0.3, 0.6, 1.2]),
        Column::new("I error", "mA", vec![80.0, 80.0, 200.0]),
    ]);
    add_column(from_columns.apply(FitAction::SetUncertainty(Uncertainty::Column(3))), "V/I");

    for mut lab in [typed_before, typed_after, from_columns] {
        assert_uncertainties(&lab, &expected);
        assert_uncertainties(lab.reopen_from_link(), &expected);
    }
}

#[test]
fn the_standard_error_of_trials_describes_their_mean() {
    let mut lab = create_circuit(vec![
        Column::new("V2", "V", vec![12.0, 26.0, 41.0]),
        Column::new("V3", "V", vec![14.0, f64::NAN, 42.0]),
    ]);
    add_column(add_column(&mut lab, "sem(V, V2, V3)"), "mean(V, V2, V3)");
    lab.apply(FitAction::SetUncertainty(Uncertainty::Column(5)));
    assert_eq!(lab.analyse().column(Axis::Y).label(), "mean(V, V2, V3) (V)");
    let expected = [2.0 / 3_f64.sqrt(), 3.0, 1.0 / 3_f64.sqrt()];
    assert_uncertainties(lab.reopen_from_link(), &expected);
    assert_uncertainties(add_column(&mut lab, "2y"), &expected.map(|sigma| 2.0 * sigma));
}
