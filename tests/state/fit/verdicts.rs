//! The MSE decomposition bar and the verdict derived from it.

use mse_lab::core::models::{INTERCEPT, Model};
use mse_lab::state::document::UserCurveId::{self, Green, Red};
use mse_lab::state::document::{ExerciseRules, Preset};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::{FitCards, FitQuality, FitVerdict, LineDetails};
use proptest::prelude::*;

use super::support::{FitFixture, assert_near, create_seeded_config};

fn format_verdict(lab: &FitFixture) -> String {
    let verdict = FitVerdict::new(&lab.analyse()).unwrap();
    format!(
        "{}{} {}",
        verdict.best_curve_id.map_or("", UserCurveId::name),
        verdict.headline,
        verdict.detail
    )
}

fn get_mse_components(lab: &FitFixture, id: UserCurveId) -> Vec<f64> {
    let bar = LineDetails::new(&lab.analyse(), id).unwrap().decomposition.unwrap();
    bar.segments.iter().map(|component| component.amount.value.unwrap()).collect()
}

#[test]
fn the_six_points_decomposition_matches_the_reference_values() {
    let lab = FitFixture::from_preset(Preset::SixPoints);
    for (id, expected) in [
        (Red, [1.0698412698, 0.0482142857, 0.0069444444]),
        (Green, [1.0698412698, 0.4023809524, 0.0277777778]),
    ] {
        get_mse_components(&lab, id)
            .into_iter()
            .zip(expected)
            .for_each(|(component, expected)| assert_near(component, expected, 1e-8));
    }
    assert_eq!(
        format_verdict(&lab),
        "Red fits better, by 25%. It can do better still: it is a little too steep."
    );
}

#[test]
fn the_hint_names_the_larger_error_component() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    assert!(format_verdict(lab.set_line(Green, 1.5, 0.0)).starts_with("It’s a tie."));
    lab.apply(FitAction::SetHidden(Green, true));
    for (slope, intercept, hint) in [
        (1.37, 4.0, "too high"),
        (1.37, -3.0, "too low"),
        (3.0, -5.2, "too steep"),
        (0.2, 4.6, "too flat"),
        (-1.0, 8.8, "tilted the wrong way"),
    ] {
        assert_eq!(
            format_verdict(lab.set_line(Red, slope, intercept)),
            format!("Red can do better. It is {hint}.")
        );
    }
    assert_eq!(FitVerdict::new(&lab.apply(FitAction::SetHidden(Red, true)).analyse()), None);
}

#[test]
fn matching_the_best_line_has_a_distinct_headline() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    assert!(
        format_verdict(lab.set_line(Green, 1.37, 0.54))
            .starts_with("Green has found the best line!")
    );
    let winning = FitVerdict::new(&lab.analyse()).unwrap();
    assert!(winning.quality == FitQuality::Optimal && winning.offers_new_points);
}

#[test]
fn the_target_is_the_best_line_subject_to_fixed_parameters() {
    let mut lab = FitFixture::from_preset(Preset::Calibration);
    lab.apply(FitAction::StartManualFit).apply(FitAction::FixParameter(INTERCEPT, Some(0.0)));
    assert_eq!(lab.set_line(Red, 0.05197, 7.0).get_curve(Red).values, [0.05197, 0.0]);
    assert_near(get_mse_components(&lab, Red)[0], 3.1100732601e-5, 1e-9);
    assert!(format_verdict(&lab).starts_with("Red has found the best line!"));
}

#[test]
fn an_exercise_can_hide_the_hints_or_every_score() {
    let cards = |rules| {
        let mut lab = FitFixture::from_preset(Preset::SixPoints);
        let exercise = lab.0.document().with_rules(rules);
        FitCards::new(&lab.apply(exercise).analyse(), None)
    };
    let without_hints = cards(ExerciseRules { hide_hints: true, ..ExerciseRules::default() });
    assert_eq!(
        (
            &without_hints.lines[0].as_ref().unwrap().decomposition,
            without_hints.verdict.unwrap().detail.as_str()
        ),
        (&None, "")
    );
    let without_scores = cards(ExerciseRules { hide_mse: true, ..ExerciseRules::default() });
    assert!(
        without_scores.verdict.is_none()
            && without_scores.lines[0].as_ref().unwrap().secondary_scores.is_empty()
    );
}

proptest! {
    #![proptest_config(create_seeded_config(150))]

    #[test]
    fn decomposition_components_sum_to_the_mse(
        points in prop::collection::vec((0.1..10.0_f64, 0.1..100.0_f64), 3..20),
        model in prop::sample::select(vec![Model::Line, Model::Exponential, Model::Power, Model::Logarithmic, Model::Polynomial(2)]),
        (slope, intercept) in (-3.0..3.0, -9.0..9.0),
        fixed in prop::option::of((0..2_usize, -2.0..2.0)),
    ) {
        let mut lab = FitFixture::from_points(&points);
        lab.apply(FitAction::SetModel(model)).apply(FitAction::SetParameter(Red, 0, slope)).apply(FitAction::SetParameter(Red, 1, intercept));
        if let Some((parameter, value)) = fixed {
            lab.apply(FitAction::FixParameter(parameter, Some(value)));
        }
        let components = get_mse_components(&lab, Red);
        prop_assert!(components.iter().all(|&component| component >= 0.0));
        assert_near(components.iter().sum(), lab.get_mse(Red), 1e-9);
    }
}
