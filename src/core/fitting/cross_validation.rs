//! Cross-validation: each point is predicted by a fit to the folds that do not contain it.
//!
//! For a model that is linear in its free parameters, with residuals r and √W·J = Q₁R,
//! leave-one-out needs no refit (Allen 1974, Technometrics 16):
//!
//! ```text
//! rᵢ⁽⁻ⁱ⁾ = rᵢ / (1 − hᵢ),   hᵢ = wᵢ ‖Jᵢ R⁻¹‖²
//! ```
//!
//! Every other fold is refitted, starting from the fit to all points. For a point of low leverage,
//! the first Gauss–Newton step of that refit is known too: δ = −R⁻¹(JᵢR⁻¹)ᵀ wᵢ rᵢ⁽⁻ⁱ⁾.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::linearisation::{Linearisation, LinearisationBuilder};
use super::nonlinear::refit_from_start;
use super::objective::Objective;
use super::problem::FitProblem;
use crate::core::data::ResponseScale;
use crate::core::formula::Output;
use crate::core::models::Curve;
use crate::core::numeric::compute_exponentials;

/// Above this point count, `FoldScheme::TenFold` replaces leave-one-out.
pub const MAX_LEAVE_ONE_OUT_POINTS: usize = 500;
const FOLD_COUNT: usize = 10;
const FOLD_SEED: u64 = 1;
/// Above this leverage, 1 − h has too few correct digits, and the point's fold is refitted.
const MAX_CLOSED_FORM_LEVERAGE: f64 = 0.9999;
/// Above this leverage, the first step of a refit may overshoot, and is left to the solver.
const MAX_KNOWN_STEP_LEVERAGE: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FoldScheme {
    LeaveOneOut,
    /// Ten seeded random folds, whose sizes differ by at most one.
    TenFold,
}

/// The reason that a fold has no prediction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum FoldError {
    #[error("the other points can’t determine the curve")]
    Underdetermined,
    #[error("the refit does not converge")]
    NotConverged,
    #[error("a prediction is undefined")]
    Undefined,
}

impl FoldScheme {
    pub fn from_point_count(point_count: usize) -> Self {
        if point_count <= MAX_LEAVE_ONE_OUT_POINTS { Self::LeaveOneOut } else { Self::TenFold }
    }

    /// Returns the fold index of each of `point_count` points.
    pub fn assign_folds(self, point_count: usize) -> Vec<usize> {
        match self {
            Self::LeaveOneOut => (0..point_count).collect(),
            Self::TenFold => {
                let mut folds: Vec<_> = (0..point_count).map(|index| index % FOLD_COUNT).collect();
                let mut rng = Rng::with_seed(FOLD_SEED);
                // `Rng::shuffle` draws `usize` values, which differ between wasm32 and native code.
                for index in 1..point_count {
                    folds.swap(index, rng.u32(..=index as u32) as usize);
                }
                folds
            }
        }
    }
}

/// The objective on the model's response scale, and its minimum on all points.
struct FullFit {
    objective: Objective,
    minimum: Linearisation,
}

impl FullFit {
    fn new(problem: &FitProblem, best_curve: &Curve) -> Option<Self> {
        let observations = problem.observations.to_response_scale(problem.model.response_scale());
        let objective = Objective::from_problem(problem).with_observations(observations);
        let values = best_curve.with_origin(objective.origin)?.values;
        let minimum = LinearisationBuilder::new(&objective).linearise(&values)?;
        Some(Self { objective, minimum })
    }

    fn evaluate(&self, outputs: &[Output], values: &[f64], x: &[f64]) -> Vec<Vec<f64>> {
        self.objective.formula.evaluate(outputs, values, self.objective.origin, x)
    }

    /// Predicts the responses at `test_rows` from a fit to `training_rows` that begins at `start`.
    fn predict_fold(
        &self,
        start: &[f64],
        training_rows: &[usize],
        test_rows: &[usize],
    ) -> Result<Vec<f64>, FoldError> {
        if training_rows.is_empty() {
            return Err(FoldError::Underdetermined);
        }
        let observations = &self.objective.observations;
        let objective = self.objective.with_observations(observations.select_rows(training_rows));
        let minimum = refit_from_start(&objective, start).ok_or(FoldError::NotConverged)?;
        if minimum.rank() < self.minimum.rank() {
            return Err(FoldError::Underdetermined);
        }
        let values = minimum.apply_step(&minimum.compute_step(), 1.0);
        let x: Vec<f64> = test_rows.iter().map(|&row| observations.x.values[row]).collect();
        Ok(self.evaluate(&[Output::Value], &values, &x).swap_remove(0))
    }

