//! Group by: the document, the best fit's card, the offer, the table and the exports.

use mse_lab::core::data::Column;
use mse_lab::core::models::{INTERCEPT, Model, SLOPE};
use mse_lab::core::numeric::Axis;
use mse_lab::state::class::create_results_document;
use mse_lab::state::document::{
    CurveId, DatasetEdit, DisplayToggle, Document, GroupBy, InitialState, Preset, Uncertainty,
    UserCurveId,
};
use mse_lab::state::export::{SheetFormat, export_calculations};
use mse_lab::state::fit::cards::{
    GroupOffer, GroupSelect, GroupTable, GroupedReport, PredictCard, ResidualTable,
};
use mse_lab::state::fit::{FitAction, GroupAction};
use mse_lab::state::score::create_score_document;
use mse_lab::state::table::GroupSummary;
use proptest::prelude::*;

use super::support::{FitFixture, assert_near, create_seeded_config};

const SUBSTRATE: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const CONTROL: [f64; 6] = [19.6, 33.9, 49.2, 67.5, 79.1, 89.6];
const INHIBITOR: [f64; 6] = [8.1, 14.0, 25.6, 39.4, 57.8, 72.1];

type Row = (f64, f64, &'static str);

fn list_enzyme_rows() -> Vec<Row> {
    let pair =
        |rates: [f64; 6], name| SUBSTRATE.into_iter().zip(rates).map(move |(x, y)| (x, y, name));
    pair(CONTROL, "Control").chain(pair(INHIBITOR, "Inhibitor")).collect()
}

fn create_group_action(group_by: GroupBy) -> FitAction {
    FitAction::Group(GroupAction::SetGroupBy(group_by))
}

fn create_share_action(parameter: usize) -> FitAction {
    FitAction::Group(GroupAction::SetShared(parameter, true))
}

fn open_columns(columns: Vec<Column>, model: Model) -> FitFixture {
    let mut lab = FitFixture::from_columns(columns);
    lab.apply(FitAction::SetColumn(Axis::X, 0)).apply(FitAction::SetColumn(Axis::Y, 1));
    lab.apply(FitAction::SetModel(model)).show(DisplayToggle::BestFit);
    lab
}

fn open_rows(rows: &[Row], model: Model) -> FitFixture {
    let columns = vec![
        Column::new("Substrate", "mM", rows.iter().map(|row| row.0).collect()),
        Column::new("Rate", "µmol/min", rows.iter().map(|row| row.1).collect()),
        Column::from_labels("Treatment", rows.iter().map(|row| row.2)),
    ];
    open_columns(columns, model)
}

fn open_grouped(rows: &[Row], model: Model) -> FitFixture {
    let mut lab = open_rows(rows, model);
    lab.apply(create_group_action(GroupBy::Column(2)));
    lab
}

fn open_trials() -> FitFixture {
    let columns = vec![
        Column::new("Substrate", "mM", SUBSTRATE.into()),
        Column::new("Trial 1", "s", CONTROL.into()),
        Column::new("Trial 2", "s", INHIBITOR.into()),
        Column::new("Temperature", "K", vec![290.0, 291.0, 292.0, 293.0, 294.0, 295.0]),
    ];
    let mut lab = open_columns(columns, Model::MichaelisMenten);
    let select = GroupSelect::new(&lab.analyse()).unwrap().select;
    assert_eq!(select.labels, ["none", "several y columns"]);
    lab.apply(select.actions[1].clone());
    lab
}

fn get_table(lab: &FitFixture) -> GroupTable {
    lab.build_best_card().group_table.unwrap()
}

/// Each estimate as `id: value ± error`.
fn list_cells(lab: &FitFixture) -> Vec<String> {
    let cells = get_table(lab).parameters.into_iter().flat_map(|parameter| parameter.cells);
    cells
        .map(|cell| {
            format!("{}: {} ± {}", cell.value.id.unwrap(), cell.value.text, cell.error.text)
        })
        .collect()
}

fn get_test_text(lab: &FitFixture) -> String {
    lab.build_best_card().group_test.unwrap().to_plain_text()
}

fn export_csv(lab: &FitFixture) -> Vec<Vec<String>> {
    let mut bytes = Vec::new();
    export_calculations(lab.0.document(), &lab.0.memo, SheetFormat::Csv, &mut bytes, &mut |_| {})
        .unwrap();
    let text = String::from_utf8(bytes).unwrap();
    let lines = text.trim_start_matches('\u{feff}').lines();
    lines.map(|line| line.split(',').map(String::from).collect()).collect()
}

#[test]
fn card_tabulates_each_groups_parameters_and_tests_one_curve() {
    let lab = open_grouped(&list_enzyme_rows(), Model::MichaelisMenten);
    assert_eq!(
        list_cells(&lab),
        [
            "group-1-Vmax: 100.4 ± 1.1",
            "group-2-Vmax: 98.8 ± 1.6",
            "group-1-Km: 2.022 ± 0.068",
            "group-2-Km: 5.85 ± 0.22"
        ]
    );
    let text = get_test_text(&lab);
    assert!(
        text.starts_with("The groups differ: one curve would not do for all. F(2, 8) = 1139"),
        "{text}"
    );
    let equation = lab.build_best_card().format_equations(&lab.analyse()).unwrap().primary;
    assert_eq!(equation.to_string(), "Rate = Vmax·Substrate/(Km + Substrate)");
}

#[test]
fn shared_parameter_has_one_cell_and_survives_a_link_and_undo() {
    let mut lab = open_grouped(&list_enzyme_rows(), Model::MichaelisMenten);
    let separate = list_cells(&lab);
    let shared =
        ["best-Vmax: 100.08 ± 0.81", "group-1-Km: 2.007 ± 0.054", "group-2-Km: 6.01 ± 0.14"];
    assert_eq!(list_cells(lab.apply(create_share_action(0))), shared);
    assert!(
        get_test_text(&lab).starts_with("The groups may well share Vmax. F(1, 8) = 0.51, p = 0.49")
    );
    let mse = lab.build_best_card().card.primary_score;
    assert_eq!((mse.id.as_deref(), mse.text.as_str()), (Some("best-mse"), "0.4096"));
    lab.0.undo();
    assert_eq!(list_cells(&lab), separate);
    assert_eq!(list_cells(lab.apply(create_share_action(0)).reopen_from_link()), shared);
}

#[test]
fn held_parameter_overrides_sharing_and_another_model_ends_it() {
    let mut lab = open_grouped(&list_enzyme_rows(), Model::MichaelisMenten);
    lab.apply(create_share_action(0)).apply(FitAction::FixParameter(0, Some(100.0)));
    let vmax = get_table(&lab).parameters.remove(0);
    assert_eq!((vmax.cells.len(), vmax.cells[0].annotation, vmax.toggle_action), (1, "held", None));
    assert!(get_test_text(&lab).contains("F(1, 10)"));
    lab.apply(FitAction::SetModel(Model::Line));
    assert!(lab.analyse().settings.grouping.shared_parameters.is_empty());
}

#[test]
fn shared_intercept_is_the_printed_one_when_x_is_far_from_zero() {
    let rows: Vec<Row> = (list_enzyme_rows().into_iter())
        .enumerate()
        .map(|(index, (_, y, name))| (2000.0 + (index % 6) as f64, y, name))
        .collect();
    let mut lab = open_grouped(&rows, Model::Line);
    let analysis = lab.apply(create_share_action(INTERCEPT)).analyse();
    let intercepts: Vec<f64> =
        analysis.curves.iter().map(|visible| visible.curve.predict(0.0).unwrap()).collect();
    assert_near(intercepts[0], intercepts[1], 1e-9);
    assert_near(
        get_table(&lab).parameters[INTERCEPT].cells[0].value.value.unwrap(),
        intercepts[0],
        1e-9,
    );
}

#[test]
fn hidden_group_is_left_out_of_fits_and_of_reds_score() {
    let rows = list_enzyme_rows();
    let (mut lab, mut alone) =
        (open_grouped(&rows, Model::Line), open_rows(&rows[6..], Model::Line));
    lab.apply(FitAction::Group(GroupAction::SetHidden(0, true)));
    for fixture in [&mut lab, &mut alone] {
        fixture.show_user_curves().set_line(UserCurveId::Red, 4.0, 10.0);
    }
    assert_eq!(lab.get_mse(UserCurveId::Red), alone.get_mse(UserCurveId::Red));
    assert!(
        list_cells(&lab)[0].starts_with("group-2-slope")
            && lab.build_best_card().group_test.is_none()
    );
    // The last visible group stays.
    lab.apply(FitAction::Group(GroupAction::SetHidden(1, true))).reopen_from_link();
    let groups = lab.analyse().groups;
    assert_eq!(groups.iter().map(|group| group.is_hidden).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn hiding_a_group_removes_its_invalid_uncertainty_and_domain_error() {
    let mut rows = list_enzyme_rows();
    rows.push((1.0, 0.0, "Blank"));
    let mut lab = open_grouped(&rows, Model::Power);
    lab.apply(FitAction::SetUncertainty(Uncertainty::Relative(0.05)));
    assert!(!lab.analyse().problem.can_score());
    let analysis = lab.apply(FitAction::Group(GroupAction::SetHidden(2, true))).analyse();
    assert!(analysis.visible_groups().all(|group| group.best.fit().unwrap().is_weighted()));
}

#[test]
fn small_group_says_so_and_unlabelled_rows_form_a_group() {
    let mut rows = list_enzyme_rows();
    rows.insert(0, (3.0, 50.0, ""));
    let lab = open_grouped(&rows, Model::MichaelisMenten);
    let card = lab.build_best_card().card;
    assert!(card.notes[0].starts_with("(blank): It has too few points to fit"), "{:?}", card.notes);
    assert!(card.primary_score.value.is_some() && get_test_text(&lab).contains("F(2, 8) = 1139"));
}

#[test]
fn more_than_twelve_groups_suggest_a_filter() {
    const NAMES: [&str; 13] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m"];
    let rows: Vec<Row> =
        (0..39).map(|row| ((row % 3) as f64, (row * row % 7) as f64, NAMES[row / 3])).collect();
    assert_eq!(get_table(&open_grouped(&rows[..36], Model::Line)).groups.len(), 12);
    let analysis = open_grouped(&rows, Model::Line).analyse();
    let select = GroupSelect::new(&analysis).unwrap();
    assert!(!analysis.is_grouped() && select.is_rejected);
    assert!(select.limit_message.unwrap().contains("the limit is 12 groups"));
}

#[test]
fn numeric_column_with_few_values_is_offered_and_deleting_it_ends_the_grouping() {
    let columns = vec![
        Column::new("Time", "s", [SUBSTRATE; 2].concat()),
        Column::new("Rate", "", [CONTROL, INHIBITOR].concat()),
        Column::new("Dose", "mg", [[10.0; 6], [2.5; 6]].concat()),
        Column::new("Mass", "g", (0..12).map(f64::from).collect()),
    ];
    let mut lab = open_columns(columns, Model::Line);
    let select = GroupSelect::new(&lab.analyse()).unwrap().select;
    assert_eq!(select.labels, ["none", "Dose"]);
    let groups = lab.apply(select.actions[1].clone()).analyse().groups;
    assert_eq!([&groups[0].name, &groups[1].name], ["10 mg", "2.5 mg"]);
    assert!(!lab.apply(DatasetEdit::DeleteColumn(2)).analyse().is_grouped());
}

#[test]
fn several_y_columns_give_the_fits_of_the_same_data_in_rows() {
    let (mut trials, mut rows) =
        (open_trials(), open_grouped(&list_enzyme_rows(), Model::MichaelisMenten));
    assert_eq!(list_cells(&trials), list_cells(&rows));
    assert_eq!(trials.analyse().column(Axis::Y).label(), "Trial (s)");
    for lab in [&mut trials, &mut rows] {
        lab.apply(FitAction::SetUncertainty(Uncertainty::Relative(0.02)))
            .apply(create_share_action(0));
    }
    assert_eq!(list_cells(trials.reopen_from_link()), list_cells(&rows));
    assert_eq!(get_test_text(&trials), get_test_text(&rows));
}

#[test]
fn offer_names_only_a_column_that_changes_the_fit() {
    let mut rows = list_enzyme_rows();
    let mut lab = open_rows(&rows, Model::MichaelisMenten);
    let offer = GroupOffer::new(&lab.analyse()).unwrap();
    assert_eq!(offer.button_label, "Group by Treatment");
    assert_eq!(GroupOffer::new(&lab.apply(offer.action).analyse()), None);
    for (index, row) in rows.iter_mut().enumerate() {
        row.2 = ["odd", "even"][index % 2];
    }
    assert_eq!(GroupOffer::new(&open_rows(&rows, Model::MichaelisMenten).analyse()), None);
}

#[test]
fn export_has_each_points_residual_from_its_own_group() {
    for lab in [open_grouped(&list_enzyme_rows(), Model::MichaelisMenten), open_trials()] {
        let (analysis, lines) = (lab.analyse(), export_csv(&lab));
        let column = lines[0].iter().position(|cell| cell == "Best fit squared error").unwrap();
        let find_total = |label: &str| -> f64 {
            lines.iter().find(|line| line[0] == label).unwrap()[column].parse().unwrap()
        };
        for group in &analysis.groups {
            let own = lines[1..=12].iter().filter(|line| line.contains(&group.name));
            let sum: f64 = own.map(|line| line[column].parse::<f64>().unwrap()).sum();
            assert_near(sum, group.best.fit().unwrap().scores.sum_of_squares, 1e-9);
            assert_near(sum, find_total(&format!("{}: Sum", group.name)), 1e-9);
        }
        assert_eq!(find_total("Count"), 12.0);
        assert!(lines.iter().any(|line| line[0].starts_with("F of one curve")));
    }
}

#[test]
fn table_and_score_use_each_rows_own_fit() {
    let lab = open_grouped(&list_enzyme_rows(), Model::MichaelisMenten);
    let footer = ResidualTable(lab.analyse().into()).build_footer();
    assert_eq!(
        (footer[1].0.as_str(), &footer[1].1[2]),
        ("÷ 12 = MSE", &lab.build_best_card().card.primary_score.text)
    );
    let analysis = lab.analyse();
    let scored = create_score_document(&analysis).unwrap().dataset.table;
    assert_near(scored.columns[2].values[6], analysis.curves[1].curve.predict(0.5).unwrap(), 1e-12);
}

/// Returns the MSE of the first model of "Score these lines", with its count of rows.
fn score_first_curve(lab: &FitFixture) -> (f64, usize) {
    let table = create_score_document(&lab.analyse()).unwrap().dataset.table;
    let rows = table.select_complete_rows(&[1, 2]);
    let errors =
        rows.columns[0].iter().zip(rows.columns[1].iter()).map(|(y, fit)| (y - fit).powi(2));
    (errors.sum::<f64>() / rows.len() as f64, rows.len())
}

#[test]
fn score_has_every_y_column_and_equals_the_long_table() {
    let (mut wide, mut long) =
        (open_trials(), open_grouped(&list_enzyme_rows(), Model::MichaelisMenten));
    let table = create_score_document(&wide.analyse()).unwrap().dataset.table;
    assert_eq!(table.columns[1].label(), "Trial (s)");
    assert_eq!(table.columns[0].values[..4], [0.5, 0.5, 1.0, 1.0]);
    assert_eq!(table.columns[1].values[..4], [19.6, 8.1, 33.9, 14.0]);
    assert_eq!([0, 1].map(|row| table.get_row_label(row)), ["Trial 1", "Trial 2"]);
    let assert_same_scores = |wide: &FitFixture, long: &FitFixture, expected_count| {
        let [actual, expected] = [wide, long].map(score_first_curve);
        assert_eq!((actual.1, expected.1), (expected_count, expected_count));
        assert_near(actual.0, expected.0, 1e-6);
    };
    assert_same_scores(&wide, &long, 12);
    wide.apply(DatasetEdit::SetExcludedRows(vec![2]));
    long.apply(DatasetEdit::SetExcludedRows(vec![2, 8]));
    assert_same_scores(&wide, &long, 10);
    for lab in [&mut wide, &mut long] {
        lab.apply(FitAction::Group(GroupAction::SetHidden(0, true)));
    }
    assert_same_scores(&wide, &long, 5);
    let fit = wide.analyse().groups[1].best.fit().unwrap().scores;
    assert_near(score_first_curve(&wide).0, fit.mse, 1e-9);
}

#[test]
fn long_group_labels_omit_the_words_that_all_begin_with() {
    let list_labels = |names: [&'static str; 3]| {
        let rows = Vec::from_iter(
            (0..9_u8)
                .map(|row| (f64::from(row), f64::from(row * row), names[usize::from(row) % 3])),
        );
        let points = open_grouped(&rows, Model::Line).analyse().problem.points.clone();
        [0, 1, 2].map(|index| points.format_group_label(index, 20))
    };
    assert_eq!(list_labels(["Plot A", "Plot B", "Plot C"]), ["Plot A", "Plot B", "Plot C"]);
    assert_eq!(
        list_labels(["Slow-release nitrogen 10 mg", "Slow-release nitrogen 15 mg", ""]),
        ["…10 mg", "…15 mg", "(blank)"]
    );
    let distinct = ["Plot A with slow-release nitrogen", "Plot B with slurry", "Plot C"];
    assert_eq!(list_labels(distinct), distinct);
}

#[test]
fn a_slope_has_no_unit_if_x_has_none() {
    let list_units = |x_unit: &str, y_unit: &str| {
        let columns = vec![
            Column::new("Day", x_unit, SUBSTRATE.into()),
            Column::new("Height", y_unit, CONTROL.into()),
            Column::from_labels("Plot", ["A", "B"].repeat(3)),
        ];
        let mut lab = open_columns(columns, Model::Line);
        let card = lab.apply(create_group_action(GroupBy::Column(2))).build_best_card();
        Vec::from_iter(card.group_table.unwrap().parameters.into_iter().map(|row| row.unit))
    };
    assert_eq!(list_units("", "cm"), ["", "cm"]);
    assert_eq!(list_units("h", "cm"), ["cm/h", "cm"]);
    assert_eq!(list_units("h", ""), ["1/h", ""]);
}

#[test]
fn own_data_card_writes_the_equation_in_the_columns_names() {
    let format_equation = |x_name: &str, model: Model| {
        let columns = vec![
            Column::new(x_name, "", vec![1.0, 2.0, 3.0, 4.0]),
            Column::new("Stopping distance", "", vec![4.0, 13.0, 28.0, 49.0]),
        ];
        let lab = open_columns(columns, model);
        lab.build_best_card().format_equations(&lab.analyse()).unwrap().primary.to_string()
    };
    assert_eq!(format_equation("Speed", Model::Line), "Stopping distance = 15·Speed − 14");
    assert_eq!(format_equation("x", Model::Line), "Stopping distance = 15x − 14");
    assert!(format_equation("Max speed", Model::Polynomial(2)).ends_with("3·(Max speed)²"));
    assert!(format_equation("T/2", Model::Line).contains("15·(T/2)"));
}

proptest! {
    #![proptest_config(create_seeded_config(12))]

    #[test]
    fn shuffling_the_rows_changes_no_result(
        shuffled in Just(list_enzyme_rows()).prop_shuffle(),
        model in prop::sample::select(vec![Model::Line, Model::Power, Model::MichaelisMenten]),
        is_shared in any::<bool>(),
    ) {
        let [expected, actual] = [list_enzyme_rows(), shuffled].map(|rows| {
            let mut lab = open_grouped(&rows, model.clone());
            lab.apply(FitAction::Group(GroupAction::SetShared(SLOPE, is_shared)));
            let mut groups = lab.analyse().groups;
            groups.sort_by(|left, right| left.name.cmp(&right.name));
            let mut values = vec![lab.build_best_card().group_test.unwrap().statistics.unwrap()[0].value.unwrap()];
            for fit in groups.iter().map(|group| group.best.fit().unwrap()) {
                values.extend(fit.curve.values.iter().copied().chain(fit.standard_error(0)));
            }
            values
        });
        actual.into_iter().zip(expected).for_each(|(actual, expected)| assert_near(actual, expected, 1e-6));
    }
}

#[test]
fn predict_and_report_cover_every_group() {
    let mut lab = open_grouped(&list_enzyme_rows(), Model::MichaelisMenten);
    let analysis = lab
        .apply(create_share_action(0))
        .apply(FitAction::SetPredictionInput(Axis::X, Some(4.0)))
        .analyse();
    let groups = PredictCard::list_group_rows(&analysis);
    assert_eq!(groups.len(), 2);
    for ((_, _, rows), km) in groups.iter().zip([2.006914, 6.011057]) {
        assert_near(
            rows.x.result.as_ref().unwrap().value.unwrap(),
            100.0843 * 4.0 / (km + 4.0),
            1e-6,
        );
    }
    let text = GroupedReport::new(&analysis).unwrap().to_plain_text(&analysis);
    for expected in [
        "Grouped by Treatment.\nShared by the groups: Vmax.",
        "Group: Inhibitor",
        "Km: 6.01 ± 0.14 mM",
        "with 9 degrees of freedom",
        "F(1, 8) = 0.51, p = 0.49",
        "Left out: no rows.",
    ] {
        assert!(text.contains(expected), "{expected:?} is not in {text}");
    }
}

#[test]
fn penguin_bills_match_the_reference() {
    let mut lab = FitFixture::from_preset(Preset::PenguinBills);
    let columns = &lab.analyse().dataset.table.columns;
    let species = columns.iter().position(|column| column.name == "Species").unwrap();
    lab.show(DisplayToggle::BestFit).apply(create_group_action(GroupBy::Column(species)));
    let assert_values = |lab: &FitFixture, slopes: &[(f64, f64)], mse: f64, [f, p]: [f64; 2]| {
        let (card, cells) = (lab.build_best_card(), get_table(lab).parameters.remove(SLOPE).cells);
        assert_eq!(cells.len(), slopes.len());
        for (cell, &(slope, error)) in cells.iter().zip(slopes) {
            assert_near(cell.value.value.unwrap(), slope, 5e-6);
            assert_near(cell.error.value.unwrap(), error, 5e-5);
        }
        let statistics = card.group_test.unwrap().statistics.unwrap();
        assert_near(card.card.primary_score.value.unwrap(), mse, 1e-6);
        assert_near(statistics[0].value.unwrap(), f, 2e-6);
        assert_near(statistics[1].value.unwrap(), p, 5e-5);
    };
    let separate = [(0.178834, 0.034436), (0.204844, 0.022158), (0.222212, 0.031678)];
    assert_values(&lab, &separate, 0.895687, [260.5177, 1.3637e-101]);
    lab.apply(create_share_action(SLOPE));
    assert_values(&lab, &[(0.199894, 0.017494)], 0.898238, [0.478472, 0.620151]);
}

#[test]
fn row_summary_counts_hidden_points_and_empty_cells() {
    let list_summaries = |lab: &FitFixture| {
        let analysis = lab.analyse();
        let (points, table) = (&analysis.problem.points, &analysis.dataset.table);
        let summary = GroupSummary::new(points);
        let exclusions =
            summary.list_exclusions(table, &[0, 1], points.training.len(), &points.filtered_rows);
        let mut texts = vec![summary.extend_suffix("points".into())];
        texts.extend(exclusions.into_iter().map(|group| group.summary));
        texts
    };
    let mut lab = open_grouped(&list_enzyme_rows(), Model::Line);
    lab.apply(FitAction::Group(GroupAction::SetHidden(1, true)));
    assert_eq!(list_summaries(&lab), ["points in 1 group, 6 hidden"]);
    let mut trials = open_trials();
    trials.apply(DatasetEdit::SetCells { row: 2, cells: vec![(2, f64::NAN)] });
    assert_eq!(list_summaries(&trials), ["points in 2 groups", "1 row with a number missing"]);
}

#[test]
fn class_results_show_one_fit_to_the_visible_points() {
    let mut rows = list_enzyme_rows();
    rows.extend([(1.0, 500.0, "Spoiled"), (2.0, 900.0, "Spoiled")]);
    let mut lab = open_grouped(&rows, Model::Line);
    let Document { dataset, settings, .. } =
        lab.apply(FitAction::Group(GroupAction::SetHidden(2, true))).0.document().clone();
    lab.apply(create_results_document(&InitialState { dataset, settings }, false));
    let pooled = open_rows(&list_enzyme_rows(), Model::Line);
    assert_eq!(lab.get_scores(CurveId::BEST).mse, pooled.get_scores(CurveId::BEST).mse);
}
