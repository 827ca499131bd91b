//! A setting lasts as long as the column or parameter that it refers to.

use mse_lab::core::data::Column;
use mse_lab::core::numeric::{Axis, Interval, PerAxis};
use mse_lab::state::document::UserCurveId::Red;
use mse_lab::state::document::{DatasetEdit, Preset, Uncertainty};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::ChartField;

use super::calculated_columns::{add_column, create_cell_edit, define_column};
use super::support::{FitFixture, set_formula_action};

#[test]
fn a_held_value_is_converted_to_the_unit_of_its_parameter() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    let row =
        lab.apply(set_formula_action("2 pi sqrt(x/g)")).build_best_card().parameters.remove(0);
    assert_eq!(row.parse_fixed_value("981 cm/s²"), Ok(FitAction::FixParameter(0, Some(9.81))));
    assert_eq!(row.parse_fixed_value(""), Ok(FitAction::FixParameter(0, None)));
    assert!(row.parse_fixed_value("981 cm/s").unwrap_err().contains("is in cm/s,"));
}

#[test]
fn holds_and_a_fixed_uncertainty_end_with_a_notice_when_their_column_changes() {
    let mut lab = FitFixture::from_columns(vec![
        Column::new("Height", "m", vec![0.0, 100.0, 200.0, 300.0]),
        Column::new("Pressure", "hPa", vec![1013.0, 1001.5, 989.4, 977.8]),
    ]);
    lab.apply(FitAction::FixParameter(1, Some(1013.25)))
        .apply(FitAction::SetUncertainty(Uncertainty::Fixed(0.5)))
        .apply(create_cell_edit(0, 1, 1013.1));
    assert_eq!(lab.0.notice, None);
    let settings = lab.apply(FitAction::SwapColumns).analyse().settings;
    assert_eq!(settings.fixed_values, [None, None]);
    assert_eq!(settings.data.uncertainty, Uncertainty::None);
    assert_eq!(
        lab.0.notice.as_deref(),
        Some(
            "The column has changed, so intercept is no longer held and the error bars are removed."
        )
    );
    lab.0.undo();
    assert_eq!(lab.analyse().settings.fixed_values, [None, Some(1013.25)]);
}

#[test]
fn a_hold_ends_when_the_formula_of_its_column_is_edited() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    add_column(&mut lab, "T^2").apply(FitAction::FixParameter(0, Some(4.0)));
    lab.apply(DatasetEdit::RenameColumn { column: 3, label: "Square".into() });
    assert_eq!(lab.analyse().settings.fixed_values, [Some(4.0), None]);
    lab.apply(DatasetEdit::ReplaceColumn(3, define_column(&lab, "T^3")));
    assert_eq!(lab.analyse().settings.fixed_values, [None, None]);
    assert!(lab.0.notice.as_ref().unwrap().contains("slope is no longer held"));
}

#[test]
fn editing_a_formula_keeps_the_values_of_the_remaining_parameters() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    lab.apply(set_formula_action("a x + b"))
        .apply(FitAction::FixParameter(1, Some(0.5)))
        .apply(FitAction::SetParameter(Red, 0, 1.75))
        .apply(set_formula_action("c x^2 + a x + b"));
    assert_eq!(lab.analyse().settings.fixed_values, [None, None, Some(0.5)]);
    assert_eq!(lab.get_curve(Red).values[1..], [1.75, 0.5]);
    lab.apply(set_formula_action("a x"));
    assert_eq!(lab.analyse().settings.fixed_values, [None]);
    assert_eq!(lab.get_curve(Red).values, [1.75]);
}

fn type_limit(lab: &mut FitFixture, field: ChartField, text: &str) {
    lab.apply(field.parse_input(&lab.analyse(), text).unwrap());
}

#[test]
fn typed_limits_outlast_predictions_edits_and_zooms() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    let get_ranges = |lab: &FitFixture| lab.analyse().viewport.map(|axis| axis.interval);
    type_limit(&mut lab, ChartField::AxisMin(Axis::X), "10 cm");
    type_limit(&mut lab, ChartField::AxisMax(Axis::X), "1.5");
    type_limit(&mut lab, ChartField::AxisMin(Axis::Y), "-1");
    type_limit(&mut lab, ChartField::AxisMax(Axis::Y), "3");
    lab.apply(FitAction::Zoom(PerAxis::splat(Some(Interval::new(0.0, 0.5)))))
        .apply(FitAction::SetPredictionInput(Axis::X, Some(4.0)))
        .apply(create_cell_edit(0, 1, 30.0))
        .apply(set_formula_action("a x"))
        .reopen_from_link();
    assert_eq!(get_ranges(&lab), PerAxis::new(Interval::new(0.1, 1.5), Interval::new(-1.0, 3.0)));
    type_limit(&mut lab, ChartField::AxisMax(Axis::Y), "");
    assert!(get_ranges(&lab).y.low == -1.0 && get_ranges(&lab).y.high > 30.0);
    assert!(!lab.apply(FitAction::SwapColumns).analyse().settings.has_custom_viewport());
}

#[test]
fn one_typed_limit_leaves_the_other_end_automatic() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    type_limit(&mut lab, ChartField::AxisMin(Axis::X), "5");
    let other =
        ChartField::AxisMax(Axis::X).get_value_and_placeholder(lab.0.document(), &lab.analyse());
    assert_eq!(other.0, "");
    let range = lab.analyse().viewport.x.interval;
    assert!(range.low == 5.0 && range.high > 5.0);
    assert!(!lab.apply(FitAction::ResetZoom).analyse().settings.has_custom_viewport());
}
