//! The "Score these lines" action, which converts Fit curves to Score models.

use mse_lab::state::document::{DisplayToggle, Document, HoldOut, Preset, ViewSettings};
use mse_lab::state::fit::FitAnalysis;
use mse_lab::state::score::{ScoreAnalysis, create_score_document};
use mse_lab::state::session::Memo;

use super::support::{assert_close, list_model_mses};

#[test]
fn visible_curves_keep_their_mse_on_the_training_rows() {
    let memo = Memo::default();
    let mut document = Document::from_preset(Preset::SixPoints, &memo);
    if let ViewSettings::Fit(settings) = &mut document.settings {
        settings.display.set(DisplayToggle::BestFit, true);
        settings.data.hold_out = HoldOut::EveryFourth;
    }
    let fit = FitAnalysis::compute_blocking(&document, &memo.fit).unwrap();
    let score = ScoreAnalysis::new(&create_score_document(&fit).unwrap(), &memo.score).unwrap();
    assert_eq!((list_model_mses(&score).len(), score.comparison.rows.len()), (fit.curves.len(), 5));
    for ((name, mse), curve) in list_model_mses(&score).into_iter().zip(&fit.curves) {
        assert_eq!(name, curve.curve_id.name());
        assert_close(mse, curve.scores.training.ready().unwrap().mse, 1e-12);
    }
    assert_eq!(score.model_name(score.best_model().unwrap()), "Best fit");
}
