//! The seeded random split, and the fields that set it.

use mse_lab::state::document::{HoldOut, Preset, RandomSplit};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::TestSetCard;

use super::support::*;

fn set_split_action(percent: u32, seed: u32) -> FitAction {
    FitAction::SetHoldOut(HoldOut::Random(RandomSplit { percent, seed }))
}

fn list_test_rows(lab: &FitFixture) -> Vec<usize> {
    let analysis = lab.analyse();
    let test = &analysis.problem.points.test;
    (0..test.len()).map(|index| test.rows.to_table_row(index)).collect()
}

#[test]
fn a_split_has_the_chosen_size_depends_on_its_seed_and_survives_a_link() {
    let mut lab = FitFixture::from_preset(Preset::Penguins);
    let rows = list_test_rows(lab.apply(set_split_action(25, 7)));
    assert_eq!((rows.len(), lab.analyse().problem.point_count()), (86, 256));
    assert_eq!(list_test_rows(lab.reopen_from_link()), rows);
    let other_rows = list_test_rows(lab.apply(set_split_action(25, 8)));
    let common_count = other_rows.iter().filter(|row| rows.contains(row)).count();
    assert!((10..35).contains(&common_count), "{common_count}");
}

#[test]
fn the_rows_of_a_saved_split_never_change() {
    let mut lab = FitFixture::from_preset(Preset::Moore);
    assert_eq!(list_test_rows(lab.apply(set_split_action(10, 1))), [6, 11, 41, 43, 44]);
}

#[test]
fn a_split_leaves_a_training_point() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    assert_eq!(lab.apply(set_split_action(90, 1)).analyse().problem.point_count(), 1);
}

#[test]
fn the_size_is_a_percentage_or_a_fraction() {
    let parse = |text| TestSetCard::parse_size(RandomSplit::DEFAULT, text);
    for text in ["30", "30%", " 30 % ", "0.3"] {
        assert_eq!(parse(text), Ok(set_split_action(30, 1)), "{text}");
    }
    for text in ["", "0", "0.3%", "-5", "91", "12.5", "30 rows"] {
        assert!(parse(text).unwrap_err().contains("from 1% to 90%"), "{text}");
    }
    assert!(TestSetCard::parse_seed(RandomSplit::DEFAULT, "1.5").is_err());
}
