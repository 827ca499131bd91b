use mse_lab::core::data::datasets;
use mse_lab::core::measures::decomposition::{MseDecomposition, OffsetError, SlopeError};
use mse_lab::core::numeric::{Line, Moments};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn six_points_decompositions_match_reference_values() {
    let (x, y) = extract_columns(&datasets::load_six_points());
    let moments = compute_moments(&x, &y);
    for (line, expected, directions) in [
        (
            Line::new(1.5, 0.0),
            ["1.0698412698", "0.0482142857", "0.0069444444"],
            (SlopeError::TooSteep, OffsetError::TooLow),
        ),
        (
            Line::new(1.0, 2.0),
            ["1.0698412698", "0.4023809524", "0.0277777778"],
            (SlopeError::TooShallow, OffsetError::TooHigh),
        ),
    ] {
        let decomposition = MseDecomposition::new(&moments, line);
        for (component, value) in
            [decomposition.irreducible, decomposition.slope_term, decomposition.offset_term]
                .into_iter()
                .zip(expected)
        {
            assert_rounds_to(component, value);
        }
        assert_eq!(decomposition.slope_error.zip(decomposition.offset_error), Some(directions));
    }
    let best = MseDecomposition::new(&moments, moments.optimum);
    assert_eq!((best.excess(), best.slope_error, best.offset_error), (0.0, None, None));
}

#[test]
fn slope_error_is_classified_relative_to_the_optimal_slope_sign() {
    let falling = compute_moments(&[0.0, 1.0, 2.0], &[4.0, 2.0, 0.0]);
    let direction =
        |slope| MseDecomposition::new(&falling, Line::new(slope, 4.0)).slope_error.unwrap();
    let directions = [
        SlopeError::TooSteep,
        SlopeError::TooShallow,
        SlopeError::TooShallow,
        SlopeError::WrongSign,
    ];
    assert_eq!([-3.0, -1.0, 0.0, 1.0].map(direction), directions);
}

proptest! {
    #![proptest_config(create_seeded_config(256))]

    #[test]
    fn the_three_components_sum_to_the_mse((x, y) in generate_uniform_points(), line in generate_line()) {
        let (moments, mse) = (compute_moments(&x, &y), score_line(line, &x, &y).mse);
        let constrained = moments.fit_through_point(line.origin, line.intercept).unwrap();
        for best in [moments.optimum, moments.fit_with_slope(line.slope), constrained] {
            let decomposition = MseDecomposition::from_reference(&moments, line, best);
            assert_near(decomposition.irreducible + decomposition.slope_term + decomposition.offset_term, mse, 1e-12);
            assert_near(decomposition.irreducible, score_line(best, &x, &y).mse, 1e-10);
        }
    }

    #[test]
    fn weighted_components_sum_to_chi_squared((x, y) in generate_uniform_points(), line in generate_line()) {
        let weights: Vec<f64> = (0..x.len()).map(|row| 0.01 + sample_quasi_random(row)).collect();
        let moments = Moments::with_weights(&x, &y, Some(&weights)).unwrap();
        let terms = (0..x.len()).map(|row| weights[row] * (y[row] - line.evaluate(x[row])).powi(2));
        assert_near(MseDecomposition::new(&moments, line).total() * moments.total_weight, terms.sum(), 1e-12);
    }
}
