//! The chapter "Which model?".

use mse_lab::state::lesson::{LessonProgress, NamedValues, compute_placeholders};

fn get_number(values: &NamedValues, name: &str) -> f64 {
    values.get(name).parse().expect(name)
}

#[test]
fn the_decomposition_matches_numpy_and_is_lowest_at_degree_3() {
    let values = compute_placeholders();
    for (degree, bias, variance) in [(1, 0.846, 0.153), (3, 0.012, 0.273), (9, 0.0, 1.682)] {
        assert_eq!(get_number(&values, &format!("expected{degree}.bias")), bias);
        assert_eq!(get_number(&values, &format!("expected{degree}.variance")), variance);
    }
    let get_mse = |degree: u8| get_number(&values, &format!("expected{degree}.mse"));
    assert!((1..=9).all(|degree| degree == 3 || get_mse(degree) > get_mse(3)));
}

#[test]
fn the_mean_test_mse_of_many_samples_is_bias_squared_plus_variance_plus_noise() {
    let expected_values = compute_placeholders();
    for degree in ["1", "3", "9"] {
        let (mut progress, mut values) = (LessonProgress::default(), NamedValues::default());
        progress.handle_input("sampling-degree", degree);
        let means = (0..40).map(|_| {
            progress.handle_input("sampling-number", "50");
            progress.write_values("", &mut values);
            get_number(&values, "sampling.mean")
        });
        let mean = means.sum::<f64>() / 40.0;
        let expected = get_number(&expected_values, &format!("expected{degree}.mse"));
        assert!((mean / expected - 1.0).abs() < 0.06, "degree {degree}: {mean}, not {expected}");
    }
}

#[test]
fn the_degree_of_the_overfitting_figure_is_stored_apart() {
    let mut progress = LessonProgress::parse("mse-lab lesson 1\ndegree=5");
    let mut values = NamedValues::default();
    progress.handle_input("sampling-degree", "9");
    progress.write_values("", &mut values);
    assert_eq!((values.get("degree"), values.get("sampling-degree")), ("5", "9"));
}
