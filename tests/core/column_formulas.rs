use mse_lab::core::formula::ColumnFormula;

const COLUMN_NAMES: [&str; 8] = ["T", "Temp", "V", "Arm span", "CO₂/ppm", "2020", "cost", "E"];
const COLUMN_VALUES: [f64; 8] = [3.0, 30.0, 4.0, 170.0, 400.0, 7.0, 9.0, 5.0];

#[track_caller]
fn evaluate_formula(text: &str) -> f64 {
    let formula = ColumnFormula::parse(text, &COLUMN_NAMES)
        .unwrap_or_else(|error| panic!("{text}: {error:?}"));
    let columns: Vec<&[f64]> = COLUMN_VALUES.chunks(1).collect();
    formula.evaluate(&columns, 1)[0]
}

#[test]
fn columns_are_referenced_by_name() {
    for (text, expected) in [
        ("T^2", 9.0),
        ("= T²", 9.0),
        ("1/V", 0.25),
        ("Temp − 22", 8.0),
        ("temp-22", 8.0),
        ("2TV", 24.0),
        ("Arm span / 10", 17.0),
        ("\"Arm span\" / 10", 17.0),
        ("“CO₂/ppm” + '2020' + `T` + [CO₂/ppm]", 810.0),
        ("2020 + [T + 1]", 2024.0),
        ("cost + cos(0)", 10.0),
        ("E ln e", 5.0),
        ("sqrtV", 2.0),
        ("10^-T", 0.001),
    ] {
        assert_eq!(evaluate_formula(text), expected, "{text}");
    }
}

#[test]
fn an_unknown_name_is_rejected_with_the_valid_names() {
    for (text, range) in [("1/Time", 2..6), ("T2", 0..2), ("\"Arm\"", 1..4), ("V + x", 4..5)] {
        let error = ColumnFormula::parse(text, &COLUMN_NAMES).unwrap_err();
        assert_eq!(error.range, range, "{text}");
        let list = "Choose from: T, Temp, V, \"Arm span\", \"CO₂/ppm\", \"2020\", cost, E.";
        assert!(error.to_string().ends_with(list), "{error}");
    }
    let error = ColumnFormula::parse("2T", &["T", "T"]).unwrap_err();
    assert!(error.to_string().contains("More than one"));
}

#[test]
fn missing_and_undefined_rows_have_no_value() {
    let formula = ColumnFormula::parse("-1/V + T^0 - 1", &["T", "V"]).unwrap();
    let values = formula.evaluate(&[&[1.0, 1.0, f64::NAN, 1.0], &[2.0, 0.0, 2.0, 1e-70]], 4);
    assert_eq!(values[0], -0.5);
    assert!(values[1..].iter().all(|value| value.is_nan()));
}

#[test]
fn a_formula_displays_the_new_name_of_a_renamed_column() {
    let formula = ColumnFormula::parse("V/T^2", &["T", "V"]).unwrap();
    assert_eq!(formula.columns(), [1, 0]);
    assert_eq!(formula.to_typeset(&["Time taken", "V"]).to_string(), "V/\"Time taken\"²");
}

#[test]
fn row_statistics_leave_out_empty_trials() {
    let (names, nan) = (["a", "b", "trial c"], f64::NAN);
    let columns: [&[f64]; 3] =
        [&[1.0, 0.1, 4.0, nan], &[2.0, 0.1, nan, nan], &[6.0, 0.1, nan, nan]];
    let evaluate = |text| {
        let formula = ColumnFormula::parse(text, &names).unwrap();
        let printed = formula.to_typeset(&names).to_string();
        assert_eq!(ColumnFormula::parse(&printed, &names).unwrap(), formula, "{printed}");
        format!("{:.6?}", formula.evaluate(&columns, 4))
    };
    assert_eq!(evaluate("mean(a, b, trial c)"), "[3.000000, 0.100000, 4.000000, NaN]");
    assert_eq!(evaluate("2 Average(a:\"trial c\")^2"), "[18.000000, 0.020000, 32.000000, NaN]");
    assert_eq!(evaluate("sd(a; b; trial c)"), "[2.645751, 0.000000, NaN, NaN]");
    assert_eq!(evaluate("sem(a:trial c)"), "[1.527525, 0.000000, NaN, NaN]");
    let error = ColumnFormula::parse("mean(a)", &names).unwrap_err();
    assert!(error.to_string().contains("two or more columns"), "{error}");
    let product = ColumnFormula::parse("mean (1 + sd)", &["mean", "sd"]).unwrap();
    assert_eq!(product.evaluate(&[&[2.0], &[3.0]], 1), [8.0]);
}
