//! Columns calculated from a formula.

use mse_lab::core::numeric::Axis;
use mse_lab::state::document::{DatasetEdit, NewColumn, Preset};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::ColumnForm;

use super::reports::assert_reported_value;
use super::support::{FitFixture, set_formula_action};

pub fn define_column(lab: &FitFixture, text: &str) -> NewColumn {
    let analysis = lab.analyse();
    let plotted = analysis.settings.data.columns;
    let formula = NewColumn::parse_formula(text, &analysis.dataset.table, plotted).unwrap();
    NewColumn { name: String::new(), unit: String::new(), formula }
}

pub fn add_column<'a>(lab: &'a mut FitFixture, text: &str) -> &'a mut FitFixture {
    let column = define_column(lab, text);
    let axis = column.infer_axis(lab.analyse().settings.data.columns);
    lab.apply(FitAction::AddColumn(column, Some(axis)))
}

pub fn create_cell_edit(row: usize, column: usize, value: f64) -> DatasetEdit {
    DatasetEdit::SetCells { row, cells: vec![(column, value)] }
}

fn get_axis_values(lab: &FitFixture, axis: Axis) -> Vec<f64> {
    lab.analyse().column(axis).values.to_vec()
}

#[test]
fn adding_a_squared_column_linearises_the_data_in_one_undo_step() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    let before = lab.0.document().clone();
    assert_reported_value(add_column(&mut lab, "T^2"), "best-slope", 3.9893846154, 1e-10);
    assert_eq!(lab.analyse().column(Axis::Y).name, "T²");
    lab.0.undo();
    assert_eq!(*lab.0.document(), before);
}

#[test]
fn calculated_columns_update_on_edits_and_skip_undefined_rows() {
    let mut lab = FitFixture::from_points(&[(1.0, 2.0), (2.0, 4.0), (4.0, 5.0)]);
    add_column(add_column(&mut lab, "1/x"), "2 [1/x]");
    lab.apply(DatasetEdit::RenameColumn { column: 0, label: "V".into() })
        .apply(create_cell_edit(3, 0, 8.0))
        .apply(DatasetEdit::DeleteRow(0));
    assert_eq!(get_axis_values(&lab, Axis::X), [1.0, 0.5, 0.25]);
    assert_eq!(
        get_axis_values(lab.apply(create_cell_edit(0, 3, 99.0)), Axis::X),
        [1.0, 0.5, 0.25],
        "it can't be typed over"
    );
    assert_eq!(lab.apply(create_cell_edit(0, 0, 0.0)).analyse().problem.point_count(), 1);
    assert!(!lab.analyse().can_move_points());
}

#[test]
fn a_link_includes_source_columns_and_omits_unused_columns() {
    let mut lab = FitFixture::from_points(&[(1.0, 2.0), (2.0, 4.0)]);
    add_column(add_column(&mut lab, "x + 100").apply(FitAction::SetColumn(Axis::X, 0)), "y^2");
    assert_eq!(lab.reopen_from_link().analyse().dataset.table.columns.len(), 3);
    assert_eq!(get_axis_values(lab.apply(create_cell_edit(0, 1, 3.0)), Axis::Y), [9.0, 16.0]);
}

#[test]
fn a_formula_error_identifies_the_invalid_token() {
    let analysis = FitFixture::from_preset(Preset::Pendulum).analyse();
    let error = NewColumn::parse_formula(
        "L + mass",
        &analysis.dataset.table,
        analysis.settings.data.columns,
    )
    .unwrap_err();
    assert_eq!((error.prefix.as_str(), error.highlighted.as_str()), ("L + ", "mass"));
}

#[test]
fn a_unit_is_derived_from_the_formula() {
    let lab = FitFixture::from_preset(Preset::Pendulum);
    for (text, expected) in [
        ("T^2", "s²"),
        ("1/T", "1/s"),
        ("sqrt(L)", "√m"),
        ("4 pi^2 L/T^2", "m/s²"),
        ("T - 0.2", "s"),
        ("ln(T)", ""),
        ("L + T", ""),
        ("100 L", ""),
        ("T^L", ""),
    ] {
        let formula = define_column(&lab, text).formula;
        assert_eq!(lab.analyse().dataset.format_derived_unit(&formula), expected, "{text}");
    }
}

#[test]
fn a_parameter_has_a_unit_only_if_its_columns_do() {
    for (column, model, expected) in [
        ("T^2", "4 pi^2 x/g", "m/s²"),
        ("L + T", "4 pi^2 x/g", ""),
        ("ln(T)", "k x", "1/m"),
        ("sqrt(L)", "k x", "s/√m"),
        ("1/L", "k x", "s·m"),
    ] {
        let mut lab = FitFixture::from_preset(Preset::Pendulum);
        add_column(&mut lab, column).apply(set_formula_action(model));
        assert_eq!(lab.build_best_card().parameters[0].unit, expected, "{column}");
    }
}

fn list_labels(lab: &FitFixture) -> Vec<String> {
    lab.analyse().dataset.table.columns.iter().map(|column| column.label()).collect()
}

#[test]
fn a_derived_unit_follows_its_inputs_and_a_typed_unit_stays() {
    let mut lab = FitFixture::from_points(&[(1.0, 2.0), (2.0, 4.0)]);
    let rename = |column, label: &str| DatasetEdit::RenameColumn { column, label: label.into() };
    add_column(&mut lab, "y^2").apply(rename(1, "T (s)"));
    assert_eq!(list_labels(&lab)[2], "y² (s²)");
    lab.apply(rename(2, "Square")).apply(rename(1, "T (ms)"));
    assert_eq!(list_labels(&lab)[2], "Square (ms²)");
    lab.apply(rename(2, "Energy (J)")).apply(rename(1, "T (s)"));
    assert_eq!(list_labels(&lab)[2], "Energy (J)");
}

#[test]
fn editing_a_formula_updates_the_name_the_unit_and_dependent_columns() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    add_column(add_column(&mut lab, "T^2"), "2 y");
    let dataset = lab.analyse().dataset;
    let form = ColumnForm::new(&dataset, 3).unwrap();
    assert_eq!([form.formula_text, form.name, form.unit], ["T²", "", ""]);
    let circular = define_column(&lab, "y + 1");
    assert!(dataset.check_formula_inputs(3, &circular.formula).unwrap().contains("added after"));
    assert_eq!(dataset.apply_edit(DatasetEdit::ReplaceColumn(3, circular)), None);
    lab.apply(DatasetEdit::ReplaceColumn(3, define_column(&lab, "T^3")));
    assert_eq!(list_labels(&lab)[3], "T³ (s³)");
    assert_eq!((get_axis_values(&lab, Axis::Y)[5], lab.analyse().error_unit()), (16.0, "s³"));
}

#[test]
fn deleting_a_column_reindexes_the_others_and_plots_its_input() {
    let mut lab = FitFixture::from_preset(Preset::Pendulum);
    add_column(add_column(add_column(&mut lab, "1/L"), "T^2"), "2 y");
    assert!(lab.analyse().dataset.check_column_deletion(4).is_some());
    assert_eq!(list_labels(lab.apply(FitAction::DeleteColumn(4))).len(), 6);
    assert_eq!(list_labels(lab.apply(FitAction::DeleteColumn(1))).len(), 6);
    lab.apply(FitAction::DeleteColumn(3)).apply(create_cell_edit(0, 1, 3.0));
    assert_eq!(lab.analyse().column(Axis::X).name, "L");
    assert_eq!(get_axis_values(&lab, Axis::Y)[0], 18.0);
}
