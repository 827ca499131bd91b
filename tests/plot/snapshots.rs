//! SVG snapshot tests for each chart type.
//! After an intended change, `UPDATE_EXPECT=1 cargo test --test fit snapshots` updates them.

use expect_test::expect_file;
use mse_lab::core::numeric::{Axis, Interval};
use mse_lab::plot::export::{build_export_layout, render_svg};
use mse_lab::plot::fit::{DescentChart, LossSurface, LossSurfaceMarkers};
use mse_lab::state::document::{DisplayToggle, HoldOut, Preset, Uncertainty, UserCurveId};
use mse_lab::state::fit::FitAction;

use crate::fit_support::{self, FitFixture, run_descent, set_formula_action};

fn assert_svg_snapshot(name: &str, actual: &str) {
    expect_file![format!("snapshots/{name}.svg")].assert_eq(actual);
}

fn assert_export_snapshot(name: &str, lab: &FitFixture) {
    lab.analyse();
    assert_svg_snapshot(name, &render_svg(&build_export_layout(lab.0.document(), &lab.0.memo)));
}

#[test]
fn error_squares_match_the_snapshot() {
    assert_export_snapshot(
        "squares",
        FitFixture::from_preset(Preset::SixPoints).show(DisplayToggle::MeanSquare),
    );
}

#[test]
fn log_scale_with_test_points_matches_the_snapshot() {
    assert_export_snapshot(
        "log-scale",
        FitFixture::from_preset(Preset::Moore)
            .show(DisplayToggle::BestFit)
            .apply(FitAction::SetHoldOut(HoldOut::PresetTestSet)),
    );
}

#[test]
fn a_lab_report_matches_the_snapshot() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    lab.apply(set_formula_action("2pi sqrt(x/g)"))
        .apply(FitAction::SetUncertainty(Uncertainty::Column(2)));
    lab.apply(FitAction::SetRange(Some(Interval::new(0.3, 2.0))))
        .apply(FitAction::SetPredictionInput(Axis::X, Some(1.3)));
    assert_export_snapshot(
        "lab-report",
        lab.show(DisplayToggle::ConfidenceBand).show(DisplayToggle::Residuals),
    );
}

#[test]
fn a_curve_with_a_pole_matches_the_snapshot() {
    let mut lab = FitFixture::from_points(&[
        (1.0, -0.5),
        (2.0, -1.0),
        (2.5, -2.0),
        (3.5, 2.0),
        (4.0, 1.0),
        (5.0, 0.5),
    ]);
    lab.apply(set_formula_action("a/(x - b)"))
        .apply(FitAction::SetHidden(UserCurveId::Green, true));
    assert_export_snapshot(
        "pole",
        lab.apply(FitAction::SetParameter(UserCurveId::Red, 0, 0.8))
            .apply(FitAction::SetParameter(UserCurveId::Red, 1, 3.0)),
    );
}

#[test]
fn residual_charts_match_the_snapshot() {
    let mut lab = FitFixture::from_preset(Preset::Anscombe3);
    for curve_id in UserCurveId::ALL {
        lab.apply(FitAction::SetHidden(curve_id, true));
    }
    lab.show(DisplayToggle::BestFit).show(DisplayToggle::Influence);
    lab.show(DisplayToggle::Residuals).show(DisplayToggle::ResidualsByFittedValue);
    lab.show(DisplayToggle::ResidualHistogram).show(DisplayToggle::NormalQuantiles);
    assert_export_snapshot("residuals", &lab);
}

#[test]
fn contour_and_descent_charts_match_the_snapshots() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let run = run_descent(lab.set_line(UserCurveId::Red, 0.0, -4.0), |_| {});
    let analysis = lab.analyse();
    let landscape = LossSurface::new(&analysis).unwrap();
    let marks = LossSurfaceMarkers::new(landscape.clone(), &analysis, run.descent.path().to_vec());
    assert_svg_snapshot("landscape", &fit_support::render_svg(&[&landscape, &marks]));
    let chart = DescentChart {
        mse_history: run.descent.mse_history().to_vec(),
        user_curve_id: run.curve_id,
        metric_name: "MSE".into(),
    };
    assert_svg_snapshot("descent", &fit_support::render_svg(&[&chart]));
}

#[test]
fn the_score_chart_matches_the_snapshot() {
    let lab = FitFixture::from_preset(Preset::FiveHouses);
    assert_svg_snapshot("score", &render_svg(&build_export_layout(lab.0.document(), &lab.0.memo)));
}
