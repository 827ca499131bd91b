//! Joining predictions from additional files.

use mse_lab::import::join::JoinReport;
use mse_lab::state::document::DatasetEdit;
use mse_lab::state::score::ScoreAnalysis;
use mse_lab::state::score::cards::JoinSummary;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::support::{add_predictions, analyse_session, apply_action, list_model_mses, open_file};

const GROUND_TRUTH_CSV: &str = "Id,SalePrice\n7,100\n3,250\n12,310\n5,420\n";

fn join_files(truth: &str, file: &str) -> Result<ScoreAnalysis, String> {
    add_predictions(&mut open_file(truth), "tree.csv", file)
}

fn get_join_report(analysis: &ScoreAnalysis) -> &JoinReport {
    &analysis.settings.joins.last().unwrap().1
}

/// In each case, a correct join gives absolute errors of 1, 2, 3 and 4.
#[test]
fn rows_are_matched_on_a_shared_id_or_else_by_position() {
    let mut failures = Vec::new();
    for (truth, file, keys) in [
        (GROUND_TRUTH_CSV, "Id,SalePrice\n12,313\n7,101\n5,424\n3,252", "Id"),
        (GROUND_TRUTH_CSV, "prediction;ID\n313,0;12\n101,0;7\n424,0;5\n252,0;3", "Id"),
        (GROUND_TRUTH_CSV, "row_id,target\n12,313\n7,101\n5,424\n3,252", "Id = row_id"),
        (GROUND_TRUTH_CSV, "house,p\n12,313\n7,101\n5,424\n3,252", "Id = house"),
        (GROUND_TRUTH_CSV, "Details,Values\nid,price\n12,313\n7,101\n5,424\n3,252", "Id"),
        (
            "house,actual\n7,100\n3,250\n12,310\n5,420",
            "id,p\n12,313\n7,101\n5,424\n3,252",
            "house = id",
        ),
        (GROUND_TRUTH_CSV, "12,313.0\n7,101.0\n5,424.0\n3,252.0", "Id"),
        (GROUND_TRUTH_CSV, ",Id,y\n0,12,313\n1,7,101\n2,5,424\n3,3,252", "Id"),
        (GROUND_TRUTH_CSV, "pred\n101\n252\n313\n424", ""),
        (GROUND_TRUTH_CSV, "1.01e+02\n2.52e+02\n3.13e+02\n4.24e+02", ""),
        // pandas output for an unnamed Series.
        (GROUND_TRUTH_CSV, ",0\n0,101.0\n1,252.0\n2,313.0\n3,424.0", ""),
        (GROUND_TRUTH_CSV, "0\n101\n252\n313\n424", ""),
        // A reset index is a row number, not the table's id.
        ("id,y\n1,100\n2,250\n3,310\n4,420", ",pred\n0,101.0\n1,252.0\n2,313.0\n3,424.0", ""),
        (
            ",y_test\n2,100.0\n9,250.0\n0,310.0\n1,420.0",
            ",pred\n0,101.0\n1,252.0\n2,313.0\n3,424.0",
            "",
        ),
        (
            ",y_test\n2,100.0\n9,250.0\n0,310.0\n1,420.0",
            ",pred\n9,252.0\n2,101.0\n1,424.0\n0,313.0",
            "the first column",
        ),
        // An index shuffled with its rows is not a join key, even if its values match.
        (
            ",y_test\n2,100.0\n9,250.0\n0,310.0\n1,420.0",
            ",id,target\n3,9,252.0\n0,2,101.0\n2,1,424.0\n1,0,313.0",
            "id",
        ),
        (
            ",y_test\n2,100.0\n3,250.0\n0,310.0\n1,420.0",
            ",id,target\n1,3,252.0\n0,2,101.0\n3,1,424.0\n2,0,313.0",
            "id",
        ),
        (
            ",id,y\n1,7,100\n3,3,250\n0,12,310\n2,5,420",
            ",id,p\n2,12,313\n0,7,101\n1,5,424\n3,3,252",
            "id",
        ),
        (
            "sku,sold\nab,100\ncd,250\nef,310\ngh,420",
            "run,sku,sold\nx,ef,313\nx,ab,101\nx,gh,424\nx,cd,252",
            "sku",
        ),
        ("key,sold\nA7,100\nB,250\n12,310\nC,420", "key,p\n12,313\nA7,101\nC,424\nB,252", "key"),
        (
            "customer,spend\n9007,100\n9003,250\n9012,310\n9005,420",
            "customer,p\n9012,313\n9007,101\n9005,424\n9003,252",
            "customer",
        ),
        (
            "date,sales\n2026-01-02,100\n2026-01-03,250\n2026-01-04,310\n2026-01-05,420",
            "date,yhat\n2026-01-01,7\n2026-01-03,252\n2026-01-02,101\n2026-01-04,313\n2026-01-05,424",
            "date",
        ),
        (
            "shop,week,sales\nA,1,100\nA,2,250\nB,1,310\nB,2,420",
            "shop,week,forecast\nB,2,424\nA,1,101\nB,1,313\nA,2,252",
            "week, shop",
        ),
        (
            "part,y\ntest,100\ntest,250\ntest,310\ntest,420",
            "part,p\ntest,101\ntest,252\ntest,313\ntest,424",
            "",
        ),
    ] {
        let actual = join_files(truth, file).map(|analysis| {
            format!(
                "{:?} on {}",
                list_model_mses(&analysis),
                get_join_report(&analysis).keys.join(", ")
            )
        });
        let expected = Ok(format!("[(\"tree\", 7.5)] on {keys}"));
        failures.extend((actual != expected).then(|| format!("{file:?}: {actual:?}")));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_header_of_a_pandas_series_is_not_an_id() {
    let truth = ",y_test\n20,100.0\n9000,250.0\n40,310.0\n10,420.0";
    for (extra_row, extra_count) in [("", 0), ("\n55,1.0", 1)] {
        let file = format!(",0\n9000,252.0\n20,101.0\n10,424.0\n40,313.0{extra_row}");
        let analysis = join_files(truth, &file).unwrap();
        assert_eq!(list_model_mses(&analysis), [("tree", 7.5)]);
        assert_eq!(get_join_report(&analysis).extra.sample.len(), extra_count);
    }
}

#[test]
fn missing_extra_and_repeated_ids_are_counted_and_listed() {
    let analysis =
        join_files(GROUND_TRUTH_CSV, "Id,p\n3,252\n99,1\n5,7\n7,101\n5,424\n98,2\n").unwrap();
    assert_eq!(list_model_mses(&analysis), [("tree", 2.5)]);
    let line = &JoinSummary::list_all(&analysis)[0];
    assert_eq!(line.match_text, "tree.csv: 2 rows matched on Id");
    let lists = line.lists.iter().map(|list| (&*list.summary, &*list.ids));
    assert_eq!(
        Vec::from_iter(lists),
        [("1 missing id", "12"), ("2 extra ids", "99, 98"), ("1 repeated id", "5")]
    );
}

#[test]
fn unmatched_ids_add_a_warning_to_a_positional_join() {
    let truth = ",y\n0,100.5\n1,250.5\n2,310.5\n3,420.5";
    let warnings = |file| get_join_report(&join_files(truth, file).unwrap()).warnings.clone();
    assert_eq!(
        warnings("id,p\n2,313\n0,101\n3,424\n1,252"),
        [
            "It has ids such as “2”, which match no column of the table. Check that the order is the same."
        ]
    );
    assert!(warnings(",p\n0,101.0\n1,252.0\n2,313.0\n3,424.0").is_empty());
}

#[test]
fn a_duplicate_id_is_matched_once_the_other_row_is_excluded() {
    let mut session = open_file("id,y\n7,100\n3,250\n3,310\n5,420\n");
    let file = "id,p\n3,252\n5,424\n7,103\n";
    assert_eq!(
        get_join_report(&add_predictions(&mut session, "a", file).unwrap()).repeated.sample,
        ["3"]
    );
    session.undo();
    apply_action(&mut session, DatasetEdit::ToggleExcluded(2));
    assert_eq!(get_join_report(&add_predictions(&mut session, "a", file).unwrap()).matched, 3);
}

#[test]
fn an_unmatchable_file_is_rejected_with_the_cause() {
    for (truth, file, cause) in [
        (GROUND_TRUTH_CSV, "p\n1.5\n2.5\n3.5", "It has 3 rows and the table has 4"),
        (
            GROUND_TRUTH_CSV,
            "Id,p\n21,100\n22,250\n23,310\n24,420",
            "None of its ids in “Id” is in the table",
        ),
        (
            GROUND_TRUTH_CSV,
            "Id,p\n7,100\n7,250\n3,310\n3,420\n5,1\n5,2\n12,8\n12,9",
            "No id in “Id” stands once",
        ),
        (GROUND_TRUTH_CSV, "Id\n7\n3\n12\n5", "no column of predictions"),
        (
            "id,y\n9007199254740993,1.5\n9007199254741993,7",
            "id,p\n9007199254740992,7\n9007199254741993,1.5",
            "too many digits",
        ),
    ] {
        let reason =
            join_files(truth, file).map(|analysis| get_join_report(&analysis).clone()).unwrap_err();
        assert!(reason.contains(cause), "{reason}");
    }
}

#[test]
fn a_copy_of_the_actual_column_validates_the_join_and_is_not_a_model() {
    let analysis = join_files(
        GROUND_TRUTH_CSV,
        "y_true,y_pred,rooms\n250,252,2\n100,101,3\n310,313,1\n420,424,2",
    )
    .unwrap();
    assert_eq!(analysis.settings.predicted.len(), 1);
    assert_eq!(
        get_join_report(&analysis).warnings,
        [
            "Its “y_true” differs from the table’s “SalePrice” in 2 rows, so rows may be matched wrongly.",
            "Not taken for predictions: “rooms”."
        ]
    );
}

#[test]
fn models_get_unique_names_from_their_file() {
    let mut session = open_file(GROUND_TRUTH_CSV);
    for file in [
        "p\n101\n251\n311\n421",
        "p\n102\n252\n312\n422",
        "a,b\n100,103\n250,253\n310,313\n420,423",
    ] {
        add_predictions(&mut session, "run.v2.csv", file).unwrap();
    }
    let expected = [("run.v2", 1.0), ("run.v2 2", 4.0), ("run.v2: a", 0.0), ("run.v2: b", 9.0)];
    assert_eq!(list_model_mses(&analyse_session(&session)), expected);
    session.undo();
    assert_eq!(list_model_mses(&analyse_session(&session)), expected[..2]);
}

#[test]
fn joined_predictions_disambiguate_the_actual_column() {
    let truth = "id,rooms,area,price\n7,2,1500,100\n3,4,2100,250\n12,3,2800,310\n5,6,3300,420";
    for header in ["price", "output"] {
        assert!(analyse_session(&open_file(truth)).needs_actual_column());
        let analysis =
            join_files(truth, &format!("id,{header}\n12,313\n7,101\n5,424\n3,252")).unwrap();
        assert!(!analysis.needs_actual_column());
        assert_eq!(list_model_mses(&analysis), [("tree", 7.5)]);
    }
}

#[test]
fn a_feature_on_the_scale_of_the_actual_values_is_not_a_model() {
    let truth = "id,rooms,area,plot,price\n7,2,1500,390,100\n3,4,2100,120,250\n\
        12,3,2800,400,310\n5,6,3300,180,420";
    let analysis = join_files(truth, "id,price\n12,313\n7,101\n5,424\n3,252").unwrap();
    assert_eq!(list_model_mses(&analysis), [("tree", 7.5)]);
}

/// Generates (id, value) rows and a permutation of them. Ids may repeat or have no match.
fn generate_permuted_rows() -> impl Strategy<Value = [Vec<(u32, u32)>; 2]> {
    let rows = prop::collection::vec((10..90_u32, 1_000..90_000_u32), 15..40);
    rows.prop_flat_map(|rows| [Just(rows.clone()).boxed(), Just(rows).prop_shuffle().boxed()])
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1971),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn shuffling_either_file_changes_no_score(
        truths in generate_permuted_rows(),
        files in generate_permuted_rows(),
        prefix in prop::sample::select(vec!["", "house-"]),
    ) {
        let csv = |header: &str, rows: &[(u32, u32)]| {
            let lines = rows.iter().map(|(id, value)| format!("{prefix}{id},{value}\n"));
            format!("id,{header}\n{}", String::from_iter(lines))
        };
        let is_unique = |rows: &[(u32, u32)], id| rows.iter().filter(|row| row.0 == id).count() == 1;
        let square = |&(id, actual): &(u32, u32)| {
            let (_, predicted) = files[0].iter().find(|row| row.0 == id)?;
            (is_unique(&truths[0], id) && is_unique(&files[0], id)).then(|| f64::from(actual.abs_diff(*predicted)).powi(2))
        };
        let squares: Vec<f64> = truths[0].iter().filter_map(square).collect();
        let expected = (!squares.is_empty()).then(|| (squares.len(), squares.iter().sum::<f64>()));
        for (truth, file) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let analysis = join_files(&csv("actual", &truths[truth]), &csv("predicted", &files[file]));
            let scores = analysis.ok().map(|analysis| analysis.best_model().unwrap().scores);
            prop_assert_eq!(scores.map(|scores| (scores.count, scores.sum_of_squares)), expected);
        }
    }
}
