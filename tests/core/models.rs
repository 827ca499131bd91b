use mse_lab::core::data::datasets;
use mse_lab::core::models::{Curve, MAX_DEGREE, Model};
use mse_lab::core::numeric::{Interval, Line};

use crate::support::*;

#[test]
fn each_model_has_its_name_its_parameters_and_their_units() {
    let descriptions = Model::list_built_in(2).map(|model| {
        let parameters =
            model.parameters().into_iter().zip(model.format_parameter_units("min", "°C"));
        let parameters: Vec<String> =
            parameters.map(|(name, unit)| format!("{name} [{unit}]")).collect();
        format!("{}: {}; {}", model.name(), model.format_equation(), parameters.join(" "))
    });
    assert_eq!(
        descriptions,
        [
            "Line: y = slope·x + intercept; slope [°C/min] intercept [°C]",
            "Exponential: ln y = intercept + slope·x; slope [1/min] intercept []",
            "Power: ln y = intercept + slope·ln x; slope [] intercept []",
            "Logarithmic: y = intercept + slope·ln x; slope [°C] intercept [°C]",
            "Polynomial: y = a0 + a1·x + a2·x²; a0 [°C] a1 [°C/min] a2 [°C/min²]",
            "Levelling off: y = c + a·e^(−k·x); c [°C] a [°C] k [1/min]",
            "Logistic: y = L/(1 + e^(−k·(x − x0))); L [°C] k [1/min] x0 [min]",
            "Michaelis–Menten: y = Vmax·x/(Km + x); Vmax [°C] Km [min]",
            "Dose–response: y = Bottom + (Top − Bottom)/(1 + (EC50/x)^(Hill)); Bottom [°C] Top [°C] EC50 [min] Hill []",
            "Inverse power: y = a/x^n; a [] n []",
            "Sine: y = a·sin(b·x + c) + d; a [°C] b [1/min] c [] d [°C]",
            "Damped oscillation: y = A·e^(−k·x)·cos(omega·x + phi) + c; A [°C] k [1/min] omega [1/min] phi [] c [°C]",
            "Gaussian peak: y = A·e^(−(x − mu)²/(2·sigma²)) + c; A [°C] mu [min] sigma [min] c [°C]",
        ]
    );
    for degree in [0, 6, MAX_DEGREE, u8::MAX] {
        let terms = usize::from(degree.min(MAX_DEGREE)) + 1;
        assert_eq!(Model::Polynomial(degree).parameter_count(), terms);
    }
}

#[test]
fn parameter_units_are_inferred_where_determined() {
    for (model, x, y, units) in [
        (parse_model("2pi sqrt(x/g)"), "m", "s", &["m/s²"][..]),
        (parse_model("Vmax x/(Km + x)"), "mg/L", "mol/s", &["mol/s", "mg/L"]),
        (parse_model("a x^b + c"), "m", "s", &["", "", "s"]),
        (parse_model("a sin(2pi x + f)"), "s", "m", &["m", ""]),
        (parse_model("a e^(0.5x + c)"), "s", "m", &["m", ""]),
        (parse_model("a ln(x + c)"), "s", "m", &["m", "s"]),
        (parse_model("a/(273 + x)"), "K", "Pa", &["Pa·K"]),
        (parse_model("1/(a x + b)"), "m", "s", &["1/(s·m)", "1/s"]),
        (parse_model("a sqrt(x) + 9.8x"), "m", "s", &[""]),
        (Model::Line, "Mpc", "km/s", &["(km/s)/Mpc", "km/s"]),
        (Model::Line, "mg/L", "", &["L/mg", ""]),
        (Model::Line, "cm", "cm", &["", "cm"]),
    ] {
        assert_eq!(model.format_parameter_units(x, y), units, "{}", model.format_equation());
    }
}

#[test]
fn only_x_far_from_zero_gets_an_origin() {
    for (model, low, high, origin) in [
        (Model::Line, 1.0, 6.0, 0.0),
        (Model::Line, 2.4, 4.4, 0.0),
        (Model::Line, 172.0, 231.0, 0.0),
        (Model::Line, 1971.0, 2018.0, 2000.0),
        (Model::Line, 1e9 + 1.0, 1e9 + 3.0, 1e9 + 2.0),
        (Model::Power, 1971.0, 2018.0, 0.0),
        (Model::Polynomial(3), 172.0, 231.0, 200.0),
        (Model::LevellingOff, 1971.0, 2018.0, 1970.0),
        (Model::Sine, -2018.0, -1971.0, -2000.0),
        (Model::Logistic, 1971.0, 2018.0, 0.0),
    ] {
        assert_eq!(
            model.choose_display_origin(Some(Interval::new(low, high))),
            origin,
            "{model:?} {low}"
        );
    }
}

#[test]
fn changing_the_origin_preserves_predictions() {
    let x: Vec<f64> = linspace(-2.0, 9.0, 12).collect();
    for model in Model::list_built_in(4).into_iter().filter(Model::supports_origin) {
        let values = (0..model.parameter_count()).map(|index| 0.3 + sample_quasi_random(index + 1));
        let curve = Curve::new(model, values.collect());
        let moved = curve.with_origin(7.0).unwrap();
        for (&x, y) in x.iter().zip(moved.predict_all(&x)) {
            assert_near(y, curve.predict(x).unwrap(), 1e-11);
        }
    }
    assert_eq!(Curve::new(Model::Power, vec![1.0, 1.0]).with_origin(7.0), None);
    for rate in [1.0, -1.0] {
        let curve = Curve::new(Model::LevellingOff, vec![1.0, 1.0, rate]);
        assert_eq!(curve.with_origin(2000.0), None, "its size would overflow or vanish");
    }
}

