//! Local minimisation of the sum of several groups' objectives, with shared parameters φ and each
//! group's own parameters θₖ:
//!
//! ```text
//! minimise Σₖ Σᵢ wₖᵢ (vₖᵢ − f(xₖᵢ; φ, θₖ))²
//! ```
//!
//! Each group's [J r] is replaced by its R factor, which has the same Gram matrix. The stacked
//! factors form the joint problem, whose size does not depend on the number of points.

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

use super::local_solver::{PENALTY_RESIDUAL, compute_evaluation_limit, refine_gauss_newton};
use super::solver::{Parameterisation, build_exponentiated_objectives};
use crate::core::fitting::linearisation::{
    JacobianLayout, Linearisation, Lineariser, compute_y_norm,
};
use crate::core::fitting::objective::{JacobianFactoriser, Objective};
use crate::core::fitting::problem::{FitError, FitProblem};
use crate::core::fitting::qr::RFactor;
use crate::core::fitting::result::BestFit;
use crate::core::fitting::solver_result::{PooledVariance, SolverResult};
use crate::core::measures::Scores;
use crate::core::models::{Curve, INTERCEPT};
use crate::core::numeric::compute_norm;

struct Member<'a> {
    problem: &'a FitProblem,
    objective: Objective,
    /// For each of the model's parameters, its index in the joint parameter vector.
    joint_indices: Vec<usize>,
}

pub struct JointObjective<'a> {
    members: Vec<Member<'a>>,
    parameterisation: Parameterisation,
    shared_parameters: &'a [usize],
    /// Its `free` are joint indices.
    layout: JacobianLayout,
}

/// The objective of one group. A shared parameter that depends on the origin fixes that origin.
fn build_objective(problem: &FitProblem, shared: &[usize]) -> Result<Objective, FitError> {
    problem.validate_points()?;
    let (model, scale) = (&problem.model, problem.response_scale());
    let transform = model.linearising_transform().filter(|_| scale != model.response_scale());
    let mut objective = match transform {
        Some(transform) => build_exponentiated_objectives(problem, transform)
            .and_then(|objectives| objectives.into_iter().next())
            .ok_or(FitError::Undefined)?,
        None => Objective::from_problem(problem)
            .with_observations(problem.observations.to_response_scale(scale)),
    };
    let depends_on_origin = |&parameter: &usize| match transform {
        Some(_) => parameter == INTERCEPT,
        None => model.depends_on_origin(parameter),
    };
    if shared.iter().any(depends_on_origin) {
        objective.origin = problem.effective_origin();
    }
    Ok(objective)
}

impl<'a> JointObjective<'a> {
    /// `groups` must not be empty.
    pub fn new(groups: &'a [FitProblem], shared: &'a [usize]) -> Result<Self, FitError> {
        let parameter_count = groups[0].model.parameter_count();
        let create_member = |(group, problem): (usize, &'a FitProblem)| {
            let to_joint_index = |parameter: usize| match shared.contains(&parameter) {
                true => parameter,
                false => group * parameter_count + parameter,
            };
            Ok(Member {
                problem,
                objective: build_objective(problem, shared)?,
                joint_indices: (0..parameter_count).map(to_joint_index).collect(),
            })
        };
        let members: Vec<Member> =
            groups.iter().enumerate().map(create_member).collect::<Result<_, FitError>>()?;
        let y_norms: Vec<f64> =
            members.iter().map(|member| compute_y_norm(&member.objective)).collect();
        let mut layout = JacobianLayout { y_norm: compute_norm(&y_norms), ..Default::default() };
        for parameter in members[0].objective.free_parameters() {
            let owner_count = if shared.contains(&parameter) { 1 } else { members.len() };
            for member in &members[..owner_count] {
                layout.push(&member.objective, parameter, member.joint_indices[parameter]);
            }
        }
        let parameterisation = match groups[0].response_scale() == groups[0].model.response_scale()
        {
            true => Parameterisation::Identity,
            false => Parameterisation::Exponentiated,
        };
        Ok(Self { members, parameterisation, shared_parameters: shared, layout })
    }

    /// Whether the objective is linear in every free parameter, and so has a single minimum.
    pub fn is_linear(&self) -> bool {
        self.members[0].objective.nonlinear.is_empty()
    }

    /// Minimises from one of `starts` per group, with the shared values of `shared_source`.
    pub fn minimise(
        &self,
        starts: &[Curve],
        shared_source: &Curve,
    ) -> Result<Vec<BestFit>, FitError> {
        let mut values = self.build_values(starts, shared_source).ok_or(FitError::Undefined)?;
        if !self.is_linear() {
            values = self.run_levenberg_marquardt(values);
        }
        let mut lineariser = self;
        let start = lineariser.linearise(&values).ok_or(FitError::Undefined)?;
        self.build_fits(&refine_gauss_newton(&mut lineariser, start))
    }

    fn build_values(&self, starts: &[Curve], shared_source: &Curve) -> Option<Vec<f64>> {
        let convert = |member: &Member, curve: &Curve| {
            self.parameterisation.to_objective_values(&member.objective, curve)
        };
        let mut values = Vec::new();
        for (member, start) in self.members.iter().zip(starts) {
            let pairs = convert(member, start)?.into_iter().zip(&member.objective.fixed_values);
            values.extend(pairs.map(|(value, fixed)| fixed.unwrap_or(value)));
        }
        let source = convert(&self.members[0], shared_source)?;
        self.shared_parameters.iter().for_each(|&parameter| values[parameter] = source[parameter]);
        Some(values)
    }

