//! Batch gradient descent on a line's slope and intercept θ, with learning rate η:
//!
//! ```text
//! MSE(θ) = MSE(θ̂) + (θ − θ̂)ᵀ A (θ − θ̂),   A = [[mean of x², x̄], [x̄, 1]]
//! θ ← θ − η ∇MSE(θ) = θ − 2η A (θ − θ̂)
//! ```
//!
//! A step multiplies the component of θ − θ̂ along an eigenvector of A by 1 − 2ηλ, so steps are
//! computed in that eigenbasis, in the data's units. The iteration diverges for η > 1/λ_max.
//! On standardised data A = I. On unscaled data A can be very ill-conditioned.

use serde::{Deserialize, Serialize};

use crate::core::measures::compare_scores;
use crate::core::numeric::{
    Line, Moments, compose_decimal, compute_norm, compute_power_of_ten, get_decimal_exponent,
};

pub const DEFAULT_LEARNING_RATE: f64 = 0.1;
/// On standardised data, the iterates oscillate with constant amplitude at this learning rate.
/// Higher rates diverge.
pub const CRITICAL_LEARNING_RATE: f64 = 1.0;
/// The limit on a run that has no requested step count.
pub const MAX_STEPS: usize = 600;
pub const MAX_REQUESTED_STEPS: u32 = 100_000;
/// At this fraction of the critical rate, each step shrinks the major mode by at least 10%.
const STABLE_RATE_FRACTION: f64 = 0.95;
/// Consecutive non-improving steps before stopping: enough to display divergence or a stall.
const MAX_NON_IMPROVING_STEPS: usize = 12;
/// Convergence threshold on the excess MSE, relative to the minimum MSE.
const MSE_RELATIVE_TOLERANCE: f64 = 1e-5;
/// Threshold on the excess MSE relative to the variance of y, below which the line is set to the
/// optimum. Needed for a perfect fit, where `MSE_RELATIVE_TOLERANCE` is never reached.
const VARIANCE_RELATIVE_TOLERANCE: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DescentStatus {
    Descending,
    Converged,
    /// The MSE kept increasing: the learning rate is too high.
    Diverged,
    /// The MSE stopped changing, or `MAX_STEPS` was reached.
    Stalled,
    /// The requested number of steps has been taken.
    Completed,
}

/// The cause of a stall, diagnosed at the last step's learning rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StallReason {
    RateTooLow,
    /// Each step overshoots the minimum along the major eigenvector.
    Oscillating,
    /// Every stable rate converges too slowly along the minor eigenvector. Unscaled data only.
    IllConditioned,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scaling {
    #[default]
    Standardised,
    /// The gradient with respect to the raw slope and the intercept at x = 0.
    Unscaled,
}

impl Scaling {
    /// The eigenvalues of A (half the Hessian of the MSE), in descending order.
    fn compute_eigenvalues(self, moments: &Moments) -> [f64; 2] {
        match self {
            Self::Standardised => [1.0, 1.0],
            Self::Unscaled => {
                let mean = moments.optimum.origin;
                let mean_square = moments.variance_x + mean * mean;
                let major =
                    (mean_square + 1.0) / 2.0 + compute_norm(&[(mean_square - 1.0) / 2.0, mean]);
                [major, moments.variance_x / major]
            }
        }
    }

    /// The learning rate above which descent diverges: 1/λ_max.
    pub fn critical_rate(self, moments: &Moments) -> f64 {
        CRITICAL_LEARNING_RATE / self.compute_eigenvalues(moments)[0]
    }

    /// A learning rate near `critical_rate` that converges, rounded down to two significant digits.
    pub fn compute_stable_rate(self, moments: &Moments) -> f64 {
        let rate = STABLE_RATE_FRACTION * self.critical_rate(moments);
        let exponent = get_decimal_exponent(rate) - 1;
        compose_decimal((rate / compute_power_of_ten(exponent) + 1e-9).floor(), exponent)
    }
}

