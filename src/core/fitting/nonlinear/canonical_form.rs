//! Selects one of the parameter vectors that give the same curve.

use super::components::ComponentModel;
use super::initial_values::InitialValueSampler;
use super::variable_projection::{Candidate, VariableProjection};

/// Candidates whose residual norms agree within this relative tolerance are the same curve.
const EQUIVALENCE_TOLERANCE: f64 = 1e-9;

struct Canonicaliser<'a, 'b> {
    projection: &'a mut VariableProjection<'b>,
    phases: Vec<usize>,
    current: Candidate,
}

impl Canonicaliser<'_, '_> {
    /// Counts negative values, excluding phases: first in other parameters, then in offsets.
    fn count_negatives(&self, values: &[f64]) -> [usize; 2] {
        let program = self.projection.objective.formula.program();
        let mut counts = [0; 2];
        for (parameter, &value) in values.iter().enumerate() {
            if value < 0.0 && !self.phases.contains(&parameter) {
                counts[usize::from(program.is_offset(parameter))] += 1;
            }
        }
        counts
    }

    /// Applies `transform` if it preserves the curve and adds no negative values.
    fn try_transform(&mut self, transform: &dyn Fn(&mut [f64])) {
        let mut values = self.current.values.clone();
        transform(&mut values);
        if let Some(other) = self.projection.evaluate_candidate(values)
            && self.count_negatives(&other.values) <= self.count_negatives(&self.current.values)
            && self.projection.is_within_tolerance(&other, EQUIVALENCE_TOLERANCE, &self.current)
            && self.projection.is_within_tolerance(&self.current, EQUIVALENCE_TOLERANCE, &other)
        {
            self.current = other;
        }
    }

    /// Negates all of `parameters`, if the first is negative.
    fn try_negation(&mut self, parameters: &[usize]) {
        if self.current.values[parameters[0]] < 0.0 {
            self.try_transform(&|values| {
                parameters.iter().for_each(|&index| values[index] *= -1.0)
            });
        }
    }

    /// Shifts `phase` by quarters of `period`. The smallest magnitude is tried last, so it wins ties.
    fn reduce_phase(&mut self, phase: usize, period: f64) {
        let quarter = period / 4.0;
        let nearest =
            self.current.values[phase] - quarter * (self.current.values[phase] / quarter).round();
        for shift in [-2.0, 1.0, -1.0, 0.0] {
            let shifted = nearest + shift * quarter * nearest.signum();
            self.try_transform(&|values| values[phase] = shifted);
        }
    }
}

/// Among equivalent parameter vectors, selects the one with the fewest negative values and the
/// smallest phases. Interchangeable terms, such as two exponentials, peaks or waves, are ordered as
/// in `reference`, or ascending without one.
pub(crate) fn canonicalise_parameters(
    projection: &mut VariableProjection,
    sampler: &InitialValueSampler,
    candidate: Candidate,
    reference: Option<&[f64]>,
) -> Candidate {
    let objective = projection.objective;
    let (phases, others): (Vec<usize>, Vec<usize>) = (objective.nonlinear.iter())
        .partition(|&&parameter| sampler.find_phase_period(parameter, &candidate.values).is_some());
    let model = ComponentModel::new(objective);
    // Each parameter, followed by its widths or phases.
    let list_group = |&parameter: &usize| {
        let phases = sampler.find_phases(parameter, &candidate.values);
        [&[parameter], model.get_widths(parameter), &phases].concat()
    };
    let groups: Vec<Vec<usize>> = others.iter().map(list_group).collect();
    let mut canonicaliser =
        Canonicaliser { projection, phases: phases.clone(), current: candidate };
    for (&parameter, group) in others.iter().zip(&groups) {
        canonicaliser.try_negation(&[parameter]);
        canonicaliser.try_negation(group);
        for &other in others.iter().filter(|&&other| other > parameter) {
            if canonicaliser.current.values[other] < 0.0 {
                canonicaliser.try_negation(&[parameter, other]);
            }
        }
    }
    for (index, first) in groups.iter().enumerate() {
        for second in &groups[index + 1..] {
            let is_ascending = |values: &[f64]| values[first[0]] <= values[second[0]];
            if is_ascending(&canonicaliser.current.values) != reference.is_none_or(is_ascending) {
                canonicaliser.try_transform(&|values| {
                    first.iter().zip(second).for_each(|(&left, &right)| values.swap(left, right));
                });
            }
        }
    }
    for phase in phases {
        if let Some(period) = sampler.find_phase_period(phase, &canonicaliser.current.values) {
            canonicaliser.reduce_phase(phase, period);
        }
    }
    canonicaliser.current
}
