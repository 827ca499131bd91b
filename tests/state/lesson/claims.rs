//! Checks the lesson's numbers against NumPy and SciPy values, and verifies its prose claims.

use mse_lab::core::models::{INTERCEPT, Model, SLOPE};
use mse_lab::core::numeric::{Line, Point};
use mse_lab::state::document::{Document, Section, UserCurveId};
use mse_lab::state::fit::FitAnalysis;
use mse_lab::state::lesson::{
    LessonProgress, MAX_LESSON_DEGREE, NamedValues, Scene, compute_placeholders,
    to_standalone_document, update_live_values,
};
use mse_lab::state::session::Memo;

fn create_scene_document(scene: &str, progress: &LessonProgress) -> Document {
    Scene(scene).build_document(progress, &Memo::default()).unwrap()
}

fn analyse_document(document: &Document) -> FitAnalysis {
    FitAnalysis::compute_blocking(document, &Memo::default().fit).unwrap()
}

#[test]
fn the_numbers_are_the_reference_values() {
    let numbers = compute_placeholders();
    for (name, expected) in [
        ("point1.predicted", "1.5"),
        ("point4.error", "−2"),
        ("point4.total", "6.5"),
        ("red.sum", "6.75"),
        ("red.mse", "1.125"),
        ("green.mse", "1.5"),
        ("best.mse", "1.07"),
        ("best.unbiased", "1.605"),
        ("best.explained", "84%"),
        ("six.variance", "6.556"),
        ("bills.slope", "−0.085"),
        ("bills.pooled", "3.674"),
        ("bills.separate", "0.8957"),
        ("Adelie.slope", "0.179"),
        ("Gentoo.slope", "0.205"),
        ("Chinstrap.slope", "0.222"),
        ("mirrored.mse", "1.125"),
        ("square.ratio", "25"),
        ("even.mae", "2"),
        ("even.mse", "4"),
        ("uneven.mse", "16"),
        ("outlier.pulled", "0.5"),
        ("outlier.unmoved", "0.345"),
        ("dollars.mse", "270,000,000"),
        ("dollars.rmse", "16,432"),
        ("dollars.mae", "14,000"),
        ("thousands.mse", "270"),
        ("thousands.shrinkage", "1,000,000"),
        ("moore.early", "0.22%"),
        ("moore.goal", "0.5025"),
        ("moore.late", "99%"),
        ("logs.mse", "0.4785"),
        ("logs.doubling", "1.97"),
        ("logs.last", "31"),
        ("logs.later", "0.417"),
        ("rule.later", "0.3086"),
        ("counts.raw", "1.8 × 10¹⁸"),
        ("counts.mse", "11.42"),
        ("counts.first", "840,000"),
        ("degree2.unseen", "0.1421"),
        ("degree7.training", "0"),
        ("degree7.unseen", "2.095"),
        ("anscombe1.mse", "1.25"),
        ("anscombe2.mse", "1.25"),
        ("anscombe3.mse", "1.25"),
        ("anscombe4.mse", "1.25"),
        ("quiz.mse", "3"),
    ] {
        assert_eq!(numbers.get(name), expected, "{name}");
    }
}

#[test]
fn red_passes_through_the_origin_and_two_points_and_the_best_line_through_none() {
    let six_points =
        analyse_document(&create_scene_document("landscape", &LessonProgress::default()));
    let count_points_on = |line: Line| {
        let points = (0..6).map(|index| six_points.problem.points.training.point(index));
        let on_line = |&Point { x, y }: &Point| (line.evaluate(x) - y).abs() < 0.01;
        points.chain([Point::new(0.0, 0.0)]).filter(on_line).count()
    };
    assert_eq!(count_points_on(six_points.settings.curve(UserCurveId::Red).line().unwrap()), 3);
    assert_eq!(count_points_on(six_points.best.fit().unwrap().curve.line().unwrap()), 0);
}

#[test]
fn training_error_decreases_while_test_error_increases_from_degree_two() {
    let numbers = compute_placeholders();
    let by_degree = |subset: &str| -> Vec<f64> {
        let mse = |degree| numbers.get(&format!("degree{degree}.{subset}")).parse().unwrap();
        (1..=MAX_LESSON_DEGREE).map(mse).collect()
    };
    assert!(by_degree("training").is_sorted_by(|a, b| a > b));
    let test_mse = by_degree("unseen");
    assert!(test_mse[0] > test_mse[1] && test_mse[1..].is_sorted());
}

#[test]
fn following_the_advice_in_slider_steps_meets_the_challenge() {
    for mut line in [LessonProgress::default().moore_line(), Line::new(0.45, 4.0)] {
        let is_met = (0..2000).any(|_| {
            let (mut progress, mut values) = (LessonProgress::default(), NamedValues::default());
            progress.set_moore_line(line);
            let document = create_scene_document("challenge", &progress);
            let moore = analyse_document(&document);
            update_live_values(Scene("challenge"), &document, Some(&moore), &mut values);
            let (sliders, advice) = (&moore.settings.sliders, values.get("challenge.advice"));
            match advice {
                "steeper" => line.slope += sliders[SLOPE].step(),
                "flatter" => line.slope -= sliders[SLOPE].step(),
                "higher" => line.intercept += sliders[INTERCEPT].step(),
                "lower" => line.intercept -= sliders[INTERCEPT].step(),
                _ => {}
            }
            let mse = moore.curves[0].scores.mse.ready().unwrap();
            assert_eq!(advice == "done", mse <= 1.05 * 0.478_531_383_6);
            advice == "done"
        });
        assert!(is_met);
    }
}

#[test]
fn a_figure_opens_unlocked_with_its_curves_and_test_data() {
    let open_scene = |scene| {
        analyse_document(&to_standalone_document(
            Scene(scene),
            create_scene_document(scene, &LessonProgress::default()),
        ))
    };
    let lines = |scene| open_scene(scene).settings.visible_curve_ids().collect::<Vec<_>>();
    assert!(!open_scene("challenge").rules.lock_data);
    assert_eq!(lines("challenge"), [UserCurveId::Green]);
    assert_eq!(lines("chips"), [UserCurveId::Red]);
    let opens_landscape = |scene| open_scene(scene).settings.display.is_open(Section::Landscape);
    assert!(opens_landscape("landscape") && !opens_landscape("chips"));
    let overfit = open_scene("overfit");
    assert!(
        matches!(overfit.settings.model, Model::Polynomial(_))
            && overfit.curves[0].scores.test.ready().is_some()
    );
}
