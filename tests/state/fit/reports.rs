//! The best-fit card and report, checked against ../shared/worked-fits.md.

use mse_lab::core::data::Column;
use mse_lab::core::models::{INTERCEPT, Model, SLOPE};
use mse_lab::core::numeric::Interval;
use mse_lab::state::document::{
    CurveId, DatasetEdit, DisplayToggle, Preset, Uncertainty, UserCurveId,
};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::{FitCards, Toolbar};

use super::support::{FitFixture, assert_near, set_formula_action};

/// Asserts that the value with DOM id `id` equals `expected` within the relative `tolerance`.
#[track_caller]
pub fn assert_reported_value(lab: &FitFixture, id: &str, expected: f64, tolerance: f64) {
    let (best, report) = (lab.build_best_card(), lab.build_report());
    let parameters = best.parameters.iter().flat_map(|row| [&row.value, &row.error]);
    let tests = report.rows.iter().flat_map(|row| &row.test_statistics);
    let mut values = [&best.card.primary_score]
        .into_iter()
        .chain(&best.card.scores)
        .chain(parameters)
        .chain(tests)
        .chain(&report.summary);
    assert_near(
        values.find(|value| value.id.as_deref() == Some(id)).expect(id).value.unwrap(),
        expected,
        tolerance,
    );
}

fn format_estimates(lab: &FitFixture) -> Vec<String> {
    lab.build_report().rows.iter().map(|row| format!("{} {}", row.label, row.estimate)).collect()
}

#[test]
fn a_reciprocal_unit_does_not_follow_the_number_one() {
    let x = Column::new("u", "1/K", vec![1.0, 2.0, 3.0]);
    let mut lab = FitFixture::from_columns(vec![x, Column::new("y", "", vec![2.0, 4.1, 5.9])]);
    let text = lab.show(DisplayToggle::BestFit).build_report().text;
    assert!(text.contains("For each increase of 1 in u (1/K), the predicted y"), "{text}");
}

#[test]
fn the_six_points_have_their_statistics() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    lab.show(DisplayToggle::BestFit);
    for (id, expected) in [
        ("best-slope", 1.3714285714),
        ("best-slope-se", 0.3028212018),
        ("best-slope-p", 0.0105867048),
        ("best-intercept", 0.5333333333),
        ("best-intercept-se", 1.1793191471),
        ("best-intercept-p", 0.6745374865),
        ("best-r", 0.9147698476),
        ("best-s", 1.2667919738),
    ] {
        assert_reported_value(&lab, id, expected, 1e-8);
    }
    let text = lab.build_report().text;
    assert!(
        text.contains(
            "Slope: 1.37 ± 0.30; t = 4.53; p = 0.011; 95% confidence interval: 0.53 to 2.21"
        ),
        "{text}"
    );
    assert!(text.contains("For each increase of 1 in x, the predicted y rises by 1.37."), "{text}");
    assert_reported_value(
        lab.apply(FitAction::SetModel(Model::Polynomial(2))),
        "best-mse",
        1.0380952381,
        1e-10,
    );
    assert_reported_value(
        lab.apply(FitAction::SetModel(Model::Logarithmic)),
        "best-slope",
        3.7022810653,
        1e-10,
    );
}

#[test]
fn a_value_is_rounded_to_its_errors_second_digit() {
    let mass = vec![128.38, 132.33, 136.27, 140.22, 144.16, 148.11, 152.05, 156.01];
    let volume = (1..=8).map(|step| 5.0 * f64::from(step)).collect();
    let lab = FitFixture::from_columns(vec![
        Column::new("Volume", "mL", volume),
        Column::new("Mass", "g", mass),
    ]);
    assert_eq!(
        format_estimates(&lab),
        ["Slope 0.78921 ± 0.00015 g/mL", "Intercept 124.4339 ± 0.0038 g"]
    );
}

#[test]
fn user_data_opens_with_only_the_best_fit_visible() {
    let mut lab = FitFixture::from_columns(vec![
        Column::new("a", "", vec![1.0, 2.0, 4.0]),
        Column::new("b", "", vec![2.0, 5.0, 7.0]),
    ]);
    let curve_ids =
        |lab: &FitFixture| Vec::from_iter(lab.analyse().curves.iter().map(|curve| curve.curve_id));
    assert_eq!(
        (curve_ids(&lab), lab.analyse().active_curve().unwrap().curve_id),
        (vec![CurveId::BEST], CurveId::BEST)
    );
    assert!(
        lab.build_best_card().can_start_manual_fit
            && FitCards::new(&lab.analyse(), None).prompt.is_none()
    );
    assert_eq!(curve_ids(lab.apply(FitAction::StartManualFit)), [CurveId::User(UserCurveId::Red)]);
}

#[test]
fn a_fixed_parameter_has_no_error_and_adds_a_degree_of_freedom() {
    let mut lab = FitFixture::from_preset(Preset::Calibration);
    lab.apply(FitAction::FixParameter(INTERCEPT, Some(0.0)));
    assert_eq!(format_estimates(&lab), ["Slope 0.05197 ± 0.00032 L/mg", "Intercept held at 0"]);
    assert_reported_value(&lab, "best-r-squared", 0.9989969312, 1e-10);
    assert!(lab.build_report().text.contains("5 degrees of freedom"));
    assert_eq!(lab.build_best_card().card.equations.unwrap().primary.to_string(), "y = 0.051967x");
}

