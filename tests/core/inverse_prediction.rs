use std::f64::consts::PI;

use mse_lab::core::models::{Curve, Model};
use mse_lab::core::numeric::Interval;
use mse_lab::core::statistics::{InversePrediction, find_x};

use crate::support::*;

fn solve_for_x(model: Model, values: &[f64], y: f64) -> InversePrediction {
    find_x(&Curve::new(model, values.into()), y, Interval::new(1.0, 10.0))
}

#[test]
fn finds_zero_one_or_several_roots() {
    let parabola = [11.89, -6.6, 1.0];
    for (model, values, y, expected) in [
        (Model::Line, &[2.0, 1.0][..], 1e6 + 1.0, &[5e5][..]),
        (Model::Line, &[0.0, 1.0], 2.0, &[]),
        (Model::Exponential, &[1.0, 0.0], -1.0, &[]),
        (Model::Power, &[2.0, 0.0], 49.0, &[7.0]),
        (Model::Power, &[2.0, 0.0], 0.0, &[]),
        (Model::Polynomial(2), &parabola, 0.5, &[]),
        (Model::Polynomial(2), &parabola, 1.0, &[3.3]),
        (Model::Polynomial(2), &parabola, 1.0 + 1e-8, &[3.2999, 3.3001]),
        (Model::Polynomial(2), &parabola, 10_001.0, &[-96.7, 103.3]),
        (Model::Polynomial(3), &[0.0, 10.0, -11.0, 1.0], 0.0, &[0.0, 1.0, 10.0]),
        (Model::LevellingOff, &[22.0, 66.0, 0.5], 22.0, &[]),
        (Model::Logistic, &[8.0, 1.0, 5.0], 4.0, &[5.0]),
        (Model::Logistic, &[8.0, 1.0, 5.0], 9.0, &[]),
        (parse_model("1/(x - 4.1)"), &[], 0.0, &[]),
        (parse_model("1/(x - 4.1)"), &[], 2.0, &[4.6]),
        (parse_model("1/(x - 4.1)"), &[], 1e5, &[4.10001]),
        (parse_model("1/x"), &[], 1e4, &[1e-4]),
        (parse_model("|x - 2.2|/(x - 2.2)"), &[], 0.5, &[]),
        (parse_model("sqrt(x)"), &[], 0.0, &[0.0]),
        (parse_model("sqrt(x)"), &[], 1e-3, &[1e-6]),
        (parse_model("log x"), &[], -12.0, &[1e-12]),
    ] {
        let roots = solve_for_x(model.clone(), values, y);
        assert_eq!(roots.x.len(), expected.len(), "{} at {y}: {roots:?}", model.format_equation());
        assert!(!roots.has_more && !roots.is_everywhere);
        for (&x, &expected) in roots.x.iter().zip(expected) {
            assert_near(x, expected, 1e-9);
        }
    }
}

#[test]
fn a_sine_gives_roots_in_the_data_range_and_one_beyond_each_end() {
    let roots = solve_for_x(Model::Sine, &[1.0, 1.0, 0.5, 0.0], 0.0);
    assert!(roots.has_more);
    assert_eq!(roots.x.len(), 5);
    for (x, half_periods) in roots.x.into_iter().zip(0..) {
        assert_near(x, f64::from(half_periods) * PI - 0.5, 1e-14);
    }
    let high_frequency = solve_for_x(Model::Sine, &[1.0, 100.0, 0.0, 0.0], 0.0);
    assert_eq!((high_frequency.x.len(), high_frequency.has_more), (50, true));
}

#[test]
fn every_x_solves_a_constant_curve_at_its_value() {
    assert!(solve_for_x(Model::Line, &[0.0, 3.0], 3.0).is_everywhere);
    assert!(solve_for_x(parse_model("c"), &[3.0], 3.0).is_everywhere);
}
