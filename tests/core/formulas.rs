use mse_lab::core::formula::{
    ColumnFormula, Formula, MAX_LENGTH, MAX_NESTING, MAX_PARAMETERS, Output,
};
use proptest::prelude::*;

use crate::support::*;

#[track_caller]
fn normalise_formula(text: &str) -> String {
    let formula = Formula::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
    formula.to_typeset("y").to_string()
}

fn evaluate_formula(text: &str, values: &[f64], x: f64) -> f64 {
    let formula = Formula::parse(text).unwrap();
    formula.evaluate(&[Output::Value], values, 0.0, &[x])[0][0]
}

#[test]
fn the_line_that_is_built_without_the_parser_equals_the_parsed_one() {
    let (built, parsed) = (Formula::create_line(), Formula::parse(Formula::LINE_SOURCE).unwrap());
    assert_eq!(built, parsed);
    assert_eq!(built.to_typeset("y"), parsed.to_typeset("y"));
}

#[test]
fn a_power_with_a_parameter_agrees_with_the_scalar_power() {
    let bases = [-8.0, -0.0, 0.0, 1e-310, 1e-200, 0.3, 1.0, 7.0, 1e200, f64::INFINITY, f64::NAN];
    for base in bases {
        for exponent in [-1e9, -40.5, -2.0, -0.5, 0.0, 1.0 / 3.0, 3.0, 40.5, 1e9, 1e300, f64::NAN] {
            let (actual, expected) =
                (evaluate_formula("x^n", &[exponent], base), base.powf(exponent));
            let is_equal = actual == expected || (actual.is_nan() && expected.is_nan());
            assert!(
                is_equal || (actual / expected - 1.0).abs() < 1e-14,
                "{base}^{exponent} = {actual}"
            );
        }
    }
}

#[test]
fn parses_informal_notation() {
    for (input, expected) in [
        ("a x^2 + b", "a·x² + b"),
        ("ax^2+bx+c", "a·x² + b·x + c"),
        ("aX²+bX", "a·x² + b·x"),
        ("2pi sqrt(x/g)", "2π·√(x/g)"),
        ("T = 2π√(x/g)", "2π·√(x/g)"),
        ("c + a e^(-kx)", "c + a·e^(−k·x)"),
        ("c+Ae^-kx", "c + A·e^(−k·x)"),
        ("y = b1*(1-exp(-b2*x))", "b1·(1 − exp(−b2·x))"),
        ("f(x) = b1x + b_2", "b1·x + b_2"),
        ("mx + b", "m·x + b"),
        ("ab^x", "a·b^x"),
        ("a × x⁻¹ − b ÷ 2", "a·x⁻¹ − b/2"),
        ("a·x**3", "a·x³"),
        ("1e-3x + 2.5E+4", "0.001x + 25000"),
        ("2e^x", "2·e^x"),
        ("sin x", "sin(x)"),
        ("a sin 2x cos x", "a·sin(2x)·cos(x)"),
        ("a sin b(x-c) + d", "a·sin(b·(x − c)) + d"),
        ("sin x / x", "sin(x)/x"),
        ("sin^2 x + cos²(x)", "(sin(x))² + (cos(x))²"),
        ("A cos(ωx + φ)", "A·cos(ω·x + φ)"),
        ("a SIN(omegax)", "a·sin(omega·x)"),
        ("alnx+b", "a·ln x + b"),
        ("a log x + log2(x) + log100", "a·log₁₀(x) + log₂(x) + log₁₀(100)"),
        ("atan(x/b)", "arctan(x/b)"),
        ("a|x - b| + |x|", "a·abs(x − b) + abs(x)"),
        ("1/2 a x^2", "(1/2)·a·x²"),
        ("½ax²", "0.5a·x²"),
        ("a[1 - e^{-x/RC}]", "a·(1 − e^(−x/RC))"),
        ("Vmax x/(Km + x)", "Vmax·x/(Km + x)"),
        ("x^n/(Kd^n + x^n)", "x^n/((Kd)^n + x^n)"),
        ("slope*x + intercept", "slope·x + intercept"),
        ("distance + constant x", "distance + constant·x"),
        ("a e^(-x/tau) + x₀", "a·e^(−x/tau) + x₀"),
        ("c", "c"),
    ] {
        assert_eq!(normalise_formula(input), format!("y = {expected}"), "{input}");
    }
}

#[test]
fn follows_the_order_of_operations() {
    for (text, expected) in [
        ("-x^2", -9.0),
        ("2^-x^2", 1.0 / 512.0),
        ("2^x^2", 512.0),
        ("12/x/2", 2.0),
        ("12/2x", 18.0),
        ("1 - x - 2", -4.0),
        ("2 - -x", 5.0),
        ("2*-x", -6.0),
        ("(-x)^3", -27.0),
        ("x^0", 1.0),
        ("|1 - |x - 9||", 5.0),
        ("log(1000) x", 9.0),
    ] {
        assert_eq!(evaluate_formula(text, &[], 3.0), expected, "{text}");
    }
}