#[test]
fn the_intercept_is_fixed_and_reported_at_x_zero_for_years() {
    let mut lab = FitFixture::from_points(&[
        (2000.0, 4001.0),
        (2001.0, 4001.0),
        (2002.0, 4005.0),
        (2003.0, 4005.0),
    ]);
    assert_reported_value(lab.show(DisplayToggle::BestFit), "best-intercept", 800.6, 1e-9);
    assert_reported_value(
        lab.apply(FitAction::FixParameter(INTERCEPT, Some(0.0))),
        "best-slope",
        2.0,
        1e-6,
    );
}

#[test]
fn a_power_law_gives_its_factor_with_an_error() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    assert_reported_value(
        lab.apply(FitAction::SetModel(Model::Power)),
        "best-slope",
        0.4924434206,
        1e-9,
    );
    assert_eq!(
        format_estimates(lab.apply(FitAction::FixParameter(SLOPE, Some(0.5))))[0],
        "Factor a 2.0101 ± 0.0065"
    );
}

#[test]
fn a_typed_formula_is_fitted_with_and_without_weights() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    assert_reported_value(
        lab.apply(set_formula_action("2pi sqrt(x/g)")),
        "best-g",
        9.8016681584,
        1e-9,
    );
    assert_eq!(format_estimates(&lab), ["g 9.802 ± 0.050 m/s²"]);
    lab.apply(FitAction::SetUncertainty(Uncertainty::Column(2)));
    for (id, expected) in
        [("best-g", 9.8109424264), ("best-g-se", 0.0667324874), ("best-chi-squared", 1.3953835137)]
    {
        assert_reported_value(&lab, id, expected, 1e-8);
    }
    assert_eq!(
        lab.build_best_card().card.notes,
        [
            "Weighted least squares: given the uncertainties, it has the least χ² = 1.395 on 5 degrees of freedom."
        ]
    );
}

#[test]
fn unusable_uncertainties_are_named_by_row() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    lab.apply(FitAction::SetUncertainty(Uncertainty::Column(2)));
    for (row, value) in [(1, 0.0), (4, -0.01)] {
        lab.apply(DatasetEdit::SetCells { row, cells: vec![(2, value)] });
    }
    let (message, exclude_action) = Toolbar::new(&lab.analyse()).domain_error.unwrap();
    assert!(
        message.ends_with("rows 2 and 5.")
            && lab.build_best_card().card.primary_score.value.is_none()
    );
    assert!(lab.apply(exclude_action).build_report().text.contains("n = 4"));
}

#[test]
fn levelling_off_reports_a_half_time_and_a_line_reports_a_residual_pattern() {
    let mut lab = FitFixture::from_preset(Preset::Cooling);
    assert_reported_value(&lab, "best-k-se", 0.000605168, 1e-5);
    assert_eq!(
        (format_estimates(&lab)[3].as_str(), lab.build_report().pattern_warning),
        ("Half-time 15.00 ± 0.20 min", None)
    );
    assert!(lab.apply(FitAction::SetModel(Model::Line)).build_report().pattern_warning.is_some());
}

#[test]
fn a_parameter_that_the_data_cannot_determine_gets_no_error() {
    let mut lab = FitFixture::from_preset(Preset::Calibration);
    let card = lab.apply(set_formula_action("a b x")).build_best_card();
    assert!(
        card.parameters
            .iter()
            .all(|row| row.error.value.is_none() && row.annotation == "not determined")
    );
    assert!(card.card.notes[0].starts_with("The data can’t determine a and b"));
}

#[test]
fn only_the_selected_range_is_fitted() {
    let mut lab =
        FitFixture::from_points(&[(0.0, 9.0), (1.0, 2.0), (2.0, 4.0), (3.0, 6.0), (4.0, 0.0)]);
    lab.show(DisplayToggle::BestFit).apply(FitAction::SetRange(Some(Interval::new(1.0, 3.0))));
    assert_reported_value(&lab, "best-slope", 2.0, 1e-12);
    let analysis = lab.analyse();
    assert!(
        analysis.problem.points.out_of_range.len() == 2
            && analysis.viewport.y.interval.contains(9.0)
    );
}

#[test]
fn the_copied_report_states_the_formula_the_range_and_the_rows_left_out() {
    let mut lab = FitFixture::from_preset(Preset::Cooling);
    assert!(lab.build_report().text.contains("Left out: no rows."));
    lab.apply(DatasetEdit::ToggleExcluded(2))
        .apply(DatasetEdit::SetCells { row: 4, cells: vec![(1, f64::NAN)] })
        .apply(FitAction::SetRange(Some(Interval::new(f64::NEG_INFINITY, 32.0))));
    let text = lab.build_report().text;
    for expected in [
        "Formula: y = c + a·e^(−k·x)",
        "Range: Time (min) from 0 to 30, limited to 32 and below.",
        "Left out: row 3 (excluded); rows 8 and 9 (outside the range); row 5 (a number is missing).",
    ] {
        assert!(text.lines().any(|line| line == expected), "{expected} is not in {text}");
    }
}
