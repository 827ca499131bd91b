//! The rules that choose between readings of a formula, and the stored form that preserves them.

use mse_lab::core::data::Column;
use mse_lab::core::fitting::{FitProblem, compute_best_fit};
use mse_lab::core::formula::{
    ColumnFormula, ColumnScope, Formula, FormulaReading, MathNode, ModelContext, Output,
};
use mse_lab::core::models::Curve;
use proptest::prelude::*;

use crate::support::*;

fn create_context(x_name: &str, unit: &str) -> ModelContext {
    ModelContext::new(&Column::new(x_name, unit, Vec::new()), None)
}

#[track_caller]
fn parse_in(text: &str, context: &ModelContext) -> Formula {
    Formula::parse_in(text, context).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

/// Checks each `(text, x column's name, printed formula)`, and reports all mismatches.
#[track_caller]
fn assert_readings(unit: &str, cases: &[(&str, &str, &str)]) {
    let mismatches: Vec<String> = (cases.iter())
        .filter_map(|&(text, x_name, expected)| {
            let actual = match Formula::parse_in(text, &create_context(x_name, unit)) {
                Ok(formula) => formula.to_typeset("y").to_string(),
                Err(error) => error.to_string(),
            };
            (actual != format!("y = {expected}")).then(|| format!("{text}: {actual}"))
        })
        .collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

fn evaluate_at(formula: &Formula, values: &[f64], x: f64) -> f64 {
    formula.evaluate(&[Output::Value], values, 0.0, &[x])[0][0]
}

fn list_alternative_texts(reading: Option<FormulaReading>) -> Vec<String> {
    reading.unwrap().alternatives.into_iter().map(|alternative| alternative.text).collect()
}

#[test]
fn the_x_column_name_stands_for_x_in_a_formula_without_x() {
    assert_readings(
        "",
        &[
            ("A e^(-kt)", "t", "A·e^(−k·x)"),
            ("Vmax*S/(Km+S)", "S", "Vmax·x/(Km + x)"),
            ("Vmax[S]/(Km+[S])", "[S]", "Vmax·x/(Km + x)"),
            ("[A] = A0 e^(-t/tau)", "t/s", "A0·e^(−x/tau)"),
            ("v0t + 1/2at^2 + const", "t", "v0·x + (1/2)·a·x² + const"),
            ("A sin(ωt + theta) + offset", "t", "A·sin(ω·x + theta) + offset"),
            ("a (t - t0) + tmax + Topt", "t", "a·(x − t0) + tmax + Topt"),
            ("A e^(-E/RT)", "T", "A·e^(−E/(R·x))"),
            ("mumax s/(Ks + s)", "s", "mumax·x/(Ks + x)"),
            ("a time + b", "Time", "a·x + b"),
            ("a Arm span + b \"Arm span\"^2", "Arm span", "a·x + b·x²"),
            ("a ln(k) + b", "k (mol/L.sec)", "a·ln x + b"),
            ("m ax + b", "ax", "m·x + b"),
            ("a y + b", "y", "a·x + b"),
            ("k e^2 + c", "e", "k·x² + c"),
            ("v(u) = a u + b", "Time", "a·x + b"),
            ("a x + t", "t", "a·x + t"),
            ("f(x) = t", "t", "t"),
        ],
    );
    let error = Formula::parse_in("a t + b", &create_context("T", "K")).unwrap_err();
    assert!(error.to_string().contains("Write x or T for"), "{error}");
}

#[test]
fn factors_that_touch_after_a_slash_are_the_divisor() {
    assert_readings(
        "",
        &[
            ("e^(-(x-m)^2/2s^2)", "x", "e^(−(x − m)²/(2s²))"),
            ("A e^(-E/8.314x)", "x", "A·e^(−E/(8.314x))"),
            ("a/(x+1)(x+b)", "x", "a/((x + 1)·(x + b))"),
            ("x^2/2m", "x", "x²/(2m)"),
            ("1/2.5x", "x", "1/(2.5x)"),
            ("1/kx", "x", "1/(k·x)"),
            ("1/2 g x^2", "x", "(1/2)·g·x²"),
            ("1/2x", "x", "(1/2)·x"),
            ("b - 4/3πx^3", "x", "b − (4/3)·π·x³"),
            ("a*3/2x", "x", "(a·3/2)·x"),
            ("a/b x", "x", "(a/b)·x"),
            ("a/2*x", "x", "(a/2)·x"),
        ],
    );
}

#[test]
fn an_e_without_an_exponent_is_a_parameter() {
    let quartic = Formula::parse("ax^4+bx^3+cx^2+dx+e").unwrap();
    assert_eq!(quartic.parameters(), ["a", "b", "c", "d", "e"]);
    assert_readings(
        "",
        &[
            ("dx^2+ex+f", "x", "d·x² + e·x + f"),
            ("e + a e^(-kx)", "x", "e + a·e^(−k·x)"),
            ("a(1 - e^2)/(1 + e cos x)", "x", "a·(1 − (e)²)/(1 + e·cos(x))"),
        ],
    );
    let euler = Formula::parse("e¹ x + e^2").unwrap();
    assert!((evaluate_at(&euler, &[], 1.0) - 1_f64.exp() - 2_f64.exp()).abs() < 1e-14);
}

#[test]
fn a_run_of_letters_is_one_name_unless_it_is_ordered_as_a_product() {
    for name in [
        "xc", "xmax", "max", "LogEC50", "kex", "xmin", "mumax", "μmax", "lnA", "logIC50", "kabs",
        "Vexp", "cost", "deltaH", "x_c", "exp_rate", "pIC50", "Cox", "spin",
    ] {
        let formula = Formula::parse(&format!("{name}*x + 1/{name}")).unwrap();
        assert_eq!(formula.parameters(), [name]);
    }
    assert_readings(
        "",
        &[
            ("ax + kx + b1x", "x", "a·x + k·x + b1·x"),
            ("k qe^2 x/(1 + k qe x)", "x", "k·(qe)²·x/(1 + k·qe·x)"),
            ("x/qe^2x + qe", "x", "x/((qe)²·x) + qe"),
            ("(x - xc)^2 + xc^2", "x", "(x − xc)² + (xc)²"),
            ("x^n/(kd^n + x^n) + kd", "x", "x^n/((kd)^n + x^n) + kd"),
            ("abx/(1+bx)", "x", "a·b·x/(1 + b·x)"),
            ("Kmx/(Km + x)", "x", "Km·x/(Km + x)"),
            ("axe^(-bx)", "x", "a·x·e^(−b·x)"),
            ("Acosh(2πfx)", "x", "A·cosh(2π·f·x)"),
            ("\"kx\" x", "x", "\"kx\"·x"),
        ],
    );
}

#[test]
fn a_well_known_function_works_or_is_rejected() {
    for (text, x, expected) in [
        ("sinc(x)", 2.0, 0.454_648_713_412_840_85),
        ("sinc(x)", 0.0, 1.0),
        ("lg(x)", 1000.0, 3.0),
        ("erf(x)", 0.5, 0.520_499_877_813_046_5),
        ("erf(x)", -2.0, -0.995_322_265_018_952_7),
        ("erfc(x)", 3.0, 2.209_049_699_858_544e-5),
        ("sin(radians(x))", 30.0, 0.5),
        ("degrees(arctan(x))", 1.0, 45.0),
    ] {
        let actual = evaluate_at(&Formula::parse(text).unwrap(), &[], x);
        assert!((actual / expected - 1.0).abs() < 1e-13, "{text} at {x}: {actual}");
    }
    for text in [
        "gamma(x)",
        "Gamma (x)",
        "Γ(x)",
        "sech(x)",
        "sech^2(x)",
        "sec x",
        "cot(x)",
        "asinh(x)",
        "atanh(x)",
        "arsinh(x)",
        "log3(x)",
        "log_3(x)",
        "log1p(x)",
        "expm1(x)",
        "J1(x)",
        "max(x)",
    ] {
        let column_names = ["x", "s", "c", "h", "a", "p"];
        let errors = [Formula::parse(text).err(), ColumnFormula::parse(text, &column_names).err()];
        for error in errors {
            assert!(error.is_some_and(|error| error.to_string().contains("no function")), "{text}");
        }
    }
    assert_eq!(Formula::parse("gamma x + gamma*(x - 1)").unwrap().parameters(), ["gamma"]);
}

#[test]
fn the_added_functions_have_exact_derivatives() {
    for text in ["sinc(x)", "erf(x)", "erfc(x)", "sin(x°)", "tan(x°)", "degrees(x)"] {
        let formula = Formula::parse(text).unwrap();
        for x in [-1.7, 0.0, 1e-9, 0.009, 0.011, 0.8, 180.0] {
            let actual = formula.evaluate(&[Output::XDerivative], &[], 0.0, &[x])[0][0];
            let [low, high] = [x - 1e-5, x + 1e-5].map(|x| evaluate_at(&formula, &[], x));
            let expected = (high - low) / 2e-5;
            assert!((actual - expected).abs() < 1e-8 * (1.0 + expected.abs()), "{text} at {x}");
        }
    }
}

#[test]
fn formulas_with_the_added_functions_are_fitted_without_initial_values() {
    let x: Vec<f64> = linspace(-10.0, 10.0, 81).collect();
    for (text, values) in [
        ("I sinc(k(x - xc))^2 + c", [5.0, 0.9, 1.0, 0.2]),
        ("a erf((x - xc)/w) + c", [3.0, 2.0, 1.5, 7.0]),
    ] {
        let y = Curve::new(parse_model(text), values.into()).predict_all(&x);
        let problem = FitProblem::new(parse_model(text), create_observations(&x, &y));
        let mse = compute_best_fit(&problem).unwrap().scores.mse;
        assert!(mse < 1e-20, "{text}: {mse}");
    }
}

#[test]
fn an_angle_in_degrees_is_converted_unless_the_formula_converts_it() {
    assert_readings(
        "°",
        &[
            ("n sin(r)", "r", "n·sin(x°)"),
            ("v^2 sin 2θ / g", "θ", "v²·sin((2x)°)/g"),
            ("I cos(x - p)^2 + c", "r", "I·(cos((x − p)°))² + c"),
            ("a sin(bx + c)", "r", "a·sin((b·x + c)°)"),
            ("a tan(x/2)", "r", "a·tan((x/2)°)"),
            ("a sin(x - 30°)", "r", "a·sin(x° − 30°)"),
            ("a sin(x + pi/2)", "r", "a·sin(x° + π/2)"),
            ("cos(a sin x)", "r", "cos(a·sin(x°))"),
            ("I*cos((x - p)*pi/180)", "r", "I·cos((x − p)·π/180)"),
            ("a sin(0.01745x) + sin(x/57.3)", "r", "a·sin(0.01745x) + sin(x/57.3)"),
            ("a sin(radians(x))", "r", "a·sin(radians(x))"),
            ("a sin^2(x rad)", "r", "a·(sin(x rad))²"),
            ("sin(kx)/(kx)", "r", "sin(k·x)/(k·x)"),
        ],
    );
    assert_readings("", &[("a sin x", "angle_deg", "a·sin(x°)"), ("a sin x", "r", "a·sin(x)")]);
    for text in ["x - 20°", "sin(20°C x)"] {
        assert!(Formula::parse(text).unwrap_err().to_string().contains("inside sin"), "{text}");
    }
}

fn create_columns() -> Vec<Column> {
    [("r", "°", 30.0), ("[A]", "mol/L", 2.0), ("k (mol/L.sec)", "", 5.0), ("T", "s", 4.0)]
        .map(|(name, unit, value)| Column::new(name, unit, vec![value]))
        .into()
}

#[test]
fn a_calculated_column_follows_the_same_rules() {
    let columns = create_columns();
    let scope = ColumnScope::new(&columns).with_alias("x", 0);
    let values: Vec<&[f64]> = columns.iter().map(|column| &column.values[..]).collect();
    for (text, printed, expected) in [
        ("sin(r)", "sin(r°)", 0.5),
        ("sin x", "sin(r°)", 0.5),
        ("cos(3r)", "cos((3r)°)", 0.0),
        ("sin(r*pi/180)", "sin(r·π/180)", 0.5),
        ("sin(r rad)", "sin(r rad)", 30_f64.sin()),
        ("sin(T)", "sin(T)", 4_f64.sin()),
        ("ln[A]", "ln([A])", 2_f64.ln()),
        ("1/A", "1/[A]", 0.5),
        ("ln(k)", "ln(\"k (mol/L.sec)\")", 5_f64.ln()),
        ("r/2T", "r/(2T)", 3.75),
        ("1/2T", "(1/2)·T", 2.0),
        ("lg(2k) + sinc(0)", "log₁₀(2·\"k (mol/L.sec)\") + sinc(0)", 2.0),
    ] {
        let formula = ColumnFormula::parse_in(text, &scope).unwrap();
        assert_eq!(formula.to_typeset_in(&scope).to_string(), printed);
        let actual = formula.evaluate(&values, 1)[0];
        assert!((actual - expected).abs() <= 1e-14 * expected.abs(), "{text}: {actual}");
        assert_eq!(ColumnFormula::parse_in(printed, &scope), Ok(formula));
    }
    assert!(ColumnFormula::parse_in("tan(3r)", &scope).unwrap().evaluate(&values, 1)[0].is_nan());
    assert!(ColumnFormula::parse_in("Te", &scope).is_err());
    let error = ColumnFormula::parse("2T", &["T (K)", "T (°C)"]).unwrap_err();
    assert!(error.to_string().contains("More than one"));
}

#[test]
fn a_divisor_is_laid_out_as_a_stacked_fraction() {
    let reading = Formula::describe_reading("(a+x)/2s", &ModelContext::default()).unwrap();
    let [MathNode::Text(left), MathNode::Fraction { numerator, denominator }] =
        &reading.layout.nodes[..]
    else {
        panic!("{reading:?}");
    };
    let bracket_inline = |text: &str| {
        [MathNode::InlineOnly("("), MathNode::Text(text.into()), MathNode::InlineOnly(")")]
    };
    assert_eq!(left, "y = ");
    assert_eq!(numerator.nodes, bracket_inline("a + x"));
    assert_eq!(denominator.nodes, bracket_inline("2s"));
}

#[test]
fn only_plausible_second_readings_are_offered() {
    for (text, x_name, unit, expected) in [
        ("A e^(-E/8.314x)", "T", "K", &["A e^(-E/8.314*x)"][..]),
        ("1/2x + c", "T", "K", &["1/(2x) + c"]),
        ("a/b x", "T", "K", &["a/(b x)"]),
        ("A e^-t/tau", "t", "s", &["A e^(-t/tau)"]),
        ("a x^1/2 + √x/g", "t", "s", &["a x^(1/2) + √(x/g)"]),
        ("x^2/2 + e^x/(1 + e^x)", "t", "s", &[]),
        ("dx + e", "T", "K", &["dx + e¹"]),
        ("x - xc", "T", "K", &["x - x c"]),
        ("lnA - b/x", "T", "K", &["ln(A) - b/x"]),
        ("VmaxS/(Km+S)", "S", "mM", &["Vmax S/(Km+S)"]),
        ("x/(kd^n + x)", "S", "mM", &["x/(\"kd\"^n + x)"]),
        ("n sin(r)", "r", "°", &["n·sin(x rad)"]),
        ("n sin(r rad)", "r", "°", &["n·sin(x°)"]),
        ("n sin(r)", "r", "", &["n·sin(x°)"]),
        ("a sin(bx + c)", "r", "", &[]),
        ("a sin(x)", "t", "s", &[]),
        ("1/2 g x^2", "t", "s", &[]),
        ("Vmax*S/(Km+S)", "S", "mM", &[]),
        ("offset + A e^(-kt)", "t", "s", &[]),
        ("ax^2 + bx + max", "t", "s", &[]),
    ] {
        let reading = Formula::describe_reading(text, &create_context(x_name, unit));
        assert_eq!(list_alternative_texts(reading), expected, "{text}");
    }
    let reading =
        ColumnFormula::describe_reading("sin(r)/2T", &ColumnScope::new(&create_columns()));
    assert_eq!(list_alternative_texts(reading), ["sin(r)/2*T", "sin(r rad)/(2T)"]);
}

#[test]
fn a_formula_stored_with_grammar_version_1_keeps_its_meaning() {
    let context = create_context("t", "°");
    for (stored, editable) in [
        ("c + a e^(-kx)", "c + a e^(-kx)"),
        ("A e^(-E/8.314x)", "A·e^(−(E/8.314)·x)"),
        ("a/2x", "(a/2)·x"),
        ("dx+e", "d·x + e¹"),
        ("max + xc", "m·a·x + x·c"),
        ("qe^2 x + qe", "q·e²·x + qe"),
        ("sinc(x)", "sin(c·x rad)"),
        ("lg(x) + gamma(x)", "\"lg\"·x + gamma·x"),
        ("a sin(x)", "a·sin(x rad)"),
        ("t", "f(x) = t"),
        ("a x + t", "a x + t"),
    ] {
        let formula = Formula::from_stored_text(stored).unwrap();
        assert_eq!(formula.stored_text(), stored);
        assert_eq!(formula.format_for_editing(&context), editable);
        assert_eq!(parse_in(editable, &context), formula);
    }
}

#[test]
fn the_stored_text_has_a_header_only_where_grammar_version_1_would_misread_it() {
    for (text, unit, expected) in [
        ("a x^2 + b", "°", "a x^2 + b"),
        ("a/2x", "s", "v2;;;a/2x"),
        ("A e^(-kt)", "s", "v2;t;;A e^(-kt)"),
        ("n sin(t)", "°", "v2;t;deg;n sin(t)"),
    ] {
        assert_eq!(parse_in(text, &create_context("t", unit)).stored_text(), expected);
    }
    assert!(Formula::from_stored_text("v2;t;grad;n sin(t)").is_err());
}

#[test]
fn a_printed_angle_in_radians_is_marked_where_x_is_in_degrees() {
    let (sine, context) = (Formula::parse("a sin(b x + c)").unwrap(), create_context("r", "°"));
    for (frequency, expected) in [(2.0, "y = 3 sin(2x + 1 rad)"), (0.035, "y = 3 sin(0.035x + 1)")]
    {
        let printed = sine.typeset_with_values("y", &[3.0, frequency, 1.0], 0.0);
        assert_eq!(Formula::mark_radians(printed, &context).to_string(), expected);
    }
}

fn generate_text() -> impl Strategy<Value = String> {
    let tokens = [
        "x", "x", "t", "t", "a", "c", "e", "K", "m", "2", "0.5", "pi", "ω", "sin", "sin(", "cos(",
        "ln", "lg", "(", ")", ")", "/", "/", "^", "²", "+", "-", "*", " ", "°", " rad)",
    ];
    let tokens = prop::collection::vec(prop::sample::select(tokens.to_vec()), 1..10);
    tokens.prop_map(|tokens| tokens.concat())
}

fn generate_context() -> impl Strategy<Value = ModelContext> {
    let columns = prop::sample::select(vec![("x", ""), ("t", "s"), ("t", "°"), ("m", "deg")]);
    columns.prop_map(|(name, unit)| create_context(name, unit))
}

proptest! {
    #![proptest_config(create_seeded_config(8_000))]

    #[test]
    fn a_meaning_survives_storage_and_a_change_of_context(
        text in generate_text(),
        context in generate_context(),
        later_context in generate_context(),
    ) {
        let formulas = [Formula::parse_in(&text, &context), Formula::from_stored_text(&text)];
        for formula in formulas.into_iter().flatten() {
            let bytes = postcard::to_allocvec(&formula).unwrap();
            let restored: Formula = postcard::from_bytes(&bytes).unwrap();
            prop_assert_eq!(&restored, &formula);
            prop_assert_eq!(restored.stored_text(), formula.stored_text());
            let editable = restored.format_for_editing(&later_context);
            prop_assert_eq!(Formula::parse_in(&editable, &later_context), Ok(formula), "{}", editable);
        }
    }

    #[test]
    fn a_printed_equation_has_the_same_value_when_typed_back(
        text in generate_text(),
        context in generate_context(),
    ) {
        if let Ok(formula) = Formula::parse_in(&text, &context) {
            let values = [2.0, -0.75, 1.0, 0.3, 1.5, 2.5, 3.0, 0.7, 1.1];
            let printed = formula.typeset_with_values("y", &values, 0.0).to_string();
            let expected = evaluate_at(&formula, &values, 3.7);
            let actual = evaluate_at(&parse_in(&printed, &context), &[], 3.7);
            let is_near = (actual - expected).abs() <= 1e-9 * (1.0 + expected.abs());
            prop_assert!(is_near || !expected.is_finite(), "{}", printed);
            prop_assert!(Formula::describe_reading(&text, &context).is_some());
        }
    }
}
