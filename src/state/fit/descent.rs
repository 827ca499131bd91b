//! A gradient descent run that updates one user line.

use super::actions::FitAction;
use super::analysis::FitAnalysis;
use super::problem::{FitStatus, Problem};
use crate::core::fitting::gradient_descent::{
    DescentStatus, GradientDescent, MAX_STEPS, Scaling, StallReason,
};
use crate::core::models::{Curve, INTERCEPT, SLOPE};
use crate::core::numeric::{Line, Shared, round_to_exponent};
use crate::core::text::{format_count_with_noun, format_for_input, format_score};
use crate::state::document::{CurveId, UserCurveId};

/// A run with a requested step count animates this many steps singly, and the rest in batches.
const UNBATCHED_STEPS: usize = 20;
const MAX_BATCHES: u32 = 80;

/// The indices of the iterates to display, of `iterate_count` in all: about `MAX_STEPS` at most,
/// including the last. The stride is odd, so that a zigzag stays visible.
pub fn iter_displayed_steps(iterate_count: usize) -> impl Iterator<Item = usize> {
    let last = iterate_count.saturating_sub(1);
    let stride = last.div_ceil(MAX_STEPS) | 1;
    (0..=last).filter(move |&step| step < UNBATCHED_STEPS || step % stride == 0 || step == last)
}

#[derive(Clone, Debug, PartialEq)]
pub struct DescentRun {
    pub curve_id: UserCurveId,
    pub descent: GradientDescent,
    problem: Shared<Problem>,
    /// The curve that the last step set.
    last_curve: Curve,
}

impl DescentRun {
    /// Returns the user line that a descent would update. It may be hidden.
    pub(crate) fn select_curve(analysis: &FitAnalysis) -> UserCurveId {
        let active_id =
            analysis.active_curve().and_then(|visible| visible.curve_id.user_curve_id());
        active_id.or(analysis.settings.visible_curve_ids().next()).unwrap_or_default()
    }

