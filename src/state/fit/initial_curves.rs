//! Derives the slider ranges and the two initial user curves from the data.

use super::problem::Problem;
use crate::core::fitting::compute_initial_estimate;
use crate::core::measures::compute_variance;
use crate::core::models::Curve;
use crate::core::numeric::{Line, Moments, get_decimal_exponent, round_to_exponent};
use crate::state::document::{FitKind, Slider};

/// The subsample size. More points would not change a slider's range.
const SAMPLE_POINTS: usize = 2_000;

/// The errors of red's and green's initial lines: of the slope in units of sd(y)/sd(x), and of the
/// height at the mean x in units of sd(y).
const INITIAL_SHIFTS: [(f64, f64); 2] = [(0.3, -0.15), (-0.55, 0.3)];
/// The same for a round on random points. Each adds more than var(y), and so doubles the MSE.
const ROUND_SHIFTS: [(f64, f64); 2] = [(-0.95, -0.65), (0.55, 1.05)];

/// Returns the standard deviations of x and y, with a positive substitute for one that is 0.
fn compute_scales(moments: &Moments) -> (f64, f64) {
    let to_scale = |variance: f64, mean: f64| match (variance.sqrt(), mean.abs() / 2.0) {
        (0.0, 0.0) => 1.0,
        (0.0, scale) | (scale, _) => scale,
    };
    let optimum = moments.optimum;
    (to_scale(moments.variance_x, optimum.origin), to_scale(moments.variance_y, optimum.intercept))
}

/// Returns `best` with the errors `shift` added, and with round parameters about `origin`.
fn shift_line(best: Line, moments: &Moments, origin: f64, shift: (f64, f64)) -> Line {
    let ((scale_x, scale_y), mean_x) = (compute_scales(moments), moments.optimum.origin);
    let slope_scale = scale_y / scale_x;
    let slope = round_to_exponent(
        best.slope + shift.0 * slope_scale,
        get_decimal_exponent(slope_scale / 6.0),
    );
    let height = best.evaluate(mean_x) + shift.1 * scale_y + slope * (origin - mean_x);
    let intercept = round_to_exponent(height, get_decimal_exponent(scale_y / 4.0));
    Line { slope, intercept, origin }
}

/// Returns the red and green lines that a round starts with. `None` unless the model is linear.
pub(super) fn create_round_lines(problem: &Problem) -> Option<[Line; 2]> {
    let moments = problem.moments?;
    Some(ROUND_SHIFTS.map(|shift| shift_line(moments.optimum, &moments, problem.origin, shift)))
}

/// Returns the excess over `min_mse` that counts as close. The `variance` term applies to
/// near-exact fits, where 1% of `min_mse` is below the sliders' resolution.
pub(super) fn compute_mse_tolerance(min_mse: f64, variance: f64) -> f64 {
    (0.01 * min_mse).max(1e-4 * variance)
}

/// The slider ranges are asymmetric, so that their midpoints do not reveal the best fit.
pub(super) struct InitialCurves {
    pub sliders: Vec<Slider>,
    /// Deliberately suboptimal curves that pass through the data.
    pub curves: [Curve; 2],
    /// The reference for the slider ranges: the best fit, or an initial guess while it is pending.
    pub centre: Curve,
}

impl InitialCurves {
    pub(crate) fn from_problem(problem: &Problem) -> Self {
        let status = problem.poll_status(FitKind::Best);
        let best = status
            .solution()
            .and_then(|best| best.curve.with_origin(problem.origin).or(Some(best.curve.clone())));
        let best = best.filter(|best| best.origin == problem.origin);
        match problem.moments {
            Some(moments) => Self::from_line(problem, &moments, best.and_then(|best| best.line())),
            None if problem.can_score() => {
                let guess = || {
                    compute_initial_estimate(&problem.create_fit_problem(FitKind::Best, Vec::new()))
                };
                let loss = status.fit().map(|fit| fit.scores.mse);
                Self::from_centre(problem, best.unwrap_or_else(guess), loss)
            }
            None => Self::without_data(problem),
        }
    }

