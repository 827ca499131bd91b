//! Simple weighted linear regression of v on u in closed form, for linearisable models.
//! With weighted means and total weight W:
//!
//! ```text
//! slope = cov(u, v) / var(u),   intercept = v̄ + slope · (origin − ū)
//! Var(slope) = σ² / (W var(u)),   Var(v̄) = σ² / W,   Cov(slope, v̄) = 0
//! ```

use crate::core::fitting::problem::{FitError, FitProblem, Method};
use crate::core::fitting::result::{BestFit, Covariance, ParameterStatus, estimate_sigma};
use crate::core::models::{Curve, INTERCEPT, SLOPE};
use crate::core::numeric::{Line, Moments};

/// Returns the least-squares line at the problem's origin, and its covariance factor for σ = 1.
fn solve_line(moments: &Moments, problem: &FitProblem) -> Option<(Line, Vec<[f64; 2]>)> {
    let origin = problem.effective_origin();
    let origin_offset = origin - moments.optimum.origin;
    let intercept_column = [0.0, moments.total_weight.sqrt().recip()];
    let slope_error = |mean_square: f64| (moments.total_weight * mean_square).sqrt().recip();
    Some(match (problem.fixed_value(SLOPE), problem.fixed_value(INTERCEPT)) {
        (None, None) => {
            let slope_error = slope_error(moments.variance_x);
            (
                moments.least_squares_line()?.with_origin(origin),
                vec![[slope_error, slope_error * origin_offset], intercept_column],
            )
        }
        (Some(slope), None) => {
            (moments.fit_with_slope(slope).with_origin(origin), vec![intercept_column])
        }
        (None, Some(intercept)) => {
            let slope_error = slope_error(moments.variance_x + origin_offset * origin_offset);
            (moments.fit_through_point(origin, intercept)?, vec![[slope_error, 0.0]])
        }
        (Some(slope), Some(intercept)) => {
            let line = Line { slope, intercept, origin };
            (line, Vec::new())
        }
    })
}

/// Solves a `Method::ClosedForm` problem in four passes over the points.
pub fn fit_closed_form(problem: &FitProblem) -> Result<BestFit, FitError> {
    let transform = problem.model.linearising_transform();
    let transform = transform.filter(|_| problem.select_method() == Method::ClosedForm);
    let transform = transform.ok_or(FitError::WrongMethod)?;
    problem.validate_points()?;
    let moments = transform.compute_moments(&problem.observations).ok_or(FitError::Undefined)?;
    let (line, factor_columns) = solve_line(&moments, problem).ok_or(match moments.count {
        1 => FitError::OnePoint,
        _ => FitError::EqualX,
    })?;
    let curve = Curve::from_line(problem.model.clone(), line);
    let mut scores = curve.compute_scores(&problem.observations).ok_or(FitError::Undefined)?;
    if problem.free_parameters().len() == 2 {
        // `moments` computes residuals from centred data, which avoids cancellation.
        let min_sum = moments.min_mse * moments.total_weight;
        match &mut scores.chi_squared {
            _ if min_sum == 0.0 => scores = scores.with_zero_errors(),
            Some(chi_squared) => *chi_squared = min_sum,
            None => (scores.mse, scores.sum_of_squares) = (moments.min_mse, min_sum),
        }
    }
    let degrees_of_freedom = moments.count - factor_columns.len();
    let covariance = estimate_sigma(scores, degrees_of_freedom).map(|sigma| {
        let scale_column = |&[slope, intercept]: &[f64; 2]| vec![sigma * slope, sigma * intercept];
        Covariance { factor_columns: factor_columns.iter().map(scale_column).collect() }
    });
    let status = |parameter| {
        problem.fixed_value(parameter).map_or(ParameterStatus::Fitted, |_| ParameterStatus::Fixed)
    };
    Ok(BestFit {
        curve,
        response_scale: transform.response_scale,
        scores,
        statuses: vec![status(SLOPE), status(INTERCEPT)],
        degrees_of_freedom,
        has_converged: true,
        covariance,
        pooled_scores: None,
    })
}
