//! Asynchronous fit requests to the worker.

use mse_lab::core::models::Model;
use mse_lab::core::numeric::Shared;
use mse_lab::state::document::{Preset, UserCurveId};
use mse_lab::state::fit::{FitAction, FitAnalysis, FitKind, FitStatus, UpdateRate};

use super::support::{FitFixture, set_formula_action};

/// Returns the session's analysis without running pending fit requests.
fn get_current_analysis(lab: &FitFixture) -> Shared<FitAnalysis> {
    lab.0.analysis(UpdateRate::EveryFrame).unwrap()
}

#[test]
fn a_failed_or_cancelled_fit_request_can_be_retried() {
    let mut lab = FitFixture::from_preset(Preset::Cooling);
    get_current_analysis(&lab).problem.mark_stopped(FitKind::Best, "No connection.");
    lab.0.reconcile_with_fit();
    assert!(
        get_current_analysis(&lab).best == FitStatus::Stopped("No connection.".into())
            && get_current_analysis(&lab).next_fit_request().is_none()
    );
    lab.0.retry_fit();
    assert!(get_current_analysis(&lab).next_fit_request().is_some());
    lab.0.cancel_fit();
    assert!(get_current_analysis(&lab).next_fit_request().is_none());
    lab.0.retry_fit();
    assert!(lab.build_best_card().card.primary_score.value.is_some());
}

#[test]
fn a_fit_response_adds_no_undo_step() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    lab.apply(FitAction::SetModel(Model::Logistic)).0.undo();
    assert_eq!(get_current_analysis(&lab).settings.model, Model::Line);
}

#[test]
fn a_user_curve_with_lower_mse_triggers_a_refit() {
    // The frequency is undersampled, so the global search does not try it.
    let wave = |x: f64| (x, (40.0 * x).sin());
    let mut lab =
        FitFixture::from_points(&[0.0, 0.37, 1.1, 1.9, 2.3, 3.45, 4.0, 5.21, 6.6].map(wave));
    assert!(
        lab.apply(set_formula_action("sin(w x)"))
            .analyse_with_best_fit()
            .best
            .fit()
            .unwrap()
            .scores
            .mse
            > 0.01
    );
    lab.apply(FitAction::SetParameter(UserCurveId::Red, 0, 40.001));
    assert!(lab.build_best_card().card.primary_score.value.unwrap() < 1e-20);
}
