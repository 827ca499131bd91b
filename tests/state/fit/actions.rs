use mse_lab::core::models::{Model, SLOPE};
use mse_lab::core::numeric::{Axis, Interval, PerAxis, Point};
use mse_lab::core::text::format_score;
use mse_lab::state::document::UserCurveId::{Green, Red};
use mse_lab::state::document::{
    CurveId, DatasetEdit, Document, ExerciseRules, GroupBy, HoldOut, Preset, UserCurveId,
};
use mse_lab::state::fit::cards::{ChartField, LineDetails};
use mse_lab::state::fit::{FitAction, GroupAction};
use mse_lab::state::session::{DocumentAction, Memo};

use super::support::{FitFixture, assert_near, set_formula_action};

#[test]
fn a_typed_value_widens_only_the_corresponding_slider() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let before = lab.analyse().settings;
    let after = lab.set_line(Red, -250.0, 0.0).analyse().settings;
    assert!(after.user_curve(Red).sliders[SLOPE].range.contains(-250.0));
    assert_eq!(after.user_curve(Green), before.user_curve(Green));
    assert_eq!(
        lab.set_line(Red, 1.5, 0.0).analyse().settings.user_curve(Red),
        before.user_curve(Red)
    );
}

#[test]
fn moving_a_point_does_not_change_the_axes_or_sliders() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let before = lab.analyse();
    let after = lab.apply(FitAction::SetPoint { row: 5, point: Point::new(2.0, 3.0) }).analyse();
    assert_eq!((after.viewport, after.settings.curves), (before.viewport, before.settings.curves));
    assert_eq!(after.dataset.title, "Edited: Six points");
    assert_eq!(
        lab.apply(DocumentAction::Reset).analyse().dataset.unmodified_preset(),
        Some(Preset::SixPoints)
    );
    assert_eq!(lab.get_mse(Red), 1.125);
}

#[test]
fn a_line_typed_before_its_points_is_kept() {
    let mut lab = FitFixture::from_points(&[]);
    lab.set_line(Red, 2.5, -4000.0);
    for (row, (x, y)) in
        [(2000.0, 1001.0), (2010.0, 1024.0), (2020.0, 1052.0)].into_iter().enumerate()
    {
        lab.apply(DatasetEdit::SetCells { row, cells: vec![(0, x), (1, y)] });
    }
    assert_near(lab.get_mse(Red), 2.0, 1e-12);
    assert_eq!(lab.get_curve(Red).origin, 2000.0);
}

#[test]
fn reset_preserves_user_data() {
    let mut lab = FitFixture::from_points(&[(1.0, 2.0), (2.0, 5.0), (3.0, 6.0)]);
    let start = lab.analyse();
    let after = lab.set_line(Red, 9.0, 9.0).apply(DocumentAction::Reset).analyse();
    assert_eq!(
        (after.settings.curve(Red), after.dataset),
        (start.settings.curve(Red), start.dataset)
    );
}

#[test]
fn exclusions_are_reindexed_when_a_row_is_deleted() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    assert_eq!(lab.apply(DatasetEdit::ToggleExcluded(3)).get_mse(Red), 2.75 / 5.0);
    assert_eq!(lab.apply(DatasetEdit::DeleteRow(0)).get_mse(Red), 2.5 / 4.0);
    assert_eq!(lab.apply(DatasetEdit::ToggleExcluded(2)).get_mse(Red), 6.5 / 5.0);
}

#[test]
fn test_points_are_scored_separately() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let scores =
        lab.apply(FitAction::SetHoldOut(HoldOut::EveryFourth)).get_scores(CurveId::User(Red));
    assert_eq!(
        (scores.training.ready().unwrap().mse, scores.test.ready().unwrap().mse),
        (0.55, 4.0)
    );
}

#[test]
fn slider_ranges_expand_when_a_point_is_dragged_far() {
    let mut lab = FitFixture::from_preset(Preset::Anscombe3);
    let line = lab.get_curve(Red);
    let analysis = lab
        .apply(FitAction::SetPoint { row: 2, point: Point::new(13.0, 60.0) })
        .analyse_with_best_fit();
    assert!(
        analysis.settings.sliders[SLOPE]
            .range
            .contains(analysis.best.fit().unwrap().curve.values[SLOPE])
    );
    assert_eq!(analysis.settings.curve(Red), line);
}

#[test]
fn excluding_or_deleting_a_row_preserves_the_viewport() {
    let mut lab = FitFixture::from_preset(Preset::Anscombe3);
    let viewport = lab.analyse().viewport;
    assert_eq!(lab.apply(DatasetEdit::ToggleExcluded(2)).analyse().viewport, viewport);
    let zoomed = lab
        .apply(FitAction::Zoom(PerAxis::splat(Some(Interval::new(5.0, 9.0)))))
        .analyse()
        .viewport;
    assert_eq!(lab.apply(DatasetEdit::DeleteRow(0)).analyse().viewport, zoomed);
}

#[test]
fn replacing_the_dataset_preserves_exercise_rules() {
    let memo = Memo::default();
    let mut document = Document::from_preset(Preset::SixPoints, &memo);
    document =
        document.with_rules(ExerciseRules { hide_best_fit: true, ..ExerciseRules::default() });
    assert!(
        document
            .with_dataset(mse_lab::state::document::Dataset::from_preset(Preset::Hubble), &memo)
            .rules()
            .hide_best_fit
    );
}

