//! The pixel counts of a density image.

use mse_lab::core::numeric::raster::{count_group_cells, count_pixels, locate_pixels};
use mse_lab::core::numeric::{Interval, PerAxis};

#[test]
fn points_in_view_are_counted_in_their_pixels_and_cells() {
    // The bounds are in view. The last four points are not.
    let x = [0.0, 8.0, 8.0, 3.0, 3.5, -0.1, 8.1, 1.0, f64::NAN];
    let y = [0.0, 4.0, 0.0, 3.0, 2.5, 1.0, 1.0, f64::NEG_INFINITY, 1.0];
    let bounds = PerAxis::new(Interval::new(0.0, 8.0), Interval::new(0.0, 4.0));
    let (mut pixels, mut counts, mut images) = (Vec::new(), [0; 8], Vec::new());
    locate_pixels(PerAxis::new(&x[..], &y[..]), bounds, PerAxis::new(4, 2), &mut pixels);
    count_pixels(&pixels, 4, &mut counts);
    assert_eq!(counts, [0, 2, 0, 1, 1, 0, 0, 1]);
    count_group_cells(&pixels, &[0, 1, 1, 0, 1, 0, 0, 0, 0], (1, 2), &mut images, 2);
    assert_eq!(images, [[2, 0], [1, 2]]);
}
