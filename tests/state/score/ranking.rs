use mse_lab::core::measures::Measure;
use mse_lab::state::score::cards::{
    ComparisonVerdict, RankingCard, format_distinguishable, list_notes,
};
use mse_lab::state::score::{ScoreAction, ScoreAnalysis};

use super::support::{
    MISSING, analyse_session, apply_action, assert_close, create_session, create_two_model_session,
};

fn format_ranks(analysis: &ScoreAnalysis) -> String {
    let rows = RankingCard::new(analysis).unwrap().rows.into_iter();
    Vec::from_iter(rows.map(|row| format!("{} {}", row.rank, row.name))).join(", ")
}

fn format_verdict(analysis: &ScoreAnalysis) -> String {
    let ComparisonVerdict { headline: verdict, detail } = ComparisonVerdict::new(analysis).unwrap();
    format!("{verdict} {detail}")
}

/// Creates 40 actual values and one model for each element of `error_scales`.
fn create_session_with_errors(error_scales: &[f64]) -> mse_lab::state::session::Session {
    let column = |&scale: &f64| {
        let value = |row: i32| f64::from(100 + row) + scale * f64::from(row % 5 - 1);
        Vec::from_iter((0..40).map(value))
    };
    let columns: Vec<Vec<f64>> = [0.0].iter().chain(error_scales).map(column).collect();
    create_session(&Vec::from_iter(columns.iter().map(Vec::as_slice)))
}

#[test]
fn models_are_scored_on_the_rows_that_all_of_them_have() {
    let analysis = analyse_session(&create_session(&[
        &[0.0, 0.0, 10.0, MISSING],
        &[100.0, 2.0, 12.0, 1.0],
        &[MISSING, 1.0, 11.0, 1.0],
    ]));
    assert_eq!(format_ranks(&analysis), "1 B, 2 A, 3 Guessing the mean");
    let scores = analysis.comparison.find_model(1).unwrap().scores;
    assert_eq!((scores.count, scores.mse), (2, 4.0));
    assert_eq!(analysis.ranking.baseline().unwrap().value, Some(25.0));
}

#[test]
fn a_significantly_better_model_ranks_first_by_every_measure() {
    let mut session = create_session_with_errors(&[2.0, 0.5]);
    assert_eq!(
        format_verdict(&analyse_session(&session)),
        "B scores best. Its MSE is 94% lower than that of A."
    );
    for measure in Measure::ALL {
        let verdict = format_verdict(&apply_action(&mut session, ScoreAction::RankBy(measure)));
        let expected = match measure {
            Measure::LargestError => {
                "B has the least largest error. It is 75% lower than that of A. That rests on one row"
            }
            _ => "B scores best.",
        };
        assert!(verdict.starts_with(expected), "{verdict}");
    }
}

/// The intervals are those of SciPy's `ttest_rel`, on each row's loss.
#[test]
fn five_rows_give_no_significant_difference() {
    let mut session = create_two_model_session();
    assert!(format_verdict(&analyse_session(&session)).starts_with(
        "Too close to call. The MSE of Second is 31% lower than that of Predicted, but the 95% confidence interval of that gap spans zero."
    ));
    let difference =
        RankingCard::new(&analyse_session(&session)).unwrap().rows[1].difference.clone().unwrap();
    assert_eq!(
        (&*difference.estimate.text, difference.interval.as_deref(), difference.is_inconclusive),
        ("+90,000,000", Some("−230,000,000 to 400,000,000"), true)
    );
    let squares = [-225881274.85511482, 395881274.8551148];
    for (measure, expected, divisor) in [
        (Measure::Mse, squares, 1.0),
        (Measure::Rmse, squares, 270e6_f64.sqrt() + 185e6_f64.sqrt()),
        (Measure::RSquared, squares, 15_064e6),
        (Measure::Mae, [-7094.658923543517, 9094.658923543517], 1.0),
        (Measure::Mape, [-0.023136745638284714, 0.031612936114475194], 1.0),
        (
            Measure::Rmsle,
            [-0.0020212302077609583, 0.003794711293375711],
            0.057_352_361_3 + 0.049_015_842_4,
        ),
    ] {
        let ranking = apply_action(&mut session, ScoreAction::RankBy(measure)).ranking;
        let difference = ranking.entries[1].difference.unwrap();
        let interval = difference.interval.unwrap();
        assert_close(interval.low, expected[0] / divisor, 1e-8);
        assert_close(interval.high, expected[1] / divisor, 1e-8);
        assert_close(difference.estimate, interval.lerp(0.5), 1e-9);
    }
}

