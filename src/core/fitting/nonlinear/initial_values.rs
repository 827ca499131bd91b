//! Initial values for nonlinear parameters, by dimensional analysis: random samples and grids.
//!
//! ```text
//! dimension xᵃyᵇ:  |θ| ≈ (x scale)ᵃ · (y scale)ᵇ, on a logarithmic grid with both signs
//! frequency:       cycles over the data ≤ x range / (2 · median spacing)   (Nyquist limit)
//! phase:           uniform over one period
//! ```

use std::f64::consts::{PI, TAU};

use fastrand::Rng;

use crate::core::fitting::objective::Objective;
use crate::core::formula::Dimension;
use crate::core::numeric::Interval;

const GRID_POINTS_PER_DECADE: f64 = 5.0;
const MAX_GRID_INTERVALS: f64 = 70.0;
/// The grid extends by this factor beyond the magnitudes implied by the data.
const GRID_MARGIN_FACTOR: f64 = 50.0;
const POSITION_COUNT: u32 = 32;
pub(crate) const FREQUENCIES_PER_CYCLE: f64 = 4.0;
const PHASE_COUNT: i32 = 8;
/// A fixed seed gives a problem the same solution every time.
pub(crate) const RANDOM_SEED: u64 = 1971;
const X_DIMENSION: Dimension = Dimension { x: 1.0, y: 0.0 };

/// An approximately standard normal variate: a scaled sum of three uniform ones (Irwin–Hall).
pub(crate) fn sample_normal(rng: &mut Rng) -> f64 {
    2.0 * (rng.f64() + rng.f64() + rng.f64()) - 3.0
}

/// A parameter's role in the argument of a trigonometric function.
#[derive(Clone, Copy)]
pub enum PeriodicRole {
    /// The data spans `cycles` · value^`power` cycles.
    Frequency { cycles: f64, power: f64 },
    /// Changing the parameter by `period` advances the angle by one cycle.
    Phase { period: f64 },
}

pub struct InitialValueSampler<'a> {
    objective: &'a Objective,
    x: Interval,
    /// The minimum spacing, the range and the maximum magnitude of x.
    x_scales: [f64; 3],
    y_scale: f64,
    /// The Nyquist limit, in cycles over the range of x. Higher frequencies are aliased.
    pub nyquist_cycles: f64,
}

impl<'a> InitialValueSampler<'a> {
    pub fn new(objective: &'a Objective) -> Self {
        let mut sorted = objective.observations.x.values.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted.dedup();
        let mut spacings: Vec<f64> = sorted.windows(2).map(|pair| pair[1] - pair[0]).collect();
        spacings.sort_unstable_by(f64::total_cmp);
        let x = objective.x_range();
        let or_one = |magnitude: f64| if magnitude > 0.0 { magnitude } else { 1.0 };
        let width = or_one(if spacings.is_empty() { x.max_magnitude() } else { x.width() });
        let spacing = |rank: usize| spacings.get(rank).copied().unwrap_or(width);
        Self {
            objective,
            x,
            x_scales: [spacing(0), width, or_one(x.max_magnitude())],
            y_scale: or_one(objective.y_range().max_magnitude()),
            nyquist_cycles: (width / spacing(spacings.len() / 2) / 2.0)
                .clamp(0.5, sorted.len() as f64),
        }
    }

    /// `None` if `parameter` is neither a frequency nor a phase.
    pub(crate) fn classify_periodic_role(
        &self,
        parameter: usize,
        values: &[f64],
    ) -> Option<PeriodicRole> {
        let formula = &self.objective.formula;
        let angle = formula.program().find_angle(parameter)?;
        let mut values = values.to_vec();
        let [at_one, at_two] = [1.0, 2.0].map(|value| {
            values[parameter] = value;
            formula.evaluate(&[angle.output], &values, 0.0, &[self.x.low, self.x.high]).remove(0)
        });
        let angle_range = |ends: &[f64]| (ends[1] - ends[0]).abs();
        let (cycles, power) = (
            angle_range(&at_one) / angle.period,
            (angle_range(&at_two) / angle_range(&at_one)).log2(),
        );
        if power.is_finite() && power.abs() > 0.1 {
            return Some(PeriodicRole::Frequency { cycles, power });
        }
        let period = (angle.period / (at_two[0] - at_one[0])).abs();
        let is_phase = period.is_normal() && formula.program().is_only_in_angles(parameter);
        is_phase.then_some(PeriodicRole::Phase { period })
    }

    /// Sets the frequency `parameter` to `target` cycles over the data. Does nothing to other roles.
    pub(crate) fn set_cycles(&self, parameter: usize, values: &mut [f64], target: f64) {
        if let Some(PeriodicRole::Frequency { cycles, power }) =
            self.classify_periodic_role(parameter, values)
        {
            values[parameter] = (target / cycles).powf(power.recip());
        }
    }

    /// Returns the period of `parameter`, if it is a phase.
    pub(crate) fn find_phase_period(&self, parameter: usize, values: &[f64]) -> Option<f64> {
        match self.classify_periodic_role(parameter, values)? {
            PeriodicRole::Phase { period } => Some(period),
            PeriodicRole::Frequency { .. } => None,
        }
    }

    /// Returns the indices of the phases in the angle of `parameter`, if it is a frequency.
    pub(crate) fn find_phases(&self, parameter: usize, values: &[f64]) -> Vec<usize> {
        let program = self.objective.formula.program();
        let (Some(angle), None) =
            (program.find_angle(parameter), self.find_phase_period(parameter, values))
        else {
            return Vec::new();
        };
        let is_phase = |&other: &usize| {
            program.depends_on(angle.output, other)
                && self.find_phase_period(other, values).is_some()
        };
        self.objective.nonlinear.iter().copied().filter(is_phase).collect()
    }

