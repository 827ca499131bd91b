//! The warnings on the best fit's card.

use mse_lab::core::models::{INTERCEPT, Model, SLOPE};
use mse_lab::plot::export::{build_export_layout, render_svg};
use mse_lab::state::document::{DisplayToggle, Preset, Uncertainty};
use mse_lab::state::fit::FitAction;

use super::support::{FitFixture, set_formula_action};

fn list_warnings(lab: &FitFixture) -> Vec<String> {
    lab.build_best_card().card.warnings
}

fn fit_six_points(uncertainty: f64) -> FitFixture {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    lab.show(DisplayToggle::BestFit)
        .apply(FitAction::SetUncertainty(Uncertainty::Fixed(uncertainty)));
    lab
}

#[test]
fn a_chi_squared_far_from_its_degrees_of_freedom_adds_errors_from_the_scatter() {
    let lab = fit_six_points(0.01);
    let expected = "χ² is far above its 4 degrees of freedom: the scatter is 130 times the stated \
        uncertainties. Either they are too small, or the model does not fit. With standard errors from the \
        scatter: Slope = 1.37 ± 0.30; Intercept = 0.5 ± 1.2.";
    assert_eq!(list_warnings(&lab), [expected]);
    let report = lab.build_report();
    assert_eq!(report.rows[0].estimate, "1.3714 ± 0.0024");
    assert_eq!(report.rows[0].scatter_estimate.as_deref(), Some("1.37 ± 0.30"));
    assert!(report.text.contains(expected));
    assert!(render_svg(&build_export_layout(lab.0.document(), &lab.0.memo)).contains("far above"));
    assert!(list_warnings(&fit_six_points(50.0))[0].starts_with("χ² is far below"));
}

#[test]
fn a_plausible_chi_squared_has_no_warning() {
    for uncertainty in [0.8, 1.3, 3.0] {
        let lab = fit_six_points(uncertainty);
        assert!(list_warnings(&lab).is_empty());
        assert_eq!(lab.build_report().rows[0].scatter_estimate, None);
    }
}

#[test]
fn the_limit_of_a_logistic_on_early_growth_is_not_determined() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let point = |x: f64| (x, 3.0 * (0.4 * x).exp() * (0.98 + 0.04 * rng.f64()));
        let mut lab = FitFixture::from_points(&Vec::from_iter((0..10).map(f64::from).map(point)));
        lab.show(DisplayToggle::BestFit).apply(FitAction::SetModel(Model::Logistic));
        let card = lab.build_best_card();
        let limit = &card.parameters[0];
        // The noise of some seeds bends the curve enough to give L an error below its value.
        if limit.error.value.is_none_or(|error| Some(error) > limit.value.value) {
            assert_eq!((limit.annotation, limit.error.value), ("not determined", None), "{seed}");
            assert_eq!(lab.build_report().rows[0].estimate, "not determined");
            assert!(card.card.notes.iter().any(|note| note.contains("can’t determine L")));
        }
    }
}

#[test]
fn a_parameter_that_is_measured_as_zero_keeps_its_error() {
    let point = |x: f64| (x, 50.0 * (-0.5 * x).exp() + 0.1 * (2.4 * x).sin());
    let mut lab = FitFixture::from_points(&Vec::from_iter((0..12).map(f64::from).map(point)));
    lab.show(DisplayToggle::BestFit).apply(FitAction::SetModel(Model::LevellingOff));
    let offset = lab.build_best_card().parameters.remove(0);
    assert!(offset.error.value.unwrap() > offset.value.value.unwrap().abs());
    assert_eq!(offset.annotation, "");
}

#[test]
fn a_residual_pattern_is_reported_on_the_card() {
    let mut lab = FitFixture::from_preset(Preset::Cooling);
    assert!(list_warnings(&lab).is_empty());
    let warnings = list_warnings(lab.apply(FitAction::SetModel(Model::Line)));
    assert!(matches!(&warnings[..], [warning] if warning.contains("clear pattern")));
}

#[test]
fn a_fit_worse_than_the_mean_is_reported_on_the_card() {
    let is_worse =
        |lab: &FitFixture| list_warnings(lab).iter().any(|warning| warning.contains("the mean"));
    let mut lab = FitFixture::from_preset(Preset::Cooling);
    assert!(is_worse(lab.apply(set_formula_action("a x"))));
    assert!(!is_worse(lab.apply(FitAction::SetModel(Model::Line))));
    assert!(!is_worse(lab.apply(FitAction::FixParameter(SLOPE, Some(0.0)))));
    assert!(is_worse(lab.apply(FitAction::FixParameter(INTERCEPT, Some(0.0)))));
}