/// The component of the initial offset θ₀ − θ̂ along one eigenvector of A.
#[derive(Clone, Copy, Debug, PartialEq)]
struct EigenMode {
    eigenvalue: f64,
    /// The component's offset in the slope, and in the prediction at the mean of x.
    slope_offset: f64,
    height_offset: f64,
    /// The factor by which the steps so far have scaled this component. Initially 1.
    amplitude: f64,
}

impl EigenMode {
    fn decompose(moments: &Moments, start: Line, scaling: Scaling) -> [Self; 2] {
        let [major, minor] = scaling.compute_eigenvalues(moments);
        let (best, mean) = (moments.optimum, moments.optimum.origin);
        let (slope_offset, height_offset) =
            (start.slope - best.slope, start.evaluate(mean) - best.intercept);
        // Spectral projection: half the gradient is the sum of eigenvalue × component.
        let gradient = moments.variance_x * slope_offset + mean * height_offset;
        let project_major = |gradient: f64, total: f64| match major > minor {
            true => (gradient - minor * total) / (major - minor),
            false => total,
        };
        let (major_slope, major_height) = (
            project_major(gradient, slope_offset),
            project_major(height_offset + mean * gradient, height_offset),
        );
        let mode = |eigenvalue, slope_offset, height_offset| Self {
            eigenvalue,
            slope_offset,
            height_offset,
            amplitude: 1.0,
        };
        [
            mode(major, major_slope, major_height),
            mode(minor, slope_offset - major_slope, height_offset - major_height),
        ]
    }

