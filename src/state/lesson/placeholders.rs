//! Computes the values of the lesson's placeholders from the figures' data.

use super::live_values::{CHALLENGE_MARGIN, compute_house_scores, get_scores, set_scores};
use super::named_values::NamedValues;
use super::progress::{LessonProgress, MAX_LESSON_DEGREE};
use super::sampling::add_decomposition_values;
use super::scene::Scene;
use crate::core::measures::Scores;
use crate::core::measures::decomposition::MseDecomposition;
use crate::core::statistics::find_x;
use crate::core::text::{format_percent, format_significant};
use crate::state::document::{CurveId, Document, UserCurveId};
use crate::state::fit::FitAnalysis;
use crate::state::session::Memo;

const RED: CurveId = CurveId::User(UserCurveId::Red);

/// The value of every `{{placeholder}}`.
pub fn compute_placeholders() -> NamedValues {
    let mut values = NamedValues::default();
    for chapter in [
        add_six_points_values,
        add_squares_values,
        add_houses_values,
        add_moore_values,
        add_prediction_values,
        add_validation_values,
        add_decomposition_values,
        add_penguin_values,
    ] {
        chapter(&mut values);
    }
    values
}

fn build_document(scene: &str, progress: &LessonProgress) -> Option<Document> {
    Scene(scene).build_document(progress, &Memo::default())
}

fn analyse_with_progress(scene: &str, progress: &LessonProgress) -> Option<FitAnalysis> {
    FitAnalysis::compute_blocking(&build_document(scene, progress)?, &Memo::default().fit)
}

fn analyse_scene(scene: &str) -> Option<FitAnalysis> {
    analyse_with_progress(scene, &LessonProgress::default())
}

fn add_six_points_values(values: &mut NamedValues) -> Option<()> {
    let (six, both) = (analyse_scene("landscape")?, analyse_scene("guess")?);
    let (red, best, problem) = (six.find_curve(RED)?, six.find_curve(CurveId::BEST)?, &six.problem);
    let mut total = 0.0;
    for index in 0..problem.point_count() {
        let (name, point) = (format!("point{}", index + 1), problem.points.training.point(index));
        let residual = six.compute_point_error(red, point)?;
        total += residual.squared_error;
        values.set_number(&name, "x", point.x);
        values.set_number(&name, "y", point.y);
        values.set_number(&name, "predicted", residual.predicted);
        values.set_number(&name, "error", residual.error);
        values.set_number(&name, "square", residual.squared_error);
        values.set_number(&name, "total", total);
    }
    values.set_number("six", "count", problem.point_count() as f64);
    values.set_number("red", "slope", red.curve.line()?.slope);
    for (visible, measures) in [
        (red, "sum mse"),
        (both.find_curve(CurveId::User(UserCurveId::Green))?, "mse"),
        (best, "sum mse"),
    ] {
        values.set_field(
            visible.curve_id.id(),
            "equation",
            &visible.rounded_curve.format_equation().to_string(),
        );
        set_scores(values, visible.curve_id.id(), visible.scores.training.ready(), measures);
    }
    let (moments, scores) = (problem.moments?, best.scores.training.ready()?);
    let decomposition = MseDecomposition::new(&moments, red.curve.line()?);
    values.set_field("red", "tilt", &format_significant(decomposition.slope_term, 2));
    values.set_field("red", "height", &format_significant(decomposition.offset_term, 1));
    values.set_number("six", "mean", moments.optimum.intercept);
    values.set_number("six", "variance", moments.variance_y);
    values.set_field("best", "explained", &format_percent(scores.r_squared(moments.variance_y)?));
    let degrees_of_freedom = (problem.point_count() - 2) as f64;
    values.set_number("six", "spare", degrees_of_freedom);
    values.set_number("best", "unbiased", scores.sum_of_squares / degrees_of_freedom);
    Some(())
}

fn add_squares_values(values: &mut NamedValues) -> Option<()> {
    let score_errors = |errors: &[f64]| Scores::from_predictions(errors, &vec![0.0; errors.len()]);
    for (name, error) in [("2", 2.0), ("3", 3.0), ("10", 10.0)] {
        values.set_number("square", name, error * error);
    }
    let ratio = score_errors(&[10.0])?.mse / score_errors(&[2.0])?.mse;
    values.set_number("square", "ratio", ratio);
    for (scene, measures) in [("mirrored", "mse"), ("even", "mae mse"), ("uneven", "mse")] {
        set_scores(values, scene, get_scores(&analyse_scene(scene)?, RED), measures);
    }
    set_scores(values, "quiz", score_errors(&[1.0, -2.0, 2.0]), "sum mse");
    let outlier = analyse_scene("outlier")?;
    for (name, curve_id) in [("pulled", CurveId::BEST), ("unmoved", CurveId::LEAST_ABSOLUTE)] {
        values.set_field(
            "outlier",
            name,
            &format_significant(outlier.find_curve(curve_id)?.curve.line()?.slope, 3),
        );
    }
    Some(())
}