#[test]
fn only_the_last_brackets_of_a_header_are_parsed_as_the_unit() {
    let label = "Mass (dry) (g)".into();
    let analysis = FitFixture::from_points(&[])
        .apply(DatasetEdit::RenameColumn { column: 1, label })
        .analyse();
    assert_eq!(
        (analysis.column(Axis::Y).name.as_str(), analysis.error_unit()),
        ("Mass (dry)", "g")
    );
}

#[test]
fn entering_or_excluding_an_outlier_preserves_the_user_curves() {
    for mut lab in [
        FitFixture::from_preset(Preset::Anscombe3),
        FitFixture::from_points(&[(1.0, 2.0), (2.0, 3.0), (3.0, 6.0), (4.0, 4.0)]),
    ] {
        let lines = |lab: &FitFixture| UserCurveId::ALL.map(|id| lab.get_curve(id));
        let before = lines(&lab);
        lab.apply(DatasetEdit::SetCells { row: 2, cells: vec![(1, 400.0)] });
        assert_eq!(lines(&lab), before);
        assert_eq!(lines(lab.apply(DatasetEdit::ToggleExcluded(2))), before);
    }
}

#[test]
fn a_copy_of_the_best_fit_shows_its_test_score_and_its_intercept() {
    let years = [(2010.0, 500.0), (2012.0, 640.0), (2015.0, 810.0), (2020.0, 1250.0)];
    for hold_out in [HoldOut::None, HoldOut::EveryFourth, HoldOut::LargestX] {
        for mut lab in Preset::FIT_PRESETS
            .map(FitFixture::from_preset)
            .into_iter()
            .chain([FitFixture::from_points(&years)])
        {
            // A user curve is scored on all points, so it can match only an ungrouped fit.
            let Some(best) = lab
                .apply(FitAction::Group(GroupAction::SetGroupBy(GroupBy::None)))
                .show_user_curves()
                .apply(FitAction::SetHoldOut(hold_out))
                .analyse_with_best_fit()
                .find_curve(CurveId::BEST)
                .cloned()
            else {
                continue;
            };
            let (_, copy) = lab.build_best_card().card.copy_actions.remove(0);
            lab.apply(copy);
            let copied = [lab.get_scores(CurveId::User(Red)), best.scores]
                .map(|scores| scores.test.ready().map(|test| format_score(test.mse)));
            assert_eq!(copied[0], copied[1]);
            if let Some(line) = best.rounded_curve.line().filter(|line| line.origin != 0.0) {
                assert_eq!(
                    format_score(line.evaluate(0.0)),
                    format_score(best.curve.line().unwrap().evaluate(0.0))
                );
            }
        }
    }
}

#[test]
fn a_typed_intercept_is_preserved_when_the_slope_is_typed_next() {
    let mut lab = FitFixture::from_points(&[(2000.0, 1.0), (2010.0, 3.0), (2020.0, 4.0)]);
    lab.apply(FitAction::SetInterceptAtZero(Red, -5780.0));
    for slope in [4.0, 49.0, 49.7] {
        lab.apply(FitAction::SetParameter(Red, SLOPE, slope));
    }
    assert_eq!(LineDetails::new(&lab.analyse(), Red).unwrap().intercept_at_zero, Some(-5780.0));
    let mut penguins = FitFixture::from_preset(Preset::Penguins);
    penguins
        .apply(FitAction::SetInterceptAtZero(Red, -5780.0))
        .apply(FitAction::SetParameter(Red, SLOPE, 49.7));
    assert_eq!(penguins.get_curve(Red).format_equation().to_string(), "y = 49.7(x − 200) + 4160");
}

#[test]
fn the_custom_formula_is_restored_after_switching_models() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    let custom = lab.apply(set_formula_action("k sqrt(x)")).analyse().settings.model;
    assert_eq!(
        lab.apply(FitAction::SetModel(Model::Line))
            .apply(FitAction::UseCustomModel)
            .analyse()
            .settings
            .model,
        custom
    );
}

#[test]
fn a_locked_exercise_keeps_its_data_and_its_model() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    let locked = lab.0.document().with_rules(ExerciseRules {
        lock_data: true,
        lock_model: true,
        ..ExerciseRules::default()
    });
    lab.apply(locked.clone());
    for action in [
        FitAction::SwapColumns,
        FitAction::SetModel(Model::Power),
        FitAction::FixParameter(SLOPE, Some(1.0)),
        FitAction::SetRange(Some(Interval::new(0.0, 0.5))),
    ] {
        assert_eq!(*lab.apply(action).0.document(), locked);
    }
}

#[test]
fn axis_limits_are_validated_and_the_default_title_uses_column_names() {
    let mut lab = FitFixture::from_points(&[(1.0, 2.0), (2.0, 5.0)]);
    assert_eq!(
        ChartField::Title.get_value_and_placeholder(lab.0.document(), &lab.analyse()).1,
        "y against x"
    );
    let limit = ChartField::AxisMax(Axis::Y).parse_input(&lab.analyse(), "50").unwrap();
    let viewport = lab.apply(limit).analyse().viewport;
    assert_eq!(viewport.y.interval.high, 50.0);
    assert!(
        ChartField::AxisMin(Axis::Y)
            .parse_input(&lab.analyse(), "60")
            .unwrap_err()
            .contains("start before it ends")
    );
}