    fn without_data(problem: &Problem) -> Self {
        let count = problem.model.parameter_count();
        let curve = |first: f64, others: f64| Curve {
            model: problem.model.clone(),
            values: (0..count).map(|index| if index == 0 { first } else { others }).collect(),
            origin: problem.origin,
        };
        Self {
            sliders: vec![Slider::default(); count],
            curves: [curve(1.0, 0.0), curve(0.5, 2.0)],
            centre: curve(0.0, 0.0),
        }
    }

    pub(super) fn from_line(problem: &Problem, moments: &Moments, best: Option<Line>) -> Self {
        let (origin, mean_x) = (problem.origin, moments.optimum.origin);
        let best = best.unwrap_or(moments.optimum);
        let (scale_x, scale_y) = compute_scales(moments);
        let (slope_scale, origin_offset) = (scale_y / scale_x, (mean_x - origin).abs());
        let intercept_scale = scale_y + 0.6 * slope_scale * origin_offset;
        // Far from the origin, slope and intercept are strongly correlated and need finer steps.
        let conditioning = (1.0 + (origin_offset / scale_x).powi(2)).sqrt();
        let max_step = match compute_mse_tolerance(moments.min_mse, moments.variance_y).sqrt() {
            0.0 => f64::INFINITY,
            tolerance => 0.6 * tolerance / conditioning,
        };
        let (slope, intercept) = (best.slope, best.evaluate(origin));
        let curve = |line| Curve::from_line(problem.model.clone(), line);
        Self {
            sliders: vec![
                Slider::from_bounds(
                    slope - 1.2 * slope_scale,
                    slope + 0.65 * slope_scale,
                    max_step / (scale_x * (conditioning / 2.0).max(1.0)),
                ),
                Slider::from_bounds(
                    intercept - 1.35 * intercept_scale,
                    intercept + 0.8 * intercept_scale,
                    max_step,
                ),
            ],
            curves: INITIAL_SHIFTS.map(|shift| curve(shift_line(best, moments, origin, shift))),
            centre: curve(best.with_origin(origin)),
        }
    }

    fn from_centre(problem: &Problem, centre: Curve, min_mse: Option<f64>) -> Self {
        let sample = problem.observations().subsample(SAMPLE_POINTS);
        let scales = centre.compute_parameter_scales(&sample);
        let variance_y = compute_variance(&sample.y.values).unwrap_or(0.0);
        // A fraction of each parameter's scale. More parameters need finer steps.
        let max_step = (compute_mse_tolerance(min_mse.unwrap_or(0.0), variance_y) / variance_y)
            .sqrt()
            .min(0.1)
            / scales.len() as f64;
        let pairs = || centre.values.iter().zip(&scales);
        let slider = |(value, scale): (&f64, &f64)| {
            Slider::from_bounds(value - 0.9 * scale, value + 1.4 * scale, max_step * scale)
        };
        let initial_curve = |sign: f64| {
            let perturb = |fraction: f64| {
                let perturb_value = |(index, (value, scale)): (usize, (&f64, &f64))| {
                    let direction = if index % 2 == 0 { sign } else { -0.5 * sign };
                    round_to_exponent(
                        value + direction * fraction * scale,
                        get_decimal_exponent(fraction * scale / 2.0),
                    )
                };
                let values = pairs().enumerate().map(perturb_value).collect();
                Curve { values, ..centre.clone() }
            };
            // Perturbing a nonlinear parameter can make the curve diverge or become undefined.
            let is_near = |curve: &Curve| {
                let limit = variance_y
                    + 2.0 * centre.compute_scores(&sample).map_or(0.0, |scores| scores.mse);
                curve.compute_scores(&sample).is_some_and(|scores| scores.mse <= limit)
            };
            let candidate = [0.3, 0.1, 0.03].into_iter().map(perturb).find(is_near);
            candidate.unwrap_or_else(|| perturb(0.01))
        };
        Self {
            sliders: pairs().map(slider).collect(),
            curves: [initial_curve(1.0), initial_curve(-1.3)],
            centre,
        }
    }

    /// Whether the existing `sliders` contain the centre and have ranges of similar width to these.
    pub(crate) fn is_compatible_with(&self, sliders: &[Slider]) -> bool {
        let is_compatible = |((old, new), &best): ((&Slider, &Slider), &f64)| {
            old.range.contains(best)
                && (0.3..3.0).contains(&(new.range.width() / old.range.width()))
        };
        sliders.iter().zip(&self.sliders).zip(&self.centre.values).all(is_compatible)
    }
}
