//! Derived quantities, with reference values from statsmodels and SciPy.

use mse_lab::core::data::Column;
use mse_lab::core::models::{INTERCEPT, Model, SLOPE};
use mse_lab::plot::export::{build_export_layout, render_svg};
use mse_lab::state::display::FormattedEstimate;
use mse_lab::state::document::{DerivedEdit, DisplayToggle, MAX_DERIVED_QUANTITIES, Preset};
use mse_lab::state::export::{SheetFormat, export_calculations};
use mse_lab::state::fit::cards::DerivedCard;
use mse_lab::state::fit::{FitAction, GroupAction};

use super::bootstrap::open_enzyme;
use super::support::{FitFixture, assert_near, set_formula_action};

fn build_card(lab: &FitFixture) -> DerivedCard {
    DerivedCard::new(&lab.analyse()).unwrap()
}

pub fn add_quantity(lab: &mut FitFixture, text: &str) {
    let action = build_card(lab.show(DisplayToggle::BestFit)).input.parse_new(text).unwrap();
    lab.apply(action);
}

fn get_estimate(lab: &FitFixture, row: usize) -> FormattedEstimate {
    build_card(lab).rows[row].cells[0].estimate.clone().unwrap()
}

#[track_caller]
fn assert_estimate(estimate: &FormattedEstimate, value: f64, error: f64) {
    assert_near(estimate.value.value.unwrap(), value, 1e-5);
    assert_near(estimate.error.as_ref().unwrap().value.unwrap(), error, 1e-5);
}

pub fn export_csv(lab: &FitFixture) -> String {
    let mut bytes = Vec::new();
    export_calculations(lab.0.document(), &lab.0.memo, SheetFormat::Csv, &mut bytes, &mut |_| {})
        .unwrap();
    String::from_utf8(bytes).unwrap()
}

fn open_pendulum() -> FitFixture {
    let squares = [0.91, 1.18, 1.43, 1.61, 1.80, 2.00].map(|period| period * period);
    FitFixture::from_columns(vec![
        Column::new("L", "m", vec![0.2, 0.35, 0.5, 0.65, 0.8, 1.0]),
        Column::new("T²", "s²", squares.to_vec()),
    ])
}

#[test]
fn a_named_quantity_is_saved_reported_exported_and_drawn() {
    let mut lab = open_pendulum();
    add_quantity(&mut lab, "g = 4pi^2/slope");
    let estimate = get_estimate(lab.reopen_from_link(), 0);
    assert_estimate(&estimate, 9.895867, 0.101333);
    assert_eq!(estimate.value.id.as_deref(), Some("derived-1"));
    assert_eq!(estimate.error.unwrap().id.as_deref(), Some("derived-1-se"));
    let line = "g = 4π²/slope: 9.90 ± 0.10 m/s²";
    assert!(lab.build_report().text.contains(line), "{}", lab.build_report().text);
    assert!(render_svg(&build_export_layout(lab.0.document(), &lab.0.memo)).contains(line));
    let csv = export_csv(&lab);
    assert!(
        csv.contains("Standard error of g = 4π²/slope (m/s²)")
            && csv.contains(&estimate.value.value.unwrap().to_string())
    );
}

#[test]
fn the_error_uses_the_covariance_between_parameters() {
    let mut lab = FitFixture::from_preset(Preset::Calibration);
    add_quantity(lab.apply(FitAction::FixParameter(INTERCEPT, None)), "-intercept/slope");
    assert_estimate(&get_estimate(&lab, 0), -0.0737455, 0.118763);
    assert_eq!(get_estimate(&lab, 0).format_with_error(), "−0.07 ± 0.12 mg/L");

    let mut lab = FitFixture::from_columns(vec![
        Column::new("Substrate", "mM", vec![0.5, 1.0, 2.0, 4.0, 8.0, 16.0]),
        Column::new("Rate", "µmol/min", vec![19.6, 33.9, 49.2, 67.5, 79.1, 89.6]),
    ]);
    add_quantity(lab.apply(set_formula_action("Vmax x/(Km + x)")), "Vmax/Km");
    assert_estimate(&get_estimate(&lab, 0), 49.63624, 1.26679);
    assert_eq!(get_estimate(&lab, 0).format_with_error(), "49.6 ± 1.3 µmol/(min·mM)");
}

#[test]
fn each_group_has_its_own_value() {
    let mut lab = open_enzyme();
    add_quantity(&mut lab, "Vmax/Km");
    assert_estimate(&get_estimate(&lab, 0), 49.63624, 1.26679);
    let card = build_card(lab.apply(FitAction::Group(GroupAction::SetShared(0, true))));
    let cells = card.rows[0].cells.iter().map(|cell| cell.estimate.clone().unwrap());
    assert_eq!(
        cells.map(|estimate| estimate.format_with_error()).collect::<Vec<_>>(),
        ["49.9 ± 1.0 µmol/(min·mM)", "16.65 ± 0.31 µmol/(min·mM)"]
    );
}

