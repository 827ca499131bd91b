use mse_lab::core::measures::Measure;
use mse_lab::state::document::DatasetEdit;
use mse_lab::state::export::{SheetFormat, export_calculations};
use mse_lab::state::score::cards::{
    build_secondary_tiles, compute_next_measure, describe_error_concentration,
    describe_missing_scores, format_intermediate_value, format_score_announcement, list_notes,
};
use mse_lab::state::session::Session;

use super::support::{
    MISSING, analyse_session, apply_action, assert_close, create_houses_session, create_session,
    create_two_model_session,
};

/// `expected` follows `Measure::ALL`, from scikit-learn 1.9.1 (the bias is NumPy's mean error).
#[track_caller]
fn assert_scores(session: &Session, expected: [f64; 9]) {
    let analysis = analyse_session(session);
    for (measure, expected) in Measure::ALL.into_iter().zip(expected) {
        // scikit-learn subtracts two logarithms, which loses precision when they are close.
        let tolerance = if measure == Measure::Rmsle { 1e-10 } else { 1e-13 };
        assert_close(analysis.best_model().unwrap().value(measure).unwrap(), expected, tolerance);
    }
}

#[test]
fn scores_agree_with_scikit_learn() {
    assert_scores(
        &create_houses_session(),
        [
            270000000.0,
            16431.676725154983,
            14000.0,
            0.9820764737121614,
            0.05128571428571429,
            0.05735236133830028,
            2000.0,
            10000.0,
            30000.0,
        ],
    );
    assert_scores(
        &create_session(&[&[3.0, -0.5, 2.0, 7.0], &[2.5, 0.0, 2.0, 8.0]]),
        [
            0.375,
            0.6123724356957945,
            0.5,
            0.9486081370449679,
            0.3273809523809524,
            0.3578255476565636,
            -0.25,
            0.5,
            1.0,
        ],
    );
    assert_scores(
        &create_session(&[&[1.0, 2.0, 3.0], &[3.0, 2.0, 1.0]]),
        [
            2.6666666666666665,
            1.632993161855452,
            1.3333333333333333,
            -3.0,
            0.8888888888888888,
            0.5659523030068885,
            0.0,
            2.0,
            2.0,
        ],
    );
    assert_scores(
        &create_session(&[
            &[1e-9, 3e-9, 2e-9, 8e-9, 5e-9, 4e-9],
            &[2e-9, 2.5e-9, 1e-9, 9e-9, 5e-9, 7e-9],
        ]),
        [
            2.041666666666666e-18,
            1.4288690166235203e-09,
            1.0833333333333331e-09,
            0.602702702702703,
            0.4236111111111111,
            1.4288690094281444e-09,
            -5.833333333333331e-10,
            9.999999999999994e-10,
            2.9999999999999996e-09,
        ],
    );
    assert_scores(
        &create_session(&[&[0.01, 5.0, 1e4, 3e8, -0.9], &[40.0, 1e-3, 2e4, 1e8, 1e6]]),
        [
            8000200020360325.0,
            89443837.24080896,
            40202009.1778,
            0.44442129130796804,
            223022.75551555553,
            7.461956948832468,
            39797992.8218,
            10000.0,
            200000000.0,
        ],
    );
    let row = |i: i32| {
        let actual = 1e6 + f64::from(i * 37 % 1009) / 8.0;
        (actual, actual + f64::from(i * 11 % 23 - 9) / 4.0)
    };
    let (actual, predicted): (Vec<f64>, Vec<f64>) = (0..10_000).map(row).unzip();
    assert_scores(
        &create_session(&[&actual, &predicted]),
        [
            3.00048125,
            1.7321897269063802,
            1.478325,
            0.9977357974971335,
            1.4782318945044985e-06,
            1.7320776907679633e-06,
            -0.500325,
            1.5,
            3.25,
        ],
    );
}

#[test]
fn the_measures_are_those_of_the_top_ranked_model() {
    let tiles = build_secondary_tiles(&analyse_session(&create_two_model_session()));
    let value = |id: &str| {
        let tile = tiles.iter().find(|tile| tile.value.id.as_deref() == Some(id));
        tile.unwrap().value.value.unwrap()
    };
    assert_close(value("score-mape"), 0.047_047_619_0, 1e-8);
    assert_close(value("score-rmsle"), 0.049_015_842_4, 1e-8);
    assert_eq!([value("score-bias"), value("score-largest-error")], [-1_000.0, 20_000.0]);
}

