//! The models that are compared, and the test of whether one suits the data.

use serde::{Deserialize, Serialize};

use crate::core::data::Observations;
use crate::core::fitting::{BestFit, FitError, FitProblem, ParameterStatus, compute_best_fit};
use crate::core::formula::Output;
use crate::core::models::Model;
use crate::core::statistics::is_worse_than_mean;
use crate::state::document::FitSettings;

const MAX_COMPARED_DEGREE: u8 = 6;
const TURNING_POINT_SAMPLE_SIZE: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub model: Model,
    /// The user's fixed values and the origin that they refer to, if the selected model has any.
    pub constraints: Option<(Vec<Option<f64>>, f64)>,
}

/// The reason that a model is not compared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SuitabilityError {
    OutsideDomain,
    TooFewPoints,
    Undetermined,
    NoTurningPoint,
    WorseThanMean,
    WrongShape,
}

impl SuitabilityError {
    pub(super) fn message(self) -> &'static str {
        match self {
            Self::OutsideDomain => "undefined at some points",
            Self::TooFewPoints => "too few points",
            Self::Undetermined => "parameters not determined",
            Self::NoTurningPoint => "no peak or trough in the data",
            Self::WrongShape => "the data have another shape",
            Self::WorseThanMean => "worse than the mean",
        }
    }
}

/// The conditions under which a model suits the data.
#[derive(Clone, Copy, PartialEq)]
enum ModelClass {
    Linear,
    Monotonic,
    /// Approaches its limit only if the parameter with this index is positive.
    Saturating(usize),
    Peak,
    Periodic,
    /// The user's formula, which is compared whenever it can be fitted.
    Custom,
}

/// Lists the linear models first, because their results are ready at once.
pub(super) fn list_candidates(settings: &FitSettings) -> Vec<Candidate> {
    let mut models = Vec::new();
    for model in Model::list_built_in(0) {
        match model {
            Model::Polynomial(_) => models.extend((2..=MAX_COMPARED_DEGREE).map(Model::Polynomial)),
            model => models.push(model),
        }
    }
    let linear_count =
        models.iter().filter(|model| classify_model(model) == ModelClass::Linear).count();
    let extra_models = settings.last_formula.clone().map(Model::Custom).into_iter();
    for model in extra_models.chain([settings.model.clone()]) {
        if !models.contains(&model) {
            models.insert(linear_count, model);
        }
    }
    let to_candidate = |model: Model| Candidate {
        constraints: (model == settings.model && settings.has_fixed_parameters())
            .then(|| (settings.fixed_values.clone(), settings.origin)),
        model,
    };
    models.into_iter().map(to_candidate).collect()
}

fn classify_model(model: &Model) -> ModelClass {
    match model {
        Model::Line
        | Model::Exponential
        | Model::Power
        | Model::Logarithmic
        | Model::Polynomial(_) => ModelClass::Linear,
        Model::LevellingOff | Model::Logistic | Model::DoseResponse => ModelClass::Monotonic,
        // The parameters are Km and n.
        Model::MichaelisMenten | Model::InversePower => ModelClass::Saturating(1),
        Model::GaussianPeak => ModelClass::Peak,
        Model::Sine | Model::DampedOscillation => ModelClass::Periodic,
        Model::Custom(_) => ModelClass::Custom,
    }
}

/// Whether the fitted curve rises at some of the points and falls at others.
fn has_turning_point(fit: &BestFit, observations: &Observations) -> bool {
    let sample = observations.subsample(TURNING_POINT_SAMPLE_SIZE);
    let slopes = fit.curve.evaluate(&[Output::XDerivative], &sample.x.values).swap_remove(0);
    slopes.iter().any(|&slope| slope > 0.0) && slopes.iter().any(|&slope| slope < 0.0)
}

impl Candidate {
    pub fn count_fixed_parameters(&self) -> usize {
        self.constraints.iter().flat_map(|(values, _)| values).flatten().count()
    }

    pub fn count_free_parameters(&self) -> usize {
        self.model.parameter_count() - self.count_fixed_parameters()
    }

    pub fn create_problem(&self, observations: &Observations) -> FitProblem {
        let problem = FitProblem::new(self.model.clone(), observations.clone());
        match self.constraints.clone() {
            Some((fixed_values, origin)) => FitProblem { fixed_values, origin, ..problem },
            None => problem,
        }
    }

    /// Fits the model to each of `groups`, unless it does not suit them.
    pub fn fit_groups(&self, groups: &[Observations]) -> Result<Vec<BestFit>, SuitabilityError> {
        let class = classify_model(&self.model);
        let fits = groups.iter().map(|observations| self.fit_group(class, observations));
        let fits = fits.collect::<Result<Vec<_>, _>>()?;
        let mut pairs = fits.iter().zip(groups);
        let error = match class {
            ModelClass::Linear | ModelClass::Custom => None,
            ModelClass::Saturating(index)
                if fits.iter().all(|fit| fit.curve.values[index] <= 0.0) =>
            {
                Some(SuitabilityError::WrongShape)
            }
            ModelClass::Monotonic | ModelClass::Saturating(_) => pairs
                .all(|(fit, observations)| is_worse_than_mean(fit, observations))
                .then_some(SuitabilityError::WorseThanMean),
            ModelClass::Peak | ModelClass::Periodic => pairs
                .all(|(fit, observations)| !has_turning_point(fit, observations))
                .then_some(SuitabilityError::NoTurningPoint),
        };
        error.map_or(Ok(fits), Err)
    }

    fn fit_group(
        &self,
        class: ModelClass,
        observations: &Observations,
    ) -> Result<BestFit, SuitabilityError> {
        let parameter_count = self.count_free_parameters();
        let min_point_count = match class {
            ModelClass::Linear | ModelClass::Custom => parameter_count + 1,
            ModelClass::Monotonic | ModelClass::Saturating(_) | ModelClass::Peak => {
                parameter_count + 2
            }
            // Some frequency fits any few points, and a refit would inherit it from the full fit.
            ModelClass::Periodic => 2 * parameter_count,
        };
        if observations.len() < min_point_count {
            return Err(SuitabilityError::TooFewPoints);
        }
        let fit =
            compute_best_fit(&self.create_problem(observations)).map_err(|error| match error {
                FitError::PointsOutsideDomain | FitError::Undefined => {
                    SuitabilityError::OutsideDomain
                }
                FitError::NoPoints | FitError::OnePoint | FitError::TooFewPoints => {
                    SuitabilityError::TooFewPoints
                }
                FitError::EqualX | FitError::WrongMethod => SuitabilityError::Undetermined,
            })?;
        // A formula with a redundant parameter, such as a b x, still has unique predictions.
        let is_determined =
            class == ModelClass::Custom || !fit.statuses.contains(&ParameterStatus::Undetermined);
        (fit.has_converged && is_determined).then_some(fit).ok_or(SuitabilityError::Undetermined)
    }
}
