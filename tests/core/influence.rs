//! Cook's distance against refitting, and the counts and quantiles of a distribution.

use mse_lab::core::data::Observations;
use mse_lab::core::models::Model;
use mse_lab::core::numeric::Interval;
use mse_lab::core::statistics::{Histogram, Influence, InfluenceError, NormalQuantiles};

use super::support::{assert_near, create_normal_sampler, fit_model};

/// `rows` are (x, y, uncertainty).
fn create_points(rows: &[[f64; 3]], is_weighted: bool) -> Observations {
    let get_column = |column: usize| Vec::from_iter(rows.iter().map(|row| row[column]));
    let points = Observations::from_columns(get_column(0), get_column(1));
    if is_weighted { points.with_uncertainties(get_column(2)).unwrap() } else { points }
}

/// Cook's definition: Σ wⱼ(ŷⱼ − ŷⱼ₍ᵢ₎)² / (p s²), where ŷ₍ᵢ₎ is fitted without point i.
fn refit_distances(model: &Model, rows: &[[f64; 3]], is_weighted: bool) -> Vec<f64> {
    let (points, scale) = (create_points(rows, is_weighted), model.response_scale());
    let fit = fit_model(model.clone(), &points);
    let sum_weighted_squares = |first: &[f64], second: &[f64]| -> f64 {
        let get_weight = |row: usize| points.weights(scale).map_or(1.0, |weights| weights[row]);
        (0..rows.len()).map(|row| get_weight(row) * (first[row] - second[row]).powi(2)).sum()
    };
    let (fitted, rank) = (fit.curve.evaluate_responses(&points.x.values), model.parameter_count());
    let variance =
        sum_weighted_squares(points.responses(scale), &fitted) / (rows.len() - rank) as f64;
    let compute_distance = |row: usize| {
        let others = create_points(&[&rows[..row], &rows[row + 1..]].concat(), is_weighted);
        let refitted = fit_model(model.clone(), &others).curve.evaluate_responses(&points.x.values);
        sum_weighted_squares(&fitted, &refitted) / (rank as f64 * variance)
    };
    (0..rows.len()).map(compute_distance).collect()
}

#[test]
fn cooks_distance_equals_the_shift_from_refitting() {
    let (mut sample_normal, mut compared_count) = (create_normal_sampler(7), 0);
    for model in [Model::Line, Model::Power, Model::Polynomial(3)] {
        for (row_count, is_weighted) in [(12, false), (12, true), (300, false), (300, true)] {
            let create_row = |_| {
                let (x, sigma) = (10.0 + 2.0 * sample_normal(), 1.0 + sample_normal().abs());
                [x, 50.0 + 3.0 * x + sigma * sample_normal(), sigma]
            };
            let rows: Vec<[f64; 3]> = (0..row_count).map(create_row).collect();
            let (points, expected) =
                (create_points(&rows, is_weighted), refit_distances(&model, &rows, is_weighted));
            let influence =
                Influence::new(&[(&fit_model(model.clone(), &points), &points)], 5).unwrap();
            let mut largest = expected.clone();
            largest.retain(|&distance| distance > 4.0 / f64::from(row_count));
            largest.sort_by(|a, b| b.total_cmp(a));
            assert_eq!(influence.influential_count, largest.len());
            assert_eq!(influence.points.len(), largest.len().min(5));
            for (point, &distance) in influence.points.iter().zip(&largest) {
                assert_near(point.cooks_distance, distance, 1e-6);
                assert_eq!(expected[point.point_index], distance);
                compared_count += 1;
            }
        }
    }
    assert!(compared_count > 30);
}

#[test]
fn a_perfect_fit_has_no_cooks_distance() {
    let points = Observations::from_columns(vec![0.1, 0.2, 0.3, 0.4], vec![0.3, 0.6, 0.9, 1.2]);
    let fit = fit_model(Model::Line, &points);
    assert_eq!(Influence::new(&[(&fit, &points)], 5), Err(InfluenceError::PerfectFit));
}

#[test]
fn a_histogram_has_round_edges_and_counts_every_value() {
    let values = [-0.3, -0.1, 0.0, 0.1, 0.15, 0.3];
    let histogram = Histogram::new(Interval::new(-0.3, 0.3), values.len()).count_values(&values);
    assert_eq!(histogram.range(), Interval::new(-0.3, 0.4));
    assert_eq!(histogram.counts, [1, 0, 1, 1, 2, 0, 1]);
    for value in [0.0, -7.5, 1e-300, 1e59] {
        let histogram = Histogram::new(Interval::from_point(value), 3).count_values(&[value; 3]);
        assert_eq!(histogram.counts, [3]);
    }
}

#[test]
fn a_small_sample_has_bloms_plotting_positions() {
    let quantiles = NormalQuantiles::new(&[4.0, -1.0, 2.0, 9.0, 0.0]).unwrap();
    let expected =
        [(-1.179761, -1.0), (-0.497201, 0.0), (0.0, 2.0), (0.497201, 4.0), (1.179761, 9.0)];
    for (point, (quantile, value)) in quantiles.points.iter().zip(expected) {
        assert!((point.x - quantile).abs() < 1e-6 && point.y == value, "{point:?}");
    }
    assert_eq!(quantiles.reference_line.intercept, 2.0);
    assert_near(quantiles.reference_line.slope, 4.0 / 1.3489795, 1e-6);
}

#[test]
fn a_large_sample_is_thinned_and_keeps_its_tails() {
    let mut sample_normal = create_normal_sampler(3);
    let mut values: Vec<f64> = (0..100_000).map(|_| 5.0 + 2.0 * sample_normal()).collect();
    let NormalQuantiles { points, reference_line } = NormalQuantiles::new(&values).unwrap();
    values.sort_by(f64::total_cmp);
    assert!((300..=500).contains(&points.len()));
    for rank in 0..5 {
        assert!((points[rank].y - values[rank]).abs() < 0.002);
        assert!(
            (points[points.len() - 1 - rank].y - values[values.len() - 1 - rank]).abs() < 0.002
        );
    }
    assert_near(reference_line.slope, 2.0, 0.02);
    let mut central_points = points.iter().filter(|point| point.x.abs() < 2.5);
    assert!(central_points.all(|point| (point.y - 5.0 - 2.0 * point.x).abs() < 0.1));
}