    /// Returns the reason that gradient descent is unavailable, if any.
    pub(crate) fn find_blocking_reason(analysis: &FitAnalysis) -> Option<&'static str> {
        match &analysis.best {
            _ if analysis.settings.model.linearising_transform().is_none() => Some(
                "The landscape and descent are for a line, or a model that logarithms make one.",
            ),
            FitStatus::Infeasible(reason) => Some(reason),
            _ if analysis.settings.has_fixed_parameters() => {
                Some("Descent moves the slope and the intercept, so neither may be held.")
            }
            FitStatus::Pending | FitStatus::Solved(_) | FitStatus::Stopped(_) => None,
        }
    }

    /// Returns a new run and the actions to apply before its first step: show the line, and move it
    /// away from the minimum if it has already converged.
    pub fn start(analysis: &FitAnalysis) -> Option<(Self, Vec<FitAction>)> {
        let moments =
            analysis.problem.moments.filter(|_| Self::find_blocking_reason(analysis).is_none())?;
        let (curve_id, settings) = (Self::select_curve(analysis), &analysis.settings);
        let create_descent = |curve: &Curve| {
            GradientDescent::with_scaling(&moments, curve.line()?, settings.descent_scaling)
        };
        let mut curve = settings.curve(curve_id);
        if create_descent(&curve)?.status() == DescentStatus::Converged {
            let positions = settings.sliders.iter().zip([0.2, 0.3]);
            curve.values = positions
                .map(|(slider, fraction)| slider.snap(slider.range.lerp(fraction)))
                .collect();
        }
        let actions = vec![
            FitAction::SetHidden(curve_id, false),
            FitAction::SetCurve(curve_id, curve.clone()),
        ];
        let run = Self {
            curve_id,
            descent: create_descent(&curve)?.with_requested_steps(settings.descent_steps),
            problem: analysis.problem.clone(),
            last_curve: curve,
        };
        Some((run, actions))
    }

    pub(crate) fn would_diverge(analysis: &FitAnalysis) -> bool {
        let max_rate = analysis
            .problem
            .moments
            .map(|moments| analysis.settings.descent_scaling.critical_rate(&moments));
        max_rate.is_some_and(|max_rate| analysis.settings.learning_rate >= max_rate)
    }

    /// Returns the text alternative of the loss chart.
    pub(crate) fn describe_chart(&self) -> String {
        let errors = self.descent.mse_history();
        let (first, last) = (format_score(errors[0]), format_score(errors[errors.len() - 1]));
        format!(
            "MSE by step: from {first} to {last} in {}.",
            format_count_with_noun(errors.len() - 1, "step")
        )
    }

    pub fn is_in_progress(&self) -> bool {
        self.descent.status() == DescentStatus::Descending
    }

    /// Runs the iterations of one animation frame.
    pub fn advance_frame(&mut self, analysis: &FitAnalysis) -> FitAction {
        let requested_steps =
            self.descent.requested_steps().filter(|_| self.descent.step_count() >= UNBATCHED_STEPS);
        for _ in 1..requested_steps.map_or(1, |count| count.div_ceil(MAX_BATCHES)) {
            self.descent.step(analysis.settings.learning_rate);
        }
        self.step(analysis)
    }

    /// Runs one iteration. The resulting line is rounded, since all its digits are displayed.
    pub fn step(&mut self, analysis: &FitAnalysis) -> FitAction {
        self.descent.step(analysis.settings.learning_rate);
        let (exact, sliders) = (self.descent.line(), &analysis.settings.sliders);
        let best =
            analysis.best.solution().filter(|_| self.descent.status() == DescentStatus::Converged);
        let rounded_line = Line {
            slope: round_to_exponent(exact.slope, sliders[SLOPE].step_exponent - 2),
            intercept: round_to_exponent(exact.intercept, sliders[INTERCEPT].step_exponent - 2),
            ..exact
        };
        let curve = match best {
            Some(best) => best.rounded_curve(&self.problem).clone(),
            None => Curve::from_line(analysis.settings.model.clone(), rounded_line),
        };
        let mut settings = analysis.settings.clone();
        settings.set_curve(self.curve_id, &curve);
        self.last_curve = settings.curve(self.curve_id);
        FitAction::SetCurve(self.curve_id, curve)
    }

    /// Whether the problem, scaling, step count and curve are unchanged since this run's last step.
    pub fn is_current(&self, analysis: &FitAnalysis) -> bool {
        analysis.problem == self.problem
            && analysis.settings.descent_scaling == self.descent.scaling()
            && analysis.settings.descent_steps == self.descent.requested_steps()
            && Self::select_curve(analysis) == self.curve_id
            && analysis
                .find_curve(CurveId::User(self.curve_id))
                .is_some_and(|user| user.curve == self.last_curve)
    }

    /// Returns the status message. `run` is the latest run, if `is_current` holds for it.
    pub(crate) fn format_status(
        run: Option<&Self>,
        is_running: bool,
        analysis: &FitAnalysis,
    ) -> String {
        let scaling = analysis.settings.descent_scaling;
        let Some(moments) =
            analysis.problem.moments.filter(|_| Self::find_blocking_reason(analysis).is_none())
        else {
            return Self::find_blocking_reason(analysis).unwrap_or_default().into();
        };
        let stable_rate = format_for_input(scaling.compute_stable_rate(&moments));
        let Some(descent) = run.map(|run| &run.descent) else {
            return match scaling {
                Scaling::Standardised => {
                    "It walks downhill on standardised x and y, so one rate suits any units.".into()
                }
                Scaling::Unscaled => format!(
                    "On the data as it is, the valley is long and narrow. Try a rate of {stable_rate}, and watch it zigzag."
                ),
            };
        };
        let steps = format_count_with_noun(descent.step_count(), "step");
        match (descent.status(), descent.stall_reason()) {
            (DescentStatus::Descending, _) if is_running => "Descending…".into(),
            (DescentStatus::Descending, _) => format!("Paused after {steps}."),
            (DescentStatus::Converged, _) => {
                format!("Reached the bottom in {steps}. Run it again to start from a bad line.")
            }
            (DescentStatus::Completed, _) if descent.is_at_minimum() => {
                format!("Took {steps}, and is at the bottom.")
            }
            (DescentStatus::Completed, _) => {
                format!("Took {steps}, and is not at the bottom. Run it again to go on from here.")
            }
            (DescentStatus::Diverged, _) => format!(
                "Stopped: it diverged. The learning rate was too high, so each step overshot by more. Try {stable_rate} or less."
            ),
            (DescentStatus::Stalled, Some(StallReason::RateTooLow)) => {
                format!("Stopped after {steps}: the learning rate was too low to get there.")
            }
            (DescentStatus::Stalled, Some(StallReason::IllConditioned)) => format!(
                "Stopped after {steps}: any rate that is safe across this valley crawls along it. That is why features are scaled."
            ),
            (DescentStatus::Stalled, Some(StallReason::Oscillating) | None) => {
                format!(
                    "Stopped: each step just jumped across the valley. Try a rate of {stable_rate} or less."
                )
            }
        }
    }
}
