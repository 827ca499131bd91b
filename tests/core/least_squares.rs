use mse_lab::core::measures::{Scores, compute_variance};
use mse_lab::core::numeric::Line;
use proptest::prelude::*;

use crate::support::*;

fn compute_direct_mse(line: Line, x: &[f64], y: &[f64]) -> f64 {
    let squares = x.iter().zip(y).map(|(&x, y)| (y - line.evaluate(x)).powi(2));
    squares.sum::<f64>() / x.len() as f64
}

#[test]
fn sums_count_every_point_across_blocks() {
    for count in [4095, 4096, 4097, 8195] {
        let x: Vec<f64> = (0..count).map(f64::from).collect();
        let n = f64::from(count);
        assert_near(compute_variance(&x).unwrap(), (n * n - 1.0) / 12.0, 1e-15);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(256))]

    #[test]
    fn mse_is_never_negative((x, _) in generate_uniform_points(), line in generate_line()) {
        // With points exactly on the line, cancellation could make the closed form negative.
        let y: Vec<f64> = x.iter().map(|&x| line.evaluate(x)).collect();
        prop_assert_eq!(score_line(line, &x, &y).mse, 0.0);
        prop_assert!((0.0..1e-20).contains(&compute_moments(&x, &y).mse(line)));
    }

    #[test]
    fn scores_are_symmetric_in_actual_and_predicted((actual, predicted) in generate_uniform_points()) {
        prop_assert_eq!(
            Scores::from_predictions(&actual, &predicted).unwrap(),
            Scores::from_predictions(&predicted, &actual).unwrap()
        );
    }

    #[test]
    fn shifting_x_moves_the_line_with_it((x, y) in generate_uniform_points(), shift in -1e12..1e12) {
        let shifted: Vec<f64> = x.iter().map(|x| x + shift).collect();
        // Subtracting `shift` is exact, so both datasets have the same rounding error.
        let x: Vec<f64> = shifted.iter().map(|x| x - shift).collect();
        let (before, after) = (compute_moments(&x, &y), compute_moments(&shifted, &y));
        assert_near(after.optimum.slope, before.optimum.slope, 1e-10);
        assert_near(after.optimum.evaluate(shifted[0]), before.optimum.evaluate(x[0]), 1e-10);
        assert_near(after.min_mse, before.min_mse, 1e-10);
    }

    #[test]
    fn scaling_y_scales_the_mse_by_its_square((x, y) in generate_uniform_points(), exponent in -50..50) {
        let scale = 10f64.powi(exponent);
        let scaled: Vec<f64> = y.iter().map(|y| y * scale).collect();
        let (before, after) = (compute_moments(&x, &y), compute_moments(&x, &scaled));
        assert_near(after.optimum.slope, before.optimum.slope * scale, 1e-10);
        assert_near(after.min_mse, before.min_mse * scale * scale, 1e-10);
    }

    #[test]
    fn no_perturbed_line_has_a_lower_mse((x, y) in generate_uniform_points(), perturbation in generate_line(), exponent in -6..1) {
        let (best, scale) = (fit_line(&x, &y), 10f64.powi(exponent));
        let perturbed = Line {
            slope: best.slope + scale * perturbation.slope,
            intercept: best.intercept + scale * perturbation.intercept,
            ..best
        };
        prop_assert!(compute_direct_mse(perturbed, &x, &y) >= compute_direct_mse(best, &x, &y));
    }

    #[test]
    fn mse_from_moments_equals_the_direct_sum((x, y) in generate_uniform_points(), line in generate_line()) {
        let direct = compute_direct_mse(line, &x, &y);
        assert_near(compute_moments(&x, &y).mse(line), direct, 1e-13);
        assert_near(score_line(line, &x, &y).mse, direct, 1e-14);
    }
}
