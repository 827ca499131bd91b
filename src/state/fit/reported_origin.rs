//! The origin to which the best fit's card, and so a newly fixed value, refers.

use super::problem::Problem;
use crate::core::models::Curve;
use crate::state::document::{FitKind, FitSettings, MAX_PARAMETER, UserCurveId};

/// The number of points on which the origin is chosen while there is no best fit.
const SAMPLE_SIZE: usize = 256;

impl FitSettings {
    /// The best fit about its reported origin. While there is none, the red curve stands in. Of
    /// several groups' fits, it is one that needs a non-zero origin, if any does.
    pub(super) fn find_reference_curve(&self, problem: &Problem) -> Curve {
        let find_reported = |problem: &Problem| {
            Some(
                problem
                    .poll_status(FitKind::Best)
                    .solution()?
                    .reported_curve(problem)
                    .curve
                    .clone(),
            )
        };
        // This solves the groups' problems too, if that is cheap.
        problem.poll_status(FitKind::Best);
        let groups = problem.groups.iter().filter_map(|group| find_reported(group));
        let reference =
            groups.reduce(
                |first, next| {
                    if first.origin == 0.0 && next.origin != 0.0 { next } else { first }
                },
            );
        if let Some(reference) = reference.or_else(|| find_reported(problem)) {
            return reference;
        }
        let red = self.curve(UserCurveId::Red);
        if self.origin == 0.0 || self.is_origin_locked() {
            return red;
        }
        let sample = problem.observations().subsample(SAMPLE_SIZE);
        red.convert_to_zero_origin(&sample, None, &[]).map_or(red, |(shifted, _)| shifted)
    }

    /// Moves the origin to the reported one, so that a value fixed next means what the card shows.
    /// A user curve that overflows about that origin is replaced by the reference curve.
    pub(super) fn adopt_reported_origin(&mut self, problem: &Problem) {
        let reference = self.find_reference_curve(problem);
        let is_bounded =
            |curve: &Curve| curve.values.iter().all(|value| value.abs() <= MAX_PARAMETER);
        let shifted = UserCurveId::ALL.map(|curve_id| {
            let curve = self.curve(curve_id).with_origin_rounded(reference.origin);
            curve.filter(is_bounded).or(Some(reference.clone()).filter(is_bounded))
        });
        if let [Some(red), Some(green)] = shifted {
            self.origin = reference.origin;
            (self.curves[0].values, self.curves[1].values) = (red.values, green.values);
        }
    }
}
