//! Inference of the actual and model columns.

use mse_lab::state::score::cards::{
    ActualColumnPrompt, ComparisonVerdict, RankingCard, UnscoredColumns,
};
use mse_lab::state::score::{ScoreAction, ScoreAnalysis};

use super::support::{analyse_session, apply_action, open_file};

/// Sample column values, keyed by a letter.
const SAMPLE_COLUMNS: [(char, &str); 11] = [
    ('y', "197 296 292 245 208 155 132 294 203"),
    ('z', "197.5 296.1 292.3 245.9 208.2 155.4 132.8 294.6 203.7"),
    ('a', "249.9 268.2 282.6 296.1 224.2 171.6 119.1 252.8 207.2"),
    ('b', "197.7 288.6 287.9 244.6 202.3 154.4 132.6 294.2 200.0"),
    // Predictions with a higher MSE than the mean baseline.
    ('c', "280.1 420.8 336.9 130.4 310.4 84.8 255.1 143.9 331.0"),
    // A shuffled index, on the scale of the values.
    ('i', "276 204 170 39 263 227 29 137 116"),
    ('n', "4 5 6 7 8 9 10 11 12"),
    ('w', "201 202 203 204 205 206 207 208 209"),
    ('r', "2 5 3 3 4 1 2 6 3"),
    ('e', "-0.7 7.4 4.1 0.4 5.7 0.6 -0.6 -0.2 3.1"),
    (
        'd',
        "2026-01-01 2026-01-02 2026-01-03 2026-01-04 2026-01-05 2026-01-06 2026-01-07 2026-01-08 2026-01-09",
    ),
];

fn build_csv(header: &str, column_keys: &str) -> String {
    let cell = |key, row| {
        let (_, cells) = SAMPLE_COLUMNS.iter().find(|(letter, _)| *letter == key).unwrap();
        cells.split(' ').nth(row).unwrap()
    };
    let line = |row| Vec::from_iter(column_keys.chars().map(|key| cell(key, row))).join(",");
    format!("{header}\n{}", Vec::from_iter((0..9).map(line)).join("\n"))
}

/// Returns one character per column: `A` (actual), `m` (model) or `-`. Appends `?` if prompting.
fn format_roles(analysis: &ScoreAnalysis) -> String {
    let role = |index| match analysis.settings.predicted.contains(&index) {
        _ if index == analysis.settings.actual => 'A',
        true => 'm',
        false => '-',
    };
    let roles = (0..analysis.dataset.table.columns.len()).map(role);
    roles.chain(analysis.needs_actual_column().then_some('?')).collect()
}

