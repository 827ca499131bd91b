//! Showing, adding and deleting columns.

use std::rc::Rc;

use mse_lab::core::data::{Column, Table};
use mse_lab::core::numeric::{Axis, PerAxis};
use mse_lab::import::{ImportOverrides, OverrideChange, import_table};
use mse_lab::state::document::cell_input::CellInput;
use mse_lab::state::document::{
    Dataset, DatasetEdit, Document, FitSettings, NewColumn, Preset, Uncertainty, View, ViewSettings,
};
use mse_lab::state::fit::FitAction;
use mse_lab::state::session::{Memo, OpenedFiles, Session, SourceFile};
use mse_lab::state::table::{
    TableLayout, can_add_columns, find_column_page, get_table_title, list_default_columns,
};

use super::support::*;

const TRIALS: &str =
    "a,Soil,x,y,s\n9,clay,1,2,0.1\n4,sand,2,5,0.2\n7,clay,4,6,0.1\n3,sand,7,9,0.3\n";

fn get_fit_settings(document: &Document) -> &FitSettings {
    let ViewSettings::Fit(settings) = &document.settings else { panic!("not Fit") };
    settings
}

fn list_names(dataset: &Dataset, columns: impl IntoIterator<Item = usize>) -> Vec<&str> {
    columns.into_iter().map(|index| dataset.table.columns[index].name.as_str()).collect()
}

fn list_button_labels(layout: &TableLayout) -> Vec<&str> {
    layout.page_buttons.iter().map(|button| button.label.as_str()).collect()
}

#[test]
fn a_narrow_table_is_shown_whole_in_the_order_of_its_file() {
    let dataset = import_dataset(TRIALS);
    let layout = TableLayout::new(&dataset, &list_default_columns(&dataset, vec![1, 2]), None);
    assert_eq!(list_names(&dataset, layout.iter_columns()), ["a", "Soil", "x", "y", "s"]);
    assert_eq!((get_table_title(&dataset), layout.heading_column), ("Data", None));
    assert!(layout.page_buttons.is_empty() && can_add_columns(&dataset));
}

#[test]
fn a_preset_has_its_names_in_the_row_headings_and_no_column_controls() {
    let dataset = Dataset::from_preset(Preset::Planets);
    let layout = TableLayout::new(&dataset, &list_default_columns(&dataset, vec![0, 1]), Some(0));
    assert_eq!((&layout.editable[..], layout.heading_column), (&[0, 1][..], Some(2)));
    assert_eq!(get_table_title(&dataset), "The arithmetic");
    assert!(layout.page_buttons.is_empty() && !can_add_columns(&dataset));
}

#[test]
fn every_column_of_a_wide_table_is_on_one_page() {
    let columns = (0..45).map(|index| Column::new(&format!("c{index}"), "", vec![1.0]));
    let dataset = Dataset::from_user_table("Wide", Table::new(columns.collect()));
    let default_columns = list_default_columns(&dataset, vec![30, 4]);
    let create_layout = |page| TableLayout::new(&dataset, &default_columns, page);
    assert_eq!(create_layout(None).editable, [4, 30]);
    assert_eq!(list_button_labels(&create_layout(None)), ["Show all 45 columns"]);
    assert_eq!(
        list_button_labels(&create_layout(Some(1))),
        ["Show fewer columns", "Columns 1 to 20", "Columns 41 to 45"]
    );
    let paged = Vec::from_iter((0..3).flat_map(|page| create_layout(Some(page)).editable));
    assert_eq!((paged, find_column_page(&dataset, 44)), (Vec::from_iter(0..45), 2));
}

