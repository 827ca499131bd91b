//! Columns of text are imported as categorical columns.

use mse_lab::core::data::column_inference::{infer_fit_columns, infer_score_columns};
use mse_lab::core::data::{CategoryEncoder, Column, ImportNoteKind, Table};
use mse_lab::import::{ColumnKind, OverrideChange, transpose_table};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

const BIRDS: &str = "species,length,sex,depth,comment\n\
    Adelie,39.1,male,18.7,\nGentoo,46.1,,13.2,ringed\nAdelie,40.3, female ,18.1,\nGentoo,50.2,male,16.3,\n";

fn list_labels(column: &Column) -> Vec<&str> {
    (0..column.values.len()).map(|row| column.get_label(row)).collect()
}

fn list_names_in_file_order(table: &Table) -> Vec<&str> {
    let columns = table.list_columns_in_file_order().into_iter();
    columns.map(|index| table.columns[index].name.as_str()).collect()
}

#[test]
fn every_text_column_is_imported_with_each_label_stored_once() {
    let table = parse_table(BIRDS);
    assert_eq!(list_names_in_file_order(&table), ["species", "length", "sex", "depth", "comment"]);
    assert_eq!((table.list_numeric_columns(), table.find_label_column()), (vec![0, 1], Some(2)));
    assert_eq!(*table.columns[2].values, [0.0, 1.0, 0.0, 1.0]);
    assert_eq!(list_labels(&table.columns[3]), ["male", "", "female", "male"]);
    assert_eq!(table.columns[3].categories.as_ref().unwrap().len(), 2);
    assert!(table.notes.is_empty());
}

#[test]
fn a_column_kind_makes_numbers_text_or_omits_text() {
    let changes =
        [OverrideChange::Kind(1, ColumnKind::Text), OverrideChange::Kind(4, ColumnKind::Unused)];
    let table = import_with_overrides(BIRDS, &changes).result.unwrap();
    assert_eq!(list_names_in_file_order(&table), ["Row", "species", "length", "sex", "depth"]);
    assert_eq!(list_labels(&table.columns[3]), ["39.1", "46.1", "40.3", "50.2"]);
}

#[test]
fn text_is_never_inferred_to_be_an_axis_or_a_scored_column() {
    let table = parse_table("x,y,a,b\nu,p,0.5,1.5\nv,q,1.5,2.5\nw,r,2.1,2.9\n");
    assert_eq!(infer_fit_columns(&table), (0, 1));
    let table = parse_table("actual,predicted,a,b\nu,p,0.5,1.5\nv,q,1.5,2.5\nw,r,2.1,2.9\n");
    let columns = infer_score_columns(&table);
    assert_eq!((columns.actual, columns.models), (0, vec![1]));
}

#[test]
fn a_swap_names_the_text_that_it_omits() {
    let swapped = transpose_table(&parse_table(BIRDS)).unwrap();
    assert_eq!(
        get_notes(&swapped, ImportNoteKind::TextColumns),
        ["Columns of text were not swapped: “sex”, “comment”."]
    );
    assert_eq!([0, 1].map(|row| swapped.get_row_label(row)), ["length", "depth"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_encoder_gives_each_label_one_index_also_when_resumed(labels in vec("[a-fé]{0,3}", 0..400), split in 0..400usize) {
        let (first, second) = labels.split_at(split.min(labels.len()));
        let mut encoder = CategoryEncoder::default();
        let mut indices = Vec::from_iter(first.iter().map(|label| encoder.encode(label)));
        let mut encoder = CategoryEncoder::from_categories(encoder.finish());
        indices.extend(second.iter().map(|label| encoder.encode(label)));
        let categories = encoder.finish();
        for (label, index) in labels.iter().zip(indices) {
            prop_assert_eq!(categories.find_index(label), (!index.is_nan()).then_some(index as usize));
            prop_assert_eq!(label.is_empty(), index.is_nan());
        }
    }
}
