use mse_lab::core::models::{Curve, Model};
use mse_lab::state::class::cards::{build_results_sheet, list_submission_issues};
use mse_lab::state::class::{Stamp, format_submission};
use mse_lab::state::document::{Document, HoldOut, Preset, RevealStage};
use mse_lab::state::export::{SheetFormat, write_cells};
use mse_lab::state::fit::FitAction;

use super::support::*;
use crate::checks::assert_near;

fn create_class_document() -> Document {
    let teacher = create_preset_exercise(Preset::SixPoints);
    let lines = [("Ada", [1.5, 0.0]), ("Bo", [1.0, 2.0]), ("=Cy", [1.0, 2.0]), ("Di", [0.5, 4.0])];
    add_submissions(
        &teacher,
        &lines.map(|(name, values)| create_submission(&teacher, name, &values)),
    )
}

fn compute_six_points_mse(predict: impl Fn(f64) -> f64) -> f64 {
    let points = (1..=6).map(f64::from).zip([2.0, 3.0, 6.0, 4.0, 8.0, 9.0]);
    points.map(|(x, y)| (y - predict(x)).powi(2)).sum::<f64>() / 6.0
}

#[test]
fn equal_lines_are_listed_separately_with_equal_rank() {
    let rows = build_ranking(&create_class_document(), RevealStage::Scores, true).rows;
    let actual: Vec<_> = rows.iter().map(|row| [&row.rank, &row.label, &row.scores[0]]).collect();
    assert_eq!(
        actual,
        [["1", "Ada", "1.125"], ["2", "Bo", "1.5"], ["2", "=Cy", "1.5"], ["4", "Di", "3.458"]]
    );
}

#[test]
fn the_summary_scores_the_mean_curve_and_names_the_most_common_error() {
    let summary = build_summary(&create_class_document(), RevealStage::Scores);
    assert_near(summary.mse.value.unwrap(), compute_six_points_mse(|x| x + 2.0), 1e-14);
    assert_eq!(summary.headline, "The class average beats 1 of 4 lines.");
    assert_eq!(summary.messages, ["The commonest miss: 3 are too flat."]);
}

#[test]
fn each_reveal_stage_hides_the_results_of_later_stages() {
    let (lines, rows) = (
        build_summary(&create_class_document(), RevealStage::Lines),
        build_ranking(&create_class_document(), RevealStage::Lines, false).rows,
    );
    assert!(!lines.shows_mse && rows.iter().all(|row| row.scores.is_empty() && row.name.is_none()));
    assert_eq!(rows[2].label, "Answer 3");
    assert_eq!(build_summary(&create_class_document(), RevealStage::Scores).best, None);
    assert_eq!(
        build_summary(&create_class_document(), RevealStage::BestFit).best.unwrap().1.text,
        "1.07"
    );
}

#[test]
fn a_later_submission_replaces_an_earlier_one_unless_both_are_counted() {
    let teacher = create_class_document();
    let later = [format!(
        "[ ada ] {}",
        create_code(&open_as_student(&teacher), derive_browser_tag("Ada"), 2, &[1.0, 1.0])
    )];
    let teacher = add_submissions(&add_submissions(&teacher, &later), &later);
    let class_results = compute_results(&teacher);
    assert_eq!(
        (class_results.answers.len(), &class_results.answers[0].curve.values[..]),
        (4, &[1.0, 1.0][..])
    );
    let [hidden, named] = [false, true]
        .map(|shows_names| list_submission_issues(&class_results, shows_names).remove(0));
    assert_eq!(hidden.message, "One name came twice. The later answer counts.");
    assert!(named.message.starts_with("“Ada” came twice"));
    assert_eq!(compute_results(&apply_action(&teacher, named.fix.unwrap().1)).answers.len(), 5);
}

#[test]
fn invalid_codes_are_listed_and_replace_no_submission() {
    let invalid_codes = [
        "[Ada] MSE-12345-12345-12345".into(),
        create_submission(&create_preset_exercise(Preset::Moore), "Bo", &[0.3, 15.0]),
    ];
    let class_results = compute_results(&add_submissions(&create_class_document(), &invalid_codes));
    assert_eq!(class_results.answers[0].curve.values, [1.5, 0.0]);
    let issues = list_submission_issues(&class_results, true);
    assert_eq!(issues[0].message, "MSE-12345-12345-12345, from “Ada”, is mistyped.");
    assert!(issues[1].message.ends_with("from “Bo”, answers another exercise."));
}

