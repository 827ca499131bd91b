//! The rows, ranking and sentence of "Compare models".

use mse_lab::core::data::Column;
use mse_lab::core::models::{INTERCEPT, Model};
use mse_lab::state::compare::{ComparisonCard, ComparisonRequest, ModelRow};
use mse_lab::state::document::{CurveId, ExerciseRules, GroupBy, HoldOut, Preset};
use mse_lab::state::fit::{FitAction, GroupAction, UpdateRate};
use mse_lab::state::streaming_job::{JobState, StreamingJob};

use super::support::*;

fn build_card(lab: &FitFixture) -> ComparisonCard {
    let analysis = lab.analyse();
    let request = ComparisonRequest::new(&analysis).unwrap();
    ComparisonCard::new(&analysis, &request, &request.run_blocking())
}

#[track_caller]
fn find_row<'a>(card: &'a ComparisonCard, model_id: &str) -> &'a ModelRow {
    let id = Some(format!("cv-{model_id}"));
    card.rows.iter().find(|row| row.cross_validated_mse.id == id).expect(model_id)
}

fn format_verdict(card: &ComparisonCard) -> String {
    let verdict = card.verdict.as_ref().unwrap();
    format!("{}{}", verdict.headline, verdict.detail)
}

#[test]
fn leave_one_out_matches_scikit_learn_and_scipy() {
    let cooling = [
        ("line", "40.826281"),
        ("exponential", "10.242035"),
        ("polynomial-2", "2.600308"),
        ("polynomial-3", "0.111469"),
        ("polynomial-4", "0.116703"),
        ("polynomial-5", "1.159170"),
        ("polynomial-6", "3.145007"),
        ("levelling-off", "0.037789"),
    ];
    let six_points = [
        ("line", "1.665785"),
        ("polynomial-2", "2.689333"),
        ("polynomial-3", "9.676524"),
        ("polynomial-4", "505.4"),
    ];
    let penguins =
        [("line", "156284.81"), ("polynomial-2", "146338.07"), ("polynomial-3", "143973.09")];
    for (preset, values) in [
        (Preset::Cooling, &cooling[..]),
        (Preset::SixPoints, &six_points[..]),
        (Preset::Penguins, &penguins[..]),
    ] {
        let card = build_card(&FitFixture::from_preset(preset));
        for &(model_id, expected) in values {
            let decimals = expected.split_once('.').unwrap().1.len();
            let mse = find_row(&card, model_id).cross_validated_mse.value.unwrap();
            assert_eq!(format!("{mse:.decimals$}"), expected, "{model_id}");
        }
        let ranked: Vec<f64> =
            card.rows.iter().map_while(|row| row.cross_validated_mse.value).collect();
        assert!(ranked.is_sorted() && ranked.len() >= values.len());
    }
}

#[test]
fn the_sentence_names_the_best_model_and_those_that_overfit() {
    let card = build_card(&FitFixture::from_preset(Preset::Cooling));
    let verdict = format_verdict(&card);
    assert_eq!(
        verdict,
        "Levelling off predicts new points best, though on 9 points the simplest model that is not \
         clearly worse is Exponential, with 270 times the MSE; \
         Degree 4, Degree 5 and Degree 6 overfit."
    );
    assert_near(find_row(&card, "levelling-off").training_mse.value.unwrap(), 0.0183535984, 1e-8);
    assert!(card.notes.last().unwrap().starts_with("Not suited: Power, Logarithmic"));
}

#[test]
fn of_the_models_that_fit_exactly_the_simplest_is_named() {
    let points: Vec<_> = (0..12).map(f64::from).map(|x| (x, 0.1 * x * x - 0.7 * x + 0.3)).collect();
    let card = build_card(&FitFixture::from_points(&points));
    assert_eq!(
        format_verdict(&card),
        "Quadratic predicts new points best, and every simpler model is clearly worse."
    );
    assert_eq!(find_row(&card, "polynomial-6").cross_validated_mse.value, Some(0.0));
}

#[test]
fn a_model_that_fails_on_a_fold_has_no_rank() {
    let card = build_card(&FitFixture::from_preset(Preset::Anscombe4));
    let line = find_row(&card, "line");
    assert_eq!((line.failure, line.cross_validated_mse.value), (Some("fails on a fold"), None));
    assert!(line.training_mse.value.is_some() && !line.is_best && card.verdict.is_none());
}

