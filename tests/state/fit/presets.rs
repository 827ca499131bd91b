use mse_lab::core::models::Model;
use mse_lab::state::document::UserCurveId::{Green, Red};
use mse_lab::state::document::{CurveId, DisplayToggle, HoldOut, Preset};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::{FitQuality, FitVerdict};

use super::support::{FitFixture, assert_near};

fn get_closeness(lab: &FitFixture) -> FitQuality {
    FitVerdict::new(&lab.analyse()).unwrap().quality
}

#[test]
fn the_six_points_open_as_in_the_lesson() {
    let lab = FitFixture::from_preset(Preset::SixPoints);
    assert_eq!((lab.get_mse(Red), lab.get_mse(Green)), (1.125, 1.5));
    let bounds = lab.analyse().viewport.map(|axis| (axis.interval.low, axis.interval.high));
    assert_eq!((bounds.x, bounds.y), ((0.0, 7.0), (0.0, 10.0)));
}

#[test]
fn moores_law_has_its_reference_scores() {
    let mut lab = FitFixture::from_preset(Preset::Moore);
    assert_eq!(
        lab.apply(FitAction::SetHoldOut(HoldOut::PresetTestSet))
            .analyse_with_best_fit()
            .problem
            .point_count(),
        48
    );
    let [red, best, for_y] = [CurveId::User(Red), CurveId::BEST, CurveId::BEST_FOR_Y]
        .map(|curve_id| lab.get_scores(curve_id));
    for (scores, mse) in [
        (red.training, 0.4836866196),
        (red.original, 6.601908792e18),
        (red.test, 0.3085986660),
        (best.test, 0.4170211578),
        (for_y.original, 1.834907531e18),
    ] {
        assert_near(scores.ready().unwrap().mse, mse, 1e-9);
    }
}

#[test]
fn best_for_y_is_hidden_by_default_on_other_presets() {
    let mut lab = FitFixture::from_preset(Preset::Planets);
    assert!(lab.analyse_with_best_fit().find_curve(CurveId::BEST_FOR_Y).is_none());
    assert!(lab.show(DisplayToggle::BestForY).analyse().find_curve(CurveId::BEST_FOR_Y).is_some());
}

#[test]
fn the_log_scale_changes_no_score() {
    for mut lab in Preset::FIT_PRESETS.map(FitFixture::from_preset) {
        let before = lab.analyse();
        let after = lab.apply(FitAction::SetLogScale(!before.viewport.y.is_log)).analyse();
        assert_ne!(before.viewport, after.viewport);
        assert_eq!(before.curves, after.curves);
    }
}

#[test]
fn slider_steps_approach_the_optimum_on_every_linear_preset() {
    for preset in Preset::FIT_PRESETS
        .into_iter()
        .filter(|preset| preset.metadata().model.linearising_transform().is_some())
    {
        let mut lab = FitFixture::from_preset(preset);
        lab.show_user_curves().apply(FitAction::SetHidden(Red, true));
        assert_eq!(get_closeness(&lab), FitQuality::Far, "{preset:?} starts close");
        // Coordinate descent: step one slider at a time while the MSE decreases.
        let mut is_improving = true;
        while std::mem::take(&mut is_improving) {
            for (parameter, steps) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
                let (before, curve) = (lab.get_mse(Green), lab.get_curve(Green));
                if lab.apply(FitAction::StepSlider(Green, parameter, steps)).get_mse(Green) < before
                {
                    is_improving = true;
                } else {
                    lab.apply(FitAction::SetCurve(Green, curve));
                }
            }
        }
        assert_ne!(get_closeness(&lab), FitQuality::Far, "{preset:?} gets stuck");
    }
}

#[test]
fn slider_ranges_contain_the_optimum_off_centre_for_every_model() {
    let presets = Preset::FIT_PRESETS.map(|preset| (preset, preset.metadata().model.clone()));
    for (preset, model) in
        presets.into_iter().chain(Model::list_built_in(3).map(|model| (Preset::Cooling, model)))
    {
        // The cooling curve has no peak and does not start at the origin, as these models need.
        let peak = (0..).zip([1.0, 1.3, 3.1, 7.2, 9.0, 6.8, 3.3, 1.2, 1.1]);
        let mut lab = match (preset, &model) {
            (Preset::Cooling, Model::MichaelisMenten) => FitFixture::from_preset(Preset::Pendulum),
            (Preset::Cooling, Model::GaussianPeak) => FitFixture::from_points(&Vec::from_iter(
                peak.map(|(x, y): (u8, f64)| (x.into(), y)),
            )),
            _ => FitFixture::from_preset(preset),
        };
        let analysis = lab
            .apply(FitAction::SetModel(model.clone()))
            .show_user_curves()
            .analyse_with_best_fit();
        let Some(best) = analysis.find_curve(CurveId::BEST) else {
            continue;
        };
        for (parameter, slider) in analysis.settings.sliders.iter().enumerate() {
            assert!(
                slider.range.contains(best.rounded_curve.values[parameter]),
                "{preset:?} {model:?}"
            );
            lab.apply(FitAction::MoveSlider(Red, parameter, slider.range.lerp(0.5)));
        }
        assert!(lab.get_mse(Red) > 1.1 * best.scores.mse.ready().unwrap(), "{preset:?} {model:?}");
    }
}

#[test]
fn only_year_like_x_values_get_a_nonzero_origin() {
    let origin = |x: [f64; 3], model| {
        let mut lab = FitFixture::from_points(&[(x[0], 1.0), (x[1], 3.0), (x[2], 4.0)]);
        lab.apply(FitAction::SetModel(model)).get_curve(Red).origin
    };
    assert_eq!(origin([1990.0, 2000.0, 2020.0], Model::Line), 2000.0);
    assert_eq!(origin([1990.0, 2000.0, 2020.0], Model::Power), 0.0);
    assert_eq!(origin([2.4, 3.0, 4.4], Model::Line), 0.0);
}