    fn predict_by_refitting(&self, folds: &[usize]) -> Result<Vec<f64>, FoldError> {
        let mut predictions = vec![0.0; folds.len()];
        let (mut training_rows, mut test_rows) = (Vec::new(), Vec::new());
        for fold in 0..folds.iter().max().map_or(0, |last| last + 1) {
            training_rows.clear();
            test_rows.clear();
            for (row, &row_fold) in folds.iter().enumerate() {
                if row_fold == fold { &mut test_rows } else { &mut training_rows }.push(row);
            }
            for (&row, response) in test_rows.iter().zip(self.predict_fold(
                &self.minimum.values,
                &training_rows,
                &test_rows,
            )?) {
                predictions[row] = response;
            }
        }
        Ok(predictions)
    }

    fn predict_leaving_one_out(&self) -> Result<Vec<f64>, FoldError> {
        let (observations, minimum) = (&self.objective.observations, &self.minimum);
        let (x, responses) = (&observations.x.values, &observations.y.values);
        let values = minimum.apply_step(&minimum.compute_step(), 1.0);
        let fitted = self.evaluate(&[Output::Value], &values, x).swap_remove(0);
        let free = self.objective.free_parameters();
        let outputs: Vec<_> = free.iter().copied().map(Output::ParameterDerivative).collect();
        let jacobian = self.evaluate(&outputs, &values, x);
        let inverse_r_columns = minimum.compute_inverse_r_columns();
        let weights = observations.weights(ResponseScale::Y);
        let predict = |row: usize| {
            let project = |column: &Vec<f64>| -> f64 {
                let terms = free.iter().zip(&jacobian);
                terms.map(|(&index, derivatives)| column[index] * derivatives[row]).sum()
            };
            let projections: Vec<f64> = inverse_r_columns.iter().map(project).collect();
            let weight = weights.map_or(1.0, |weights| weights[row]);
            let leverage = weight * projections.iter().map(|entry| entry * entry).sum::<f64>();
            let residual = (responses[row] - fitted[row]) / (1.0 - leverage);
            if self.objective.nonlinear.is_empty() && leverage <= MAX_CLOSED_FORM_LEVERAGE {
                return Ok(responses[row] - residual);
            }
            let mut start = values.clone();
            if leverage <= MAX_KNOWN_STEP_LEVERAGE {
                for (column, projection) in inverse_r_columns.iter().zip(projections) {
                    for (value, entry) in start.iter_mut().zip(column) {
                        *value -= entry * projection * weight * residual;
                    }
                }
            }
            let training_rows: Vec<_> = (0..x.len()).filter(|&other| other != row).collect();
            Ok(self.predict_fold(&start, &training_rows, &[row])?[0])
        };
        (0..x.len()).map(predict).collect()
    }
}

/// Returns each point's y as predicted without its fold. `best_curve` is the solution of
/// `problem`. Each fold is fitted on the model's response scale, with the problem's weights and
/// fixed values.
pub fn predict_held_out(
    problem: &FitProblem,
    best_curve: &Curve,
    scheme: FoldScheme,
) -> Result<Vec<f64>, FoldError> {
    let full_fit = FullFit::new(problem, best_curve).ok_or(FoldError::Undefined)?;
    let responses = match scheme {
        FoldScheme::LeaveOneOut => full_fit.predict_leaving_one_out(),
        FoldScheme::TenFold => {
            full_fit.predict_by_refitting(&scheme.assign_folds(problem.observations.len()))
        }
    }?;
    let predictions = match problem.model.response_scale() {
        ResponseScale::Y => responses,
        ResponseScale::LnY => compute_exponentials(&responses),
    };
    let is_finite = predictions.iter().all(|y| y.is_finite());
    is_finite.then_some(predictions).ok_or(FoldError::Undefined)
}
