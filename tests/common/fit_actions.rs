//! Proptest strategies that generate Fit view actions.

use mse_lab::core::fitting::gradient_descent::Scaling;
use mse_lab::core::formula::{ColumnFormula, Formula};
use mse_lab::core::models::{Curve, Model};
use mse_lab::core::numeric::{Axis, Interval, Line, PerAxis, Point};
use mse_lab::state::document::{
    AxisLimits, ChartLabels, CurveId, DisplayToggle, GraphPart, GroupBy, HoldOut, NewColumn,
    Uncertainty, UserCurveId,
};
use mse_lab::state::fit::{FitAction, GroupAction};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

const DISPLAY_TOGGLES: [DisplayToggle; 14] = [
    DisplayToggle::LogX,
    DisplayToggle::LogY,
    DisplayToggle::Squares,
    DisplayToggle::BestFit,
    DisplayToggle::BestForY,
    DisplayToggle::LeastAbsolute,
    DisplayToggle::MeanSquare,
    DisplayToggle::Residuals,
    DisplayToggle::ResidualsByFittedValue,
    DisplayToggle::ResidualHistogram,
    DisplayToggle::NormalQuantiles,
    DisplayToggle::Influence,
    DisplayToggle::ConfidenceBand,
    DisplayToggle::AlternativeForms,
];

fn generate_model() -> impl Strategy<Value = Model> {
    let custom = ["a/(x - b)", "k sqrt(x)", "a b x", "tan(w x) + c"]
        .map(|text| Model::Custom(Formula::parse(text).unwrap()));
    prop_oneof![3 => Just(Model::Line), 5 => select(Model::list_built_in(3).to_vec()), 2 => select(custom.to_vec())]
}

fn generate_new_column() -> impl Strategy<Value = NewColumn> {
    (select(vec!["b^2", "1/a", "ln(b - 3) + a"]), "\\PC{0,4}").prop_map(|(text, name)| NewColumn {
        name,
        unit: "m".into(),
        formula: ColumnFormula::parse(text, &["a", "b"]).unwrap(),
    })
}

pub fn generate_fit_action<S: Strategy<Value = f64> + 'static>(
    number: fn() -> S,
) -> impl Strategy<Value = FitAction> {
    let (user_curve_id, axis) =
        (|| select(UserCurveId::ALL.to_vec()), || select(vec![Axis::X, Axis::Y]));
    let interval =
        move || option::of((number(), number()).prop_map(|(low, high)| Interval::new(low, high)));
    let line =
        (number(), number()).prop_map(|(a, b)| Curve::from_line(Model::Line, Line::new(a, b)));
    let uncertainty = prop_oneof![
        Just(Uncertainty::None),
        (0..4_usize).prop_map(Uncertainty::Column),
        select(vec![Uncertainty::Fixed(0.5), Uncertainty::Relative(0.01), Uncertainty::Blank])
    ];
    let chart_labels = ("\\PC{0,5}", "\\PC{0,5}")
        .prop_map(|(title, label)| ChartLabels { title, axes: PerAxis::new(label, String::new()) });
    prop_oneof![
        2 => (user_curve_id(), 0..4_usize, number()).prop_map(|(id, index, value)| FitAction::MoveSlider(id, index, value)),
        1 => (user_curve_id(), 0..4_usize, number()).prop_map(|(id, index, value)| FitAction::SetParameter(id, index, value)),
        1 => (user_curve_id(), 0..4_usize, -10..10_i32).prop_map(|(id, index, steps)| FitAction::StepSlider(id, index, steps.into())),
        1 => (user_curve_id(), number()).prop_map(|(id, value)| FitAction::SetInterceptAtZero(id, value)),
        1 => (user_curve_id(), line).prop_map(|(id, curve)| FitAction::SetCurve(id, curve)),
        2 => (user_curve_id(), any::<bool>()).prop_map(|(id, hidden)| FitAction::SetHidden(id, hidden)),
        2 => (0..4_usize, option::of(number())).prop_map(|(index, value)| FitAction::FixParameter(index, value)),
        3 => generate_model().prop_map(FitAction::SetModel),
        1 => select(vec![FitAction::StartManualFit, FitAction::UseCustomModel, FitAction::SwapColumns, FitAction::SetLogScale(true), FitAction::SetDescentScaling(Scaling::Unscaled)]),
        1 => (axis(), 0..4_usize).prop_map(|(axis, column)| FitAction::SetColumn(axis, column)),
        1 => (generate_new_column(), option::of(axis())).prop_map(|(column, axis)| FitAction::AddColumn(column, axis)),
        1 => (0..5_usize).prop_map(FitAction::DeleteColumn),
        1 => (axis(), option::of(number()), option::of(number())).prop_map(|(axis, min, max)| FitAction::SetAxisLimits(axis, AxisLimits { min, max })),
        1 => uncertainty.prop_map(FitAction::SetUncertainty),
        1 => interval().prop_map(FitAction::SetRange),
        3 => prop_oneof![
            Just(GroupAction::SetGroupBy(GroupBy::None)),
            (0..4_usize).prop_map(|column| GroupAction::SetGroupBy(GroupBy::Column(column))),
            (0..4_usize).prop_map(|column| GroupAction::SetGroupBy(GroupBy::YColumns(vec![column]))),
            (0..3_usize, any::<bool>()).prop_map(|(index, is_hidden)| GroupAction::SetHidden(index, is_hidden)),
            (0..3_usize, any::<bool>()).prop_map(|(index, is_shared)| GroupAction::SetShared(index, is_shared)),
        ].prop_map(FitAction::Group),
        1 => select(HoldOut::ALL.to_vec()).prop_map(FitAction::SetHoldOut),
        5 => (select(DISPLAY_TOGGLES.to_vec()), prop::bool::weighted(0.7)).prop_map(|(toggle, is_on)| FitAction::SetToggle(toggle, is_on)),
        1 => select(vec![CurveId::User(UserCurveId::Red), CurveId::User(UserCurveId::Green), CurveId::BEST, CurveId::BEST_FOR_Y, CurveId::LEAST_ABSOLUTE]).prop_flat_map(|curve_id| select(vec![FitAction::SetActiveCurve(curve_id), FitAction::SetPredictor(curve_id)])),
        2 => (axis(), option::of(number())).prop_map(|(axis, value)| FitAction::SetPredictionInput(axis, value)),
        1 => chart_labels.prop_map(FitAction::SetChartLabels),
        1 => (select(GraphPart::ALL.to_vec()), any::<bool>()).prop_map(|(part, is_included)| FitAction::SetGraphPart(part, is_included)),
        1 => number().prop_map(FitAction::SetLearningRate),
        2 => (0..9_usize, number(), number()).prop_map(|(row, x, y)| FitAction::SetPoint { row, point: Point::new(x, y) }),
        1 => (interval(), interval()).prop_map(|(x, y)| FitAction::Zoom(PerAxis::new(x, y))),
    ]
}