    fn excess_mse(&self, moments: &Moments) -> f64 {
        let (slope_offset, height_offset) =
            (self.amplitude * self.slope_offset, self.amplitude * self.height_offset);
        moments.variance_x * slope_offset * slope_offset + height_offset * height_offset
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct GradientDescent {
    moments: Moments,
    scaling: Scaling,
    /// In descending order of eigenvalue.
    modes: [EigenMode; 2],
    /// Number of consecutive steps that did not reduce the excess MSE.
    non_improving_steps: usize,
    /// If set, the run takes exactly this many steps unless it diverges.
    requested_steps: Option<u32>,
    path: Vec<Line>,
    mse_history: Vec<f64>,
    status: DescentStatus,
    stall_reason: Option<StallReason>,
}

impl GradientDescent {
    /// Uses `Scaling::Standardised`. `None` if all x are equal or the MSE of `start` overflows.
    pub fn new(moments: &Moments, start: Line) -> Option<Self> {
        Self::with_scaling(moments, start, Scaling::Standardised)
    }

    pub fn with_scaling(moments: &Moments, start: Line, scaling: Scaling) -> Option<Self> {
        moments.least_squares_line()?;
        let mse = Some(moments.mse(start)).filter(|mse| mse.is_finite())?;
        let is_converged = moments.excess_mse(start) <= MSE_RELATIVE_TOLERANCE * moments.min_mse;
        Some(Self {
            moments: *moments,
            scaling,
            modes: EigenMode::decompose(moments, start, scaling),
            non_improving_steps: 0,
            requested_steps: None,
            path: vec![start],
            mse_history: vec![mse],
            status: if is_converged { DescentStatus::Converged } else { DescentStatus::Descending },
            stall_reason: None,
        })
    }

    pub fn with_requested_steps(self, requested_steps: Option<u32>) -> Self {
        Self { requested_steps, ..self }
    }

    pub fn requested_steps(&self) -> Option<u32> {
        self.requested_steps
    }

    pub fn step_count(&self) -> usize {
        self.path.len() - 1
    }

    /// Whether the current line's MSE is within the convergence tolerance of the minimum.
    pub fn is_at_minimum(&self) -> bool {
        let moments = &self.moments;
        let tolerance = MSE_RELATIVE_TOLERANCE * moments.min_mse;
        moments.excess_mse(self.line())
            <= tolerance.max(VARIANCE_RELATIVE_TOLERANCE * moments.variance_y)
    }

    fn excess_mse(&self) -> f64 {
        self.modes.iter().map(|mode| mode.excess_mse(&self.moments)).sum()
    }

    /// Takes one step at learning rate `rate`. Does nothing unless the status is `Descending`.
    pub fn step(&mut self, rate: f64) {
        if self.status != DescentStatus::Descending {
            return;
        }
        let (moments, start) = (self.moments, self.path[0]);
        // If y has zero variance, use the initial excess MSE as the scale.
        let scale =
            if moments.variance_y > 0.0 { moments.variance_y } else { moments.excess_mse(start) };
        let previous_excess = self.excess_mse();
        for mode in &mut self.modes {
            mode.amplitude *= 1.0 - 2.0 * rate * mode.eigenvalue;
        }
        let excess = self.excess_mse();
        let is_negligible = self.requested_steps.is_none()
            && excess < previous_excess
            && excess <= VARIANCE_RELATIVE_TOLERANCE * scale;

        let mut line = moments.optimum.with_origin(start.origin);
        if !is_negligible {
            for mode in &self.modes {
                let origin_offset = start.origin - moments.optimum.origin;
                line.slope += mode.amplitude * mode.slope_offset;
                line.intercept +=
                    mode.amplitude * (mode.height_offset + mode.slope_offset * origin_offset);
            }
        }
        let mse = moments.mse(line);
        if !mse.is_finite() {
            self.status = DescentStatus::Diverged;
            return;
        }
        self.path.push(line);
        self.mse_history.push(mse);

        self.non_improving_steps =
            if excess < previous_excess { 0 } else { self.non_improving_steps + 1 };
        let is_last_step =
            self.step_count() >= self.requested_steps.map_or(MAX_STEPS, |count| count as usize);
        let should_stop = self.non_improving_steps >= MAX_NON_IMPROVING_STEPS || is_last_step;
        let has_converged = is_negligible || excess <= MSE_RELATIVE_TOLERANCE * moments.min_mse;
        if should_stop && !has_converged && compare_scores(excess, previous_excess).is_gt() {
            self.status = DescentStatus::Diverged;
        } else if self.requested_steps.is_some() {
            if is_last_step {
                self.status = DescentStatus::Completed;
            }
        } else if has_converged {
            self.status = DescentStatus::Converged;
        } else if should_stop {
            (self.status, self.stall_reason) =
                (DescentStatus::Stalled, Some(self.diagnose_stall(rate)));
        }
    }

    fn diagnose_stall(&self, rate: f64) -> StallReason {
        let [major, minor] = self.modes;
        let critical_rate = self.critical_rate();
        // The minor mode's amplitude after `MAX_STEPS` steps at the highest stable rate.
        let factor = 1.0 - 2.0 * STABLE_RATE_FRACTION * critical_rate * minor.eigenvalue;
        let best_case = EigenMode { amplitude: factor.powi(MAX_STEPS as i32), ..minor };
        let excess = |mode: EigenMode| mode.excess_mse(&self.moments);
        let tolerance = MSE_RELATIVE_TOLERANCE * self.moments.min_mse;
        if rate > critical_rate / 2.0 && excess(major) > excess(minor) {
            StallReason::Oscillating
        } else if excess(best_case)
            > tolerance.max(VARIANCE_RELATIVE_TOLERANCE * self.moments.variance_y)
        {
            StallReason::IllConditioned
        } else {
            StallReason::RateTooLow
        }
    }

    pub fn scaling(&self) -> Scaling {
        self.scaling
    }

    /// The learning rate above which this descent diverges.
    pub fn critical_rate(&self) -> f64 {
        self.scaling.critical_rate(&self.moments)
    }

    /// `Some` once the status is `Stalled`.
    pub fn stall_reason(&self) -> Option<StallReason> {
        self.stall_reason
    }

    /// The current iterate, with the same origin as the initial line.
    pub fn line(&self) -> Line {
        self.path[self.path.len() - 1]
    }

    /// All iterates, starting with the initial line.
    pub fn path(&self) -> &[Line] {
        &self.path
    }

    /// The MSE of each line of the path.
    pub fn mse_history(&self) -> &[f64] {
        &self.mse_history
    }

    pub fn status(&self) -> DescentStatus {
        self.status
    }
}
