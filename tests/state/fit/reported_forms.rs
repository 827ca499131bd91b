//! The reported parameters are those of the printed formula. Reference values are from SciPy.

use mse_lab::core::formula::{Formula, TypesetText};
use mse_lab::core::models::{Curve, Model};
use mse_lab::state::document::{CurveId, DisplayToggle, Preset, UserCurveId, ViewSettings};
use mse_lab::state::export::{SheetFormat, export_calculations};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::{ParameterRow, ReportRow, format_slope_label};
use mse_lab::state::session::Session;
use proptest::prelude::*;

use super::reports::assert_reported_value;
use super::support::{FitFixture, assert_near, create_seeded_config, set_formula_action};

const HEAT_CAPACITIES: [f64; 7] = [29.13, 29.31, 29.55, 29.82, 30.15, 30.49, 30.91];
const GROWTH: [f64; 6] = [3.1, 4.4, 6.9, 10.2, 15.5, 22.6];
const COOLING: [f64; 9] = [88.2, 74.6, 63.5, 55.4, 48.3, 43.1, 38.6, 35.4, 32.5];

/// Fits `model` to `y` at x = `start`, `start` + `step`, ….
fn fit_series(model: Model, start: f64, step: f64, y: &[f64]) -> FitFixture {
    let points: Vec<_> = (0..).zip(y).map(|(row, &y)| (start + step * f64::from(row), y)).collect();
    let mut lab = FitFixture::from_points(&points);
    lab.show(DisplayToggle::BestFit).apply(FitAction::SetModel(model));
    lab
}

fn fit_quadratic() -> FitFixture {
    fit_series(Model::Polynomial(2), 300.0, 20.0, &HEAT_CAPACITIES)
}

fn get_row(lab: &FitFixture, name: &str) -> ParameterRow {
    lab.build_best_card().parameters.into_iter().find(|row| row.name == name).unwrap()
}

fn fix_parameter(lab: &mut FitFixture, name: &str, value: Option<f64>) {
    let action = get_row(lab, name).create_fix_action(value).unwrap();
    lab.apply(action);
}

fn list_labels(lab: &FitFixture) -> Vec<String> {
    lab.build_best_card().parameters.into_iter().map(|row| row.value.label).collect()
}

fn format_rows(rows: &[ReportRow]) -> Vec<String> {
    rows.iter().map(|row| format!("{}: {}", row.label, row.estimate)).collect()
}

fn format_equation(lab: &FitFixture) -> String {
    lab.build_best_card().card.equations.unwrap().primary.to_string()
}

#[test]
fn a_quadratic_far_from_zero_is_reported_in_plain_x() {
    let lab = fit_quadratic();
    for (id, expected) in [
        ("best-a0", 31.50619),
        ("best-a0-se", 0.30140),
        ("best-a1", -0.02417857),
        ("best-a1-se", 0.00168924),
        ("best-a2", 5.416667e-5),
        ("best-a2-se", 2.343455e-6),
    ] {
        assert_reported_value(&lab, id, expected, 2e-5);
    }
    assert_eq!(
        format_rows(&lab.build_report().rows),
        ["a0: 31.51 ± 0.30", "a1: −0.0242 ± 0.0017", "a2: (5.42 ± 0.23) × 10⁻⁵"]
    );
    assert!(format_equation(&lab).starts_with("y = 31.506"), "{}", format_equation(&lab));
    assert_eq!(lab.get_curve(UserCurveId::Red).origin, 400.0);
}

#[test]
fn a_value_fixed_at_its_reported_estimate_leaves_the_fit_unchanged() {
    let wave: Vec<f64> =
        (0..24).map(f64::from).map(|x| (0.7 * x).sin() + 0.05 * (2.9 * x).cos()).collect();
    for (mut lab, name) in [
        (fit_quadratic(), "a1"),
        (fit_quadratic(), "a0"),
        (fit_series(Model::LevellingOff, 100.0, 5.0, &COOLING), "a"),
        (fit_series(Model::LevellingOff, 2000.0, 0.5, &COOLING), "a"),
        (fit_series(Model::Exponential, 101.0, 1.0, &GROWTH), "factor"),
        (fit_series(Model::Exponential, 2001.0, 1.0, &GROWTH), "factor"),
        (fit_series(Model::Sine, 100.0, 1.0, &wave), "c"),
    ] {
        let (before, labels) = (lab.analyse(), list_labels(&lab));
        let value = get_row(&lab, name).value.value;
        fix_parameter(&mut lab, name, value);
        assert_reported_value(&lab, "best-mse", before.best.fit().unwrap().scores.mse, 1e-7);
        assert_reported_value(&lab, &format!("best-{name}"), value.unwrap(), 1e-13);
        assert_eq!((get_row(&lab, name).annotation, list_labels(&lab)), ("held", labels));
        fix_parameter(&mut lab, name, None);
        assert_eq!(lab.analyse().settings.origin, before.settings.origin);
    }
}