#[test]
fn an_undefined_measure_names_its_rows() {
    let session = create_session(&[&[MISSING, 0.0, 4.0, 0.0], &[1.0, 1.0, -1.0, 2.0]]);
    let tiles = build_secondary_tiles(&analyse_session(&session));
    assert_eq!([tiles[0].value.value, tiles[1].value.value], [None, None]);
    assert_eq!(
        tiles[0].note,
        "MAPE is undefined: it divides by each actual value, and Actual is 0 in rows 2 and 4."
    );
    assert_eq!(
        tiles[1].note,
        "RMSLE is undefined: it takes ln(1 + value), and A is at or below −1 in row 3."
    );
}

#[test]
fn expensive_measures_of_a_large_table_are_computed_incrementally() {
    let analysis = analyse_session(&create_session(&[&vec![2.0; 100_001], &vec![1.0; 100_001]]));
    let ready = || {
        build_secondary_tiles(&analysis).iter().filter(|tile| tile.value.value.is_some()).count()
    };
    for expected in 0..5 {
        assert_eq!(ready(), expected);
        compute_next_measure(&analysis).unwrap();
    }
    assert_eq!((ready(), compute_next_measure(&analysis)), (5, None));
}

#[test]
fn the_csv_has_every_measure_and_the_ranks() {
    let (session, mut file) = (create_two_model_session(), Vec::new());
    export_calculations(
        session.document(),
        &session.memo,
        SheetFormat::Csv,
        &mut file,
        &mut |_| (),
    )
    .unwrap();
    let text = String::from_utf8(file).unwrap();
    for line in [
        "\nR²,,,,,0.98207647371216",
        "\nBias,,,,,2000,,,-1000,",
        "counts),,,,,2,,,1,",
        "\nGap in MSE,,,,,85000000,,,,",
    ] {
        assert!(text.contains(line), "{line} is not in {text}");
    }
}

#[test]
fn screen_reader_text_includes_units() {
    let analysis = analyse_session(&create_houses_session());
    assert_eq!(
        format_score_announcement(&analysis),
        "Predicted, on 5 rows: MSE 270,000,000 $², RMSE $16,432, MAE $14,000, R² 0.9821."
    );
    let errors = analysis.errors.as_ref().unwrap();
    assert_eq!(errors.get_row_error(0).unwrap().error(), -10_000.0);
    assert_eq!(
        describe_error_concentration(&analysis, errors),
        "House 4 alone makes up 67% of the sum."
    );
    assert!(list_notes(&analysis).is_empty());
}

#[test]
fn scores_and_errors_update_after_an_edit() {
    let mut session = create_houses_session();
    analyse_session(&session);
    let cells = vec![(1, 500_000.0)];
    let errors =
        apply_action(&mut session, DatasetEdit::SetCells { row: 3, cells }).errors.unwrap();
    assert_eq!(errors.model.scores.mse, 90e6);
    assert_eq!(errors.find_largest_errors()[0].row, 2);
    let errors = apply_action(&mut session, DatasetEdit::ToggleExcluded(2)).errors.unwrap();
    assert_eq!(errors.model.scores.mse, 56.25e6);
    assert_eq!(errors.get_row_error(2), None);
}

#[test]
fn an_undefined_r_squared_is_explained() {
    let cases: [(&[f64], &[f64], &str); 4] = [
        (&[3.0], &[2.0], "only one row"),
        (&[0.1; 3], &[1.0, 2.0, 3.0], "values are equal"),
        (&[0.1; 3], &[0.1; 3], "values are equal"),
        (&[1e-200, 2e-200], &[1.0, 2.0], "hardly differ"),
    ];
    for (actual, predicted, expected) in cases {
        let analysis = analyse_session(&create_session(&[actual, predicted]));
        assert_eq!(analysis.best_model().unwrap().value(Measure::RSquared), None);
        assert!(list_notes(&analysis)[0].contains(expected), "{expected}");
    }
}

#[test]
fn having_no_scores_is_explained() {
    let cases: [(&[&[f64]], &str); 3] = [
        (&[&[1.0]], "no predictions"),
        (&[&[], &[]], "Type an actual value"),
        (&[&[1.0, MISSING], &[MISSING, 1.0]], "No row"),
    ];
    for (columns, expected) in cases {
        let analysis = analyse_session(&create_session(columns));
        assert!(analysis.errors.is_none());
        assert!(describe_missing_scores(&analysis).contains(expected), "{expected}");
    }
}

#[test]
fn a_unit_mismatch_adds_a_note() {
    let label = "Predicted (€)".into();
    let analysis =
        apply_action(&mut create_houses_session(), DatasetEdit::RenameColumn { column: 1, label });
    assert_eq!(
        list_notes(&analysis),
        ["Predicted is in €, but the actual values are in $. Nothing is converted."]
    );
}

#[test]
fn formatting_keeps_integer_digits_and_drops_rounding_error() {
    assert_eq!(format_intermediate_value(1_234_567.0), "1,234,567");
    assert_eq!(format_intermediate_value(0.2 - 0.3), "−0.1");
}