/// 400 trials of two equally accurate models. A 95% interval gives about 20 false positives.
#[test]
fn the_false_positive_rate_is_near_five_percent() {
    let mut rng = fastrand::Rng::with_seed(1971);
    let mut winners = [0; Measure::ALL.len()];
    for _ in 0..400 {
        let actual = Vec::from_iter((0..100).map(|row| f64::from(50 + row)));
        let mut add_noise = |values: &[f64]| {
            Vec::from_iter(values.iter().map(|value| value + 9.0 * (rng.f64() - rng.f64())))
        };
        let shared = add_noise(&actual);
        let mut session = create_session(&[&actual, &add_noise(&shared), &add_noise(&shared)]);
        for measure in Measure::ALL {
            let ranking = apply_action(&mut session, ScoreAction::RankBy(measure)).ranking;
            let difference = ranking.models().nth(1).unwrap().difference.unwrap();
            winners[measure as usize] += usize::from(difference.is_significant());
        }
    }
    assert!(winners.iter().all(|&count| count <= 32), "{winners:?}");
    assert!(winners[..6].iter().all(|&count| count >= 10), "{winners:?}");
}

#[test]
fn the_baseline_is_ranked_and_can_be_first() {
    let analysis = analyse_session(&create_session_with_errors(&[30.0, 20.0]));
    assert_eq!(format_ranks(&analysis), "1 Guessing the mean, 2 B, 3 A");
    assert_eq!(
        format_verdict(&analysis),
        "No model beats guessing the mean. By MSE, B comes nearest."
    );
    assert_eq!(analysis.best_model().unwrap().column, Some(2));
    assert_eq!(analysis.ranking.baseline().unwrap().model.value(Measure::RSquared), Some(0.0));
    assert!(
        format_verdict(&analyse_session(&create_session_with_errors(&[30.0])))
            .starts_with("A does not beat guessing the mean.")
    );
    assert!(
        format_verdict(&analyse_session(&create_session_with_errors(&[1.0])))
            .starts_with("A beats guessing the mean.")
    );
}

#[test]
fn scores_equal_up_to_rounding_have_equal_rank() {
    let analysis =
        analyse_session(&create_session(&[&[0.3, 5.0], &[0.9, 5.0], &[0.4, 5.0], &[0.2, 5.0]]));
    assert_eq!(format_ranks(&analysis), "1= B, 1= C, 3 A, 4 Guessing the mean");
    assert!(format_verdict(&analysis).starts_with("B and C tie for best."));
    assert!(list_notes(&analysis).is_empty());
    assert!(
        format_verdict(&analyse_session(&create_session_with_errors(&[0.0; 3])))
            .starts_with("3 models tie for best.")
    );
}

#[test]
fn bias_ranks_by_its_distance_from_zero() {
    let analysis = apply_action(
        &mut create_session_with_errors(&[3.0, -2.0, 1.0]),
        ScoreAction::RankBy(Measure::Bias),
    );
    assert_eq!(format_ranks(&analysis), "1 Guessing the mean, 2 C, 3 B, 4 A");
}

#[test]
fn ranking_by_an_undefined_measure_adds_a_note() {
    let mut session = create_session(&[&[0.0, 4.0, 9.0], &[-1.5, 4.0, 9.0], &[3.0, 4.0, 9.0]]);
    let analysis = apply_action(&mut session, ScoreAction::RankBy(Measure::Rmsle));
    assert_eq!(format_ranks(&analysis), "1 B, 2 Guessing the mean,  A");
    assert!(
        list_notes(&analysis)[0].ends_with("A is at or below −1 in row 1. That model has no rank.")
    );
    let analysis = apply_action(&mut session, ScoreAction::RankBy(Measure::Mape));
    assert_eq!(format_ranks(&analysis), "1 A, 2 B, 3 Guessing the mean");
    assert!(
        list_notes(&analysis)[0].ends_with("Actual is 0 in row 1. The ranking is by MSE instead.")
    );
}

#[test]
fn a_disagreement_of_mse_and_mae_is_noted() {
    let actual = [1.0, 2.0, 3.0, 4.0];
    for (last, expected) in [
        (7.0, "MSE puts B ahead of A, but MAE puts A ahead"),
        (8.0, "MSE puts B ahead of A, but MAE has them level"),
        (6.0, "MSE has A level with B, but MAE puts A ahead"),
    ] {
        let session = create_session(&[&actual, &[1.0, 2.0, 3.0, last], &[2.0, 3.0, 4.0, 5.0]]);
        let notes = list_notes(&analyse_session(&session));
        assert!(notes[0].contains(expected), "{notes:?}");
    }
}

#[test]
fn close_scores_are_formatted_with_enough_digits_to_differ() {
    let scores = [1.234_51, 1.234_54, 2.0 / 3.0];
    let format_scores =
        |measure| scores.map(|score| format_distinguishable(measure, score, &scores));
    assert_eq!(format_scores(Measure::Mse), ["1.23451", "1.23454", "0.6667"]);
    assert_eq!(format_scores(Measure::Mape), ["123.451%", "123.454%", "66.67%"]);
    assert_eq!(format_distinguishable(Measure::Mse, 1.0 / 3.0, &[1.0 / 3.0; 2]), "0.3333");
}