#[test]
fn a_factor_is_fixed_as_typed_and_must_be_positive() {
    let mut lab = fit_series(Model::Exponential, 1.0, 1.0, &GROWTH);
    fix_parameter(&mut lab, "factor", Some(2.1));
    assert_eq!(get_row(&lab, "factor").fixed_text, "2.1");
    assert_eq!(lab.build_report().rows[0].estimate, "held at 2.1");
    assert!(format_equation(&lab).starts_with("y = 2.1·e^("));
    assert!(get_row(&lab, "factor").create_fix_action(Some(0.0)).is_err());
}

#[test]
fn amplitudes_and_factors_refer_to_x_zero() {
    let cooling = fit_series(Model::LevellingOff, 100.0, 5.0, &COOLING);
    assert_reported_value(&cooling, "best-a", 65.965063 * 4.6218385_f64.exp(), 1e-6);
    let growth = fit_series(Model::Exponential, 101.0, 1.0, &GROWTH);
    assert_reported_value(&growth, "best-factor", 2.035659 / 1.496149_f64.powi(100), 1e-4);
}

#[test]
fn a_form_that_overflows_or_loses_its_digits_names_its_origin() {
    let cooling = fit_series(Model::LevellingOff, 2000.0, 0.5, &COOLING);
    assert_eq!(list_labels(&cooling), ["c", "a about 2000", "k"]);
    assert_eq!(cooling.build_report().formula.to_string(), "y = c + a·e^(−k·(x − 2000))");
    assert_reported_value(&cooling, "best-a", 65.965063, 1e-7);
    let sextic = fit_series(Model::Polynomial(6), 1996.0, 1.0, &COOLING);
    assert_eq!(list_labels(&sextic)[5..], ["a5 about 2000", "a6"]);
    assert!(format_equation(&sextic).contains("(x − 2000)⁶"));
}

#[test]
fn a_saved_value_fixed_about_an_origin_keeps_that_origin() {
    let mut document = fit_quadratic().0.document().clone();
    let ViewSettings::Fit(settings) = &mut document.settings else { unreachable!() };
    settings.fixed_values[1] = Some(0.02);
    let mut lab = FitFixture(Session::new(|_| document));
    assert_eq!(list_labels(&lab), ["a0 about 400", "a1 about 400", "a2"]);
    fix_parameter(&mut lab, "a0", Some(30.5));
    assert!(format_equation(&lab).starts_with("y = 30.5 + 0.02(x − 400)"));
}

#[test]
fn an_exponential_is_also_reported_with_a_base() {
    let lab = fit_series(Model::Exponential, 1.0, 1.0, &GROWTH);
    assert_eq!(list_labels(&lab), ["Factor a", "Rate b", "ln a"]);
    assert_reported_value(&lab, "best-factor", 2.035659, 1e-6);
    assert_reported_value(&lab, "best-factor-se", 0.042683, 2e-5);
    let (formula, rows) = lab.build_report().secondary.unwrap();
    assert_eq!(formula.to_string(), "y = a·b^x");
    assert_eq!(format_rows(&rows), ["Factor a: 2.036 ± 0.043", "Base b: 1.4961 ± 0.0081"]);
    let equation = lab.build_best_card().card.equations.unwrap().secondary.unwrap().to_string();
    assert!(equation.starts_with("y = 2.035") && equation.contains("·1.4961"), "{equation}");
}

