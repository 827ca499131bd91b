//! The definitions of the error measures, used by cards, rankings and exports. For e = y − ŷ:
//!
//! ```text
//! MSE = mean(e²)    RMSE = √MSE    MAE = mean|e|    R² = 1 − MSE / var(y)
//! MAPE = mean|e/y|    RMSLE = √mean((ln(1 + y) − ln(1 + ŷ))²)
//! bias = mean(e)    median error = median|e|    largest error = max|e|
//! ```

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::comparison::compare_scores;
use super::losses::{
    self, compute_absolute_error, compute_relative_error, compute_squared_error,
    compute_squared_log_error,
};
use super::paired_difference::{PairedDifference, PairedPredictions};
use super::scores::Scores;
use crate::core::numeric::Interval;
use crate::core::text::{format_r_squared, format_score, format_squared_unit};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    #[default]
    Mse,
    Rmse,
    Mae,
    RSquared,
    Mape,
    Rmsle,
    Bias,
    MedianError,
    LargestError,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Minimise,
    Maximise,
    MinimiseMagnitude,
}

/// The values for which a measure is undefined.
#[derive(Clone, Copy)]
pub struct InvalidDomain {
    pub contains: fn(f64) -> bool,
    /// A description of the invalid values, such as "0".
    pub description: &'static str,
    /// Whether the restriction applies to predictions as well as actual values.
    pub applies_to_predictions: bool,
    /// The operation that is undefined for these values, as a user-facing clause.
    pub reason: &'static str,
}

/// A measure's metadata and its compute and format functions.
struct MeasureDefinition {
    name: &'static str,
    /// A user-facing definition and usage guidance.
    description: &'static str,
    direction: Direction,
    /// Derives the measure's unit from the unit of an error.
    unit: fn(&str) -> String,
    format_value: fn(f64) -> String,
    compute: fn(&Predictions) -> Option<f64>,
    /// Computes the confidence interval of the difference between two models.
    interval: fn(&PairedPredictions) -> Option<Interval>,
    invalid_domain: Option<InvalidDomain>,
}

/// The inputs for computing a measure.
#[derive(Clone, Copy)]
pub struct Predictions<'a> {
    pub scores: Scores,
    /// The variance of the actual values.
    pub variance: f64,
    /// The actual and predicted values. If `None`, measures not derivable from `scores` are
    /// undefined.
    pub rows: Option<[&'a [f64]; 2]>,
}

/// The definition of MAE, which also supplies the default fields of the other measures.
const MAE: MeasureDefinition = MeasureDefinition {
    name: "MAE",
    description: "Mean absolute error: forgiving of outliers",
    direction: Direction::Minimise,
    unit: str::to_owned,
    format_value: format_score,
    compute: |input| Some(input.scores.mae),
    interval: |pair| pair.compute_loss_interval(1.0, compute_absolute_error),
    invalid_domain: None,
};

impl Measure {
    pub const ALL: [Self; 9] = [
        Self::Mse,
        Self::Rmse,
        Self::Mae,
        Self::RSquared,
        Self::Mape,
        Self::Rmsle,
        Self::Bias,
        Self::MedianError,
        Self::LargestError,
    ];
    /// The measures that are always displayed. They derive from `Scores` without another pass.
    pub const PRIMARY: [Self; 4] = [Self::Mse, Self::Rmse, Self::Mae, Self::RSquared];

