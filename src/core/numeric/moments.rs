//! Ordinary and weighted least squares for a line, from centred moments (two-pass algorithm).
//! For a line with slope b and prediction h at x̄:
//!
//! ```text
//! b̂ = cov(x, y) / var(x),   ĥ = ȳ
//! MSE(b, h) = MSE(b̂, ĥ) + var(x) · (b − b̂)² + (h − ĥ)²
//! ```

use super::line::Line;
use super::simd::{f64x4, splat, sum_terms_of_three};

/// Sufficient statistics for the MSE of any line. Variances divide by n. With weights, all means
/// are weighted, so that χ² is `total_weight` times the MSE.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    pub count: usize,
    /// The sum of the weights; equal to `count` for unweighted data.
    pub total_weight: f64,
    pub variance_x: f64,
    pub variance_y: f64,
    /// The least-squares line, with its origin at the mean of x. Slope 0 if all x are equal.
    pub optimum: Line,
    /// The MSE of `optimum`, summed from its residuals to avoid cancellation between variances.
    pub min_mse: f64,
}

impl Moments {
    /// `None` when there are no points.
    pub fn new(x: &[f64], y: &[f64]) -> Option<Self> {
        Self::accumulate(x, y, y, |_| f64x4::ONE)
    }

    pub fn with_weights(x: &[f64], y: &[f64], weights: Option<&[f64]>) -> Option<Self> {
        match weights {
            Some(weights) => Self::accumulate(x, y, weights, |weight| weight),
            None => Self::new(x, y),
        }
    }

    #[inline(always)]
    fn accumulate(
        x: &[f64],
        y: &[f64],
        weights: &[f64],
        get_weight: impl Fn(f64x4) -> f64x4,
    ) -> Option<Self> {
        let (first_x, first_y) = (*x.first()?, *y.first()?);
        // Shift by the first point, so that equal values have a variance of exactly zero.
        let [n, sum_x, sum_y] = sum_terms_of_three(x, y, weights, |x, y, weight| {
            let weight = get_weight(weight);
            [weight, weight * (x - splat(first_x)), weight * (y - splat(first_y))]
        });
        let (shift_x, shift_y) = (sum_x / n, sum_y / n);
        let centred = |x: f64x4, y: f64x4| {
            (x - splat(first_x) - splat(shift_x), y - splat(first_y) - splat(shift_y))
        };
        let [xx, xy, yy] = sum_terms_of_three(x, y, weights, |x, y, weight| {
            let ((dx, dy), weight) = (centred(x, y), get_weight(weight));
            [weight * dx * dx, weight * dx * dy, weight * dy * dy]
        });
        let slope = if xx > 0.0 { xy / xx } else { 0.0 };
        let [squares] = sum_terms_of_three(x, y, weights, |x, y, weight| {
            let (dx, dy) = centred(x, y);
            let error = dy - splat(slope) * dx;
            [get_weight(weight) * error * error]
        });
        let origin = first_x + shift_x;
        // Correct the intercept for the rounding of the mean of x to `origin`.
        let intercept = first_y + (shift_y + slope * (origin - first_x - shift_x));
        Some(Self {
            count: x.len(),
            total_weight: n,
            variance_x: xx / n,
            variance_y: yy / n,
            optimum: Line { slope, intercept, origin },
            min_mse: squares / n,
        })
    }

    /// The least-squares line. `None` when all x are equal, since every slope then ties.
    pub fn least_squares_line(&self) -> Option<Line> {
        (self.variance_x > 0.0).then_some(self.optimum)
    }

    /// The line of least MSE among those with this slope.
    pub fn fit_with_slope(&self, slope: f64) -> Line {
        Line { slope, ..self.optimum }
    }

    /// The least-squares line through (`origin`, `intercept`). `None` if every x equals `origin`.
    pub fn fit_through_point(&self, origin: f64, intercept: f64) -> Option<Line> {
        let dx = self.optimum.origin - origin;
        let dy = self.optimum.intercept - intercept;
        let mean_square = self.variance_x + dx * dx;
        (mean_square > 0.0).then(|| Line {
            slope: (self.variance_x * self.optimum.slope + dx * dy) / mean_square,
            intercept,
            origin,
        })
    }

    /// The MSE of `line` minus `min_mse`, computed as a sum of squares to avoid cancellation.
    pub fn excess_mse(&self, line: Line) -> f64 {
        let slope_offset = line.slope - self.optimum.slope;
        let height_offset = line.evaluate(self.optimum.origin) - self.optimum.intercept;
        self.variance_x * slope_offset * slope_offset + height_offset * height_offset
    }

    /// The MSE of `line`, in O(1) time.
    pub fn mse(&self, line: Line) -> f64 {
        self.min_mse + self.excess_mse(line)
    }
}