#[test]
fn the_moore_user_curve_matches_reference_values() {
    let moore = extract_observations(&datasets::load_moore());
    let red = Curve::from_line(Model::Exponential, Line::new(0.3466, 7.719));
    assert_rounds_to(red.compute_scores(&moore).unwrap().mse, "0.4836866196");
    assert_rounds_to(red.compute_back_transformed_scores(&moore).unwrap().mse, "6.601908792e18");
    assert_rounds_to(red.find_built_in_quantity().unwrap().1, "2.000");
    let overflowing = Curve::new(Model::Exponential, vec![100.0, 900.0]);
    assert!(overflowing.compute_scores(&moore).is_some());
    assert_eq!(overflowing.compute_back_transformed_scores(&moore), None);
}

#[test]
fn a_linear_formula_scores_the_same_as_the_line_model() {
    let penguins = extract_observations(&datasets::load_penguins());
    let sigmas: Vec<f64> = (0..penguins.len()).map(|row| 1.0 + sample_quasi_random(row)).collect();
    let penguins = penguins.with_uncertainties(sigmas).unwrap();
    let [line, custom] = [Model::Line, parse_model("mx + b")]
        .map(|model| Curve::new(model, vec![50.0, -5800.0]).compute_scores(&penguins).unwrap());
    assert_near(custom.mse, line.mse, 1e-14);
    assert_near(custom.mae, line.mae, 1e-14);
    assert_near(custom.chi_squared.unwrap(), line.chi_squared.unwrap(), 1e-14);
}

#[test]
fn a_curve_through_decimal_points_scores_exactly_zero() {
    let x = [1.0, 2.0, 3.0];
    for (model, y, values) in [
        (Model::Line, [0.1, 0.2, 0.3], vec![0.1, 0.0]),
        (Model::Exponential, [1.01, 1.0201, 1.030301], vec![1.01_f64.ln(), 0.0]),
        (parse_model("a x^2 + b"), [0.3, 0.6, 1.1], vec![0.1, 0.2]),
    ] {
        let (curve, points) = (Curve::new(model, values), create_observations(&x, &y));
        assert_eq!(curve.compute_scores(&points).unwrap().mse, 0.0);
        assert_eq!(curve.compute_errors(&points), [0.0; 3]);
        let perturbed = curve.with_value(1, curve.values[1] + 1e-9);
        assert_near(perturbed.compute_scores(&points).unwrap().mse, 1e-18, 1e-5);
    }
}

#[test]
fn a_model_lists_the_points_outside_its_domain() {
    let points = create_observations(&[-1.0, 0.0, 2.0, 3.0], &[1.0, 2.0, 0.0, 4.0]);
    for (model, invalid_indices) in [
        (Model::Line, &[][..]),
        (Model::Exponential, &[2]),
        (Model::Power, &[0, 1, 2]),
        (Model::Logarithmic, &[0, 1]),
        (parse_model("a/x + b/(x - 3)"), &[1, 3]),
        (parse_model("a sqrt(x)"), &[0]),
        (parse_model("a ln(x - c)"), &[]),
        (parse_model("a e^(-1/x^2)"), &[]),
    ] {
        assert_eq!(
            model.find_invalid_points(&points),
            invalid_indices,
            "{}",
            model.format_equation()
        );
    }
    assert_eq!(Curve::new(Model::Power, vec![1.0, 1.0]).compute_scores(&points), None);
    assert_eq!(Curve::new(parse_model("a/x"), vec![1.0]).compute_scores(&points), None);
    assert_eq!(
        Model::Logarithmic.format_domain_error("rows 1 and 2"),
        "The logarithmic model needs the logarithm of x, but x is zero or less in rows 1 and 2."
    );
    let uncertainties = vec![0.1, 0.0, -1.0, f64::NAN];
    assert_eq!(points.with_uncertainties(uncertainties), Err(vec![1, 2, 3]));
}

#[test]
fn a_parameter_scale_shifts_the_curve_by_about_one_standard_deviation() {
    for (x_scale, y_scale) in [(1.0, 1.0), (1e-9, 1e12)] {
        let curve =
            Curve::new(Model::LevellingOff, vec![22.0 * y_scale, 66.0 * y_scale, 0.05 / x_scale]);
        let points =
            sample_function(linspace(0.0, 40.0 * x_scale, 9), |x| curve.predict(x).unwrap());
        let std_dev = compute_moments(&points.x.values, &points.y.values).variance_y.sqrt();
        for (parameter, scale) in curve.compute_parameter_scales(&points).into_iter().enumerate() {
            let moved = curve.with_value(parameter, curve.values[parameter] + scale);
            assert_near(moved.compute_scores(&points).unwrap().rmse(), std_dev, 0.45);
        }
        // Scales stay positive when the amplitude is 0 (the rate has no effect) or data is empty.
        for points in [points, create_observations(&[], &[])] {
            let scales = curve.with_value(1, 0.0).compute_parameter_scales(&points);
            assert!(scales.iter().all(|scale| scale.is_normal() && *scale > 0.0));
        }
    }
}