fn add_houses_values(values: &mut NamedValues) -> Option<()> {
    let mut progress = LessonProgress::default();
    let dollars = compute_house_scores(&build_document("houses", &progress)?.dataset.table)?;
    set_scores(values, "dollars", Some(dollars), "mse rmse mae");
    progress.handle_input("unit", "thousands");
    let thousands = compute_house_scores(&build_document("houses", &progress)?.dataset.table)?;
    set_scores(values, "thousands", Some(thousands), "mse");
    values.set_number("thousands", "shrinkage", dollars.mse / thousands.mse);
    Some(())
}

fn add_moore_values(values: &mut NamedValues) -> Option<()> {
    let moore = analyse_scene("later")?;
    let (logs, counts) = (moore.find_curve(CurveId::BEST)?, moore.find_curve(CurveId::BEST_FOR_Y)?);
    let (chips, best_scores) = (moore.problem.observations(), logs.scores.training.ready()?);
    let (x, y) = (&chips.x.values, &chips.y.values);
    values.set_number("moore", "count", y.len() as f64);
    values.set_number("moore", "first", y[0]);
    let early = y[..30].iter().fold(0.0, |max: f64, &y| max.max(y));
    values.set_field("moore", "early", &format_percent(early / chips.y.extent?.high));
    values.set_field("moore", "margin", &format_percent(CHALLENGE_MARGIN));
    values.set_number("moore", "goal", best_scores.mse * (1.0 + CHALLENGE_MARGIN));
    let last = y.len() - 1;
    let late = Scores::from_predictions(&y[last - 4..], &logs.curve.predict_all(&x[last - 4..]))?;
    values.set_field(
        "moore",
        "late",
        &format_percent(late.sum_of_squares / logs.scores.original.ready()?.sum_of_squares),
    );
    let billions = |count: f64| format_significant(count / 1e9, 2);
    values.set_field("moore", "last", &billions(y[last]));
    values.set_field("logs", "last", &billions(logs.curve.predict(x[last])?));
    values.set_field("counts", "first", &format_significant(counts.curve.predict(x[0])?, 2));
    values.set_field("logs", "factor", &format_significant(best_scores.rmse().exp(), 2));
    values.set_field("ln", "2", &format_significant(std::f64::consts::LN_2, 2));
    for (name, visible) in [("logs", logs), ("counts", counts)] {
        set_scores(values, name, visible.scores.training.ready(), "mse");
        values.set_field(name, "raw", &format_significant(visible.scores.original.ready()?.mse, 2));
        values.set_field(
            name,
            "doubling",
            &format_significant(visible.curve.find_built_in_quantity()?.1, 3),
        );
    }
    values.set_number("logs", "later", logs.scores.test.ready()?.mse);
    values.set_number("rule", "later", moore.find_curve(RED)?.scores.test.ready()?.mse);
    Some(())
}

fn add_penguin_values(values: &mut NamedValues) -> Option<()> {
    let mut progress = LessonProgress::default();
    progress.handle_input("penguins", "by-species");
    let analysis = analyse_with_progress("bills", &progress)?;
    let (count, mut sum_of_squares) = (analysis.problem.point_count() as f64, 0.0);
    for group in &analysis.groups {
        let fit = group.best.fit()?;
        sum_of_squares += fit.scores.sum_of_squares;
        values.set_field(&group.name, "slope", &format_significant(fit.curve.line()?.slope, 3));
    }
    let pooled = analysis.best.fit()?;
    values.set_number("bills", "count", count);
    values.set_field("bills", "slope", &format_significant(pooled.curve.line()?.slope, 2));
    values.set_number("bills", "pooled", pooled.scores.mse);
    values.set_number("bills", "separate", sum_of_squares / count);
    Some(())
}

fn add_prediction_values(values: &mut NamedValues) -> Option<()> {
    let point = analyse_scene("calibration")?.prediction?.x_points().next()?;
    values.set_number("sample", "absorbance", point.y);
    values.set_field("sample", "concentration", &format_significant(point.x, 3));
    let tea = analyse_scene("tea")?;
    let (line, moments) = (tea.find_curve(CurveId::BEST)?, tea.problem.moments?);
    values.set_field(
        "tea",
        "explained",
        &format_percent(line.scores.training.ready()?.r_squared(moments.variance_y)?),
    );
    let freezing = find_x(&line.curve, 0.0, tea.problem.observations().x.extent?);
    values.set_field("tea", "freezes", &format_significant(*freezing.x.first()?, 2));
    Some(())
}

fn add_validation_values(values: &mut NamedValues) -> Option<()> {
    let mut progress = LessonProgress::default();
    for degree in 1..=MAX_LESSON_DEGREE {
        progress.handle_input("degree", &degree.to_string());
        let (name, scores) = (
            format!("degree{degree}"),
            analyse_with_progress("overfit", &progress)?.find_curve(CurveId::BEST)?.scores,
        );
        values.set_number(&name, "training", scores.mse.ready()?);
        values.set_number(&name, "unseen", scores.test.ready()?.mse);
    }
    for set in 1..=4 {
        let name = format!("anscombe{set}");
        values.set_field(
            &name,
            "mse",
            &format_significant(get_scores(&analyse_scene(&name)?, CurveId::BEST)?.mse, 3),
        );
    }
    Some(())
}