#[test]
fn every_function_has_its_value_and_its_derivative() {
    let functions = [
        ("sqrt", f64::sqrt as fn(f64) -> f64),
        ("cbrt", f64::cbrt),
        ("exp", f64::exp),
        ("ln", f64::ln),
        ("log", f64::log10),
        ("log2", f64::log2),
        ("sin", f64::sin),
        ("cos", f64::cos),
        ("tan", f64::tan),
        ("arcsin", f64::asin),
        ("arccos", f64::acos),
        ("arctan", f64::atan),
        ("sinh", f64::sinh),
        ("cosh", f64::cosh),
        ("tanh", f64::tanh),
        ("abs", f64::abs),
    ];
    // 601 values span several blocks and end with a partial SIMD vector.
    let x: Vec<f64> = linspace(0.2, 0.9, 601).collect();
    for (name, function) in functions {
        let formula = Formula::parse(&format!("{name}(a x^b) / (b + x)^2 - a")).unwrap();
        let direct = |a: f64, b: f64, x: f64| function(a * x.powf(b)) / (b + x).powi(2) - a;
        let outputs = [
            Output::Value,
            Output::ParameterDerivative(0),
            Output::ParameterDerivative(1),
            Output::XDerivative,
        ];
        let actual = formula.evaluate(&outputs, &[0.8, 1.3], 0.0, &x);
        for (row, &x) in x.iter().enumerate() {
            assert!((actual[0][row] - direct(0.8, 1.3, x)).abs() < 1e-14, "{name}");
            for (output, [da, db, dx]) in
                [[1e-6, 0.0, 0.0], [0.0, 1e-6, 0.0], [0.0, 0.0, 1e-6]].into_iter().enumerate()
            {
                let difference =
                    direct(0.8 + da, 1.3 + db, x + dx) - direct(0.8 - da, 1.3 - db, x - dx);
                assert!((actual[output + 1][row] - difference / 2e-6).abs() < 1e-7, "{name}");
            }
        }
    }
}

#[test]
fn derivatives_stay_finite_where_a_subexpression_is_singular() {
    for (text, x) in [("sqrt(x/g)", 0.0), ("x^b", 0.0), ("1/(1 + e^(-kx))", -1e4)] {
        let formula = Formula::parse(text).unwrap();
        let derivatives = formula.evaluate(&[Output::ParameterDerivative(0)], &[1.5], 0.0, &[x]);
        assert_eq!(derivatives, [[0.0]], "{text}");
    }
}

#[test]
fn an_invalid_formula_is_rejected_with_the_error_range() {
    for (text, expected_token, expected_message) in [
        (" ", "", "empty"),
        ("a x +", "+", "must follow"),
        ("π·(x + 1", "(", "never closed"),
        ("(x + 1]", "(", "never closed"),
        ("x + 1)", ")", "closes nothing"),
        ("a * / x", "/", "missing"),
        ("0,5 x", ",", "with a point"),
        ("1 000 x", "1 000", "Two numbers"),
        ("1.2.3x", "1.2.3", "not a number"),
        ("1e999 x", "1e999", "too large"),
        ("x²; 3", ";", "no meaning"),
        ("ln y = a + bx", "=", "before “=”"),
        ("ln(y) = a + bx", "=", "before “=”"),
        ("y^2 = ax", "=", "before “=”"),
        ("a x + y", "y", "can’t use y"),
        ("a t^2 + b", "a t^2 + b", "no x"),
        ("a floor(x)", "floor", "no function called floor"),
        ("asin(bx)", "asin", "a sin for a times sin, or arcsin"),
        ("sin^-1 x", "sin^-1", "arcsin"),
        ("a sin", "sin", "must follow"),
    ] {
        let error = Formula::parse(text).expect_err(text);
        let marked: String = text.chars().take(error.range.end).skip(error.range.start).collect();
        assert_eq!(marked, expected_token, "{text}");
        assert!(error.to_string().contains(expected_message), "{text}: {error}");
    }
}

#[test]
fn input_at_a_limit_is_accepted_and_input_over_it_is_rejected() {
    let build_long = |length: usize| "x".repeat(length);
    let build_nested = |depth: usize| format!("{}x{}", "(".repeat(depth), ")".repeat(depth));
    let build_parameters =
        |count: usize| (0..count).map(|index| format!("a{index}x+")).collect::<String>() + "1";
    for (at_limit, over_limit, expected_message) in [
        (build_long(MAX_LENGTH), build_long(50_000_000), "1,000 characters"),
        (build_nested(MAX_NESTING), build_nested(MAX_NESTING + 1), "50 deep"),
        ("-".repeat(MAX_NESTING) + "x", "-".repeat(900) + "x", "50 deep"),
        ("x^".repeat(MAX_NESTING) + "x", "x^".repeat(400) + "x", "50 deep"),
        ("√".repeat(MAX_NESTING) + "x", "√".repeat(900) + "x", "50 deep"),
        (build_parameters(MAX_PARAMETERS), build_parameters(MAX_PARAMETERS + 1), "16 parameters"),
    ] {
        assert!(normalise_formula(&at_limit).contains('x'));
        assert!(Formula::parse(&over_limit).unwrap_err().to_string().contains(expected_message));
        let bytes = postcard::to_allocvec(&over_limit).unwrap();
        assert!(postcard::from_bytes::<Formula>(&bytes).is_err());
    }
}