    /// Whether a frequency in `values` exceeds the Nyquist limit.
    pub(crate) fn is_aliased(&self, values: &[f64]) -> bool {
        self.objective.nonlinear.iter().any(|&parameter| {
            match self.classify_periodic_role(parameter, values) {
                Some(PeriodicRole::Frequency { cycles, power }) => {
                    cycles * values[parameter].abs().powf(power) > 1.001 * self.nyquist_cycles
                }
                Some(PeriodicRole::Phase { .. }) | None => false,
            }
        })
    }

    fn compute_magnitude(&self, dimension: Dimension, x_scale: f64) -> f64 {
        x_scale.powf(dimension.x) * self.y_scale.powf(dimension.y)
    }

    /// Draws a random value for each nonlinear parameter.
    pub(crate) fn sample_values(&self, rng: &mut Rng) -> Vec<f64> {
        let mut values = self.objective.fill_free_values(1.0);
        for &parameter in &self.objective.nonlinear {
            values[parameter] = self.sample_value(parameter, &values, rng);
        }
        values
    }

    /// Draws a random value for `parameter`, concentrated near the magnitude its dimension implies.
    pub(crate) fn sample_value(&self, parameter: usize, values: &[f64], rng: &mut Rng) -> f64 {
        match self.classify_periodic_role(parameter, values) {
            Some(PeriodicRole::Frequency { cycles, power }) => {
                let target = 0.25 * (4.0 * self.nyquist_cycles).powf(rng.f64());
                return (target / cycles).powf(power.recip());
            }
            Some(PeriodicRole::Phase { period }) => return (rng.f64() - 0.5) * period,
            None => {}
        }
        let dimension =
            self.objective.formula.dimensions()[parameter].unwrap_or_else(|| Dimension {
                x: (1.5 * sample_normal(rng)).round(),
                y: (0.5 * sample_normal(rng)).round(),
            });
        if dimension == X_DIMENSION && rng.f64() < 0.5 {
            return self.x.lerp(rng.f64());
        }
        let x_scale = self.x_scales[if rng.f64() < 0.7 { 1 } else { 2 }];
        // Favour characteristic scales shorter than the range of the data.
        let x_scale = x_scale * 10_f64.powf(-0.7 * rng.f64());
        let sign = if rng.f64() < 0.7 { 1.0 } else { -1.0 };
        sign * self.compute_magnitude(dimension, x_scale) * 10_f64.powf(0.6 * sample_normal(rng))
    }

    /// Returns the ordered grid for `parameter`, with the other parameters set to `values`.
    pub(crate) fn build_search_grid(&self, parameter: usize, values: &[f64]) -> Vec<f64> {
        match self.classify_periodic_role(parameter, values) {
            Some(PeriodicRole::Frequency { cycles, power }) => {
                let indices = 0..(FREQUENCIES_PER_CYCLE * self.nyquist_cycles) as u32;
                let target =
                    indices.map(|grid_index| (f64::from(grid_index) + 0.5) / FREQUENCIES_PER_CYCLE);
                target.map(|target| (target / cycles).powf(power.recip())).collect()
            }
            Some(PeriodicRole::Phase { period }) => {
                let angles = (0..PHASE_COUNT)
                    .map(|grid_index| f64::from(grid_index) * TAU / f64::from(PHASE_COUNT) - PI);
                angles.map(|angle| angle / TAU * period).collect()
            }
            None => self.build_logarithmic_grid(self.objective.formula.dimensions()[parameter]),
        }
    }

    /// Returns log-spaced magnitudes with both signs. A parameter with the dimension of x also
    /// gets positions inside and near the range of the data.
    fn build_logarithmic_grid(&self, dimension: Option<Dimension>) -> Vec<f64> {
        let dimensions = dimension.map_or_else(
            || [-2.0, 2.0].map(|x| Dimension { x, y: 0.0 }),
            |dimension| [dimension; 2],
        );
        let magnitudes = dimensions.iter().flat_map(|&dimension| {
            self.x_scales.map(|x_scale| self.compute_magnitude(dimension, x_scale))
        });
        let decades = magnitudes
            .map(|magnitude| Interval::from_point(magnitude.log10().clamp(-290.0, 290.0)));
        let decades = decades.reduce(Interval::union).unwrap_or(Interval::from_point(0.0));
        let decades = Interval::new(
            decades.low - GRID_MARGIN_FACTOR.log10(),
            decades.high + GRID_MARGIN_FACTOR.log10(),
        );
        let interval_count =
            (decades.width() * GRID_POINTS_PER_DECADE).min(MAX_GRID_INTERVALS) as u32;
        let grid_value =
            |index: u32| 10_f64.powf(decades.lerp(f64::from(index) / f64::from(interval_count)));
        let mut grid: Vec<f64> = (0..=interval_count).map(grid_value).collect();
        if dimension == Some(X_DIMENSION) {
            let within = (0..POSITION_COUNT)
                .map(|index| (f64::from(index) + 0.5) / f64::from(POSITION_COUNT));
            let beyond =
                [0.01, 0.1, 0.3, 1.0, 3.0].into_iter().flat_map(|margin| [-margin, 1.0 + margin]);
            grid.extend(within.chain(beyond).map(|fraction| self.x.lerp(fraction)));
        }
        grid.extend(grid.clone().into_iter().map(|value| -value));
        grid.sort_unstable_by(f64::total_cmp);
        grid
    }
}