#[test]
fn test_points_lower_the_rank_of_an_overfitted_curve() {
    let data = create_user_document(vec![0.0, 1.0, 2.0, 3.0, 4.0], vec![0.0, 1.5, 1.5, 3.0, 4.0]);
    let teacher = create_exercise(&apply_action(&data, FitAction::SetHoldOut(HoldOut::LargestX)));
    let cubic = Curve::new(Model::Polynomial(3), vec![0.0, 3.25, -2.25, 0.5]);
    let overfitted =
        format_submission("Wiggly", &get_code_key(&teacher).encode(&cubic, Stamp::default()))
            .unwrap();
    let teacher =
        add_submissions(&teacher, &[create_submission(&teacher, "Plain", &[1.0, 0.0]), overfitted]);
    let rank_at = |stage| {
        Vec::from_iter(
            build_ranking(&teacher, stage, true)
                .rows
                .into_iter()
                .map(|row| (row.label, row.rank_change, row.scores.join(" "))),
        )
    };
    assert_eq!(
        rank_at(RevealStage::Scores),
        [("Wiggly".into(), 0, "0".into()), ("Plain".into(), 0, "0.125".into())]
    );
    assert_eq!(
        rank_at(RevealStage::TestSet),
        [("Plain".into(), 1, "0.125 0".into()), ("Wiggly".into(), -1, "0 25".into())]
    );
    assert_eq!(
        build_summary(&teacher, RevealStage::TestSet).messages[0],
        "The line that led falls to rank 2."
    );
}

#[test]
fn other_models_use_the_exercise_response_scale_and_undefined_scores_rank_last() {
    let teacher = create_preset_exercise(Preset::SixPoints);
    let exponential = Curve::new(Model::Exponential, vec![0.3, 0.5]);
    let exponential =
        format_submission("Ada", &get_code_key(&teacher).encode(&exponential, Stamp::default()))
            .unwrap();
    let teacher = add_submissions(
        &teacher,
        &[create_submission(&teacher, "Wild", &[1e200, 0.0]), exponential],
    );
    assert_near(
        build_summary(&teacher, RevealStage::Scores).mse.value.unwrap(),
        compute_six_points_mse(|x| (0.3 * x + 0.5).exp()),
        1e-12,
    );
    let last = build_ranking(&teacher, RevealStage::Scores, true).rows.remove(1);
    assert_eq!([&last.rank, &last.label, &last.scores[0]], ["–", "Wild", "undefined"]);
}

#[test]
fn the_csv_lists_every_submission_and_escapes_names() {
    let teacher =
        add_submissions(&create_class_document(), &["[Eve] MSE-12345-12345-12345".into()]);
    let (rows, mut bytes) = (
        build_results_sheet(
            &compute_results(&teacher),
            &analyse_stage(&teacher, RevealStage::Lines),
        ),
        Vec::new(),
    );
    write_cells(&rows, SheetFormat::Csv, &mut bytes).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
    assert_eq!(lines[0], "Name,Equation,slope,intercept,MSE,Rank by MSE,Note");
    assert_eq!(lines[3], "'=Cy,y = x + 2,1,2,1.5,2,");
    assert_eq!(lines[5], "Eve,,,,,,mistyped: MSE-12345-12345-12345");
}

fn create_polynomial_class() -> Document {
    let teacher = create_preset_exercise(Preset::Parabola);
    let curves = [("Ada", vec![2.0, 0.5]), ("Bo", vec![1.25, -0.5, 0.125, 0.0625, -0.03125])];
    let submissions = curves.map(|(name, values)| {
        let curve = Curve::new(Model::Polynomial(values.len() as u8 - 1), values);
        format_submission(name, &get_code_key(&teacher).encode(&curve, Stamp::default())).unwrap()
    });
    add_submissions(&teacher, &submissions)
}

#[test]
fn the_export_has_each_students_parameters_whatever_their_degree() {
    let teacher = create_polynomial_class();
    let analysis = analyse_stage(&teacher, RevealStage::Lines);
    let (rows, mut bytes) =
        (build_results_sheet(&compute_results(&teacher), &analysis), Vec::new());
    write_cells(&rows, SheetFormat::Csv, &mut bytes).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    let find_row = |start: &str| text.lines().find(|line| line.contains(start)).unwrap();
    assert!(find_row("Name,").contains("Name,Model,Equation,a0,a1,a2,a3,a4,MSE"), "{text}");
    assert!(find_row("Ada,Degree 1,").contains(",2,0.5,,,,"), "{text}");
    assert!(find_row("Bo,Degree 4,").contains(",1.25,-0.5,0.125,0.0625,-0.03125,"), "{text}");
}

#[test]
fn long_equations_are_replaced_by_the_degree() {
    let ranking = build_ranking(&create_polynomial_class(), RevealStage::Lines, true);
    assert!(ranking.has_long_equations);
    assert_eq!(ranking.rows[1].model_name.as_deref(), Some("Degree 4"));
    assert!(!build_ranking(&create_class_document(), RevealStage::Scores, true).has_long_equations);
}