#[test]
fn settings_follow_a_deletion_and_undo_restores_the_column() {
    let mut session = Session::new(|memo| Document::new_fit(import_dataset(TRIALS), memo));
    for action in [
        FitAction::SetColumn(Axis::X, 1),
        FitAction::SetColumn(Axis::Y, 2),
        FitAction::SetUncertainty(Uncertainty::Column(3)),
    ] {
        session.apply(action.into(), None);
    }
    let before = session.document().clone();
    let mut delete_column = |column| {
        session.apply(DatasetEdit::DeleteColumn(column).into(), None);
        let (document, dataset) = (session.document(), &session.document().dataset);
        let data = &get_fit_settings(document).data;
        let names = list_names(dataset, data.columns).join(" ");
        session.undo();
        names
    };
    assert_eq!([0, 1, 3, 4].map(&mut delete_column), ["x y", "a y", "x y", "x y"]);
    assert_eq!(*session.document(), before);
    let get_uncertainty = |column| {
        let next = before.apply_action(DatasetEdit::DeleteColumn(column).into(), &Memo::default());
        get_fit_settings(&next).data.uncertainty
    };
    assert_eq!([0, 3].map(get_uncertainty), [Uncertainty::Column(2), Uncertainty::None]);
}

#[test]
fn a_column_that_a_formula_or_the_plot_needs_is_not_deleted() {
    let dataset = import_dataset("Soil,x,y\nclay,1,2\nsand,2,5\nloam,4,6\n");
    assert!(dataset.check_column_deletion(0).unwrap().contains("two columns of numbers"));
    let formula = NewColumn::parse_formula("y^2", &dataset.table, PerAxis::new(0, 1)).unwrap();
    let square = NewColumn { name: "Square".into(), unit: String::new(), formula };
    let dataset = dataset.apply_edit(DatasetEdit::AddColumn(square)).unwrap();
    assert_eq!(dataset.apply_edit(DatasetEdit::DeleteColumn(1)), None);
    let reduced = dataset.apply_edit(DatasetEdit::DeleteColumn(0)).unwrap();
    assert_eq!(
        format_columns(&enter_text(&reduced, 0, &[0], "3").unwrap())[2],
        "Square [9.0, 25.0, 36.0]"
    );
}

#[test]
fn pasted_rows_skip_a_deleted_column() {
    let dataset = import_dataset(TRIALS).apply_edit(DatasetEdit::DeleteColumn(0)).unwrap();
    let table = paste(&dataset, 4, &[0, 1], "5\tloam\t8\t11\t0.4\n").table;
    let cells = Vec::from_iter(table.columns.iter().map(|column| column.format_text(4)));
    assert_eq!(cells, ["8", "11", "0.4", "loam"]);
}

#[test]
fn another_reading_of_the_file_keeps_deleted_added_and_edited_columns() {
    let (mut files, memo) = (OpenedFiles::default(), Memo::default());
    let file = Rc::new(SourceFile { name: "trials.csv".into(), content: TRIALS });
    let mut open_file = |before: &Document, last_row| {
        let overrides = ImportOverrides::default().with_change(OverrideChange::LastRow(last_row));
        let outcome = import_table(TRIALS.as_bytes(), &overrides, &mut |_| {});
        let import = (outcome.result.unwrap(), outcome.report.unwrap().into());
        files.create_document(before, (file.clone(), overrides), import, &memo)
    };
    let type_text = |column, text: &str| {
        DatasetEdit::EnterText(CellInput { row: 1, columns: vec![column], text: text.into() })
    };
    let mut document = open_file(&Document::default_for_view(View::Fit), 3);
    for edit in [
        DatasetEdit::DeleteColumn(0),
        DatasetEdit::AddEmptyColumn { is_categorical: true },
        type_text(1, "8"),
        type_text(3, "loam"),
        type_text(4, "wet"),
        DatasetEdit::DeleteColumn(2),
    ] {
        document = document.apply_action(edit.into(), &memo);
    }
    let document = open_file(&document, 4);
    assert_eq!(
        format_columns(&document.dataset),
        [
            "x [1.0, 2.0, 4.0, 7.0]",
            "y [2.0, 8.0, 6.0, 9.0]",
            "Soil [clay|loam|clay|sand]",
            "Column 5 [|wet||]"
        ]
    );
    assert_eq!(
        format_columns(&open_file(&document, 2).dataset)[2..],
        ["Soil [clay|loam]", "Column 5 [|wet]"]
    );
}