    /// The R factor of the joint [J r]. `None` if an entry is not finite.
    fn factorise(&self, values: &[f64]) -> Option<RFactor> {
        let (free, parameters) = (&self.layout.free, self.members[0].objective.free_parameters());
        let block_rows = parameters.len() + 1;
        let mut columns = vec![vec![0.0; self.members.len() * block_rows]; free.len() + 1];
        for (group, member) in self.members.iter().enumerate() {
            let factor = member.factorise(values)?;
            let find_column = |&parameter: &usize| {
                free.iter().position(|&index| index == member.joint_indices[parameter])
            };
            let targets = parameters.iter().filter_map(find_column).chain([free.len()]);
            for (source, target) in targets.enumerate() {
                columns[target][group * block_rows..][..block_rows]
                    .copy_from_slice(factor.column(source));
            }
        }
        let columns: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
        Some(RFactor::from_columns(&columns)).filter(RFactor::is_finite)
    }

    fn run_levenberg_marquardt(&self, values: Vec<f64>) -> Vec<f64> {
        let factor = self.factorise(&values);
        let residual_scale =
            factor.as_ref().map_or(0.0, |factor| compute_norm(factor.last_column()));
        if residual_scale == 0.0 {
            return values;
        }
        let solver = LevenbergMarquardt::new()
            .with_ftol(1e-13)
            .with_xtol(1e-15)
            .with_gtol(0.0)
            .with_stepbound(1.0)
            .with_patience(compute_evaluation_limit(self.point_count() * self.members.len()));
        let problem =
            ReducedProblem { objective: self, values: values.clone(), factor, residual_scale };
        let end = solver.minimize(problem).0;
        let is_lower = |factor: &RFactor| compute_norm(factor.last_column()) <= residual_scale;
        if end.factor.as_ref().is_some_and(is_lower) { end.values } else { values }
    }

    /// Gives each group its rows of the joint covariance factor, and the pooled variance.
    fn build_fits(&self, minimum: &Linearisation) -> Result<Vec<BestFit>, FitError> {
        let (statuses, columns) =
            (minimum.classify_parameters(), minimum.compute_inverse_r_columns());
        let is_exact = minimum.residual_norm <= minimum.rounding_error;
        let variance = PooledVariance {
            sum_of_squares: if is_exact { 0.0 } else { minimum.residual_norm.powi(2) },
            degrees_of_freedom: self.point_count().saturating_sub(columns.len()),
        };
        let build_fit = |member: &Member| {
            let factor = member.factorise(&minimum.values).ok_or(FitError::Undefined)?;
            let solution = SolverResult {
                curve: Curve {
                    model: member.problem.model.clone(),
                    values: member.select(&minimum.values),
                    origin: member.objective.origin,
                },
                statuses: member.select(&statuses),
                inverse_r_columns: columns.iter().map(|column| member.select(column)).collect(),
                has_converged: self.is_linear() || minimum.has_converged(),
                sum_of_squares: compute_norm(factor.last_column()).powi(2),
                pooled_variance: Some(variance),
            };
            self.parameterisation
                .convert_result(member.problem, solution)
                .into_best_fit(member.problem)
        };
        let mut fits: Vec<BestFit> =
            self.members.iter().map(build_fit).collect::<Result<_, FitError>>()?;
        if fits.len() > 1 {
            let pooled_scores = fits.iter().map(|fit| fit.scores).reduce(Scores::merge);
            fits.iter_mut().for_each(|fit| fit.pooled_scores = pooled_scores);
        }
        Ok(fits)
    }
}

impl Member<'_> {
    /// Selects this group's entries from a vector with one entry per joint parameter.
    fn select<T: Copy>(&self, joint: &[T]) -> Vec<T> {
        self.joint_indices.iter().map(|&index| joint[index]).collect()
    }

    fn factorise(&self, joint_values: &[f64]) -> Option<RFactor> {
        JacobianFactoriser::new(&self.objective, &self.objective.free_parameters())
            .factorise(&self.select(joint_values))
    }
}

impl Lineariser for &JointObjective<'_> {
    fn linearise(&mut self, values: &[f64]) -> Option<Linearisation> {
        Some(self.layout.linearise(&self.factorise(values)?, values))
    }

    fn point_count(&self) -> usize {
        self.members.iter().map(|member| member.objective.observations.len()).sum()
    }
}

/// The problem passed to Levenberg–Marquardt: the rows of the joint R factor.
struct ReducedProblem<'a> {
    objective: &'a JointObjective<'a>,
    values: Vec<f64>,
    /// `None` where a curve is undefined.
    factor: Option<RFactor>,
    /// Divisor of the residuals and the Jacobian, which keeps the residual norm near 1.
    residual_scale: f64,
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for ReducedProblem<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, values: &DVector<f64>) {
        for (&index, value) in self.objective.layout.free.iter().zip(values) {
            self.values[index] = *value;
        }
        self.factor = self.objective.factorise(&self.values);
    }

    fn params(&self) -> DVector<f64> {
        let free = &self.objective.layout.free;
        DVector::from_fn(free.len(), |column, _| self.values[free[column]])
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        let row_count = self.objective.layout.free.len() + 1;
        Some(DVector::from_fn(row_count, |row, _| match &self.factor {
            Some(factor) => -factor.last_column()[row] / self.residual_scale,
            None => PENALTY_RESIDUAL,
        }))
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let (factor, count) = (self.factor.as_ref()?, self.objective.layout.free.len());
        let entry = |row: usize, column: usize| factor.column(column)[row] / self.residual_scale;
        Some(DMatrix::from_fn(count + 1, count, entry))
    }
}
