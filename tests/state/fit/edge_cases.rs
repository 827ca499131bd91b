use mse_lab::core::models::Model;
use mse_lab::state::display::Computed;
use mse_lab::state::document::UserCurveId::{Green, Red};
use mse_lab::state::document::{CurveId, DisplayToggle, Preset};
use mse_lab::state::fit::cards::{FitVerdict, Toolbar};
use mse_lab::state::fit::{FitAction, FitStatus};

use super::support::{FitFixture, assert_near};

fn format_best_equation(points: &[(f64, f64)]) -> String {
    FitFixture::from_points(points)
        .show(DisplayToggle::BestFit)
        .build_best_card()
        .card
        .equations
        .unwrap()
        .primary
        .to_string()
}

#[test]
fn too_few_points_or_equal_x_give_a_fit_error_with_a_reason() {
    for (points, expected) in [
        (&[][..], "no points"),
        (&[(1.0, 2.0)], "One point"),
        (&[(2.0, 1.0), (2.0, 3.0), (2.0, 5.0)], "All x are equal"),
    ] {
        let analysis = FitFixture::from_points(points).analyse_with_best_fit();
        assert!(
            matches!(analysis.best, FitStatus::Infeasible(reason) if reason.contains(expected))
        );
        assert_eq!(analysis.curves[0].scores.mse.ready().is_some(), !points.is_empty());
    }
}

#[test]
fn edge_case_points_give_the_exact_equation() {
    assert_eq!(format_best_equation(&[(1.0, 2.0), (3.0, 8.0)]), "y = 3x − 1");
    assert_eq!(format_best_equation(&[(1.0, 0.1), (2.0, 0.1), (4.0, 0.1)]), "y = 0.1");
    assert_eq!(format_best_equation(&[(0.0, 0.0), (1.0, 0.0), (2.0, 3.0)]), "y = 1.5x − 0.5");
    assert_eq!(format_best_equation(&[(1.0, 0.1), (2.0, 0.2), (3.0, 0.3)]), "y = 0.1x");
    assert_eq!(
        format_best_equation(&[(1e9 + 1.0, 2.0), (1e9 + 2.0, 4.0), (1e9 + 3.0, 6.0)]),
        "y = 2x − 2000000000"
    );
    assert_eq!(
        format_best_equation(&[(0.0, 1.0), (1e15, 4.7), (2e15, 8.4)]),
        "y = (3.7 × 10⁻¹⁵)x + 1"
    );
}

#[test]
fn a_line_through_decimal_points_scores_exactly_zero() {
    let mut lab = FitFixture::from_points(&[(1.0, 0.1), (2.0, 0.2), (3.0, 0.3)]);
    assert_eq!(lab.set_line(Red, 0.1, 0.0).get_mse(Red), 0.0);
    assert!(FitVerdict::new(&lab.analyse()).unwrap().detail.contains("perfect"));
    assert_near(lab.set_line(Red, 0.1, 1e-9).get_mse(Red), 1e-18, 1e-6);
}

#[test]
fn residuals_at_large_x_are_not_treated_as_rounding_error() {
    let mut lab =
        FitFixture::from_points(&[(1e15 + 1.0, 0.0), (1e15 + 2.0, 0.0), (1e15 + 3.0, 3.0)]);
    assert_near(lab.analyse_with_best_fit().best.fit().unwrap().scores.mse, 0.5, 1e-12);
}

#[test]
fn an_exponential_that_overflows_keeps_its_log_score() {
    let scores = FitFixture::from_preset(Preset::Moore)
        .set_line(Green, 100.0, 900.0)
        .get_scores(CurveId::User(Green));
    assert!(scores.mse.ready().unwrap().is_finite());
    assert_eq!(scores.original, Computed::Undefined);
}

#[test]
fn a_log_model_lists_the_rows_outside_its_domain() {
    let mut lab = FitFixture::from_preset(Preset::Hubble);
    let (message, exclude_action) =
        Toolbar::new(&lab.apply(FitAction::SetModel(Model::Exponential)).analyse())
            .domain_error
            .unwrap();
    assert!(message.ends_with("rows 3, 4, 5, 6 and 12."));
    assert_eq!(lab.get_scores(CurveId::User(Red)).mse, Computed::Undefined);
    let analysis = lab.apply(exclude_action).analyse();
    assert!(analysis.problem.domain_error.is_none() && analysis.problem.point_count() == 19);
    assert!(lab.get_mse(Red) < 1.0, "the lines start again, near the data");
}
