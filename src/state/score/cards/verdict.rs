//! Which model is best, and whether its paired difference is statistically significant.

use super::measure_tiles::{format_difference, format_difference_unit};
use super::notes::describe_missing_scores;
use crate::core::measures::{Direction, Measure, PairedDifference};
use crate::core::text::{format_count, format_count_with_noun, format_percent};
use crate::state::display::format_with_unit;
use crate::state::score::analysis::ScoreAnalysis;
use crate::state::score::ranking::RankingEntry;

pub const INDEPENDENCE_NOTE: &str = "Intervals are paired by row, and assume that the rows are \
    independent. In a time series they may be too narrow.";

#[derive(Clone, Debug, PartialEq)]
pub struct ComparisonVerdict {
    pub headline: String,
    pub detail: String,
}

/// "lower", as in "its MSE is lower".
fn describe_direction(measure: Measure) -> &'static str {
    match measure.direction() {
        Direction::Minimise => "lower",
        Direction::Maximise => "higher",
        Direction::MinimiseMagnitude => "nearer zero",
    }
}

/// Explains why a paired difference has no confidence interval.
fn describe_missing_interval(analysis: &ScoreAnalysis) -> String {
    match (analysis.ranking.measure, analysis.comparison.rows.len()) {
        (Measure::LargestError, _) => {
            "That rests on one row, so it has no confidence interval.".into()
        }
        (_, 1) => "One row can’t show whether that is chance.".into(),
        (_, rows) => {
            format!(
                "{} are too few for a confidence interval.",
                format_count_with_noun(rows, "row")
            )
        }
    }
}

/// Returns the verdict for `best` against `second`, given their paired difference `gap`.
fn compare_pair(
    analysis: &ScoreAnalysis,
    [best, second]: [&RankingEntry; 2],
    gap: PairedDifference,
) -> Option<ComparisonVerdict> {
    let measure = analysis.ranking.measure;
    let (name, measure_name, direction) =
        (analysis.model_name(&best.model), measure.inline_name(), describe_direction(measure));
    let (other, is_baseline) = match analysis.model_name(&second.model) {
        other if second.model.is_baseline() => (other.to_ascii_lowercase(), true),
        other => (other.into(), false),
    };
    let margin = match measure.direction() {
        Direction::Minimise => format_percent(gap.estimate / second.value?),
        Direction::Maximise | Direction::MinimiseMagnitude => {
            let unit = format_difference_unit(analysis, measure);
            format_with_unit(&format_difference(measure, gap).format_value(), &unit)
        }
    };
    let comparison = format!("{margin} {direction} than that of {other}");
    let inconclusive = |reason: &str| ComparisonVerdict {
        headline: "Too close to call.".into(),
        detail: format!("The {measure_name} of {name} is {comparison}{reason}"),
    };
    Some(match gap.interval {
        Some(_) if gap.is_significant() => ComparisonVerdict {
            headline: match is_baseline {
                true => format!("{name} beats {other}."),
                false => format!("{name} scores best."),
            },
            detail: format!("Its {measure_name} is {comparison}."),
        },
        Some(_) => inconclusive(", but the 95% confidence interval of that gap spans zero."),
        None if measure == Measure::LargestError => ComparisonVerdict {
            headline: format!("{name} has the least {measure_name}."),
            detail: format!("It is {comparison}. {}", describe_missing_interval(analysis)),
        },
        None => inconclusive(&format!(". {}", describe_missing_interval(analysis))),
    })
}

fn compare_models(analysis: &ScoreAnalysis, best: &RankingEntry) -> Option<ComparisonVerdict> {
    let ranking = &analysis.ranking;
    let mut others = ranking.models().filter(|model| model.difference.is_some());
    let tied = others.clone().filter(|second| second.rank == best.rank);
    let nearest = others.clone().next()?;
    let [name, other] = [best, nearest].map(|model| analysis.model_name(&model.model));
    let headline = match tied.count() {
        0 => {
            // A lower-ranked model with a higher variance may be the one whose interval spans 0.
            let unresolved =
                others.find(|second| second.difference.is_some_and(|gap| !gap.is_significant()));
            let second = unresolved.unwrap_or(nearest);
            return compare_pair(analysis, [best, second], second.difference?);
        }
        1 => format!("{name} and {other} tie for best."),
        tie_count => format!("{} models tie for best.", format_count(tie_count + 1)),
    };
    let detail = format!("They have the same {}.", ranking.measure.inline_name());
    Some(ComparisonVerdict { headline, detail })
}

impl ComparisonVerdict {
    /// `None` when nothing is scored, or the actual column is unconfirmed.
    pub fn new(analysis: &ScoreAnalysis) -> Option<Self> {
        let ranking = &analysis.ranking;
        let best = ranking.best_entry().filter(|_| !analysis.needs_actual_column())?;
        let (baseline, name) = (ranking.baseline()?, analysis.model_name(&best.model));
        let (model_verdict, measure_name) =
            (compare_models(analysis, best), ranking.measure.inline_name());
        let Some(gap) = baseline.difference else {
            return model_verdict;
        };
        match model_verdict {
            // The baseline's bias is zero by construction, whatever its other errors.
            model_verdict if ranking.measure == Measure::Bias => {
                Some(model_verdict.unwrap_or_else(|| Self {
                    headline: "Guessing the mean has no bias.".into(),
                    detail: "No model can beat it by this measure.".into(),
                }))
            }
            Some(_) if gap.estimate <= 0.0 => Some(Self {
                headline: "No model beats guessing the mean.".into(),
                detail: format!("By {measure_name}, {name} comes nearest."),
            }),
            None if gap.estimate <= 0.0 => Some(Self {
                headline: format!("{name} does not beat guessing the mean."),
                detail: format!(
                    "Its {measure_name} is no {}.",
                    describe_direction(ranking.measure)
                ),
            }),
            Some(mut verdict) if gap.interval.is_some() && !gap.is_significant() => {
                verdict.detail += " These rows don’t show that it beats guessing the mean.";
                Some(verdict)
            }
            Some(verdict) => Some(verdict),
            None => compare_pair(analysis, [best, baseline], gap),
        }
    }
}

/// Formats the leading model's headline scores and the verdict for screen readers.
pub fn format_score_announcement(analysis: &ScoreAnalysis) -> String {
    let Some(best) = analysis.best_model() else {
        return describe_missing_scores(analysis);
    };
    let scores = Measure::PRIMARY.map(|measure| {
        let unit = measure.unit(analysis.error_unit());
        let text = (best.value(measure))
            .map(|value| format_with_unit(&measure.format_value(value), &unit));
        format!("{} {}", measure.name(), text.unwrap_or("undefined".into()))
    });
    let verdict =
        ComparisonVerdict::new(analysis).filter(|_| analysis.settings.predicted.len() > 1);
    format!(
        "{}, on {}: {}.{}",
        analysis.model_name(best),
        format_count_with_noun(best.scores.count, "row"),
        scores.join(", "),
        verdict.map_or_else(String::new, |verdict| format!(" {}", verdict.headline)),
    )
}
