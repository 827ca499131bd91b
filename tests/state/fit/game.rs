//! The game: new rounds, and winning with the sliders of a phone.

use mse_lab::core::data::datasets::generate_random_points;
use mse_lab::core::models::{INTERCEPT, SLOPE};
use mse_lab::state::document::UserCurveId::{Green, Red};
use mse_lab::state::document::{
    CurveId, Dataset, Document, ExerciseRules, Preset, RANDOM_TITLE, ViewSettings,
};
use mse_lab::state::fit::cards::{
    FitQuality, FitVerdict, LineControls, ParameterControl, choose_slider_curve,
};
use mse_lab::state::fit::{FitAction, FitStatus};
use mse_lab::state::session::{DocumentAction, Session};

use super::support::FitFixture;

/// Below the thumb's travel on a screen 360 px wide.
const TRACK_WIDTH_PX: u32 = 170;

fn get_red_control(lab: &FitFixture, parameter: usize) -> ParameterControl {
    LineControls::new(&lab.analyse(), Red).unwrap().parameters[parameter].clone()
}

/// Returns the value that a pointer selects at each pixel of the track.
fn list_pixel_values(control: &ParameterControl) -> Vec<f64> {
    let (slider, width) = (control.slider, f64::from(TRACK_WIDTH_PX));
    let values = (0..=TRACK_WIDTH_PX).map(|pixel| slider.range.lerp(f64::from(pixel) / width));
    values.map(|value| control.resolve_pixel(slider.snap(value), width)).collect()
}

#[test]
fn every_preset_can_be_won_at_whole_pixels_of_its_sliders() {
    for preset in Preset::FIT_PRESETS {
        let mut lab = FitFixture::from_preset(preset);
        lab.show_user_curves().apply(FitAction::SetHidden(Green, true));
        let analysis = lab.analyse();
        let FitStatus::Solved(best) = &analysis.best else { panic!("{preset:?} has no best fit") };
        let best = best.curve.with_origin(analysis.settings.origin).unwrap();
        for (parameter, optimum) in best.values.iter().enumerate() {
            let values = list_pixel_values(&get_red_control(&lab, parameter));
            assert!(values.is_sorted(), "{preset:?}");
            let distance = |value: &f64| (value - optimum).abs();
            let nearest = values.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            lab.apply(FitAction::MoveSlider(Red, parameter, nearest.unwrap()));
        }
        let verdict = FitVerdict::new(&lab.analyse()).unwrap();
        assert_eq!(verdict.quality, FitQuality::Optimal, "{preset:?}");
    }
}

#[test]
fn no_pixel_selects_the_optimum_when_hints_are_hidden() {
    let rules = ExerciseRules { hide_hints: true, ..ExerciseRules::default() };
    let lab = FitFixture(Session::new(|memo| {
        Document::from_preset(Preset::Moore, memo).with_rules(rules)
    }));
    let control = get_red_control(&lab, SLOPE);
    for value in (3400..3600).map(|step| f64::from(step) / 1e4) {
        assert_eq!(control.resolve_pixel(value, TRACK_WIDTH_PX.into()), value);
    }
}

#[test]
fn the_best_slope_keeps_a_line_among_the_penguins() {
    let mut lab = FitFixture::from_preset(Preset::Penguins);
    assert_eq!(get_red_control(&lab, INTERCEPT).label, "Height at 200");
    assert!(lab.apply(FitAction::MoveSlider(Red, SLOPE, 49.7)).get_mse(Red) < 1.2 * 154_546.0);
    assert_eq!(lab.reopen_from_link().get_curve(Red).origin, 200.0);
}

#[test]
fn a_saved_penguins_document_keeps_its_zero_origin() {
    let mut lab = FitFixture(Session::new(|memo| {
        let dataset = Dataset { preset: None, ..Dataset::from_preset(Preset::Penguins) };
        let (mut saved, unshifted) = (
            Document::from_preset(Preset::Penguins, memo),
            Document::new_manual_fit(dataset, memo),
        );
        if let (ViewSettings::Fit(saved), ViewSettings::Fit(unshifted)) =
            (&mut saved.settings, unshifted.settings)
        {
            (saved.origin, saved.curves, saved.sliders) =
                (0.0, unshifted.curves, unshifted.sliders);
        }
        saved
    }));
    let curve = lab.get_curve(Red);
    lab.reopen_from_link().apply(FitAction::Reconcile);
    assert_eq!((curve.origin, lab.get_curve(Red)), (0.0, curve));
    assert_eq!(lab.apply(DocumentAction::Reset).get_curve(Red).origin, 200.0);
}

#[test]
fn a_new_round_starts_at_twice_the_minimum_mse_or_more() {
    for seed in 0..100 {
        let dataset = Dataset::from_user_table(RANDOM_TITLE, generate_random_points(seed));
        let mut lab = FitFixture(Session::new(|memo| Document::new_manual_fit(dataset, memo)));
        let initial_mse = lab.get_mse(Red).min(lab.get_mse(Green));
        lab.analyse_with_best_fit();
        assert!(initial_mse > 2.0 * lab.get_scores(CurveId::BEST).mse.ready().unwrap(), "{seed}");
        assert!(FitVerdict::new(&lab.analyse()).unwrap().offers_new_points);
    }
}

#[test]
fn a_phone_shows_the_sliders_of_a_visible_curve() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    assert_eq!(choose_slider_curve(&lab.analyse(), Green), Some(Green));
    lab.apply(FitAction::SetHidden(Green, true));
    assert_eq!(choose_slider_curve(&lab.analyse(), Green), Some(Red));
    lab.apply(FitAction::SetHidden(Red, true));
    assert_eq!(choose_slider_curve(&lab.analyse(), Green), None);
}

#[test]
fn the_advice_is_for_the_selected_curve() {
    let verdict = FitVerdict::new(&FitFixture::from_preset(Preset::Moore).analyse()).unwrap();
    assert_eq!(verdict.get_advice(Some(Green)), "Green is too flat.");
    for selected_id in [None, Some(Red)] {
        assert_eq!(verdict.get_advice(selected_id), verdict.detail);
    }
}