#[test]
fn parameters_are_those_of_the_printed_formula() {
    let y = [3.1, 4.4, 6.9, 10.2, 15.5, 22.6];
    let mut lab = FitFixture::from_points(&(1..).map(f64::from).zip(y).collect::<Vec<_>>());
    lab.apply(FitAction::SetModel(Model::Exponential));
    for text in ["a", "e^b", "exp(intercept)"] {
        add_quantity(&mut lab, text);
    }
    assert_estimate(&get_estimate(&lab, 0), 2.035659, 0.042683);
    assert_near(get_estimate(&lab, 1).value.value.unwrap(), 1.496149, 1e-6);
    assert_estimate(&get_estimate(&lab, 2), 2.035659, 0.042683);
    assert_eq!(build_card(&lab).rows[3].definition.name, "Doubling time");

    // The sliders use an origin near the data, while the printed intercept is that at x = 0.
    let mut lab = FitFixture::from_points(&[(2000.0, 1.0), (2001.0, 3.5), (2002.0, 5.0)]);
    add_quantity(&mut lab, "intercept");
    assert_near(get_estimate(&lab, 0).value.value.unwrap(), 19.0 / 6.0 - 4002.0, 1e-12);
}

#[test]
fn a_constant_with_a_unit_of_its_own_leaves_the_unit_to_the_user() {
    let mut lab = FitFixture::from_columns(vec![
        Column::new("1/T", "1/K", vec![0.0030, 0.0031, 0.0032, 0.0033]),
        Column::new("ln k", "", vec![-2.0, -2.7, -3.2, -3.9]),
    ]);
    add_quantity(&mut lab, "Activation energy = -8.314 slope");
    assert!(build_card(&lab).rows[0].has_typed_unit);
    assert_eq!(get_estimate(&lab, 0).value.unit, "");
    lab.apply(FitAction::EditDerived(DerivedEdit::SetUnit(0, "J/mol".into())));
    assert_near(get_estimate(&lab, 0).value.value.unwrap(), 8.314 * 6200.0, 1e-9);
    assert!(get_estimate(&lab, 0).format_with_error().ends_with(" J/mol"));
    assert_eq!(get_estimate(lab.apply(FitAction::SwapColumns), 0).value.unit, "");
}

#[test]
fn a_quantity_has_a_value_only_under_the_model_that_it_was_written_for() {
    let mut lab = open_pendulum();
    add_quantity(&mut lab, "g = 4pi^2/slope");
    for model in [Model::Polynomial(2), Model::Power, Model::Exponential, Model::Logarithmic] {
        let row = build_card(lab.apply(FitAction::SetModel(model))).rows.remove(0);
        assert_eq!(row.error_message.unwrap(), "Kept for the model Line.");
        assert!(row.cells.is_empty() && !lab.build_report().text.contains("g ="));
    }
    lab.reopen_from_link().apply(FitAction::SetModel(Model::Line));
    assert_estimate(&get_estimate(&lab, 0), 9.895867, 0.101333);
}

#[test]
fn an_edit_moves_a_quantity_to_the_current_model() {
    let mut lab = open_pendulum();
    add_quantity(lab.apply(FitAction::SetModel(Model::Exponential)), "n = 2b");
    let card = build_card(lab.apply(FitAction::SetModel(Model::Power)));
    assert_eq!(card.rows[0].error_message.as_deref(), Some("Kept for the model Exponential."));
    lab.apply(card.input.parse_formula(0, "2b").unwrap());
    let exponent = lab.analyse().best.fit().unwrap().curve.values[SLOPE];
    assert_near(get_estimate(&lab, 0).value.value.unwrap(), 2.0 * exponent, 1e-12);
}

#[test]
fn a_quantity_waits_for_a_degree_that_has_its_parameters() {
    let mut lab = open_pendulum();
    add_quantity(lab.apply(FitAction::SetModel(Model::Polynomial(3))), "jerk = 6 a3");
    let row = build_card(lab.apply(FitAction::SetModel(Model::Polynomial(2)))).rows.remove(0);
    assert_eq!(row.error_message.unwrap(), "Kept for a model that has the parameter a3.");
}

#[test]
fn an_undefined_fixed_or_undetermined_quantity_has_no_error() {
    let mut lab = open_pendulum();
    add_quantity(&mut lab, "sqrt(-slope)");
    add_quantity(lab.apply(FitAction::FixParameter(INTERCEPT, Some(0.5))), "2 intercept");
    assert_eq!(build_card(&lab).rows[0].cells[0].estimate, Err("undefined for the fitted values"));
    assert_eq!(get_estimate(&lab, 1).format_with_error(), "1 s²");
    add_quantity(lab.apply(set_formula_action("a b x")), "1/a");
    assert_eq!(build_card(&lab).rows[2].cells[0].estimate, Err("not determined"));
}

#[test]
fn an_interval_that_spans_a_pole_is_omitted() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    add_quantity(&mut lab, "1/slope");
    add_quantity(&mut lab, "1/intercept");
    let [low, high] = get_estimate(&lab, 0).intervals.remove(0).map(|bound| bound.value.unwrap());
    assert_near(low, 1.0 / 2.212195015, 1e-8);
    assert_near(high, 1.0 / 0.5306621279, 1e-8);
    assert!(get_estimate(&lab, 1).intervals.is_empty());
}

#[test]
fn invalid_input_is_rejected_and_repeated_input_updates_its_quantity() {
    let mut lab = open_pendulum();
    for text in ["1/slope", "1/slope", "k = 1/slope", "k = 2/slope"] {
        add_quantity(&mut lab, text);
    }
    let card = build_card(&lab);
    assert_eq!((card.rows.len(), card.rows[0].definition.formula.as_str()), (1, "2/slope"));
    assert_eq!(
        card.input.parse_new("1/Km").unwrap_err().message,
        "The model has no parameter called “Km”. Choose from: slope, intercept."
    );
    (1..MAX_DERIVED_QUANTITIES).for_each(|index| add_quantity(&mut lab, &format!("{index} slope")));
    let error = build_card(&lab).input.parse_new("intercept").unwrap_err();
    assert!(error.message.starts_with("There can be up to 20"));
}
