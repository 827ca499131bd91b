//! Categorical columns through typing, pasting, saving and sharing.

use mse_lab::core::numeric::{Axis, PerAxis};
use mse_lab::state::document::{
    Dataset, DatasetEdit, Document, NewColumn, Uncertainty, ViewSettings,
};
use mse_lab::state::fit::FitAction;
use mse_lab::state::saved::{LinkPayload, ShareScope, encode_link, redact_document};
use mse_lab::state::score::ScoreAction;
use mse_lab::state::session::Memo;

use super::support::*;

const PUPILS: &str = "Name,Class,Hours,Mark\nAna,red,1.5,13\nBo,blue,2.5,31\nCy,red,4.5,47\n";

fn add_text_column(dataset: &Dataset) -> Dataset {
    dataset.apply_edit(DatasetEdit::AddEmptyColumn { is_categorical: true }).unwrap()
}

#[test]
fn a_typed_label_reuses_or_extends_the_categories() {
    let dataset = import_dataset(PUPILS);
    let reused = enter_text(&dataset, 1, &[3], " red ").unwrap();
    assert_eq!(*reused.table.columns[3].values, [0.0; 3]);
    assert_eq!(reused.table.columns[3].categories, dataset.table.columns[3].categories);
    let extended = enter_text(&enter_text(&reused, 0, &[3], "").unwrap(), 3, &[3], "1,5").unwrap();
    assert_eq!(format_columns(&extended)[2..], ["Name [Ana|Bo|Cy|]", "Class [|red|red|1,5]"]);
    assert_eq!(format_columns(&dataset)[3], "Class [red|blue|red]");
}

#[test]
fn pasted_labels_fill_a_text_column_with_or_without_a_heading() {
    let dataset = add_text_column(&import_dataset("x,y\n1,2\n2,5\n4,6\n"));
    for (text, expected) in [
        ("Trial 1\nTrial 1\nTrial 2\n", "Column 3 [Trial 1|Trial 1|Trial 2]"),
        ("a\nb", "Column 3 [a|b|]"),
        ("Treatment\ncontrol\ndrug\n10\n", "Treatment [control|drug|10]"),
    ] {
        assert_eq!(format_columns(&paste(&dataset, 0, &[2], text))[2..], [expected]);
    }
}

#[test]
fn pasted_rows_fill_every_text_column_and_can_add_one() {
    let pasted = paste(&import_dataset(PUPILS), 3, &[0, 1], "Di\tgreen\t7\t60\n");
    assert_eq!(format_columns(&pasted)[2..], ["Name [Ana|Bo|Cy|Di]", "Class [red|blue|red|green]"]);
    let typed = paste(&Dataset::new_empty(&["x", "y"]), 0, &[1], "y\tSoil\n3\tclay\n5\tsand\n");
    assert_eq!(format_columns(&typed)[2..], ["Soil [clay|sand]"]);
}

#[test]
fn a_link_holds_text_only_on_request_and_never_a_label_that_no_row_has() {
    let dataset = import_dataset(PUPILS).apply_edit(DatasetEdit::DeleteRow(1)).unwrap();
    let document = Document::new_fit(dataset, &Memo::default());
    let share = |scope| round_trip_link(&redact_document(&document, scope)).dataset;
    assert_eq!(format_columns(&share(ShareScope::UsedColumns)).len(), 2);
    let shared = share(ShareScope::AllColumns);
    assert_eq!(format_columns(&shared), format_columns(&document.dataset));
    let names = shared.table.columns[2].categories.as_ref().unwrap();
    assert_eq!(Vec::from_iter(names.iter()), ["Ana", "", "Cy"]);
    assert_eq!(format_columns(&enter_text(&shared, 0, &[2], "Bo").unwrap())[2], "Name [Bo|Cy]");
}

#[test]
fn a_link_with_an_invalid_category_index_or_text_on_an_axis_is_rejected() {
    let document = Document::new_fit(import_dataset(PUPILS), &Memo::default());
    let is_rejected =
        |document: &Document| LinkPayload::parse(&encode_link(document).unwrap()).is_err();
    assert!(!is_rejected(&document));
    let mut fractional = document.clone();
    fractional.dataset.table.make_mut().columns[3].values.make_mut()[0] = 0.5;
    let mut text_axis = document.clone();
    let ViewSettings::Fit(settings) = &mut text_axis.settings else { panic!("not Fit") };
    settings.data.columns.x = 3;
    assert!(is_rejected(&fractional) && is_rejected(&text_axis));
}

#[test]
fn no_action_or_formula_treats_text_as_numbers() {
    let (dataset, memo) = (import_dataset(PUPILS), Memo::default());
    let fit = Document::new_fit(dataset.clone(), &memo);
    for action in
        [FitAction::SetColumn(Axis::X, 3), FitAction::SetUncertainty(Uncertainty::Column(3))]
    {
        assert_eq!(fit.apply_action(action.into(), &memo), fit);
    }
    let score = Document::new_score(dataset.clone());
    for action in [
        ScoreAction::SetActual(3),
        ScoreAction::ToggleModel(3),
        ScoreAction::SetAllModels(true),
        ScoreAction::SetOrderColumn(Some(3)),
    ] {
        assert_eq!(score.apply_action(action.into(), &memo), score);
    }
    assert_eq!(dataset.apply_edit(DatasetEdit::SetCells { row: 0, cells: vec![(3, 9.0)] }), None);
    let error =
        NewColumn::parse_formula("2*Class", &dataset.table, PerAxis::new(0, 1)).unwrap_err();
    assert!(error.message.contains("“Class” holds text"), "{}", error.message);
    assert_eq!(error.highlighted, "Class");
}
