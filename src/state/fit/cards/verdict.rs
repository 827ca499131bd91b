//! Which of the user's curves fits better, how close it is to the best, and what to try next.

use super::decomposition::{decompose_mse, describe_main_error};
use crate::core::measures::decomposition::MseDecomposition;
use crate::core::measures::{compare_scores, compute_variance};
use crate::core::text::format_percent;
use crate::state::display::Computed;
use crate::state::document::{Preset, RANDOM_TITLE, UserCurveId};
use crate::state::fit::analysis::{FitAnalysis, VisibleCurve};
use crate::state::fit::initial_curves::compute_mse_tolerance;

/// A curve counts as optimal if its excess loss is within this fraction of the tolerance.
const OPTIMAL_TOLERANCE_FRACTION: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FitQuality {
    Far,
    Close,
    Optimal,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FitVerdict {
    /// The curve whose name the headline starts with.
    pub best_curve_id: Option<UserCurveId>,
    pub headline: String,
    pub detail: String,
    /// The other curve with its advice, for when only that curve's sliders are shown.
    runner_up: Option<(UserCurveId, String)>,
    pub quality: FitQuality,
    /// True on synthetic practice data, where a new round can start at any time.
    pub offers_new_points: bool,
}

/// A curve's loss relative to the best fit's.
struct LossGap {
    quality: FitQuality,
    excess: f64,
    min_loss: f64,
}

fn get_loss(analysis: &FitAnalysis, visible: &VisibleCurve) -> Computed<f64> {
    match analysis.problem.is_weighted() {
        true => visible.scores.training.map(|scores| scores.loss()),
        false => visible.scores.mse,
    }
}

fn compute_loss_gap(analysis: &FitAnalysis, loss: f64) -> Option<LossGap> {
    let (problem, best) = (&analysis.problem, analysis.best.fit().map(|fit| fit.scores));
    // With one point or constant x, the minimum MSE is known although the best line is not unique.
    let moments = problem
        .moments
        .filter(|_| !problem.is_weighted() && !analysis.settings.has_fixed_parameters());
    let (min_loss, mse) =
        best.map(|best| (best.loss(), best.mse)).or(moments.map(|m| (m.min_mse, m.min_mse)))?;
    let variance_y = match problem.moments {
        Some(moments) => moments.variance_y,
        None => compute_variance(&problem.observations().subsample(2_000).y.values)?,
    };
    let tolerance =
        compute_mse_tolerance(mse, variance_y) * if mse > 0.0 { min_loss / mse } else { 1.0 };
    let excess = if compare_scores(loss, min_loss).is_le() { 0.0 } else { loss - min_loss };
    let quality = match excess {
        _ if excess <= OPTIMAL_TOLERANCE_FRACTION * tolerance => FitQuality::Optimal,
        _ if excess <= tolerance => FitQuality::Close,
        _ => FitQuality::Far,
    };
    Some(LossGap { quality, excess, min_loss })
}

/// Returns a phrase such as `a little too steep`.
fn describe_line_error(decomposition: &MseDecomposition) -> Option<String> {
    let direction = describe_main_error(decomposition)?;
    let is_slight = decomposition.slope_term.max(decomposition.offset_term) / decomposition.total()
        < 0.15
        && direction.starts_with("too");
    Some(format!("{}{direction}", if is_slight { "a little " } else { "" }))
}

impl FitVerdict {
    fn from_message(headline: &str, detail: &str) -> Self {
        Self {
            best_curve_id: None,
            headline: headline.into(),
            detail: detail.into(),
            runner_up: None,
            quality: FitQuality::Far,
            offers_new_points: false,
        }
    }

    /// Returns the advice for `selected_id`, or for the better curve if none is selected.
    pub fn get_advice(&self, selected_id: Option<UserCurveId>) -> &str {
        let runner_up = self.runner_up.as_ref().filter(|(id, _)| Some(*id) == selected_id);
        runner_up.map_or(&self.detail, |(_, advice)| advice)
    }

    /// `None` when no user curve is visible, or the rules hide the MSE.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let users = analysis
            .user_curves()
            .map(|(curve_id, visible)| (curve_id, visible, get_loss(analysis, visible)));
        let mut users: Vec<_> = users.collect();
        users.first().filter(|_| !analysis.rules.hide_mse)?;
        if !analysis.problem.can_score() {
            return Some(Self::from_message(
                "Nothing to score.",
                match analysis.problem.point_count() {
                    0 => "There are no points. Type some into the table.",
                    _ => "Some rows must be mended or left out first.",
                },
            ));
        }
        if users.iter().any(|user| user.2 == Computed::Pending) {
            return Some(Self::from_message("Scoring…", "The verdict comes when you let go."));
        }
        let value = |loss: Computed<f64>| loss.ready().unwrap_or(f64::MAX);
        if value(users[users.len() - 1].2) < value(users[0].2) {
            users.reverse();
        }
        let (best_curve_id, visible, Computed::Ready(lowest)) = users[0] else {
            return Some(Self::from_message(
                "Too far off to score.",
                &format!("Bring a {} nearer the points.", analysis.curve_noun()),
            ));
        };
        let second_loss = users.get(1).map(|user| value(user.2));
        let gap = compute_loss_gap(analysis, lowest).filter(|_| analysis.rules.shows_hints());
        let is_tie = second_loss.is_some_and(|other| compare_scores(lowest, other).is_eq());
        let (noun, quality) =
            (analysis.curve_noun(), gap.as_ref().map_or(FitQuality::Far, |s| s.quality));
        let headline = match (quality, second_loss) {
            (FitQuality::Optimal, _) if is_tie => format!("Both have found the best {noun}!"),
            (FitQuality::Optimal, _) => format!(" has found the best {noun}!"),
            _ if is_tie => "It’s a tie.".into(),
            (_, Some(_)) if lowest == 0.0 => " fits better, by 100%.".into(),
            (_, Some(other)) => format!(
                " fits better, by {}.",
                format_percent((1.0 - lowest / other).min(1.0 - f64::EPSILON))
            ),
            (FitQuality::Close, None) => " is very close.".into(),
            (FitQuality::Far, None) if gap.is_some() => " can do better.".into(),
            (FitQuality::Far, None) => return None,
        };
        let is_only_curve = second_loss.is_none();
        let runner_up = users.get(1).and_then(|&(curve_id, visible, loss)| {
            let gap = gap.as_ref().and(compute_loss_gap(analysis, loss.ready()?))?;
            Some((curve_id, format_runner_up_advice(analysis, visible, &gap)))
        });
        Some(Self {
            runner_up,
            best_curve_id: (!is_tie).then_some(best_curve_id),
            headline,
            detail: gap.map_or_else(String::new, |gap| {
                format_advice(analysis, visible, &gap, is_only_curve)
            }),
            quality,
            offers_new_points: is_practice_data(analysis),
        })
    }
}