#[test]
fn finds_the_linear_parameters() {
    for (text, linear) in [
        ("a x^2 + b sin x + c", &[0, 1, 2][..]),
        ("c + a e^(-kx)", &[0, 1]),
        ("a b x", &[0]),
        ("(a + b x)/(1 + c x)", &[0, 1]),
        ("a^2 x + |b|", &[]),
    ] {
        let formula = Formula::parse(text).unwrap();
        let all: Vec<usize> = (0..formula.parameters().len()).collect();
        assert_eq!(formula.select_linear_parameters(&all), linear, "{text}");
    }
}

fn generate_formula() -> impl Strategy<Value = String> {
    let leaves = [
        "x", "x", "x", "a", "b1", "E", "e", "pi", "tau", "λ", "Km", "ab", "Ae", "e1", "V_max",
        "v_e", "rate", "2", "0", "0.5", "1e-9", "3e20",
    ];
    let leaf = prop::sample::select(leaves.to_vec()).prop_map(String::from);
    let tree = leaf.prop_recursive(5, 24, 2, |inner| {
        let operator = prop::sample::select(vec!["+", "-", "*", "/", "^"]);
        let function =
            prop::sample::select(vec!["-", "ln", "sqrt", "sin", "log", "arccos", "abs", "exp"]);
        prop_oneof![
            3 => (inner.clone(), operator, inner.clone())
                .prop_map(|(left, operator, right)| format!("({left}){operator}({right})")),
            1 => (function, inner).prop_map(|(function, inner)| format!("{function}({inner})")),
        ]
    });
    tree.prop_map(|text| format!("x + ({text})"))
}

fn generate_token_sequence() -> impl Strategy<Value = String> {
    let tokens = [
        "x", "a", "e", "y", "sin", "log", "ln", "√", "pi", "(", ")", "[", "|", "^", "²", "⁻", "-",
        "+", "*", "/", ".", "1", "0", "_", "₁", " ", "=", "\"", "ω", "😀",
    ];
    let token = prop::sample::select(tokens.to_vec());
    prop_oneof![4 => prop::collection::vec(token, 0..9).prop_map(|tokens| tokens.concat()), 1 => ".{0,30}"]
}

proptest! {
    #![proptest_config(create_seeded_config(2_000))]

    #[test]
    fn a_printed_formula_parses_back_the_same(text in generate_formula()) {
        let formula = Formula::parse(&text).unwrap();
        let printed = formula.to_typeset("y").to_string();
        prop_assert_eq!(Formula::parse(&printed), Ok(formula), "{}", printed);
    }

    #[test]
    fn printed_values_give_the_same_result(
        text in generate_formula(),
        values in prop::collection::vec(prop::sample::select(vec![0.0, -0.0, 1.0, -1.0, 2.5, -0.75]), 16),
        origin in prop::sample::select(vec![0.0, 2.0, -3.0]),
    ) {
        let formula = Formula::parse(&text).unwrap();
        let printed = formula.typeset_with_values("y", &values, origin).to_string();
        prop_assert!(!printed.contains("+ −") && !printed.contains("− −"), "{}", printed);
        prop_assert!(!format!("{printed} ").replace("−0.", "").contains("−0"), "{}", printed);
        let expected = formula.evaluate(&[Output::Value], &values, origin, &[3.7])[0][0];
        // Printing drops the sign of zero, which division exposes, and rounds 3 × 10²⁰ twice.
        let has_zero = text.contains("(0)") || values[..formula.parameters().len()].contains(&0.0);
        let divides_by_zero = has_zero && text.contains(['/', '^']);
        if expected.is_finite() && !divides_by_zero && !printed.contains('×') {
            let actual = evaluate_formula(&printed, &[], 3.7);
            prop_assert!((actual - expected).abs() <= 1e-9 * (1.0 + expected.abs()), "{}", printed);
        }
    }
}

proptest! {
    #![proptest_config(create_seeded_config(30_000))]

    #[test]
    fn any_text_round_trips_or_is_rejected_with_an_in_bounds_range(text in generate_token_sequence()) {
        match Formula::parse(&text) {
            Ok(formula) => {
                let printed = formula.to_typeset("y").to_string();
                prop_assert_eq!(Formula::parse(&printed), Ok(formula), "{}", printed);
            }
            Err(error) => prop_assert!(error.range.end <= text.chars().count()),
        }
        let column_names = ["x", "e", "a 1", "ln", "a/x", ""];
        match ColumnFormula::parse(&text, &column_names) {
            Ok(formula) => {
                let printed = formula.to_typeset(&column_names).to_string();
                let reparsed = ColumnFormula::parse(&printed, &column_names);
                prop_assert_eq!(reparsed, Ok(formula), "{}", printed);
            }
            Err(error) => prop_assert!(error.range.end <= text.chars().count()),
        }
    }
}