#[test]
fn a_logistic_is_also_reported_as_a_calculator_writes_it() {
    let y = [4.9, 11.2, 23.9, 43.0, 66.1, 82.7, 93.1, 96.8];
    let mut lab = fit_series(Model::Logistic, 0.0, 1.0, &y);
    let (formula, rows) = lab.build_report().secondary.unwrap();
    assert_eq!(formula.to_string(), "y = c/(1 + a·e^(−b·x))");
    // Fitting that formula directly must give the same values and errors.
    lab.apply(set_formula_action("c/(1 + a e^(-b x))"));
    assert_eq!(format_rows(&rows), format_rows(&lab.build_report().rows));
}

#[test]
fn a_power_law_has_an_exponent() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    lab.apply(FitAction::SetModel(Model::Power));
    assert_eq!(list_labels(&lab), ["Factor a", "Exponent b", "ln a"]);
    assert!(!lab.build_report().text.contains("Slope"));
    assert_eq!(format_slope_label(&Model::Power), "Exponent");
}

#[test]
fn the_exported_calculations_state_the_reported_form() {
    let (lab, mut bytes) = (fit_quadratic(), Vec::new());
    export_calculations(lab.0.document(), &lab.0.memo, SheetFormat::Csv, &mut bytes, &mut |_| {})
        .unwrap();
    let text = String::from_utf8(bytes).unwrap();
    let find_cells = |label: &str| -> Vec<&str> {
        let line = text.lines().find_map(|line| line.strip_prefix(label)).unwrap();
        line.split(',').filter(|cell| !cell.is_empty()).collect()
    };
    assert!(find_cells("Equation,").iter().all(|equation| !equation.contains("x − 400")));
    assert_near(find_cells("a1,")[0].parse().unwrap(), -0.02417857, 1e-6);
    assert_near(find_cells("Standard error of a1,")[0].parse().unwrap(), 0.00168924, 1e-5);
}

/// Parses the printed `formula`, and evaluates it with the `(label, value)` that names each parameter.
fn evaluate_printed_formula(
    formula: &TypesetText,
    values: &[(String, f64)],
    x: &[f64],
) -> Vec<f64> {
    let parsed = Formula::parse(&formula.to_string()).unwrap();
    let find_value = |name: &String| {
        let is_named = |label: &str| {
            let label = label.replace("Height", "intercept");
            label.split(' ').any(|word| word.eq_ignore_ascii_case(name))
        };
        values.iter().find(|(label, _)| is_named(label)).expect(name).1
    };
    let values = parsed.parameters().iter().map(find_value).collect();
    Curve::new(Model::Custom(parsed), values).predict_all(x)
}

proptest! {
    #![proptest_config(create_seeded_config(160))]

    #[test]
    fn the_reported_parameters_in_the_printed_formula_give_the_fitted_curve(
        noise in prop::collection::vec(-1.0..1.0_f64, 9..20),
        start in prop::sample::select(vec![1.0, 30.0, 300.0, 1990.0, 1.7e9]),
        scale in -9..9,
        model in (2..7_u8).prop_flat_map(|degree| prop::sample::select(Model::list_built_in(degree).to_vec())),
    ) {
        let sigmoid = |row: u32| 1.0 / (1.0 + (2.0 - 0.5 * f64::from(row)).exp());
        let y: Vec<f64> = (0..).zip(&noise).map(|(row, noise)| (sigmoid(row) + 0.02 * noise) * 10_f64.powi(scale)).collect();
        let lab = fit_series(model, start, 1.0, &y);
        let (analysis, report) = (lab.analyse(), lab.build_report());
        let (best, x) = (&analysis.find_curve(CurveId::BEST).unwrap().curve, &analysis.problem.observations().x.values);
        let rows = lab.build_best_card().parameters.into_iter();
        let mut forms = vec![(report.formula, Vec::from_iter(rows.map(|row| (row.value.label, row.value.value.unwrap()))))];
        forms.extend(analysis.problem.report_curve(best).secondary.map(|(form, _)| {
            (form.formula, form.parameters.into_iter().map(|parameter| (parameter.label, parameter.value)).collect())
        }));
        for (formula, values) in forms {
            for (actual, expected) in evaluate_printed_formula(&formula, &values, x).into_iter().zip(best.predict_all(x)) {
                prop_assert!((actual - expected).abs() <= 1e-5 * 10_f64.powi(scale), "{formula} with {values:?}: {actual}, not {expected}");
            }
        }
    }
}