    fn definition(self) -> MeasureDefinition {
        match self {
            Self::Mse => MeasureDefinition {
                name: "MSE",
                description: "Mean squared error: large misses count most",
                unit: format_squared_unit,
                compute: |input| Some(input.scores.mse),
                interval: |pair| pair.compute_loss_interval(1.0, compute_squared_error),
                ..MAE
            },
            Self::Rmse => MeasureDefinition {
                name: "RMSE",
                description: "Root mean squared error, in the data’s own unit",
                compute: |input| Some(input.scores.rmse()),
                interval: |pair| {
                    pair.compute_loss_interval(pair.sum_of_roots(), compute_squared_error)
                },
                ..MAE
            },
            Self::Mae => MAE,
            Self::RSquared => MeasureDefinition {
                name: "R²",
                description: "1 is perfect; guessing the mean gets 0",
                direction: Direction::Maximise,
                unit: |_| String::new(),
                format_value: format_r_squared,
                compute: |input| input.scores.r_squared(input.variance),
                interval: |pair| pair.compute_loss_interval(pair.variance, compute_squared_error),
                ..MAE
            },
            Self::Mape => MeasureDefinition {
                name: "MAPE",
                description: "Mean absolute percentage error. Suits values well above zero",
                unit: |_| String::new(),
                format_value: |fraction| format!("{}%", format_score(100.0 * fraction)),
                compute: |input| losses::compute_mape(input.rows?),
                interval: |pair| pair.compute_loss_interval(1.0, compute_relative_error),
                invalid_domain: Some(InvalidDomain {
                    contains: |value| value == 0.0,
                    description: "0",
                    applies_to_predictions: false,
                    reason: "it divides by each actual value",
                }),
                ..MAE
            },
            Self::Rmsle => MeasureDefinition {
                name: "RMSLE",
                description: "The RMSE of ln(1 + value). Suits counts and prices, where ratios matter",
                unit: |_| String::new(),
                compute: |input| losses::compute_rmsle(input.rows?),
                interval: |pair| {
                    pair.compute_loss_interval(pair.sum_of_roots(), compute_squared_log_error)
                },
                invalid_domain: Some(InvalidDomain {
                    contains: |value| value <= -1.0,
                    description: "at or below −1",
                    applies_to_predictions: true,
                    reason: "it takes ln(1 + value)",
                }),
                ..MAE
            },
            Self::Bias => MeasureDefinition {
                name: "Bias",
                description: "The mean residual: above zero, predictions run low. Suits totals and budgets",
                direction: Direction::MinimiseMagnitude,
                compute: |input| losses::compute_bias(input.rows?),
                interval: |pair| pair.compute_bias_interval(),
                ..MAE
            },
            Self::MedianError => MeasureDefinition {
                name: "Median error",
                description: "Half of the residuals are smaller in size. Suits data with a few wild rows",
                compute: |input| losses::compute_median_error(input.rows?),
                interval: |pair| pair.compute_median_interval(),
                ..MAE
            },
            Self::LargestError => MeasureDefinition {
                name: "Largest error",
                description: "The worst miss. Suits work in which one bad prediction is too many",
                compute: |input| losses::compute_max_error(input.rows?),
                interval: |_| None,
                ..MAE
            },
        }
    }

    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// The name for use mid-sentence: lower case unless it is an acronym.
    pub fn inline_name(self) -> String {
        match self.name().contains(char::is_lowercase) {
            true => self.name().to_ascii_lowercase(),
            false => self.name().into(),
        }
    }

    /// The stable id used in saved documents and DOM ids. It is not in `MeasureDefinition`, so that
    /// saving a document links no measure's code.
    pub fn id(self) -> &'static str {
        match self {
            Self::Mse => "mse",
            Self::Rmse => "rmse",
            Self::Mae => "mae",
            Self::RSquared => "r2",
            Self::Mape => "mape",
            Self::Rmsle => "rmsle",
            Self::Bias => "bias",
            Self::MedianError => "median-error",
            Self::LargestError => "largest-error",
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|measure| measure.id() == id)
    }

    /// A one-line definition with usage guidance.
    pub fn description(self) -> &'static str {
        self.definition().description
    }

    pub fn direction(self) -> Direction {
        self.definition().direction
    }

    pub fn invalid_domain(self) -> Option<InvalidDomain> {
        self.definition().invalid_domain
    }

    /// The measure's unit, given `error_unit`. Empty for a dimensionless measure.
    pub fn unit(self, error_unit: &str) -> String {
        (self.definition().unit)(error_unit)
    }

    /// Formats `value` for display.
    pub fn format_value(self, value: f64) -> String {
        (self.definition().format_value)(value)
    }

    /// Whether it is a fraction that is shown as a percentage.
    pub fn is_percentage(self) -> bool {
        self.format_value(0.0).ends_with('%')
    }

    /// Computes the measure for `predictions`. `None` if it is undefined.
    pub fn compute(self, predictions: &Predictions) -> Option<f64> {
        (self.definition().compute)(predictions)
    }

    /// The distance of `value` from the measure's value for perfect predictions.
    pub fn distance_from_ideal(self, value: f64) -> f64 {
        match self.direction() {
            Direction::Minimise | Direction::MinimiseMagnitude => value.abs(),
            Direction::Maximise => 1.0 - value,
        }
    }

    /// `Less` when `left` is the better value, and `Equal` for a tie.
    pub fn compare_values(self, left: f64, right: f64) -> Ordering {
        compare_scores(self.distance_from_ideal(left), self.distance_from_ideal(right))
    }

    /// The second model's score deficit relative to the first. Each entry includes its score.
    pub fn compute_paired_difference(
        self,
        pair: [(&Predictions, f64); 2],
    ) -> Option<PairedDifference> {
        let [(leader, leader_value), (other, other_value)] = pair;
        let pairing = PairedPredictions {
            actual: leader.rows?[0],
            predicted: [leader.rows?[1], other.rows?[1]],
            values: [leader_value, other_value],
            variance: leader.variance,
        };
        let interval = (self.definition().interval)(&pairing);
        Some(match self.compare_values(leader_value, other_value) {
            Ordering::Equal => PairedDifference {
                estimate: 0.0,
                interval: interval.map(|interval| interval.union(Interval::from_point(0.0))),
            },
            Ordering::Less | Ordering::Greater => PairedDifference {
                estimate: self.distance_from_ideal(other_value)
                    - self.distance_from_ideal(leader_value),
                interval,
            },
        })
    }
}
