use mse_lab::core::data::{Column, ReplicateBar};
use mse_lab::core::numeric::Axis;
use mse_lab::plot::export::{build_export_layout, render_svg};
use mse_lab::state::document::{GroupBy, PointId, Preset};
use mse_lab::state::fit::FitAction;
use mse_lab::state::fit::cards::{PointTooltip, SelectOptions, Toolbar};

use crate::fit_support::FitFixture;
use crate::groups::{count_markers, create_group_action};
use crate::images::extract_text;

const DOSES: [f64; 3] = [1.0, 2.0, 3.0];
/// By trial, then by dose. The means are 3, 6 and 10, and the standard deviations 1, 2 and 3.
const TRIALS: [[f64; 3]; 3] = [[2.0, 4.0, 13.0], [3.0, 8.0, 7.0], [4.0, 6.0, 10.0]];

fn open_columns(columns: Vec<Column>) -> FitFixture {
    let mut lab = FitFixture::from_columns(columns);
    lab.apply(FitAction::SetColumn(Axis::X, 0)).apply(FitAction::SetColumn(Axis::Y, 1));
    lab
}

fn open_repeated_rows() -> FitFixture {
    open_columns(vec![
        Column::new("Dose", "", DOSES.repeat(3)),
        Column::new("Response", "", TRIALS.concat()),
    ])
}

fn open_trial_columns() -> FitFixture {
    let trials = TRIALS
        .iter()
        .zip(1..)
        .map(|(values, number)| Column::new(&format!("Trial {number}"), "", values.to_vec()));
    let mut lab =
        open_columns([Column::new("Dose", "", DOSES.into())].into_iter().chain(trials).collect());
    lab.apply(create_group_action(GroupBy::YColumns(vec![2, 3])));
    lab
}

fn get_error_bar_select(lab: &FitFixture) -> SelectOptions {
    Toolbar::new(&lab.analyse()).columns.unwrap().uncertainty
}

fn select_error_bars(lab: &mut FitFixture, label: &str) {
    let select = get_error_bar_select(lab);
    let index = select.labels.iter().position(|other| other == label).expect(label);
    lab.apply(select.actions[index].clone());
    let select = get_error_bar_select(lab);
    assert_eq!(select.labels[select.selected_index], label);
}

#[test]
fn means_are_drawn_and_every_reading_is_fitted() {
    for (mut lab, label) in [
        (open_repeated_rows(), "SEM of replicates"),
        (open_trial_columns(), "SEM across y columns"),
    ] {
        select_error_bars(&mut lab, label);
        let analysis = lab.reopen_from_link().analyse();
        let sets = analysis.problem.points.replicate_sets().unwrap();
        let bars = sets.iter().map(|set| {
            (set.mean.y, ReplicateBar::ALL.map(|bar| set.compute_half_width(bar).unwrap()))
        });
        assert_eq!(
            format!("{:.3?}", bars.collect::<Vec<_>>()),
            "[(3.000, [1.000, 0.577]), (6.000, [2.000, 1.155]), (10.000, [3.000, 1.732])]"
        );
        assert!(!analysis.is_grouped());
        assert_eq!(analysis.best.fit().unwrap().degrees_of_freedom, 7);
        let text = extract_text(lab.0.document());
        assert!(text.contains("mean ± SEM of 3 readings. The fit uses all 9 readings."), "{text}");
        let svg = render_svg(&build_export_layout(lab.0.document(), &lab.0.memo));
        assert_eq!(count_markers(&svg, "circle", 0), 3);
    }
}

#[test]
fn replicates_are_collected_within_each_group() {
    let mut lab = open_columns(vec![
        Column::new("x", "", vec![1.0, 1.0, 1.0, 1.0, 2.0, 2.0]),
        Column::new("y", "", vec![1.0, 10.0, 3.0, 14.0, 5.0, 20.0]),
        Column::from_labels("Site", ["A", "B"].repeat(3)),
    ]);
    select_error_bars(lab.apply(create_group_action(GroupBy::Column(2))), "SD of replicates");
    let get_mean = |row| PointTooltip::new(&lab.analyse(), PointId::Row(row)).unwrap().mean;
    assert_eq!(get_mean(0).unwrap(), "Mean of 2 readings: 2, SD 1.414");
    assert_eq!(get_mean(1).unwrap(), "Mean of 2 readings: 12, SD 2.828");
    assert_eq!(get_mean(4), None);
    assert!(lab.analyse().viewport.y.interval.contains(2.0 - 1.414));
}

#[test]
fn other_error_bars_restore_the_groups() {
    for label in ["none", "one value"] {
        let mut lab = open_trial_columns();
        select_error_bars(&mut lab, "SD across y columns");
        select_error_bars(&mut lab, label);
        assert_eq!(lab.analyse().groups.len(), 3);
        assert_eq!(lab.analyse().settings.replicate_bar, None);
    }
}

#[test]
fn replicates_are_not_offered_without_a_repeated_x() {
    let labels = get_error_bar_select(&FitFixture::from_preset(Preset::Enzyme)).labels;
    assert!(labels.iter().all(|label| !label.contains("replicates")), "{labels:?}");
}

#[test]
fn the_keyboard_visits_each_trial_of_a_row() {
    let (analysis, cell) =
        (open_trial_columns().analyse(), |row, column| Some(PointId::Cell { row, column }));
    assert_eq!(analysis.find_adjacent_point(None, true), cell(0, 1));
    assert_eq!(analysis.find_adjacent_point(cell(0, 1), true), cell(0, 2));
    assert_eq!(analysis.find_adjacent_point(cell(0, 3), true), cell(1, 1));
    assert_eq!(analysis.find_adjacent_point(cell(0, 1), false), cell(2, 3));
}
