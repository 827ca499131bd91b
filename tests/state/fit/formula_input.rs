//! A typed formula keeps its meaning when it is saved, and when its columns change.

use mse_lab::core::data::Column;
use mse_lab::core::formula::Formula;
use mse_lab::core::models::Model;
use mse_lab::core::numeric::{Axis, PerAxis};
use mse_lab::state::class::AnswerCodec;
use mse_lab::state::document::{
    CurveId, DatasetEdit, Document, NewColumn, UserCurveId, ViewSettings,
};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::{Equations, FormulaInput, Toolbar};
use mse_lab::state::saved::{LinkPayload, encode_link};
use mse_lab::state::session::{DocumentAction, Session};

use super::support::{FitFixture, set_formula_action};

/// Malus's law, with I = 4 cos²(r − 20°) + 1, and the custom model selected.
fn create_fixture() -> FitFixture {
    let angles: Vec<f64> = (0..12).map(|index| 15.0 * f64::from(index)).collect();
    let intensities = angles.iter().map(|r| 4.0 * (r - 20.0).to_radians().cos().powi(2) + 1.0);
    let mut lab = FitFixture::from_columns(vec![
        Column::new("r", "°", angles.clone()),
        Column::new("I", "lx", intensities.collect()),
        Column::new("t", "s", angles),
    ]);
    lab.apply(FitAction::SetColumn(Axis::X, 0)).apply(FitAction::SetColumn(Axis::Y, 1));
    lab.apply(FitAction::UseCustomModel);
    lab
}

fn get_input(lab: &FitFixture) -> FormulaInput {
    Toolbar::new(&lab.analyse()).formula.unwrap()
}

fn enter_formula(lab: &mut FitFixture, text: &str) {
    let action = get_input(lab).parse(text).unwrap();
    lab.apply(action);
}

fn reopen_from_link(lab: &FitFixture) -> FitFixture {
    let link = encode_link(lab.0.document()).unwrap();
    let Ok(LinkPayload::Inline(document, _)) = LinkPayload::parse(&link) else {
        panic!("the link has no data");
    };
    FitFixture(Session::new(|_| *document))
}

const MALUS_LAW: &str = "A cos(r - p)^2 + c";

#[test]
fn a_formula_in_the_x_columns_name_and_unit_fits_the_data() {
    let mut lab = create_fixture();
    enter_formula(&mut lab, MALUS_LAW);
    assert!(lab.analyse_with_best_fit().best.fit().unwrap().scores.mse < 1e-20);
    let units = lab.analyse().settings.model.format_parameter_units("°", "lx");
    assert_eq!(units, ["lx", "°", "lx"]);
}

#[test]
fn the_meaning_survives_a_link_as_the_model_and_as_the_last_formula() {
    let mut lab = create_fixture();
    enter_formula(&mut lab, MALUS_LAW);
    let model = lab.analyse().settings.model;
    assert_eq!(reopen_from_link(&lab).analyse().settings.model, model);
    lab.apply(FitAction::SetModel(Default::default()));
    let mut reopened = reopen_from_link(&lab);
    assert_eq!(reopened.apply(FitAction::UseCustomModel).analyse().settings.model, model);
    assert_eq!(get_input(&reopened).text, MALUS_LAW);
}

#[test]
fn the_meaning_survives_a_submission_code() {
    let mut lab = create_fixture();
    lab.apply(DocumentAction::BeginExercise(1));
    let codec = AnswerCodec::new(lab.0.document().exercise.as_ref().unwrap()).unwrap();
    enter_formula(&mut lab, MALUS_LAW);
    let curve = lab.get_curve(UserCurveId::Red);
    assert_eq!(codec.decode(&codec.encode(&curve, Default::default())).unwrap().curve, curve);
}

#[test]
fn retyping_an_exercises_formula_does_not_change_its_codes() {
    let mut lab = create_fixture();
    enter_formula(&mut lab, "a x + b");
    let mut document = lab.apply(DocumentAction::BeginExercise(1)).0.document().clone();
    let create_codec = |document: &Document| AnswerCodec::new(document.exercise.as_ref().unwrap());
    let expected = create_codec(&document).unwrap();
    if let ViewSettings::Fit(settings) = &mut document.settings {
        settings.model = Model::Custom(Formula::parse("ax+b").unwrap());
    }
    let reopened = reopen_from_link(&FitFixture(Session::new(|_| document)));
    let curve = lab.get_curve(UserCurveId::Red);
    let code = create_codec(reopened.0.document()).unwrap().encode(&curve, Default::default());
    assert_eq!(expected.decode(&code).map(|answer| answer.curve), Ok(curve));
}

#[test]
fn the_meaning_survives_renaming_and_replacing_the_x_column() {
    let mut lab = create_fixture();
    enter_formula(&mut lab, MALUS_LAW);
    let model = lab.analyse().settings.model;
    lab.apply(DatasetEdit::RenameColumn { column: 0, label: "Angle (°)".into() });
    assert_eq!((get_input(&lab).text.as_str(), &lab.analyse().settings.model), (MALUS_LAW, &model));
    lab.apply(FitAction::SetColumn(Axis::X, 2));
    let input = get_input(&lab);
    assert_eq!(input.text, "A·(cos((x − p)°))² + c");
    assert_eq!(lab.analyse().settings.model, model);
    assert_eq!(input.parse(&input.text), Ok(FitAction::SetModel(model)));
}

#[test]
fn an_equation_in_radians_says_so_where_x_is_in_degrees() {
    let mut lab = create_fixture();
    lab.apply(set_formula_action("a sin(x)")).show_user_curves();
    let analysis = lab.apply(FitAction::SetParameter(UserCurveId::Red, 0, 2.0)).analyse();
    let red = analysis.find_curve(CurveId::User(UserCurveId::Red)).unwrap();
    assert_eq!(Equations::new(&analysis, red).primary.to_string(), "y = 2 sin(x rad)");
}

#[test]
fn a_calculated_column_keeps_its_angle_unit_in_a_link() {
    for (text, expected) in [("sin(r)", 0.5), ("sin(r rad)", 30_f64.sin())] {
        let mut lab = create_fixture();
        let table = lab.analyse().dataset.table;
        let formula = NewColumn::parse_formula(text, &table, PerAxis::new(0, 1)).unwrap();
        let column = NewColumn { name: String::new(), unit: String::new(), formula };
        lab.apply(FitAction::AddColumn(column, Some(Axis::Y)));
        let mut reopened = reopen_from_link(&lab);
        reopened.apply(DatasetEdit::SetCells { row: 0, cells: vec![(0, 30.0)] });
        let actual = reopened.analyse().dataset.table.columns.last().unwrap().values[0];
        assert!((actual - expected).abs() < 1e-14, "{text}: {actual}");
    }
}