#[test]
fn choosing_a_model_shows_its_fit_and_keeps_the_results() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    lab.apply(set_formula_action("a x^2 + b"));
    let (request, card) = (ComparisonRequest::new(&lab.analyse()), build_card(&lab));
    assert!(find_row(&card, "own").is_selected);
    let cubic = find_row(&card, "polynomial-3");
    lab.0.set_model_preview(cubic.preview.clone());
    assert_eq!(lab.0.analysis(UpdateRate::Idle).unwrap().overlays.len(), 1);
    lab.apply(cubic.action.clone().unwrap());
    assert_eq!(lab.analyse().settings.model, Model::Polynomial(3));
    let mse = lab.get_scores(CurveId::BEST).mse.ready().unwrap();
    assert_near(mse, cubic.training_mse.value.unwrap(), 1e-12);
    assert_eq!(ComparisonRequest::new(&lab.analyse()), request);
}

#[test]
fn the_selected_model_keeps_its_fixed_values_and_the_test_set_is_scored_apart() {
    let mut lab = FitFixture::from_preset(Preset::Penguins);
    lab.apply(FitAction::FixParameter(INTERCEPT, Some(0.0)))
        .apply(FitAction::SetHoldOut(HoldOut::EveryFourth))
        .analyse_with_best_fit();
    let (card, scores) = (build_card(&lab), lab.get_scores(CurveId::BEST));
    let line = find_row(&card, "line");
    assert_eq!(line.name, "Line (1 held)");
    assert_near(line.training_mse.value.unwrap(), scores.mse.ready().unwrap(), 1e-9);
    let test_mse = line.test_mse.as_ref().unwrap().value.unwrap();
    assert_near(test_mse, scores.test.ready().unwrap().mse, 1e-9);
    assert!(
        card.notes[0].starts_with("Leave-one-out cross-validation on 257 training points"),
        "{:?}",
        card.notes
    );
}

#[test]
fn partial_results_are_listed_without_a_verdict() {
    let analysis = FitFixture::from_preset(Preset::SixPoints).analyse();
    let request = ComparisonRequest::new(&analysis).unwrap();
    let mut output = request.run_blocking();
    output.parts.truncate(1);
    output.state = JobState::Pending;
    let card = ComparisonCard::new(&analysis, &request, &output);
    assert!(card.verdict.is_none() && find_row(&card, "line").cross_validated_mse.value.is_some());
    assert_eq!(find_row(&card, "polynomial-2").cross_validated_mse.value, None);
}

#[test]
fn nothing_is_compared_in_an_exercise_that_hides_the_best_fit() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let rules = ExerciseRules { hide_best_fit: true, ..ExerciseRules::default() };
    lab.apply(lab.0.document().clone().with_rules(rules));
    assert_eq!(ComparisonRequest::new(&lab.analyse()), None);
}

#[test]
fn each_group_has_its_own_curve_and_a_tiny_group_is_omitted() {
    // The six points, the same points doubled, and two more.
    let six_points = FitFixture::from_preset(Preset::SixPoints).analyse();
    let points = six_points.problem.observations();
    let (x, y) = (&points.x.values[..], &points.y.values[..]);
    let doubled: Vec<f64> = y.iter().map(|y| 2.0 * y).collect();
    let mut lab = FitFixture::from_columns(vec![
        Column::new("x", "", [x, x, &x[..2]].concat()),
        Column::new("y", "", [y, &doubled[..], &y[..2]].concat()),
        Column::new("batch", "", (0..14_u8).map(|row| f64::from(row / 6)).collect()),
    ]);
    let card = build_card(lab.apply(FitAction::Group(GroupAction::SetGroupBy(GroupBy::Column(2)))));
    let mse = find_row(&card, "line").cross_validated_mse.value.unwrap();
    assert_near(mse, 1.665785 * (1.0 + 4.0) / 2.0, 1e-6);
    assert!(card.notes[0].ends_with("Groups of fewer than 3 points are omitted."));
}

#[test]
fn a_named_model_is_ranked_only_on_data_of_its_shape() {
    let rates = [(0.5, 19.6), (1.0, 33.9), (2.0, 49.2), (4.0, 67.5), (8.0, 79.1), (16.0, 89.6)];
    let verdict = format_verdict(&build_card(&FitFixture::from_points(&rates)));
    assert!(verdict.starts_with("Michaelis–Menten predicts new points best"), "{verdict}");
    let card = build_card(&FitFixture::from_preset(Preset::Penguins));
    let expected = "Michaelis–Menten and Inverse power (the data have another shape)";
    assert!(card.notes.last().unwrap().contains(expected), "{:?}", card.notes);
}