#[test]
fn column_roles_are_inferred_from_names_and_values() {
    let mut failures = Vec::new();
    for (header, column_keys, expected) in [
        (",y_test,tree,linear,forest", "izabc", "-Ammm"),
        ("Unnamed: 0,price,one,two", "iyab", "-Amm"),
        ("Actual,Predicted (tree),Predicted (linear)", "zab", "Amm"),
        ("Random forest,Linear model,Decision tree,Actual", "abcz", "mmmA"),
        ("one,two,three,Actual", "abcz", "mmmA"),
        ("Week,Sales,Naive,Moving average", "nzab", "-Amm"),
        ("Week,Sales,Anna,Ben", "wyab", "-Amm"),
        ("ticket,Sales,Anna,Ben", "wyab", "-Amm"),
        ("id,day,size,predicted,actual", "idraz", "---mA"),
        ("id,day,y_true,y_pred_a,y_pred_b", "ndzab", "--Amm"),
        ("id,day,size,price,PredictedPrice", "ndrza", "---Am"),
        ("id,day,y,y_hat,residual", "ndzbe", "--Am-"),
        ("id,day,forest,observed,linear", "ndazb", "--mAm"),
        ("actual,baseline,lstm,rooms", "zabr", "Amm-"),
        ("mpg,wt,.fitted,.resid,.hat", "zrbee", "A-m--"),
        ("ds,y,yhat,yhat_lower,yhat_upper", "dzbac", "-Am--"),
        ("forecast_date,demand,forecast", "dzb", "-Am"),
        ("time,predicted time", "zb", "Am"),
        ("Tree height,Estimate", "zb", "Am"),
        ("rooms,change,pressure,target", "recz", "---A"),
        ("rooms,change,pressure,target,Anna,tree", "reczac", "---Amm"),
        // A word in a longer name is weak evidence.
        ("price,lgbm_target_enc,catboost,ridge", "zabc", "Ammm"),
        ("price,target_enc,catboost", "yab", "Amm"),
        ("price,xgb_true_scale,label_smoothing", "zab", "Amm"),
        ("y_true,ridge,svr_std,residual_mlp", "zabc", "Ammm"),
        ("y_true,hi_res_cnn,error_corrected,xgb_5_fold", "zbba", "Ammm"),
        ("y_true,mlp,mlp_residual,pred_std,abs_error", "zberr", "Am---"),
        ("Actual sales,Sales target,Forecast", "zyb", "Amm"),
        ("Day,Target,Actual,Forecast 1,Forecast 2", "dyzab", "--Amm"),
        ("Actual price,Actual rooms,Forecast", "zrb", "A-m"),
        // Two columns qualify equally.
        ("Observed,Measured,Forecast", "yab", "A-m?"),
        ("Day,Target,Sales,Forecast", "dazb", "-Amm?"),
        ("one,two", "za", "Am"),
        ("Id,SalePrice", "iy", "-A"),
        ("price", "y", "-A"),
        ("one,two,three", "azb", "Amm?"),
        ("rooms,price", "rz", "Am?"),
        ("pred_a,pred_b,pred_c", "abc", "Amm?"),
    ] {
        let actual = format_roles(&analyse_session(&open_file(&build_csv(header, column_keys))));
        failures.extend((actual != expected).then(|| format!("{header}: {actual}")));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn no_ranking_is_displayed_until_the_prompt_is_resolved() {
    let mut session = open_file(&build_csv("id,one,two,three", "nazb"));
    let ambiguous = analyse_session(&session);
    assert_eq!((ComparisonVerdict::new(&ambiguous), RankingCard::new(&ambiguous)), (None, None));
    let options = ActualColumnPrompt::new(&ambiguous).unwrap().options;
    assert_eq!(Vec::from_iter(options.iter().map(|option| &*option.1)), ["one", "two", "three"]);
    let resolved = apply_action(&mut session, ScoreAction::SetActual(2));
    assert_eq!(format_roles(&resolved), "-mAm");
    assert_eq!(ComparisonVerdict::new(&resolved).unwrap().headline, "three scores best.");
    session.undo();
    assert_eq!(format_roles(&apply_action(&mut session, ScoreAction::SetActual(1))), "-Amm");
}

#[test]
fn the_last_of_many_columns_is_among_the_prompt_options() {
    let ambiguous =
        analyse_session(&open_file(&build_csv("a,b,c,d,e,f,g,h,j,price", "aaaaabbbbz")));
    let options = ActualColumnPrompt::new(&ambiguous).unwrap().options;
    assert_eq!((options.len(), &*options[7].1), (8, "price"));
}

#[test]
fn unscored_columns_have_a_reason() {
    let mut session = open_file(&build_csv("id,Week,rooms,actual,pred,other,residual", "inrzabe"));
    let unscored =
        UnscoredColumns::new(&apply_action(&mut session, ScoreAction::ToggleModel(5))).unwrap();
    assert_eq!(unscored.summary, "Not scored: id, Week, rooms, other, residual");
    assert_eq!(
        Vec::from_iter(unscored.columns.iter().map(|column| &*column.reason)),
        [
            "id is an index or an id.",
            "Week is a time.",
            "rooms lies far from actual.",
            "other is not ticked.",
            "residual is named as an error or a bound."
        ]
    );
    let test_set = analyse_session(&open_file(&build_csv("rooms,change,pressure,target", "recz")));
    assert_eq!(
        UnscoredColumns::new(&test_set).unwrap().columns[2].reason,
        "pressure seems to be an input: it does worse than guessing the mean."
    );
}

#[test]
fn a_target_beside_the_actual_values_is_not_a_model() {
    let mut session = open_file(&build_csv("Day,Target,Sales,Forecast", "dazb"));
    let resolved = apply_action(&mut session, ScoreAction::SetActual(2));
    assert_eq!(format_roles(&resolved), "--Am");
    assert_eq!(
        UnscoredColumns::new(&resolved).unwrap().columns[1].reason,
        "Target is named as a target or as actual values."
    );
}