fn is_practice_data(analysis: &FitAnalysis) -> bool {
    let dataset = &analysis.dataset;
    !analysis.rules.lock_data
        && (dataset.preset == Some(Preset::SixPoints) || dataset.title == RANDOM_TITLE)
}

fn format_runner_up_advice(
    analysis: &FitAnalysis,
    visible: &VisibleCurve,
    gap: &LossGap,
) -> String {
    let name = visible.curve_id.name();
    let hint = decompose_mse(analysis, &visible.curve).as_ref().and_then(describe_line_error);
    match (gap.quality, hint) {
        (FitQuality::Optimal, _) => format!("{name} has found it too."),
        (FitQuality::Close | FitQuality::Far, Some(hint)) => format!("{name} is {hint}."),
        (FitQuality::Close, None) => format!("{name} is very close."),
        (FitQuality::Far, None) => {
            format!("Move one of {name}’s sliders at a time, and keep what helps.")
        }
    }
}

fn format_advice(
    analysis: &FitAnalysis,
    visible: &VisibleCurve,
    gap: &LossGap,
    is_only_curve: bool,
) -> String {
    let (name, noun) = (analysis.loss_name(), analysis.curve_noun());
    let excess_percent = || format_percent(gap.excess / gap.min_loss);
    let hint = decompose_mse(analysis, &visible.curve).as_ref().and_then(describe_line_error);
    match (gap.quality, hint) {
        (FitQuality::Optimal, _) if gap.min_loss + gap.excess == 0.0 => {
            "A perfect fit: every residual is zero.".into()
        }
        (FitQuality::Optimal, _) if gap.excess <= 1e-5 * gap.min_loss => {
            format!(
                "It is the least-squares regression {noun}. What is left of the {name} is scatter."
            )
        }
        (FitQuality::Optimal, _) if gap.excess > 0.01 * gap.min_loss => {
            format!("You could not tell it from the {noun} of least {name} by eye.")
        }
        (FitQuality::Optimal, _) => {
            format!("Its {name} is {} above the lowest possible.", excess_percent())
        }
        (_, Some(hint)) if is_only_curve => format!("It is {hint}."),
        (FitQuality::Close, Some(hint)) => format!("It is very close, and just {hint}."),
        (FitQuality::Far, Some(hint)) => format!("It can do better still: it is {hint}."),
        (_, None) if gap.excess < 9.0 * gap.min_loss => {
            format!("Its {name} is {} above the lowest possible.", excess_percent())
        }
        (_, None) => "Move one slider at a time, and keep what helps.".into(),
    }
}
